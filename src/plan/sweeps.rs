//! The candidates that count all the lengths of a board at once.

use std::collections::BTreeSet;

use super::contest::Candidate;
use super::planner::{Planner, PricedJob};
use crate::board::Board;
use crate::error::{Error, Result};
use crate::table::{Job, Method, Order, Question};

/// In the order of their first looks.
const SWEEPS: [Method; 5] = [
    Method::Sparse,
    Method::Memo,
    Method::Frontier,
    Method::Passes,
    Method::Halves,
];

impl Planner<'_> {
    /// The cheapest allowed job for some lengths of a board. It is of no use if it takes over `to_beat` seconds.
    pub(super) fn column(&self, board: Board, lengths: &BTreeSet<u64>, to_beat: f64) -> Result<PricedJob> {
        let (question, candidates) = self.column_candidates(board, lengths);
        self.contest(question, candidates, to_beat)
    }

    pub(super) fn column_candidates(
        &self,
        board: Board,
        lengths: &BTreeSet<u64>,
    ) -> (Question, Vec<Candidate>) {
        let shortest = *lengths.first().expect("a length is wanted");
        let longest = *lengths.last().expect("a length is wanted");
        let squares = u64::try_from(self.engines.problem().squares(board)).unwrap_or(u64::MAX);
        let first = if shortest == squares { squares } else { 1 };
        let question = |method| match method {
            Method::Frontier => Question::Column {
                board,
                first: 1,
                last: longest,
            },
            // A pass cannot leave out the long walks.
            Method::Passes => Question::Column {
                board,
                first,
                last: squares,
            },
            Method::Memo => Question::Column {
                board,
                first: shortest,
                last: longest,
            },
            _ => Question::Column {
                board,
                first,
                last: longest,
            },
        };
        (question(Method::Halves), self.candidates(question))
    }

    pub(super) fn sweep_total(&self, board: Board, to_beat: f64) -> Result<PricedJob> {
        let question = Question::Total { board };
        self.contest(question, self.candidates(|_| question), to_beat)
    }

    /// Each allowed sweep, with the form of the question that it answers, and those that are begun.
    pub(super) fn candidates(&self, question: impl Fn(Method) -> Question) -> Vec<Candidate> {
        // Saved work may be for more lengths than are wanted now.
        let wanted = question(Method::Memo).quantities();
        let is_of_use = |begun: &Job| {
            self.job(begun.question, begun.method) == Some(*begun)
                && !begun.method.is_priced_by_trial()
                && wanted.iter().all(|&quantity| begun.question.settles(quantity))
        };
        let begun: BTreeSet<Job> = self.begun.iter().map(|&(job, _)| job).filter(is_of_use).collect();
        let others = SWEEPS
            .into_iter()
            .filter_map(|method| self.job(question(method), method))
            .filter(|job| !begun.contains(job));
        let begun = begun.iter().map(|&job| Candidate::begun(self, job));
        begun.chain(others.map(Candidate::new)).collect()
    }

    /// One pass: across the whole board if that fits, or else in slices.
    pub(super) fn pass(&self, question: Question, order: Order) -> Result<PricedJob> {
        let by = |method| {
            self.price(Job {
                question,
                method,
                order,
            })
        };
        by(Method::Passes)
            .or_else(|whole| by(Method::Halves).map_err(|sliced| Error::limit(format!("{whole}; {sliced}"))))
    }
}
