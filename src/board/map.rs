//! Drawn boards: a line for each rank, the highest first, with `.` for a square and `x` for a hole.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use super::{Board, Graph, Point};
use crate::error::Error;
use crate::input::{content_lines, excerpt};

/// A board with holes. Pieces leap over them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Map {
    pub(crate) board: Board,
    pub(crate) holes: BTreeSet<Point>,
}

impl Map {
    /// The rectangle around it.
    pub fn board(&self) -> Board {
        self.board
    }
}

/// Whether each cell of a line is a hole. Spaces and a spreadsheet's separators mean nothing.
fn rank(line: &str) -> Result<Vec<bool>, Error> {
    // Word processors turn three dots into one character.
    let line = line.replace('…', "...");
    let cells = line.chars().filter(|&c| !c.is_whitespace() && !",;|\"".contains(c));
    let cell = |c: char| match c {
        '.' => Ok(false),
        'x' | 'X' | '×' => Ok(true),
        _ => Err(Error::input(format!(
            "{} is neither '.', a square, nor 'x', a hole",
            excerpt(&c.to_string())
        ))),
    };
    cells.map(cell).collect()
}

/// Reads a drawing. Its ranks may also be separated by `/`.
impl FromStr for Map {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut ranks: Vec<(usize, Vec<bool>)> = Vec::new();
        // Many draw a wall as `#`. As a comment, it would silently shorten the rank.
        let is_walled =
            |line: &&str| line.contains('#') && line.chars().all(|c| ".xX#".contains(c) || c.is_whitespace());
        if let Some((line, _)) =
            (1..).zip(text.lines()).find(|(_, line)| is_walled(line) && line.trim() != "#")
        {
            return Err(Error::input("'#' starts a comment; draw a hole as 'x'").at_line(line));
        }
        for (line, drawn) in
            content_lines(text).flat_map(|(line, content)| content.split('/').map(move |rank| (line, rank)))
        {
            let cells = rank(drawn).map_err(|error| error.at_line(line))?;
            match ranks.first() {
                _ if cells.is_empty() => {}
                Some((first, wide)) if wide.len() != cells.len() => {
                    let (found, width) = (cells.len(), wide.len());
                    let cause = format!(
                        "the map is ragged: this rank is {found} wide, and that on line {first} is {width}"
                    );
                    return Err(Error::input(cause).at_line(line));
                }
                _ if ((ranks.len() + 1) * cells.len()) as u128 > Graph::MAX_BOARD => {
                    return Err(Error::input(format!("the limit for a map is {} squares", Graph::MAX_BOARD)));
                }
                _ => ranks.push((line, cells)),
            }
        }
        if ranks.iter().all(|(_, cells)| cells.iter().all(|&hole| hole)) {
            return Err(Error::input("the map is empty: it has no '.' for a square"));
        }
        let board = Board::new(ranks[0].1.len() as u64, ranks.len() as u64)?;
        let is_hole = |at: &Point| ranks[ranks.len() - 1 - at.y as usize].1[at.x as usize];
        Ok(Self { board, holes: board.points().filter(is_hole).collect() })
    }
}

/// On one line, with `/` between the ranks.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells: Vec<_> =
            self.board.points().map(|at| if self.holes.contains(&at) { "x" } else { "." }).collect();
        f.write_str(
            &cells.rchunks(self.board.width as usize).map(<[_]>::concat).collect::<Vec<_>>().join("/"),
        )
    }
}
