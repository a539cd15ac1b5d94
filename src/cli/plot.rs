//! `chesswalk plot`

use std::path::PathBuf;

use super::args::PieceArgs;
use super::picture::table_svg;
use crate::error::{Error, Result};

/// Draw a folder's table as a heat map, beside the growth of its columns
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chesswalk plot results --out table.svg")]
pub(super) struct Plot {
    /// The results folder
    dir: PathBuf,
    /// The picture to write
    #[arg(long, value_name = "FILE.svg")]
    out: PathBuf,
    #[command(flatten)]
    piece: PieceArgs,
}

impl Plot {
    pub fn run(self) -> Result<()> {
        if self.out.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
            return Err(Error::input(format!(
                "the picture is SVG, so {} should end in .svg",
                self.out.display()
            )));
        }
        let results = self.piece.read(&self.dir)?;
        if results.cells.is_empty() {
            return Err(Error::input(format!("{} has no finished cells to draw", self.dir.display())));
        }
        std::fs::write(&self.out, table_svg(&results)).map_err(Error::writing(&self.out))
    }
}
