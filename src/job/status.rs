//! How far a folder's work has come, from its agenda and journals. It takes no lock and writes
//! nothing, so it works while a run is going.

use super::{Agenda, Shard};
use crate::engine::Job;
use crate::error::Result;
use crate::store::Results;
use crate::store::journal::{self, Key};

#[derive(Default)]
pub(crate) struct Status {
    pub shard: Option<Shard>,
    /// The unfinished jobs, each with its saved units and their share of its work.
    pub left: Vec<(Job, usize, f64)>,
    /// At the pace of the saved units, on the threads of the last run.
    pub seconds_left: f64,
    pub threads: usize,
}

pub(crate) fn status(results: &Results) -> Result<Status> {
    let Some(agenda) = results.agenda::<Agenda>()? else { return Ok(Status::default()) };
    let mut status = Status { shard: agenda.request.shard, threads: agenda.threads, ..Status::default() };
    // A second's worth of the reference pace steadies the estimate while few units are done.
    let (mut predicted, mut taken, mut left) = (1.0, 1.0, 0.0);
    for planned in agenda.unfinished(&results.ledger).filter(|_| !agenda.shard_done) {
        let job = &planned.job.file_name();
        let (mut units, mut done) = (0, 0.0);
        for layout in journal::layouts(&results.dir, job) {
            for record in journal::read(&results.dir, Key { piece: results.piece(), job, layout })?.records {
                units += 1;
                done += record.predicted_micros as f64 / 1e6;
                taken += record.micros as f64 / 1e6;
            }
        }
        let share = planned.cost.seconds / status.shard.map_or(1.0, |shard| shard.count.into());
        predicted += done;
        left += (share - done).max(0.0);
        status.left.push((planned.job, units, (done / share).min(1.0)));
    }
    status.seconds_left = left * taken / predicted / status.threads as f64;
    Ok(status)
}
