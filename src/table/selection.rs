//! Which part of the table has been asked for. It alone decides the cells of `table.csv`, so the
//! file does not depend on which jobs happened to find them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Polynomial, Quantity, Question, Statistic, antidiagonal_cell};
use crate::board::{Board, Piece, Problem};

/// The values that a folder is asked to hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Selection {
    /// For each whole row, the last k to list.
    pub rows: BTreeMap<u64, u64>,
    /// For each column, the last n.
    pub columns: BTreeMap<u64, u64>,
    /// How many antidiagonals of the table.
    pub antidiagonals: u64,
    /// The columns whose totals are wanted.
    pub totals: BTreeSet<u64>,
    /// Rectangles, each with its first and last n.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub rectangles: BTreeSet<(Board, u64, u64)>,
    /// The boards whose tours are wanted.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub tours: BTreeSet<Board>,
    /// The boards whose totals are wanted, besides the columns.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub rectangle_totals: BTreeSet<Board>,
    /// The boards whose totals are wanted only up to some length, each with that length.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub limited_totals: BTreeSet<(Board, u64)>,
    /// The terms of series, each by its steps.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub series: BTreeSet<(Statistic, u64)>,
}

/// The quantities of a selection besides the table's rows and cells, by the file that lists them.
pub(crate) struct Parts {
    pub series: Vec<Quantity>,
    pub totals: Vec<Quantity>,
    pub board_totals: Vec<Quantity>,
    pub limited_totals: Vec<Quantity>,
    pub lengths: Vec<Quantity>,
    pub tours: Vec<Quantity>,
}

impl Selection {
    /// How far a row is listed by default: far enough to show the recurrence, and for short rows
    /// far enough to fill their part of the first 30 antidiagonals.
    pub fn default_max_k(piece: &Piece, n: u64) -> u64 {
        Polynomial::first_k(piece, n)
            .saturating_add(piece.dimensions() as u64 + 1)
            .max(30)
    }

    /// Asks for all that `other` does, too.
    pub fn widen(&mut self, other: &Self) {
        for (own, other) in [(&mut self.rows, &other.rows), (&mut self.columns, &other.columns)] {
            for (&line, &last) in other {
                let own = own.entry(line).or_default();
                *own = last.max(*own);
            }
        }
        self.antidiagonals = self.antidiagonals.max(other.antidiagonals);
        self.totals.extend(&other.totals);
        self.rectangles.extend(&other.rectangles);
        self.tours.extend(&other.tours);
        self.rectangle_totals.extend(&other.rectangle_totals);
        self.limited_totals.extend(&other.limited_totals);
        self.series.extend(&other.series);
    }

    /// (n, k) for each cell, sorted.
    pub fn cells(&self) -> BTreeSet<(u64, u64)> {
        let rows = self
            .rows
            .iter()
            .flat_map(|(&n, &last)| (1..=last).map(move |k| (n, k)));
        let columns = self
            .columns
            .iter()
            .flat_map(|(&k, &last)| (1..=last).map(move |n| (n, k)));
        rows.chain(columns)
            .chain(
                (1..)
                    .map(antidiagonal_cell)
                    .take_while(|(n, k)| n + k - 1 <= self.antidiagonals),
            )
            .collect()
    }

    /// Each rectangle with each of its lengths, sorted.
    pub fn rectangle_cells(&self) -> BTreeSet<(Board, u64)> {
        self.rectangles
            .iter()
            .flat_map(|&(board, first, last)| (first..=last).map(move |n| (board, n)))
            .collect()
    }

    /// Asks for all that a question settles.
    pub(crate) fn add_question(&mut self, problem: &Problem, question: Question) {
        match (
            question,
            question.board().and_then(|board| problem.piece.column_of(board)),
        ) {
            (Question::Column { first: 1, last, .. }, Some(k)) => self.widen(&Self {
                columns: [(k, last)].into(),
                ..Self::default()
            }),
            _ => {
                let can_be_asked = |quantity: &Quantity| {
                    quantity
                        .board()
                        .is_none_or(|board| problem.check_on(board).is_ok())
                };
                question
                    .quantities()
                    .into_iter()
                    .filter(can_be_asked)
                    .for_each(|quantity| self.add(problem, quantity));
            }
        }
    }

    /// Asks for one more quantity, in the file that suits it.
    pub fn add(&mut self, problem: &Problem, quantity: Quantity) {
        match quantity {
            Quantity::Plane { .. } | Quantity::Distances { .. } | Quantity::Polygons { .. } => {
                self.series.extend(quantity.in_series())
            }
            Quantity::Row { n } | Quantity::Boxed { n, .. } => {
                self.rows
                    .entry(n)
                    .or_insert_with(|| Self::default_max_k(&problem.piece, n));
            }
            Quantity::Cell { board, .. } if quantity == Quantity::tours(problem, board) => {
                self.tours.extend([board])
            }
            Quantity::Cell { n, board } => self.rectangles.extend([(board, n, n)]),
            Quantity::Total { board } => match problem.piece.column_of(board) {
                Some(k) => self.totals.extend([k]),
                None => self.rectangle_totals.extend([board]),
            },
            Quantity::TotalUpTo { board, max_n } => {
                self.limited_totals.insert((board, max_n));
                self.rectangles.insert((board, 1, max_n));
            }
            Quantity::Pass { .. } => {}
        }
    }

    /// Everything that has to be counted.
    pub fn quantities(&self, problem: &Problem) -> Vec<Quantity> {
        let piece = &problem.piece;
        let rows = self
            .rows
            .keys()
            .filter(|_| problem.has_plane())
            .map(|&n| Quantity::Row { n });
        let cells = self
            .cells()
            .into_iter()
            .map(|(n, k)| Quantity::in_table(piece, n, k));
        let parts = self.parts(problem);
        let others = [
            parts.series,
            parts.totals,
            parts.board_totals,
            parts.lengths,
            parts.tours,
        ];
        rows.chain(cells).chain(others.concat()).collect()
    }

    pub(crate) fn parts(&self, problem: &Problem) -> Parts {
        let term = |&(statistic, steps): &(Statistic, u64)| statistic.quantity(steps);
        let total = |board| Quantity::Total { board };
        let limited_total = |&(board, max_n): &(Board, u64)| Quantity::TotalUpTo { board, max_n };
        let cell = |(board, n)| Quantity::Cell { n, board };
        Parts {
            series: self.series.iter().map(term).collect(),
            totals: self
                .totals
                .iter()
                .map(|&k| total(problem.piece.board(k)))
                .collect(),
            board_totals: self.rectangle_totals.iter().copied().map(total).collect(),
            limited_totals: self.limited_totals.iter().map(limited_total).collect(),
            lengths: self.rectangle_cells().into_iter().map(cell).collect(),
            tours: Vec::from_iter(self.tours.iter().map(|&board| Quantity::tours(problem, board))),
        }
    }
}
