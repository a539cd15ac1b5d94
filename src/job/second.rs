//! Double-checking: jobs that count a result again and share no partial sum with its first count.
//! Another engine is the stronger witness, and is taken where it is affordable. Otherwise the same
//! engine runs on its second order of the squares.

use super::planner::total_seconds;
use super::{Engine, Planned, Planner};
use crate::engine::{Job, Method, Route};
use crate::error::Result;
use crate::store::Ledger;
use crate::table::{Knowledge, Quantity, Question};

/// Another engine may cost this many times the second order, and a moment more.
const AFFORDABLE_FACTOR: f64 = 3.0;
const AFFORDABLE_SECONDS: f64 = 0.25;

/// The checks for the planned jobs, and for the ledger's unconfirmed findings that bear on `wanted`.
/// Each planned job is followed by its check, so that a run that is cut short has confirmed results.
pub(super) fn with_checks(
    ledger: &Ledger,
    wanted: &[Quantity],
    planned: &[Planned],
    memory: u64,
) -> Result<Vec<Planned>> {
    let mut jobs = Vec::new();
    for finding in ledger.findings().iter().filter(|finding| ledger.witnesses(finding).is_none()) {
        let bears = |&quantity: &Quantity| match (finding.question, quantity) {
            (
                Question::Column { board, .. } | Question::Cell { board, .. },
                Quantity::Total { board: total },
            ) => board == total,
            (question, _) => question.settles(quantity) && !ledger.is_double_checked(quantity),
        };
        if let Some(job) =
            Job::from_name(finding.question, &finding.engine).filter(|_| wanted.iter().any(bears))
        {
            jobs.extend(second_count(ledger.known(), job, memory, AFFORDABLE_SECONDS)?);
        }
    }
    for first in planned {
        jobs.push(*first);
        jobs.extend(second_count(ledger.known(), first.job, memory, AFFORDABLE_SECONDS)?);
    }
    let mut seen = std::collections::HashSet::new();
    jobs.retain(|planned| seen.insert(planned.job));
    Ok(jobs)
}

/// Jobs that count again what `first` counts. Another engine may take `slack` seconds more than its
/// usual allowance.
pub(crate) fn second_count(known: &Knowledge, first: Job, memory: u64, slack: f64) -> Result<Vec<Planned>> {
    let nothing = Knowledge::new(known.piece());
    let planner = Planner::new(known, Engine::Auto, memory);
    let route = if first.route == Route::First { Route::Second } else { Route::First };
    let again = |method| planner.price(Job { method, route, ..first }).map(|planned| vec![planned]);
    let (reordered, others): (_, &[Engine]) = match first.method {
        Method::Prefix => (again(Method::Doubling), &[Engine::Doubling, Engine::Frontier]),
        Method::Doubling => (again(Method::Doubling), &[Engine::Prefix, Engine::Frontier]),
        Method::Frontier => (again(Method::Frontier).or_else(|_| again(Method::Passes)), &[Engine::Doubling]),
        Method::Passes => (again(Method::Passes), &[]),
    };
    let budget =
        reordered.as_ref().map_or(f64::INFINITY, |jobs| AFFORDABLE_FACTOR * total_seconds(jobs) + slack);
    let promising = |engine: Engine| match (engine, first.question) {
        (Engine::Frontier, Question::Cell { board, .. }) => {
            crate::engine::sweep_outlook(known.piece(), board)
                .is_some_and(|(search, sweep)| search + sweep < budget)
        }
        (_, question) => engine != Engine::Frontier && !matches!(question, Question::Total { .. }),
    };
    let quantities = first.question.quantities();
    let plans = others
        .iter()
        .filter(|&&engine| promising(engine))
        .filter_map(|&engine| Planner::new(&nothing, engine, memory).plan(&quantities).ok());
    let other = plans
        .filter(|jobs| total_seconds(jobs) <= budget)
        .min_by(|a, b| total_seconds(a).total_cmp(&total_seconds(b)));
    other
        .map_or(reordered, Ok)
        .map_err(|reason| reason.at(format_args!("cannot double-check {}", first.question)))
}
