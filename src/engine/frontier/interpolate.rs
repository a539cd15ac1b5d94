//! From residues back to counts: interpolation modulo primes below 2^16, and the Chinese remainder
//! theorem. A product of two residues plus a third fits 32 bits.

use num_bigint::BigUint;

/// The primes between 2^15 and 2^16, the largest first. They exceed every point that a pass uses.
pub(super) fn primes() -> impl Iterator<Item = u32> {
    (1 << 15..1 << 16).rev().filter(|candidate| (2..256).all(|divisor| candidate % divisor != 0))
}

pub(super) fn power(base: u32, exponent: u32, prime: u32) -> u32 {
    (0..u32::BITS - exponent.leading_zeros()).rev().fold(1, |result, bit| {
        result * result % prime * if exponent >> bit & 1 != 0 { base } else { 1 } % prime
    })
}

fn inverse(value: u32, prime: u32) -> u32 {
    power(value, prime - 2, prime)
}

pub(super) fn reduce(value: &BigUint, prime: u32) -> u32 {
    (value % prime).try_into().expect("a residue is below its prime")
}

/// The coefficients, constant first, of the polynomial of least degree with these values at
/// y = 0, 1, 2, ..., by Newton's divided differences.
pub(super) fn polynomial_through(values: &[u32], prime: u32) -> Vec<u32> {
    let mut newton = values.to_vec();
    for gap in 1..newton.len() {
        let scale = inverse(gap as u32, prime);
        for i in (gap..newton.len()).rev() {
            newton[i] = (newton[i] + prime - newton[i - 1]) % prime * scale % prime;
        }
    }
    for y in (0..newton.len()).rev() {
        for i in y..newton.len() - 1 {
            newton[i] = (newton[i] + (prime - y as u32) * newton[i + 1]) % prime;
        }
    }
    newton
}

/// The least number with these residues, each beside its prime.
pub(super) fn chinese_remainder(residues: impl Iterator<Item = (u32, u32)>) -> BigUint {
    let (mut value, mut modulus) = (BigUint::ZERO, BigUint::from(1_u8));
    for (residue, prime) in residues {
        let missing = (residue + prime - reduce(&value, prime)) % prime;
        value += &modulus * (missing * inverse(reduce(&modulus, prime), prime) % prime);
        modulus *= prime;
    }
    value
}
