//! The order of the sparse sweep. A trial may be very short, so the search for an order takes only a
//! share of its allowance.

use crate::engine::{Cache, Order, Prepared};
use crate::graph::{Graph, Square, anneal, branch_order, plain_orders};
use crate::math::{least, power};

const GREEDY_STARTS: usize = 6;
/// A trial of a second reaches the most, and so sweeps in the order that the job will. Two orders from
/// searches of different lengths can differ twofold in their work, and tenfold in their price.
const SHARE_OF_ALLOWANCE: f64 = 0.3;
const MOST_SECONDS: f64 = 0.3;
const SECONDS_PER_MOVE: f64 = 4e-9;
/// What a square on the frontier multiplies the states by, if it has one removed neighbour and if more.
const STATES_PER_SQUARE: [f64; 2] = [2.4, 3.4];
/// A short walk has used about one square of the frontier for so many of its own, at most.
const LENGTH_PER_USED_SQUARE: usize = 3;

/// The orders that were found, by the trials of their search.
pub(in crate::engine) type SweepOrders = Cache<usize, Vec<Square>>;

/// Roughly the states that each step starts from.
pub(super) fn states_before_steps(graph: &Graph, order: &[Square]) -> impl Iterator<Item = f64> {
    const REMOVED: usize = usize::MAX;
    let factors = [1.0, STATES_PER_SQUARE[0], STATES_PER_SQUARE[1]];
    let mut removed_neighbours = vec![0; graph.len()];
    let mut states = 1.0;
    order.iter().map(move |&square| {
        let before = states;
        states /= factors[std::mem::replace(&mut removed_neighbours[usize::from(square)], REMOVED)];
        for &other in &graph.successors[square] {
            let removed = &mut removed_neighbours[usize::from(other)];
            if *removed < 2 {
                states *= factors[*removed + 1] / factors[*removed];
                *removed += 1;
            }
        }
        before
    })
}

/// Roughly how many of a frontier's `states` a walk of at most `longest` squares can be in. They are those in
/// which few squares are used, so they grow as a power of the frontier's width and not exponentially.
pub(super) fn states_of_short_walks(states: f64, longest: usize) -> f64 {
    let states_per_square = f64::midpoint(STATES_PER_SQUARE[0], STATES_PER_SQUARE[1]);
    let width = libm::log(states) / libm::log(states_per_square);
    let mut with_so_many_used = 1.0;
    let mut total = 1.0;
    for used in 1..=longest.div_ceil(LENGTH_PER_USED_SQUARE) {
        let unused = (width + 1.0 - used as f64).max(0.0);
        with_so_many_used *= (states_per_square - 1.0) * unused / used as f64;
        total += with_so_many_used;
    }
    total.min(states)
}

fn score(graph: &Graph, order: &[Square]) -> f64 {
    states_before_steps(graph, order).sum()
}

/// The second order is the first one backwards, so no step of one has the states of a step of the other.
pub(super) fn find(prepared: &Prepared, which: Order, allowance_seconds: f64) -> Vec<Square> {
    let graph = prepared.instance.two_way_graph();
    let seconds = (SHARE_OF_ALLOWANCE * allowance_seconds).min(MOST_SECONDS);
    let trials = (seconds / (SECONDS_PER_MOVE * (graph.moves() + graph.len()) as f64)) as usize;
    let mut order = prepared.sweep_orders.get_or_find(trials, || {
        let mut seeds = plain_orders(graph, GREEDY_STARTS);
        seeds.push(branch_order(graph));
        let (states, seed) = least(seeds, |order| score(graph, order)).expect("there are seeds");
        // A search is no use where there are hardly any states, or far too many.
        let is_worth_it = states > trials as f64 && states < power(STATES_PER_SQUARE[0], 100);
        anneal(seed, if is_worth_it { trials } else { 0 }, |order| {
            score(graph, order)
        })
    });
    if which == Order::Second {
        order.reverse();
    }
    order
}
