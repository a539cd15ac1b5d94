//! Which part of the table has been asked for. It alone decides the cells of `table.csv`, so the
//! file does not depend on which jobs happened to find them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Quadratic, Quantity, antidiagonal_cell};
use crate::board::Piece;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Selection {
    /// For each whole row, the last k to list.
    pub rows: BTreeMap<u64, u64>,
    /// For each column, the last n.
    pub columns: BTreeMap<u64, u64>,
    pub antidiagonals: u64,
    /// The columns whose totals are wanted.
    pub totals: BTreeSet<u64>,
}

impl Selection {
    /// How far a row is listed by default: far enough to show the recurrence, and for short rows
    /// far enough to fill their part of the first 30 antidiagonals.
    pub fn default_max_k(piece: &Piece, n: u64) -> u64 {
        Quadratic::first_k(piece, n).saturating_add(3).max(30)
    }

    pub fn widen(&mut self, other: &Self) {
        for (own, other) in [(&mut self.rows, &other.rows), (&mut self.columns, &other.columns)] {
            for (&line, &last) in other {
                let own = own.entry(line).or_default();
                *own = last.max(*own);
            }
        }
        self.antidiagonals = self.antidiagonals.max(other.antidiagonals);
        self.totals.extend(&other.totals);
    }

    /// (n, k) for each cell, sorted.
    pub fn cells(&self) -> BTreeSet<(u64, u64)> {
        let rows = self.rows.iter().flat_map(|(&n, &last)| (1..=last).map(move |k| (n, k)));
        let columns = self.columns.iter().flat_map(|(&k, &last)| (1..=last).map(move |n| (n, k)));
        rows.chain(columns)
            .chain((1..).map(antidiagonal_cell).take_while(|(n, k)| n + k - 1 <= self.antidiagonals))
            .collect()
    }

    /// Everything that has to be counted. Only a whole row gives its count on the endless board.
    pub fn quantities(&self, piece: &Piece) -> Vec<Quantity> {
        let rows = self.rows.keys().filter(|_| !piece.slides()).map(|&n| Quantity::Plane { n });
        let cells = self.cells().into_iter().map(|(n, k)| Quantity::Cell { n, board: piece.board(k) });
        rows.chain(cells)
            .chain(self.totals.iter().map(|&k| Quantity::Total { board: piece.board(k) }))
            .collect()
    }
}
