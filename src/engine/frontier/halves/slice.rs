//! Counting one slice.
//!
//! The halves go forward side by side. Once a separator square is settled in both, the states in
//! which its degree is odd never again meet those in which it is even. So large layers are split
//! there, and the two parts are finished one after the other. That repeats no work, and the layers
//! shrink about as fast as they grow. If they outgrow the memory all the same, the parts that are
//! finished still count, and the others are handed back as smaller slices.

use std::ops::Range;
use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Relaxed;

use super::cut::{Pin, Site};
use super::layer::{self, Halt, Layer, Weights};
use super::meet::{add, join};
use super::schedule::Schedule;
use super::step::Step;
use crate::engine::Control;

/// For showing progress: roughly how much of a part's work is behind it when it splits.
const SHARE_BEFORE_SPLIT: f64 = 0.2;

/// The pins of a slice, and its part of its unit's progress.
pub(super) type Part = (Vec<Pin>, Range<f64>);

pub(super) struct Slice<'a> {
    schedule: &'a Schedule<'a>,
    steps: [Vec<Step>; 2],
    settling: [Vec<usize>; 2],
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
        Self {
            schedule,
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
            moment: (0, 0),
        }
    }

    /// The cycles by their number of edges, or all in one if lengths are not told apart. The slice is this
    /// `part` of its unit's progress.
    pub fn count(&mut self, part: &Range<f64>) -> Result<Vec<u128>, Halt> {
        self.done = part.start;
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
        parts.push((self.pins, self.done..end));
        parts.reverse();
        (self.sums, parts)
    }

    /// Goes on from the layers after so many turns, which have been split on the places before `place`.
    fn finish(
        &mut self,
        mut layers: [Layer; 2],
        mut turns: [usize; 2],
        place: usize,
        share: f64,
    ) -> Result<(), Halt> {
        for half in 0..2 {
            let due = self.settling[half]
                .get(place)
                .copied()
                .unwrap_or(self.steps[half].len());
            while turns[half] < due && layers.iter().all(|layer| !layer.is_empty()) {
                let old = std::mem::take(&mut layers[half]);
                let step = &self.steps[half][turns[half]];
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
            }
        }
        let bytes = layers.iter().map(|layer| layer::bytes(layer)).sum();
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
        } else if bytes < self.small || self.pins.iter().any(|pin| pin.0 == self.site(place)) {
            return self.finish(layers, turns, place + 1, share);
        } else {
            let odd: [Layer; 2] = layers.each_mut().map(|layer| {
                let odd = layer
                    .extract_if(.., |(pattern, _)| pattern.ones >> place & 1 != 0)
                    .collect();
                layer.shrink_to_fit();
                odd
            });
            self.done += SHARE_BEFORE_SPLIT * share;
            self.control.set_fraction(self.done);
            let share = (1.0 - SHARE_BEFORE_SPLIT) * share;
            let odd_share =
                share * odd.iter().map(|layer| layer::bytes(layer)).sum::<isize>() as f64 / bytes as f64;
            // The even part is the smaller, so it is the one to finish while the other is held.
            self.waiting
                .push(([&self.pins[..], &[(self.site(place), true)]].concat(), odd_share));
            self.pins.push((self.site(place), false));
            self.finish(layers, turns, place + 1, share - odd_share)?;
            self.pins = self.waiting.pop().expect("the odd part waits").0;
            return self.finish(odd, turns, place + 1, odd_share);
        }
        self.room.fetch_add(bytes, Relaxed);
        self.done += share;
        self.control.set_fraction(self.done);
        Ok(())
    }

    fn site(&self, place: usize) -> Site {
        Site::in_the_end(self.schedule.cut.separator[place].into())
    }
}
