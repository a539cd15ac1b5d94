//! Exact counts, and what follows from them without further counting.

mod antidiagonal;
mod boxes;
mod knowledge;
mod quadratic;
mod quantity;
mod question;
mod selection;

pub(crate) use antidiagonal::antidiagonal_cell;
pub(crate) use boxes::Boxes;
pub(crate) use knowledge::{Knowledge, longest_walk};
pub(crate) use quadratic::Quadratic;
pub(crate) use quantity::{Quantity, column_cells};
pub(crate) use question::{Answer, Question};
pub(crate) use selection::Selection;
