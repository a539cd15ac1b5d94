//! The one loop over jobs: open, count the units that are missing, add up, record. Counting commands,
//! runs, shards and merges differ only in their storage and in which units are theirs to count.

use std::collections::BTreeSet;
use std::time::Instant;

use super::pace::Paces;
use super::schedule::priced_units;
use super::storage::{Splitter, Storage};
use super::units::{Ended, Means, OVERRUN};
use super::{Event, Session};
use crate::engine::{EngineChoice, Job, Unit};
use crate::error::Result;
use crate::ledger::Ledger;
use crate::plan::{Assignment, PricedJob, Request};
use crate::table::Knowledge;

/// Work of more predicted seconds a thread than this starts with an estimate for this machine.
const ANNOUNCED_SECONDS: f64 = 120.0;
/// Earlier answers do not wait to be saved while a longer job than this runs.
const SHORT_JOB_SECONDS: f64 = 0.1;
/// A job has not overrun until it has taken so many seconds more, too.
const LEAST_OVERRUN_SECONDS: f64 = 0.3;

/// Which of the missing units to count.
#[derive(Clone, Copy)]
pub(super) enum Share<'a> {
    /// Unless a job may overrun its price, it is given up when it does, to be chosen again.
    All { may_overrun: bool },
    /// Those of one of so many shards or, in a merge, none.
    Part {
        shards: u32,
        own: Option<u32>,
        /// What all the shards started from, which is all that they know as they split the jobs.
        known: &'a Knowledge,
        is_needed: &'a dyn Fn(&Ledger, Job) -> bool,
    },
}

impl Share<'_> {
    /// For a request that is not sharded. With a forced engine there is nothing to choose again.
    pub fn of(request: &Request) -> Self {
        Self::All {
            may_overrun: request.engine != EngineChoice::Auto,
        }
    }
}

/// How the loop over jobs ended.
pub(super) enum Worked {
    /// It came to the end. These jobs lack units that were not its to count.
    Left(Vec<Unfinished>),
    /// A job took many times its price, which has been corrected. The rest has to be planned again.
    Overran,
}

/// A job that still lacks units.
pub(super) struct Unfinished {
    pub job: Job,
    /// The shards whose units it lacks.
    pub shards: BTreeSet<u32>,
}

impl Session {
    /// Does the jobs, as far as the share allows. `memory` is what they were planned for.
    pub(super) fn work(
        &self,
        storage: &mut dyn Storage,
        jobs: &[PricedJob],
        memory: u64,
        share: Share<'_>,
    ) -> Result<Worked> {
        let worked = self.do_jobs(storage, jobs, memory, share);
        storage.flush().and(worked)
    }

    fn do_jobs(
        &self,
        storage: &mut dyn Storage,
        jobs: &[PricedJob],
        memory: u64,
        share: Share<'_>,
    ) -> Result<Worked> {
        let mut needed = jobs.to_vec();
        let (shards, own_shard, common) = match share {
            Share::All { .. } => (1, Some(0), None),
            Share::Part {
                shards,
                own,
                known,
                is_needed,
            } => {
                needed.retain(|priced| is_needed(storage.ledger(), priced.job));
                (shards, own, Some(known))
            }
        };
        let fraction = own_shard.map_or(0.0, |_| 1.0 / f64::from(shards));
        self.announce(&needed, fraction, storage);
        let mut assignment = Assignment::new(shards);
        let mut unfinished = Vec::new();
        let mut later = fraction * needed.iter().map(PricedJob::seconds).sum::<f64>();
        for priced in jobs {
            let job = priced.job;
            if priced.seconds() > SHORT_JOB_SECONDS {
                storage.flush()?;
            }
            let splitter = Splitter {
                session: self,
                memory,
                known: common.unwrap_or(storage.ledger().known()),
            };
            if !needed.contains(priced) || storage.ledger().has(job) {
                // Other shards may lack this job, so it still takes its place in the assignment.
                if shards > 1 {
                    assignment.assign(priced_units(
                        &*self.pool.install(|| splitter.split(job, None))?,
                        priced,
                    ));
                }
                continue;
            }
            later -= fraction * priced.seconds();
            let started = Instant::now();
            self.stop.set_position(
                job,
                0,
                storage
                    .journals()
                    .iter()
                    .any(|saved| saved.bears_on(job) && saved.has_work()),
            );
            self.tell(Event::Started(&job.to_string()));
            let mut open = self.pool.install(|| storage.open(job, &splitter))?;
            let assigned = assignment.assign(priced_units(&*open.split, priced));
            let own: Vec<Unit> = assigned
                .iter()
                .filter(|(shard, _)| own_shard == Some(*shard))
                .map(|(_, unit)| *unit)
                .collect();
            let most_seconds = match share {
                Share::All { may_overrun: false } => {
                    OVERRUN * priced.price.cost.seconds + LEAST_OVERRUN_SECONDS
                }
                _ => f64::INFINITY,
            };
            self.count_on_gpu(&mut open, &own, priced, later)?;
            if let Ended::Overran(seconds) =
                self.count_units(&mut open, own, later, Means::Processor { most_seconds })?
            {
                self.context
                    .correct(job, seconds / priced.price.cost.seconds.max(f64::EPSILON));
                return Ok(Worked::Overran);
            }
            if own_shard.is_none() && open.split.units().iter().any(|unit| open.lacks(unit)) {
                // A total that has been merged by now may leave some primes out.
                open.split = Splitter {
                    known: storage.ledger().known(),
                    ..splitter
                }
                .split(job, Some(&open.split.layout()))?;
            }
            let lacking: BTreeSet<u32> = open
                .split
                .units()
                .iter()
                .filter(|unit| open.lacks(unit))
                .map(|unit| unit.id)
                .collect();
            // A shard leaves the adding up to the merge.
            if lacking.is_empty() && !matches!(share, Share::Part { own: Some(_), .. }) {
                let finding = self.add_up(storage, &mut open, own_shard.is_some(), later)?;
                storage.record(open, finding)?;
            } else {
                let shards = assigned
                    .iter()
                    .filter(|(_, unit)| lacking.contains(&unit.id))
                    .map(|&(shard, _)| shard)
                    .collect();
                unfinished.push(Unfinished { job, shards });
            }
            self.tell(Event::Finished(&job.to_string(), started.elapsed()));
        }
        Ok(Worked::Left(unfinished))
    }

    /// Says how long long work will take, by the same reckoning as `plan` and `status`.
    fn announce(&self, jobs: &[PricedJob], share: f64, storage: &dyn Storage) {
        let threads = self.limits.threads;
        let predicted = share * jobs.iter().map(PricedJob::seconds).sum::<f64>();
        if self.options.observer.is_none() || predicted < ANNOUNCED_SECONDS * threads as f64 {
            return;
        }
        let seconds = Paces::new(&self.context, self.limits, storage.journals()).seconds(jobs, share);
        self.meter.lock().expected_pace = seconds / predicted;
        self.tell(Event::Planned {
            jobs: jobs.len(),
            threads,
            seconds,
        });
    }
}
