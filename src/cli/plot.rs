//! `chesswalk plot`

use std::path::PathBuf;

use super::args::positive;
use super::picture::{self, column_svg, table_svg};
use super::problem::PieceArgs;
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
    /// Draw just this column
    #[arg(long, value_name = "K", value_parser = positive)]
    column: Option<u64>,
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
        if !results.cells.keys().any(|&(_, k)| self.column.is_none_or(|column| column == k)) {
            return Err(Error::input(format!("{} has no finished cells to draw", self.dir.display())));
        }
        picture::save(
            &self.out,
            &self.column.map_or_else(|| table_svg(&results), |k| column_svg(&results, k)),
        )
    }
}
