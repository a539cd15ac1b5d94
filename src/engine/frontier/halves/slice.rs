//! Counting one slice.
//!
//! The halves go forward side by side. Once a separator square is settled in both, the states in
//! which it has one degree never again meet those in which it has another. So large layers are split
//! there, and the three parts are finished one after the other. That repeats no work, and the layers
//! shrink about as fast as they grow. Where they would not fit before that, each half's first turns
//! are taken in pieces.

use std::ops::Range;
use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Relaxed;

use super::cut::{Degree, Pin, Site, degree_at};
use super::fit::{Approach, Gathering};
use super::layer::{self, Halt, Layer, Weights};
use super::meet::{add, join, no_cycles};
use super::schedule::Schedule;
use super::step::{Pattern, Step};
use crate::engine::Control;

/// Equal patterns in a pile of pieces are added up whenever it has grown by this factor.
const PILE_GROWTH: f64 = 1.15;
/// Equal patterns are also added up after this many pieces. A sum then has fewer terms than a step may give it, so it fits as those do.
const MOST_PILED: u64 = 64;
/// A step frees blocks in another order than they were made in, which leaves gaps in the allocator's pages.
/// This share of the old layer is set aside for them until the step ends.
const GAP_SHARE: f64 = 0.1;

fn bytes(layers: &[Layer; 2]) -> isize {
    layers.iter().map(|layer| layer::bytes(layer)).sum()
}

pub(super) struct Slice<'a> {
    schedule: &'a Schedule<'a>,
    pins: &'a [Pin],
    steps: [Vec<Step>; 2],
    settling: [Vec<usize>; 2],
    /// For showing progress: the model's time for each half from each turn on.
    seconds_from: [Vec<f64>; 2],
    weights: Weights,
    small: isize,
    memory: isize,
    room: AtomicIsize,
    control: &'a Control<'a>,
    /// The cycles so far, by their number of edges.
    sums: Vec<u128>,
    /// The share of the unit that is done.
    done: f64,
    /// The most that the layers have taken.
    pub peak_bytes: isize,
}

impl<'a> Slice<'a> {
    /// The layers may take `memory` bytes.
    pub fn new(
        schedule: &'a Schedule<'a>,
        pins: &'a [Pin],
        weights: Weights,
        memory: f64,
        control: &'a Control<'a>,
    ) -> Self {
        let seconds_from = |half: usize| {
            let sizes = schedule.sizes(half, &schedule.cut.orders[half], weights.most_edges);
            let mut seconds = vec![f64::EPSILON];
            for size in sizes.iter().rev() {
                seconds.push(seconds[seconds.len() - 1] + size.seconds);
            }
            seconds.reverse();
            seconds
        };
        Self {
            schedule,
            pins,
            seconds_from: [0, 1].map(seconds_from),
            steps: [0, 1].map(|half| schedule.steps(half, pins)),
            settling: [0, 1].map(|half| schedule.settling(half)),
            weights,
            small: schedule.cycles.thresholds.small_layer_bytes.min(memory / 16.0) as isize,
            memory: memory as isize,
            room: AtomicIsize::new(memory as isize),
            control,
            sums: no_cycles(weights),
            done: 0.0,
            peak_bytes: 0,
        }
    }

    /// The cycles by their number of edges, or all in one if lengths are not told apart. The slice is this
    /// `part` of its unit's progress.
    pub fn count(&mut self, way: &Approach, part: &Range<f64>) -> Result<Vec<u128>, Halt> {
        self.done = part.start;
        if self.schedule.cycles.possible && self.schedule.allows(self.pins) {
            let mut layers: [Layer; 2] = Default::default();
            for half in way.halves {
                let gathering = &way.gatherings[half];
                let share = (part.end - part.start) * gathering.seconds / way.seconds.max(f64::MIN_POSITIVE);
                layers[half] = self.gather(half, gathering, share)?;
            }
            let turns = way.gatherings.each_ref().map(|gathering| gathering.turns);
            self.finish(layers, turns, 0, part.end - self.done)?;
        }
        Ok(std::mem::take(&mut self.sums))
    }

    /// A half's layer after its first turns, as the sum of its pieces.
    fn gather(&mut self, half: usize, gathering: &Gathering, share: f64) -> Result<Layer, Halt> {
        let pieces = 1_u64 << gathering.sites.len();
        let mut pile = Layer::new();
        let mut added_up_bytes = 0;
        // The odd pieces are the largest, so they come first, while the pile is small.
        for odd in (0..pieces).rev() {
            let parity = |(at, &site): (usize, &Site)| (site, Degree::of_parity(odd >> at & 1 != 0));
            let own_pins = gathering.sites.iter().enumerate().map(parity);
            let pins: Vec<Pin> = self.pins.iter().copied().chain(own_pins).collect();
            let steps = self.schedule.steps(half, &pins);
            let mut piece = layer::start(self.weights);
            if self.schedule.allows(&pins) {
                for (turn, step) in steps[..gathering.turns].iter().enumerate() {
                    piece = self.advance(piece, step)?;
                    let turn_share =
                        self.seconds(half, turn..turn + 1) / self.seconds(half, 0..gathering.turns);
                    self.add_progress(turn_share * share / pieces as f64);
                }
                pile.reserve_exact(piece.len());
                pile.append(&mut piece);
            }
            if odd + 1 == pieces {
                added_up_bytes = layer::bytes(&pile);
            } else if odd % MOST_PILED == 0
                || layer::bytes(&pile) as f64 > PILE_GROWTH * added_up_bytes as f64
            {
                pile = self.apply(pile, &Step::standing_still(self.schedule.hub()))?;
                added_up_bytes = layer::bytes(&pile);
            }
        }
        Ok(pile)
    }

    fn advance(&mut self, layer: Layer, step: &Step) -> Result<Layer, Halt> {
        if step.is_idle() {
            Ok(layer)
        } else {
            self.apply(layer, step)
        }
    }

    fn apply(&mut self, layer: Layer, step: &Step) -> Result<Layer, Halt> {
        let cut = self.schedule.cut;
        let gaps = (GAP_SHARE * layer::bytes(&layer) as f64) as isize;
        self.room.fetch_sub(gaps, Relaxed);
        let next = layer::advance(layer, step, cut, self.weights, &self.room, self.control)?;
        self.peak_bytes = self.peak_bytes.max(self.memory - self.room.load(Relaxed));
        self.room.fetch_add(gaps, Relaxed);
        Ok(next)
    }

    /// Goes on from the layers after so many turns, which have been split on the places before `place`.
    fn finish(
        &mut self,
        mut layers: [Layer; 2],
        mut turns: [usize; 2],
        mut place: usize,
        mut share: f64,
    ) -> Result<(), Halt> {
        while layers.iter().all(|layer| !layer.is_empty()) {
            let settled = self.settled(turns);
            while place < settled && self.is_fixed(place) {
                place += 1;
            }
            // Splitting at a settled place is delayed until the layers exceed `small` bytes.
            if place < settled && bytes(&layers) >= self.small {
                return self.split(layers, turns, place, share);
            }
            let Some(half) = self.next_half(turns) else {
                break;
            };
            let old = std::mem::take(&mut layers[half]);
            let step = self.steps[half][turns[half]].clone();
            let seconds_before = self.seconds_left(turns);
            turns[half] += 1;
            layers[half] = self.advance(old, &step)?;
            let share_left = share * self.seconds_left(turns) / seconds_before;
            self.add_progress(share - share_left);
            share = share_left;
        }
        let bytes = bytes(&layers);
        if layers.iter().all(|layer| !layer.is_empty()) {
            let sums = join(
                layers,
                self.schedule.shared_places(),
                self.schedule.cut,
                self.weights,
                self.control,
            )?;
            self.sums = add(std::mem::take(&mut self.sums), sums)?;
        }
        self.room.fetch_add(bytes, Relaxed);
        self.add_progress(share);
        Ok(())
    }

    /// How many of the first places are settled in both halves after so many turns.
    fn settled(&self, turns: [usize; 2]) -> usize {
        let in_half = |half: usize| self.settling[half].partition_point(|&due| due <= turns[half]);
        in_half(0).min(in_half(1))
    }

    /// The half to advance towards settling the next place, or towards its end. None if both are at their ends.
    fn next_half(&self, turns: [usize; 2]) -> Option<usize> {
        let place = self.settled(turns);
        (0..2).find(|&half| {
            let due = self.settling[half].get(place).copied();
            turns[half] < due.unwrap_or(self.steps[half].len())
        })
    }

    /// The model's time for some turns of a half. It is never zero.
    fn seconds(&self, half: usize, turns: Range<usize>) -> f64 {
        (self.seconds_from[half][turns.start] - self.seconds_from[half][turns.end]).max(f64::EPSILON)
    }

    fn seconds_left(&self, turns: [usize; 2]) -> f64 {
        self.seconds_from[0][turns[0]] + self.seconds_from[1][turns[1]]
    }

    fn add_progress(&mut self, share: f64) {
        self.done += share;
        self.control.set_fraction(self.done);
    }

    /// Finishes the states with each degree at a settled place, one degree after the other.
    fn split(
        &mut self,
        mut layers: [Layer; 2],
        turns: [usize; 2],
        place: usize,
        share: f64,
    ) -> Result<(), Halt> {
        let share_per_byte = share / bytes(&layers) as f64;
        // Degree one has the most states, so it is finished last, when no other part is held.
        let parts = [Degree::Zero, Degree::Two, Degree::One].map(|degree| {
            [0, 1].map(|half| {
                let has_degree =
                    |(pattern, _): &mut (Pattern, _)| degree.allowed(half).contains(&pattern.degree(place));
                layers[half].extract_if(.., has_degree).collect::<Layer>()
            })
        });
        drop(layers);
        for part in parts {
            let share = share_per_byte * bytes(&part) as f64;
            self.finish(part, turns, place + 1, share)?;
        }
        Ok(())
    }

    /// Whether the pins leave a place one degree.
    fn is_fixed(&self, place: usize) -> bool {
        let site = Site::in_the_end(self.schedule.cut.separator[place].into());
        degree_at(self.pins, site).is_some_and(|degree| degree != Degree::Even)
    }
}

#[cfg(test)]
mod tests {

    use super::super::first_cut;
    use super::*;

    use crate::math::Random;

    fn in_pieces(schedule: &Schedule<'_>, half: usize, random: &mut Random) -> Gathering {
        let turns = 1 + random.below(schedule.turns(half));
        let site = |_| {
            let moment = 1 + random.below(turns);
            let squares = 0..schedule.cycles.len();
            let frontier =
                Vec::from_iter(squares.filter(|&square| schedule.on_frontier(half, moment, square)));
            Some(Site {
                square: *frontier.get(random.below(frontier.len()))?,
                moment: Some((half, moment)),
            })
        };
        Gathering {
            turns,
            sites: (0..3).filter_map(site).collect(),
            seconds: 0.0,
        }
    }

    #[test]
    fn layers_that_grow_large_are_split_at_places_that_settled_while_they_were_small() {
        let control = Control::default();
        let (_, cycles, cut) = first_cut("knight", "8x8", true, true);
        let schedule = Schedule::new(&cycles, &cut);
        let way = Approach {
            gatherings: Default::default(),
            halves: [0, 1],
            seconds: 1.0,
            bytes: 0.0,
        };
        let degrees = [
            Degree::Zero,
            Degree::Zero,
            Degree::Even,
            Degree::Even,
            Degree::Even,
        ];
        let pins = Vec::from_iter(cut.places().zip(degrees));
        let count = |small| {
            let mut slice = Slice::new(&schedule, &pins, Weights::PLAIN, 1e9, &control);
            slice.small = small;
            (slice.count(&way, &(0.0..1.0)).unwrap(), slice.peak_bytes)
        };
        let (whole, whole_peak) = count(isize::MAX);
        let (split, split_peak) = count(whole_peak / 2);
        assert_eq!(split, whole);
        assert!(4 * split_peak < 3 * whole_peak, "{split_peak} of {whole_peak}");
    }

    #[test]
    fn pieces_at_any_sites_add_up_to_their_slice() {
        let control = Control::default();
        let mut random = Random::new(1);
        for (piece, board, closed, tours, most_edges) in [
            ("knight", "6x5", true, true, None),
            ("knight", "5x5", false, false, None),
            ("knight", "5x5", false, false, Some(9)),
            ("king", "4x4", true, false, Some(16)),
        ] {
            let (_, cycles, cut) = first_cut(piece, board, closed, tours);
            let schedule = Schedule::new(&cycles, &cut);
            let weights = Weights {
                most_edges,
                ..Weights::PLAIN
            };
            let count = |gatherings| {
                let way = Approach {
                    gatherings,
                    halves: [1, 0],
                    seconds: 1.0,
                    bytes: 0.0,
                };
                let mut slice = Slice::new(&schedule, &[], weights, 1e9, &control);
                slice.count(&way, &(0.0..1.0)).unwrap()
            };
            let whole = count(Default::default());
            assert!(whole.iter().any(|&cycles| cycles > 0));
            for _ in 0..10 {
                let gatherings = [0, 1].map(|half| in_pieces(&schedule, half, &mut random));
                assert_eq!(count(gatherings), whole, "{piece} on {board}");
            }
        }
    }
}
