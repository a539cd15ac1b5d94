//! A job's finished units, from wherever they come, each exactly once; and their sum.

use std::collections::BTreeMap;

use crate::engine::{CountedOn, Inconsistent, Job, Partial, Split, Unit};
use crate::ledger::Finding;
use crate::store::journal::Record;

#[derive(Default)]
pub(super) struct UnitSum(BTreeMap<u32, Record>);

impl UnitSum {
    /// Adds a record. If the unit had another value, the new one stands, and this is false.
    pub fn add(&mut self, record: Record) -> bool {
        let agrees = self
            .0
            .get(&record.unit)
            .is_none_or(|earlier| earlier.partial == record.partial);
        self.0.insert(record.unit, record);
        agrees
    }

    pub fn remove(&mut self, unit: u32) -> Option<Record> {
        self.0.remove(&unit)
    }

    pub fn remove_units_from_gpu(&mut self) {
        self.0.retain(|_, record| record.device.is_processor());
    }

    pub fn get(&self, unit: &Unit) -> Option<&Record> {
        self.0.get(&unit.id)
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.0.values()
    }

    /// For a job that has all its units. It may have saved passes that it no longer needs.
    pub fn finish(&self, job: Job, split: &dyn Split) -> Result<Finding, Inconsistent> {
        let records: Vec<_> = split.units().iter().map(|unit| &self.0[&unit.id]).collect();
        Ok(Finding {
            job,
            version: env!("CARGO_PKG_VERSION").into(),
            milliseconds: records
                .iter()
                .fold(0, |sum: u64, record| sum.saturating_add(record.micros))
                / 1000,
            answer: split.finish(&Partial::of(records.iter().flat_map(|record| &record.partial)))?,
            device: records
                .iter()
                .map(|record| record.device)
                .reduce(|a, b| if a == b { a } else { CountedOn::Both })
                .unwrap_or_default(),
            layout: split.fingerprints(),
            later: Default::default(),
        })
    }
}
