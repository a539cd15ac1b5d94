//! From predicted seconds to seconds on this machine. Prices are for a reference core, and the factor between the
//! two has one source: the time that the longest job's units take here. They are its saved units or, if it has none,
//! those of its first moment. A long search, whose units are long too, is timed on shorter walks.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use cpu_time::ProcessTime;

use super::schedule::{Crew, Report, priced_units};
use crate::engine::{Context, Cost, CountedOn, Look, Price};
use crate::plan::{Limits, PricedJob};
use crate::store::journal::Saved;
use crate::table::Question;

/// Units are timed for so long, and saved ones give the pace once they have taken as long.
const SAMPLE_SECONDS: f64 = 0.6;
/// A job that is shorter than this is not timed.
const LEAST_TIMED_SECONDS: f64 = 0.3;
/// A search or a unit that is longer than this shows little in its first moment.
const LONGEST_TIMED_SECONDS: f64 = 30.0;
/// Threads that share one sweep wait for each other at the end of each step.
const SWEEP_EFFICIENCY: f64 = 0.9;
/// Units that got less than this share of their cores were competing for them.
const IDLE_SHARE: f64 = 0.7;

pub(super) struct Paces<'a> {
    context: &'a Context,
    limits: Limits,
    journals: &'a [Saved],
    /// Seconds here for each predicted second, once a job was long enough to show them.
    pace: Option<f64>,
    /// The least share of their cores that the timed units got.
    share_of_cores: f64,
}

impl<'a> Paces<'a> {
    pub fn new(context: &'a Context, limits: Limits, journals: &'a [Saved]) -> Self {
        Self {
            context,
            limits,
            journals,
            pace: None,
            share_of_cores: 1.0,
        }
    }

    /// Each job's wall time and peak memory here. `share` of its units are this machine's to run.
    pub fn timings(&mut self, jobs: &[PricedJob], share: f64) -> Vec<Cost> {
        let long = jobs
            .iter()
            .filter(|priced| priced.seconds() > LEAST_TIMED_SECONDS && priced.gpu_speedup.is_none());
        if self.pace.is_none()
            && let Some(&longest) = long.max_by(|a, b| a.seconds().total_cmp(&b.seconds()))
        {
            let mut alike = self
                .journals
                .iter()
                .filter(|saved| saved.job().is_some_and(|job| job.method == longest.job.method));
            let saved = alike.find_map(|saved| saved.pace(CountedOn::Processor, SAMPLE_SECONDS));
            self.pace = saved.or_else(|| self.time_start(&self.sample_of(longest)?));
        }
        jobs.iter().map(|priced| self.timing(priced, share)).collect()
    }

    /// The wall time of some jobs together.
    pub fn seconds(&mut self, jobs: &[PricedJob], share: f64) -> f64 {
        self.timings(jobs, share)
            .iter()
            .fold(0.0, |sum, timing| sum + timing.seconds)
    }

    /// How many of a job's units run at once, and how many times quicker than one thread that is.
    fn workers_and_speed(&self, price: &Price, share: f64) -> (f64, f64) {
        let threads = self.limits.threads as f64;
        if price.parallel {
            return (1.0, 1.0 + SWEEP_EFFICIENCY * (threads - 1.0));
        }
        let units = share * price.units.max(1) as f64;
        let fitting = (self.limits.memory as f64 / price.cost.bytes).floor();
        let workers = fitting.clamp(1.0, units.ceil().clamp(1.0, threads));
        (workers, workers)
    }

    fn timing(&self, priced: &PricedJob, share: f64) -> Cost {
        let PricedJob {
            job,
            price,
            saved_seconds,
            gpu_speedup,
        } = *priced;
        let (workers, speed) = self.workers_and_speed(&price, share);
        let work = (price.cost.seconds * share.max(1.0 / price.units.max(1) as f64) - saved_seconds).max(0.0);
        let useful_bytes = workers * job.method.engine().useful_bytes(price.cost.bytes);
        Cost {
            seconds: match gpu_speedup {
                Some(speedup) => work / speedup / self.limits.threads as f64,
                None => work / speed * self.pace.unwrap_or(1.0),
            },
            bytes: (workers * price.cost.bytes).max(useful_bytes.min(self.limits.memory as f64)),
        }
    }

    /// A warning, if the machine was too busy for the timings to hold.
    pub fn doubt(&self) -> Option<String> {
        let percent = 100.0 * self.share_of_cores;
        (self.share_of_cores < IDLE_SHARE).then(|| format!("the machine is busy: the trial got {percent:.0}% of its cores, so the estimate holds only once it is idle"))
    }

    /// The job to time in place of this one, if there is any.
    fn sample_of(&self, mut priced: PricedJob) -> Option<PricedJob> {
        loop {
            match &mut priced.job.question {
                _ if priced.price.cost.seconds < LONGEST_TIMED_SECONDS => return Some(priced),
                // Odd and even lengths are cut in different ways.
                Question::Row { n } | Question::Cell { n, .. } | Question::Series { steps: n, .. } => {
                    *n = n.checked_sub(3)? + 1
                }
                _ => {
                    return Some(priced).filter(|_| {
                        priced.price.cost.seconds / (priced.price.units as f64) < LONGEST_TIMED_SECONDS
                    });
                }
            }
            priced.price = self
                .context
                .quote(priced.job, self.limits.memory, Look::LAST)
                .ok()?
                .price;
        }
    }

    /// Runs a job for a moment, as a run would, and sees how far it gets.
    fn time_start(&mut self, priced: &PricedJob) -> Option<f64> {
        let limits = self.limits.on_real_cores();
        let pool = limits.pool().ok()?;

        let split = pool
            .install(|| self.context.split_afresh(priced.job, limits.memory))
            .ok()?;
        let stop = AtomicBool::new(false);
        let started = (Instant::now(), ProcessTime::now());
        let mut finished = 0.0;
        // The most predicted seconds that were seen to be done, and the wall and processor time then.
        let mut progress = [0.0; 3];
        let watch = &mut |report| {
            let done = match report {
                Report::Finished(unit, ..) => {
                    finished += unit.cost.seconds;
                    finished
                }
                Report::Tick(under_way) if !stop.load(Relaxed) => finished + under_way,
                _ => 0.0,
            };
            let wall = started.0.elapsed().as_secs_f64();
            if done > progress[0] {
                progress = [done, wall, started.1.elapsed().as_secs_f64()];
            }
            stop.fetch_or(wall > SAMPLE_SECONDS, Relaxed);
            Ok(())
        };
        let crew = Crew {
            pool: &pool,
            limits,
            stop: &stop,
            split: &*split,
        };
        crew.run(priced_units(&*split, priced), &|_| None, watch).ok()?;
        let [done, wall, processor] = progress;
        if done < SAMPLE_SECONDS / LONGEST_TIMED_SECONDS {
            return None;
        }
        let (workers, speed) = Self { limits, ..*self }.workers_and_speed(&priced.price, 1.0);
        if priced.price.parallel {
            return Some(speed * wall / done);
        }
        self.share_of_cores = self.share_of_cores.min(processor / wall / workers);
        Some(processor / done)
    }
}
