//! What one job of an engine sets out to count.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Quantity, Statistic};
use crate::board::{Board, Problem};

/// A side of a flat board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    Width,
    Height,
}

impl Side {
    pub fn of(self, board: Board) -> u64 {
        if self == Self::Width {
            board.width
        } else {
            board.height
        }
    }

    pub fn resized(self, board: Board, length: u64) -> Board {
        match self {
            Self::Width => Board::unchecked(&[length, board.height]),
            Self::Height => Board::unchecked(&[board.width, length]),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Question {
    /// Walks of `n` squares, by bounding box.
    Row {
        n: u64,
    },
    /// Walks of `n` squares on one board.
    Cell {
        n: u64,
        board: Board,
    },
    /// Walks on one board, of each length from `first` to `last`.
    Column {
        board: Board,
        first: u64,
        last: u64,
    },
    /// Walks of two or more squares on one board.
    Total {
        board: Board,
    },
    /// The sum over those of y^(unused squares), modulo a prime.
    Pass {
        board: Board,
        prime: u32,
        y: u32,
    },
    Strip(Strip),
    /// One term of a series.
    Series {
        statistic: Statistic,
        steps: u64,
    },
}

/// Which walks of one board a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// Those through every square.
    Tours,
    /// Those of two or more squares, as one sum.
    Total,
    /// Those of each length from `first` to `last`.
    Lengths { first: usize, last: usize },
}

impl Wanted {
    /// The numbers of squares in its walks, on a board that has so many.
    pub fn lengths(self, squares: usize) -> RangeInclusive<usize> {
        match self {
            Self::Tours => squares..=squares,
            Self::Total => 2..=squares,
            Self::Lengths { first, last } => first..=last,
        }
    }
}

/// The tours, or else the totals, of a board and of all that are shorter on its `growing` side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Strip {
    pub board: Board,
    pub growing: Side,
    pub tours: bool,
}

impl Strip {
    fn quantity(self, length: u64) -> Quantity {
        let board = self.growing.resized(self.board, length);
        let n = board.squares() as u64;
        if self.tours {
            Quantity::Cell { n, board }
        } else {
            Quantity::Total { board }
        }
    }

    /// From the shortest board on.
    pub fn quantities(self) -> impl Iterator<Item = Quantity> {
        (1..=self.growing.of(self.board)).map(move |length| self.quantity(length))
    }

    /// A quantity's place among `quantities`.
    pub fn position(self, quantity: Quantity) -> Option<usize> {
        let length = self.growing.of(quantity.board()?);
        let is_own = (1..=self.growing.of(self.board)).contains(&length) && quantity == self.quantity(length);
        is_own.then(|| length as usize - 1)
    }
}

impl Question {
    /// What it wants of a board that has so many squares. A pass weighs a total's walks, and at 0 keeps only the tours.
    pub fn wanted(self, squares: usize) -> Wanted {
        match self {
            Self::Column { first, .. } if first as usize == squares => Wanted::Tours,
            Self::Column { first, last, .. } => Wanted::Lengths {
                first: first as usize,
                last: last as usize,
            },
            Self::Row { n } | Self::Cell { n, .. } => Wanted::Lengths {
                first: n as usize,
                last: n as usize,
            },
            Self::Series { .. } => unreachable!("a series has no board"),
            Self::Pass { y: 0, .. } | Self::Strip(Strip { tours: true, .. }) => Wanted::Tours,
            Self::Total { .. } | Self::Pass { .. } | Self::Strip(_) => Wanted::Total,
        }
    }

    /// A column from its first length on, unless it wants only the tours. A sweep gets the short walks anyway.
    pub fn with_short_walks(self, problem: &Problem) -> Self {
        match self {
            Self::Column { board, first, last } if u128::from(first) < problem.squares(board) => {
                Self::Column {
                    board,
                    first: 1,
                    last,
                }
            }
            _ => self,
        }
    }

    /// Whether the answer will give this quantity by itself.
    pub fn settles(self, quantity: Quantity) -> bool {
        match (self, quantity) {
            (Self::Row { n }, _) => quantity.length() == Some(n),
            (Self::Series { statistic, steps }, _) => quantity == statistic.quantity(steps),
            (Self::Cell { n, board }, _) => quantity == Quantity::Cell { n, board },
            (
                Self::Column {
                    board: own,
                    first,
                    last,
                },
                Quantity::Cell { n, board },
            ) => board == own && (first..=last).contains(&n),
            (Self::Total { board }, _) => quantity == Quantity::Total { board },
            (Self::Pass { board, prime, y }, _) => quantity == Quantity::Pass { board, prime, y },
            (Self::Strip(strip), _) => strip.position(quantity).is_some(),
            _ => false,
        }
    }

    /// Whether it can be asked of a problem. One from a file with no checksum may be anything.
    pub fn suits(self, problem: &Problem) -> bool {
        let fits = |board: Board, first: u64, last: u64| {
            1 <= first && first <= last && u128::from(last) <= problem.squares(board)
        };
        self.board().is_none_or(|board| problem.check_on(board).is_ok())
            && match self {
                Self::Row { n } => n > 0,
                Self::Cell { n, board } => fits(board, n, n),
                Self::Column { board, first, last } => fits(board, first, last),
                Self::Pass { prime, y, .. } => {
                    y < prime && crate::math::modular::primes().any(|own| own == prime)
                }
                Self::Total { .. } | Self::Strip(_) | Self::Series { .. } => true,
            }
    }

    /// The values to request in order to repeat this question.
    pub fn quantities(self) -> Vec<Quantity> {
        match self {
            Self::Row { n } => vec![Quantity::Row { n }],
            Self::Series { statistic, steps } => vec![statistic.quantity(steps)],
            Self::Cell { n, board } => vec![Quantity::Cell { n, board }],
            Self::Column { board, first, last } => {
                (first..=last).map(|n| Quantity::Cell { n, board }).collect()
            }
            Self::Total { board } => vec![Quantity::Total { board }],
            Self::Pass { board, prime, y } => vec![Quantity::Pass { board, prime, y }],
            Self::Strip(strip) => strip.quantities().collect(),
        }
    }

    /// Its board, unless that is the endless one.
    pub fn board(self) -> Option<Board> {
        match self {
            Self::Row { .. } | Self::Series { .. } => None,
            Self::Cell { board, .. }
            | Self::Column { board, .. }
            | Self::Total { board }
            | Self::Pass { board, .. }
            | Self::Strip(Strip { board, .. }) => Some(board),
        }
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row { n } => write!(f, "row {n}"),
            Self::Series { statistic, steps } => write!(f, "{} of {steps} steps", statistic.name()),
            Self::Cell { n, board } => write!(f, "cell n={n} on {board}"),
            Self::Column { board, first, last } if first == last && u128::from(*last) == board.squares() => {
                write!(f, "tours of {board}")
            }
            Self::Strip(Strip {
                board,
                growing,
                tours,
            }) => write!(
                f,
                "{} of {} to {board}",
                if *tours { "tours" } else { "totals" },
                growing.resized(*board, 1)
            ),
            Self::Column { board, first, last } if first == last => {
                write!(f, "walks of length {last} on {board}")
            }
            Self::Column { board, first, last } => write!(f, "column n={first}..{last} on {board}"),
            Self::Total { board } => write!(f, "total on {board}"),
            Self::Pass { board, prime, y } => write!(f, "pass at {y} modulo {prime} on {board}"),
        }
    }
}
