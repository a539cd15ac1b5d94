//! What jobs will take on this machine. The cost model speaks of a reference core; a small job of
//! the same kind, timed here, gives the factor between the two.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use cpu_time::ThreadTime;

use super::{Limits, Planned};
use crate::board::{Board, Problem};
use crate::engine::{self, Control};
use crate::table::{Job, Knowledge, Method, Question};

/// A trial takes about this long, and jobs shorter than it get none.
const TRIAL_SECONDS: f64 = 0.3;
/// Threads that share one sweep wait for each other at the end of each step.
const SWEEP_EFFICIENCY: f64 = 0.9;
/// A trial that got less than this share of its cores was competing for them.
const IDLE_SHARE: f64 = 0.8;

pub(crate) struct Forecast {
    /// Wall time on the given threads.
    pub seconds: f64,
    /// Peak memory, with as many units at once as will run.
    pub bytes: f64,
}

pub(crate) struct Forecaster {
    nothing: Knowledge,
    limits: Limits,
    /// Seconds here for each predicted second, by method and by whether the board is the endless one.
    paces: HashMap<(Method, bool), f64>,
    /// The least share of their cores that the trials got.
    share: f64,
}

impl Forecaster {
    pub fn new(problem: &Problem, limits: Limits) -> Self {
        Self { nothing: Knowledge::new(problem), limits, paces: HashMap::new(), share: 1.0 }
    }

    /// `share` of each job's units are this machine's to run.
    pub fn forecast(&mut self, jobs: &[Planned], share: f64) -> Vec<Forecast> {
        let mut by_cost: Vec<_> =
            jobs.iter().filter(|planned| planned.cost.seconds > TRIAL_SECONDS).collect();
        by_cost.sort_by(|a, b| b.cost.seconds.total_cmp(&a.cost.seconds));
        let kind = |job: Job| (job.method, job.question.board().is_none());
        for planned in by_cost {
            if !self.paces.contains_key(&kind(planned.job)) {
                let pace = self.pace(planned.job).unwrap_or(1.0);
                self.paces.insert(kind(planned.job), pace);
            }
        }
        let Limits { threads, memory } = self.limits;
        let forecast = |&Planned { job, cost, units, parallel }: &Planned| {
            let own_units = (share * units as f64).ceil().max(1.0);
            let workers = if parallel {
                1.0
            } else {
                (memory as f64 / cost.bytes).floor().clamp(1.0, own_units.min(threads as f64))
            };
            let speed = if parallel { 1.0 + SWEEP_EFFICIENCY * (threads - 1) as f64 } else { workers };
            let work = cost.seconds * share.max(1.0 / units.max(1) as f64);
            let wanted = if job.method == Method::Doubling { engine::batch_bytes(cost.bytes) } else { 0.0 };
            Forecast {
                seconds: work / speed * self.paces.get(&kind(job)).unwrap_or(&1.0),
                bytes: (workers * cost.bytes).max((workers * wanted).min(memory as f64)),
            }
        };
        jobs.iter().map(forecast).collect()
    }

    /// A warning, if the machine was too busy for the estimates to hold.
    pub fn doubt(&self) -> Option<String> {
        (self.share < IDLE_SHARE).then(|| {
            format!("the machine is busy: the trial got {:.0}% of its cores, so the estimate holds only once it is idle", 100.0 * self.share)
        })
    }

    /// Times a smaller job like this one on every thread at once, by the processor time that it takes.
    fn pace(&mut self, job: Job) -> Option<f64> {
        let knight = Knowledge::new(&Problem::default());
        // A sweep's speed hardly depends on the piece, and a search for a trial's order would take long.
        let (known, trial) = match job.method {
            Method::Prefix | Method::Doubling => (&self.nothing, self.smaller(job)?),
            Method::Frontier | Method::Halves => {
                (&knight, Job::new(Question::Total { board: Board::square(6) }, job.method))
            }
            Method::Passes => {
                (&knight, Job::new(Question::Total { board: Board { width: 6, height: 7 } }, job.method))
            }
        };
        let split = engine::split(known, trial, self.limits.memory, None).ok()?;
        let (units, stop) = (split.units(), AtomicBool::new(false));
        let total: f64 = units.iter().map(|unit| unit.cost.seconds).sum();
        let time = || {
            let (started, processor) = (Instant::now(), ThreadTime::now());
            let sample = units.iter().step_by((total / TRIAL_SECONDS).ceil().max(1.0) as usize);
            let run = sample.filter(|unit| split.run(unit.id, &Control::new(&stop)).is_ok());
            let predicted: f64 = run.map(|unit| unit.cost.seconds).sum();
            // A trial of a few milliseconds says little, so it counts for little.
            [predicted, processor.elapsed().as_secs_f64(), started.elapsed().as_secs_f64()]
                .map(|seconds| seconds + 0.02)
        };
        let alone = || Some(Limits { threads: 1, ..self.limits }.pool().ok()?.install(time));
        let threads = self.limits.threads.min(Limits::new(None, Some(0)).threads).min(8);
        let [predicted, processor, wall] = std::thread::scope(|scope| {
            let others: Vec<_> = (0..threads).map(|_| scope.spawn(alone)).collect();
            let times = others.into_iter().filter_map(|thread| thread.join().ok()?);
            times.reduce(|a, b| std::array::from_fn(|at| a[at] + b[at]))
        })?;
        self.share = self.share.min(processor / wall);
        Some(processor / predicted)
    }

    /// The longest shorter walks that are quick to count. Only some of their units are run.
    fn smaller(&self, job: Job) -> Option<Job> {
        let shorter = |job: &Job| {
            let question = match job.question {
                Question::Row { n } => Question::Row { n: n.checked_sub(3)? + 1 },
                Question::Cell { n, board } => Question::Cell { n: n.checked_sub(3)? + 1, board },
                _ => return None,
            };
            Some(Job::new(question, job.method))
        };
        let is_small = |&job: &Job| {
            engine::outline(&self.nothing, job, u64::MAX)
                .is_ok_and(|small| small.cost.seconds < 5.0 * TRIAL_SECONDS && small.cost.bytes < 5e8)
        };
        std::iter::successors(shorter(&job), shorter).find(is_small)
    }
}
