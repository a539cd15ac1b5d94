//! The quadratic of a row. Once the side is at least one less than the longest side of any
//! bounding box, no factor (side - w + 1) is negative, and the sum over boxes is a polynomial in k.

use std::fmt;

use num_bigint::{BigInt, Sign};

use super::Boxes;
use crate::board::Piece;

/// T(n,k) = a k² + b k + c for every k from `from_k` on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the formula explains the fields")]
pub struct Quadratic {
    pub a: BigInt,
    pub b: BigInt,
    pub c: BigInt,
    pub from_k: u64,
}

impl Quadratic {
    /// Where the quadratic of row `n` starts. The longest box is that of the longest leap, repeated.
    pub fn first_k(piece: &Piece, n: u64) -> u64 {
        (n - 1)
            .saturating_mul(piece.leap().into())
            .saturating_sub(piece.margin())
            .max(1)
    }

    pub(crate) fn new(piece: &Piece, n: u64, boxes: &Boxes) -> Self {
        let [mut a, mut b, mut c] = [BigInt::ZERO; 3];
        for (span, walks) in &boxes.0 {
            let walks = BigInt::from(walks.clone());
            let slack = |side: u64| BigInt::from(piece.margin() + 1) - side;
            b += &walks * (slack(span.width) + slack(span.height));
            c += &walks * slack(span.width) * slack(span.height);
            a += walks;
        }
        Self {
            a,
            b,
            c,
            from_k: Self::first_k(piece, n),
        }
    }

    /// The value of the formula at `k`.
    pub fn at(&self, k: u64) -> BigInt {
        (&self.a * k + &self.b) * k + &self.c
    }
}

impl fmt::Display for Quadratic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |value: &BigInt| {
            let sign = if value.sign() == Sign::Minus { '-' } else { '+' };
            format!("{sign} {}", value.magnitude())
        };
        write!(
            f,
            "{}*k^2 {}*k {} for k >= {}",
            self.a,
            term(&self.b),
            term(&self.c),
            self.from_k
        )
    }
}
