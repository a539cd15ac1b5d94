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
mod fragments;
mod layers;
mod memo;
mod sampler;
mod set;
mod sparse;
mod sweep_order;
mod weight;

use std::sync::Arc;

use num_bigint::BigUint;

use super::{
    Context, Control, Cost, Engine, Inconsistent, Job, Look, Partial, Prepared, Price, Quote, Split,
    SplitTerms, Stopped, Unsupported, components, frontier,
};
use crate::board::Problem;
use crate::table::{Answer, Question, Wanted};
pub(crate) use covers::Covers;
use layers::{Progress, carry};
use memo::Memo;
pub(crate) use sampler::Sampler;
use sparse::Sparse;
pub(super) use sweep_order::SweepOrders;

/// The memory of the program around the layers.
const BASE_BYTES: f64 = 24e6;
/// The allocator holds this much for each byte that is in use.
const SLACK: f64 = 1.25;
/// The look with the longest trial. The job starts afresh after a trial, so a longer one would not pay.
const LONGEST_TRIAL: Look = Look(5);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layered {
    Sparse,
    Memo,
}

/// Carries a job's states as far as the allowance goes, in the narrowest form that holds them.
fn attempt(
    engine: Layered,
    prepared: &Prepared,
    job: Job,
    allowance: Cost,
    control: &Control<'_>,
) -> Result<Result<Progress, Stopped>, Unsupported> {
    let instance = &prepared.instance;
    let wanted = job.question.wanted(instance.graph.len());
    let lengths = wanted.lengths(instance.graph.len());
    if engine == Layered::Memo {
        return Ok(match instance.graph.len().div_ceil(64) {
            1 => carry(&Memo::<1>::new(instance, lengths, job.order), allowance, control),
            2 => carry(&Memo::<2>::new(instance, lengths, job.order), allowance, control),
            3..=4 => carry(&Memo::<4>::new(instance, lengths, job.order), allowance, control),
            5..=16 => carry(&Memo::<16>::new(instance, lengths, job.order), allowance, control),
            _ => return Err(Unsupported::new("its limit is 1024 squares")),
        });
    }
    frontier::check_width(instance.two_way_graph(), sparse::MOST_SLOTS)?;
    let order = sweep_order::find(prepared, job.order, allowance.seconds);
    let sweep = sparse::Sweep::new(instance, order, lengths, wanted == Wanted::Total)?;
    Ok(match sweep.slots {
        ..=16 => carry(&Sparse::<16>(&sweep), allowance, control),
        17..=32 => carry(&Sparse::<32>(&sweep), allowance, control),
        _ => carry(&Sparse::<{ sparse::MOST_SLOTS }>(&sweep), allowance, control),
    })
}

fn room(prepared: &Prepared, memory: u64) -> f64 {
    ((memory as f64 - BASE_BYTES) / SLACK).max(prepared.thresholds.least_room)
}

fn quote_by_trial(
    engine: Layered,
    context: &Context,
    prepared: &Prepared,
    job: Job,
    memory: u64,
    look: Look,
) -> Result<Quote, Unsupported> {
    let room = room(prepared, memory);
    let allowance = Cost {
        seconds: look.min(LONGEST_TRIAL).trial_seconds(),
        bytes: room,
    };
    let progress = attempt(engine, prepared, job, allowance, &context.control())??;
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
    if let Some(counts) = progress.counts {
        prepared.finished_trials.insert(job, counts);
    }
    Ok(Quote {
        gpu_speedup: None,
        price: Price {
            cost,
            units: 1,
            parallel: true,
        },
        tried_seconds: if is_guess { allowance.seconds } else { cost.seconds },
        is_guess,
        is_provisional: false,
        next_look_seconds: (is_guess && look < LONGEST_TRIAL).then(|| look.next().trial_seconds()),
    })
}

impl Engine for Layered {
    fn name(&self) -> &'static str {
        if *self == Self::Memo { "memo" } else { "sparse" }
    }

    fn restate(&self, problem: &Problem, wanted: Question) -> Option<Question> {
        let question = if *self == Self::Memo {
            wanted
        } else {
            wanted.with_short_walks(problem)
        };
        matches!(question, Question::Column { .. } | Question::Total { .. }).then_some(question)
    }

    fn quote(&self, context: &Context, job: Job, memory: u64, look: Look) -> Result<Quote, Unsupported> {
        components::quote(context, job, |prepared, job| {
            quote_by_trial(*self, context, prepared, job, memory, look)
        })
    }

    fn split(
        &self,
        context: &Context,
        job: Job,
        terms: SplitTerms<'_>,
    ) -> Result<Box<dyn Split>, Unsupported> {
        components::split(context, job, terms.saved, |prepared, job, _| {
            // An attempt that is stopped at once only tells whether the engine takes the job.

            attempt(*self, prepared, job, Cost::default(), &Control::new(&true.into()))?.ok();
            Ok(Box::new(Carrying {
                engine: *self,
                prepared: Arc::clone(prepared),
                job,
                memory: terms.memory,
            }))
        })
    }
}

struct Carrying {
    engine: Layered,
    prepared: Arc<Prepared>,
    job: Job,
    memory: u64,
}

impl Split for Carrying {
    fn units_are_parallel(&self) -> bool {
        true
    }

    fn run(&self, _: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let counts = match self.prepared.finished_trials.get(&self.job) {
            Some(counts) => counts,
            None => {
                let allowance = Cost {
                    seconds: f64::INFINITY,
                    bytes: room(&self.prepared, self.memory),
                };
                let progress = attempt(self.engine, &self.prepared, self.job, allowance, control)
                    .expect("the engine took the job when it was split")?;
                progress.counts.expect("a job with no limit on time finishes")
            }
        };
        Ok(Partial::numbered(counts))
    }

    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent> {
        let instance = &self.prepared.instance;
        let longest = instance.graph.len().max(2);
        let mut counts = sum.counts(longest + 1)?;
        counts[1] = instance.lone_squares().into();
        let count =
            |n: Option<usize>| n.map_or_else(|| counts[2..].iter().sum::<BigUint>(), |n| counts[n].clone());
        Ok(match self.engine {
            Layered::Sparse if instance.is_reversible => frontier::answer(instance, self.job.question, count),
            _ => Answer::of_sweep(self.job.question, count),
        })
    }
}
