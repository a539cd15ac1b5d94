//! A sequence: a problem, and a quantity of it for each index. A catalogued entry is one with a name and
//! published terms.

use num_bigint::BigUint;
use num_integer::Integer;

use super::family::{Family, Measure};
use crate::board::{Board, Problem};
use crate::error::{Error, Result};
use crate::graph::NamedGraph;
use crate::table::{Knowledge, Quantity, Question, Selection, Side, Statistic, Strip, antidiagonal_cell};

/// What the term of index n counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// The whole table, by antidiagonals.
    Array,
    /// A row of the table.
    Row(u64),
    /// A column of the table.
    Column(u64),
    /// Walks of n moves on the endless board.
    Plane,
    /// Their squared distances from end to end, summed.
    Distances,
    /// Closed walks of n moves there, up to translation and direction.
    Polygons,
    /// Walks of any length between two different squares of the n by n board; on 1x1, the one walk.
    Paths,
    /// Walks of n moves on the n by n board.
    Diagonal,
    /// A count on each board of a family.
    Boards(Measure, Family),
    /// A count on each of the problem's graphs.
    Graphs(Measure),
}

impl Shape {
    /// The series of this name: `walks`, `distances` or `polygons`.
    pub fn of_series(name: &str) -> Option<Self> {
        let is_named = |shape: &Self| {
            shape
                .statistic()
                .is_some_and(|own| own.name().eq_ignore_ascii_case(name))
        };
        [Self::Plane, Self::Distances, Self::Polygons]
            .into_iter()
            .find(is_named)
    }

    /// What it gives of the endless board, if it is a series.
    pub fn statistic(self) -> Option<Statistic> {
        match self {
            Self::Plane => Some(Statistic::Walks),
            Self::Distances => Some(Statistic::Distances),
            Self::Polygons => Some(Statistic::Polygons),
            _ => None,
        }
    }
}

/// A quantity of a problem for each index from some first one.
#[derive(Clone, Debug)]
pub struct Sequence {
    /// Its OEIS number, or empty.
    pub(crate) id: String,
    pub(crate) problem: Problem,
    pub(crate) shape: Shape,
    /// A term is its quantity over this.
    pub(crate) divisor: u8,
    /// The first index.
    pub(crate) offset: u64,
    /// The default length of its b-file.
    pub(crate) terms: u64,
    /// The length of the published b-file, of which `values` may be only the start.
    pub(crate) published: u64,
    pub(crate) values: Vec<BigUint>,
}

impl Sequence {
    /// The most terms that may be asked for.
    pub const MAX_TERMS: u64 = 1_000_000;

    /// From index 1.
    pub fn new(problem: &Problem, shape: Shape) -> Self {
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
            published: 0,
            values: Vec::new(),
        }
    }

    /// From another first index. For graphs, that is the index of the first graph.
    #[must_use]
    pub fn first(self, offset: u64) -> Self {
        Self { offset, ..self }
    }

    /// Its OEIS number, if it has one.
    pub fn id(&self) -> Option<&str> {
        Some(self.id.as_str()).filter(|id| !id.is_empty())
    }

    /// The walks that it counts.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// What each term counts of them.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The first index.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// How many terms a b-file of it has by default: for an entry, the published length if that is in reach.
    pub fn usual_terms(&self) -> u64 {
        self.terms
    }

    /// How many of its terms are known to be published.
    pub fn published_terms(&self) -> u64 {
        self.published.max(self.values.len() as u64)
    }

    /// Its number, or else what it counts.
    pub fn name(&self) -> String {
        self.id().map_or_else(|| self.description(), Into::into)
    }

    /// What it counts, in words.
    pub fn description(&self) -> String {
        let problem = &self.problem;
        let is_halved = self.divisor == 2;
        let walks = if problem.closed {
            "cycles"
        } else if is_halved {
            "paths"
        } else {
            "walks"
        };
        let undirected = if is_halved { "undirected " } else { "" };
        let measured = |measure| match measure {
            Measure::Tours => format!("{undirected}tours of the {problem}"),
            Measure::Total => format!("{undirected}{walks} of any length by the {problem}"),
            Measure::Length(n) => format!("{undirected}{walks} of {n} squares by the {problem}"),
        };
        match self.shape {
            Shape::Array => format!("the table T(n,k) of the {problem}, by antidiagonals"),
            Shape::Row(n) => format!("row {n} of the {problem}"),
            Shape::Column(k) => format!(
                "column {k} of the {problem}, the {} board",
                problem.piece.board(k)
            ),
            Shape::Plane if self.divisor > 1 => {
                format!("walks of n moves by the {problem} on the endless board, the first move fixed")
            }
            Shape::Plane => format!("walks of n moves by the {problem} on the endless board"),
            Shape::Distances => format!(
                "the summed squared distances of the walks of n moves by the {problem} on the endless board"
            ),
            Shape::Polygons => format!("polygons of n moves by the {problem} on the endless board"),
            Shape::Paths => format!("{} on n x n", measured(Measure::Total)),
            Shape::Diagonal => format!("walks of n moves by the {problem} on n x n"),
            Shape::Boards(measure, family) => format!("{} on {family}", measured(measure)),
            Shape::Graphs(measure) => measured(measure),
        }
    }

    /// What the term at an index from the offset on counts.
    pub fn quantity(&self, index: u64) -> Quantity {
        let cell = |n, k| Quantity::in_table(&self.problem.piece, n, k);
        let measured = |measure, board| match measure {
            Measure::Tours => Quantity::tours(&self.problem, board),
            Measure::Total => {
                let max_n = self.problem.graph_for(board).and_then(NamedGraph::max_n);
                Quantity::total(&self.problem, board, max_n)
            }
            Measure::Length(n) => Quantity::Cell { n, board },
        };
        match self.shape {
            Shape::Array => {
                let (n, k) = antidiagonal_cell(index);
                cell(n, k)
            }
            Shape::Row(n) => cell(n, index),
            Shape::Column(k) => cell(index, k),
            Shape::Plane => Quantity::Plane { n: index + 1 },
            Shape::Distances => Quantity::Distances { steps: index },
            Shape::Polygons => Quantity::Polygons { steps: index },
            Shape::Paths if index == 1 => Quantity::Cell {
                n: 1,
                board: Board::square(1),
            },
            Shape::Paths => Quantity::Total {
                board: Board::square(index),
            },
            Shape::Diagonal => Quantity::Cell {
                n: index + 1,
                board: Board::square(index),
            },
            Shape::Boards(measure, family) => measured(measure, family.board(index)),
            Shape::Graphs(measure) => measured(measure, Board::graph(index - self.offset + 1)),
        }
    }

    /// The first so many.
    pub fn quantities(&self, terms: u64) -> impl Iterator<Item = Quantity> {
        (self.offset..self.offset + terms).map(|index| self.quantity(index))
    }

    /// An error unless it has so many terms.
    pub fn check_terms(&self, terms: u64) -> Result<()> {
        if terms > Self::MAX_TERMS {
            return Err(Error::limit(format!(
                "{} has {terms} terms, and the limit is {}; give `terms`",
                self.name(),
                Self::MAX_TERMS
            )));
        }
        match self.shape {
            Shape::Graphs(_) if terms > self.problem.graphs.len() as u64 => Err(Error::input(format!(
                "{terms} terms are asked for, and there are {} graphs",
                self.problem.graphs.len()
            ))),
            Shape::Boards(_, family) => {
                let first = Board::with_sides(&family.lengths(self.offset))
                    .and_then(|board| self.problem.check_on(board));
                first.map_err(|cause| {
                    Error::new(
                        cause.kind,
                        format!("at n = {}, {cause}; start later with `first`", self.offset),
                    )
                })
            }
            Shape::Plane | Shape::Distances | Shape::Polygons => {
                self.quantity(self.offset).check(&self.problem)
            }
            _ => Ok(()),
        }
    }

    /// How many directed walks one of a term stands for.
    pub(crate) fn divisor_of(&self, quantity: Quantity) -> u8 {
        self.divisor * self.problem.divisor(quantity.length())
    }

    /// The term at an index.
    ///
    /// # Errors
    /// If it is not among the values.
    pub fn term(&self, known: &Knowledge, index: u64) -> Result<BigUint> {
        let quantity = self.quantity(index);
        let name = || quantity.name(&self.problem.piece);
        let divisor = self.divisor_of(quantity);
        let (term, rest) = known
            .get(quantity)
            .ok_or_else(|| Error::input(format!("it lacks {}", name())))?
            .div_rem(&divisor.into());
        if rest == BigUint::ZERO {
            Ok(term)
        } else {
            Err(Error::failed(format!(
                "{} is not a multiple of {divisor}, as it must be",
                name()
            )))
        }
    }

    /// How many terms the values give without a gap, up to a limit.
    pub fn terms_within(&self, known: &Knowledge, limit: u64) -> u64 {
        let terms = self.quantities(limit.min(Self::MAX_TERMS));
        terms.take_while(|&term| known.has(term)).count() as u64
    }

    /// The most terms that a b-file of it has by default, from a folder that was asked for a selection. A whole
    /// row gives terms without end, so those past what `table.csv` lists of it are left out.
    pub(crate) fn most_terms(&self, selection: &Selection) -> u64 {
        match self.shape {
            Shape::Row(n) => self
                .terms
                .max(selection.rows.get(&n).map_or(0, |last| last + 1 - self.offset)),
            Shape::Column(k) => self.problem.piece.board(k).squares().min(Self::MAX_TERMS.into()) as u64,
            _ => Self::MAX_TERMS,
        }
    }

    /// The published values, as quantities.
    pub(crate) fn published(&self) -> impl Iterator<Item = (Quantity, BigUint)> {
        let quantities = self.quantities(self.values.len() as u64);
        quantities
            .zip(&self.values)
            .map(|(quantity, value)| (quantity, value * self.divisor_of(quantity)))
    }

    /// Its number of terms, if it has a last one.
    pub fn finite_length(&self) -> Option<u64> {
        matches!(self.shape, Shape::Graphs(_)).then(|| self.problem.graphs.len() as u64)
    }

    /// A strip that gives its first term, if its boards have one width.
    pub(crate) fn strip(&self) -> Option<Question> {
        let Shape::Boards(measure @ (Measure::Tours | Measure::Total), family) = self.shape else {
            return None;
        };
        let growing = match Vec::from_iter(family.sides().iter().map(|side| side.times))[..] {
            [0, _] => Side::Height,
            [_, 0] => Side::Width,
            _ => return None,
        };
        Some(Question::Strip(Strip {
            board: family.board(self.offset),
            growing,
            tours: measure == Measure::Tours,
        }))
    }

    /// A leaper's walks of one length span only so many squares. Once the board's growing sides are past that
    /// and past the fixed ends, the count is a polynomial in n of degree at most the number of sides. That gives a recurrence
    /// whose order is the number of earlier terms, plus one more than that degree.
    pub(crate) fn bound_on_order_of_one_length(&self) -> Option<usize> {
        let Shape::Boards(Measure::Length(n), family) = self.shape else {
            return None;
        };
        let problem = &self.problem;
        if family.is_array || problem.piece.slides() || problem.colour.is_some() {
            return None;
        }
        let furthest_end = problem
            .ends(Board::square(1))
            .into_iter()
            .flatten()
            .map(|end| u64::from(end.leap()))
            .max()
            .unwrap_or(0);
        // Round a joined edge, a walk may reach that far in both directions.
        let span = 2 * n * u64::from(problem.piece.leap()) + furthest_end + 2;
        let is_early = |&index: &u64| {
            family
                .sides()
                .iter()
                .zip(family.lengths(index))
                .any(|(side, length)| side.times > 0 && length <= span)
        };
        Some((self.offset..).take_while(is_early).count() + family.dimensions() + 1)
    }
}
