//! A piece is a value: a set of moves. A sliding piece may repeat a move any number of times in
//! one turn. Nothing blocks a move; only the squares landed on are visited.

use std::collections::BTreeSet;
use std::fmt;

use super::{Board, Point, Symmetry, named_pieces, suggestion};
use crate::error::Error;
use crate::input::excerpt;

/// A chess piece, given by its moves. The default is the knight.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Sorted, distinct and non-zero.
    moves: Vec<Point>,
    slides: bool,
}

impl Piece {
    pub(crate) const MAX_LEAP: u32 = 16;
    pub(crate) const MAX_MOVES: usize = 64;

    pub(crate) fn new(mut moves: Vec<Point>, slides: bool) -> Result<Self, Error> {
        moves.sort_unstable();
        let problem = if moves.is_empty() {
            "the move set is empty; give moves such as \"1,0 0,1 -1,-1\"".into()
        } else if moves.contains(&Point::ORIGIN) {
            "0,0 is not a move: it stays on its square".into()
        } else if let Some(pair) = moves.windows(2).find(|pair| pair[0] == pair[1]) {
            format!("the move {} is repeated", pair[0])
        } else if let Some(step) = moves.iter().find(|step| step.leap() > Self::MAX_LEAP) {
            format!(
                "the leap {step} is too long: the limit is {} squares",
                Self::MAX_LEAP
            )
        } else if moves.len() > Self::MAX_MOVES {
            format!(
                "{} moves are too many: the limit is {}",
                moves.len(),
                Self::MAX_MOVES
            )
        } else {
            return Ok(Self { moves, slides });
        };
        Err(Error::input(problem))
    }

    /// The piece with all the rotations and reflections of some moves.
    pub(super) fn symmetric(moves: &[Point], slides: bool) -> Result<Self, Error> {
        let images = moves
            .iter()
            .flat_map(|&step| Symmetry::all().map(move |g| g.apply(step)));
        Self::new(BTreeSet::from_iter(images).into_iter().collect(), slides)
    }

    /// Reads moves written as `1,0 0,1`, `(1, 0), (0, 1)`, `[[1,0],[0,1]]` and the like. The two
    /// numbers of a move have a comma between them, or brackets of their own around them.
    pub fn parse_moves(text: &str, slides: bool) -> Result<Self, Error> {
        let text = text.replace('−', "-");
        let mut moves = Vec::new();
        for group in text.split(['(', ')', '[', ']', '{', '}', ';']) {
            let group = group.split(',').map(str::trim).collect::<Vec<_>>().join(",");
            let words: Vec<_> = group.trim_matches(',').split_whitespace().collect();
            let is_bracketed_pair =
                words.len() == 2 && !group.contains(',') && text.contains(['(', '[', '{']);
            for word in if is_bracketed_pair {
                vec![words.join(",")]
            } else {
                words.into_iter().map(Into::into).collect()
            } {
                match word
                    .split(',')
                    .map(str::parse::<i16>)
                    .collect::<Result<Vec<_>, _>>()
                {
                    Ok(numbers) if numbers.len() % 2 == 0 => {
                        moves.extend(
                            numbers
                                .chunks(2)
                                .map(|pair| Point::new(pair[0].into(), pair[1].into())),
                        );
                    }
                    _ => {
                        return Err(Error::input(format!(
                            "{} is not a move; write dx,dy, such as 1,-2",
                            excerpt(&word)
                        )));
                    }
                }
            }
        }
        Self::new(moves, slides)
    }

    /// The piece with these moves, each `(dx, dy)`.
    ///
    /// # Errors
    /// If there are no moves or more than 64, or one is `(0, 0)`, repeated, or leaps past 16 squares.
    pub fn with_moves(moves: &[(i32, i32)]) -> Result<Self, Error> {
        Self::new(moves.iter().map(|&(x, y)| Point::new(x, y)).collect(), false)
    }

    /// The piece of this name, as `chesswalk pieces` lists them; or `leaper:a,b`, with all the
    /// rotations and reflections of one leap; or a union, such as `knight+wazir`.
    ///
    /// # Errors
    /// If no piece has the name, or a union mixes sliders with leapers.
    pub fn named(name: &str) -> Result<Self, Error> {
        let parts = name
            .split('+')
            .map(Self::one_named)
            .collect::<Result<Vec<_>, _>>()?;
        if parts.iter().any(|part| part.slides != parts[0].slides) {
            return Err(Error::input(format!(
                "{} mixes sliding and leaping; a piece does one or the other",
                excerpt(name)
            )));
        }
        let moves: BTreeSet<_> = parts.iter().flat_map(|part| part.moves.clone()).collect();
        Self::new(moves.into_iter().collect(), parts[0].slides)
    }

    fn one_named(name: &str) -> Result<Self, Error> {
        if let Some(leap) = name.trim().to_lowercase().strip_prefix("leaper:") {
            return Self::symmetric(Self::parse_moves(leap, false)?.moves(), false);
        }
        let wanted = name.trim().to_lowercase().replace([' ', '_'], "-");
        let found = named_pieces().iter().find(|(name, _)| *name == wanted);
        found.map(|(_, piece)| piece.clone()).ok_or_else(|| {
            let hint = suggestion(&wanted, named_pieces().iter().map(|(name, _)| *name));
            Error::input(format!(
                "unknown piece {}{hint} (`chesswalk pieces` lists them)",
                excerpt(name)
            ))
        })
    }

    /// An error unless `other` is this piece, which `owner` belongs to.
    pub fn require(&self, other: &Self, owner: impl fmt::Display) -> Result<(), Error> {
        if self == other {
            return Ok(());
        }
        Err(Error::input(format!(
            "{owner} belongs to the {self}, not the {other}"
        )))
    }

    /// Its name, if it has one.
    pub fn name(&self) -> Option<&'static str> {
        named_pieces()
            .iter()
            .find(|(_, piece)| piece == self)
            .map(|(name, _)| *name)
    }

    /// Its moves, sorted. A slider may repeat each.
    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    /// The moves in the form that [`Self::parse_moves`] reads.
    pub fn moves_text(&self) -> String {
        self.moves
            .iter()
            .map(Point::to_string)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Whether it goes any distance along a line.
    pub fn slides(&self) -> bool {
        self.slides
    }

    /// The moves that fit on a board, with each distance of a slide as a move of its own.
    pub(crate) fn moves_on(&self, board: Board) -> Vec<Point> {
        let range = if self.slides {
            board.corner().leap() as i32
        } else {
            1
        };
        let leaps = self
            .moves
            .iter()
            .flat_map(|&step| (1..=range).map(move |times| step * times));
        leaps
            .filter(|step| board.contains(Point::new(step.x.abs(), step.y.abs())))
            .collect()
    }

    /// The furthest that one move goes along either axis.
    pub(crate) fn leap(&self) -> u32 {
        self.moves.iter().map(|step| step.leap()).max().unwrap_or(0)
    }

    /// Whether every move can be taken back.
    pub fn is_reversible(&self) -> bool {
        self.moves.iter().all(|&step| self.moves.contains(&-step))
    }

    /// The symmetries of this piece's walks on a board, or on the endless board.
    pub(crate) fn symmetries(&self, board: Option<Board>) -> Vec<Symmetry> {
        Symmetry::all()
            .filter(|g| board.is_none_or(|board| g.preserves(board)))
            .filter(|g| {
                self.moves
                    .iter()
                    .all(|&step| self.moves.contains(&g.apply_to_move(step)))
            })
            .collect()
    }

    /// The side of the board less k: 2 in the knight's OEIS entry, 0 in all the others.
    pub fn margin(&self) -> u64 {
        if *self == named_pieces()[0].1 { 2 } else { 0 }
    }

    /// The board of column k.
    pub fn board(&self, k: u64) -> Board {
        Board::square(k + self.margin())
    }

    /// The column that a board is, if it is one.
    pub fn column_of(&self, board: Board) -> Option<u64> {
        (board.is_square() && board.width > self.margin()).then(|| board.width - self.margin())
    }
}

impl Default for Piece {
    fn default() -> Self {
        named_pieces()[0].1.clone()
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let leaps = self.moves.iter().filter(|step| (0..=step.y).contains(&step.x));
        match self.name() {
            Some(name) => f.write_str(name),
            None if self.symmetries(None).len() == 16 && !self.slides => {
                let leaps: Vec<_> = leaps.map(|leap| format!("leaper:{leap}")).collect();
                f.write_str(&leaps.join("+"))
            }
            None => write!(f, "piece with moves \"{}\"", self.moves_text()),
        }
    }
}
