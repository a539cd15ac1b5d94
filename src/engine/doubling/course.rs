//! Where a search for half-walks goes, and the table that keeps it out of dead ends.

use std::collections::VecDeque;

use crate::graph::{Adjacency, Square};

pub(super) struct Course<'a> {
    pub start: Square,
    pub moves: usize,
    /// The moves, and the same moves taken back.
    pub steps: [&'a Adjacency; 2],
    /// Where the search may stop.
    pub lasts: Vec<Square>,
    /// Where it may not land.
    pub barred: Vec<Square>,
    /// No square is fewer moves from the start.
    pub distances: Vec<u16>,
}

/// What a half-walk must still do, a bit each: to visit each required square, and perhaps one of some others.
pub(super) struct Demands {
    pub all: u16,
    /// The demands that each square does not meet.
    pub leaves: Vec<u16>,
    /// For each set of demands and each square, at least how many moves it takes to meet them after landing there.
    pub fewest: Vec<u8>,
}

impl Demands {
    /// The row of `fewest` for a set of demands.
    #[inline(always)]
    pub fn fewest_for(&self, demands: u16) -> &[u8] {
        &self.fewest[usize::from(demands) * self.leaves.len()..][..self.leaves.len()]
    }
}

impl Course<'_> {
    /// The search for the fewest moves is breadth-first, backwards from having met every demand on a square
    /// where the half may end. It ignores self-avoidance.
    pub fn demands(&self, required: &[Square], one_of: Option<&[Square]>) -> Demands {
        let squares = self.distances.len();
        let mut leaves = vec![u16::MAX; squares];
        let mut all = 0;
        for (bit, meeting) in required.chunks(1).chain(one_of).enumerate() {
            meeting
                .iter()
                .for_each(|&square| leaves[usize::from(square)] = !(1 << bit));
            all |= 1 << bit;
        }
        let mut fewest = vec![u8::MAX; (usize::from(all) + 1) * squares];
        let meets = |square: Square| !leaves[usize::from(square)] & all;
        let mut queue = VecDeque::new();
        for &last in &self.lasts {
            fewest[usize::from(last)] = 0;
            queue.extend((meets(last) != 0 || self.lasts.len() < squares).then_some((0, last, 0)));
        }
        while let Some((demands, square, moves)) = queue.pop_front() {
            for &from in &self.steps[1][square] {
                if usize::from(self.distances[usize::from(from)]) + usize::from(moves) >= self.moves {
                    continue;
                }
                for before in [demands, demands | meets(square)] {
                    let known = &mut fewest[usize::from(before) * squares + usize::from(from)];
                    if *known == u8::MAX && before & meets(from) == 0 {
                        *known = moves + 1;
                        queue.push_back((before, from, moves + 1));
                    }
                }
            }
        }
        // Landing leaves a subset of the demands, whose row this loop has not reached yet.
        for (demands, square) in (0..=all)
            .rev()
            .flat_map(|d| (0..squares).map(move |square| (d, square)))
        {
            let left = demands & leaves[square];
            fewest[usize::from(demands) * squares + square] = fewest[usize::from(left) * squares + square];
        }
        Demands { all, leaves, fewest }
    }
}
