//! Extending the b-file: the next antidiagonals, as far as the time goes.
//!
//! A row or a column serves many antidiagonals, and may be the cheapest way to several where it is not
//! to one. So the plan is for as many as fit, and its jobs run in the order of their first terms. The
//! time goes to new terms and their confirmation; old terms are checked only with what is left.

use super::checks::with_checks;
use super::planner::{Planner, PricedJob, total_seconds};
use super::{Plan, Request, Situation};
use crate::error::{Error, Result};
use crate::table::{Job, Knowledge, Ledger, Quantity, Selection, antidiagonal_cell, antidiagonal_index};

const MOST_ANTIDIAGONALS: u64 = 1000;
/// The look-ahead stops short of the limit, because prices are rough.
const CAUTION: f64 = 0.9;
/// With no time limit, a plan may take this many times its first antidiagonal, and so many seconds at least.
const LOOK_AHEAD: f64 = 10.0;
const LEAST_SECONDS: f64 = 10.0;
/// Below this antidiagonal the look-ahead takes growing steps.
const CHEAP_ANTIDIAGONALS: u64 = 20;

pub(crate) fn term(problem: &crate::board::Problem, index: u64) -> Quantity {
    let (n, k) = antidiagonal_cell(index);
    Quantity::Cell {
        n,
        board: problem.piece.board(k),
    }
}

fn last_term_of(antidiagonal: u64) -> u64 {
    antidiagonal * (antidiagonal + 1) / 2
}

/// How many terms of the table's b-file there are without a gap, if these jobs are done too.
pub(crate) fn terms(known: &Knowledge, jobs: &[PricedJob]) -> u64 {
    if known.problem().own_board().is_some() || !known.problem().graphs.is_empty() {
        return 0;
    }
    let is_there = |cell| jobs.iter().any(|priced| priced.job.question.settles(cell)) || known.has(cell);
    (1..=last_term_of(MOST_ANTIDIAGONALS))
        .take_while(|&index| is_there(term(known.problem(), index)))
        .count() as u64
}

/// How many of the terms after the first `old` will be there and confirmed, if these jobs are done too.
pub(crate) fn confirmed_terms(ledger: &Ledger, old: u64, jobs: &[PricedJob]) -> u64 {
    let is_double_checked = |&index: &u64| {
        let cell = term(ledger.problem(), index);
        let all = ledger
            .findings()
            .iter()
            .map(|finding| finding.job)
            .chain(jobs.iter().map(|priced| priced.job));
        let routes: Vec<_> = all
            .filter(|job| job.question.settles(cell))
            .map(Job::route)
            .collect();
        routes.iter().any(|route| *route != routes[0]) || ledger.is_double_checked(cell)
    };
    (old + 1..=terms(ledger.known(), jobs))
        .filter(is_double_checked)
        .count() as u64
}

/// The antidiagonal that holds the term after so many.
pub(crate) fn antidiagonal_after(terms: u64) -> u64 {
    let (n, k) = antidiagonal_cell(terms + 1);
    n + k - 1
}

/// Puts jobs in the order of the first terms that they add or confirm, so that a run that is stopped
/// leaves as many as it can. A job stays before its check.
pub(super) fn sort_by_first_term(jobs: &mut [PricedJob], ledger: &Ledger, wanted: &[Quantity]) {
    let indexed = |&quantity: &Quantity| {
        Some((
            antidiagonal_index(quantity.length()?, ledger.piece().column_of(quantity.board()?)?),
            quantity,
        ))
    };
    let mut open: Vec<_> = wanted
        .iter()
        .filter(|&&quantity| !ledger.is_double_checked(quantity))
        .filter_map(indexed)
        .collect();
    open.sort_unstable();
    jobs.sort_by_cached_key(|priced| {
        open.iter()
            .position(|&(_, cell)| priced.job.question.settles(cell))
            .unwrap_or(usize::MAX)
    });
}

struct Extension<'a> {
    planner: Planner<'a>,
    ledger: &'a Ledger,
    double_check: bool,
    /// The terms before this index are old.
    first_new: u64,
}

impl Extension<'_> {
    fn cells(&self, indices: std::ops::RangeInclusive<u64>) -> Vec<Quantity> {
        indices.map(|index| term(self.ledger.problem(), index)).collect()
    }

    /// The jobs that give the new terms up to the end of an antidiagonal.
    fn jobs(&self, antidiagonal: u64) -> Result<Vec<PricedJob>> {
        if antidiagonal > MOST_ANTIDIAGONALS {
            return Err(Error::limit(format!(
                "the limit is {MOST_ANTIDIAGONALS} antidiagonals"
            )));
        }
        let mut wanted = self.cells(self.first_new..=last_term_of(antidiagonal));
        let mut jobs = self.planner.jobs(&wanted)?;
        if self.double_check {
            // The b-file goes on into the next antidiagonal, as far as its whole rows do.
            wanted = self.cells(self.first_new..=terms(self.ledger.known(), &jobs));
            jobs = with_checks(&self.planner, self.ledger, &wanted, &jobs)?;
        }
        sort_by_first_term(&mut jobs, self.ledger, &wanted);
        Ok(jobs)
    }

    /// The most antidiagonals that so many seconds complete, and `least` in any case.
    fn horizon(&self, least: u64, seconds: f64) -> u64 {
        let hurried = Extension {
            planner: Planner {
                ceiling: seconds,
                ..self.planner
            },
            ..*self
        };
        let mut fitting = least;
        let mut step = 1;
        while step > 0 {
            if hurried
                .jobs(fitting + step)
                .is_ok_and(|jobs| total_seconds(&jobs) <= seconds)
            {
                fitting += step;
                if fitting < CHEAP_ANTIDIAGONALS {
                    step *= 2;
                }
            } else {
                step /= 2;
            }
        }
        fitting
    }

    /// The new terms that the jobs which end within so many seconds give, confirmed if that is asked for.
    fn gain(&self, jobs: &[PricedJob], seconds: f64) -> u64 {
        let in_time = &jobs[..(1..=jobs.len())
            .take_while(|&count| total_seconds(&jobs[..count]) <= seconds)
            .count()];
        if self.double_check {
            confirmed_terms(self.ledger, self.first_new - 1, in_time)
        } else {
            terms(self.ledger.known(), in_time)
        }
    }

    /// The second counts of old terms that fit into so many seconds.
    fn old_checks(&self, seconds: f64) -> Vec<PricedJob> {
        let planner = Planner {
            ceiling: seconds,
            ..self.planner
        };
        let old: Vec<Quantity> = self
            .cells(1..=self.first_new - 1)
            .into_iter()
            .filter(|&cell| !self.ledger.is_double_checked(cell))
            .collect();
        let mut checks: Vec<PricedJob> = Vec::new();
        for finding in self.ledger.findings() {
            let is_open = |cell: &Quantity| {
                finding.job.question.settles(*cell)
                    && !checks.iter().any(|check| check.job.question.settles(*cell))
            };
            let cells: Vec<Quantity> = old.iter().copied().filter(is_open).collect();
            let more = with_checks(&planner, self.ledger, &cells, &[]).unwrap_or_default();
            if total_seconds(&checks) + total_seconds(&more) <= seconds {
                checks.extend(more);
            }
        }
        checks
    }
}

/// A run that was stopped between a term and its confirmation still takes that term for new.
fn first_new_term(situation: &Situation<'_>) -> u64 {
    let known = situation.ledger.known();
    let have = terms(known, &[]);
    let unfinished = situation
        .earlier
        .filter(|earlier| earlier.request.double_check)
        .map(|earlier| &earlier.jobs[..])
        .unwrap_or_default();
    let awaits_check = |&index: &u64| {
        let cell = term(known.problem(), index);
        let is_counted = |done: bool| {
            unfinished
                .iter()
                .any(|priced| situation.ledger.has(priced.job) == done && priced.job.question.settles(cell))
        };
        is_counted(false)
            && !situation.ledger.is_double_checked(cell)
            && (is_counted(true) || unfinished[0].job.question.settles(cell))
    };
    (1..=have).find(awaits_check).unwrap_or(have + 1)
}

pub(super) fn plan(planner: &Planner<'_>, request: &Request, situation: &Situation<'_>) -> Result<Plan> {
    let ledger = situation.ledger;
    let extension = Extension {
        planner: *planner,
        ledger,
        double_check: request.double_check,
        first_new: first_new_term(situation),
    };
    let next = antidiagonal_after(terms(ledger.known(), &[]));
    let first_jobs = extension.jobs(next)?;
    let seconds = match situation.seconds {
        Some(seconds) => seconds * situation.threads as f64,
        None => (LOOK_AHEAD * total_seconds(&first_jobs)).max(LEAST_SECONDS),
    };
    let mut antidiagonals = if total_seconds(&first_jobs) < seconds {
        extension.horizon(next, CAUTION * seconds)
    } else {
        next
    };
    let mut jobs = extension.jobs(antidiagonals)?;
    // One more antidiagonal uses up the time, and is taken unless that costs terms within it.
    if situation.seconds.is_some()
        && total_seconds(&jobs) < seconds
        && let Ok(more) = extension.jobs(antidiagonals + 1)
        && extension.gain(&more, CAUTION * seconds) >= extension.gain(&jobs, seconds)
    {
        antidiagonals += 1;
        jobs = more;
    }
    if request.double_check {
        // Checks of old terms go before the job that the time limit will cut short, if they fit.
        let in_time = (1..=jobs.len())
            .take_while(|&count| total_seconds(&jobs[..count]) <= seconds)
            .count();
        let mut checks = extension.old_checks(seconds - total_seconds(&jobs[..in_time]));
        checks.retain(|check| jobs.iter().all(|priced| priced.job != check.job));
        jobs.splice(in_time..in_time, checks);
    }
    let request = Request {
        selection: Selection {
            antidiagonals,
            ..Selection::default()
        },
        ..request.clone()
    };
    Ok(Plan {
        request,
        threads: situation.threads,
        jobs,
        done_units: None,
    })
}

/// The antidiagonal that is next after some jobs, with the further jobs that it takes. With a double-check,
/// those include the second counts that `done` still lacks.
pub(crate) fn following_antidiagonal(
    planner: &Planner<'_>,
    ledger: &Ledger,
    double_check: bool,
    done: &[PricedJob],
) -> (u64, Result<Vec<PricedJob>>) {
    let known = ledger.known();
    let first_counts = Extension {
        planner: *planner,
        ledger,
        double_check: false,
        first_new: terms(known, done) + 1,
    };
    let antidiagonal = antidiagonal_after(first_counts.first_new - 1);
    let further_jobs = first_counts.jobs(antidiagonal).and_then(|more| {
        let mut jobs = [done, &more].concat();
        if double_check {
            let new = first_counts.cells(terms(known, &[]) + 1..=terms(known, &jobs));
            jobs = with_checks(planner, ledger, &new, &jobs)?;
        }
        jobs.retain(|priced| done.iter().all(|earlier| earlier.job != priced.job));
        Ok(jobs)
    });
    (antidiagonal, further_jobs)
}
