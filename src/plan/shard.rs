//! Sharing units among machines that do not talk to each other. Each works out the same assignment:
//! units in falling order of predicted cost, each to the shard that has the least so far.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::engine::Unit;

/// One of several shares of a run, written `I/N` with I from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) count: u32,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((_, 100_001..)) => Err("the limit is 100000 shards".into()),
            Some((index, count)) if index < count => Ok(Self { index, count }),
            _ => Err("expected I/N with I from 0 to N-1, such as 0/4".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// The shards by their load in nanoseconds, carried from one job to the next.
pub(crate) struct Assignment(BinaryHeap<Reverse<(u128, u32)>>);

impl Assignment {
    pub fn new(shards: u32) -> Self {
        Self((0..shards).map(|shard| Reverse((0, shard))).collect())
    }

    /// Each unit with its shard.
    pub fn assign(&mut self, mut units: Vec<Unit>) -> Vec<(u32, Unit)> {
        units.sort_by(|a, b| b.cost.seconds.total_cmp(&a.cost.seconds));
        let assign = |unit: Unit| {
            let Reverse((load, shard)) = &mut *self.0.peek_mut().expect("there is a shard");
            *load += (unit.cost.seconds * 1e9) as u128 + 1;
            (*shard, unit)
        };
        units.into_iter().map(assign).collect()
    }
}
