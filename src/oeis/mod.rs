//! Sequences, the OEIS entries that chesswalk knows, their published values, and b-files.

mod bfile;
mod catalogue;
mod comparison;
mod family;
mod origin;
mod sequence;

pub(crate) use bfile::BFile;
pub(crate) use catalogue::published_values;
pub use catalogue::{entries, entries_of};
pub use comparison::KnownTerms;
pub use family::{Family, Measure};
pub use origin::Given;
pub use sequence::{Sequence, Shape};
