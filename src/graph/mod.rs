//! Graphs, which are all that an engine sees of a board. A vertex is called a square throughout.

mod adjacency;
mod blocks;
mod builder;
mod formats;
mod instance;
mod lengths;
mod named;
mod network;
mod order;
mod parts;
mod point;

pub(crate) use adjacency::{Adjacency, Graph, Square, UNREACHABLE};
pub use builder::Dropped;
/// A set of squares, a bit each.
pub(crate) use fixedbitset::FixedBitSet as Bitboard;
pub use formats::{GraphFormat, GraphReader};
pub(crate) use instance::{Automorphism, Instance};
pub(crate) use lengths::PossibleLengths;
pub use named::NamedGraph;
pub(crate) use network::{MAX_NODES, Network, Node, ball};
pub(crate) use order::{anneal, branch_order, plain_orders};
pub(crate) use point::Periods;
pub use point::{MAX_DIMENSIONS, Point};
