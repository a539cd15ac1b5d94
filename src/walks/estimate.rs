//! Estimating a count from populations of random walks.
//!
//! A population grows a square at a time. Each walk is weighed by one over the chance of its choices, so
//! the mean weight is the count (Knuth's estimator). When a few walks come to hold most of the weight,
//! the population is drawn again in proportion to it, which keeps that mean. For tours the weights also
//! take in a guess at the ways to finish, from the degrees of the free squares, which is 1 at the end.
//! Populations are independent, so their spread gives the standard error.

use rayon::prelude::*;

use super::grower::{Grower, Stub};
use crate::error::{Error, Result};
use crate::graph::{Instance, Network, Node};
use crate::math::Random;
use crate::run::{Session, Stop};

/// A population has at most this many walks, and this many squares in all their graphs.
const MOST_WALKS: u64 = 8192;
const MOST_SQUARES: u64 = 1 << 20;
/// There are at least this many populations, and so many run at once, whatever the threads.
const LEAST_POPULATIONS: u64 = 32;
const AT_ONCE: u64 = 8;
const MOST_DIGITS: f64 = 300.0;
/// The guess for a free square with 0, 1 and 2 free neighbours, and what each further one adds.
const FEW_EXITS: [f64; 3] = [0.02, 0.2, 1.0];
const PER_FURTHER_EXIT: f64 = 0.75;

/// An estimate of a count.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean over the populations.
    pub estimate: f64,
    /// From their spread.
    pub standard_error: f64,
    /// The walks in all the populations.
    pub samples: u64,
    /// Those that became whole walks.
    pub successes: u64,
}

fn guess(exits: u32) -> f64 {
    FEW_EXITS
        .get(exits as usize)
        .copied()
        .unwrap_or_else(|| 1.0 + PER_FURTHER_EXIT * f64::from(exits - 2))
}

struct Population<'a> {
    grower: &'a Grower,
    random: Random,
    /// Each with its weight. Their mean is kept at 1, and its logarithm goes to `scale`.
    walks: Vec<(Stub, f64)>,
    scale: f64,
}

impl<'a> Population<'a> {
    fn new(grower: &'a Grower, starts: &[Node], size: u64, seed: u64) -> Self {
        let graph = &grower.graph;
        let degree = |square: Node| graph.successors[square].len() as u32;
        let mut random = Random::new(seed);
        let mut chosen: Vec<Node> = (0..size).map(|_| starts[random.below(starts.len())]).collect();
        chosen.sort_unstable();
        let mut walks = Vec::new();
        let empty = grower.empty();
        for same in chosen.chunk_by(|a, b| a == b) {
            let weight = if grower.is_tour {
                1.0 / guess(degree(same[0]))
            } else {
                1.0
            };
            let mut stub = empty.clone();
            grower.begin(&mut stub, same[0]);
            walks.extend(std::iter::repeat_n((stub, weight), same.len()));
        }
        let guessed: f64 = graph
            .nodes()
            .filter(|_| grower.is_tour)
            .map(|square| libm::log(guess(degree(square))))
            .sum();
        Self {
            grower,
            random,
            walks,
            scale: libm::log(starts.len() as f64) + guessed,
        }
    }

    /// Adds a square to each walk. A walk that cannot go on loses its weight.
    fn grow(&mut self) {
        let grower = self.grower;
        let mut choices = Vec::new();
        for (stub, weight) in self.walks.iter_mut().filter(|(_, weight)| *weight > 0.0) {
            grower.choices(stub, &mut choices);
            let exits = |square: Node| stub.exits[square as usize];
            let liking = |next: Node| {
                if grower.is_tour {
                    1.0 / guess(exits(next))
                } else {
                    1.0
                }
            };
            let total: f64 = choices.iter().map(|&next| liking(next)).sum();
            *weight *= total;
            if grower.is_tour {
                // The free squares next to the walk's end are about to lose it as a neighbour.
                let around = grower.graph.successors[stub.squares[stub.squares.len() - 1]]
                    .iter()
                    .filter(|&&other| !stub.visited[other as usize]);
                *weight *= around
                    .map(|&other| guess(exits(other)) / guess(exits(other) + 1))
                    .product::<f64>();
            }
            let mut left = total * self.random.fraction();
            let falls_on = |&&next: &&Node| {
                left -= liking(next);
                left < 0.0
            };
            if let Some(&next) = choices.iter().find(falls_on).or(choices.last()) {
                grower.push(stub, next);
            }
        }
    }

    /// Brings the mean weight back to 1, and draws the walks again if half of them no longer count. False
    /// if none does.
    fn balance(&mut self) -> bool {
        let size = self.walks.len() as f64;
        let mean = self.walks.iter().map(|(_, weight)| weight).sum::<f64>() / size;
        self.scale += libm::log(mean);
        if mean == 0.0 {
            return false;
        }
        self.walks.iter_mut().for_each(|(_, weight)| *weight /= mean);
        if self.walks.iter().map(|(_, weight)| weight * weight).sum::<f64>() > 2.0 * size {
            // One point in each unit of weight, at the same random offset.
            let mut owed = self.random.fraction();
            for (stub, weight) in std::mem::take(&mut self.walks) {
                owed += weight;
                self.walks.extend(std::iter::repeat_n((stub, 1.0), owed as usize));
                owed = owed.fract();
            }
        }
        true
    }

    /// The logarithm of its estimate, and its whole walks. None if it is stopped.
    fn run(mut self, stop: &Stop) -> Option<(f64, u64)> {
        for _ in 1..self.grower.n {
            if stop.is_requested() {
                return None;
            }
            if !self.balance() {
                return Some((f64::NEG_INFINITY, 0));
            }
            self.grow();
        }
        let whole: Vec<f64> = self
            .walks
            .iter()
            .filter(|(stub, weight)| *weight > 0.0 && self.grower.is_whole(stub))
            .map(|(_, weight)| *weight)
            .collect();
        Some((
            self.scale + libm::log(whole.iter().sum::<f64>() / self.walks.len() as f64),
            whole.len() as u64,
        ))
    }
}

/// From about so many walks of `n` squares, or from those that are done when the session is stopped.
pub(crate) fn estimate(
    session: &Session,
    instance: &Instance,
    n: u64,
    samples: u64,
    seed: u32,
) -> Result<Estimate> {
    let grower = Grower::new(Network::of(instance), n, instance.possible_lengths().contains(n));
    let starts = grower.starts();
    if starts.is_empty() {
        return Ok(Estimate::default());
    }
    let most = (MOST_SQUARES / instance.graph.len() as u64).min(MOST_WALKS);
    let populations = samples.div_ceil(most).max(LEAST_POPULATIONS).min(samples);
    let size = |number: u64| samples / populations + u64::from(number < samples % populations);
    let mut logarithms = Vec::new();
    let mut estimate = Estimate::default();
    for first in (0..populations)
        .step_by(AT_ONCE as usize)
        .take_while(|_| !session.stop.is_requested())
    {
        let run = |number: u64| {
            Some((
                size(number),
                Population::new(&grower, &starts, size(number), u64::from(seed) << 32 ^ number)
                    .run(&session.stop)?,
            ))
        };
        let done: Vec<_> = session.pool.install(|| {
            (first..populations.min(first + AT_ONCE))
                .into_par_iter()
                .filter_map(run)
                .collect()
        });
        for (size, (logarithm, successes)) in done {
            if logarithm > MOST_DIGITS * std::f64::consts::LN_10 {
                return Err(Error::limit(
                    "the limit for an estimate is a count of about 10^300",
                ));
            }
            logarithms.push(logarithm);
            estimate.samples += size;
            estimate.successes += successes;
        }
    }
    if logarithms.len() < 2 {
        return Err(Error::failed(
            "too few samples were finished to give an estimate with its error",
        ));
    }
    if estimate.successes == 0 {
        return Err(Error::failed(format!(
            "none of the {} samples became a whole walk, so there is no estimate",
            estimate.samples
        )));
    }
    let largest = logarithms.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let shares: Vec<f64> = logarithms
        .iter()
        .map(|logarithm| libm::exp(logarithm - largest))
        .collect();
    let count = shares.len() as f64;
    let mean = shares.iter().sum::<f64>() / count;
    let variance = shares.iter().map(|share| (share - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let scale = libm::exp(largest) / f64::from(session.problem().divisor(Some(n)));
    estimate.estimate = mean * scale;
    estimate.standard_error = (variance / count).sqrt() * scale;
    Ok(estimate)
}
