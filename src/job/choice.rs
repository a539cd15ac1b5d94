//! The engines as a person chooses among them.

use serde::{Deserialize, Serialize};

/// A way of counting. Every engine gives the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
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
}
