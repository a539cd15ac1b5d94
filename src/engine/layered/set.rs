//! A set of squares, as a fixed number of words.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use crate::math::ones;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Set<const WORDS: usize>([u64; WORDS]);

macro_rules! word_by_word {
    ($operator:ident, $method:ident) => {
        impl<const WORDS: usize> $operator for Set<WORDS> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    };
}

word_by_word!(BitAnd, bitand);
word_by_word!(BitOr, bitor);
word_by_word!(BitXor, bitxor);

impl<const WORDS: usize> Set<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn of(squares: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::EMPTY;
        for square in squares {
            set.0[square / 64] |= 1 << (square % 64);
        }
        set
    }

    pub fn has(self, square: usize) -> bool {
        self.0[square / 64] >> (square % 64) & 1 != 0
    }

    pub fn without(mut self, square: usize) -> Self {
        self.0[square / 64] &= !(1 << (square % 64));
        self
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The number of squares, but 2 for any more.
    pub fn none_one_or_more(self) -> usize {
        self.0
            .iter()
            .map(|&word| usize::from(word != 0) + usize::from(word & word.wrapping_sub(1) != 0))
            .sum::<usize>()
            .min(2)
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (index, word) in self.0.into_iter().enumerate() {
            ones(word).for_each(|bit| visit(64 * index + bit));
        }
    }

    /// The union of the neighbours of its squares.
    pub fn spread(self, neighbours: &[Self]) -> Self {
        let mut union = Self::EMPTY;
        self.for_each(|square| union = union | neighbours[square]);
        union
    }
}
