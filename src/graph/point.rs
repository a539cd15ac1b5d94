//! Points with whole coordinates. A point is a square or, as a difference of squares, a move.

use std::array::from_fn;
use std::fmt::{self, Write};
use std::ops::{Add, Mul, Neg, Sub};

/// The most sides that a board has.
pub const MAX_DIMENSIONS: usize = 6;

/// For each axis that wraps, its length.
pub(crate) type Periods = [Option<i32>; MAX_DIMENSIONS];

/// A square of a board, or a move. It is 0 along the axes that its board lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// The file.
    pub x: i32,
    /// The rank.
    pub y: i32,
    further: [i32; MAX_DIMENSIONS - 2],
}

impl Point {
    /// The square a1.
    pub const ORIGIN: Self = Self::new(0, 0);

    /// The point with these two coordinates.
    pub const fn new(x: i32, y: i32) -> Self {
        Self {
            x,
            y,
            further: [0; MAX_DIMENSIONS - 2],
        }
    }

    /// The point that has `coordinate(axis)` along each axis.
    #[inline]
    pub fn from_fn(coordinate: impl FnMut(usize) -> i32) -> Self {
        let [x, y, further @ ..]: [i32; MAX_DIMENSIONS] = from_fn(coordinate);
        Self { x, y, further }
    }

    /// The point whose first coordinates are these.
    pub(crate) fn of(coordinates: &[i32]) -> Self {
        Self::from_fn(|axis| coordinates.get(axis).copied().unwrap_or(0))
    }

    /// Its place along each axis.
    #[inline]
    pub fn coordinates(self) -> [i32; MAX_DIMENSIONS] {
        let [z, w, v, u] = self.further;
        [self.x, self.y, z, w, v, u]
    }

    /// The fewest axes that hold it, and at least two.
    pub(crate) fn dimensions(self) -> usize {
        2 + self
            .further
            .iter()
            .rposition(|&at| at != 0)
            .map_or(0, |axis| axis + 1)
    }

    /// So many coordinates, with commas between them.
    pub fn text(self, dimensions: usize) -> String {
        let mut text = String::with_capacity(8 * dimensions);
        for at in &self.coordinates()[..dimensions] {
            write!(text, "{at},").expect("writing to memory does not fail");
        }
        text.pop();
        text
    }

    /// Each coordinate that has a period, reduced by it.
    pub(crate) fn modulo(self, periods: Periods) -> Self {
        let own = self.coordinates();
        Self::from_fn(|axis| periods[axis].map_or(own[axis], |period| own[axis].rem_euclid(period)))
    }

    pub(crate) fn abs(self) -> Self {
        Self::of(&self.coordinates().map(i32::abs))
    }

    /// The largest of the distances along the axes.
    pub fn leap(self) -> u32 {
        self.coordinates()
            .map(i32::unsigned_abs)
            .into_iter()
            .fold(0, u32::max)
    }

    pub(crate) fn squared_length(self) -> i64 {
        self.coordinates().map(|at| i64::from(at).pow(2)).iter().sum()
    }

    /// Whether its coordinates have an even sum.
    pub(crate) fn is_even(self) -> bool {
        self.coordinates().iter().fold(0, |parity, at| parity ^ at) & 1 == 0
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        let [own, others] = [self.coordinates(), other.coordinates()];
        Self::from_fn(|axis| own[axis] + others[axis])
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Point {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        self * -1
    }
}

impl Mul<i32> for Point {
    type Output = Self;
    #[inline]
    fn mul(self, factor: i32) -> Self {
        let own = self.coordinates();
        Self::from_fn(|axis| own[axis] * factor)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(self.dimensions()))
    }
}
