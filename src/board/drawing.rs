//! Reading the drawing of a map into ranks of marks. The marks may touch, be evenly spaced or fill the
//! cells of a sheet, but every rank must have them in the same places: no gap is closed up in silence.

use super::Board;
use crate::error::{Error, Result};
use crate::input::{excerpt, is_spreadsheet_error};

const SQUARES: &str = ".";
const HOLES: &str = "xX×#*";
const SEPARATORS: &str = ",;|\t";
/// Quotes and brackets, as a sheet or a program's list has them.
const WRAPPING: &str = "\"'[]{}()";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Square,
    Hole,
    Start,
    End,
}

pub(super) struct Rank {
    pub line: usize,
    pub marks: Vec<Mark>,
    /// The column of the text, or the cell of the sheet, that each mark is in.
    places: Vec<usize>,
    is_in_cells: bool,
}

pub(super) struct Alphabet {
    squares: String,
    holes: String,
    /// Whether the person named the holes, which settles what `#` is.
    are_holes_named: bool,
}

impl Alphabet {
    pub fn new(squares: Option<&str>, holes: Option<&str>) -> Result<Self> {
        let marks = |given: Option<&str>, usual: &str, other: Option<&str>| match given {
            Some(given) => given.to_owned(),
            None => usual
                .chars()
                .filter(|&mark| !other.unwrap_or("").contains(mark))
                .collect(),
        };
        let alphabet = Self {
            squares: marks(squares, SQUARES, holes),
            holes: marks(holes, HOLES, squares),
            are_holes_named: holes.is_some(),
        };
        match alphabet
            .squares
            .chars()
            .find(|&mark| alphabet.holes.contains(mark))
        {
            Some(both) => Err(Error::input(format!("'{both}' is in both `squares` and `holes`"))),
            None => Ok(alphabet),
        }
    }

    fn mark(&self, character: char) -> Option<Mark> {
        match character {
            _ if self.squares.contains(character) => Some(Mark::Square),
            _ if self.holes.contains(character) => Some(Mark::Hole),
            'S' => Some(Mark::Start),
            'E' => Some(Mark::End),
            _ => None,
        }
    }

    fn is_separator(&self, character: char) -> bool {
        SEPARATORS.contains(character) && self.mark(character).is_none()
    }

    fn is_foreign(&self, c: char) -> bool {
        self.mark(c).is_none()
            && !c.is_whitespace()
            && !SEPARATORS.contains(c)
            && !WRAPPING.contains(c)
            && c != '/'
    }

    /// Where a line's comment starts: at the last `#` before words that cannot be marks.
    fn comment_start(&self, line: &str) -> Option<usize> {
        if self.mark('#').is_none() {
            return line.find('#');
        }
        let hash = line[..line.find(|c| self.is_foreign(c))?].rfind('#')?;
        let words = &line[hash + 1..];
        let before = line[..hash].trim_end_matches('#');
        let is_in_marks = words.contains(|c| self.mark(c).is_some())
            && words
                .split(|c: char| c.is_whitespace() || self.is_separator(c))
                .all(|word| word.chars().count() < 2);
        let begins_a_word =
            words.starts_with(char::is_whitespace) || words.chars().take(2).all(char::is_alphanumeric);
        let is_set_apart = before.is_empty()
            || before.ends_with(|c: char| c.is_whitespace() || c == '"')
            || words.starts_with(' ');
        let is_comment =
            begins_a_word && is_set_apart && !is_in_marks && !is_spreadsheet_error(&line[hash..]);
        is_comment.then_some(before.len())
    }

    /// The lines without their comments, and without the banners of `#` around those.
    fn drawn_lines<'a>(&self, text: &'a str) -> Vec<(usize, &'a str)> {
        let lines: Vec<&str> = text.lines().collect();
        let mut drawn: Vec<&str> = lines
            .iter()
            .map(|line| &line[..self.comment_start(line).unwrap_or(line.len())])
            .collect();
        let is_comment = |at: usize| {
            drawn[at].len() < lines[at].len() && drawn[at].trim_matches([' ', '\t', '"']).is_empty()
        };
        let is_rule = |at: usize| {
            lines[at].trim_start().starts_with('#')
                && lines[at].chars().all(|c| c == '#' || c.is_whitespace())
        };
        let width = (0..lines.len())
            .filter(|&at| !is_rule(at))
            .map(|at| drawn[at].trim().len())
            .max()
            .unwrap_or(0);
        let numbers: Vec<usize> = (0..lines.len()).collect();
        let mut dropped = Vec::new();
        for block in numbers.chunk_by(|&a, &b| [a, b].into_iter().all(|at| is_comment(at) || is_rule(at))) {
            let first = block.iter().position(|&at| is_comment(at));
            let last = block.iter().rposition(|&at| is_comment(at));
            for (position, &at) in block.iter().enumerate() {
                let is_beside_comment = first.is_some() || lines[at].trim() == "#";
                // A rule as wide as the map is its wall, unless it has a partner across the comment.
                let has_partner = first.zip(last).is_some_and(|(first, last)| {
                    (first + last)
                        .checked_sub(position)
                        .is_some_and(|mirror| mirror < block.len())
                });
                let is_banner =
                    is_rule(at) && is_beside_comment && (has_partner || lines[at].trim().len() != width);
                if is_banner || is_comment(at) {
                    dropped.push(at);
                }
            }
        }
        for at in dropped {
            drawn[at] = "";
        }
        (1..).zip(drawn).collect()
    }

    fn rank(&self, line: usize, drawn: &str) -> Result<Rank> {
        let bare: String = drawn
            .chars()
            .filter(|&c| !WRAPPING.contains(c) || self.mark(c).is_some())
            .collect();
        let mut cells: Vec<&str> = bare.split(|c| self.is_separator(c)).map(str::trim).collect();
        let blank = self.mark(' ');
        let has_wide_cell = cells.iter().any(|cell| cell.chars().count() > 1);
        let is_in_cells = cells.len() > 1 && !has_wide_cell;
        let characters: Vec<char> = if is_in_cells {
            if drawn.trim_end().ends_with("],") {
                cells.pop();
            }
            cells
                .iter()
                .map(|cell| cell.chars().next().unwrap_or(' '))
                .collect()
        } else {
            bare.chars()
                .map(|c| if self.is_separator(c) { '\t' } else { c })
                .collect()
        };
        let mut rank = Rank {
            line,
            marks: Vec::new(),
            places: Vec::new(),
            is_in_cells,
        };
        for (place, &character) in characters.iter().enumerate() {
            if character.is_whitespace() && (blank.is_none() || character != ' ') {
                continue;
            }
            rank.marks.push(
                self.mark(character)
                    .ok_or_else(|| self.unknown(character).at_line(line))?,
            );
            rank.places.push(place);
        }
        Ok(rank)
    }

    fn unknown(&self, character: char) -> Error {
        let shown = excerpt(&character.to_string());
        Error::input(if character.is_ascii_digit() {
            format!("{shown} may be a square or a hole; say which, as with `squares` 0 `holes` 1")
        } else {
            format!(
                "{shown} is neither a square, {}, nor a hole, {}; name other marks with `squares` and `holes`",
                excerpt(&self.squares),
                excerpt(&self.holes)
            )
        })
    }

    /// The ranks, the highest first. They are equally long, and there is a square among them.
    pub fn ranks(&self, text: &str) -> Result<Vec<Rank>> {
        // Word processors turn three dots into one character.
        let text = text.replace('…', "...");
        let drawn_lines = self.drawn_lines(&text);
        let mut ranks = Vec::new();
        let mut marks = 0;
        for &(line, drawn) in &drawn_lines {
            let has_slashes = self.mark('/').is_none() && drawn.contains('/') && !drawn.contains("#N/A");
            let pieces: Vec<&str> = if has_slashes {
                drawn.split('/').map(str::trim).collect()
            } else {
                vec![drawn]
            };
            for piece in pieces {
                let rank = self.rank(line, piece)?;
                marks += rank.marks.len().max(usize::from(rank.is_in_cells));
                if marks as u128 > Board::MAX_LISTED {
                    return Err(too_large());
                }
                let is_ignored = piece.trim().is_empty() && (self.mark(' ').is_none() || ranks.is_empty());
                if !is_ignored && (!rank.marks.is_empty() || rank.is_in_cells || piece.is_empty()) {
                    ranks.push(rank);
                }
            }
        }
        while ranks.pop_if(|rank| rank.marks.is_empty()).is_some() {}
        ranks.drain(..ranks.iter().take_while(|rank| rank.marks.is_empty()).count());
        if ranks
            .iter()
            .flat_map(|rank| &rank.marks)
            .all(|&mark| mark == Mark::Hole)
        {
            return Err(Error::input(format!(
                "the map is empty: it has no {} for a square",
                excerpt(&self.squares)
            )));
        }
        self.refuse_walls_that_look_like_comments(&text, &drawn_lines, ranks[0].marks.len())?;
        if let Some(blank) = self.mark(' ') {
            // Editors drop the spaces at the end of a line.
            let width = ranks.iter().map(|rank| rank.marks.len()).max().unwrap_or(0);
            if (width * ranks.len()) as u128 > Board::MAX_LISTED {
                return Err(too_large());
            }
            ranks.iter_mut().for_each(|rank| rank.marks.resize(width, blank));
        } else {
            ranks.iter().try_for_each(|rank| {
                check_in_line(rank, &ranks[0]).map_err(|error| error.at_line(rank.line))
            })?;
        }
        Ok(ranks)
    }

    /// `#ab#` among ranks of four marks is as likely a rank in an unknown alphabet as a comment.
    fn refuse_walls_that_look_like_comments(
        &self,
        text: &str,
        drawn_lines: &[(usize, &str)],
        width: usize,
    ) -> Result<()> {
        for (whole, &(line, drawn)) in text.lines().map(str::trim).zip(drawn_lines) {
            let is_one_word = whole.contains(char::is_alphanumeric) && !whole.contains(' ');
            if drawn.is_empty() && is_one_word && whole.chars().count() == width && !self.are_holes_named {
                let cause = format!(
                    "{} may be a rank or a comment; name its marks with `squares` and `holes`, or put a space after the '#'",
                    excerpt(whole)
                );
                return Err(Error::input(cause).at_line(line));
            }
        }
        Ok(())
    }
}

fn too_large() -> Error {
    Error::limit(format!("the limit for a map is {} squares", Board::MAX_LISTED))
}

fn check_in_line(rank: &Rank, first: &Rank) -> Result<()> {
    let steps: Vec<usize> = rank.places.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let is_even = steps
        .iter()
        .all(|&step| step == if rank.is_in_cells { 1 } else { steps[0] });
    let shared = rank.places.len().min(first.places.len());
    if !is_even || rank.marks.is_empty() || rank.places[..shared] != first.places[..shared] {
        let gaps = if rank.is_in_cells { "empty cells" } else { "spaces" };
        return Err(Error::input(format!(
            "{gaps} put this rank's marks out of line; if they are holes, give `holes` ' ', and otherwise remove them"
        )));
    }
    if rank.marks.len() != first.marks.len() {
        return Err(Error::input(format!(
            "the map is ragged: this rank is {} wide, and that on line {} is {}; if the rest is holes, draw them or give `holes` ' '",
            rank.marks.len(),
            first.line,
            first.marks.len()
        )));
    }
    Ok(())
}
