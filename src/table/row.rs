//! A whole row of the table.

use num_bigint::{BigInt, BigUint};

use super::{Boxes, Polynomial};
use crate::board::Board;

/// The walks of one length on every board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub(super) boxes: Boxes,
    pub(super) polynomial: Polynomial,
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
    ///
    /// # Panics
    /// If the boards have more than two sides.
    pub fn quadratic(&self) -> ([BigInt; 3], u64) {
        let Polynomial { coefficients, from_k } = self.polynomial.clone();
        (
            coefficients.try_into().expect("a quadratic is of flat boards"),
            from_k,
        )
    }

    /// The formula in k, for boards with any number of sides.
    pub fn polynomial(&self) -> &Polynomial {
        &self.polynomial
    }
}
