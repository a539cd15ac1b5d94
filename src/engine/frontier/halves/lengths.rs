//! Blocks that tell lengths apart. A state has a weight for each number of edges in the block's
//! window, and these go through a step together, as the lanes of vectors.
//!
//! ```text
//! a header word; the ranks, 32 bits each; then each state's weights, in 1, 2, 4 or 8 bytes each
//! ```

use bytemuck::{cast_slice, cast_slice_mut};

use super::super::digit::{Digit, digit_bytes, with_digit};
use super::block::{Block, Overflow, max_weight};
use super::ranks;
use super::rows::{LANES, add_rows, bitwise_or, move_rows};
use super::slots::Slots;
use super::spares::Spares;
use super::sum::Addend;
use crate::engine::frontier::matching::matchings;

/// The ranks of this many points fit 32 bits.
pub(super) const MOST_POINTS: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    /// The fewest edges.
    pub first: usize,
    pub window: usize,
    /// Every weight fits this many.
    pub bits: u32,
    pub ranks: &'a [u32],
    pub digits: &'a [u64],
}

impl<'a> View<'a> {
    /// A board has at most 2^12 squares, so the first two numbers take 13 bits each.
    fn header(first: usize, window: usize, bits: u32, states: usize) -> u64 {
        (first | window << 13) as u64 | u64::from(bits) << 26 | (states as u64) << 32
    }

    #[inline(always)]
    pub fn of(block: &'a [u64]) -> Self {
        let fields = block[0] as u32 as usize;
        let states = (block[0] >> 32) as usize;
        let (ranks, digits) = block[1..].split_at(states.div_ceil(2));
        let ranks = &cast_slice(ranks)[..states];
        Self {
            first: fields & 0x1FFF,
            window: fields >> 13 & 0x1FFF,
            bits: fields as u32 >> 26,
            ranks,
            digits,
        }
    }

    /// A sum over the states has up to this many bits more than its largest term.
    pub fn bits_of_states(self) -> u32 {
        self.ranks.len().next_power_of_two().ilog2()
    }

    /// Writes each state's weights from `first_lane` on to the row of its rank, as far as both go.
    pub fn copy_lanes<const N: usize>(self, first_lane: usize, rows: &mut [[u64; N]]) {
        with_digit!(digit_bytes(self.bits), D => {
            for (&rank, digits) in self.ranks.iter().zip(cast_slice::<_, D>(self.digits).chunks(self.window)) {
                let vectors = digits[first_lane..].as_chunks::<LANES>().0;
                for (lanes, vector) in rows[rank as usize].as_chunks_mut::<LANES>().0.iter_mut().zip(vectors) {
                    *lanes = vector.map(Into::into);
                }
            }
        });
    }
}

/// One state, of no edges, in one way.
pub(super) fn start() -> Block {
    let mut block = new_block(0, LANES, 1, &[0], &mut Spares::default());
    cast_slice_mut::<_, u8>(digits_of(&mut block))[..LANES].copy_from_slice(&[1, 0, 0, 0]);
    block
}

/// For each partner of the first point, the block of the states that have it, on the other points.
pub(super) fn by_partner(block: &[u64], points: usize, spares: &mut Spares) -> Vec<Block> {
    let view = View::of(block);
    let size = matchings(points - 2) as u32;
    let row_bytes = view.window * digit_bytes(view.bits);
    let mut parts = vec![(Vec::new(), Vec::new()); points - 1];
    for (rank, row) in view
        .ranks
        .iter()
        .zip(cast_slice::<_, u8>(view.digits).chunks(row_bytes))
    {
        let (ranks, rows) = &mut parts[(rank / size) as usize];
        ranks.push(rank % size);
        rows.extend_from_slice(row);
    }
    let block_of = |(ranks, rows): (Vec<u32>, Vec<u8>)| {
        if ranks.is_empty() {
            return Block::default();
        }
        let mut block = new_block(view.first, view.window, view.bits, &ranks, spares);
        cast_slice_mut(digits_of(&mut block))[..rows.len()].copy_from_slice(&rows);
        block
    };
    parts.into_iter().map(block_of).collect()
}

/// A block of these states, whose digits have yet to be written.
#[inline(always)]
fn new_block(first: usize, window: usize, bits: u32, ranks: &[u32], spares: &mut Spares) -> Block {
    let states = ranks.len();
    let mut block = spares.take(1 + states.div_ceil(2) + (states * window * digit_bytes(bits)).div_ceil(8));
    block[0] = View::header(first, window, bits, states);
    cast_slice_mut(&mut block[1..])[..states].copy_from_slice(ranks);
    block
}

#[inline(always)]
fn digits_of(block: &mut [u64]) -> &mut [u64] {
    let start = block.len() - View::of(block).digits.len();
    &mut block[start..]
}

/// Working memory for sums of blocks.
#[derive(Default)]
pub(super) struct Adder {
    slots: Slots,
    /// A row of lanes for each slot, and one more for the dropped states. All zero between blocks.
    sums: Vec<u64>,
    any: Vec<u64>,
}

impl Adder {
    /// The sum of terms that all lead to `points` points. Lengths past `most_edges` may be left out.
    #[inline(always)]
    pub fn sum(
        &mut self,
        terms: &[Addend<&[u64]>],
        points: usize,
        most_edges: usize,
        modulus: Option<u64>,
        spares: &mut Spares,
    ) -> Result<Block, Overflow> {
        assert!(
            points <= MOST_POINTS,
            "the planner keeps such a frontier narrower"
        );
        if let [term] = terms
            && let Some(block) = relabelled(term, points, most_edges, spares)
        {
            return Ok(block);
        }
        // No sum is larger than `largest`. That fits a word, as the sums of plain blocks do.
        let mut first = usize::MAX;
        let mut end = 0;
        let mut largest = 0_u64;
        for (view, term) in terms.iter().map(|term| (View::of(term.block), term)) {
            first = first.min(view.first + term.edges);
            end = end.max(view.first + view.window + term.edges);
            let addends = if term.points > points { points.max(1) } else { 1 };
            largest += (addends as u64) << view.bits;
        }
        if first > most_edges {
            return Ok(Block::default());
        }
        let old_ranks = terms.iter().map(|term| term.on(View::of(term.block).ranks));
        self.slots.assign(old_ranks, points);
        // A trimmed window is rounded up again, so a row has lanes to spare.
        let rows = Rows {
            first,
            stride: (end - first + LANES - 1).next_multiple_of(2 * LANES),
            lengths: (end - first).min(most_edges + 1 - first),
        };
        if largest <= u32::MAX.into() {
            self.add::<u32>(terms, rows);
            self.pack::<u32>(rows, points, modulus, spares)
        } else {
            self.add::<u64>(terms, rows);
            self.pack::<u64>(rows, points, modulus, spares)
        }
    }

    #[inline(always)]
    fn add<S: Digit>(&mut self, terms: &[Addend<&[u64]>], rows: Rows) {
        let stride = rows.stride;
        let dropped = self.slots.ranks().len();
        let words = ((dropped + 1) * stride * size_of::<S>()).div_ceil(8);
        self.sums.resize(self.sums.len().max(words), 0);
        let sums = cast_slice_mut::<_, S>(&mut self.sums[..words]);
        let mut slots = self.slots.of_old_states();
        for term in terms {
            let view = View::of(term.block);
            let own = slots
                .split_off(..view.ranks.len())
                .expect("each state has a slot");
            let shifted = &mut sums[view.first + term.edges - rows.first..];
            with_digit!(digit_bytes(view.bits), D => {
                let digits = cast_slice::<_, D>(view.digits);
                match view.window {
                    4 => add_rows::<D, S, 4>(digits, 4, own, shifted, stride),
                    8 => add_rows::<D, S, 8>(digits, 8, own, shifted, stride),
                    12 => add_rows::<D, S, 12>(digits, 12, own, shifted, stride),
                    16 => add_rows::<D, S, 16>(digits, 16, own, shifted, stride),
                    20 => add_rows::<D, S, 20>(digits, 20, own, shifted, stride),
                    window => add_rows::<D, S, LANES>(digits, window, own, shifted, stride),
                }
            });
        }
        sums[dropped * stride..].fill(S::default());
    }

    /// Moves the sums to a block, which is as narrow as they allow.
    #[inline(always)]
    fn pack<S: Digit>(
        &mut self,
        Rows {
            first,
            stride,
            lengths,
        }: Rows,
        points: usize,
        modulus: Option<u64>,
        spares: &mut Spares,
    ) -> Result<Block, Overflow> {
        let new_ranks = self.slots.ranks();
        let states = new_ranks.len();
        let sums = &mut cast_slice_mut::<_, S>(&mut self.sums)[..states * stride];
        if let Some(modulus) = modulus {
            sums.iter_mut()
                .for_each(|sum| *sum = S::narrow((*sum).into() % modulus));
        }
        self.any.resize(self.any.len().max(stride), 0);
        let any = &mut cast_slice_mut::<_, S>(&mut self.any)[..stride];
        bitwise_or(sums, any);
        let is_used = |&any: &S| any.into() != 0;
        let low = any[..lengths].iter().position(is_used).unwrap_or(0);
        let used = any[..lengths]
            .iter()
            .rposition(is_used)
            .map_or(0, |high| high + 1 - low);
        let window = used.next_multiple_of(LANES);
        let largest = any[low..low + used]
            .iter()
            .fold(0, |largest, &any| largest | any.into());
        if largest == 0 || largest > max_weight(points) {
            sums.fill(S::default());
            return if largest == 0 {
                Ok(Block::default())
            } else {
                Err(Overflow)
            };
        }
        let overshoots = any[low + used..low + window].iter().any(is_used);
        let bits = largest.ilog2() + 1;
        let mut block = new_block(first + low, window, bits, new_ranks, spares);
        with_digit!(digit_bytes(bits), D => {
            let digits = cast_slice_mut::<_, D>(digits_of(&mut block));
            match window {
                8 => move_rows::<S, D, 8>(sums, stride, low..low + window, digits),
                12 => move_rows::<S, D, 12>(sums, stride, low..low + window, digits),
                16 => move_rows::<S, D, 16>(sums, stride, low..low + window, digits),
                20 => move_rows::<S, D, 20>(sums, stride, low..low + window, digits),
                _ => move_rows::<S, D, LANES>(sums, stride, low..low + window, digits),
            }
            if overshoots {
                digits.chunks_exact_mut(window).for_each(|digits| digits[used..].fill(0));
            }
        });
        Ok(block)
    }
}

/// A lone term's block with its new ranks, if the weights can stay as they are. Only a join can bring two states
/// together, or drop one.
#[inline(always)]
fn relabelled(term: &Addend<&[u64]>, points: usize, most_edges: usize, spares: &mut Spares) -> Option<Block> {
    let view = View::of(term.block);
    let first = view.first + term.edges;
    let needs_trimming = first + view.window - LANES > most_edges;
    if term.points > points || needs_trimming || max_weight(points) >> (view.bits - 1) == 0 {
        return None;
    }
    let states = view.ranks.len();
    let mut block = spares.copy_of(term.block);
    block[0] = View::header(first, view.window, view.bits, states);
    let new_ranks = &mut cast_slice_mut(&mut block[1..])[..states];
    ranks::rewire(term.rewiring, term.points, view.ranks, !0, new_ranks);
    Some(block)
}

/// How the sums are laid out.
#[derive(Clone, Copy)]
struct Rows {
    /// The edges that the first lane stands for.
    first: usize,
    stride: usize,
    /// The lanes that are wanted.
    lengths: usize,
}

/// Every matching, each with these weights.
#[cfg(test)]
pub(super) fn full_block(points: usize, first: usize, weights: &[u64]) -> Block {
    let bits = weights.iter().max().unwrap().ilog2() + 1;
    let ranks = Vec::from_iter(0..matchings(points) as u32);
    let mut block = new_block(first, weights.len(), bits, &ranks, &mut Spares::default());
    with_digit!(digit_bytes(bits), D => {
        for (digit, &weight) in cast_slice_mut(digits_of(&mut block)).iter_mut().zip(weights.iter().cycle()) {
            *digit = D::narrow(weight);
        }
    });
    block
}
