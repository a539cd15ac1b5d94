//! Combining folders. Their findings are pooled, and so are the units in their journals; every job
//! that then has all its units is finished. The folders that are read are not changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::store::Store;
use super::work::{Share, Unfinished};
use super::{Agenda, Planned, Request, Session};
use crate::engine::Cost;
use crate::error::{Error, Result, warn};
use crate::store::{Folder, LockedFolder, resume_command};
use crate::table::{Job, Knowledge, Ledger};

/// Returns the merged folder. If anything is missing, it keeps all that there was, and the error
/// names what is.
pub(crate) fn merge(session: &Session<'_>, out: &Path, dirs: &[PathBuf]) -> Result<Folder> {
    // A shard that never started has no folder. The rest is still merged, to say which shards those are.
    let (mut sources, mut absent) = (Vec::new(), Vec::new());
    for dir in dirs {
        match Folder::problem_in(dir)? {
            Some(_) => sources.push(Folder::read_sound(dir)?),
            None => absent.push(format!("{} is not a results folder", dir.display())),
        }
    }
    let first = sources
        .first()
        .ok_or_else(|| Error::input(format!("there is no results folder to merge: {}", absent.join("; "))))?;
    let problem = first.problem();
    if let Some(other) = sources.iter().find(|source| source.problem() != problem) {
        return Err(Error::input(format!(
            "{} belongs to the {}, not the {problem}",
            other.dir.display(),
            other.problem()
        )));
    }

    let mut locked = LockedFolder::open(out, problem)?;
    let (mut agendas, mut journals) = (Vec::<Agenda>::new(), Vec::new());
    for source in &sources {
        locked.folder.ledger.selection.widen(&source.ledger.selection);
        let is_new = |new: &Agenda| {
            agendas.iter().all(|seen| !seen.jobs.iter().map(|p| p.job).eq(new.jobs.iter().map(|p| p.job)))
        };
        agendas.extend(source.agenda()?.filter(is_new));
        journals.extend(source.journals()?.into_iter().filter(|saved| !saved.is_in(out)));
    }
    locked.record(sources.iter().flat_map(|source| source.ledger.findings()).cloned())?;
    let mut store = Store::of(locked)?;
    if let Store::Folder(_, own) = &mut store {
        journals.splice(0..0, own.drain(..));
        own.clone_from(&journals);
    }
    // A later run may have replaced the agenda that a journal belonged to.
    let is_listed = |job: &Job| {
        agendas.iter().flat_map(|agenda| &agenda.jobs).any(|planned| planned.job.shares_units_with(*job))
    };
    let unlisted: BTreeSet<Job> =
        journals.iter().filter_map(|saved| saved.job()).filter(|job| !is_listed(job)).collect();
    let mut unlisted: Vec<_> = unlisted
        .into_iter()
        .map(|job| Planned { job, cost: Cost::default(), units: 0, parallel: false })
        .collect();
    unlisted.sort_by_key(|planned| planned.job.is_shortened_by().is_some());
    let request = Request { selection: store.ledger().selection.clone(), ..Request::default() };
    agendas.push(Agenda { request, threads: session.limits.threads, jobs: unlisted, shard_done: false });

    let mut gaps = Vec::new();
    for agenda in &agendas {
        let outcome = finish(session, &mut store, agenda);
        // Whatever kept it from finishing, `run --resume` is to take up the same jobs.
        if !outcome.as_ref().is_ok_and(Vec::is_empty) {
            store.locked().set_agenda(&Agenda {
                request: Request { shard: None, ..agenda.request.clone() },
                shard_done: false,
                ..agenda.clone()
            })?;
            gaps.push(describe(agenda, &outcome?));
        }
    }
    let ledger = store.ledger();
    let is_whole =
        ledger.selection.quantities(problem).into_iter().all(|quantity| ledger.known().has(quantity));
    for saved in journals.iter().filter(|saved| saved.header.is_none()) {
        saved.problems.iter().for_each(|problem| warn(problem));
        gaps.extend((!is_whole).then(|| format!("{} could not be used", saved.path.display())));
    }
    if gaps.is_empty() {
        store.locked().clear_agenda();
        return if absent.is_empty() {
            Ok(store.into_folder())
        } else {
            Err(Error::failed(format!("{}; {} has the rest", absent.join("; "), out.display())))
        };
    }
    let cure = format!("run what is missing and merge again, or finish it with {}", resume_command(out));
    Err(Error::failed(format!(
        "{}; {} keeps the rest, so {cure}",
        [gaps, absent].concat().join("; "),
        out.display()
    )))
}

/// Finishes the jobs of an agenda that have all their units. Returns the others that are still needed.
fn finish(session: &Session<'_>, store: &mut Store, agenda: &Agenda) -> Result<Vec<Unfinished>> {
    let (request, ledger) = (&agenda.request, store.ledger());
    let is_earlier = |finding: &&crate::table::Finding| {
        agenda.jobs.iter().all(|planned| planned.job.question != finding.question)
    };
    let common = Knowledge::of(
        ledger.problem(),
        ledger.findings().iter().filter(is_earlier).map(|finding| &finding.answer),
    );
    let (wanted, share) = (
        request.selection.quantities(ledger.problem()),
        Share::Nothing(request.shard.map_or(1, |shard| shard.count), &common),
    );
    let begun = store.begun();
    let is_needed = |ledger: &Ledger, job| request.needs(&wanted, ledger, job);
    let is_of_use = |ledger: &Ledger, job: Job| {
        is_needed(ledger, job) || begun.iter().any(|other| other.shares_units_with(job))
    };
    let memory = request.shard.map_or(u64::MAX, |_| request.planned_memory(session.limits));
    let mut unfinished = session.work(store, (&agenda.jobs, memory), share, &is_of_use)?;
    unfinished.retain(|left| is_needed(store.ledger(), left.job));
    Ok(unfinished)
}

fn describe(agenda: &Agenda, unfinished: &[Unfinished]) -> String {
    let shards: BTreeSet<_> = unfinished.iter().flat_map(|left| &left.shards).collect();
    let list = |names: Vec<String>| names.join(", ");
    match agenda.request.shard.filter(|_| !shards.is_empty()) {
        Some(shard) => format!(
            "missing or unfinished shards of {}: {}",
            shard.count,
            list(shards.iter().map(ToString::to_string).collect())
        ),
        None => format!(
            "a folder's run is unfinished: {}",
            list(unfinished.iter().map(|left| left.job.to_string()).collect())
        ),
    }
}
