//! Exact counts of self-avoiding walks, of chess pieces and on any graph: OEIS A186851 and its siblings.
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
//! A [`Problem`] says which walks are counted, and a [`Counter`] does everything that counts: single
//! values, [sequences](Counter::sequence), and [runs](Counter::run) that fill a [`ResultsFolder`]. The
//! library prints nothing. It reports [`Event`]s to an observer, and can be [stopped](Stop).
//! `examples/resume.rs` shows both. Leave out the default feature `cli`, which has the
//! command, to build the library alone.

// The command names the library as any other client does.
#[cfg(feature = "cli")]
extern crate self as chesswalk;

mod api;
pub mod bishop;
mod board;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod engine;
mod error;
mod graph;
mod input;
mod ledger;
mod math;
#[cfg(test)]
#[path = "../tests/support/naive.rs"]
mod naive;
pub mod oeis;
mod plan;
mod run;
mod store;
mod table;
pub mod verify;
pub mod walks;
mod watch;
mod words;

pub use api::{Counter, Terms};
pub use board::{Board, Colour, Lattice, Map, Piece, Place, Problem, Wrap, named_pieces};
pub use engine::{Device, EngineChoice as Engine};
pub use error::{Error, ErrorKind, Result};
pub use graph::{Dropped, GraphFormat, GraphReader, MAX_DIMENSIONS, NamedGraph, Point};
pub use math::Recurrence;
pub use num_bigint::{BigInt, BigUint};
pub use plan::{Limits, Request, Shard};
pub use run::{Event, Forecast, JobForecast, JobStatus, NextAntidiagonal, Outcome, Status, Stop, gains};
pub use store::{ResultsFolder, View};
pub use table::{Formula, Growth, Knowledge, Polynomial, Quantity, Row, Selection, Statistic, column_cells};
