//! One invocation's means: a thread pool, limits, a way to be stopped, and someone to report to.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rayon::ThreadPool;

use super::planner::require_memory;
use super::schedule::{Report, run_units};
use super::second::with_checks;
use super::store::{OpenJob, Store};
use super::work::Share;
use super::{Engine, Limits, Planned, Planner};
use crate::board::Problem;
use crate::engine::Unit;
use crate::error::{Error, Kind, Result};
use crate::store::journal::{Journal, Record};
use crate::table::{Job, Ledger, Quantity};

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
}

/// A way to stop a session from another thread.
#[derive(Clone, Default)]
pub(crate) struct Stop {
    pub requested: Arc<AtomicBool>,
    /// The job in hand, and how many of its units are on the disk.
    position: Arc<Mutex<Option<(Job, usize)>>>,
}

impl Stop {
    fn set_position(&self, job: Job, saved: usize) {
        *self.position.lock().expect("nothing panics while holding the lock") = Some((job, saved));
    }

    /// What stopping now leaves.
    pub fn error(&self, has_folder: bool) -> Error {
        let message = match *self.position.lock().expect("nothing panics while holding the lock") {
            None => "stopped before any counting".into(),
            Some((job, _)) if !has_folder => format!("stopped during {job}"),
            Some((job, 0)) => format!(
                "stopped during {job}; none of its units had finished, so it will start afresh, but earlier jobs are kept"
            ),
            Some((job, saved)) => {
                format!("stopped during {job}; the work is saved, with {saved} of its units")
            }
        };
        Error::new(Kind::Stopped, message)
    }
}

pub(crate) struct Session<'a> {
    pub limits: Limits,
    pub stop: Stop,
    pub observer: &'a dyn Fn(Event<'_>),
    pub(super) pool: ThreadPool,
    done: Cell<f64>,
}

impl<'a> Session<'a> {
    pub fn new(limits: Limits, observer: &'a dyn Fn(Event<'_>)) -> Result<Self> {
        Ok(Self { limits, stop: Stop::default(), observer, pool: limits.pool()?, done: Cell::new(0.0) })
    }

    /// Counts the wanted quantities from nothing, and saves nothing.
    pub fn count(
        &self,
        problem: &Problem,
        wanted: &[Quantity],
        engine: Engine,
        double_check: bool,
    ) -> Result<Ledger> {
        let (nothing, memory) = (Ledger::new(problem), self.limits.memory);
        let jobs = self.pool.install(|| {
            let jobs = Planner::new(nothing.known(), engine, memory).plan(wanted)?;
            if double_check { with_checks(&nothing, wanted, &jobs, memory) } else { Ok(jobs) }
        })?;
        self.count_jobs(nothing, &jobs)
    }

    /// Runs jobs, and adds their findings to a ledger that is not saved.
    pub fn count_jobs(&self, ledger: Ledger, jobs: &[Planned]) -> Result<Ledger> {
        let mut store = Store::Memory(ledger);
        self.work(&mut store, (jobs, self.limits.memory), Share::All, &|_, _| true)?;
        Ok(store.ledger().clone())
    }

    pub(super) fn start(&self, job: Job) {
        self.stop.set_position(job, 0);
        (self.observer)(Event::Started(job));
    }

    /// Runs those of `units` that are not done, and journals each as it ends. The jobs after this one
    /// have `later` predicted seconds.
    pub(super) fn count_units(&self, open: &mut OpenJob, mut units: Vec<Unit>, later: f64) -> Result<()> {
        let OpenJob { job, split, sum, journal } = open;
        units.retain(|unit| sum.get(unit).is_none());
        require_memory(
            *job,
            units.iter().map(|unit| unit.cost.bytes).fold(0.0, f64::max),
            self.limits.memory,
        )?;
        let (mut left, mut unfinished) =
            (units.iter().map(|unit| unit.cost.seconds).sum::<f64>(), units.len());
        let (mut saved, stop) = (sum.records().count(), &self.stop.requested);
        self.stop.set_position(*job, saved);
        run_units(&self.pool, self.limits, stop, &**split, units, |report| {
            match report {
                Report::Finished(unit, partial, took) => {
                    let (predicted_micros, micros) =
                        ((unit.cost.seconds * 1e6) as u64, took.as_micros() as u64);
                    let record = Record {
                        unit: unit.id,
                        predicted_micros,
                        micros,
                        partial: partial.into_components(),
                    };
                    journal.as_mut().map_or(Ok(()), |journal| journal.append(&record))?;
                    sum.add(record);
                    (left, unfinished, saved) = (left - unit.cost.seconds, unfinished - 1, saved + 1);
                    self.done.set(self.done.get() + unit.cost.seconds);
                    self.stop.set_position(*job, saved);
                    Ok(())
                }
                Report::Tick(under_way) => {
                    (self.observer)(Event::Progress {
                        done: self.done.get() + under_way,
                        left: (left - under_way).max(0.0) + later,
                    });
                    // A unit may be slow to give up, and the process may then end without it.
                    journal
                        .as_mut()
                        .map_or(Ok(()), if stop.load(Relaxed) { Journal::sync } else { Journal::sync_if_due })
                }
            }
        })?;
        journal.as_mut().map_or(Ok(()), Journal::sync)?;
        if unfinished == 0 { Ok(()) } else { Err(self.stop.error(journal.is_some())) }
    }
}
