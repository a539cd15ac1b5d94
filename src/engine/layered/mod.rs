//! Two engines that keep only the states that occur, in a hash table for each step:
//!
//! ```text
//! weight(state at step k + 1) = sum over moves into it of ways x weight(state at step k)
//! ```
//!
//! `sparse` sweeps a frontier across the graph, and `memo` grows the walk itself. `layers` carries the
//! states of either. Time: the moves of all the steps. Memory: the states of one step, or less at the
//! cost of time.
//!
//! No model predicts how many states will occur, so a job is priced by a trial of its first steps. A
//! trial that finishes is the count.
//!
//! `sampler` and `covers` draw single walks from the steps of `sparse`.

mod covers;
mod extrapolation;
mod layers;
mod memo;
mod sampler;
mod set;
mod sparse;
mod sweep_order;
mod weight;

use std::ops::RangeInclusive;
use std::sync::Arc;

use num_bigint::BigUint;

use super::{
    Control, Cost, Inconsistent, Layout, Means, Partial, Prepared, Price, Split, Stopped, Unit, Unsupported,
    frontier,
};
use crate::table::{Answer, Job, Method, Question};
pub(crate) use covers::Covers;
use layers::{Allowance, Progress, carry};
use memo::Memo;
pub(crate) use sampler::Sampler;
use sparse::Sparse;
pub(super) use sweep_order::SweepOrders;

/// The memory of the program around the layers.
const BASE_BYTES: f64 = 24e6;
/// The allocator holds this much for each byte that is in use.
const SLACK: f64 = 1.25;
/// The two engines are tried at the same time.
const TRIALS_AT_ONCE: f64 = 2.0;

/// What the longest trial of a job has shown.
#[derive(Clone)]
pub(super) struct Trial {
    seconds: f64,
    price: Price,
    counts: Option<Arc<Vec<BigUint>>>,
}

/// The numbers of squares in the walks of a job.
fn lengths(prepared: &Prepared, question: Question) -> Result<RangeInclusive<usize>, Unsupported> {
    match question {
        Question::Column { first, last, .. } => Ok(first as usize..=last as usize),
        Question::Total { .. } => Ok(2..=prepared.instance.graph.len()),
        _ => Err(Unsupported::new("it counts every length of one board at once")),
    }
}

/// Carries a job's states as far as the allowance goes, in the narrowest form that holds them.
fn attempt(
    prepared: &Prepared,
    job: Job,
    allowance: Allowance,
    control: &Control<'_>,
) -> Result<Result<Progress, Stopped>, Unsupported> {
    let instance = &prepared.instance;
    let lengths = lengths(prepared, job.question)?;
    if job.method == Method::Memo {
        return Ok(match instance.graph.len().div_ceil(64) {
            1 => carry(&Memo::<1>::new(instance, lengths, job.order), allowance, control),
            2 => carry(&Memo::<2>::new(instance, lengths, job.order), allowance, control),
            3..=4 => carry(&Memo::<4>::new(instance, lengths, job.order), allowance, control),
            5..=16 => carry(&Memo::<16>::new(instance, lengths, job.order), allowance, control),
            _ => return Err(Unsupported::new("its limit is 1024 squares")),
        });
    }
    frontier::check_sweepable(instance, sparse::MOST_SLOTS)?;
    let order = sweep_order::find(prepared, job.order, allowance.seconds);
    let is_total = matches!(job.question, Question::Total { .. });
    let sweep = sparse::Sweep::new(instance, order, lengths, is_total)?;
    Ok(match sweep.slots {
        ..=16 => carry(&Sparse::<16>(&sweep), allowance, control),
        17..=32 => carry(&Sparse::<32>(&sweep), allowance, control),
        _ => carry(&Sparse::<{ sparse::MOST_SLOTS }>(&sweep), allowance, control),
    })
}

fn room(prepared: &Prepared, memory: u64) -> f64 {
    ((memory as f64 - BASE_BYTES) / SLACK).max(prepared.thresholds.least_room)
}

pub(super) fn price(
    prepared: &Prepared,
    job: Job,
    means: Means,
    control: &Control<'_>,
) -> Result<Price, Unsupported> {
    let earlier = prepared.trials.get(&job);
    if let Some(trial) =
        earlier.filter(|trial| trial.counts.is_some() || trial.seconds >= means.trial_seconds)
    {
        return Ok(trial.price);
    }
    let allowance = Allowance {
        seconds: means.trial_seconds,
        bytes: room(prepared, means.trial_memory) / TRIALS_AT_ONCE,
    };
    let progress = attempt(prepared, job, allowance, control)?
        .map_err(|Stopped| Unsupported::new("its trial was stopped"))?;
    let room = room(prepared, means.memory);
    let whole = progress.extrapolate();
    let is_guess = progress.counts.is_none();
    // States that do not fit together cannot merge, so their work is repeated.
    let repeats = if is_guess {
        (whole.bytes / room).max(1.0)
    } else {
        1.0
    };
    let cost = Cost {
        seconds: whole.seconds * repeats,
        bytes: (BASE_BYTES + SLACK * whole.bytes.min(room)).floor(),
    };
    let price = Price {
        cost,
        units: 1,
        parallel: true,
        is_guess,
    };
    prepared.trials.insert(
        job,
        Trial {
            seconds: means.trial_seconds,
            price,
            counts: progress.counts.map(Arc::new),
        },
    );
    Ok(price)
}

pub(super) fn split(prepared: Arc<Prepared>, job: Job, memory: u64) -> Result<Box<dyn Split>, Unsupported> {
    let stopped = std::sync::atomic::AtomicBool::new(true);
    // An attempt that is stopped at once only tells whether the engine takes the job.
    attempt(
        &prepared,
        job,
        Allowance {
            seconds: 0.0,
            bytes: 0.0,
        },
        &Control::new(&stopped),
    )?
    .ok();
    Ok(Box::new(Layered {
        prepared,
        job,
        memory,
    }))
}

struct Layered {
    prepared: Arc<Prepared>,
    job: Job,
    memory: u64,
}

impl Split for Layered {
    fn units(&self) -> Vec<Unit> {
        vec![Unit {
            id: 0,
            cost: Cost::default(),
        }]
    }

    fn layout(&self) -> Layout {
        Layout::Sweep
    }

    fn units_are_parallel(&self) -> bool {
        true
    }

    fn run(&self, _: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let counts = match self.prepared.trials.get(&self.job).and_then(|trial| trial.counts) {
            Some(counts) => counts.to_vec(),
            None => {
                let allowance = Allowance {
                    seconds: f64::INFINITY,
                    bytes: room(&self.prepared, self.memory),
                };
                let progress = attempt(&self.prepared, self.job, allowance, control)
                    .expect("the engine took the job when it was split")?;
                progress.counts.expect("a job with no limit on time finishes")
            }
        };
        let mut partial = Partial::default();
        for (n, count) in (0..).zip(counts) {
            partial.add(n, count);
        }
        Ok(partial)
    }

    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent> {
        let instance = &self.prepared.instance;
        let longest = instance.graph.len().max(2);
        let mut counts = (0..=longest as u32)
            .map(|n| sum.count(n))
            .collect::<Result<Vec<_>, _>>()?;
        if self.job.method == Method::Sparse {
            return Ok(frontier::answer(instance, self.job.question, longest, |n| {
                counts[n].clone()
            }));
        }
        counts[1] = instance.lone_squares().into();
        Ok(Answer::of_lengths(self.job.question, longest, |n| {
            counts[n].clone()
        }))
    }
}
