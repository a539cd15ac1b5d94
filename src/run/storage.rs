//! Where finished work goes: a folder with its journals, or only memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::Session;
use crate::engine::{CountedOn, Inconsistent, Job, Layout, Partial, Split, SplitTerms, Unit};
use crate::error::{Error, Result};
use crate::ledger::{Finding, Ledger};
use crate::plan::PricedJob;
use crate::store::LockedFolder;
use crate::store::journal::{Begun, Header, Journal, Record, Saved};
use crate::table::Knowledge;

/// Saving rewrites the whole ledger, so among many short jobs it waits this many times as long as it last took.
const WAIT_PER_SAVING: u32 = 4;

/// How a job's units are made.
pub(super) struct Splitter<'a> {
    pub session: &'a Session,
    /// The memory that the job was planned for.
    pub memory: u64,
    pub known: &'a Knowledge,
}

impl Splitter<'_> {
    pub fn split(&self, job: Job, saved: Option<&Layout>) -> Result<Box<dyn Split>> {
        let split = self.session.context.split(
            job,
            SplitTerms {
                memory: self.memory,
                saved,
                known: self.known,
            },
        );
        split.map_err(|reason| Error::limit(format!("{job} is not possible: {reason}")))
    }
}

pub(super) trait Storage: Sync {
    fn ledger(&self) -> &Ledger;

    /// The folder, if the work is saved.
    fn dir(&self) -> Option<&Path> {
        None
    }

    /// The journals of unfinished jobs.
    fn journals(&self) -> &[Saved] {
        &[]
    }

    /// Splits a job, and gathers its units that are done.
    fn open(&self, job: Job, splitter: &Splitter<'_>) -> Result<OpenJob>;

    /// Keeps a job's answer.
    fn record(&mut self, open: OpenJob, finding: Finding) -> Result<()>;

    /// Saves the answers that `record` has put off saving.
    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}

/// The same job, less the work that journals hold.
pub(super) fn with_saved_work(priced: PricedJob, journals: &[Saved]) -> PricedJob {
    let own = journals.iter().filter(|saved| saved.bears_on(priced.job));
    PricedJob {
        saved_seconds: own.fold(0.0, |sum, saved| sum + saved.predicted_seconds()),
        ..priced
    }
}

/// A job's finished units by their numbers, from wherever they come, so that each is added once.
type Records = BTreeMap<u32, Record>;

/// A job in hand.
pub(super) struct OpenJob {
    pub job: Job,
    pub split: Box<dyn Split>,
    pub records: Records,
    /// The checkpoints that earlier runs left, by unit. They are used once.
    pub begun: BTreeMap<u32, Begun>,
    pub journal: Option<Journal>,
}

impl OpenJob {
    /// Makes the journal hold just the records of the sum.
    pub fn rewrite(&mut self) -> Result<()> {
        self.journal
            .as_mut()
            .map_or(Ok(()), |journal| journal.rewrite(self.records.values()))
    }

    pub fn lacks(&self, unit: &Unit) -> bool {
        !self.records.contains_key(&unit.id)
    }

    /// For a job that has all its units. It may have saved passes that it no longer needs.
    pub fn finding(&self) -> Result<Finding, Inconsistent> {
        let records = Vec::from_iter(self.split.units().iter().map(|unit| &self.records[&unit.id]));
        let sum = Partial::of(records.iter().flat_map(|record| &record.partial));
        let micros = records.iter().map(|record| record.micros);
        let devices = records.iter().map(|record| record.device);
        let device = devices.reduce(|a, b| if a == b { a } else { CountedOn::Both });
        Ok(Finding {
            job: self.job,
            version: env!("CARGO_PKG_VERSION").into(),
            milliseconds: micros.fold(0, u64::saturating_add) / 1000,
            answer: self.split.finish(&sum)?,
            device: device.unwrap_or_default(),
            layout: self.split.fingerprints(),
            later: Default::default(),
        })
    }
}

impl Storage for Ledger {
    fn ledger(&self) -> &Ledger {
        self
    }

    fn open(&self, job: Job, splitter: &Splitter<'_>) -> Result<OpenJob> {
        Ok(OpenJob {
            job,
            split: splitter.split(job, None)?,
            records: Records::new(),
            begun: BTreeMap::new(),
            journal: None,
        })
    }

    fn record(&mut self, _: OpenJob, finding: Finding) -> Result<()> {
        self.add(finding);
        self.require_agreement()
    }
}

/// A folder, with the journals of unfinished jobs: its own, and in a merge the other folders'.
pub(super) struct Journalled {
    pub locked: LockedFolder,
    pub journals: Vec<Saved>,
    /// The jobs whose answers are not in the ledger's file yet, each with the journal that has all its units.
    unsaved: Vec<(Job, Option<PathBuf>)>,
    /// Until then, a finished job does not rewrite that file.
    next_save: Instant,
}

/// Journals that divide a job into the same units.
struct SavedSplit<'a> {
    split: Box<dyn Split>,
    journals: Vec<&'a Saved>,
}

impl Journalled {
    pub fn new(locked: LockedFolder) -> Result<Self> {
        let mut journals = locked.folder.journals()?;
        // A crash may have come between saving a finding and removing its journal.
        journals
            .extract_if(.., |saved| {
                saved.job().is_some_and(|job| locked.folder.ledger.has(job))
            })
            .for_each(Saved::discard);
        Ok(Self {
            locked,
            journals,
            unsaved: Vec::new(),
            next_save: Instant::now(),
        })
    }

    /// The ways in which the journals divide a job, the one with the most work last.
    fn divisions(&self, job: Job, splitter: &Splitter<'_>) -> Vec<SavedSplit<'_>> {
        let mut divisions: Vec<SavedSplit<'_>> = Vec::new();
        for saved in self.journals.iter().filter(|saved| saved.bears_on(job)) {
            for problem in &saved.problems {
                splitter.session.warn(problem);
            }
            let Some(header) = saved.header.as_ref().filter(|_| saved.has_work()) else {
                continue;
            };
            let has_its_layout = |other: &&Saved| {
                other
                    .header
                    .as_ref()
                    .is_some_and(|other| other.layout == header.layout)
            };
            if let Some(same) = divisions
                .iter_mut()
                .find(|division| division.journals.iter().any(has_its_layout))
            {
                same.journals.push(saved);
                continue;
            }
            match splitter.split(job, Some(&header.layout)) {
                Err(reason) => splitter.session.warn(&format!(
                    "{} is kept but not used: {reason}",
                    saved.path.display()
                )),
                Ok(split) => {
                    match divisions
                        .iter_mut()
                        .find(|division| division.split.layout() == split.layout())
                    {
                        Some(same) => same.journals.push(saved),
                        None => divisions.push(SavedSplit {
                            split,
                            journals: vec![saved],
                        }),
                    }
                }
            }
        }
        let work = |division: &SavedSplit<'_>| {
            let records = division.journals.iter().flat_map(|saved| &saved.records);
            let begun = division.journals.iter().flat_map(|saved| saved.begun.values());
            records
                .map(|record| record.predicted_micros)
                .chain(begun.map(|begun| begun.predicted_micros))
                .map(|micros| u128::from(micros) + 1)
                .sum::<u128>()
        };
        divisions.sort_by_key(work);
        divisions
    }
}

impl Storage for Journalled {
    fn ledger(&self) -> &Ledger {
        &self.locked.folder.ledger
    }

    fn dir(&self) -> Option<&Path> {
        Some(&self.locked.folder.dir)
    }

    fn journals(&self) -> &[Saved] {
        &self.journals
    }

    /// The job is split as the journals with the most work have it, and their units go into its own.
    fn open(&self, job: Job, splitter: &Splitter<'_>) -> Result<OpenJob> {
        let dir = &self.locked.folder.dir;
        let mut divisions = self.divisions(job, splitter);
        let SavedSplit {
            split,
            journals: used,
        } = match divisions.pop() {
            Some(division) => division,
            None => SavedSplit {
                split: splitter.split(job, None)?,
                journals: Vec::new(),
            },
        };
        for saved in divisions.iter().flat_map(|division| &division.journals) {
            splitter.session.warn(&format!(
                "{} divides {job} into other units than the larger part does; it is kept but not used",
                saved.path.display()
            ));
        }
        let records = gather(splitter.session, job, &used, dir)?;
        let begun = furthest_checkpoints(&used);
        let header = Header {
            job,
            units: Some(split.units().len()),
            layout: split.layout(),
        };
        let journal = Journal::create(&self.locked, &header, records.values(), begun.values())?;
        let replaced = used
            .iter()
            .filter(|saved| saved.is_in(dir) && saved.path != journal.path);
        replaced.for_each(|&saved| saved.clone().discard());
        Ok(OpenJob {
            job,
            split,
            records,
            begun,
            journal: Some(journal),
        })
    }

    fn record(&mut self, open: OpenJob, finding: Finding) -> Result<()> {
        let ledger = &mut self.locked.folder.ledger;
        ledger.add(finding);
        self.unsaved
            .push((open.job, open.journal.map(|journal| journal.path)));
        if Instant::now() < self.next_save && ledger.disputes().is_empty() {
            return Ok(());
        }
        self.flush()
    }

    /// A job's journals go only once the ledger has its answer.
    fn flush(&mut self) -> Result<()> {
        if self.unsaved.is_empty() {
            return Ok(());
        }
        let started = Instant::now();
        let outcome = self.locked.record([]);
        self.next_save = Instant::now() + WAIT_PER_SAVING * started.elapsed();
        let unsaved = std::mem::take(&mut self.unsaved);
        if outcome.is_ok() || !self.locked.folder.ledger.disputes().is_empty() {
            for (job, path) in unsaved {
                let spent = self.journals.extract_if(.., |saved| saved.job() == Some(job));
                spent
                    .filter(|saved| saved.is_in(&self.locked.folder.dir))
                    .for_each(Saved::discard);
                // A journal that stays behind is harmless.
                path.map(std::fs::remove_file);
            }
        }
        outcome
    }
}

fn furthest_checkpoints(journals: &[&Saved]) -> BTreeMap<u32, Begun> {
    let mut all: Vec<&Begun> = journals.iter().flat_map(|saved| saved.begun.values()).collect();
    all.sort_by_key(|begun| begun.predicted_micros);
    let mut furthest = BTreeMap::new();
    for begun in all {
        furthest.insert(begun.unit, begun.clone());
    }
    furthest
}

/// The units of some journals. Of two records that disagree, either may be wrong: within the folder
/// the unit is counted again, and across folders that is an error.
fn gather(session: &Session, job: Job, journals: &[&Saved], dir: &Path) -> Result<Records> {
    let mut records = Records::new();
    let mut doubtful = Vec::new();
    for (saved, record) in journals
        .iter()
        .flat_map(|saved| saved.records.iter().map(move |record| (saved, record)))
    {
        let earlier = records.insert(record.unit, record.clone());
        if earlier.is_some_and(|earlier| earlier.partial != record.partial) {
            let mismatch = format!(
                "{}: MISMATCH: two records of unit {} of {job} disagree",
                saved.path.display(),
                record.unit
            );
            if !saved.is_in(dir) {
                return Err(Error::failed(mismatch));
            }
            session.warn(&format!("{mismatch}; it is counted again"));
            doubtful.push(record.unit);
        }
    }
    records.retain(|unit, _| !doubtful.contains(unit));
    Ok(records)
}
