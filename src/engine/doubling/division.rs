//! How a job was divided into terms and units, as a journal records it. A stem that is one term has
//! the same value in any order, so only those that are several terms are described.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::middle::Middle;
use super::terms::Term;
use crate::board::Square;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Division {
    /// The moves in each half.
    pub(super) moves: [usize; 2],
    pub(super) middles: Vec<MiddleDivision>,
    /// The number of terms up to the end of each unit.
    pub(super) units: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MiddleDivision {
    /// The least square of each orbit, in order.
    pub orbits: Vec<Square>,
    /// How many of them the root takes.
    pub leading: usize,
    /// By number, from the root.
    pub stems: BTreeMap<usize, StemDivision>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StemDivision {
    pub leaders: Vec<Square>,
    /// The ranks at which its second and later terms start.
    pub starts: Vec<usize>,
}

impl Division {
    pub(super) fn of(moves: [usize; 2], middles: &[Middle], terms: &[Term], units: &[Range<usize>]) -> Self {
        let middle = |(middle, terms): (&Middle, &[Term])| {
            let stems = terms.chunk_by(|a, b| Arc::ptr_eq(&a.stem, &b.stem)).enumerate();
            let divided = stems.filter(|(_, terms)| terms.len() > 1).map(|(number, terms)| {
                let starts = terms[1..].iter().map(|term| term.ranks.start).collect();
                (number, StemDivision { leaders: terms[0].stem.leaders(), starts })
            });
            MiddleDivision {
                orbits: middle.orbits.iter().map(|orbit| orbit[0]).collect(),
                leading: middle
                    .orbits
                    .iter()
                    .take_while(|orbit| terms[0].stem.order.contains(&orbit[0]))
                    .count(),
                stems: divided.collect(),
            }
        };
        let middles = middles.iter().zip(terms.chunk_by(|a, b| a.middle == b.middle)).map(middle).collect();
        Self { moves, middles, units: units.iter().map(|terms| terms.end).collect() }
    }
}
