//! Whether a route is right, from the rules alone. It shares nothing with the code that makes routes.

use crate::board::Point;

const MOST_COORDINATES: usize = 32;

/// The first thing wrong with a route.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    /// The coordinate where it shows, from 0.
    pub at: Option<usize>,
    pub cause: String,
}

/// Why a bishop of this route cannot stand on the square, if it cannot.
pub(crate) fn check_square(Point { x, y }: Point) -> Result<(), String> {
    if !(1..=8).contains(&x) || !(1..=8).contains(&y) {
        return Err(format!("({x}, {y}) is off the board, whose coordinates run from 1 to 8"));
    }
    if x % 2 != y % 2 {
        return Err(format!("({x}, {y}) is a light square; x + y must be even"));
    }
    Ok(())
}

pub(crate) fn validate(route: &[Point]) -> Result<(), Fault> {
    let mut passed = [[false; 9]; 9];
    for (at, &to) in route.iter().enumerate() {
        let fault = |cause| Fault { at: Some(at), cause };
        if at == MOST_COORDINATES {
            return Err(fault(format!(
                "the route has {} coordinates, and the limit is {MOST_COORDINATES}",
                route.len()
            )));
        }
        check_square(to).map_err(fault)?;
        let from = route[at.saturating_sub(1)];
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        if at > 0 && (dx == 0 || dx.abs() != dy.abs()) {
            return Err(fault(format!(
                "({}, {}) to ({}, {}) is not a move along a diagonal",
                from.x, from.y, to.x, to.y
            )));
        }
        for step in 0..=dx.abs() {
            passed[(from.x + step * dx.signum()) as usize][(from.y + step * dy.signum()) as usize] = true;
        }
    }
    let squares = (1..=8).flat_map(|x| (1..=8).map(move |y| (x, y)));
    let missed: Vec<_> = squares.filter(|&(x, y)| x % 2 == y % 2 && !passed[x][y]).collect();
    match missed[..] {
        [] => Ok(()),
        [(x, y), ..] => Err(Fault {
            at: None,
            cause: format!("the route misses {} of the 32 dark squares, first ({x}, {y})", missed.len()),
        }),
    }
}
