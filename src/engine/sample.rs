//! Estimates by Rosenbluth sampling: grow a walk at random, and weigh it by the product of the
//! choices it had. The mean weight estimates the number of walks. The generator is seeded and the
//! arithmetic is IEEE addition, multiplication and division, so every machine gets the same figures.

use rustc_hash::FxHashSet;

use super::Walks;
use crate::graph::Point;
use crate::math::Random;

/// Roughly how many walks there are of 0, 1, ..., `moves` moves, from any of `starts`. They go
/// backwards if `sign` is -1.
pub(super) fn walks_by_moves(walks: &Walks, starts: &[Point], sign: i32, moves: usize) -> Vec<f64> {
    const SAMPLES: usize = 256;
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
    counts
}
