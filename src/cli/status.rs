//! `chesswalk status`

use std::path::PathBuf;

use serde_json::{Value, json};

use super::console::{Output, plural};
use super::json::{FormatArgs, about};
use super::problem::PieceArgs;
use crate::error::Result;
use crate::job::{self, describe_seconds, status};
use crate::store::Folder;
use crate::table::Quantity;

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

/// What a folder holds, in one line.
pub(super) fn summary(folder: &Folder) -> String {
    let (selection, known) = (&folder.ledger.selection, folder.ledger.known());
    let rectangles = selection.rectangle_cells().into_iter().map(|(board, n)| Quantity::Cell { n, board });
    let others =
        rectangles.chain(selection.tours.iter().map(|&board| Quantity::tours(folder.problem(), board)));
    let (cells, rows) =
        (folder.cells.len() + others.filter(|&cell| known.has(cell)).count(), known.rows().len());
    format!(
        "{} holds {} and {} for the {}",
        folder.dir.display(),
        plural(cells, "cell"),
        plural(rows, "whole row"),
        folder.problem()
    )
}

impl Status {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let folder = Folder::read(&self.dir)?;
        self.piece.require(&folder.problem().piece, self.dir.display())?;
        let (ledger, status) = (&folder.ledger, status(&folder)?);
        let confirmed =
            ledger.findings().iter().filter(|finding| ledger.witnesses(finding).is_some()).count();
        let wanted = ledger.selection.quantities(folder.problem());
        let missing = wanted
            .iter()
            .filter(|&&quantity| quantity.board().is_some() && !ledger.known().has(quantity))
            .count();
        if self.format.is_json() {
            out.json(&to_json(&folder, &status, confirmed, missing))?;
        } else {
            out.line(summary(&folder))?;
            out.line(format_args!(
                "done: {}, {confirmed} of them double-checked",
                plural(ledger.findings().len(), "job")
            ))?;
            print_left(&folder, &status, missing, out)?;
        }
        ledger.require_agreement()
    }
}

fn to_json(folder: &Folder, status: &job::Status, confirmed: usize, missing: usize) -> Value {
    let left = status.left.iter().map(
        |(job, units, fraction)| json!({"job": job.to_string(), "units_saved": units, "fraction": fraction}),
    );
    let earlier =
        status.earlier.iter().map(|(job, units)| json!({"job": job.to_string(), "units_saved": units}));
    let fields = json!({
        "cells": folder.cells.len(), "rows": folder.ledger.known().rows().len(), "missing_cells": missing,
        "jobs_done": folder.ledger.findings().len(), "double_checked": confirmed, "left": left.chain(earlier).collect::<Vec<_>>(),
        "shard": status.shard.map(|shard| shard.to_string()), "seconds_left": status.seconds_left, "running": folder.is_in_use(),
    });
    about(folder.problem(), folder.problem().map.as_ref().map(|map| map.board()), fields)
}

fn print_left(folder: &Folder, status: &job::Status, missing: usize, out: &mut Output) -> Result<()> {
    for (job, units) in &status.earlier {
        out.line(format_args!("from an earlier command: {job}, with {} saved", plural(*units, "unit")))?;
    }
    if status.left.is_empty() {
        return out.line(match status.shard {
            Some(shard) => format!("left: nothing; shard {shard} is ready to merge"),
            None if missing > 0 => {
                format!("left: {} that an earlier command asked for", plural(missing, "cell"))
            }
            None => "left: nothing".into(),
        });
    }
    let shard = status.shard.map_or_else(String::new, |shard| format!(" in shard {shard}"));
    out.line(format_args!("left{shard}: {}", plural(status.left.len(), "job")))?;
    let line = |&(job, units, fraction): &(_, usize, f64)| {
        [format!("  {job}"), format!("{:.0}%", 100.0 * fraction), format!("{} saved", plural(units, "unit"))]
    };
    out.columns(&status.left.iter().map(line).collect::<Vec<_>>(), 1..3)?;
    let state = if folder.is_in_use() { "a run is going" } else { "no run is going" };
    out.line(format_args!(
        "time remaining: about {} on {}; {state}",
        describe_seconds(status.seconds_left),
        plural(status.threads, "thread")
    ))
}
