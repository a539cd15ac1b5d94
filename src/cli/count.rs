//! `chesswalk count`

use super::args::{BoardArgs, CountingArgs, positive};
use super::console::Output;
use crate::error::Result;
use crate::table::Quantity;

/// Count the walks of N squares on one board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk count 12 6
  chesswalk count 8 1000000000
  chesswalk count 10 --board 3x7 --piece king")]
pub(super) struct Count {
    /// The squares in a walk
    #[arg(value_parser = positive, allow_negative_numbers = true)]
    n: u64,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    counting: CountingArgs,
}

impl Count {
    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let piece = self.counting.piece.or_knight()?;
        let cell = Quantity::Cell { n: self.n, board: self.board.board(&piece) };
        out.line(self.counting.count(quiet, &piece, &[cell])?.counted(cell))
    }
}
