//! A job's units: making them, or finding those of a journal again, and running them.

use std::ops::Range;

use super::fields::Fields;
use super::histogram::BoxTally;
use super::list::Halves;
use super::middle::Middle;
use super::model::{DoublingModel, Tables, batch_bytes};
use super::recursion::{Counter, Nested};
use super::set::{DoubleMask, Mask, Packed, SquareSet};
use super::star::Stars;
use super::tally::{PairTally, Tally};
use super::terms::{self, Term};
use super::{Division, affordable_stars, cost, gpu, listing, pair};
use crate::engine::device::{Failure, Gpu};
use crate::engine::{
    Control, Cost, Inconsistent, Layout, Order, Partial, Split, Stopped, Unit, Unsupported, Walks,
};
use crate::table::Answer;

pub(super) struct Doubling {
    walks: Walks,
    model: DoublingModel,
    moves: [usize; 2],
    middles: Vec<Middle>,
    /// The middles of a pair's shorter walks.
    shortened: Option<Vec<Middle>>,
    terms: Vec<Term>,
    /// The terms of each unit.
    units: Vec<Range<usize>>,
    batch_bytes: f64,
    table_bytes: f64,
}

impl Doubling {
    pub fn new(
        walks: Walks,
        model: DoublingModel,
        which: Order,
        memory: u64,
        saved: Option<&Layout>,
    ) -> Result<Self, Unsupported> {
        let (division, stars, model) = match saved {
            None => (
                None,
                affordable_stars(&walks, &model, which, memory),
                model.within(memory),
            ),
            Some(Layout::Doubling(division)) => {
                let stars = Stars::of(&walks, which).filter(|_| division.moves[0] != division.moves[1]);
                (Some(division), stars, model.within(memory))
            }
            Some(Layout::Checksum { model, .. }) => (None, None, **model),
            Some(_) => return Err(Layout::unusable()),
        };
        let Cost { seconds, bytes } = cost::estimate(&walks, &model, stars.is_some())?;
        let moves = division.map_or_else(
            || cost::halves(&walks, stars.is_some()),
            |division| division.moves,
        );
        // Saved units are read in any memory, so that they can be added up.
        let mut tables = Tables::within(if saved.is_some() { u64::MAX } else { memory });
        let mut middles = Middle::classes(&walks, model, moves, stars.as_ref(), &mut tables)?;
        // With middles of its own, the second count may keep the best order of the squares.
        let which = if stars.is_some_and(|stars| stars.by_colour) {
            Order::First
        } else {
            which
        };
        match division {
            None => middles.iter_mut().for_each(|middle| middle.order_orbits(which)),
            Some(division) if division.middles.len() != middles.len() => return Err(Layout::unusable()),
            Some(division) => {
                for (middle, saved) in middles.iter_mut().zip(&division.middles) {
                    middle.orbits = saved.orbits.iter().map(|&square| middle.orbit(square)).collect();
                }
            }
        }
        let terms = terms::list(
            &middles,
            seconds,
            which,
            division.map(|division| &division.middles[..]),
            &mut tables,
        )?;
        let units: Vec<_> = match division {
            None => terms::bundle(&terms, &model, seconds),
            Some(Division { units, .. }) if units.last() != Some(&terms.len()) => {
                return Err(Layout::unusable());
            }
            Some(Division { units, .. }) => [0]
                .iter()
                .chain(units)
                .zip(units)
                .map(|(&start, &end)| start..end)
                .collect(),
        };
        let ends = units.iter().map(|terms| terms.end.to_string());
        if let Some(&Layout::Checksum { checksum, .. }) = saved
            && checksum != Layout::checksum(ends.chain(terms.iter().map(|term| term.describe(&middles))))
        {
            return Err(Layout::unusable());
        }
        let batch_bytes = batch_bytes(bytes).max(model.planned_peak_bytes(walks.is_endless()));
        Ok(Self {
            shortened: None,
            walks,
            model,
            moves,
            middles,
            terms,
            units,
            batch_bytes,
            table_bytes: tables.bytes,
        })
    }

    /// The same units, which also count the walks that are one square shorter.
    pub fn for_a_pair(self) -> Self {
        Self {
            shortened: Some(self.middles.iter().map(pair::shortened).collect()),
            table_bytes: 2.0 * self.table_bytes,
            ..self
        }
    }
}

impl Split for Doubling {
    fn units(&self) -> Vec<Unit> {
        let factor = if self.shortened.is_some() {
            pair::PROCESSOR_FACTOR
        } else {
            1.0
        };
        let unit = |(terms, id): (&Range<usize>, u32)| {
            let costs = self.terms[terms.clone()].iter().map(|term| term.cost);
            let mut cost = costs.fold(Cost::default(), Cost::then);
            cost.seconds *= factor;
            Unit { id, cost }
        };
        self.units.iter().zip(0..).map(unit).collect()
    }

    fn shared_bytes(&self) -> f64 {
        self.table_bytes
    }

    fn layout(&self) -> Layout {
        Layout::Doubling(Division::of(self.moves, &self.middles, &self.terms, &self.units))
    }

    fn fingerprints(&self) -> Option<Vec<u32>> {
        let orbits = self.middles.iter().map(|middle| format!("{:?}", middle.orbits));
        let terms = self.terms.iter().map(|term| term.describe(&self.middles));
        Some(vec![Layout::checksum(orbits.chain(terms))])
    }

    fn run(&self, id: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        Ok(self.run_batch(&[Unit::without_cost(id)], control)?.remove(0))
    }

    /// Each term of a stem lists many of the same half-walks, so units that go on with one stem share a list.
    fn batches(&self, mut units: Vec<Unit>, limit: Cost) -> Vec<Vec<Unit>> {
        units.sort_by_key(|unit| unit.id);
        let most_bytes = limit.bytes.min(self.batch_bytes);
        let mut batches: Vec<Vec<Unit>> = Vec::new();
        for unit in units {
            let terms = &self.units[unit.id as usize];
            let takes_it = |batch: &&mut Vec<Unit>| {
                let earlier = self.terms_of(batch);
                let costs = || {
                    let all = &self.terms[earlier.start..terms.end];
                    all.chunk_by(Term::runs_on_to)
                        .map(|terms| Term::union(terms, &self.model).cost)
                };
                earlier.end == terms.start
                    && self.terms[terms.start - 1].runs_on_to(&self.terms[terms.start])
                    && costs().map(|cost| cost.seconds).sum::<f64>() <= limit.seconds
                    && costs().all(|cost| cost.bytes <= most_bytes)
            };
            match batches.last_mut().filter(takes_it) {
                Some(batch) => batch.push(unit),
                None => batches.push(vec![unit]),
            }
        }
        batches
    }

    fn run_batch(&self, batch: &[Unit], control: &Control<'_>) -> Result<Vec<Partial>, Stopped> {
        if self.walks.is_endless() {
            let span = (self.walks.n - 1) * self.walks.leap() + 1;
            let tally = BoxTally::new(span, self.model.most_list_bytes(false));
            return self.sums(&self.middles, batch, tally, control);
        }
        let mut partials = self.sums(&self.middles, batch, PairTally::new(), control)?;
        if let Some(middles) = &self.shortened {
            for (partial, shorter) in
                partials
                    .iter_mut()
                    .zip(self.sums(middles, batch, PairTally::new(), control)?)
            {
                shorter
                    .into_components()
                    .into_iter()
                    .for_each(|(_, walks)| partial.add(pair::SHORTER, walks));
            }
        }
        Ok(partials)
    }

    fn run_on_gpu(
        &self,
        card: &mut Gpu,
        units: &[Unit],
        control: &Control<'_>,
    ) -> Result<Vec<Partial>, Failure> {
        let terms_of = |unit: &Unit| &self.terms[self.units[unit.id as usize].clone()];
        let terms = Vec::from_iter(units.iter().flat_map(terms_of));
        let mut sums = Vec::new();
        for terms in terms.chunks(gpu::MOST_TERMS) {
            sums.extend(gpu::count(
                card,
                &self.middles,
                terms,
                self.shortened.is_some(),
                control,
            )?);
        }
        let mut sums = sums.into_iter();
        let partial = |unit| {
            let mut partial = Partial::default();
            for (term, [unlike_halves, second_halves]) in terms_of(unit).iter().zip(&mut sums) {
                let middle = &self.middles[term.middle];
                let factor = term.stem.coefficient * middle.class_size;
                partial.add(
                    0,
                    factor
                        * if middle.twin {
                            &second_halves
                        } else {
                            &unlike_halves
                        },
                );
                if self.shortened.is_some() {
                    partial.add(pair::SHORTER, factor * unlike_halves);
                }
            }
            partial
        };
        Ok(units.iter().map(partial).collect())
    }

    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent> {
        let mut answer = sum.to_answer(&self.walks)?;
        if let (Some(_), Answer::Lengths { first, counts, .. }) = (&self.shortened, &mut answer) {
            *first -= 1;
            counts.insert(0, sum.count(pair::SHORTER)?);
        }
        Ok(answer)
    }
}

impl Doubling {
    /// The terms of units that follow one another.
    fn terms_of(&self, batch: &[Unit]) -> Range<usize> {
        self.units[batch[0].id as usize].start..self.units[batch[batch.len() - 1].id as usize].end
    }

    fn sums<T: Tally>(
        &self,
        middles: &[Middle],
        batch: &[Unit],
        tally: T,
        control: &Control<'_>,
    ) -> Result<Vec<Partial>, Stopped> {
        let mut counter = Counter::new(tally, self.model.long_list_bytes, control);
        let mut partials = vec![Partial::default(); batch.len()];
        let all = self.terms_of(batch);
        let mut first = all.start;
        // A lone unit's terms may have been cut apart to fit in memory.
        for terms in self.terms[all].chunk_by(|a, b| batch.len() > 1 && a.runs_on_to(b)) {
            let union = Term::union(terms, &self.model);
            let middle = &middles[terms[0].middle];
            let mut drain = |term: usize, tally: &mut T| {
                let unit = batch.partition_point(|unit| self.units[unit.id as usize].end <= first + term);
                tally.drain(union.stem.coefficient * middle.class_size, &mut partials[unit]);
            };
            let mut in_hand = 0;
            let turn_to = |rank: usize, tally: &mut T| {
                let term = terms.partition_point(|term| term.ranks.start <= rank) - 1;
                if term != in_hand {
                    drain(std::mem::replace(&mut in_hand, term), tally);
                }
            };
            // The narrowest form of set that holds the squares is the fastest.
            let ranks = union.ranks.end;
            let squares = middle.most_squares().saturating_sub(union.stem.required.len());
            if Mask::holds(ranks, squares) {
                count::<Mask, T>(middle, &union, &mut counter, turn_to, control)?;
            } else if DoubleMask::holds(ranks, squares) {
                count::<DoubleMask, T>(middle, &union, &mut counter, turn_to, control)?;
            } else if Packed::holds(ranks, squares) {
                count::<Packed, T>(middle, &union, &mut counter, turn_to, control)?;
            } else {
                count::<Fields<8>, T>(middle, &union, &mut counter, turn_to, control)?;
            }
            drain(in_hand, &mut counter.tally);
            first += terms.len();
        }
        Ok(partials)
    }
}

fn count<S: Nested, T: Tally>(
    middle: &Middle,
    term: &Term,
    counter: &mut Counter<'_, T>,
    turn_to: impl FnMut(usize, &mut T),
    control: &Control<'_>,
) -> Result<(), Stopped> {
    let first = listing::list::<S, T::Reach>(middle, 0, term, control)?;
    if first.is_empty() {
        return Ok(());
    }
    let second = if middle.twin {
        None
    } else {
        Some(listing::list(middle, 1, term, control)?)
    };
    counter.term(
        Halves { first, second },
        term.ranks.clone(),
        &term.stem.mirror,
        turn_to,
    )
}
