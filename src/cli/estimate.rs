//! `chesswalk estimate`

use chesswalk::Result;
use serde_json::json;

use super::console::{Output, tell};
use super::json::{FormatArgs, about};
use super::machine::{MachineArgs, with_unsaved_counter};
use super::parsers::positive;
use super::problem::{BoardArgs, ProblemArgs};
/// An estimate from fewer whole walks, or with a larger share of error, gets a warning.
const FEW_SUCCESSES: u64 = 1000;
const LARGE_ERROR: f64 = 0.1;

/// Estimate a count that is too large to do, from random walks, with its standard error
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk estimate 40 20
  chesswalk estimate 81 7 --samples 10000000")]
pub(super) struct Estimate {
    /// The squares in a walk
    #[arg(value_parser = positive, allow_negative_numbers = true)]
    n: u64,
    #[command(flatten)]
    board: BoardArgs,
    /// How many random walks; fewer if --time-limit comes first
    #[arg(long, value_name = "S", value_parser = positive, default_value_t = 1_000_000, allow_negative_numbers = true)]
    samples: u64,
    /// Another seed gives an independent estimate
    #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
    seed: u32,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Estimate {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let problem = self.problem.problem(None, self.board.sides(), &self.machine)?;
        let board = self.board.board(&problem)?;
        let found = with_unsaved_counter(self.machine.counter(&problem), |counter| {
            counter.estimate(self.n, board, self.samples, self.seed)
        })?;
        if found.samples > 0
            && (found.successes < FEW_SUCCESSES || found.standard_error > LARGE_ERROR * found.estimate)
        {
            tell(&format!(
                "warning: {} samples became whole walks, and a few of them decide the result, so the true error may be far larger",
                found.successes
            ));
        }
        if self.format.is_json() {
            let mut fields = json!(found);
            fields["n"] = self.n.into();
            return out.json(&about(&problem, Some(board), fields));
        }
        if found.samples == 0 {
            return out.line("0 exactly: the board has no room for such a walk");
        }
        out.line(format_args!(
            "{:.4e} +- {:.1e} (one standard error, from {} samples)",
            found.estimate, found.standard_error, found.samples
        ))
    }
}
