//! The two colours of a chequered board.

use serde::{Deserialize, Serialize};

use super::Point;

/// The colour of a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    /// That of a1.
    Dark,
    /// That of a2.
    Light,
}

impl Colour {
    /// The colour of a square. On a flat board, its coordinates may count from 0 or from 1.
    pub fn of(square: Point) -> Self {
        if square.is_even() { Self::Dark } else { Self::Light }
    }

    /// "dark" or "light".
    pub fn name(self) -> &'static str {
        if self == Self::Dark { "dark" } else { "light" }
    }
}
