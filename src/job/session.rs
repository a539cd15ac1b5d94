//! One invocation's means: a thread pool, limits, a way to be stopped, and someone to report to.
//! Every job goes through here, whatever its engine and whether or not it is saved.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::harvest::Harvest;
use super::planner::require_memory;
use super::schedule::{Report, run_units, workers};
use super::second::with_checks;
use super::{Engine, Limits, Planned, Planner};
use crate::engine::{self, Job, Partial, Split, Unit};
use crate::error::{Error, Kind, Result};
use crate::store::Ledger;
use crate::store::journal::{Journal, Record};
use crate::table::{Knowledge, Quantity};

pub(crate) enum Event<'a> {
    /// This share of each of these jobs is about to run.
    Planned(&'a [Planned], f64),
    Started(Job),
    /// Work in predicted seconds: done in this session, and still to do.
    Progress {
        done: f64,
        left: f64,
    },
    Finished(Job, Duration),
    /// Something that the person should know, though the work goes on.
    Note(&'a str),
}

pub(crate) struct Session<'a> {
    pub limits: Limits,
    pub stop: Arc<AtomicBool>,
    pub deadline: Option<Instant>,
    pub observer: &'a dyn Fn(Event<'_>),
    pool: ThreadPool,
    done: Cell<f64>,
    /// The predicted seconds of the jobs after the current one.
    later: Cell<f64>,
}

pub(super) fn split(known: &Knowledge, job: Job) -> Result<Box<dyn Split>> {
    engine::split(known, job).map_err(|reason| Error::input(format!("{job} is not possible: {reason}")))
}

impl<'a> Session<'a> {
    pub fn new(limits: Limits, observer: &'a dyn Fn(Event<'_>)) -> Result<Self> {
        let pool = limits.pool()?;
        Ok(Self {
            limits,
            stop: Arc::default(),
            deadline: None,
            observer,
            pool,
            done: Cell::new(0.0),
            later: Cell::new(0.0),
        })
    }

    pub fn note(&self, text: &str) {
        (self.observer)(Event::Note(text));
    }

    /// Counts the wanted quantities from nothing, and saves nothing.
    pub fn count(
        &self,
        nothing: Ledger,
        wanted: &[Quantity],
        engine: Engine,
        double_check: bool,
    ) -> Result<Ledger> {
        let mut jobs = Planner::new(nothing.known(), engine, self.limits.memory).plan(wanted)?;
        if double_check {
            jobs = with_checks(&nothing, wanted, &jobs, self.limits.memory)?;
        }
        self.count_jobs(nothing, &jobs)
    }

    /// Runs jobs, and adds their findings to a ledger that is not saved.
    pub fn count_jobs(&self, mut ledger: Ledger, jobs: &[Planned]) -> Result<Ledger> {
        self.for_each_job(jobs, 1.0, |job| {
            let (split, mut harvest) = (split(ledger.known(), job)?, Harvest::default());
            self.gather(job, &*split, split.units(), &mut harvest, None)?;
            ledger.add(harvest.finish(job, &*split, ledger.known())?);
            ledger.require_agreement()
        })?;
        Ok(ledger)
    }

    /// Runs one unit of a job on its own.
    pub fn count_unit(&self, known: &Knowledge, job: Job, id: u32) -> Result<Partial> {
        let (split, mut harvest) = (split(known, job)?, Harvest::default());
        let unit = Unit { id, cost: split.units()[0].cost };
        self.for_each_job(&[Planned { job, cost: unit.cost }], 1.0, |job| {
            self.gather(job, &*split, vec![unit], &mut harvest, None)
        })?;
        Ok(harvest.sum)
    }

    /// Does each job, with the reports around it. `share` of each is this session's to do.
    pub(super) fn for_each_job(
        &self,
        jobs: &[Planned],
        share: f64,
        mut work: impl FnMut(Job) -> Result<()>,
    ) -> Result<()> {
        (self.observer)(Event::Planned(jobs, share));
        for (at, planned) in jobs.iter().enumerate() {
            self.later.set(share * jobs[at + 1..].iter().map(|planned| planned.cost.seconds).sum::<f64>());
            let started = Instant::now();
            (self.observer)(Event::Started(planned.job));
            work(planned.job)?;
            (self.observer)(Event::Finished(planned.job, started.elapsed()));
        }
        Ok(())
    }

    /// Runs those of `units` that the harvest lacks, and journals each as it ends.
    pub(super) fn gather(
        &self,
        job: Job,
        split: &dyn Split,
        mut units: Vec<Unit>,
        harvest: &mut Harvest,
        mut journal: Option<&mut Journal>,
    ) -> Result<()> {
        units.retain(|unit| !harvest.has(unit));
        require_memory(
            job,
            units.iter().map(|unit| unit.cost.bytes).fold(0.0, f64::max),
            self.limits.memory,
        )?;
        let (mut left, mut unfinished) =
            (units.iter().map(|unit| unit.cost.seconds).sum::<f64>(), units.len());
        self.heed_deadline();
        let (workers, _) = workers(split, &units, self.limits);
        run_units(&self.pool, workers, &self.stop, split, units, |report| match report {
            Report::Finished(unit, partial, took) => {
                let predicted_micros = (unit.cost.seconds * 1e6) as u64;
                let record = Record {
                    unit: unit.id,
                    predicted_micros,
                    micros: took.as_micros() as u64,
                    partial: partial.into_components(),
                };
                (left, unfinished) = (left - unit.cost.seconds, unfinished - 1);
                self.done.set(self.done.get() + unit.cost.seconds);
                harvest.add(job, &record)?;
                journal.as_mut().map_or(Ok(()), |journal| journal.append(&record))
            }
            Report::Tick(under_way) => {
                self.heed_deadline();
                (self.observer)(Event::Progress {
                    done: self.done.get() + under_way,
                    left: (left - under_way).max(0.0) + self.later.get(),
                });
                journal.as_mut().map_or(Ok(()), |journal| journal.sync_if_due())
            }
        })?;
        if unfinished == 0 {
            return Ok(());
        }
        journal.map_or(Ok(()), Journal::sync)?;
        Err(Error::new(Kind::Stopped, format!("stopped during {job}")))
    }

    fn heed_deadline(&self) {
        self.stop.fetch_or(self.deadline.is_some_and(|deadline| Instant::now() >= deadline), Relaxed);
    }
}
