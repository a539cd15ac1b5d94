//! The engines as a person chooses among them.

use serde::{Deserialize, Serialize};

use crate::table::Method;

/// A way of counting. Every engine gives the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// The cheapest engine for each job.
    #[default]
    Auto,
    /// Enumeration, split over prefixes.
    Prefix,
    /// Length doubling.
    Doubling,
    /// The frontier sweep, in its cheapest form that fits.
    Frontier,
    /// The frontier sweep by residues, where that applies.
    Passes,
    /// The frontier sweep in two halves, by slices.
    Halves,
    /// A sweep that drops the states which cannot become a walk of the length.
    Sparse,
    /// A search that merges the walks which have the same future.
    Memo,
    /// One column's transfer matrix, for the tours and totals of boards of one width.
    Transfer,
}

impl Engine {
    pub(super) fn allows(self, method: Method) -> bool {
        match self {
            Self::Auto => true,
            Self::Prefix => method == Method::Prefix,
            Self::Doubling => method == Method::Doubling,
            Self::Frontier => matches!(method, Method::Frontier | Method::Passes | Method::Halves),
            Self::Passes => method == Method::Passes,
            Self::Halves => method == Method::Halves,
            Self::Sparse => method == Method::Sparse,
            Self::Memo => method == Method::Memo,
            Self::Transfer => method == Method::Transfer,
        }
    }

    /// Whether it may count one length at a time.
    pub(super) fn searches(self) -> bool {
        self.allows(Method::Prefix) || self.allows(Method::Doubling)
    }

    /// Whether it may count all the lengths of a board at once.
    pub(super) fn sweeps(self) -> bool {
        !matches!(self, Self::Prefix | Self::Doubling)
    }
}
