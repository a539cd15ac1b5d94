//! The real binary, driven as a person or a script would.

mod asking;
mod bad_input;
mod bishop;
#[cfg(unix)]
mod checkpoints;
mod confirming;
mod counting;
mod dimensions;
mod extending;
mod folders;
#[cfg(feature = "gpu")]
mod gpu;
mod graph_files;
mod graphs;
mod harness;
mod large;
mod ledgers;
mod loose_files;
mod manual;
mod maps;
#[cfg(target_os = "linux")]
mod memory;
mod oeis;
mod planning;
mod problems;
mod published;
#[cfg(unix)]
mod recovery;
mod released;
#[cfg(unix)]
mod running;
mod sequences;
mod shards;
mod verifying;
mod walks;
