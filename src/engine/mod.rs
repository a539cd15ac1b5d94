//! The counting methods: mathematics only, with no files and no terminal.
//!
//! An engine turns a job into a [`Split`]: a fixed list of units. A unit runs alone and gives a small
//! [`Partial`]; the partials are added in any order, and the sum is finished into the answer. The
//! split's [`Layout`] says what each unit stands for, so a later release can make the same list
//! whatever its cost model says. [`Engines`] is the way in.

mod components;
mod dispatch;
mod doubling;
mod frontier;
mod layered;
mod layout;
mod mates;
mod partial;
mod prefix;
mod prepared;
mod sample;
mod split;
#[cfg(test)]
mod tests;
mod transfer;
mod walks;

pub(crate) use dispatch::{Engines, Means};
pub(crate) use doubling::{DoublingModel, batch_bytes};
pub(crate) use layered::{Covers, Sampler};
pub(crate) use layout::Layout;
pub(crate) use partial::Partial;
use prepared::{Cache, Prepared, Thresholds};
pub(crate) use split::{
    Checkpoint, Control, Cost, Inconsistent, Outlook, Price, SearchStage, Split, Stopped, Unit, Unsupported,
};
pub(crate) use transfer::Strip;
use walks::{MAX_SPAN, Motion, Walks};
