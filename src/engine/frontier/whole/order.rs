//! The order in which squares are removed, which decides the cost: a good order keeps few squares on
//! the frontier, and the states grow faster than exponentially with their number.
//!
//! The search starts from the best of a few plain orders. It moves one square at a time,
//! and accepts a move unless the score rises by more than a threshold that falls to nothing. Its
//! effort is a small share of the sweep's own predicted time. It is seeded, and reads no clock.

use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;

use super::ends::Ends;
use super::profile::Profile;
use crate::board::{Board, Graph, Piece, Point, Problem, Square};
use crate::engine::random::Random;
use crate::table::Order;

/// The best orders that long searches have found for the knight on 6x6, 7x7 and 8x8, which need no
/// more search. That for 8x8 also begins with starts of one colour. A square is `row * side + column`.
const KNOWN: [&[Square]; 3] = [
    &[
        18, 31, 7, 3, 11, 35, 27, 23, 34, 30, 26, 10, 6, 2, 22, 29, 33, 14, 25, 1, 12, 5, 16, 19, 9, 0, 13,
        8, 21, 4, 17, 20, 28, 15, 24, 32,
    ],
    &[
        24, 6, 20, 5, 10, 0, 1, 14, 42, 28, 15, 43, 38, 29, 11, 48, 39, 34, 47, 33, 19, 37, 9, 7, 2, 4, 13,
        35, 44, 22, 46, 41, 26, 18, 32, 27, 12, 25, 40, 3, 17, 8, 16, 30, 31, 21, 23, 36, 45,
    ],
    &[
        0, 16, 1, 10, 5, 15, 11, 3, 9, 4, 7, 13, 8, 2, 6, 12, 23, 14, 21, 19, 17, 24, 18, 20, 31, 22, 26, 28,
        30, 39, 29, 27, 54, 60, 37, 35, 33, 48, 58, 52, 62, 47, 32, 43, 49, 59, 53, 63, 46, 38, 44, 36, 25,
        55, 61, 42, 41, 50, 34, 40, 56, 57, 45, 51,
    ],
];

const SHARE_OF_SWEEP: f64 = 0.3;
const MOST_SECONDS: f64 = 0.6;
/// No search rescues an order whose one pass is predicted to take longer than this.
const HOPELESS_SECONDS: f64 = 1e11;

pub(super) fn find(problem: &Problem, board: Board, graph: &Graph, which: Order) -> Vec<Square> {
    type Found = FxHashMap<(Problem, Board, Order), Vec<Square>>;
    // Planning asks about one board many times.
    static FOUND: LazyLock<Mutex<Found>> = LazyLock::new(Mutex::default);
    let found = || FOUND.lock().expect("nothing panics while holding the lock");
    let key = (problem.directed(), board, which);
    if let Some(order) = found().get(&key) {
        return order.clone();
    }
    let order = match which {
        Order::First => known(problem, board).unwrap_or_else(|| improve(graph, best_seed(graph), |_| true)),
        Order::Second => {
            let mut order = find(problem, board, graph, Order::First);
            let mut first_time = vec![0; order.len()];
            order.iter().enumerate().for_each(|(time, &square)| first_time[usize::from(square)] = time);
            which.arrange(&mut order);
            // Before the end, the removed squares are never those of the first order.
            improve(graph, order, |order| {
                let mut latest = 0;
                order[..order.len() - 1].iter().enumerate().all(|(time, &square)| {
                    latest = first_time[usize::from(square)].max(latest);
                    latest > time
                })
            })
        }
    };
    found().insert(key, order.clone());
    order
}

fn known(problem: &Problem, board: Board) -> Option<Vec<Square>> {
    let fits = |order: &&&[Square]| {
        (&problem.piece, &problem.map, problem.wrap) == (&Piece::default(), &None, None)
            && board.is_square()
            && order.len() as u128 == board.squares()
    };
    KNOWN.iter().find(fits).map(|order| order.to_vec())
}

/// Seconds of search, and a generous guess at the least that a sweep will take.
pub(in crate::engine) fn outlook(problem: &Problem, board: Board) -> (f64, f64) {
    let graph = Graph::of_board(problem, board);
    let score = |order: Vec<Square>| Profile::new(&graph, &order, &Ends::default()).score();
    match known(problem, board).map(score) {
        Some(score) => (0.0, score),
        None => {
            let score = score(best_seed(&graph));
            (search_seconds(score / 10.0), score / 1000.0)
        }
    }
}

fn search_seconds(score: f64) -> f64 {
    (SHARE_OF_SWEEP * score).min(MOST_SECONDS)
}

fn best_seed(graph: &Graph) -> Vec<Square> {
    let keys: [fn(Point) -> [i32; 3]; 5] = [
        |p| [0, p.y, p.x],
        |p| [0, p.x, p.y],
        |p| [0, p.x + p.y, p.x],
        |p| [(p.x + p.y) % 2, p.y, p.x],
        |p| [(p.x + p.y) % 2, p.x, p.y],
    ];
    let sorted = keys.map(|key| {
        let mut order: Vec<Square> = graph.squares().collect();
        order.sort_by_key(|&square| key(graph.point(square)));
        order
    });
    let scored =
        sorted.into_iter().map(|order| (Profile::new(graph, &order, &Ends::default()).score(), order));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are seeds").1
}

/// Searches in rounds of growing length, while the time spent is small beside the best score.
fn improve(graph: &Graph, mut best: Vec<Square>, allowed: impl Fn(&[Square]) -> bool) -> Vec<Square> {
    let mut profile = Profile::new(graph, &best, &Ends::default());
    let mut best_score = profile.score();
    let trial_seconds =
        graph.squares().map(|square| 8e-9 + 2.5e-9 * graph.successors[square].len() as f64).sum::<f64>();
    let (mut random, mut trials, mut spent) = (Random::new(0), 256, 0.0);
    while best_score < HOPELESS_SECONDS && best.len() > 2 {
        spent += f64::from(trials) * trial_seconds;
        if spent > search_seconds(best_score) {
            break;
        }
        let (mut order, mut score) = (best.clone(), best_score);
        for trial in 0..trials {
            let from = random.below(order.len());
            let reach = 2 << random.below(5);
            let to = (from + random.below(2 * reach + 1)).saturating_sub(reach).min(order.len() - 1);
            shift(&mut order, from, to);
            profile.trace(graph, &order);
            let threshold =
                0.25 * f64::from(trials - trial) / f64::from(trials) * random.below(1000) as f64 / 1000.0;
            if profile.score() <= score * (1.0 + threshold) && allowed(&order) {
                score = profile.score();
                if score < best_score {
                    (best, best_score) = (order.clone(), score);
                }
            } else {
                shift(&mut order, to, from);
            }
        }
        trials *= 2;
    }
    best
}

/// Takes the item at `from` out, and puts it back at `to`.
pub(in crate::engine) fn shift(order: &mut [Square], from: usize, to: usize) {
    if from < to { order[from..=to].rotate_left(1) } else { order[to..=from].rotate_right(1) }
}
