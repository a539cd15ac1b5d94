//! The results folder. The ledger is the record of what was counted; the CSV files are views of it,
//! and are never read back as results. Journals hold the finished units of unfinished jobs.

mod disk;
mod folder;
pub(crate) mod journal;
mod ledger;
mod lock;
mod locked;
mod manifest;
mod migration;
mod provenance;
mod records;
mod saved_plan;
mod spelling;
mod views;

#[cfg(feature = "cli")]
pub(crate) use disk::save_file;
pub use folder::ResultsFolder;
pub(crate) use locked::LockedFolder;
pub use views::View;
#[cfg(feature = "cli")]
pub(crate) use views::{board_columns, board_fields};

/// The version of the folder's format.
const FORMAT: u32 = 4;
/// The folder within it that holds unfinished work.
const JOURNAL_DIR: &str = "journal";

/// The run that finishes a folder's work and writes its files again, for a message.
pub(crate) fn resume_command(dir: &std::path::Path) -> String {
    format!(
        "`run(resume=True, out={})`",
        crate::words::shell_word(&dir.to_string_lossy())
    )
}
