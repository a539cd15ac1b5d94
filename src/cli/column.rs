//! `chesswalk column`

use num_bigint::BigUint;

use super::args::{BoardArgs, CountingArgs, positive};
use super::console::Output;
use crate::error::Result;
use crate::table::{Quantity, column_cells};

/// Count the walks of every length on one board, as CSV
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk column 4
  chesswalk column 6 --max-n 16
  chesswalk column --board 3x20 --total")]
pub(super) struct Column {
    #[command(flatten)]
    board: BoardArgs,
    /// The last n [default: the number of squares]
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    max_n: Option<u64>,
    /// Print the sum over n >= 2
    #[arg(long)]
    total: bool,
    #[command(flatten)]
    counting: CountingArgs,
}

impl Column {
    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let piece = self.counting.piece.or_knight()?;
        let board = self.board.board(&piece);
        if self.total && self.max_n.is_none_or(|max_n| u128::from(max_n) >= board.squares()) {
            let total = Quantity::Total { board };
            return out.line(self.counting.count(quiet, &piece, &[total])?.counted(total));
        }
        let cells = column_cells(board, self.max_n)?;
        let known = self.counting.count(quiet, &piece, &cells)?;
        let counts = cells.iter().map(|&cell| known.counted(cell));
        if self.total {
            return out.line(counts.skip(1).sum::<BigUint>());
        }
        let (header, place) = match self.board.k() {
            Some(k) => ("n,k,count", k.to_string()),
            None => ("n,width,height,count", format!("{},{}", board.width, board.height)),
        };
        out.line(header)?;
        (1..).zip(counts).try_for_each(|(n, count)| out.line(format_args!("{n},{place},{count}")))
    }
}
