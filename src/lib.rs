//! Exact counts of the self-avoiding walks of chess pieces: OEIS A186851 and its siblings.
//!
//! ```
//! use chesswalk::{Board, Counter, Piece};
//!
//! let knight = Counter::new(Piece::named("knight")?);
//! let chessboard = Board::new(8, 8)?;
//! assert_eq!(knight.count(12, chessboard)?.to_string(), "1265186112");
//!
//! // One row gives every board.
//! let row = knight.row(8)?;
//! assert_eq!(row.on(chessboard).to_string(), "3846192");
//! assert_eq!(row.plane().to_string(), "861896");
//! # Ok::<(), chesswalk::Error>(())
//! ```
//!
//! A [`Problem`] asks for fixed ends, cycles, holes or joined edges, and a [`ResultsFolder`] reads stored
//! values. Writing folders, resuming, shards and verification belong to the `chesswalk` command.

mod api;
mod bishop;
mod board;
mod cli;
mod engine;
mod error;
mod input;
mod job;
#[cfg(test)]
#[path = "../tests/support/naive.rs"]
mod naive;
mod oeis;
mod store;
mod table;
mod verify;

pub use api::{Counter, ResultsFolder, Row};
pub use board::{Board, Map, Piece, Place, Problem, Wrap};
pub use cli::main;
pub use error::Error;
pub use job::Engine;
pub use num_bigint::{BigInt, BigUint};
