//! Squares as people name them: file then rank, from 1.

use std::fmt;
use std::str::FromStr;

use super::{Board, Point};
use crate::error::Error;
use crate::graph::MAX_DIMENSIONS;
use crate::input::excerpt;

const LETTERS: i32 = 26;

/// A named square: `b3`, `2,3`, `2,3,1`, or `opposite` for the corner opposite a1 on a board of any size.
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

    /// Reads a square of a board that has so many sides.
    pub fn parse_in(text: &str, dimensions: usize) -> Result<Self, Error> {
        let name = text.trim().trim_matches(['(', ')']).to_lowercase();
        if name == "opposite" {
            return Ok(Self(None));
        }
        let from_one = |digits: &str| Some(digits.parse::<i32>().ok().filter(|&number| number > 0)? - 1);
        let coordinates: Option<Vec<i32>> = match name.strip_prefix(|c: char| c.is_ascii_lowercase()) {
            Some(rank) => from_one(rank).map(|rank| vec![i32::from(name.as_bytes()[0] - b'a'), rank]),
            None => numbers(&name).map(from_one).collect(),
        };
        let form = match dimensions {
            2 => "write b3 or 2,3: file then rank, from 1".into(),
            _ => format!(
                "give a number from 1 for each side, such as {}",
                Self::at(Point::new(1, 2)).in_numbers(dimensions)
            ),
        };
        let whole = coordinates.filter(|coordinates| coordinates.len() == dimensions);
        whole
            .map(|coordinates| Self::at(Point::of(&coordinates)))
            .ok_or_else(|| Error::input(format!("{} is not a square; {form}", excerpt(text))))
    }

    /// Its coordinates from 1, with commas between them.
    pub fn in_numbers(self, dimensions: usize) -> String {
        self.0.map_or_else(
            || self.to_string(),
            |point| (point + Point::from_fn(|_| 1)).text(dimensions),
        )
    }

    /// Its name in the one notation that serves all the squares of a board.
    pub fn name_on(self, board: Board) -> String {
        if board.dimensions() == 2 && board.width <= LETTERS as u64 {
            self.to_string()
        } else {
            self.in_numbers(board.dimensions())
        }
    }
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').flat_map(|part| {
        part.split_whitespace()
            .chain(part.trim().is_empty().then_some(""))
    })
}

/// Any coordinates that are left out are 1.
impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse_in(text, numbers(text).count().clamp(2, MAX_DIMENSIONS))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            None => f.write_str("opposite"),
            Some(
                point @ Point {
                    x: x @ 0..LETTERS, y, ..
                },
            ) if point.dimensions() == 2 => {
                write!(f, "{}{}", char::from(b'a' + x as u8), y + 1)
            }
            Some(point) => f.write_str(&self.in_numbers(point.dimensions())),
        }
    }
}
