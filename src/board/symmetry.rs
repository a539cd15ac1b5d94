//! Symmetries of walks. A rotation or reflection that maps the moves onto themselves maps walks
//! to walks. One that maps the moves onto their opposites does too, if the image is read from its
//! other end; so every piece has at least the reflection in a point, reversed.

use std::array::from_fn;

use crate::graph::{MAX_DIMENSIONS, Periods, Point};

/// Flips some axes, and then puts the axes in another order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symmetry {
    /// For each axis of the image, the axis that it comes from.
    pub axes: [u8; MAX_DIMENSIONS],
    /// A bit for each axis.
    flips: u8,
    /// Reads the image of a walk backwards.
    pub reverses: bool,
}

impl Symmetry {
    /// The symmetries of a square or a cube, the identity first; then the same, reversing. Those with one order of
    /// the axes are together. Saved units depend on this sequence.
    pub fn all(dimensions: usize) -> Vec<Self> {
        let mut orders = vec![Self::identity(false).axes];
        for last in 1..dimensions {
            let moved_in = |mut axes: [u8; MAX_DIMENSIONS], place: usize| {
                axes[place..=last].rotate_right(1);
                axes
            };
            let places = (0..=last).rev();
            orders = Vec::from_iter(
                places.flat_map(|place| orders.iter().map(move |&axes| moved_in(axes, place))),
            );
        }
        let mut all = Vec::new();
        for reverses in [false, true] {
            for &axes in &orders {
                all.extend((0..1 << dimensions).map(|flips| Self {
                    axes,
                    flips,
                    reverses,
                }));
            }
        }
        all
    }

    /// The identity, which may read walks backwards.
    pub fn identity(reverses: bool) -> Self {
        Self {
            axes: from_fn(|axis| axis as u8),
            flips: 0,
            reverses,
        }
    }

    /// Whether it leaves alone all but the first so many axes.
    pub fn is_within(self, dimensions: usize) -> bool {
        self.flips >> dimensions == 0 && self.axes[dimensions..] == Self::identity(false).axes[dimensions..]
    }

    /// What each axis has, moved to that axis's image.
    #[inline]
    pub fn permute<T: Copy>(self, by_axis: [T; MAX_DIMENSIONS]) -> [T; MAX_DIMENSIONS] {
        self.axes.map(|axis| by_axis[usize::from(axis)])
    }

    #[inline]
    pub fn flips(self, axis: usize) -> bool {
        self.flips >> axis & 1 != 0
    }

    /// This symmetry, and then another.
    pub fn then(self, other: Self) -> Self {
        let later_flips = (0..MAX_DIMENSIONS).map(|image| u8::from(other.flips(image)) << self.axes[image]);
        Self {
            axes: other.permute(self.axes),
            flips: later_flips.fold(self.flips, |flips, flip| flips ^ flip),
            reverses: self.reverses != other.reverses,
        }
    }

    pub fn inverse(self) -> Self {
        let mut inverse = Self::identity(self.reverses);
        for (image, axis) in (0..).zip(self.axes.map(usize::from)) {
            inverse.axes[axis] = image;
            inverse.flips |= u8::from(self.flips(axis)) << image;
        }
        inverse
    }

    /// The image of a point, with the origin fixed.
    #[inline]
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

    #[inline]
    fn flip_about(self, point: Point, corner: Point) -> Point {
        let [own, last] = [point.coordinates(), corner.coordinates()];
        let flipped = from_fn(|axis| {
            if self.flips(axis) {
                last[axis] - own[axis]
            } else {
                own[axis]
            }
        });
        Point::of(&self.permute(flipped))
    }
}

/// A symmetry about a board's centre, then a shift along the axes that wrap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub symmetry: Symmetry,
    pub(super) corner: Point,
    pub(super) shift: Point,
    pub(super) periods: Periods,
}

impl Motion {
    /// Whether it is one of the eight symmetries of the first two axes.
    pub fn is_centred(&self) -> bool {
        self.shift == Point::ORIGIN && self.symmetry.is_within(2)
    }

    pub fn apply(&self, point: Point) -> Point {
        (self.symmetry.flip_about(point, self.corner) + self.shift).modulo(self.periods)
    }
}
