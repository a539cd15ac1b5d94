//! Running units on the rayon pool, longest first, as many at once as threads and memory allow. The
//! calling thread only collects results, so saving them never holds up a worker.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::stopwatch::Stopwatch;
use crate::engine::{Checkpoint, Control, Cost, CountedOn, Partial, Split, Stopped, Unit};
use crate::error::Result;
use crate::plan::{Limits, PricedJob};

pub(super) const TICK: Duration = Duration::from_millis(100);
/// The least time between checkpoints, which keeps a night's journal small. A stop saves the latest at once.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(20);
/// Units that run together are saved together. So a batch is at most this long, and each worker has
/// many, to end at much the same time.
const BATCH_SECONDS: f64 = 240.0;
const BATCHES_EACH: f64 = 16.0;

pub(super) fn seconds(units: &[Unit]) -> f64 {
    units.iter().map(|unit| unit.cost.seconds).sum()
}

/// A split's units. If its engine gives them no cost, they share the job's price.
pub(super) fn priced_units(split: &dyn Split, priced: &PricedJob) -> Vec<Unit> {
    let mut units = split.units();
    let seconds = priced.price.cost.seconds / units.len() as f64;
    if units.iter().all(|unit| unit.cost.seconds == 0.0) {
        units.iter_mut().for_each(|unit| unit.cost.seconds = seconds);
    }
    units
}

pub(super) enum Report {
    /// A unit is done, in this much time summed over its threads.
    Finished(Unit, Partial, Duration, CountedOn),
    /// A unit has come so far, in this much time summed over its threads.
    Begun(Unit, Checkpoint, Duration),
    /// Time has passed. The units in progress have done this many predicted seconds.
    Tick(f64),
}

/// The reports of units that were counted together. They share the time as they share the price.
pub(super) fn finished(units: &[Unit], partials: Vec<Partial>, time: Duration, on: CountedOn) -> Vec<Report> {
    let whole = seconds(units) + f64::EPSILON;
    let report = |(&unit, partial): (&Unit, _)| {
        let share = (unit.cost.seconds + f64::EPSILON) / whole;
        Report::Finished(unit, partial, time.mul_f64(share), on)
    };
    units.iter().zip(partials).map(report).collect()
}

/// Units that run together, with their link to the scheduler.
struct Batch<'a> {
    units: Vec<Unit>,
    control: Control<'a>,
    /// What the stopwatch read when it began.
    started: OnceLock<Duration>,
}

impl<'a> Batch<'a> {
    /// Only a unit that runs alone has checkpoints.
    fn new(units: Vec<Unit>, stop: &'a AtomicBool, checkpoint_of: CheckpointOf<'_>) -> Self {
        let control = match checkpoint_of(&units[0]).filter(|_| units.len() == 1) {
            Some(checkpoint) => Control::resuming(stop, checkpoint),
            None => Control::new(stop),
        };
        Self {
            units,
            control,
            started: OnceLock::new(),
        }
    }

    fn run(&self, split: &dyn Split, stopwatch: &Stopwatch, threads: u32) -> Result<Vec<Report>, Stopped> {
        let started = *self.started.get_or_init(|| stopwatch.read());
        self.control.check()?;
        let partials = split.run_batch(&self.units, &self.control)?;
        self.control.set_fraction(0.0);
        self.control.take_checkpoint();
        let time = (stopwatch.read() - started) * threads;
        Ok(finished(&self.units, partials, time, CountedOn::Processor))
    }

    /// The checkpoint that its unit has offered since the last one was taken.
    fn checkpoint(&self, now: Duration, threads: u32) -> Option<Report> {
        let time = now.saturating_sub(*self.started.get()?) * threads;
        Some(Report::Begun(
            self.units[0],
            self.control.take_checkpoint()?,
            time,
        ))
    }
}

pub(super) type Reporter<'a> = &'a mut dyn FnMut(Report) -> Result<()>;

/// Where an earlier run left a unit.
type CheckpointOf<'a> = &'a dyn Fn(&Unit) -> Option<Checkpoint>;

/// Stops the other workers if this one panics, so that the panic is not kept waiting.
pub(super) struct StopOnPanic<'a>(pub &'a AtomicBool);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Relaxed);
    }
}

/// The threads that run the units of one split.
#[derive(Clone, Copy)]
pub(super) struct Crew<'a> {
    pub pool: &'a ThreadPool,
    pub limits: Limits,
    pub stop: &'a AtomicBool,
    pub split: &'a dyn Split,
}

impl Crew<'_> {
    fn bytes_for_units(self) -> f64 {
        self.limits.memory as f64 - self.split.shared_bytes()
    }

    /// How many units run at once: as many of the largest as fit together.
    pub fn workers(self, units: &[Unit]) -> usize {
        let mut sizes: Vec<f64> = units.iter().map(|unit| unit.cost.bytes).collect();
        sizes.sort_by(|a, b| b.total_cmp(a));
        let most = if self.split.units_are_parallel() {
            1
        } else {
            self.limits.threads
        };
        let mut bytes = 0.0;
        let fitting = sizes.into_iter().take(most).take_while(|size| {
            bytes += size;
            bytes <= self.bytes_for_units()
        });
        fitting.count().max(1)
    }

    /// Runs units until all are done or `stop` is set. An error from `report` sets it.
    pub fn run(self, units: Vec<Unit>, checkpoint_of: CheckpointOf<'_>, report: Reporter<'_>) -> Result<()> {
        let Self { limits, split, .. } = self;
        // A few units that are too large to run together must not keep the others from doing so.
        let is_crowded = self.workers(&units) < limits.threads.min(units.len());
        let share = self.bytes_for_units() / limits.threads as f64;
        let (large, small) = units
            .into_iter()
            .partition(|unit| is_crowded && !split.units_are_parallel() && unit.cost.bytes > share);
        [large, small]
            .into_iter()
            .filter(|units: &Vec<Unit>| !units.is_empty())
            .try_for_each(|units| self.run_together(units, checkpoint_of, report))
    }

    fn run_together(
        self,
        units: Vec<Unit>,
        checkpoint_of: CheckpointOf<'_>,
        report: Reporter<'_>,
    ) -> Result<()> {
        let Self { stop, split, .. } = self;
        let workers = self.workers(&units);
        let limit = Cost {
            seconds: (seconds(&units) / BATCHES_EACH / workers as f64).min(BATCH_SECONDS),
            bytes: self.bytes_for_units() / workers as f64,
        };
        let mut batches = split.batches(units, limit);
        batches.sort_by(|a, b| seconds(b).total_cmp(&seconds(a)).then(a[0].id.cmp(&b[0].id)));
        let threads_each = if split.units_are_parallel() {
            self.pool.current_num_threads() as u32
        } else {
            1
        };
        let batches: &Vec<_> = &batches
            .into_iter()
            .map(|units| Batch::new(units, stop, checkpoint_of))
            .collect();
        let next = &AtomicUsize::new(0);
        let stopwatch = &Stopwatch::start();
        let (sender, receiver) = mpsc::channel();
        self.pool.in_place_scope(|scope| {
            for sender in vec![sender; workers] {
                scope.spawn(move |_| {
                    let _guard = StopOnPanic(stop);
                    while let Some(batch) = batches.get(next.fetch_add(1, Relaxed))
                        && let Ok(reports) = batch.run(split, stopwatch, threads_each)
                    {
                        // The receiver is gone only after an error, which has set `stop`.
                        let _ = reports.into_iter().try_for_each(|report| sender.send(report));
                    }
                });
            }
            let mut next_checkpoint = Instant::now();
            relay(receiver, stop, report, |is_over| {
                let mut reports = Vec::new();
                let now = stopwatch.read();
                if stop.load(Relaxed) || Instant::now() >= next_checkpoint {
                    reports.extend(
                        batches
                            .iter()
                            .filter_map(|batch| batch.checkpoint(now, threads_each)),
                    );
                }
                if !reports.is_empty() {
                    next_checkpoint = Instant::now() + CHECKPOINT_EVERY;
                }
                let under_way = |batch: &Batch<'_>| seconds(&batch.units) * batch.control.fraction();
                reports.extend((!is_over).then(|| Report::Tick(batches.iter().map(under_way).sum())));
                reports
            })
        })
    }
}

/// Passes on what the workers send, until they have all ended. What `poll` gives is passed on too, at each tick and
/// once it is over. An error from `report` sets `stop`.
pub(super) fn relay(
    receiver: Receiver<Report>,
    stop: &AtomicBool,
    mut report: impl FnMut(Report) -> Result<()>,
    mut poll: impl FnMut(bool) -> Vec<Report>,
) -> Result<()> {
    let mut report = |message| report(message).inspect_err(|_| stop.store(true, Relaxed));
    let mut next_tick = Instant::now() + TICK;
    loop {
        match receiver.recv_timeout(next_tick.saturating_duration_since(Instant::now())) {
            Ok(finished) => report(finished)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return poll(true).into_iter().try_for_each(report),
        }
        if Instant::now() >= next_tick {
            next_tick = Instant::now() + TICK;
            poll(false).into_iter().try_for_each(&mut report)?;
        }
    }
}
