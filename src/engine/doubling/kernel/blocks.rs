//! The disjoint pairs of two lists, by bounding box.
//!
//! A run of equal reach is cut into pieces, and the pieces are put in order of length. Each 16 of them
//! are a block, with a lane for each: its first row holds their first entries, and so on. Testing an
//! entry against a block then sums each piece's disjoint weight in its own lane, ready for its bin.

use super::compress::Compress;
use super::{Bins, Groups, LANES};
use crate::engine::doubling::list::{Entry, Sides};
use crate::engine::doubling::set::Mask;
use crate::math::proved;

const LONGEST_PIECE: usize = 32;

/// A mask is one word or two. Lanes past the end of their piece have no weight.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Row {
    pub low: [u32; LANES],
    pub high: [u32; LANES],
    pub weights: [u32; LANES],
}

#[derive(Clone, Copy, Default)]
struct Block {
    reaches: [u32; LANES],
    /// Of its pieces, the longest first.
    weights: [u32; LANES],
    lengths: [u8; LANES],
    first_row: usize,
}

#[derive(Default)]
pub(in crate::engine::doubling) struct Blocks {
    blocks: Vec<Block>,
    rows: Vec<Row>,
    pub(super) wide: bool,
    /// The list's masks, in one word each if the shared squares fit.
    masks: Vec<u64>,
    /// Where each piece starts in the list, by length.
    starts: Vec<Vec<u32>>,
}

impl Blocks {
    /// A narrow mask leaves the sign bit of its word clear.
    pub fn is_wide(shared: u64) -> bool {
        shared.count_ones() >= u32::BITS
    }

    /// The caller's bound on the weights keeps each piece's within 32 bits.
    #[inline(always)]
    pub(super) fn fill(&mut self, (list, groups): (&[Entry<Mask, Sides>], &Groups), shared: u64) {
        self.wide = Self::is_wide(shared);
        self.masks.clear();
        self.masks.extend(list.iter().map(|entry| entry.set.0 & shared));
        if !self.wide {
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
                    block.weights[lane] += entry.weight as u32;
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

/// The rows of a block, and the weight in each of its lanes.
pub(super) type Lanes<'a> = (&'a [Row], &'a [u32; LANES]);

/// `disjoint(piece, lane, block)` gives, in each lane of the block, the weight of its disjoint pairs with one
/// lane of the piece. The caller's bound on the weights keeps four times that within 31 bits.
#[inline(always)]
pub(super) fn bin_pairs(
    first: &Blocks,
    second: Option<&Blocks>,
    factor: i32,
    bins: &mut Bins,
    slots_of: impl Fn(&Bins, Sides, &[u32; LANES]) -> [u32; LANES],
    disjoint: impl Fn(&[Row], usize, Lanes<'_>) -> [i32; LANES],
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
                pairs[lane] = disjoint(first.rows(own, lane), lane, (rows, &block.weights))
                    .map(|pairs| proved::product(scale, pairs));
                slots[lane] = slots_of(bins, Sides(own.reaches[lane]), &block.reaches);
            }
            for (slots, pairs) in slots.iter().zip(&pairs).take(pieces) {
                bins.scatter(slots, |lane| pairs[lane].into());
            }
        }
    }
}
