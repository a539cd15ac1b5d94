//! What a caller hears of the work, and how it stops it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use crate::engine::Job;
use crate::error::{Error, ErrorKind};

/// News of the work. The library prints nothing itself.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The ways to count this are being priced, which may take seconds.
    Planning(&'a str),
    /// Work of some minutes or more is about to start.
    Planned {
        /// How many jobs.
        jobs: usize,
        /// On how many threads.
        threads: usize,
        /// The expected wall time.
        seconds: f64,
    },
    /// A job has started.
    Started(&'a str),
    /// Sent about ten times a second while a job runs.
    Progress {
        /// The share of the work that is done.
        fraction: f64,
        /// The expected wall time.
        seconds_left: f64,
    },
    /// A job has ended, after so long.
    Finished(&'a str, Duration),
    /// Something is amiss, though the work goes on.
    Warning(&'a str),
}

/// A way to stop work from another thread. Once requested, it stays so.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    requested: Arc<AtomicBool>,
    /// The job in hand, how many of its units are on the disk, and whether part of another is.
    position: Arc<Mutex<Option<(Job, usize, bool)>>>,
}

impl Stop {
    /// Asks the work to stop. It then ends with an error of the kind [`ErrorKind::Stopped`].
    pub fn request(&self) {
        self.requested.store(true, Relaxed);
    }

    /// Whether that has been asked for.
    pub fn is_requested(&self) -> bool {
        self.requested.load(Relaxed)
    }

    /// The flag behind it, for a signal handler to set.
    pub fn flag(&self) -> &Arc<AtomicBool> {
        &self.requested
    }

    pub(super) fn set_position(&self, job: Job, saved: usize, has_checkpoint: bool) {
        *self.position.lock() = Some((job, saved, has_checkpoint));
    }

    /// The error that says what stopping now leaves, of work that goes to a folder or does not.
    pub fn error(&self, has_folder: bool) -> Error {
        let message = match *self.position.lock() {
            None => "stopped before any counting".into(),
            Some((job, ..)) if !has_folder => format!("stopped during {job}"),
            Some((job, 0, true)) => {
                format!("stopped during {job}; the work is saved, with a checkpoint inside a unit")
            }
            Some((job, 0, false)) => format!(
                "stopped during {job}; none of its units had finished, so it will start afresh, but earlier jobs are kept"
            ),
            Some((job, saved, _)) => {
                format!("stopped during {job}; the work is saved, with {saved} of its units")
            }
        };
        Error::new(ErrorKind::Stopped, message)
    }
}
