//! A whole row of the table.

use num_bigint::{BigInt, BigUint};

use super::{Boxes, Quadratic};
use crate::board::Board;

/// The walks of one length on every board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub(super) boxes: Boxes,
    pub(super) quadratic: Quadratic,
}

impl Row {
    /// The walks on `board`, over all starts.
    pub fn on(&self, board: Board) -> BigUint {
        self.boxes.on(board)
    }

    /// The walks from one square of the endless board.
    pub fn plane(&self) -> BigUint {
        self.boxes.plane()
    }

    /// `([a, b, c], from_k)` such that T(n,k) = a k² + b k + c for every k from `from_k` on. The
    /// board's side is k + 2 for the knight and k for every other piece, as in the OEIS.
    pub fn quadratic(&self) -> ([BigInt; 3], u64) {
        let Quadratic { a, b, c, from_k } = self.quadratic.clone();
        ([a, b, c], from_k)
    }

    /// The same, in a form that can be printed.
    pub fn polynomial(&self) -> &Quadratic {
        &self.quadratic
    }
}
