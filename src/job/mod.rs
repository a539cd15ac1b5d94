//! From a request to results: choose engines, split, schedule, shard and resume.

mod agenda;
mod choice;
mod clock;
mod forecast;
mod harvest;
mod limits;
mod merge;
mod planner;
mod run;
mod schedule;
mod second;
mod session;
mod shard;
mod status;

pub(crate) use agenda::{Agenda, Request};
pub use choice::Engine;
pub(crate) use clock::describe_seconds;
pub(crate) use forecast::forecast;
pub(crate) use limits::Limits;
pub(crate) use merge::merge;
pub(crate) use planner::{Planned, Planner, total_seconds};
pub(crate) use run::run;
pub(crate) use second::second_count;
pub(crate) use session::{Event, Session};
pub(crate) use shard::Shard;
pub(crate) use status::status;
