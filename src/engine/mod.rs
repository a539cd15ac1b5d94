//! The counting methods: mathematics only, with no files and no terminal.
//!
//! An engine turns a [`Job`] into a [`Split`]: a fixed list of units. A unit runs alone and gives a
//! small [`Partial`]; the partials are added in any order, and the sum is finished into the answer.
//! The list depends on the problem and the job, never on the machine. Its [`Layout`] says what each
//! unit stands for, so a later release can make the same list whatever its cost model says.

mod doubling;
mod explore;
mod frontier;
mod layout;
mod partial;
mod prefix;
mod random;
mod sample;
mod split;
#[cfg(test)]
mod tests;
mod walks;

pub(crate) use doubling::batch_bytes;
pub(crate) use explore::{Estimate, Explorer};
pub(crate) use frontier::{halves_outlook, outlook as sweep_outlook, primes as pass_primes};
pub(crate) use layout::Layout;
pub(crate) use partial::Partial;
pub(crate) use random::Random;
pub(crate) use sample::guess_total;
pub(crate) use split::{Control, Cost, Inconsistent, Outline, Split, Stopped, Unit, Unsupported};

use crate::table::{Job, Knowledge, Method, Order};
use walks::{MAX_SPAN, Walks, check_listable};

/// What a job will take within so much memory, found quickly and without splitting it.
pub(crate) fn outline(known: &Knowledge, job: Job, memory: u64) -> Result<Outline, Unsupported> {
    let walks = || Walks::of(known.problem(), job.question);
    match job.method {
        Method::Prefix => Ok(prefix::outline(&walks()?)),
        Method::Doubling => doubling::outline(&walks()?, memory),
        Method::Frontier | Method::Passes | Method::Halves => frontier::outline(known, job, memory),
    }
}

/// The units of a job: those of a `saved` layout, or new ones. What is `known` may let it leave some
/// out, and `memory` may change how they are counted, but neither changes what saved ones stand for.
pub(crate) fn split(
    known: &Knowledge,
    job: Job,
    memory: u64,
    saved: Option<&Layout>,
) -> Result<Box<dyn Split>, Unsupported> {
    let walks = || Walks::of(known.problem(), job.question);
    match job.method {
        Method::Prefix if job.order == Order::Second => prefix::split(walks()?.backwards()?, saved),
        Method::Prefix => prefix::split(walks()?, saved),
        Method::Doubling => doubling::split(walks()?, job.order, memory, saved),
        Method::Frontier | Method::Passes | Method::Halves => frontier::split(known, job, memory, saved),
    }
}
