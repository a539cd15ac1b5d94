//! Running units on the rayon pool, longest first, as many at once as threads and memory allow. The
//! calling thread only collects results, so saving them never holds up a worker.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::shard::longest_first;
use crate::engine::{Partial, Split, Unit, Watch};
use crate::error::Result;

const TICK: Duration = Duration::from_millis(100);

pub(super) enum Report {
    /// A unit is done, in this much processor time.
    Finished(Unit, Partial, Duration),
    /// Time has passed. The units in progress have done this many predicted seconds.
    Tick(f64),
}

struct Queue<'a> {
    waiting: VecDeque<Unit>,
    running: Vec<(Unit, Arc<Watch<'a>>)>,
}

struct Shared<'a> {
    queue: Mutex<Queue<'a>>,
    unit_ended: Condvar,
    memory: f64,
    stop: &'a AtomicBool,
}

impl<'a> Shared<'a> {
    fn queue(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The longest waiting unit that fits beside those that are running.
    fn take(&self) -> Option<(Unit, Arc<Watch<'a>>)> {
        let mut queue = self.queue();
        while !queue.waiting.is_empty() && !self.stop.load(Relaxed) {
            let free = self.memory - queue.running.iter().map(|(unit, _)| unit.cost.bytes).sum::<f64>();
            let fitting =
                queue.waiting.iter().position(|unit| unit.cost.bytes <= free || queue.running.is_empty());
            if let Some(unit) = fitting.and_then(|at| queue.waiting.remove(at)) {
                queue.running.push((unit, Arc::new(Watch::new(self.stop))));
                return queue.running.last().cloned();
            }
            queue = self.unit_ended.wait_timeout(queue, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }
}

/// Stops the other workers if this one panics, so that the panic is not kept waiting.
struct StopOnPanic<'a>(&'a AtomicBool);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Relaxed);
    }
}

/// Runs units until all are done or `stop` is set. An error from `report` sets it.
pub(super) fn run_units(
    pool: &ThreadPool,
    memory: u64,
    stop: &AtomicBool,
    split: &dyn Split,
    mut units: Vec<Unit>,
    mut report: impl FnMut(Report) -> Result<()>,
) -> Result<()> {
    longest_first(&mut units);
    let threads = pool.current_num_threads();
    let (workers, threads_each) =
        if split.units_are_parallel() { (1, threads as u32) } else { (threads.min(units.len()), 1) };
    let queue = Mutex::new(Queue { waiting: units.into(), running: Vec::new() });
    let shared = &Shared { queue, unit_ended: Condvar::new(), memory: memory as f64, stop };
    let (sender, receiver) = mpsc::channel();
    pool.in_place_scope(|scope| {
        for sender in vec![sender; workers] {
            scope.spawn(move |_| {
                let _guard = StopOnPanic(stop);
                while let Some((unit, watch)) = shared.take() {
                    let started = Instant::now();
                    let partial = split.run(unit.id, &watch);
                    shared.queue().running.retain(|(other, _)| other.id != unit.id);
                    shared.unit_ended.notify_all();
                    if let Ok(partial) = partial {
                        // The receiver is gone only after an error, which has set `stop`.
                        let _ =
                            sender.send(Report::Finished(unit, partial, started.elapsed() * threads_each));
                    }
                }
            });
        }
        let mut next_tick = Instant::now() + TICK;
        let mut collect = || loop {
            match receiver.recv_timeout(next_tick.saturating_duration_since(Instant::now())) {
                Ok(finished) => report(finished)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            if Instant::now() >= next_tick {
                next_tick = Instant::now() + TICK;
                let done = shared
                    .queue()
                    .running
                    .iter()
                    .map(|(unit, watch)| unit.cost.seconds * watch.fraction())
                    .sum();
                report(Report::Tick(done))?;
            }
        };
        collect().inspect_err(|_| stop.store(true, Relaxed))
    })
}
