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
    /// No square is fewer moves from the start.
    pub distances: Vec<u16>,
}

impl Course<'_> {
    /// The fewest further moves that meet a set of demands after landing on a square, at `demands * squares + square`.
    /// A demand is a bit, and `leaves` has those that each square does not meet.
    ///
    /// It is a breadth-first search backwards from having met every demand on a square where the half may end,
    /// and ignores self-avoidance.
    pub fn fewest_moves(&self, leaves: &[u16], all_demands: u16) -> Vec<u8> {
        let squares = leaves.len();
        let mut fewest = vec![u8::MAX; (usize::from(all_demands) + 1) * squares];
        let meets = |square: Square| !leaves[usize::from(square)] & all_demands;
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
        for (demands, square) in (0..=all_demands)
            .rev()
            .flat_map(|d| (0..squares).map(move |square| (d, square)))
        {
            let left = demands & leaves[square];
            fewest[usize::from(demands) * squares + square] = fewest[usize::from(left) * squares + square];
        }
        fewest
    }
}
