//! Geometry: squares, boards, pieces, the problems that they make, and their graphs and symmetries.

mod colour;
mod description;
mod drawing;
mod instance;
mod map;
mod names;
mod piece;
mod place;

mod problem;
mod rectangle;
mod symmetry;

use crate::graph::Point;
pub use colour::Colour;
pub use map::Map;
pub use names::named_pieces;
use names::suggestion;
pub use piece::Piece;
pub use place::Place;
pub use problem::{Problem, Wrap};
pub use rectangle::Board;
pub(crate) use symmetry::Symmetry;
