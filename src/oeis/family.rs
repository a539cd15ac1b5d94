//! Families of boards, such as `nxn`, `3x2n` or `mxn`, and what a sequence counts on each.

use std::fmt;
use std::str::FromStr;

use crate::board::Board;
use crate::error::{Error, Result};
use crate::graph::MAX_DIMENSIONS;
use crate::input::excerpt;
use crate::table::antidiagonal_cell;

/// The most that a side's factor or constant may be.
const MOST: u64 = 1_000_000;

/// A side that is `times` n, `plus` a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Linear {
    pub times: u64,
    plus: i64,
    /// Whether its variable is the second of two.
    is_second: bool,
}

impl Linear {
    fn new(times: u64, plus: i64) -> Self {
        Self {
            times,
            plus,
            is_second: false,
        }
    }

    /// Returns its variable too, if it has one.
    fn parse(text: &str) -> Option<(Self, Option<char>)> {
        let number = |digits: &str| {
            digits
                .parse::<u64>()
                .ok()
                .filter(|&number| number <= MOST && !digits.starts_with('+'))
        };
        let text = text.trim_matches(['(', ')']);
        let Some(at) = text.find(['m', 'n']) else {
            return Some((Self::new(0, number(text)? as i64), None));
        };
        let times = if at == 0 {
            1
        } else {
            number(text[..at].trim_end_matches('*'))?
        };
        let plus = match text[at + 1..].split_at_checked(1) {
            None if text.len() == at + 1 => 0,
            Some(("+", digits)) => number(digits)? as i64,
            Some(("-", digits)) => -(number(digits)? as i64),
            _ => return None,
        };
        (times > 0).then(|| (Self::new(times, plus), text[at..].chars().next()))
    }

    /// Zero if it would be less.
    fn at(self, n: u64) -> u64 {
        self.times
            .saturating_mul(n)
            .saturating_add_signed(self.plus)
            .min(Board::MAX_SIDE)
    }

    fn describe(self, variable: char) -> String {
        let times = if self.times == 1 {
            String::new()
        } else {
            self.times.to_string()
        };
        match (self.times, self.plus) {
            (0, plus) => plus.to_string(),
            (_, 0) => format!("{times}{variable}"),
            (_, plus) => format!("({times}{variable}{plus:+})"),
        }
    }
}

/// A board for each n.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family {
    sides: [Linear; MAX_DIMENSIONS],
    dimensions: usize,
    /// Whether there are two variables, and the boards go by antidiagonals.
    pub(super) is_array: bool,
}

impl Family {
    /// How many sides its boards have.
    pub fn dimensions(self) -> usize {
        self.dimensions
    }

    pub(super) fn sides(&self) -> &[Linear] {
        &self.sides[..self.dimensions]
    }

    /// The sides of the board of an index. One is 0 if there is no such board.
    pub(super) fn lengths(self, index: u64) -> Vec<u64> {
        let (first, second) = if self.is_array && index > 0 {
            antidiagonal_cell(index)
        } else {
            (index, index)
        };
        self.sides()
            .iter()
            .map(|side| side.at(if side.is_second { second } else { first }))
            .collect()
    }

    pub(super) fn board(self, index: u64) -> Board {
        Board::unchecked(&self.lengths(index))
    }
}

/// Reads sides with an `x` between them, each a number, `n`, or like `2n+1`; or `mxn`.
impl FromStr for Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain: String = text.to_lowercase().replace('−', "-").split_whitespace().collect();
        let parsed: Option<Vec<_>> = plain.split(['x', '×']).map(Linear::parse).collect();
        let Some(parsed) = parsed.filter(|sides| (2..=MAX_DIMENSIONS).contains(&sides.len())) else {
            return Err(Error::input(format!(
                "{} is not a family of boards, such as nxn, 3x2n, 4x(2n+1), mxn or nxnxn",
                excerpt(text)
            )));
        };
        let Some(first) = parsed.iter().find_map(|&(_, variable)| variable) else {
            return Err(Error::input(format!(
                "{} is one board; a family has an n in it, such as 3xn",
                excerpt(text)
            )));
        };
        let mut sides = [Linear::default(); MAX_DIMENSIONS];
        for (own, &(side, variable)) in sides.iter_mut().zip(&parsed) {
            let is_second = variable.is_some_and(|variable| variable != first);
            *own = Linear { is_second, ..side };
        }
        Ok(Self {
            is_array: sides.iter().any(|side| side.is_second),
            dimensions: parsed.len(),
            sides,
        })
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |side: &Linear| {
            side.describe(if self.is_array && !side.is_second {
                'm'
            } else {
                'n'
            })
        };
        f.write_str(&Vec::from_iter(self.sides().iter().map(describe)).join(" x "))?;
        if self.is_array {
            f.write_str(", by antidiagonals")
        } else {
            Ok(())
        }
    }
}

/// What is counted on each board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The walks through every square.
    Tours,
    /// All the walks with a move.
    Total,
    /// The walks of so many squares.
    Length(u64),
}

/// Reads `tours`, `total` or a number.
impl FromStr for Measure {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match (text.to_lowercase().as_str(), text.parse()) {
            ("tours", _) => Ok(Self::Tours),
            ("total", _) => Ok(Self::Total),
            (_, Ok(n @ 1..=1_000_000)) => Ok(Self::Length(n)),
            _ => Err(Error::input(
                "expected tours, total, or the number of squares in a walk",
            )),
        }
    }
}
