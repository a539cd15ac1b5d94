//! A request to fill a folder, and the plan that it comes to. The folder keeps the plan while work is
//! left, so that the same request resumes the same jobs on any machine.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Planner, PricedJob, Shard};
use crate::board::Problem;
use crate::engine::{EngineChoice, Job};
use crate::ledger::Ledger;
use crate::table::{Quantity, Selection};

/// Shards must all plan alike, so they plan for this much memory unless the request names a figure.
const SHARD_MEMORY: u64 = 16 << 30;

/// What a run is to put in a folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    /// The values that it is to hold.
    pub selection: Selection,
    /// In place of those, the next antidiagonals of the table, for as long as the time limit allows.
    #[serde(skip)]
    pub extend: bool,
    /// Also all that earlier runs asked of the folder.
    #[serde(skip)]
    pub resume: bool,
    /// How many passes at random points each whole column is to have.
    pub spot_checks: u64,
    /// Only this share of the work.
    pub shard: Option<Shard>,
    /// A folder whose results are taken over first. It is not changed.
    #[serde(skip)]
    pub from: Option<PathBuf>,
    // The rest comes from the counter that does the work.
    pub(crate) engine: EngineChoice,
    pub(crate) double_check: bool,
    /// The memory limit, if the person gave one.
    pub(crate) memory: Option<u64>,
}

impl Request {
    /// For these values.
    pub fn new(selection: Selection) -> Self {
        Self {
            selection,
            ..Self::default()
        }
    }

    /// For these values of a problem, each in the file that suits it.
    pub fn for_quantities(problem: &Problem, quantities: impl IntoIterator<Item = Quantity>) -> Self {
        let mut request = Self::default();
        quantities
            .into_iter()
            .for_each(|quantity| request.selection.add(problem, quantity));
        request
    }

    /// The memory that its jobs are planned for, on a machine with so much.
    pub(crate) fn planned_memory(&self, memory: u64) -> u64 {
        self.shard.map_or(memory, |_| self.memory.unwrap_or(SHARD_MEMORY))
    }

    /// Whether a job has anything to add to a ledger. One whose results are there has, if it is their check.
    pub(crate) fn needs(&self, wanted: &[Quantity], ledger: &Ledger, job: Job) -> bool {
        let mut settled = wanted
            .iter()
            .copied()
            .filter(|&quantity| job.question.settles(quantity))
            .peekable();
        let is_open = |quantity| {
            !ledger.known().has(quantity) || self.double_check && !ledger.is_double_checked(quantity)
        };
        !ledger.has(job) && (settled.peek().is_none() || settled.any(is_open))
    }
}

/// What there is when a request comes.
pub(crate) struct Situation<'a> {
    pub ledger: &'a Ledger,
    /// The plan that the last run left unfinished.
    pub earlier: Option<&'a Plan>,
    pub threads: usize,
    /// The wall time that the run may take.
    pub seconds: Option<f64>,
    /// What is wanted besides the request's selection, by a count that has no folder.
    pub quantities: &'a [Quantity],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub request: Request,
    pub threads: usize,
    pub jobs: Vec<PricedJob>,
    /// For a shard that has done all its share, how many units its journals held then.
    pub done_units: Option<usize>,
}

impl Plan {
    /// Its jobs, if a request carries on the same work, and they still fit in memory and have not overrun. A shard
    /// keeps those that are done too, since they take their place in the assignment.
    pub(super) fn jobs_to_keep(
        &self,
        request: &Request,
        ledger: &Ledger,
        planner: &Planner<'_>,
    ) -> Vec<PricedJob> {
        let own = &self.request;
        let is_same = (own.selection == request.selection || request.resume || request.extend)
            && (own.engine == request.engine || request.resume && request.engine == EngineChoice::Auto)
            && own.double_check <= request.double_check
            && own.spot_checks <= request.spot_checks
            && request.shard.is_none_or(|shard| {
                own.shard == Some(shard)
                    && own.memory == request.memory
                    && own.double_check == request.double_check
            });
        let mut jobs = if request.shard.is_some() {
            self.jobs.clone()
        } else {
            self.unfinished(ledger)
        };
        let still_serves = |priced: &PricedJob| {
            priced.price.cost.bytes <= planner.memory as f64 && planner.context.correction(priced.job) == 1.0
        };
        if !is_same || !jobs.iter().all(still_serves) {
            return Vec::new();
        }
        for priced in &mut jobs {
            priced.saved_seconds = planner.saved_seconds(priced.job);
            priced.gpu_speedup = planner
                .context
                .gpu_for(priced.job, priced.price.cost.seconds)
                .map(|gpu| gpu.speedup);
        }
        if planner.context.devices.is_gpu_required() && jobs.iter().any(|priced| priced.gpu_speedup.is_none())
        {
            return Vec::new();
        }
        jobs
    }

    /// The jobs that have anything to add to a ledger.
    pub fn unfinished(&self, ledger: &Ledger) -> Vec<PricedJob> {
        let wanted = self.request.selection.quantities(ledger.problem());
        self.jobs
            .iter()
            .filter(|priced| self.request.needs(&wanted, ledger, priced.job))
            .copied()
            .collect()
    }
}
