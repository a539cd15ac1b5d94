//! The polynomial of a row, which on flat boards is a quadratic. Once the side is at least one less than the longest
//! side of any bounding box, no factor (side - w + 1) is negative, and the sum over boxes is a polynomial in k. On the
//! board before that one, the factor of the longest box is -1 where it should be 0.

use std::fmt;

use num_bigint::{BigInt, Sign};

use super::Boxes;
use crate::board::Piece;
use crate::math::polynomial::{power, product};

/// T(n,k) = a k² + b k + c for every k from `from_k` on; on cubes, a k³ + b k² + c k + d; and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the formula explains the fields")]
pub struct Polynomial {
    /// From a on.
    pub coefficients: Vec<BigInt>,
    pub from_k: u64,
}

impl Polynomial {
    /// The names of the coefficients, where boards have so many sides.
    pub fn names(dimensions: usize) -> &'static [&'static str] {
        &["a", "b", "c", "d", "e", "f", "g"][..=dimensions]
    }

    /// Where the polynomial of row `n` starts. The longest box is that of the longest leap, repeated.
    pub fn first_k(piece: &Piece, n: u64) -> u64 {
        (n - 1)
            .saturating_mul(piece.leap().into())
            .saturating_sub(piece.margin())
            .max(1)
    }

    pub(crate) fn new(piece: &Piece, n: u64, boxes: &Boxes) -> Self {
        let mut coefficients = vec![BigInt::ZERO; piece.dimensions() + 1];
        for (span, walks) in &boxes.0 {
            let places = |side: u64| [BigInt::from(1), BigInt::from(piece.margin() + 1) - side];
            let own = span.sides().fold(vec![walks.clone().into()], |all, side| {
                product(&all, &places(side))
            });
            coefficients
                .iter_mut()
                .zip(own)
                .for_each(|(sum, part)| *sum += part);
        }
        Self {
            coefficients,
            from_k: Self::first_k(piece, n),
        }
    }

    /// The value of the formula at `k`.
    pub fn at(&self, k: u64) -> BigInt {
        self.coefficients
            .iter()
            .fold(BigInt::ZERO, |value, coefficient| value * k + coefficient)
    }
}

impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, coefficient) in self.coefficients.iter().enumerate() {
            match (at, coefficient.sign()) {
                (0, _) => write!(f, "{coefficient}")?,
                (_, Sign::Minus) => write!(f, " - {}", coefficient.magnitude())?,
                _ => write!(f, " + {coefficient}")?,
            }
            match self.coefficients.len() - 1 - at {
                0 => {}
                exponent => write!(f, "*{}", power("k", exponent))?,
            }
        }
        write!(f, " for k >= {}", self.from_k)
    }
}
