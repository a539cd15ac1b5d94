//! Orders of the squares for a sweep, which is quick if few squares wait on its frontier: plain orders
//! to start from, and a seeded search that improves one. Nothing here reads a clock.

use std::cmp::Reverse;

use super::{Graph, Point, Square};
use crate::math::Random;

/// Orders along the points' axes and diagonals, and greedy ones from so many first squares.
pub(crate) fn plain_orders(graph: &Graph, greedy_starts: usize) -> Vec<Vec<Square>> {
    let keys: [fn(Point) -> [i32; 3]; 5] = [
        |p| {
            [
                p.coordinates()[2..].iter().rfold(0, |layer, at| layer << 7 | at),
                p.y,
                p.x,
            ]
        },
        |p| [0, p.x, p.y],
        |p| [0, p.x + p.y, p.x],
        |p| [(p.x + p.y) % 2, p.y, p.x],
        |p| [(p.x + p.y) % 2, p.x, p.y],
    ];
    let sorted = |key: fn(Point) -> [i32; 3]| {
        let mut order: Vec<Square> = graph.squares().collect();
        order.sort_by_key(|&square| key(graph.point(square)));
        order
    };
    let mut orders = Vec::from(keys.map(sorted));
    let starts = graph
        .squares()
        .step_by(graph.len().div_ceil(greedy_starts).max(1));
    orders.extend(starts.map(|first| greedy_order(graph, first)));
    orders
}

/// Always removes the square, on or next to the frontier, that widens it least.
fn greedy_order(graph: &Graph, first: Square) -> Vec<Square> {
    let mut is_touched = vec![false; graph.len()];
    let mut is_candidate = vec![false; graph.len()];
    let mut untouched_neighbours: Vec<usize> = graph
        .squares()
        .map(|square| graph.successors[square].len())
        .collect();
    let mut candidates: Vec<Square> = Vec::new();
    let mut roots = std::iter::once(first).chain(graph.squares());
    let mut order = Vec::new();
    while order.len() < graph.len() {
        let widening = |&at: &usize| {
            let square = usize::from(candidates[at]);
            untouched_neighbours[square] + usize::from(!is_touched[square])
        };
        let removed = match (0..candidates.len()).min_by_key(widening) {
            Some(at) => candidates.remove(at),
            None => roots
                .find(|&root| !is_candidate[usize::from(root)])
                .expect("a square is left"),
        };
        is_candidate[usize::from(removed)] = true;
        order.push(removed);
        for &touched in std::iter::once(&removed).chain(&graph.successors[removed]) {
            if std::mem::replace(&mut is_touched[usize::from(touched)], true) {
                continue;
            }
            for &other in &graph.successors[touched] {
                untouched_neighbours[usize::from(other)] -= 1;
                if !std::mem::replace(&mut is_candidate[usize::from(other)], true) {
                    candidates.push(other);
                }
            }
        }
    }
    order
}

/// For graphs that are like trees: each square of a depth-first forest after its branches, the largest first. Then
/// few of a square's ancestors have a finished branch, and only those wait on the frontier.
pub(crate) fn branch_order(graph: &Graph) -> Vec<Square> {
    // As a parent, a square is numbered one higher. The roots have the parent 0.
    let mut met: Vec<(Square, usize)> = Vec::new();
    let mut is_met = vec![false; graph.len()];
    let mut waiting = Vec::from_iter(graph.squares().map(|root| (root, 0)));
    while let Some((square, parent)) = waiting.pop() {
        if !std::mem::replace(&mut is_met[usize::from(square)], true) {
            met.push((square, parent));
            let unmet = graph.successors[square]
                .iter()
                .filter(|&&next| !is_met[usize::from(next)]);
            waiting.extend(unmet.map(|&next| (next, usize::from(square) + 1)));
        }
    }
    let mut sizes = vec![1; graph.len() + 1];
    let mut branches = vec![Vec::new(); graph.len() + 1];
    for &(square, parent) in met.iter().rev() {
        let size = sizes[usize::from(square) + 1];
        sizes[parent] += size;
        branches[parent].push((Reverse(size), square));
    }
    branches.iter_mut().for_each(|own| own.sort_unstable());
    let mut order = Vec::new();
    let mut waiting = std::mem::take(&mut branches[0]);
    while let Some((_, square)) = waiting.pop() {
        order.push(square);
        waiting.append(&mut branches[usize::from(square) + 1]);
    }
    order.reverse();
    order
}

/// The order of least score that a search from `order` meets. It moves one square at a time, and accepts a move
/// unless the score rises by more than a threshold that falls to nothing.
pub(crate) fn anneal(
    mut order: Vec<Square>,
    trials: usize,
    mut score: impl FnMut(&[Square]) -> f64,
) -> Vec<Square> {
    /// The share by which the score may rise at first.
    const FIRST_THRESHOLD: f64 = 0.4;
    /// A square moves up to 2, 4, 8, ... places, with this many such ranges.
    const RANGES: usize = 6;
    if order.len() < 2 {
        return order;
    }
    let mut random = Random::new(trials as u64);
    let mut current = score(&order);
    let mut best = order.clone();
    let mut best_score = current;
    for trial in 0..trials {
        let from = random.below(order.len());
        let range = 2 << random.below(RANGES);
        let to = (from + random.below(2 * range + 1))
            .saturating_sub(range)
            .min(order.len() - 1);
        shift(&mut order, from, to);
        let new = score(&order);
        let left = 1.0 - trial as f64 / trials as f64;
        if new > current * (1.0 + FIRST_THRESHOLD * left * left * random.fraction()) {
            shift(&mut order, to, from);
            continue;
        }
        current = new;
        if current < best_score {
            best_score = current;
            best.clone_from(&order);
        }
    }
    best
}

/// Takes the square at `from` out, and puts it back at `to`.
fn shift(order: &mut [Square], from: usize, to: usize) {
    if from < to {
        order[from..=to].rotate_left(1)
    } else {
        order[to..=from].rotate_right(1)
    }
}
