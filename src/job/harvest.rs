//! Adding up a job's finished units, from wherever they come, each exactly once.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::{Job, Partial, Split, Unit};
use crate::error::{Error, Result};
use crate::store::Finding;
use crate::store::journal::Record;
use crate::table::Knowledge;

#[derive(Default)]
pub(super) struct Harvest {
    /// A checksum of each unit's partial, to tell a repeat from a conflict.
    units: BTreeMap<u32, u32>,
    pub sum: Partial,
    micros: u64,
}

impl Harvest {
    /// Adds a record, and says whether it is new.
    pub fn add(&mut self, job: Job, record: &Record) -> Result<bool> {
        let mut hasher = crc32fast::Hasher::new();
        std::hash::Hash::hash(&record.partial, &mut hasher);
        let checksum = hasher.finalize();
        match self.units.insert(record.unit, checksum) {
            None => {
                record.partial.iter().for_each(|(index, value)| self.sum.add(*index, value.clone()));
                self.micros = self.micros.saturating_add(record.micros);
                Ok(true)
            }
            Some(earlier) if earlier == checksum => Ok(false),
            Some(_) => {
                Err(Error::failed(format!("MISMATCH: two records of unit {} of {job} disagree", record.unit)))
            }
        }
    }

    /// Adds the records that belong to `units`. Passes that the job no longer needs do not.
    pub fn add_saved(&mut self, job: Job, units: &[Unit], records: Vec<Record>) -> Result<Vec<Record>> {
        let ids: BTreeSet<u32> = units.iter().map(|unit| unit.id).collect();
        let mut new = Vec::new();
        for record in records.into_iter().filter(|record| ids.contains(&record.unit)) {
            new.extend(self.add(job, &record)?.then_some(record));
        }
        Ok(new)
    }

    pub fn has(&self, unit: &Unit) -> bool {
        self.units.contains_key(&unit.id)
    }

    pub fn finish(&self, job: Job, split: &dyn Split, known: &Knowledge) -> Result<Finding> {
        assert!(
            split.units().iter().all(|unit| self.has(unit)),
            "a job is finished only when all its units are"
        );
        Ok(Finding {
            question: job.question,
            engine: job.engine_name(),
            family: job.family(),
            own_check: job.own_check().map(Into::into),
            version: env!("CARGO_PKG_VERSION").into(),
            milliseconds: self.micros / 1000,
            answer: split
                .finish(&self.sum, known)
                .map_err(|cause| Error::failed(format!("{job} failed its own check: {cause}")))?,
        })
    }
}
