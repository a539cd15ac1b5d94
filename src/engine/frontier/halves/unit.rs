//! Counting one unit, as a list of the slices that are left of it.
//!
//! The next slice is counted if it fits the memory, and otherwise gives way to smaller ones. A unit that
//! has to be cut like this can take hours, so the list and the sum so far are offered as a checkpoint
//! after every step. They are true in any memory, since a slice that does not fit is just cut again.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::block::MAX_MODULUS;
use super::cut::{Degree, Pin, Site};
use super::layer::{Halt, Weights};
use super::meet::add;
use super::model::{ODD_SHARE, expected_runs};
use super::plan::Plan;
use super::schedule::Schedule;
use super::slice::{Part, Slice};
use crate::engine::{Control, Stopped};
use crate::graph::Square;
use crate::math::modular::{chinese_remainder, primes_below};

/// The room of a slice that has no site left to be cut at.
const UNLIMITED_BYTES: f64 = 1e18;

/// How far a unit has come. Journals hold it, so the meaning of its fields must not change.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Progress {
    /// The turns that the pins' moments refer to.
    orders: [Vec<Square>; 2],
    /// If the counts outgrew their words: the unit's sums modulo each prime that is finished.
    residues: Vec<(Vec<u128>, u64)>,
    /// That of the count in hand. None while it is exact.
    modulus: Option<u64>,
    /// The cycles of the finished slices, by their number of edges.
    sums: Vec<u128>,
    /// The slices that are left, the next one last.
    waiting: Vec<Part>,
}

/// A unit in hand.
pub(super) struct UnitCount<'a> {
    plan: Plan,
    pins: Vec<Pin>,
    weights: Weights,
    /// No count is larger.
    bound: &'a BigUint,
    progress: Progress,
}

impl<'a> UnitCount<'a> {
    /// Starts from a `checkpoint` of the same unit, if there is one that it can read.
    pub fn new(
        plan: &Plan,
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
        let progress = restored.unwrap_or_else(|| Progress {
            orders: plan.cut.orders.clone(),
            residues: Vec::new(),
            modulus: weights.modulus,
            sums: vec![0; weights.most_edges.unwrap_or(0) + 1],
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

    /// Counts a slice or as much of it as fits, and puts the rest back as smaller slices.
    fn take(&mut self, (pins, share): Part, control: &Control<'_>) -> Result<(), Halt> {
        if let Some(site) = self.plan.next_pin(&pins) {
            self.progress.waiting.extend(halve(&(pins, share), site));
            return Ok(());
        }
        let schedule = Schedule::new(&self.plan.cycles, &self.plan.cut);
        let weights = Weights {
            modulus: self.progress.modulus,
            ..self.weights
        };
        let mut slice = Slice::new(&schedule, &pins, weights, self.plan.room, control);
        let sums = match slice.count(&share) {
            Err(Halt::Full) => {
                let moment = slice.moment;
                let (mut sums, parts) = slice.remains(&share);
                match &parts[..] {
                    [part] => match self.plan.site_for(moment, part.0.iter().map(|pin| pin.0)) {
                        Some(site) => self.progress.waiting.extend(halve(part, site)),
                        None => {
                            let mut uncut = Slice::new(&schedule, &part.0, weights, UNLIMITED_BYTES, control);
                            sums = add(sums, uncut.count(&part.1)?)?;
                        }
                    },
                    // A part that had to share the memory may fit by itself.
                    _ => self.progress.waiting.extend(parts.into_iter().rev()),
                }
                sums
            }
            outcome => outcome?,
        };
        self.progress.sums = add(sums, self.progress.sums.clone())?;
        Ok(())
    }

    /// Starts the unit again modulo another prime, unless the product of those so far exceeds the bound.
    fn start_next_prime(&mut self) -> bool {
        let residues = &self.progress.residues;
        let product: BigUint = residues.iter().map(|&(_, prime)| BigUint::from(prime)).product();
        if !residues.is_empty() && product > *self.bound {
            return false;
        }
        let below = residues.last().map_or(MAX_MODULUS, |&(_, prime)| prime);
        let prime = primes_below(below).next().expect("there are primes enough");
        let share = |product: &BigUint| (product.bits() as f64 / self.bound.bits() as f64).min(1.0);
        self.progress.modulus = Some(prime);
        self.progress.sums.fill(0);
        self.progress.waiting = vec![(self.pins.clone(), share(&product)..share(&(&product * prime)))];
        true
    }

    fn counts(&self) -> Vec<BigUint> {
        let Progress { residues, sums, .. } = &self.progress;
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

/// The odd and the even slice of a site, each with its share of the progress. The even one is counted first.
fn halve((pins, share): &Part, site: Site) -> [Part; 2] {
    let middle = share.end - ODD_SHARE * (share.end - share.start);
    [
        (Degree::One, middle..share.end),
        (Degree::Even, share.start..middle),
    ]
    .map(|(degree, share)| ([pins, &[(site, degree)][..]].concat(), share))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::super::choice::choose;
    use super::super::cycles::Cycles;
    use super::*;
    use crate::board::{Piece, Problem};
    use crate::engine::frontier::bound::bound_on_paths;
    use crate::engine::frontier::split;
    use crate::engine::{Prepared, Thresholds};
    use crate::table::{Job, Method, Order, Question};

    /// Each step starts from the last one's checkpoint, under another plan. The king's total outgrows its words.
    #[test]
    fn a_unit_resumes_from_every_checkpoint_in_any_memory() {
        for (piece, board, least_room) in [("knight", "5x5", 2e4), ("king", "3x40", 1e8)] {
            let board = board.parse().unwrap();
            let instance = Problem::from(Piece::named(piece).unwrap())
                .instance(board)
                .unwrap();
            let thresholds = Thresholds {
                least_room,
                ..Thresholds::default()
            };
            let prepared = Prepared::new(instance, thresholds);
            let stop = AtomicBool::new(false);
            let control = Control::new(&stop);
            let job = Job::new(Question::Total { board }, Method::Frontier);
            let whole = split(&prepared, job, u64::MAX, None, None).unwrap();
            let expected = whole.finish(&whole.run(0, &control).unwrap()).unwrap();

            let cycles = Cycles::new(&prepared, false);
            let (cut, _) = choose(&prepared, &cycles, None, Order::First).unwrap();
            let mut reversed = cut.clone();
            reversed.orders[0].reverse();
            let plans = [(&cut, 0.0), (&cut, 0.0), (&reversed, 1e9)]
                .map(|(cut, memory)| Plan::new(cycles.clone(), cut.clone(), 0, None, memory).unwrap());
            let weights = Weights {
                modulus: None,
                most_edges: None,
                y: 1,
            };
            let bound = bound_on_paths(&prepared.instance.graph, 0);
            let mut count = UnitCount::new(&plans[0], 0, weights, &bound, None);
            let mut steps = 0;
            while count.step(&control).unwrap() {
                steps += 1;
                count = UnitCount::new(&plans[steps % 3], 0, weights, &bound, Some(&count.checkpoint()));
            }
            assert!(steps > 3, "{piece} was not cut");
            assert_eq!(count.progress.residues.is_empty(), piece == "knight");
            assert_eq!(expected.values()[0].1, &count.counts()[0] * 2_u8, "{piece}");
        }
    }
}
