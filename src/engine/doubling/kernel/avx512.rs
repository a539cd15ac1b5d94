//! The two hottest loops of the AVX2 kernels, at twice the width. The rest of each kernel is shared.

use std::arch::x86_64::*;
use std::ops::Range;

use bytemuck::cast;

use super::Lanes;

/// Proof that this processor has the features that the loops enable.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx512(());

#[allow(unsafe_code)]
impl Avx512 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")).then_some(Self(()))
    }

    /// As `nibbles::meeting_weights`.
    pub fn meeting_weights<const N: usize>(self, tables: &[__m512i], nibbles: &[__m256i; N]) -> [__m256i; 2] {
        // SAFETY: the function is safe but for its features, which `detect` found.
        unsafe { meeting_weights(tables, nibbles) }
    }

    /// As `avx2::disjoint_sums`.
    pub fn disjoint_sums<const WIDE: bool>(
        self,
        first: (&Lanes, Range<usize>),
        second: (&Lanes, usize),
        scale: i32,
        sums: &mut [u32],
    ) {
        // SAFETY: the function is safe but for its features, which `detect` found.
        unsafe { disjoint_sums::<WIDE>(first, second, scale, sums) }
    }
}

/// Each quarter of a vector looks the same 16 entries up in the table of another eight.
#[target_feature(enable = "avx512f,avx512bw")]
fn meeting_weights<const N: usize>(tables: &[__m512i], nibbles: &[__m256i; N]) -> [__m256i; 2] {
    let (zero, low_nibble) = (_mm512_setzero_si512(), _mm512_set1_epi8(15));
    let mut sixteens = [[zero; 2]; N];
    for (sixteens, nibbles) in sixteens.iter_mut().zip(nibbles) {
        let [first, second] = *bytemuck::cast_ref::<_, [__m128i; 2]>(nibbles);
        *sixteens = [_mm512_broadcast_i32x4(first), _mm512_broadcast_i32x4(second)];
    }
    let (mut mixed, mut odd) = ([zero; 2], [zero; 2]);
    for tables in tables.chunks_exact(N + 2) {
        let mut meeting = [zero; 2];
        for (&table, sixteens) in tables.iter().zip(&sixteens) {
            for half in 0..2 {
                meeting[half] = _mm512_or_si512(meeting[half], _mm512_shuffle_epi8(table, sixteens[half]));
            }
        }
        for half in 0..2 {
            let find = |table, nibble| _mm512_shuffle_epi8(table, _mm512_and_si512(nibble, low_nibble));
            let (low, high) = (meeting[half], _mm512_srli_epi16::<4>(meeting[half]));
            let weight = _mm512_add_epi8(find(tables[N], low), find(tables[N + 1], high));
            mixed[half] = _mm512_add_epi16(mixed[half], weight);
            odd[half] = _mm512_add_epi16(odd[half], _mm512_srli_epi16::<8>(weight));
        }
    }
    let mut sums = [_mm_setzero_si128(); 4];
    for (sum, [a, b, c, d]) in sums.iter_mut().zip(cast::<_, [[__m128i; 4]; 4]>([mixed, odd])) {
        *sum = _mm_add_epi16(_mm_add_epi16(a, b), _mm_add_epi16(c, d));
    }
    cast(sums)
}

#[target_feature(enable = "avx512f,avx512bw")]
fn disjoint_sums<const WIDE: bool>(
    (first, group): (&Lanes, Range<usize>),
    (second, start): (&Lanes, usize),
    scale: i32,
    sums: &mut [u32],
) {
    let (zero, splat) = (_mm512_setzero_si512(), |value: u32| _mm512_set1_epi32(value as i32));
    let (lows, highs, weights) =
        (&first.low[group.clone()], &first.high[group.clone()], &first.weights[group]);
    let mut carry = zero;
    for at in (start..second.len).step_by(64) {
        let vectors = |column: &[u32]| -> [__m512i; 4] {
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&column[at..at + 64]))
        };
        let other_lows = vectors(&second.low);
        let other_highs = if WIDE { vectors(&second.high) } else { other_lows };
        let mut free = [zero; 4];
        for ((&low, &high), &weight) in lows.iter().zip(highs).zip(weights) {
            let weight = splat(weight.wrapping_mul(scale as u32));
            for i in 0..4 {
                let mut disjoint = _mm512_testn_epi32_mask(other_lows[i], splat(low));
                if WIDE {
                    disjoint = _mm512_mask_testn_epi32_mask(disjoint, other_highs[i], splat(high));
                }
                free[i] = _mm512_mask_add_epi32(free[i], disjoint, free[i], weight);
            }
        }
        for (free, other_weights) in free.iter_mut().zip(vectors(&second.weights)) {
            let running = running_sums(_mm512_mullo_epi32(*free, other_weights));
            *free = _mm512_add_epi32(running, carry);
            carry = _mm512_add_epi32(carry, _mm512_permutexvar_epi32(splat(15), running));
        }
        sums[at + 1..at + 65].copy_from_slice(bytemuck::cast_slice(&free));
    }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn running_sums(lanes: __m512i) -> __m512i {
    let zero = _mm512_setzero_si512();
    let twos = _mm512_add_epi32(lanes, _mm512_alignr_epi32::<15>(lanes, zero));
    let fours = _mm512_add_epi32(twos, _mm512_alignr_epi32::<14>(twos, zero));
    let eights = _mm512_add_epi32(fours, _mm512_alignr_epi32::<12>(fours, zero));
    _mm512_add_epi32(eights, _mm512_alignr_epi32::<8>(eights, zero))
}
