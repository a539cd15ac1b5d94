//! The sweep across a whole board.
//!
//! `order` chooses the order of removal, `ends` says how paths begin, and `sweep` carries the states
//! across by the rules of `step`. The weights are `exact` polynomials or, in `passes`, one `residue` a state.

mod ends;
mod exact;
mod lanes;
mod order;
mod passes;
mod profile;
mod residue;
mod starts;
mod step;
mod sweep;
mod transfer;

use num_bigint::BigUint;

use super::matching::MAX_POINTS;
use super::{Frontier, SearchStage, provisional};
use crate::engine::{
    Control, Inconsistent, Job, Layout, Partial, Prepared, Price, Quote, Split, Stopped, Unit, Unsupported,
};
use crate::graph::{Instance, Square};
use crate::table::{Answer, Question};
use ends::Ends;
use exact::Exact;

pub(super) use order::{OrderSearch, find_order};
use passes::Passes;
use profile::Profile;
use starts::cheapest;

/// A graph, ready to be swept.
struct OrderedBoard {
    instance: Instance,
    order: Vec<Square>,
    ends: Ends,
    profile: Profile,
}

impl OrderedBoard {
    /// Whether the sweep finds twice each path that a unit is to count once.
    fn is_doubled(&self) -> bool {
        self.ends.are_directed() && self.instance.has_free_ends()
    }

    fn fingerprints(&self) -> Option<Vec<u32>> {
        let points = self
            .order
            .iter()
            .map(|&square| self.instance.graph.point(square).to_string());
        Some(vec![Layout::checksum(points)])
    }

    fn new(instance: &Instance, order: Vec<Square>) -> Result<Self, Unsupported> {
        let ends = Ends::fixed(instance).or_else(|| {
            let started = Ends::by_symmetry(instance, &order, None);
            cheapest(
                &instance.graph,
                &order,
                [Ends::default()].into_iter().chain(started),
            )
        });
        Self::with_ends(instance, order, ends.unwrap_or_default())
    }

    /// The same sweep, telling odd lengths from even ones, if the instance allows that.
    fn with_parity(&self) -> Option<Self> {
        let instance = &self.instance;
        let colours = [false, true].into_iter().filter(|_| instance.has_free_ends());
        let choices = colours.filter_map(|colour| Ends::by_symmetry(instance, &self.order, Some(colour)));
        let ends = cheapest(&instance.graph, &self.order, choices)?;
        Self::with_ends(instance, self.order.clone(), ends).ok()
    }

    fn with_ends(instance: &Instance, order: Vec<Square>, ends: Ends) -> Result<Self, Unsupported> {
        let profile = Profile::new(&instance.graph, &order, &ends);
        if profile.widest() > MAX_POINTS - 1 {
            let widest = profile.widest();
            let limit = MAX_POINTS - 1;
            return Err(Unsupported(format!(
                "the frontier is {widest} squares wide, with {:.0e} states, and the limit is {limit} squares",
                profile.peak_states()
            )));
        }
        Ok(Self {
            instance: instance.clone(),
            order,
            ends,
            profile,
        })
    }
}

pub(super) fn quote_so_far(prepared: &Prepared, form: Frontier, job: Job, stage: SearchStage) -> Quote {
    let so_far = order::so_far(prepared, stage);
    let search_seconds = so_far.seconds_after(stage);
    let cost = match split(prepared, so_far.order.clone(), form, job, None, None) {
        Ok(split) => Price::of(&*split).cost,
        // More search may yet narrow a frontier that is too wide.
        Err(_) => Profile::new(&prepared.instance.graph, &so_far.order, &Ends::default()).cost(None),
    };
    provisional(cost, Some(search_seconds))
}

pub(super) fn split(
    prepared: &Prepared,
    order: Vec<Square>,
    form: Frontier,
    job: Job,
    saved: Option<&Layout>,
    total: Option<&BigUint>,
) -> Result<Box<dyn Split>, Unsupported> {
    let ordered = OrderedBoard::new(&prepared.instance, order)?;
    Ok(match form {
        Frontier::Passes => Box::new(Passes::new(ordered, job, saved, total)?),
        _ => Box::new(OneSweep {
            ordered,
            question: job.question,
        }),
    })
}

/// The whole job as one unit, with exact polynomials.
struct OneSweep {
    ordered: OrderedBoard,
    question: Question,
}

impl OneSweep {
    fn longest(&self) -> usize {
        let squares = self.ordered.instance.graph.len();
        *self.question.wanted(squares).lengths(squares).end()
    }
}

impl Split for OneSweep {
    fn units(&self) -> Vec<Unit> {
        vec![Unit {
            id: 0,
            cost: self.ordered.profile.cost(Some(self.longest())),
        }]
    }

    fn fingerprints(&self) -> Option<Vec<u32>> {
        self.ordered.fingerprints()
    }

    fn units_are_parallel(&self) -> bool {
        true
    }

    fn run(&self, _: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let paths = sweep::sweep(
            &self.ordered,
            &Exact {
                longest: self.longest(),
            },
            control,
        )?;
        let mut partial = Partial::default();
        let is_doubled = self.ordered.is_doubled();
        for (n, paths) in (0..).zip(paths).skip(2) {
            partial.check(!is_doubled || !paths.bit(0));
            partial.add(n, paths >> u8::from(is_doubled));
        }
        Ok(partial)
    }

    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent> {
        sum.require_checks("a count of both directions is odd")?;
        let paths = sum.counts(self.longest() + 1)?;
        let count = |n: Option<usize>| n.map_or_else(|| paths.iter().sum(), |n| paths[n].clone());
        Ok(super::answer(&self.ordered.instance, self.question, count))
    }
}
