//! `chesswalk pieces`

use super::console::Output;
use chesswalk::Result;
use chesswalk::named_pieces;
use chesswalk::oeis::{Shape, entries};

pub(super) fn print(out: &mut Output) -> Result<()> {
    let mut rows = vec![["piece", "OEIS", "moves"].map(String::from)];
    for (name, piece) in named_pieces() {
        let array = entries()
            .iter()
            .find(|entry| entry.problem().piece() == piece && entry.shape() == Shape::Array);
        let moves = piece.moves_text() + if piece.slides() { ", at any distance" } else { "" };
        rows.push([
            (*name).into(),
            array.and_then(|entry| entry.id()).unwrap_or("-").into(),
            moves,
        ]);
    }
    out.columns(&rows, 0..0)?;
    out.line("\nAlso leaper:A,B for any leap, and unions such as knight+wazir.\n\nWhat term n of each entry counts")?;
    out.columns(
        &entries()
            .iter()
            .map(|entry| [entry.name(), entry.description()])
            .collect::<Vec<_>>(),
        0..0,
    )
}
