//! Single walks: listing them, and estimating their number from random ones.
//!
//! Both grow a walk square by square, and leave out only moves that cannot lead to a whole walk. Both
//! prefer squares with few ways on, which is Warnsdorff's rule and finds tours at once. An estimate
//! weighs each random walk by one over the chance of its choices, so its mean is the count (Knuth's
//! estimator). None of this shares any counting code with the engines.

use std::ops::ControlFlow;

use super::{Random, Unsupported, check_listable};
use crate::board::{Board, Graph, Point, Problem, Square};

pub(crate) struct Explorer {
    graph: Graph,
    n: usize,
    ends: [Option<Square>; 2],
    closed: bool,
    undirected: bool,
    /// Whether the walks use every square and can be taken back, so that no square may be cut off.
    is_tour: bool,
    colours: Option<Vec<bool>>,
}

/// A walk so far.
struct Walk {
    squares: Vec<Square>,
    visited: Vec<bool>,
    /// Each square's successors that are not visited.
    exits: Vec<u16>,
    /// The fewest moves from each square to one where the walk may end.
    to_go: Vec<u16>,
}

/// Sums over some samples, of their weights and of the squares of those.
#[derive(Clone, Copy, Default)]
pub(crate) struct Estimate {
    pub samples: u64,
    /// The samples that became whole walks.
    pub successes: u64,
    sum: f64,
    squares: f64,
}

impl Estimate {
    pub fn merge(self, other: Self) -> Self {
        let (samples, successes) = (self.samples + other.samples, self.successes + other.successes);
        Self { samples, successes, sum: self.sum + other.sum, squares: self.squares + other.squares }
    }

    pub fn mean(self) -> f64 {
        self.sum / self.samples as f64
    }

    pub fn standard_error(self) -> f64 {
        ((self.squares / self.samples as f64 - self.mean().powi(2)).max(0.0)
            / (self.samples.max(2) - 1) as f64)
            .sqrt()
    }
}

impl Explorer {
    pub fn new(problem: &Problem, board: Board, n: u64) -> Result<Self, Unsupported> {
        check_listable(board)?;
        let graph = Graph::of_board(problem, board);
        let is_reversible = problem.piece.is_reversible();
        Ok(Self {
            n: n.min(graph.len() as u64 + 1) as usize,
            ends: problem.ends(board).map(|end| end.and_then(|end| graph.square_at(end))),
            closed: problem.closed,
            undirected: problem.undirected && n > 1,
            is_tour: n == graph.len() as u64 && is_reversible,
            colours: graph.colours().filter(|_| is_reversible),
            graph,
        })
    }

    /// The squares that a walk may start from, as far as its length and the colours tell.
    fn starts(&self) -> Vec<Square> {
        let colours_allow = |&start: &Square| {
            let Some(colours) = &self.colours else { return true };
            let own = colours.iter().filter(|&&colour| colour == colours[usize::from(start)]).count();
            let ends_alike =
                |end: Square| (colours[usize::from(end)] == colours[usize::from(start)]) == (self.n % 2 == 1);
            self.n.div_ceil(2) <= own
                && self.n / 2 <= colours.len() - own
                && self.ends[1].is_none_or(ends_alike)
                && !(self.closed && self.n % 2 == 1)
        };
        let is_possible = self.n <= self.graph.largest_component() && (!self.closed || self.n > 2);
        // A cycle starts from its least square.
        let last = if self.closed { self.graph.len().saturating_sub(self.n) as Square } else { Square::MAX };
        let starts = self
            .graph
            .squares()
            .filter(|&start| is_possible && start <= last && self.ends[0].is_none_or(|own| own == start));
        starts.filter(colours_allow).collect()
    }

    fn begin(&self, start: Square) -> Walk {
        let goals = match self.ends[1] {
            Some(end) => vec![end],
            None if self.closed => self.graph.predecessors[start].to_vec(),
            None => self.graph.squares().collect(),
        };
        let mut walk = Walk {
            squares: Vec::new(),
            visited: self.graph.squares().map(|square| self.closed && square < start).collect(),
            exits: self.graph.squares().map(|square| self.graph.successors[square].len() as u16).collect(),
            to_go: self.graph.predecessors.distances(&goals),
        };
        self.push(&mut walk, start);
        walk
    }

    fn push(&self, walk: &mut Walk, square: Square) {
        walk.squares.push(square);
        walk.visited[usize::from(square)] = true;
        self.graph.predecessors[square].iter().for_each(|&other| walk.exits[usize::from(other)] -= 1);
    }

    fn pop(&self, walk: &mut Walk) {
        let square = walk.squares.pop().expect("the start is never taken back");
        walk.visited[usize::from(square)] = false;
        self.graph.predecessors[square].iter().for_each(|&other| walk.exits[usize::from(other)] += 1);
    }

    /// The squares that a walk of fewer than n squares can go on to.
    fn choices(&self, walk: &Walk, choices: &mut Vec<Square>) {
        let (at, left) = (walk.squares[walk.squares.len() - 1], self.n - walk.squares.len() - 1);
        choices.clear();
        choices.extend(self.graph.successors[at].iter().filter(|&&next| !walk.visited[usize::from(next)]));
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

    fn is_whole(&self, walk: &Walk) -> bool {
        walk.squares.len() == self.n && walk.to_go[usize::from(walk.squares[self.n - 1])] == 0
    }

    /// Gives each walk to `visit` once, until that breaks off or `is_stopped` says so.
    pub fn list(&self, is_stopped: &dyn Fn() -> bool, visit: &mut dyn FnMut(Vec<Point>) -> ControlFlow<()>) {
        let _ = self
            .starts()
            .into_iter()
            .try_for_each(|start| self.extend(&mut self.begin(start), is_stopped, visit));
    }

    fn extend(
        &self,
        walk: &mut Walk,
        is_stopped: &dyn Fn() -> bool,
        visit: &mut dyn FnMut(Vec<Point>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if is_stopped() {
            return ControlFlow::Break(());
        }
        if walk.squares.len() == self.n {
            let is_reverse =
                self.undirected && walk.squares[usize::from(self.closed)] > walk.squares[self.n - 1];
            let points = walk.squares.iter().map(|&square| self.graph.point(square));
            return if self.is_whole(walk) && !is_reverse {
                visit(points.collect())
            } else {
                ControlFlow::Continue(())
            };
        }
        let mut choices = Vec::new();
        self.choices(walk, &mut choices);
        // Of equals, the one further from where the walk must end, and then from the middle.
        let corner = self.graph.point(self.graph.len() as Square - 1);
        choices.sort_by_key(|&next| {
            let (off, to_go) = (self.graph.point(next) * 2 - corner, walk.to_go[usize::from(next)]);
            (
                walk.exits[usize::from(next)] + u16::from(to_go == 0),
                std::cmp::Reverse((to_go, off.x * off.x + off.y * off.y)),
            )
        });
        choices.into_iter().try_for_each(|next| {
            self.push(walk, next);
            let flow = self.extend(walk, is_stopped, visit);
            self.pop(walk);
            flow
        })
    }

    /// So many random walks, each from a random start.
    pub fn sample(&self, seed: u64, samples: u64) -> Estimate {
        let (mut random, mut choices) = (Random::new(seed), Vec::new());
        let mut walks: Vec<_> = self.starts().into_iter().map(|start| self.begin(start)).collect();
        let mut estimate = Estimate { samples, ..Estimate::default() };
        for _ in 0..if walks.is_empty() { 0 } else { samples } {
            let mut weight = walks.len() as f64 / if self.undirected { 2.0 } else { 1.0 };
            let start = random.below(walks.len());
            let walk = &mut walks[start];
            while walk.squares.len() < self.n {
                self.choices(walk, &mut choices);
                let liking = |next: Square| {
                    let exits = f64::from(walk.exits[usize::from(next)].max(1));
                    if self.is_tour { 1.0 / (exits * exits.sqrt()) } else { 1.0 }
                };
                let total: f64 = choices.iter().map(|&next| liking(next)).sum();
                let mut left = total * random.fraction();
                let falls_on = |&&next: &&Square| {
                    left -= liking(next);
                    left < 0.0
                };
                let Some(&next) = choices.iter().find(falls_on).or(choices.last()) else { break };
                weight *= total / liking(next);
                self.push(walk, next);
            }
            if self.is_whole(walk) {
                estimate = estimate.merge(Estimate {
                    samples: 0,
                    successes: 1,
                    sum: weight,
                    squares: weight * weight,
                });
            }
            while walk.squares.len() > 1 {
                self.pop(walk);
            }
        }
        estimate
    }
}
