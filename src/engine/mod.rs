//! The counting methods: mathematics only, with no files and no terminal.
//!
//! An [`Engine`] says what it can count, quotes a price, and turns a job into a [`Split`]: a fixed list of
//! units. A unit runs alone and gives a small [`Partial`]; the partials are added in any order, and the sum is
//! finished into the answer. The split's [`Layout`] says what each unit stands for, so a later release can make
//! the same list whatever its cost model says. `list` has the engines, and [`Context`] is the way in.

mod components;
mod context;
mod contract;
mod degrees;
mod device;
mod doubling;
mod fitted;
mod frontier;
mod job;
mod layered;
mod layout;
mod list;
mod mates;
mod partial;
mod prefix;
mod prepared;
mod sample;
mod split;
mod starts;
#[cfg(test)]
mod tests;
mod transfer;
mod walks;

pub(crate) use context::Context;
pub(crate) use contract::{Engine, Look, Quote, SplitTerms};
pub use device::Device;
#[cfg(all(test, feature = "gpu"))]
pub(crate) use device::{Buffer, Card, Kernel};
pub(crate) use device::{CountedOn, Devices, Failure, GpuShare};
pub(crate) use doubling::DoublingModel;
pub(crate) use job::{Job, Order, Route};
pub(crate) use layered::{Covers, Sampler};
pub(crate) use layout::Layout;
pub use list::EngineChoice;
pub(crate) use list::Method;
pub(crate) use partial::Partial;
use prepared::{Cache, Prepared, Thresholds};
pub(crate) use split::{Checkpoint, Control, Cost, Inconsistent, Price, Split, Stopped, Unit, Unsupported};
pub(crate) use starts::counts_by_start;
use walks::{Motion, Walks, most_span};
