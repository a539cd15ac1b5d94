//! What one job of an engine finds. Counts are stored as decimal strings, which every JSON reader keeps whole.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::{Boxes, Quantity, Question, Statistic, Strip};
use crate::board::Board;

#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Answer {
    Series {
        statistic: Statistic,
        steps: u64,
        #[serde_as(as = "DisplayFromStr")]
        count: BigUint,
    },
    Row {
        n: u64,
        boxes: Boxes,
    },
    /// The counts of consecutive lengths, for a cell or a column.
    Lengths {
        board: Board,
        first: u64,
        #[serde_as(as = "Vec<DisplayFromStr>")]
        counts: Vec<BigUint>,
    },
    Total {
        board: Board,
        #[serde_as(as = "DisplayFromStr")]
        count: BigUint,
    },
    Pass {
        board: Board,
        prime: u32,
        y: u32,
        residue: u32,
    },
    /// The counts from the shortest board on.
    Strip {
        #[serde(flatten)]
        strip: Strip,
        #[serde_as(as = "Vec<DisplayFromStr>")]
        counts: Vec<BigUint>,
    },
}

impl Answer {
    /// The answer to a column or a total, from the count of what it wants: `None` stands for a total's walks.
    pub fn of_sweep(question: Question, walks: impl Fn(Option<usize>) -> BigUint) -> Self {
        let board = question.board().expect("a column or a total has a board");
        match question {
            Question::Column { first, last, .. } => Self::Lengths {
                board,
                first,
                counts: (first as usize..=last as usize).map(Some).map(walks).collect(),
            },
            _ => Self::Total {
                board,
                count: walks(None),
            },
        }
    }

    /// The numbers that the answer consists of.
    pub fn values(&self) -> Vec<(Quantity, BigUint)> {
        match *self {
            Self::Row { n, ref boxes } => boxes
                .0
                .iter()
                .map(|(&span, walks)| (Quantity::Boxed { n, span }, walks.clone()))
                .collect(),
            Self::Lengths {
                board,
                first,
                ref counts,
            } => (first..)
                .map(|n| Quantity::Cell { n, board })
                .zip(counts.iter().cloned())
                .collect(),
            Self::Series {
                statistic,
                steps,
                ref count,
            } => vec![(statistic.quantity(steps), count.clone())],
            Self::Total { board, ref count } => vec![(Quantity::Total { board }, count.clone())],
            Self::Pass {
                board,
                prime,
                y,
                residue,
            } => {
                vec![(Quantity::Pass { board, prime, y }, residue.into())]
            }
            Self::Strip { strip, ref counts } => strip.quantities().zip(counts.iter().cloned()).collect(),
        }
    }

    pub fn get(&self, quantity: Quantity) -> Option<BigUint> {
        match self {
            Self::Row { n, boxes } => boxes.get(quantity).filter(|_| quantity.length() == Some(*n)),
            Self::Strip { strip, counts } => counts.get(strip.position(quantity)?).cloned(),
            _ => self
                .values()
                .into_iter()
                .find(|(own, _)| *own == quantity)
                .map(|(_, value)| value),
        }
    }
}
