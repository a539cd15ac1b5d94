//! The innermost loops of sums that tell lengths apart. Each new state has a row of sums, one for each length,
//! and the rows lie `stride` lanes apart. A stride is a multiple of twice [`LANES`].

use std::ops::Range;

use multiversion::multiversion;

use super::super::digit::Digit;

/// Windows are whole vectors of this many lanes.
pub(super) const LANES: usize = 4;

/// Adds each state's digits to the row of its slot, `N` lanes at a time.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn add_rows<D: Digit, S: Digit, const N: usize>(
    digits: &[D],
    window: usize,
    slots: &[u32],
    sums: &mut [S],
    stride: usize,
) {
    let window = if N > LANES { N } else { window };
    // A load may wait for the addresses of all earlier stores, so four slots are read ahead.
    let (fours, rest) = slots.as_chunks::<4>();
    for (&[a, b, c, d], digits) in fours.iter().zip(digits.chunks_exact(4 * window)) {
        add_row::<D, S, N>(&digits[..window], &mut sums[a as usize * stride..]);
        add_row::<D, S, N>(&digits[window..2 * window], &mut sums[b as usize * stride..]);
        add_row::<D, S, N>(&digits[2 * window..3 * window], &mut sums[c as usize * stride..]);
        add_row::<D, S, N>(&digits[3 * window..], &mut sums[d as usize * stride..]);
    }
    for (&slot, digits) in rest
        .iter()
        .zip(digits[4 * fours.len() * window..].chunks_exact(window))
    {
        add_row::<D, S, N>(digits, &mut sums[slot as usize * stride..]);
    }
}

#[inline(always)]
fn add_row<D: Digit, S: Digit, const N: usize>(digits: &[D], row: &mut [S]) {
    for (sums, digits) in row[..digits.len()]
        .as_chunks_mut::<N>()
        .0
        .iter_mut()
        .zip(digits.as_chunks::<N>().0)
    {
        let mut new = *sums;
        let digits = *digits;
        for lane in 0..N {
            // Only the sums of the dropped states can wrap.
            new[lane] = new[lane].wrapping_add(&S::narrow(digits[lane].into()));
        }
        *sums = new;
    }
}

/// Sets each lane of `any`, which is as long as a row, to the bitwise or of that lane in all the rows.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn bitwise_or<S: Digit>(sums: &[S], any: &mut [S]) {
    let vectors = sums.as_chunks::<{ 2 * LANES }>().0;
    let any = any.as_chunks_mut::<{ 2 * LANES }>().0;
    let vectors_per_row = any.len();
    for (column, any) in any.iter_mut().enumerate() {
        let mut lanes = [S::default(); 2 * LANES];
        let mut at = column;
        while let Some(vector) = vectors.get(at) {
            for lane in 0..2 * LANES {
                lanes[lane] = lanes[lane] | vector[lane];
            }
            at += vectors_per_row;
        }
        *any = lanes;
    }
}

/// Moves a window of each row to the digits, `N` lanes at a time, and clears the rows.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn move_rows<S: Digit, D: Digit, const N: usize>(
    sums: &mut [S],
    stride: usize,
    window: Range<usize>,
    digits: &mut [D],
) {
    /// So many rows are cleared at once, while they are in the cache.
    const ROWS_AT_ONCE: usize = 64;
    let len = if N > LANES { N } else { window.len() };
    let mut new_rows = digits.chunks_exact_mut(len);
    for rows in sums.chunks_mut(ROWS_AT_ONCE * stride) {
        for (row, digits) in rows.chunks_exact(stride).zip(&mut new_rows) {
            let vectors = row[window.start..][..len].as_chunks::<N>().0;
            for (digits, &sums) in digits.as_chunks_mut::<N>().0.iter_mut().zip(vectors) {
                let mut narrow = [D::default(); N];
                for lane in 0..N {
                    narrow[lane] = D::narrow(sums[lane].into());
                }
                *digits = narrow;
            }
        }
        rows.fill(S::default());
    }
}
