//! The OEIS entries that chesswalk knows, their published values, and b-files.

mod bfile;
mod catalogue;
mod origin;

pub(crate) use bfile::{BFile, format_term};
pub(crate) use catalogue::{Entry, Shape, entries, entries_of};
pub(crate) use origin::Given;
