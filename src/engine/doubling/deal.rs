//! Dealing a list out to its children.

use derive_where::derive_where;
use multiversion::multiversion;

use super::list::{Entry, Reach, Weight};
use super::set::{Mask, SquareSet};
use crate::math::proved;

/// The children of one list: for each rank, the entries that hold it, cut down to earlier ranks.
#[derive_where(Default)]
pub(super) struct Children<S, R, W = u64> {
    pub by_rank: Vec<Vec<Entry<S, R, W>>>,
    /// For each square of the current entry, the weight already seen below that node of the trie.
    pending: Vec<W>,
}

impl<S: SquareSet, R: Reach, W: Weight> Children<S, R, W> {
    pub fn make_room(&mut self, ranks: usize) {
        if self.by_rank.len() < ranks {
            self.by_rank.resize(ranks, Vec::new());
            self.pending.resize(ranks, W::ZERO);
        }
    }

    /// Gives a long list's children about the room that they will need, which spares copying them as they grow.
    fn reserve(&mut self, list: &[Entry<S, R, W>], floor: usize) {
        const LONG_LIST: usize = 1 << 18;
        const STRIDE: usize = 251;
        const SPARE: usize = STRIDE / 8;
        if list.len() < LONG_LIST {
            return;
        }
        let mut nodes = vec![0; self.by_rank.len()];
        for pair in list.windows(2).step_by(STRIDE) {
            let [entry, next] = [pair[0], pair[1]];
            let next = if next.reach == entry.reach {
                next.set
            } else {
                S::EMPTY
            };
            let last_shared = entry.set.common_prefix(next).ranks().next();
            let completed = entry
                .set
                .ranks()
                .take_while(|&rank| rank >= floor && Some(rank) != last_shared);
            completed.for_each(|rank| nodes[rank] += 1);
        }
        for (child, nodes) in self.by_rank.iter_mut().zip(nodes) {
            child.reserve_exact(nodes * (STRIDE + SPARE));
        }
    }
}

/// Deals out the children of ranks from `floor` on.
///
/// A child's entries are the nodes of the list's trie that bear its rank, each with the weight of
/// its subtree. A node is complete when the next entry leaves it, so one pass finds them all, in
/// sorted order and already merged. Time: one step for each node.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn deal<S: SquareSet, R: Reach, W: Weight>(
    list: &[Entry<S, R, W>],
    floor: usize,
    children: &mut Children<S, R, W>,
) {
    children.reserve(list, floor);
    let by_rank = &mut children.by_rank[..];
    let pending = &mut children.pending[..by_rank.len()];
    for (i, entry) in list.iter().enumerate() {
        let reach = entry.reach;
        let mut set = entry.set;
        let mut weight = entry.weight;
        let next = list.get(i + 1).unwrap_or(entry);
        let goes_on = next.reach == reach && i + 1 < list.len();
        let shared = set.common_prefix(std::hint::select_unpredictable(goes_on, next.set, S::EMPTY));
        while set != S::EMPTY {
            let (rank, rest) = set.split_last();
            if rank < floor {
                break;
            }
            if set == shared {
                pending[rank] = pending[rank] + weight;
                break;
            }
            weight = weight + std::mem::replace(&mut pending[rank], W::ZERO);
            by_rank[rank].push(Entry {
                reach,
                set: rest,
                weight,
            });
            set = rest;
        }
    }
}

/// [`deal`] for masks, seen through `shared`, without a mispredicted branch for each entry.
///
/// One loop writes down the nodes that each entry completes; it always writes three, and keeps as
/// many as there are. A second loop, over the nodes alone, passes the weights up and deals.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn deal_masks<R: Reach>(
    list: &[Entry<Mask, R>],
    shared: u64,
    floor: usize,
    children: &mut Children<Mask, R>,
) {
    const BATCH: usize = 128;
    let blank = Entry {
        reach: R::default(),
        set: Mask::EMPTY,
        weight: 0,
    };
    let mut nodes = [blank; 2 * BATCH];
    let mut len = 0;
    children.reserve(list, floor);
    let by_rank = children
        .by_rank
        .first_chunk_mut::<64>()
        .expect("there is room for every rank");
    let dealt = u64::MAX >> floor;
    // By bit; the last is the root's.
    let mut pending = [0_u64; 65];
    let mut deal_nodes = |nodes: &[Entry<Mask, R>]| {
        let mut deal_one = |set: u64, node: &Entry<Mask, R>| {
            let bit = set.trailing_zeros() as usize % 64;
            let rest = set & set.wrapping_sub(1);
            // Weights count half-walks that a search has made, a few dozen at most in a step, so they fit 64 bits.
            let weight = proved::sum(node.weight, std::mem::take(&mut pending[bit]));
            let parent = &mut pending[rest.trailing_zeros() as usize];
            *parent = proved::sum(*parent, weight);
            by_rank[63 - bit].push(Entry {
                reach: node.reach,
                set: Mask(rest),
                weight,
            });
        };
        // A load may wait for the addresses of all earlier stores, so four sets are read ahead.
        let (fours, rest) = nodes.as_chunks::<4>();
        for [a, b, c, d] in fours {
            let sets = [a.set.0, b.set.0, c.set.0, d.set.0];
            deal_one(sets[0], a);
            deal_one(sets[1], b);
            deal_one(sets[2], c);
            deal_one(sets[3], d);
        }
        rest.iter().for_each(|node| deal_one(node.set.0, node));
    };
    for (i, entry) in list.iter().enumerate() {
        let next = list.get(i + 1).unwrap_or(&blank);
        let mut set = entry.set.0 & shared;
        let difference =
            std::hint::select_unpredictable(next.reach == entry.reach, set ^ next.set.0 & shared, set);
        // An entry always completes its own node, even if the next is the same.
        let completed =
            (set & dealt & u64::MAX >> (difference | set & set.wrapping_neg() | 1).leading_zeros())
                .count_ones() as usize;
        let room = &mut nodes[len % BATCH..][..BATCH];
        for (step, node) in room[..3].iter_mut().enumerate() {
            *node = Entry {
                reach: entry.reach,
                set: Mask(set),
                weight: if step == 0 { entry.weight } else { 0 },
            };
            set &= set.wrapping_sub(1);
        }
        for node in room.iter_mut().take(completed).skip(3) {
            *node = Entry {
                reach: entry.reach,
                set: Mask(set),
                weight: 0,
            };
            set &= set.wrapping_sub(1);
        }
        len += completed;
        if len >= BATCH {
            deal_nodes(&nodes[..std::mem::take(&mut len)]);
        }
    }
    deal_nodes(&nodes[..len]);
}
