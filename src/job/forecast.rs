//! What jobs will take on this machine. The cost model speaks of a reference core; a small job of
//! the same kind, timed here, gives the factor between the two.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use rayon::prelude::*;

use super::schedule::workers;
use super::session::split;
use super::{Limits, Planned};
use crate::board::Board;
use crate::engine::{self, Job, Method, Route, Watch};
use crate::error::Result;
use crate::table::{Knowledge, Question};

/// A trial takes about this long, and jobs shorter than it get none.
const TRIAL_SECONDS: f64 = 0.4;
/// Threads that share one sweep wait for each other at the end of each step.
const SWEEP_EFFICIENCY: f64 = 0.9;

pub(crate) struct Forecast {
    pub units: usize,
    /// Wall time on the given threads.
    pub seconds: f64,
    /// Peak memory, with as many units at once as will run.
    pub bytes: f64,
}

/// `share` of each job's units are this machine's to run.
pub(crate) fn forecast(
    known: &Knowledge,
    jobs: &[Planned],
    limits: Limits,
    share: f64,
) -> Result<Vec<Forecast>> {
    let mut paces = HashMap::new();
    let mut by_cost: Vec<_> = jobs.iter().filter(|planned| planned.cost.seconds > TRIAL_SECONDS).collect();
    by_cost.sort_by(|a, b| b.cost.seconds.total_cmp(&a.cost.seconds));
    let kind = |job: Job| (job.method, matches!(job.question, Question::Row { .. }));
    for planned in by_cost {
        paces.entry(kind(planned.job)).or_insert_with(|| pace(known, planned.job).unwrap_or(1.0));
    }
    let forecast = |planned: &Planned| {
        let split = split(known, planned.job)?;
        let mut units = split.units();
        if planned.job.method == Method::Passes {
            // The plan allows for the passes that the jobs before this one will save.
            units.truncate((planned.cost.seconds / units[0].cost.seconds).round() as usize);
        }
        let work = share * units.iter().map(|unit| unit.cost.seconds).sum::<f64>();
        let (workers, bytes) = workers(&*split, &units, limits);
        let seconds = if split.units_are_parallel() {
            work / (1.0 + SWEEP_EFFICIENCY * (limits.threads - 1) as f64)
        } else {
            let longest = units.iter().map(|unit| unit.cost.seconds).fold(0.0, f64::max);
            (work / workers.max(1) as f64).max(longest)
        };
        Ok(Forecast {
            units: units.len(),
            seconds: seconds * paces.get(&kind(planned.job)).unwrap_or(&1.0),
            bytes,
        })
    };
    limits.pool()?.install(|| jobs.par_iter().with_max_len(1).map(forecast).collect())
}

/// Seconds here for each predicted second, on a smaller job like this one.
fn pace(known: &Knowledge, job: Job) -> Option<f64> {
    let nothing = Knowledge::new(known.piece());
    let question = match job.question {
        Question::Column { board, .. } if job.method == Method::Passes => Question::Total { board },
        question => question,
    };
    let first = Job { question, route: Route::First, ..job };
    let shrinking =
        std::iter::successors(Some(first), |job| Some(Job { question: smaller(job.question)?, ..*job }));
    // Only some units are run, and of passes there are several alike.
    let limit = TRIAL_SECONDS * if job.method == Method::Passes { 15.0 } else { 5.0 };
    let is_small = |&job: &Job| {
        engine::estimate(&nothing, job).is_ok_and(|cost| cost.seconds < limit && cost.bytes < 1e9)
    };
    let split = engine::split(&nothing, shrinking.skip(1).find(is_small)?).ok()?;
    let pool = Limits { threads: 1, memory: u64::MAX }.pool().ok()?;
    let (units, stop) = (split.units(), AtomicBool::new(false));
    let total: f64 = units.iter().map(|unit| unit.cost.seconds).sum();
    let sample = units.iter().step_by((total / TRIAL_SECONDS).ceil().max(1.0) as usize);
    let started = Instant::now();
    let predicted: f64 = pool.install(|| {
        sample
            .filter(|unit| split.run(unit.id, &Watch::new(&stop)).is_ok())
            .map(|unit| unit.cost.seconds)
            .sum()
    });
    // A trial of a few milliseconds says little, so it counts for little.
    Some((started.elapsed().as_secs_f64() + 0.02) / (predicted + 0.02))
}

fn smaller(question: Question) -> Option<Question> {
    let narrower =
        |board: Board| Board::new(board.width.max(board.height) - 1, board.width.min(board.height)).ok();
    Some(match question {
        Question::Row { n } => Question::Row { n: n.checked_sub(3)? + 1 },
        Question::Cell { n, board } => Question::Cell { n: n.checked_sub(3)? + 1, board },
        Question::Total { board } => Question::Total { board: narrower(board)? },
        Question::Column { board, last, .. } => {
            let board = narrower(board)?;
            Question::Column { board, first: 1, last: last.min(board.squares() as u64) }
        }
    })
}
