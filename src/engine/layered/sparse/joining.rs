//! Whether a state's fragments can still be joined up, and in how few edges, by the distances over the squares that remain.

use super::super::fragments::{Fragments, bits};
use super::Sweep;
use crate::engine::mates::{ANCHORED, is_open};
use crate::math::ones;

/// How the slots can be joined, over the squares that remain.
pub(super) struct Routes {
    /// The fewest moves from each slot to each.
    distances: Vec<u16>,
    /// For each slot, a bit for each other that it can get to.
    reached: Vec<u64>,
}

impl Sweep {
    /// A distance of the longest walk's squares stands for any that is no less.
    fn routes(&self, time: usize) -> &Routes {
        let step = &self.steps[time];
        step.routes.get_or_init(|| {
            let longest = self.short_limit.unwrap_or(self.graph.len()) as u16;
            let mut routes = Routes {
                distances: vec![longest; self.slots * self.slots],
                reached: vec![0; self.slots],
            };
            let held = || {
                step.frontier
                    .iter()
                    .enumerate()
                    .filter_map(|(slot, square)| Some((slot, (*square)?)))
            };
            for (from, source) in held() {
                let may_land =
                    |square: u16, before: u16| self.times[usize::from(square)] > time && before + 1 < longest;
                let distances = self.graph.successors.distances_where(&[source], may_land);
                for (to, target) in held() {
                    let distance = distances[usize::from(target)].min(longest);
                    routes.distances[from * self.slots + to] = distance;
                    routes.reached[from] |= u64::from(to != from && distance < longest) << to;
                }
            }
            routes
        })
    }

    /// Whether every head can get to another fragment's tail, and every tail be got to. Where the walk may still
    /// end, one head is excused, and where it may still start, one tail.
    pub(super) fn can_be_joined<const SLOTS: usize>(
        &self,
        time: usize,
        fragments: &Fragments<SLOTS>,
    ) -> bool {
        let Fragments { slots, tails } = *fragments;
        let heads = bits(&slots, is_open) & !tails;
        let anchored = bits(&slots, |code| code == ANCHORED);
        let reached = &self.routes(time).reached;
        let mut stranded_heads = 0;
        let mut stranded_tails = tails;
        for head in ones(heads) {
            let others = reached[head] & fragments.partners::<true>(head, heads | tails, anchored);
            stranded_heads += u32::from(others == 0);
            stranded_tails &= !others;
        }
        let is_free = |ends: u64| u32::from(!self.closed && anchored & ends == 0);
        stranded_heads <= is_free(tails) && stranded_tails.count_ones() <= is_free(heads)
    }

    /// A lower bound on the edges that join the fragments up. Give each open square a radius, so that
    /// no two that may be joined are nearer than their radii together. Then the joins are at least as long
    /// as all the radii, less those of the squares that become ends. Radii are kept doubled.
    pub(super) fn fewest_more_edges<const SLOTS: usize, const DIRECTED: bool>(
        &self,
        time: usize,
        fragments: &Fragments<SLOTS>,
        free_ends: usize,
        longest: usize,
    ) -> usize {
        let open = bits(&fragments.slots, is_open);
        let distances = &self.routes(time).distances;
        let unjoinable = 2 * longest as i32;
        let mut partners = [0; SLOTS];
        let mut radii = [0_i32; SLOTS];
        // The largest radius that the radii of a square's partners leave it.
        let nearest = |slot: usize, partners: u64, radii: &[i32; SLOTS]| {
            let (start, stride) = if DIRECTED && fragments.is_tail(slot) {
                (slot, self.slots)
            } else {
                (slot * self.slots, 1)
            };
            let mut least = unjoinable - radii[slot];
            for other in ones(partners) {
                least = least.min(2 * i32::from(distances[start + other * stride]) - radii[other % SLOTS]);
            }
            least
        };
        let anchored = bits(&fragments.slots, |code| code == ANCHORED);
        for slot in ones(open) {
            partners[slot] = fragments.partners::<DIRECTED>(slot, open, anchored);
            radii[slot] = nearest(slot, partners[slot], &[0; SLOTS]) / 2;
        }
        for slot in ones(open) {
            radii[slot] = nearest(slot, partners[slot], &radii);
        }
        let mut sum: i32 = radii.iter().sum();
        for _ in 0..free_ends {
            sum -= radii.iter_mut().max().map_or(0, std::mem::take);
        }
        (sum as usize).div_ceil(2)
    }
}
