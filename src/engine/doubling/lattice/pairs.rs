//! The disjoint pairs of two short lists, whose sets may have any ranks.
//!
//! One list is cut into tiles. A tile has a column for each binary one in each entry's weight, and a row of bits for
//! each square, which marks the columns that lack it. An entry of the other list is disjoint from the columns that are
//! left in all the rows of its squares. Lists are sorted, so it shares most of that work with the entry before it.

use multiversion::multiversion;

use super::super::fields::{FIELDS_PER_WORD, Fields};
use super::super::list::Entry;
use crate::math::ones;

const TILE_ENTRIES: usize = 1536;
const WORDS_AT_ONCE: usize = 4;

/// A list, and the number that each of its entries brings to a pair.
pub(super) type Side<'a, const N: usize, W, V> = (&'a [Entry<Fields<N>, (), W>], &'a dyn Fn(&W) -> V);

/// An entry, as it follows the one before it.
#[derive(Clone, Copy)]
struct Step {
    value: i64,
    common: u8,
    len: u8,
}

#[derive(Default)]
pub(super) struct Pairs {
    steps: Vec<Step>,
    /// For each rank, where its row starts. Row 0 is for the squares that the tile lacks.
    row_of: Vec<u32>,
    ranks_with_rows: Vec<usize>,
    rows: Vec<u64>,
    /// The binary place of each word's columns.
    places: Vec<u64>,
    /// For each number of an entry's first squares, the columns that have none of them.
    left: Vec<u64>,
}

impl Pairs {
    pub fn new(ranks: usize) -> Self {
        Self {
            row_of: vec![0; ranks],
            ..Self::default()
        }
    }

    /// The sum, over the pairs that share no square, of the product of their numbers. Where `is_twin`, the sides are
    /// one list with the same numbers. It is checked.
    pub fn disjoint<const N: usize, W>(
        &mut self,
        first: Side<'_, N, W, i64>,
        second: Side<'_, N, W, u64>,
        is_twin: bool,
    ) -> i128 {
        let (list, value) = first;
        self.steps.clear();
        self.steps.extend(list.iter().enumerate().map(|(at, entry)| Step {
            value: value(&entry.weight),
            common: if at == 0 {
                0
            } else {
                entry.set.common_len(&list[at - 1].set) as u8
            },
            len: entry.set.len() as u8,
        }));
        let tile_entries = second
            .0
            .len()
            .div_ceil(second.0.len().div_ceil(TILE_ENTRIES).max(1))
            .max(1);
        let mut sum = 0;
        for (start, tile) in (0..).step_by(tile_entries).zip(second.0.chunks(tile_entries)) {
            load(self, (tile, second.1));
            if is_twin {
                sum += 2 * against_tile(self, list, 0..start);
                sum += against_tile(self, list, start..start + tile.len());
            } else {
                sum += against_tile(self, list, 0..list.len());
            }
            self.ranks_with_rows
                .drain(..)
                .for_each(|rank| self.row_of[rank] = 0);
        }
        sum
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn load<const N: usize, W>(pairs: &mut Pairs, side: Side<'_, N, W, u64>) {
    let (tile, value) = side;
    let values = Vec::from_iter(tile.iter().map(|entry| value(&entry.weight)));
    // No sum over the columns is larger, so those need no check.
    values
        .iter()
        .try_fold(0, |sum, &value| i64::checked_add_unsigned(sum, value))
        .expect("a tile's weight fits 63 bits");
    let mut next_column = [0_usize; 64];
    values
        .iter()
        .flat_map(|&value| ones(value))
        .for_each(|place| next_column[place] += 1);
    pairs.places.clear();
    for (place, columns) in (0..).zip(&mut next_column) {
        let words = std::mem::replace(columns, 64 * pairs.places.len()).div_ceil(64);
        pairs.places.extend(std::iter::repeat_n(place, words));
    }
    let width = pairs.places.len().max(1).next_multiple_of(WORDS_AT_ONCE);
    pairs.places.resize(width, 0);
    pairs.left.clear();
    pairs.left.resize((Fields::<N>::CAPACITY + 1) * width, 0);
    // Row 1 takes the bits of the unused fields.
    pairs.rows.clear();
    pairs.rows.resize(2 * width, u64::MAX);
    for (entry, &value) in tile.iter().zip(&values) {
        let len = entry.set.len();
        let mut starts = [[width as u32; FIELDS_PER_WORD]; N];
        for (earlier, start) in starts.as_flattened_mut().iter_mut().enumerate().take(len) {
            let rank = entry.set.rank(earlier);
            if pairs.row_of[rank] == 0 {
                pairs.row_of[rank] = pairs.rows.len() as u32;
                pairs.ranks_with_rows.push(rank);
                pairs.rows.extend_from_within(..width);
            }
            *start = pairs.row_of[rank];
        }
        for place in ones(value) {
            let column = next_column[place];
            next_column[place] += 1;
            let bit = 1 << (column % 64);
            pairs.left[column / 64] |= bit;
            let rows = &mut pairs.rows[column / 64..];
            // A load may wait for the addresses of all earlier stores, so four rows are read ahead.
            for &four in &starts[..len.div_ceil(FIELDS_PER_WORD)] {
                let words = four.map(|start| rows[start as usize]);
                four.into_iter()
                    .zip(words)
                    .for_each(|(start, word)| rows[start as usize] = word ^ bit);
            }
        }
    }
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512vpopcntdq+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn against_tile<const N: usize, W>(
    pairs: &mut Pairs,
    list: &[Entry<Fields<N>, (), W>],
    entries: std::ops::Range<usize>,
) -> i128 {
    let width = pairs.places.len();
    let mut sum = 0;
    // The squares of the last entry that `left` is known for, and whether they leave no column.
    let mut known = 0;
    let mut is_dead = false;
    for (entry, step) in list[entries.clone()].iter().zip(&pairs.steps[entries]) {
        let len = usize::from(step.len);
        if is_dead && usize::from(step.common) >= known {
            continue;
        }
        known = known.min(step.common.into()).min(len);
        is_dead = false;
        while known < len && !is_dead {
            let row = &pairs.rows[pairs.row_of[entry.set.rank(known)] as usize..][..width];
            let (before, after) = pairs.left[known * width..][..2 * width].split_at_mut(width);
            let mut any = 0;
            for ((after, before), row) in after.iter_mut().zip(&*before).zip(row) {
                *after = before & row;
                any |= *after;
            }
            is_dead = any == 0;
            known += 1;
        }
        if is_dead {
            continue;
        }
        let words = pairs.left[len * width..][..width].iter().zip(&pairs.places);
        let weights = words.map(|(left, &place)| u64::from(left.count_ones()) << (place % 64));
        let weight = weights.fold(0, u64::wrapping_add);
        sum += i128::from(step.value) * i128::from(weight as i64);
    }
    sum
}
