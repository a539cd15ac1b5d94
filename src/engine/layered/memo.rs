//! Growing the walks a square at a time, and merging those that have the same future. That future
//! depends only on three sets: the squares that are still usable, those that may come next, and those
//! where the walk may end.
//!
//! A square is usable while it is near enough to both of the others for the length that is left. Of
//! next squares that are twins among the usable ones, one stands for all; and futures that differ by an
//! exchange of such twins are made one. So this suits dense graphs, short walks between fixed ends, and
//! tours with few choices; and moves may be one-way.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::extrapolation::{GrowthEnd, Outline};
use super::layers::{Move, Rules};
use super::set::Set;
use super::weight::Change;
use crate::engine::Order;
use crate::engine::fitted::layered::SECONDS_PER_SQUARE_WORD;
use crate::graph::{Adjacency, Instance, Square};
use crate::math::power;

/// The futures multiply until this share of the squares is used, or at the latest this share of the steps.
const PEAK_SHARE: f64 = 0.65;
const LATEST_PEAK_SHARE: f64 = 0.8;
/// They multiply smoothly, so a short window shows their growth.
const GROWTH_WINDOWS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Future<const WORDS: usize> {
    usable: Set<WORDS>,
    next: Set<WORDS>,
    last: Set<WORDS>,
}

impl<const WORDS: usize> Future<WORDS> {
    /// The squares whose roles sort before this one's: the usable first, and of those the last and the next.
    fn ahead_of(&self, square: usize) -> Set<WORDS> {
        match [self.usable, self.last, self.next].map(|set| set.has(square)) {
            [false, ..] => self.usable,
            [true, false, false] => self.last | self.next,
            [true, false, true] => self.last,
            [true, true, false] => self.last & self.next,
            [true, true, true] => Set::EMPTY,
        }
    }

    fn exchange(&mut self, a: usize, b: usize) {
        for set in [&mut self.usable, &mut self.next, &mut self.last] {
            if set.has(a) != set.has(b) {
                *set = *set ^ Set::of([a, b]);
            }
        }
    }
}

pub(super) struct Memo<const WORDS: usize> {
    successors: Vec<Set<WORDS>>,
    predecessors: Vec<Set<WORDS>>,
    /// Each square that has later ones with mostly the same neighbours, and those. They may become twins.
    lookalikes: Vec<(usize, Set<WORDS>)>,
    is_reversible: bool,
    /// Whether a walk must come to a given square, or back to its first.
    has_goal: bool,
    shortest: usize,
    longest: usize,
    starts: Vec<Future<WORDS>>,
    /// The squares that are placed before the first step.
    placed: usize,
}

impl<const WORDS: usize> Memo<WORDS> {
    /// The second order reads the walks backwards, roots a cycle at its last square and not its first,
    /// and keeps apart the walks that have different ends.
    pub fn new(instance: &Instance, lengths: RangeInclusive<usize>, order: Order) -> Self {
        let is_second = order == Order::Second;
        let instance = if is_second {
            instance.reversed()
        } else {
            instance.clone()
        };
        let graph = &instance.graph;
        let sets = |lists: &Adjacency| -> Vec<Set<WORDS>> {
            graph
                .squares()
                .map(|square| Set::of(lists[square].iter().map(|&other| other.into())))
                .collect()
        };
        let successors = sets(&graph.successors);
        let predecessors = sets(&graph.predecessors);
        let all = Set::of(0..graph.len());
        let cycles_from = |root: usize| {
            let usable = if is_second {
                Set::of(0..root)
            } else {
                Set::of(root + 1..graph.len())
            };
            Future {
                usable,
                next: successors[root] & usable,
                last: predecessors[root] & usable,
            }
        };
        let walks_to = |last: Set<WORDS>| match instance.start.map(usize::from) {
            Some(start) => Future {
                usable: all.without(start),
                next: successors[start],
                last: last.without(start),
            },
            None => Future {
                usable: all,
                next: all,
                last,
            },
        };
        let only = |end: Square| Set::of([end.into()]);
        let starts = match instance.end {
            _ if instance.closed => (0..graph.len()).map(cycles_from).collect(),
            Some(end) => vec![walks_to(only(end))],
            None if is_second => graph.squares().map(only).map(walks_to).collect(),
            None => vec![walks_to(all)],
        };
        let least = if instance.closed { 3 } else { 2 };
        Self {
            is_reversible: instance.is_reversible,
            has_goal: instance.closed || instance.start.is_some() && instance.end.is_some(),
            shortest: least.max(*lengths.start()),
            longest: *lengths.end(),
            placed: usize::from(instance.closed || instance.start.is_some()),
            starts,
            lookalikes: lookalikes(&successors),
            successors,
            predecessors,
        }
    }

    /// Whether exchanging two squares keeps the moves among the usable ones.
    fn are_twins(&self, usable: Set<WORDS>, a: usize, b: usize) -> bool {
        let others = usable.without(a).without(b);
        let agree = |neighbours: &[Set<WORDS>]| (neighbours[a] ^ neighbours[b]) & others == Set::EMPTY;
        agree(&self.successors)
            && (self.is_reversible
                || agree(&self.predecessors) && self.successors[a].has(b) == self.successors[b].has(a))
    }

    /// A future with as many walks, in which twins have their roles in order. A square that is not usable
    /// may take over from its twin. The pairs that it compares are added to `comparisons`.
    fn sorted(&self, mut future: Future<WORDS>, comparisons: &mut usize) -> Future<WORDS> {
        for &(square, later) in &self.lookalikes {
            (later & future.ahead_of(square)).for_each(|other| {
                *comparisons += 1;
                if future.ahead_of(square).has(other) && self.are_twins(future.usable, square, other) {
                    future.exchange(square, other);
                }
            });
        }
        future
    }

    /// The squares that some way from a next square to a last one, of at most `left` squares, passes.
    fn within_reach(&self, future: &Future<WORDS>, left: usize) -> Set<WORDS> {
        // The squares from which the walk can end within 0, 1, 2, ... moves.
        let mut can_end: SmallVec<[Set<WORDS>; 16]> = SmallVec::from_elem(future.last, 1);
        let mut reached = future.last;
        let mut newest = future.last;
        while can_end.len() < left && reached != future.usable && newest != Set::EMPTY {
            newest = newest.spread(&self.predecessors) & (future.usable ^ reached);
            reached = reached | newest;
            can_end.push(reached);
        }
        // No walk goes on from the only square where it may end.
        let passable = if future.last.none_one_or_more() == 1 {
            future.usable ^ future.last
        } else {
            future.usable
        };
        let mut kept = Set::EMPTY;
        let mut arrivals = future.next;
        for moves_left in (0..left).rev() {
            arrivals = arrivals & can_end[moves_left.min(can_end.len() - 1)] & (future.usable ^ kept);
            kept = kept | arrivals;
            if arrivals == Set::EMPTY || kept == reached {
                break;
            }
            arrivals = (arrivals & passable).spread(&self.successors);
        }
        kept
    }

    /// The same future with only the squares that it can use, for a walk that has so many; or none if it
    /// has no walk.
    fn trimmed(&self, future: Future<WORDS>, length: usize) -> Option<Future<WORDS>> {
        let reachable = self.within_reach(&future, self.longest - length);
        let mut usable = reachable;
        // A square with one way in and out can only end the walk, and only one square can do that.
        let mut dead_ends = 0_usize;
        if self.is_reversible {
            reachable.for_each(|square| {
                if (self.successors[square] & usable).none_one_or_more()
                    + usize::from(future.next.has(square))
                    < 2
                {
                    if future.last.has(square) {
                        dead_ends += 1
                    } else {
                        usable = usable.without(square)
                    }
                }
            });
        }
        let trimmed = Future {
            usable,
            next: future.next & usable,
            last: future.last & usable,
        };
        let is_long_enough = length + usable.len() - dead_ends.saturating_sub(1) >= self.shortest;
        (is_long_enough && trimmed.next != Set::EMPTY && trimmed.last != Set::EMPTY).then_some(trimmed)
    }
}

fn lookalikes<const WORDS: usize>(successors: &[Set<WORDS>]) -> Vec<(usize, Set<WORDS>)> {
    let are_alike = |a: usize, b: usize| {
        let differing = (successors[a] ^ successors[b]).without(a).without(b);
        differing.len() <= (successors[a] & successors[b]).len()
    };
    let later =
        |square: usize| Set::of((square + 1..successors.len()).filter(|&other| are_alike(square, other)));
    (0..successors.len())
        .map(|square| (square, later(square)))
        .filter(|&(_, later)| later != Set::EMPTY)
        .collect()
}

impl<const WORDS: usize> Rules for Memo<WORDS> {
    type State = Future<WORDS>;

    fn starts(&self) -> (Vec<Self::State>, usize) {
        (self.starts.clone(), self.placed)
    }

    fn outline(&self) -> Outline {
        let steps = self.longest - self.placed;
        // In the second half, ever fewer squares are usable, and so ever more futures are the same.
        let share = |step: usize| power((2.0 * (steps - step) as f64 / steps as f64).min(1.0), 2);
        // Short walks that may end anywhere spread for longer.
        let squares = if self.has_goal {
            steps
        } else {
            self.successors.len()
        };
        Outline {
            shape: (0..steps).map(share).collect(),
            windows: GROWTH_WINDOWS,
            growth_end: GrowthEnd::AtStep(
                (PEAK_SHARE * squares as f64).min(LATEST_PEAK_SHARE * steps as f64),
            ),
        }
    }

    fn moves(
        &self,
        _: usize,
        future: &Self::State,
        length: usize,
        mut visit: impl FnMut(Move<Self::State>),
    ) -> f64 {
        let mut comparisons = 0;
        let mut trims = 0;
        // The first of each class of twins, and its size.
        let mut classes: SmallVec<[(usize, u32); 32]> = SmallVec::new();
        future.next.for_each(|square| {
            let mut is_like = |first: usize| {
                comparisons += 1;
                future.last.has(first) == future.last.has(square)
                    && self.are_twins(future.usable, first, square)
            };
            match classes.iter_mut().find(|(first, _)| is_like(*first)) {
                Some((_, size)) => *size += 1,
                None => classes.push((square, 1)),
            }
        });
        let length = length + 1;
        for (square, ways) in classes {
            let change = Change {
                added: 1,
                longest: u16::MAX,
                ways,
            };
            if future.last.has(square) && length >= self.shortest {
                visit(Move { to: None, change });
            }
            let usable = future.usable.without(square);
            let onward = Future {
                usable,
                next: self.successors[square] & usable,
                last: future.last & usable,
            };
            if length == self.longest {
                continue;
            }
            trims += 1;
            if let Some(trimmed) = self.trimmed(onward, length) {
                visit(Move {
                    to: Some(self.sorted(trimmed, &mut comparisons)),
                    change,
                });
            }
        }
        let squares_looked_at = trims * (self.successors.len() + self.lookalikes.len()) + comparisons;
        SECONDS_PER_SQUARE_WORD * (squares_looked_at * WORDS.div_ceil(2)) as f64
    }
}
