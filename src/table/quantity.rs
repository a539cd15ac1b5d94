//! The single numbers that can be asked for, published or checked.

use rayon::iter::Either;

use crate::board::{Board, Piece, Problem};
use crate::error::{Error, Result};
use crate::graph::NamedGraph;

/// One number about a problem. Its walks are directed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's comment explains its fields")]
pub enum Quantity {
    /// Directed walks of `n` squares on a board, over all starts.
    Cell { n: u64, board: Board },
    /// Walks of `n` squares from one square of the endless board.
    Plane { n: u64 },
    /// The same number, with the bounding boxes that give the whole row.
    Row { n: u64 },
    /// The squared distances from end to end of the walks of so many steps there, summed.
    Distances { steps: u64 },
    /// The closed walks of so many steps there, up to translation and direction.
    Polygons { steps: u64 },
    /// The walks of `n` squares there whose bounding box is `span`.
    Boxed { n: u64, span: Board },
    /// Directed walks of two or more squares on a board.
    Total { board: Board },
    /// Directed walks of 2 to `max_n` squares on a board that has more. It is the sum of its cells.
    TotalUpTo { board: Board, max_n: u64 },
    /// The sum over a total's walks of y^(unused squares), modulo a prime.
    Pass { board: Board, prime: u32, y: u32 },
}

impl Quantity {
    /// The number of squares in its walks, if it counts walks that all have the same.
    pub fn length(self) -> Option<u64> {
        match self {
            Self::Cell { n, .. } | Self::Plane { n } | Self::Row { n } | Self::Boxed { n, .. } => Some(n),
            _ => None,
        }
    }

    /// Its board, unless that is the endless one.
    pub fn board(self) -> Option<Board> {
        match self {
            Self::Cell { board, .. }
            | Self::Total { board }
            | Self::TotalUpTo { board, .. }
            | Self::Pass { board, .. } => Some(board),
            _ => None,
        }
    }

    /// T(n,k).
    pub(crate) fn in_table(piece: &Piece, n: u64, k: u64) -> Self {
        let board = piece.board(k);
        Self::Cell { n, board }
    }

    /// The n and k of a cell of the table.
    pub(crate) fn place_in_table(self, piece: &Piece) -> Option<(u64, u64)> {
        Some((self.length()?, piece.column_of(self.board()?)?))
    }

    /// The walks through every square.
    pub fn tours(problem: &Problem, board: Board) -> Self {
        Self::Cell {
            n: u64::try_from(problem.squares(board)).unwrap_or(u64::MAX),
            board,
        }
    }

    /// The walks of two or more squares, and at most `max_n`.
    pub fn total(problem: &Problem, board: Board, max_n: Option<u64>) -> Self {
        match max_n.filter(|&max_n| u128::from(max_n) < problem.squares(board)) {
            Some(max_n) => Self::TotalUpTo { board, max_n },
            None => Self::Total { board },
        }
    }

    /// What has to be counted for it: the cells of a total up to a length, and otherwise itself.
    pub(crate) fn parts(self) -> impl Iterator<Item = Self> {
        match self {
            Self::TotalUpTo { board, max_n } => {
                Either::Left((2..=max_n).map(move |n| Self::Cell { n, board }))
            }
            _ => Either::Right(std::iter::once(self)),
        }
    }

    /// An error if it cannot be asked of the problem, or its board is past a limit on size.
    pub(crate) fn check(self, problem: &Problem) -> Result<()> {
        if self.length() == Some(0) {
            return Err(Error::input("a walk has at least one square"));
        }
        if problem.undirected && matches!(self, Self::Distances { .. } | Self::Polygons { .. }) {
            return Err(Error::input(
                "`undirected` is for walks: distances are of all the walks from one square, and polygons have no direction",
            ));
        }
        let Some(board) = self.board() else {
            return problem.check_endless();
        };
        problem.check_on(board)?;
        match self {
            Self::TotalUpTo { max_n, .. } => column_cells(problem, board, Some(max_n)).map(drop),
            Self::Cell { .. } if self != Self::tours(problem, board) => Ok(()),
            _ => problem.check_whole(board),
        }
    }

    /// The name that messages use.
    pub fn name(self, piece: &Piece) -> String {
        match self {
            Self::Cell { n, board } => match piece.column_of(board) {
                Some(k) => format!("T({n},{k})"),
                None => format!("n={n} on {board}"),
            },
            Self::Plane { n } | Self::Row { n } => format!("n={n} on the endless board"),
            Self::Distances { steps } => format!("the sum of distances for {steps} steps"),
            Self::Polygons { steps } => format!("the number of polygons of {steps} steps"),
            Self::Boxed { n, span } => format!("n={n} in a {span} box"),
            Self::Total { board } => format!("the total on {board}"),
            Self::TotalUpTo { board, max_n } => format!("the total to n={max_n} on {board}"),
            Self::Pass { board, prime, y } => format!("the pass at {y} modulo {prime} on {board}"),
        }
    }
}

/// The cells of a board, from one square up to `max_n` or all of them.
pub fn column_cells(problem: &Problem, board: Board, max_n: Option<u64>) -> Result<Vec<Quantity>> {
    let last = problem.squares(board).min(max_n.map_or(u128::MAX, u128::from));
    let limit = board
        .graph_number()
        .map_or(Board::MAX_LISTED, |_| NamedGraph::MAX_LISTED as u128);
    if last > limit {
        return Err(Error::limit(format!(
            "the column of {board} would have {last} lengths, and the limit is {limit}"
        )));
    }
    Ok((1..=last as u64).map(|n| Quantity::Cell { n, board }).collect())
}
