//! Whole runs with a card that goes wrong once it has passed its trial, or before.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::engine::{Buffer, Card, CountedOn, Device, Devices, Failure, Kernel};
use crate::run::{Event, Options, Session};
use crate::table::Quantity;
use crate::{Board, Counter, Engine, Problem, Request};

#[derive(Clone, Copy)]
enum Fault {
    Lost,
    /// No buffer may be larger than so many bytes.
    SmallMemory(u64),
    FlippedBit,
}

struct FaultyCard {
    card: Box<dyn Card>,
    fault: Fault,
    /// How many more times it gives its sums before it goes wrong.
    sound_reads: Arc<AtomicUsize>,
}

impl Card for FaultyCard {
    fn reserve(&mut self, buffer: Buffer, bytes: u64) -> Result<(), Failure> {
        match self.fault {
            Fault::SmallMemory(most) if bytes > most && self.sound_reads.load(Relaxed) == 0 => {
                Err(Failure::OutOfMemory)
            }
            _ => self.card.reserve(buffer, bytes),
        }
    }

    fn release(&mut self) {
        self.card.release();
    }

    fn swap(&mut self, a: Buffer, b: Buffer) {
        self.card.swap(a, b);
    }

    fn write(&mut self, buffer: Buffer, first: usize, words: &[u32]) -> Result<(), Failure> {
        self.card.write(buffer, first, words)
    }

    fn zero(&mut self, buffer: Buffer, words: Range<usize>) -> Result<(), Failure> {
        self.card.zero(buffer, words)
    }

    fn run(
        &mut self,
        kernel: Kernel<'_>,
        groups: u32,
        arguments: &[u32],
        buffers: &[Buffer],
    ) -> Result<(), Failure> {
        self.card.run(kernel, groups, arguments, buffers)
    }

    fn read(&mut self, buffer: Buffer, words: usize) -> Result<Vec<u32>, Failure> {
        let mut values = self.card.read(buffer, words)?;
        if buffer.0 != "sums"
            || self
                .sound_reads
                .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1))
                .is_ok()
        {
            return Ok(values);
        }
        match self.fault {
            Fault::Lost => return Err(Failure::Lost("unplugged".into())),
            // The lowest word of every sum, so that whichever unit is audited is wrong.
            Fault::FlippedBit => values
                .iter_mut()
                .step_by(5)
                .zip(0..)
                .for_each(|(word, at)| *word = word.wrapping_add(at * at)),
            Fault::SmallMemory(_) => {}
        }
        Ok(values)
    }
}

fn faulty_devices(fault: Fault, sound_reads: &Arc<AtomicUsize>) -> Devices {
    let mut devices = Devices::new(Device::Gpu, None, u64::MAX, 2, false);
    let sound_reads = Arc::clone(sound_reads);
    devices.wrapper = Some(Box::new(move |card| {
        Box::new(FaultyCard {
            card,
            fault,
            sound_reads: Arc::clone(&sound_reads),
        })
    }));
    devices
}

/// Counts a cell into a folder, and compares it with the processor's own count.
fn device_that_counts(session: &Session, n: u64, board: Board) -> CountedOn {
    let cell = Quantity::Cell { n, board };
    let dir = tempfile::tempdir().unwrap();
    let request = Request::for_quantities(session.problem(), [cell]);
    let folder = session.fill(&request, dir.path()).unwrap().folder;
    let expected = Counter::default().engine(Engine::Doubling).count(n, board);
    assert_eq!(folder.counted(cell), expected.unwrap());
    folder.ledger.findings()[0].device
}

/// Fills a folder with one cell, and checks it. Returns what counted it, and the warnings.
fn run_with(fault: Fault, sound_batches: usize) -> (CountedOn, String) {
    let warnings = Arc::new(Mutex::new(String::new()));
    let heard = Arc::clone(&warnings);
    let observer = move |event: Event<'_>| {
        if let Event::Warning(warning) = event {
            heard.lock().push_str(warning);
        }
    };
    let problem = Problem::default();
    let options = Options {
        observer: Some(Arc::new(observer)),
        ..Options::default()
    };
    let mut session = Session::new(&problem, &options).unwrap();
    let sound_reads = Arc::new(AtomicUsize::new(usize::MAX));
    session.context.devices = faulty_devices(fault, &sound_reads);
    assert_eq!(session.context.devices.open().as_ref().err(), None);
    sound_reads.store(sound_batches, Relaxed);

    let device = device_that_counts(&session, 19, Board::square(6));
    (device, warnings.lock().clone())
}

#[test]
fn the_processor_carries_on_from_a_card_that_is_lost() {
    let (device, warning) = run_with(Fault::Lost, 1);
    assert_eq!(device, CountedOn::Both);
    assert!(
        warning.ends_with("was lost (unplugged); the processor carries on"),
        "{warning}"
    );
}

#[test]
fn a_card_with_little_memory_gets_shorter_lists_and_one_with_none_is_left() {
    assert_eq!(
        run_with(Fault::SmallMemory(400_000), 0),
        (CountedOn::Gpu, String::new())
    );
    let (device, warning) = run_with(Fault::SmallMemory(100), 0);
    assert_eq!(device, CountedOn::Processor);
    assert!(warning.contains("is out of memory"), "{warning}");
}

#[test]
fn an_audit_throws_out_all_the_units_of_a_card_that_miscounts() {
    let (device, warning) = run_with(Fault::FlippedBit, 0);
    assert_eq!(device, CountedOn::Processor);
    assert!(
        warning.contains("gave another count than the processor"),
        "{warning}"
    );
}

#[test]
fn a_card_that_miscounts_its_trial_is_never_used() {
    let devices = faulty_devices(Fault::FlippedBit, &Arc::default());
    assert!(
        devices
            .open()
            .as_ref()
            .is_err_and(|reason| reason.contains("gave another count"))
    );
}

fn session_with_card_of_speed(speed: f64, options: Options) -> Session {
    let mut session = Session::new(
        &Problem::default(),
        &Options {
            threads: Some(2),
            ..options
        },
    )
    .unwrap();
    session.context.devices = Devices::with_card_of_speed(speed);
    session
}

#[test]
fn by_default_the_processor_works_beside_the_card() {
    let session = session_with_card_of_speed(
        1.0,
        Options {
            engine: Engine::Doubling,
            ..Options::default()
        },
    );
    assert_eq!(
        device_that_counts(&session, 20, Board::square(8)),
        CountedOn::Both
    );
}

#[test]
fn a_night_with_a_fast_card_takes_cells_on_it_and_gets_further() {
    let options = || Options {
        threads: Some(2),
        time_limit: Some((Duration::from_secs(8 * 3600), Instant::now())),
        ..Options::default()
    };
    let request = Request {
        extend: true,
        ..Request::default()
    };
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/knight");
    let with_card = session_with_card_of_speed(100.0, options())
        .forecast(&request, Some(&shipped))
        .unwrap();
    assert!(
        with_card.jobs[..with_card.jobs_in_time]
            .iter()
            .any(|job| job.device == "gpu"),
        "{with_card:#?}"
    );
    // Antidiagonal 35 ends at term 630. Two cores alone do not get there.
    assert!(with_card.terms + with_card.new_terms >= 630, "{with_card:#?}");
}
