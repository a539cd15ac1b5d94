//! The real binary, driven as a person or a script would.

mod bad_input;
mod bishop;
mod counting;
mod folders;
mod harness;
mod loose_files;
mod published;
#[cfg(unix)]
mod recovery;
mod shards;
mod verifying;
