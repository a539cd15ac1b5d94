//! The OEIS entries that chesswalk knows, their published values, and b-files.

mod bfile;
mod catalogue;

pub(crate) use bfile::{BFile, format_term};
pub(crate) use catalogue::{Entry, Shape, entries};
