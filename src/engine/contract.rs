//! The contract between an engine and the planner: what it can count, its price, and its units.

use super::{Context, Job, Layout, Method, Price, Split, Stopped, Unsupported};
use crate::board::Problem;
use crate::table::{Knowledge, Question};

pub(crate) trait Engine: Sync {
    /// Its name in messages, in `provenance.csv` and in the names of journals.
    fn name(&self) -> &'static str;

    /// The question that it would answer to give all that `wanted` does. None if it counts no such thing.
    fn restate(&self, problem: &Problem, wanted: Question) -> Option<Question>;

    /// What a job will take in so much memory, as far as one look shows.
    fn quote(&self, context: &Context, job: Job, memory: u64, look: Look) -> Result<Quote, Unsupported>;

    /// The units of a job.
    fn split(
        &self,
        context: &Context,
        job: Job,
        terms: SplitTerms<'_>,
    ) -> Result<Box<dyn Split>, Unsupported>;

    /// The work of its first look at a job.
    fn first_look_seconds(&self) -> f64 {
        Look::FIRST.trial_seconds()
    }

    /// If a GPU can count the job, how many times better it suits one than an ordinary job does.
    fn gpu_advantage(&self, _context: &Context, _job: Job) -> Option<f64> {
        None
    }

    /// The engine that it is a form of.
    fn form_of(&self) -> Option<Method> {
        None
    }

    /// The engine whose partial sums it has too, so that neither confirms the other in the same order.
    fn shares_sums_with(&self) -> Option<Method> {
        None
    }

    /// Whether its second order has other partial sums than its first.
    fn has_second_order(&self, _problem: &Problem, _question: Question) -> bool {
        true
    }

    /// The check of its arithmetic that is part of every such count, if there is one.
    fn own_check(&self, _question: Question) -> Option<&'static str> {
        None
    }

    /// The memory that one thread takes if it is there, in a job whose units need `unit_bytes`.
    fn useful_bytes(&self, unit_bytes: f64) -> f64 {
        unit_bytes
    }

    /// An order that some linear recurrence along a strip does not exceed, if it can prove one.
    fn bound_on_order(&self, _context: &Context, _strip: Question) -> Result<Option<usize>, Stopped> {
        Ok(None)
    }
}

/// What a job's units depend on besides the job.
#[derive(Clone, Copy)]
pub(crate) struct SplitTerms<'a> {
    /// It may change how saved units are counted, but never what they stand for.
    pub memory: u64,
    /// The layout of the saved units, if there are any.
    pub saved: Option<&'a Layout>,
    /// Known values may let an engine leave some units out.
    pub known: &'a Knowledge,
}

/// How many looks at a job came before this one. Each takes more work, and gives a better price. The work is
/// counted, and not read from a clock, so every machine finds the same prices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Look(pub u8);

impl Look {
    pub const FIRST: Self = Self(0);
    /// The look that finishes whatever the job itself cannot start without.
    pub const LAST: Self = Self(u8::MAX);
    const FIRST_TRIAL_SECONDS: f64 = 0.004;
    const TRIAL_GROWTH: f64 = 4.0;

    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// The allowance of a trial of the job itself.
    pub fn trial_seconds(self) -> f64 {
        Self::FIRST_TRIAL_SECONDS * crate::math::power(Self::TRIAL_GROWTH, self.0.into())
    }
}

/// What a look has shown.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quote {
    pub price: Price,
    /// The part of the job that a trial got through, in seconds. A guess is extrapolated from it, and a trial
    /// that finished has done the counting.
    pub tried_seconds: f64,
    /// Whether the trial did not finish.
    pub is_guess: bool,
    /// Whether the job cannot start without the last look.
    pub is_provisional: bool,
    /// The work of the next look, if that could show more.
    pub next_look_seconds: Option<f64>,
    /// How many times quicker than on the processor alone the job is, if it would run on a GPU.
    pub gpu_speedup: Option<f64>,
}

impl Quote {
    pub fn firm(price: Price) -> Self {
        Self {
            price,
            ..Self::default()
        }
    }

    /// Of one job and then another.
    pub(super) fn then(self, other: Self) -> Self {
        let next_looks = [self.next_look_seconds, other.next_look_seconds];
        Self {
            price: Price {
                cost: self.price.cost.then(other.price.cost),
                units: self.price.units + other.price.units,
                parallel: self.price.parallel && other.price.parallel,
            },
            tried_seconds: self.tried_seconds + other.tried_seconds,
            is_guess: self.is_guess || other.is_guess,
            is_provisional: self.is_provisional || other.is_provisional,
            next_look_seconds: next_looks.into_iter().flatten().reduce(f64::max),
            gpu_speedup: None,
        }
    }
}
