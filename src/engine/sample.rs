//! Estimates by Rosenbluth sampling: grow a walk at random, and weigh it by the product of the
//! choices it had. The mean weight estimates the number of walks. The generator is seeded and the
//! arithmetic is IEEE addition, multiplication and division, so every machine gets the same figures.

use num_bigint::BigUint;
use num_traits::FromPrimitive;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rustc_hash::FxHashSet;

use super::Walks;
use crate::board::{Board, Piece, Point};

/// A reproducible stream of choices.
pub(super) struct Dice(SplitMix64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }
}

/// Roughly how many walks there are of 0, 1, ..., `moves` moves: over all starts on a real board,
/// from one square on the endless board.
pub(super) fn walks_by_moves(piece: &Piece, walks: Walks, moves: usize) -> Vec<f64> {
    const SAMPLES: usize = 256;
    let steps = walks.moves(piece);
    let starts = walks.starts();
    let mut dice = Dice::new(0);
    let mut counts = vec![0.0; moves + 1];
    let (mut visited, mut choices) = (FxHashSet::default(), Vec::new());
    for _ in 0..SAMPLES {
        let mut at = starts[dice.below(starts.len())];
        let mut weight = starts.len() as f64 / SAMPLES as f64;
        visited.clear();
        for count in &mut counts {
            *count += weight;
            visited.insert(at);
            let free = |to: &Point| walks.may_visit(*to) && !visited.contains(to);
            choices.clear();
            choices.extend(steps.iter().map(|&step| at + step).filter(free));
            if choices.is_empty() {
                break;
            }
            weight *= choices.len() as f64;
            at = choices[dice.below(choices.len())];
        }
    }
    counts
}

/// A guess at a board's total, good to a few bits, for predicting how many primes it will call for.
pub(crate) fn guess_total(piece: &Piece, board: Board) -> Option<BigUint> {
    let squares = board.squares() as usize;
    let walks: f64 =
        walks_by_moves(piece, Walks { n: squares, board: Some(board) }, squares - 1).iter().sum();
    // On a large board the samples are trapped long before the lengths that make up the total.
    BigUint::from_f64(walks).filter(|_| squares <= 100)
}
