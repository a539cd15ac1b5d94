//! What can be asked, the exact answers, and what follows from them without counting.

mod answer;
mod antidiagonal;
mod boxes;
mod formula;
mod knowledge;
mod polynomial;
mod quantity;
mod question;
mod row;
mod selection;
mod series;

pub(crate) use answer::Answer;
pub(crate) use antidiagonal::{antidiagonal_cell, antidiagonal_index};
pub(crate) use boxes::Boxes;
pub use formula::{Formula, Growth};
pub use knowledge::Knowledge;
pub use polynomial::Polynomial;
pub use quantity::{Quantity, column_cells};
pub(crate) use question::{Question, Side, Strip, Wanted};
pub use row::Row;
pub use selection::Selection;
pub use series::Statistic;
