//! Where finished work goes: a folder with its journals, or only memory.

use std::path::Path;

use super::sum::UnitSum;
use crate::engine::{self, Layout, Split};
use crate::error::{Error, Result, warn};
use crate::store::journal::{Header, Journal, Saved};
use crate::store::{Folder, LockedFolder};
use crate::table::{Finding, Job, Knowledge, Ledger};

pub(super) enum Store {
    Memory(Ledger),
    /// With the journals that bear on unfinished jobs: its own, and in a merge the other folders'.
    Folder(LockedFolder, Vec<Saved>),
}

/// A job in hand.
pub(super) struct OpenJob {
    pub job: Job,
    pub split: Box<dyn Split>,
    pub sum: UnitSum,
    pub journal: Option<Journal>,
}

impl OpenJob {
    /// Makes the journal hold just the records of the sum.
    pub fn rewrite(&mut self) -> Result<()> {
        self.journal.as_mut().map_or(Ok(()), |journal| journal.rewrite(self.sum.records()))
    }
}

pub(super) fn split(
    known: &Knowledge,
    job: Job,
    memory: u64,
    saved: Option<&Layout>,
) -> Result<Box<dyn Split>> {
    engine::split(known, job, memory, saved)
        .map_err(|reason| Error::input(format!("{job} is not possible: {reason}")))
}

/// The units of a saved journal.
fn restore(known: &Knowledge, job: Job, memory: u64, header: &Header) -> Result<Box<dyn Split>> {
    let layout = serde_json::from_value(header.layout.clone())
        .map_err(|_| Error::input("its units are from a newer chesswalk"))?;
    split(known, job, memory, Some(&layout))
}

impl Store {
    pub fn of(locked: LockedFolder) -> Result<Self> {
        let mut journals = locked.folder.journals()?;
        // A crash may have come between saving a finding and removing its journal.
        journals
            .extract_if(.., |saved| saved.job().is_some_and(|job| locked.folder.ledger.has(job)))
            .for_each(Saved::discard);
        Ok(Self::Folder(locked, journals))
    }

    pub fn ledger(&self) -> &Ledger {
        match self {
            Self::Memory(ledger) => ledger,
            Self::Folder(locked, _) => &locked.folder.ledger,
        }
    }

    pub fn dir(&self) -> Option<&Path> {
        match self {
            Self::Memory(_) => None,
            Self::Folder(locked, _) => Some(&locked.folder.dir),
        }
    }

    /// The jobs that have journals.
    pub fn begun(&self) -> Vec<Job> {
        match self {
            Self::Memory(_) => Vec::new(),
            Self::Folder(_, journals) => journals.iter().filter_map(Saved::job).collect(),
        }
    }

    /// For a store that was made from a folder.
    pub fn locked(&mut self) -> &mut LockedFolder {
        match self {
            Self::Memory(_) => unreachable!("only `run` and `merge` ask, and they have a folder"),
            Self::Folder(locked, _) => locked,
        }
    }

    pub fn into_folder(self) -> Folder {
        match self {
            Self::Memory(_) => unreachable!("only `run` and `merge` ask, and they have a folder"),
            Self::Folder(locked, _) => locked.folder,
        }
    }

    /// Splits a job as the journals with the most work have it, and gathers their units in its own.
    /// It takes as `known` what is given, or else the ledger.
    pub fn open(&self, job: Job, known: Option<&Knowledge>, memory: u64) -> Result<OpenJob> {
        let known = known.unwrap_or(self.ledger().known());
        let Self::Folder(locked, journals) = self else {
            return Ok(OpenJob {
                job,
                split: split(known, job, memory, None)?,
                sum: UnitSum::default(),
                journal: None,
            });
        };
        let (dir, problem) = (&locked.folder.dir, locked.folder.problem());
        let mut layouts: Vec<(Box<dyn Split>, Vec<&Saved>)> = Vec::new();
        for saved in journals.iter().filter(|saved| saved.bears_on(job)) {
            saved.problems.iter().for_each(|problem| warn(problem));
            let Some(header) = saved.header.as_ref().filter(|_| !saved.records.is_empty()) else { continue };
            let is_same =
                |other: &&Saved| other.header.as_ref().is_some_and(|other| other.layout == header.layout);
            if let Some((_, same)) = layouts.iter_mut().find(|(_, same)| same.iter().any(is_same)) {
                same.push(saved);
                continue;
            }
            match restore(known, job, memory, header) {
                Err(reason) => warn(&format!("{} is kept but not used: {reason}", saved.path.display())),
                Ok(split) => match layouts.iter_mut().find(|(other, _)| other.layout() == split.layout()) {
                    Some((_, same)) => same.push(saved),
                    None => layouts.push((split, vec![saved])),
                },
            }
        }
        layouts.sort_by_key(|(_, same)| {
            same.iter()
                .flat_map(|saved| &saved.records)
                .map(|record| u128::from(record.predicted_micros) + 1)
                .sum::<u128>()
        });
        let (split, used) = layouts
            .pop()
            .map_or_else(|| split(known, job, memory, None).map(|split| (split, Vec::new())), Ok)?;
        for saved in layouts.iter().flat_map(|(_, same)| same) {
            warn(&format!(
                "{} divides {job} into other units than the larger part does; it is kept but not used",
                saved.path.display()
            ));
        }
        let sum = gather(job, &used, dir)?;
        let layout = serde_json::to_value(split.layout()).expect("a layout is plain data");
        let journal = Journal::create(
            dir,
            problem,
            &Header { job, units: Some(split.units().len()), layout },
            sum.records(),
        )?;
        let replaced = |saved: &Saved| {
            saved.is_in(dir) && saved.path != journal.path && used.iter().any(|used| used.path == saved.path)
        };
        journals.iter().filter(|saved| replaced(saved)).cloned().for_each(Saved::discard);
        Ok(OpenJob { job, split, sum, journal: Some(journal) })
    }

    /// Saves a job's answer. Its journals go only once the ledger has it.
    pub fn record(&mut self, open: OpenJob, finding: Finding) -> Result<()> {
        match self {
            Self::Memory(ledger) => {
                ledger.add(finding);
                ledger.require_agreement()
            }
            Self::Folder(locked, journals) => {
                let outcome = locked.record([finding]);
                if outcome.is_ok() || !locked.folder.ledger.disputes().is_empty() {
                    let spent = journals.extract_if(.., |saved| {
                        saved.job().is_some_and(|job| job.shares_units_with(open.job))
                    });
                    spent.filter(|saved| saved.is_in(&locked.folder.dir)).for_each(Saved::discard);
                    open.journal.into_iter().for_each(Journal::discard);
                }
                outcome
            }
        }
    }
}

/// The units of some journals. Of two records that disagree, either may be wrong: within the folder
/// the unit is counted again, and across folders that is an error.
fn gather(job: Job, journals: &[&Saved], dir: &Path) -> Result<UnitSum> {
    let (mut sum, mut doubtful) = (UnitSum::default(), Vec::new());
    for (saved, record) in
        journals.iter().flat_map(|saved| saved.records.iter().map(move |record| (saved, record)))
    {
        if !sum.add(record.clone()) {
            let mismatch = format!(
                "{}: MISMATCH: two records of unit {} of {job} disagree",
                saved.path.display(),
                record.unit
            );
            if !saved.is_in(dir) {
                return Err(Error::failed(mismatch));
            }
            warn(&format!("{mismatch}; it is counted again"));
            doubtful.push(record.unit);
        }
    }
    doubtful.into_iter().for_each(|unit| drop(sum.remove(unit)));
    Ok(sum)
}
