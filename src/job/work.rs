//! The one loop over jobs: open, count the units that are missing, add up, record. Counting commands,
//! runs, shards and merges differ only in their store and in which units are theirs to count.

use std::collections::BTreeSet;
use std::time::Instant;

use super::shard::Assignment;
use super::store::{OpenJob, Store};
use super::{Event, Planned, Session, Shard};
use crate::engine::{Inconsistent, Unit, guess_total};
use crate::error::{Error, Result, warn};
use crate::store::resume_command;
use crate::table::{Answer, Finding, Job, Knowledge, Ledger, Method};

/// Which of the missing units to count.
#[derive(Clone, Copy)]
pub(super) enum Share<'a> {
    All,
    /// Those of one shard. Every shard splits the jobs knowing only what they all started from.
    Shard(Shard, &'a Knowledge),
    /// None, though so many shards were to count them all.
    Nothing(u32, &'a Knowledge),
}

/// A job that still lacks units or prerequisites.
pub(super) struct Unfinished {
    pub job: Job,
    /// The shards whose units it lacks.
    pub shards: BTreeSet<u32>,
}

/// What shards take as known. They cannot wait for a total that shortens a column's passes, so they
/// guess it. The merge has the true total, and finds units missing if the guess was too low.
fn expected(known: &Knowledge, jobs: &[Planned]) -> Knowledge {
    let mut expected = known.clone();
    for total in jobs.iter().filter_map(|planned| planned.job.is_shortened_by()) {
        let is_planned = jobs.iter().any(|planned| planned.job.question.settles(total));
        if let Some(board) = total.board().filter(|_| is_planned) {
            guess_total(known.problem(), board)
                .inspect(|guess| expected.learn(&Answer::Total { board, count: guess * 4_u8 }));
        }
    }
    expected
}

impl Session<'_> {
    /// Does the jobs that `is_needed` asks for, as far as the share allows. `memory` is what they were
    /// planned for.
    pub(super) fn work(
        &self,
        store: &mut Store,
        (jobs, memory): (&[Planned], u64),
        share: Share<'_>,
        is_needed: &dyn Fn(&Ledger, Job) -> bool,
    ) -> Result<Vec<Unfinished>> {
        let (shards, common, fraction) = match share {
            Share::All => (1, None, 1.0),
            Share::Shard(shard, known) => {
                (shard.count, Some(expected(known, jobs)), 1.0 / f64::from(shard.count))
            }
            Share::Nothing(shards, known) => (shards, Some(expected(known, jobs)), 0.0),
        };
        let needed: Vec<_> =
            jobs.iter().filter(|planned| is_needed(store.ledger(), planned.job)).copied().collect();
        (self.observer)(Event::Planned(&needed, fraction));
        let (mut assignment, mut unfinished) = (Assignment::new(shards), Vec::new());
        let mut later = fraction * needed.iter().map(|planned| planned.cost.seconds).sum::<f64>();
        for &Planned { job, cost, .. } in jobs {
            let known = || common.as_ref().unwrap_or(store.ledger().known());
            if !needed.iter().any(|planned| planned.job == job) || store.ledger().has(job) {
                // Other shards may lack this job, so it still takes its place in the assignment.
                if shards > 1 {
                    assignment.assign(super::store::split(known(), job, memory, None)?.units());
                }
                continue;
            }
            later -= fraction * cost.seconds;
            let started = Instant::now();
            self.start(job);
            let mut open = self.pool.install(|| store.open(job, common.as_ref(), memory))?;
            let assigned = assignment.assign(open.split.units());
            let is_own = |shard| match share {
                Share::All => true,
                Share::Shard(own, _) => shard == own.index,
                Share::Nothing(..) => false,
            };
            let own = assigned.iter().filter(|(shard, _)| is_own(*shard)).map(|(_, unit)| *unit).collect();
            self.count_units(&mut open, own, later)?;
            if let Share::Nothing(..) = share
                && job.method == Method::Passes
            {
                // The true total is known by now, and says which passes are needed.
                open.split =
                    super::store::split(store.ledger().known(), job, memory, Some(&open.split.layout()))?;
            }
            let lacking: BTreeSet<_> = open
                .split
                .units()
                .iter()
                .filter(|unit| open.sum.get(unit).is_none())
                .map(|unit| unit.id)
                .collect();
            let known = store.ledger().known();
            let waits = job
                .prerequisites(|board| known.problem().squares(board))
                .into_iter()
                .any(|needed| !known.has(needed));
            if lacking.is_empty() && !waits && !matches!(share, Share::Shard(..)) {
                let finding = self.add_up(store, &mut open, matches!(share, Share::All), later)?;
                store.record(open, finding)?;
            } else {
                let shards = assigned
                    .iter()
                    .filter(|(_, unit)| lacking.contains(&unit.id))
                    .map(|&(shard, _)| shard)
                    .collect();
                unfinished.push(Unfinished { job, shards });
            }
            (self.observer)(Event::Finished(job, started.elapsed()));
        }
        Ok(unfinished)
    }

    /// The answer of a job that has all its units. A record can be intact and still wrong; if the sum
    /// fails the job's own check, the suspects are counted again until it passes.
    fn add_up(&self, store: &Store, open: &mut OpenJob, may_count: bool, later: f64) -> Result<Finding> {
        let (job, mut recounted) = (open.job, BTreeSet::new());
        loop {
            let Inconsistent { cause, suspects } =
                match open.sum.finish(job, &*open.split, store.ledger().known()) {
                    Ok(finding) => return Ok(finding),
                    Err(inconsistent) => inconsistent,
                };
            let failure = format!("{job} failed its own check: {cause}");
            let Some(dir) = store.dir() else { return Err(Error::failed(failure)) };
            if !may_count {
                return Err(Error::failed(format!(
                    "{failure}; {} counts the doubtful units again",
                    resume_command(dir)
                )));
            }
            warn(&format!("{failure}; the doubtful units are counted again"));
            let is_suspect =
                |unit: &Unit| suspects.as_ref().is_none_or(|suspects| suspects.contains(&unit.id));
            let mut suspects =
                open.split.units().into_iter().filter(is_suspect).filter(|unit| recounted.insert(unit.id));
            loop {
                let unit = suspects.next().ok_or_else(|| {
                    Error::failed(format!("{failure}, though its units came out the same again"))
                })?;
                let old = open.sum.remove(unit.id).map(|record| record.partial);
                open.rewrite()?;
                self.count_units(open, vec![unit], later)?;
                if open.sum.get(&unit).map(|record| &record.partial) != old.as_ref() {
                    break;
                }
            }
        }
    }
}
