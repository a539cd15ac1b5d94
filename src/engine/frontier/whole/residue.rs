//! Weights for one pass: the sum of y^(unused squares), modulo a prime below 2^16, in 16 bits.
//!
//! A block set is all its blocks, end to end. The blocks of a stripe undergo the same maps, so up to 16 of
//! them are interleaved as the lanes of a vector, rewired together a tile at a time, and taken apart again.
//! Sums are reduced by Montgomery's method, so each step divides every weight by 2^16.

use std::array::from_fn;
use std::cell::RefCell;
use std::ops::AddAssign;

use multiversion::multiversion;

use super::lanes::{interleave, separate, widen};
use super::step::{Closing, MOST_ADDENDS, Program, Source};
use super::sweep::{Weights, block_set_for};
use super::transfer::{TILE, transfer};
use crate::engine::frontier::places::Places;
use crate::engine::{Control, Stopped};
use crate::math::modular::power;
use crate::math::proved;

#[derive(Clone, Copy)]
pub(super) struct Residue {
    prime: u16,
    /// The inverse of the prime modulo 2^16.
    inverse: u16,
    /// Below the prime.
    y: u32,
    /// y * 2^16 / prime, rounded down.
    scaled_y: u16,
}

impl Residue {
    pub fn new(prime: u32, y: u32) -> Self {
        // The odd numbers modulo 2^16 are a group of order 2^15.
        let inverse = (prime as u16).wrapping_pow((1 << 15) - 1);
        Self {
            prime: prime as u16,
            inverse,
            y,
            scaled_y: ((y << 16) / prime) as u16,
        }
    }

    /// `high + low / 2^16` modulo the prime, if `high` is below the prime. Subtracting the multiple of
    /// the prime that has the same low half leaves a high half that is within one prime of zero.
    #[inline(always)]
    fn reduce(self, high: u16, low: u16) -> u16 {
        let multiple = ((u32::from(low.wrapping_mul(self.inverse)) * u32::from(self.prime)) >> 16) as u16;
        let difference = high.wrapping_sub(multiple);
        difference.wrapping_add(if difference > high { self.prime } else { 0 })
    }

    /// Congruent to `x * y`, and below twice the prime: the quotient falls short by at most one.
    #[inline(always)]
    fn times_y(self, x: u16) -> u32 {
        let quotient = (u32::from(x) * u32::from(self.scaled_y)) >> 16;
        proved::product(u32::from(x), self.y).wrapping_sub(quotient * u32::from(self.prime))
    }
}

impl Weights for Residue {
    type BlockSet = Vec<u16>;
    /// Those whose length is not known to be odd, and the others.
    type Paths = [u32; 2];

    fn start(&self, weight: u32) -> Vec<u16> {
        vec![(weight % u32::from(self.prime)) as u16, 0]
    }

    fn advance(
        &self,
        program: &Program,
        group: &[Vec<u16>],
        control: &Control<'_>,
    ) -> Result<Vec<(Places, Vec<u16>)>, Stopped> {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        SCRATCH.with_borrow_mut(|scratch| match program.stripe_len {
            1 => advance::<1>(*self, program, group, scratch, control),
            2 => advance::<2>(*self, program, group, scratch, control),
            4 => advance::<4>(*self, program, group, scratch, control),
            16.. if has_wide_vectors() => advance::<16>(*self, program, group, scratch, control),
            _ => advance::<8>(*self, program, group, scratch, control),
        })
    }

    fn close(&self, block_set: &Vec<u16>, closing: Closing, paths: &mut [u32; 2]) {
        let prime = u32::from(self.prime);
        let paths = &mut paths[usize::from(closing.is_odd)];
        let scale = power((1 << 16) % prime, closing.steps as u32, prime)
            * power(self.y, closing.unused as u32, prime)
            % prime;
        *paths = (*paths + u32::from(block_set[closing.block]) * scale) % prime;
    }
}

/// Whether the sums of 16 lanes are one vector.
fn has_wide_vectors() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512bw");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

#[derive(Default)]
struct Scratch {
    /// The old blocks in hand, interleaved.
    old: Vec<u16>,
    /// One tile, all zero between tiles.
    sums: Vec<Line>,
    reduced: Vec<u16>,
}

/// A cache line of sums, so that no vector of them lies across two.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([u32; 16]);

// Each addend is below 2^17, and `reduce` needs a high half below the prime.
const _: () = assert!(MOST_ADDENDS << 17 < 1 << 31);

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct Sums<const LANES: usize>([u32; LANES]);

impl<const LANES: usize> Default for Sums<LANES> {
    #[inline(always)]
    fn default() -> Self {
        Self([0; LANES])
    }
}

impl<const LANES: usize> AddAssign for Sums<LANES> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = Self(from_fn(|lane| proved::sum(self.0[lane], other.0[lane])));
    }
}

fn grow<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    buffer.resize(len.max(buffer.len()), T::default());
    &mut buffer[..len]
}

/// Looks at a vector's worth at a time.
#[inline(always)]
fn is_zero(block: &[u16]) -> bool {
    let (vectors, rest) = block.as_chunks::<16>();
    vectors.iter().all(|vector| *vector == [0; 16]) && rest.iter().all(|&weight| weight == 0)
}

#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx2+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn advance<const LANES: usize>(
    residue: Residue,
    program: &Program,
    group: &[Vec<u16>],
    scratch: &mut Scratch,
    control: &Control<'_>,
) -> Result<Vec<(Places, Vec<u16>)>, Stopped> {
    let mut inputs = program.inputs.clone();
    let mut outputs: Vec<_> = program
        .outputs
        .iter()
        .flat_map(|new| &new.stripes)
        .map(|(stripe, _)| *stripe)
        .collect();
    let mut block_sets = vec![Vec::new(); program.outputs.len()];
    let cells: usize = inputs.iter().map(|(_, stripe)| stripe.cells).sum();
    let old = grow(&mut scratch.old, cells * LANES).as_chunks_mut::<LANES>().0;
    let sums: &mut [u32] = bytemuck::cast_slice_mut(grow(&mut scratch.sums, (TILE * LANES).div_ceil(16)));
    let reduced = grow(&mut scratch.reduced, sums.len());
    // Where each input is in `old`, unless it is all zeros, as many are in the early layers.
    let mut starts = vec![None; inputs.len()];
    let mut sources = Vec::new();
    for _ in 0..program.stripe_len / LANES {
        control.check()?;
        let mut start = 0;
        for ((block_set, stripe), found) in inputs.iter_mut().zip(&mut starts) {
            let cells = stripe.cells;
            let mut blocks = [&[][..]; LANES];
            blocks
                .iter_mut()
                .for_each(|block| *block = &group[*block_set][stripe.next_block() * cells..][..cells]);
            *found = blocks.iter().any(|block| !is_zero(block)).then_some(start);
            if found.is_some() {
                load(blocks, &mut old[start..][..cells]);
                start += cells;
            }
        }
        let mut outputs = outputs.iter_mut();
        for (new, block_set) in program.outputs.iter().zip(&mut block_sets) {
            for ((_, terms), stripe) in new.stripes.iter().zip(outputs.by_ref()) {
                let cells = stripe.cells;
                let mut blocks = [0; LANES];
                blocks
                    .iter_mut()
                    .for_each(|block| *block = stripe.next_block() * cells);
                sources.clear();
                sources.extend(terms.iter().filter_map(|term| Some((term, starts[term.input]?))));
                if block_set.is_empty() && !sources.is_empty() {
                    *block_set = block_set_for(new.blocks * cells);
                    block_set.resize(new.blocks * cells, 0);
                }
                let len = cells.min(TILE);
                for tile in 0..if sources.is_empty() { 0 } else { cells / len } {
                    add_tile(residue, &sources, old, tile, &mut sums[..len * LANES]);
                    drain(residue, sums, len, reduced, &mut block_set[tile * len..], blocks);
                }
            }
        }
    }
    let keys = program.outputs.iter().map(|new| new.key);
    Ok(keys
        .zip(block_sets)
        .filter(|(_, block_set)| !block_set.is_empty())
        .collect())
}

#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx2+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn load<const LANES: usize>(blocks: [&[u16]; LANES], lanes: &mut [[u16; LANES]]) {
    interleave(blocks, lanes);
}

/// Adds to one tile of sums the terms, each given with where its old blocks are.
#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx2+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn add_tile<const LANES: usize>(
    residue: Residue,
    sources: &[(&Source, usize)],
    old: &[[u16; LANES]],
    tile: usize,
    sums: &mut [u32],
) {
    for &(term, start) in sources {
        if term.used {
            transfer(
                term.map.tile(tile),
                &old[start..],
                bytemuck::cast_slice_mut(sums),
                #[inline(always)]
                |x| Sums(widen(x)),
            );
        } else {
            // An unused square leaves the matching as it is.
            let old = old[start + tile * TILE..].as_flattened();
            sums.iter_mut()
                .zip(old)
                .for_each(|(sum, &x)| *sum = proved::sum(*sum, residue.times_y(x)));
        }
    }
}

/// Moves the sums of so many cells, reduced, to the blocks of their lanes.
#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx2+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn drain<const LANES: usize>(
    residue: Residue,
    sums: &mut [u32],
    cells: usize,
    reduced: &mut [u16],
    block_set: &mut [u16],
    blocks: [usize; LANES],
) {
    let lines = sums
        .as_chunks_mut::<16>()
        .0
        .iter_mut()
        .take((cells * LANES).div_ceil(16));
    for (sums, reduced) in lines.zip(reduced.as_chunks_mut::<16>().0) {
        for (reduced, sum) in reduced.iter_mut().zip(std::mem::take(sums)) {
            *reduced = residue.reduce((sum >> 16) as u16, sum as u16);
        }
    }
    separate(&reduced.as_chunks().0[..cells], block_set, blocks);
}

#[cfg(test)]
mod tests {
    use super::Residue;

    #[test]
    fn reduction_divides_by_two_to_the_sixteenth() {
        for prime in [32_771, 49_157, 65_521] {
            let residue = Residue::new(prime, prime - 1);
            for sum in (0..1_u32 << 30).step_by(997).chain(0..3 * prime) {
                let reduced = u32::from(residue.reduce((sum >> 16) as u16, sum as u16));
                assert!(reduced < prime && (reduced << 16) % prime == sum % prime, "{sum}");
            }
            for x in 0..prime {
                assert_eq!(residue.times_y(x as u16) % prime, x * (prime - 1) % prime);
            }
        }
    }
}
