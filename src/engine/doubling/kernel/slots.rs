//! Finding the bins of eight pairs at once, for the AVX2 and AVX-512 kernels alike.

use crate::engine::doubling::list::Sides;

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Bins, LANES};

/// As `Bins::slots`.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn slots(bins: &Bins, reach: Sides, others: &[u32; LANES]) -> [u32; LANES] {
    let copies = Bins::COPIES as i32;
    let strides = _mm256_set1_epi32(copies << 16 | (bins.span as i32 * copies));
    let turns = _mm256_and_si256(
        _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7),
        _mm256_set1_epi32(copies - 1),
    );
    let mut slots: [__m256i; 2] = cast(*others);
    for slots in &mut slots {
        let joined = _mm256_max_epu8(*slots, _mm256_set1_epi32(reach.0 as i32));
        let width_and_height = _mm256_maddubs_epi16(joined, _mm256_set1_epi8(1));
        *slots = _mm256_add_epi32(_mm256_madd_epi16(width_and_height, strides), turns);
    }
    cast(slots)
}
