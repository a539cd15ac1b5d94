//! Walks on the endless board, up to translation, tallied by bounding box. A box of w by h
//! squares fits a W by H board in (W-w+1)(H-h+1) places, and likewise with more sides, so one tally gives every board.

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
        let on_board = |(span, walks): (&Board, &BigUint)| {
            let places = board
                .sides()
                .zip(span.sides())
                .map(|(side, span)| (side + 1).saturating_sub(span));
            places.fold(walks.clone(), |walks, places| walks * places)
        };
        self.0.iter().map(on_board).sum()
    }

    /// The number of walks from one square of the endless board.
    pub fn plane(&self) -> BigUint {
        self.0.values().sum()
    }

    /// The value of a quantity of this row.
    pub fn get(&self, quantity: Quantity) -> Option<BigUint> {
        match quantity {
            Quantity::Cell { board, .. } => Some(self.on(board)),
            Quantity::Plane { .. } | Quantity::Row { .. } => Some(self.plane()),
            Quantity::Boxed { span, .. } => Some(self.0.get(&span).cloned().unwrap_or_default()),
            _ => None,
        }
    }
}
