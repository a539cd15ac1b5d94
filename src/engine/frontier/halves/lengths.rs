//! Blocks that tell lengths apart. A state has a weight for each number of edges in the block's
//! window, and these go through a step together, as the lanes of vectors.
//!
//! ```text
//! a header word; the ranks, 32 bits each; then each state's weights, in 1, 2, 4 or 8 bytes each
//! ```

use bytemuck::{cast_slice, cast_slice_mut};
use multiversion::multiversion;

use super::block::{self, Block, Overflow, max_weight, rank_bits};
use super::digit::{Digit, digit_bytes, with_digit};
use super::ranks::{self, PIECED};
use super::sum::Term;
use crate::engine::frontier::matching::matchings;

/// Windows are whole vectors of this many lanes.
const LANES: usize = 4;
/// The ranks of this many points fit 32 bits.
pub(super) const MOST_POINTS: usize = 20;

#[derive(Clone, Copy)]
struct View<'a> {
    /// The fewest edges.
    first: usize,
    window: usize,
    /// Every weight fits this many.
    bits: u32,
    ranks: &'a [u32],
    digits: &'a [u64],
}

impl<'a> View<'a> {
    /// A board has at most 2^12 squares, so the first two numbers take 13 bits each.
    fn header(first: usize, window: usize, bits: u32, states: usize) -> u64 {
        (first | window << 13) as u64 | u64::from(bits) << 26 | (states as u64) << 32
    }

    #[inline(always)]
    fn of(block: &'a [u64]) -> Self {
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
}

/// One state, of no edges, in one way.
pub(super) fn start() -> Block {
    [
        View::header(0, LANES, 1, 1),
        0,
        u64::from_ne_bytes([1, 0, 0, 0, 0, 0, 0, 0]),
    ]
    .into()
}

/// The same weights as a block of planes.
pub(super) fn to_planes(block: &[u64], points: usize) -> Block {
    let view = View::of(block);
    let mut words = Vec::new();
    let mut plane = vec![0; view.ranks.len()];
    for lane in 0..view.window {
        let mut len = 0;
        with_digit!(digit_bytes(view.bits), D => {
            for (&rank, digits) in view.ranks.iter().zip(cast_slice::<_, D>(view.digits).chunks(view.window)) {
                let weight = digits[lane].widen();
                plane[len] = weight << rank_bits(points) | u64::from(rank);
                len += usize::from(weight != 0);
            }
        });
        block::push_plane(&mut words, view.first + lane, &plane[..len]);
    }
    words.into()
}

/// Working memory for sums of blocks.
#[derive(Default)]
pub(super) struct Adder {
    /// A row of lanes for each slot, all zero between blocks.
    sums: Vec<u64>,
    /// Whether each slot was added to.
    seen: Vec<u8>,
    /// The slot of each old state of each term. It is the new rank, where those are few.
    slots: Vec<u32>,
    /// Otherwise the new ranks that occur, by slot.
    occurring: Vec<u32>,
    live: Vec<u32>,
    any: Vec<u64>,
}

impl Adder {
    /// The sum of terms that all lead to `points` points, without the lengths past `most_edges`.
    #[inline(always)]
    pub fn sum(
        &mut self,
        terms: &[Term<&[u64]>],
        points: usize,
        most_edges: usize,
        modulus: Option<u64>,
    ) -> Result<Block, Overflow> {
        // No sum is larger than `largest`. That fits a word, as the sums of planes do.
        let mut first = usize::MAX;
        let mut end = 0;
        let mut largest = 0_u64;
        for (view, term) in terms.iter().map(|term| (View::of(term.block), term)) {
            first = first.min(view.first + term.edges);
            end = end.max(view.first + view.window + term.edges);
            largest += (if term.points > points {
                points.max(1) as u64
            } else {
                1
            }) << view.bits;
        }
        if first > most_edges {
            return Ok(Block::default());
        }
        assert!(
            points <= MOST_POINTS,
            "the planner keeps such a frontier narrower"
        );
        let dropped = self.find_slots(terms, points);
        // A trimmed window is rounded up again, so a row has lanes to spare.
        let rows = Rows {
            first,
            stride: (end - first + LANES - 1).next_multiple_of(2 * LANES),
            dropped,
        };
        let lengths = (end - first).min(most_edges + 1 - first);
        if largest <= u32::MAX.into() {
            self.add::<u32>(terms, rows);
            self.pack::<u32>(rows, lengths, points, modulus)
        } else {
            self.add::<u64>(terms, rows);
            self.pack::<u64>(rows, lengths, points, modulus)
        }
    }

    /// Fills `slots` and `live`, and returns the slot of the dropped states, which is the last.
    #[inline(always)]
    fn find_slots(&mut self, terms: &[Term<&[u64]>], points: usize) -> usize {
        self.slots.clear();
        for &Term {
            block,
            points: old_points,
            rewiring,
            ..
        } in terms
        {
            let old = View::of(block).ranks;
            let len = self.slots.len();
            self.slots.resize(len + old.len(), 0);
            ranks::rewire(rewiring, old_points, old, !0, &mut self.slots[len..]);
        }
        self.occurring.clear();
        self.live.clear();
        if matchings(points) > 64 * self.slots.len() || points >= PIECED {
            self.occurring.extend(
                self.slots
                    .iter()
                    .filter(|&&rank| (rank as usize) < matchings(points)),
            );
            self.occurring.sort_unstable();
            self.occurring.dedup();
            self.slots
                .iter_mut()
                .for_each(|rank| *rank = self.occurring.partition_point(|other| other < rank) as u32);
            self.live.extend(0..self.occurring.len() as u32);
            return self.occurring.len();
        }
        let dropped = matchings(points);
        self.seen.resize(self.seen.len().max(dropped + 8), 0);
        let seen = &mut self.seen[..dropped + 8];
        let (batches, rest) = self.slots.as_chunks::<8>();
        batches
            .iter()
            .for_each(|&batch| batch.into_iter().for_each(|slot| seen[slot as usize] = 1));
        rest.iter().for_each(|&slot| seen[slot as usize] = 1);
        seen[dropped] = 0;
        self.live.resize(self.slots.len().min(dropped) + 8, 0);
        let mut len = 0;
        for (at, flags) in (0..).step_by(8).zip(seen.as_chunks_mut::<8>().0) {
            let flags = u64::from_le_bytes(std::mem::take(flags));
            let room = &mut self.live[len..len + 8];
            // Each byte of the product counts the flags up to its own.
            let counts = flags.wrapping_mul(0x0101_0101_0101_0101);
            if flags != 0 {
                (0..8).for_each(|i| room[(counts << 8 >> (8 * i)) as usize % 8] = at + i);
            }
            len += (counts >> 56) as usize;
        }
        self.live.truncate(len);
        dropped
    }

    #[inline(always)]
    fn add<S: Digit>(&mut self, terms: &[Term<&[u64]>], rows: Rows) {
        let words = ((rows.dropped + 1) * rows.stride * size_of::<S>()).div_ceil(8);
        self.sums.resize(self.sums.len().max(words), 0);
        let sums = cast_slice_mut::<_, S>(&mut self.sums[..words]);
        let mut slots = &self.slots[..];
        for term in terms {
            let view = View::of(term.block);
            let own = slots
                .split_off(..view.ranks.len())
                .expect("each state has a slot");
            let shifted = &mut sums[view.first + term.edges - rows.first..];
            with_digit!(digit_bytes(view.bits), D => {
                let digits = cast_slice::<_, D>(view.digits);
                match view.window {
                    4 => add_rows::<D, S, 4>(digits, 4, own, shifted, rows),
                    8 => add_rows::<D, S, 8>(digits, 8, own, shifted, rows),
                    12 => add_rows::<D, S, 12>(digits, 12, own, shifted, rows),
                    16 => add_rows::<D, S, 16>(digits, 16, own, shifted, rows),
                    20 => add_rows::<D, S, 20>(digits, 20, own, shifted, rows),
                    window => add_rows::<D, S, LANES>(digits, window, own, shifted, rows),
                }
            });
            sums[rows.dropped * rows.stride..][..rows.stride].fill(S::default());
        }
    }

    /// Moves the first `lengths` lanes of the sums to a block, which is as narrow as they allow.
    #[inline(always)]
    fn pack<S: Digit>(
        &mut self,
        rows: Rows,
        lengths: usize,
        points: usize,
        modulus: Option<u64>,
    ) -> Result<Block, Overflow> {
        let sums = cast_slice_mut::<_, S>(&mut self.sums);
        let stride = rows.stride;
        self.any.clear();
        self.any.resize(stride, 0);
        let any = &mut cast_slice_mut::<_, S>(&mut self.any)[..stride];
        if let Some(modulus) = modulus {
            for &slot in &self.live {
                sums[slot as usize * stride..][..stride]
                    .iter_mut()
                    .for_each(|sum| *sum = S::narrow(sum.widen() % modulus));
            }
        }
        for (at, any) in any.as_chunks_mut::<{ 2 * LANES }>().0.iter_mut().enumerate() {
            *any = bitwise_or(&sums[2 * LANES * at..], &self.live, stride);
        }
        let is_used = |any: &S| any.widen() != 0;
        let low = any[..lengths].iter().position(is_used).unwrap_or(0);
        let used = any[..lengths]
            .iter()
            .rposition(is_used)
            .map_or(0, |high| high + 1 - low);
        let window = used.next_multiple_of(LANES);
        let largest = any[low..low + used]
            .iter()
            .fold(0, |largest, any| largest | any.widen());
        let overshoots = any[low + used..low + window].iter().any(is_used);
        let bits = largest.max(1).ilog2() + 1;
        let states = self.live.len();
        let rank_words = self.live.len().div_ceil(2);
        let mut block = vec![0; 1 + rank_words + (states * window * digit_bytes(bits)).div_ceil(8)];
        block[0] = View::header(rows.first + low, window, bits.min(63), states);
        let (ranks, digits) = block[1..].split_at_mut(rank_words);
        for (rank, &slot) in cast_slice_mut(ranks).iter_mut().zip(&self.live) {
            *rank = self.occurring.get(slot as usize).copied().unwrap_or(slot);
        }
        with_digit!(digit_bytes(bits), D => {
            let digits = cast_slice_mut::<_, D>(digits);
            match window {
                8 => move_rows::<S, D, 8>(sums, &self.live, (stride, low, window), digits),
                12 => move_rows::<S, D, 12>(sums, &self.live, (stride, low, window), digits),
                16 => move_rows::<S, D, 16>(sums, &self.live, (stride, low, window), digits),
                20 => move_rows::<S, D, 20>(sums, &self.live, (stride, low, window), digits),
                _ => move_rows::<S, D, LANES>(sums, &self.live, (stride, low, window), digits),
            }
            if overshoots {
                digits.chunks_exact_mut(window).for_each(|digits| digits[used..].fill(0));
            }
        });
        match largest {
            0 => Ok(Block::default()),
            _ if largest > max_weight(points) => Err(Overflow),
            _ => Ok(block.into()),
        }
    }
}

/// How the sums are laid out.
#[derive(Clone, Copy)]
struct Rows {
    /// The edges that the first lane stands for.
    first: usize,
    stride: usize,
    dropped: usize,
}

/// Adds each state's digits to the row of its slot, `N` lanes at a time.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn add_rows<D: Digit, S: Digit, const N: usize>(
    digits: &[D],
    window: usize,
    slots: &[u32],
    sums: &mut [S],
    rows: Rows,
) {
    let window = if N > LANES { N } else { window };
    // A load may wait for the addresses of all earlier stores, so four slots are read ahead.
    let (fours, rest) = slots.as_chunks::<4>();
    for (&[a, b, c, d], digits) in fours.iter().zip(digits.chunks_exact(4 * window)) {
        add_row::<D, S, N>(&digits[..window], &mut sums[a as usize * rows.stride..]);
        add_row::<D, S, N>(&digits[window..2 * window], &mut sums[b as usize * rows.stride..]);
        add_row::<D, S, N>(
            &digits[2 * window..3 * window],
            &mut sums[c as usize * rows.stride..],
        );
        add_row::<D, S, N>(&digits[3 * window..], &mut sums[d as usize * rows.stride..]);
    }
    for (&slot, digits) in rest
        .iter()
        .zip(digits[4 * fours.len() * window..].chunks_exact(window))
    {
        add_row::<D, S, N>(digits, &mut sums[slot as usize * rows.stride..]);
    }
}

#[inline(always)]
fn add_row<D: Digit, S: Digit, const N: usize>(digits: &[D], row: &mut [S]) {
    for (sums, digits) in row[..digits.len()]
        .as_chunks_mut::<N>()
        .0
        .iter_mut()
        .zip(digits.as_chunks::<N>().0)
    {
        let mut new = *sums;
        let digits = *digits;
        for lane in 0..N {
            // Only the sums of the dropped states can wrap.
            new[lane] = new[lane].plus(S::narrow(digits[lane].widen()));
        }
        *sums = new;
    }
}

/// Over the rows of some slots, of the first lanes.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn bitwise_or<S: Digit>(sums: &[S], slots: &[u32], stride: usize) -> [S; 2 * LANES] {
    let mut any = [S::default(); 2 * LANES];
    for &slot in slots {
        let row: &[S; 2 * LANES] = sums[slot as usize * stride..]
            .first_chunk()
            .expect("rows are whole");
        for lane in 0..2 * LANES {
            any[lane] = any[lane] | row[lane];
        }
    }
    any
}

/// Moves a window of each slot's row to the digits, `N` lanes at a time, and clears the row.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn move_rows<S: Digit, D: Digit, const N: usize>(
    sums: &mut [S],
    slots: &[u32],
    shape: (usize, usize, usize),
    digits: &mut [D],
) {
    let stride = shape.0;
    let low = shape.1;
    let window = if N > LANES { N } else { shape.2 };
    for (at, &slot) in slots.iter().enumerate() {
        let row = &mut sums[slot as usize * stride..][..stride];
        let chunks = digits[at * window..][..window].as_chunks_mut::<N>().0;
        for (digits, &sums) in chunks.iter_mut().zip(row[low..low + window].as_chunks::<N>().0) {
            let mut narrow = [D::default(); N];
            for lane in 0..N {
                narrow[lane] = D::narrow(sums[lane].widen());
            }
            *digits = narrow;
        }
        // Rows are too short to be worth a call to `memset`, which this would otherwise become.
        for lanes in row.as_chunks_mut::<{ 2 * LANES }>().0 {
            *std::hint::black_box(lanes) = [S::default(); 2 * LANES];
        }
    }
}
