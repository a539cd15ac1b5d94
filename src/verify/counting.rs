//! The checks that count, the cheapest first, until their budget is spent.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, RandomState};

use num_bigint::BigInt;
use num_integer::Integer;

use super::Claims;
use super::report::{Check, Strength};
use crate::engine::EngineChoice;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::math::polynomial::{extrapolate, next_differences};
use crate::plan::{Planner, PricedJob, second_count, spot_check as random_pass, total_seconds, with_checks};
use crate::run::Session;
use crate::store::ResultsFolder;
use crate::table::{Answer, Knowledge, Polynomial, Quantity, Question};

/// The most rows, boards or single values that are priced, which bounds the time spent on pricing.
const MOST_PRICED: usize = 128;

fn count(session: &Session, claims: &Claims, jobs: &[PricedJob]) -> Result<Knowledge> {
    Ok(session
        .count_jobs(Ledger::new(&claims.problem), jobs)?
        .known()
        .clone())
}

/// The jobs that `plan` finds, unless they would take longer than the budget.
fn affordable(
    session: &Session,
    known: &Knowledge,
    budget: f64,
    plan: impl FnOnce(Planner<'_>) -> Result<Vec<PricedJob>> + Send,
) -> Result<Option<Vec<PricedJob>>> {
    let jobs = session.planning(known, &[], |planner| {
        Ok(plan(Planner {
            engine: EngineChoice::Auto,
            ceiling: budget,
            ..planner
        }))
    })?;
    Ok(jobs.ok().filter(|jobs| total_seconds(jobs) <= budget))
}

fn engines(jobs: &[PricedJob]) -> String {
    Vec::from_iter(
        jobs.iter()
            .map(|planned| planned.job.engine_name())
            .collect::<BTreeSet<_>>(),
    )
    .join(", ")
}

/// The real test of a row's quadratic: counts on the first four finite boards that it holds for, and one more for each further side. They
/// owe nothing to bounding boxes. They must satisfy the recurrence, and give every later value.
pub(super) fn finite_boards(claims: &Claims, session: &Session, mut budget: f64) -> Result<Check> {
    let degree = claims.problem.dimensions();
    let name = match degree {
        2 => "the recurrence holds on four finite boards, and gives the row from there on",
        _ => "the recurrence holds on finite boards, and gives the row from there on",
    };
    let mut check = Check::new(name, Strength::Independent);
    let piece = &claims.problem.piece;
    let nothing = Knowledge::new(&claims.problem);
    let mut tested = Vec::new();
    for (&n, row) in claims
        .rows()
        .iter()
        .filter(|_| claims.problem.has_plane())
        .take(MOST_PRICED)
    {
        let first = Polynomial::first_k(piece, n);
        if row.range(first..).next().is_none() {
            continue;
        }
        let last = first + degree as u64 + 1;
        let boards = Vec::from_iter((first..=last).map(|k| piece.board(k)));
        let searches = |planner: Planner<'_>| {
            boards
                .iter()
                .map(|&board| planner.job_for(Question::Cell { n, board }))
                .collect()
        };
        let Some(jobs) = affordable(session, &nothing, budget, searches)? else {
            break;
        };
        budget -= total_seconds(&jobs);
        let known = count(session, claims, &jobs)?;
        let values = Vec::from_iter(
            boards
                .iter()
                .map(|&board| BigInt::from(known.counted(Quantity::Cell { n, board }))),
        );
        let highest = (0..degree).fold(values.clone(), |values, _| next_differences(&values));
        if highest[0] != highest[1] {
            check.fail(format!(
                "the counts of T({n},{first}..{last}) on finite boards break the recurrence"
            ));
        }
        for &k in row.range(first..).map(|(k, _)| k) {
            let cell = Quantity::in_table(piece, n, k);
            check.compare(
                claims,
                cell,
                extrapolate(&values[..=degree], k - first),
                "finite boards give",
            );
        }
        let (leading, rest) = highest[0].div_rem(&(1..=degree).product::<usize>().into());
        if rest != BigInt::ZERO {
            check.fail(format!(
                "the finite boards of row {n} give a leading coefficient that is not whole"
            ));
        }
        check.compare(claims, Quantity::Plane { n }, leading, "finite boards give");
        tested.push(n);
    }
    check.scope = match tested[..] {
        [] => String::new(),
        [n] => format!("row {n}"),
        [first, .., last] => format!("rows {first} to {last}"),
    };
    Ok(check)
}

/// Counts a folder's findings again, each by something that shares no partial sum with it.
pub(super) fn recount_findings(
    claims: &Claims,
    results: &ResultsFolder,
    session: &Session,
    mut budget: f64,
) -> Result<Check> {
    let mut check = Check::new("counted again by another method", Strength::Independent);
    let mut findings: Vec<_> = results.ledger.findings().iter().collect();
    findings.sort_by_key(|finding| finding.milliseconds);
    let mut seen = BTreeSet::new();
    let mut all_jobs = Vec::new();
    let nothing = Knowledge::new(&claims.problem);
    for finding in findings
        .into_iter()
        .filter(|finding| seen.insert(finding.job.question))
    {
        let question = finding.job.question;
        // No second count is ten times quicker than the first.
        if finding.milliseconds as f64 / 1e4 > budget {
            continue;
        }
        let can_be_asked = |quantity: &Quantity| {
            quantity
                .board()
                .is_none_or(|board| claims.problem.check_on(board).is_ok())
        };
        let quantities: Vec<Quantity> = question.quantities().into_iter().filter(can_be_asked).collect();
        let Some(jobs) = affordable(session, &nothing, budget, |planner| {
            second_count(&planner, finding.job, &quantities)
        })?
        else {
            continue;
        };
        budget -= total_seconds(&jobs);
        let known = count(session, claims, &jobs)?;
        for (quantity, value) in finding
            .answer
            .values()
            .into_iter()
            .filter(|(quantity, _)| can_be_asked(quantity))
        {
            let again = known.counted(quantity);
            if again != value {
                check.fail_at(
                    quantity,
                    format!(
                        "{} is {value}, but counting again gives {again}",
                        quantity.name(&claims.problem.piece)
                    ),
                );
            }
        }
        for &quantity in claims
            .values
            .keys()
            .filter(|&&quantity| question.settles(quantity))
        {
            check.compare(claims, quantity, known.counted(quantity), "counting again gives");
        }
        all_jobs.extend(jobs);
    }
    check.scope = engines(&all_jobs);
    Ok(check)
}

/// Counts what a file claims: whole rows and boards where they are cheap, then single values. Nothing says
/// which route wrote the file, so each value is counted by two.
pub(super) fn recount_claims(claims: &Claims, session: &Session, mut budget: f64) -> Result<Check> {
    let mut check = Check::new("counted again, by two routes", Strength::Independent);
    let mut by_length = BTreeMap::<_, Vec<_>>::new();
    let mut by_board = BTreeMap::<_, Vec<_>>::new();
    for &quantity in claims.values.keys() {
        if let Some(n) = quantity
            .length()
            .or(quantity.in_series().map(|(_, steps)| steps + 1))
        {
            by_length.entry(n).or_default().push(quantity);
        }
        if let Quantity::Cell { board, .. } | Quantity::Total { board } | Quantity::TotalUpTo { board, .. } =
            quantity
        {
            by_board
                .entry((board.squares(), board))
                .or_default()
                .push(quantity);
        }
    }
    let mut ledger = Ledger::new(&claims.problem);
    let mut all_jobs = Vec::new();
    let mut try_group = |ledger: &mut Ledger, group: &[Quantity], share: f64| -> Result<()> {
        let group = &Vec::from_iter(group.iter().flat_map(|quantity| quantity.parts()));
        let twice = |planner: Planner<'_>| with_checks(&planner, ledger, group, &planner.jobs(group)?);
        if let Some(jobs) =
            affordable(session, ledger.known(), budget * share, twice)?.filter(|jobs| !jobs.is_empty())
        {
            budget -= total_seconds(&jobs);
            *ledger = session.count_jobs(ledger.clone(), &jobs)?;
            all_jobs.extend(jobs);
        }
        Ok(())
    };
    // A transfer gives the tours or the totals of many boards at once.
    let all: Vec<Quantity> = claims.values.keys().copied().collect();
    if by_board.len() == all.len() && by_length.len() != 1 && all.len() > MOST_PRICED {
        try_group(&mut ledger, &all, 0.7)?;
    }
    // Cheap groups go first, so that a dear one cannot use up the budget before them.
    for share in [0.02, 0.7] {
        for group in by_length
            .values()
            .take(MOST_PRICED)
            .chain(by_board.values().take(MOST_PRICED))
        {
            try_group(&mut ledger, group, share)?;
        }
    }
    let left: Vec<_> = by_board
        .values()
        .flatten()
        .filter(|&&quantity| !ledger.is_double_checked(quantity))
        .take(MOST_PRICED)
        .collect();
    left.into_iter()
        .try_for_each(|&quantity| try_group(&mut ledger, &[quantity], 0.5))?;

    for &quantity in claims
        .values
        .keys()
        .filter(|&&quantity| ledger.is_double_checked(quantity) && !ledger.known().is_ruled_out(quantity))
    {
        ledger
            .known()
            .get(quantity)
            .inspect(|value| check.compare(claims, quantity, value.clone(), "counting gives"));
    }
    check.scope = engines(&all_jobs);
    Ok(check)
}

/// One pass for each whole column, at a point and modulo a prime that are new each time.
pub(super) fn spot_check(claims: &Claims, session: &Session) -> Result<Check> {
    let mut check = Check::new(
        "a new pass at a random point agrees with the column, which is not a second count",
        Strength::Intact,
    );
    let nothing = Knowledge::new(&claims.problem);
    let mut claimed = Knowledge::new(&claims.problem);
    for (&quantity, claim) in &claims.values {
        if let Quantity::Cell { n, board } = quantity {
            claimed.learn(&Answer::Lengths {
                board,
                first: n,
                counts: vec![claim.value.clone()],
            });
        }
    }
    let cells = || {
        claims
            .values
            .keys()
            .copied()
            .filter(|quantity| matches!(quantity, Quantity::Cell { n: 2.., .. }))
    };
    let boards: BTreeSet<_> = cells().filter_map(Quantity::board).collect();
    let mut passes = Vec::new();
    for board in boards
        .into_iter()
        .filter(|&board| claimed.has(Quantity::Total { board }))
    {
        let planned = session.planning(&nothing, &[], |planner| {
            random_pass(&planner, board, RandomState::new().hash_one(board))
        })?;
        let pass = planned.job.question.quantities()[0];
        let found = count(session, claims, &[planned])?.counted(pass);
        let expected = claimed.counted(pass);
        let name = pass.name(&claims.problem.piece);
        if found != expected {
            check.fail(format!("{name} is {found}, but the column gives {expected}"));
        }
        cells()
            .filter(|cell| cell.board() == Some(board))
            .for_each(|cell| check.cover(cell));
        passes.push(planned.job.question.to_string());
    }
    check.scope = if passes.is_empty() {
        "no column is whole".into()
    } else {
        passes.join(", ")
    };
    Ok(check)
}
