//! The weight of colliding pairs in AVX2, by table lookups.
//!
//! Cut each mask into nibbles. For eight entries of one list and one nibble position, a table of 16
//! bytes says which of the eight meet a given nibble. One byte shuffle looks that up for 32 entries
//! of the other list; the union over the positions says who collides, and two more lookups turn that
//! into a weight. So about 30 instructions test 256 pairs. The weights of eight entries must sum
//! within a byte, so heavier ones are taken one base-32 digit at a time.
//!
//! Lists are sorted, so the entries of a block have their first squares in common. Where two blocks have
//! one such square, all their pairs collide untested. That is over a third of them.

use std::arch::x86_64::*;
use std::ops::Range;

use bytemuck::cast;

use super::avx512::Avx512;
use super::compress::Compress;
use crate::engine::doubling::list::{Entry, Lists};
use crate::engine::doubling::set::Mask;
use crate::math::{ones, proved};

/// The 256 bytes of so many blocks sum within 16 bits, and a word has a bit for each.
const BLOCKS_AT_ONCE: usize = 64;
const DIGIT_BITS: u32 = 5;
const DIGIT: u32 = (1 << DIGIT_BITS) - 1;

/// A list with its masks compressed to the shared squares, padded to whole blocks of 32.
#[derive(Default)]
struct Column {
    masks: Vec<u64>,
    weights: Vec<u32>,
}

impl Column {
    #[target_feature(enable = "avx2,bmi2")]
    fn load(&mut self, list: &[Entry<Mask, ()>], compress: &Compress) {
        self.masks.clear();
        self.masks.extend(list.iter().map(|entry| entry.set.0));
        self.weights.clear();
        self.weights.extend(list.iter().map(|entry| entry.weight as u32));
        self.pad();
        compress.each(&mut self.masks);
    }

    fn pad(&mut self) {
        // Entries of no weight, which have every square that the rest of their block has in common.
        self.masks.resize(self.masks.len().next_multiple_of(32), u64::MAX);
        self.weights.resize(self.masks.len(), 0);
    }

    /// Drops the lowest digit of each weight, and the entries that have no other.
    #[inline(always)]
    fn shift_weights(&mut self) {
        let mut len = 0;
        for at in 0..self.masks.len() {
            let weight = self.weights[at] >> DIGIT_BITS;
            (self.masks[len], self.weights[len]) = (self.masks[at], weight);
            len += usize::from(weight != 0);
        }
        self.masks.truncate(len);
        self.weights.truncate(len);
        self.pad();
    }
}

#[derive(Default)]
pub(in crate::engine::doubling) struct Scratch {
    /// The list that is tabulated, and the list that is looked up.
    tabulated: Column,
    looked_up: Column,
    /// The nibbles of the list that is looked up, by block and position.
    nibbles: Vec<__m256i>,
    /// For each block, the tables of each position and two of weights, its four eights side by side.
    tables: Vec<__m512i>,
    /// For each tabulated block, the squares that all its entries have, and the sum of its digits.
    commons: Vec<u64>,
    digit_sums: Vec<u64>,
}

/// Some tabulated blocks.
#[derive(Clone, Copy)]
struct Tables<'a, const N: usize> {
    tables: &'a [__m512i],
    commons: &'a [u64],
    digit_sums: &'a [u64],
}

impl<const N: usize> Tables<'_, N> {
    #[inline(always)]
    fn blocks(self, blocks: Range<usize>) -> Self {
        Self {
            tables: &self.tables[blocks.start * (N + 2)..blocks.end * (N + 2)],
            commons: &self.commons[blocks.clone()],
            digit_sums: &self.digit_sums[blocks],
        }
    }
}

#[inline(always)]
fn common_squares(masks: &[u64; 32]) -> u64 {
    masks.iter().fold(u64::MAX, |common, mask| common & mask)
}

#[target_feature(enable = "avx2,bmi2")]
pub(super) fn colliding_weight(
    lists: Lists<'_, Mask, ()>,
    shared: u64,
    scratch: &mut Scratch,
    avx512: Option<Avx512>,
) -> u64 {
    let mut halves = lists.both();
    halves.sort_by_key(|list| list.len());
    let twin = lists.second.is_none();
    let compress = Compress::new(shared);
    scratch.looked_up.load(halves[1], &compress);
    if twin {
        scratch.tabulated.masks.clone_from(&scratch.looked_up.masks);
        scratch.tabulated.weights.clone_from(&scratch.looked_up.weights);
    } else {
        scratch.tabulated.load(halves[0], &compress);
    }
    match shared.count_ones().div_ceil(8) {
        0..=2 => by_digits::<4>(scratch, twin, avx512),
        3 => by_digits::<6>(scratch, twin, avx512),
        4 => by_digits::<8>(scratch, twin, avx512),
        5 => by_digits::<10>(scratch, twin, avx512),
        6 => by_digits::<12>(scratch, twin, avx512),
        7 => by_digits::<14>(scratch, twin, avx512),
        _ => by_digits::<16>(scratch, twin, avx512),
    }
}

#[target_feature(enable = "avx2")]
fn by_digits<const N: usize>(scratch: &mut Scratch, twin: bool, avx512: Option<Avx512>) -> u64 {
    let Scratch {
        tabulated,
        looked_up,
        nibbles,
        tables,
        commons,
        digit_sums,
    } = scratch;
    nibbles.clear();
    for masks in looked_up.masks.as_chunks::<32>().0 {
        nibbles.extend_from_slice(&split::<N>(masks));
    }
    let nibbles = nibbles.as_chunks::<N>().0;
    let weights = looked_up.weights.as_chunks::<32>().0;
    let mut total = 0;
    let mut shift = 0;
    while !tabulated.masks.is_empty() {
        let triangle = twin && shift == 0;
        tables.clear();
        commons.clear();
        digit_sums.clear();
        for (block, (masks, digits)) in tabulated
            .masks
            .as_chunks::<32>()
            .0
            .iter()
            .zip(tabulated.weights.as_chunks::<32>().0)
            .enumerate()
        {
            tabulate(
                &if triangle {
                    nibbles[block]
                } else {
                    split::<N>(masks)
                },
                digits,
                tables,
            );
            commons.push(common_squares(masks));
            digit_sums.push(
                digits
                    .iter()
                    .map(|weight| weight & DIGIT)
                    .fold(0, proved::sum)
                    .into(),
            );
        }
        let tables = Tables::<N> {
            tables,
            commons,
            digit_sums,
        };
        for (block, (nibbles, weights)) in nibbles.iter().zip(weights).enumerate() {
            let common = common_squares(&looked_up.masks.as_chunks().0[block]);
            let look_up = |tables, weights: &_| look_up(tables, nibbles, common, weights, avx512);
            // With w = low + high, a list against itself is low * low, of which half will do, plus
            // high * (w + low).
            if triangle {
                let mut lows = *weights;
                lows.iter_mut().for_each(|weight| *weight &= DIGIT);
                total += 2 * look_up(tables.blocks(0..block), &lows);
                total += look_up(tables.blocks(block..block + 1), &lows);
            } else {
                let mut weights = *weights;
                let low = if twin { DIGIT } else { 0 };
                weights
                    .iter_mut()
                    .for_each(|weight| *weight = proved::sum(*weight, *weight & low));
                total += look_up(tables, &weights) << shift;
            }
        }
        tabulated.shift_weights();
        shift += DIGIT_BITS;
    }
    total
}

/// The nibbles of 32 masks, by position.
#[inline]
#[target_feature(enable = "avx2")]
fn split<const N: usize>(masks: &[u64; 32]) -> [__m256i; N] {
    // A shuffle and three rounds of interleaving transpose the bytes; each half of a vector keeps 16 masks.
    let pairs: [__m128i; 16] = cast(*masks);
    let by_byte = cast([[0_u8, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15]; 2]);
    // Plain loops, here and below: `array::from_fn` and `map` do not inline code that needs AVX2.
    let mut rows = [_mm256_setzero_si256(); 8];
    for (i, row) in rows.iter_mut().enumerate() {
        *row = _mm256_shuffle_epi8(_mm256_set_m128i(pairs[i + 8], pairs[i]), by_byte);
    }
    for _ in 0..3 {
        let old = rows;
        for i in 0..4 {
            rows[2 * i] = _mm256_unpacklo_epi16(old[i], old[i + 4]);
            rows[2 * i + 1] = _mm256_unpackhi_epi16(old[i], old[i + 4]);
        }
    }
    let mut nibbles = [_mm256_setzero_si256(); N];
    let low = _mm256_set1_epi8(15);
    for i in 0..N / 2 {
        nibbles[2 * i] = _mm256_and_si256(rows[i], low);
        nibbles[2 * i + 1] = _mm256_and_si256(_mm256_srli_epi16::<4>(rows[i]), low);
    }
    nibbles
}

/// A shuffle that puts a byte at each table index that has bit `bit`, and zero elsewhere: byte
/// `sources[0]` in one table, and `sources[1]` in the next.
const fn where_bit(bit: usize, sources: [usize; 2]) -> [u8; 32] {
    let mut shuffle = [0x80; 32];
    let mut at = 0;
    while at < 32 {
        if at >> bit & 1 != 0 {
            shuffle[at] = sources[at / 16] as u8;
        }
        at += 1;
    }
    shuffle
}

/// For the first two and last two eights of a block, by bit.
const HOLDERS: [[[u8; 32]; 4]; 2] = [
    [
        where_bit(0, [0, 1]),
        where_bit(1, [0, 1]),
        where_bit(2, [0, 1]),
        where_bit(3, [0, 1]),
    ],
    [
        where_bit(0, [2, 3]),
        where_bit(1, [2, 3]),
        where_bit(2, [2, 3]),
        where_bit(3, [2, 3]),
    ],
];
const WEIGHTS: [[u8; 32]; 4] = [
    where_bit(0, [0; 2]),
    where_bit(1, [4; 2]),
    where_bit(2, [8; 2]),
    where_bit(3, [12; 2]),
];

/// Appends the tables of one block of 32 entries.
#[inline]
#[target_feature(enable = "avx2")]
fn tabulate<const N: usize>(nibbles: &[__m256i; N], weights: &[u32; 32], tables: &mut Vec<__m512i>) {
    // For each position and bit, the entries that have it.
    let mut holders = [[0; 4]; N];
    for (holders, &nibble) in holders.iter_mut().zip(nibbles) {
        let mut bits = _mm256_slli_epi16::<4>(nibble);
        for holders in holders.iter_mut().rev() {
            *holders = _mm256_movemask_epi8(bits);
            bits = _mm256_add_epi8(bits, bits);
        }
    }
    // If the compiler sees where these words come from, it broadcasts them a byte at a time.
    let holders = std::hint::black_box(&holders);
    for holders in holders {
        let mut meeting = [_mm256_setzero_si256(); 2];
        for (meeting, shuffles) in meeting.iter_mut().zip(&HOLDERS) {
            for (&holders, &shuffle) in holders.iter().zip(shuffles) {
                *meeting = _mm256_or_si256(
                    *meeting,
                    _mm256_shuffle_epi8(_mm256_set1_epi32(holders), cast(shuffle)),
                );
            }
        }
        tables.push(cast(meeting));
    }
    let mut fours = [[_mm_setzero_si128(); 4]; 2];
    for (eight, &weights) in weights.as_chunks::<8>().0.iter().enumerate() {
        let digits = _mm256_and_si256(cast(weights), _mm256_set1_epi32(DIGIT as i32));
        let mut sums = _mm256_setzero_si256();
        for shuffle in WEIGHTS {
            sums = _mm256_add_epi8(sums, _mm256_shuffle_epi8(digits, cast(shuffle)));
        }
        [fours[0][eight], fours[1][eight]] = cast(sums);
    }
    tables.extend(cast::<_, [__m512i; 2]>(fours));
}

/// The weight of the colliding pairs between the tabulated entries and one block, whose entries all have
/// the `common` squares. A list's weight is at most 2^30, and `weights` at most doubles it, so the sums fit.
#[inline]
#[target_feature(enable = "avx2")]
fn look_up<const N: usize>(
    tables: Tables<'_, N>,
    nibbles: &[__m256i; N],
    common: u64,
    weights: &[u32; 32],
    avx512: Option<Avx512>,
) -> u64 {
    let mut total = _mm256_setzero_si256();
    let mut untested = 0;
    let blocks = tables.commons.len();
    for first in (0..blocks).step_by(BLOCKS_AT_ONCE) {
        let tables = tables.blocks(first..blocks.min(first + BLOCKS_AT_ONCE));
        let mut to_test = 0_u64;
        for block in 0..tables.commons.len() {
            let may_miss = u64::from(tables.commons[block] & common == 0);
            to_test |= may_miss << (block % BLOCKS_AT_ONCE);
            untested = proved::sum(untested, tables.digit_sums[block] & may_miss.wrapping_sub(1));
        }
        if to_test == 0 {
            continue;
        }

        let [mixed, odd] = match avx512 {
            Some(avx512) => avx512.meeting_weights(tables.tables, to_test, nibbles),
            None => meeting_weights(tables.tables, to_test, nibbles),
        };
        let even = _mm256_sub_epi16(mixed, _mm256_slli_epi16::<8>(odd));
        let [even, odd]: [[__m128i; 2]; 2] = cast([even, odd]);
        for (i, weights) in cast::<_, [__m256i; 4]>(*weights).into_iter().enumerate() {
            let widen = |sums: [__m128i; 2]| {
                _mm256_cvtepu16_epi64(if i % 2 == 0 {
                    sums[i / 2]
                } else {
                    _mm_srli_si128::<8>(sums[i / 2])
                })
            };
            let products = [
                _mm256_mul_epu32(widen(even), weights),
                _mm256_mul_epu32(widen(odd), _mm256_srli_epi64::<32>(weights)),
            ];
            total = _mm256_add_epi64(total, _mm256_add_epi64(products[0], products[1]));
        }
    }
    let weight: u32 = weights.iter().copied().fold(0, proved::sum);
    untested * u64::from(weight) + cast::<_, [u64; 4]>(total).iter().sum::<u64>()
}

/// For each entry of a block, the weight of the entries that meet it in the tabulated `blocks`. Two
/// neighbouring entries share a 16-bit lane: the first vector has `even + 256 * odd`, wrapped, and the second `odd`.
#[inline]
#[target_feature(enable = "avx2")]
fn meeting_weights<const N: usize>(tables: &[__m512i], blocks: u64, nibbles: &[__m256i; N]) -> [__m256i; 2] {
    let zero = _mm256_setzero_si256();
    let low_nibble = _mm256_set1_epi8(15);
    let mut mixed = zero;
    let mut odd = zero;
    for block in ones(blocks) {
        let tables = &tables[block * (N + 2)..][..N + 2];
        let tables = bytemuck::cast_slice::<_, [__m128i; 4]>(tables);
        for eight in 0..4 {
            let find = |table: &[__m128i; 4], nibble| {
                _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table[eight]), nibble)
            };
            let mut meeting = zero;
            for (table, &nibble) in tables.iter().zip(nibbles) {
                meeting = _mm256_or_si256(meeting, find(table, nibble));
            }
            let low = _mm256_and_si256(meeting, low_nibble);
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(meeting), low_nibble);
            let weight = _mm256_add_epi8(find(&tables[N], low), find(&tables[N + 1], high));
            mixed = _mm256_add_epi16(mixed, weight);
            odd = _mm256_add_epi16(odd, _mm256_srli_epi16::<8>(weight));
        }
    }
    [mixed, odd]
}
