//! The kernels in plain loops: for any processor, and the reference for the vector forms.

use super::blocks::{Row, bin_pairs};
use super::{Bins, Blocks, Grouped, Groups, LANES, Scratch};
use crate::engine::doubling::list::{Entry, Lists, Sides};
use crate::engine::doubling::set::Mask;

pub(super) fn load(list: Grouped<'_>, shared: u64, blocks: &mut Blocks) {
    blocks.fill(list, shared);
}

pub(super) fn colliding_weight(lists: Lists<'_, Mask, ()>, _: u64, _: &mut Scratch) -> u64 {
    let meeting = |a: &Entry<Mask, ()>, list: &[Entry<Mask, ()>]| -> u64 {
        list.iter()
            .map(|b| if a.set.0 & b.set.0 != 0 { b.weight } else { 0 })
            .sum()
    };
    let partners = |(at, a)| match lists.second {
        Some(second) => meeting(a, second),
        None => 2 * meeting(a, &lists.first[..at]) + meeting(a, &lists.first[at..=at]),
    };
    lists
        .first
        .iter()
        .enumerate()
        .map(|(at, a)| a.weight * partners((at, a)))
        .sum()
}

pub(super) fn bin_all_pairs(first: &Groups, second: Option<&Groups>, factor: i32, bins: &mut Bins) {
    bin_groups(first, second, factor, bins, Bins::slots);
}

#[inline(always)]
pub(super) fn bin_groups(
    first: &Groups,
    second: Option<&Groups>,
    factor: i32,
    bins: &mut Bins,
    slots_of: impl Fn(&Bins, Sides, &[u32; LANES]) -> [u32; LANES],
) {
    let (other, orders) = second.map_or((first, 2), |second| (second, 1));
    for (g, (reach, weight)) in first.iter().enumerate() {
        let weight = i64::from(factor) * weight as i64;
        if second.is_none() {
            let [left, right, down, up] = reach.each();
            bins.add(left + right, down + up, weight * first.weights[g] as i64);
        }
        for at in (if second.is_some() { 0 } else { g + 1 }..other.len()).step_by(LANES) {
            let padded = "groups are padded";
            let weights: &[u64; LANES] = other.weights[at..].first_chunk().expect(padded);
            let reaches = other.reaches[at..].first_chunk().expect(padded);
            bins.scatter(&slots_of(bins, reach, reaches), |lane| {
                orders * weight * weights[lane] as i64
            });
        }
    }
}

pub(super) fn bin_disjoint_pairs(first: &Blocks, second: Option<&Blocks>, factor: i32, bins: &mut Bins) {
    bin_pairs(
        first,
        second,
        factor,
        bins,
        Bins::slots,
        |piece, lane, (rows, _)| {
            let mut pairs = [0; LANES];
            for (entry, row) in piece
                .iter()
                .flat_map(|entry| rows.iter().map(move |row| (entry, row)))
            {
                let Row { low, high, weights } = row;
                for i in 0..LANES {
                    let is_disjoint = low[i] & entry.low[lane] | high[i] & entry.high[lane] == 0;
                    pairs[i] += (u32::from(is_disjoint) * weights[i] * entry.weights[lane]) as i32;
                }
            }
            pairs
        },
    );
}
