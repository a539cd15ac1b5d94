//! The contract between an engine and whatever runs it.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::device::{Failure, Gpu};
use super::{Layout, Partial};
use crate::table::Answer;

/// Predicted needs. They steer planning only; no count depends on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cost {
    /// Processor time on the reference core, a 2.4 GHz Zen 3.
    pub seconds: f64,
    /// The peak memory of a unit; for a job, of its largest unit.
    pub bytes: f64,
}

impl Cost {
    /// Of this and then another.
    pub(super) fn then(self, other: Self) -> Self {
        Self {
            seconds: self.seconds + other.seconds,
            bytes: self.bytes.max(other.bytes),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit {
    pub id: u32,
    pub cost: Cost,
}

impl Unit {
    pub(super) fn without_cost(id: u32) -> Self {
        let cost = Cost::default();
        Self { id, cost }
    }
}

/// A job's cost, and roughly how it will be shared out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Price {
    pub cost: Cost,
    pub units: usize,
    /// Whether one unit spreads over all the threads by itself.
    pub parallel: bool,
}

impl Price {
    pub(super) fn of(split: &dyn Split) -> Self {
        let units = split.units();
        let mut cost = units
            .iter()
            .fold(Cost::default(), |sum, unit| sum.then(unit.cost));
        cost.bytes += split.shared_bytes();
        Self {
            cost,
            units: units.len(),
            parallel: split.units_are_parallel(),
        }
    }
}

pub(crate) trait Split: Send + Sync {
    /// The memory that the split itself holds, besides that of the units that are running.
    fn shared_bytes(&self) -> f64 {
        0.0
    }

    /// By default the whole job is one unit. Units with no cost share the price of their job.
    fn units(&self) -> Vec<Unit> {
        vec![Unit::without_cost(0)]
    }

    /// Partials from different layouts must not mix.
    fn layout(&self) -> Layout {
        Layout::Sweep
    }

    /// For each component, a checksum of the choices that decide its partial sums. Two counts by one engine
    /// confirm each other only if these differ. None if the job's order leaves no choice.
    fn fingerprints(&self) -> Option<Vec<u32>> {
        None
    }

    /// Whether one unit spreads over all the threads by itself.
    fn units_are_parallel(&self) -> bool {
        false
    }

    fn run(&self, id: u32, control: &Control<'_>) -> Result<Partial, Stopped>;

    /// Groups units that are quicker to run together, each group within `limit`.
    fn batches(&self, units: Vec<Unit>, _limit: Cost) -> Vec<Vec<Unit>> {
        units.into_iter().map(|unit| vec![unit]).collect()
    }

    /// What `run` gives for each unit of a batch.
    fn run_batch(&self, batch: &[Unit], control: &Control<'_>) -> Result<Vec<Partial>, Stopped> {
        batch.iter().map(|unit| self.run(unit.id, control)).collect()
    }

    /// What `run` gives for each of some units, if the engine has said that a GPU can count them.
    fn run_on_gpu(
        &self,
        _card: &mut Gpu,
        _units: &[Unit],
        _control: &Control<'_>,
    ) -> Result<Vec<Partial>, Failure> {
        unreachable!("this engine has no `gpu_advantage`")
    }

    /// The answer, from the sum of every unit's partial.
    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent>;
}

/// What a long unit needs to carry on from where it is.
#[derive(Clone, Debug)]
pub(crate) struct Checkpoint {
    /// How much of the unit is done.
    pub fraction: f64,
    /// One line of text, which only the unit's engine reads.
    pub state: String,
}

/// A running unit's link to its scheduler.
#[derive(Debug)]
pub(crate) struct Control<'a> {
    stop: &'a AtomicBool,
    /// The bits of an `f32`.
    fraction: AtomicU32,
    restored: Option<String>,
    offered: Mutex<Option<Checkpoint>>,
}

impl<'a> Control<'a> {
    pub fn new(stop: &'a AtomicBool) -> Self {
        Self {
            stop,
            fraction: AtomicU32::new(0),
            restored: None,
            offered: Mutex::default(),
        }
    }

    /// For a unit that an earlier run began.
    pub fn resuming(stop: &'a AtomicBool, checkpoint: Checkpoint) -> Self {
        let mut control = Self::new(stop);
        control.set_fraction(checkpoint.fraction);
        control.restored = Some(checkpoint.state);
        control
    }

    /// The state that the unit may carry on from.
    pub fn restored(&self) -> Option<&str> {
        self.restored.as_deref()
    }

    /// The scheduler saves the latest of these from time to time.
    pub fn offer_checkpoint(&self, fraction: f64, state: String) {
        *self.offered.lock() = Some(Checkpoint { fraction, state });
    }

    pub fn take_checkpoint(&self) -> Option<Checkpoint> {
        self.offered.lock().take()
    }

    /// Engines call this several times a second.
    #[inline]
    pub fn check(&self) -> Result<(), Stopped> {
        if self.stop.load(Relaxed) {
            Err(Stopped)
        } else {
            Ok(())
        }
    }

    pub fn set_fraction(&self, fraction: f64) {
        self.fraction.store((fraction as f32).to_bits(), Relaxed);
    }

    /// How much of the unit is done, if it says.
    pub fn fraction(&self) -> f64 {
        f32::from_bits(self.fraction.load(Relaxed)).into()
    }
}

/// For work that nothing stops.
impl Default for Control<'_> {
    fn default() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self::new(&NEVER)
    }
}

/// The unit was asked to stop, and gave up its work.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopped;

/// Why an engine cannot take a job.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Unsupported(pub String);

impl From<Stopped> for Unsupported {
    fn from(Stopped: Stopped) -> Self {
        Self::new("its trial was stopped")
    }
}

impl From<crate::Error> for Unsupported {
    fn from(cause: crate::Error) -> Self {
        Self(cause.to_string())
    }
}

impl Unsupported {
    pub(super) fn new(reason: &str) -> Self {
        Self(reason.into())
    }

    /// For a job that the engine's own `restate` would not have made.
    pub(super) fn question() -> Self {
        Self::new("it counts no such thing")
    }
}

/// A sum of partials that fails the engine's own check, and so cannot be right.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct Inconsistent {
    pub cause: String,
    /// The units that may be wrong, if it is not all of them.
    pub suspects: Option<Vec<u32>>,
}

impl Inconsistent {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            suspects: None,
        }
    }
}
