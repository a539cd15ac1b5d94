//! Where a command's values come from: counting, or a folder.

use std::path::{Path, PathBuf};

use chesswalk::{Knowledge, Problem, Quantity, Result, ResultsFolder};
use serde_json::json;

use super::console::Output;
use super::json::{FormatArgs, about};
use super::machine::{CountingArgs, with_unsaved_counter};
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
    pub fn problem(&self, options: &ProblemArgs, sides: Option<usize>) -> Result<Problem> {
        options.problem(self.dir(), sides, &self.counting.machine)
    }

    /// The result has a value for everything wanted, and shows them as `problem` asks.
    pub fn values(&self, problem: &Problem, wanted: &[Quantity]) -> Result<Knowledge> {
        match &self.from {
            Some(dir) => ResultsFolder::open(dir)?.values(problem, wanted, self.counting.double_check),
            None => with_unsaved_counter(self.counting.counter(problem), |counter| counter.values(wanted)),
        }
    }
}

/// Where a command's counts come from, and how they are printed.
#[derive(clap::Args)]
pub(super) struct AnswerArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    #[command(flatten)]
    pub format: FormatArgs,
}

impl AnswerArgs {
    /// Prints a lone count.
    pub fn print_one(&self, quantity: Quantity, problem: &Problem, out: &mut Output) -> Result<()> {
        let count = value(&self.source.values(problem, &[quantity])?, quantity);
        if !self.format.is_json() {
            return out.line(count);
        }
        let mut value = about(
            problem,
            quantity.board(),
            json!({"n": quantity.length(), "count": count.to_string()}),
        );
        if quantity.board().is_none() {
            value["board"] = "endless".into();
        }
        if let Quantity::TotalUpTo { max_n, .. } = quantity {
            value["max_n"] = max_n.into();
        }
        out.json(&value)
    }
}

/// The value of a quantity that was wanted.
pub(super) fn value(values: &Knowledge, quantity: Quantity) -> chesswalk::BigUint {
    values.value(quantity).expect("every wanted value is there")
}
