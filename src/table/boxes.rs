//! Walks on the endless board, up to translation, tallied by bounding box. A box of w by h
//! squares fits a W by H board in (W-w+1)(H-h+1) places, and likewise with more sides, so one tally gives every board.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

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

/// A box is stored as its sides, and then its walks.
impl Serialize for Boxes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|(span, walks)| {
            Value::from_iter(span.sides().map(Value::from).chain([walks.to_string().into()]))
        }))
    }
}

impl<'de> Deserialize<'de> for Boxes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = |mut fields: Vec<Value>| {
            let walks = fields.pop()?.as_str()?.parse().ok()?;
            let sides: Vec<u64> = fields.iter().map(Value::as_u64).collect::<Option<_>>()?;
            Some((Board::with_sides(&sides).ok()?, walks))
        };
        let boxes: Option<_> = Vec::deserialize(deserializer)?.into_iter().map(read).collect();
        boxes
            .map(Self)
            .ok_or_else(|| serde::de::Error::custom("not a box"))
    }
}
