//! Filling a folder: each unit goes to its job's journal, and each finished job to the ledger.

use std::path::Path;

use super::agenda::Start;
use super::store::Store;
use super::work::Share;
use super::{Agenda, Request, Session};
use crate::board::Problem;
use crate::error::Result;
use crate::store::{Folder, LockedFolder};
use crate::table::Ledger;

/// A folder, locked for a run.
pub(crate) struct Run<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) store: Store,
    /// The results that every shard starts from.
    common: Ledger,
}

impl<'a> Run<'a> {
    /// Locks the folder, and gives it the results of `common`. A `request` that can never be met
    /// leaves no new folder behind.
    pub fn open(
        session: &'a Session<'a>,
        dir: &Path,
        problem: &Problem,
        common: Ledger,
        request: &Request,
    ) -> Result<Self> {
        if Folder::problem_in(dir)?.is_none() {
            let (start, limits) = (Start { ledger: common.clone(), ..Start::empty(problem) }, session.limits);
            session.pool.install(|| Agenda::new(request, &start, &common, limits))?;
        }
        let mut locked = LockedFolder::open(dir, problem)?;
        if !common.findings().is_empty() {
            locked.folder.ledger.selection.widen(&common.selection);
            locked.record(common.findings().iter().cloned())?;
        }
        Ok(Self { session, store: Store::of(locked)?, common })
    }

    pub fn folder(&mut self) -> &Folder {
        &self.store.locked().folder
    }

    /// All that earlier commands asked of the folder, with the options of the last if it is unfinished.
    pub fn earlier_request(folder: &Folder, given: &Request) -> Result<Request> {
        let mut request = folder.agenda::<Agenda>()?.map_or_else(|| given.clone(), |saved| saved.request);
        request.selection.widen(&folder.ledger.selection);
        request.selection.widen(&given.selection);
        Ok(Request {
            shard: given.shard,
            memory: given.memory,
            double_check: request.double_check || given.double_check,
            ..request
        })
    }

    /// Does what the request asks and the folder lacks. Returns how many jobs that took.
    pub fn fill(&mut self, request: &Request) -> Result<usize> {
        let (start, limits, common) =
            (Start::of(&self.store.locked().folder)?, self.session.limits, &self.common);
        let agenda = self.session.pool.install(|| Agenda::new(request, &start, common, limits))?;
        self.store.locked().select(&request.selection)?;
        self.store.locked().set_agenda(&agenda)?;
        let (wanted, jobs) = (
            request.selection.quantities(common.problem()),
            (&agenda.jobs[..], request.planned_memory(limits)),
        );
        let Some(shard) = request.shard else {
            self.session.work(&mut self.store, jobs, Share::All, &|_, _| true)?;
            self.store.locked().clear_agenda();
            return Ok(agenda.jobs.len());
        };
        let is_needed = |ledger: &Ledger, job| request.needs(&wanted, ledger, job);
        let shared =
            self.session.work(&mut self.store, jobs, Share::Shard(shard, common.known()), &is_needed)?;
        self.store.locked().set_agenda(&Agenda { shard_done: true, ..agenda.clone() })?;
        Ok(shared.len())
    }
}
