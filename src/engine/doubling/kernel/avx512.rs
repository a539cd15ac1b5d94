//! The two hottest loops of the AVX2 kernels, at twice the width. The rest of each kernel is shared.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::blocks::{Row, bin_pairs};
use super::{Bins, Blocks, LANES};

/// Proof that this processor has the features that the loops enable.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx512(());

#[allow(unsafe_code)]
impl Avx512 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")).then_some(Self(()))
    }

    /// As `nibbles::meeting_weights`.
    pub fn meeting_weights<'a, const N: usize>(
        self,
        blocks: impl Iterator<Item = &'a [__m512i]>,
        nibbles: &[__m256i; N],
    ) -> [__m256i; 2] {
        // SAFETY: the function is safe but for its features, which `detect` found.
        unsafe { meeting_weights(blocks, nibbles) }
    }

    pub fn bin_disjoint_pairs(self, first: &Blocks, second: Option<&Blocks>, factor: i32, bins: &mut Bins) {
        // SAFETY: the function is safe but for its features, which `detect` found.
        unsafe { bin_disjoint_pairs(first, second, factor, bins) }
    }
}

/// Each quarter of a vector looks the same 16 entries up in the table of another eight.
#[target_feature(enable = "avx512f,avx512bw")]
fn meeting_weights<'a, const N: usize>(
    blocks: impl Iterator<Item = &'a [__m512i]>,
    nibbles: &[__m256i; N],
) -> [__m256i; 2] {
    let zero = _mm512_setzero_si512();
    let low_nibble = _mm512_set1_epi8(15);
    let mut sixteens = [[zero; 2]; N];
    for (sixteens, nibbles) in sixteens.iter_mut().zip(nibbles) {
        let [first, second] = *bytemuck::cast_ref::<_, [__m128i; 2]>(nibbles);
        *sixteens = [_mm512_broadcast_i32x4(first), _mm512_broadcast_i32x4(second)];
    }
    let mut mixed = [zero; 2];
    let mut odd = [zero; 2];
    for tables in blocks {
        let mut meeting = [zero; 2];
        for (&table, sixteens) in tables.iter().zip(&sixteens) {
            for half in 0..2 {
                meeting[half] = _mm512_or_si512(meeting[half], _mm512_shuffle_epi8(table, sixteens[half]));
            }
        }
        for half in 0..2 {
            let find = |table, nibble| _mm512_shuffle_epi8(table, _mm512_and_si512(nibble, low_nibble));
            let low = meeting[half];
            let high = _mm512_srli_epi16::<4>(meeting[half]);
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
fn bin_disjoint_pairs(first: &Blocks, second: Option<&Blocks>, factor: i32, bins: &mut Bins) {
    let slots = |bins: &Bins, reach, others: &_| super::slots::slots(bins, reach, others);
    if first.wide {
        bin_pairs(first, second, factor, bins, slots, |piece, lane, (rows, _)| {
            disjoint::<true>(piece, lane, rows)
        });
    } else {
        bin_pairs(first, second, factor, bins, slots, |piece, lane, (rows, _)| {
            disjoint::<false>(piece, lane, rows)
        });
    }
}

/// Entries are taken two at a time, so that neither sum waits for its last addition.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn disjoint<const WIDE: bool>(piece: &[Row], lane: usize, rows: &[Row]) -> [i32; LANES] {
    let (twos, odd) = piece.as_chunks::<2>();
    let mut pairs = _mm512_setzero_si512();
    for two in twos {
        pairs = _mm512_add_epi32(pairs, disjoint_with::<WIDE, 2>(two, lane, rows));
    }
    if let Some(one) = odd.first_chunk() {
        pairs = _mm512_add_epi32(pairs, disjoint_with::<WIDE, 1>(one, lane, rows));
    }
    cast(pairs)
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn disjoint_with<const WIDE: bool, const N: usize>(entries: &[Row; N], lane: usize, rows: &[Row]) -> __m512i {
    let zero = _mm512_setzero_si512();
    let splat = |lanes: &[u32; LANES]| _mm512_set1_epi32(lanes[lane] as i32);
    let mut free = [zero; N];
    for row in rows {
        for (free, entry) in free.iter_mut().zip(entries) {
            let mut disjoint = _mm512_testn_epi32_mask(cast(row.low), splat(&entry.low));
            if WIDE {
                disjoint = _mm512_mask_testn_epi32_mask(disjoint, cast(row.high), splat(&entry.high));
            }
            *free = _mm512_mask_add_epi32(*free, disjoint, *free, cast(row.weights));
        }
    }
    let mut pairs = zero;
    for (&free, entry) in free.iter().zip(entries) {
        pairs = _mm512_add_epi32(pairs, _mm512_mullo_epi32(free, splat(&entry.weights)));
    }
    pairs
}
