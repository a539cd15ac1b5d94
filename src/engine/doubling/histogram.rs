//! The tally for a whole row: pairs of half-walks by bounding box.
//!
//! A pair reaches as far as the further of its halves in each direction, so its box depends only on
//! the two reaches. Lists are sorted by reach, and each run of equal reach counts as one group.

use multiversion::multiversion;
use num_bigint::BigInt;

use super::kernel::{Bins, Groups, Kernel, Lanes};
use super::list::{Lists, Reach, Sides};
use super::set::Mask;
use super::tally::{Tally, add_product, tests_per_entry};
use crate::engine::Partial;

pub(super) struct BoxTally {
    /// Recent additions, in 64 bits for speed. Their magnitudes sum to at most `MAX_LOAD - room`,
    /// so no bin overflows.
    bins: Bins,
    room: u128,
    /// Everything earlier, at `dx * span + dy`, with checked additions.
    totals: Vec<i128>,
    span: usize,
    kernel: Kernel,
    lanes: [Lanes; 2],
    groups: [Groups; 2],
    cumulative: Cumulative,
}

const MAX_LOAD: u128 = 1 << 62;

impl BoxTally {
    /// `span` bounds the squares along a side of a box.
    pub fn new(span: usize) -> Self {
        Self {
            bins: Bins::new(span),
            room: MAX_LOAD,
            totals: vec![0; span * span],
            span,
            kernel: Kernel::detect(),
            lanes: Default::default(),
            groups: Default::default(),
            cumulative: Cumulative::default(),
        }
    }

    /// Groups the lists, and makes room in the bins for all their pairs, unless they are too many.
    fn prepare<S>(&mut self, lists: Lists<'_, S, Sides>) -> bool {
        lists.iter().zip(&mut self.groups).for_each(|(list, groups)| groups.load(list));
        let weight = |half: usize| u128::from(self.groups[half].weights().iter().sum::<u64>());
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
            for (a, a_weight) in first.iter() {
                for (b, b_weight) in other.iter() {
                    let [left, right, down, up] = a.join(b).each();
                    add_product(
                        &mut self.totals[(left + right) * self.span + down + up],
                        factor,
                        [a_weight, b_weight],
                    );
                }
            }
            return;
        }
        let pairs = first.len() * second.map_or(first.len() / 2, Groups::len);
        match (pairs > 512).then(|| Range4::of(first, other)) {
            Some(range) if range.volume() < pairs => {
                by_cumulative_sums(&mut self.cumulative, range, first, second, factor, &mut self.bins);
            }
            _ => self.kernel.bin_all_pairs(first, second, factor, &mut self.bins),
        }
    }

    fn disjoint_pairs(&mut self, lists: Lists<'_, Mask, Sides>, shared: u64, factor: i32) -> bool {
        let limit = if Lanes::is_wide(shared) { 200 } else { 300 };
        if tests_per_entry(lists) > limit || !Lanes::holds(shared) || !self.prepare(lists) {
            return false;
        }
        let heaviest = |half: usize| self.groups[half].weights().iter().copied().max().unwrap_or(0);
        if heaviest(0) * heaviest(usize::from(lists.second.is_some())) > Kernel::MAX_GROUP_PAIR_WEIGHT {
            return false;
        }
        for (list, lanes) in lists.iter().zip(&mut self.lanes) {
            self.kernel.load(list, shared, lanes);
        }
        let half = |half: usize| (&self.lanes[half], &self.groups[half]);
        self.kernel.bin_disjoint_pairs(half(0), lists.second.map(|_| half(1)), factor, &mut self.bins);
        true
    }

    fn drain(&mut self, coefficient: i64, partial: &mut Partial) {
        if self.room < MAX_LOAD {
            self.flush();
        }
        for (bin, total) in self.totals.iter_mut().enumerate().filter(|(_, total)| **total != 0) {
            partial.add_box(
                bin / self.span,
                bin % self.span,
                BigInt::from(std::mem::take(total)) * coefficient,
            );
        }
    }
}

/// The values that each side of a pair's reach can take.
#[derive(Clone, Copy)]
struct Range4 {
    low: [usize; 4],
    len: [usize; 4],
}

impl Range4 {
    fn of(first: &Groups, second: &Groups) -> Self {
        let bounds = |groups: &Groups| {
            groups.iter().fold(([u8::MAX; 4], [0; 4]), |(low, high), (reach, _)| {
                let sides = reach.0.to_le_bytes();
                (
                    std::array::from_fn(|i| low[i].min(sides[i])),
                    std::array::from_fn(|i| high[i].max(sides[i])),
                )
            })
        };
        let ((a_low, a_high), (b_low, b_high)) = (bounds(first), bounds(second));
        let low: [usize; 4] = std::array::from_fn(|i| a_low[i].max(b_low[i]).into());
        Self { low, len: std::array::from_fn(|i| usize::from(a_high[i].max(b_high[i])) + 1 - low[i]) }
    }

    fn volume(self) -> usize {
        self.len.iter().product()
    }
}

#[derive(Default)]
struct Cumulative {
    /// For each half, its weight within each reach, at `[left][right][down][up]`.
    within: [Vec<i64>; 2],
    /// Pairs by exact width and by bounds on down and up, at `[width][down][up]`.
    by_width: Vec<i64>,
}

/// Bins all pairs in time proportional to the volume of `range`.
///
/// The pairs within a reach are the product of the halves' weights within it, and differences
/// along the four sides recover the pairs with exactly that reach. Every intermediate is a sum of at
/// most four counts of pairs, within the load that the bins were checked for, except the sums over
/// one width. Those may wrap, but only as two's complement arithmetic whose result is such a count.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn by_cumulative_sums(
    buffers: &mut Cumulative,
    range: Range4,
    first: &Groups,
    second: Option<&Groups>,
    factor: i32,
    bins: &mut Bins,
) {
    let [lefts, rights, downs, ups] = range.len;
    let plane = downs * ups;
    for (groups, within) in [Some(first), second].into_iter().flatten().zip(&mut buffers.within) {
        within.clear();
        within.resize(range.volume(), 0);
        for (reach, weight) in groups.iter() {
            let [left, right, down, up]: [usize; 4] =
                std::array::from_fn(|i| reach.each()[i].saturating_sub(range.low[i]));
            let row = (left * rights + right) * plane + down * ups;
            within[row + up..row + ups].iter_mut().for_each(|cell| *cell += weight as i64);
        }
        for (block, step) in [(plane, ups), (rights * plane, plane), (range.volume(), rights * plane)] {
            for block in within.chunks_exact_mut(block) {
                for start in (step..block.len()).step_by(step) {
                    let (before, after) = block.split_at_mut(start);
                    after[..step]
                        .iter_mut()
                        .zip(&before[start - step..])
                        .for_each(|(cell, previous)| *cell += previous);
                }
            }
        }
    }
    let [within_first, within_second] = &buffers.within;
    let within_second = if second.is_some() { within_second } else { within_first };
    let by_width = &mut buffers.by_width;
    by_width.clear();
    by_width.resize((lefts + rights + 1) * plane, 0);
    for (at, (a, b)) in within_first.chunks_exact(plane).zip(within_second.chunks_exact(plane)).enumerate() {
        // In the differences, this plane counts once at its own width, against the next width for
        // each side that can still grow, and once more two widths on if both can.
        let (left, right) = (at / rights, at % rights);
        let growing = usize::from(left + 1 < lefts) + usize::from(right + 1 < rights);
        let (own, later) = by_width[(left + right) * plane..].split_at_mut(plane);
        let (next, after) = later.split_at_mut(plane);
        let [once, twice] = [1, 2].map(|sides| -i64::from(growing >= sides));
        for i in 0..plane {
            let pairs = a[i] * b[i];
            own[i] = own[i].wrapping_add(pairs);
            next[i] = next[i].wrapping_sub((pairs & once) + (pairs & twice));
            after[i] = after[i].wrapping_add(pairs & twice);
        }
    }
    for (width, cells) in by_width.chunks_exact(plane).take(lefts + rights - 1).enumerate() {
        let at =
            |down: usize, up: usize| if down == 0 || up == 0 { 0 } else { cells[(down - 1) * ups + up - 1] };
        for down in 0..downs {
            for up in 0..ups {
                let pairs = at(down + 1, up + 1) - at(down, up + 1) - at(down + 1, up) + at(down, up);
                if pairs != 0 {
                    let (dx, dy) =
                        (range.low[0] + range.low[1] + width, range.low[2] + range.low[3] + down + up);
                    bins.add(dx, dy, i64::from(factor) * pairs);
                }
            }
        }
    }
}
