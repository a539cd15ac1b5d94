//! Simplifying an instance before anything is counted: which squares its walks can use, and how those
//! fall into components.

use super::{Adjacency, Instance, Square, UNREACHABLE};

impl Instance {
    /// The connected sets of squares that hold every walk of 2 to `longest` squares, each sorted.
    pub fn components(&self, longest: usize) -> Vec<Vec<Square>> {
        let mut unseen = self.usable_squares(longest);
        let mut components = Vec::new();
        for root in self.graph.squares() {
            let mut component = Vec::new();
            let mut waiting = vec![root];
            while let Some(square) = waiting.pop() {
                if std::mem::take(&mut unseen[usize::from(square)]) {
                    component.push(square);
                    let around = self.graph.successors[square]
                        .iter()
                        .chain(&self.graph.predecessors[square]);
                    waiting.extend(around.filter(|&&other| unseen[usize::from(other)]));
                }
            }
            component.sort_unstable();
            if component.len() > 1 && self.fixed_ends().all(|end| component.contains(&end)) {
                components.push(component);
            }
        }
        components
    }

    /// A square is of no use if it is too far from the fixed ends, or is a dead end that no walk may end on.
    fn usable_squares(&self, longest: usize) -> Vec<bool> {
        let graph = &self.graph;
        if self.start.is_some() && self.start == self.end {
            return vec![false; graph.len()];
        }
        let distances = |moves: &Adjacency, end: Option<Square>| match end {
            Some(end) => moves.distances(&[end]),
            None => vec![0; graph.len()],
        };
        let from_start = distances(&graph.successors, self.start);
        let to_end = distances(&graph.predecessors, self.end);
        let is_near = |(&before, &after): (&u16, &u16)| {
            before != UNREACHABLE
                && after != UNREACHABLE
                && usize::from(before) + usize::from(after) < longest
        };
        let mut usable: Vec<bool> = from_start.iter().zip(&to_end).map(is_near).collect();
        if !self.is_reversible || !(self.closed || self.fixed_ends().count() == 2) {
            return usable;
        }
        let mut suspects: Vec<Square> = graph.squares().collect();
        while let Some(square) = suspects.pop() {
            let neighbours = &graph.successors[square];
            let is_dead_end = neighbours
                .iter()
                .filter(|&&other| usable[usize::from(other)])
                .nth(1)
                .is_none();
            if usable[usize::from(square)] && is_dead_end && self.fixed_ends().all(|end| end != square) {
                usable[usize::from(square)] = false;
                suspects.extend(neighbours);
            }
        }
        usable
    }
}
