//! Boards with holes.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use super::drawing::{Alphabet, Mark};
use super::{Board, Point};
use crate::error::{Error, Result};

/// A board with holes. Pieces leap over them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Map {
    pub(crate) board: Board,
    pub(crate) holes: BTreeSet<Point>,
    /// The squares drawn as `S` and `E`, until a problem takes them for its ends.
    pub(super) ends: [Option<Point>; 2],
}

impl Map {
    /// Reads a drawing: a line for each rank, the highest first. `squares` and `holes` name the marks
    /// for each, in place of `.` and of `x`, `X`, `#` and `*`. `S` is the start and `E` the end.
    ///
    /// # Errors
    /// If the drawing can be read in two ways, or in none.
    pub fn parse(text: &str, squares: Option<&str>, holes: Option<&str>) -> Result<Self> {
        let ranks = Alphabet::new(squares, holes)?.ranks(text)?;
        let board = Board::new(ranks[0].marks.len() as u64, ranks.len() as u64)?;
        let mut map = Self {
            board,
            holes: BTreeSet::new(),
            ends: [None; 2],
        };
        for (y, rank) in (0..ranks.len() as i32).rev().zip(&ranks) {
            for (x, mark) in (0..).zip(&rank.marks) {
                let point = Point::new(x, y);
                let is_repeated = match mark {
                    Mark::Square => false,
                    Mark::Hole => !map.holes.insert(point),
                    Mark::Start => map.ends[0].replace(point).is_some(),
                    Mark::End => map.ends[1].replace(point).is_some(),
                };
                if is_repeated {
                    return Err(
                        Error::input("a map may have one S and one E, and this is a second")
                            .at_line(rank.line),
                    );
                }
            }
        }
        Ok(map)
    }

    /// The rectangle around it.
    pub fn board(&self) -> Board {
        self.board
    }
}

/// Reads a drawing in the usual marks. Its ranks may also be separated by `/`.
impl FromStr for Map {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None, None)
    }
}

/// On one line, with `/` between the ranks.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let marks: Vec<_> = self
            .board
            .points()
            .map(|at| if self.holes.contains(&at) { "x" } else { "." })
            .collect();
        let ranks: Vec<_> = marks
            .rchunks(self.board.width as usize)
            .map(<[_]>::concat)
            .collect();
        f.write_str(&ranks.join("/"))
    }
}
