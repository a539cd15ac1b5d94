//! The kernels in AVX2, eight 32-bit lanes at a time.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx512::Avx512;
use super::blocks::{Lanes, Row, bin_pairs};
pub(super) use super::nibbles::colliding_weight;
use super::slots::slots;
use super::{Bins, Blocks, Grouped, Groups, LANES, portable};

#[target_feature(enable = "avx2,bmi2")]
pub(super) fn load(list: Grouped<'_>, shared: u64, blocks: &mut Blocks) {
    blocks.fill(list, shared);
}

#[target_feature(enable = "avx2,bmi2")]
pub(super) fn bin_all_pairs(first: &Groups, second: Option<&Groups>, factor: i32, bins: &mut Bins) {
    portable::bin_groups(first, second, factor, bins, |bins, reach, others| {
        slots(bins, reach, others)
    });
}

#[target_feature(enable = "avx2,bmi2")]
pub(super) fn bin_disjoint_pairs(
    first: &Blocks,
    second: Option<&Blocks>,
    factor: i32,
    bins: &mut Bins,
    avx512: Option<Avx512>,
) {
    let slots = |bins: &Bins, reach, others: &_| slots(bins, reach, others);
    match avx512 {
        Some(avx512) => avx512.bin_disjoint_pairs(first, second, factor, bins),
        None if first.wide => bin_pairs(first, second, factor, bins, slots, |piece, lane, (rows, _)| {
            wide_disjoint(piece, lane, rows)
        }),
        None => bin_pairs(first, second, factor, bins, slots, |piece, lane, block| {
            narrow_disjoint(piece, lane, block)
        }),
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn wide_disjoint(piece: &[Row], lane: usize, rows: &[Row]) -> [i32; LANES] {
    let zero = _mm256_setzero_si256();
    let splat = |lanes: &[u32; LANES]| _mm256_set1_epi32(lanes[lane] as i32);
    let mut pairs = [zero; 2];
    for entry in piece {
        let mut free = [zero; 2];
        for row in rows {
            let [low, high, weights]: [[__m256i; 2]; 3] = cast([row.low, row.high, row.weights]);
            for i in 0..2 {
                let common = _mm256_or_si256(
                    _mm256_and_si256(low[i], splat(&entry.low)),
                    _mm256_and_si256(high[i], splat(&entry.high)),
                );
                free[i] = _mm256_add_epi32(
                    free[i],
                    _mm256_and_si256(_mm256_cmpeq_epi32(common, zero), weights[i]),
                );
            }
        }
        for i in 0..2 {
            pairs[i] = _mm256_add_epi32(pairs[i], _mm256_mullo_epi32(free[i], splat(&entry.weights)));
        }
    }
    cast(pairs)
}

/// Entries are taken two at a time, so that each row is read once for both.
#[inline]
#[target_feature(enable = "avx2")]
fn narrow_disjoint(piece: &[Row], lane: usize, block: Lanes<'_>) -> [i32; LANES] {
    let mut pairs = [_mm256_setzero_si256(); 2];
    let (twos, odd) = piece.as_chunks::<2>();
    for two in twos {
        add_narrow_disjoint(two, lane, block, &mut pairs);
    }
    if let Some(one) = odd.first_chunk::<1>() {
        add_narrow_disjoint(one, lane, block, &mut pairs);
    }
    cast(pairs)
}

/// A pair's common squares are zero or positive, so their sign picks out the weights that collide.
#[inline]
#[target_feature(enable = "avx2")]
fn add_narrow_disjoint<const N: usize>(
    entries: &[Row; N],
    lane: usize,
    (rows, whole): Lanes<'_>,
    pairs: &mut [__m256i; 2],
) {
    let splat = |lanes: &[u32; LANES]| _mm256_set1_epi32(lanes[lane] as i32);
    let mut free: [[__m256i; 2]; N] = [cast(*whole); N];
    for row in rows {
        let [masks, weights]: [[__m256i; 2]; 2] = cast([row.low, row.weights]);
        for (free, entry) in free.iter_mut().zip(entries) {
            for i in 0..2 {
                let common = _mm256_and_si256(masks[i], splat(&entry.low));
                free[i] = _mm256_sub_epi32(free[i], _mm256_sign_epi32(weights[i], common));
            }
        }
    }
    for (free, entry) in free.iter().zip(entries) {
        for i in 0..2 {
            pairs[i] = _mm256_add_epi32(pairs[i], _mm256_mullo_epi32(free[i], splat(&entry.weights)));
        }
    }
}
