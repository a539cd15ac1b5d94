//! The weight of a state: its number of ways for each length in a range. Every count has the same
//! number of 64-bit limbs, and a carry out of the last adds one, so nothing can overflow.

use num_bigint::BigUint;
use smallvec::{SmallVec, smallvec};

#[derive(Clone)]
pub(super) struct Weight {
    pub shortest: u16,
    limbs: u16,
    /// By length, and within a count from the least limb.
    digits: SmallVec<[u64; 2]>,
}

/// How a move changes a weight.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub added: u16,
    /// Lengths past this, once `added`, are dropped.
    pub longest: u16,
    pub ways: u32,
}

impl Weight {
    pub const ZERO: Self = Self {
        shortest: 0,
        limbs: 1,
        digits: SmallVec::new_const(),
    };

    pub fn one_of_length(length: usize) -> Self {
        Self {
            shortest: length as u16,
            limbs: 1,
            digits: smallvec![1],
        }
    }

    fn lengths(&self) -> usize {
        if self.limbs == 1 {
            self.digits.len()
        } else {
            self.digits.len() / usize::from(self.limbs)
        }
    }

    pub fn words(&self) -> usize {
        self.digits.len()
    }

    pub fn heap_bytes(&self) -> usize {
        if self.digits.spilled() {
            8 * self.digits.capacity()
        } else {
            0
        }
    }

    /// Makes room for the lengths from `first` up to `end`, in so many limbs.
    fn cover(&mut self, first: usize, end: usize, limbs: usize) {
        let own_limbs = usize::from(self.limbs);
        let own_first = if self.digits.is_empty() {
            first
        } else {
            usize::from(self.shortest)
        };
        let own_end = own_first + self.lengths();
        if own_first <= first && end <= own_end && limbs <= own_limbs {
            return;
        }
        let first = first.min(own_first);
        let limbs = limbs.max(own_limbs);
        let mut digits = smallvec![0; (end.max(own_end) - first) * limbs];
        let wider: &mut [u64] =
            &mut SmallVec::<[u64; 2]>::as_mut_slice(&mut digits)[(own_first - first) * limbs..];
        let run = if limbs == own_limbs {
            self.digits.len().max(1)
        } else {
            own_limbs
        };
        for (new, old) in wider
            .chunks_mut(run + limbs - own_limbs)
            .zip(self.digits.chunks_exact(run))
        {
            new[..run].copy_from_slice(old);
        }
        *self = Self {
            shortest: first as u16,
            limbs: limbs as u16,
            digits,
        };
    }

    pub fn add(&mut self, source: &Self, change: Change) {
        let first = usize::from(source.shortest + change.added);
        let end = (first + source.lengths()).min(usize::from(change.longest) + 1);
        let source_limbs = usize::from(source.limbs);
        if first >= end {
            return;
        }
        self.cover(first, end, source_limbs);
        if self.limbs == 1 && change.ways == 1 {
            let sums = &mut self.digits[first - usize::from(self.shortest)..][..end - first];
            let bits = sums
                .iter()
                .zip(&source.digits)
                .fold(0, |bits, (sum, addend)| bits | sum | addend);
            // Numbers below 2^63 have no carry, so they are added in vectors.
            if bits.leading_zeros() > 0 {
                let pairs = sums.iter_mut().zip(&source.digits);
                return pairs.for_each(|(sum, &addend)| *sum = sum.wrapping_add(addend));
            }
        }
        for (length, addend) in (first..end).zip(source.digits.chunks_exact(source_limbs)) {
            let limbs = usize::from(self.limbs);
            let position = length - usize::from(self.shortest);
            // A limb times 32 bits, plus a limb and a carry, is below 2^97.
            let mut carry = 0_u128;
            for (limb, digit) in self.digits[position * limbs..][..limbs].iter_mut().enumerate() {
                carry += u128::from(*digit)
                    + u128::from(addend.get(limb).copied().unwrap_or(0)) * u128::from(change.ways);
                *digit = carry as u64;
                carry >>= 64;
            }
            if carry != 0 {
                self.cover(first, end, limbs + 1);
                self.digits[position * (limbs + 1) + limbs] = carry as u64;
            }
        }
    }

    /// The counts of all the lengths from 0.
    pub fn counts(&self) -> Vec<BigUint> {
        let count = |limbs: &[u64]| {
            limbs
                .iter()
                .rfold(BigUint::ZERO, |count, &limb| (count << 64) + limb)
        };
        let mut counts = vec![BigUint::ZERO; self.shortest.into()];
        counts.extend(self.digits.chunks_exact(self.limbs.into()).map(count));
        counts
    }
}
