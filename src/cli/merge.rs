//! `chesswalk merge`

use std::path::PathBuf;

use super::console::Output;
use super::machine::with_unsaved_counter;
use super::problem::PieceArgs;
use chesswalk::Counter;
use chesswalk::Result;
use chesswalk::ResultsFolder;

/// Combine shard folders, or any results folders of one problem
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chesswalk merge --out results shard-*")]
pub(super) struct Merge {
    /// The folder to merge into; it may already hold results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The folders to read, in any order; they are not changed
    #[arg(value_name = "SHARD_DIR", required = true)]
    dirs: Vec<PathBuf>,
    #[command(flatten)]
    piece: PieceArgs,
}

impl Merge {
    pub fn run(self, out: &mut Output) -> Result<()> {
        for dir in &self.dirs {
            ResultsFolder::problem_in(dir)?.map_or(Ok(()), |problem| {
                self.piece.require(problem.piece(), dir.display())
            })?;
        }
        let folder =
            with_unsaved_counter(Counter::default(), |counter| counter.merge(&self.out, &self.dirs))?;
        out.line(format_args!("merged; {}", folder.summary()))
    }
}
