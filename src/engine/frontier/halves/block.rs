//! The weights of the states that share one pattern of degrees.
//!
//! Most matchings cannot occur in half a board, so a block lists only those that do. It is one plane
//! or, for the join, a plane for each number of edges in rising order. A plane is a word with that
//! number and its own size, then a word for each state: its weight above its rank. Where all
//! of those fit 32 bits, as most do, the plane is narrow and has two to a word.

use super::ranks::PIECED;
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

/// In a plane's first word, between its size and its edges, which are at most 2^12.
const NARROW: u64 = 1 << 15;

/// The states that have one number of edges.
#[derive(Clone, Copy)]
pub(super) enum Plane<'a> {
    Narrow(&'a [u32]),
    Wide(&'a [u64]),
}

impl Plane<'_> {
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

/// One state, of no edges, in one way.
pub(super) fn start() -> Block {
    let mut block = Vec::new();
    push_plane(&mut block, 0, &[1]);
    block.into()
}

/// Adds a plane to a block, unless it has no states. Room is made for just that.
#[inline(always)]
pub(super) fn push_plane(block: &mut Vec<u64>, edges: usize, states: &[u64]) {
    if states.is_empty() {
        return;
    }
    let header = (states.len() as u64) << 16 | edges as u64;
    if states.iter().fold(0, |any, word| any | word) > u32::MAX.into() {
        block.reserve_exact(1 + states.len());
        block.push(header);
        return block.extend_from_slice(states);
    }
    let (pairs, rest) = states.as_chunks();
    let word = |[a, b]: [u64; 2]| bytemuck::cast::<_, u64>([a as u32, b as u32]);
    block.reserve_exact(1 + pairs.len() + rest.len());
    block.push(header | NARROW);
    block.extend(pairs.iter().map(|&pair| word(pair)));
    block.extend(rest.iter().map(|&last| word([last, 0])));
}

/// Each plane, after its number of edges.
#[inline(always)]
pub(super) fn planes(mut block: &[u64]) -> impl Iterator<Item = (usize, Plane<'_>)> {
    std::iter::from_fn(move || {
        let header = *block.split_off_first()?;
        let edges = (header % NARROW) as usize;
        let states = (header >> 16) as usize;
        let plane = match header & NARROW {
            0 => Plane::Wide(block.split_off(..states)?),
            _ => Plane::Narrow(&bytemuck::cast_slice(block.split_off(..states.div_ceil(2))?)[..states]),
        };
        Some((edges, plane))
    })
}
