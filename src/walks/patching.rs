//! One tour of a large graph, in time in proportion to it.
//!
//! First give every square two edges, or one at the ends of an open tour: greedily, and then along alternating paths.
//! That leaves several cycles. Two become one wherever a square of each has an edge that can be exchanged for an edge to
//! the other. A cycle with no such place is forced open, and all is repeated. It may fail, even where there is a tour.

use std::collections::VecDeque;

use super::grower::Grower;
use crate::graph::{Network, Node};
use crate::math::Random;

/// In place of a neighbour: an edge is missing, or the tour ends here.
const MISSING: Node = Node::MAX;
const END: Node = Node::MAX - 1;
const MOST_ROUNDS: usize = 20;

struct Cover<'a> {
    graph: &'a Network,
    /// The two squares that each is joined to.
    mates: Vec<[Node; 2]>,
    /// For the squares that a search has met: the two before them on its path. All `MISSING` between searches.
    before: Vec<[Node; 2]>,
}

/// A tour, which depends on the seed.
pub(super) fn tour(grower: &Grower, seed: u64) -> Option<Vec<Node>> {
    let graph = &grower.graph;
    let mut random = Random::new(seed);
    let mut cover = Cover {
        graph,
        mates: vec![[MISSING; 2]; graph.len()],
        before: vec![[MISSING; 2]; graph.len()],
    };
    let ends = if graph.closed {
        None
    } else {
        Some(choose_ends(grower, &mut random)?)
    };
    ends.iter()
        .flatten()
        .for_each(|&end| cover.mates[end as usize][0] = END);
    cover.fill_greedily();
    for _ in 0..MOST_ROUNDS {
        graph.nodes().try_for_each(|square| cover.complete(square))?;
        let mut parts = cover.parts();
        cover.merge(&mut parts, random.below(graph.len()) as Node);
        if parts.count == 1 {
            return Some(cover.walk_from(ends.map_or(0, |[start, _]| start)));
        }
        cover.force_open(&mut parts, &mut random)?;
    }
    None
}

/// Squares with few moves are the hardest to pass through, so those are preferred.
fn choose_ends(grower: &Grower, random: &mut Random) -> Option<[Node; 2]> {
    let graph = &grower.graph;
    let colour = |square: Node| grower.colours.as_ref().map(|colours| colours[square as usize]);
    let lead: i64 = graph
        .nodes()
        .filter_map(colour)
        .map(|colour| if colour { 1 } else { -1 })
        .sum();
    let mut choose = |fixed: Option<Node>, other: Option<Node>| {
        let fits = |&square: &Node| match (colour(square), other.and_then(colour)) {
            _ if other == Some(square) || fixed.is_some_and(|fixed| fixed != square) => false,
            (Some(own), _) if lead != 0 => own == (lead > 0),
            (own, others) => own.is_none() || own != others,
        };
        let moves = |&square: &Node| graph.successors[square].len();
        let fewest = graph.nodes().filter(fits).map(|square| moves(&square)).min()?;
        let best = Vec::from_iter(
            graph
                .nodes()
                .filter(|square| moves(square) == fewest)
                .filter(fits),
        );
        Some(best[random.below(best.len())])
    };
    let start = choose(graph.start, graph.end).filter(|_| lead.abs() <= 1)?;
    Some([start, choose(graph.end, Some(start))?])
}

/// Sets of squares that can be united.
struct Parts {
    parents: Vec<Node>,
    count: usize,
}

impl Parts {
    fn of(&mut self, mut square: Node) -> Node {
        while self.parents[square as usize] != square {
            let above = self.parents[self.parents[square as usize] as usize];
            self.parents[square as usize] = above;
            square = above;
        }
        square
    }

    fn unite(&mut self, a: Node, b: Node) {
        let [a, b] = [self.of(a), self.of(b)];
        self.count -= usize::from(a != b);
        self.parents[a.max(b) as usize] = a.min(b);
    }
}

impl Cover<'_> {
    fn has(&self, square: Node, mate: Node) -> bool {
        self.mates[square as usize].contains(&mate)
    }

    fn mates(&self, square: Node) -> impl Iterator<Item = Node> + use<> {
        self.mates[square as usize].into_iter().filter(|&mate| mate < END)
    }

    fn replace(&mut self, square: Node, old: Node, new: Node) {
        let mates = &mut self.mates[square as usize];
        mates[usize::from(mates[0] != old)] = new;
    }

    fn link(&mut self, a: Node, b: Node) {
        self.replace(a, MISSING, b);
        self.replace(b, MISSING, a);
    }

    fn unlink(&mut self, a: Node, b: Node) {
        self.replace(a, b, MISSING);
        self.replace(b, a, MISSING);
    }

    /// Squares are taken outwards from the first, each with the neighbours that came soonest, so that few are left behind.
    fn fill_greedily(&mut self) {
        let distances = self.graph.successors.distances(&[0]);
        let mut order = Vec::from_iter(self.graph.nodes());
        order.sort_by_key(|&square| distances[square as usize]);
        for square in order {
            while self.has(square, MISSING) {
                let free = self.graph.successors[square]
                    .iter()
                    .filter(|&&other| self.has(other, MISSING) && !self.has(square, other));
                let Some(&other) = free.min_by_key(|&&other| (distances[other as usize], other)) else {
                    break;
                };
                self.link(square, other);
            }
        }
    }

    /// Gives a square the edges that it lacks, by exchanging others along the shortest path to a square that lacks one too.
    fn complete(&mut self, root: Node) -> Option<()> {
        while self.has(root, MISSING) {
            let mut met = vec![root];
            let mut waiting = VecDeque::from([root]);
            self.before[root as usize] = [END; 2];
            let [mut square, mut other] = 'search: loop {
                let square = waiting.pop_front()?;
                for &other in &self.graph.successors[square] {
                    if self.has(square, other) || self.before[other as usize][0] != MISSING {
                        continue;
                    }
                    if self.has(other, MISSING) {
                        break 'search [square, other];
                    }
                    for (meeting, before) in self
                        .mates(other)
                        .map(|mate| (mate, [other, square]))
                        .chain([(other, [END; 2])])
                    {
                        if self.before[meeting as usize][0] == MISSING {
                            self.before[meeting as usize] = before;
                            met.push(meeting);
                            waiting.extend((meeting != other).then_some(meeting));
                        }
                    }
                }
            };
            while square != root {
                let [mate, earlier] = self.before[square as usize];
                self.unlink(square, mate);
                self.link(square, other);
                [square, other] = [earlier, mate];
            }
            self.link(square, other);
            met.into_iter()
                .for_each(|square| self.before[square as usize] = [MISSING; 2]);
        }
        Some(())
    }

    fn parts(&self) -> Parts {
        let mut parts = Parts {
            parents: self.graph.nodes().collect(),
            count: self.graph.len(),
        };
        for square in self.graph.nodes() {
            self.mates(square)
                .filter(|&mate| mate < square)
                .for_each(|mate| parts.unite(square, mate));
        }
        parts
    }

    /// Exchanges edges a-b and c-d of different parts for a-c and b-d, going once round the squares from `first`.
    fn merge(&mut self, parts: &mut Parts, first: Node) {
        let successors = &self.graph.successors;
        for a in (first..self.graph.len() as Node).chain(0..first) {
            for &c in successors[a].iter().filter(|&&c| c > a) {
                if parts.of(a) == parts.of(c) {
                    continue;
                }
                let mut edges = self.mates(a).flat_map(|b| self.mates(c).map(move |d| [b, d]));
                if let Some([b, d]) = edges.find(|&[b, d]| successors[b].contains(&d)) {
                    drop(edges);
                    self.unlink(a, b);
                    self.unlink(c, d);
                    self.link(a, c);
                    self.link(b, d);
                    parts.unite(a, c);
                }
            }
        }
    }

    /// Gives each part an edge to another, at the cost of two that it leaves missing.
    fn force_open(&mut self, parts: &mut Parts, random: &mut Random) -> Option<()> {
        let mut crossings = Vec::new();
        for a in self.graph.nodes() {
            let others = self.graph.successors[a]
                .iter()
                .filter(|&&c| c > a && parts.of(a) != parts.of(c));
            crossings.extend(others.map(|&c| [a, c]));
        }
        crossings.first()?;
        while !crossings.is_empty() {
            let [a, c] = crossings.swap_remove(random.below(crossings.len()));
            if parts.of(a) == parts.of(c) {
                continue;
            }
            for square in [a, c] {
                let mates = Vec::from_iter(self.mates(square));
                if !self.has(square, MISSING) {
                    self.unlink(square, mates[random.below(mates.len())]);
                }
            }
            self.link(a, c);
            parts.unite(a, c);
        }
        Some(())
    }

    fn walk_from(&self, start: Node) -> Vec<Node> {
        let mut walk = vec![start];
        let mut previous = END;
        while walk.len() < self.graph.len() {
            let at = walk[walk.len() - 1];
            // A cycle is listed in the direction of its start's lesser neighbour.
            walk.extend(self.mates(at).filter(|&mate| mate != previous).min());
            previous = at;
        }
        walk
    }
}
