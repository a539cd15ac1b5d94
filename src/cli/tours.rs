//! `chesswalk tours`

use super::console::Output;
use super::problem::{BoardArgs, ProblemArgs};
use super::source::AnswerArgs;
use chesswalk::Quantity;
use chesswalk::Result;

/// Count the walks through every square of one board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk tours 5x5 --start a1
  chesswalk tours 6x6 --closed --undirected
  chesswalk tours --graph petersen.txt")]
pub(super) struct Tours {
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    answer: AnswerArgs,
}

impl Tours {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let problem = self.answer.source.problem(&self.problem, self.board.sides())?;
        let tours = Quantity::tours(&problem, self.board.board(&problem)?);
        self.answer.print_one(tours, &problem, out)
    }
}
