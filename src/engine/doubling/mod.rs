//! Length doubling, after Schram, Barkema and Bisseling (arXiv:1104.2184).
//!
//! Cut a walk at its middle square, or at its middle move if n is even. What is left is a pair of
//! half-walks that share no square. Such pairs are counted without being listed: all pairs, less
//! those that collide, sorted by the first square at which they do. Each added square costs about
//! 3 times the work for the knight, where enumeration costs 6.7.
//!
//! `middle` lists the cuts, `terms` splits each cut's sum into units, `halves` lists a term's
//! half-walks, and `recursion` counts their disjoint pairs into a `tally`.

mod collector;
mod cost;
mod cumulative;
mod deal;
mod frame;
mod halves;
mod histogram;
mod kernel;
mod list;
mod middle;
mod recursion;
mod set;
mod stem;
mod tally;
mod terms;

use std::ops::Range;

use super::split::checksum;
use super::{Cost, Inconsistent, Partial, Route, Split, Stopped, Unit, Unsupported, Walks, Watch};
use crate::board::Piece;
use crate::table::{Answer, Knowledge};
pub(super) use cost::estimate;
use histogram::BoxTally;
use list::Halves;
use middle::Middle;
use recursion::{Counter, Nested};
use set::{Listed, Mask, Packed, SquareSet};
use tally::{PairTally, Tally};
use terms::Term;

pub(super) fn split(piece: &Piece, walks: Walks, route: Route) -> Result<Box<dyn Split>, Unsupported> {
    let seconds = estimate(piece, walks)?.seconds;
    let middles = Middle::classes(piece, walks, route);
    let terms = terms::list(&middles, seconds, route);
    let units = terms::bundle(&terms, seconds);
    Ok(Box::new(Doubling { piece: piece.clone(), walks, middles, terms, units }))
}

struct Doubling {
    piece: Piece,
    walks: Walks,
    middles: Vec<Middle>,
    terms: Vec<Term>,
    /// The terms of each unit.
    units: Vec<Range<usize>>,
}

impl Split for Doubling {
    fn units(&self) -> Vec<Unit> {
        let cost = |terms: &[Term]| Cost {
            seconds: terms.iter().map(|term| term.cost.seconds).sum(),
            bytes: terms.iter().map(|term| term.cost.bytes).fold(0.0, f64::max),
        };
        self.units
            .iter()
            .zip(0..)
            .map(|(terms, id)| Unit { id, cost: cost(&self.terms[terms.clone()]) })
            .collect()
    }

    fn layout(&self) -> u32 {
        let units = self.units.iter().map(|terms| terms.end.to_string());
        checksum(units.chain(self.terms.iter().map(|term| term.describe(&self.middles))))
    }

    fn run(&self, id: u32, watch: &Watch<'_>) -> Result<Partial, Stopped> {
        let terms = &self.terms[self.units[id as usize].clone()];
        match self.walks.board {
            Some(_) => self.sum(terms, PairTally::new(), watch),
            None => {
                self.sum(terms, BoxTally::new((self.walks.n - 1) * self.piece.leap() as usize + 1), watch)
            }
        }
    }

    fn finish(&self, sum: &Partial, _: &Knowledge) -> Result<Answer, Inconsistent> {
        sum.to_answer(&self.piece, self.walks)
    }
}

impl Doubling {
    fn sum<T: Tally>(&self, terms: &[Term], tally: T, watch: &Watch<'_>) -> Result<Partial, Stopped> {
        let mut counter = Counter::new(tally, watch);
        let mut partial = Partial::default();
        for term in terms {
            let middle = &self.middles[term.middle];
            // The narrowest form of set that holds the term's squares is the fastest.
            let (ranks, squares) = (term.ranks.end, middle.moves - term.stem.required.len());
            if Mask::holds(ranks, squares) {
                count::<Mask, T>(middle, term, &mut counter, watch)?;
            } else if Packed::holds(ranks, squares) {
                count::<Packed, T>(middle, term, &mut counter, watch)?;
            } else {
                count::<Listed, T>(middle, term, &mut counter, watch)?;
            }
            counter.tally.drain(term.stem.coefficient * middle.class_size, &mut partial);
        }
        Ok(partial)
    }
}

fn count<S: Nested, T: Tally>(
    middle: &Middle,
    term: &Term,
    counter: &mut Counter<'_, T>,
    watch: &Watch<'_>,
) -> Result<(), Stopped> {
    let first = halves::list::<S, T::Reach>(middle, 0, term, watch)?;
    if first.is_empty() {
        return Ok(());
    }
    let second = if middle.twin { None } else { Some(halves::list(middle, 1, term, watch)?) };
    counter.term(Halves { first, second }, term.ranks.clone(), &term.stem.mirror)
}
