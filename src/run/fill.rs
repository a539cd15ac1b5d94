//! Filling a folder: each unit goes to its job's journal, and each finished job to the ledger.

use std::collections::BTreeMap;
use std::path::Path;

use super::Session;
use super::storage::Journalled;
use super::work::Share;
use crate::error::{ErrorKind, Result};
use crate::plan::{self, Plan, Planner, PricedJob, Request, Situation, memory_warning, term, terms};
use crate::store::journal::Saved;
use crate::store::{LockedFolder, ResultsFolder};
use crate::table::{Job, Ledger};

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
pub(super) struct Start {
    /// With the session's options, and what `resume` adds.
    pub request: Request,
    /// The folder's results, and those of `common`.
    pub ledger: Ledger,
    /// The results that are taken over, which are all that every shard has.
    common: Ledger,
    earlier: Option<Plan>,
    pub journals: Vec<Saved>,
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
                request.engine = unfinished.engine;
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
        })
    }

    /// The jobs that have saved units, with the predicted seconds of those.
    pub fn begun(&self) -> Vec<(Job, f64)> {
        self.journals
            .iter()
            .filter_map(|saved| Some((saved.job()?, saved.predicted_seconds())))
            .collect()
    }

    pub fn with_saved_work(&self, priced: PricedJob) -> PricedJob {
        super::storage::with_saved_work(priced, &self.journals)
    }
}

impl Session {
    pub(super) fn time_limit_seconds(&self) -> Option<f64> {
        self.options.time_limit.map(|(limit, _)| limit.as_secs_f64())
    }

    /// The one way from a request to its plan, for `plan` and `run` alike. A shard plans from what all the
    /// shards have, and not from its own folder.
    pub(super) fn plan(&self, start: &Start, seconds: Option<f64>) -> Result<Plan> {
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
        };
        self.planning(ledger.known(), &begun, |planner| {
            let memory = request.planned_memory(self.limits.memory);
            let planner = Planner {
                engine: request.engine,
                memory,
                trial_memory: memory,
                ..planner
            };
            let plan = plan::plan(&planner, request, &situation)?;
            if !request.double_check && !request.extend && request.spot_checks == 0 {
                memory_warning(
                    &planner,
                    &request.selection.quantities(self.problem()),
                    &plan.jobs,
                )
                .inspect(|warning| self.warn(warning));
            }
            Ok(plan)
        })
    }

    /// Does what the request asks and the folder lacks.
    pub fn fill(&self, request: &Request, dir: &Path) -> Result<Outcome> {
        // A request that can never be met leaves no new folder behind.
        let first_plan = match ResultsFolder::problem_in(dir)? {
            None if !request.resume => {
                Some(self.plan(&Start::new(self, request, None)?, self.time_limit_seconds())?)
            }
            None => {
                return Err(ResultsFolder::read(dir)
                    .err()
                    .unwrap_or_else(|| crate::Error::input("the folder is being made")));
            }
            Some(_) => None,
        };
        let mut locked = LockedFolder::open(dir, self.problem(), &|warning| self.warn(warning))?;
        let mut start = Start::new(self, request, Some(&locked.folder))?;
        if !start.common.findings().is_empty() {
            locked.folder.ledger.selection.widen(&start.common.selection);
            locked.record(start.common.findings().iter().cloned())?;
        }
        let mut storage = Journalled::new(locked)?;
        let mut plan = first_plan.map_or_else(|| self.plan(&start, self.time_limit_seconds()), Ok)?;
        let mut jobs = self.carry_out(plan, &start, &mut storage)?;
        if !request.extend {
            return Ok(Outcome {
                jobs,
                limit: None,
                folder: storage.locked.folder,
            });
        }
        // Whatever time is left goes to a further plan.
        loop {
            start = Start::new(self, request, Some(&storage.locked.folder))?;
            let seconds_left = self
                .options
                .time_limit
                .map(|(limit, began)| limit.saturating_sub(began.elapsed()).as_secs_f64());
            plan = match self.plan(&start, seconds_left) {
                Err(limit) if limit.kind == ErrorKind::Limit => {
                    return Ok(Outcome {
                        jobs,
                        limit: Some(limit.to_string()),
                        folder: storage.locked.folder,
                    });
                }
                plan => plan?,
            };
            jobs += self.carry_out(plan, &start, &mut storage)?;
        }
    }

    /// Returns how many jobs there were to do.
    fn carry_out(&self, mut plan: Plan, start: &Start, storage: &mut Journalled) -> Result<usize> {
        storage.locked.select(&plan.request.selection)?;
        storage.locked.save_plan(&plan)?;
        let request = &plan.request;
        let memory = request.planned_memory(self.limits.memory);
        let jobs: Vec<PricedJob> = plan
            .jobs
            .iter()
            .map(|&priced| start.with_saved_work(priced))
            .collect();
        let Some(shard) = request.shard else {
            self.work(storage, &jobs, memory, Share::All, &|_, _| true)?;
            storage.locked.remove_plan();
            return Ok(jobs.len());
        };
        let wanted = request.selection.quantities(self.problem());
        let is_needed = |ledger: &Ledger, job| request.needs(&wanted, ledger, job);
        let shared = self.work(
            storage,
            &jobs,
            memory,
            Share::Shard(shard, start.common.known()),
            &is_needed,
        )?;
        plan.done_units = Some(super::status::saved_units(
            &plan,
            &storage.locked.folder.journals()?,
        ));
        storage.locked.save_plan(&plan)?;
        Ok(shared.len())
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
            .entry(finding.job.engine_name())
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
