//! `chesswalk status`

use std::path::PathBuf;

use super::args::PieceArgs;
use super::console::{Output, plural};
use crate::error::Result;
use crate::job::{describe_seconds, status};
use crate::store::Results;

/// Show what a folder holds and what is left, even while a run is going
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chesswalk status results")]
pub(super) struct Status {
    /// The results folder
    dir: PathBuf,
    #[command(flatten)]
    piece: PieceArgs,
}

/// What a folder holds, in one line.
pub(super) fn summary(results: &Results) -> String {
    let (cells, rows) =
        (plural(results.cells.len(), "cell"), plural(results.ledger.known().rows().len(), "whole row"));
    format!("{} holds {cells} and {rows} for the {}", results.dir.display(), results.piece())
}

impl Status {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let results = Results::read(&self.dir)?;
        self.piece.require(results.piece(), self.dir.display())?;
        let (ledger, status) = (&results.ledger, status(&results)?);
        out.line(summary(&results))?;
        let confirmed =
            ledger.findings().iter().filter(|finding| ledger.witnesses(finding).is_some()).count();
        out.line(format_args!(
            "done: {}, {confirmed} of them double-checked",
            plural(ledger.findings().len(), "job")
        ))?;
        if status.left.is_empty() {
            let missing = ledger.selection.cells().len() - results.cells.len();
            out.line(match status.shard {
                Some(shard) => format!("left: nothing; shard {shard} is ready to merge"),
                None if missing > 0 => {
                    format!("left: {} that an earlier command asked for", plural(missing, "cell"))
                }
                None => "left: nothing".into(),
            })?;
            return ledger.require_agreement();
        }
        let shard = status.shard.map_or_else(String::new, |shard| format!(" in shard {shard}"));
        out.line(format_args!("left{shard}: {}", plural(status.left.len(), "job")))?;
        let line = |&(job, units, fraction): &(_, usize, f64)| {
            [
                format!("  {job}"),
                format!("{:.0}%", 100.0 * fraction),
                format!("{} saved", plural(units, "unit")),
            ]
        };
        out.columns(&status.left.iter().map(line).collect::<Vec<_>>(), 1..3)?;
        let state = if results.is_in_use() { "a run is going" } else { "no run is going" };
        out.line(format_args!(
            "time remaining: about {} on {}; {state}",
            describe_seconds(status.seconds_left),
            plural(status.threads, "thread")
        ))?;
        ledger.require_agreement()
    }
}
