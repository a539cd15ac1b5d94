//! `chesswalk merge`

use std::path::PathBuf;

use super::args::PieceArgs;
use super::console::{Output, tell};
use super::status::summary;
use crate::error::Result;
use crate::job::merge;
use crate::store::Results;

/// Combine shard folders, or any results folders of one piece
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
            Results::piece_in(dir)?.map_or(Ok(()), |piece| self.piece.require(&piece, dir.display()))?;
        }
        let results = merge(&self.out, &self.dirs, &|note| tell(&format!("warning: {note}")))?;
        out.line(format_args!("merged; {}", summary(&results)))
    }
}
