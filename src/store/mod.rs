//! The results folder. The ledger is the record of what was counted; the CSV files are views of it,
//! and are never read back as results. Journals hold the finished units of unfinished jobs.

mod decimal;
mod disk;
mod folder;
pub(crate) mod journal;
mod ledger;
mod manifest;
mod views;

pub(crate) use folder::{Folder, Results};
pub(crate) use ledger::{Finding, Ledger};
pub(crate) use views::View;

/// The version of the folder's format.
const FORMAT: u32 = 1;
