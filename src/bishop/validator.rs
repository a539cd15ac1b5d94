//! Whether a route is right, from the rules alone. It shares nothing with the code that makes routes.

use std::collections::HashSet;

use super::{CHESSBOARD, Colour, coordinates, square_name, squares_of};
use crate::board::Board;
use crate::error::Error;
use crate::graph::Point;
use crate::walks::notation;

/// The textbook's limit, which is for the chessboard alone.
const MOST_COORDINATES: usize = 32;

/// The first thing wrong with a route.
#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    /// The coordinate where it shows, from 0.
    pub at: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

/// Why a square of this name is not on the board, if it is not.
pub fn check_on_board(Point { x, y, .. }: Point, board: Board, name: &str) -> Result<(), String> {
    if (1..=board.width as i32).contains(&x) && (1..=board.height as i32).contains(&y) {
        return Ok(());
    }
    Err(format!(
        "{name} is off the board, whose coordinates run from 1 to {} and from 1 to {}",
        board.width, board.height
    ))
}

/// A route must pass over every square of the colour that it starts on.
pub fn validate(route: &[Point], board: Board, name: &dyn Fn(Point) -> String) -> Result<(), Fault> {
    let colour = Colour::of(route[0]);
    let mut passed = HashSet::new();
    for (at, &to) in route.iter().enumerate() {
        let fault = |cause| Fault { at: Some(at), cause };
        if at == MOST_COORDINATES && board == CHESSBOARD {
            return Err(fault(format!(
                "the route has {} coordinates, and the limit is {MOST_COORDINATES}",
                route.len()
            )));
        }
        check_on_board(to, board, "").map_err(|cause| fault(name(to) + &cause))?;
        if Colour::of(to) != colour {
            return Err(fault(format!(
                "{} is a {} square, and the route starts on a {} one",
                name(to),
                Colour::of(to).name(),
                colour.name()
            )));
        }
        let from = route[at.saturating_sub(1)];
        let dx = to.x - from.x;
        let dy = to.y - from.y;
        if at > 0 && (dx == 0 || dx.abs() != dy.abs()) {
            return Err(fault(format!(
                "{} to {} is not a move along a diagonal",
                name(from),
                name(to)
            )));
        }
        passed.extend((0..=dx.abs()).map(|step| from + Point::new(dx.signum(), dy.signum()) * step));
    }
    let squares = squares_of(colour, board);
    let missed: Vec<_> = squares.iter().filter(|square| !passed.contains(square)).collect();
    let Some(&&first) = missed.first() else {
        return Ok(());
    };
    Err(Fault {
        at: None,
        cause: format!(
            "the route misses {} of the {} {} squares, first {}",
            missed.len(),
            squares.len(),
            colour.name(),
            name(first)
        ),
    })
}

/// The route in a text, if it is valid. An error names its squares as the text does.
pub fn checked_route(text: &str, board: Board) -> Result<Vec<Point>, Error> {
    let stops = notation::read(notation::route_lines(text), notation::Setting::SMALL_AND_FLAT)?;
    let route: Vec<_> = stops.iter().map(|stop| stop.square).collect();
    let name = |square: Point| match stops.iter().find(|stop| stop.square == square) {
        Some(stop) => stop.name.clone(),
        None if stops[0].name.starts_with('(') => coordinates(square),
        None => square_name(square),
    };
    let Err(Fault { at, cause }) = validate(&route, board, &name) else {
        return Ok(route);
    };
    let place = match at {
        Some(at) if text.contains('\n') => {
            format!("invalid at coordinate {}, line {}", at + 1, stops[at].line)
        }
        Some(at) => format!("invalid at coordinate {}", at + 1),
        None => "invalid".into(),
    };
    Err(Error::failed(cause).at(place))
}
