//! The entries, from `data/published/entries.csv`: what each term counts, and its published value.

use std::collections::HashMap;
use std::sync::LazyLock;

use num_bigint::BigUint;
use serde::Deserialize;

use super::{Sequence, Shape};
use crate::board::{Piece, Problem};
use crate::error::{Error, Result};
use crate::input::excerpt;
use crate::table::Quantity;

#[derive(Deserialize)]
struct Line {
    id: String,
    piece: String,
    counts: String,
    offset: u64,
    terms: u64,
    values: String,
    walks: String,
    /// The published length, where that is more than can be counted by default.
    published: Option<u64>,
}

impl Line {
    fn entry(self) -> Option<Sequence> {
        let (shape, divisor) = self.counts.split_once('/').unwrap_or((&self.counts, "1"));
        let shape = match shape.split_once(' ').unwrap_or((shape, "")) {
            ("array", "") => Shape::Array,
            ("row", n) => Shape::Row(n.parse().ok()?),
            ("column", k) => Shape::Column(k.parse().ok()?),
            ("plane", "") => Shape::Plane,
            ("distances", "") => Shape::Distances,
            ("paths", "") => Shape::Paths,
            ("diagonal", "") => Shape::Diagonal,
            (measure, family) => Shape::Boards(measure.parse().ok()?, family.parse().ok()?),
        };
        let piece = match self.piece.split_once(" in ") {
            Some((name, dimensions)) => Piece::named_in(name, dimensions.parse().ok()?).ok()?,
            None => match serde_json::from_value(self.piece.as_str().into()) {
                Ok(lattice) => Piece::of_lattice(lattice),
                Err(_) => Piece::named(&self.piece).ok()?,
            },
        };
        let mut problem = Problem::from(piece);
        let mut words = self.walks.split_whitespace();
        while let Some(word) = words.next() {
            problem = match word {
                "start" => problem.start(words.next()?.parse().ok()?),
                "end" => problem.end(words.next()?.parse().ok()?),
                "closed" => problem.closed(),
                "torus" => problem.wrap(crate::board::Wrap::Xy),
                "undirected" => problem.undirected(),
                _ => return None,
            };
        }
        let values = self
            .values
            .split(' ')
            .map(|value| value.parse().ok())
            .collect::<Option<_>>()?;
        Some(Sequence {
            divisor: divisor.parse().ok()?,
            id: self.id,
            problem,
            shape,
            offset: self.offset,
            terms: self.terms,
            published: self.published.unwrap_or(self.terms),
            values,
        })
    }
}

/// The entries that chesswalk knows.
pub fn entries() -> &'static [Sequence] {
    static ENTRIES: LazyLock<Vec<Sequence>> = LazyLock::new(|| {
        let lines = csv::Reader::from_reader(&include_bytes!("../../data/published/entries.csv")[..])
            .into_deserialize();
        lines
            .map(|line| {
                line.ok()
                    .and_then(Line::entry)
                    .expect("the built-in catalogue is well formed")
            })
            .collect()
    });
    &ENTRIES
}

impl Sequence {
    /// The entry `A186851`, also written `a186851`, `b186851` or `186851`.
    pub fn find(id: &str) -> Result<&'static Self> {
        let wanted = format!("A{:0>6}", id.trim().trim_start_matches(['A', 'a', 'B', 'b']));
        entries().iter().find(|entry| entry.id == wanted).ok_or_else(|| {
            // Neighbouring numbers are other sequences, so only two digits exchanged suggest a slip.
            let is_slip = |entry: &&Self| strsim::hamming(&entry.id, &wanted) == Ok(2) && strsim::osa_distance(&entry.id, &wanted) == 1;
            let hint = entries().iter().find(is_slip).map_or_else(String::new, |entry| format!("; did you mean '{}', {}?", entry.id, entry.description()));
            Error::input(format!(
                "unknown entry {}{hint} (`chesswalk pieces` lists them; for any other row or column, give \
                 `row` N or `column` K with `piece`; `chesswalk sequence` counts and compares any other family)",
                excerpt(id)
            ))
        })
    }

    /// The entry that has the same terms, if there is one.
    pub fn catalogued(&self) -> Option<&'static Self> {
        let halving = |sequence: &Self| sequence.divisor * sequence.problem.divisor(None);
        entries_of(&self.problem).find(|entry| {
            entry.shape == self.shape && entry.offset == self.offset && halving(entry) == halving(self)
        })
    }
}

/// The entries about a problem, whichever way it counts a walk and its reverse.
pub fn entries_of(problem: &Problem) -> impl Iterator<Item = &'static Sequence> + use<> {
    let problem = problem.directed();
    entries()
        .iter()
        .filter(move |entry| entry.problem.directed() == problem)
}

/// The published values of a problem, each with an entry that has it.
pub(crate) fn published_values(problem: &Problem) -> HashMap<Quantity, (BigUint, &'static str)> {
    let values = |entry: &'static Sequence| {
        entry
            .published()
            .map(|(quantity, value)| (quantity, (value, entry.id.as_str())))
    };
    // Of two entries with one value, the earlier is named.
    let all: Vec<_> = entries_of(problem).flat_map(values).collect();
    all.into_iter().rev().collect()
}
