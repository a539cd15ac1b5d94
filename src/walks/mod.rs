//! Single walks: listing them, drawing them at random, checking a person's own, and estimating their
//! number. [`Counter`](crate::Counter) has the methods that make them.

mod check;
mod estimate;
mod grower;
mod lines;
mod list;
mod matrix;
pub(crate) mod notation;
mod patching;
mod random;
mod tokens;

pub use check::{Checked, check};
pub use estimate::Estimate;
pub(crate) use estimate::estimate;
pub(crate) use list::list;
pub(crate) use random::Drawer;

use crate::board::{Board, Place, Problem};
use crate::graph::{Network, Node, Point};

/// A walk, or a cycle from one of its squares.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Walk {
    /// Its squares, by file and rank from 0. On a graph these are only labels.
    pub points: Vec<Point>,
    /// Its squares or vertices, by name.
    pub names: Vec<String>,
}

impl Walk {
    pub(crate) fn new(problem: &Problem, board: Board, network: &Network, squares: &[Node]) -> Self {
        let point = |&square: &Node| network.points[square as usize];
        let name = |square: &Node| match problem.graph_for(board) {
            Some(graph) => graph.names()[*square as usize].clone(),
            None => Place::at(point(square)).name_on(board),
        };
        Self {
            points: squares.iter().map(point).collect(),
            names: squares.iter().map(name).collect(),
        }
    }

    /// A line for each rank of a flat board, the highest first, with each square's place in the walk or else a dot.
    pub fn matrix(&self, board: Board) -> String {
        let mut places = vec![None; board.squares() as usize];
        for (place, &point) in (1_usize..).zip(&self.points) {
            places[board.number(point).expect("a walk is on its board")] = Some(place);
        }
        let width = self.points.len().to_string().len();
        let cell = |place: &Option<usize>| {
            place.map_or_else(|| format!("{:>width$}", '.'), |place| format!("{place:width$}"))
        };
        let rank = |places: &[Option<usize>]| Vec::from_iter(places.iter().map(cell)).join(" ") + "\n";
        places.rchunks(board.width as usize).map(rank).collect()
    }
}

/// The names with spaces between them. One that has a space or a quote in it is quoted as in CSV.
impl std::fmt::Display for Walk {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (at, name) in self.names.iter().enumerate() {
            f.write_str(if at == 0 { "" } else { " " })?;
            if name.contains([' ', '"']) {
                write!(f, "\"{}\"", name.replace('"', "\"\""))?;
            } else {
                f.write_str(name)?;
            }
        }
        Ok(())
    }
}
