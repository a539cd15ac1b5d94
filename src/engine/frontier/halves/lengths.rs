//! Blocks that tell lengths apart. A state has a weight for each number of edges in the block's
//! window, and these go through a step together, as the lanes of vectors.
//!
//! ```text
//! a header word; the ranks, 32 bits each; then each state's weights, in 1, 2, 4 or 8 bytes each
//! ```

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use multiversion::multiversion;

use super::block::{Block, Overflow, Term, max_weight, plane_header, rank_bits};
use super::ranks::{self, TABULATED};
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
    digit_bytes: usize,
    ranks: &'a [u32],
    digits: &'a [u64],
}

impl<'a> View<'a> {
    /// A board has at most 2^12 squares, so the first two numbers take 14 bits each.
    fn header(first: usize, window: usize, digit_bytes: usize, states: usize) -> u64 {
        (first | window << 14 | digit_bytes << 28) as u64 | (states as u64) << 32
    }

    #[inline(always)]
    fn of(block: &'a [u64]) -> Self {
        let (fields, states) = (block[0] as u32 as usize, (block[0] >> 32) as usize);
        let (ranks, digits) = block[1..].split_at(states.div_ceil(2));
        let ranks = &cast_slice(ranks)[..states];
        Self {
            first: fields & 0x3FFF,
            window: fields >> 14 & 0x3FFF,
            digit_bytes: fields >> 28,
            ranks,
            digits,
        }
    }
}

/// Does something with the type of digit that has so many bytes.
macro_rules! with_digit {
    ($bytes:expr, $digit:ident => $body:expr) => {
        match $bytes {
            1 => {
                type $digit = u8;
                $body
            }
            2 => {
                type $digit = u16;
                $body
            }
            4 => {
                type $digit = u32;
                $body
            }
            _ => {
                type $digit = u64;
                $body
            }
        }
    };
}

trait Digit: Pod + Default {
    fn widen(self) -> u64;
    /// For a value that fits.
    fn narrow(value: u64) -> Self;
}

macro_rules! digits {
    ($($digit:ty),*) => { $(impl Digit for $digit {
        #[inline(always)]
        fn widen(self) -> u64 {
            self.into()
        }

        #[inline(always)]
        fn narrow(value: u64) -> Self {
            value as Self
        }
    })* };
}
digits!(u8, u16, u32, u64);

/// One state, of no edges, in one way.
pub(super) fn start() -> Block {
    [View::header(0, LANES, 8, 1), 0, 1, 0, 0, 0].into()
}

/// The same weights as a block of planes.
pub(super) fn to_planes(block: &[u64], points: usize) -> Block {
    let (view, mut words) = (View::of(block), Vec::new());
    for lane in 0..view.window {
        let header = words.len();
        words.resize(header + 1 + view.ranks.len(), 0);
        let (plane, mut len) = (&mut words[header + 1..], 0);
        with_digit!(view.digit_bytes, D => {
            for (&rank, digits) in view.ranks.iter().zip(cast_slice::<_, D>(view.digits).chunks(view.window)) {
                let weight = digits[lane].widen();
                plane[len] = weight << rank_bits(points) | u64::from(rank);
                len += usize::from(weight != 0);
            }
        });
        words[header] = plane_header(view.first + lane, len);
        words.truncate(header + len + usize::from(len > 0));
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
        terms: &[Term<'_>],
        (points, most_edges): (usize, usize),
        modulus: Option<u64>,
    ) -> Result<Block, Overflow> {
        let (mut first, mut end, mut digit_bytes) = (usize::MAX, 0, 1);
        for (view, edges) in terms.iter().map(|term| (View::of(term.block), term.edges)) {
            (first, end) = (first.min(view.first + edges), end.max(view.first + view.window + edges));
            digit_bytes = digit_bytes.max(view.digit_bytes);
        }
        if first > most_edges {
            return Ok(Block::default());
        }
        assert!(points <= MOST_POINTS, "the planner keeps such a frontier narrower");
        let dropped = self.find_slots(terms, points);
        // A trimmed window is rounded up again, so a row has lanes to spare.
        let rows = Rows { first, stride: (end - first + LANES - 1).next_multiple_of(LANES), dropped };
        let lengths = (end - first).min(most_edges + 1 - first);
        // The sums fit: they have 14 bits more than the weights, as those of planes do.
        if digit_bytes <= 2 {
            self.add::<u32>(terms, rows);
            self.pack::<u32>(rows, lengths, points, modulus)
        } else {
            self.add::<u64>(terms, rows);
            self.pack::<u64>(rows, lengths, points, modulus)
        }
    }

    /// Fills `slots` and `live`, and returns the slot of the dropped states, which is the last.
    #[inline(always)]
    fn find_slots(&mut self, terms: &[Term<'_>], points: usize) -> usize {
        self.slots.clear();
        for &Term { block, points: old_points, rewiring, .. } in terms {
            let old = View::of(block).ranks;
            if rewiring.keeps() {
                self.slots.extend_from_slice(old);
            } else if old_points.max(points) <= TABULATED {
                let table = ranks::table(rewiring, old_points);
                self.slots.extend(old.iter().map(|&rank| table[rank as usize]));
            } else {
                self.slots
                    .extend(old.iter().map(|&rank| ranks::apply(rewiring, old_points, rank as usize) as u32));
            }
        }
        self.occurring.clear();
        self.live.clear();
        if matchings(points) > 64 * self.slots.len() || points > TABULATED {
            self.occurring.extend(self.slots.iter().filter(|&&rank| (rank as usize) < matchings(points)));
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
        batches.iter().for_each(|&batch| batch.into_iter().for_each(|slot| seen[slot as usize] = 1));
        rest.iter().for_each(|&slot| seen[slot as usize] = 1);
        seen[dropped] = 0;
        self.live.resize(self.slots.len().min(dropped) + 8, 0);
        let mut len = 0;
        for (at, flags) in (0..).step_by(8).zip(seen.as_chunks_mut::<8>().0) {
            let (flags, room) = (u64::from_le_bytes(std::mem::take(flags)), &mut self.live[len..len + 8]);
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
    fn add<S: Digit>(&mut self, terms: &[Term<'_>], rows: Rows) {
        let words = ((rows.dropped + 1) * rows.stride * size_of::<S>()).div_ceil(8);
        self.sums.resize(self.sums.len().max(words), 0);
        let (sums, mut slots) = (cast_slice_mut::<_, S>(&mut self.sums[..words]), &self.slots[..]);
        for term in terms {
            let view = View::of(term.block);
            let own = slots.split_off(..view.ranks.len()).expect("each state has a slot");
            let shifted = &mut sums[view.first + term.edges - rows.first..];
            with_digit!(view.digit_bytes, D => {
                let digits = cast_slice::<_, D>(view.digits);
                match view.window {
                    4 => add_rows::<D, S, 4>(digits, 4, own, shifted, rows),
                    8 => add_rows::<D, S, 8>(digits, 8, own, shifted, rows),
                    12 => add_rows::<D, S, 12>(digits, 12, own, shifted, rows),
                    16 => add_rows::<D, S, 16>(digits, 16, own, shifted, rows),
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
        let (sums, stride) = (cast_slice_mut::<_, S>(&mut self.sums), rows.stride);
        self.any.clear();
        self.any.resize(stride, 0);
        let any = &mut cast_slice_mut::<_, S>(&mut self.any)[..stride];
        for &slot in &self.live {
            let row = &mut sums[slot as usize * stride..][..stride];
            if let Some(modulus) = modulus {
                row.iter_mut().for_each(|sum| *sum = S::narrow(sum.widen() % modulus));
            }
            for (any, row) in any.as_chunks_mut::<LANES>().0.iter_mut().zip(row.as_chunks::<LANES>().0) {
                *any = std::array::from_fn(|lane| S::narrow(any[lane].widen() | row[lane].widen()));
            }
        }
        let is_used = |any: &S| any.widen() != 0;
        let low = any[..lengths].iter().position(is_used).unwrap_or(0);
        let used = any[..lengths].iter().rposition(is_used).map_or(0, |high| high + 1 - low);
        let window = used.next_multiple_of(LANES);
        let largest = any[low..low + used].iter().fold(0, |largest, any| largest | any.widen());
        let overshoots = any[low + used..low + window].iter().any(is_used);
        let digit_bytes = (largest.max(1).ilog2() as usize / 8 + 1).next_power_of_two();
        let (states, rank_words) = (self.live.len(), self.live.len().div_ceil(2));
        let mut block = vec![0; 1 + rank_words + (states * window * digit_bytes).div_ceil(8)];
        block[0] = View::header(rows.first + low, window, digit_bytes, states);
        let (ranks, digits) = block[1..].split_at_mut(rank_words);
        for (rank, &slot) in cast_slice_mut(ranks).iter_mut().zip(&self.live) {
            *rank = self.occurring.get(slot as usize).copied().unwrap_or(slot);
        }
        with_digit!(digit_bytes, D => {
            let digits = cast_slice_mut::<_, D>(digits);
            for (at, &slot) in self.live.iter().enumerate() {
                let (row, digits) = (&mut sums[slot as usize * stride..][..stride], &mut digits[at * window..][..window]);
                for (digits, sums) in digits.as_chunks_mut::<LANES>().0.iter_mut().zip(row[low..].as_chunks::<LANES>().0) {
                    *digits = std::array::from_fn(|lane| D::narrow(sums[lane].widen()));
                }
                if overshoots {
                    digits[used..].fill(0);
                }
                for lanes in row.as_chunks_mut::<LANES>().0 {
                    *std::hint::black_box(lanes) = [S::default(); LANES];
                }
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
        add_row::<D, S, N>(&digits[2 * window..3 * window], &mut sums[c as usize * rows.stride..]);
        add_row::<D, S, N>(&digits[3 * window..], &mut sums[d as usize * rows.stride..]);
    }
    for (&slot, digits) in rest.iter().zip(digits[4 * fours.len() * window..].chunks_exact(window)) {
        add_row::<D, S, N>(digits, &mut sums[slot as usize * rows.stride..]);
    }
}

#[inline(always)]
fn add_row<D: Digit, S: Digit, const N: usize>(digits: &[D], row: &mut [S]) {
    for (sums, digits) in row[..digits.len()].as_chunks_mut::<N>().0.iter_mut().zip(digits.as_chunks::<N>().0)
    {
        let (mut new, digits) = (*sums, *digits);
        for lane in 0..N {
            // Only the sums of the dropped states can wrap.
            new[lane] = S::narrow(new[lane].widen().wrapping_add(digits[lane].widen()));
        }
        *sums = new;
    }
}
