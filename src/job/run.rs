//! Filling a folder: each unit goes to its job's journal, and each finished job to the ledger.

use std::path::Path;

use super::harvest::Harvest;
use super::session::split;
use super::shard::Dealer;
use super::{Agenda, Request, Session};
use crate::board::Piece;
use crate::engine::{Job, Split, Unit};
use crate::error::Result;
use crate::store::journal::{self, Journal, Key};
use crate::store::{Folder, Ledger, Results};
use crate::table::Knowledge;

/// Does what the request asks and the folder lacks. Returns the folder and how many jobs that took.
pub(crate) fn run(
    session: &Session<'_>,
    dir: &Path,
    piece: &Piece,
    request: &Request,
) -> Result<(Results, usize)> {
    // A request that can never be met leaves no new folder behind.
    let is_new = Results::piece_in(dir)?.is_none();
    let fresh =
        is_new.then(|| Agenda::new(request, &Ledger::new(piece), None, session.limits)).transpose()?;
    let mut folder = Folder::open(dir, piece, &|note| session.note(note))?;
    let saved: Option<Agenda> = folder.results.agenda()?;
    let agenda = match fresh.filter(|_| folder.results.ledger.findings().is_empty()) {
        Some(agenda) => agenda,
        None => Agenda::new(request, &folder.results.ledger, saved.clone(), session.limits)?,
    };
    // A crash may have come between saving a finding and removing its journal.
    for planned in saved.iter().flat_map(|saved| &saved.jobs) {
        if folder.results.ledger.has(planned.job.question, &planned.job.engine_name()) {
            journal::discard(dir, piece, &planned.job.file_name());
        }
    }
    folder.select(&request.selection)?;
    folder.set_agenda(&agenda)?;

    if let Some(shard) = request.shard {
        let (nothing, mut dealer) = (Knowledge::new(piece), Dealer::new(shard.count));
        session.for_each_job(&agenda.jobs, 1.0 / f64::from(shard.count), |job| {
            let split = split(&nothing, job)?;
            let units: Vec<_> = dealer
                .deal(split.units())
                .into_iter()
                .filter(|&(to, _)| to == shard.index)
                .map(|(_, unit)| unit)
                .collect();
            let (mut journal, mut harvest) =
                resume(&folder, job, &*split, &units, &|note| session.note(note))?;
            session.gather(job, &*split, units, &mut harvest, Some(&mut journal))?;
            journal.sync()
        })?;
        folder.set_agenda(&Agenda { shard_done: true, ..agenda.clone() })?;
    } else {
        session.for_each_job(&agenda.jobs, 1.0, |job| {
            let split = split(folder.results.ledger.known(), job)?;
            let (mut journal, mut harvest) =
                resume(&folder, job, &*split, &split.units(), &|note| session.note(note))?;
            session.gather(job, &*split, split.units(), &mut harvest, Some(&mut journal))?;
            conclude(&mut folder, job, &*split, &harvest)
        })?;
        folder.clear_agenda();
    }
    Ok((folder.results, agenda.jobs.len()))
}

/// Opens a job's journal, and gathers what it holds of `units`.
pub(super) fn resume(
    folder: &Folder,
    job: Job,
    split: &dyn Split,
    units: &[Unit],
    note: &dyn Fn(&str),
) -> Result<(Journal, Harvest)> {
    let key = Key { piece: folder.results.piece(), job: &job.file_name(), layout: split.layout() };
    let (journal, contents) = Journal::open(&folder.results.dir, key)?;
    contents.problems.iter().for_each(|problem| note(problem));
    let mut harvest = Harvest::default();
    harvest.add_saved(job, units, contents.records)?;
    Ok((journal, harvest))
}

/// Saves a job whose units are all done. Its journal goes only once the ledger has the answer.
pub(super) fn conclude(folder: &mut Folder, job: Job, split: &dyn Split, harvest: &Harvest) -> Result<()> {
    let finding = harvest.finish(job, split, folder.results.ledger.known())?;
    folder.record([finding])?;
    journal::discard(&folder.results.dir, folder.results.piece(), &job.file_name());
    Ok(())
}
