//! Graphs, which are all that an engine sees of a board. A vertex is called a square throughout.

mod adjacency;
mod bitboard;
mod blocks;
mod dimacs;
mod edge_list;
mod graph6;
mod instance;
mod lengths;
mod named;
mod order;
mod parts;
mod point;

pub(crate) use adjacency::{Adjacency, Graph, Square, UNREACHABLE};
pub(crate) use bitboard::Bitboard;
pub(crate) use instance::{Automorphism, Instance};
pub(crate) use lengths::PossibleLengths;
pub use named::{GraphFormat, NamedGraph};
pub(crate) use order::{Annealing, plain_orders};
pub use point::Point;
