//! Estimates by Rosenbluth sampling: grow a walk at random, and weigh it by the product of the
//! choices it had. The mean weight estimates the number of walks. The generator is seeded and the
//! arithmetic is IEEE addition, multiplication and division, so every machine gets the same figures.

use rustc_hash::FxHashSet;

use super::Walks;
use crate::graph::{Graph, Point, Square};
use crate::math::Random;

const SAMPLES: usize = 256;
/// Each start of a cycle takes a search for the ways back to it, so only so many are sampled.
const CYCLE_STARTS: usize = 16;

/// Walks to be sampled. They go backwards if `sign` is -1.
struct Sampler<'a> {
    walks: &'a Walks,
    sign: i32,
    random: Random,
    /// By the number of moves.
    counts: Vec<f64>,
    visited: FxHashSet<Point>,
}

impl<'a> Sampler<'a> {
    fn new(walks: &'a Walks, sign: i32, moves: usize) -> Self {
        Self {
            walks,
            sign,
            random: Random::new(0),
            counts: vec![0.0; moves + 1],
            visited: FxHashSet::default(),
        }
    }

    /// Grows one walk. `may_land` is asked about a square and the number of the move to it.
    fn grow(&mut self, mut at: Point, mut weight: f64, may_land: impl Fn(Point, usize) -> bool) {
        let mut choices = Vec::new();
        self.visited.clear();
        for (next_move, count) in (1..).zip(&mut self.counts) {
            *count += weight;
            self.visited.insert(at);
            let is_open = |to: &Point| !self.visited.contains(to) && may_land(*to, next_move);
            choices.clear();
            choices.extend(self.walks.neighbours(at, self.sign).filter(is_open));
            if choices.is_empty() {
                break;
            }
            weight *= choices.len() as f64;
            at = choices[self.random.below(choices.len())];
        }
    }

    /// Grows walks from a start that stands for so many, and keeps them near enough to the goal to get there.
    fn grow_towards(&mut self, graph: &Graph, [start, goal]: [Square; 2], starts: f64, samples: usize) {
        let ways_back = if self.sign == 1 {
            &graph.predecessors
        } else {
            &graph.successors
        };
        let distances = ways_back.distances(&[goal]);
        let all_moves = self.walks.n - usize::from(start != goal);
        let is_in_time = |to: Point, moves: usize| {
            let square = graph.square_at(to).expect("a move stays on the board");
            usize::from(distances[usize::from(square)]) + moves <= all_moves
        };
        for _ in 0..samples {
            self.grow(graph.point(start), starts / samples as f64, is_in_time);
        }
    }
}

/// Roughly how many walks there are of 0, 1, ..., `moves` moves, from any of `starts`. They go
/// backwards if `sign` is -1.
pub(super) fn walks_by_moves(walks: &Walks, starts: &[Point], sign: i32, moves: usize) -> Vec<f64> {
    let mut sampler = Sampler::new(walks, sign, moves);
    for _ in 0..SAMPLES {
        let start = starts[sampler.random.below(starts.len())];
        sampler.grow(start, starts.len() as f64 / SAMPLES as f64, |_, _| true);
    }
    sampler.counts
}

/// The same for cycles and for walks with both ends fixed, of which a search follows only the beginnings
/// that can still get to their goal. None for other walks.
pub(super) fn beginnings_by_moves(walks: &Walks, sign: i32, moves: usize) -> Option<Vec<f64>> {
    let instance = walks.instance()?;
    let graph = &instance.graph;
    let mut sampler = Sampler::new(walks, sign, moves);
    if instance.closed {
        let starts_each = graph.len() as f64 / CYCLE_STARTS as f64;
        for _ in 0..CYCLE_STARTS {
            let start = sampler.random.below(graph.len()) as Square;
            sampler.grow_towards(graph, [start; 2], starts_each, SAMPLES / CYCLE_STARTS);
        }
    } else {
        let mut ends = [instance.start?, instance.end?];
        if sign == -1 {
            ends.reverse();
        }
        sampler.grow_towards(graph, ends, 1.0, SAMPLES);
    }
    Some(sampler.counts)
}
