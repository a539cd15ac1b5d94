//! Symmetries of walks. A rotation or reflection that maps the moves onto themselves maps walks
//! to walks. One that maps the moves onto their opposites does too, if the image is read from its
//! other end; so every piece has at least the half turn, reversed.

use super::{Board, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    /// Exchanges the axes, after the flips.
    pub transposes: bool,
    flips_x: bool,
    flips_y: bool,
    /// Reads the image of a walk backwards.
    pub reverses: bool,
}

impl Symmetry {
    /// The eight symmetries of the square, the identity first; then the same eight, reversing.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..16).map(|bits| Self {
            flips_x: bits & 1 != 0,
            flips_y: bits & 2 != 0,
            transposes: bits & 4 != 0,
            reverses: bits & 8 != 0,
        })
    }

    /// The identity, which may read walks backwards.
    pub fn identity(reverses: bool) -> Self {
        Self {
            transposes: false,
            flips_x: false,
            flips_y: false,
            reverses,
        }
    }

    /// The image of a point, with the origin fixed.
    pub fn apply(self, point: Point) -> Point {
        self.flip_about(point, Point::ORIGIN)
    }

    /// What a move of a walk becomes in the image of that walk.
    pub fn apply_to_move(self, step: Point) -> Point {
        if self.reverses {
            -self.apply(step)
        } else {
            self.apply(step)
        }
    }

    pub fn preserves(self, board: Board) -> bool {
        !self.transposes || board.is_square()
    }

    fn flip_about(self, point: Point, corner: Point) -> Point {
        let x = if self.flips_x { corner.x - point.x } else { point.x };
        let y = if self.flips_y { corner.y - point.y } else { point.y };
        if self.transposes {
            Point::new(y, x)
        } else {
            Point::new(x, y)
        }
    }
}

/// A symmetry about a board's centre, then a shift along the axes that wrap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub symmetry: Symmetry,
    pub(super) corner: Point,
    pub(super) shift: Point,
    pub(super) periods: [Option<i32>; 2],
}

impl Motion {
    pub fn is_centred(&self) -> bool {
        self.shift == Point::ORIGIN
    }

    pub fn apply(&self, point: Point) -> Point {
        (self.symmetry.flip_about(point, self.corner) + self.shift).modulo(self.periods)
    }
}
