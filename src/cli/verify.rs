//! `chesswalk verify`

use std::path::PathBuf;
use std::time::Duration;

use super::args::{MachineArgs, PieceArgs, duration};
use super::console::Output;
use crate::error::Result;
use crate::oeis::Entry;
use crate::verify::Subject;

/// Check a results folder, a CSV file or a b-file, and say what no check covered
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk verify results
  chesswalk verify results/table.csv --budget 2s
  chesswalk bfile A186851 | chesswalk verify - --entry A186851")]
pub(super) struct Verify {
    /// A folder or a file; - is standard input
    path: PathBuf,
    /// The entry of a b-file [default: from the file's name, or else its comments]
    #[arg(long, value_name = "ID")]
    entry: Option<String>,
    /// Processor time to spend on counting again, on the reference core
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "24s")]
    budget: Duration,
    #[command(flatten)]
    piece: PieceArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Verify {
    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let entry = self.entry.as_deref().map(Entry::find).transpose()?;
        let subject = Subject::read(&self.path, self.piece.given()?, entry)?;
        let budget = self.budget.as_secs_f64();
        let report = self
            .machine
            .with_unsaved_session(quiet, &subject.claims.piece, |session| subject.verify(session, budget))?;
        let printed = report.lines().iter().try_for_each(|line| out.line(line));
        report.verdict().and(printed)?;
        out.line(format_args!("verified, for the {}", subject.claims.piece))
    }
}
