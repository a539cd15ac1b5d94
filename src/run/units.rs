//! Counting the units of one job, on a GPU or the processor, and adding them up.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use cpu_time::ProcessTime;

use super::schedule::{Crew, Report};
use super::storage::{OpenJob, Storage};
use super::{Event, Session, beside};
use crate::engine::{Checkpoint, Failure, GpuShare, Inconsistent, Unit};
use crate::error::{Error, Result};
use crate::ledger::Finding;
use crate::plan::PricedJob;
use crate::store::journal::{Begun, Record};
use crate::store::resume_command;

/// A job has overrun once it has taken this many times its price.
pub(super) const OVERRUN: f64 = 10.0;

/// What counts a job's units.
#[derive(Clone, Copy)]
pub(super) enum Means<'a> {
    /// It gives up if they are not half done after so much processor time.
    Processor {
        most_seconds: f64,
    },
    Gpu(GpuShare<'a>),
}

/// How the counting of a job's units ended, if it was not stopped.
pub(super) enum Ended {
    Done,
    /// They look like taking so many seconds.
    Overran(f64),
    GpuFailed(Failure),
}

impl Session {
    /// Runs the units on a GPU, if one is to count them. If it fails, the rest are left to the processor.
    pub(super) fn count_on_gpu(
        &self,
        open: &mut OpenJob,
        units: &[Unit],
        priced: &PricedJob,
        later: f64,
    ) -> Result<()> {
        let Some(gpu) = self.context.gpu_for(open.job, priced.price.cost.seconds) else {
            return Ok(());
        };
        let Ended::GpuFailed(failure) = self.count_units(open, units.to_vec(), later, Means::Gpu(gpu))?
        else {
            return Ok(());
        };
        let reason = self.context.devices.give_up(&gpu.card.name, &failure);
        if let Failure::Wrong = failure {
            self.warn(&format!(
                "{reason}; the processor counts all its units of {} again",
                open.job
            ));
            open.records.retain(|_, record| record.device.is_processor());
            return open.rewrite();
        }
        self.warn(&format!("{reason}; the processor carries on"));
        Ok(())
    }

    /// Runs those of `units` that are not done, and journals each as it ends. The jobs after this one
    /// have `later` predicted seconds.
    pub(super) fn count_units(
        &self,
        open: &mut OpenJob,
        mut units: Vec<Unit>,
        later: f64,
        means: Means<'_>,
    ) -> Result<Ended> {
        let (most_seconds, speedup) = match means {
            Means::Processor { most_seconds } => (most_seconds, 1.0),
            Means::Gpu(gpu) => (f64::INFINITY, gpu.speedup),
        };
        units.retain(|unit| open.lacks(unit));
        let OpenJob {
            job,
            split,
            records,
            begun,
            journal,
        } = open;
        let bytes = units.iter().map(|unit| unit.cost.bytes).fold(0.0, f64::max) + split.shared_bytes();
        // Saved units and a shard's may have been planned for more memory.
        if !units.is_empty() && bytes > self.limits.memory as f64 {
            let needs = format!("{job} needs");
            return Err(Error::short_of_memory(needs, bytes as u64, self.limits.memory));
        }
        let mut left: f64 = units.iter().map(|unit| unit.cost.seconds).sum();
        let mut unfinished = units.len();

        self.stop.set_position(*job, records.len(), !begun.is_empty());
        // A unit that is counted again, because it is in doubt, must not start from a checkpoint.
        let begun = std::mem::take(begun);
        let checkpoint_of = |unit: &Unit| {
            begun.get(&unit.id).map(|begun| Checkpoint {
                fraction: (begun.predicted_micros as f64 / 1e6 / unit.cost.seconds).min(1.0),
                state: begun.state.clone(),
            })
        };
        let micros = |unit: Unit, took: Duration| {
            let earlier = begun.get(&unit.id).map_or(0, |begun| begun.micros);
            earlier.saturating_add(took.as_micros() as u64)
        };
        // The meter is for the work of this run.
        let head_start = |unit: &Unit| Some(checkpoint_of(unit)?.fraction * unit.cost.seconds);
        self.meter.lock().start();
        self.meter.lock().done -= units.iter().filter_map(head_start).sum::<f64>();
        let whole = left;
        let started = ProcessTime::now();
        let mut overrun = None;
        let stop = AtomicBool::new(self.stop.is_requested());
        let report = &mut |report| match report {
            Report::Finished(unit, partial, took, device) => {
                let record = Record {
                    unit: unit.id,
                    predicted_micros: (unit.cost.seconds * 1e6) as u64,
                    micros: micros(unit, took),
                    partial: partial.into_components(),
                    device,
                };
                journal
                    .as_mut()
                    .map_or(Ok(()), |journal| journal.append(&record))?;
                records.insert(unit.id, record);
                left -= unit.cost.seconds;
                unfinished -= 1;

                self.meter.lock().done += unit.cost.seconds / speedup;
                self.stop.set_position(*job, records.len(), false);
                Ok(())
            }
            Report::Begun(unit, checkpoint, took) => {
                let begun = Begun {
                    unit: unit.id,
                    predicted_micros: (checkpoint.fraction * unit.cost.seconds * 1e6) as u64,
                    micros: micros(unit, took),
                    state: checkpoint.state,
                };
                self.stop.set_position(*job, records.len(), true);
                journal
                    .as_mut()
                    .map_or(Ok(()), |journal| journal.append_checkpoint(&begun))
            }
            Report::Tick(under_way) => {
                let spent = started.elapsed().as_secs_f64();
                let done = (whole - left + under_way) / whole;
                if spent > most_seconds && done < 0.5 {
                    overrun.get_or_insert(spent / done.max(1.0 / OVERRUN));
                }
                stop.fetch_or(self.stop.is_requested() || overrun.is_some(), Relaxed);
                let (fraction, seconds_left) = self
                    .meter
                    .lock()
                    .read(under_way, (left - under_way).max(0.0) / speedup + later.max(0.0));
                self.tell(Event::Progress {
                    fraction,
                    seconds_left,
                });
                match journal {
                    // A unit may be slow to give up, and the process may then end without it.
                    Some(journal) if self.stop.is_requested() => journal.sync(),
                    Some(journal) => journal.sync_if_due(),
                    None => Ok(()),
                }
            }
        };
        let crew = Crew {
            pool: &self.pool,
            limits: self.limits,
            stop: &stop,
            split: &**split,
        };
        let failure = match means {
            Means::Gpu(gpu) => beside::run_units(gpu, crew, units, report)?,
            Means::Processor { .. } => crew.run(units, &checkpoint_of, report).map(|()| None)?,
        };
        journal.as_mut().map_or(Ok(()), |journal| journal.sync())?;
        match (failure, overrun) {
            (Some(failure), _) => Ok(Ended::GpuFailed(failure)),
            (None, _) if unfinished == 0 => Ok(Ended::Done),
            (None, Some(seconds)) if !self.stop.is_requested() => Ok(Ended::Overran(seconds)),
            (None, _) => Err(self.stop.error(journal.is_some())),
        }
    }

    /// The answer of a job that has all its units. A record can be intact and still wrong; if the sum
    /// fails the job's own check, the suspects are counted again until it passes.
    pub(super) fn add_up(
        &self,
        storage: &dyn Storage,
        open: &mut OpenJob,
        may_count: bool,
        later: f64,
    ) -> Result<Finding> {
        let mut recounted = BTreeSet::new();
        loop {
            let Inconsistent { cause, suspects } = match open.finding() {
                Ok(finding) => return Ok(finding),
                Err(inconsistent) => inconsistent,
            };
            let failure = format!("{} failed its own check: {cause}", open.job);
            let Some(dir) = storage.dir() else {
                return Err(Error::failed(failure));
            };
            if !may_count {
                return Err(Error::failed(format!(
                    "{failure}; {} counts the doubtful units again",
                    resume_command(dir)
                )));
            }
            self.warn(&format!("{failure}; the doubtful units are counted again"));
            let is_suspect = |unit: &Unit| {
                suspects
                    .as_ref()
                    .is_none_or(|suspects| suspects.contains(&unit.id))
            };
            let mut suspects = open
                .split
                .units()
                .into_iter()
                .filter(is_suspect)
                .filter(|unit| recounted.insert(unit.id));
            loop {
                let unit = suspects.next().ok_or_else(|| {
                    Error::failed(format!("{failure}, though its units came out the same again"))
                })?;
                let old = open.records.remove(&unit.id).map(|record| record.partial);
                open.rewrite()?;
                self.count_units(
                    open,
                    vec![unit],
                    later,
                    Means::Processor {
                        most_seconds: f64::INFINITY,
                    },
                )?;
                if open.records.get(&unit.id).map(|record| &record.partial) != old.as_ref() {
                    break;
                }
            }
        }
    }
}
