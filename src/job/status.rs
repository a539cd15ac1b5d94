//! How far a folder's work has come, from its agenda and journals. It takes no lock and writes
//! nothing, so it works while a run is going.

use super::{Agenda, Shard};
use crate::error::Result;
use crate::store::Folder;
use crate::table::Job;

#[derive(Default)]
pub(crate) struct Status {
    pub shard: Option<Shard>,
    /// The unfinished jobs of the last run, each with its saved units and their share of its work.
    pub left: Vec<(Job, usize, f64)>,
    /// The jobs of earlier runs that have saved units, each with their number.
    pub earlier: Vec<(Job, usize)>,
    /// At the pace of the saved units, on the threads of the last run.
    pub seconds_left: f64,
    pub threads: usize,
}

pub(crate) fn status(folder: &Folder) -> Result<Status> {
    let (agenda, journals) = (folder.agenda::<Agenda>()?, folder.journals()?);
    let is_listed = |job: Job| {
        agenda.iter().flat_map(|agenda| &agenda.jobs).any(|planned| planned.job.shares_units_with(job))
    };
    let begun = journals.iter().filter_map(|saved| Some((saved.job()?, saved.records.len())));
    let earlier =
        begun.filter(|&(job, units)| units > 0 && !is_listed(job) && !folder.ledger.has(job)).collect();
    let Some(agenda) = agenda else { return Ok(Status { earlier, ..Status::default() }) };
    let mut status =
        Status { shard: agenda.request.shard, threads: agenda.threads, earlier, ..Status::default() };
    // A second's worth of the reference pace steadies the estimate while few units are done.
    let (mut predicted, mut taken, mut left) = (1.0, 1.0, 0.0);
    for planned in agenda.unfinished(&folder.ledger).iter().filter(|_| !agenda.shard_done) {
        let own = || journals.iter().filter(|saved| saved.bears_on(planned.job));
        let done: f64 = own().map(|saved| saved.predicted_seconds()).sum();
        taken += own().flat_map(|saved| &saved.records).map(|record| record.micros as f64 / 1e6).sum::<f64>();
        let share = planned.cost.seconds / status.shard.map_or(1.0, |shard| shard.count.into());
        predicted += done;
        left += (share - done).max(0.0);
        status.left.push((
            planned.job,
            own().map(|saved| saved.records.len()).sum(),
            (done / share).clamp(0.0, 1.0) + 0.0,
        ));
    }
    status.seconds_left = left * taken / predicted / status.threads as f64;
    Ok(status)
}
