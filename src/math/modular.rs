//! From residues back to counts: primes, interpolation, and
//! the Chinese remainder theorem. Modulo a prime below 2^16, a product of two residues plus a third
//! fits 32 bits.

use num_bigint::BigUint;
use num_integer::Integer;

/// The primes from a limit of at most 2^32 down to half of it.
pub(crate) fn primes_below(limit: u64) -> impl Iterator<Item = u64> {
    (limit / 2..limit)
        .rev()
        .filter(|&candidate| (2..=candidate.isqrt()).all(|divisor| candidate % divisor != 0))
}

/// The primes of passes, the largest first. They exceed every point that a column needs.
pub(crate) fn primes() -> impl Iterator<Item = u32> {
    primes_below(1 << 16).map(|prime| prime as u32)
}

pub(crate) fn power(base: u32, exponent: u32, prime: u32) -> u32 {
    (0..u32::BITS - exponent.leading_zeros())
        .rev()
        .fold(1, |result, bit| {
            result * result % prime * if exponent >> bit & 1 != 0 { base } else { 1 } % prime
        })
}

pub(crate) fn inverse(value: u64, prime: u64) -> u64 {
    (value as i64)
        .extended_gcd(&(prime as i64))
        .x
        .rem_euclid(prime as i64) as u64
}

pub(crate) fn reduce(value: &BigUint, prime: u32) -> u32 {
    (value % prime).try_into().expect("a residue is below its prime")
}

/// The coefficients, constant first, of the polynomial of least degree through some points (y, value),
/// by Newton's divided differences.
pub(crate) fn polynomial_through(points: &[(u32, u32)], prime: u32) -> Vec<u32> {
    let (ys, mut newton): (Vec<_>, Vec<_>) = points.iter().copied().unzip();
    for gap in 1..newton.len() {
        for i in (gap..newton.len()).rev() {
            let scale = inverse((ys[i] + prime - ys[i - gap]).into(), prime.into()) as u32;
            newton[i] = (newton[i] + prime - newton[i - 1]) % prime * scale % prime;
        }
    }
    for (at, y) in ys.into_iter().enumerate().rev() {
        for i in at..newton.len() - 1 {
            newton[i] = (newton[i] + (prime - y) * newton[i + 1]) % prime;
        }
    }
    newton
}

/// The least number with these residues, each beside its prime. The primes are below 2^32, so a
/// product of two residues fits.
pub(crate) fn chinese_remainder(residues: impl Iterator<Item = (u64, u64)>) -> BigUint {
    let mut value = BigUint::ZERO;
    let mut modulus = BigUint::from(1_u8);
    for (residue, prime) in residues {
        let reduce = |value: &BigUint| u64::from(reduce(value, prime as u32));
        let inverse = inverse(reduce(&modulus), prime);
        value += &modulus * ((residue + prime - reduce(&value)) % prime * inverse % prime);
        modulus *= prime;
    }
    value
}
