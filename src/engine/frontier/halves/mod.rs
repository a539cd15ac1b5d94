//! The sweep in two halves, which meet on a separator.
//!
//! A sweep is cheap while few squares have been removed, because few pairings can occur. So two
//! sweeps from opposite sides, joined in the middle, beat one that goes all the way; and their counts
//! have half the digits, so they fit machine words. The parities of the separator's degrees share the
//! states out into slices that never mix. Those are the units, and they bound the memory.
//!
//! `cycles` states the problem, `separator` and `order` choose a `cut` by the costs of `model` and `overflow`, and
//! `plan` divides the work. `unit` keeps the list of slices to count, and `fit` fits each into memory.
//! `slice` carries each `layer` across by the rules of `step`, as a `sum` of `block`s or, with `slots` and `rows`, of
//! `lengths`. `meet` joins the last two, by a `transform` and inner `products`.

mod block;
mod choice;
mod cut;
mod cycles;
mod drain;
mod fit;
mod layer;
mod lengths;
mod meet;
mod model;
mod order;
mod overflow;
mod plan;
mod products;
mod ranks;
mod rows;
mod schedule;
mod separator;
mod slice;
mod slots;
mod spares;
mod step;
mod sum;
mod transform;
mod unit;

use num_bigint::BigUint;

use super::SearchStage;
use super::bound::bound_within;
use crate::engine::{
    Control, Inconsistent, Job, Layout, Partial, Prepared, Quote, Split, Stopped, Unit, Unsupported,
};
use crate::graph::Instance;
use crate::table::{Answer, Question, Wanted};
pub(crate) use cut::{Cut, Pin};
use cycles::Cycles;
use layer::Weights;
use overflow::expected_runs;
use plan::{Slicing, shortened, units_by_parity};
use unit::UnitCount;

/// The question as one about cycles, with the most edges that they may have if lengths are told apart.
fn restate(prepared: &Prepared, question: Question) -> (Cycles, Option<usize>) {
    let instance = &prepared.instance;
    let wanted = question.wanted(instance.graph.len());
    let most_edges = match wanted {
        Wanted::Lengths { last, .. } => Some(last - usize::from(!instance.closed)),
        Wanted::Tours | Wanted::Total => None,
    };
    (Cycles::new(prepared, wanted == Wanted::Tours), most_edges)
}

/// None if there is nothing to search for.
pub(super) fn quote_so_far(prepared: &Prepared, question: Question, stage: SearchStage) -> Option<Quote> {
    let (cycles, most_edges) = restate(prepared, question);
    choice::quote_so_far(prepared, &cycles, most_edges, stage)
}

pub(super) fn split(
    prepared: &Prepared,
    job: Job,
    memory: u64,
    saved: Option<&Layout>,
) -> Result<Box<dyn Split>, Unsupported> {
    let instance = prepared.instance.clone();
    let (cycles, most_edges) = restate(prepared, job.question);
    let bound = bound_within(&instance.graph, most_edges);
    let layout = match saved {
        Some(layout) => layout.clone(),
        None => {
            let (cut, places) = choice::choose(prepared, &cycles, most_edges, job.order)?;
            let runs = runs(job.question, &cycles, &cut, most_edges, &bound);
            let units = shortened(&cycles, &cut, units_by_parity(&cut, places), most_edges, runs)?;
            Layout::ListedSlices { cut, units }
        }
    };
    let (cut, units) = match &layout {
        Layout::Slices { cut, places } => (cut, units_by_parity(cut, *places)),
        Layout::ListedSlices { cut, units } => (cut, (0..).zip(units.clone()).collect()),
        _ => return Err(Layout::unusable()),
    };
    let plan = Slicing::new(cycles, cut.clone(), units, most_edges, memory as f64)?;
    Ok(Box::new(Slices {
        question: job.question,
        bound,
        instance,
        layout,
        plan,
    }))
}

/// How many times each unit is likely to be counted.
fn runs(question: Question, cycles: &Cycles, cut: &Cut, most_edges: Option<usize>, bound: &BigUint) -> f64 {
    match question {
        Question::Pass { .. } => 1.0,
        _ => expected_runs(cycles, cut, most_edges, bound),
    }
}

struct Slices {
    instance: Instance,
    question: Question,
    /// A proved bound on every count.
    bound: BigUint,
    layout: Layout,
    plan: Slicing,
}

impl Split for Slices {
    fn units(&self) -> Vec<Unit> {
        let Slicing {
            cycles,
            cut,
            most_edges,
            ..
        } = &self.plan;
        let runs = runs(self.question, cycles, cut, *most_edges, &self.bound);
        let mut units = self.plan.units();
        units.iter_mut().for_each(|unit| unit.cost.seconds *= runs);
        units
    }

    fn layout(&self) -> Layout {
        self.layout.clone()
    }

    fn fingerprints(&self) -> Option<Vec<u32>> {
        let Slicing { cycles, cut, .. } = &self.plan;
        let points = cycles
            .least_image(&cut.separator)
            .into_iter()
            .map(|square| format!("{:?}", cycles.points[usize::from(square)]));
        Some(vec![Layout::checksum(points)])
    }

    fn units_are_parallel(&self) -> bool {
        true
    }

    fn run(&self, id: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let mut weights = Weights {
            most_edges: self.plan.most_edges,
            ..Weights::PLAIN
        };
        if let Question::Pass { prime, y, .. } = self.question {
            weights.modulus = Some(prime.into());
            weights.y = y as u16;
        }
        let counts =
            UnitCount::new(&self.plan, id, weights, &self.bound, control.restored()).finish(control)?;
        let is_within_bound = weights.modulus.is_some() || counts.iter().all(|count| *count <= self.bound);
        let mut partial = Partial::numbered(counts);
        partial.check(is_within_bound);
        Ok(partial)
    }

    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent> {
        sum.require_checks("a count is above its bound, so the spare prime disagrees")?;
        let most_edges = self.plan.most_edges;
        let counts = sum.counts(most_edges.unwrap_or(0) + 1)?;
        // Tours, totals and passes have one count, since their lengths are not told apart.
        let edges = |n: Option<usize>| {
            most_edges
                .and(n)
                .map_or(0, |n| n - usize::from(self.plan.cycles.open))
        };
        Ok(super::answer(&self.instance, self.question, |n| {
            counts[edges(n)].clone()
        }))
    }
}

/// A board with its first cut, for the tests of the parts.
#[cfg(test)]
fn first_cut(piece: &str, board: &str, closed: bool, tours: bool) -> (Prepared, Cycles, Cut) {
    let mut problem = crate::Problem::from(crate::Piece::named(piece).unwrap());
    problem.closed = closed;
    let instance = problem.instance(board.parse().unwrap()).unwrap();
    let prepared = Prepared::new(instance, Default::default());
    let cycles = Cycles::new(&prepared, tours);
    let (cut, _) = choice::choose(&prepared, &cycles, None, crate::engine::Order::First).unwrap();
    (prepared, cycles, cut)
}
