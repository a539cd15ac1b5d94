//! The GPU: whether to use one, and the tests that it must pass first. It is opened only when a job wants it.

#[cfg_attr(not(feature = "gpu"), allow(dead_code))]
mod card;
#[cfg(feature = "gpu")]
mod driver;

use std::sync::OnceLock;
use std::time::Instant;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use card::Adapter;
pub(crate) use card::{Buffer, Card, Failure, Kernel};
#[cfg(feature = "gpu")]
use driver::open_adapter;

use super::{Context, Control, Job, Look, Method, Partial, Split};
use crate::board::Board;
use crate::table::Question;

/// What counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Device {
    /// A real GPU where it pays, beside the processor. Shards use none.
    #[default]
    Auto,
    /// Only the processor.
    Cpu,
    /// The best adapter, even a software one. The processor only checks it.
    Gpu,
}

/// What has counted a unit, or all the units of a job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CountedOn {
    #[default]
    Processor,
    Gpu,
    Both,
}

impl CountedOn {
    pub fn is_processor(&self) -> bool {
        *self == Self::Processor
    }

    /// What follows an engine's name.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Processor => "",
            Self::Gpu => " on the GPU",
            Self::Both => " on the GPU and the processor",
        }
    }
}

/// By default, work that the processor does in less wall time does not open the GPU.
const OPENING_SECONDS: f64 = 3.0;
/// By default, a job that the processor does in less wall time stays there.
const LEAST_JOB_SECONDS: f64 = 0.3;
/// By default, no driver is loaded into a process that may have less memory.
const LEAST_MEMORY: u64 = 1 << 30;
/// By default, a card is used only if it adds this share to the speed of the processor.
const LEAST_GAIN: f64 = 0.25;
/// The largest buffer takes so many bytes for each entry of a list, and all of them so many times as much.
pub(super) const BYTES_PER_ENTRY: u64 = 24;
#[cfg(feature = "gpu")]
const BUFFERS_OF_A_LIST: u64 = 8;
/// The bounds on a list. The upper one is part of the proof that counts fit.
const LEAST_ENTRIES: u32 = 1 << 10;
pub(super) const MOST_ENTRIES: u32 = (1 << 27) - 1;
/// A card that is as quick as one core gets lists of so many entries, which no kernel takes a second for.
const ENTRIES_PER_CORE: f64 = 4e6;
/// A child of at most so many entries has its pairs tested directly. Up to 1024 is proved to fit.
pub(super) const LEAF_ENTRIES: u32 = 768;
/// A card is tried on 6x6, with halves that are alike and halves that are not, and with leaves of this size.
const TRIED_LENGTHS: [u64; 2] = [9, 12];
const TRIED_LEAF_ENTRIES: u32 = 64;
/// The card's speed is that of the first knight's count on 8x8, from this length on, that takes it so long.
const FIRST_TIMED_LENGTH: u64 = 13;
const TIMED_SECONDS: f64 = 0.25;

/// The work that a card has done, in the terms that its time depends on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub half_walks: f64,
    pub entries_dealt: u64,
    pub round_trips: u64,
}

/// An open card, and the sizes that it works with.
pub(crate) struct Gpu {
    pub(super) card: Box<dyn Card>,
    pub(super) most_entries: u32,
    pub(super) leaf: u32,
    pub(super) work: Work,
}

impl Gpu {
    /// Returns false if the lists are as short as they can be.
    pub(super) fn shorten_lists(&mut self) -> bool {
        self.most_entries /= 2;
        self.most_entries >= LEAST_ENTRIES
    }

    fn count(&mut self, split: &dyn Split) -> Result<Vec<Partial>, Failure> {
        split.run_on_gpu(self, &split.units(), &Control::default())
    }

    /// Matches the processor on small jobs with short lists, so that every kernel runs. Then gives its speed, in
    /// reference cores.
    fn try_out(&mut self) -> Result<f64, Failure> {
        let knight = Context::default();

        let job = |n, board| Job::new(Question::Cell { n, board }, Method::Doubling);
        let split = |job| {
            knight
                .split_afresh(job, u64::MAX)
                .expect("doubling counts the knight")
        };

        let most_entries = std::mem::replace(&mut self.most_entries, LEAST_ENTRIES);
        let leaf = std::mem::replace(&mut self.leaf, TRIED_LEAF_ENTRIES);
        for n in TRIED_LENGTHS {
            let small = split(job(n, Board::square(6)));
            for (unit, partial) in small.units().iter().zip(self.count(&*small)?) {
                if partial != small.run(unit.id, &knight.control())? {
                    return Err(Failure::Wrong);
                }
            }
        }
        self.most_entries = most_entries;
        self.leaf = leaf;

        let mut n = FIRST_TIMED_LENGTH;
        loop {
            let timed = job(n, Board::square(8));
            let split = split(timed);
            let started = Instant::now();
            self.count(&*split)?;
            let seconds = started.elapsed().as_secs_f64();
            if seconds > TIMED_SECONDS {
                let quote = knight
                    .quote(timed, u64::MAX, Look::LAST)
                    .expect("doubling counts the knight");
                let speed = quote.price.cost.seconds / seconds;
                self.most_entries = self.most_entries.min((ENTRIES_PER_CORE * speed.max(1.0)) as u32);
                return Ok(speed);
            }
            n += 2;
        }
    }
}

/// A card that has passed its tests.
pub(crate) struct ReadyGpu {
    pub name: String,
    /// In reference cores.
    pub speed: f64,
    pub gpu: Mutex<Gpu>,
}

/// A card's part in one job.
#[derive(Clone, Copy)]
pub(crate) struct GpuShare<'a> {
    pub card: &'a ReadyGpu,
    /// The predicted seconds of this job that it does in a second.
    pub speed: f64,
    /// Whether the processor only audits it.
    pub is_alone: bool,
    /// How many times quicker than on the processor alone the job is.
    pub speedup: f64,
}

/// Tests put a faulty card in front of the real one.
#[cfg(test)]
pub(crate) type CardWrapper = Box<dyn Fn(Box<dyn Card>) -> Box<dyn Card> + Send + Sync>;

/// The choice of a device for one request, and the card once it is open.
#[derive(Default)]
pub(crate) struct Devices {
    choice: Device,
    card_memory: Option<u64>,
    process_memory: u64,
    threads: usize,
    is_double_checking: bool,
    opened: OnceLock<Result<ReadyGpu, String>>,
    /// What the card did wrong, once it is used no more.
    failure: OnceLock<String>,
    #[cfg(test)]
    pub wrapper: Option<CardWrapper>,
}

impl Devices {
    pub fn new(
        choice: Device,
        card_memory: Option<u64>,
        process_memory: u64,
        threads: usize,
        is_double_checking: bool,
    ) -> Self {
        Self {
            choice,
            card_memory,
            process_memory,
            threads,
            is_double_checking,
            ..Self::default()
        }
    }

    pub fn is_gpu_required(&self) -> bool {
        self.choice == Device::Gpu && self.failure.get().is_none()
    }

    /// Whether to look for a card now, for work that would take one core so long.
    pub fn is_worth_opening(&self, seconds: f64) -> bool {
        self.choice == Device::Auto
            && self.opened.get().is_none()
            && self.process_memory >= LEAST_MEMORY
            && seconds >= OPENING_SECONDS * self.threads as f64
    }

    /// The card, or why there is none.
    pub fn open(&self) -> &Result<ReadyGpu, String> {
        self.opened.get_or_init(|| {
            let software_memory = self.is_gpu_required().then_some(self.process_memory / 2);
            let Adapter {
                card,
                name,
                most_buffer_bytes,
            } = open_adapter(self.card_memory.unwrap_or(u64::MAX), software_memory)?;
            #[cfg(test)]
            let card = match &self.wrapper {
                Some(wrapper) => wrapper(card),
                None => card,
            };
            let most_entries =
                (most_buffer_bytes / BYTES_PER_ENTRY).clamp(LEAST_ENTRIES.into(), MOST_ENTRIES.into()) as u32;
            let mut gpu = Gpu {
                card,
                most_entries,
                leaf: LEAF_ENTRIES,
                work: Work::default(),
            };
            let speed = gpu
                .try_out()
                .map_err(|failure| self.give_up(&name, &failure).to_owned())?;
            Ok(ReadyGpu {
                name,
                speed,
                gpu: Mutex::new(gpu),
            })
        })
    }

    /// The open card's part in a job that would take one core so long, and that has this advantage on a GPU.
    pub(super) fn share(
        &self,
        seconds: f64,
        advantage: impl FnOnce() -> Option<f64>,
    ) -> Option<GpuShare<'_>> {
        let card = self
            .opened
            .get()?
            .as_ref()
            .ok()
            .filter(|_| self.failure.get().is_none())?;
        let threads = self.threads as f64;
        let speed = card.speed * advantage()?;
        let gain = speed / threads;
        let pays = gain >= LEAST_GAIN && seconds >= LEAST_JOB_SECONDS * threads;
        // A count that is all the GPU's is other code to one that is all the processor's.
        let is_alone = self.is_gpu_required() || self.is_double_checking && gain >= 1.0 / LEAST_GAIN;
        let speedup = if is_alone { gain } else { gain + 1.0 };
        (pays || self.is_gpu_required()).then_some(GpuShare {
            card,
            speed,
            is_alone,
            speedup,
        })
    }

    /// What the default would have with a real card of this speed, on two threads.
    #[cfg(all(test, feature = "gpu"))]
    pub fn with_card_of_speed(speed: f64) -> Self {
        let mut devices = Self::new(Device::Gpu, None, u64::MAX, 2, false);
        devices.open();
        devices.opened.get_mut().unwrap().as_mut().unwrap().speed = speed;
        Self {
            choice: Device::Auto,
            ..devices
        }
    }

    /// Uses the card no more. Returns the reason, in words.
    pub fn give_up(&self, name: &str, failure: &Failure) -> &str {
        self.failure.get_or_init(|| format!("the GPU, {name}, {failure}"))
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }
}

#[cfg(not(feature = "gpu"))]
fn open_adapter(_memory: u64, _software_memory: Option<u64>) -> Result<Adapter, String> {
    Err("this build has no `gpu` feature".into())
}
