//! Exact weights: for each state, how many ways there are for each number of used squares.
//!
//! A block is a stack of planes, one for each number of used squares in the block's window and each
//! 32-bit limb of the counts. A plane holds one digit for each matching, in 0, 1, 2 or 4 bytes, as
//! its largest needs. Limbs are added as the counts grow, so nothing can overflow.
//!
//! ```text
//! first used count and how many, limbs, a width for each plane, the planes
//! ```

use std::num::Wrapping;

use bytemuck::{cast_slice, cast_slice_mut};
use multiversion::multiversion;
use num_bigint::BigUint;
use rayon::prelude::*;

use super::super::digit::{Digit, with_digit};
use super::step::{Closing, MOST_ADDENDS, NewBlockSet, Program, Source};
use super::sweep::{Weights, block_set_for};
use crate::engine::frontier::places::Places;
use crate::engine::{Control, Stopped};

pub(super) struct Exact {
    /// Longer paths are dropped.
    pub longest: usize,
}

#[derive(Clone, Copy)]
struct Block<'a> {
    first: usize,
    lengths: usize,
    limbs: usize,
    words: &'a [u32],
}

impl<'a> Block<'a> {
    /// A board has at most 2^12 squares, so two of the numbers share a word.
    fn header(first: usize, lengths: usize, limbs: usize) -> [u32; 2] {
        [(first | lengths << 16) as u32, limbs as u32]
    }

    #[inline(always)]
    fn read(words: &'a [u32]) -> Self {
        Self {
            first: words[0] as usize & 0xFFFF,
            lengths: words[0] as usize >> 16,
            limbs: words[1] as usize,
            words: &words[2..],
        }
    }

    /// Calls `visit` with the used count, limb, width and digits of each plane that is not zero.
    #[inline(always)]
    fn for_each_plane(self, cells: usize, mut visit: impl FnMut(usize, usize, u8, &'a [u32])) {
        let (widths, mut digits) = self.words.split_at((self.lengths * self.limbs).div_ceil(4));
        let mut widths = cast_slice::<u32, u8>(widths).iter();
        for limb in 0..self.limbs {
            for (used, &width) in (self.first..self.first + self.lengths).zip(widths.by_ref()) {
                if width != 0 {
                    visit(used, limb, width, digits);
                    digits = &digits[(cells * usize::from(width)).div_ceil(4)..];
                }
            }
        }
    }
}

/// Where each block starts, then the blocks. A block of no weight is absent.
pub(super) struct BlockSet(Vec<u32>);

const ABSENT: u32 = u32::MAX;

impl BlockSet {
    #[inline(always)]
    fn block(&self, index: usize) -> Option<Block<'_>> {
        (self.0[index] != ABSENT).then(|| Block::read(&self.0[self.0[index] as usize..]))
    }
}

impl Exact {
    fn block_set(
        &self,
        new: &NewBlockSet,
        program: &Program,
        group: &[BlockSet],
        sums: &mut Vec<u64>,
        words: &mut Vec<u32>,
    ) -> Option<BlockSet> {
        words.clear();
        words.resize(new.blocks, ABSENT);
        let mut inputs = Vec::new();
        let mut sources = Vec::new();
        for &(mut stripe, ref terms) in &new.stripes {
            inputs.clear();
            inputs.extend(terms.iter().map(|term| program.inputs[term.input]));
            for _ in 0..program.stripe_len {
                sources.clear();
                for (term, (block_set, old)) in terms.iter().zip(&mut inputs) {
                    sources.extend(
                        group[*block_set]
                            .block(old.next_block())
                            .map(|block| (term, block, old.cells)),
                    );
                }
                let index = stripe.next_block();
                let start = words.len();
                combine(self.longest, &sources, stripe.cells, sums, words);
                if words.len() > start {
                    words[index] = u32::try_from(start)
                        .ok()
                        .filter(|&start| start != ABSENT)
                        .expect("a block set is below 16 GiB");
                }
            }
        }
        (words.len() > new.blocks).then(|| {
            let mut block_set = block_set_for(words.len());
            block_set.extend_from_slice(words);
            BlockSet(block_set)
        })
    }
}

impl Weights for Exact {
    type BlockSet = BlockSet;
    /// By number of squares.
    type Paths = Vec<BigUint>;

    fn longest(&self) -> Option<usize> {
        Some(self.longest)
    }

    fn start(&self, weight: u32) -> BlockSet {
        let mut words = vec![2, ABSENT];
        pack(&[weight.into()], 0, 1, 1, &mut words);
        BlockSet(words)
    }

    fn advance(
        &self,
        program: &Program,
        group: &[BlockSet],
        control: &Control<'_>,
    ) -> Result<Vec<(Places, BlockSet)>, Stopped> {
        let block_sets = program
            .outputs
            .par_iter()
            .map_init(Default::default, |(sums, words), new| {
                control.check()?;
                Ok(self
                    .block_set(new, program, group, sums, words)
                    .map(|block_set| (new.key, block_set)))
            });
        block_sets.filter_map(Result::transpose).collect()
    }

    fn close(&self, block_set: &BlockSet, closing: Closing, paths: &mut Vec<BigUint>) {
        let Some(block) = block_set.block(closing.block) else {
            return;
        };
        paths.resize(self.longest + 1, BigUint::ZERO);
        block.for_each_plane(1, |used, limb, width, digits| {
            let digit: BigUint = with_digit!(width, D => cast_slice::<u32, D>(digits)[0].into());
            if let Some(paths) = paths.get_mut(used + closing.used) {
                *paths += digit << (32 * limb);
            }
        });
    }
}

// Each addend is a digit of 32 bits, and the sums have 64.
const _: () = assert!(MOST_ADDENDS < 1 << 31);

/// The sums are proved to fit, and checking each addition would add a tenth to a sweep's time.
#[inline(always)]
fn addend(digit: impl Into<u64>) -> Wrapping<u64> {
    Wrapping(digit.into())
}

/// Appends the sum of the terms, each given with its old block and that block's matchings.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn combine(
    longest: usize,
    sources: &[(&Source, Block<'_>, usize)],
    cells: usize,
    sums: &mut Vec<u64>,
    block_set: &mut Vec<u32>,
) {
    let mut first = usize::MAX;
    let mut end = 0;
    let mut limbs = 0;
    for (term, block, _) in sources {
        first = first.min(block.first + usize::from(term.used));
        end = end.max(block.first + block.lengths + usize::from(term.used));
        limbs = limbs.max(block.limbs);
    }
    // A path that is still open has at least one more square to come.
    end = end.min(longest);
    if first >= end {
        return;
    }
    let limb_size = (end - first) * cells;
    sums.clear();
    sums.resize(limbs * limb_size, 0);
    for &(term, block, old_cells) in sources {
        block.for_each_plane(
            old_cells,
            #[inline(always)]
            |used, limb, width, digits| {
                let used = used + usize::from(term.used);
                if used < end {
                    let plane = cast_slice_mut(&mut sums[limb * limb_size + (used - first) * cells..]);
                    with_digit!(width, D => term.map.transfer(cast_slice::<u32, D>(digits), plane, addend));
                }
            },
        );
    }
    if limbs > 1 || sums.iter().fold(0, |any, sum| any | sum) >> 32 != 0 {
        sums.resize((limbs + 1) * limb_size, 0);
        for at in 0..limbs * limb_size {
            sums[at + limb_size] += sums[at] >> 32;
            sums[at] &= 0xFFFF_FFFF;
        }
        if sums[limbs * limb_size..].iter().all(|&digit| digit == 0) {
            sums.truncate(limbs * limb_size);
        }
    }
    pack(sums, first, end - first, cells, block_set);
}

/// Appends the block whose 32-bit digits are at `[limb][used count][matching]`, unless it is zero.
#[inline(always)]
fn pack(digits: &[u64], first: usize, lengths: usize, cells: usize, block_set: &mut Vec<u32>) {
    let start = block_set.len();
    let planes = digits.len() / cells;
    block_set.extend(Block::header(first, lengths, planes / lengths));
    block_set.resize(start + 2 + planes.div_ceil(4), 0);
    let headed = block_set.len();
    for (index, plane) in digits.chunks_exact(cells).enumerate() {
        let width = match plane.iter().fold(0, |any, digit| any | digit) {
            0 => continue,
            1..0x100 => 1,
            0x100..0x1_0000 => 2,
            _ => 4,
        };
        cast_slice_mut::<u32, u8>(&mut block_set[start + 2..])[index] = width as u8;
        let at = block_set.len();
        block_set.resize(at + (cells * width).div_ceil(4), 0);
        with_digit!(width, D => {
            let words = cast_slice_mut(&mut block_set[at..]).iter_mut();
            words.zip(plane).for_each(|(to, &digit)| *to = D::narrow(digit));
        });
    }
    if block_set.len() == headed {
        block_set.truncate(start);
    }
}
