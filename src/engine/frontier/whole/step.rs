//! The rules of one step, whatever the weights: which old blocks each new block is the sum of.
//!
//! A removed square of degree two is done. One of degree one takes one more edge. One of degree zero
//! stays unused, or takes two edges. Either way of taking edges links two places.

use rustc_hash::FxHashMap;

use super::OrderedBoard;
use super::transfer::Map;
use crate::engine::frontier::matching::{MAX_POINTS, Rewiring, matchings};
use crate::engine::frontier::places::{Places, extract, members, next_subset, subsets};
use crate::graph::Square;

/// The most old weights that add up to a new one: a term for each pair of places and two more, and in a
/// term fewer matchings than there are points.
pub(super) const MOST_ADDENDS: usize = (MAX_POINTS * (MAX_POINTS + 1) / 2 + 2) * MAX_POINTS;

/// The removal of one square. Its places are that square (place 0), the frontier before and after
/// in order of removal, and last the hub.
pub(super) struct Step {
    hub: Places,
    /// The removed square's remaining neighbours, and the hub.
    neighbours: Places,
    /// Whether the hub had an edge before the sweep, or for cycles both. Once it has both, its mark
    /// among the degree-two places says that the length is odd, if that is kept at all.
    is_started: bool,
    /// That mark, for a path that ends on the removed square; none if no path may.
    ending: Option<Places>,
    /// Whether a path may still end after this step.
    may_end_later: bool,
    /// The places of the frontier before.
    pub before: Places,
    /// The places that can have degree two, before and after.
    deep: [Places; 2],
    /// The squares not yet removed, this one included.
    remaining: usize,
    time: usize,
}

pub(super) fn steps(ordered: &OrderedBoard) -> Vec<Step> {
    let mut removed_neighbours = vec![0; ordered.instance.graph.len()];
    let ends = &ordered.ends;
    ends.starts
        .iter()
        .for_each(|&(start, _)| removed_neighbours[usize::from(start)] = 1);
    let step = |(time, &square): (usize, &Square)| {
        let adjacent = |other: Square| ordered.instance.graph.successors[square].contains(&other);
        let involved = |&other: &Square| {
            other == square || adjacent(other) || removed_neighbours[usize::from(other)] > 0
        };
        let squares: Vec<Square> = ordered.order[time..].iter().copied().filter(involved).collect();
        let hub = 1 << squares.len();
        let places = |test: &dyn Fn(Square, usize) -> bool| {
            let passes =
                |&(_, &square): &(usize, &Square)| test(square, removed_neighbours[usize::from(square)]);
            squares
                .iter()
                .enumerate()
                .filter(passes)
                .fold(hub, |places, (place, _)| places | 1 << place)
        };
        let is_odd = ends.is_odd.as_ref().is_some_and(|odd| odd[usize::from(square)]);
        let can_be_two = if ends.has_deep_hub() { !0 } else { !hub };
        let step = Step {
            hub,
            is_started: ends.are_directed() || ends.closed,
            ending: ends.may_end(square).then_some(if is_odd { hub } else { 0 }),
            may_end_later: ordered.order[time + 1..].iter().any(|&later| ends.may_end(later)),
            neighbours: places(&|other, _| adjacent(other)),
            before: places(&|_, removed| removed > 0),
            deep: [
                places(&|_, removed| removed > 1) & can_be_two,
                places(&|other, removed| removed + usize::from(adjacent(other)) > 1) & can_be_two & !1,
            ],
            remaining: ordered.order.len() - time,
            time,
        };
        ordered.instance.graph.successors[square]
            .iter()
            .for_each(|&other| removed_neighbours[usize::from(other)] += 1);
        step
    };
    ordered.order.iter().enumerate().map(step).collect()
}

/// The blocks of a block set that agree on the touched places. There is one for each way to give the
/// untouched places degree 0 or 2, and those ways come in the same order on every block set of a group.
#[derive(Clone, Copy)]
pub(super) struct Stripe {
    /// The touched places' bits of a block's index.
    fixed: Places,
    /// The other bits of the index, and their value at the next block.
    free: Places,
    current: Places,
    /// The matchings in a block.
    pub cells: usize,
}

impl Stripe {
    /// The index of the next block.
    #[inline(always)]
    pub fn next_block(&mut self) -> usize {
        let index = self.fixed | self.current;
        self.current = next_subset(self.current, self.free);
        index as usize
    }
}

/// One term of a new stripe: an old stripe, rewired.
pub(super) struct Source {
    pub input: usize,
    pub map: &'static Map,
    /// Whether the removed square is on the path.
    pub used: bool,
}

pub(super) struct NewBlockSet {
    /// Its degree-one squares, numbered along the new frontier.
    pub key: Places,
    pub blocks: usize,
    /// Those stripes that have terms.
    pub stripes: Vec<(Stripe, Vec<Source>)>,
}

/// What a step does to one group.
pub(super) struct Program {
    /// The blocks in each stripe: a power of two.
    pub stripe_len: usize,
    /// The old stripes, each after the position of its block set in the group.
    pub inputs: Vec<(usize, Stripe)>,
    pub outputs: Vec<NewBlockSet>,
}

/// A state that a step turns into a whole path.
pub(super) struct Closing {
    pub block: usize,
    /// The steps before this one.
    pub steps: usize,
    /// How many of the remaining squares are used and unused.
    pub used: usize,
    pub unused: usize,
    /// Whether the length is odd, if the sweep keeps that.
    pub is_odd: bool,
}

impl Step {
    pub fn touched(&self) -> Places {
        self.neighbours | 1
    }

    /// The states of a block set whose only fragment this step closes through the hub.
    pub fn closings(&self, ones: Places) -> impl Iterator<Item = Closing> {
        let closes = ones.count_ones() == 2 && ones & !self.touched() == 0;
        let can_be_two = self.deep[0] & !ones;
        let states = subsets(can_be_two)
            .take_while(move |_| closes)
            .filter(|twos| twos & 1 == 0);
        states.filter_map(move |twos| {
            let mark = match (ones & self.hub != 0, twos & self.hub) {
                (true, _) => self.ending?,
                (false, 0) if !self.is_started => return None,
                (false, mark) => mark,
            };
            let used = ((ones | twos | 1) & !self.hub).count_ones() as usize;
            let block = extract(twos, can_be_two) as usize;
            let is_odd = self.is_started && mark != 0;
            Some(Closing {
                block,
                steps: self.time,
                used,
                unused: self.remaining - used,
                is_odd,
            })
        })
    }

    /// The stripes of a block set before (0) or after (1) the step, each after its degree-two places.
    fn stripes(&self, when: usize, ones: Places) -> impl Iterator<Item = (Places, Stripe)> {
        let can_be_two = self.deep[when] & !ones;
        let free = extract(!self.touched(), can_be_two);
        let cells = matchings(ones.count_ones() as usize);
        subsets(can_be_two & self.touched()).map(move |twos| {
            (
                twos,
                Stripe {
                    fixed: extract(twos, can_be_two),
                    free,
                    current: 0,
                    cells,
                },
            )
        })
    }

    /// The program for the block sets with these degree-one places, which agree where untouched.
    pub fn program(&self, group: &[Places]) -> Program {
        let others = group[0] & !self.touched();
        let mut inputs = Vec::new();
        let mut numbers = FxHashMap::default();
        for (block_set, &ones) in group.iter().enumerate() {
            for (twos, stripe) in self.stripes(0, ones) {
                numbers.insert((ones, twos), inputs.len());
                inputs.push((block_set, stripe));
            }
        }
        let terms = |ones: Places, twos: Places| {
            let mut linked = (ones | twos) & self.neighbours;
            if self.is_started {
                let ends_here = ones & self.hub == 0 && self.ending == Some(twos & self.hub);
                linked = linked & !self.hub | if ends_here { self.hub } else { 0 };
            }
            let links = members(linked).flat_map(|a| members((linked | 1) & (a - 1)).map(move |b| a | b));
            let origins = links
                .map(|link| (link, twos & !link, true))
                .chain([(0, twos, false), (0, twos | 1, true)]);
            let term = |(link, old_twos, used)| {
                let old_ones: Places = ones ^ link;
                let input = *numbers.get(&(old_ones, old_twos))?;
                let map = Map::of(Rewiring::of_link(old_ones, link), old_ones.count_ones() as usize)?;
                Some(Source { input, map, used })
            };
            origins.filter_map(term).collect::<Vec<_>>()
        };
        let block_set = |ones: Places| {
            let stripes = self
                .stripes(1, ones)
                .map(|(twos, stripe)| (stripe, terms(ones, twos)));
            let stripes = stripes.filter(|(_, terms)| !terms.is_empty()).collect();
            NewBlockSet {
                key: ones >> 1,
                blocks: 1 << (self.deep[1] & !ones).count_ones(),
                stripes,
            }
        };
        let targets = subsets(self.neighbours)
            .map(|ones| ones | others)
            .filter(|ones| ones.count_ones() % 2 == 0);
        let targets = targets.filter(|ones| self.may_end_later || !self.is_started || ones & self.hub == 0);
        let outputs = targets
            .map(block_set)
            .filter(|block_set| !block_set.stripes.is_empty())
            .collect();
        Program {
            stripe_len: 1 << (self.deep[0] & !others & !self.touched()).count_ones(),
            inputs,
            outputs,
        }
    }
}
