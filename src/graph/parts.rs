//! Simplifying an instance before anything is counted: which squares its walks can use, how those fall
//! into components, and how long a walk can be.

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

    /// A proved bound on the squares in a walk. It is at least 1.
    pub fn longest_walk(&self) -> usize {
        let components = self.components(usize::MAX);
        let bound = |component: &Vec<Square>| {
            if component.len() == self.graph.len() {
                self.bound_if_connected()
            } else {
                self.restricted(component).bound_if_connected()
            }
        };
        components.iter().map(bound).max().unwrap_or(1).max(1)
    }

    fn bound_if_connected(&self) -> usize {
        let graph = &self.graph;
        if !self.is_reversible {
            return graph.len();
        }
        // A square with one neighbour can only be an end.
        let is_leaf = |&square: &Square| {
            graph.successors[square].len() == 1 && self.fixed_ends().all(|end| end != square)
        };
        let leaves = graph.squares().filter(is_leaf).count();
        let by_degrees = graph.len() - leaves.saturating_sub(2 - self.fixed_ends().count());

        // Where every move changes the colour, a walk alternates between the two.
        let Some(colours) = graph.colours() else {
            return by_degrees;
        };
        let starting_on = |colour: bool| {
            let own = colours.iter().filter(|&&other| other == colour).count();
            let odd = (2 * own - 1).min(2 * (colours.len() - own) + 1);
            let even = 2 * own.min(colours.len() - own);
            match (self.start, self.end) {
                _ if self.closed => even,
                (Some(start), Some(end)) if colours[usize::from(start)] == colours[usize::from(end)] => odd,
                (Some(_), Some(_)) => even,
                _ => odd.max(even),
            }
        };
        let by_colours = match self.fixed_ends().next() {
            Some(end) => starting_on(colours[usize::from(end)]),
            None => starting_on(false).max(starting_on(true)),
        };
        by_degrees.min(by_colours)
    }
}
