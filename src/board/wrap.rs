//! Joined edges.

use std::fmt;
use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::error::Error;

/// The letters of the axes, in order.
pub(crate) const AXES: [&str; crate::graph::MAX_DIMENSIONS] = ["x", "y", "z", "w", "v", "u"];

/// The axes along which a board's opposite edges are joined. It is written by their letters, such as `xy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SerializeDisplay, DeserializeFromStr)]
pub struct Wrap {
    /// A bit for each.
    axes: u8,
}

impl Wrap {
    /// The left and the right: a cylinder.
    pub const X: Self = Self { axes: 0b01 };
    /// The top and the bottom: a cylinder.
    pub const Y: Self = Self { axes: 0b10 };
    /// Both pairs: a torus.
    #[allow(non_upper_case_globals, reason = "it is spelt as an enum's variant is")]
    pub const Xy: Self = Self { axes: 0b11 };

    pub(crate) fn joins(self, axis: usize) -> bool {
        self.axes >> axis & 1 != 0
    }

    pub(crate) fn fits(self, dimensions: usize) -> bool {
        self.axes >> dimensions == 0
    }
}

impl FromStr for Wrap {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let add = |axes: u8, letter: char| {
            let axis = AXES
                .iter()
                .position(|name| name.starts_with(letter.to_ascii_lowercase()))?;
            (axes >> axis & 1 == 0).then_some(axes | 1 << axis)
        };
        let axes = text.chars().try_fold(0, add).filter(|&axes| axes != 0);
        axes.map(|axes| Self { axes })
            .ok_or_else(|| Error::input("expected x, y or xy; the further axes are z, w, v and u"))
    }
}

impl fmt::Display for Wrap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..AXES.len())
            .filter(|&axis| self.joins(axis))
            .try_for_each(|axis| f.write_str(AXES[axis]))
    }
}
