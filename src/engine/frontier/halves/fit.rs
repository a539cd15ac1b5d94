//! Fitting one slice into memory.
//!
//! A half's layer is at its largest just before a pinned square settles, since only then do the states with
//! the wrong degree die. So a half that would not fit is carried that far in pieces, one for each choice of
//! parities at some sites, and the pieces are added up. That repeats little, and nothing of the other half.
//! If even the sums would not fit, or the pieces would take longer, the slice is cut at the next place of the
//! separator, and each of the two repeats the turns before that place settles.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::cut::{Degree, Pin, Site, cut_at, degree_at};
use super::model::{Effect, ODD_SHARE, Size, THINNED_SHARE};
use super::schedule::Schedule;
use crate::engine::Cost;
use crate::math::least;

/// The memory of a half for each byte of its layer, with the step in hand and the parts that wait.
const HELD_PER_BYTE: f64 = 1.2;
/// The sums of both halves' pieces may take this share of the room. The rest is for the piece in hand.
const MOST_GATHERED_SHARE: f64 = 0.7;
const MOST_SITES: usize = 40;
/// A cut is cheap if it multiplies the time by less than this.
const CHEAP_CUT: f64 = 1.1;

/// The first turns of a half, taken in pieces.
#[derive(Default)]
pub(super) struct Gathering {
    pub turns: usize,
    /// The sites at which each piece has its own parities.
    pub sites: Vec<Site>,
    /// The time of all the pieces.
    pub seconds: f64,
}

/// How a slice is counted, and what that takes.
pub(super) struct Approach {
    pub gatherings: [Gathering; 2],
    /// The order in which the halves are gathered.
    pub halves: [usize; 2],
    pub seconds: f64,
    /// The peak memory. It exceeds the room only if the slice cannot be made smaller.
    pub bytes: f64,
}

pub(super) enum Fit {
    Count(Approach),
    /// The slice gives way to these two. The larger is first.
    Cut([Vec<Pin>; 2]),
}

/// One layer of a slice.
#[derive(Clone, Copy)]
struct Load {
    seconds: f64,
    bytes: f64,
    /// The share of its largest part, if it has been split at the places that were settled before it.
    part_share: f64,
    /// The share of its states in which a square that has no pin is odd.
    odd_share: f64,
    clumping: f64,
}

impl Load {
    /// What one more pin leaves of the layer.
    fn pinned(self, effect: Effect, degree: Degree) -> Self {
        let even_share = 1.0 - self.odd_share;
        let (share, drawn_to) = match (effect, degree) {
            (Effect::None, _) => return self,
            (Effect::Thins, _) => (THINNED_SHARE, self.odd_share),
            (Effect::Fixes, Degree::One) => (self.odd_share, 1.0),
            (Effect::Fixes, Degree::Even) => (even_share, 0.0),
            (Effect::Fixes, Degree::Zero | Degree::Two) => (even_share / 2.0, 0.0),
        };
        Self {
            seconds: share * self.seconds,
            bytes: share * self.bytes,
            odd_share: self.odd_share + self.clumping * (drawn_to - self.odd_share),
            ..self
        }
    }
}

fn seconds_of(loads: &[Load]) -> f64 {
    loads.iter().map(|load| load.seconds).sum()
}

/// After how many turns the largest layer is, and its bytes.
fn peak_of(loads: &[Load]) -> (usize, f64) {
    let layers = (1..).zip(loads).map(|(turns, load)| (turns, load.bytes));
    layers.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

/// The memory for both halves from these turns on, as they go side by side.
fn bytes_from(loads: &[Vec<Load>; 2], turns: [usize; 2]) -> f64 {
    let later = (0..2).flat_map(|half| &loads[half][turns[half]..]);
    2.0 * HELD_PER_BYTE * later.map(|load| load.part_share * load.bytes).fold(0.0, f64::max)
}

/// Slices are taken to repeat alike if they have these in common.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    pins: usize,
    odd_pins: usize,
    even_pins: usize,
    pins_with_moments: usize,
    /// The logarithm of the time in ample memory, which tells early pins from late ones.
    size_class: i32,
}

const SIZE_CLASSES_PER_DOUBLING: f64 = 3.0;

pub(super) struct Fitter<'a> {
    pub schedule: Schedule<'a>,
    /// The layers of each half, over all the slices.
    sizes: &'a [Vec<Size>; 2],
    /// The memory for the layers.
    pub room: f64,
    /// Nothing is saved within a slice, so one that is in pieces may take only so long.
    most_seconds: f64,
    /// For each kind of slice that has been priced: what the room multiplies its time by, and its bytes.
    slowdowns: RefCell<FxHashMap<Kind, (f64, f64)>>,
}

impl<'a> Fitter<'a> {
    pub fn new(schedule: Schedule<'a>, sizes: &'a [Vec<Size>; 2], room: f64, most_seconds: f64) -> Self {
        Self {
            schedule,
            sizes,
            room,
            most_seconds,
            slowdowns: RefCell::default(),
        }
    }

    pub fn fit(&self, pins: &[Pin]) -> Fit {
        let loads = [0, 1].map(|half| self.loads(half, pins));
        let whole = Approach {
            gatherings: Default::default(),
            halves: [0, 1],
            seconds: loads.iter().map(|loads| seconds_of(loads)).sum(),
            bytes: bytes_from(&loads, [0, 0]),
        };
        if whole.bytes <= self.room {
            return Fit::Count(whole);
        }
        let turns = self.gathering_turns(pins, &loads);
        let Some(slices) = self.schedule.cut.at_next_place(pins) else {
            let all_turns = loads.each_ref().map(Vec::len);
            let way = self.in_pieces(pins, &loads, turns.unwrap_or(all_turns));
            return self.cut_if_long(pins, way);
        };
        let least_cut_seconds: f64 = slices.iter().map(|pins| self.seconds(pins)).sum();
        let Some(turns) = turns.filter(|_| least_cut_seconds >= CHEAP_CUT * whole.seconds) else {
            return Fit::Cut(slices);
        };
        // Sums that only just fit leave little room, and so many small pieces can cost more than a cut.
        let way = self.in_pieces(pins, &loads, turns);
        let cut_seconds = || slices.iter().map(|pins| self.cost(pins).seconds).sum();
        if way.seconds > least_cut_seconds && way.seconds > cut_seconds() {
            return Fit::Cut(slices);
        }
        self.cut_if_long(pins, way)
    }

    /// The cost of a slice, with all those that it is cut into.
    pub fn cost(&self, pins: &[Pin]) -> Cost {
        let having = |degree| pins.iter().filter(|pin| pin.1 == degree).count();
        let ample_seconds = self.seconds(pins).max(f64::MIN_POSITIVE);
        let kind = Kind {
            pins: pins.len(),
            odd_pins: having(Degree::One),
            even_pins: having(Degree::Even),
            pins_with_moments: pins.iter().filter(|pin| pin.0.moment.is_some()).count(),
            size_class: (SIZE_CLASSES_PER_DOUBLING * libm::log2(ample_seconds)) as i32,
        };
        if let Some(&(slowdown, bytes)) = self.slowdowns.borrow().get(&kind) {
            let seconds = slowdown * ample_seconds;
            return Cost { seconds, bytes };
        }
        let cost = match self.fit(pins) {
            Fit::Count(Approach { seconds, bytes, .. }) => Cost { seconds, bytes },
            Fit::Cut([larger, smaller]) => self.cost(&larger).then(self.cost(&smaller)),
        };
        self.slowdowns
            .borrow_mut()
            .insert(kind, (cost.seconds / ample_seconds, cost.bytes));
        cost
    }

    /// The time of a slice, given the memory that it likes.
    fn seconds(&self, pins: &[Pin]) -> f64 {
        (0..2).map(|half| seconds_of(&self.loads(half, pins))).sum()
    }

    fn loads(&self, half: usize, pins: &[Pin]) -> Vec<Load> {
        let degrees = Vec::from_iter(self.schedule.cut.places().map(|site| degree_at(pins, site)));
        let mut settled = 0;
        let load = |(turns, size): (usize, &Size)| {
            let mut load = Load {
                seconds: size.seconds,
                bytes: size.bytes,
                part_share: 1.0,
                odd_share: ODD_SHARE,
                clumping: size.clumping,
            };
            for &(site, degree) in pins {
                load = load.pinned(self.schedule.effect((half, turns), site), degree);
            }
            let largest_part = |degree: &Option<Degree>| match degree {
                None => load.odd_share,
                Some(Degree::Even) => 0.5,
                Some(_) => 1.0,
            };
            load.part_share = degrees[..settled].iter().map(largest_part).product();
            settled = size.settled;
            load
        };
        (1..).zip(&self.sizes[half]).map(load).collect()
    }

    /// The first turns after which the pinned places are settled, and the rest of the slice fits.
    fn gathering_turns(&self, pins: &[Pin], loads: &[Vec<Load>; 2]) -> Option<[usize; 2]> {
        let pinned = self
            .schedule
            .cut
            .places()
            .enumerate()
            .filter(|&(_, site)| degree_at(pins, site).is_some());
        let last_pinned = pinned.last().map_or(0, |(place, _)| place);
        let [first, second] = [0, 1].map(|half| self.schedule.settling(half));
        let settling = first.into_iter().zip(second).skip(last_pinned);
        settling.map(<[usize; 2]>::from).find(|&turns| {
            gathered_bytes(loads, turns).iter().sum::<f64>() <= MOST_GATHERED_SHARE * self.room
                && bytes_from(loads, turns) <= self.room
        })
    }

    /// The half that is gathered second has less room, so both orders are tried.
    fn in_pieces(&self, pins: &[Pin], loads: &[Vec<Load>; 2], turns: [usize; 2]) -> Approach {
        let gathered = gathered_bytes(loads, turns);
        let in_order = |halves: [usize; 2]| {
            let mut way = Approach {
                gatherings: Default::default(),
                halves,
                seconds: 0.0,
                bytes: bytes_from(loads, turns).max(HELD_PER_BYTE * (gathered[0] + gathered[1])),
            };
            let mut held = 0.0;
            for half in halves {
                let (early, late) = loads[half].split_at(turns[half]);
                let (gathering, bytes) = self.gathering(half, pins, early.to_vec(), held, gathered[half]);
                way.seconds += gathering.seconds + seconds_of(late);
                way.bytes = way.bytes.max(bytes);
                way.gatherings[half] = gathering;
                held += gathered[half];
            }
            way
        };
        let [forward, backward] = [[0, 1], [1, 0]].map(in_order);
        std::cmp::min_by(forward, backward, |a, b| a.seconds.total_cmp(&b.seconds))
    }

    fn cut_if_long(&self, pins: &[Pin], way: Approach) -> Fit {
        let in_pieces = way.gatherings.iter().filter(|half| !half.sites.is_empty());
        match in_pieces.max_by(|a, b| a.seconds.total_cmp(&b.seconds)) {
            Some(longer) if way.seconds > self.most_seconds && pins.len() < MOST_SITES => {
                Fit::Cut(cut_at(pins, longer.sites[0]))
            }
            _ => Fit::Count(way),
        }
    }

    /// Adds sites where the memory peaks, until a piece fits beside the pieces' sum and what is held of the other
    /// half, or no site is left. Gives the peak as well.
    fn gathering(
        &self,
        half: usize,
        pins: &[Pin],
        mut loads: Vec<Load>,
        other_bytes: f64,
        sum_bytes: f64,
    ) -> (Gathering, f64) {
        let mut sites = Vec::new();
        loop {
            let held = other_bytes + if sites.is_empty() { 0.0 } else { sum_bytes };
            let (turns, piece_bytes) = peak_of(&loads);
            let bytes = held + HELD_PER_BYTE * piece_bytes;
            let taken = pins.iter().map(|pin| pin.0).chain(sites.iter().copied());
            let wants_site = bytes > self.room.max(held / MOST_GATHERED_SHARE) && sites.len() < MOST_SITES;
            let best = wants_site.then(|| self.best_site((half, turns), taken.collect(), &loads));
            let Some(site) = best.flatten() else {
                let gathering = Gathering {
                    turns: loads.len(),
                    sites,
                    seconds: seconds_of(&loads),
                };
                return (gathering, bytes);
            };
            loads = self.halved(half, &loads, site);
            sites.push(site);
        }
    }

    /// The best site to shrink the layer of a moment, among the squares that no `taken` site fixes there.
    fn best_site(&self, moment: (usize, usize), taken: Vec<Site>, loads: &[Load]) -> Option<Site> {
        let (half, turns) = moment;
        let fixes = |site: Site| self.schedule.effect(moment, site) == Effect::Fixes;
        let is_open = |&square: &usize| {
            self.schedule.on_frontier(half, turns, square)
                && !taken.iter().any(|&site| site.square == square && fixes(site))
        };
        let cost = |&site: &Site| {
            let loads = self.halved(half, loads, site);
            seconds_of(&loads) * peak_of(&loads).1
        };
        let moment = Some(moment);
        let squares = (0..self.schedule.cycles.len()).filter(is_open);
        least(squares.map(|square| Site { square, moment }), cost).map(|(_, site)| site)
    }

    /// If one more site is pinned: the time of all the pieces, and the bytes of the largest.
    fn halved(&self, half: usize, loads: &[Load], site: Site) -> Vec<Load> {
        let halve = |(turns, load): (usize, &Load)| {
            let effect = self.schedule.effect((half, turns), site);
            let [odd, even] = [Degree::One, Degree::Even].map(|degree| load.pinned(effect, degree));
            Load {
                seconds: odd.seconds + even.seconds,
                ..odd
            }
        };
        (1..).zip(loads).map(halve).collect()
    }
}

/// Each half's layer after so many turns.
fn gathered_bytes(loads: &[Vec<Load>; 2], turns: [usize; 2]) -> [f64; 2] {
    [0, 1].map(|half| loads[half][..turns[half]].last().map_or(0.0, |load| load.bytes))
}

#[cfg(test)]
mod tests {

    use super::super::first_cut;
    use super::*;

    #[test]
    fn a_slice_is_taken_in_pieces_only_where_a_cut_would_be_slower() {
        let (_, cycles, cut) = first_cut("knight", "9x10", true, true);
        let schedule = || Schedule::new(&cycles, &cut);
        let sizes = [0, 1].map(|half| schedule().sizes(half, &cut.orders[half], None));
        let mut in_pieces = 0;
        for room in [8e8, 1e9, 1.2e9] {
            let fitter = Fitter::new(schedule(), &sizes, room, f64::INFINITY);
            let mut waiting = vec![Vec::new()];
            while let Some(pins) = waiting.pop() {
                match (fitter.fit(&pins), cut.at_next_place(&pins)) {
                    (Fit::Cut(slices), _) => waiting.extend(slices),
                    (Fit::Count(way), Some(slices))
                        if way.gatherings.iter().any(|half| !half.sites.is_empty()) =>
                    {
                        let cut_seconds: f64 = slices.iter().map(|pins| fitter.cost(pins).seconds).sum();
                        assert!(way.seconds <= cut_seconds, "{pins:?} in {room} bytes");
                        in_pieces += 1;
                    }
                    _ => {}
                }
            }
        }
        assert!(in_pieces > 0);
    }
}
