//! Combining folders. Their findings are pooled, and so are the units in their journals; every job
//! that then has all its units is finished. The folders that are read are not changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::storage::{Journalled, Storage};
use super::work::{Share, Unfinished, Worked};
use super::{Options, Session};
use crate::engine::{Job, Price};
use crate::error::{Error, Result};
use crate::plan::{Plan, PricedJob, Request};
use crate::store::{LockedFolder, ResultsFolder, resume_command};
use crate::table::Question;

impl Options {
    /// Returns the merged folder. If anything is missing, it keeps all that there was, and the error
    /// names what is.
    pub fn merge(&self, out: &Path, dirs: &[PathBuf]) -> Result<ResultsFolder> {
        // A shard that never started has no folder. The rest is still merged, to say which shards those are.
        let mut sources = Vec::new();
        let mut absent = Vec::new();
        for dir in dirs {
            match ResultsFolder::problem_in(dir)? {
                Some(_) => sources.push(ResultsFolder::open(dir)?),
                None => absent.push(format!("{} is not a results folder", dir.display())),
            }
        }
        let problem = sources
            .first()
            .ok_or_else(|| {
                Error::input(format!(
                    "there is no results folder to merge: {}",
                    absent.join("; ")
                ))
            })?
            .problem();
        for source in &sources {
            source.problem().require_exactly(problem, source.dir.display())?;
        }
        let problem = &ResultsFolder::numbered_as_in(out, problem)?;
        let session = Session::new(problem, self)?;
        let (mut storage, plans) = pool(&session, out, &sources)?;
        let gaps = finish_plans(&session, &mut storage, &plans)?;
        if !gaps.is_empty() {
            let cure = format!(
                "run what is missing and merge again, or finish it with {}",
                resume_command(out)
            );
            return Err(Error::failed(format!(
                "{}; {} keeps the rest, so {cure}",
                [gaps, absent].concat().join("; "),
                out.display()
            )));
        }
        storage.locked.remove_plan();
        if !absent.is_empty() {
            return Err(Error::failed(format!(
                "{}; {} has the rest",
                absent.join("; "),
                out.display()
            )));
        }
        let folder = storage.locked.folder;
        for plan in plans.iter().filter(|plan| plan.request.double_check) {
            folder.values(problem, &plan.request.selection.quantities(problem), true)?;
        }
        Ok(folder)
    }
}

/// Puts the sources' findings and journals together. Returns their distinct plans too, and last a plan for
/// the journals that are in none.
fn pool(session: &Session, out: &Path, sources: &[ResultsFolder]) -> Result<(Journalled, Vec<Plan>)> {
    let mut locked = LockedFolder::open(out, session.problem(), &|warning| session.warn(warning))?;
    let mut plans: Vec<Plan> = Vec::new();
    let mut journals = Vec::new();
    let jobs_of = |plan: &Plan| plan.jobs.iter().map(|priced| priced.job).collect::<Vec<_>>();
    for source in sources {
        locked.folder.ledger.selection.widen(&source.ledger.selection);
        let is_new = |new: &Plan| {
            plans.iter().all(|seen| {
                jobs_of(seen) != jobs_of(new) || seen.request.double_check != new.request.double_check
            })
        };
        plans.extend(source.plan()?.filter(is_new));
        let own = source.journals()?;
        if source.problem() == session.problem() {
            journals.extend(own.into_iter().filter(|saved| !saved.is_in(out)));
        } else if !own.is_empty() {
            let dir = source.dir.display();
            session.warn(&format!(
                "the unfinished work of {dir} is not used: its graph's lines were in another order"
            ));
        }
    }
    locked.record(
        sources
            .iter()
            .flat_map(|source| source.ledger.findings())
            .cloned(),
    )?;
    let mut storage = Journalled::new(locked)?;
    storage.journals.extend(journals);

    // A later run may have replaced the plan that a journal belonged to.
    let planned: BTreeSet<Job> = plans.iter().flat_map(jobs_of).collect();
    let unplanned: BTreeSet<Job> = storage
        .journals
        .iter()
        .filter_map(|saved| saved.job())
        .filter(|job| !planned.contains(job))
        .collect();
    let mut jobs: Vec<_> = unplanned
        .into_iter()
        .map(|job| PricedJob {
            gpu_speedup: None,
            job,
            price: Price::default(),
            saved_seconds: 0.0,
        })
        .collect();
    // A column by passes may need fewer of them once its total is known.
    jobs.sort_by_key(|priced| matches!(priced.job.question, Question::Column { .. }));
    let request = Request::new(storage.ledger().selection.clone());
    plans.push(Plan {
        request,
        threads: session.limits.threads,
        jobs,
        done_units: None,
    });
    Ok((storage, plans))
}

/// Finishes the jobs that have all their units. Returns what is missing, in words.
fn finish_plans(session: &Session, storage: &mut Journalled, plans: &[Plan]) -> Result<Vec<String>> {
    let mut gaps = Vec::new();
    for plan in plans {
        let outcome = finish(session, storage, plan);
        // Whatever kept it from finishing, `run --resume` is to take up the same jobs.
        if !outcome.as_ref().is_ok_and(Vec::is_empty) {
            let request = Request {
                shard: None,
                ..plan.request.clone()
            };
            storage.locked.save_plan(&Plan {
                request,
                done_units: None,
                ..plan.clone()
            })?;
            gaps.push(describe(plan, &outcome?));
        }
    }
    let ledger = storage.ledger();
    let is_whole = ledger
        .selection
        .quantities(ledger.problem())
        .into_iter()
        .all(|quantity| ledger.known().has(quantity));
    for saved in storage.journals.iter().filter(|saved| saved.header.is_none()) {
        for problem in &saved.problems {
            session.warn(problem);
        }
        if !is_whole {
            gaps.push(format!("{} could not be used", saved.path.display()));
        }
    }
    Ok(gaps)
}

/// Finishes the jobs of a plan that have all their units. Returns the others that are still needed.
fn finish(session: &Session, storage: &mut Journalled, plan: &Plan) -> Result<Vec<Unfinished>> {
    let request = &plan.request;
    let ledger = storage.ledger();
    let earlier = ledger.findings().iter().filter(|finding| {
        plan.jobs
            .iter()
            .all(|priced| priced.job.question != finding.job.question)
    });
    let common = ledger.known().only(earlier.map(|finding| &finding.answer));
    let wanted = request.selection.quantities(ledger.problem());
    let begun: Vec<Job> = storage.journals.iter().filter_map(|saved| saved.job()).collect();
    let share = Share::Part {
        shards: request.shard.map_or(1, |shard| shard.count),
        own: None,
        known: &common,
        is_needed: &|ledger, job| request.needs(&wanted, ledger, job) || begun.contains(&job),
    };
    let memory = request.planned_memory(u64::MAX);
    let Worked::Left(mut unfinished) = session.work(storage, &plan.jobs, memory, share)? else {
        unreachable!("a merge counts nothing")
    };
    unfinished.retain(|left| request.needs(&wanted, storage.ledger(), left.job));
    Ok(unfinished)
}

fn describe(plan: &Plan, unfinished: &[Unfinished]) -> String {
    let shards: BTreeSet<_> = unfinished.iter().flat_map(|left| &left.shards).collect();
    match plan.request.shard.filter(|_| !shards.is_empty()) {
        Some(shard) => format!(
            "missing or unfinished shards of {}: {}",
            shard.count,
            shards
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        ),
        None => format!(
            "a folder's run is unfinished: {}",
            unfinished
                .iter()
                .map(|left| left.job.to_string())
                .collect::<Vec<_>>()
                .join(", ")
        ),
    }
}
