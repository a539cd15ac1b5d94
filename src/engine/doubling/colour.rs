//! Cutting at the squares of one colour.
//!
//! If every move changes colour, the middle move of a walk of even length has one black end. Read
//! the walk in the direction that comes to that end first, and cut it there: the first half has m
//! moves, and the second m + 1. So the moves from one black square share a middle. The first half is
//! listed once for all of them, and their second halves merge. The price is every symmetry that
//! exchanges the colours, so this cut is taken where there is none, as on the odd square boards.

use super::set::Listed;
use crate::engine::Walks;
use crate::graph::Point;
use crate::table::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Colour(bool);

impl Colour {
    pub fn of(point: Point) -> Self {
        Self((point.x + point.y) % 2 == 0)
    }

    /// Each order cuts at a colour of its own, so the two have no middle in common.
    pub fn for_order(order: Order) -> Self {
        Self(order == Order::Second)
    }
}

/// Whether the walks can be cut at one colour, and keep all the symmetries of their board.
pub(super) fn suits(walks: &Walks) -> bool {
    if walks.is_endless() || walks.n % 2 == 1 || walks.n / 2 > Listed::CAPACITY || !walks.has_reversals() {
        return false;
    }
    let squares = walks.squares();
    let same = |a, b| Colour::of(a) == Colour::of(b);
    squares
        .iter()
        .all(|&from| walks.neighbours(from, 1).all(|to| !same(from, to)))
        && walks
            .symmetries()
            .iter()
            .all(|g| squares.iter().all(|&at| same(at, g.apply(at))))
}
