//! A seeded stream of choices, the same on every machine.

use num_bigint::BigUint;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub(crate) struct Random(SplitMix64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    /// Exactly uniform.
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(bound);
            if product as u64 >= bound || product as u64 >= bound.wrapping_neg() % bound {
                return (product >> 64) as usize;
            }
        }
    }

    /// Exactly uniform below a bound that is not zero.
    pub fn below_exactly(&mut self, bound: &BigUint) -> BigUint {
        let words = bound.bits().div_ceil(32);
        loop {
            let digits: Vec<u32> = (0..words).map(|_| self.0.next_u32()).collect();
            let drawn = BigUint::new(digits) >> (32 * words - bound.bits());
            if drawn < *bound {
                return drawn;
            }
        }
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }
}
