//! Gathering the shared squares of many masks at their low ends.
//!
//! A bit moves down by the number of gaps below it, one binary digit of that distance at a time, from
//! the least. No two bits meet on the way (Warren, Hacker's Delight, section 7-4). The steps are the
//! same for every mask, so they run in vectors. The PEXT instruction does this for one mask, but takes
//! over a hundred cycles on AMD processors before Zen 3.

const STEPS: usize = u64::BITS.ilog2() as usize;

pub(in crate::engine::doubling) struct Compress {
    shared: u64,
    /// For each step, the bits that it moves, where they are by then.
    moving: [u64; STEPS],
}

impl Compress {
    #[inline(always)]
    pub fn new(shared: u64) -> Self {
        let mut bits = shared;
        let mut gaps = !shared << 1;
        let mut moving = [0; STEPS];
        for (step, moving) in moving.iter_mut().enumerate() {
            let odd_gaps_below = (0..STEPS).fold(gaps, |parity, digit| parity ^ parity << (1 << digit));
            *moving = bits & odd_gaps_below;
            bits = bits ^ *moving | *moving >> (1 << step);
            gaps &= !odd_gaps_below;
        }
        Self { shared, moving }
    }

    #[inline(always)]
    pub fn each(&self, masks: &mut [u64]) {
        for mask in masks {
            *mask = self
                .moving
                .iter()
                .enumerate()
                .fold(*mask & self.shared, |bits, (step, moving)| {
                    bits & !moving | (bits & moving) >> (1 << step)
                });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn each_shared_bit_lands_just_above_those_below_it() {
        let mut random = Random::new(5);
        let drawn = (0..300).map(|bits| (0..bits).fold(0, |shared, _| shared | 1 << random.below(64)));
        for shared in drawn.chain([1 << 63, u64::MAX]) {
            let mut masks: Vec<u64> = (0..64).map(|bit| 1 << bit).collect();
            let place = |&bit: &u64| u64::from(shared & bit != 0) << (shared & (bit - 1)).count_ones();
            let expected: Vec<_> = masks.iter().map(place).collect();
            Compress::new(shared).each(&mut masks);
            assert_eq!(masks, expected, "{shared:#x}");
        }
    }
}
