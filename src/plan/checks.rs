//! Double-checking: jobs that count a result again by another route. Another method is the stronger
//! witness, and is taken where it is affordable. Otherwise the same one runs in its second order.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use super::Request;
use super::planner::{Barred, Planner, PricedJob, QUICK_LOOK_SECONDS, total_seconds};
use crate::board::Board;
use crate::engine::{EngineChoice, Job, Order};
use crate::error::Result;
use crate::ledger::Ledger;
use crate::math::Random;
use crate::math::modular::primes;
use crate::table::{Quantity, Question};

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
    let is_search = matches!(
        first.question,
        Question::Row { .. } | Question::Cell { .. } | Question::Series { .. }
    );
    let planner = Planner {
        known: &nothing,
        engine: EngineChoice::Auto,
        barred: Some(Barred::Route(route)),
        // The sweeps lost to a search once, so they get only a quick look now.
        longest_look_seconds: if is_search {
            QUICK_LOOK_SECONDS
        } else {
            planner.longest_look_seconds
        },
        ..*planner
    };
    let cheapest = planner
        .jobs(quantities)
        .map_err(|reason| reason.at(format_args!("cannot double-check {}", first.question)))?;
    if !cheapest.iter().any(|priced| priced.job.shares_code_with(first)) {
        return Ok(cheapest);
    }
    let seconds = total_seconds(&cheapest);
    let factor = if seconds > LONG_SECONDS {
        LONG_FACTOR
    } else {
        AFFORDABLE_FACTOR
    };
    let ceiling = planner.ceiling.min(AFFORDABLE_SECONDS + factor * seconds);
    let other = Planner {
        barred: Some(Barred::Engine(route)),
        ceiling,
        ..planner
    }
    .jobs(quantities);
    Ok(other
        .ok()
        .filter(|jobs| total_seconds(jobs) <= ceiling)
        .unwrap_or(cheapest))
}

/// The planned jobs, and the second counts that confirm every wanted quantity. Those of earlier findings
/// come first, and each planned job is followed by its own, so a run that is cut short has confirmed results.
pub(crate) fn with_checks(
    planner: &Planner<'_>,
    ledger: &Ledger,
    wanted: &[Quantity],
    planned: &[PricedJob],
) -> Result<Vec<PricedJob>> {
    let found = ledger.findings().len();
    let earlier = ledger.findings().iter().map(|finding| finding.job);
    let counts: Vec<Job> = earlier.chain(planned.iter().map(|priced| priced.job)).collect();
    let counts_of = |quantity: Quantity| {
        Vec::from_iter((0..counts.len()).filter(|&at| counts[at].question.settles(quantity)))
    };
    let has_known_layout = |at: usize| at >= found || ledger.has(counts[at]);
    let are_apart = |a: usize, b: usize| {
        !counts[a].shares_code_with(counts[b])
            || counts[a].route() != counts[b].route() && has_known_layout(a) && has_known_layout(b)
    };
    // A total that was not counted as such is checked through its cells.
    let parts = |quantity: Quantity| match quantity {
        Quantity::Total { board } if counts_of(quantity).is_empty() => ledger
            .known()
            .possible_lengths(board)
            .of_total()
            .map(|n| Quantity::Cell { n, board })
            .collect(),
        _ => vec![quantity],
    };
    let mut to_check: BTreeMap<usize, Vec<Quantity>> = BTreeMap::new();
    for quantity in wanted
        .iter()
        .copied()
        .filter(|&quantity| !ledger.is_double_checked(quantity))
        .flat_map(parts)
    {
        let own = counts_of(quantity);
        let first = own.iter().find(|&&at| has_known_layout(at)).or(own.first());
        if let Some(&first) = first.filter(|_| !own.iter().any(|&a| own.iter().any(|&b| are_apart(a, b)))) {
            let quantities = to_check.entry(first).or_default();
            match counts[first].question {
                // A new row is checked whole, since later runs will take more cells from it.
                Question::Row { n } if first >= found => *quantities = vec![Quantity::Row { n }],
                _ => quantities.push(quantity),
            }
        }
    }
    let check = |(&at, quantities): (&usize, &Vec<Quantity>)| {
        let first = counts[at];
        let mut jobs = second_count(planner, first, quantities)?;
        if !has_known_layout(at) && jobs.iter().any(|priced| priced.job.shares_code_with(first)) {
            jobs.push(planner.choose_among(first.question, [(first, 1.0)].into_iter(), f64::INFINITY)?);
        }
        Ok((at, jobs))
    };
    // A check may have to search for an order, so they are planned side by side.
    let mut checks: BTreeMap<usize, Vec<PricedJob>> =
        to_check.par_iter().map(check).collect::<Result<_>>()?;
    let mut jobs = Vec::new();
    for at in 0..counts.len() {
        jobs.extend(at.checked_sub(found).map(|at| planned[at]));
        jobs.extend(checks.remove(&at).unwrap_or_default());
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
    let pass = Question::Pass {
        board,
        prime,
        y: 2 + random.below(prime as usize - 3) as u32,
    };
    let jobs = Planner {
        engine: EngineChoice::Auto,
        ..*planner
    }
    .jobs_for(pass)
    .into_iter();
    Ok(planner.choose_among(
        pass,
        jobs.map(|job| {
            (
                Job {
                    order: Order::Second,
                    ..job
                },
                1.0,
            )
        }),
        f64::INFINITY,
    )?)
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
    checks.retain(|check| {
        ledger
            .findings()
            .iter()
            .all(|finding| finding.job.question != check.job.question)
    });
    Ok(checks)
}
