//! Growing a walk square by square, leaving out only moves that cannot lead to a whole one. Listing and
//! estimating both do so. None of this shares any counting code with the engines.

use std::sync::Arc;

use crate::graph::{Graph, Instance, Square};

pub(super) struct Grower {
    pub graph: Arc<Graph>,
    pub n: usize,
    ends: [Option<Square>; 2],
    pub closed: bool,
    /// Whether the walks use every square and can be taken back, so that no square may be cut off.
    pub is_tour: bool,
    colours: Option<Vec<bool>>,
    is_possible: bool,
}

/// A walk so far.
#[derive(Clone)]
pub(super) struct Stub {
    pub squares: Vec<Square>,
    pub visited: Vec<bool>,
    /// Each square's successors that are not visited.
    pub exits: Vec<u16>,
    /// The fewest moves from each square to one where the walk may end.
    pub to_go: Arc<[u16]>,
}

impl Grower {
    pub fn new(instance: &Instance, n: u64) -> Self {
        let graph = Arc::clone(&instance.graph);
        Self {
            n: n.min(graph.len() as u64 + 1) as usize,
            ends: [instance.start, instance.end],
            closed: instance.closed,
            is_tour: n == graph.len() as u64 && instance.is_reversible,
            colours: graph.colours().filter(|_| instance.is_reversible),
            is_possible: instance.possible_lengths().contains(n) && (!instance.closed || n > 2),
            graph,
        }
    }

    /// The squares that a walk may start from, as far as its length and the colours tell.
    pub fn starts(&self) -> Vec<Square> {
        let colours_allow = |&start: &Square| {
            let Some(colours) = &self.colours else { return true };
            let own = colours
                .iter()
                .filter(|&&colour| colour == colours[usize::from(start)])
                .count();
            let ends_alike =
                |end: Square| (colours[usize::from(end)] == colours[usize::from(start)]) == (self.n % 2 == 1);
            self.n.div_ceil(2) <= own
                && self.n / 2 <= colours.len() - own
                && self.ends[1].is_none_or(ends_alike)
        };

        // A cycle starts from its least square.
        let last = if self.closed {
            self.graph.len().saturating_sub(self.n) as Square
        } else {
            Square::MAX
        };
        let starts = self.graph.squares().filter(|&start| {
            self.is_possible && start <= last && self.ends[0].is_none_or(|own| own == start)
        });
        starts.filter(colours_allow).collect()
    }

    pub fn begin(&self, start: Square) -> Stub {
        let goals = match self.ends[1] {
            Some(end) => vec![end],
            None if self.closed => self.graph.predecessors[start].to_vec(),
            None => self.graph.squares().collect(),
        };
        let mut walk = Stub {
            squares: Vec::new(),
            visited: self
                .graph
                .squares()
                .map(|square| self.closed && square < start)
                .collect(),
            exits: self
                .graph
                .squares()
                .map(|square| self.graph.successors[square].len() as u16)
                .collect(),
            to_go: self.graph.predecessors.distances(&goals).into(),
        };
        self.push(&mut walk, start);
        walk
    }

    pub fn push(&self, walk: &mut Stub, square: Square) {
        walk.squares.push(square);
        walk.visited[usize::from(square)] = true;
        self.graph.predecessors[square]
            .iter()
            .for_each(|&other| walk.exits[usize::from(other)] -= 1);
    }

    pub fn pop(&self, walk: &mut Stub) {
        let square = walk.squares.pop().expect("the start is never taken back");
        walk.visited[usize::from(square)] = false;
        self.graph.predecessors[square]
            .iter()
            .for_each(|&other| walk.exits[usize::from(other)] += 1);
    }

    /// The squares that a walk of fewer than n squares can go on to.
    pub fn choices(&self, walk: &Stub, choices: &mut Vec<Square>) {
        let at = walk.squares[walk.squares.len() - 1];
        let left = self.n - walk.squares.len() - 1;
        choices.clear();
        choices.extend(
            self.graph.successors[at]
                .iter()
                .filter(|&&next| !walk.visited[usize::from(next)]),
        );
        let exits = |next: Square| walk.exits[usize::from(next)];
        if self.is_tour && left > 0 {
            // A neighbour with one way on must be next or last, and only some squares may be last.
            let must_be_next = |&&next: &&Square| exits(next) == 1 && walk.to_go[usize::from(next)] > 0;
            let forced = choices.iter().find(must_be_next).copied();
            let is_stuck =
                choices.iter().any(|&next| exits(next) == 0) || self.closed && exits(walk.squares[0]) == 0;
            choices.retain(|&next| !is_stuck && forced.is_none_or(|forced| forced == next));
        }
        choices.retain(|&next| {
            usize::from(walk.to_go[usize::from(next)]) <= left
                && (left == 0 || exits(next) > 0 && self.ends[1] != Some(next))
        });
    }

    pub fn is_whole(&self, walk: &Stub) -> bool {
        walk.squares.len() == self.n && walk.to_go[usize::from(walk.squares[self.n - 1])] == 0
    }
}
