//! Carrying plans out: the loop over jobs, threads, folders, shards and merges.

mod beside;
mod fill;
mod forecast;
mod merge;
mod meter;
mod observer;
mod pace;
mod schedule;
mod session;
mod status;
mod stopwatch;
mod storage;
mod units;
mod work;

pub(crate) use fill::Start;
pub use fill::{Outcome, gains};
pub use forecast::{Forecast, JobForecast, NextAntidiagonal};
pub use observer::{Event, Stop};
pub(crate) use session::{Options, Session};
pub use status::{JobStatus, Status};
