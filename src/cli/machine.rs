//! The options that say how to count, and the counter that they make.

use std::time::{Duration, Instant};

use chesswalk::{Counter, Device, Engine, Error, ErrorKind, Limits, Problem, Result, Stop};
use clap::builder::RangedI64ValueParser;
use clap::{Args, value_parser};
use parking_lot::Mutex;

use super::allocator;
use super::parsers::{memory, time_limit};
use super::progress::Progress;
use super::stopping::with_watchdog;

/// Commands that save nothing refuse work that may take over a day. A price can be half the true time.
const LONGEST_UNSAVED: Duration = Duration::from_secs(12 * 60 * 60);

/// The memory of the program itself.
const PROGRAM_BYTES: u64 = 12 << 20;

#[derive(Args, Default)]
#[command(next_help_heading = "The machine")]
pub(super) struct MachineArgs {
    /// Threads [default: all that the machine, cgroups and Slurm allow]
    #[arg(long, value_name = "N", value_parser = Self::threads_parser(), allow_negative_numbers = true)]
    threads: Option<u16>,
    /// Peak memory, such as 8GiB [default: 90% of what the machine, cgroups, ulimit and Slurm allow]
    #[arg(long, value_name = "SIZE", value_parser = memory, allow_hyphen_values = true)]
    memory: Option<u64>,
    /// What counts
    #[arg(long, value_enum, default_value = "auto")]
    device: Device,
    /// The most of the GPU's own memory to use, such as 4GiB [default: what it gives]
    #[arg(long, value_name = "SIZE", value_parser = memory, allow_hyphen_values = true)]
    device_memory: Option<u64>,
    /// Stop after this long, such as 8h; `run` saves its work first
    #[arg(long, value_name = "TIME", value_parser = time_limit, allow_hyphen_values = true)]
    pub time_limit: Option<Duration>,
    /// When the time limit began to run.
    #[arg(skip = Some(Instant::now()))]
    started: Option<Instant>,
    /// Whether the work goes to a folder.
    #[arg(skip)]
    pub is_saved: bool,
}

impl MachineArgs {
    pub fn threads_parser() -> RangedI64ValueParser<u16> {
        value_parser!(u16).range(1..=4096)
    }

    fn time_left(&self) -> Option<Duration> {
        Some(self.time_limit?.saturating_sub(self.started?.elapsed()))
    }

    /// Reads a file, given the memory that it may take. The process ends if the time limit passes meanwhile.
    pub fn while_reading<T>(&self, read: impl FnOnce(u64) -> Result<T>) -> Result<T> {
        let memory = Limits::new(None, self.memory).memory;
        allocator::prepare(memory);
        let stop = Stop::default();
        let stopped = || {
            Err(if self.is_saved {
                stop.error(true)
            } else {
                out_of_time(&stop)
            })
        };
        with_watchdog(&stop, self.time_left(), stopped, || {
            read(memory.saturating_sub(PROGRAM_BYTES))
        })
    }

    /// A counter that keeps to the limits.
    pub fn counter(&self, problem: &Problem) -> Counter {
        let mut counter = Counter::of(problem.clone())
            .longest_unsaved(LONGEST_UNSAVED)
            .device(self.device);
        counter.options.device_memory = self.device_memory;
        counter.options.threads = self.threads.map(usize::from);
        counter.options.memory = self.memory;
        counter.options.time_limit = self.time_limit.zip(self.started);
        counter
    }
}

/// Lends `work` the counter, which then shows its progress and keeps to its limits. If it is stopped, the outcome is
/// what `stopped` gives.
pub(super) fn with_counter<T>(
    counter: Counter,
    stopped: impl Fn(&Stop) -> Result<T> + Sync,
    work: impl FnOnce(Counter, &Stop) -> Result<T>,
) -> Result<T> {
    let stop = Stop::default();
    let progress = Mutex::new(Progress::new(counter.options.time_limit.map(|(limit, _)| limit)));
    let counter = counter
        .stop(stop.clone())
        .observer(move |event| progress.lock().show(event));
    let limits = counter.limits();
    allocator::prepare(limits.memory);
    let work = || allocator::within(limits, || work(counter, &stop));
    match with_watchdog(&stop, None, || stopped(&stop).map(drop), work) {
        Err(error) if error.kind() == ErrorKind::Stopped => stopped(&stop),
        outcome => outcome,
    }
}

/// Lends the counter to work that is not saved, for which being stopped is a failure.
pub(super) fn with_unsaved_counter<T>(
    counter: Counter,
    work: impl FnOnce(Counter) -> Result<T>,
) -> Result<T> {
    with_counter(counter, |stop| Err(out_of_time(stop)), |counter, _| work(counter))
}

pub(super) fn out_of_time(stop: &Stop) -> Error {
    Error::failed(format!(
        "{} at the time limit; only `chesswalk run` saves its work",
        stop.error(false)
    ))
}

#[derive(Args)]
#[command(next_help_heading = "Counting")]
pub(super) struct CountingArgs {
    /// The way of counting; all give the same numbers
    #[arg(long, value_enum, default_value = "auto")]
    engine: Engine,
    /// Count each result again, by a route that shares no partial sum with the first
    #[arg(long)]
    pub double_check: bool,
    #[command(flatten)]
    pub machine: MachineArgs,
}

impl CountingArgs {
    pub fn counter(&self, problem: &Problem) -> Counter {
        let counter = self.machine.counter(problem);
        counter.engine(self.engine).double_check(self.double_check)
    }
}
