//! Emptying a table of weights by rank into a list of states, without a branch for each rank.

use multiversion::multiversion;

/// States are handled this many at a time, all their loads before their stores. A table and a list have
/// room for so many more than they hold.
pub(super) const BATCH: usize = 8;

/// How many states a new block has, and the bitwise or of their weights.
pub(super) type Packed = (usize, u64);

/// Empties a table in which only some ranks were added to. A rank may be listed more than once.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn drain_some(sums: &mut [u64], ranks: &[u32], bits: u32, words: &mut [u64]) -> Packed {
    let (batches, rest) = ranks.as_chunks::<BATCH>();
    let mut packed = (0, 0);
    for &batch in batches {
        let mut states = [(0, 0); BATCH];
        for (state, rank) in states.iter_mut().zip(batch) {
            *state = (rank as usize, std::mem::take(&mut sums[rank as usize]));
        }
        pack(states, bits, words, &mut packed);
    }
    for &rank in rest {
        pack(
            [(rank as usize, std::mem::take(&mut sums[rank as usize]))],
            bits,
            words,
            &mut packed,
        );
    }
    packed
}

/// Empties a whole table.
#[allow(unsafe_code)]
pub(super) fn drain_all(sums: &mut [u64], bits: u32, words: &mut [u64]) -> Packed {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("popcnt") {
        // SAFETY: the processor has just been found to have the function's features.
        return unsafe { drain_by_avx512(sums, bits, words) };
    }
    drain_without_avx512(sums, bits, words)
}

/// AVX2 takes 4% off the closed tours of 8x8, and 2% off the column of 7x7.
#[allow(unsafe_code)]
fn drain_without_avx512(sums: &mut [u64], bits: u32, words: &mut [u64]) -> Packed {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: the processor has just been found to have the function's features.
        return unsafe { drain_by_avx2(sums, bits, words) };
    }
    drain_by_words(sums, bits, words)
}

fn drain_by_words(sums: &mut [u64], bits: u32, words: &mut [u64]) -> Packed {
    let mut packed = (0, 0);
    for (at, batch) in sums.as_chunks_mut::<BATCH>().0.iter_mut().enumerate() {
        let mut states = [(0, 0); BATCH];
        for (i, weight) in std::mem::take(batch).into_iter().enumerate() {
            states[i] = (at * BATCH + i, weight);
        }
        pack(states, bits, words, &mut packed);
    }
    packed
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,popcnt")]
fn drain_by_avx2(sums: &mut [u64], bits: u32, words: &mut [u64]) -> Packed {
    use std::arch::x86_64::*;
    const LANES: usize = 4;
    /// For each set of empty lanes, the halves of the other lanes, in order.
    static LIVE_FIRST: [[u32; 2 * LANES]; 1 << LANES] = {
        let mut table = [[0; 2 * LANES]; 1 << LANES];
        let mut at = 0;
        while at < table.len() * 2 * LANES {
            let (empty, half) = (at / (2 * LANES), at % (2 * LANES));
            if empty >> (half / 2) & 1 == 0 {
                let empty_before = (empty % (1 << (half / 2))).count_ones() as usize;
                table[empty][half - 2 * empty_before] = half as u32;
            }
            at += 1;
        }
        table
    };
    let zero = _mm256_setzero_si256();
    let mut ranks = bytemuck::cast([0_u64, 1, 2, 3]);
    let shift = _mm256_set1_epi64x(bits.into());
    let mut len = 0;
    let mut any = zero;
    for batch in sums.as_chunks_mut::<LANES>().0 {
        let weights = bytemuck::cast(std::mem::take(batch));
        let empty = _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(weights, zero))) as usize;
        let states = _mm256_or_si256(_mm256_sllv_epi64(weights, shift), ranks);
        let live = _mm256_permutevar8x32_epi32(states, bytemuck::cast(LIVE_FIRST[empty]));
        words[len..len + LANES].copy_from_slice(&bytemuck::cast::<_, [u64; LANES]>(live));
        len += LANES - empty.count_ones() as usize;
        any = _mm256_or_si256(any, weights);
        ranks = _mm256_add_epi64(ranks, _mm256_set1_epi64x(LANES as i64));
    }
    let any: [u64; LANES] = bytemuck::cast(any);
    (len, any.iter().fold(0, |any, lane| any | lane))
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,popcnt")]
fn drain_by_avx512(sums: &mut [u64], bits: u32, words: &mut [u64]) -> Packed {
    use std::arch::x86_64::*;
    let mut ranks = bytemuck::cast([0_u64, 1, 2, 3, 4, 5, 6, 7]);
    let shift = _mm512_set1_epi64(bits.into());
    let mut len = 0;
    let mut any = _mm512_setzero_si512();
    for batch in sums.as_chunks_mut::<BATCH>().0 {
        let weights = bytemuck::cast(std::mem::take(batch));
        let live = _mm512_test_epi64_mask(weights, weights);
        let states =
            _mm512_maskz_compress_epi64(live, _mm512_or_si512(_mm512_sllv_epi64(weights, shift), ranks));
        words[len..len + BATCH].copy_from_slice(&bytemuck::cast::<_, [u64; BATCH]>(states));
        len += live.count_ones() as usize;
        (any, ranks) = (
            _mm512_or_si512(any, weights),
            _mm512_add_epi64(ranks, _mm512_set1_epi64(BATCH as i64)),
        );
    }
    (len, _mm512_reduce_or_epi64(any) as u64)
}

/// Appends the states whose weight is not zero.
#[inline(always)]
fn pack<const N: usize>(
    states: [(usize, u64); N],
    bits: u32,
    words: &mut [u64],
    (len, weights): &mut Packed,
) {
    let room = words[*len..].first_chunk_mut::<N>().expect("there is room");
    let mut kept = 0;
    for (rank, weight) in states {
        room[kept % N] = weight << bits | rank as u64;
        kept += usize::from(weight != 0);
        *weights |= weight;
    }
    *len += kept;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_drains_alike_by_words_and_by_vectors() {
        let table: Vec<u64> = (0..952_u64)
            .map(|rank| (rank * rank % 7 * (rank % 5)) << (rank % 40))
            .collect();
        let live = (0..).zip(&table).filter(|&(_, &weight)| weight != 0);
        let expected: Vec<_> = live.map(|(rank, weight)| weight << 10 | rank).collect();
        for drain in [drain_all, drain_without_avx512, drain_by_words] {
            let mut sums = table.clone();
            let mut words = vec![0; table.len() + BATCH];
            let (len, weights) = drain(&mut sums, 10, &mut words);
            assert_eq!(
                (&words[..len], weights),
                (&expected[..], table.iter().fold(0, |any, w| any | w))
            );
            assert!(sums.iter().all(|&sum| sum == 0));
        }
    }
}
