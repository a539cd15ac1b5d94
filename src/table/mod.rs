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
mod row;
mod selection;

pub(crate) use antidiagonal::{antidiagonal_cell, antidiagonal_index};
pub(crate) use boxes::Boxes;
pub use formula::{Formula, Growth};
pub(crate) use job::{Job, Method, Order, Route};
pub use knowledge::Knowledge;
pub(crate) use ledger::{Finding, Ledger};
pub use quadratic::Quadratic;
pub use quantity::{Quantity, column_cells};
pub(crate) use question::{Answer, Question, Side};
pub use row::Row;
pub use selection::Selection;
