//! Sets of squares, by rank: rank 0 is the square that half-walks visit most.
//!
//! Read from its first rank to its last, a set is a word, and a list of sets is a trie. Every form
//! of set here sorts so that the words with a common prefix are adjacent.

use std::hash::Hash;

/// What an unused field of a [`Packed`] set reads as.
pub(super) const PADDING_RANK: usize = Packed::FULL;

/// The most moves of a half. The widest form of set holds them.
pub(super) const MOST_MOVES: usize = 31;

pub(super) trait SquareSet: Copy + Ord + Hash + Send + 'static {
    const EMPTY: Self;

    /// Whether this form holds `squares` squares with ranks below `ranks`.
    fn holds(ranks: usize, squares: usize) -> bool;

    /// The set with one more rank.
    fn with(self, rank: usize) -> Self;

    /// The set with a rank for each bit, the first rank highest.
    fn from_bits(bits: u128) -> Self {
        DoubleMask(bits).ranks().fold(Self::EMPTY, Self::with)
    }

    /// The greatest rank of a set that is not empty, and the set without it.
    fn split_last(self) -> (usize, Self);

    /// The longest word that both sets begin with.
    fn common_prefix(self, other: Self) -> Self;

    /// The ranks, from the last to the first.
    #[inline(always)]
    fn ranks(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let (rank, rest) = (self != Self::EMPTY).then(|| self.split_last())?;
            self = rest;
            Some(rank)
        })
    }

    /// Sorts a list by its sets, the greatest first.
    fn sort<E: Copy>(list: &mut [E], set_of: impl Fn(&E) -> &Self) {
        sort_by_comparing(list, set_of);
    }

    /// A bound on the size of the sets, for `visit`.
    fn longest(_: impl Iterator<Item = Self>) -> usize {
        0
    }

    /// Calls `visit` with each rank, and perhaps with `PADDING_RANK` up to `longest` calls in all.
    /// A count that is the same for a whole list spares a mispredicted branch for each entry.
    #[inline(always)]
    fn visit(self, _longest: usize, visit: impl FnMut(usize)) {
        self.ranks().for_each(visit);
    }

    /// The set without the ranks from `end` on.
    #[inline(always)]
    fn before(mut self, end: usize) -> Self {
        while self != Self::EMPTY && self.split_last().0 >= end {
            self = self.split_last().1;
        }
        self
    }
}

pub(super) fn sort_by_comparing<S: Ord, E>(list: &mut [E], set_of: impl Fn(&E) -> &S) {
    list.sort_unstable_by(|a, b| set_of(b).cmp(set_of(a)));
}

/// A bit for each of 64 ranks, the first rank highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Mask(pub u64);

/// A bit for each of 128 ranks, the first rank highest. Its alignment keeps an entry free of padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed(8))]
pub(super) struct DoubleMask(u128);

macro_rules! bit_for_each_rank {
    ($mask:ident, $word:ident) => {
        impl SquareSet for $mask {
            const EMPTY: Self = Self(0);

            fn holds(ranks: usize, _: usize) -> bool {
                ranks <= $word::BITS as usize
            }

            #[inline(always)]
            fn with(self, rank: usize) -> Self {
                Self(self.0 | 1 << ($word::BITS - 1) >> rank)
            }

            #[inline(always)]
            fn from_bits(bits: u128) -> Self {
                Self((bits >> (u128::BITS - $word::BITS)) as $word)
            }

            #[inline(always)]
            fn split_last(self) -> (usize, Self) {
                let rank = !self.0.trailing_zeros() % $word::BITS;
                (rank as usize, Self(self.0 & (self.0 - 1)))
            }

            #[inline(always)]
            fn common_prefix(self, other: Self) -> Self {
                self.before((self.0 ^ other.0).leading_zeros() as usize)
            }

            #[inline(always)]
            fn before(self, end: usize) -> Self {
                Self(self.0 & !$word::MAX.unbounded_shr(end as u32))
            }
        }
    };
}
bit_for_each_rank!(Mask, u64);
bit_for_each_rank!(DoubleMask, u128);

impl DoubleMask {
    /// The first 64 ranks, and the rest.
    #[inline(always)]
    pub fn words(self) -> [Mask; 2] {
        [Mask((self.0 >> 64) as u64), Mask(self.0 as u64)]
    }
}

/// Up to 12 ranks as fields of 10 bits, the first rank highest. A field holds 1023 less the rank,
/// so the fields fall in value and the unused ones are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Packed(u128);

impl Packed {
    const FIELDS: usize = 12;
    const BITS: usize = 10;
    const FULL: usize = (1 << Self::BITS) - 1;

    /// For each bit, where its field starts, and the bits of all higher fields. The entries past
    /// the last field keep everything.
    const FIELD_OF_BIT: [(u32, u128); 129] = {
        let mut table = [(0, u128::MAX); 129];
        let mut bit = 0;
        while bit < Self::FIELDS * Self::BITS {
            let start = bit / Self::BITS * Self::BITS;
            table[bit] = (start as u32, u128::MAX << (start + Self::BITS));
            bit += 1;
        }
        table
    };

    /// A one at the foot of every second field.
    const ALTERNATE_ONES: u128 = ((1 << (Self::FIELDS * Self::BITS)) - 1) / ((1 << (2 * Self::BITS)) - 1);
}

impl SquareSet for Packed {
    const EMPTY: Self = Self(0);

    fn holds(ranks: usize, squares: usize) -> bool {
        ranks <= Self::FULL && squares <= Self::FIELDS
    }

    #[inline(always)]
    fn longest(sets: impl Iterator<Item = Self>) -> usize {
        Self::FIELDS - sets.fold(0, |any, set| any | set.0).trailing_zeros() as usize / Self::BITS
    }

    #[inline(always)]
    fn visit(self, longest: usize, mut visit: impl FnMut(usize)) {
        const HALF: usize = Packed::FIELDS / 2;
        for (half, fields) in [(self.0 >> (HALF * Self::BITS)) as u64, self.0 as u64]
            .into_iter()
            .enumerate()
        {
            for field in (0..HALF).take_while(|field| half * HALF + field < longest) {
                visit(!(fields >> ((HALF - 1 - field) * Self::BITS)) as usize & Self::FULL);
            }
        }
    }

    #[inline(always)]
    fn with(self, rank: usize) -> Self {
        // Adding the rank to a field carries just when that field holds an earlier rank. Alternate
        // fields are tested together, so that each has room for its carry.
        let ones = Self::ALTERNATE_ONES;
        let field = Self::FULL as u128;
        let carries = |fields: u128| ((fields & (ones * field)) + ones * rank as u128) & (ones << Self::BITS);
        let earlier = (carries(self.0) | carries(self.0 >> Self::BITS) << 1).count_ones() as usize;
        let (start, above) = Self::FIELD_OF_BIT[(Self::FIELDS - 1 - earlier) * Self::BITS];
        Self(self.0 & above | (field - rank as u128) << start | (self.0 & !above) >> Self::BITS)
    }

    #[inline(always)]
    fn split_last(self) -> (usize, Self) {
        let (start, above) = Self::FIELD_OF_BIT[self.0.trailing_zeros() as usize];
        (!(self.0 >> start) as usize & Self::FULL, Self(self.0 & above))
    }

    #[inline(always)]
    fn common_prefix(self, other: Self) -> Self {
        let highest_difference = (self.0 ^ other.0).checked_ilog2().unwrap_or(128);
        Self(self.0 & Self::FIELD_OF_BIT[highest_difference as usize].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    fn agrees_with_sorted_vectors<S: SquareSet>(ranks: usize, squares: usize) {
        assert!(S::holds(ranks, squares));
        let mut random = Random::new(1);
        let mut draw = |mut list: Vec<usize>| {
            for _ in list.len()..random.below(squares + 1) {
                list.extend(Some(random.below(ranks)).filter(|rank| !list.contains(rank)));
            }
            let set = list.iter().fold(S::EMPTY, |set, &rank| set.with(rank));
            list.sort_unstable();
            (set, list)
        };
        let words = |set: S| {
            set.ranks()
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .collect::<Vec<_>>()
        };
        for _ in 0..2000 {
            let (a, a_list) = draw(Vec::new());
            let (b, b_list) = draw(a_list[..a_list.len() / 2].to_vec());
            let common = a_list.iter().zip(&b_list).take_while(|(x, y)| x == y).count();
            assert_eq!(words(a), a_list);
            let bits = a_list
                .iter()
                .filter(|&&rank| rank < 128)
                .map(|rank| 1 << (127 - rank))
                .sum();
            assert!(S::from_bits(bits) == a.before(128));
            assert_eq!(words(a.common_prefix(b)), a_list[..common]);
            assert_eq!(
                words(a.before(ranks / 2)),
                a_list[..a_list.partition_point(|&r| r < ranks / 2)]
            );
        }
    }

    #[test]
    fn every_form_of_set_agrees_with_sorted_vectors_up_to_its_limits() {
        agrees_with_sorted_vectors::<Mask>(64, 40);
        agrees_with_sorted_vectors::<DoubleMask>(128, 40);
        agrees_with_sorted_vectors::<Packed>(1023, 12);
        agrees_with_sorted_vectors::<Packed>(14, 12);
        agrees_with_sorted_vectors::<super::super::fields::Fields<8>>(65534, 32);
    }
}
