//! The kernels in AVX2, eight 32-bit lanes at a time.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx512::Avx512;
use super::blocks::{Row, bin_pairs};
pub(super) use super::nibbles::colliding_weight;
use super::{Bins, Blocks, Grouped, Groups, LANES, portable};
use crate::engine::doubling::list::Sides;

#[target_feature(enable = "avx2,bmi2")]
pub(super) fn load(list: Grouped<'_>, shared: u64, blocks: &mut Blocks) {
    blocks.fill(list, shared, |mask| _pext_u64(mask, shared));
}

#[target_feature(enable = "avx2,bmi2")]
pub(super) fn bin_all_pairs(first: &Groups, second: Option<&Groups>, factor: i32, bins: &mut Bins) {
    portable::bin_groups((first, second), factor, bins, |bins, reach, others| slots(bins, reach, others));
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
        None if first.wide => bin_pairs((first, second), factor, bins, slots, |piece, lane, rows| {
            disjoint::<true>(piece, lane, rows)
        }),
        None => bin_pairs((first, second), factor, bins, slots, |piece, lane, rows| {
            disjoint::<false>(piece, lane, rows)
        }),
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn disjoint<const WIDE: bool>(piece: &[Row], lane: usize, rows: &[Row]) -> [i32; LANES] {
    let (zero, splat) =
        (_mm256_setzero_si256(), |lanes: &[u32; LANES]| _mm256_set1_epi32(lanes[lane] as i32));
    let mut pairs = [zero; 2];
    for entry in piece {
        let mut free = [zero; 2];
        for row in rows {
            let [low, high, weights]: [[__m256i; 2]; 3] = cast([row.low, row.high, row.weights]);
            for i in 0..2 {
                let mut common = _mm256_and_si256(low[i], splat(&entry.low));
                if WIDE {
                    common = _mm256_or_si256(common, _mm256_and_si256(high[i], splat(&entry.high)));
                }
                free[i] =
                    _mm256_add_epi32(free[i], _mm256_and_si256(_mm256_cmpeq_epi32(common, zero), weights[i]));
            }
        }
        for i in 0..2 {
            pairs[i] = _mm256_add_epi32(pairs[i], _mm256_mullo_epi32(free[i], splat(&entry.weights)));
        }
    }
    cast(pairs)
}

/// As `Bins::slots`.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn slots(bins: &Bins, reach: Sides, others: &[u32; LANES]) -> [u32; LANES] {
    let copies = Bins::COPIES as i32;
    let strides = _mm256_set1_epi32(copies << 16 | (bins.span as i32 * copies));
    let turns = _mm256_and_si256(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(copies - 1));
    let mut slots: [__m256i; 2] = cast(*others);
    for slots in &mut slots {
        let joined = _mm256_max_epu8(*slots, _mm256_set1_epi32(reach.0 as i32));
        let width_and_height = _mm256_maddubs_epi16(joined, _mm256_set1_epi8(1));
        *slots = _mm256_add_epi32(_mm256_madd_epi16(width_and_height, strides), turns);
    }
    cast(slots)
}
