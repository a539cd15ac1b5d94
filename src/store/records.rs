//! What the lines of a journal hold: first a header, and then a record for each finished unit, or for
//! a checkpoint in a long one.

use std::fmt::Write;

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use crate::engine::{CountedOn, Job, Layout};

/// What a journal is of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    pub job: Job,
    /// How many units the job has, for people.
    pub units: Option<usize>,
    /// What each of them stands for.
    pub layout: Layout,
}

/// A finished unit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub unit: u32,
    /// Processor time, as predicted for the reference core and as taken.
    pub predicted_micros: u64,
    pub micros: u64,
    pub partial: Vec<(u32, BigInt)>,
    pub device: CountedOn,
}

/// What ends the line of a unit that a GPU counted.
const GPU_MARK: &str = " gpu";

impl Record {
    pub(super) fn encode(&self) -> String {
        let mut line = format!("{} {} {}", self.unit, self.predicted_micros, self.micros);
        for (index, value) in &self.partial {
            write!(line, " {index}:{value}").expect("writing to memory does not fail");
        }
        if self.device == CountedOn::Gpu {
            line.push_str(GPU_MARK);
        }
        line
    }

    pub(super) fn decode(payload: &str) -> Option<Self> {
        let component = |word: &str| {
            let (index, value) = word.split_once(':')?;
            Some((index.parse().ok()?, value.parse().ok()?))
        };
        let (payload, device) = match payload.strip_suffix(GPU_MARK) {
            Some(payload) => (payload, CountedOn::Gpu),
            None => (payload, CountedOn::Processor),
        };
        let mut words = payload.split(' ');
        Some(Self {
            device,
            unit: words.next()?.parse().ok()?,
            predicted_micros: words.next()?.parse().ok()?,
            micros: words.next()?.parse().ok()?,
            partial: words.map(component).collect::<Option<_>>()?,
        })
    }
}

/// A unit that is partly done. A later line for the same unit replaces it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Begun {
    pub unit: u32,
    /// Processor time so far, as predicted for the reference core and as taken.
    pub predicted_micros: u64,
    pub micros: u64,
    /// What its engine carries on from.
    pub state: String,
}

impl Begun {
    pub(super) fn encode(&self) -> String {
        serde_json::to_string(self).expect("a checkpoint is plain data")
    }

    pub(super) fn decode(payload: &str) -> Option<Self> {
        serde_json::from_str(payload).ok()
    }
}
