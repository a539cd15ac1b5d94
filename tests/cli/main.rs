//! The real binary, driven as a person or a script would.

mod asking;
mod bad_input;
mod bishop;
mod counting;
mod extending;
mod folders;
mod graphs; mod harness; mod maps; mod planning; mod sequences; mod walks;
mod ledgers;
mod loose_files;
mod oeis;
mod problems;
mod published;
#[cfg(unix)]
mod recovery;
mod released;
mod shards;
mod verifying;
