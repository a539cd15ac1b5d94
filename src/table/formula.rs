//! A row as an OEIS entry gives it: a formula in k, a generating function and a recurrence.
//!
//! If a row is a polynomial of degree at most d on each class of k modulo p, from some k on, then its
//! series times (1 - x^p)^(d+1) is a polynomial. So its first values give all three.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::Polynomial;
use crate::board::Piece;
use crate::error::{Error, Result};
use crate::math::polynomial::{next_differences, power, product, sum, terms};

/// What is proved of a row: from `from_k` on, a polynomial on each class of k modulo `period`.
#[derive(Clone, Copy)]
pub struct Growth {
    degree: usize,
    period: usize,
    from_k: usize,
}

impl Growth {
    /// The proofs for the sliders are in docs/methods.md.
    pub fn of(piece: &Piece, n: u64) -> Result<Self> {
        let degree = n.min(1000) as usize - 1 + piece.dimensions();
        match piece.name() {
            _ if !piece.slides() => Ok(Self {
                degree: piece.dimensions(),
                period: 1,
                from_k: Polynomial::first_k(piece, n).min(100_000) as usize,
            }),
            Some("bishop") if n > 2 => Ok(Self {
                degree,
                period: 2,
                from_k: 1,
            }),
            // One move lies on one line, and the lines' lengths are linear in k.
            name if name == Some("rook") || n <= 2 => Ok(Self {
                degree,
                period: 1,
                from_k: 1,
            }),
            _ => Err(Error::input(format!(
                "row {n} of the {piece} is a quasi-polynomial of degree {degree}, but with lines in more than two \
                 directions its period grows with n and no bound on it is proved here, so values cannot settle it"
            ))),
        }
    }

    /// The values that settle the row, and one more of each class as a check.
    pub fn last_k(self) -> u64 {
        (self.from_k - 1 + (self.degree + 2) * self.period) as u64
    }
}

/// The quotient by 1 + sign x, if there is no remainder.
fn divided(dividend: &[BigInt], sign: i32) -> Option<Vec<BigInt>> {
    let mut quotient = dividend.to_vec();
    for at in 1..quotient.len() {
        quotient[at] = &quotient[at] - &quotient[at - 1] * sign;
    }
    quotient
        .pop()
        .is_some_and(|remainder| remainder.is_zero())
        .then_some(quotient)
}

/// A row as an OEIS entry gives it.
#[derive(serde::Serialize)]
pub struct Formula {
    /// One for each class of k.
    pub formulas: Vec<String>,
    /// In the variable x.
    pub generating_function: String,
    /// With the k from which it holds.
    pub recurrence: String,
}

impl Formula {
    /// From the values at k = 1 to the growth's last.
    pub fn new(growth: Growth, values: &[BigInt]) -> Result<Self> {
        let Growth {
            degree,
            period,
            from_k,
        } = growth;
        let factor = |sign: i32| [1, sign].map(BigInt::from);
        let mut powers = [degree + 1, (period - 1) * (degree + 1)];
        let denominator = |powers: [usize; 2]| {
            let factors =
                std::iter::repeat_n(factor(-1), powers[0]).chain(std::iter::repeat_n(factor(1), powers[1]));
            factors.fold(vec![BigInt::one()], |all, factor| product(&all, &factor))
        };
        let mut numerator = product(&[&[BigInt::ZERO], values].concat(), &denominator(powers));
        if numerator
            .drain(values.len() + 1 - period..)
            .take(period)
            .any(|spare| !spare.is_zero())
        {
            return Err(Error::failed("the row's spare values do not fit its formula"));
        }
        for (power, sign) in powers.iter_mut().zip([-1, 1]) {
            while let Some(quotient) = divided(&numerator, sign).filter(|_| *power > 0) {
                (numerator, *power) = (quotient, *power - 1);
            }
        }
        let factors: Vec<_> = ["(1 - x)", "(1 + x)"]
            .iter()
            .zip(powers)
            .filter(|(_, exponent)| *exponent > 0)
            .map(|(base, exponent)| power(base, exponent))
            .collect();
        let top = sum(terms(&numerator, "x"));
        let earlier = denominator(powers)
            .into_iter()
            .enumerate()
            .skip(1)
            .map(|(back, coefficient)| (-coefficient, format!("a(k-{back})")));
        let settled = numerator
            .iter()
            .rposition(|coefficient| !coefficient.is_zero())
            .unwrap_or(0)
            .max(powers[0] + powers[1]);
        Ok(Self {
            formulas: (from_k..from_k + period)
                .map(|first| through(growth, first, values))
                .collect(),
            generating_function: match factors.len() {
                0 => top,
                1 => format!("({top})/{}", factors[0]),
                _ => format!("({top})/({})", factors.join("*")),
            },
            recurrence: format!("a(k) = {} for k > {settled}", sum(earlier)),
        })
    }
}

/// The formula of the class of k that starts at `first`, by Newton's forward differences.
fn through(Growth { degree, period, .. }: Growth, first: usize, values: &[BigInt]) -> String {
    let mut differences: Vec<_> = values[first - 1..]
        .iter()
        .step_by(period)
        .take(degree + 1)
        .cloned()
        .collect();
    let mut numerator = vec![BigInt::ZERO; degree + 1];
    let mut basis = vec![BigInt::one()];
    let mut denominator = BigInt::one();
    for order in 0..=degree {
        numerator
            .iter_mut()
            .zip(&basis)
            .for_each(|(sum, part)| *sum += part * &differences[0]);
        differences = next_differences(&differences);
        basis = product(&basis, &[-BigInt::from(first + order * period), BigInt::one()]);
        numerator
            .iter_mut()
            .chain([&mut denominator])
            .for_each(|part| *part *= (order + 1) * period);
    }
    let common = numerator
        .iter()
        .fold(denominator.clone(), |common, part| common.gcd(part));
    numerator
        .iter_mut()
        .chain([&mut denominator])
        .for_each(|part| *part /= &common);
    let top = sum(terms(&numerator, "k").rev());
    let class = if period == 1 {
        ""
    } else {
        ["even ", "odd "][first % 2]
    };
    let formula = if denominator.is_one() {
        top
    } else {
        format!("({top})/{denominator}")
    };
    format!("a(k) = {formula} for {class}k >= {first}")
}
