//! Predicting whether a half's weights will outgrow their words, which multiplies a job's time.
//!
//! A weight counts the ways to take the edges of a half, so its bits grow with each square off the
//! separator. A bound on the counts overstates that by half or more on graphs of low degree. Pauling's
//! estimate, which takes the squares to choose their edges independently, is within a few bits.

use num_bigint::BigUint;

use super::block::WEIGHT_BITS;
use super::cut::Cut;
use super::cycles::{Cycles, End};
use crate::graph::Square;

/// Real weights have about so many bits more than the estimate if a walk may end in the half, and so many
/// fewer otherwise.
const BITS_OF_ENDS: f64 = 5.0;
/// Short walks do not overflow unless a half's share of the bound has this many bits.
const LEAST_BITS_OF_BOUND: f64 = 70.0;
const BITS_PER_PRIME: f64 = 30.0;

/// How many times a unit is counted: once if its weights fit their words, and otherwise again for each prime.
/// `most_edges` is given if lengths are told apart.
pub(super) fn expected_runs(cycles: &Cycles, cut: &Cut, most_edges: Option<usize>, bound: &BigUint) -> f64 {
    let larger = cut.orders.iter().map(Vec::len).max().unwrap_or(0) - cut.separator.len() / 2;
    let edges = most_edges.unwrap_or(cycles.len()).max(1);
    // A half has its share of the bound's bits, unless short walks can lie in it whole.
    let bits_of_bound = bound.bits() as f64 * (larger as f64 / edges as f64).min(1.0);
    let is_too_heavy = |order: &Vec<Square>| bits_of_half(cycles, cut, order) > WEIGHT_BITS.into();
    if bits_of_bound > LEAST_BITS_OF_BOUND && cut.orders.iter().any(is_too_heavy) {
        // The first try, and the spare prime.
        2.0 + (bound.bits() as f64 / BITS_PER_PRIME).ceil()
    } else {
        1.0
    }
}

/// The bits of the largest weight in the half that has this order.
fn bits_of_half(cycles: &Cycles, cut: &Cut, order: &[Square]) -> f64 {
    let mut bits = 0.0;
    let mut may_end = false;
    for &square in order.iter().filter(|square| !cut.separator.contains(square)) {
        let at = usize::from(square);
        bits += bits_of_square(cycles.around(square).count(), cycles.is_optional(at));
        may_end |= cycles.ends[at] == End::Maybe;
    }
    bits + if may_end { BITS_OF_ENDS } else { -BITS_OF_ENDS }
}

/// The entropy of a square's choice of two edges or none, less half that of each edge, which both its
/// ends choose.
fn bits_of_square(neighbours: usize, is_optional: bool) -> f64 {
    if neighbours <= 2 {
        return 0.0;
    }
    let degree = neighbours as f64;
    // About the share of the optional squares that most walks visit.
    let visited = if is_optional { degree / (degree + 1.0) } else { 1.0 };
    let pairs = degree * (degree - 1.0) / 2.0;
    entropy(visited) + visited * libm::log2(pairs) - degree / 2.0 * entropy(2.0 * visited / degree)
}

/// In bits, of a choice that goes one way with this chance.
fn entropy(chance: f64) -> f64 {
    let part = |chance: f64| {
        if chance > 0.0 {
            -chance * libm::log2(chance)
        } else {
            0.0
        }
    };
    part(chance) + part(1.0 - chance)
}
