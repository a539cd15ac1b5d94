//! `chesswalk estimate`

use std::time::Instant;

use rayon::prelude::*;
use serde_json::json;

use super::args::{MachineArgs, positive};
use super::console::Output;
use super::json::{FormatArgs, about};
use super::problem::{BoardArgs, ProblemArgs};
use crate::engine::{Estimate as Sums, Explorer};
use crate::error::{Error, Result, warn};

/// Samples are drawn in seeded batches, so the result does not depend on the threads.
const BATCH: u64 = 4096;
const BATCHES_AT_ONCE: u64 = 32;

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
    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let problem = self.problem.problem(quiet, None)?;
        let board = self.board.board(quiet, &problem)?;
        let explorer =
            Explorer::new(&problem, board, self.n).map_err(|reason| Error::input(reason.to_string()))?;
        let (pool, started, mut sums) = (self.machine.limits().pool()?, Instant::now(), Sums::default());
        let in_time = || self.machine.time_limit.is_none_or(|limit| started.elapsed() < limit);
        let batch = |batch: u64| {
            explorer.sample(
                u64::from(self.seed) << 32 ^ batch,
                self.samples.saturating_sub(batch * BATCH).min(BATCH),
            )
        };
        for first in (0..self.samples.div_ceil(BATCH))
            .step_by(BATCHES_AT_ONCE as usize)
            .take_while(|&first| first == 0 || in_time())
        {
            let batches: Vec<_> =
                pool.install(|| (first..first + BATCHES_AT_ONCE).into_par_iter().map(batch).collect());
            sums = batches.into_iter().fold(sums, Sums::merge);
        }
        let (mean, error, Sums { samples, successes, .. }) = (sums.mean(), sums.standard_error(), sums);
        if !(mean * mean * samples as f64).is_finite() || !error.is_finite() {
            return Err(Error::input("the limit for an estimate is a count of about 10^140"));
        }
        if successes < 1000 || error > mean / 10.0 {
            warn(&format!(
                "{successes} samples became whole walks, and a few of them decide the result, so the true error may be far larger"
            ));
        }
        if self.format.is_json() {
            let fields = json!({"n": self.n, "estimate": mean, "standard_error": error, "samples": samples, "successes": successes});
            return out.json(&about(&problem, Some(board), fields));
        }
        out.line(format_args!("{mean:.4e} +- {error:.1e} (one standard error, from {samples} samples)"))
    }
}
