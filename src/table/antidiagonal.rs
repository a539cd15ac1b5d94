//! The order in which OEIS reads an array: T(1,1), T(1,2), T(2,1), T(1,3), and so on.

/// (n, k) for the term at an index from 1 to 10^18.
pub(crate) fn antidiagonal_cell(index: u64) -> (u64, u64) {
    let before = ((8 * (index - 1) + 1).isqrt() - 1) / 2;
    let n = index - before * (before + 1) / 2;
    (n, before + 2 - n)
}

/// The index of T(n,k), for n + k up to 2^32.
pub(crate) fn antidiagonal_index(n: u64, k: u64) -> u64 {
    (n + k - 2) * (n + k - 1) / 2 + n
}
