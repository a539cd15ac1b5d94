//! Cutting a walk of even length at a square.
//!
//! Give each move to one of its two ends. Read a walk in the direction that comes first to the owner of
//! its middle move, and cut it there: the first half has m moves, and the second m + 1. So the moves of
//! one square, its star, share a middle. The first half is listed once for all of them, and their
//! second halves merge.
//!
//! A move goes to the end of higher standing, and no symmetry may change a standing. A move between
//! equals has no owner, and stays a middle of its own.

use std::sync::Arc;

use super::set::MOST_MOVES;
use crate::engine::{Order, Walks};
use crate::graph::{Graph, Point, Square};

pub(super) struct Stars {
    graph: Arc<Graph>,
    /// By square. Journals rest on these, so a new rule for them needs a new layout.
    standings: Vec<u64>,
    /// Whether the squares of one colour own every move. Each order has a colour of its own, so the two
    /// have no middle in common.
    pub by_colour: bool,
}

impl Stars {
    /// The stars for these walks, if they can be cut so and most moves have an owner.
    pub fn of(walks: &Walks, order: Order) -> Option<Self> {
        if walks.n % 2 == 1 || walks.n / 2 > MOST_MOVES || !walks.has_reversals() {
            return None;
        }
        let graph = Arc::clone(&walks.instance()?.graph);
        let by_colour = has_two_colours(walks);
        let standings = if by_colour {
            let is_owner = |square| graph.point(square).is_even() == (order == Order::Second);
            graph.squares().map(|square| is_owner(square).into()).collect()
        } else {
            busyness(&graph, walks.n / 2)
        };
        let stars = Self {
            graph,
            standings,
            by_colour,
        };
        stars.own_most_moves().then_some(stars)
    }

    /// Whether a square has a star: it owns a move or, with a standing, has no moves.
    pub fn is_centre(&self, point: Point) -> bool {
        let neighbours = self.graph.neighbours(point, 1);
        let lowest = neighbours.map(|neighbour| self.standing(neighbour)).min();
        lowest.unwrap_or(0) < self.standing(point)
    }

    pub fn owns(&self, owner: Point, other_end: Point) -> bool {
        self.standing(owner) > self.standing(other_end)
    }

    pub fn has_no_owner(&self, [from, to]: [Point; 2]) -> bool {
        self.standing(from) == self.standing(to)
    }

    fn standing(&self, point: Point) -> u64 {
        let square = self.graph.square_at(point).expect("it is on the board");
        self.standings[usize::from(square)]
    }

    fn own_most_moves(&self) -> bool {
        let standing = |square: Square| self.standings[usize::from(square)];
        let mut moves = 0;
        let mut owned = 0;
        for from in self.graph.squares() {
            let ends = &self.graph.successors[from];
            moves += ends.len();
            owned += ends.iter().filter(|&&to| standing(to) != standing(from)).count();
        }
        2 * owned >= moves
    }
}

/// Whether every move changes colour, and no symmetry does.
fn has_two_colours(walks: &Walks) -> bool {
    let squares = walks.squares();
    let same = |a: Point, b: Point| a.is_even() == b.is_even();
    squares
        .iter()
        .all(|&from| walks.neighbours(from, 1).all(|to| !same(from, to)))
        && walks
            .symmetries()
            .iter()
            .all(|g| squares.iter().all(|&at| same(at, g.apply(at))))
}

/// For each square, the walks of so many moves from it, which may cross themselves. The busier end of a
/// move has the longer list, and as its owner lists it only once. A saturating sum is the same in any
/// order, so symmetries keep these numbers.
fn busyness(graph: &Graph, moves: usize) -> Vec<u64> {
    let mut walks = vec![1_u64; graph.len()];
    for _ in 0..moves {
        let onward = |from: Square| {
            let ends = graph.successors[from].iter();
            ends.fold(0, |sum: u64, &to| sum.saturating_add(walks[usize::from(to)]))
        };
        walks = graph.squares().map(onward).collect();
    }
    walks
}
