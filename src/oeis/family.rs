//! Families of boards, such as `nxn`, `3x2n` or `mxn`, and what a sequence counts on each.

use std::fmt;
use std::str::FromStr;

use crate::board::Board;
use crate::error::{Error, Result};
use crate::input::excerpt;
use crate::table::antidiagonal_cell;

/// The most that a side's factor or constant may be.
const MOST: u64 = 1_000_000;

/// A side that is `times` n, `plus` a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Linear {
    pub times: u64,
    plus: i64,
}

impl Linear {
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
            return Some((
                Self {
                    times: 0,
                    plus: number(text)? as i64,
                },
                None,
            ));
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
        (times > 0).then(|| (Self { times, plus }, text[at..].chars().next()))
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
    pub(super) sides: [Linear; 2],
    /// Whether the sides have a variable each, and the boards go by antidiagonals.
    pub(super) is_array: bool,
}

impl Family {
    /// The board of an index. It has a side of 0 if there is none.
    pub(super) fn board(self, index: u64) -> Board {
        let (across, up) = if self.is_array && index > 0 {
            antidiagonal_cell(index)
        } else {
            (index, index)
        };
        Board {
            width: self.sides[0].at(across),
            height: self.sides[1].at(up),
        }
    }
}

/// Reads two sides with an `x` between them, each a number, `n`, or like `2n+1`; or `mxn`.
impl FromStr for Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain: String = text.to_lowercase().replace('−', "-").split_whitespace().collect();
        let sides = plain
            .split_once(['x', '×'])
            .and_then(|(width, height)| Linear::parse(width).zip(Linear::parse(height)));
        match sides {
            Some(((_, None), (_, None))) => Err(Error::input(format!(
                "{} is one board; a family has an n in it, such as 3xn",
                excerpt(text)
            ))),
            Some(((width, first), (height, second))) => Ok(Self {
                sides: [width, height],
                is_array: first.zip(second).is_some_and(|(first, second)| first != second),
            }),
            None => Err(Error::input(format!(
                "{} is not a family of boards, such as nxn, 3x2n, 4x(2n+1) or mxn",
                excerpt(text)
            ))),
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} x {}",
            self.sides[0].describe(if self.is_array { 'm' } else { 'n' }),
            self.sides[1].describe('n')
        )?;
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
