//! Rectangular boards, from one square up to sizes that only a quadratic can reach.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Point;
use crate::error::Error;
use crate::graph::MAX_DIMENSIONS;

/// A board of `width` by `height` squares, or one with up to six sides. In a problem on graphs, each graph [stands for one](Board::graph).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Board {
    pub(crate) width: u64,
    pub(crate) height: u64,
    /// Any further sides, and then zeros.
    #[serde(default, skip_serializing_if = "has_no_side")]
    further: [u64; MAX_DIMENSIONS - 2],
}

fn has_no_side(further: &[u64; MAX_DIMENSIONS - 2]) -> bool {
    further[0] == 0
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
        Self::with_sides(&[width, height])
    }

    /// A board with these sides, such as a cube.
    ///
    /// # Errors
    /// If there are not 2 to 6 of them, or one is 0 or above 10^19.
    pub fn with_sides(sides: &[u64]) -> Result<Self, Error> {
        if !(2..=MAX_DIMENSIONS).contains(&sides.len()) {
            return Err(Error::input(format!("a board has 2 to {MAX_DIMENSIONS} sides")));
        }
        if sides.contains(&0) {
            return Err(Error::input(format!(
                "a {} board has no squares",
                describe(sides)
            )));
        }
        if sides.iter().any(|&side| side > Self::MAX_SIDE) {
            return Err(Error::input("a board's side is limited to 10^19 squares"));
        }
        Ok(Self::unchecked(sides))
    }

    pub(crate) const fn unchecked(sides: &[u64]) -> Self {
        let mut further = [0; MAX_DIMENSIONS - 2];
        let later = sides.split_at(2).1;
        further.split_at_mut(later.len()).0.copy_from_slice(later);
        Self {
            width: sides[0],
            height: sides[1],
            further,
        }
    }

    /// What stands for a problem's graph of this number, from 1, wherever a board is asked for.
    pub const fn graph(number: u64) -> Self {
        Self::unchecked(&[number, 0])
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

    /// How many sides it has.
    pub fn dimensions(self) -> usize {
        2 + self.further.iter().take_while(|&&side| side > 0).count()
    }

    /// The width, the height and any further sides.
    pub fn sides(self) -> impl Iterator<Item = u64> + Clone {
        [self.width, self.height]
            .into_iter()
            .chain(self.further)
            .take(self.dimensions())
    }

    pub(crate) const fn square(side: u64) -> Self {
        Self::cube(side, 2)
    }

    pub(crate) const fn cube(side: u64, dimensions: usize) -> Self {
        Self::unchecked([side; MAX_DIMENSIONS].split_at(dimensions).0)
    }

    /// The board that has this last square.
    pub(crate) fn up_to(corner: Point, dimensions: usize) -> Self {
        Self::unchecked(&corner.coordinates().map(|last| last as u64 + 1)[..dimensions])
    }

    /// Whether all its sides are equal.
    pub(crate) fn is_square(self) -> bool {
        self.sides().all(|side| side == self.width)
    }

    pub(crate) fn longest_side(self) -> u64 {
        self.sides().fold(0, u64::max)
    }

    /// The product of the sides, or `u128::MAX` if that is less.
    pub fn squares(self) -> u128 {
        self.sides().map(u128::from).fold(1, u128::saturating_mul)
    }

    pub(crate) fn contains(self, point: Point) -> bool {
        let within = |(at, side): (i32, u64)| u64::try_from(at).is_ok_and(|at| at < side);
        point.dimensions() <= self.dimensions()
            && point.coordinates().into_iter().zip(self.sides()).all(within)
    }

    /// The last square. Only for boards small enough to list.
    pub fn corner(self) -> Point {
        let last = |side: u64| i32::try_from(side - 1).expect("the board is small enough to list");
        let mut sides = self.sides();
        Point::from_fn(|_| sides.next().map_or(0, last))
    }

    /// How many squares come before one, if it is on the board. Only for boards small enough to list.
    #[inline]
    pub(crate) fn number(self, point: Point) -> Option<usize> {
        let [z, w, v, u] = self.further.map(|side| side.max(1));
        let mut along = point
            .coordinates()
            .into_iter()
            .zip([self.width, self.height, z, w, v, u]);
        along.try_rfold(0, |number, (at, side)| {
            ((at as u64) < side).then(|| number * side as usize + at as usize)
        })
    }

    /// The squares, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        let corner = self.corner().coordinates();
        std::iter::successors(Some(Point::ORIGIN), move |point| {
            let mut next = point.coordinates();
            let axis = (0..MAX_DIMENSIONS).find(|&axis| next[axis] < corner[axis])?;
            next[..axis].fill(0);
            next[axis] += 1;
            Some(Point::of(&next))
        })
    }

    /// The names of the sides of a board that has so many, as the columns of a CSV file.
    pub fn side_names(dimensions: usize) -> &'static [&'static str] {
        &["width", "height", "depth", "side_4", "side_5", "side_6"][..dimensions]
    }
}

fn describe(sides: &[u64]) -> String {
    Vec::from_iter(sides.iter().map(u64::to_string)).join("x")
}

/// Reads `WIDTHxHEIGHT`, perhaps with further sides.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let sides: Option<Vec<u64>> = text
            .split(['x', 'X', '×'])
            .map(|side| side.trim().parse().ok())
            .collect();
        let expected = || Error::input("expected WIDTHxHEIGHT in whole numbers, such as 8x8 or 4x4x4");
        Self::with_sides(&sides.filter(|sides| sides.len() > 1).ok_or_else(expected)?)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.graph_number() {
            Some(number) => write!(f, "graph {number}"),
            None => f.write_str(&describe(&Vec::from_iter(self.sides()))),
        }
    }
}
