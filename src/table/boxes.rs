//! Walks on the endless board, up to translation, tallied by bounding box. A box of w by h
//! squares fits a W by H board in (W-w+1)(H-h+1) places, so one tally gives every board.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::Quantity;
use crate::board::Board;

/// A whole row of the table: the walks of one length, by the squares that their bounding box spans.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Boxes(
    /// No count is zero.
    pub BTreeMap<Board, BigUint>,
);

impl Boxes {
    /// The number of walks on `board`, over all starts.
    pub fn on(&self, board: Board) -> BigUint {
        let fitting = self
            .0
            .iter()
            .filter(|(b, _)| b.width <= board.width && b.height <= board.height);
        fitting
            .map(|(b, walks)| walks * (board.width - b.width + 1) * (board.height - b.height + 1))
            .sum()
    }

    /// The number of walks from one square of the endless board.
    pub fn plane(&self) -> BigUint {
        self.0.values().sum()
    }

    /// The value of a quantity of this row.
    pub fn get(&self, quantity: Quantity) -> Option<BigUint> {
        match quantity {
            Quantity::Cell { board, .. } => Some(self.on(board)),
            Quantity::Plane { .. } => Some(self.plane()),
            Quantity::Boxed { span, .. } => Some(self.0.get(&span).cloned().unwrap_or_default()),
            Quantity::Total { .. } | Quantity::TotalUpTo { .. } | Quantity::Pass { .. } => None,
        }
    }
}
