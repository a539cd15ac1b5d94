//! `chesswalk plot`

use std::path::PathBuf;

use super::parsers::{Size, size};
use super::picture::{self, column_svg, counts_svg, table_svg};
use super::problem::PieceArgs;
use chesswalk::{Error, Result};

/// Draw a folder's table, or the growth of its tours and totals
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chesswalk plot results --out table.svg")]
pub(super) struct Plot {
    /// The results folder
    dir: PathBuf,
    /// The picture to write
    #[arg(long, value_name = "FILE.svg")]
    out: PathBuf,
    /// Draw just this column
    #[arg(long, value_name = "K", value_parser = size)]
    column: Option<Size>,
    #[command(flatten)]
    piece: PieceArgs,
}

impl Plot {
    pub fn run(self) -> Result<()> {
        if self
            .out
            .extension()
            .is_some_and(|extension| !extension.eq_ignore_ascii_case("svg"))
        {
            return Err(Error::input(format!(
                "the picture is SVG, so {} should end in .svg",
                self.out.display()
            )));
        }
        let results = self.piece.read(&self.dir)?;
        let column = self
            .column
            .map(|size| size.column(results.problem().piece()))
            .transpose()?;
        let others = super::table::other_counts(&results);
        let svg = match column {
            Some(k) if results.cells().keys().any(|cell| cell.1 == k) => column_svg(&results, k),
            None if !results.cells().is_empty() => table_svg(&results),
            None if !others.is_empty() => counts_svg(results.problem(), &others),
            _ => {
                return Err(Error::input(format!(
                    "{} has no finished cells to draw",
                    self.dir.display()
                )));
            }
        };
        picture::save(&self.out, &svg)
    }
}
