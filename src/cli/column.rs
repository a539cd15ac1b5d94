//! `chesswalk column`

use serde_json::json;

use super::console::Output;
use super::json::about;
use super::parsers::positive;
use super::problem::{BoardArgs, ProblemArgs};
use super::source::{AnswerArgs, value};
use crate::store::{board_columns, board_fields};
use chesswalk::Result;
use chesswalk::{Quantity, column_cells};

/// Count the walks of every length on one board, as CSV
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk column 4
  chesswalk column 6 --max-n 16
  chesswalk column --board 3x20 --total
  chesswalk column --board 5x5 --start a1 --end e5 --total")]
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
    problem: ProblemArgs,
    #[command(flatten)]
    answer: AnswerArgs,
}

impl Column {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let problem = self.problem.read(
            self.answer.source.dir(),
            self.board.sides(),
            &self.answer.source.counting.machine,
        )?;
        let max_n = self.max_n.or(problem.max_n());
        let board = self.board.board(&problem)?;
        if self.total {
            let total = Quantity::total(&problem, board, max_n);
            return self.answer.print_one(total, &problem, out);
        }
        let cells = column_cells(&problem, board, max_n)?;
        let known = self.answer.source.values(&problem, &cells)?;
        let counts = cells.iter().map(|&cell| value(&known, cell));
        if self.answer.format.is_json() {
            let counts: Vec<_> = (1..)
                .zip(counts)
                .map(|(n, count)| json!({"n": n, "count": count.to_string()}))
                .collect();
            return out.json(&about(
                &problem,
                Some(board),
                json!({"k": self.board.k(), "counts": counts}),
            ));
        }
        let (header, place) = match self.board.k() {
            Some(k) => ("k".into(), k.to_string()),
            None => (board_columns(&problem).join(","), board_fields(board).join(",")),
        };
        out.line(format_args!("n,{header},count"))?;
        (1..)
            .zip(counts)
            .try_for_each(|(n, count)| out.line(format_args!("{n},{place},{count}")))
    }
}
