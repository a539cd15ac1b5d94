//! Lists and histograms, laid out for the kernels.

use crate::engine::doubling::list::{Entry, Sides};
use crate::engine::doubling::set::Mask;

/// Vector loops read this far past the last entry. Entries and groups there have no weight.
pub(super) const PADDING: usize = 64;

/// A list as columns of 32-bit lanes. A mask is one or two words of 31 bits: with the sign bit
/// clear, one instruction selects a weight wherever the intersection is positive.
#[derive(Default)]
pub(in crate::engine::doubling) struct Lanes {
    pub(super) len: usize,
    pub(super) wide: bool,
    pub(super) low: Vec<u32>,
    pub(super) high: Vec<u32>,
    pub(super) weights: Vec<u32>,
}

impl Lanes {
    const BITS: u32 = 31;

    pub fn holds(shared: u64) -> bool {
        shared.count_ones() <= 2 * Self::BITS
    }

    pub fn is_wide(shared: u64) -> bool {
        shared.count_ones() > Self::BITS
    }

    /// `compress` gathers the `shared` bits of a mask at its low end. The callers' bounds on the
    /// weights keep each within 32 bits.
    #[inline(always)]
    pub(super) fn fill<R>(&mut self, list: &[Entry<Mask, R>], shared: u64, compress: impl Fn(u64) -> u64) {
        (self.len, self.wide) = (list.len(), Self::is_wide(shared));
        for column in [&mut self.low, &mut self.high, &mut self.weights] {
            column.resize(column.len().max(list.len() + PADDING), 0);
        }
        let columns = self.low.iter_mut().zip(&mut self.high).zip(&mut self.weights);
        for (entry, ((low, high), weight)) in list.iter().zip(columns) {
            let mask = compress(entry.set.0);
            (*low, *high, *weight) =
                (mask as u32 & u32::MAX >> 1, (mask >> Self::BITS) as u32, entry.weight as u32);
        }
        self.weights[list.len()..][..PADDING].fill(0);
    }
}

/// The runs of equal reach in a list.
#[derive(Default)]
pub(in crate::engine::doubling) struct Groups {
    len: usize,
    pub(super) reaches: Vec<u32>,
    pub(super) weights: Vec<u64>,
    /// Group g is the entries from `starts[g]` up to `starts[g + 1]`.
    pub(super) starts: Vec<u32>,
}

impl Groups {
    pub fn load<S>(&mut self, list: &[Entry<S, Sides>]) {
        const BATCH: usize = 1024;
        let (mut len, mut weight, mut previous) = (0, 0, Sides(u32::MAX));
        for (batch, entries) in list.chunks(BATCH).enumerate() {
            let room = self.reaches.len().max(len + BATCH + PADDING);
            self.reaches.resize(room, 0);
            self.weights.resize(room, 0);
            self.starts.resize(room, 0);
            // Runs are short and irregular, so each entry overwrites its group instead of branching.
            for (entry, end) in entries.iter().zip(batch * BATCH + 1..) {
                let opens = entry.reach != previous;
                len += usize::from(opens);
                weight = std::hint::select_unpredictable(opens, 0, weight) + entry.weight;
                (self.reaches[len - 1], self.weights[len - 1], self.starts[len]) =
                    (entry.reach.0, weight, end as u32);
                previous = entry.reach;
            }
        }
        self.len = len;
        if len > 0 {
            self.weights[len..len + 8].fill(0);
            self.starts[len + 1..len + 9].fill(list.len() as u32);
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn weights(&self) -> &[u64] {
        &self.weights[..self.len]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Sides, u64)> {
        self.reaches.iter().zip(self.weights()).map(|(&reach, &weight)| (Sides(reach), weight))
    }

    pub(super) fn entries(&self, group: usize) -> std::ops::Range<usize> {
        self.starts[group] as usize..self.starts[group + 1] as usize
    }
}

/// Signed counts by how far a box reaches past its first square, across and up.
pub(in crate::engine::doubling) struct Bins {
    pub(super) span: usize,
    /// Neighbouring pairs often fall in one bin. Taking turns among copies spares each addition
    /// the wait for the last.
    pub(super) counts: Vec<i64>,
    /// A kernel's working row.
    pub(super) sums: Vec<u32>,
}

impl Bins {
    pub(super) const COPIES: usize = 4;

    pub fn new(span: usize) -> Self {
        Self { span, counts: vec![0; span * span * Self::COPIES], sums: Vec::new() }
    }

    #[inline(always)]
    pub fn add(&mut self, dx: usize, dy: usize, pairs: i64) {
        self.counts[(dx * self.span + dy) * Self::COPIES] += pairs;
    }

    #[inline(always)]
    pub(super) fn add_at(&mut self, reach: Sides, pairs: i64) {
        let [left, right, down, up] = reach.each();
        self.add(left + right, down + up, pairs);
    }

    /// Empties the bins, in the order `dx * span + dy`.
    pub fn drain(&mut self) -> impl Iterator<Item = i64> {
        self.counts.chunks_exact_mut(Self::COPIES).map(|copies| copies.iter_mut().map(std::mem::take).sum())
    }
}
