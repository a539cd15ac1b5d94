//! What can be asked and by which job, the exact answers, and what follows from them without counting.

mod antidiagonal;
mod boxes;
mod decimal;
mod formula;
mod job;
mod knowledge;
mod ledger;
mod quadratic;
mod quantity;
mod question;
mod selection;

pub(crate) use antidiagonal::{antidiagonal_cell, antidiagonal_index};
pub(crate) use boxes::Boxes;
pub(crate) use formula::{Formula, Growth};
pub(crate) use job::{Job, Method, Order};
pub(crate) use knowledge::{Knowledge, longest_walk};
pub(crate) use ledger::{Finding, Ledger};
pub(crate) use quadratic::Quadratic;
pub(crate) use quantity::{Quantity, column_cells};
pub(crate) use question::{Answer, Question};
pub(crate) use selection::Selection;
