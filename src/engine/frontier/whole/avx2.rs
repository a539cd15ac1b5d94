//! The end of a tile of eight lanes, in AVX2: its sums are reduced and taken apart in one go.
//!
//! Two cells' sums share a vector as 16-bit halves, which is both the cheapest form to reduce and the
//! first step of taking the lanes apart.

use std::arch::x86_64::*;

use bytemuck::cast;

/// The cells that go through at once.
pub(super) const CELLS: usize = 16;

/// Proof that this processor has AVX2.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    /// Moves at least `CELLS` sums, reduced by a prime with the given inverse, to each lane's block.
    #[allow(unsafe_code)]
    pub fn drain(self, prime: [u16; 2], sums: &mut [[u32; 8]], block_set: &mut [u16], blocks: &[usize]) {
        // SAFETY: the function is safe but for its feature, which `detect` found.
        unsafe { drain(prime, sums, block_set, blocks) }
    }
}

#[target_feature(enable = "avx2")]
fn drain([prime, inverse]: [u16; 2], sums: &mut [[u32; 8]], block_set: &mut [u16], blocks: &[usize]) {
    let (prime, inverse) = (_mm256_set1_epi16(prime as i16), _mm256_set1_epi16(inverse as i16));
    // A tile has an odd length. Its last cells go first, and are cleared once the others have been read.
    let last = sums.len() - CELLS;
    for at in std::iter::once(last).chain((0..last).step_by(CELLS)) {
        let (cells, mut pairs) = (&mut sums[at..at + CELLS], [_mm256_setzero_si256(); 8]);
        for (pair, &[even, odd]) in pairs.iter_mut().zip(cells.as_chunks::<2>().0) {
            let (even, odd) = (cast(even), cast(odd));
            let low = _mm256_blend_epi16::<0xAA>(even, _mm256_slli_epi32::<16>(odd));
            let high = _mm256_blend_epi16::<0xAA>(_mm256_srli_epi32::<16>(even), odd);
            let multiple = _mm256_mulhi_epu16(_mm256_mullo_epi16(low, inverse), prime);
            let is_enough = _mm256_cmpeq_epi16(_mm256_max_epu16(high, multiple), high);
            *pair = _mm256_add_epi16(_mm256_sub_epi16(high, multiple), _mm256_andnot_si256(is_enough, prime));
        }
        if at != last {
            cells.fill([0; 8]);
        }
        for (&block, lane) in blocks[..8].iter().zip(transposed(pairs)) {
            block_set[block + at..][..CELLS].copy_from_slice(&cast::<_, [u16; CELLS]>(lane));
        }
    }
    sums[last..].fill([0; 8]);
}

/// Of 8 by 8 words of 32 bits.
#[inline]
#[target_feature(enable = "avx2")]
fn transposed(rows: [__m256i; 8]) -> [__m256i; 8] {
    let (mut twos, mut fours, mut columns) = (rows, rows, rows);
    for i in [0, 2, 4, 6] {
        twos[i] = _mm256_unpacklo_epi32(rows[i], rows[i + 1]);
        twos[i + 1] = _mm256_unpackhi_epi32(rows[i], rows[i + 1]);
    }
    for (i, from) in [(0, 0), (2, 1), (4, 4), (6, 5)] {
        fours[i] = _mm256_unpacklo_epi64(twos[from], twos[from + 2]);
        fours[i + 1] = _mm256_unpackhi_epi64(twos[from], twos[from + 2]);
    }
    for i in 0..4 {
        columns[i] = _mm256_permute2x128_si256::<0x20>(fours[i], fours[i + 4]);
        columns[i + 4] = _mm256_permute2x128_si256::<0x31>(fours[i], fours[i + 4]);
    }
    columns
}
