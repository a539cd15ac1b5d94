//! Journals: one line for each finished unit of an unfinished job.
//!
//! The first line names the format, the piece, the job and its layout of units. Every record's
//! checksum covers that line too, so a record passes only in the journal that it was written for.
//! A record that does not pass is never used; its unit is simply counted again.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use num_bigint::BigInt;

use super::{disk, manifest};
use crate::board::Piece;
use crate::error::{Error, Result};

pub(super) const DIR: &str = "journal";
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// A finished unit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub unit: u32,
    /// Processor time, as predicted for the reference core and as taken.
    pub predicted_micros: u64,
    pub micros: u64,
    pub partial: Vec<(u32, BigInt)>,
}

impl Record {
    fn encode(&self) -> String {
        let mut line = format!("{} {} {}", self.unit, self.predicted_micros, self.micros);
        for (index, value) in &self.partial {
            write!(line, " {index}:{value}").expect("writing to memory does not fail");
        }
        line
    }

    fn decode(payload: &str) -> Option<Self> {
        let mut words = payload.split(' ');
        let (unit, predicted_micros, micros) =
            (words.next()?.parse().ok()?, words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        let component = |word: &str| {
            word.split_once(':').and_then(|(index, value)| Some((index.parse().ok()?, value.parse().ok()?)))
        };
        Some(Self { unit, predicted_micros, micros, partial: words.map(component).collect::<Option<_>>()? })
    }
}

/// Which journal: the job's name and the checksum of its layout.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub piece: &'a Piece,
    pub job: &'a str,
    pub layout: u32,
}

impl Key<'_> {
    fn path(self, dir: &Path) -> PathBuf {
        dir.join(DIR).join(format!("{}.{:08x}.log", self.job, self.layout))
    }

    fn header(self) -> String {
        format!(
            "chesswalk-journal {} job={} layout={:08x}",
            manifest::context(self.piece),
            self.job,
            self.layout
        )
    }
}

/// What could be read of a journal.
#[derive(Default)]
pub(crate) struct Contents {
    pub records: Vec<Record>,
    /// What could not, in words.
    pub problems: Vec<String>,
    foreign: bool,
}

pub(crate) fn read(dir: &Path, key: Key<'_>) -> Result<Contents> {
    let (path, header) = (key.path(dir), key.header());
    let bytes = disk::read_if_present(&path)?.unwrap_or_default();
    let mut contents = Contents::default();
    for (line, number) in disk::lines(&bytes).zip(1..) {
        let problem = match disk::unseal("", line) {
            Some(own) if own == header => continue,
            Some(_) if number == 1 => {
                let problem = format!(
                    "{} is from another piece, layout or format version, and is not used",
                    path.display()
                );
                return Ok(Contents { records: Vec::new(), problems: vec![problem], foreign: true });
            }
            _ => match disk::unseal(&header, line).and_then(Record::decode) {
                Some(record) => {
                    contents.records.push(record);
                    continue;
                }
                None if line.ends_with(b"\n") => "is damaged, and is not used",
                None => "was cut short, and is dropped",
            },
        };
        contents
            .problems
            .push(format!("{}: line {number} {problem}; what it held is counted again", path.display()));
    }
    Ok(contents)
}

/// The layouts for which a job has a journal in the folder.
pub(crate) fn layouts(dir: &Path, job: &str) -> Vec<u32> {
    let layout = |entry: fs::DirEntry| {
        let name = entry.file_name();
        u32::from_str_radix(name.to_str()?.strip_prefix(job)?.strip_prefix('.')?.strip_suffix(".log")?, 16)
            .ok()
    };
    fs::read_dir(dir.join(DIR)).into_iter().flatten().flatten().filter_map(layout).collect()
}

/// Removes a finished job's journals. One that stays behind is harmless.
pub(crate) fn discard(dir: &Path, piece: &Piece, job: &str) {
    for layout in layouts(dir, job) {
        let _ = fs::remove_file(Key { piece, job, layout }.path(dir));
    }
}

/// A journal, open for appending. The caller holds the folder's lock.
pub(crate) struct Journal {
    path: PathBuf,
    header: String,
    file: File,
    /// When the oldest record that is not on the disk yet was written.
    unsynced: Option<Instant>,
}

impl Journal {
    /// Opens a journal, first rewriting it without whatever could not be read.
    pub fn open(dir: &Path, key: Key<'_>) -> Result<(Self, Contents)> {
        let (path, header) = (key.path(dir), key.header());
        let mut contents = read(dir, key)?;
        if contents.foreign {
            let aside = path.with_extension("foreign");
            fs::rename(&path, &aside).map_err(Error::writing(&aside))?;
        }
        if contents.records.is_empty() || !contents.problems.is_empty() {
            let records = contents.records.iter().map(|record| disk::seal(&header, &record.encode()));
            fs::create_dir_all(dir.join(DIR)).map_err(Error::writing(&path))?;
            disk::replace(
                &path,
                std::iter::once(disk::seal("", &header)).chain(records).collect::<String>().as_bytes(),
            )?;
        }
        if layouts(dir, key.job).iter().any(|&layout| layout != key.layout) {
            contents
                .problems
                .push(format!("a journal of {} has another layout of units, and is not used", key.job));
        }
        let file = File::options().append(true).open(&path).map_err(Error::writing(&path))?;
        Ok((Self { path, header, file, unsynced: None }, contents))
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        self.unsynced.get_or_insert_with(Instant::now);
        self.file
            .write_all(disk::seal(&self.header, &record.encode()).as_bytes())
            .map_err(Error::writing(&self.path))
    }

    pub fn sync_if_due(&mut self) -> Result<()> {
        if self.unsynced.is_some_and(|since| since.elapsed() >= SYNC_EVERY) { self.sync() } else { Ok(()) }
    }

    pub fn sync(&mut self) -> Result<()> {
        self.unsynced = None;
        self.file.sync_data().map_err(Error::writing(&self.path))
    }
}
