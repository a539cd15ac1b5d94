//! The tally for a whole row: pairs of half-walks by bounding box.
//!
//! A pair reaches as far as the further of its halves in each direction, so its box depends only on
//! the two reaches. Lists are sorted by reach, and each run of equal reach counts as one group.

use num_bigint::BigInt;

use super::cumulative::{Cumulative, Range4, by_cumulative_sums};
use super::kernel::{Bins, Blocks, Groups, Kernel, bin_all_pairs, bin_disjoint_pairs, load};
use super::list::{Lists, Reach, Sides};
use super::set::Mask;
use super::tally::{Tally, add_product, tests_per_entry};
use crate::engine::Partial;
use crate::math::proved;

pub(super) struct BoxTally {
    /// Recent additions, in 64 bits for speed. Their magnitudes sum to at most `MAX_LOAD - room`,
    /// so no bin overflows.
    bins: Bins,
    room: u128,
    /// Everything earlier, at `dx * span + dy`, with checked additions.
    totals: Vec<i128>,
    span: usize,
    kernel: Kernel,
    blocks: [Blocks; 2],
    groups: [Groups; 2],
    cumulative: Cumulative,
    /// The most reaches that it may hold a sum for.
    most_volume: usize,
}

const MAX_LOAD: u128 = 1 << 62;

impl BoxTally {
    /// `span` bounds the squares along a side of a box, and `cumulative_bytes` the cumulative sums of each half.
    pub fn new(span: usize, cumulative_bytes: f64) -> Self {
        Self {
            bins: Bins::new(span),
            room: MAX_LOAD,
            totals: vec![0; span * span],
            span,
            kernel: Kernel::detect(),
            blocks: Default::default(),
            groups: Default::default(),
            cumulative: Cumulative::default(),
            most_volume: cumulative_bytes as usize / size_of::<i64>(),
        }
    }

    /// Groups the lists, and makes room in the bins for all their pairs, unless they are too many.
    fn prepare<S>(&mut self, lists: Lists<'_, S, Sides>) -> bool {
        lists
            .iter()
            .zip(&mut self.groups)
            .for_each(|(list, groups)| groups.load(list));
        // The weights of one list fit a word together.
        let weight =
            |half: usize| u128::from(self.groups[half].weights().iter().copied().fold(0, proved::sum));
        // A factor is at most 2, and equal halves count a pair twice before taking one back.
        let load = 8 * weight(0) * weight(usize::from(lists.second.is_some()));
        if load > self.room {
            self.flush();
        }
        self.room.checked_sub(load).map(|room| self.room = room).is_some()
    }

    fn flush(&mut self) {
        for (total, recent) in self.totals.iter_mut().zip(self.bins.drain()) {
            add_product(total, recent.signum() as i32, [recent.unsigned_abs(), 1]);
        }
        self.room = MAX_LOAD;
    }
}

impl Tally for BoxTally {
    type Reach = Sides;

    fn all_pairs<S>(&mut self, lists: Lists<'_, S, Sides>, factor: i32) {
        let fits = self.prepare(lists);
        let [first, second] = &self.groups;
        let second = lists.second.map(|_| second);
        let other = second.unwrap_or(first);
        if !fits {
            // Too heavy for the bins: each group's partners are summed by box, and multiplied once.
            // The sums are of one list's weights, which fit; the products are checked.
            let mut partners = vec![0; self.totals.len()];
            for (a, a_weight) in first.iter() {
                for (b, b_weight) in other.iter() {
                    let [left, right, down, up] = a.join(b).each();
                    partners[(left + right) * self.span + down + up] += b_weight;
                }
                for (total, weight) in self
                    .totals
                    .iter_mut()
                    .zip(&mut partners)
                    .filter(|(_, w)| **w != 0)
                {
                    add_product(total, factor, [a_weight, std::mem::take(weight)]);
                }
            }
            return;
        }
        let pairs = first.len() * second.map_or(first.len() / 2, Groups::len);
        match (pairs > 512).then(|| Range4::of(first, other)) {
            Some(range) if range.volume() < pairs.min(self.most_volume) => {
                by_cumulative_sums(&mut self.cumulative, range, first, second, factor, &mut self.bins);
            }
            _ => bin_all_pairs(first, second, factor, &mut self.bins),
        }
    }

    fn disjoint_pairs(&mut self, lists: Lists<'_, Mask, Sides>, shared: u64, factor: i32) -> bool {
        let limit = self.kernel.most_binned_tests_per_entry(shared);
        if tests_per_entry(lists) > limit || !self.prepare(lists) {
            return false;
        }
        let heaviest = |half: usize| self.groups[half].weights().iter().copied().max().unwrap_or(0);
        if heaviest(0) * heaviest(usize::from(lists.second.is_some())) > Kernel::MAX_GROUP_PAIR_WEIGHT {
            return false;
        }
        for ((list, groups), blocks) in lists.iter().zip(&self.groups).zip(&mut self.blocks) {
            load(list, groups, shared, blocks);
        }
        let [first, second] = &self.blocks;
        bin_disjoint_pairs(first, lists.second.map(|_| second), factor, &mut self.bins);
        true
    }

    fn drain(&mut self, coefficient: i64, partial: &mut Partial) {
        if self.room < MAX_LOAD {
            self.flush();
        }
        for (bin, total) in self
            .totals
            .iter_mut()
            .enumerate()
            .filter(|(_, total)| **total != 0)
        {
            partial.add_flat_box(
                bin / self.span,
                bin % self.span,
                BigInt::from(std::mem::take(total)) * coefficient,
            );
        }
    }
}
