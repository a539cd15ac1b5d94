//! Filling a folder: each unit goes to its job's journal, and each finished job to the ledger.

use std::collections::BTreeMap;
use std::path::Path;

use super::Session;
use super::storage::{Journalled, with_saved_work};
use super::work::{Share, Worked};
use crate::engine::{Job, Method};
use crate::error::{ErrorKind, Result};
use crate::ledger::Ledger;
use crate::plan::{self, Plan, Planner, PricedJob, Request, Situation, term, terms};
use crate::store::journal::Saved;
use crate::store::{LockedFolder, ResultsFolder};
use crate::table::Quantity;

/// How a run ended, if it was not stopped.
#[non_exhaustive]
pub struct Outcome {
    /// The jobs that it did or, for a shard, had a share in.
    pub jobs: usize,
    /// For an extension, the limit that the next antidiagonal is past.
    pub limit: Option<String>,
    /// The folder afterwards.
    pub folder: ResultsFolder,
}

/// What a run starts from.
pub(crate) struct Start {
    /// With the session's options, and what `resume` adds.
    pub request: Request,
    /// The folder's results, and those of `common`.
    pub ledger: Ledger,
    /// The results that are taken over, which are all that every shard has.
    common: Ledger,
    earlier: Option<Plan>,
    pub journals: Vec<Saved>,
    /// What a count that has no folder wants.
    pub quantities: Vec<Quantity>,
}

impl Start {
    pub fn new(session: &Session, given: &Request, folder: Option<&ResultsFolder>) -> Result<Self> {
        let options = &session.options;
        let problem = session.problem();
        let mut request = Request {
            engine: options.engine,
            double_check: options.double_check,
            memory: options.memory,
            ..given.clone()
        };
        let mut common = Ledger::new(problem);
        if let Some(dir) = &given.from {
            let source = ResultsFolder::open(dir)?;
            source.problem().require(problem, dir.display())?;
            common = source.ledger;
        }
        let mut ledger = Ledger::new(problem);
        let mut earlier = None;
        let mut journals = Vec::new();
        if let Some(folder) = folder {
            folder.problem().require(problem, folder.dir.display())?;
            ledger = folder.ledger.clone();
            earlier = folder.plan()?;
            journals = folder.journals()?;
        }
        if given.resume {
            request.selection.widen(&ledger.selection);
            if let Some(Plan {
                request: unfinished, ..
            }) = &earlier
            {
                request.spot_checks = unfinished.spot_checks;
                request.double_check |= unfinished.double_check;
            }
        }
        for finding in common.findings() {
            ledger.add(finding.clone());
        }
        Ok(Self {
            request,
            ledger,
            common,
            earlier,
            journals,
            quantities: Vec::new(),
        })
    }

    /// The jobs that have saved units, with the predicted seconds of those.
    pub fn begun(&self) -> Vec<(Job, f64)> {
        self.journals
            .iter()
            .filter_map(|saved| Some((saved.job()?, saved.predicted_seconds())))
            .collect()
    }
}

impl Session {
    pub(super) fn time_limit_seconds(&self) -> Option<f64> {
        self.options.time_limit.map(|(limit, _)| limit.as_secs_f64())
    }

    /// The one way from a request to its plan, for `plan` and `run` alike. A shard plans from what all the
    /// shards have, and not from its own folder.
    pub(super) fn plan(&self, start: &Start, seconds: Option<f64>) -> Result<Plan> {
        // Only the warnings of the plan that is kept are told.
        let mut planned = self.plan_for_open_devices(start, seconds)?;
        let devices = &self.context.devices;
        let searches = planned
            .0
            .jobs
            .iter()
            .filter(|priced| priced.job.method == Method::Doubling);
        if start.request.shard.is_none() && devices.is_worth_opening(searches.map(PricedJob::seconds).sum()) {
            if devices.open().is_ok() {
                planned = self.plan_for_open_devices(start, seconds)?;
            } else if let Some(reason) = devices.failure() {
                self.warn(&format!("{reason}; the processor counts alone"));
            }
        }
        let (plan, warning) = planned;
        warning.inspect(|warning| self.warn(warning));
        Ok(plan)
    }

    fn plan_for_open_devices(&self, start: &Start, seconds: Option<f64>) -> Result<(Plan, Option<String>)> {
        let request = &start.request;
        let (ledger, begun) = if request.shard.is_some() {
            (&start.common, Vec::new())
        } else {
            (&start.ledger, start.begun())
        };
        let situation = Situation {
            ledger,
            earlier: start.earlier.as_ref(),
            threads: self.limits.threads,
            seconds,
            quantities: &start.quantities,
        };
        self.planning(ledger.known(), &begun, |planner| {
            let memory = request.planned_memory(self.limits.memory);
            plan::plan(&Planner { memory, ..planner }, request, &situation)
        })
    }

    /// Does what the request asks and the folder lacks.
    pub fn fill(&self, request: &Request, dir: &Path) -> Result<Outcome> {
        // A request that can never be met leaves no new folder behind.
        let mut first_plan = match ResultsFolder::problem_in(dir)? {
            None if request.resume => ResultsFolder::read(dir).map(|_| None)?,
            None => Some(self.plan(&Start::new(self, request, None)?, self.time_limit_seconds())?),
            Some(_) => None,
        };
        let mut storage = Journalled::new(LockedFolder::open(dir, self.problem(), &|warning| {
            self.warn(warning)
        })?)?;
        let mut jobs = 0;
        // There is a further plan after a job has overrun, and for whatever time an extension has left.
        let limit = loop {
            let start = Start::new(self, request, Some(&storage.locked.folder))?;
            storage.journals.clone_from(&start.journals);
            if !start.common.findings().is_empty() {
                storage
                    .locked
                    .folder
                    .ledger
                    .selection
                    .widen(&start.common.selection);
                storage.locked.record(start.common.findings().iter().cloned())?;
            }
            let time_left = self
                .options
                .time_limit
                .map(|(limit, began)| limit.saturating_sub(began.elapsed()));
            let seconds = if jobs == 0 {
                self.time_limit_seconds()
            } else {
                time_left.map(|time| time.as_secs_f64())
            };
            let plan = match first_plan.take().map_or_else(|| self.plan(&start, seconds), Ok) {
                Err(limit) if limit.kind == ErrorKind::Limit && request.extend && jobs > 0 => {
                    break Some(limit.to_string());
                }
                plan => plan?,
            };
            let found = storage.locked.folder.ledger.findings().len();
            let worked = self.carry_out(plan, &start, &mut storage)?;
            jobs += storage.locked.folder.ledger.findings().len() - found;
            if let Worked::Left(shared) = worked
                && !request.extend
            {
                jobs += shared.len();
                break None;
            }
        };
        Ok(Outcome {
            jobs,
            limit,
            folder: storage.locked.folder,
        })
    }

    fn carry_out(&self, mut plan: Plan, start: &Start, storage: &mut Journalled) -> Result<Worked> {
        storage.locked.select(&plan.request.selection)?;
        storage.locked.save_plan(&plan)?;
        let request = &plan.request;
        let memory = request.planned_memory(self.limits.memory);
        let jobs = Vec::from_iter(
            plan.jobs
                .iter()
                .map(|&priced| with_saved_work(priced, &start.journals)),
        );
        let wanted = request.selection.quantities(self.problem());
        let Some(shard) = request.shard else {
            let worked = self.work(storage, &jobs, memory, Share::of(request))?;
            if let Worked::Left(_) = worked {
                storage.locked.remove_plan();
                if request.double_check && !request.extend {
                    storage.locked.folder.ledger.require_two_counts(&wanted)?;
                }
            }
            return Ok(worked);
        };
        let share = Share::Part {
            shards: shard.count,
            own: Some(shard.index),
            known: start.common.known(),
            is_needed: &|ledger, job| request.needs(&wanted, ledger, job),
        };
        let worked = self.work(storage, &jobs, memory, share)?;
        plan.done_units = Some(super::status::saved_units(
            &plan,
            &storage.locked.folder.journals()?,
        ));
        storage.locked.save_plan(&plan)?;
        Ok(worked)
    }
}

/// Which terms of the table's b-file a folder has gained since it was `before`, and by which engines. It
/// may be called while a run still holds the folder.
pub fn gains(before: Option<&ResultsFolder>, dir: &Path) -> Result<Vec<String>> {
    let folder = ResultsFolder::read(dir)?;
    let after = &folder.ledger;
    let before = before.map_or_else(|| Ledger::new(after.problem()), |folder| folder.ledger.clone());
    let old = terms(before.known(), &[]);
    let new = terms(after.known(), &[]);
    let confirmed = (old + 1..=new).filter(|&index| folder.is_confirmed(term(after.problem(), index)));
    let mut lines = vec![describe_gain(old, new, confirmed.count() as u64)];
    let mut by_engine: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for finding in after.findings().iter().filter(|finding| !before.has(finding.job)) {
        by_engine
            .entry(finding.engine_name())
            .or_default()
            .push(finding.job.question.to_string());
    }
    lines.extend(
        by_engine
            .iter()
            .map(|(engine, jobs)| format!("  by {engine}: {}", jobs.join(", "))),
    );
    Ok(lines)
}

/// A b-file had `old` terms and has `new`. Of those that it gained, so many are confirmed.
fn describe_gain(old: u64, new: u64, confirmed: u64) -> String {
    let gained = new.saturating_sub(old);
    let confirmation = match (gained, confirmed) {
        (1, 0) => "it is not confirmed".into(),
        (1, _) => "it is confirmed".into(),
        (_, 1) => "1 of them is confirmed".into(),
        _ => format!("{confirmed} of them are confirmed"),
    };
    match gained {
        0 => format!("no new terms yet: the b-file has {old}"),
        1 => format!("1 new term, number {new}: the b-file had {old}; {confirmation}"),
        _ => format!(
            "{gained} new terms, {} to {new}: the b-file had {old}; {confirmation}",
            old + 1
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_single_term_is_told_in_the_singular() {
        assert_eq!(
            describe_gain(553, 554, 1),
            "1 new term, number 554: the b-file had 553; it is confirmed"
        );
        assert_eq!(
            describe_gain(553, 554, 0),
            "1 new term, number 554: the b-file had 553; it is not confirmed"
        );
        assert_eq!(
            describe_gain(553, 586, 1),
            "33 new terms, 554 to 586: the b-file had 553; 1 of them is confirmed"
        );
    }
}
