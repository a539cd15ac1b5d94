//! Squares as people name them: file then rank, from 1.

use std::fmt;
use std::str::FromStr;

use super::{Board, Point};
use crate::error::Error;
use crate::input::excerpt;

/// A named square: `b3`, `2,3`, or `opposite` for the corner opposite a1 on a board of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place(Option<Point>);

impl Place {
    /// The square with these coordinates, from 0.
    pub fn at(point: Point) -> Self {
        Self(Some(point))
    }

    /// Its coordinates on a board, from 0.
    pub fn on(self, board: Board) -> Point {
        self.0.unwrap_or_else(|| board.corner())
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().trim_matches(['(', ')']).to_lowercase();
        let numbers = match name.split_once([',', ' ']) {
            _ if name == "opposite" => return Ok(Self(None)),
            Some((x, y)) => x.trim().parse().ok().zip(y.trim().parse().ok()),
            None => name
                .strip_prefix(|c: char| c.is_ascii_lowercase())
                .and_then(|rank| {
                    Some((
                        u16::from(name.as_bytes()[0] - b'a') + 1,
                        rank.parse::<u16>().ok()?,
                    ))
                }),
        };
        match numbers {
            Some((x @ 1.., y @ 1..)) => Ok(Self::at(Point::new(i32::from(x) - 1, i32::from(y) - 1))),
            _ => Err(Error::input(format!(
                "{} is not a square; write b3 or 2,3: file then rank, from 1",
                excerpt(text)
            ))),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            None => f.write_str("opposite"),
            Some(Point { x: x @ 0..26, y }) => write!(f, "{}{}", char::from(b'a' + x as u8), y + 1),
            Some(Point { x, y }) => write!(f, "{},{}", x + 1, y + 1),
        }
    }
}
