//! Geometry: squares, boards, pieces, the problems that they make, and their graphs and symmetries.

mod bitboard;
mod graph;
mod map;
mod names;
mod piece;
mod place;
mod point;
mod problem;
mod rectangle;
mod symmetry;

pub(crate) use bitboard::Bitboard;
pub(crate) use graph::{Adjacency, Graph, Square};
pub use map::Map;
pub(crate) use names::{named_pieces, suggestion};
pub use piece::Piece;
pub use place::Place;
pub(crate) use point::Point;
pub use problem::{Problem, Wrap};
pub use rectangle::Board;
pub(crate) use symmetry::{Motion, Symmetry};
