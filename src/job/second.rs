//! Double-checking: jobs that count a result again and share no partial sum with its first count.
//! Another engine is the stronger witness, and is taken where it is affordable. Otherwise the same
//! engine runs on its second order of the squares.

use rayon::prelude::*;

use super::planner::{cheaper, total_seconds};
use super::{Engine, Planned, Planner, Request};
use crate::board::Board;
use crate::engine::{Random, pass_primes};
use crate::error::Result;
use crate::table::{Job, Knowledge, Ledger, Method, Order, Quantity, Question, longest_walk};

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
    // Each job to check, and itself again if it is yet to run.
    let mut firsts = Vec::new();
    for finding in ledger.findings().iter().filter(|finding| ledger.witnesses(finding).is_none()) {
        let bears = |&quantity: &Quantity| match (finding.question, quantity) {
            (
                Question::Column { board, .. } | Question::Cell { board, .. },
                Quantity::Total { board: total },
            ) => board == total && !ledger.is_double_checked(quantity),
            (question, _) => question.settles(quantity) && !ledger.is_double_checked(quantity),
        };
        if let Some(job) = Job::every(finding.question)
            .find(|job| job.engine_name() == finding.engine)
            .filter(|_| wanted.iter().any(bears))
        {
            firsts.push((job, None));
        }
    }
    firsts.extend(planned.iter().map(|first| (first.job, Some(*first))));
    // A check may have to search for an order, so they are planned side by side.
    let (known, mut jobs) = (ledger.known(), Vec::new());
    let checks: Vec<_> =
        firsts.par_iter().map(|&(job, _)| second_count(known, job, memory, AFFORDABLE_SECONDS)).collect();
    for ((_, first), check) in firsts.into_iter().zip(checks) {
        jobs.extend(first.into_iter().chain(check?));
    }
    let mut seen = std::collections::HashSet::new();
    jobs.retain(|planned| seen.insert(planned.job));
    Ok(jobs)
}

/// Jobs that count again what `first` counts. Another engine may take `slack` seconds more than its
/// usual allowance.
pub(crate) fn second_count(known: &Knowledge, first: Job, memory: u64, slack: f64) -> Result<Vec<Planned>> {
    let nothing = Knowledge::new(known.problem());
    let planner = Planner::new(known, Engine::Auto, memory);
    let order = if first.order == Order::First { Order::Second } else { Order::First };
    let again = |method| planner.price(Job { method, order, ..first }).map(|planned| vec![planned]);
    let (reordered, others): (_, &[Engine]) = match first.method {
        // Enumeration in the second order goes backwards, which is new only if the moves are one-way.
        Method::Prefix if !known.piece().is_reversible() => {
            (again(Method::Doubling).or_else(|_| again(Method::Prefix)), &[Engine::Doubling])
        }
        Method::Prefix => (again(Method::Doubling), &[Engine::Doubling, Engine::Frontier]),
        Method::Doubling => (again(Method::Doubling), &[Engine::Prefix, Engine::Frontier]),
        Method::Frontier => (again(Method::Frontier).or_else(|_| again(Method::Halves)), &[Engine::Doubling]),
        Method::Passes => (again(Method::Passes).or_else(|_| again(Method::Halves)), &[]),
        Method::Halves => {
            let whole = |method| planner.price(Job::new(first.question, method)).map(|planned| vec![planned]);
            let whole = cheaper(whole(Method::Frontier), whole(Method::Passes));
            // The whole sweep is another engine, and its cost is the better known.
            let halves = again(Method::Halves).ok().filter(|halves| {
                !whole
                    .as_ref()
                    .is_ok_and(|whole| total_seconds(whole) <= AFFORDABLE_FACTOR * total_seconds(halves))
            });
            (halves.map_or(whole, Ok), &[Engine::Doubling, Engine::Prefix])
        }
    };
    let budget =
        reordered.as_ref().map_or(f64::INFINITY, |jobs| AFFORDABLE_FACTOR * total_seconds(jobs) + slack);
    let promising = |engine: Engine| match (engine, first.question) {
        (Engine::Frontier, Question::Cell { board, .. }) => {
            crate::engine::sweep_outlook(known.problem(), board)
                .is_some_and(|(search, sweep)| search + sweep < budget)
        }
        (_, question) => engine != Engine::Frontier && !matches!(question, Question::Total { .. }),
    };
    let quantities = first.question.quantities();
    let plans = others.iter().filter(|&&engine| promising(engine)).filter_map(|&engine| {
        let mut planner = Planner::new(&nothing, engine, memory);
        planner.ceiling = planner.ceiling.min(budget);
        planner.plan(&quantities).ok()
    });
    let other = plans
        .filter(|jobs| total_seconds(jobs) <= budget)
        .min_by(|a, b| total_seconds(a).total_cmp(&total_seconds(b)));
    other
        .map_or(reordered, Ok)
        .map_err(|reason| reason.at(format_args!("cannot double-check {}", first.question)))
}

/// A pass in the second order, at a random point and modulo a random prime that no count uses. A wrong
/// column of up to 64 lengths agrees with it less than once in 250 times.
pub(crate) fn spot_check(planner: &Planner<'_>, board: Board, seed: u64) -> Result<Planned> {
    // A column of 64 lengths takes 20 primes at most, in both orders, from the largest down.
    let (unused, mut random) = (pass_primes().skip(64).collect::<Vec<_>>(), Random::new(seed));
    let prime = unused[random.below(unused.len())];
    let question = Question::Pass { board, prime, y: 2 + random.below(prime as usize - 3) as u32 };
    Ok(planner.pass(question, Order::Second)?[0])
}

/// The spot checks that the request's whole columns lack. They are seeded, so that shards agree.
pub(super) fn spot_checks(ledger: &Ledger, request: &Request, planner: &Planner<'_>) -> Result<Vec<Planned>> {
    let boards = request.selection.columns.iter().map(|(&k, &last)| (ledger.piece().board(k), last));
    let whole = boards
        .filter(|&(board, last)| request.spot_checks > 0 && last >= longest_walk(ledger.problem(), board));
    let checks = whole.flat_map(|(board, _)| {
        (0..request.spot_checks).map(move |at| spot_check(planner, board, board.width << 32 | at))
    });
    // The memory decides how a pass is done, so either way will do.
    let is_done = |check: &Planned| {
        [Method::Passes, Method::Halves].into_iter().any(|method| ledger.has(Job { method, ..check.job }))
    };
    checks.filter(|check| !check.as_ref().is_ok_and(is_done)).collect()
}
