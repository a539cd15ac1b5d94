//! Growing a walk square by square, leaving out only moves that cannot lead to a whole one. Listing and
//! estimating both do so. None of this shares any counting code with the engines.

use std::sync::Arc;

use crate::graph::{Network, Node};

pub(super) struct Grower {
    pub graph: Network,
    pub n: usize,
    /// Whether the walks use every square and can be taken back, so that no square may be cut off.
    pub is_tour: bool,
    pub colours: Option<Vec<bool>>,
    is_possible: bool,
}

/// A walk so far.
#[derive(Clone)]
pub(super) struct Stub {
    pub squares: Vec<Node>,
    pub visited: Vec<bool>,
    /// Each square's successors that are not visited.
    pub exits: Vec<u32>,
    /// The fewest moves from each square to one where the walk may end.
    pub to_go: Arc<Vec<u32>>,
    /// For a cycle, the squares that are near enough to its start to have such a number.
    near: Arc<Vec<Node>>,
}

impl Grower {
    /// `is_possible` is false if there is known to be no walk.
    pub fn new(graph: Network, n: u64, is_possible: bool) -> Self {
        Self {
            n: n.min(graph.len() as u64 + 1) as usize,
            is_tour: n == graph.len() as u64 && graph.is_reversible,
            colours: graph.successors.colours().filter(|_| graph.is_reversible),
            is_possible: is_possible && n <= graph.len() as u64 && (!graph.closed || n > 2),
            graph,
        }
    }

    /// The squares that a walk may start from, as far as its length and the colours tell.
    pub fn starts(&self) -> Vec<Node> {
        let odd = self.colours.iter().flatten().filter(|&&colour| colour).count();
        let colours_allow = |&start: &Node| {
            let Some(colours) = &self.colours else { return true };
            let own = if colours[start as usize] {
                odd
            } else {
                colours.len() - odd
            };
            let ends_alike =
                |end: Node| (colours[end as usize] == colours[start as usize]) == (self.n % 2 == 1);
            self.n.div_ceil(2) <= own
                && self.n / 2 <= colours.len() - own
                && self.graph.end.is_none_or(ends_alike)
                && (!self.graph.closed || self.n.is_multiple_of(2))
        };

        // A cycle starts from its least square.
        let last = if self.graph.closed {
            self.graph.len().saturating_sub(self.n) as Node
        } else {
            Node::MAX
        };
        let starts = self.graph.nodes().filter(|&start| {
            self.is_possible && start <= last && self.graph.start.is_none_or(|own| own == start)
        });
        starts.filter(colours_allow).collect()
    }

    /// A walk of no squares.
    pub fn empty(&self) -> Stub {
        let graph = &self.graph;
        let to_go = match graph.end {
            Some(end) => graph.predecessors.distances(&[end]),
            None => vec![if graph.closed { u32::MAX } else { 0 }; graph.len()],
        };
        Stub {
            squares: Vec::new(),
            visited: vec![false; graph.len()],
            exits: graph
                .nodes()
                .map(|square| graph.successors[square].len() as u32)
                .collect(),
            to_go: Arc::new(to_go),
            near: Arc::default(),
        }
    }

    /// Starts an empty walk. It takes no longer than the part of the graph that a cycle could reach.
    pub fn begin(&self, walk: &mut Stub, start: Node) {
        if self.graph.closed {
            let (to_go, near) = (Arc::make_mut(&mut walk.to_go), Arc::make_mut(&mut walk.near));
            near.drain(..)
                .for_each(|square| to_go[square as usize] = u32::MAX);
            near.extend(&self.graph.predecessors[start]);
            near.iter().for_each(|&square| to_go[square as usize] = 0);
            let mut expanded = 0;
            while let Some(&square) = near
                .get(expanded)
                .filter(|&&square| (to_go[square as usize] as usize) < self.n)
            {
                for &other in &self.graph.predecessors[square] {
                    if to_go[other as usize] == u32::MAX {
                        to_go[other as usize] = to_go[square as usize] + 1;
                        near.push(other);
                    }
                }
                expanded += 1;
            }
        }
        self.push(walk, start);
    }

    pub fn push(&self, walk: &mut Stub, square: Node) {
        walk.squares.push(square);
        walk.visited[square as usize] = true;
        self.graph.predecessors[square]
            .iter()
            .for_each(|&other| walk.exits[other as usize] -= 1);
    }

    pub fn pop(&self, walk: &mut Stub) {
        let square = walk.squares.pop().expect("a square is taken back only once");
        walk.visited[square as usize] = false;
        self.graph.predecessors[square]
            .iter()
            .for_each(|&other| walk.exits[other as usize] += 1);
    }

    /// The squares that a walk of fewer than n squares can go on to.
    pub fn choices(&self, walk: &Stub, choices: &mut Vec<Node>) {
        let at = walk.squares[walk.squares.len() - 1];
        let left = self.n - walk.squares.len() - 1;
        choices.clear();
        choices.extend(
            self.graph.successors[at].iter().filter(|&&next| {
                !walk.visited[next as usize] && (!self.graph.closed || next > walk.squares[0])
            }),
        );
        let exits = |next: Node| walk.exits[next as usize];
        if self.is_tour && left > 0 {
            // A neighbour with one way on must be next or last, and only some squares may be last.
            let must_be_next = |&&next: &&Node| exits(next) == 1 && walk.to_go[next as usize] > 0;
            let forced = choices.iter().find(must_be_next).copied();
            let is_stuck = choices.iter().any(|&next| exits(next) == 0)
                || self.graph.closed && exits(walk.squares[0]) == 0;
            choices.retain(|&next| !is_stuck && forced.is_none_or(|forced| forced == next));
        }
        choices.retain(|&next| {
            walk.to_go[next as usize] as usize <= left
                && (left == 0 || exits(next) > 0 && self.graph.end != Some(next))
        });
    }

    pub fn is_whole(&self, walk: &Stub) -> bool {
        walk.squares.len() == self.n && walk.to_go[walk.squares[self.n - 1] as usize] == 0
    }
}
