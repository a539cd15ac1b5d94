//! How far a folder's work has come, from its plan and journals. It takes no lock and writes nothing, so
//! it works while a run is going.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::pace::Paces;
use super::storage::with_saved_work;
use crate::board::Problem;
use crate::engine::{Context, CountedOn, Job};
use crate::error::{Error, Result};
use crate::plan::{Limits, Plan, PricedJob};
use crate::store::ResultsFolder;
use crate::store::journal::Saved;

/// What a folder holds, and what is left of the work that was asked of it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// What its values count.
    #[serde(skip)]
    pub problem: Problem,
    /// What it holds, in one line.
    pub summary: String,
    /// The cells of `table.csv`.
    pub cells: usize,
    /// The whole rows.
    pub rows: usize,
    /// The values that were asked for and are not there.
    pub missing_cells: usize,
    /// The finished jobs.
    pub jobs_done: usize,
    /// How many of them are confirmed.
    pub double_checked: usize,
    /// The unfinished jobs of the last run, and then those of earlier ones that have saved work.
    pub left: Vec<JobStatus>,
    /// The shard that the last run was, as `I/N`.
    pub shard: Option<String>,
    /// The wall time of the last run's unfinished jobs.
    pub seconds_left: f64,
    /// The threads of the last run.
    pub threads: usize,
    /// Whether a run holds the folder.
    pub running: bool,
    /// The error that any use of the folder gives, if two of its counts disagree.
    #[serde(skip)]
    pub mismatch: Option<Error>,
}

/// An unfinished job.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct JobStatus {
    /// What it counts, and how.
    pub job: String,
    /// Its units on the disk.
    pub units_saved: usize,
    /// Their share of its work. None if the job is from an earlier run than the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fraction: Option<f64>,
}

fn units_of(job: Job, journals: &[Saved]) -> usize {
    journals
        .iter()
        .filter(|saved| saved.bears_on(job))
        .map(|saved| saved.records.len())
        .sum()
}

/// The units that journals hold of a plan's jobs.
pub(super) fn saved_units(plan: &Plan, journals: &[Saved]) -> usize {
    plan.jobs
        .iter()
        .map(|priced| units_of(priced.job, journals))
        .sum()
}

/// A shard that was done is no longer so if a record of it has been damaged or lost since.
fn is_ready_to_merge(plan: &Plan, journals: &[Saved]) -> bool {
    let is_damaged = |saved: &Saved| {
        !saved.problems.is_empty() && plan.jobs.iter().any(|priced| saved.bears_on(priced.job))
    };
    plan.done_units
        .is_some_and(|units| saved_units(plan, journals) >= units)
        && !journals.iter().any(is_damaged)
}

impl Status {
    /// Reads a folder, even while a run is going.
    pub fn of(dir: &Path) -> Result<Self> {
        let folder = ResultsFolder::read(dir)?;
        let ledger = &folder.ledger;
        let plan = folder.plan()?;
        let journals = folder.journals()?;
        let is_missing =
            |quantity: &&crate::table::Quantity| quantity.board().is_some() && !folder.has(**quantity);
        let mut status = Self {
            problem: folder.problem().clone(),
            summary: folder.summary(),
            cells: folder.cells.len(),
            rows: folder.rows().len(),
            missing_cells: ledger
                .selection
                .quantities(folder.problem())
                .iter()
                .filter(is_missing)
                .count(),
            jobs_done: ledger.findings().len(),
            double_checked: ledger
                .findings()
                .iter()
                .filter(|finding| ledger.witnesses(finding).is_some())
                .count(),
            left: Vec::new(),
            shard: plan
                .as_ref()
                .and_then(|plan| plan.request.shard)
                .map(|shard| shard.to_string()),
            seconds_left: 0.0,
            threads: plan.as_ref().map_or(0, |plan| plan.threads),
            running: folder.is_in_use(),
            mismatch: ledger.require_agreement().err(),
        };
        if let Some(plan) = plan.as_ref().filter(|plan| !is_ready_to_merge(plan, &journals)) {
            status.add_unfinished(plan, &folder, &journals);
        }
        let is_planned = |job: Job| {
            plan.iter()
                .flat_map(|plan| &plan.jobs)
                .any(|priced| priced.job == job)
        };
        for saved in journals.iter().filter(|saved| saved.has_work()) {
            if let Some(job) = saved.job().filter(|&job| !is_planned(job) && !ledger.has(job)) {
                status.left.push(JobStatus {
                    job: job.to_string(),
                    units_saved: saved.records.len(),
                    fraction: None,
                });
            }
        }
        Ok(status)
    }

    fn add_unfinished(&mut self, plan: &Plan, folder: &ResultsFolder, journals: &[Saved]) {
        let share = plan
            .request
            .shard
            .map_or(1.0, |shard| 1.0 / f64::from(shard.count));
        // If a GPU has been counting, it is taken to go on with all the cells of that engine.
        let gpu_speedup = |priced: PricedJob| {
            let mut alike = journals
                .iter()
                .filter(|saved| saved.job().is_some_and(|job| job.method == priced.job.method));
            let pace = alike.find_map(|saved| saved.pace(CountedOn::Gpu, 0.0))?;
            priced
                .job
                .question
                .board()
                .map(|_| 1.0 / pace / plan.threads as f64)
        };
        let jobs: Vec<_> = plan
            .unfinished(&folder.ledger)
            .into_iter()
            .map(|priced| with_saved_work(priced, journals))
            .map(|priced| PricedJob {
                gpu_speedup: gpu_speedup(priced),
                ..priced
            })
            .collect();
        for priced in &jobs {
            let fraction =
                (priced.saved_seconds / (share * priced.price.cost.seconds + 1e-9)).clamp(0.0, 1.0);
            self.left.push(JobStatus {
                job: priced.job.to_string(),
                units_saved: units_of(priced.job, journals),
                fraction: Some(fraction),
            });
        }
        let context = Context::new(folder.problem(), Arc::default());
        let limits = Limits::new(Some(plan.threads), plan.request.memory);
        self.seconds_left = Paces::new(&context, limits, journals).seconds(&jobs, share);
    }
}
