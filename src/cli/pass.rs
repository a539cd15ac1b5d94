//! `chesswalk pass`

use super::args::{BoardArgs, MachineArgs, PieceArgs};
use super::console::Output;
use crate::engine::{Job, Method, Route, pass_id};
use crate::error::{Error, Result};
use crate::table::{Knowledge, Question};

/// Run one pass of the frontier sweep, to spot-check a column
///
/// Prints the sum over n >= 2 of T(n) * Y^(squares - n), modulo the prime. Y = 1 gives the column's
/// total, and Y = 0 the walks through every square.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chesswalk pass 4 --y 0")]
pub(super) struct Pass {
    #[command(flatten)]
    board: BoardArgs,
    /// The point
    #[arg(long, default_value_t = 1, allow_negative_numbers = true)]
    y: u32,
    /// A prime between 32768 and 65536
    #[arg(long, default_value_t = 65_521, allow_negative_numbers = true)]
    prime: u32,
    #[command(flatten)]
    piece: PieceArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Pass {
    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let piece = self.piece.or_knight()?;
        let id = pass_id(self.prime, self.y)
            .ok_or_else(|| Error::input(format!("{} is not a prime between 32768 and 65536", self.prime)))?;
        let job = Job {
            question: Question::Total { board: self.board.board(&piece) },
            method: Method::Passes,
            route: Route::First,
        };
        let partial = self.machine.with_unsaved_session(quiet, &piece, |session| {
            session.count_unit(&Knowledge::new(&piece), job, id)
        })?;
        // A pass counts each path in one direction.
        let paths = partial.into_components().pop().unwrap_or_default().1;
        out.line(paths * 2 % self.prime)
    }
}
