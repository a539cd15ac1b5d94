//! Running units on a GPU, with the processor beside it. The GPU takes them from the first on, many at once, since
//! neighbours share a list. The processor takes them from the last, and first of all audits the GPU: it counts a
//! random few of the GPU's units again.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};

use parking_lot::{Condvar, Mutex};

use super::schedule::{Crew, Report, Reporter, StopOnPanic, TICK, finished, relay, seconds};
use super::stopwatch::Stopwatch;
use crate::engine::{Control, CountedOn, Failure, GpuShare, Partial, Split, Unit};
use crate::error::Result;
use crate::math::Random;

/// The GPU's units are saved about this often, and at least so many times in a job.
const BATCH_SECONDS: f64 = 10.0;
const LEAST_BATCHES: f64 = 8.0;
/// Audits keep so much of one core busy.
const AUDITING_CORES: f64 = 0.5;

struct Queue {
    units: VecDeque<Unit>,
    /// The predicted seconds of those.
    seconds: f64,
    /// The predicted seconds that the GPU has been doing in a second.
    gpu_speed: f64,
    /// Units with the GPU's counts of them.
    audits: Vec<(Unit, Partial)>,
    is_gpu_done: bool,
    failure: Option<Failure>,
}

impl Queue {
    /// Whether a core would finish a unit before the GPU has emptied the queue.
    fn has_time_for(&self, unit: &Unit) -> bool {
        unit.cost.seconds < self.seconds / self.gpu_speed
    }
}

struct Shared<'a> {
    gpu: GpuShare<'a>,
    split: &'a dyn Split,
    /// Set by a stop, and by a failure of the GPU.
    halt: AtomicBool,
    queue: Mutex<Queue>,
    changed: Condvar,
    stopwatch: Stopwatch,
}

impl Shared<'_> {
    fn fail(&self, failure: Failure) {
        if !matches!(failure, Failure::Stopped) {
            self.queue.lock().failure.get_or_insert(failure);
        }
        self.halt.store(true, Relaxed);
    }

    /// The first units, of about so many predicted seconds.
    fn take_batch(&self, most_seconds: f64) -> Vec<Unit> {
        let mut queue = self.queue.lock();
        let goal = queue.seconds - most_seconds;
        let mut batch = Vec::new();
        while (batch.is_empty() || queue.seconds > goal)
            && let Some(unit) = queue.units.pop_front()
        {
            queue.seconds -= unit.cost.seconds;
            batch.push(unit);
        }
        batch
    }

    fn work_on_gpu(&self, sender: &Sender<Report>) -> Result<(), Failure> {
        let most_seconds = (BATCH_SECONDS * self.gpu.speed).min(self.queue.lock().seconds / LEAST_BATCHES);
        let mut random = Random::new(RandomState::new().hash_one(()));
        let began = self.stopwatch.read();
        let mut done = 0.0;
        let mut audited_seconds = None;
        loop {
            let batch = self.take_batch(most_seconds);
            if batch.is_empty() {
                return Ok(());
            }
            let started = self.stopwatch.read();
            let partials =
                self.split
                    .run_on_gpu(&mut self.gpu.card.gpu.lock(), &batch, &Control::new(&self.halt))?;
            let ended = self.stopwatch.read();

            let at = random.below(batch.len());
            let cost = batch[at].cost.seconds;
            let mut queue = self.queue.lock();
            done += seconds(&batch);
            queue.gpu_speed = done / (ended - began).as_secs_f64();
            // Only the first audit may keep the job waiting.
            let is_due = |audited| {
                audited < AUDITING_CORES * (ended - began).as_secs_f64() && queue.has_time_for(&batch[at])
            };
            if audited_seconds.is_none_or(is_due) {
                *audited_seconds.get_or_insert(0.0) += cost;
                queue.audits.push((batch[at], partials[at].clone()));
                self.changed.notify_one();
            }
            drop(queue);
            let reports = finished(&batch, partials, ended - started, CountedOn::Gpu);
            // The receiver is gone only after an error, which has set `halt`.
            let _ = reports.into_iter().try_for_each(|report| sender.send(report));
        }
    }

    /// An audit, or else a unit that a core can finish before the GPU would.
    fn next_for_processor(&self) -> Option<(Unit, Option<Partial>)> {
        let mut queue = self.queue.lock();
        while !self.halt.load(Relaxed) {
            if let Some((unit, partial)) = queue.audits.pop() {
                return Some((unit, Some(partial)));
            }
            if queue.is_gpu_done {
                break;
            }
            let is_worth_it = |unit: &Unit| !self.gpu.is_alone && queue.has_time_for(unit);
            if let Some(unit) = queue.units.back().copied().filter(is_worth_it) {
                queue.units.pop_back();
                queue.seconds -= unit.cost.seconds;
                return Some((unit, None));
            }
            self.changed.wait_for(&mut queue, TICK);
        }
        None
    }

    fn work_on_processor(&self, sender: &Sender<Report>) {
        while let Some((unit, from_gpu)) = self.next_for_processor() {
            let started = self.stopwatch.read();
            let Ok(partial) = self.split.run(unit.id, &Control::new(&self.halt)) else {
                return;
            };
            let time = self.stopwatch.read() - started;
            match from_gpu {
                Some(from_gpu) if from_gpu != partial => self.fail(Failure::Wrong),
                Some(_) => {}
                None => _ = sender.send(Report::Finished(unit, partial, time, CountedOn::Processor)),
            }
        }
    }
}

/// Runs units until all are done, or `stop` is set, or the GPU fails. Returns its failure, if there is one.
pub(super) fn run_units(
    gpu: GpuShare<'_>,
    crew: Crew<'_>,
    mut units: Vec<Unit>,
    report: Reporter<'_>,
) -> Result<Option<Failure>> {
    let Crew { stop, split, .. } = crew;
    units.sort_by_key(|unit| unit.id);
    let workers = crew.workers(&units);
    let queue = Queue {
        seconds: seconds(&units),
        units: units.into(),
        gpu_speed: gpu.speed,
        audits: Vec::new(),
        is_gpu_done: false,
        failure: None,
    };
    let shared = &Shared {
        gpu,
        split,
        halt: stop.load(Relaxed).into(),
        queue: queue.into(),
        changed: Condvar::new(),
        stopwatch: Stopwatch::start(),
    };
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|threads| {
        crew.pool.in_place_scope(|scope| {
            for sender in vec![sender.clone(); workers] {
                scope.spawn(move |_| {
                    let _guard = StopOnPanic(&shared.halt);
                    shared.work_on_processor(&sender);
                });
            }
            threads.spawn(move || {
                let _guard = StopOnPanic(&shared.halt);
                shared
                    .work_on_gpu(&sender)
                    .unwrap_or_else(|failure| shared.fail(failure));
                shared.queue.lock().is_gpu_done = true;
                shared.changed.notify_all();
            });
            let report =
                |message| report(message).inspect(|()| _ = shared.halt.fetch_or(stop.load(Relaxed), Relaxed));
            relay(receiver, &shared.halt, report, |is_over| {
                Vec::from_iter((!is_over).then_some(Report::Tick(0.0)))
            })?;
            Ok(shared.queue.lock().failure.take())
        })
    })
}

#[cfg(all(test, feature = "gpu"))]
mod tests;
