//! `ledger.txt`: what was asked for, and every finished job with its answer. Each line is JSON behind
//! a checksum.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{FORMAT, disk, manifest, migration, resume_command};
use crate::board::Problem;
use crate::error::{Error, Result};
use crate::input::excerpt;
use crate::ledger::{Finding, Ledger};
use crate::table::Selection;

pub(super) const FILE: &str = "ledger.txt";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Selection(Selection),
    Finding(Finding),
}

fn parse(payload: &str) -> Option<Line> {
    serde_json::from_str(payload).ok().or_else(|| {
        let mut line: serde_json::Value = serde_json::from_str(payload).ok()?;
        migration::finding(std::mem::take(line.get_mut("finding")?.as_object_mut()?)).map(Line::Finding)
    })
}

/// A migration may have stopped between the manifest and this file, so each line may have any format.
pub(super) fn read(dir: &Path, problem: &Problem) -> Result<Ledger> {
    let path = dir.join(FILE);
    let mut ledger = Ledger::new(problem);
    let mut has_selection = false;
    let contexts: Vec<_> = (1..=FORMAT)
        .rev()
        .map(|format| manifest::context(problem, format))
        .collect();
    for (number, line) in disk::lines(&disk::text_if_present(&path)?.unwrap_or_default()) {
        // The start of the line still says which job it was.
        let start = excerpt(
            line.trim()
                .get(9..)
                .unwrap_or(line.trim())
                .replace("{\"job\":", "")
                .as_str(),
        );
        let located = |error: Error| error.at_line(number).at(path.display());
        match contexts
            .iter()
            .find_map(|context| disk::unseal(context, line))
            .map(parse)
        {
            Some(Some(Line::Selection(selection))) => {
                ledger.selection.widen(&selection);
                has_selection = true;
            }
            Some(Some(Line::Finding(mut finding))) => {
                migration::mark_unknown_layout(&mut finding, problem);
                ledger.add(finding);
            }
            Some(None) => {
                return Err(located(Error::input(format!(
                    "{start} is intact, but from a newer chesswalk; use that version or a later one"
                ))));
            }
            None => {
                let cure = format!(
                    "restore the file, or delete that line and count it again with {}",
                    resume_command(dir)
                );
                return Err(located(Error::failed(format!("{start} is damaged; {cure}"))));
            }
        }
    }
    if !has_selection {
        let found: Vec<_> = ledger
            .findings()
            .iter()
            .map(|finding| finding.job.question)
            .collect();
        found
            .into_iter()
            .for_each(|question| ledger.selection.add_question(problem, question));
    }
    Ok(ledger)
}

pub(super) fn write(dir: &Path, ledger: &Ledger, context: &str) -> Result<()> {
    let lines = std::iter::once(Line::Selection(ledger.selection.clone()))
        .chain(ledger.findings().iter().cloned().map(Line::Finding));
    let seal = |line| {
        disk::seal(
            context,
            &serde_json::to_string(&line).expect("a ledger is plain data"),
        )
    };
    disk::replace(&dir.join(FILE), lines.map(seal).collect::<String>().as_bytes())
}
