//! Routes on which a bishop passes over every dark square of the chessboard. Coordinates run from 1
//! to 8, and a square is dark when their sum is even.

mod construction;
mod notation;
mod shortest;
mod validator;

pub(crate) use construction::construct;
pub(crate) use notation::read_route;
pub(crate) use shortest::shortest;
pub(crate) use validator::{check_square, validate};

use crate::board::Point;

/// The 32 dark squares, by x and then y.
pub(crate) fn starts() -> Vec<Point> {
    (1..=8).flat_map(|x| (1..=8).map(move |y| Point::new(x, y))).filter(|at| (at.x + at.y) % 2 == 0).collect()
}
