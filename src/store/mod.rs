//! The results folder. The ledger is the record of what was counted; the CSV files are views of it,
//! and are never read back as results. Journals hold the finished units of unfinished jobs.

mod disk;
mod folder;
pub(crate) mod journal;
mod ledger;
mod lock;
mod manifest;
mod migration;
mod views;

pub(crate) use disk::save_file;
pub(crate) use folder::{Folder, LockedFolder};
pub(crate) use views::View;

/// The version of the folder's format.
const FORMAT: u32 = 2;

/// The command that finishes a folder's work and writes its files again, for a message.
pub(crate) fn resume_command(dir: &std::path::Path) -> String {
    format!("`chesswalk run --resume --out {}`", crate::error::shell_word(&dir.to_string_lossy()))
}
