//! `chesswalk verify`

use std::path::PathBuf;
use std::time::Duration;

use super::console::Output;
use super::json::{FormatArgs, about};
use super::machine::{MachineArgs, with_unsaved_counter};
use super::parsers::{Size, duration, positive, size};
use super::problem::ProblemArgs;
use chesswalk::bishop::{Batch, CHESSBOARD};
use chesswalk::oeis::{Given, Sequence, Shape};
use chesswalk::verify::{Subject, Verdict};
use chesswalk::{Error, Result};

/// Check a results folder, a CSV file or a b-file, and say what no check covered
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk verify results
  chesswalk verify results/table.csv --budget 2s
  chesswalk verify mine.txt --row 5 --piece zebra
  chesswalk bfile A186851 | chesswalk verify - --entry A186851")]
pub(super) struct Verify {
    /// A folder or a file; - is standard input
    path: PathBuf,
    /// The entry of a b-file [default: from the file's name, or else its comments]
    #[arg(long, value_name = "ID")]
    entry: Option<String>,
    /// The b-file is this row of the piece's table
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    row: Option<u64>,
    /// The b-file is this column
    #[arg(long, value_name = "K", value_parser = size, conflicts_with = "row", allow_negative_numbers = true)]
    column: Option<Size>,
    /// Processor time to spend on counting again, on the reference core
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "24s", allow_hyphen_values = true)]
    budget: Duration,
    /// Also check each whole column by one pass at a random point, whatever that costs
    #[arg(long)]
    spot_check: bool,
    /// Exit 1 unless every value was checked independently
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Verify {
    /// The CSV file of a bishop's routes. Whether they are the shortest is not checked.
    fn routes(&self, batch: &Batch, out: &mut Output) -> Result<()> {
        let verdict = if batch.verdict(false).is_err() {
            "failed"
        } else if batch.is_complete {
            "verified"
        } else {
            "partly checked"
        };
        if self.format.is_json() {
            out.json(&serde_json::json!({"piece": "bishop", "verdict": verdict, "routes": batch.routes, "lines": batch.lines}))?;
        } else {
            batch
                .lines
                .iter()
                .try_for_each(|line| out.line(super::console::with_flags(line)))?;
            batch.verdict(false).and_then(|()| {
                out.line(format_args!(
                    "{verdict}: the {} routes are valid, for the bishop",
                    batch.routes
                ))
            })?;
        }
        batch.verdict(self.strict)
    }

    pub fn run(self, out: &mut Output) -> Result<()> {
        let is_stated = self.problem.has_kind() || self.problem.piece.given(None)?.is_some();
        let problem = is_stated
            .then(|| self.problem.problem(Some(&self.path), None, &self.machine))
            .transpose()?;
        let entry = self.entry.as_deref().map(Sequence::find).transpose()?;
        let piece = problem
            .as_ref()
            .or(entry.map(Sequence::problem))
            .map(|problem| problem.piece().clone())
            .unwrap_or_default();
        let column = self.column.map(|size| size.column(&piece)).transpose()?;
        let given = Given {
            problem,
            entry,
            line: self.row.map(Shape::Row).or(column.map(Shape::Column)),
        };
        let text = (!self.path.is_dir())
            .then(|| crate::input::read(&self.path))
            .transpose()?;
        let batch = Batch::check(text.as_deref().unwrap_or_default(), CHESSBOARD);
        if let Some(batch) = batch.map_err(|error| error.at(self.path.display()))? {
            return self.routes(&batch, out);
        }
        let subject = Subject::read(&self.path, text.as_deref(), &given)?;
        let problem = subject.problem();
        let report = with_unsaved_counter(self.machine.counter(problem), |counter| {
            counter.verify(&subject, self.budget, self.spot_check)
        })?;
        let printed = match self.format.is_json() {
            true => out.json(&about(problem, problem.own_board(), report.to_json())),
            false => report
                .lines()
                .iter()
                .try_for_each(|line| out.line(super::console::with_flags(line))),
        };
        let verdict = report.verdict()?;
        let last_line = match verdict {
            Verdict::Verified => format!("verified, for the {problem}"),
            Verdict::Partly { checked, values } => {
                format!("partly checked: {checked} of the {values} values independently, for the {problem}")
            }
        };
        let printed = printed.and_then(|()| {
            if self.format.is_json() {
                Ok(())
            } else {
                out.line(&last_line)
            }
        });
        if self.strict && matches!(verdict, Verdict::Partly { .. }) {
            Err(Error::failed(format!("only {last_line}")))
        } else {
            printed
        }
    }
}
