//! The weights of the states that share one pattern of degrees, and sums of such blocks.
//!
//! Most matchings cannot occur in half a board, so a block lists only those that do. It is one plane
//! or, for the join, a plane for each number of edges in rising order. A plane is a word with that
//! number and its own size, then a word for each state: its weight above its rank.

use super::ranks::{self, TABULATED};
use crate::engine::frontier::matching::{MAX_POINTS, Rewiring, matchings};

pub(super) type Block = Box<[u64]>;

/// A weight is below 2^50, and fits its word beside its rank. Otherwise the sum is [`Overflow`].
pub(super) const WEIGHT_BITS: u32 = 50;
/// A sum has a term for each pair of places and two more, and a term adds fewer than [`MAX_POINTS`]
/// weights to one state. So the sums fit 64 bits.
const _: () = assert!((MAX_POINTS * (MAX_POINTS + 1) / 2 + 2) * MAX_POINTS < 1 << (64 - WEIGHT_BITS));
/// Residues below this fit beside any rank.
pub(super) const MAX_MODULUS: u64 = 1 << (64 - rank_bits(MAX_POINTS));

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

/// The rank and weight of each state of a plane.
#[inline(always)]
pub(super) fn states(plane: &[u64], points: usize) -> impl Iterator<Item = (usize, u64)> {
    let bits = rank_bits(points);
    plane.iter().map(move |&word| ((word & ((1 << bits) - 1)) as usize, word >> bits))
}

pub(super) fn plane_header(edges: usize, states: usize) -> u64 {
    (states as u64) << 16 | edges as u64
}

/// Takes the first plane off a block: its number of edges, and its states.
#[inline(always)]
fn take_plane<'a>(block: &mut &'a [u64]) -> Option<(usize, &'a [u64])> {
    let (&header, rest) = block.split_first()?;
    let plane;
    (plane, *block) = rest.split_at((header >> 16) as usize);
    Some((header as u16 as usize, plane))
}

#[inline(always)]
pub(super) fn planes(mut block: &[u64]) -> impl Iterator<Item = (usize, &[u64])> {
    std::iter::from_fn(move || take_plane(&mut block))
}

/// An old block, and what happens to it.
#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    pub block: &'a [u64],
    pub points: usize,
    pub rewiring: Rewiring,
    /// The edges that it gains.
    pub edges: usize,
}

impl Term<'_> {
    #[inline(always)]
    fn next_edges(&self) -> Option<usize> {
        self.block.first().map(|&header| header as u16 as usize)
    }
}

/// States are handled this many at a time, all their loads before their stores. A load may have to
/// wait for the addresses of all earlier stores, and these addresses come from loads.
const BATCH: usize = 8;

/// Working memory for sums of blocks.
#[derive(Default)]
pub(super) struct Adder {
    /// By rank, and all zero between planes.
    sums: Vec<u64>,
    /// The ranks that were added to, some more than once.
    touched: Vec<u32>,
    /// In place of those two, where there are too many ranks for a table.
    listed: Vec<(usize, u64)>,
    /// The new block is the first `len` of these.
    words: Vec<u64>,
    len: usize,
}

impl Adder {
    /// The sum of terms that all lead to `points` points. Their edges are not counted.
    #[inline(always)]
    pub fn sum(
        &mut self,
        terms: &mut [Term<'_>],
        points: usize,
        modulus: Option<u64>,
    ) -> Result<Block, Overflow> {
        self.len = 0;
        while let Some(edges) = terms.iter().filter_map(Term::next_edges).min() {
            let is_due = |term: &Term<'_>| term.next_edges() == Some(edges);
            let old_states: usize =
                terms.iter().filter(|t| is_due(t)).map(|t| (t.block[0] >> 16) as usize).sum();
            let header = self.len;
            self.len += 1;
            self.words.resize(self.words.len().max(self.len + old_states + BATCH), 0);
            let due = terms.iter_mut().filter(|term| is_due(term));
            let due = due.filter_map(|term| Some((take_plane(&mut term.block)?.1, *term)));
            let weights = match points {
                0..=TABULATED if 3 * old_states < matchings(points) => {
                    self.add::<true>(due, points, old_states, modulus)
                }
                0..=TABULATED => self.add::<false>(due, points, old_states, modulus),
                _ => self.add_by_sorting(due, points, modulus),
            };
            if weights > max_weight(points) {
                return Err(Overflow);
            }
            self.words[header] = plane_header(edges, self.len - header - 1);
            self.len -= usize::from(self.len == header + 1);
        }
        Ok(self.words[..self.len].into())
    }

    /// Appends the states of a sum of planes, and returns the bitwise or of their weights. If the
    /// sum is `SPARSE`, its ranks are noted as they come, and otherwise all ranks are looked at.
    #[inline(always)]
    fn add<'a, const SPARSE: bool>(
        &mut self,
        planes: impl Iterator<Item = (&'a [u64], Term<'a>)>,
        points: usize,
        old_states: usize,
        modulus: Option<u64>,
    ) -> u64 {
        // Dropped states go to one more sum, which is never read.
        let ranks = matchings(points);
        self.sums.resize(self.sums.len().max(ranks + BATCH), 0);
        self.touched.resize(self.touched.len().max(if SPARSE { old_states } else { 0 }), 0);
        let (sums, mut touched) = (&mut self.sums[..ranks + BATCH], &mut self.touched[..]);
        for (plane, Term { points, rewiring, .. }) in planes {
            let noted = touched.split_off_mut(..if SPARSE { plane.len() } else { 0 }).expect("there is room");
            let bits = rank_bits(points);
            if rewiring.keeps() {
                scatter::<SPARSE>(plane, bits, sums, noted, |rank, weight| (rank, weight));
            } else if points <= TABULATED {
                let table = ranks::table(rewiring, points);
                scatter::<SPARSE>(plane, bits, sums, noted, |rank, weight| (table[rank] as usize, weight));
            } else {
                scatter::<SPARSE>(plane, bits, sums, noted, |rank, weight| {
                    (ranks::apply(rewiring, points, rank), weight)
                });
            }
        }
        sums[ranks] = 0;
        let mut packer =
            Packer { words: &mut self.words, len: self.len, bits: rank_bits(points), modulus, weights: 0 };
        if SPARSE {
            let (batches, rest) = self.touched[..old_states].as_chunks::<BATCH>();
            for &batch in batches {
                packer.push(batch.map(|rank| (rank as usize, std::mem::take(&mut sums[rank as usize]))));
            }
            rest.iter()
                .for_each(|&rank| packer.push([(rank as usize, std::mem::take(&mut sums[rank as usize]))]));
        } else {
            for (at, batch) in sums.as_chunks_mut::<BATCH>().0.iter_mut().enumerate() {
                let batch = std::mem::take(batch);
                packer.push::<BATCH>(std::array::from_fn(|i| (at * BATCH + i, batch[i])));
            }
        }
        self.len = packer.len;
        packer.weights
    }

    fn add_by_sorting<'a>(
        &mut self,
        planes: impl Iterator<Item = (&'a [u64], Term<'a>)>,
        points: usize,
        modulus: Option<u64>,
    ) -> u64 {
        self.listed.clear();
        for (plane, Term { rewiring, points, .. }) in planes {
            let moved = |(rank, weight)| (ranks::apply(rewiring, points, rank), weight);
            self.listed.extend(states(plane, points).map(moved));
        }
        self.listed.retain(|&(rank, _)| rank < matchings(points));
        self.listed.sort_unstable_by_key(|&(rank, _)| rank);
        let mut packer =
            Packer { words: &mut self.words, len: self.len, bits: rank_bits(points), modulus, weights: 0 };
        for run in self.listed.chunk_by(|a, b| a.0 == b.0) {
            packer.push([(run[0].0, run.iter().map(|&(_, weight)| weight).sum())]);
        }
        self.len = packer.len;
        packer.weights
    }
}

/// Adds each state of a plane, as `map` changes it, to `sums`.
#[inline(always)]
fn scatter<const NOTE: bool>(
    plane: &[u64],
    bits: u32,
    sums: &mut [u64],
    noted: &mut [u32],
    map: impl Fn(usize, u64) -> (usize, u64),
) {
    let map = |word: u64| map((word & ((1 << bits) - 1)) as usize, word >> bits);
    let mut add = |at: usize, (rank, weight): (usize, u64)| {
        // Only the sum of the dropped states can wrap.
        sums[rank] = sums[rank].wrapping_add(weight);
        if NOTE {
            noted[at] = rank as u32;
        }
    };
    let (batches, rest) = plane.as_chunks::<{ BATCH / 2 }>();
    for (at, &[a, b, c, d]) in batches.iter().enumerate() {
        let (a, b, c, d) = (map(a), map(b), map(c), map(d));
        add(4 * at, a);
        add(4 * at + 1, b);
        add(4 * at + 2, c);
        add(4 * at + 3, d);
    }
    (4 * batches.len()..).zip(rest).for_each(|(at, &word)| add(at, map(word)));
}

/// Appends the states whose weight is not zero.
struct Packer<'a> {
    words: &'a mut [u64],
    len: usize,
    bits: u32,
    modulus: Option<u64>,
    /// The bitwise or of their weights.
    weights: u64,
}

impl Packer<'_> {
    #[inline(always)]
    fn push<const N: usize>(&mut self, mut states: [(usize, u64); N]) {
        if let Some(modulus) = self.modulus {
            states.iter_mut().for_each(|(_, weight)| *weight %= modulus);
        }
        let (room, mut kept) = (self.words[self.len..].first_chunk_mut::<N>().expect("there is room"), 0);
        for (rank, weight) in states {
            room[kept % N] = weight << self.bits | rank as u64;
            kept += usize::from(weight != 0);
            self.weights |= weight;
        }
        self.len += kept;
    }
}
