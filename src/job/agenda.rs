//! A request to fill a folder, and the jobs that it comes to. The folder keeps the agenda while work
//! is left, so that the same request resumes the same jobs on any machine.

use serde::{Deserialize, Serialize};

use super::second::with_checks;
use super::{Engine, Planned, Planner, Shard};
use crate::error::Result;
use crate::store::Ledger;
use crate::table::Selection;

/// Shards must all plan alike, so they plan for this much memory unless the request names a figure.
const SHARD_MEMORY: u64 = 16 << 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Request {
    pub selection: Selection,
    pub engine: Engine,
    pub double_check: bool,
    pub shard: Option<Shard>,
    /// The memory limit, if the person gave one.
    pub memory: Option<u64>,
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
    /// `ledger` is the folder's, and `saved` the agenda that it holds.
    pub fn new(
        request: &Request,
        ledger: &Ledger,
        saved: Option<Self>,
        limits: super::Limits,
    ) -> Result<Self> {
        let agenda =
            |jobs| Self { request: request.clone(), threads: limits.threads, jobs, shard_done: false };
        let wanted = request.selection.quantities(ledger.piece());
        if let Some(saved) =
            saved.filter(|saved| request.shard.is_none() && saved.resumes(request, ledger, limits.memory))
        {
            return Ok(agenda(saved.unfinished(ledger).copied().collect()));
        }
        let nothing = Ledger::new(ledger.piece());
        let (ledger, memory) = match request.shard {
            Some(_) => (&nothing, request.memory.unwrap_or(SHARD_MEMORY)),
            None => (ledger, limits.memory),
        };
        let mut planner = Planner::new(ledger.known(), request.engine, memory);
        planner.staged = request.shard.is_none();
        let jobs = planner.plan(&wanted)?;
        Ok(agenda(if request.double_check { with_checks(ledger, &wanted, &jobs, memory)? } else { jobs }))
    }

    /// Whether this agenda is for the same work, still fits in memory, and leaves nothing out.
    fn resumes(&self, request: &Request, ledger: &Ledger, memory: u64) -> bool {
        let same = Request { memory: request.memory, shard: None, ..self.request.clone() } == *request;
        let settled = |quantity| {
            self.jobs.iter().any(|planned| planned.job.question.settles(quantity))
                || ledger.known().get(quantity).is_some()
        };
        same && self.unfinished(ledger).all(|planned| planned.cost.bytes <= memory as f64)
            && request.selection.quantities(ledger.piece()).into_iter().all(settled)
    }

    pub fn unfinished<'a>(&'a self, ledger: &'a Ledger) -> impl Iterator<Item = &'a Planned> {
        self.jobs.iter().filter(|planned| !ledger.has(planned.job.question, &planned.job.engine_name()))
    }
}
