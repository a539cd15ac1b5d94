//! A job: a question, and the way in which it is to be answered.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::table::Question;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    Prefix,
    Doubling,
    /// The frontier sweep, once, with exact polynomials.
    Frontier,
    /// The frontier sweep, once for each point and prime.
    Passes,
}

/// Which order of the squares an engine uses. The two routes share no partial sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Route {
    First,
    Second,
}

impl Route {
    /// Leaves an order alone on the first route. On the second, moves each item by at most two
    /// places, so the cost is much the same, yet no proper prefix holds the same items as before.
    pub(super) fn arrange<T>(self, order: &mut [T]) {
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
    pub route: Route,
}

impl Job {
    /// The job that has this engine name.
    pub fn from_name(question: Question, engine: &str) -> Option<Self> {
        let methods = [Method::Prefix, Method::Doubling, Method::Frontier, Method::Passes];
        let mut jobs = methods
            .into_iter()
            .flat_map(|method| [Route::First, Route::Second].map(|route| Self { question, method, route }));
        jobs.find(|job| job.engine_name() == engine)
    }

    pub fn engine_name(self) -> String {
        let method = match self.method {
            Method::Prefix => "prefix",
            Method::Doubling => "doubling",
            Method::Frontier => "frontier",
            Method::Passes => "frontier passes",
        };
        match self.route {
            Route::First => method.into(),
            Route::Second => format!("{method} (second order)"),
        }
    }

    /// Two jobs share no partial sum unless this is the same for both. Passes count as the sweep
    /// whose sums they reduce.
    pub fn family(self) -> String {
        let method = if self.method == Method::Passes { Method::Frontier } else { self.method };
        let board = if matches!(self.question, Question::Row { .. }) { "endless" } else { "real" };
        format!("{} on the {board} board", Self { method, ..self }.engine_name())
    }

    /// The check that is part of the method, if there is one.
    pub fn own_check(self) -> Option<&'static str> {
        (self.method == Method::Passes).then_some(match self.question {
            Question::Column { board, first, .. } if u128::from(first) < board.squares() => {
                "a spare prime and a spare point"
            }
            _ => "a spare prime",
        })
    }

    /// A name for files. Jobs with one name and one layout have the same partial for each unit id.
    pub fn file_name(self) -> String {
        let question = match self.question {
            Question::Row { n } => format!("row-{n}"),
            Question::Cell { n, board } => format!("cell-{n}-{board}"),
            Question::Column { board, .. } if self.method == Method::Passes => format!("column-{board}"),
            Question::Column { board, last, .. } => format!("column-{board}-to-{last}"),
            Question::Total { board } => format!("total-{board}"),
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
    use super::Route;

    #[test]
    fn the_second_route_shares_no_prefix_with_the_first() {
        for len in 0..20 {
            let mut order: Vec<usize> = (0..len).collect();
            Route::Second.arrange(&mut order);
            for cut in 1..len {
                assert!(order[..cut].iter().any(|&item| item >= cut), "{order:?} at {cut}");
            }
        }
    }
}
