//! A job: a question, and the way in which it is to be answered.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Quantity, Question};
use crate::board::Board;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    Prefix,
    Doubling,
    /// The frontier sweep, once, with exact polynomials.
    Frontier,
    /// The frontier sweep, once for each point and prime.
    Passes,
    /// The frontier sweep of two halves of the board, which are then joined.
    Halves,
}

/// Which order of the squares an engine uses. The two share no partial sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Order {
    First,
    Second,
}

impl Order {
    /// Leaves an order alone the first time. On the second, moves each item by at most two
    /// places, so the cost is much the same, yet no proper prefix holds the same items as before.
    pub fn arrange<T>(self, order: &mut [T]) {
        if self == Self::Second && !order.is_empty() {
            order.chunks_exact_mut(2).for_each(|pair| pair.swap(0, 1));
            order[1..].chunks_exact_mut(2).for_each(|pair| pair.swap(0, 1));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Job {
    pub question: Question,
    pub method: Method,
    #[serde(alias = "route")]
    pub order: Order,
}

impl Job {
    /// In the first order.
    pub fn new(question: Question, method: Method) -> Self {
        Self { question, method, order: Order::First }
    }

    /// What must be known before its units add up to an answer: passes subtract the lengths before
    /// their first, unless that is all the board's squares.
    pub fn prerequisites(self, squares: impl Fn(Board) -> u128) -> Vec<Quantity> {
        match (self.method, self.question) {
            (Method::Passes, Question::Column { board, first, .. }) if u128::from(first) < squares(board) => {
                (2..first).map(|n| Quantity::Cell { n, board }).collect()
            }
            _ => Vec::new(),
        }
    }

    /// What saves it some units if it is known first: the total bounds a column's counts.
    pub fn is_shortened_by(self) -> Option<Quantity> {
        match (self.method, self.question) {
            (Method::Passes, Question::Column { board, .. }) => Some(Quantity::Total { board }),
            _ => None,
        }
    }

    /// Whether the two have the same units. A column's passes serve any range of its lengths.
    pub fn shares_units_with(self, other: Self) -> bool {
        match (self.question, other.question) {
            (Question::Column { board, .. }, Question::Column { board: same, .. })
                if self.method == Method::Passes =>
            {
                board == same && Self { question: self.question, ..other } == self
            }
            _ => self == other,
        }
    }

    /// Each way of answering a question.
    pub fn every(question: Question) -> impl Iterator<Item = Self> {
        let methods = [Method::Prefix, Method::Doubling, Method::Frontier, Method::Passes, Method::Halves];
        methods.into_iter().flat_map(move |method| {
            [Order::First, Order::Second].map(|order| Self { question, method, order })
        })
    }

    pub fn engine_name(self) -> String {
        let method = match self.method {
            Method::Prefix => "prefix",
            Method::Doubling => "doubling",
            Method::Frontier => "frontier",
            Method::Passes => "frontier passes",
            Method::Halves => "frontier halves",
        };
        match self.order {
            Order::First => method.into(),
            Order::Second => format!("{method} (second order)"),
        }
    }

    /// Two jobs share no partial sum unless this is the same for both. Passes count as the sweep
    /// whose sums they reduce.
    pub fn family(self) -> String {
        let method = if self.method == Method::Passes { Method::Frontier } else { self.method };
        let board = if matches!(self.question, Question::Row { .. }) { "endless" } else { "real" };
        format!("{} on the {board} board", Self { method, ..self }.engine_name())
    }

    /// The check of its arithmetic that is part of the method, if there is one.
    pub fn own_check(self) -> Option<&'static str> {
        match (self.method, self.question) {
            (Method::Passes, Question::Column { first, last, .. }) if first < last => {
                Some("a spare prime and a spare point")
            }
            (Method::Passes, Question::Column { .. } | Question::Total { .. }) => Some("a spare prime"),
            _ => None,
        }
    }

    /// A name for files.
    pub fn file_name(self) -> String {
        let question = match self.question {
            Question::Row { n } => format!("row-{n}"),
            Question::Cell { n, board } => format!("cell-{n}-{board}"),
            Question::Column { board, .. } if self.method == Method::Passes => format!("column-{board}"),
            Question::Column { board, last, .. } => format!("column-{board}-to-{last}"),
            Question::Total { board } => format!("total-{board}"),
            Question::Pass { board, prime, y } => format!("pass-{board}-{prime}-{y}"),
        };
        format!("{question}-{}", self.engine_name().replace(['(', ')'], "").replace(' ', "-"))
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} by {}", self.question, self.engine_name())
    }
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn the_second_order_shares_no_prefix_with_the_first() {
        for len in 0..20 {
            let mut order: Vec<usize> = (0..len).collect();
            Order::Second.arrange(&mut order);
            for cut in 1..len {
                assert!(order[..cut].iter().any(|&item| item >= cut), "{order:?} at {cut}");
            }
        }
    }
}
