//! `journal/plan.txt`: the plan that the last run left unfinished, as one checksummed line. A damaged
//! one is as good as none, because the journals stand on their own.

use std::path::Path;

use super::{FORMAT, JOURNAL_DIR, disk, manifest, migration};
use crate::board::Problem;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::plan::Plan;

const FILE: &str = "plan.txt";

pub(super) fn read(dir: &Path, ledger: &Ledger) -> Result<Option<Plan>> {
    let Some(text) = disk::text_if_present(&dir.join(JOURNAL_DIR).join(FILE))? else {
        return migration::plan(dir, ledger);
    };
    let payload =
        (1..=FORMAT).find_map(|format| disk::unseal(&manifest::context(ledger.problem(), format), &text));
    Ok(payload.and_then(|json| serde_json::from_str(json).ok()))
}

pub(super) fn write(dir: &Path, problem: &Problem, plan: &Plan) -> Result<()> {
    let journals = dir.join(JOURNAL_DIR);
    disk::create_dir(&journals)?;
    let line = disk::seal(
        &manifest::context(problem, FORMAT),
        &serde_json::to_string(plan).expect("a plan is plain data"),
    );
    disk::replace(&journals.join(FILE), line.as_bytes())?;
    migration::remove_plan(dir);
    Ok(())
}

/// Journals of other unfinished jobs stay, and with them their folder. This is tidying only, so a
/// failure loses nothing.
pub(super) fn remove(dir: &Path) {
    let journals = dir.join(JOURNAL_DIR);
    migration::remove_plan(dir);
    let _ = std::fs::remove_file(journals.join(FILE));
    let _ = std::fs::remove_dir(journals);
}
