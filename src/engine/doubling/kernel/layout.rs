//! Lists and histograms, laid out for the kernels.

use std::ops::Range;

use multiversion::multiversion;

use super::LANES;
use crate::engine::doubling::list::{Entry, Sides};
use crate::math::proved;

/// The runs of equal reach in a list. Vector loops read past the last, where groups have no weight.
#[derive(Default)]
pub(in crate::engine::doubling) struct Groups {
    len: usize,
    reaches: Vec<u32>,
    weights: Vec<u64>,
    /// Group g is the entries from `starts[g]` up to `starts[g + 1]`.
    starts: Vec<u32>,
}

impl Groups {
    pub fn load<S>(&mut self, list: &[Entry<S, Sides>]) {
        const BATCH: usize = 1024;
        let mut len = 0;
        let mut weight = 0;
        let mut previous = Sides(u32::MAX);
        for (batch, entries) in list.chunks(BATCH).enumerate() {
            let room = self.reaches.len().max(len + BATCH + LANES);
            self.reaches.resize(room, 0);
            self.weights.resize(room, 0);
            self.starts.resize(room, 0);
            // Runs are short and irregular, so each entry overwrites its group instead of branching.
            for (entry, end) in entries.iter().zip(batch * BATCH + 1..) {
                let opens = entry.reach != previous;
                len = proved::sum(len, usize::from(opens));
                weight = proved::sum(std::hint::select_unpredictable(opens, 0, weight), entry.weight);
                (self.reaches[len - 1], self.weights[len - 1], self.starts[len]) =
                    (entry.reach.0, weight, end as u32);
                previous = entry.reach;
            }
        }
        self.len = len;
        if len > 0 {
            self.weights[len..len + LANES].fill(0);
            self.reaches[len..len + LANES].fill(0);
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn weights(&self) -> &[u64] {
        &self.weights[..self.len]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Sides, u64)> {
        self.reaches
            .iter()
            .zip(self.weights())
            .map(|(&reach, &weight)| (Sides(reach), weight))
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        self.starts[..=self.len]
            .windows(2)
            .map(|ends| ends[0] as usize..ends[1] as usize)
    }
}

/// Signed counts by how far a box reaches past its first square, across and up. `BoxTally` empties them before
/// they could overflow.
pub(in crate::engine::doubling) struct Bins {
    span: usize,
    /// Neighbouring pairs often fall in one bin. Taking turns among copies spares each addition
    /// the wait for the last.
    counts: Vec<i64>,
}

impl Bins {
    const COPIES: usize = 4;

    pub fn new(span: usize) -> Self {
        Self {
            span,
            counts: vec![0; span * span * Self::COPIES],
        }
    }

    #[inline(always)]
    pub fn add(&mut self, dx: usize, dy: usize, pairs: i64) {
        self.counts[(dx * self.span + dy) * Self::COPIES] += pairs;
    }

    /// For each lane, the place in the bins of its reach joined to `reach`.
    #[inline(always)]
    pub(super) fn slots(&self, reach: Sides, others: &[u32; LANES]) -> [u32; LANES] {
        let mut slots = *others;
        for (lane, slot) in slots.iter_mut().enumerate() {
            let side = |at: u32| (*slot & 0xFF << at).max(reach.0 & 0xFF << at) >> at;
            // A side is below 2^7, and the span below 2^9.
            let across = proved::product(proved::sum(side(0), side(8)), self.span as u32);
            let bin = proved::sum(across, proved::sum(side(16), side(24)));
            let copy = (lane % Self::COPIES) as u32;
            *slot = proved::sum(proved::product(bin, Self::COPIES as u32), copy);
        }
        slots
    }

    #[inline(always)]
    pub(super) fn scatter(&mut self, slots: &[u32; LANES], pairs: impl Fn(usize) -> i64) {
        let counts = &mut self.counts[..];
        for (lane, &slot) in slots.iter().enumerate() {
            counts[slot as usize] = proved::sum(counts[slot as usize], pairs(lane));
        }
    }

    /// Empties the bins, in the order `dx * span + dy`.
    pub fn drain(&mut self) -> impl Iterator<Item = i64> {
        self.counts
            .chunks_exact_mut(Self::COPIES)
            .map(|copies| copies.iter_mut().map(std::mem::take).sum())
    }
}

/// Adds `factor` times each pair's weight to its bin.
#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx2+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
pub(in crate::engine::doubling) fn bin_all_pairs(
    first: &Groups,
    second: Option<&Groups>,
    factor: i32,
    bins: &mut Bins,
) {
    let (other, orders) = second.map_or((first, 2), |second| (second, 1));
    for (group, (reach, weight)) in first.iter().enumerate() {
        let weight = i64::from(factor) * weight as i64;
        if second.is_none() {
            let [left, right, down, up] = reach.each();
            bins.add(left + right, down + up, weight * first.weights[group] as i64);
        }
        for at in (if second.is_some() { 0 } else { group + 1 }..other.len()).step_by(LANES) {
            let padded = "groups are padded";
            let weights: &[u64; LANES] = other.weights[at..].first_chunk().expect(padded);
            let reaches = other.reaches[at..].first_chunk().expect(padded);
            // The tally keeps the weight of all its pairs below 2^62.
            let pairs = |lane: usize| proved::product(orders * weight, weights[lane] as i64);
            bins.scatter(&bins.slots(reach, reaches), pairs);
        }
    }
}
