//! Running units on the rayon pool, longest first, as many at once as threads and memory allow. The
//! calling thread only collects results, so saving them never holds up a worker.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::stopwatch::Stopwatch;
use crate::engine::{Checkpoint, Control, Cost, CountedOn, Partial, Split, Unit};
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

/// Where an earlier run left a unit.
type CheckpointOf<'a> = &'a dyn Fn(&Unit) -> Option<Checkpoint>;

/// How many units run at once: as many of the largest as fit together.
pub(super) fn workers(split: &dyn Split, units: &[Unit], limits: Limits) -> usize {
    let mut sizes: Vec<f64> = units.iter().map(|unit| unit.cost.bytes).collect();
    sizes.sort_by(|a, b| b.total_cmp(a));
    let mut workers = 0;
    let mut bytes = 0.0;
    for size in sizes.into_iter().take(if split.units_are_parallel() {
        1
    } else {
        limits.threads
    }) {
        if workers > 0 && bytes + size > limits.memory as f64 {
            break;
        }
        (workers, bytes) = (workers + 1, bytes + size);
    }
    workers
}

/// Stops the other workers if this one panics, so that the panic is not kept waiting.
pub(super) struct StopOnPanic<'a>(pub &'a AtomicBool);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Relaxed);
    }
}

/// Runs units until all are done or `stop` is set. An error from `report` sets it.
pub(super) fn run_units(
    pool: &ThreadPool,
    limits: Limits,
    stop: &AtomicBool,
    split: &dyn Split,
    units: Vec<Unit>,
    checkpoint_of: CheckpointOf<'_>,
    mut report: impl FnMut(Report) -> Result<()>,
) -> Result<()> {
    // A few units that are too large to run together must not keep the others from doing so.
    let is_crowded = workers(split, &units, limits) < limits.threads.min(units.len());
    let share = limits.memory as f64 / limits.threads as f64;
    let (large, small) = units
        .into_iter()
        .partition(|unit| is_crowded && !split.units_are_parallel() && unit.cost.bytes > share);
    [large, small]
        .into_iter()
        .filter(|units: &Vec<Unit>| !units.is_empty())
        .try_for_each(|units| run_together(pool, limits, stop, split, units, checkpoint_of, &mut report))
}

fn run_together(
    pool: &ThreadPool,
    limits: Limits,
    stop: &AtomicBool,
    split: &dyn Split,
    units: Vec<Unit>,
    checkpoint_of: CheckpointOf<'_>,
    mut report: impl FnMut(Report) -> Result<()>,
) -> Result<()> {
    let workers = workers(split, &units, limits);
    let limit = Cost {
        seconds: (seconds(&units) / BATCHES_EACH / workers as f64).min(BATCH_SECONDS),
        bytes: limits.memory as f64 / workers as f64,
    };
    let mut batches = split.batches(units, limit);
    batches.sort_by(|a, b| seconds(b).total_cmp(&seconds(a)).then(a[0].id.cmp(&b[0].id)));
    let threads_each = if split.units_are_parallel() {
        pool.current_num_threads() as u32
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
    pool.in_place_scope(|scope| {
        for sender in vec![sender; workers] {
            scope.spawn(move |_| {
                let _guard = StopOnPanic(stop);
                while let Some(Batch {
                    units: batch,
                    control,
                    started,
                }) = batches.get(next.fetch_add(1, Relaxed))
                {
                    let started = *started.get_or_init(|| stopwatch.read());
                    let Ok(partials) = control.check().and_then(|()| split.run_batch(batch, control)) else {
                        break;
                    };
                    control.set_fraction(0.0);
                    control.take_checkpoint();
                    let time = (stopwatch.read() - started) * threads_each;
                    for (unit, partial) in batch.iter().zip(partials) {
                        let share = if batch.len() > 1 {
                            unit.cost.seconds / seconds(batch)
                        } else {
                            1.0
                        };
                        // The receiver is gone only after an error, which has set `stop`.
                        let _ = sender.send(Report::Finished(
                            *unit,
                            partial,
                            time.mul_f64(share),
                            CountedOn::Processor,
                        ));
                    }
                }
            });
        }
        let mut next_checkpoint = Instant::now();
        relay(receiver, stop, &mut report, |is_over| {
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
