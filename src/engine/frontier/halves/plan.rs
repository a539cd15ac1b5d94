//! A job's units, and what they cost in the memory that there is. The memory decides how each unit is
//! fitted, and may choose other orders. It never changes what a unit counts.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::cut::{Cut, Degree, Pin};
use super::cycles::Cycles;
use super::fit::{Fit, Fitter};
use super::model::Size;
use super::order::{Goal, trials, widest_allowed};
use super::schedule::Schedule;
use crate::engine::{Cost, Unit, Unsupported};
use crate::graph::Square;
use crate::math::{least, power};

/// The allocator holds this much for each byte that is in use.
const SLACK: f64 = 1.2;
const PROGRAM_BYTES: f64 = 32e6;
const MOST_TABLE_SHARE: f64 = 0.2;
/// Other orders are tried if a lack of memory multiplies the time by more than this.
const MOST_SLOWDOWN: f64 = 1.5;
/// Before any slice is measured, its real bytes are taken to be this share of the model's. A cut that is not
/// needed costs more than one that is made late.
const FIRST_SCALE: f64 = 0.9;
/// Long units are cut as if their layers had this much room, into at most so many, unless a cut multiplies
/// a unit's time by more than this.
const UNITS_ROOM: f64 = 13.2e9;
const MOST_UNITS: usize = 1024;
const MOST_REPEATED: f64 = 1.6;

/// Each unit's pins, by its number.
pub(super) type Units = BTreeMap<u32, Vec<Pin>>;

/// The units that fix the parities of so many places. Bit i of a number says whether place i is odd.
pub(super) fn units_by_parity(cut: &Cut, places: usize) -> Units {
    let degrees = |odd: u32| (0..places).map(move |place| Degree::of_parity(odd >> place & 1 != 0));
    let all = (0..1 << places).map(|odd| (odd, Vec::from_iter(cut.places().zip(degrees(odd)))));
    all.filter(|(_, pins)| cut.orbit_of(pins).is_some()).collect()
}

/// The same units, with the long ones cut further. Each takes `runs` counts.
pub(super) fn shortened(
    cycles: &Cycles,
    cut: &Cut,
    units: Units,
    most_edges: Option<usize>,
    runs: f64,
) -> Result<Vec<Vec<Pin>>, Unsupported> {
    let plan = Slicing::with_cut(cycles.clone(), cut.clone(), units, most_edges, f64::INFINITY)?;
    let fitter = plan.fitter(UNITS_ROOM);
    let parts_of = |pins: &[Pin]| match fitter.fit(pins) {
        Fit::Cut(parts) => Some(parts),
        Fit::Count(way) => cut.at_next_place(pins).filter(|[larger, smaller]| {
            fitter.cost(larger).seconds + fitter.cost(smaller).seconds < MOST_REPEATED * way.seconds
        }),
    };
    let mut units: Vec<_> = plan.units.values().cloned().collect();
    loop {
        let mut finer = Vec::new();
        for (pins, cost) in units.iter().zip(plan.costs(&fitter, &units)) {
            let is_long = runs * cost.seconds > cycles.thresholds.longest_slice_seconds;
            match is_long.then(|| parts_of(pins)).flatten() {
                Some(parts) => finer.extend(parts.into_iter().filter(|part| cut.orbit_of(part).is_some())),
                None => finer.push(pins.clone()),
            }
        }
        if finer.len() > MOST_UNITS || finer == units {
            return Ok(units);
        }
        units = finer;
    }
}

#[derive(Clone)]
pub(super) struct Slicing {
    pub cycles: Cycles,
    pub cut: Cut,
    pub most_edges: Option<usize>,
    units: Units,
    memory: f64,
    sizes: [Vec<Size>; 2],
    /// The units' costs, once they are known.
    costs: OnceLock<Vec<Cost>>,
    /// The real bytes for each of the model's, as the job's slices have shown so far.
    pub scale: Arc<Mutex<f64>>,
}

impl Slicing {
    /// The units with the cut's own orders, or with others if those do better in this memory.
    pub fn new(
        cycles: Cycles,
        cut: Cut,
        units: Units,
        most_edges: Option<usize>,
        memory: f64,
    ) -> Result<Self, Unsupported> {
        let plan = Self::with_cut(cycles, cut, units, most_edges, memory)?;
        let seconds = plan.total_seconds();
        let sliced = plan.units.values().map(Vec::len).min().unwrap_or(0);
        // Pins with a moment use turn numbers, so then the turns cannot be reordered.
        let has_moments = plan.units.values().flatten().any(|pin| pin.0.moment.is_some());
        if has_moments || seconds <= MOST_SLOWDOWN * plan.ample_seconds() {
            return Ok(plan);
        }
        // One other order aims at smaller layers, and one at settling early the places that the slices will be cut at.
        let goals = [(sliced, plan.room()), (sliced + 2, f64::INFINITY)].map(|(sliced, memory)| Goal {
            most_edges,
            sliced,
            memory,
        });
        let trials = trials(&plan.cycles, seconds) / 3;
        let reordered = |goal: Goal| plan.with_orders(&goal.reorder(&plan.cycles, &plan.cut, trials).orders);
        let others = rayon::join(|| reordered(goals[0]), || reordered(goals[1]));
        let plans = [plan, others.0, others.1]
            .into_iter()
            .filter(|plan| plan.check_width().is_ok());
        let (_, best) = least(plans, Self::total_seconds).expect("the first is narrow enough");
        Ok(best)
    }

    fn with_cut(
        cycles: Cycles,
        cut: Cut,
        units: Units,
        most_edges: Option<usize>,
        memory: f64,
    ) -> Result<Self, Unsupported> {
        let plan = Self {
            sizes: sizes(&cycles, &cut, most_edges),
            costs: OnceLock::new(),
            scale: Arc::new(Mutex::new(FIRST_SCALE)),
            cycles,
            cut,
            most_edges,
            units,
            memory,
        };
        plan.check_width()?;
        Ok(plan)
    }

    /// The same units, with the turns in these orders.
    pub fn with_orders(&self, orders: &[Vec<Square>; 2]) -> Self {
        let mut plan = self.clone();
        plan.cut.orders = orders.clone();
        plan.costs = OnceLock::new();
        plan.sizes = sizes(&plan.cycles, &plan.cut, plan.most_edges);
        plan
    }

    fn widest(&self) -> usize {
        let widths = self.sizes.iter().flatten().map(|size| size.width);
        widths.max().unwrap_or(0)
    }

    fn check_width(&self) -> Result<(), Unsupported> {
        match (self.widest(), widest_allowed(self.most_edges)) {
            (widest, limit) if widest > limit => Err(Unsupported(format!(
                "the frontier is {widest} squares wide, and the limit is {limit} squares"
            ))),
            _ => Ok(()),
        }
    }

    /// The memory that is not layers: the program, tables of ranks and working sums.
    fn overhead(&self) -> f64 {
        let tables = 6.5e6 * power(2.0, self.widest().clamp(11, 16) - 11);
        // The tables for many points are made only for large blocks, and small slices have none.
        PROGRAM_BYTES + tables.min(MOST_TABLE_SHARE * self.memory)
    }

    /// The memory for the layers.
    pub fn room(&self) -> f64 {
        ((self.memory - self.overhead()) / SLACK).max(self.cycles.thresholds.least_room)
    }

    /// The fitter for slices that have so much room, in the model's bytes.
    pub fn fitter(&self, room: f64) -> Fitter<'_> {
        // The model shares the time among all the slices, and symmetry leaves it to fewer.
        let usual_orbit = 1.0 + self.cut.symmetries.len() as f64 / 2.0;
        let most_seconds = self.cycles.thresholds.longest_slice_seconds / usual_orbit;
        Fitter::new(
            Schedule::new(&self.cycles, &self.cut),
            &self.sizes,
            room,
            most_seconds,
        )
    }

    /// How many slices a unit counts for.
    fn orbit(&self, pins: &[Pin]) -> f64 {
        self.cut.orbit_of(pins).unwrap_or(0).into()
    }

    pub fn pins_of(&self, unit: u32) -> Vec<Pin> {
        self.units[&unit].clone()
    }

    fn total_seconds(&self) -> f64 {
        self.units().iter().map(|unit| unit.cost.seconds).sum()
    }

    /// The time of all the units, given the memory that they like.
    fn ample_seconds(&self) -> f64 {
        let costs = self.costs(&self.fitter(f64::INFINITY), self.units.values());
        costs.iter().map(|cost| cost.seconds).sum()
    }

    pub fn units(&self) -> Vec<Unit> {
        let costs = self
            .costs
            .get_or_init(|| self.costs(&self.fitter(self.room()), self.units.values()));
        let units = self.units.keys().zip(costs);
        units.map(|(&id, &cost)| Unit { id, cost }).collect()
    }

    /// The cost of each of some units that make up the job.
    fn costs<'a>(&self, fitter: &Fitter<'_>, units: impl IntoIterator<Item = &'a Vec<Pin>>) -> Vec<Cost> {
        let mut costs = Vec::new();
        let mut seconds = 0.0;
        for pins in units {
            let own = fitter.cost(pins);
            seconds += self.orbit(pins) * own.seconds;
            // A slice that some symmetries keep is spared only part of its work by them.
            costs.push(Cost {
                seconds: (1.0 + self.orbit(pins)) * own.seconds,
                bytes: self.overhead() + SLACK * own.bytes,
            });
        }
        let scale = seconds / costs.iter().map(|cost| cost.seconds).sum::<f64>();
        costs.iter_mut().for_each(|cost| cost.seconds *= scale);
        costs
    }
}

fn sizes(cycles: &Cycles, cut: &Cut, most_edges: Option<usize>) -> [Vec<Size>; 2] {
    let schedule = Schedule::new(cycles, cut);
    [0, 1].map(|half| schedule.sizes(half, &cut.orders[half], most_edges))
}

#[cfg(test)]
mod tests {
    use super::super::choice::choose;
    use super::super::first_cut;
    use super::*;

    use crate::engine::Order;

    /// The manual gives these figures, and the slice that is odd everywhere only just fits.
    #[test]
    fn the_closed_tours_of_10x10_have_152_units_that_fit_20_gib() {
        let (prepared, cycles, cut) = first_cut("knight", "10x10", true, true);
        let (_, places) = choose(&prepared, &cycles, None, Order::First).unwrap();
        let units = shortened(&cycles, &cut, units_by_parity(&cut, places), None, 1.0).unwrap();
        let memory = (20_u64 << 30) as f64;
        let plan = Slicing::new(cycles, cut, (0..).zip(units).collect(), None, memory).unwrap();
        let units = plan.units();
        let peak = units.iter().map(|unit| unit.cost.bytes).fold(0.0, f64::max);
        assert!(peak <= memory, "{peak} bytes for {} units", units.len());
        assert_eq!(units.len(), 152);
    }
}
