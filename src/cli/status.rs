//! `chesswalk status`

use std::path::PathBuf;

use crate::words::{describe_seconds, plural};
use chesswalk::Result;
use serde_json::json;

use super::console::Output;
use super::json::{FormatArgs, about};
use super::problem::PieceArgs;

/// Show what a folder holds and what is left, even while a run is going
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chesswalk status results")]
pub(super) struct Status {
    /// The results folder
    dir: PathBuf,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    piece: PieceArgs,
}

impl Status {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let status = chesswalk::Status::of(&self.dir)?;
        self.piece.require(status.problem.piece(), self.dir.display())?;
        if self.format.is_json() {
            out.json(&about(&status.problem, status.problem.own_board(), json!(status)))?;
        } else {
            out.line(&status.summary)?;
            out.line(format_args!(
                "done: {}, {} of them double-checked",
                plural(status.jobs_done, "job"),
                status.double_checked
            ))?;
            print_left(&status, out)?;
        }
        status.mismatch.map_or(Ok(()), Err)
    }
}

fn print_left(status: &chesswalk::Status, out: &mut Output) -> Result<()> {
    let mut rows = Vec::new();
    for job in &status.left {
        let saved = format!("{} saved", plural(job.units_saved, "unit"));
        match job.fraction {
            Some(fraction) => rows.push([
                format!("  {}", job.job),
                format!("{:.0}%", 100.0 * fraction),
                saved,
            ]),
            None => out.line(format_args!("from an earlier command: {}, with {saved}", job.job))?,
        }
    }
    if rows.is_empty() {
        return out.line(match &status.shard {
            Some(shard) => format!("left: nothing; shard {shard} is ready to merge"),
            None if status.missing_cells > 0 => {
                format!(
                    "left: {} that an earlier command asked for",
                    plural(status.missing_cells, "cell")
                )
            }
            None => "left: nothing".into(),
        });
    }
    let shard = status
        .shard
        .as_ref()
        .map_or_else(String::new, |shard| format!(" in shard {shard}"));
    out.line(format_args!("left{shard}: {}", plural(rows.len(), "job")))?;
    out.columns(&rows, 1..3)?;
    let state = if status.running {
        "a run is going"
    } else {
        "no run is going"
    };
    out.line(format_args!(
        "time remaining: about {} on {}; {state}",
        describe_seconds(status.seconds_left),
        plural(status.threads, "thread")
    ))
}
