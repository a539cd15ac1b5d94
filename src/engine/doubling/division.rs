//! How a job was divided into terms and units, as a journal records it.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::middle::Middle;
use super::terms::{MiddleDivision, StemDivision, Term};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Division {
    /// The moves in each half.
    pub(super) moves: [usize; 2],
    pub(super) middles: Vec<MiddleDivision>,
    /// The number of terms up to the end of each unit.
    pub(super) units: Vec<usize>,
}

impl Division {
    pub(super) fn of(moves: [usize; 2], middles: &[Middle], terms: &[Term], units: &[Range<usize>]) -> Self {
        let middle = |(middle, terms): (&Middle, &[Term])| {
            let stems = terms.chunk_by(|a, b| Arc::ptr_eq(&a.stem, &b.stem)).enumerate();
            let divided = stems.filter(|(_, terms)| terms.len() > 1).map(|(number, terms)| {
                let starts = terms[1..].iter().map(|term| term.ranks.start).collect();
                (
                    number,
                    StemDivision {
                        leaders: terms[0].stem.leaders(),
                        starts,
                    },
                )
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
        let middles = middles
            .iter()
            .zip(terms.chunk_by(|a, b| a.middle == b.middle))
            .map(middle)
            .collect();
        Self {
            moves,
            middles,
            units: units.iter().map(|terms| terms.end).collect(),
        }
    }
}
