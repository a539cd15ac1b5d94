//! `chesswalk row`

use super::args::{CountingArgs, MAX_TERMS, positive, up_to};
use super::console::Output;
use crate::board::Piece;
use crate::error::{Error, Result};
use crate::table::{Quadratic, Quantity, Selection};

/// Count the walks of N squares on every square board, as CSV
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk row 8
  chesswalk row 8 --polynomial
  chesswalk row 15 --plane
  chesswalk row 4 --piece rook --max-k 8")]
pub(super) struct Row {
    /// The squares in a walk
    #[arg(value_parser = positive, allow_negative_numbers = true)]
    n: u64,
    /// The last k [default: 3 past where the quadratic starts, and at least 30]
    #[arg(long, value_name = "K", value_parser = up_to::<MAX_TERMS>, allow_negative_numbers = true, group = "form")]
    max_k: Option<u64>,
    /// Print the row's quadratic in k
    #[arg(long, group = "form")]
    polynomial: bool,
    /// Print the walks from one square of the endless board
    #[arg(long, group = "form")]
    plane: bool,
    #[command(flatten)]
    counting: CountingArgs,
}

/// The last k of a row.
pub(super) fn max_k(piece: &Piece, n: u64, given: Option<u64>) -> Result<u64> {
    match given {
        None if piece.slides() => Err(Error::input(format!(
            "the {piece} slides, so its rows have no quadratic to end in; give --max-k"
        ))),
        given => Ok(given.unwrap_or_else(|| Selection::default_max_k(piece, n))),
    }
}

impl Row {
    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let (piece, n) = (self.counting.piece.or_knight()?, self.n);
        if piece.slides() && (self.polynomial || self.plane) {
            return Err(Error::input(format!(
                "the {piece} slides, so it has no quadratic and no endless board"
            )));
        }
        let max_k = max_k(&piece, n, self.max_k)?;
        let cells = || (1..=max_k).map(|k| Quantity::Cell { n, board: piece.board(k) });
        // A few small boards may be cheaper one by one than the whole row is.
        let wanted = if self.max_k.is_some() { cells().collect() } else { vec![Quantity::Plane { n }] };
        let known = self.counting.count(quiet, &piece, &wanted)?;
        if self.polynomial {
            return out.line(Quadratic::new(&piece, n, &known.rows()[&n]));
        }
        if self.plane {
            return out.line(known.counted(Quantity::Plane { n }));
        }
        out.line("n,k,count")?;
        (1..).zip(cells()).try_for_each(|(k, cell)| out.line(format_args!("{n},{k},{}", known.counted(cell))))
    }
}
