//! What one job of an engine sets out to count, and what it finds.

use std::fmt;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{Boxes, Quantity};
use crate::board::Board;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Question {
    /// Walks of `n` squares, by bounding box.
    Row { n: u64 },
    /// Walks of `n` squares on one board.
    Cell { n: u64, board: Board },
    /// Walks on one board, of each length from `first` to `last`.
    Column { board: Board, first: u64, last: u64 },
    /// Walks of two or more squares on one board.
    Total { board: Board },
    /// The sum over those of y^(unused squares), modulo a prime.
    Pass { board: Board, prime: u32, y: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Row {
        n: u64,
        boxes: Boxes,
    },
    /// The counts of consecutive lengths, for a cell or a column.
    Lengths {
        board: Board,
        first: u64,
        counts: Vec<BigUint>,
    },
    Total {
        board: Board,
        count: BigUint,
    },
    Pass {
        board: Board,
        prime: u32,
        y: u32,
        residue: u32,
    },
}

impl Question {
    /// Whether the answer will give this quantity by itself.
    pub fn settles(self, quantity: Quantity) -> bool {
        match (self, quantity) {
            (Self::Row { n }, _) => quantity.length() == Some(n),
            (Self::Cell { n, board }, _) => quantity == Quantity::Cell { n, board },
            (Self::Column { board: own, first, last }, Quantity::Cell { n, board }) => {
                board == own && (first..=last).contains(&n)
            }
            (Self::Total { board }, _) => quantity == Quantity::Total { board },
            (Self::Pass { board, prime, y }, _) => quantity == Quantity::Pass { board, prime, y },
            _ => false,
        }
    }

    /// Quantities that only this question, or a wider one, settles all of.
    pub fn quantities(self) -> Vec<Quantity> {
        match self {
            Self::Row { n } => vec![Quantity::Plane { n }],
            Self::Cell { n, board } => vec![Quantity::Cell { n, board }],
            Self::Column { board, first, last } => {
                (first..=last).map(|n| Quantity::Cell { n, board }).collect()
            }
            Self::Total { board } => vec![Quantity::Total { board }],
            Self::Pass { board, prime, y } => vec![Quantity::Pass { board, prime, y }],
        }
    }

    /// Its board, unless that is the endless one.
    pub fn board(self) -> Option<Board> {
        match self {
            Self::Row { .. } => None,
            Self::Cell { board, .. }
            | Self::Column { board, .. }
            | Self::Total { board }
            | Self::Pass { board, .. } => Some(board),
        }
    }
}

impl Answer {
    /// The numbers that the answer consists of.
    pub fn values(&self) -> Vec<(Quantity, BigUint)> {
        match *self {
            Self::Row { n, ref boxes } => {
                boxes.0.iter().map(|(&span, walks)| (Quantity::Boxed { n, span }, walks.clone())).collect()
            }
            Self::Lengths { board, first, ref counts } => {
                (first..).map(|n| Quantity::Cell { n, board }).zip(counts.iter().cloned()).collect()
            }
            Self::Total { board, ref count } => vec![(Quantity::Total { board }, count.clone())],
            Self::Pass { board, prime, y, residue } => {
                vec![(Quantity::Pass { board, prime, y }, residue.into())]
            }
        }
    }

    pub fn get(&self, quantity: Quantity) -> Option<BigUint> {
        match self {
            Self::Row { n, boxes } => boxes.get(quantity).filter(|_| quantity.length() == Some(*n)),
            _ => self.values().into_iter().find(|(own, _)| *own == quantity).map(|(_, value)| value),
        }
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row { n } => write!(f, "row {n}"),
            Self::Cell { n, board } => write!(f, "cell n={n} on {board}"),
            Self::Column { board, first, last } => write!(f, "column n={first}..{last} on {board}"),
            Self::Total { board } => write!(f, "total on {board}"),
            Self::Pass { board, prime, y } => write!(f, "pass at {y} modulo {prime} on {board}"),
        }
    }
}
