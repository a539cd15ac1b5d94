//! Estimates of the number of walks, from samples. The generator is seeded and the arithmetic is IEEE
//! addition, multiplication and division, so every machine gets the same figures.

use rustc_hash::FxHashSet;

use super::Walks;
use crate::graph::{Bitboard, Instance, Point, Square};
use crate::math::Random;

const SAMPLES: usize = 256;
/// Each start of a cycle takes a search for the ways back to it, so only so many are sampled.
const CYCLE_STARTS: usize = 16;
/// Keeps the estimates finite.
const MOST_WALKS: f64 = 1e300;

/// A walk of Rosenbluth's sampling, which is grown alone and stands for the product of the choices that it had.
pub(super) struct Sample {
    /// Those after its start.
    pub squares: Vec<Square>,
    pub weight: f64,
}

impl Sample {
    /// One that weighs `weight` before its first move, and nothing if it is trapped. `onward` gives where a walk
    /// with some squares may go next.
    pub fn draw<I: Iterator<Item = Square>>(
        moves: usize,
        weight: f64,
        random: &mut Random,
        onward: impl Fn(&[Square]) -> I,
    ) -> Self {
        let mut sample = Self {
            squares: Vec::with_capacity(moves),
            weight,
        };
        let mut choices = Vec::new();
        while sample.squares.len() < moves && sample.weight > 0.0 {
            choices.clear();
            choices.extend(onward(&sample.squares).filter(|to| !sample.squares.contains(to)));
            sample.weight *= choices.len() as f64;
            sample.squares.extend(choices.get(random.below(choices.len())));
        }
        sample
    }
}

/// Roughly how many walks there are of 0, 1, ..., `moves` moves, from any of `starts`. They go
/// backwards if `sign` is -1. This is Rosenbluth's sampling: each walk is grown alone, and weighs the
/// product of the choices that it had. It suits short walks, which are seldom trapped.
pub(super) fn walks_by_moves(walks: &Walks, starts: &[Point], sign: i32, moves: usize) -> Vec<f64> {
    let mut random = Random::new(0);
    let mut counts = vec![0.0; moves + 1];
    let mut visited = FxHashSet::default();
    let mut choices = Vec::new();
    for _ in 0..SAMPLES {
        let mut at = starts[random.below(starts.len())];
        let mut weight = starts.len() as f64 / SAMPLES as f64;
        visited.clear();
        for count in &mut counts {
            *count += weight;
            visited.insert(at);
            choices.clear();
            choices.extend(walks.neighbours(at, sign).filter(|to| !visited.contains(to)));
            if choices.is_empty() {
                break;
            }
            weight *= choices.len() as f64;
            at = choices[random.below(choices.len())];
        }
    }
    match walks.instance() {
        Some(instance) => outliving_the_sample(counts, instance),
        None => counts,
    }
}

/// A sample that finds no walk of some length shows only that they are rare among its choices. So the counts
/// from there on are taken to grow as if nothing stood in the way.
fn outliving_the_sample(mut counts: Vec<f64>, instance: &Instance) -> Vec<f64> {
    let degree = instance.graph.moves() as f64 / instance.graph.len() as f64;
    for moves in 1..counts.len() {
        if counts[moves] == 0.0 {
            counts[moves] = (counts[moves - 1] * (degree - 1.0).max(1.0)).min(MOST_WALKS);
        }
    }
    counts
}

/// A walk of the sample.
#[derive(Clone)]
struct Walker<'a> {
    at: Square,
    visited: Bitboard,
    /// The fewest moves from each square to where it must end, if it must.
    distances: Option<&'a [u16]>,
}

impl Walker<'_> {
    fn then(&self, to: Square) -> Self {
        let mut moved = Self {
            at: to,
            ..self.clone()
        };
        moved.visited.toggle(to.into());
        moved
    }
}

/// Up to `most` items, one drawn from each equal stretch. A fixed stride would fall in step with the rows of
/// a board, or the moves of a square.
fn spread<T: Copy>(items: &[T], most: usize, random: &mut Random) -> Vec<T> {
    let taken = most.min(items.len());
    (0..taken)
        .map(|at| items[(at * items.len() + random.below(items.len())) / taken])
        .collect()
}

/// Roughly how many beginnings of 0, 1, ..., `moves` moves a search for walks of `n` squares follows: it
/// drops those that can no longer get to their end, or back to their start. They are read from the end if
/// `sign` is -1. Each step draws the sample afresh from all its continuations, so trapped walks are replaced.
pub(super) fn beginnings_by_moves(instance: &Instance, n: usize, sign: i32, moves: usize) -> Vec<f64> {
    let graph = &instance.graph;
    let (onward, back, start, end) = match sign {
        1 => (
            &graph.successors,
            &graph.predecessors,
            instance.start,
            instance.end,
        ),
        _ => (
            &graph.predecessors,
            &graph.successors,
            instance.end,
            instance.start,
        ),
    };
    let mut random = Random::new(0);
    let all_starts: Vec<Square> = start.map_or_else(|| graph.squares().collect(), |start| vec![start]);
    let starts = spread(
        &all_starts,
        if instance.closed { CYCLE_STARTS } else { SAMPLES },
        &mut random,
    );
    let goals = if instance.closed {
        starts.clone()
    } else {
        Vec::from_iter(end)
    };
    let distances: Vec<Vec<u16>> = goals.iter().map(|&goal| back.distances(&[goal])).collect();
    let moves_to_goal = n - usize::from(!instance.closed);

    let walker = |(number, &at): (usize, &Square)| {
        let mut visited = Bitboard::with_capacity(graph.len());
        visited.toggle(at.into());
        let own = distances.get(number).or(distances.first());
        Walker {
            at,
            visited,
            distances: own.map(Vec::as_slice),
        }
    };
    let mut walkers: Vec<Walker<'_>> = starts.iter().enumerate().map(walker).collect();
    let mut counts = vec![all_starts.len() as f64];
    let mut is_exhaustive = starts.len() == all_starts.len();
    for made in 1..=moves {
        let mut continuations = Vec::new();
        for walker in &walkers {
            let is_in_time = |to: usize| {
                walker
                    .distances
                    .is_none_or(|all| made + usize::from(all[to]) <= moves_to_goal)
            };
            let is_open = |&&to: &&Square| !walker.visited.contains(to.into()) && is_in_time(to.into());
            continuations.extend(onward[walker.at].iter().filter(is_open).map(|&to| (walker, to)));
        }
        let growth = continuations.len() as f64 / walkers.len().max(1) as f64;
        counts.push((counts[made - 1] * growth).min(MOST_WALKS));
        is_exhaustive &= continuations.len() <= SAMPLES;
        walkers = spread(&continuations, SAMPLES, &mut random)
            .into_iter()
            .map(|(walker, to)| walker.then(to))
            .collect();
    }
    if is_exhaustive {
        counts
    } else {
        outliving_the_sample(counts, instance)
    }
}
