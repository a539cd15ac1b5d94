//! From a request to results: choose engines, split, schedule, shard and resume.

mod agenda;
mod choice;
mod clock;
mod extend;
mod forecast;
mod limits;
mod merge;
mod planner;
mod run;
mod schedule;
mod second;
mod session;
mod shard;
mod status;
mod store;
mod sum;
mod sweeps;
mod work;

pub(crate) use agenda::{Agenda, Request, Start};
pub use choice::Engine;
pub(crate) use clock::describe_seconds;
pub(crate) use extend::{Extension, antidiagonal_after, terms};
pub(crate) use forecast::{Forecast, Forecaster};
pub(crate) use limits::Limits;
pub(crate) use merge::merge;
pub(crate) use planner::{Planned, Planner, total_seconds};
pub(crate) use run::Run;
pub(crate) use second::{second_count, spot_check};
pub(crate) use session::{Event, Session, Stop};
pub(crate) use shard::Shard;
pub(crate) use status::{Status, status};
