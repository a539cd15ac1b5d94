//! Extending the b-file: the next antidiagonals, as far as the time goes.
//!
//! A row or a column serves many antidiagonals, and may be the cheapest way to several where it is
//! not to one. So the plan is for as many as fit, and its jobs run in the order of their first terms.

use super::agenda::Start;
use super::planner::total_seconds;
use super::second::with_checks;
use super::{Limits, Planned, Request, Run};
use crate::error::{Kind, Result};
use crate::table::{Knowledge, Quantity, Selection, antidiagonal_cell};

const MOST_ANTIDIAGONALS: u64 = 1000;
/// The look-ahead stops short of the limit, because estimates are rough.
const CAUTION: f64 = 0.8;

fn term(known: &Knowledge, index: u64) -> Quantity {
    let (n, k) = antidiagonal_cell(index);
    Quantity::Cell { n, board: known.piece().board(k) }
}

/// How many terms of the array's b-file there are without a gap, if these jobs are done too.
pub(crate) fn terms(known: &Knowledge, jobs: &[Planned]) -> u64 {
    let is_there = |cell| jobs.iter().any(|planned| planned.job.question.settles(cell)) || known.has(cell);
    (1..=MOST_ANTIDIAGONALS * (MOST_ANTIDIAGONALS + 1) / 2)
        .take_while(|&index| is_there(term(known, index)))
        .count() as u64
}

/// The antidiagonal that holds the term after so many.
pub(crate) fn antidiagonal_after(terms: u64) -> u64 {
    let (n, k) = antidiagonal_cell(terms + 1);
    n + k - 1
}

/// Plans for more and more antidiagonals.
pub(crate) struct Extension<'a> {
    start: &'a Start,
    request: &'a Request,
    planner: super::Planner<'a>,
    memory: u64,
}

impl<'a> Extension<'a> {
    pub fn new(start: &'a Start, request: &'a Request, limits: Limits) -> Self {
        Self { start, request, planner: start.planner(request.engine, limits.memory), memory: limits.memory }
    }

    /// The jobs that complete so many antidiagonals.
    pub fn jobs(&mut self, antidiagonals: u64) -> Result<Vec<Planned>> {
        let wanted =
            Selection { antidiagonals, ..Selection::default() }.quantities(self.start.ledger.problem());
        let jobs = self.planner.plan(&wanted)?;
        let jobs = self.planner.in_b_file_order(jobs, &wanted);
        if self.request.double_check {
            with_checks(&self.start.ledger, &wanted, &jobs, self.memory)
        } else {
            Ok(jobs)
        }
    }

    /// The most antidiagonals that so many predicted seconds complete, and the next one at least.
    pub fn horizon(&mut self, seconds: f64) -> u64 {
        let (mut fits, mut step) = (antidiagonal_after(terms(self.start.ledger.known(), &[])), 1);
        self.planner.ceiling = seconds;
        while step > 0 {
            let tried = fits + step;
            if tried <= MOST_ANTIDIAGONALS
                && self.jobs(tried).is_ok_and(|jobs| total_seconds(&jobs) <= CAUTION * seconds)
            {
                (fits, step) = (tried, if fits < 20 { 2 * step } else { step });
            } else {
                step /= 2;
            }
        }
        self.planner = self.start.planner(self.request.engine, self.memory);
        fits
    }
}

impl Run<'_> {
    /// Goes on until it is stopped, or the next antidiagonal is past a limit, which it returns.
    /// `seconds_left` is the wall time that it may take, if there is a limit.
    pub fn extend(&mut self, request: &Request, seconds_left: &dyn Fn() -> Option<f64>) -> Result<String> {
        let (limits, mut has_gained) = (self.session.limits, false);
        loop {
            let start = Start::of(self.folder())?;
            let next = antidiagonal_after(terms(start.ledger.known(), &[]));
            if next > MOST_ANTIDIAGONALS {
                return Ok(format!("the limit is {MOST_ANTIDIAGONALS} antidiagonals"));
            }
            let left = seconds_left().map(|left| left * limits.threads as f64);
            let antidiagonals = self.session.pool.install(|| {
                let mut extension = Extension::new(&start, request, limits);
                let seconds = left.unwrap_or_else(|| {
                    extension.jobs(next).map_or(0.0, |jobs| 10.0 * total_seconds(&jobs)).max(10.0)
                });
                extension.horizon(seconds)
            });
            match self.fill(&Request {
                selection: Selection { antidiagonals, ..Selection::default() },
                ..request.clone()
            }) {
                Err(refusal) if has_gained && refusal.kind == Kind::Input => return Ok(refusal.to_string()),
                outcome => outcome?,
            };
            has_gained = true;
        }
    }
}
