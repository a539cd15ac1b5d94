//! A job: a question, and the way in which it is to be answered.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Method;
use crate::table::Question;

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
    pub order: Order,
}

/// Two jobs share no partial sum unless they take the same route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Route {
    /// Passes count as the sweep whose sums they reduce.
    pub method: Method,
    pub order: Order,
    pub is_endless: bool,
}

impl Job {
    /// In the first order.
    pub fn new(question: Question, method: Method) -> Self {
        Self {
            question,
            method,
            order: Order::First,
        }
    }

    pub fn route(self) -> Route {
        let method = self.method.engine().shares_sums_with().unwrap_or(self.method);
        Route {
            method,
            order: self.order,
            is_endless: self.question.board().is_none(),
        }
    }

    pub fn shares_code_with(self, other: Self) -> bool {
        self.route().method == other.route().method
    }

    /// The engine, as messages and folders name it.
    pub fn engine_name(self) -> String {
        let name = self.method.engine().name();
        match self.order {
            Order::First => name.into(),
            Order::Second => format!("{name} (second order)"),
        }
    }

    pub fn own_check(self) -> Option<&'static str> {
        self.method.engine().own_check(self.question)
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
