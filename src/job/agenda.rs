//! A request to fill a folder, and the jobs that it comes to. The folder keeps the agenda while work
//! is left, so that the same request resumes the same jobs on any machine.

use serde::{Deserialize, Serialize};

use super::second::{spot_checks, with_checks};
use super::{Engine, Limits, Planned, Planner, Shard};
use crate::error::Result;
use crate::store::Folder;
use crate::store::journal::Saved;
use crate::table::{Job, Ledger, Quantity, Selection};

/// Shards must all plan alike, so they plan for this much memory unless the request names a figure.
const SHARD_MEMORY: u64 = 16 << 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Request {
    pub selection: Selection,
    pub engine: Engine,
    pub double_check: bool,
    /// How many passes at random points each whole column is to have.
    #[serde(default)]
    pub spot_checks: u64,
    pub shard: Option<Shard>,
    /// The memory limit, if the person gave one.
    pub memory: Option<u64>,
}

impl Request {
    /// The memory that its jobs are planned for.
    pub fn planned_memory(&self, limits: Limits) -> u64 {
        self.shard.map_or(limits.memory, |_| self.memory.unwrap_or(SHARD_MEMORY))
    }

    /// Whether a job has anything to add to a ledger. One whose results are there has, if it is their check.
    pub fn needs(&self, wanted: &[Quantity], ledger: &Ledger, job: Job) -> bool {
        let mut settled =
            wanted.iter().copied().filter(|&quantity| job.question.settles(quantity)).peekable();
        let is_open = |quantity| {
            !ledger.known().has(quantity) || self.double_check && !ledger.is_double_checked(quantity)
        };
        !ledger.has(job) && (settled.peek().is_none() || settled.any(is_open))
    }
}

/// What a folder has when a request comes.
pub(crate) struct Start {
    pub ledger: Ledger,
    pub agenda: Option<Agenda>,
    pub journals: Vec<Saved>,
}

impl Start {
    pub fn empty(problem: &crate::board::Problem) -> Self {
        Self { ledger: Ledger::new(problem), agenda: None, journals: Vec::new() }
    }

    pub fn of(folder: &Folder) -> Result<Self> {
        Ok(Self { ledger: folder.ledger.clone(), agenda: folder.agenda()?, journals: folder.journals()? })
    }

    /// A planner that counts nothing again, saved units included.
    pub(super) fn planner(&self, engine: Engine, memory: u64) -> Planner<'_> {
        let mut planner = Planner::new(self.ledger.known(), engine, memory);
        planner.begun = self
            .journals
            .iter()
            .filter_map(|saved| Some((saved.job()?, saved.predicted_seconds())))
            .collect();
        planner
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Agenda {
    pub request: Request,
    pub threads: usize,
    pub jobs: Vec<Planned>,
    /// Whether the request is for a shard, and all of its share is in the journals.
    pub shard_done: bool,
}

impl Agenda {
    /// A shard plans from `common`, which all shards have, and not from its own folder.
    pub fn new(request: &Request, start: &Start, common: &Ledger, limits: Limits) -> Result<Self> {
        let agenda =
            |jobs| Self { request: request.clone(), threads: limits.threads, jobs, shard_done: false };
        let (wanted, memory) =
            (request.selection.quantities(common.problem()), request.planned_memory(limits));
        if let Some(saved) =
            start.agenda.as_ref().filter(|saved| saved.resumes(request, &start.ledger, memory))
        {
            let is_left = |planned: &&Planned| request.shard.is_some() || !start.ledger.has(planned.job);
            return Ok(agenda(saved.jobs.iter().filter(is_left).copied().collect()));
        }
        let (ledger, mut planner) = match request.shard {
            Some(_) => (common, Planner::new(common.known(), request.engine, memory)),
            None => (&start.ledger, start.planner(request.engine, memory)),
        };
        let mut jobs = planner.plan(&wanted)?;
        if request.selection.antidiagonals > 0 {
            jobs = planner.in_b_file_order(jobs, &wanted);
        }
        if request.double_check {
            jobs = with_checks(ledger, &wanted, &jobs, memory)?;
        }
        jobs.extend(spot_checks(ledger, request, &planner)?);
        Ok(agenda(jobs))
    }

    /// Whether this agenda is for the same work, still fits in memory, and leaves nothing out.
    fn resumes(&self, request: &Request, ledger: &Ledger, memory: u64) -> bool {
        let shard = request.shard.and(self.request.shard);
        let same = Request {
            memory: shard.map_or(request.memory, |_| self.request.memory),
            shard,
            ..self.request.clone()
        } == *request;
        let settled = |quantity| {
            self.jobs.iter().any(|planned| planned.job.question.settles(quantity))
                || ledger.known().has(quantity)
        };
        let prerequisites = self
            .jobs
            .iter()
            .flat_map(|planned| planned.job.prerequisites(|board| ledger.problem().squares(board)));
        same && self.jobs.iter().all(|planned| ledger.has(planned.job) || planned.cost.bytes <= memory as f64)
            && request.selection.quantities(ledger.problem()).into_iter().chain(prerequisites).all(settled)
    }

    /// The jobs that have anything to add to a ledger.
    pub fn unfinished(&self, ledger: &Ledger) -> Vec<Planned> {
        let wanted = self.request.selection.quantities(ledger.problem());
        self.jobs.iter().filter(|planned| self.request.needs(&wanted, ledger, planned.job)).copied().collect()
    }
}
