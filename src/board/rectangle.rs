//! Rectangular boards, from one square up to sizes that only a quadratic can reach.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Point;
use crate::error::Error;

/// A board of `width` by `height` squares. In a problem on graphs, each graph [stands for one](Board::graph).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Board {
    pub(crate) width: u64,
    pub(crate) height: u64,
}

impl Board {
    /// The longest side, chosen so that a side plus a small offset fits `u64`.
    pub(crate) const MAX_SIDE: u64 = 10_u64.pow(19);

    /// The most squares of a board that is counted square by square.
    pub const MAX_LISTED: u128 = 4096;

    /// A board of the given size.
    ///
    /// # Errors
    /// If a side is 0 or above 10^19.
    pub fn new(width: u64, height: u64) -> Result<Self, Error> {
        if width == 0 || height == 0 {
            return Err(Error::input(format!("a {width}x{height} board has no squares")));
        }
        if width.max(height) > Self::MAX_SIDE {
            return Err(Error::input("a board's side is limited to 10^19 squares"));
        }
        Ok(Self { width, height })
    }

    /// What stands for a problem's graph of this number, from 1, wherever a board is asked for.
    pub const fn graph(number: u64) -> Self {
        Self {
            width: number,
            height: 0,
        }
    }

    /// The number of the graph that it stands for, if it is not a rectangle.
    pub fn graph_number(self) -> Option<u64> {
        (self.height == 0).then_some(self.width)
    }

    /// The number of files.
    pub fn width(self) -> u64 {
        self.width
    }

    /// The number of ranks.
    pub fn height(self) -> u64 {
        self.height
    }

    pub(crate) const fn square(side: u64) -> Self {
        Self {
            width: side,
            height: side,
        }
    }

    pub(crate) fn is_square(self) -> bool {
        self.width == self.height
    }

    /// The width times the height.
    pub fn squares(self) -> u128 {
        u128::from(self.width) * u128::from(self.height)
    }

    pub(crate) fn contains(self, point: Point) -> bool {
        let within = |at: i32, side| u64::try_from(at).is_ok_and(|at| at < side);
        within(point.x, self.width) && within(point.y, self.height)
    }

    /// The last square. Only for boards small enough to list.
    pub fn corner(self) -> Point {
        let last = |side: u64| i32::try_from(side - 1).expect("the board is small enough to list");
        Point::new(last(self.width), last(self.height))
    }

    /// The squares, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        let corner = self.corner();
        (0..=corner.y).flat_map(move |y| (0..=corner.x).map(move |x| Point::new(x, y)))
    }
}

/// Reads `WIDTHxHEIGHT`.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let sides = text.split_once(['x', 'X', '×']);
        let sides = sides.and_then(|(w, h)| Some((w.trim().parse().ok()?, h.trim().parse().ok()?)));
        let (width, height) =
            sides.ok_or_else(|| Error::input("expected WIDTHxHEIGHT in whole numbers, such as 8x8"))?;
        Self::new(width, height)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.graph_number() {
            Some(number) => write!(f, "graph {number}"),
            None => write!(f, "{}x{}", self.width, self.height),
        }
    }
}
