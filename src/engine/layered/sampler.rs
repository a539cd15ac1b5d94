//! Drawing walks exactly uniformly, from the states of the sparse sweep. Each state keeps the number of
//! ways to finish it, and a draw takes each move in proportion to the ways that it leaves.

use indexmap::IndexSet;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::sparse::Sweep;
use super::sweep_order;
use crate::engine::{Control, Order, Prepared, Stopped, Thresholds, frontier};
use crate::graph::{Instance, Square};
use crate::math::Random;

/// A state of `Covers` has two bits for the degree in each slot.
const SLOTS: usize = 32;
/// A state, its hash and index, and its number of ways.
const BYTES_PER_STATE: u64 = 160;
const ORDER_SECONDS: f64 = 1.0;

/// A frontier, and the length so far.
type State = ([u8; SLOTS], u16);

pub(crate) struct Sampler {
    sweep: Sweep,
    n: usize,
    /// The states before each step.
    layers: Vec<IndexSet<State, FxBuildHasher>>,
    ways: Vec<Vec<BigUint>>,
}

/// The sweep for the walks of `n` squares, unless its frontier is too wide.
pub(super) fn sweep_for_drawing(instance: &Instance, n: usize, order_seconds: f64) -> Option<Sweep> {
    frontier::check_sweepable(instance, SLOTS).ok()?;
    let prepared = Prepared::new(instance.clone(), Thresholds::default());
    let order = sweep_order::find(&prepared, Order::First, order_seconds);
    let sweep = Sweep::new(instance, order, n..=n, false).ok()?;
    (sweep.slots <= SLOTS).then_some(sweep)
}

impl Sampler {
    /// For the walks of `n` squares, two or more. None if the sweep has more states than `most_states`, or
    /// than fit in memory.
    pub fn new(
        instance: &Instance,
        n: usize,
        most_states: u64,
        memory: u64,
        control: &Control<'_>,
    ) -> Result<Option<Self>, Stopped> {
        let Some(sweep) = sweep_for_drawing(instance, n, ORDER_SECONDS) else {
            return Ok(None);
        };
        let (start, length) = sweep.start();
        let mut sampler = Self {
            sweep,
            n,
            layers: vec![IndexSet::from_iter([(start, length as u16)])],
            ways: Vec::new(),
        };
        let mut room = most_states.min(memory / 2 / BYTES_PER_STATE) as usize;
        let steps = instance.graph.len();
        for step in 0..steps {
            let mut next = IndexSet::default();
            for state in &sampler.layers[step] {
                control.check()?;
                sampler.moves(step, state, |to, _| next.extend(to));
                if next.len() > room {
                    return Ok(None);
                }
            }
            room -= next.len();
            sampler.layers.push(next);
        }
        sampler.ways = sampler
            .layers
            .iter()
            .map(|layer| vec![BigUint::ZERO; layer.len()])
            .collect();
        for step in (0..steps).rev() {
            for at in 0..sampler.layers[step].len() {
                control.check()?;
                let mut ways = BigUint::ZERO;
                sampler.moves(step, &sampler.layers[step][at], |to, _| {
                    ways += sampler.ways_after(step, to)
                });
                sampler.ways[step][at] = ways;
            }
        }
        Ok(Some(sampler))
    }

    /// Visits each next state, or none for a whole walk of the right length, with the slots that it links to.
    fn moves(&self, step: usize, state: &State, mut visit: impl FnMut(Option<State>, &[usize])) {
        self.sweep
            .moves(step, &state.0, state.1.into(), &mut |found, edges| {
                let length = state.1 + found.change.added;
                if found.to.is_some() || usize::from(length) == self.n {
                    visit(found.to.map(|slots| (slots, length)), edges);
                }
            });
    }

    fn ways_after(&self, step: usize, state: Option<State>) -> BigUint {
        let Some(state) = state else { return 1_u8.into() };
        self.ways[step + 1][self.layers[step + 1]
            .get_index_of(&state)
            .expect("every next state was listed")]
        .clone()
    }

    /// The edges of a path or a cycle, if there is any.
    pub fn draw(&self, random: &mut Random) -> Option<Vec<[Square; 2]>> {
        let total = Some(&self.ways[0][0]).filter(|total| **total != BigUint::ZERO)?;
        let mut rank = random.below_exactly(total);
        let mut edges = Vec::new();
        let mut state = Some(self.layers[0][0]);
        for (step, &square) in self.sweep.order.iter().enumerate() {
            let Some(current) = state else { break };
            let mut is_chosen = false;
            self.moves(step, &current, |to, slots| {
                if is_chosen {
                    return;
                }
                let ways = self.ways_after(step, to);
                is_chosen = rank < ways;
                if is_chosen {
                    edges.extend(
                        slots
                            .iter()
                            .map(|&slot| [square, self.sweep.square_in(step, slot)]),
                    );
                    state = to;
                } else {
                    rank -= ways;
                }
            });
        }
        Some(edges)
    }
}
