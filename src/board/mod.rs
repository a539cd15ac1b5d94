//! Geometry: squares, boards, pieces, the problems that they make, and their graphs and symmetries.

mod colour;
mod description;
mod drawing;
mod instance;
mod lattice;
mod map;
mod moves;
mod names;
mod network;
mod piece;
mod place;
mod problem;
mod rectangle;
mod symmetry;
mod wrap;

use crate::graph::Point;
pub use colour::Colour;
pub use lattice::Lattice;
pub use map::Map;
pub use names::named_pieces;
pub use piece::Piece;
pub use place::Place;
pub use problem::Problem;
pub use rectangle::Board;
pub(crate) use symmetry::Symmetry;
#[cfg(feature = "cli")]
pub(crate) use wrap::AXES;
pub use wrap::Wrap;
