//! The frontier sweep: every length on one graph at once, by a transfer matrix with the mate states of
//! Knuth's SIMPATH.
//!
//! Add one square, the hub, next to all the others. A path is then a cycle through the hub. Remove
//! the squares one at a time, deciding the edges of each. All that the rest of the graph needs to
//! know is the degree so far of each square on the frontier, and how those of degree one are paired
//! by the fragments built so far. A frontier of w squares has at most
//!
//! ```text
//! sum over even j of C(w, j) 2^(w - j) (j - 1)!!
//! ```
//!
//! such states. Time: their sum over the steps. Memory: the states of one step.
//!
//! It comes in two forms, which share only `matching`, the numbering of the pairings. `whole` goes
//! across the whole graph with a weight for every pairing. `halves` sweeps two halves, keeps only the
//! pairings that occur, and can be sliced.

mod bound;
mod halves;
mod matching;
mod places;
mod whole;

use num_bigint::BigUint;

use super::{Cache, Layout, Outlook, Prepared, SearchStage, Split, Unsupported};
use crate::graph::{Instance, Square};
use crate::table::{Answer, Job, Method, Order, Question};
pub(super) use halves::{Cut, Pin};
use matching::MAX_POINTS;

/// Blocks pack their lengths into 13 bits, which holds for this many squares.
const MOST_SQUARES: usize = 1 << 12;

/// Whether a cut is for tours, and the most edges that it is for.
type Purpose = (bool, Option<usize>);

/// What the searches for orders and cuts have found for one instance.
#[derive(Default)]
pub(super) struct Searches {
    orders: Cache<Order, Vec<Square>>,
    paused_orders: Cache<SearchStage, whole::OrderSearch>,
    /// Each cut has the places that its units fix.
    cuts: Cache<Purpose, Vec<(Cut, usize)>>,
    paused_cuts: Cache<(Purpose, SearchStage), Vec<Cut>>,
}

/// A column or a total, from the undirected paths or cycles of each length from 2 to `longest`.
pub(super) fn answer(
    instance: &Instance,
    question: Question,
    longest: usize,
    paths: impl Fn(usize) -> BigUint,
) -> Answer {
    Answer::of_lengths(question, longest, |n| match n {
        1 => instance.lone_squares().into(),
        _ => paths(n) * directions(instance),
    })
}

/// How many walks a path or a cycle stands for.
fn directions(instance: &Instance) -> u8 {
    if instance.has_fixed_end() { 1 } else { 2 }
}

/// An error unless a sweep with room for so many squares on its frontier might take the instance.
pub(super) fn check_sweepable(instance: &Instance, widest: usize) -> Result<(), Unsupported> {
    if !instance.is_reversible {
        return Err(Unsupported::new(
            "it needs moves that can be taken back, and these are one-way moves",
        ));
    }
    let graph = &instance.graph;
    // A graph whose frontier stays within w squares has at most w edges for each square.
    let least_width = graph.moves() / 2 / graph.len();
    if least_width > widest {
        return Err(Unsupported(format!(
            "the frontier is over {least_width} squares wide, and the limit is {widest} squares"
        )));
    }
    Ok(())
}

/// An error unless a frontier sweep might take the job.
fn check_job(prepared: &Prepared, job: Job) -> Result<(), Unsupported> {
    if !matches!(
        job.question,
        Question::Column { .. } | Question::Total { .. } | Question::Pass { .. }
    ) {
        return Err(Unsupported::new("it counts every length of one board at once"));
    }
    if prepared.instance.graph.len() > MOST_SQUARES {
        return Err(Unsupported(format!("its limit is {MOST_SQUARES} squares")));
    }
    check_sweepable(&prepared.instance, MAX_POINTS - 1)
}

pub(super) fn outlook(prepared: &Prepared, job: Job, stage: SearchStage) -> Result<Outlook, Unsupported> {
    check_job(prepared, job)?;
    Ok(if job.method == Method::Halves {
        halves::outlook(prepared, job.question, stage)
    } else {
        whole::outlook(prepared, job, stage)
    })
}

/// The graph's `total`, if it is known, bounds its counts, so that passes need fewer primes.
pub(super) fn split(
    prepared: &Prepared,
    job: Job,
    memory: u64,
    saved: Option<&Layout>,
    total: Option<&BigUint>,
) -> Result<Box<dyn Split>, Unsupported> {
    check_job(prepared, job)?;
    match (job.method, saved) {
        (Method::Halves, _) => halves::split(prepared, job, memory, saved),
        // The value of a whole sweep or a pass does not depend on the order that it was found in.
        (_, None | Some(Layout::Sweep | Layout::Passes | Layout::ColumnPasses { .. })) => {
            whole::split(prepared, job, saved, total)
        }
        _ => Err(Layout::unusable()),
    }
}
