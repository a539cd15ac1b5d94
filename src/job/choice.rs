//! The engines as a person chooses among them.

use serde::{Deserialize, Serialize};

use crate::engine::Method;

/// A way of counting. Every engine gives the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// The frontier sweep: exact, or by passes where memory demands it.
    Frontier,
    /// The frontier sweep, always by passes.
    Passes,
}

impl Engine {
    pub(super) fn allows(self, method: Method) -> bool {
        match self {
            Self::Auto => true,
            Self::Prefix => method == Method::Prefix,
            Self::Doubling => method == Method::Doubling,
            Self::Frontier => matches!(method, Method::Frontier | Method::Passes),
            Self::Passes => method == Method::Passes,
        }
    }
}
