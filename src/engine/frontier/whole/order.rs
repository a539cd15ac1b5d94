//! The order in which squares are removed, which decides the cost: a good order keeps few squares on
//! the frontier, and the states grow faster than exponentially with their number.
//!
//! The search starts from the best of a few plain orders. Its effort is a small share of the sweep's
//! own predicted time, and it can pause early to show how it is going.

use super::ends::Ends;
use super::profile::Profile;
use crate::engine::frontier::SearchStage;
use crate::engine::{Order, Prepared};
use crate::graph::{Graph, Square, anneal, plain_orders};
use crate::math::least;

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
const BRIEF_SECONDS: f64 = 0.04;
const MOST_SECONDS: f64 = 0.6;
/// No search rescues an order whose one pass is predicted to take longer than this.
const HOPELESS_SECONDS: f64 = 1e11;

pub(in crate::engine::frontier) fn find_order(prepared: &Prepared, which: Order) -> Vec<Square> {
    match which {
        Order::First => so_far(prepared, SearchStage::Whole).order,
        Order::Second => prepared
            .searches
            .second_order
            .get_or_init(|| second_order(prepared))
            .clone(),
    }
}

fn known(prepared: &Prepared) -> Option<Vec<Square>> {
    let fingerprint = prepared.instance.fingerprint();
    let found = KNOWN
        .iter()
        .find(|(own, order)| *own == fingerprint && order.len() == prepared.instance.graph.len());
    found.map(|(_, order)| order.to_vec())
}

/// The search for the first order, as far as a stage.
pub(super) fn so_far(prepared: &Prepared, stage: SearchStage) -> OrderSearch {
    let graph = &prepared.instance.graph;
    prepared
        .searches
        .paused_orders
        .get_or_find(stage, || match (known(prepared), stage) {
            (Some(order), _) => OrderSearch::new(order, 0.0),
            (None, SearchStage::Plain) => best_plain_order(graph),
            (None, SearchStage::Brief) => {
                so_far(prepared, SearchStage::Plain).go_on(graph, BRIEF_SECONDS, |_| true)
            }
            (None, SearchStage::Whole) => {
                so_far(prepared, SearchStage::Brief).go_on(graph, MOST_SECONDS, |_| true)
            }
        })
}

fn best_plain_order(graph: &Graph) -> OrderSearch {
    let score = |order: &Vec<Square>| Profile::new(graph, order, &Ends::default()).score();
    let (score, order) = least(plain_orders(graph, GREEDY_STARTS), score).expect("there are plain orders");
    OrderSearch::new(order, score)
}

/// Before the end, the removed squares are never those of the first order.
fn second_order(prepared: &Prepared) -> Vec<Square> {
    let mut order = find_order(prepared, Order::First);
    let mut first_time = vec![0; order.len()];
    for (time, &square) in order.iter().enumerate() {
        first_time[usize::from(square)] = time;
    }
    Order::Second.arrange(&mut order);
    let is_apart = |order: &[Square]| {
        let mut latest = 0;
        order[..order.len() - 1]
            .iter()
            .enumerate()
            .all(|(time, &square)| {
                latest = first_time[usize::from(square)].max(latest);
                latest > time
            })
    };
    let graph = &prepared.instance.graph;
    let score = Profile::new(graph, &order, &Ends::default()).score();
    OrderSearch::new(order, score)
        .go_on(graph, MOST_SECONDS, is_apart)
        .order
}

/// A search between two of its rounds.
#[derive(Clone)]
pub(in crate::engine::frontier) struct OrderSearch {
    pub(super) order: Vec<Square>,
    /// Nothing, for an order that needs no search.
    score: f64,
    /// Those of the next round.
    trials: usize,
    spent: f64,
}

impl OrderSearch {
    fn new(order: Vec<Square>, score: f64) -> Self {
        Self {
            order,
            score,
            trials: FIRST_TRIALS,
            spent: 0.0,
        }
    }

    /// The time that the search deserves in all, within a limit.
    fn allowance(&self, most_seconds: f64) -> f64 {
        if self.score > HOPELESS_SECONDS {
            return 0.0;
        }
        (SHARE_OF_SWEEP * self.score).min(most_seconds)
    }

    /// The most that the stage after this one takes.
    pub(super) fn seconds_after(&self, stage: SearchStage) -> f64 {
        let most_seconds = match stage {
            SearchStage::Plain => BRIEF_SECONDS,
            _ => MOST_SECONDS,
        };
        self.allowance(most_seconds) - self.spent.min(self.allowance(most_seconds))
    }

    /// Searches in rounds of growing length, while the time spent is small beside the best score.
    fn go_on(mut self, graph: &Graph, most_seconds: f64, is_allowed: impl Fn(&[Square]) -> bool) -> Self {
        let mut profile = Profile::new(graph, &self.order, &Ends::default());
        let mut score = |order: &[Square]| {
            profile.trace(graph, order);
            if is_allowed(order) {
                profile.score()
            } else {
                f64::INFINITY
            }
        };
        let trial_seconds = SECONDS_PER_SQUARE * graph.len() as f64 + SECONDS_PER_MOVE * graph.moves() as f64;
        while self.spent + self.trials as f64 * trial_seconds <= self.allowance(most_seconds) {
            self.order = anneal(self.order, self.trials, &mut score);
            self.score = score(&self.order);
            self.spent += self.trials as f64 * trial_seconds;
            self.trials *= 2;
        }
        self
    }
}
