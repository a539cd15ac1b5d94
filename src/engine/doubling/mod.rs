//! Length doubling, after Schram, Barkema and Bisseling (arXiv:1104.2184).
//!
//! Cut a walk at its middle square, or at its middle move if n is even. What is left is a pair of
//! half-walks that share no square. Such pairs are counted without being listed: all pairs, less
//! those that collide, sorted by the first square at which they do:
//!
//! ```text
//! disjoint(A, B) = |A| |B| - sum over squares s of disjoint(A through s, B through s; squares before s)
//! ```
//!
//! Time: each added square costs the knight about 3 times the work, where enumeration costs 6.7.
//! Memory: the half-walks through one stem, which are split to fit.
//!
//! `middle` lists the cuts, `terms` splits each cut's sum, `units` runs those terms, `listing` lists a term's
//! half-walks by a `search`, and `recursion` counts their disjoint pairs into a `tally`.

mod bitboards;
mod collector;
mod cost;
mod course;
mod cumulative;
mod deal;
mod division;
mod fields;
mod frame;
mod gpu;
mod histogram;
mod kernel;
pub(super) mod lattice;
mod list;
mod listing;
mod middle;
mod model;
mod pair;
mod promotion;
mod recursion;
mod search;
mod set;
mod star;
mod stem;
mod tally;
mod terms;
mod units;

use super::{Context, Engine, Job, Look, Order, Price, Quote, Split, SplitTerms, Unsupported, Walks};
use crate::board::Problem;
use crate::table::Question;
pub(super) use division::Division;
#[cfg(test)]
pub(super) use kernel::WIDEST_KERNEL;
pub(crate) use model::DoublingModel;
use model::batch_bytes;
use star::Stars;
use units::Doubling;

/// A job has memory to spare if the limit is this many times the estimate of its peak.
const HEADROOM: f64 = 3.0;

/// Stars have longer lists, so they are taken only with memory to spare.
fn affordable_stars(walks: &Walks, model: &DoublingModel, which: Order, memory: u64) -> Option<Stars> {
    Stars::of(walks, which).filter(|_| {
        cost::estimate(walks, model, true).is_ok_and(|cost| HEADROOM * cost.bytes <= memory as f64)
    })
}

pub(super) struct LengthDoubling;

impl Engine for LengthDoubling {
    fn name(&self) -> &'static str {
        "doubling"
    }

    fn restate(&self, problem: &Problem, wanted: Question) -> Option<Question> {
        let is_flat_row = matches!(wanted, Question::Row { .. }) && problem.dimensions() == 2;
        let is_one_length = is_flat_row || matches!(wanted, Question::Cell { .. });
        (is_one_length || pair::longer_cell(wanted).is_some()).then_some(wanted)
    }

    fn gpu_advantage(&self, context: &Context, job: Job) -> Option<f64> {
        let (walks, is_pair) = walks_of(context, job.question).ok()?;
        let fits = walks.instance()?.graph.len() <= gpu::MOST_SQUARES
            && cost::halves(&walks, walks.n % 2 == 0)
                .iter()
                .all(|&moves| moves <= gpu::MOST_MOVES);
        fits.then_some(if is_pair { pair::PROCESSOR_FACTOR } else { 1.0 })
    }

    fn first_look_seconds(&self) -> f64 {
        0.0
    }

    fn quote(&self, context: &Context, job: Job, memory: u64, look: Look) -> Result<Quote, Unsupported> {
        let (walks, is_pair) = walks_of(context, job.question)?;
        let model = context.thresholds.doubling;
        let stars = affordable_stars(&walks, &model, Order::First, memory);
        let mut cost = cost::estimate(&walks, &model.within(memory), stars.is_some())?;
        let units = (cost.seconds / model.seconds_per_unit(cost.seconds)).ceil() as usize;
        if is_pair {
            cost.seconds *= pair::PROCESSOR_FACTOR;
        }
        // Some lists cannot be cut to fit, and only the units show how long those are.
        let is_tight = HEADROOM * cost.bytes > memory as f64;
        if is_tight && look == Look::LAST {
            return Ok(Quote::firm(Price::of(&*context.split_afresh(job, memory)?)));
        }
        let price = Price {
            cost,
            units,
            parallel: false,
        };
        Ok(Quote {
            is_provisional: is_tight,
            ..Quote::firm(price)
        })
    }

    fn split(
        &self,
        context: &Context,
        job: Job,
        terms: SplitTerms<'_>,
    ) -> Result<Box<dyn Split>, Unsupported> {
        let (walks, is_pair) = walks_of(context, job.question)?;
        let split = Doubling::new(
            walks,
            context.thresholds.doubling,
            job.order,
            terms.memory,
            terms.saved,
        )?;
        Ok(Box::new(if is_pair { split.for_a_pair() } else { split }))
    }

    fn useful_bytes(&self, unit_bytes: f64) -> f64 {
        batch_bytes(unit_bytes)
    }
}

/// The longest walks of a question, and whether it is a pair.
fn walks_of(context: &Context, question: Question) -> Result<(Walks, bool), Unsupported> {
    let longer = pair::longer_cell(question);
    let walks = Walks::of(context, longer.unwrap_or(question))?;
    if longer.is_some() && (!walks.has_reversals() || walks.is_closed()) {
        return Err(Unsupported::new("these walks take a job for each length"));
    }
    Ok((walks, longer.is_some()))
}
