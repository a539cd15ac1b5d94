//! The hottest loop of `nibbles`, at twice the width.

use std::arch::x86_64::*;

use bytemuck::cast;

use crate::math::ones;

/// Proof that this processor has the features that the loops enable.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx512(());

#[allow(unsafe_code)]
impl Avx512 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")).then_some(Self(()))
    }

    /// As `nibbles::meeting_weights`.
    pub fn meeting_weights<const N: usize>(
        self,
        tables: &[__m512i],
        blocks: u64,
        nibbles: &[__m256i; N],
    ) -> [__m256i; 2] {
        // SAFETY: the function is safe but for its features, which `detect` found.
        unsafe { meeting_weights(tables, blocks, nibbles) }
    }
}

/// Each quarter of a vector looks the same 16 entries up in the table of another eight.
#[target_feature(enable = "avx512f,avx512bw")]
fn meeting_weights<const N: usize>(tables: &[__m512i], blocks: u64, nibbles: &[__m256i; N]) -> [__m256i; 2] {
    let zero = _mm512_setzero_si512();
    let low_nibble = _mm512_set1_epi8(15);
    let mut sixteens = [[zero; 2]; N];
    for (sixteens, nibbles) in sixteens.iter_mut().zip(nibbles) {
        let [first, second] = *bytemuck::cast_ref::<_, [__m128i; 2]>(nibbles);
        *sixteens = [_mm512_broadcast_i32x4(first), _mm512_broadcast_i32x4(second)];
    }
    let mut mixed = [zero; 2];
    let mut odd = [zero; 2];
    for block in ones(blocks) {
        let tables = &tables[block * (N + 2)..][..N + 2];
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
