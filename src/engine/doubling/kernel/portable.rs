//! The kernels in plain loops: for any processor, and the reference for the vector forms.

use super::{Bins, Grouped, Groups, Lanes, Scratch};
use crate::engine::doubling::list::{Entry, Lists, Reach};
use crate::engine::doubling::set::Mask;

pub(super) fn load<R>(list: &[Entry<Mask, R>], shared: u64, lanes: &mut Lanes) {
    lanes.fill(list, shared, |mask| {
        let (mut left, mut compressed) = (mask & shared, 0);
        while left != 0 {
            let below = shared & ((1 << left.trailing_zeros()) - 1);
            compressed |= 1 << below.count_ones();
            left &= left - 1;
        }
        compressed
    });
}

/// The weight of the entries of `second` in `range` that meet entry `a` of `first`.
fn meeting(first: &Lanes, a: usize, second: &Lanes, range: std::ops::Range<usize>) -> u64 {
    let (low, high) = (first.low[a], first.high[a]);
    let entries =
        second.low[range.clone()].iter().zip(&second.high[range.clone()]).zip(&second.weights[range]);
    entries.map(|((l, h), weight)| if l & low | h & high != 0 { *weight } else { 0 }).sum::<u32>().into()
}

pub(super) fn colliding_weight(lists: Lists<'_, Mask, ()>, _: u64, _: &mut Scratch) -> u64 {
    let meeting = |a: &Entry<Mask, ()>, list: &[Entry<Mask, ()>]| -> u64 {
        list.iter().map(|b| if a.set.0 & b.set.0 != 0 { b.weight } else { 0 }).sum()
    };
    let partners = |(at, a)| match lists.second {
        Some(second) => meeting(a, second),
        None => 2 * meeting(a, &lists.first[..at]) + meeting(a, &lists.first[at..=at]),
    };
    lists.first.iter().enumerate().map(|(at, a)| a.weight * partners((at, a))).sum()
}

/// Calls `weight` for each pair of groups, once for both orders if the halves are the same.
fn bin_groups(
    first: &Groups,
    second: Option<&Groups>,
    factor: i32,
    bins: &mut Bins,
    weight: impl Fn(usize, usize) -> u64,
) {
    for (g, (a, _)) in first.iter().enumerate() {
        for (h, (b, _)) in
            second.unwrap_or(first).iter().enumerate().skip(if second.is_none() { g } else { 0 })
        {
            let orders = if second.is_none() && g != h { 2 } else { 1 };
            bins.add_at(a.join(b), orders * i64::from(factor) * weight(g, h) as i64);
        }
    }
}

pub(super) fn bin_all_pairs(first: &Groups, second: Option<&Groups>, factor: i32, bins: &mut Bins) {
    bin_groups(first, second, factor, bins, |g, h| first.weights[g] * second.unwrap_or(first).weights[h]);
}

pub(super) fn bin_disjoint_pairs(
    first: Grouped<'_>,
    second: Option<Grouped<'_>>,
    factor: i32,
    bins: &mut Bins,
) {
    let ((a_lanes, a_groups), (b_lanes, b_groups)) = (first, second.unwrap_or(first));
    bin_groups(a_groups, second.map(|half| half.1), factor, bins, |g, h| {
        let free = |a| b_groups.weights[h] - meeting(a_lanes, a, b_lanes, b_groups.entries(h));
        a_groups.entries(g).map(|a| u64::from(a_lanes.weights[a]) * free(a)).sum()
    });
}
