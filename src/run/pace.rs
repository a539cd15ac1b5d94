//! From predicted seconds to seconds on this machine. Prices are for a reference core. The factor between
//! the two comes from the job's own saved units, or else is timed here: on the job's first second if that
//! is a fair sample of it, and otherwise on a small job of the same kind.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::schedule::{Report, priced_units, run_units};
use super::stopwatch::Stopwatch;
use crate::board::{Board, Problem};
use crate::engine::{self, Control, Engines, Means, Price};
use crate::plan::{Limits, PricedJob};
use crate::store::journal::Saved;
use crate::table::{Job, Knowledge, Method, Question};

/// A trial takes about this long, and jobs shorter than it get none.
const TRIAL_SECONDS: f64 = 0.3;
const TRIAL_BYTES: f64 = 5e8;
const MOST_TRIAL_THREADS: usize = 8;
/// A job's own start is timed for so long, if the job is at most this long or is a sweep whose units are.
const START_SECONDS: f64 = 0.8;
const SHORT_SECONDS: f64 = 30.0;
/// A start that does less than this share of a unit is no sample of it.
const LEAST_START_SHARE: f64 = 0.005;
/// A trial of a few milliseconds says little, so this much is added to its times.
const STEADYING_SECONDS: f64 = 0.02;
/// Saved units give the pace once they have taken this long.
const ENOUGH_SAVED_SECONDS: f64 = 1.0;
/// Threads that share one sweep wait for each other at the end of each step.
const SWEEP_EFFICIENCY: f64 = 0.9;
/// A trial that got less than this share of its cores was competing for them.
const IDLE_SHARE: f64 = 0.8;
/// The expected pace weighs as much as this share of a run's work, or at most so many predicted seconds.
/// After a few minutes a night then goes by its measured pace, as `status` does.
const EXPECTED_PACE_SHARE: f64 = 0.01;
const EXPECTED_PACE_MOST_SECONDS: f64 = 120.0;

/// What a job will take here.
pub(super) struct Timing {
    /// Wall time on the given threads.
    pub seconds: f64,
    /// Peak memory, with as many units at once as will run.
    pub bytes: f64,
}

/// Jobs of one method, on the endless board or not, go at one pace.
type Kind = (Method, bool);

fn kind(job: Job) -> Kind {
    (job.method, job.question.board().is_none())
}

fn unit_seconds(price: &Price) -> f64 {
    price.cost.seconds / price.units.max(1) as f64
}

pub(super) struct Paces<'a> {
    engines: &'a Engines,
    limits: Limits,
    /// Seconds here for each predicted second.
    paces: HashMap<Kind, f64>,
    /// The least share of their cores that the trials got.
    share_of_cores: f64,
}

impl<'a> Paces<'a> {
    pub fn new(engines: &'a Engines, limits: Limits, journals: &[Saved]) -> Self {
        let mut paces = HashMap::new();
        for saved in journals {
            let taken = saved.taken_seconds();
            if let Some(job) = saved.job().filter(|_| taken > ENOUGH_SAVED_SECONDS) {
                paces.insert(
                    kind(job),
                    taken / saved.predicted_seconds().max(STEADYING_SECONDS),
                );
            }
        }
        Self {
            engines,
            limits,
            paces,
            share_of_cores: 1.0,
        }
    }

    /// `share` of each job's units are this machine's to run.
    pub fn timings(&mut self, jobs: &[PricedJob], share: f64) -> Vec<Timing> {
        let mut long: Vec<_> = jobs
            .iter()
            .filter(|priced| priced.seconds() > TRIAL_SECONDS)
            .collect();
        long.sort_by(|a, b| b.seconds().total_cmp(&a.seconds()));
        for priced in long {
            if !self.paces.contains_key(&kind(priced.job)) {
                let pace = self.measure(priced).unwrap_or(1.0);
                self.paces.insert(kind(priced.job), pace);
            }
        }
        jobs.iter().map(|priced| self.timing(priced, share)).collect()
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

    fn timing(&self, priced: &PricedJob, share: f64) -> Timing {
        let PricedJob {
            job,
            price,
            saved_seconds,
        } = *priced;
        let memory = self.limits.memory as f64;
        let units = price.units.max(1) as f64;
        let (workers, speed) = self.workers_and_speed(&price, share);
        let work = (price.cost.seconds * share.max(1.0 / units) - saved_seconds).max(0.0);
        let useful_bytes = if job.method == Method::Doubling {
            engine::batch_bytes(price.cost.bytes)
        } else {
            0.0
        };
        Timing {
            seconds: work / speed * self.paces.get(&kind(job)).unwrap_or(&1.0),
            bytes: (workers * price.cost.bytes).max((workers * useful_bytes).min(memory)),
        }
    }

    /// A warning, if the machine was too busy for the timings to hold.
    pub fn doubt(&self) -> Option<String> {
        (self.share_of_cores < IDLE_SHARE).then(|| format!("the machine is busy: the trial got {:.0}% of its cores, so the estimate holds only once it is idle", 100.0 * self.share_of_cores))
    }

    fn measure(&mut self, priced: &PricedJob) -> Option<f64> {
        let PricedJob { job, price, .. } = priced;
        let is_short = match job.method {
            Method::Sparse | Method::Memo => return self.time_trial(priced),
            Method::Prefix | Method::Doubling => price.cost.seconds < SHORT_SECONDS,
            _ => unit_seconds(price) < SHORT_SECONDS,
        };
        let own = is_short.then(|| self.time_start(priced)).flatten();
        own.or_else(|| self.time_small_job(*job))
    }

    /// Times a new trial of the job, which does a known amount of work on each component.
    fn time_trial(&self, priced: &PricedJob) -> Option<f64> {
        let engines = Engines::new(self.engines.problem(), Arc::default());
        let means = Means {
            memory: self.limits.memory,
            trial_seconds: START_SECONDS / priced.price.units.max(1) as f64,
            trial_memory: self.limits.memory,
        };
        let pool = self.limits.pool().ok()?;
        let started = Instant::now();
        let tried = pool.install(|| engines.price(priced.job, means)).ok()?;
        let (_, speed) = self.workers_and_speed(&priced.price, 1.0);
        Some(speed * started.elapsed().as_secs_f64() / START_SECONDS.min(tried.cost.seconds))
    }

    /// Runs the job for a moment, as a run would, and sees how far it gets.
    fn time_start(&self, priced: &PricedJob) -> Option<f64> {
        let PricedJob { job, price, .. } = priced;
        let pool = self.limits.pool().ok()?;
        let nothing = Knowledge::new(self.engines.problem());
        let split = pool
            .install(|| self.engines.split(*job, self.limits.memory, None, &nothing))
            .ok()?;
        let units = priced_units(&*split, priced);
        let stop = AtomicBool::new(false);
        let started = Instant::now();
        let mut finished = 0.0;
        // The most predicted seconds that were seen to be done, and when.
        let mut done = 0.0;
        let mut wall = 0.0;
        let watch = |report| {
            let seen = match report {
                Report::Finished(unit, ..) => {
                    finished += unit.cost.seconds;
                    finished
                }
                Report::Tick(under_way) if !stop.load(Relaxed) => finished + under_way,
                _ => 0.0,
            };
            let now = started.elapsed().as_secs_f64();
            if seen > done {
                done = seen;
                wall = now;
            }
            stop.fetch_or(now > START_SECONDS, Relaxed);
            Ok(())
        };
        run_units(&pool, self.limits, &stop, &*split, units, &|_| None, watch).ok()?;
        let (_, speed) = self.workers_and_speed(price, 1.0);
        (done > LEAST_START_SHARE * unit_seconds(price)).then(|| speed * wall / done)
    }

    /// Times a smaller job like this one on every thread at once, by the processor time that it takes.
    fn time_small_job(&mut self, job: Job) -> Option<f64> {
        let knight = Engines::new(&Problem::default(), Arc::default());
        let total_on = |width, height| {
            Job::new(
                Question::Total {
                    board: Board { width, height },
                },
                job.method,
            )
        };
        // A sweep's speed hardly depends on the piece, and a search for a trial's order would take long.
        let (engines, trial) = match job.method {
            Method::Prefix | Method::Doubling => (self.engines, self.smaller(job)?),
            Method::Frontier | Method::Halves => (&knight, total_on(6, 6)),
            Method::Passes => (&knight, total_on(6, 7)),
            Method::Sparse | Method::Memo | Method::Transfer => return None,
        };
        let split = engines
            .split(
                trial,
                self.limits.memory,
                None,
                &Knowledge::new(engines.problem()),
            )
            .ok()?;
        let units = split.units();
        let stop = AtomicBool::new(false);
        let total: f64 = units.iter().map(|unit| unit.cost.seconds).sum();
        let time = || {
            let wall = Instant::now();
            let processor = ThreadTime::now();
            let sample = units
                .iter()
                .step_by((total / TRIAL_SECONDS).ceil().max(1.0) as usize);
            let predicted: f64 = sample
                .filter(|unit| split.run(unit.id, &Control::new(&stop)).is_ok())
                .map(|unit| unit.cost.seconds)
                .sum();
            [
                predicted,
                processor.elapsed().as_secs_f64(),
                wall.elapsed().as_secs_f64(),
            ]
            .map(|seconds| seconds + STEADYING_SECONDS)
        };
        let alone = || {
            Some(
                Limits {
                    threads: 1,
                    ..self.limits
                }
                .pool()
                .ok()?
                .install(time),
            )
        };
        let fitting =
            self.limits.memory as f64 / units.iter().map(|unit| unit.cost.bytes).fold(1.0, f64::max);
        let threads = self
            .limits
            .threads
            .min(Limits::new(None, Some(u64::MAX)).threads)
            .min(MOST_TRIAL_THREADS)
            .min(fitting as usize);
        let [predicted, processor, wall] = std::thread::scope(|scope| {
            let others: Vec<_> = (0..threads).map(|_| scope.spawn(alone)).collect();
            let times = others.into_iter().filter_map(|thread| thread.join().ok()?);
            times.reduce(|a, b| std::array::from_fn(|at| a[at] + b[at]))
        })?;
        self.share_of_cores = self.share_of_cores.min(processor / wall);
        Some(processor / predicted)
    }

    /// The longest shorter walks that are quick to count. Only some of their units are run.
    fn smaller(&self, job: Job) -> Option<Job> {
        let shorter = |job: &Job| {
            let question = match job.question {
                Question::Row { n } => Question::Row {
                    n: n.checked_sub(3)? + 1,
                },
                Question::Cell { n, board } => Question::Cell {
                    n: n.checked_sub(3)? + 1,
                    board,
                },
                _ => return None,
            };
            Some(Job::new(question, job.method))
        };
        let means = Means {
            memory: self.limits.memory,
            trial_seconds: 0.0,
            trial_memory: 0,
        };
        let is_small = |&job: &Job| {
            self.engines
                .price(job, means)
                .is_ok_and(|small| small.cost.seconds < 5.0 * TRIAL_SECONDS && small.cost.bytes < TRIAL_BYTES)
        };
        std::iter::successors(shorter(&job), shorter).find(is_small)
    }
}

/// The pace of the work in hand.
pub(super) struct Meter {
    /// It starts with the first unit. The planning before that says nothing of the pace.
    stopwatch: Option<Stopwatch>,
    /// In predicted seconds.
    pub done: f64,
    /// Wall seconds for each predicted second, as expected before any are measured.
    pub expected_pace: f64,
}

impl Meter {
    pub fn new(threads: usize) -> Self {
        Self {
            stopwatch: None,
            done: 0.0,
            expected_pace: 1.0 / threads as f64,
        }
    }

    pub fn start(&mut self) {
        self.stopwatch.get_or_insert_with(Stopwatch::start);
    }

    /// The share that is done and the wall time left, given the predicted seconds under way and to come.
    pub fn read(&self, under_way: f64, left: f64) -> (f64, f64) {
        let done = self.done + under_way;
        let whole = done + left + 1e-9;
        // The expected pace counts as some work done, so the first units do not swing it.
        let prior = (EXPECTED_PACE_SHARE * whole).min(EXPECTED_PACE_MOST_SECONDS);
        let elapsed = self.stopwatch.as_ref().map_or(Duration::ZERO, Stopwatch::read);
        let pace = (elapsed.as_secs_f64() + prior * self.expected_pace) / (done + prior);
        (done / whole, left * pace)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_before_the_first_unit_does_not_slow_the_pace() {
        let meter = Meter::new(2);
        std::thread::sleep(Duration::from_millis(5));
        assert_eq!(meter.read(0.0, 10.0), (0.0, 5.0));
    }

    #[test]
    fn the_first_minutes_of_a_night_outweigh_the_expected_pace() {
        let night = 100_000.0;
        // Twenty minutes of work have taken no time at all.
        let (_, seconds_left) = Meter::new(1).read(1200.0, night);
        assert!(seconds_left < 0.1 * night, "{seconds_left}");
    }
}
