//! The rules of one step, whatever the weights: which old blocks each new block is the sum of.
//!
//! A removed square of degree two is done. One of degree one takes one more edge. One of degree zero
//! stays unused, or takes two edges. Either way of taking edges links two places.

use rustc_hash::FxHashMap;

use super::OrderedBoard;
use super::transfer::{self, Segment};
use crate::board::Square;
use crate::engine::frontier::matching::{Rewiring, matchings};
use crate::engine::frontier::places::{Places, extract, members, next_subset, subsets};

/// The removal of one square. Its places are that square (place 0), the frontier before and after
/// in order of removal, and last the hub.
pub(super) struct Step {
    hub: Places,
    /// The removed square's remaining neighbours, and the hub.
    neighbours: Places,
    /// The places of the frontier before.
    pub before: Places,
    /// The places that can have degree two, before and after.
    deep: [Places; 2],
    /// The squares not yet removed, this one included.
    remaining: usize,
}

pub(super) fn steps(ordered: &OrderedBoard) -> Vec<Step> {
    let mut removed_neighbours = vec![0; ordered.graph.len()];
    let step = |(time, &square): (usize, &Square)| {
        let adjacent = |other: Square| ordered.graph.successors[square].contains(&other);
        let involved = |&other: &Square| {
            other == square || adjacent(other) || removed_neighbours[usize::from(other)] > 0
        };
        let squares: Vec<Square> = ordered.order[time..].iter().copied().filter(involved).collect();
        let hub = 1 << squares.len();
        let places = |test: &dyn Fn(Square, usize) -> bool| {
            let passes =
                |&(_, &square): &(usize, &Square)| test(square, removed_neighbours[usize::from(square)]);
            squares.iter().enumerate().filter(passes).fold(hub, |places, (place, _)| places | 1 << place)
        };
        let step = Step {
            hub,
            neighbours: places(&|other, _| adjacent(other)),
            before: places(&|_, removed| removed > 0),
            deep: [
                places(&|_, removed| removed > 1),
                places(&|other, removed| removed + usize::from(adjacent(other)) > 1) & !1,
            ],
            remaining: ordered.order.len() - time,
        };
        ordered.graph.successors[square]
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
pub(super) struct Term {
    pub input: usize,
    pub map: &'static [Segment],
    /// Whether the removed square is on the path.
    pub used: bool,
}

pub(super) struct NewBlockSet {
    /// Its degree-one squares, numbered along the new frontier.
    pub key: Places,
    pub blocks: usize,
    /// Those stripes that have terms.
    pub stripes: Vec<(Stripe, Vec<Term>)>,
}

/// What a step does to one group.
pub(super) struct Program {
    /// The blocks in each stripe: a power of two.
    pub stripe_len: usize,
    /// The old stripes, each after the position of its block set in the group.
    pub inputs: Vec<(usize, Stripe)>,
    pub outputs: Vec<NewBlockSet>,
}

impl Step {
    pub fn touched(&self) -> Places {
        self.neighbours | 1
    }

    /// The states of a block set whose only fragment this step closes through the hub: for each, its
    /// block, and how many of the remaining squares are used and unused.
    pub fn closings(&self, ones: Places) -> impl Iterator<Item = (usize, usize, usize)> {
        let (closes, can_be_two) =
            (ones.count_ones() == 2 && ones & !self.touched() == 0, self.deep[0] & !ones);
        let states = subsets(can_be_two).take_while(move |_| closes);
        states.filter(move |twos| twos & 1 == 0 && (ones | twos) & self.hub != 0).map(move |twos| {
            let used = ((ones | twos | 1) & !self.hub).count_ones() as usize;
            (extract(twos, can_be_two) as usize, used, self.remaining - used)
        })
    }

    /// The stripes of a block set before (0) or after (1) the step, each after its degree-two places.
    fn stripes(&self, when: usize, ones: Places) -> impl Iterator<Item = (Places, Stripe)> {
        let can_be_two = self.deep[when] & !ones;
        let (free, cells) = (extract(!self.touched(), can_be_two), matchings(ones.count_ones() as usize));
        subsets(can_be_two & self.touched())
            .map(move |twos| (twos, Stripe { fixed: extract(twos, can_be_two), free, current: 0, cells }))
    }

    /// The program for the block sets with these degree-one places, which agree where untouched.
    pub fn program(&self, group: &[Places]) -> Program {
        let others = group[0] & !self.touched();
        let (mut inputs, mut numbers) = (Vec::new(), FxHashMap::default());
        for (block_set, &ones) in group.iter().enumerate() {
            for (twos, stripe) in self.stripes(0, ones) {
                numbers.insert((ones, twos), inputs.len());
                inputs.push((block_set, stripe));
            }
        }
        let terms = |ones: Places, twos: Places| {
            let linked = (ones | twos) & self.neighbours;
            let links = members(linked).flat_map(|a| members((linked | 1) & (a - 1)).map(move |b| a | b));
            let origins =
                links.map(|link| (link, twos & !link, true)).chain([(0, twos, false), (0, twos | 1, true)]);
            let term = |(link, old_twos, used)| {
                let old_ones: Places = ones ^ link;
                let input = *numbers.get(&(old_ones, old_twos))?;
                let map = transfer::map(Rewiring::of_link(old_ones, link), old_ones.count_ones() as usize);
                (!map.is_empty()).then_some(Term { input, map, used })
            };
            origins.filter_map(term).collect::<Vec<_>>()
        };
        let block_set = |ones: Places| {
            let stripes = self.stripes(1, ones).map(|(twos, stripe)| (stripe, terms(ones, twos)));
            let stripes = stripes.filter(|(_, terms)| !terms.is_empty()).collect();
            NewBlockSet { key: ones >> 1, blocks: 1 << (self.deep[1] & !ones).count_ones(), stripes }
        };
        let targets =
            subsets(self.neighbours).map(|ones| ones | others).filter(|ones| ones.count_ones() % 2 == 0);
        let outputs = targets.map(block_set).filter(|block_set| !block_set.stripes.is_empty()).collect();
        Program { stripe_len: 1 << (self.deep[0] & !others & !self.touched()).count_ones(), inputs, outputs }
    }
}
