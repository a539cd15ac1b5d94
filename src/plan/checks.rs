//! Double-checking: jobs that count a result again by another route. Another method is the stronger
//! witness, and is taken where it is affordable. Otherwise the same one runs in its second order.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use super::planner::{Barred, Planner, PricedJob, total_seconds};
use super::{Engine, Request};
use crate::board::Board;
use crate::error::Result;
use crate::math::Random;
use crate::math::modular::primes;
use crate::table::{Job, Ledger, Method, Order, Quantity, Question};

/// Another method may cost this many times the cheapest second count, and a moment more.
const AFFORDABLE_FACTOR: f64 = 3.0;
const AFFORDABLE_SECONDS: f64 = 0.25;
/// For a count of over so many seconds, the factor is this.
const LONG_SECONDS: f64 = 600.0;
const LONG_FACTOR: f64 = 1.25;

/// Jobs that count these quantities again, which `first` counted.
pub(crate) fn second_count(
    planner: &Planner<'_>,
    first: Job,
    quantities: &[Quantity],
) -> Result<Vec<PricedJob>> {
    let nothing = planner.known.only([]);
    let route = first.route();
    let planner = Planner {
        known: &nothing,
        engine: Engine::Auto,
        barred: Some(Barred::Route(route)),
        ..*planner
    };
    let cheapest = planner
        .jobs(quantities)
        .map_err(|reason| reason.at(format_args!("cannot double-check {}", first.question)))?;
    if cheapest
        .iter()
        .all(|priced| priced.job.route().method != route.method)
    {
        return Ok(cheapest);
    }
    let seconds = total_seconds(&cheapest);
    let ceiling = AFFORDABLE_SECONDS
        + seconds
            * if seconds > LONG_SECONDS {
                LONG_FACTOR
            } else {
                AFFORDABLE_FACTOR
            };
    let other = Planner {
        barred: Some(Barred::Method(route)),
        ceiling: ceiling.min(planner.ceiling),
        ..planner
    }
    .jobs(quantities);
    Ok(other
        .ok()
        .filter(|jobs| total_seconds(jobs) <= ceiling)
        .unwrap_or(cheapest))
}

/// The quantities that bear on those that are wanted: themselves, and the cells of each total.
fn with_cells_of_totals(
    ledger: &Ledger,
    wanted: &[Quantity],
    is_direct: impl Fn(Quantity) -> bool,
) -> Vec<Quantity> {
    let mut quantities = Vec::new();
    for &quantity in wanted {
        match quantity {
            Quantity::Total { board } if !is_direct(quantity) => quantities.extend(
                ledger
                    .known()
                    .possible_lengths(board)
                    .of_total()
                    .map(|n| Quantity::Cell { n, board }),
            ),
            _ => quantities.push(quantity),
        }
    }
    quantities
}

/// The planned jobs, and the second counts that confirm every wanted quantity. Those of earlier findings
/// come first, and each planned job is followed by its own, so a run that is cut short has confirmed results.
pub(crate) fn with_checks(
    planner: &Planner<'_>,
    ledger: &Ledger,
    wanted: &[Quantity],
    planned: &[PricedJob],
) -> Result<Vec<PricedJob>> {
    let firsts: Vec<Job> = ledger
        .findings()
        .iter()
        .map(|finding| finding.job)
        .chain(planned.iter().map(|priced| priced.job))
        .collect();
    let counted_by = |quantity: Quantity| {
        firsts
            .iter()
            .enumerate()
            .filter(move |(_, job)| job.question.settles(quantity))
    };
    let unconfirmed: Vec<Quantity> = wanted
        .iter()
        .copied()
        .filter(|&quantity| !ledger.is_double_checked(quantity))
        .collect();
    let mut to_check: BTreeMap<usize, Vec<Quantity>> = BTreeMap::new();
    for quantity in with_cells_of_totals(ledger, &unconfirmed, |total| counted_by(total).next().is_some()) {
        let Some((position, first)) = counted_by(quantity).next() else {
            continue;
        };
        if counted_by(quantity).all(|(_, other)| other.route() == first.route()) {
            to_check.entry(position).or_default().push(quantity);
        }
    }
    for (&position, quantities) in &mut to_check {
        // A new row is checked whole, since later runs will take more cells from it.
        if let Question::Row { n } = firsts[position].question
            && position >= ledger.findings().len()
        {
            *quantities = vec![Quantity::Plane { n }];
        }
    }
    // A check may have to search for an order, so they are planned side by side.
    let checks = to_check
        .par_iter()
        .map(|(&position, quantities)| Ok((position, second_count(planner, firsts[position], quantities)?)));
    let mut checks: BTreeMap<usize, Vec<PricedJob>> = checks.collect::<Result<_>>()?;
    let mut jobs = Vec::new();
    for position in 0..firsts.len() {
        jobs.extend(
            position
                .checked_sub(ledger.findings().len())
                .map(|at| planned[at]),
        );
        jobs.extend(checks.remove(&position).unwrap_or_default());
    }
    let mut seen = HashSet::new();
    jobs.retain(|priced| !ledger.has(priced.job) && seen.insert(priced.job));
    Ok(jobs)
}

/// A pass in the second order, at a random point and modulo a random prime that no count uses. A wrong
/// column of up to 64 lengths agrees with it less than once in 250 times.
pub(crate) fn spot_check(planner: &Planner<'_>, board: Board, seed: u64) -> Result<PricedJob> {
    // A column of 64 lengths takes 20 primes at most, in both orders, from the largest down.
    let unused: Vec<u32> = primes().skip(64).collect();
    let mut random = Random::new(seed);
    let prime = unused[random.below(unused.len())];
    planner.pass(
        Question::Pass {
            board,
            prime,
            y: 2 + random.below(prime as usize - 3) as u32,
        },
        Order::Second,
    )
}

/// The spot checks that the request's whole columns lack. They are seeded, so that shards agree.
pub(super) fn spot_checks(
    planner: &Planner<'_>,
    ledger: &Ledger,
    request: &Request,
) -> Result<Vec<PricedJob>> {
    let mut checks = Vec::new();
    for (&k, &last) in request
        .selection
        .columns
        .iter()
        .filter(|_| request.spot_checks > 0)
    {
        let board = ledger.piece().board(k);
        if last < ledger.known().possible_lengths(board).longest {
            continue;
        }
        for number in 0..request.spot_checks {
            checks.push(spot_check(planner, board, board.width << 32 | number)?);
        }
    }
    // The memory decides how a pass is done, so either way will do.
    checks.retain(|check| {
        ![Method::Passes, Method::Halves]
            .into_iter()
            .any(|method| ledger.has(Job { method, ..check.job }))
    });
    Ok(checks)
}
