//! Drawing closed tours exactly uniformly, by way of cycle covers: sets of edges with two at every square.
//! A closed tour is a cover that is one cycle, so drawing covers until one is gives each tour the same chance.
//! On the chessboard about one cover in four is.
//!
//! A sweep for covers needs only the degrees on its frontier, and not who is joined to whom, so it has far
//! fewer states than one for tours. Each keeps the number of ways to reach it, and a draw goes backwards.

use super::sampler::sweep_for_drawing;
use super::sparse::{Step, Sweep};
use crate::engine::{Control, Stopped};
use crate::graph::{Instance, Square};
use crate::math::Random;

const MOST_STATES: u64 = 100_000_000;
const ORDER_SECONDS: f64 = 2.0;

/// States in rising order, each with its number of ways.
type CoverStates = Vec<(u64, u64)>;

fn one_edge(slot: usize) -> u64 {
    1 << (2 * slot)
}

fn degree(state: u64, slot: usize) -> usize {
    (state >> (2 * slot) & 3) as usize
}

/// The states with and without the edge between two slots. None if a number of ways overflows.
fn with_optional_edge(layer: &CoverStates, a: usize, b: usize) -> Option<CoverStates> {
    let mut merged = Vec::with_capacity(2 * layer.len());
    let mut without = layer.iter().copied().peekable();
    for &(state, mut ways) in layer {
        if degree(state, a) == 2 || degree(state, b) == 2 {
            continue;
        }
        // Adding the same number to every state keeps them in order.
        let with = state + one_edge(a) + one_edge(b);
        while let Some(lower) = without.next_if(|&(other, _)| other < with) {
            merged.push(lower);
        }
        if let Some((_, more)) = without.next_if(|&(other, _)| other == with) {
            ways = ways.checked_add(more)?;
        }
        merged.push((with, ways));
    }
    merged.extend(without);
    Some(merged)
}

/// The layer after a step. None if it takes more states than `room`, or a number of ways overflows.
fn after_step(before: &CoverStates, step: &Step, room: usize) -> Option<CoverStates> {
    let mut layer = before.clone();
    for &neighbour in &step.neighbours {
        // The next layer may be twice as long as this one.
        if 3 * layer.len() > room {
            return None;
        }
        layer = with_optional_edge(&layer, step.slot, neighbour)?;
    }
    let can_go_on = |state: u64| {
        let has_enough =
            |&(slot, neighbours_left): &(usize, usize)| degree(state, slot) + neighbours_left >= 2;
        degree(state, step.slot) == 2 && step.scarce.iter().all(has_enough)
    };
    let kept = layer.iter().filter(|&&(state, _)| can_go_on(state));
    let mut after: CoverStates = kept
        .map(|&(state, ways)| (state - 2 * one_edge(step.slot), ways))
        .collect();
    after.shrink_to_fit();
    Some(after)
}

pub(crate) struct Covers {
    sweep: Sweep,
    /// The states before each step.
    layers: Vec<CoverStates>,
    count: u64,
}

impl Covers {
    /// None if there is no cover, or the sweep has too many states or ways.
    pub fn new(instance: &Instance, memory: u64, control: &Control<'_>) -> Result<Option<Self>, Stopped> {
        let Some(sweep) = sweep_for_drawing(instance, instance.graph.len(), ORDER_SECONDS) else {
            return Ok(None);
        };
        let mut room = MOST_STATES.min(memory / 2 / size_of::<(u64, u64)>() as u64) as usize;
        let mut layers = Vec::new();
        let mut layer = vec![(0, 1)];
        for step in &sweep.steps {
            control.check()?;
            room = room.saturating_sub(layer.len());
            let Some(next) = after_step(&layer, step, room) else {
                return Ok(None);
            };
            layers.push(std::mem::replace(&mut layer, next));
        }
        Ok(layer.first().map(|&(_, count)| Self { sweep, layers, count }))
    }

    /// The edges of a cover.
    pub fn draw(&self, random: &mut Random) -> Vec<[Square; 2]> {
        let mut rank =
            u64::try_from(random.below_exactly(&self.count.into())).expect("it is below the count");
        let mut state = 0;
        let mut edges = Vec::new();
        for time in (0..self.layers.len()).rev() {
            let (before, slots) = self.undo(time, state, &mut rank);
            let square = self.sweep.order[time];
            edges.extend(
                slots
                    .iter()
                    .map(|&slot| [square, self.sweep.square_in(time, slot)]),
            );
            state = before;
        }
        edges
    }

    /// The state before a step that `rank` falls on, among the ways to reach `state`, and the slots that the
    /// step takes edges to. `rank` becomes one among the ways to reach that state.
    fn undo(&self, time: usize, state: u64, rank: &mut u64) -> (u64, Vec<usize>) {
        let step = &self.sweep.steps[time];
        let layer = &self.layers[time];
        let reached: Vec<usize> = step
            .neighbours
            .iter()
            .copied()
            .filter(|&slot| degree(state, slot) > 0)
            .collect();
        let mut choices = vec![Vec::new()];
        for (at, &first) in reached.iter().enumerate() {
            choices.push(vec![first]);
            choices.extend(reached[at + 1..].iter().map(|&second| vec![first, second]));
        }
        for slots in choices {
            let own_edges = (2 - slots.len() as u64) * one_edge(step.slot);
            let before = state - slots.iter().copied().map(one_edge).sum::<u64>() + own_edges;
            let found = layer.binary_search_by_key(&before, |&(state, _)| state);
            let ways = found.map_or(0, |at| layer[at].1);
            if *rank < ways {
                return (before, slots);
            }
            *rank -= ways;
        }
        unreachable!("the ways to a state are those to the states before it")
    }
}
