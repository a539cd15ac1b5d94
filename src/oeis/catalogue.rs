//! The entries, from `data/published/entries.csv`: what each term counts, and its published value.

use std::sync::LazyLock;

use num_bigint::BigUint;
use serde::Deserialize;

use crate::board::{Board, Piece, Problem};
use crate::error::{Error, Result};
use crate::input::excerpt;
use crate::table::{Quantity, Selection, antidiagonal_cell};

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
    /// Walks of any length between two different squares of the i by i board; on 1x1, the one walk.
    Paths,
    /// Walks of i moves on the i by i board.
    Diagonal,
    /// Walks through every square of a board that is `step` times i long: square, or of the given width.
    Tours { width: Option<u64>, step: u64 },
}

#[derive(Clone)]
pub(crate) struct Entry {
    /// Empty for a row or a column that has no entry.
    pub id: String,
    pub problem: Problem,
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
    walks: String,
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
            ("paths", "") => Shape::Paths,
            ("diagonal", "") => Shape::Diagonal,
            ("tours", size) => {
                let (width, step) = size.split_once(' ').unwrap_or((size, "1"));
                Shape::Tours { width: width.parse().ok(), step: step.parse().ok()? }
            }
            _ => return None,
        };
        let piece = Piece::named(&self.piece).or_else(|_| Piece::parse_moves(&self.piece, false)).ok()?;
        let (mut problem, mut words) = (Problem::from(piece), self.walks.split_whitespace());
        while let Some(word) = words.next() {
            problem = match word {
                "start" => problem.start(words.next()?.parse().ok()?),
                "end" => problem.end(words.next()?.parse().ok()?),
                "closed" => problem.closed(),
                _ => return None,
            };
        }
        let values = self.values.split(' ').map(|value| value.parse().ok()).collect::<Option<_>>()?;
        Some(Entry {
            divisor: divisor.parse().ok()?,
            id: self.id,
            problem,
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
            // Neighbouring numbers are other sequences, so only two digits exchanged suggest a slip.
            let is_slip = |entry: &&Self| strsim::hamming(&entry.id, &wanted) == Ok(2) && strsim::osa_distance(&entry.id, &wanted) == 1;
            let hint = entries().iter().find(is_slip).map_or_else(String::new, |entry| format!("; did you mean '{}', {}?", entry.id, entry.description()));
            Error::input(format!(
                "unknown entry {}{hint} (`chesswalk pieces` lists them; for any other row or column, give --row N or --column K with --piece)",
                excerpt(id)
            ))
        })
    }

    /// A row or a column of any problem's table, from index 1.
    pub fn line_of(problem: &Problem, shape: Shape) -> Self {
        let terms = match shape {
            Shape::Row(n) => Selection::default_max_k(&problem.piece, n).min(10_000),
            Shape::Column(k) => problem.squares(problem.piece.board(k)).min(u64::MAX.into()) as u64,
            _ => 0,
        };
        Self {
            id: String::new(),
            problem: problem.clone(),
            shape,
            divisor: 1,
            offset: 1,
            terms,
            values: Vec::new(),
        }
    }

    /// Its number, or else what it counts.
    pub fn name(&self) -> String {
        if self.id.is_empty() { self.description() } else { self.id.clone() }
    }

    pub fn description(&self) -> String {
        let problem = &self.problem;
        let walks = if problem.closed {
            "cycles"
        } else if self.divisor == 2 {
            "paths"
        } else {
            "walks"
        };
        let undirected = if self.divisor == 2 { "undirected " } else { "" };
        match self.shape {
            Shape::Array => format!("the table T(n,k) of the {problem}, by antidiagonals"),
            Shape::Row(n) => format!("row {n} of the {problem}"),
            Shape::Column(k) => format!("column {k} of the {problem}, the {} board", problem.piece.board(k)),
            Shape::Plane if self.divisor > 1 => {
                format!("walks of i moves by the {problem} on the endless board, the first move fixed")
            }
            Shape::Plane => format!("walks of i moves by the {problem} on the endless board"),
            Shape::Total | Shape::Paths => {
                format!("{undirected}{walks} of any length by the {problem} on i x i")
            }
            Shape::Diagonal => format!("walks of i moves by the {problem} on i x i"),
            Shape::Tours { width: None, .. } => format!("{undirected}tours of the {problem} on i x i"),
            Shape::Tours { width: Some(width), step: 1 } => {
                format!("{undirected}tours of the {problem} on {width} x i")
            }
            Shape::Tours { width: Some(width), step } => {
                format!("{undirected}tours of the {problem} on {width} x {step}i")
            }
        }
    }

    /// What the term at an index from the offset on counts.
    pub fn quantity(&self, index: u64) -> Quantity {
        let cell = |n, k| Quantity::Cell { n, board: self.problem.piece.board(k) };
        match self.shape {
            Shape::Array => {
                let (n, k) = antidiagonal_cell(index);
                cell(n, k)
            }
            Shape::Row(n) => cell(n, index),
            Shape::Column(k) => cell(index, k),
            Shape::Plane => Quantity::Plane { n: index + 1 },
            Shape::Paths if index == 1 => Quantity::Cell { n: 1, board: Board::square(1) },
            Shape::Total | Shape::Paths => Quantity::Total { board: Board::square(index) },
            Shape::Diagonal => Quantity::Cell { n: index + 1, board: Board::square(index) },
            Shape::Tours { width, step } => {
                Quantity::tours(&self.problem, Board { width: width.unwrap_or(index), height: step * index })
            }
        }
    }

    /// The first so many.
    pub fn quantities(&self, terms: u64) -> impl Iterator<Item = Quantity> {
        (self.offset..self.offset + terms).map(|index| self.quantity(index))
    }

    /// How many directed walks one of a term stands for.
    pub fn divisor_of(&self, quantity: Quantity) -> u8 {
        self.divisor * self.problem.divisor(quantity.length())
    }

    /// How many of its terms are known to be published.
    pub fn published_terms(&self) -> u64 {
        if self.id.is_empty() { 0 } else { self.terms.max(self.values.len() as u64) }
    }

    /// The published values, as quantities.
    pub fn published(&self) -> impl Iterator<Item = (Quantity, BigUint)> {
        (self.offset..).zip(&self.values).map(|(index, value)| (self.quantity(index), value * self.divisor))
    }
}

/// The entries about a problem, whichever way it counts a walk and its reverse.
pub(crate) fn entries_of(problem: &Problem) -> impl Iterator<Item = &'static Entry> + use<> {
    let problem = problem.directed();
    entries().iter().filter(move |entry| entry.problem == problem)
}
