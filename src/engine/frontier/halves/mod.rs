//! The sweep in two halves, which meet on a separator.
//!
//! A sweep is cheap while few squares have been removed, because few pairings can occur. So two
//! sweeps from opposite sides, joined in the middle, beat one that goes all the way; and their counts
//! have half the digits, so they fit machine words. The parities of the separator's degrees share the
//! states out into slices that never mix. Those are the units, and they bound the memory.
//!
//! `cycles` states the problem, `separator` and `order` choose a `cut` by the costs of `model`, and
//! `plan` divides the work. `slice` carries each `layer` across by the rules of `step`, as a `sum` of
//! `block`s or of `lengths`, and `meet` joins the last two.

mod block;
mod choice;
mod cut;
mod cycles;
mod digit;
mod layer;
mod lengths;
mod meet;
mod model;
mod order;
mod plan;
mod ranks;
mod schedule;
mod separator;
mod slice;
mod step;
mod sum;

use std::ops::Range;

use num_bigint::BigUint;

use super::bound::bound_on_paths;
use crate::engine::{Control, Inconsistent, Layout, Partial, Prepared, Split, Stopped, Unit, Unsupported};
use crate::graph::Instance;
use crate::math::modular::{chinese_remainder, primes_below, reduce};
use crate::table::{Answer, Job, Question};
pub(crate) use cut::Cut;
use cut::{Degree, Pin, Site};
use cycles::Cycles;
use layer::{Halt, Weights};
use plan::Plan;
use schedule::Schedule;
use slice::{Part, Slice};

/// The question as one about cycles, with the most edges that they may have if lengths are told apart.
fn restate(prepared: &Prepared, question: Question) -> (Cycles, Option<usize>) {
    let instance = &prepared.instance;
    let (tours, most_edges) = match question {
        Question::Column { first, .. } if first as usize == instance.graph.len() => (true, None),
        Question::Column { last, .. } => (false, Some(last as usize - usize::from(!instance.closed))),
        Question::Pass { y: 0, .. } => (true, None),
        _ => (false, None),
    };
    (Cycles::new(prepared, tours), most_edges)
}

pub(super) fn outlook(prepared: &Prepared, question: Question) -> f64 {
    let (cycles, most_edges) = restate(prepared, question);
    choice::outlook(prepared, &cycles, most_edges)
}

pub(super) fn split(
    prepared: &Prepared,
    job: Job,
    memory: u64,
    saved: Option<&Layout>,
) -> Result<Box<dyn Split>, Unsupported> {
    let instance = prepared.instance.clone();
    let (cycles, most_edges) = restate(prepared, job.question);
    let (cut, places) = match saved {
        None => choice::choose(prepared, &cycles, most_edges, job.order)?,
        Some(Layout::Slices { cut, places }) => (cut.clone(), *places),
        Some(_) => return Err(Layout::unusable()),
    };
    let layout = Layout::Slices {
        cut: cut.clone(),
        places,
    };
    let plan = Plan::new(cycles, cut, places, most_edges, memory as f64)?;
    Ok(Box::new(Slices {
        question: job.question,
        bound: bound_on_paths(&instance.graph, 0),
        instance,
        layout,
        plan,
    }))
}

struct Slices {
    instance: Instance,
    question: Question,
    /// No count is larger.
    bound: BigUint,
    layout: Layout,
    plan: Plan,
}

impl Slices {
    /// The modulus of a pass. Other questions are counted exactly, if they fit.
    fn prime(&self) -> Option<u64> {
        if let Question::Pass { prime, .. } = self.question {
            Some(prime.into())
        } else {
            None
        }
    }

    /// The cycles of a slice by their number of edges. It is cut as planned, and finer if it does not fit.
    fn count(
        &self,
        pins: &[Pin],
        part: Range<f64>,
        modulus: Option<u64>,
        control: &Control<'_>,
    ) -> Result<Vec<u128>, Halt> {
        let Some(site) = self.plan.next_pin(pins) else {
            return self.fit(pins, part, modulus, control);
        };
        let [(even, first), (odd, second)] = halve(pins, site, part);
        meet::add(
            self.count(&even, first, modulus, control)?,
            self.count(&odd, second, modulus, control)?,
        )
    }

    /// The same, but it is cut only where it turns out not to fit.
    fn fit(
        &self,
        pins: &[Pin],
        part: Range<f64>,
        modulus: Option<u64>,
        control: &Control<'_>,
    ) -> Result<Vec<u128>, Halt> {
        let Plan {
            cycles,
            cut,
            most_edges,
            room,
            ..
        } = &self.plan;
        let y = if let Question::Pass { y, .. } = self.question {
            y as u16
        } else {
            1
        };
        let schedule = Schedule::new(cycles, cut);
        let weights = Weights {
            modulus,
            most_edges: *most_edges,
            y,
        };
        let mut slice = Slice::new(&schedule, pins, weights, *room, control);
        let outcome = slice.count(&part);
        if !matches!(outcome, Err(Halt::Full)) {
            return outcome;
        }
        let moment = slice.moment;
        let (sums, mut parts) = slice.remains(&part);
        // A part that had to share the memory may fit by itself.
        if let [(pins, part)] = &parts[..] {
            let Some(site) = self.plan.site_for(moment, pins.iter().map(|pin| pin.0)) else {
                return meet::add(
                    sums,
                    Slice::new(&schedule, pins, weights, 1e18, control).count(part)?,
                );
            };
            parts = halve(pins, site, part.clone()).into();
        }
        parts.into_iter().try_fold(sums, |sums, (pins, part)| {
            meet::add(sums, self.fit(&pins, part, modulus, control)?)
        })
    }

    /// The same, for counts that outgrow their words: modulo primes whose product exceeds the bound.
    fn count_by_residues(&self, pins: &[Pin], control: &Control<'_>) -> Result<Vec<BigUint>, Stopped> {
        let mut product = BigUint::from(1_u8);
        let mut residues = Vec::new();
        for prime in primes_below(block::MAX_MODULUS) {
            let share = |product: &BigUint| (product.bits() as f64 / self.bound.bits() as f64).min(1.0);
            match self.count(
                pins,
                share(&product)..share(&(&product * prime)),
                Some(prime),
                control,
            ) {
                Ok(sums) => residues.push((sums, prime)),
                Err(Halt::Stopped) => return Err(Stopped),
                Err(halt) => unreachable!("sums of residues fit, but: {halt:?}"),
            }
            product *= prime;
            if product > self.bound {
                break;
            }
        }
        let lift = |edges: usize| {
            chinese_remainder(
                residues
                    .iter()
                    .map(|(sums, prime)| ((sums[edges] % u128::from(*prime)) as u64, *prime)),
            )
        };
        Ok((0..residues[0].0.len()).map(lift).collect())
    }
}

/// The even and the odd slice of a site, each with its part of the progress.
fn halve(pins: &[Pin], site: Site, part: Range<f64>) -> [Part; 2] {
    let middle = part.end - model::ODD_SHARE * (part.end - part.start);
    [
        (Degree::Even, part.start..middle),
        (Degree::One, middle..part.end),
    ]
    .map(|(degree, part)| ([pins, &[(site, degree)]].concat(), part))
}

impl Split for Slices {
    fn units(&self) -> Vec<Unit> {
        // A half has its share of the bits, and the bound has a good many too many.
        let Plan { cut, cycles, .. } = &self.plan;
        let larger = cut.orders.iter().map(Vec::len).max().unwrap_or(0) - cut.separator.len() / 2;
        let is_exact = self.prime().is_none();
        let runs = if is_exact && self.bound.bits() * larger as u64 > 90 * cycles.len() as u64 {
            1.0 + self.bound.bits() as f64 / 30.0
        } else {
            1.0
        };
        let mut units = self.plan.units();
        units.iter_mut().for_each(|unit| unit.cost.seconds *= runs);
        units
    }

    fn layout(&self) -> Layout {
        self.layout.clone()
    }

    fn units_are_parallel(&self) -> bool {
        true
    }

    fn run(&self, id: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let pins = self.plan.pins_of(id);
        let counts = match self.count(&pins, 0.0..1.0, self.prime(), control) {
            Ok(sums) => sums.into_iter().map(BigUint::from).collect(),
            Err(Halt::Stopped) => return Err(Stopped),
            Err(_) => self.count_by_residues(&pins, control)?,
        };
        let mut partial = Partial::default();
        (0..)
            .zip(counts)
            .for_each(|(edges, cycles)| partial.add(edges, cycles));
        Ok(partial)
    }

    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent> {
        let most_edges = self.plan.most_edges;
        let counts = (0..=most_edges.unwrap_or(0) as u32)
            .map(|edges| sum.count(edges))
            .collect::<Result<Vec<_>, _>>()?;
        if let Question::Pass { board, prime, y } = self.question {
            let directions = super::directions(&self.instance);
            return Ok(Answer::Pass {
                board,
                prime,
                y,
                residue: reduce(&(&counts[0] * directions), prime),
            });
        }
        let edges = |n: usize| most_edges.map_or(0, |_| n - usize::from(self.plan.cycles.open));
        // A total has all its lengths in one count, which stands in as the only length.
        Ok(super::answer(&self.instance, self.question, 2, |n| {
            counts[edges(n)].clone()
        }))
    }
}
