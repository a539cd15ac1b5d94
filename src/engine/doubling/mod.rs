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
mod division;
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

use super::{
    Control, Cost, Inconsistent, Layout, Outline, Partial, Split, Stopped, Unit, Unsupported, Walks,
};
use crate::table::{Answer, Knowledge, Order};
pub(super) use division::Division;
use histogram::BoxTally;
#[cfg(test)]
pub(super) use kernel::WIDEST_KERNEL;
use list::Halves;
use middle::Middle;
use recursion::{Counter, Nested};
use set::{Listed, Mask, Packed, SquareSet};
use tally::{PairTally, Tally};
use terms::Term;

pub(super) fn outline(walks: &Walks) -> Result<Outline, Unsupported> {
    cost::estimate(walks).map(|cost| Outline { cost, units: terms::units(cost.seconds), parallel: false })
}

pub(super) fn split(
    walks: Walks,
    which: Order,
    saved: Option<&Layout>,
) -> Result<Box<dyn Split>, Unsupported> {
    let division = match saved {
        Some(Layout::Doubling(division)) => Some(division),
        None | Some(Layout::Checksum(_)) => None,
        Some(_) => return Err(Layout::unusable()),
    };
    let seconds = cost::estimate(&walks)?.seconds;
    let moves = division.map_or_else(|| cost::halves(&walks), |division| division.moves);
    let mut middles = Middle::classes(&walks, moves);
    match division {
        None => middles.iter_mut().for_each(|middle| middle.order_orbits(which)),
        Some(division) if division.middles.len() != middles.len() => return Err(Layout::unusable()),
        Some(division) => {
            for (middle, saved) in middles.iter_mut().zip(&division.middles) {
                middle.orbits = saved.orbits.iter().map(|&square| middle.orbit(square)).collect();
            }
        }
    }
    let terms = terms::list(&middles, seconds, which, division.map(|division| &division.middles[..]));
    let units: Vec<_> = match division {
        None => terms::bundle(&terms, seconds),
        Some(Division { units, .. }) if units.last() != Some(&terms.len()) => return Err(Layout::unusable()),
        Some(Division { units, .. }) => {
            [0].iter().chain(units).zip(units).map(|(&start, &end)| start..end).collect()
        }
    };
    let ends = units.iter().map(|terms| terms.end.to_string());
    Layout::confirm(saved, ends.chain(terms.iter().map(|term| term.describe(&middles))))?;
    Ok(Box::new(Doubling { walks, moves, middles, terms, units }))
}

struct Doubling {
    walks: Walks,
    moves: [usize; 2],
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

    fn layout(&self) -> Layout {
        Layout::Doubling(Division::of(self.moves, &self.middles, &self.terms, &self.units))
    }

    fn run(&self, id: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let terms = &self.terms[self.units[id as usize].clone()];
        match self.walks.board {
            Some(_) => self.sum(terms, PairTally::new(), control),
            None => self.sum(
                terms,
                BoxTally::new((self.walks.n - 1) * self.walks.problem.piece.leap() as usize + 1),
                control,
            ),
        }
    }

    fn finish(&self, sum: &Partial, _: &Knowledge) -> Result<Answer, Inconsistent> {
        sum.to_answer(&self.walks)
    }
}

impl Doubling {
    fn sum<T: Tally>(&self, terms: &[Term], tally: T, control: &Control<'_>) -> Result<Partial, Stopped> {
        let mut counter = Counter::new(tally, control);
        let mut partial = Partial::default();
        for term in terms {
            let middle = &self.middles[term.middle];
            // The narrowest form of set that holds the term's squares is the fastest.
            let (ranks, squares) =
                (term.ranks.end, middle.most_squares().saturating_sub(term.stem.required.len()));
            if Mask::holds(ranks, squares) {
                count::<Mask, T>(middle, term, &mut counter, control)?;
            } else if Packed::holds(ranks, squares) {
                count::<Packed, T>(middle, term, &mut counter, control)?;
            } else {
                count::<Listed, T>(middle, term, &mut counter, control)?;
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
    control: &Control<'_>,
) -> Result<(), Stopped> {
    let first = halves::list::<S, T::Reach>(middle, 0, term, control)?;
    if first.is_empty() {
        return Ok(());
    }
    let second = if middle.twin { None } else { Some(halves::list(middle, 1, term, control)?) };
    counter.term(Halves { first, second }, term.ranks.clone(), &term.stem.mirror)
}
