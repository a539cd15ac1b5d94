//! The series of an endless board. Their index counts steps, as physicists do, and not squares.

use serde::{Deserialize, Serialize};

use super::Quantity;

/// What a series gives for each number of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Statistic {
    /// The walks from one square.
    Walks,
    /// The sum of their squared distances from end to end.
    Distances,
    /// The closed walks, up to translation and direction.
    Polygons,
}

impl Statistic {
    pub(crate) const ALL: [Self; 3] = [Self::Walks, Self::Distances, Self::Polygons];

    /// `walks`, `distances` or `polygons`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Walks => "walks",
            Self::Distances => "distances",
            Self::Polygons => "polygons",
        }
    }

    /// The steps of its first term.
    pub fn first(self) -> u64 {
        if self == Self::Polygons { 3 } else { 0 }
    }

    /// Its term for so many steps.
    pub fn quantity(self, steps: u64) -> Quantity {
        match self {
            Self::Walks => Quantity::Plane {
                n: steps.saturating_add(1),
            },
            Self::Distances => Quantity::Distances { steps },
            Self::Polygons => Quantity::Polygons { steps },
        }
    }
}

impl Quantity {
    /// The series that it is a term of, and its steps.
    pub(crate) fn in_series(self) -> Option<(Statistic, u64)> {
        match self {
            Self::Plane { n } => Some((Statistic::Walks, n.checked_sub(1)?)),
            Self::Distances { steps } => Some((Statistic::Distances, steps)),
            Self::Polygons { steps } => Some((Statistic::Polygons, steps)),
            _ => None,
        }
    }
}
