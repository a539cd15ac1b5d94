//! The planner's choice among the forms of the sweep, for one board.

use std::collections::BTreeSet;

use super::planner::{CEILING_SECONDS, cheaper, total_seconds};
use super::{Engine, Planned, Planner};
use crate::board::{Board, Graph};
use crate::engine;
use crate::error::Result;
use crate::table::{Answer, Job, Method, Order, Quantity, Question, longest_walk};

/// A sweep that takes less is not worth the search for a cut, or the trouble of passes.
const QUICK_SECONDS: f64 = 1.0;
/// Nor is one that could save less than this, where another engine will do.
const CUT_SECONDS: f64 = 30.0;
/// A whole sweep is one unit. One that takes more must be twice as quick as slices, which can resume.
const LONG_SECONDS: f64 = 60.0;
/// Passes check their own arithmetic, and run well within their predicted time where slices do not. So
/// slices must promise to be this much quicker.
const LEAD_OVER_PASSES: f64 = 2.5;
/// Slices take about this much longer than the whole sweep, for the same prediction.
const LEAD_OVER_EXACT: f64 = 1.7;

impl Planner<'_> {
    /// The cheapest allowed sweep for some lengths. It is of no use if it takes over `spare` seconds.
    pub(super) fn sweep(
        &mut self,
        board: Board,
        lengths: &BTreeSet<u64>,
        spare: f64,
    ) -> Result<Vec<Planned>> {
        let (first, last) = (*lengths.first().unwrap_or(&1), *lengths.last().unwrap_or(&1));
        let (squares, column) =
            (self.known.problem().squares(board), |first| Question::Column { board, first, last });
        let is_tours = u128::from(first) == squares;
        let passes = |planner: &mut Self| {
            if is_tours { planner.only(column(first), Method::Passes) } else { planner.passes(board, last) }
        };
        let is_short = 2 * u128::from(last) <= squares;
        self.choose(column(1), column(if is_tours { first } else { 1 }), (is_short, spare), passes)
    }

    /// The total by a sweep where one is possible, or else as the sum of the cells.
    pub(super) fn total(&mut self, board: Board) -> Result<Vec<Planned>> {
        let (problem, total) = (self.known.problem(), Question::Total { board });
        if self.sweeps_only()
            || self.engine == Engine::Auto
                && (problem.piece.is_reversible() || board.squares() > Graph::MAX_BOARD)
        {
            return self
                .choose(total, total, (false, f64::INFINITY), |planner| planner.only(total, Method::Passes));
        }
        let unknown = |&n: &u64| self.known.found(Quantity::Cell { n, board }).is_none();
        let lengths =
            (2..=longest_walk(problem, board).min(Graph::MAX_BOARD as u64 + 1)).filter(unknown).collect();
        self.rows_and_cells(&[(board, lengths)])
    }

    /// One pass: across the whole board if that fits, or else in slices.
    pub(super) fn pass(&self, question: Question, order: Order) -> Result<Vec<Planned>> {
        let by = |method| self.price(Job { question, method, order }).map(|planned| vec![planned]);
        by(Method::Passes).or_else(|reason| cheaper(Err(reason), by(Method::Halves)))
    }

    fn only(&self, question: Question, method: Method) -> Result<Vec<Planned>> {
        self.price(Job::new(question, method)).map(|planned| vec![planned])
    }

    /// The whole exact sweep, the one in halves, or passes.
    fn choose(
        &mut self,
        whole: Question,
        halves: Question,
        (is_short, spare): (bool, f64),
        passes: impl FnOnce(&mut Self) -> Result<Vec<Planned>>,
    ) -> Result<Vec<Planned>> {
        if self.engine == Engine::Halves {
            return self.only(halves, Method::Halves);
        }
        let seconds =
            |plan: &Result<Vec<Planned>>| plan.as_ref().map_or(f64::INFINITY, |jobs| total_seconds(jobs));
        let (exact, passes) = (self.only(whole, Method::Frontier), passes(self));
        if self.engine == Engine::Passes {
            // A pass cannot leave out the long walks, as exact polynomials can.
            return if is_short && seconds(&passes) > QUICK_SECONDS && exact.is_ok() {
                cheaper(passes, exact)
            } else {
                passes
            };
        }
        let is_one_long_unit = seconds(&exact) > LONG_SECONDS && seconds(&exact) <= seconds(&passes);
        let lead = if seconds(&passes) < seconds(&exact) { LEAD_OVER_PASSES } else { LEAD_OVER_EXACT };
        let best = if exact.is_ok() { cheaper(exact, passes) } else { passes };
        let to_beat = spare.min(seconds(&best)).min(self.ceiling);
        // If nothing else will do, the slices are priced in any case, for the reason that they give.
        let is_hopeless = || {
            to_beat < CEILING_SECONDS
                && engine::halves_outlook(self.known.problem(), halves, self.memory) > to_beat
        };
        if seconds(&best) < QUICK_SECONDS || spare < CUT_SECONDS || is_hopeless() {
            return best;
        }
        match self.only(halves, Method::Halves) {
            Ok(slices)
                if is_one_long_unit
                    && slices[0].units > 1
                    && total_seconds(&slices) < 2.0 * seconds(&best) =>
            {
                Ok(slices)
            }
            Ok(slices) if lead * total_seconds(&slices) > seconds(&best) => best,
            Err(reason) if best.is_err() => Err(reason),
            slices => cheaper(best, slices),
        }
    }

    /// A column by passes, with the jobs that shorten them.
    fn passes(&mut self, board: Board, last: u64) -> Result<Vec<Planned>> {
        let job = |question| Job::new(question, Method::Passes);
        // The total takes one point, which is what each length that is known saves.
        let total = self.price(job(Question::Total { board })).or_else(|reason| {
            // The column has the same reason, under the name that was asked for.
            self.price(job(Question::Column { board, first: 1, last })).and(Err(reason))
        })?;
        let (mut jobs, mut first) = (Vec::new(), 2);
        while first < last {
            if !self.known.has(Quantity::Cell { n: first, board }) {
                match (self.engine == Engine::Auto).then(|| self.best(Question::Cell { n: first, board })) {
                    Some(Ok(cell)) if cell.cost.seconds < total.cost.seconds / 2.0 => jobs.push(cell),
                    _ => break,
                }
            }
            first += 1;
        }
        if first == 2 {
            first = 1;
        } else if !self.known.has(Quantity::Cell { n: 1, board }) {
            jobs.push(self.price(Job::new(Question::Cell { n: 1, board }, Method::Prefix))?);
        }
        let mut expected = self.known.clone();
        if self.known.found(Quantity::Total { board }).is_none() {
            jobs.push(total);
            // The guess only prices the column. When it runs, its primes come from the true total.
            engine::guess_total(self.known.problem(), board)
                .inspect(|count| expected.learn(&Answer::Total { board, count: count.clone() }));
        }
        jobs.push(self.knowing(&expected).price(job(Question::Column { board, first, last }))?);
        Ok(jobs)
    }
}
