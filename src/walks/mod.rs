//! Single walks: listing them, drawing them at random, checking a person's own, and estimating their
//! number. [`Counter`](crate::Counter) has the methods that make them.

mod check;
mod estimate;
mod grower;
mod lines;
mod list;
mod matrix;
pub(crate) mod notation;
mod random;
mod tokens;

pub use check::{Checked, check};
pub use estimate::Estimate;
pub(crate) use estimate::estimate;
pub(crate) use list::list;
pub(crate) use random::Drawer;

use crate::board::{Board, Place, Problem};
use crate::graph::{Instance, Point, Square};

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
    pub(crate) fn new(problem: &Problem, board: Board, instance: &Instance, squares: &[Square]) -> Self {
        let point = |&square: &Square| instance.graph.point(square);
        let name = |square: &Square| match problem.graph_for(board) {
            Some(graph) => graph.names()[usize::from(*square)].clone(),
            None => Place::at(point(square)).name_on(board),
        };
        Self {
            points: squares.iter().map(point).collect(),
            names: squares.iter().map(name).collect(),
        }
    }
}

/// The names with spaces between them. One that has a space or a quote in it is quoted as in CSV.
impl std::fmt::Display for Walk {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let quoted = |name: &String| {
            if name.contains([' ', '"']) {
                format!("\"{}\"", name.replace('"', "\"\""))
            } else {
                name.clone()
            }
        };
        f.write_str(&self.names.iter().map(quoted).collect::<Vec<_>>().join(" "))
    }
}
