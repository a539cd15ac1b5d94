//! Routes on which a bishop passes over every square of its colour. Coordinates run from 1, and a
//! square is dark when their sum is even.

mod batch;
mod construction;
mod shortest;
mod validator;

pub use batch::Batch;
pub use construction::construct;
pub use shortest::{Found, shortest};
pub use validator::{Fault, check_on_board, checked_route, validate};

use crate::board::{Board, Colour};
use crate::graph::Point;
pub use crate::walks::notation::{coordinates, square_name};

/// The board of the textbook's routes.
pub const CHESSBOARD: Board = Board::square(8);

/// The squares of one colour, by x and then y.
pub fn squares_of(colour: Colour, board: Board) -> Vec<Point> {
    let all = (1..=board.width as i32).flat_map(|x| (1..=board.height as i32).map(move |y| Point::new(x, y)));
    all.filter(|&square| Colour::of(square) == colour).collect()
}
