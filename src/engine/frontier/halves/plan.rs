//! Fitting a job's units into memory, and what that costs. The memory decides the orders, and which
//! further pins cut each unit down to size. It never changes what a unit counts.

use super::cut::{Cut, Degree, Pin, Site};
use super::cycles::Cycles;
use super::model::{ODD_SHARE, Size};
use super::order::{Goal, trials};
use super::schedule::Schedule;
use crate::engine::{Cost, Unit, Unsupported};
use crate::graph::Square;
use crate::math::power;

const MOST_PINS: usize = 40;
/// The allocator holds this much for each byte that is in use.
const SLACK: f64 = 1.2;
/// The model may be this much too high. A pin that is not needed costs far more than one that is added late.
const DOUBT: f64 = 2.0;
/// A pin is cheap if it multiplies the time by less than this.
const CHEAP_PIN: f64 = 1.25;
/// A layer of each half, and the parts that wait.
const LAYERS_HELD: f64 = 2.4;
const PROGRAM_BYTES: f64 = 32e6;
const MOST_TABLE_SHARE: f64 = 0.2;

#[derive(Clone)]
pub(super) struct Plan {
    pub cycles: Cycles,
    pub cut: Cut,
    pub most_edges: Option<usize>,
    /// The sites that the units fix.
    sliced: Vec<Site>,
    /// The further sites that it takes to fit the largest slice.
    pins: Vec<Site>,
    /// How many of the first of those are the next places of the separator.
    leading: usize,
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
            leading: 0,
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
        if plan.pins.len() > plan.leading + 1 {
            // With so little memory, other orders may be better.
            let seconds = plan.total_seconds();
            let cut = plan.cut.clone();
            plan.cut = goal.reorder(&plan.cycles, &cut, trials(&plan.cycles, seconds) / 3);
            plan.fit();
            if plan.total_seconds() > seconds {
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

    /// The same units, with the turns in these orders.
    pub fn with_orders(&self, orders: &[Vec<Square>; 2]) -> Self {
        let mut plan = self.clone();
        if plan.cut.orders != *orders {
            plan.cut.orders = orders.clone();
            plan.fit();
        }
        plan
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

    /// Adds pins where the memory peaks, until the largest slice fits or no pin is left.
    fn fit(&mut self) {
        let schedule = Schedule::new(&self.cycles, &self.cut);
        self.sizes = [0, 1].map(|half| schedule.sizes(half, &self.cut.orders[half], self.most_edges));
        self.room = ((self.memory - self.overhead()) / SLACK).max(self.cycles.thresholds.least_room);
        self.pins.clear();
        self.leading = 0;
        while self.pins.len() < MOST_PINS && self.widest() < 24 {
            let (moment, peak) = self.peak(&schedule, &self.slice(&self.pins, 0));
            if peak <= self.room {
                break;
            }
            let place = self.next_place(moment);
            self.leading += usize::from(place.is_some());
            let Some(site) = place.or_else(|| self.site_for(moment, self.pins.iter().copied())) else {
                break;
            };
            self.pins.push(site);
        }
    }

    /// The next place of the separator, if it is settled by a moment and is cheap to pin. That does little for
    /// the largest slice, but it sets the others apart, and they need fewer of the dear pins.
    fn next_place(&self, (half, turns): (usize, usize)) -> Option<Site> {
        let place = self.sliced.len() + self.leading;
        if self.pins.len() > self.leading || place >= self.sizes[half][turns - 1].settled {
            return None;
        }
        let site = Site::in_the_end(self.cut.separator[place].into());
        let with_site = self.seconds(&[&self.pins[..], &[site]].concat());
        (with_site < CHEAP_PIN * self.seconds(&self.pins)).then_some(site)
    }

    /// The pins of a slice in which so many of the first places are even, and all other sites are odd.
    fn slice(&self, sites: &[Site], evens: usize) -> Vec<Pin> {
        let first_places = self.sliced.len() + self.leading;
        let is_even =
            |at: usize| at < first_places && (at + 1) * evens / first_places > at * evens / first_places;
        let sites = self.sliced.iter().chain(sites).enumerate();
        sites
            .map(|(at, &site)| (site, Degree::of_parity(!is_even(at))))
            .collect()
    }

    /// The next planned site, unless a slice with these pins may well fit without it.
    pub fn next_pin(&self, pins: &[Pin]) -> Option<Site> {
        let schedule = Schedule::new(&self.cycles, &self.cut);
        let is_free = |site: &&Site| pins.iter().all(|pin| pin.0 != **site);
        let site = *self.pins.iter().find(is_free)?;
        (self.peak(&schedule, pins).1 > DOUBT * self.room).then_some(site)
    }

    /// Each layer, after its half and its number of turns.
    fn layers(&self) -> impl Iterator<Item = ((usize, usize), &Size)> {
        (0..2).flat_map(|half| {
            (1..)
                .zip(&self.sizes[half])
                .map(move |(turns, size)| ((half, turns), size))
        })
    }

    /// When a slice holds the most, and how much.
    fn peak(&self, schedule: &Schedule<'_>, pins: &[Pin]) -> ((usize, usize), f64) {
        let held = |(moment, size): ((usize, usize), &Size)| {
            let (half, turns) = moment;
            let settled = turns
                .checked_sub(2)
                .map_or(0, |before| self.sizes[half][before].settled);
            let split_at = &self.cut.separator[..settled];
            let mut share = power(ODD_SHARE, settled);
            for &(site, degree) in pins {
                let is_split = site.moment.is_none() && split_at.contains(&(site.square as Square));
                let odd_share = if is_split {
                    1.0
                } else {
                    schedule.share_left(moment, site)
                };
                share *= match degree {
                    Degree::One => odd_share,
                    _ if is_split => (1.0 - ODD_SHARE) / 2.0 / ODD_SHARE,
                    _ if odd_share == ODD_SHARE => 1.0 - ODD_SHARE,
                    _ => odd_share,
                };
            }
            (moment, LAYERS_HELD * size.bytes * share)
        };
        self.layers()
            .map(held)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default()
    }

    /// The time of all the units, if every slice had these pins.
    fn seconds(&self, pins: &[Site]) -> f64 {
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
        self.layers()
            .map(|(moment, size)| size.seconds * repeats(moment))
            .sum()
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
            let sites = [&pins[..], &[site]].concat();
            self.seconds(&sites) * self.peak(&schedule, &self.slice(&sites, 0)).1
        };
        sites
            .map(|site| (price(site), site))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, site)| site)
    }

    /// For each number of even places in a unit, the time of all the units if they had the pins that it needs.
    fn seconds_by_evens(&self) -> Vec<f64> {
        let schedule = Schedule::new(&self.cycles, &self.cut);
        let mut needed = self.pins.len();
        let mut seconds = Vec::new();
        for evens in 0..=self.sliced.len() + self.leading {
            let fits =
                |count: usize| self.peak(&schedule, &self.slice(&self.pins[..count], evens)).1 <= self.room;
            while needed > self.leading && fits(needed - 1) {
                needed -= 1;
            }
            seconds.push(self.seconds(&self.pins[..needed]));
        }
        // Each leading place is odd in some of a unit's slices, and even in the others.
        for _ in 0..self.leading {
            let mean = |pair: &[f64]| ODD_SHARE * pair[0] + (1.0 - ODD_SHARE) * pair[1];
            seconds = seconds.windows(2).map(mean).collect();
        }
        seconds
    }

    fn total_seconds(&self) -> f64 {
        self.units().iter().map(|unit| unit.cost.seconds).sum()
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
        let seconds = self.seconds_by_evens();
        let schedule = Schedule::new(&self.cycles, &self.cut);
        let weights = ids.iter().map(|&id| weight(id)).sum::<f64>();
        let bytes = self.overhead() + SLACK * self.peak(&schedule, &self.slice(&self.pins, 0)).1;
        ids.iter()
            .map(|&id| Unit {
                id,
                cost: Cost {
                    seconds: seconds[places - id.count_ones() as usize] * weight(id) / weights,
                    bytes,
                },
            })
            .collect()
    }

    pub fn pins_of(&self, unit: u32) -> Vec<Pin> {
        self.sliced
            .iter()
            .enumerate()
            .map(|(place, &site)| (site, Degree::of_parity(unit >> place & 1 != 0)))
            .collect()
    }
}
