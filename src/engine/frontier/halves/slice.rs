//! Counting one slice.
//!
//! The halves go forward side by side. Once a separator square is settled in both, the states in
//! which it has one degree never again meet those in which it has another. So large layers are split
//! there, and the three parts are finished one after the other. That repeats no work, and the layers
//! shrink about as fast as they grow. If they outgrow the memory all the same, the parts that are
//! finished still count, and the others are handed back as smaller slices.

use std::ops::Range;
use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Relaxed;

use super::cut::{Degree, Pin, Site};
use super::layer::{self, Halt, Layer, Weights};
use super::meet::{add, join};
use super::schedule::Schedule;
use super::step::{Pattern, Step};
use crate::engine::Control;

/// The pins of a slice, and its part of its unit's progress.
pub(super) type Part = (Vec<Pin>, Range<f64>);

fn bytes(layers: &[Layer; 2]) -> isize {
    layers.iter().map(|layer| layer::bytes(layer)).sum()
}

pub(super) struct Slice<'a> {
    schedule: &'a Schedule<'a>,
    steps: [Vec<Step>; 2],
    settling: [Vec<usize>; 2],
    /// For showing progress: the model's time for each half from each turn on.
    seconds_from: [Vec<f64>; 2],
    weights: Weights,
    is_possible: bool,
    small: isize,
    room: AtomicIsize,
    control: &'a Control<'a>,
    /// The slice's pins, and those of the part in hand.
    pins: Vec<Pin>,
    /// The pins of each part that waits, and its share of the unit.
    waiting: Vec<(Vec<Pin>, f64)>,
    /// The cycles so far, by their number of edges.
    sums: Vec<u128>,
    /// The share of the unit that is done.
    done: f64,
    /// What was done when the part in hand began.
    done_before_part: f64,
    /// The half and the turn in hand.
    pub moment: (usize, usize),
}

impl<'a> Slice<'a> {
    /// The layers may take `memory` bytes.
    pub fn new(
        schedule: &'a Schedule<'a>,
        pins: &[Pin],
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
            seconds_from: [0, 1].map(seconds_from),
            steps: [0, 1].map(|half| schedule.steps(half, pins)),
            settling: [0, 1].map(|half| schedule.settling(half)),
            weights,
            is_possible: schedule.allows(pins) && schedule.cycles.possible,
            small: schedule.cycles.thresholds.small_layer_bytes.min(memory / 16.0) as isize,
            room: AtomicIsize::new(memory as isize),
            control,
            pins: pins.to_vec(),
            waiting: Vec::new(),
            sums: vec![0; weights.most_edges.unwrap_or(0) + 1],
            done: 0.0,
            done_before_part: 0.0,
            moment: (0, 0),
        }
    }

    /// The cycles by their number of edges, or all in one if lengths are not told apart. The slice is this
    /// `part` of its unit's progress.
    pub fn count(&mut self, part: &Range<f64>) -> Result<Vec<u128>, Halt> {
        self.done = part.start;
        self.done_before_part = part.start;
        if self.is_possible {
            self.finish(
                [0, 1].map(|_| layer::start(self.weights)),
                [0, 0],
                0,
                part.end - part.start,
            )?;
        }
        Ok(std::mem::take(&mut self.sums))
    }

    /// After a count that ran out of memory: the cycles that it found, and the parts that have the others, each
    /// with its part of the progress. The first is the one that was in hand.
    pub fn remains(self, part: &Range<f64>) -> (Vec<u128>, Vec<Part>) {
        let mut parts = Vec::new();
        let mut end = part.end;
        for (pins, share) in self.waiting {
            parts.push((pins, end - share..end));
            end -= share;
        }
        parts.push((self.pins, self.done_before_part..end));
        parts.reverse();
        (self.sums, parts)
    }

    /// Goes on from the layers after so many turns, which have been split on the places before `place`.
    fn finish(
        &mut self,
        mut layers: [Layer; 2],
        mut turns: [usize; 2],
        place: usize,
        mut share: f64,
    ) -> Result<(), Halt> {
        for half in 0..2 {
            let due = self.settling[half]
                .get(place)
                .copied()
                .unwrap_or(self.steps[half].len());
            while turns[half] < due && layers.iter().all(|layer| !layer.is_empty()) {
                let old = std::mem::take(&mut layers[half]);
                let step = &self.steps[half][turns[half]];
                let seconds_before = self.seconds_left(turns);
                turns[half] += 1;
                self.moment = (half, turns[half]);
                layers[half] = layer::advance(
                    old,
                    step,
                    self.schedule.cut,
                    self.weights,
                    &self.room,
                    self.control,
                )?;
                let share_left = share * self.seconds_left(turns) / seconds_before;
                self.add_progress(share - share_left);
                share = share_left;
            }
        }
        let bytes = bytes(&layers);
        if layers.iter().any(Vec::is_empty) {
            drop(layers);
        } else if place == self.settling[0].len() {
            let sums = join(
                layers,
                self.schedule.shared_places(),
                self.schedule.cut,
                self.weights,
                self.control,
            )?;
            self.sums = add(std::mem::take(&mut self.sums), sums)?;
        } else if bytes < self.small || self.is_fixed(place) {
            return self.finish(layers, turns, place + 1, share);
        } else {
            return self.split(layers, turns, place, share);
        }
        self.room.fetch_add(bytes, Relaxed);
        self.add_progress(share);
        Ok(())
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
        let site = self.site(place);
        let mut other_pins = self.pins.clone();
        other_pins.retain(|pin| pin.0 != site);
        let mut parts = Vec::new();
        // Degree one has the most states, so it is finished last, when no other part is held.
        for degree in [Degree::One, Degree::Two, Degree::Zero] {
            let part: [Layer; 2] = [0, 1].map(|half| {
                let has_degree =
                    |(pattern, _): &mut (Pattern, _)| degree.allowed(half).contains(&pattern.degree(place));
                layers[half].extract_if(.., has_degree).collect()
            });
            // A degree that has no states may be one that the pins bar, and so no part of this slice.
            if bytes(&part) > 0 {
                let pins = [&other_pins[..], &[(site, degree)]].concat();
                self.waiting.push((pins, share_per_byte * bytes(&part) as f64));
                parts.push(part);
            }
        }
        drop(layers);
        while let Some(part) = parts.pop() {
            let (pins, share) = self.waiting.pop().expect("each part waits its turn");
            self.pins = pins;
            self.done_before_part = self.done;
            self.finish(part, turns, place + 1, share)?;
        }
        Ok(())
    }

    /// Whether the pins leave a place one degree.
    fn is_fixed(&self, place: usize) -> bool {
        self.pins
            .iter()
            .any(|&(site, degree)| site == self.site(place) && degree != Degree::Even)
    }

    fn site(&self, place: usize) -> Site {
        Site::in_the_end(self.schedule.cut.separator[place].into())
    }
}
