//! The order in which squares are removed, which decides the cost: a good order keeps few squares on
//! the frontier, and the states grow faster than exponentially with their number.
//!
//! The search starts from the best of a few plain orders. Its effort is a small share of the sweep's
//! own predicted time.

use super::ends::Ends;
use super::profile::Profile;
use crate::engine::Prepared;
use crate::graph::{Annealing, Graph, Square, plain_orders};
use crate::table::Order;

/// The best orders that long searches have found for the knight on 6x6, 7x7 and 8x8, which need no
/// more search. That for 8x8 also begins with starts of one colour. A square is `row * side + column`.
/// Each order follows its graph's fingerprint.
const KNOWN: [(u32, &[Square]); 3] = [
    (
        0x0b1e_1c7a,
        &[
            18, 31, 7, 3, 11, 35, 27, 23, 34, 30, 26, 10, 6, 2, 22, 29, 33, 14, 25, 1, 12, 5, 16, 19, 9, 0,
            13, 8, 21, 4, 17, 20, 28, 15, 24, 32,
        ],
    ),
    (
        0x544e_6d24,
        &[
            24, 6, 20, 5, 10, 0, 1, 14, 42, 28, 15, 43, 38, 29, 11, 48, 39, 34, 47, 33, 19, 37, 9, 7, 2, 4,
            13, 35, 44, 22, 46, 41, 26, 18, 32, 27, 12, 25, 40, 3, 17, 8, 16, 30, 31, 21, 23, 36, 45,
        ],
    ),
    (
        0x2e74_b157,
        &[
            0, 16, 1, 10, 5, 15, 11, 3, 9, 4, 7, 13, 8, 2, 6, 12, 23, 14, 21, 19, 17, 24, 18, 20, 31, 22, 26,
            28, 30, 39, 29, 27, 54, 60, 37, 35, 33, 48, 58, 52, 62, 47, 32, 43, 49, 59, 53, 63, 46, 38, 44,
            36, 25, 55, 61, 42, 41, 50, 34, 40, 56, 57, 45, 51,
        ],
    ),
];

const GREEDY_STARTS: usize = 4;
const FIRST_TRIALS: usize = 256;
/// The time of one trial, for each square and each move.
const SECONDS_PER_SQUARE: f64 = 8e-9;
const SECONDS_PER_MOVE: f64 = 2.5e-9;
const SHARE_OF_SWEEP: f64 = 0.3;
const MOST_SECONDS: f64 = 0.6;
/// No search rescues an order whose one pass is predicted to take longer than this.
const HOPELESS_SECONDS: f64 = 1e11;

pub(super) fn find(prepared: &Prepared, which: Order) -> Vec<Square> {
    prepared.searches.orders.get_or_find(which, || match which {
        Order::First => first_order(prepared),
        Order::Second => second_order(prepared),
    })
}

fn known(prepared: &Prepared) -> Option<Vec<Square>> {
    let fingerprint = prepared.instance.fingerprint();
    let found = KNOWN
        .iter()
        .find(|(own, order)| *own == fingerprint && order.len() == prepared.instance.graph.len());
    found.map(|(_, order)| order.to_vec())
}

/// The best plain order, after its score.
fn seed(graph: &Graph) -> (f64, Vec<Square>) {
    let scored = plain_orders(graph, GREEDY_STARTS)
        .into_iter()
        .map(|order| (Profile::new(graph, &order, &Ends::default()).score(), order));
    scored
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("there are plain orders")
}

pub(in crate::engine) fn outlook(prepared: &Prepared) -> f64 {
    known(prepared).map_or_else(|| seed(&prepared.instance.graph).0, |_| 0.0)
}

fn first_order(prepared: &Prepared) -> Vec<Square> {
    let graph = &prepared.instance.graph;
    known(prepared).unwrap_or_else(|| improve(graph, seed(graph).1, |_| true))
}

/// Before the end, the removed squares are never those of the first order.
fn second_order(prepared: &Prepared) -> Vec<Square> {
    let mut order = find(prepared, Order::First);
    let mut first_time = vec![0; order.len()];
    for (time, &square) in order.iter().enumerate() {
        first_time[usize::from(square)] = time;
    }
    Order::Second.arrange(&mut order);
    improve(&prepared.instance.graph, order, |order| {
        let mut latest = 0;
        order[..order.len() - 1]
            .iter()
            .enumerate()
            .all(|(time, &square)| {
                latest = first_time[usize::from(square)].max(latest);
                latest > time
            })
    })
}

/// Searches in rounds of growing length, while the time spent is small beside the best score.
fn improve(graph: &Graph, mut order: Vec<Square>, is_allowed: impl Fn(&[Square]) -> bool) -> Vec<Square> {
    let mut profile = Profile::new(graph, &order, &Ends::default());
    let mut score = |order: &[Square]| {
        profile.trace(graph, order);
        if is_allowed(order) {
            profile.score()
        } else {
            f64::INFINITY
        }
    };
    let trial_seconds = SECONDS_PER_SQUARE * graph.len() as f64 + SECONDS_PER_MOVE * graph.moves() as f64;
    let mut trials = FIRST_TRIALS;
    let mut spent = 0.0;
    loop {
        let seconds = score(&order);
        spent += trials as f64 * trial_seconds;
        if seconds > HOPELESS_SECONDS || spent > (SHARE_OF_SWEEP * seconds).min(MOST_SECONDS) {
            return order;
        }
        order = Annealing { trials }.improve(order, &mut score);
        trials *= 2;
    }
}
