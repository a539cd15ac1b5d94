//! The shortest linear recurrence of some terms. Berlekamp and Massey's algorithm finds it modulo
//! primes, the Chinese remainder theorem lifts it, and it is then checked on every term exactly. No
//! shorter one exists, since it would be one modulo the primes too.

use std::fmt;

use num_bigint::{BigInt, BigUint};

use super::modular::{chinese_remainder, inverse, primes_below, reduce};
use super::polynomial::{power, product, sum, terms};

/// Coefficients of more than 31 times this many bits are not looked for.
const MOST_PRIMES: usize = 256;

/// a(n) = c1 a(n-1) + c2 a(n-2) + ..., for every n from some n on.
#[serde_with::serde_as]
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Recurrence {
    /// c1, c2 and so on. Their number is the order.
    #[serde_as(as = "Vec<serde_with::DisplayFromStr>")]
    pub coefficients: Vec<BigInt>,
    /// The first n for which it holds.
    pub first: u64,
    /// Whether it is proved for all n from there on, and not just fitted to the terms.
    pub proved: bool,
    /// How many terms it matches besides those that determine it.
    pub spare_terms: usize,
    /// In the OEIS's notation.
    pub generating_function: String,
}

/// The length of the shortest recurrence modulo a prime below 2^31, and its denominator 1 - c1 x - ...,
/// which has one more coefficient than that. A product of two residues, plus a third, fits 64 bits.
fn berlekamp_massey(terms: &[BigUint], prime: u64) -> Vec<u64> {
    let residues: Vec<u64> = terms
        .iter()
        .map(|term| reduce(term, prime as u32).into())
        .collect();
    let mut current = vec![1];
    let mut previous = vec![1];
    let mut previous_error = 1;
    let mut gap = 1;
    for at in 0..residues.len() {
        let error = current
            .iter()
            .zip(residues[..=at].iter().rev())
            .fold(0, |sum, (a, b)| (sum + a * b) % prime);
        if error == 0 {
            gap += 1;
            continue;
        }
        let scale = prime - error * inverse(previous_error, prime) % prime;
        let length = current.len() - 1;
        let grows = 2 * length <= at;
        let before = current.clone();
        if grows {
            current.resize(at + 2 - length, 0);
        }
        for (coefficient, earlier) in current.iter_mut().skip(gap).zip(&previous) {
            *coefficient = (*coefficient + scale * earlier) % prime;
        }
        gap += 1;
        if grows {
            previous = before;
            previous_error = error;
            gap = 1;
        }
    }
    current
}

/// The integers of least size that have these residues.
fn lift(denominators: &[(Vec<u64>, u64)]) -> Vec<BigInt> {
    let modulus: BigInt = denominators
        .iter()
        .map(|&(_, prime)| BigInt::from(prime))
        .product();
    let coefficient = |at: usize| {
        let value = BigInt::from(chinese_remainder(
            denominators
                .iter()
                .map(|(residues, prime)| (residues[at], *prime)),
        ));
        if &value * 2 > modulus {
            value - &modulus
        } else {
            value
        }
    };
    (0..denominators[0].0.len()).map(coefficient).collect()
}

impl Recurrence {
    /// The shortest one with integer coefficients for the terms from a(`offset`) on, if it has a term to spare.
    pub fn fit(values: &[BigUint], offset: u64) -> Option<Self> {
        let series: Vec<BigInt> = values.iter().cloned().map(Into::into).collect();
        let mut denominators: Vec<(Vec<u64>, u64)> = Vec::new();
        for (prime, tried) in primes_below(1 << 31).zip(1..=MOST_PRIMES) {
            denominators.push((berlekamp_massey(values, prime), prime));
            // A prime that happens to give a shorter recurrence is of no use.
            let length = denominators
                .iter()
                .map(|(residues, _)| residues.len() - 1)
                .max()?;
            denominators.retain(|(residues, _)| residues.len() == length + 1);
            let spare_terms = values.len().checked_sub(2 * length).filter(|&spare| spare > 0)?;
            if !tried.is_power_of_two() {
                continue;
            }
            let mut denominator = lift(&denominators);
            let holds = |window: &[BigInt]| {
                window
                    .iter()
                    .rev()
                    .zip(&denominator)
                    .map(|(a, b)| a * b)
                    .sum::<BigInt>()
                    == BigInt::ZERO
            };
            if !series.windows(length + 1).all(holds) {
                continue;
            }
            let numerator = &product(&series[..=length], &denominator)[..length];
            while denominator.pop_if(|last| *last == BigInt::ZERO).is_some() {}
            return Some(Self {
                coefficients: denominator[1..].iter().map(|coefficient| -coefficient).collect(),
                first: offset + length as u64,
                proved: false,
                spare_terms,
                generating_function: generating_function(numerator, &denominator, offset),
            });
        }
        None
    }

    /// The number of earlier terms that it takes.
    pub fn order(&self) -> usize {
        self.coefficients.len()
    }
}

fn generating_function(numerator: &[BigInt], denominator: &[BigInt], offset: u64) -> String {
    let Some(lowest) = numerator
        .iter()
        .position(|coefficient| *coefficient != BigInt::ZERO)
    else {
        return "0".into();
    };
    let mut factors = vec![
        power("x", offset as usize + lowest),
        format!("({})", sum(terms(&numerator[lowest..], "x"))),
    ];
    factors.retain(|factor| !factor.is_empty() && factor != "(1)");
    if factors.is_empty() {
        factors.push("1".into());
    }
    let bottom = if denominator.len() > 1 {
        format!("/({})", sum(terms(denominator, "x")))
    } else {
        String::new()
    };
    factors.join("*") + &bottom
}

/// As an OEIS formula, such as "a(n) = 2*a(n-1) + a(n-2) for n > 4".
impl fmt::Display for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let earlier = self
            .coefficients
            .iter()
            .zip(1..)
            .map(|(coefficient, back)| (coefficient.clone(), format!("a(n-{back})")));
        write!(
            f,
            "a(n) = {} for n > {}",
            sum(earlier),
            i128::from(self.first) - 1
        )
    }
}
