//! Geometry: squares, boards, pieces, their symmetries, and the graph of a piece's moves.

mod bitboard;
mod graph;
mod names;
mod piece;
mod point;
mod rectangle;
mod symmetry;

pub(crate) use bitboard::Bitboard;
pub(crate) use graph::{Adjacency, Graph, Square};
pub(crate) use names::{named_pieces, suggestion};
pub use piece::Piece;
pub(crate) use point::Point;
pub use rectangle::Board;
pub(crate) use symmetry::Symmetry;
