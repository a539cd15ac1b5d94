//! Where a command's values come from: counting, or a folder.

use std::path::{Path, PathBuf};

use chesswalk::{Knowledge, Problem, Quantity, Result, ResultsFolder};

use super::machine::CountingArgs;
use super::problem::ProblemArgs;

#[derive(clap::Args)]
#[command(next_help_heading = None)]
pub(super) struct SourceArgs {
    /// Take the values from this results folder, and count nothing
    #[arg(long, value_name = "DIR")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    pub counting: CountingArgs,
}

impl SourceArgs {
    pub fn dir(&self) -> Option<&Path> {
        self.from.as_deref()
    }

    /// The problem that some options give, which must be that of the folder if there is one.
    pub fn problem(&self, quiet: bool, options: &ProblemArgs, sides: Option<usize>) -> Result<Problem> {
        options.problem(quiet, self.dir(), sides, &self.counting.machine)
    }

    /// The result has a value for everything wanted, and shows them as `problem` asks.
    pub fn values(&self, quiet: bool, problem: &Problem, wanted: &[Quantity]) -> Result<Knowledge> {
        match &self.from {
            Some(dir) => ResultsFolder::open(dir)?.values(problem, wanted, self.counting.double_check),
            None => self
                .counting
                .machine
                .with_unsaved_counter(quiet, problem, |counter| {
                    self.counting.apply(counter).values(wanted)
                }),
        }
    }
}

/// The value of a quantity that was wanted.
pub(super) fn value(values: &Knowledge, quantity: Quantity) -> chesswalk::BigUint {
    values.value(quantity).expect("every wanted value is there")
}
