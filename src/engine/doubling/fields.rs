//! Sets of squares whose ranks are many and far apart.

use std::array::from_fn;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::set::{SquareSet, sort_by_comparing};

pub(super) const FIELDS_PER_WORD: usize = 4;
const MOST_FIELDS: usize = 32;
/// So many sets are put in order side by side, in vectors.
pub(super) const BATCH: usize = 32;
/// A shorter list is quicker to sort by comparing.
const FEWEST_FOR_RADIX_SORT: usize = 128;

/// The ranks in rising order, as fields of 16 bits from the top of the first word. A field holds the complement of its
/// rank, so the unused ones are zero.
#[derive(Clone, Copy, Debug, Eq)]
pub(super) struct Fields<const WORDS: usize>([u64; WORDS]);

/// What stands for a square that has no rank. It is the complement of an unused field.
pub(super) const UNRANKED: u16 = u16::MAX;

impl<const WORDS: usize> Fields<WORDS> {
    pub const CAPACITY: usize = FIELDS_PER_WORD * WORDS;

    /// The bits that a set of each size uses.
    const USED: [[u64; WORDS]; MOST_FIELDS + 1] = {
        let mut table = [[0; WORDS]; MOST_FIELDS + 1];
        let mut len = 0;
        while len < MOST_FIELDS {
            table[len + 1] = table[len];
            if len < Self::CAPACITY {
                table[len + 1][len / FIELDS_PER_WORD] |= 0xFFFF << Self::shift(len);
            }
            len += 1;
        }
        table
    };

    #[inline(always)]
    const fn shift(earlier: usize) -> usize {
        (!earlier % FIELDS_PER_WORD) * u16::BITS as usize
    }

    /// How many squares it has.
    #[inline(always)]
    pub fn len(&self) -> usize {
        let unused = self.0.iter().fold(0, |sum: u32, word| {
            sum.wrapping_add(word.trailing_zeros() / u16::BITS)
        });
        Self::CAPACITY.wrapping_sub(unused as usize)
    }

    /// The rank that has so many before it.
    #[inline(always)]
    pub fn rank(&self, earlier: usize) -> usize {
        (!(self.0[earlier / FIELDS_PER_WORD] >> Self::shift(earlier)) as u16).into()
    }

    /// Every field's rank, and `UNRANKED` for those that are unused.
    #[inline(always)]
    pub fn fields(self) -> impl Iterator<Item = usize> {
        (0..Self::CAPACITY).map(move |earlier| self.rank(earlier))
    }

    /// How many ranks both begin with; or more, if the sets are equal.
    #[inline(always)]
    pub fn common_len(&self, other: &Self) -> usize {
        let equal_bits = (0..WORDS).rfold(0, |later, index| {
            let difference = self.0[index] ^ other.0[index];
            std::hint::select_unpredictable(
                difference == 0,
                u64::BITS.wrapping_add(later),
                difference.leading_zeros(),
            )
        });
        (equal_bits / u16::BITS) as usize
    }

    /// Its first so many ranks.
    #[inline(always)]
    pub fn first(&self, len: usize) -> Self {
        let used = &Self::USED[len];
        Self(from_fn(|index| self.0[index] & used[index]))
    }

    /// Replaces each rank of some sets by its `new_rank`, and puts them in order again.
    /// None has more than `longest` squares.
    #[inline(always)]
    pub fn rank_again(sets: &mut [Self; BATCH], longest: usize, new_rank: impl Fn(usize) -> u16) {
        let mut rows = [[[0_u16; BATCH]; FIELDS_PER_WORD]; WORDS];
        let rows = rows.as_flattened_mut();
        for (earlier, row) in rows.iter_mut().enumerate().take(longest) {
            for (field, set) in row.iter_mut().zip(&*sets) {
                *field = !new_rank(set.rank(earlier));
            }
        }
        for sorted in 1..longest {
            let mut carried = rows[sorted];
            for row in &mut rows[..sorted] {
                for (field, carried) in row.iter_mut().zip(&mut carried) {
                    (*field, *carried) = ((*field).max(*carried), (*field).min(*carried));
                }
            }
            rows[sorted] = carried;
        }
        for (at, set) in sets.iter_mut().enumerate() {
            let word = |rows: &[[u16; BATCH]]| {
                rows.iter()
                    .fold(0, |word, row| word << u16::BITS | u64::from(row[at]))
            };
            set.0 = from_fn(|index| word(&rows[index * FIELDS_PER_WORD..][..FIELDS_PER_WORD]));
        }
    }

    /// How many of its ranks are below `end`.
    #[inline(always)]
    fn ranks_below(self, end: usize) -> usize {
        self.fields()
            .fold(0, |count: usize, rank| count.wrapping_add((rank < end).into()))
    }

    /// Whether it sorts first. It has no branch, since sorted neighbours differ in any word.
    #[inline(always)]
    fn is_less(&self, other: &Self) -> bool {
        (0..WORDS).rfold(false, |borrow, index| {
            let (difference, under) = self.0[index].overflowing_sub(other.0[index]);
            under | difference.overflowing_sub(borrow.into()).1
        })
    }
}

impl<const WORDS: usize> PartialEq for Fields<WORDS> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (0..WORDS).fold(0, |difference, index| difference | self.0[index] ^ other.0[index]) == 0
    }
}

impl<const WORDS: usize> Ord for Fields<WORDS> {
    /// A sort asks only whether one is less, so the second test is compiled away.
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        match self.is_less(other) {
            true => Ordering::Less,
            false if other.is_less(self) => Ordering::Greater,
            false => Ordering::Equal,
        }
    }
}

impl<const WORDS: usize> PartialOrd for Fields<WORDS> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline(always)]
    fn lt(&self, other: &Self) -> bool {
        self.is_less(other)
    }
}

impl<const WORDS: usize> Hash for Fields<WORDS> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0
            .iter()
            .for_each(|&word| state.write_u64(word.rotate_left(1) ^ word >> 31));
    }
}

impl<const WORDS: usize> SquareSet for Fields<WORDS> {
    const EMPTY: Self = Self([0; WORDS]);

    fn holds(ranks: usize, squares: usize) -> bool {
        ranks < UNRANKED.into() && squares <= Self::CAPACITY
    }

    #[inline(always)]
    fn with(self, rank: usize) -> Self {
        let earlier = self.ranks_below(rank);
        let [kept, taken] = [&Self::USED[earlier], &Self::USED[earlier + 1]];
        let everywhere = u64::from(!(rank as u16)).wrapping_mul(0x0001_0001_0001_0001);
        Self(from_fn(|index| {
            let carried = if index == 0 {
                0
            } else {
                self.0[index - 1] << Self::shift(0)
            };
            let moved_on = carried | self.0[index] >> u16::BITS;
            self.0[index] & kept[index] | everywhere & taken[index] & !kept[index] | moved_on & !taken[index]
        }))
    }

    /// A radix sort, with a pass for each field from the last. It is over twice as quick as comparing.
    fn sort<E: Copy>(list: &mut [E], set_of: impl Fn(&E) -> &Self) {
        // For each field, one more than its greatest rank, or 0 if no set uses it. Their order does not matter.
        let mut ends = [[0_u16; FIELDS_PER_WORD]; WORDS];
        for entry in list.iter() {
            let fields: &[u16] = bytemuck::cast_slice(&set_of(entry).0);
            for (end, field) in ends.as_flattened_mut().iter_mut().zip(fields) {
                *end = field.wrapping_neg().max(*end);
            }
        }
        let longest = ends.as_flattened().iter().filter(|&&end| end > 0).count();
        let unused = usize::from(ends.into_iter().flatten().max().unwrap_or(0));
        if list.len() < FEWEST_FOR_RADIX_SORT.max(unused) {
            return sort_by_comparing(list, set_of);
        }
        let digit = |entry: &E, earlier: usize| set_of(entry).rank(earlier).min(unused);
        // No count or place is past the list's length.
        let mut counts = vec![0_usize; longest * (unused + 1)];
        for entry in list.iter() {
            for (earlier, counts) in counts.chunks_exact_mut(unused + 1).enumerate() {
                let count = &mut counts[digit(entry, earlier)];
                *count = count.wrapping_add(1);
            }
        }
        let mut spare = list.to_vec();
        // The last pass is to fill the list.
        let mut buffers = [list, &mut spare[..]];
        buffers.rotate_left(longest % 2);
        let [mut from, mut to] = buffers;
        for (earlier, places) in counts.chunks_exact_mut(unused + 1).enumerate().rev() {
            let mut start = 0;
            places
                .iter_mut()
                .for_each(|count| start += std::mem::replace(count, start));
            for entry in from.iter() {
                let place = &mut places[digit(entry, earlier)];
                to[*place] = *entry;
                *place = place.wrapping_add(1);
            }
            std::mem::swap(&mut from, &mut to);
        }
    }

    #[inline(always)]
    fn split_last(self) -> (usize, Self) {
        let earlier = self.len() - 1;
        (self.rank(earlier), self.first(earlier))
    }

    #[inline(always)]
    fn common_prefix(self, other: Self) -> Self {
        self.first(self.common_len(&other))
    }

    #[inline(always)]
    fn before(self, end: usize) -> Self {
        self.first(self.ranks_below(end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn the_radix_sort_equals_sorting_by_comparison() {
        let mut random = Random::new(1);
        for (ranks, most_squares) in [(1, 0), (5, 3), (40, 12), (700, 7), (60_000, 12)] {
            let draw = |_| {
                let mut squares = Vec::from_iter((0..most_squares).map(|_| random.below(ranks)));
                squares.truncate(random.below(most_squares + 1));
                let distinct = std::collections::BTreeSet::from_iter(squares);
                distinct.into_iter().fold(Fields::<3>::EMPTY, Fields::with)
            };
            let mut sets = Vec::from_iter((0..1000).map(draw));
            let mut expected = sets.clone();
            expected.sort_by(|a, b| b.cmp(a));
            Fields::sort(&mut sets, |set| set);
            assert_eq!(sets, expected, "{ranks} {most_squares}");
        }
    }
}
