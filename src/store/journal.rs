//! Journals: one line for each finished unit of an unfinished job, and checkpoints within long units.
//!
//! The first line names the format and the problem, and gives the job and what each of its units
//! stands for, so a journal needs nothing else to be used. Every record's checksum covers that line
//! too, so a record passes only in the journal that it was written for. A record that does not pass
//! is never used; its unit is simply counted again.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::lock::Claim;
pub(crate) use super::records::{Begun, Header, Record};
use super::{FORMAT, JOURNAL_DIR, LockedFolder, disk, manifest, migration, spelling};
use crate::board::Problem;
use crate::engine::{CountedOn, Job};
use crate::error::{Error, Result};

const SYNC_EVERY: Duration = Duration::from_secs(2);

fn header_prefix(context: &str) -> String {
    format!("chesswalk-journal {context} ")
}

fn seconds(micros: impl Iterator<Item = u64>) -> f64 {
    micros.map(|micros| micros as f64 / 1e6).sum()
}

/// One message for all the damaged lines of a journal, which may be thousands.
fn describe_damage(path: &Path, lines: &[usize]) -> Option<String> {
    let damage = match lines {
        [] => return None,
        [only] => format!("line {only} is damaged, and is not used; what it held"),
        [first, .., last] => format!(
            "each of {} lines between {first} and {last} is damaged, and is not used; what they held",
            lines.len()
        ),
    };
    Some(format!("{}: {damage} is counted again", path.display()))
}

/// What could be read of a journal.
#[derive(Clone, Default)]
pub(crate) struct Saved {
    pub path: PathBuf,
    /// None if the first line is damaged, or is not for this folder.
    pub header: Option<Header>,
    pub records: Vec<Record>,
    /// The last checkpoint of each unit that is not finished.
    pub begun: BTreeMap<u32, Begun>,
    /// What could not be read, in words.
    pub problems: Vec<String>,
}

impl Saved {
    fn read(path: PathBuf, problem: &Problem) -> Result<Self> {
        let text = disk::text_if_present(&path)?.unwrap_or_default();
        let mut saved = Self {
            path,
            ..Self::default()
        };
        let mut context = "";
        let mut damaged_lines = Vec::new();
        for (number, line) in disk::lines(&text) {
            match disk::unseal(context, line) {
                Some(payload) if context.is_empty() => {
                    let json = payload.strip_prefix(&header_prefix(&manifest::context(problem, FORMAT)));
                    saved.header = json
                        .and_then(|json| serde_json::from_str(json).ok())
                        .or_else(|| migration::journal_header(payload, problem));
                    context = payload;
                    if saved.header.is_none() {
                        saved.problems.push(format!(
                            "{} is from another piece, layout or format version, and is not used",
                            saved.path.display()
                        ));
                    }
                }
                payload => match (payload.and_then(Record::decode), payload.and_then(Begun::decode)) {
                    (Some(record), _) => saved.records.push(record),
                    (_, Some(begun)) => saved.begun.extend([(begun.unit, begun)]),
                    (None, None) if line.ends_with('\n') => damaged_lines.push(number),
                    (None, None) => saved.problems.push(format!(
                        "{}: line {number} was cut short, and is dropped; what it held is counted again",
                        saved.path.display()
                    )),
                },
            }
            if saved.header.is_none() {
                break;
            }
        }
        saved
            .problems
            .extend(describe_damage(&saved.path, &damaged_lines));
        for record in &saved.records {
            saved.begun.remove(&record.unit);
        }
        Ok(saved)
    }

    pub fn has_work(&self) -> bool {
        !self.records.is_empty() || !self.begun.is_empty()
    }

    pub fn job(&self) -> Option<Job> {
        self.header.as_ref().map(|header| header.job)
    }

    /// Whether it is of a job's units or, if it cannot be read, has the name that such a journal would.
    pub fn bears_on(&self, job: Job) -> bool {
        let is_named = || {
            self.path.file_name().is_some_and(|name| {
                name.to_string_lossy()
                    .starts_with(&(spelling::file_name(job) + "."))
            })
        };
        self.job().map_or_else(is_named, |own| own == job)
    }

    pub fn is_in(&self, dir: &Path) -> bool {
        self.path
            .parent()
            .and_then(|parent| fs::canonicalize(parent).ok())
            == fs::canonicalize(dir.join(JOURNAL_DIR)).ok()
    }

    /// The work in it, on the reference core.
    pub fn predicted_seconds(&self) -> f64 {
        let finished = self.records.iter().map(|record| record.predicted_micros);
        seconds(finished.chain(self.begun.values().map(|begun| begun.predicted_micros)))
    }

    /// The seconds that a device took for each predicted second, if it has taken more than so many.
    pub fn pace(&self, device: CountedOn, least_seconds: f64) -> Option<f64> {
        let finished = self.records.iter().filter(|record| record.device == device);
        let begun = self.begun.values().filter(|_| device.is_processor());
        let times = finished
            .map(|record| (record.micros, record.predicted_micros))
            .chain(begun.map(|begun| (begun.micros, begun.predicted_micros)));
        let taken = seconds(times.clone().map(|(taken, _)| taken));
        let predicted = seconds(times.map(|(_, predicted)| predicted));
        (taken > least_seconds && predicted > 0.0).then(|| taken / predicted)
    }

    /// Removes a journal whose work is kept elsewhere. One that stays behind is harmless.
    pub fn discard(self) {
        let _ = fs::remove_file(self.path);
    }
}

pub(super) fn read_all(dir: &Path, problem: &Problem) -> Result<Vec<Saved>> {
    let dir = dir.join(JOURNAL_DIR);
    let entries = match fs::read_dir(&dir) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.and_then(|entries| {
            entries
                .map(|entry| Ok(entry?.path()))
                .collect::<Result<Vec<_>, _>>()
        }),
    };
    let mut paths = entries.map_err(Error::reading(&dir))?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "log"));
    paths.sort();
    paths.into_iter().map(|path| Saved::read(path, problem)).collect()
}

/// A journal, open for appending. The caller holds the folder's lock.
pub(crate) struct Journal {
    pub path: PathBuf,
    header: String,
    file: File,
    claim: Claim,
    /// When the oldest record that is not on the disk yet was written.
    unsynced: Option<Instant>,
}

impl Journal {
    /// Writes a journal with these records and checkpoints. A file of its name that could not be read is set aside.
    pub fn create<'a>(
        locked: &LockedFolder,
        header: &Header,
        records: impl Iterator<Item = &'a Record>,
        begun: impl Iterator<Item = &'a Begun>,
    ) -> Result<Self> {
        let (dir, problem) = (&locked.folder.dir, locked.folder.problem());
        let claim = locked.claim().clone();
        claim.confirm()?;
        let layout = crc32fast::hash(&serde_json::to_vec(&header.layout).expect("a layout is plain data"));
        disk::create_dir(&dir.join(JOURNAL_DIR))?;
        let path = dir
            .join(JOURNAL_DIR)
            .join(format!("{}.{layout:08x}.log", spelling::file_name(header.job)));
        if path.exists() && Saved::read(path.clone(), problem)?.header.is_none() {
            let aside = path.with_extension("foreign");
            fs::rename(&path, &aside).map_err(Error::writing(&aside))?;
        }
        let header =
            header_prefix(&locked.context) + &serde_json::to_string(header).expect("a header is plain data");
        Ok(Self {
            file: Self::write(
                &path,
                &header,
                records.map(Record::encode).chain(begun.map(Begun::encode)),
            )?,
            path,
            header,
            claim,
            unsynced: None,
        })
    }

    fn write(path: &Path, header: &str, payloads: impl Iterator<Item = String>) -> Result<File> {
        let lines = std::iter::once(disk::seal("", header))
            .chain(payloads.map(|payload| disk::seal(header, &payload)));
        disk::replace(path, lines.collect::<String>().as_bytes())?;
        File::options()
            .append(true)
            .open(path)
            .map_err(Error::writing(path))
    }

    /// Replaces its records.
    pub fn rewrite<'a>(&mut self, records: impl Iterator<Item = &'a Record>) -> Result<()> {
        self.claim.confirm()?;
        Self::write(&self.path, &self.header, records.map(Record::encode)).map(|file| self.file = file)
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        self.append_line(&record.encode())
    }

    pub fn append_checkpoint(&mut self, begun: &Begun) -> Result<()> {
        self.append_line(&begun.encode())
    }

    fn append_line(&mut self, payload: &str) -> Result<()> {
        self.unsynced.get_or_insert_with(Instant::now);
        self.file
            .write_all(disk::seal(&self.header, payload).as_bytes())
            .map_err(Error::writing(&self.path))
    }

    pub fn sync_if_due(&mut self) -> Result<()> {
        if self.unsynced.is_some_and(|since| since.elapsed() >= SYNC_EVERY) {
            self.sync()
        } else {
            Ok(())
        }
    }

    pub fn sync(&mut self) -> Result<()> {
        self.unsynced.take().map_or(Ok(()), |_| {
            disk::synced(self.file.sync_data()).map_err(Error::writing(&self.path))
        })
    }
}
