//! The lattices that have names. Each is a piece's endless board.
//!
//! The triangular lattice and the honeycomb lie in the plane x + y + z = 0, where their symmetries only flip and
//! exchange axes. On the honeycomb and on diamond, every other square takes the opposite moves.

use serde::{Deserialize, Serialize};

use super::Point;

/// A lattice, which takes the place of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names are the usual ones")]
pub enum Lattice {
    Square,
    Triangular,
    Honeycomb,
    Cubic,
    Bcc,
    Fcc,
    Diamond,
}

impl Lattice {
    pub(super) const ALL: [Self; 7] = [
        Self::Square,
        Self::Triangular,
        Self::Honeycomb,
        Self::Cubic,
        Self::Bcc,
        Self::Fcc,
        Self::Diamond,
    ];

    pub(super) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The moves from the origin are those of this leap that `keeps` does.
    pub(super) fn leap(self) -> &'static [i32] {
        match self {
            Self::Square => &[1, 0],
            Self::Cubic => &[1, 0, 0],
            Self::Triangular | Self::Fcc => &[1, 1, 0],
            Self::Honeycomb => &[2, 1, 1],
            Self::Bcc | Self::Diamond => &[1, 1, 1],
        }
    }

    pub(super) fn keeps(self, step: Point) -> bool {
        let [x, y, z, ..] = step.coordinates();
        match self {
            Self::Triangular => x + y + z == 0,
            Self::Honeycomb => x + y + z == 0 && x * y * z > 0,
            Self::Diamond => x * y * z > 0,
            _ => true,
        }
    }

    /// Whether it is just a leaper, and so has finite boards too.
    pub(super) fn is_leaper(self) -> bool {
        !matches!(self, Self::Triangular | Self::Honeycomb | Self::Diamond)
    }

    /// The squares that take the origin's moves are those whose x is a multiple of this.
    pub(super) fn period(self) -> i32 {
        match self {
            Self::Honeycomb => 3,
            Self::Diamond => 2,
            _ => 1,
        }
    }

    /// The squared length that counts as 1.
    pub(super) fn squared_unit(self) -> u64 {
        match self {
            Self::Triangular => 2,
            Self::Honeycomb => 6,
            _ => 1,
        }
    }
}
