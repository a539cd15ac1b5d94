//! Routes on which a bishop passes over every square of its colour. Coordinates run from 1, and a
//! square is dark when their sum is even.

mod batch;
mod construction;
mod notation;
mod shortest;
mod tokens;
mod validator;

pub(crate) use batch::Batch;
pub(crate) use construction::construct;
pub(crate) use notation::checked_route;
pub(crate) use shortest::{Found, shortest};
pub(crate) use validator::{check_on_board, validate};

use crate::board::{Board, Place, Point};

pub(crate) const CHESSBOARD: Board = Board::square(8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub(crate) enum Colour {
    Dark,
    Light,
}

impl Colour {
    pub fn of(square: Point) -> Self {
        if (square.x ^ square.y) & 1 == 0 { Self::Dark } else { Self::Light }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Dark { "dark" } else { "light" }
    }

    /// By x and then y.
    pub fn squares(self, board: Board) -> Vec<Point> {
        let all =
            (1..=board.width as i32).flat_map(|x| (1..=board.height as i32).map(move |y| Point::new(x, y)));
        all.filter(|&square| Self::of(square) == self).collect()
    }
}

/// `e3` for (5, 3).
pub(crate) fn square_name(square: Point) -> String {
    Place::at(square - Point::new(1, 1)).to_string()
}

/// `(5, 3)`.
pub(crate) fn coordinates(square: Point) -> String {
    format!("({}, {})", square.x, square.y)
}
