//! Polynomials with integer coefficients, the constant first, and sums as the OEIS writes them.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

pub(crate) fn product(a: &[BigInt], b: &[BigInt]) -> Vec<BigInt> {
    let mut product = vec![BigInt::ZERO; a.len() + b.len() - 1];
    for (i, a) in a.iter().enumerate() {
        for (j, b) in b.iter().enumerate() {
            product[i + j] += a * b;
        }
    }
    product
}

/// A sum as people write it: no zero terms, no factor 1, and a minus in place of "+ -".
pub(crate) fn sum(terms: impl Iterator<Item = (BigInt, String)>) -> String {
    let mut text = String::new();
    for (coefficient, name) in terms.filter(|(coefficient, _)| !coefficient.is_zero()) {
        text += match (text.is_empty(), coefficient.is_negative()) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &match coefficient.abs() {
            size if name.is_empty() => size.to_string(),
            size if size.is_one() => name,
            size => format!("{size}*{name}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

pub(crate) fn power(base: &str, exponent: usize) -> String {
    match exponent {
        0 => String::new(),
        1 => base.into(),
        _ => format!("{base}^{exponent}"),
    }
}

/// Each coefficient, with its power of the variable.
pub(crate) fn terms(
    polynomial: &[BigInt],
    variable: &str,
) -> impl DoubleEndedIterator<Item = (BigInt, String)> {
    polynomial
        .iter()
        .enumerate()
        .map(move |(exponent, coefficient)| (coefficient.clone(), power(variable, exponent)))
}

/// The value at place `at` of the polynomial of least degree that has these values at the places 0, 1, 2 and so on.
/// It is Newton's series in the forward differences.
pub(crate) fn extrapolate(values: &[BigInt], at: u64) -> BigInt {
    let mut differences = values.to_vec();
    let mut binomial = BigInt::one();
    let mut value = BigInt::ZERO;
    for order in 0..values.len() {
        value += &differences[0] * &binomial;
        differences = next_differences(&differences);
        binomial = binomial * (BigInt::from(at) - order) / (order + 1);
    }
    value
}

pub(crate) fn next_differences(values: &[BigInt]) -> Vec<BigInt> {
    values.windows(2).map(|pair| &pair[1] - &pair[0]).collect()
}
