//! Points of the square lattice. A point is a square or, as a difference of squares, a move.

use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

/// A square of a board, or a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// The file.
    pub x: i32,
    /// The rank.
    pub y: i32,
}

impl Point {
    /// The square a1.
    pub const ORIGIN: Self = Self::new(0, 0);

    /// The point with these coordinates.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// Each coordinate that has a period, reduced by it.
    pub(crate) fn modulo(self, [width, height]: [Option<i32>; 2]) -> Self {
        let reduce = |at: i32, period: Option<i32>| period.map_or(at, |period| at.rem_euclid(period));
        Self::new(reduce(self.x, width), reduce(self.y, height))
    }

    /// The larger of the distances along the two axes.
    pub fn leap(self) -> u32 {
        self.x.unsigned_abs().max(self.y.unsigned_abs())
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1
    }
}

impl Mul<i32> for Point {
    type Output = Self;
    fn mul(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}
