//! The pieces that have names.

use std::sync::LazyLock;

use super::Piece;

enum Kind {
    /// The moves with all their rotations and reflections.
    Leaper,
    /// Likewise, at any distance.
    Slider,
    /// The moves as listed.
    Listed,
}

const PIECES: [(&str, Kind, &str); 22] = [
    ("knight", Kind::Leaper, "1,2"),
    ("wazir", Kind::Leaper, "1,0"),
    ("ferz", Kind::Leaper, "1,1"),
    ("king", Kind::Leaper, "1,0 1,1"),
    ("rook-2", Kind::Leaper, "1,0 2,0"),
    ("bishop-2", Kind::Leaper, "1,1 2,2"),
    ("queen-2", Kind::Leaper, "1,0 2,0 1,1 2,2"),
    ("king-knight", Kind::Leaper, "1,0 1,1 1,2"),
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
            .map(|(name, kind, moves)| (*name, build(kind, moves)))
            .collect()
    });
    &NAMED
}

fn build(kind: &Kind, moves: &str) -> Piece {
    let listed = Piece::parse_moves(moves, false).expect("the table's moves are valid");
    match kind {
        Kind::Listed => Ok(listed),
        kind => Piece::symmetric(listed.moves(), matches!(kind, Kind::Slider)),
    }
    .expect("the table's moves are valid")
}

/// "; did you mean 'x'?" for the name nearest to a mistyped one, or nothing if none is near.
pub(super) fn suggestion<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> String {
    let likeness = |name| (strsim::normalized_damerau_levenshtein(typed, name), name);
    let nearest = names
        .map(likeness)
        .reduce(|best, next| if next.0 > best.0 { next } else { best });
    nearest
        .filter(|(likeness, _)| *likeness >= 0.5)
        .map_or_else(String::new, |(_, name)| format!("; did you mean '{name}'?"))
}
