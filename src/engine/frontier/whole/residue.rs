//! Weights for one pass: the sum of y^(unused squares), modulo a prime below 2^16, in 16 bits.
//!
//! A block set is all its blocks, end to end. The blocks of a stripe undergo the same maps, so eight of
//! them are interleaved as the lanes of a vector, rewired together, and taken apart again.

use std::array::from_fn;
use std::cell::RefCell;
use std::ops::AddAssign;

use multiversion::multiversion;

use super::lanes::{interleave, separate, widen};
use super::step::Program;
use super::sweep::{Weights, block_set_for};
use super::transfer::transfer;
use crate::engine::frontier::modular::power;
use crate::engine::frontier::places::Places;
use crate::engine::{Control, Stopped};

#[derive(Clone, Copy)]
pub(super) struct Residue {
    prime: u32,
    /// Below the prime.
    y: u32,
    /// y * 2^16 / prime, rounded down.
    scaled_y: u32,
}

impl Residue {
    pub fn new(prime: u32, y: u32) -> Self {
        Self { prime, y, scaled_y: (y << 16) / prime }
    }

    /// Congruent to `x * y`, and below twice the prime: the quotient falls short by at most one.
    #[inline(always)]
    fn times_y(self, x: u16) -> u32 {
        u32::from(x) * self.y - ((u32::from(x) * self.scaled_y) >> 16) * self.prime
    }

    /// For a sum below 2^30. Its quotient is below 2^15, so single precision is off by less than
    /// 2^-7, and the bias makes the estimate the true quotient or one less.
    #[inline(always)]
    fn reduce(self, sum: u32) -> u16 {
        const SHIFT: f32 = (3 << 22) as f32;
        // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
        let nearest = (sum as i32 as f32 * (1.0 / self.prime as f32) - 0.75 + SHIFT).to_bits();
        let nearly = sum.wrapping_sub(nearest.wrapping_sub(SHIFT.to_bits()).wrapping_mul(self.prime));
        nearly.min(nearly.wrapping_sub(self.prime)) as u16
    }
}

impl Weights for Residue {
    type BlockSet = Vec<u16>;
    type Paths = u32;

    fn start(&self) -> Vec<u16> {
        vec![1, 0]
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
            _ => advance::<8>(*self, program, group, scratch, control),
        })
    }

    fn close(&self, block_set: &Vec<u16>, block: usize, _: usize, unused: usize, paths: &mut u32) {
        *paths =
            (*paths + u32::from(block_set[block]) * power(self.y, unused as u32, self.prime)) % self.prime;
    }
}

#[derive(Default)]
struct Scratch {
    /// The old blocks in hand, interleaved.
    old: Vec<u16>,
    sums: Vec<u32>,
    reduced: Vec<u16>,
}

/// The sums stay below 2^30: fewer than 2^8 terms each add fewer than 2^5 values below 2^17.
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
        *self = Self(from_fn(|lane| self.0[lane] + other.0[lane]));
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

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn advance<const LANES: usize>(
    residue: Residue,
    program: &Program,
    group: &[Vec<u16>],
    scratch: &mut Scratch,
    control: &Control<'_>,
) -> Result<Vec<(Places, Vec<u16>)>, Stopped> {
    let mut inputs = program.inputs.clone();
    let mut outputs: Vec<_> =
        program.outputs.iter().flat_map(|new| &new.stripes).map(|(stripe, _)| *stripe).collect();
    let mut block_sets = vec![Vec::new(); program.outputs.len()];
    let cells: usize = inputs.iter().map(|(_, stripe)| stripe.cells).sum();
    let old = grow(&mut scratch.old, cells * LANES).as_chunks_mut::<LANES>().0;
    // Where each input is in `old`, unless it is all zeros, as many are in the early layers.
    let mut starts = vec![None; inputs.len()];
    for _ in 0..program.stripe_len / LANES {
        control.check()?;
        let mut start = 0;
        for ((block_set, stripe), found) in inputs.iter_mut().zip(&mut starts) {
            let cells = stripe.cells;
            let blocks: [&[u16]; LANES] =
                from_fn(|_| &group[*block_set][stripe.next_block() * cells..][..cells]);
            *found = blocks.iter().any(|block| !is_zero(block)).then_some(start);
            if found.is_some() {
                interleave(blocks, &mut old[start..][..cells]);
                start += cells;
            }
        }
        let mut outputs = outputs.iter_mut();
        for (new, block_set) in program.outputs.iter().zip(&mut block_sets) {
            for ((_, terms), stripe) in new.stripes.iter().zip(outputs.by_ref()) {
                let cells = stripe.cells;
                let blocks: [usize; LANES] = from_fn(|_| stripe.next_block() * cells);
                if terms.iter().all(|term| starts[term.input].is_none()) {
                    continue;
                }
                let flat = grow(&mut scratch.sums, cells * LANES);
                flat.fill(0);
                let sums: &mut [Sums<LANES>] = bytemuck::cast_slice_mut(flat);
                for (term, start) in terms.iter().filter_map(|term| Some((term, starts[term.input]?))) {
                    if term.used {
                        transfer(
                            term.map,
                            &old[start..],
                            sums,
                            #[inline(always)]
                            |x| Sums(widen(x)),
                        );
                    } else {
                        // An unused square leaves the matching as it is.
                        let sums = bytemuck::cast_slice_mut::<_, u32>(sums);
                        sums.iter_mut()
                            .zip(old[start..].as_flattened())
                            .for_each(|(sum, &x)| *sum += residue.times_y(x));
                    }
                }
                let reduced = grow(&mut scratch.reduced, cells * LANES);
                reduced.iter_mut().zip(flat.iter()).for_each(|(cell, &sum)| *cell = residue.reduce(sum));
                if block_set.is_empty() {
                    *block_set = block_set_for(new.blocks * cells);
                    block_set.resize(new.blocks * cells, 0);
                }
                let blocks = block_set.get_disjoint_mut(blocks.map(|start| start..start + cells));
                separate(reduced.as_chunks().0, blocks.expect("a stripe's blocks are distinct"));
            }
        }
    }
    Ok(program
        .outputs
        .iter()
        .map(|new| new.key)
        .zip(block_sets)
        .filter(|(_, block_set)| !block_set.is_empty())
        .collect())
}

#[cfg(test)]
mod tests {
    use super::Residue;

    #[test]
    fn reduction_is_exact_around_every_multiple_of_the_prime() {
        for prime in [32_771, 49_157, 65_521] {
            let residue = Residue::new(prime, prime - 1);
            for multiple in (0..(1 << 30) - prime).step_by(prime as usize) {
                for rest in [0, 1, prime / 4, prime / 2, prime - 1] {
                    assert_eq!(u32::from(residue.reduce(multiple + rest)), rest);
                }
            }
            for x in 0..prime {
                assert_eq!(residue.times_y(x as u16) % prime, x * (prime - 1) % prime);
            }
        }
    }
}
