//! The weights of the states that share one pattern of degrees.
//!
//! Most matchings cannot occur in half a board, so a block lists only those that do. It is a word with
//! their number, then a word for each state: its weight above its rank. Where all of those fit 32 bits, as
//! most do, the block is narrow and has two to a word.

use super::ranks::PIECED;
use super::spares::Spares;
use crate::engine::frontier::matching::{MAX_POINTS, matchings};

pub(super) type Block = Box<[u64]>;

/// A weight is below 2^50, and fits its word beside its rank. Otherwise the sum is [`Overflow`].
pub(super) const WEIGHT_BITS: u32 = 50;
/// A sum has a term for each pair of places and two more, and a term adds fewer than [`MAX_POINTS`]
/// weights to one state. So the sums fit 64 bits.
const MOST_ADDENDS: u64 = ((MAX_POINTS * (MAX_POINTS + 1) / 2 + 2) * MAX_POINTS) as u64;
const _: () = assert!(MOST_ADDENDS < 1 << (64 - WEIGHT_BITS));
/// Residues below this fit beside any rank, and their sums beside the ranks that have a table of sums.
pub(super) const MAX_MODULUS: u64 = 1 << (64 - rank_bits(MAX_POINTS));
const _: () = assert!(MOST_ADDENDS * MAX_MODULUS < 1 << (64 - rank_bits(PIECED)));

/// An exact weight outgrew its word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overflow;

#[inline(always)]
pub(super) const fn rank_bits(points: usize) -> u32 {
    usize::BITS - (matchings(points) - 1).leading_zeros()
}

#[inline(always)]
pub(super) fn max_weight(points: usize) -> u64 {
    (1 << WEIGHT_BITS.min(64 - rank_bits(points))) - 1
}

/// In a block's first word, below the number of its states.
const NARROW: u64 = 1;

#[derive(Clone, Copy)]
pub(super) enum States<'a> {
    Narrow(&'a [u32]),
    Wide(&'a [u64]),
}

impl<'a> States<'a> {
    #[inline(always)]
    pub fn of(block: &'a [u64]) -> Self {
        let words = &block[1..];
        match block[0] & NARROW {
            0 => Self::Wide(words),
            _ => Self::Narrow(&bytemuck::cast_slice(words)[..(block[0] >> 1) as usize]),
        }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Self::Narrow(words) => words.len(),
            Self::Wide(words) => words.len(),
        }
    }

    /// Visits the rank and weight of each state.
    #[inline(always)]
    pub fn for_each(self, points: usize, mut visit: impl FnMut(usize, u64)) {
        let bits = rank_bits(points);
        let mut visit = |word: u64| visit((word & ((1 << bits) - 1)) as usize, word >> bits);
        match self {
            Self::Narrow(words) => words.iter().for_each(|&word| visit(word.into())),
            Self::Wide(words) => words.iter().for_each(|&word| visit(word)),
        }
    }
}

/// One state, in one way.
pub(super) fn start() -> Block {
    of_states(&[1], &mut Spares::default())
}

/// The block of these states. It has no words if there are none.
#[inline(always)]
pub(super) fn of_states(states: &[u64], spares: &mut Spares) -> Block {
    if states.is_empty() {
        return Block::default();
    }
    let header = (states.len() as u64) << 1;
    if states.iter().fold(0, |any, word| any | word) > u32::MAX.into() {
        let mut block = spares.take(1 + states.len());
        block[0] = header;
        block[1..].copy_from_slice(states);
        return block;
    }
    let mut block = spares.take(1 + states.len().div_ceil(2));
    block[0] = header | NARROW;
    for (word, &state) in bytemuck::cast_slice_mut(&mut block[1..]).iter_mut().zip(states) {
        *word = state as u32;
    }
    block
}

/// For each partner of the first point, the block of the states that have it, on the other points.
pub(super) fn by_partner(block: &[u64], points: usize, spares: &mut Spares) -> Vec<Block> {
    let size = matchings(points - 2);
    let bits = rank_bits(points - 2);
    let mut parts = vec![Vec::new(); points - 1];
    States::of(block).for_each(points, |rank, weight| {
        parts[rank / size].push(weight << bits | (rank % size) as u64);
    });
    parts.iter().map(|states| of_states(states, spares)).collect()
}
