//! The one loop over jobs: open, count the units that are missing, add up, record. Counting commands,
//! runs, shards and merges differ only in their storage and in which units are theirs to count.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use cpu_time::ProcessTime;

use super::pace::Paces;
use super::schedule::{Report, priced_units, run_units};
use super::storage::{OpenJob, Splitter, Storage};
use super::{Event, Session, beside};
use crate::engine::{Checkpoint, EngineChoice, Failure, GpuShare, Inconsistent, Job, Unit};
use crate::error::{Error, Result};
use crate::ledger::{Finding, Ledger};
use crate::plan::{Assignment, PricedJob, Request, Shard};
use crate::store::journal::{Begun, Record};
use crate::store::resume_command;
use crate::table::Knowledge;

/// Work of more predicted seconds a thread than this starts with an estimate for this machine.
const ANNOUNCED_SECONDS: f64 = 120.0;
/// A job has overrun once it has taken this many times its price, and so many seconds more.
const OVERRUN: f64 = 10.0;
const LEAST_OVERRUN_SECONDS: f64 = 0.3;
/// A unit's predicted peak may be this many times the true one.
const MEMORY_MARGIN: f64 = 1.5;

/// Which of the missing units to count.
#[derive(Clone, Copy)]
pub(super) enum Share<'a> {
    /// Unless a job may overrun its price, it is given up when it does, to be chosen again.
    All { may_overrun: bool },
    /// Those of one shard. Every shard splits the jobs knowing only what they all started from.
    Shard(Shard, &'a Knowledge),
    /// A merge counts none. So many shards were to count them all.
    MergeOnly(u32, &'a Knowledge),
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

/// What counts a job's units.
#[derive(Clone, Copy)]
enum Means<'a> {
    /// It gives up if they are not half done after so much processor time.
    Processor {
        most_seconds: f64,
    },
    Gpu(GpuShare<'a>),
}

/// How the counting of a job's units ended, if it was not stopped.
enum Ended {
    Done,
    /// They look like taking so many seconds.
    Overran(f64),
    GpuFailed(Failure),
}

/// A job that still lacks units.
pub(super) struct Unfinished {
    pub job: Job,
    /// The shards whose units it lacks.
    pub shards: BTreeSet<u32>,
}

impl Session {
    /// Does the jobs that `is_needed` asks for, as far as the share allows. `memory` is what they were
    /// planned for.
    pub(super) fn work(
        &self,
        storage: &mut dyn Storage,
        jobs: &[PricedJob],
        memory: u64,
        share: Share<'_>,
        is_needed: &dyn Fn(&Ledger, Job) -> bool,
    ) -> Result<Worked> {
        let (shards, common, fraction) = match share {
            Share::All { .. } => (1, None, 1.0),
            Share::Shard(shard, known) => (shard.count, Some(known), 1.0 / f64::from(shard.count)),
            Share::MergeOnly(shards, known) => (shards, Some(known), 0.0),
        };
        let needed: Vec<PricedJob> = jobs
            .iter()
            .filter(|priced| is_needed(storage.ledger(), priced.job))
            .copied()
            .collect();
        self.announce(&needed, fraction, storage);
        let mut assignment = Assignment::new(shards);
        let mut unfinished = Vec::new();
        let mut later = fraction * needed.iter().map(PricedJob::seconds).sum::<f64>();
        for priced in jobs {
            let job = priced.job;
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
            let is_own = |shard: u32| match share {
                Share::All { .. } => true,
                Share::Shard(own, _) => shard == own.index,
                Share::MergeOnly(..) => false,
            };
            let own: Vec<Unit> = assigned
                .iter()
                .filter(|(shard, _)| is_own(*shard))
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
            if matches!(share, Share::MergeOnly(..))
                && open.split.units().iter().any(|unit| open.sum.get(unit).is_none())
            {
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
                .filter(|unit| open.sum.get(unit).is_none())
                .map(|unit| unit.id)
                .collect();
            if lacking.is_empty() && !matches!(share, Share::Shard(..)) {
                let finding = self.add_up(storage, &mut open, matches!(share, Share::All { .. }), later)?;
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
        self.meter
            .lock()
            .expect("nothing panics while holding the lock")
            .expected_pace = seconds / predicted;
        self.tell(Event::Planned {
            jobs: jobs.len(),
            threads,
            seconds,
        });
    }

    /// Runs the units on a GPU, if one is to count them. If it fails, the rest are left to the processor.
    fn count_on_gpu(&self, open: &mut OpenJob, units: &[Unit], priced: &PricedJob, later: f64) -> Result<()> {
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
            open.sum.remove_units_from_gpu();
            return open.rewrite();
        }
        self.warn(&format!("{reason}; the processor carries on"));
        Ok(())
    }

    /// Runs those of `units` that are not done, and journals each as it ends. The jobs after this one
    /// have `later` predicted seconds.
    fn count_units(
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
        let OpenJob {
            job,
            split,
            sum,
            begun,
            journal,
            is_restored,
        } = open;
        units.retain(|unit| sum.get(unit).is_none());
        let bytes = units.iter().map(|unit| unit.cost.bytes).fold(0.0, f64::max);
        // Saved units and a shard's may have been planned for more memory. New ones were planned for this much, but
        // may not divide as finely as their price assumed.
        let is_planned_here = !*is_restored && self.options.memory.is_some();
        let margin = if is_planned_here { MEMORY_MARGIN } else { 1.0 };
        if bytes > margin * self.limits.memory as f64 {
            return Err(Error::limit(format!(
                "{job} needs about {} of memory, and the limit is {}",
                ByteSize(bytes as u64),
                ByteSize(self.limits.memory)
            )));
        }
        let mut left: f64 = units.iter().map(|unit| unit.cost.seconds).sum();
        let mut unfinished = units.len();
        let mut saved = sum.records().count();
        self.stop.set_position(*job, saved, !begun.is_empty());
        let meter = || self.meter.lock().expect("nothing panics while holding the lock");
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
        meter().start();
        meter().done -= units.iter().filter_map(head_start).sum::<f64>();
        let whole = left;
        let started = ProcessTime::now();
        let mut overrun = None;
        let stop = AtomicBool::new(self.stop.is_requested());
        let report = |report| match report {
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
                sum.add(record);
                left -= unit.cost.seconds;
                unfinished -= 1;
                saved += 1;
                meter().done += unit.cost.seconds / speedup;
                self.stop.set_position(*job, saved, false);
                Ok(())
            }
            Report::Begun(unit, checkpoint, took) => {
                let begun = Begun {
                    unit: unit.id,
                    predicted_micros: (checkpoint.fraction * unit.cost.seconds * 1e6) as u64,
                    micros: micros(unit, took),
                    state: checkpoint.state,
                };
                self.stop.set_position(*job, saved, true);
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
                let (fraction, seconds_left) =
                    meter().read(under_way, (left - under_way).max(0.0) / speedup + later.max(0.0));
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
        let failure = match means {
            Means::Gpu(gpu) => {
                beside::run_units(gpu, &self.pool, self.limits, &stop, &**split, units, report)?
            }
            Means::Processor { .. } => run_units(
                &self.pool,
                self.limits,
                &stop,
                &**split,
                units,
                &checkpoint_of,
                report,
            )
            .map(|()| None)?,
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
    fn add_up(
        &self,
        storage: &dyn Storage,
        open: &mut OpenJob,
        may_count: bool,
        later: f64,
    ) -> Result<Finding> {
        let mut recounted = BTreeSet::new();
        loop {
            let Inconsistent { cause, suspects } = match open.sum.finish(open.job, &*open.split) {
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
                let old = open.sum.remove(unit.id).map(|record| record.partial);
                open.rewrite()?;
                self.count_units(
                    open,
                    vec![unit],
                    later,
                    Means::Processor {
                        most_seconds: f64::INFINITY,
                    },
                )?;
                if open.sum.get(&unit).map(|record| &record.partial) != old.as_ref() {
                    break;
                }
            }
        }
    }
}
