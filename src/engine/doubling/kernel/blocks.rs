//! The disjoint pairs of two lists, by bounding box.
//!
//! A run of equal reach is cut into pieces, and the pieces are put in order of length. Each 16 of them
//! are a block, with a lane for each: its first row holds their first entries, and so on. Testing an
//! entry against a block then sums each piece's disjoint weight in its own lane, ready for its bin.

use std::array::from_fn;

use multiversion::multiversion;

use super::compress::Compress;
use super::{Bins, Groups, LANES};
use crate::engine::doubling::list::{Entry, Sides};
use crate::engine::doubling::set::Mask;
use crate::math::proved;

const LONGEST_PIECE: usize = 32;

/// A mask is one word or two. Lanes past the end of their piece have no weight.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Row {
    low: [u32; LANES],
    high: [u32; LANES],
    weights: [u32; LANES],
}

#[derive(Clone, Copy, Default)]
struct Block {
    reaches: [u32; LANES],
    /// Of its pieces, the longest first.
    lengths: [u8; LANES],
    first_row: usize,
}

#[derive(Default)]
pub(in crate::engine::doubling) struct Blocks {
    blocks: Vec<Block>,
    rows: Vec<Row>,
    is_wide: bool,
    /// The list's masks, in one word each if the shared squares fit.
    masks: Vec<u64>,
    /// Where each piece starts in the list, by length.
    starts: Vec<Vec<u32>>,
}

impl Blocks {
    pub fn is_wide(shared: u64) -> bool {
        shared.count_ones() > u32::BITS
    }

    /// The caller's bound on the weights keeps each piece's within 32 bits.
    #[inline(always)]
    fn fill(&mut self, list: &[Entry<Mask, Sides>], groups: &Groups, shared: u64) {
        self.is_wide = Self::is_wide(shared);
        self.masks.clear();
        self.masks.extend(list.iter().map(|entry| entry.set.0 & shared));
        if !self.is_wide {
            Compress::new(shared).each(&mut self.masks);
        }
        // One long piece would leave the rest of its block mostly empty.
        let longest = (list.len() / 8).clamp(2, LONGEST_PIECE);
        self.starts.resize(LONGEST_PIECE + 1, Vec::new());
        for mut run in groups.runs() {
            while run.len() > longest {
                self.starts[longest].push(run.start as u32);
                run.start += longest;
            }
            self.starts[run.len()].push(run.start as u32);
        }
        self.blocks.clear();
        self.rows.clear();
        let mut lane = 0;
        for (length, starts) in self.starts[..=longest].iter_mut().enumerate().rev() {
            for start in starts.drain(..) {
                if lane == 0 {
                    self.blocks.push(Block {
                        first_row: self.rows.len(),
                        ..Block::default()
                    });
                    self.rows.resize(self.rows.len() + length, Row::default());
                }
                let block = self.blocks.last_mut().unwrap();
                let piece = &list[start as usize..][..length];
                (block.reaches[lane], block.lengths[lane]) = (piece[0].reach.0, length as u8);
                let entries = piece.iter().zip(&self.masks[start as usize..]);
                for (row, (entry, &mask)) in self.rows[block.first_row..].iter_mut().zip(entries) {
                    (row.low[lane], row.high[lane]) = (mask as u32, (mask >> u32::BITS) as u32);
                    row.weights[lane] = entry.weight as u32;
                }
                lane = (lane + 1) % LANES;
            }
        }
    }

    #[inline(always)]
    fn rows(&self, block: &Block, lane: usize) -> &[Row] {
        &self.rows[block.first_row..][..block.lengths[lane].into()]
    }
}

/// Lays out a list for the pair tests, keeping only the `shared` squares.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(in crate::engine::doubling) fn load(
    list: &[Entry<Mask, Sides>],
    groups: &Groups,
    shared: u64,
    blocks: &mut Blocks,
) {
    blocks.fill(list, groups, shared);
}

/// Adds `factor` times each disjoint pair's weight to its bin. The caller's bound on the weights keeps four
/// times the weight of two pieces' pairs within 31 bits.
#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx2+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
pub(in crate::engine::doubling) fn bin_disjoint_pairs(
    first: &Blocks,
    second: Option<&Blocks>,
    factor: i32,
    bins: &mut Bins,
) {
    let other = second.unwrap_or(first);
    let mut pairs = [[0; LANES]; LANES];
    let mut slots = [[0; LANES]; LANES];
    for (at, block) in other.blocks.iter().enumerate() {
        let rows = other.rows(block, 0);
        // A list against itself takes each two blocks once, for both orders.
        for (step, own) in first.blocks[if second.is_some() { 0 } else { at }..]
            .iter()
            .enumerate()
        {
            let scale = factor * if second.is_some() || step == 0 { 1 } else { 2 };
            let pieces = own.lengths.iter().filter(|&&length| length > 0).count();
            for lane in 0..pieces {
                let weights = match first.is_wide {
                    true => disjoint::<true>(first.rows(own, lane), lane, rows),
                    false => disjoint::<false>(first.rows(own, lane), lane, rows),
                };
                for (pairs, weight) in pairs[lane].iter_mut().zip(weights) {
                    *pairs = proved::product(scale, weight as i32);
                }
                slots[lane] = bins.slots(Sides(own.reaches[lane]), &block.reaches);
            }
            for (slots, pairs) in slots.iter().zip(&pairs).take(pieces) {
                bins.scatter(slots, |lane| pairs[lane].into());
            }
        }
    }
}

/// In each lane of a block's `rows`, the weight of its disjoint pairs with one lane of `piece`.
#[inline(always)]
fn disjoint<const WIDE: bool>(piece: &[Row], lane: usize, rows: &[Row]) -> [u32; LANES] {
    let mut pairs = [0; LANES];
    // Two entries at a time share the loading of each row.
    let (twos, odd) = piece.as_chunks::<2>();
    for two in twos {
        add_disjoint::<WIDE, 2>(two, lane, rows, &mut pairs);
    }
    if let Some(one) = odd.first_chunk() {
        add_disjoint::<WIDE, 1>(one, lane, rows, &mut pairs);
    }
    pairs
}

#[inline(always)]
fn add_disjoint<const WIDE: bool, const N: usize>(
    entries: &[Row; N],
    lane: usize,
    rows: &[Row],
    pairs: &mut [u32; LANES],
) {
    let mut free = [[0; LANES]; N];
    let masks: [_; N] = from_fn(|at| [entries[at].low[lane], entries[at].high[lane]]);
    for row in rows {
        // Without this barrier the compiler makes its vectors across the rows, and takes five times as long.
        std::hint::black_box(());
        for (free, [low, high]) in free.iter_mut().zip(masks) {
            for (other, free) in free.iter_mut().enumerate() {
                let high = if WIDE { row.high[other] & high } else { 0 };
                let is_disjoint = row.low[other] & low | high == 0;
                *free = proved::sum(*free, row.weights[other] & u32::from(is_disjoint).wrapping_neg());
            }
        }
    }
    for (free, entry) in free.iter().zip(entries) {
        for (pairs, &free) in pairs.iter_mut().zip(free) {
            *pairs = proved::sum(*pairs, proved::product(free, entry.weights[lane]));
        }
    }
}
