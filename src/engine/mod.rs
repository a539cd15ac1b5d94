//! The counting methods: mathematics only, with no files and no terminal.
//!
//! An engine turns a [`Job`] into a [`Split`]: a fixed list of units. A unit runs alone and gives a
//! small [`Partial`]; the partials are added in any order, and the sum is finished into the answer.
//! The list depends on the piece and the job, never on the machine.

mod doubling;
mod frontier;
mod job;
mod partial;
mod prefix;
mod sample;
mod split;
#[cfg(test)]
mod tests;
mod walks;

pub(crate) use frontier::{outlook as sweep_outlook, pass_id};
pub(crate) use job::{Job, Method, Route};
pub(crate) use partial::Partial;
pub(crate) use sample::guess_total;
pub(crate) use split::{Cost, Inconsistent, Split, Stopped, Unit, Unsupported, Watch};

use crate::table::Knowledge;
use walks::{MAX_SPAN, Walks, check_listable};

/// What a job will cost, found quickly and without splitting it.
pub(crate) fn estimate(known: &Knowledge, job: Job) -> Result<Cost, Unsupported> {
    let piece = known.piece();
    match (job.method, job.question) {
        (Method::Prefix, _) => prefix::estimate(piece, Walks::of(piece, job)?),
        (Method::Doubling, _) => doubling::estimate(piece, Walks::of(piece, job)?),
        (Method::Frontier | Method::Passes, _) => frontier::estimate(known, job),
    }
}

/// The units of a job. What is `known` may let it leave some out, but changes none.
pub(crate) fn split(known: &Knowledge, job: Job) -> Result<Box<dyn Split>, Unsupported> {
    let piece = known.piece();
    match job.method {
        Method::Prefix => Ok(prefix::split(piece, Walks::of(piece, job)?)),
        Method::Doubling => doubling::split(piece, Walks::of(piece, job)?, job.route),
        Method::Frontier | Method::Passes => frontier::split(known, job),
    }
}
