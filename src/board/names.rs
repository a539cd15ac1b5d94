//! The pieces that have names.

use std::sync::LazyLock;

use super::moves::{self, with_images};
use super::{Piece, Point};
use crate::error::{Error, Result};
use crate::input::excerpt;

enum Kind {
    /// The moves with all their rotations and reflections.
    Leaper,
    /// Likewise, and a move to every neighbour.
    King,
    /// The moves of a leaper, at any distance.
    Slider,
    /// The moves as listed.
    Listed,
}

const PIECES: [(&str, Kind, &str); 22] = [
    ("knight", Kind::Leaper, "1,2"),
    ("wazir", Kind::Leaper, "1,0"),
    ("ferz", Kind::Leaper, "1,1"),
    ("king", Kind::King, ""),
    ("rook-2", Kind::Leaper, "1,0 2,0"),
    ("bishop-2", Kind::Leaper, "1,1 2,2"),
    ("queen-2", Kind::Leaper, "1,0 2,0 1,1 2,2"),
    ("king-knight", Kind::King, "1,2"),
    ("left-handed-knight", Kind::Listed, "2,-1 -1,-2 -2,1 1,2"),
    ("asymmetric-rook", Kind::Listed, "-1,0 0,-1 2,0 0,2"),
    ("one-way-king-a", Kind::Listed, "0,1 -1,-1 1,-1"),
    ("one-way-king-b", Kind::Listed, "0,1 1,0 -1,-1"),
    ("one-way-king-c", Kind::Listed, "1,0 0,1 -1,-1 1,-1"),
    ("asymmetric-bishop", Kind::Listed, "-1,-1 2,2 -1,2 2,-1"),
    (
        "asymmetric-queen",
        Kind::Listed,
        "-1,0 0,-1 2,0 0,2 -1,-1 2,2 -1,2 2,-1",
    ),
    ("rook", Kind::Slider, "1,0"),
    ("bishop", Kind::Slider, "1,1"),
    ("queen", Kind::Slider, "1,0 1,1"),
    ("camel", Kind::Leaper, "1,3"),
    ("zebra", Kind::Leaper, "2,3"),
    ("giraffe", Kind::Leaper, "1,4"),
    ("fiveleaper", Kind::Leaper, "0,5 3,4"),
];

/// Every named piece, the knight first.
pub fn named_pieces() -> &'static [(&'static str, Piece)] {
    static NAMED: LazyLock<Vec<(&str, Piece)>> = LazyLock::new(|| {
        PIECES
            .iter()
            .map(|(name, ..)| (*name, named_in(name, 2).expect("the table's moves are valid")))
            .collect()
    });
    &NAMED
}

/// The piece of one name, on a board with so many sides.
pub(super) fn named_in(name: &str, dimensions: usize) -> Result<Piece> {
    let wanted = name.trim().to_lowercase().replace([' ', '_'], "-");
    let Some((name, kind, leaps)) = PIECES.iter().find(|(name, ..)| *name == wanted) else {
        let hint = suggestion(&wanted, PIECES.iter().map(|(name, ..)| *name));
        return Err(Error::input(format!(
            "unknown piece {}{hint} (`chesswalk pieces` lists them)",
            excerpt(name)
        )));
    };
    let mut leaps = moves::parse(leaps, 2, false)?;
    match kind {
        Kind::Listed | Kind::Slider if dimensions > 2 && *name != "rook" => {
            return Err(Error::input(format!(
                "the {name} has no one meaning in {dimensions} dimensions; leapers, the king and the rook have, or give `moves`"
            )));
        }
        Kind::Listed => return Piece::new(leaps, false, dimensions),
        Kind::King => leaps.extend((0..dimensions).map(|last| Point::from_fn(|axis| (axis <= last).into()))),
        Kind::Leaper | Kind::Slider => {}
    }
    Piece::new(
        with_images(&leaps, dimensions),
        matches!(kind, Kind::Slider),
        dimensions,
    )
}

/// "; did you mean 'x'?" for the name nearest to a mistyped one, or nothing if none is near.
fn suggestion<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> String {
    let likeness = |name| (strsim::normalized_damerau_levenshtein(typed, name), name);
    let nearest = names
        .map(likeness)
        .reduce(|best, next| if next.0 > best.0 { next } else { best });
    nearest
        .filter(|(likeness, _)| *likeness >= 0.5)
        .map_or_else(String::new, |(_, name)| format!("; did you mean '{name}'?"))
}
