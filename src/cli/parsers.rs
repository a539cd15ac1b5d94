//! The parsers of options' values.

use std::ops::RangeInclusive;
use std::time::Duration;

use bytesize::ByteSize;
use chesswalk::{BigUint, Board, Error, Piece};

/// The most lines that one row, column or b-file may have.
pub(super) const MAX_TERMS: u64 = chesswalk::oeis::Sequence::MAX_TERMS;
const MAX_IN_A_RANGE: u64 = 1000;

pub(super) fn up_to<const MAX: u64>(text: &str) -> Result<u64, String> {
    match text.parse::<BigUint>().map(u64::try_from) {
        Ok(Ok(0)) | Err(_) => Err("expected a whole number, 1 or more".into()),
        Ok(Ok(number)) if number <= MAX => Ok(number),
        Ok(_) => Err(format!("the limit is {MAX}")),
    }
}

pub(super) fn positive(text: &str) -> Result<u64, String> {
    up_to::<{ 10_u64.pow(18) }>(text)
}

/// `A..B` with both ends included, or one number.
pub(super) fn range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str| {
        up_to::<MAX_IN_A_RANGE>(text.trim_start_matches('='))
            .map_err(|cause| format!("in a range A..B, {cause}"))
    };
    match (end(first)?, end(last)?) {
        (first, last) if first > last => Err(format!("the range is reversed; did you mean {last}..{first}?")),
        (first, last) => Ok(first..=last),
    }
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let parsed = humantime::parse_duration(text)
        .ok()
        .or_else(|| Duration::try_from_secs_f64(text.parse().ok()?).ok());
    parsed.ok_or_else(|| "expected a time such as 90s, 45m or 8h".into())
}

pub(super) fn time_limit(text: &str) -> Result<Duration, String> {
    Some(duration(text)?)
        .filter(|limit| !limit.is_zero())
        .ok_or_else(|| "the time must be more than zero".into())
}

pub(super) fn memory(text: &str) -> Result<u64, String> {
    if text.starts_with('-') {
        return Err("a size cannot be negative; expected a size such as 500MiB or 8GiB".into());
    }
    let bytes = text
        .parse::<ByteSize>()
        .ok()
        .map(|size| size.0)
        .filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| "expected a size such as 500MiB or 8GiB".into())
}

/// `3x4`, or `3x4..10`, with a range for any side.
pub(super) fn boards(text: &str) -> Result<Vec<Board>, String> {
    let mut boards = vec![Vec::new()];
    for side in text.split(['x', 'X', '×']) {
        let lengths = range(side.trim())?;
        let longer =
            |sides: &Vec<u64>| Vec::from_iter(lengths.clone().map(|length| [&sides[..], &[length]].concat()));
        boards = boards.iter().flat_map(longer).collect();
        if boards.len() > MAX_IN_A_RANGE as usize {
            return Err(format!("the limit is {MAX_IN_A_RANGE} boards"));
        }
    }
    boards
        .iter()
        .map(|sides| Board::with_sides(sides).map_err(|error| error.to_string()))
        .collect()
}

/// A board, as a column K of the table or by its sides.
#[derive(Clone, Copy)]
pub(super) enum Size {
    K(u64),
    Sides(Board),
}

pub(super) fn size(text: &str) -> Result<Size, String> {
    if text.contains(['x', 'X', '×']) {
        text.parse()
            .map(Size::Sides)
            .map_err(|error: Error| error.to_string())
    } else {
        positive(text).map(Size::K)
    }
}

/// Boards, ranges of K, and what `boards` takes, with commas between them.
pub(super) fn sizes(text: &str) -> Result<Sizes, String> {
    let mut sizes = Vec::new();
    for item in text.split(',') {
        match item.contains(['x', 'X', '×']) {
            true if !item.contains("..") => sizes.push(size(item)?),
            true => sizes.extend(boards(item)?.into_iter().map(Size::Sides)),
            false => sizes.extend(range(item)?.map(Size::K)),
        }
    }
    Ok(Sizes(sizes))
}

#[derive(Clone)]
pub(super) struct Sizes(pub Vec<Size>);

impl Size {
    /// How many sides it names.
    pub fn sides(self) -> Option<usize> {
        match self {
            Self::K(_) => None,
            Self::Sides(board) => Some(board.dimensions()),
        }
    }

    pub fn board(self, piece: &Piece) -> Board {
        match self {
            Self::K(k) => piece.board(k),
            Self::Sides(board) => board,
        }
    }

    /// For options that are about the table.
    pub fn column(self, piece: &Piece) -> Result<u64, Error> {
        let board = self.board(piece);
        piece.column_of(board).ok_or_else(|| {
            Error::input(format!(
                "{board} is not a column of the {piece}'s table, whose boards are square from {} up",
                piece.board(1)
            ))
        })
    }
}
