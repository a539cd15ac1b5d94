//! `chesswalk pieces`

use super::console::Output;
use crate::board::named_pieces;
use crate::error::Result;
use crate::oeis::entries;

/// List the named pieces, with their moves and OEIS entries
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chesswalk pieces")]
pub(super) struct Pieces {}

impl Pieces {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let mut rows = vec![["piece", "OEIS", "moves"].map(String::from)];
        let mut related = Vec::new();
        for (name, piece) in named_pieces() {
            let (arrays, others): (Vec<_>, Vec<_>) = entries()
                .iter()
                .filter(|entry| entry.piece == *piece)
                .partition(|entry| entry.shape == crate::oeis::Shape::Array);
            let array = arrays.first().map_or("-", |entry| &entry.id);
            rows.push([
                (*name).into(),
                array.into(),
                piece.moves_text() + if piece.slides() { ", at any distance" } else { "" },
            ]);
            if !others.is_empty() {
                related.push(format!(
                    "{name}: {}",
                    others.iter().map(|entry| entry.id.as_str()).collect::<Vec<_>>().join(" ")
                ));
            }
        }
        out.columns(&rows, 0..0)?;
        out.line(format_args!("\nRelated entries\n{}", related.join("\n")))
    }
}
