//! The entries, from `data/published/entries.csv`: what each term counts, and its published value.

use std::sync::LazyLock;

use num_bigint::BigUint;
use serde::Deserialize;

use crate::board::{Board, Piece, suggestion};
use crate::error::{Error, Result};
use crate::table::{Quantity, antidiagonal_cell};

/// What the term of index i counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// The whole table, by antidiagonals.
    Array,
    /// T(n,i).
    Row(u64),
    /// T(i,k).
    Column(u64),
    /// Walks of i moves on the endless board.
    Plane,
    /// All walks with a move on the i by i board.
    Total,
    /// Walks through every square of a board i long: square, or of the given width.
    Tours(Option<u64>),
}

pub(crate) struct Entry {
    pub id: String,
    pub piece: Piece,
    pub shape: Shape,
    /// A term is its quantity over this.
    pub divisor: u8,
    /// The first index.
    pub offset: u64,
    /// The length of the published b-file, of which `values` may be only the start.
    pub terms: u64,
    pub values: Vec<BigUint>,
}

#[derive(Deserialize)]
struct Line {
    id: String,
    piece: String,
    counts: String,
    offset: u64,
    terms: u64,
    values: String,
}

impl Line {
    fn entry(self) -> Option<Entry> {
        let (shape, divisor) = self.counts.split_once('/').unwrap_or((&self.counts, "1"));
        let shape = match shape.split_once(' ').unwrap_or((shape, "")) {
            ("array", "") => Shape::Array,
            ("row", n) => Shape::Row(n.parse().ok()?),
            ("column", k) => Shape::Column(k.parse().ok()?),
            ("plane", "") => Shape::Plane,
            ("total", "") => Shape::Total,
            ("tours", width) => Shape::Tours(width.parse().ok()),
            _ => return None,
        };
        let piece = Piece::named(&self.piece).or_else(|_| Piece::parse_moves(&self.piece, false)).ok()?;
        let values = self.values.split(' ').map(|value| value.parse().ok()).collect::<Option<_>>()?;
        Some(Entry {
            divisor: divisor.parse().ok()?,
            id: self.id,
            piece,
            shape,
            offset: self.offset,
            terms: self.terms,
            values,
        })
    }
}

pub(crate) fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let lines = csv::Reader::from_reader(&include_bytes!("../../data/published/entries.csv")[..])
            .into_deserialize();
        lines
            .map(|line| line.ok().and_then(Line::entry).expect("the built-in catalogue is well formed"))
            .collect()
    });
    &ENTRIES
}

impl Entry {
    /// The entry `A186851`, also written `a186851`, `b186851` or `186851`.
    pub fn find(id: &str) -> Result<&'static Self> {
        let wanted = format!("A{:0>6}", id.trim().trim_start_matches(['A', 'a', 'B', 'b']));
        entries().iter().find(|entry| entry.id == wanted).ok_or_else(|| {
            let hint = suggestion(&wanted, entries().iter().map(|entry| entry.id.as_str()));
            Error::input(format!("unknown entry '{id}'{hint} (`chesswalk pieces` lists them)"))
        })
    }

    /// What the term at an index from the offset on is `divisor` times less than.
    pub fn quantity(&self, index: u64) -> Quantity {
        let cell = |n, k| Quantity::Cell { n, board: self.piece.board(k) };
        match self.shape {
            Shape::Array => {
                let (n, k) = antidiagonal_cell(index);
                cell(n, k)
            }
            Shape::Row(n) => cell(n, index),
            Shape::Column(k) => cell(index, k),
            Shape::Plane => Quantity::Plane { n: index + 1 },
            Shape::Total => Quantity::Total { board: Board::square(index) },
            Shape::Tours(width) => {
                let width = width.unwrap_or(index);
                Quantity::Cell { n: width.saturating_mul(index), board: Board { width, height: index } }
            }
        }
    }

    /// The published values, as quantities.
    pub fn published(&self) -> impl Iterator<Item = (Quantity, BigUint)> {
        (self.offset..).zip(&self.values).map(|(index, value)| (self.quantity(index), value * self.divisor))
    }
}
