//! Folded lists. A stem's list has one half-walk for each class, and its images under the stem's group add up to `scale`
//! times the whole list. A child's list is folded too, with the same scale. It takes each entry once for each square that
//! the entry has in the child's block, turned so that this square is the required one.

use std::ops::Range;

use multiversion::multiversion;

use super::super::fields::{BATCH, Fields, UNRANKED};
use super::super::list::{Entry, Halves, Reach, Weight, cut_and_merge, sort_and_merge};
use super::super::set::SquareSet;
use super::ball::{Ball, Turn};
use super::stem::Stem;
use super::tally::{IS_SYMMETRIC, List, Tally};
use crate::engine::Order;
use crate::graph::Square;

/// About so many entries of a long list decide the order of its squares.
const SAMPLED_ENTRIES: usize = 2000;
const UNSEEN_HOLDERS: f64 = 0.1;

/// Tables by square, which are blank between uses.
pub(super) struct Folding {
    /// How many entries of each half hold it.
    holders: Vec<[u32; 2]>,
    /// Its rank in the stem in hand.
    ranks: Vec<u16>,
}

impl Folding {
    pub fn new(squares: usize) -> Self {
        Self {
            holders: vec![[0; 2]; squares],
            ranks: vec![UNRANKED; squares],
        }
    }

    /// Lends `work` the rank of each square in an order.
    #[inline(always)]
    fn with_ranks<V>(&mut self, order: &[Square], work: impl FnOnce(&[u16]) -> V) -> V {
        (0..)
            .zip(order)
            .for_each(|(rank, &square)| self.ranks[usize::from(square)] = rank);
        let value = work(&self.ranks);
        order
            .iter()
            .for_each(|&square| self.ranks[usize::from(square)] = UNRANKED);
        value
    }
}

/// The squares of a stem by rank, and then the origin, which has no rank in any stem.
struct ByRank(Vec<Square>);

impl ByRank {
    fn new(order: &[Square]) -> Self {
        Self([order, &[super::ball::ORIGIN]].concat())
    }

    /// An unused field gives the origin.
    #[inline(always)]
    fn square(&self, rank: usize) -> Square {
        self.0[rank.min(self.0.len() - 1)]
    }
}

/// Turns some entries by a symmetry, and gives their squares other `ranks`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn turn_all<const N: usize, T: Tally>(
    entries: &mut [Entry<Fields<N>, T::Reach, T::Weight>],
    ball: &Ball,
    turn: Turn,
    squares: &ByRank,
    ranks: &[u16],
) {
    let image = ball.images(turn);
    let new_rank = |rank: usize| ranks[usize::from(image(squares.square(rank)))];
    let is_long = entries.len() > squares.0.len();
    let table = Vec::from_iter((0..squares.0.len()).filter(|_| is_long).map(new_rank));
    for batch in entries.chunks_mut(BATCH) {
        let mut sets = [Fields::EMPTY; BATCH];
        let mut longest = 0;
        for (set, entry) in sets.iter_mut().zip(&*batch) {
            *set = entry.set;
            longest = longest.max(set.len());
        }
        if is_long {
            Fields::rank_again(&mut sets, longest, |rank| table[rank.min(table.len() - 1)]);
        } else {
            Fields::rank_again(&mut sets, longest, new_rank);
        }
        for (entry, set) in batch.iter_mut().zip(sets) {
            *entry = Entry {
                reach: entry.reach.image(turn.symmetry),
                set,
                weight: entry.weight.image(turn.symmetry),
            };
        }
    }
}

/// Cuts a list down to the ranks before `end`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn cut<const N: usize, T: Tally>(stem: &Stem, list: &mut List<N, T>, end: usize) {
    if end == 0 {
        cut_and_merge(list, |_| Fields::EMPTY);
    } else if end < stem.order.len() {
        cut_and_merge(list, |set| set.before(end));
    }
}

/// The whole list of one whose ranks are before `end`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn unfold<const N: usize, T: Tally>(
    folding: &mut Folding,
    ball: &Ball,
    stem: &Stem,
    mut list: List<N, T>,
    scale: u64,
    end: usize,
) -> List<N, T> {
    if stem.group.len() > 1 {
        let squares = ByRank::new(&stem.order[..end]);
        let folded = list.len();
        list.reserve_exact(folded * (stem.group.len() - 1));
        folding.with_ranks(&stem.order[..end], |ranks| {
            for (&turn, start) in stem.group[1..].iter().zip((folded..).step_by(folded)) {
                list.extend_from_within(..folded);
                turn_all::<N, T>(&mut list[start..], ball, turn, &squares, ranks);
            }
        });
        sort_and_merge(&mut list);
    }
    if scale > 1 {
        for entry in &mut list {
            let quotient = entry.weight.divided(scale);
            assert!(quotient.times(scale) == entry.weight, "{IS_SYMMETRIC}");
            entry.weight = quotient;
        }
    }
    list
}

/// For each rank of some blocks, the entries that hold it, cut down to its block and those before it.
///
/// Equal cuts are neighbours in a sorted list. An entry that shares a cut with the next leaves its weight for that one
/// to deal.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn sort_into_blocks<const N: usize, R: Reach, W: Weight>(
    stem: &Stem,
    list: &[Entry<Fields<N>, R, W>],
    blocks: Range<usize>,
) -> Vec<Vec<Entry<Fields<N>, R, W>>> {
    let ranks = stem.ranks(blocks);
    let mut by_rank = vec![Vec::new(); ranks.len()];
    let block_starts = stem.block_start_of_ranks();
    let block_start = |rank: usize| block_starts.get(rank).map_or(usize::MAX, |&start| start.into());
    let mut pending = vec![W::ZERO; Fields::<N>::CAPACITY + 1];
    for (at, entry) in list.iter().enumerate().filter(|_| !ranks.is_empty()) {
        let next = list.get(at + 1).filter(|next| next.reach == entry.reach);
        let next = next.map_or(Fields::EMPTY, |next| next.set);
        let common = entry.set.common_len(&next);
        let mut weight = entry.weight;
        let mut len = entry.set.len();
        while len > 0 && entry.set.rank(len - 1) >= ranks.start {
            let start = block_start(entry.set.rank(len - 1));
            if len <= common && (len == Fields::<N>::CAPACITY || block_start(next.rank(len)) != start) {
                pending[len] = pending[len] + weight;
                break;
            }
            weight = weight + std::mem::replace(&mut pending[len], W::ZERO);
            let cut = Entry {
                reach: entry.reach,
                set: entry.set.first(len),
                weight,
            };
            while len > 0 && entry.set.rank(len - 1) >= start {
                len -= 1;
                by_rank[entry.set.rank(len) - ranks.start].push(cut);
            }
        }
    }
    by_rank
}

/// The lists of a block's child, from the entries that hold each square of the block. It ranks the child's squares by
/// how often pairs share them.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn gather<const N: usize, T: Tally>(
    folding: &mut Folding,
    ball: &Ball,
    stem: &Stem,
    block: usize,
    holding: Halves<Vec<List<N, T>>>,
    child: &mut Stem,
) -> Halves<List<N, T>> {
    let turns = stem.turns_to_leader(ball, block);
    let squares = ByRank::new(&stem.order[..stem.ranks(0..block + 1).end]);
    // In a sample, a square that is not seen may still be held.
    let strides = holding.map(|lists| {
        let entries: usize = lists.iter().map(Vec::len).sum();
        1 + entries / (SAMPLED_ENTRIES + squares.0.len())
    });
    for (half, (lists, &stride)) in holding.iter().zip(strides.iter()).enumerate() {
        for (list, &turn) in lists.iter().zip(&turns).filter(|(list, _)| !list.is_empty()) {
            let image = ball.images(turn);
            for set in list.iter().step_by(stride).map(|entry| entry.set) {
                for earlier in 0..set.len() {
                    folding.holders[usize::from(image(squares.square(set.rank(earlier))))][half] += 1;
                }
            }
        }
    }
    let unseen = strides
        .both()
        .map(|&stride| if stride > 1 { UNSEEN_HOLDERS } else { 0.0 });
    let holders = &folding.holders;
    let may_be_shared = |&square: &Square| holders[usize::from(square)] != [0; 2] || !unseen.contains(&0.0);
    let held = stem
        .squares_of_child(block)
        .map(|squares| Vec::from_iter(squares.iter().copied().filter(may_be_shared)));
    let shared = |orbit: &[Square]| {
        let mean = |half: usize| {
            let sum: u32 = orbit
                .iter()
                .map(|&square| holders[usize::from(square)][half])
                .sum();
            unseen[half] + f64::from(sum) / orbit.len() as f64
        };
        Some(mean(0) * mean(usize::from(!ball.twin))).filter(|&pairs| pairs > 0.0)
    };
    child.rank(ball, [&held[0], &held[1]], Order::First, shared);
    for &square in held.iter().flatten().chain(child.required.last()) {
        folding.holders[usize::from(square)] = [0; 2];
    }
    folding.with_ranks(&child.order, |ranks| {
        holding.into_map(|lists| {
            let mut gathered = Vec::with_capacity(lists.iter().map(Vec::len).sum());
            for (list, &turn) in lists.into_iter().zip(&turns).filter(|(list, _)| !list.is_empty()) {
                let start = gathered.len();
                gathered.extend(list);
                turn_all::<N, T>(&mut gathered[start..], ball, turn, &squares, ranks);
            }
            sort_and_merge(&mut gathered);
            gathered
        })
    })
}
