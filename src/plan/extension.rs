//! Extending the b-file: the next antidiagonals, as far as the time goes.
//!
//! A row or a column serves many antidiagonals, and may be the cheapest way to several where it is not
//! to one. So the plan is for as many as fit, and its jobs run in the order of their first terms. The
//! time goes to new terms and their confirmation; old terms are checked only with what is left.

use std::ops::RangeInclusive;

use super::checks::with_checks;
use super::cover::is_settled_by;
use super::planner::{Planner, PricedJob, total_seconds};
use crate::board::Problem;
use crate::error::{Error, Result};
use crate::ledger::Ledger;
use crate::table::{Knowledge, Quantity, antidiagonal_cell, antidiagonal_index};

const MOST_ANTIDIAGONALS: u64 = 1000;
/// With no time limit, a plan may take this many times its first antidiagonal, and so many seconds at least.
const LOOK_AHEAD: f64 = 10.0;
const LEAST_SECONDS: f64 = 10.0;

/// The term of the table's b-file at an index.
pub(crate) fn term(problem: &Problem, index: u64) -> Quantity {
    let (n, k) = antidiagonal_cell(index);
    Quantity::in_table(&problem.piece, n, k)
}

fn last_term_of(antidiagonal: u64) -> u64 {
    antidiagonal * (antidiagonal + 1) / 2
}

/// How many terms of the table's b-file there are without a gap, if these jobs are done too.
pub(crate) fn terms(known: &Knowledge, jobs: &[PricedJob]) -> u64 {
    if known.problem().own_board().is_some() || !known.problem().graphs.is_empty() {
        return 0;
    }
    let cells = (1..=last_term_of(MOST_ANTIDIAGONALS)).map(|index| term(known.problem(), index));
    cells
        .take_while(|&cell| is_settled_by(jobs, cell) || known.has(cell))
        .count() as u64
}

/// How many of the terms that these jobs add will have two counts.
pub(crate) fn new_confirmed_terms(ledger: &Ledger, jobs: &[PricedJob]) -> u64 {
    let has_two_counts = |&cell: &Quantity| {
        let planned = jobs
            .iter()
            .map(|priced| priced.job)
            .filter(|job| job.question.settles(cell));
        let routes = Vec::from_iter(
            planned
                .chain(ledger.counts_of(cell).map(|finding| finding.job))
                .map(|job| job.route()),
        );
        routes.iter().any(|route| *route != routes[0]) || ledger.is_double_checked(cell)
    };
    let new = terms(ledger.known(), &[]) + 1..=terms(ledger.known(), jobs);
    new.map(|index| term(ledger.problem(), index))
        .filter(has_two_counts)
        .count() as u64
}

/// Puts jobs in the order of the first terms that they add or confirm, so that a run that is stopped
/// leaves as many as it can. A job stays before its check.
pub(super) fn sort_by_first_term(jobs: &mut [PricedJob], ledger: &Ledger, wanted: &[Quantity]) {
    let index = |cell: &Quantity| {
        cell.place_in_table(ledger.piece())
            .map(|(n, k)| antidiagonal_index(n, k))
    };
    let open = Vec::from_iter(wanted.iter().filter(|&&cell| !ledger.is_double_checked(cell)));
    jobs.sort_by_cached_key(|priced| {
        let own = open
            .iter()
            .copied()
            .filter(|&&cell| priced.job.question.settles(cell));
        own.filter_map(index).min().unwrap_or(u64::MAX)
    });
}

#[derive(Clone, Copy)]
pub(crate) struct Extension<'a> {
    pub planner: Planner<'a>,
    pub ledger: &'a Ledger,
    pub double_check: bool,
}

impl Extension<'_> {
    fn cells(&self, indices: RangeInclusive<u64>) -> Vec<Quantity> {
        indices.map(|index| term(self.ledger.problem(), index)).collect()
    }

    /// The first antidiagonal that these jobs leave unfinished.
    pub fn antidiagonal_after(&self, jobs: &[PricedJob]) -> u64 {
        let (n, k) = antidiagonal_cell(terms(self.ledger.known(), jobs) + 1);
        n + k - 1
    }

    /// The jobs that give the new terms up to the end of an antidiagonal, once those that are `planned` are done.
    pub fn further_jobs(&self, planned: &[PricedJob], antidiagonal: u64) -> Result<Vec<PricedJob>> {
        if antidiagonal > MOST_ANTIDIAGONALS {
            return Err(Error::limit(format!(
                "the limit is {MOST_ANTIDIAGONALS} antidiagonals"
            )));
        }
        let known = self.ledger.known();
        let first_new = terms(known, &[]) + 1;
        let mut open = self.cells(first_new..=last_term_of(antidiagonal));
        open.retain(|&cell| !is_settled_by(planned, cell));
        let planner = Planner {
            looks_ahead: true,
            ..self.planner
        };
        let mut jobs = [planned, &planner.jobs(&open)?].concat();
        // The b-file goes on into the next antidiagonal, as far as its whole rows do.
        let new = self.cells(first_new..=terms(known, &jobs));
        if self.double_check {
            jobs = with_checks(&self.planner, self.ledger, &new, &jobs)?;
        }
        jobs.retain(|priced| planned.iter().all(|earlier| earlier.job != priced.job));
        sort_by_first_term(&mut jobs, self.ledger, &new);
        Ok(jobs)
    }

    /// The second counts of old terms that fit into so many seconds.
    fn old_checks(&self, planned: &[PricedJob], seconds: f64) -> Vec<PricedJob> {
        let planner = Planner {
            ceiling: seconds,
            ..self.planner
        };
        let mut old = self.cells(1..=terms(self.ledger.known(), &[]));
        old.retain(|&cell| !self.ledger.is_double_checked(cell) && !is_settled_by(planned, cell));
        let mut checks: Vec<PricedJob> = Vec::new();
        for finding in self.ledger.findings() {
            let is_open =
                |&cell: &Quantity| finding.job.question.settles(cell) && !is_settled_by(&checks, cell);
            let cells = Vec::from_iter(old.iter().copied().filter(is_open));
            let more = with_checks(&planner, self.ledger, &cells, &[]).unwrap_or_default();
            if total_seconds(&checks) + total_seconds(&more) <= seconds {
                checks.extend(more);
            }
        }
        checks
    }

    /// The jobs for so much processor time, and the last antidiagonal that they work on. The second counts that an
    /// earlier run left `unfinished` come first.
    pub(super) fn plan(
        &self,
        unfinished: &[PricedJob],
        seconds: Option<f64>,
    ) -> Result<(Vec<PricedJob>, u64)> {
        let old = self.cells(1..=terms(self.ledger.known(), &[]));
        let is_owed = |priced: &PricedJob| {
            old.iter()
                .any(|&cell| priced.job.question.settles(cell) && !self.ledger.is_double_checked(cell))
        };
        let mut jobs = Vec::from_iter(
            unfinished
                .iter()
                .copied()
                .filter(|priced| self.double_check && is_owed(priced)),
        );

        let rough = Self {
            planner: self.planner.rough(),
            ..*self
        };
        let rough_seconds = |antidiagonal| {
            rough
                .further_jobs(&jobs, antidiagonal)
                .map_or(f64::INFINITY, |more| total_seconds(&more))
        };
        let mut last = self.antidiagonal_after(&jobs);
        let budget =
            seconds.unwrap_or_else(|| (LOOK_AHEAD * rough_seconds(last)).clamp(LEAST_SECONDS, f64::MAX));
        while total_seconds(&jobs) + rough_seconds(last + 1) <= budget {
            last += 1;
        }
        jobs.extend(self.further_jobs(&jobs, last)?);
        // One more antidiagonal uses up the time.
        let next = self.antidiagonal_after(&jobs);
        if seconds.is_some()
            && total_seconds(&jobs) < budget
            && let Ok(more) = self.further_jobs(&jobs, next)
        {
            jobs.extend(more);
            last = next;
        }
        if self.double_check {
            // Checks of old terms go before the job that the time limit will cut short, if they fit.
            let in_time = (1..=jobs.len())
                .take_while(|&count| total_seconds(&jobs[..count]) <= budget)
                .count();
            let checks = self.old_checks(&jobs, budget - total_seconds(&jobs[..in_time]));
            jobs.splice(in_time..in_time, checks);
        }
        Ok((jobs, last))
    }
}
