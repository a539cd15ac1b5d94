//! `chesswalk pass`

use super::console::Output;
use super::machine::{MachineArgs, with_unsaved_counter};
use super::problem::{BoardArgs, PieceArgs};
use crate::math::modular::primes;
use chesswalk::Problem;

use chesswalk::Engine;
use chesswalk::Quantity;
use chesswalk::{Error, Result};

/// A diagnostic: one pass of the frontier sweep, to spot-check a column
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
    pub fn run(self, out: &mut Output) -> Result<()> {
        let problem = Problem::from(self.piece.given(None)?.unwrap_or_default());
        if !primes().any(|prime| prime == self.prime) {
            return Err(Error::input(format!(
                "{} is not a prime between 32768 and 65536",
                self.prime
            )));
        }
        let pass = Quantity::Pass {
            board: self.board.board(&problem)?,
            prime: self.prime,
            y: self.y % self.prime,
        };
        let values = with_unsaved_counter(self.machine.counter(&problem), |counter| {
            counter.engine(Engine::Passes).values(&[pass])
        })?;
        out.line(super::source::value(&values, pass))
    }
}
