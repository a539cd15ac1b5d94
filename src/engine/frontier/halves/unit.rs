//! Counting one unit, as a list of the slices that are left of it.
//!
//! The next slice is counted if it fits the memory, and otherwise gives way to smaller ones. A unit that
//! has to be cut like this can take hours, so the list and the sum so far are offered as a checkpoint
//! after every step. They are true in any memory, since a slice that does not fit is just cut again.

use std::ops::Range;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::block::MAX_MODULUS;
use super::cut::Pin;
use super::fit::Fit;
use super::layer::{Halt, Weights};
use super::meet::{add, no_cycles};
use super::overflow::expected_runs;
use super::plan::Slicing;
use super::slice::Slice;
use crate::engine::{Control, Stopped};
use crate::graph::Square;
use crate::math::modular::{chinese_remainder, primes_below};

/// The room of a slice that has no site left to be cut at.
const UNLIMITED_BYTES: f64 = 1e18;
/// A slice that takes this share of the room, or was expected to, shows how to scale the model's bytes. The
/// next ones are allowed a margin, and the scale falls slowly: a failed slice costs more than a spare piece.
const TELLING_SHARE: f64 = 1.0 / 3.0;
const SCALE_MARGIN: f64 = 1.1;
const MOST_SCALE_FALL: f64 = 0.95;
/// A slice that outgrew the room is taken to need this many times the room.
const SCALE_AFTER_FAILURE: f64 = 1.4;

/// The pins of a slice, and its part of its unit's progress.
type Part = (Vec<Pin>, Range<f64>);

/// How far a unit has come. Journals hold it, so the meaning of its fields must not change.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct UnitProgress {
    /// The turns that the pins' moments refer to.
    orders: [Vec<Square>; 2],
    /// If the counts outgrew their words: the unit's sums modulo each prime that is finished.
    residues: Vec<(Vec<u128>, u64)>,
    /// The current prime; None while counting exactly.
    modulus: Option<u64>,
    /// The cycles of the finished slices, by their number of edges.
    sums: Vec<u128>,
    /// The slices that are left, the next one last.
    waiting: Vec<Part>,
}

/// A unit that is being counted.
pub(super) struct UnitCount<'a> {
    plan: Slicing,
    pins: Vec<Pin>,
    weights: Weights,
    /// A proved bound on every count.
    bound: &'a BigUint,
    progress: UnitProgress,
}

impl<'a> UnitCount<'a> {
    /// Starts from a `checkpoint` of the same unit, if there is one that it can read.
    pub fn new(
        plan: &Slicing,
        unit: u32,
        weights: Weights,
        bound: &'a BigUint,
        checkpoint: Option<&str>,
    ) -> Self {
        let pins = plan.pins_of(unit);
        let runs = match weights.modulus {
            Some(_) => 1.0,
            None => expected_runs(&plan.cycles, &plan.cut, plan.most_edges, bound),
        };
        let restored = checkpoint.and_then(|json| serde_json::from_str(json).ok());
        let progress = restored.unwrap_or_else(|| UnitProgress {
            orders: plan.cut.orders.clone(),
            residues: Vec::new(),
            modulus: weights.modulus,
            sums: no_cycles(weights),
            waiting: vec![(pins.clone(), 0.0..1.0 / runs)],
        });
        Self {
            plan: plan.with_orders(&progress.orders),
            pins,
            weights,
            bound,
            progress,
        }
    }

    /// The unit's cycles by their number of edges.
    pub fn finish(mut self, control: &Control<'_>) -> Result<Vec<BigUint>, Stopped> {
        while self.step(control)? {
            if let Some((_, share)) = self
                .progress
                .waiting
                .last()
                .filter(|(_, share)| share.start > 0.0)
            {
                control.offer_checkpoint(share.start, self.checkpoint());
            }
        }
        Ok(self.counts())
    }

    fn checkpoint(&self) -> String {
        serde_json::to_string(&self.progress).expect("progress is plain data")
    }

    /// Takes the next slice. Returns whether any work is left.
    fn step(&mut self, control: &Control<'_>) -> Result<bool, Stopped> {
        let Some(part) = self.progress.waiting.pop() else {
            return Ok(false);
        };
        match self.take(part, control) {
            Ok(()) if !self.progress.waiting.is_empty() => Ok(true),
            Ok(()) if self.progress.modulus == self.weights.modulus => Ok(false),
            Ok(()) => {
                let prime = self.progress.modulus.expect("only residues have another modulus");
                self.progress.residues.push((self.progress.sums.clone(), prime));
                Ok(self.start_next_prime())
            }
            Err(Halt::Stopped) => Err(Stopped),
            Err(_) if self.progress.modulus.is_none() => Ok(self.start_next_prime()),
            Err(halt) => unreachable!("sums of residues fit, but: {halt:?}"),
        }
    }

    /// Counts a slice, or puts it back: as two smaller ones, or to be fitted again if it outgrew the memory.
    fn take(&mut self, (pins, share): Part, control: &Control<'_>) -> Result<(), Halt> {
        if self.plan.cut.orbit_of(&pins).is_none() {
            // Its image counts for it.
            return Ok(());
        }
        let room = self.plan.room().min(UNLIMITED_BYTES);
        let scale = *self.plan.scale.lock();
        let fitter = self.plan.fitter(room / scale);
        let way = match fitter.fit(&pins) {
            Fit::Count(way) => way,
            Fit::Cut([larger, smaller]) => {
                let [larger_seconds, smaller_seconds] =
                    [&larger, &smaller].map(|pins| fitter.cost(pins).seconds);
                let larger_share = larger_seconds / (larger_seconds + smaller_seconds);
                let middle = share.end - larger_share * (share.end - share.start);
                let parts = [(larger, middle..share.end), (smaller, share.start..middle)];
                self.progress.waiting.extend(parts);
                return Ok(());
            }
        };
        let weights = Weights {
            modulus: self.progress.modulus,
            ..self.weights
        };
        let memory = if way.bytes <= fitter.room {
            room
        } else {
            UNLIMITED_BYTES
        };
        let mut slice = Slice::new(&fitter.schedule, &pins, weights, memory, control);
        let outcome = slice.count(&way, &share);
        if let Err(Halt::Full) = outcome {
            // The same way now looks too large, so it is not tried twice.
            *self.plan.scale.lock() = SCALE_AFTER_FAILURE * room / way.bytes;
            self.progress.waiting.push((pins, share));
            return Ok(());
        }
        self.progress.sums = add(outcome?, self.progress.sums.clone())?;
        let real_bytes = slice.peak_bytes as f64;
        if real_bytes.max(scale * way.bytes) > TELLING_SHARE * room {
            *self.plan.scale.lock() = (SCALE_MARGIN * real_bytes / way.bytes).max(MOST_SCALE_FALL * scale);
        }
        Ok(())
    }

    /// Starts the unit again modulo another prime, unless those so far exceed the bound with one to spare.
    fn start_next_prime(&mut self) -> bool {
        let residues = &self.progress.residues;
        let product: BigUint = residues.iter().map(|&(_, prime)| BigUint::from(prime)).product();
        if residues
            .last()
            .is_some_and(|&(_, spare)| &product / spare > *self.bound)
        {
            return false;
        }
        let below = residues.last().map_or(MAX_MODULUS, |&(_, prime)| prime);
        let prime = primes_below(below).next().expect("there are primes enough");
        let share =
            |product: &BigUint| (product.bits() as f64 / (self.bound * MAX_MODULUS).bits() as f64).min(1.0);
        self.progress.modulus = Some(prime);
        self.progress.sums.fill(0);
        self.progress.waiting = vec![(self.pins.clone(), share(&product)..share(&(&product * prime)))];
        true
    }

    fn counts(&self) -> Vec<BigUint> {
        let UnitProgress { residues, sums, .. } = &self.progress;
        if residues.is_empty() {
            return sums.iter().copied().map(BigUint::from).collect();
        }
        let lift = |edges: usize| {
            let reduced =
                |(sums, prime): &(Vec<u128>, u64)| ((sums[edges] % u128::from(*prime)) as u64, *prime);
            chinese_remainder(residues.iter().map(reduced))
        };
        (0..sums.len()).map(lift).collect()
    }
}

#[cfg(test)]
mod tests {

    use super::super::first_cut;
    use super::super::plan::units_by_parity;
    use super::*;

    use crate::engine::frontier::Frontier;
    use crate::engine::frontier::bound::bound_on_paths;
    use crate::engine::{Job, Method};

    use crate::table::Question;

    /// Each step starts from the last one's checkpoint, under another plan. The king's total outgrows its words.
    #[test]
    fn a_unit_resumes_from_every_checkpoint_in_any_memory() {
        for (piece, board, least_room) in [("knight", "5x5", 2e4), ("king", "3x40", 1e8)] {
            let (prepared, mut cycles, cut) = first_cut(piece, board, false, false);
            cycles.thresholds.least_room = least_room;
            let board = board.parse().unwrap();
            let control = Control::default();
            let job = Job::new(Question::Total { board }, Method::Frontier);
            let whole = Frontier::Exact
                .split_graph(&prepared, job, u64::MAX, None, None)
                .unwrap();
            let expected = whole.finish(&whole.run(0, &control).unwrap()).unwrap();

            let mut reversed = cut.clone();
            reversed.orders[0].reverse();
            let plans = [(&cut, 0.0), (&cut, 0.0), (&reversed, 1e9)].map(|(cut, memory)| {
                Slicing::new(cycles.clone(), cut.clone(), units_by_parity(cut, 0), None, memory).unwrap()
            });

            let bound = bound_on_paths(&prepared.instance.graph, 0);
            let mut count = UnitCount::new(&plans[0], 0, Weights::PLAIN, &bound, None);
            let mut steps = 0;
            while count.step(&control).unwrap() {
                steps += 1;
                count = UnitCount::new(
                    &plans[steps % 3],
                    0,
                    Weights::PLAIN,
                    &bound,
                    Some(&count.checkpoint()),
                );
            }
            assert!(steps > 3, "{piece} was not cut");
            assert_eq!(count.progress.residues.is_empty(), piece == "knight");
            assert_eq!(expected.values()[0].1, &count.counts()[0] * 2_u8, "{piece}");
        }
    }

    #[test]
    fn overflow_is_expected_just_where_it_happens() {
        for (piece, board, closed, tours, overflows) in [
            ("wazir", "3x36", true, false, false),
            ("wazir", "2x89", false, false, false),
            ("wazir", "3x71", false, false, true),
            ("wazir", "5x41", false, true, false),
            ("king", "3x20", true, true, false),
            ("king", "3x40", true, true, true),
        ] {
            let (prepared, cycles, cut) = first_cut(piece, board, closed, tours);
            let bound = bound_on_paths(&prepared.instance.graph, 0);
            let is_expected = expected_runs(&cycles, &cut, None, &bound) > 1.0;

            let units = units_by_parity(&cut, 0);
            let plan = Slicing::new(cycles, cut, units, None, 1e9).unwrap();

            let mut count = UnitCount::new(&plan, 0, Weights::PLAIN, &bound, None);
            while count.step(&Control::default()).unwrap() {}
            let has_happened = !count.progress.residues.is_empty();
            assert_eq!([is_expected, has_happened], [overflows; 2], "{piece} on {board}");
        }
    }
}
