//! Fitting a job's units into memory, and what that costs. The memory decides the orders, and which
//! further pins cut each unit down to size. It never changes what a unit counts.

use super::cut::{Cut, Pin, Site};
use super::cycles::Cycles;
use super::model::{ODD_SHARE, Size};
use super::order::{Goal, trials};
use super::schedule::Schedule;
use crate::engine::{Cost, Unit, Unsupported};
use crate::math::power;

const MOST_PINS: usize = 40;
/// The allocator holds this much for each byte that is in use.
const SLACK: f64 = 1.2;
/// The model may be this much too high. A pin that is not needed costs far more than one that is added late.
const DOUBT: f64 = 2.0;
const PROGRAM_BYTES: f64 = 25e6;
const MOST_TABLE_SHARE: f64 = 0.2;

pub(super) struct Plan {
    pub cycles: Cycles,
    pub cut: Cut,
    pub most_edges: Option<usize>,
    /// The sites that the units fix.
    sliced: Vec<Site>,
    /// The further sites that it takes to fit the largest slice.
    pins: Vec<Site>,
    memory: f64,
    /// The memory for the layers.
    pub room: f64,
    sizes: [Vec<Size>; 2],
}

impl Plan {
    pub fn new(
        cycles: Cycles,
        cut: Cut,
        sliced: usize,
        most_edges: Option<usize>,
        memory: f64,
    ) -> Result<Self, Unsupported> {
        let sites = cut.separator[..sliced]
            .iter()
            .map(|&square| Site::in_the_end(square.into()))
            .collect();
        let mut plan = Self {
            cycles,
            cut,
            most_edges,
            sliced: sites,
            pins: Vec::new(),
            memory,
            room: 0.0,
            sizes: Default::default(),
        };
        plan.fit();
        let goal = Goal {
            most_edges,
            sliced,
            memory: plan.room,
        };
        if plan.pins.len() > 1 {
            // With so little memory, other orders may be better.
            let seconds = plan.cost(&plan.pins).seconds;
            let cut = plan.cut.clone();
            plan.cut = goal.reorder(&plan.cycles, &cut, trials(&plan.cycles, seconds) / 3);
            plan.fit();
            if plan.cost(&plan.pins).seconds > seconds {
                plan.cut = cut;
                plan.fit();
            }
        }
        match (plan.widest(), goal.widest_allowed()) {
            (widest, limit) if widest > limit => Err(Unsupported(format!(
                "the frontier is {widest} squares wide, and the limit is {limit} squares"
            ))),
            _ => Ok(plan),
        }
    }

    fn widest(&self) -> usize {
        self.sizes
            .iter()
            .flatten()
            .map(|size| size.width)
            .max()
            .unwrap_or(0)
    }

    /// The memory that is not layers: the program, tables of ranks and working sums.
    fn overhead(&self) -> f64 {
        let tables = 4e6 * power(2.0, self.widest().clamp(11, 16) - 11);
        // The tables for many points are made only for large blocks, and small slices have none.
        PROGRAM_BYTES + tables.min(MOST_TABLE_SHARE * self.memory)
    }

    /// Adds pins where the memory peaks, until it fits or no pin is left.
    fn fit(&mut self) {
        let schedule = Schedule::new(&self.cycles, &self.cut);
        self.sizes = [0, 1].map(|half| schedule.sizes(half, &self.cut.orders[half], self.most_edges));
        self.room = ((self.memory - self.overhead()) / SLACK).max(self.cycles.thresholds.least_room);
        self.pins.clear();
        while self.pins.len() < MOST_PINS && self.widest() < 24 {
            let (moment, peak) = self.peak(&schedule, &self.pins);
            let Some(site) = (peak > self.room)
                .then(|| self.site_for(moment, self.pins.iter().copied()))
                .flatten()
            else {
                break;
            };
            self.pins.push(site);
        }
    }

    /// The next planned site, unless a slice with these pins may well fit without it.
    pub fn next_pin(&self, pins: &[Pin]) -> Option<Site> {
        let used = pins.len() - self.sliced.len();
        let schedule = Schedule::new(&self.cycles, &self.cut);
        let site = *self
            .pins
            .get(used)
            .filter(|site| pins.iter().all(|pin| pin.0 != **site))?;
        let smaller = power(
            (1.0 - ODD_SHARE) / ODD_SHARE,
            pins[..self.sliced.len()].iter().filter(|pin| !pin.1).count(),
        );
        (self.peak(&schedule, &self.pins[..used]).1 * smaller > DOUBT * self.room).then_some(site)
    }

    /// Each layer, after its half and its number of turns.
    fn layers(&self) -> impl Iterator<Item = ((usize, usize), &Size)> {
        (0..2).flat_map(|half| {
            (1..)
                .zip(&self.sizes[half])
                .map(move |(turns, size)| ((half, turns), size))
        })
    }

    /// When the largest slice holds the most, and how much: a layer of each half, and the parts that wait.
    fn peak(&self, schedule: &Schedule<'_>, pins: &[Site]) -> ((usize, usize), f64) {
        let sites = || self.sliced.iter().chain(pins);
        let held = |((half, turns), size): ((usize, usize), &Size)| {
            let share: f64 = sites()
                .map(|&site| schedule.share_left((half, turns), site))
                .product();
            let settled = turns
                .checked_sub(2)
                .map_or(0, |before| self.sizes[half][before].settled);
            let splits = self.cut.separator[..settled]
                .iter()
                .filter(|&&at| sites().all(|&site| site != Site::in_the_end(at.into())));
            (
                (half, turns),
                2.4 * size.bytes * share * power(ODD_SHARE, splits.count()),
            )
        };
        self.layers()
            .map(held)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default()
    }

    /// All the units together under these pins, and the memory of the largest.
    fn cost(&self, pins: &[Site]) -> Cost {
        let schedule = Schedule::new(&self.cycles, &self.cut);
        // The two slices of a pin make one layer between them where it tells most, and two where it does not tell.
        let both = |moment, site| 1.0 + (schedule.share_left(moment, site) - ODD_SHARE) / (1.0 - ODD_SHARE);
        let repeats = |moment| {
            self.sliced
                .iter()
                .chain(pins)
                .map(|&site| both(moment, site))
                .product::<f64>()
        };
        let seconds = self
            .layers()
            .map(|(moment, size)| size.seconds * repeats(moment))
            .sum();
        Cost {
            seconds,
            bytes: self.peak(&schedule, pins).1,
        }
    }

    /// The best site, not yet `taken`, to shrink the layer of a moment.
    pub fn site_for(&self, moment: (usize, usize), taken: impl Iterator<Item = Site>) -> Option<Site> {
        let schedule = Schedule::new(&self.cycles, &self.cut);
        let pins: Vec<_> = taken.filter(|site| !self.sliced.contains(site)).collect();
        let tells = |site: Site| schedule.share_left(moment, site) == ODD_SHARE;
        let is_fixed = |square| {
            self.sliced
                .iter()
                .chain(&pins)
                .any(|&site| site.square == square && tells(site))
        };
        let open = (0..self.cycles.len())
            .filter(|&square| schedule.on_frontier(moment.0, moment.1, square) && !is_fixed(square));
        let sites = open.map(|square| match Site::in_the_end(square) {
            site if schedule.on_separator[square] && tells(site) => site,
            _ => Site {
                square,
                moment: Some(moment),
            },
        });
        let price = |site| {
            let cost = self.cost(&[&pins[..], &[site]].concat());
            cost.seconds * cost.bytes
        };
        sites
            .map(|site| (price(site), site))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, site)| site)
    }

    pub fn units(&self) -> Vec<Unit> {
        let places = self.sliced.len();
        // A slice that a symmetry maps to a lesser one has nothing to count.
        let ids: Vec<u32> = (0..1 << places)
            .filter(|&odd| self.cut.orbit_size(odd, places).is_some())
            .collect();
        // A slice that some symmetries keep is still spared part of its work by them.
        let orbit = |id: u32| f64::from(self.cut.orbit_size(id, places).unwrap_or(0));
        let weight =
            |id: u32| (1.0 + orbit(id)) * power(ODD_SHARE / (1.0 - ODD_SHARE), id.count_ones() as usize);
        let whole = self.cost(&self.pins);
        let weights = ids.iter().map(|&id| weight(id)).sum::<f64>();
        let bytes = self.overhead() + SLACK * whole.bytes;
        ids.iter()
            .map(|&id| Unit {
                id,
                cost: Cost {
                    seconds: whole.seconds * weight(id) / weights,
                    bytes,
                },
            })
            .collect()
    }

    pub fn pins_of(&self, unit: u32) -> Vec<Pin> {
        self.sliced
            .iter()
            .enumerate()
            .map(|(place, &site)| (site, unit >> place & 1 != 0))
            .collect()
    }
}
