//! Carrying weighted states from step to step, on all the threads, within limits on work and memory.
//!
//! The states of a step are expanded a batch at a time, and their moves merged into the next step's
//! table. If that table outgrows its share of the memory, it is carried to the end before the rest of
//! the batch's step goes on. That loses merges and never a count.

use std::hash::{BuildHasher, Hash};

use indexmap::IndexMap;
use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::extrapolation::Outline;
use super::weight::{Change, Weight};
use crate::engine::fitted::layered::{MOVE_SECONDS, WORD_SECONDS};
use crate::engine::{Control, Cost, Stopped};

/// A table is this many independent ones, by hash, so that threads can fill it.
const SHARDS: usize = 64;
/// A thread expands this many states at a time.
const TASK_STATES: usize = 256;
/// A batch aims at this many moves.
const BATCH_MOVES: f64 = 200_000.0;
/// A batch takes at most this share of a trial's allowance, so that the trial ends near it.
const BATCH_SHARE: f64 = 0.25;
/// A step's first batch allows for this many moves from each state, and the others for as many as it had.
const FIRST_MOVES_PER_STATE: f64 = 64.0;
/// An entry's hash and index, and the room that a growing table keeps spare.
const ENTRY_BYTES: usize = 20;
const SLACK: f64 = 1.5;
/// Extrapolating looks at every step, so progress is told only when the work has grown by this factor and these seconds.
const PROGRESS_STEP: f64 = 1.01;
const PROGRESS_SECONDS: f64 = 0.02;

/// Where a move leads. None is a whole walk.
pub(super) struct Move<S> {
    pub to: Option<S>,
    pub change: Change,
}

pub(super) trait Rules: Sync {
    type State: Copy + Eq + Hash + Send + Sync;

    /// It has a share for each step.
    fn outline(&self) -> Outline;

    /// The states before the first step, and the length that they have.
    fn starts(&self) -> (Vec<Self::State>, usize);

    /// The time that a step takes before its first state.
    fn step_seconds(&self) -> f64 {
        2e-6
    }

    /// Visits the moves of a state, whose least length so far is `shortest`. Returns the time that it
    /// takes to find them, with those that are dropped.
    fn moves(
        &self,
        step: usize,
        state: &Self::State,
        shortest: usize,
        visit: impl FnMut(Move<Self::State>),
    ) -> f64;
}

pub(super) struct Progress {
    /// The whole walks by their length, if the last step was reached.
    pub counts: Option<Vec<BigUint>>,
    /// The work of each step so far.
    step_seconds: Vec<f64>,
    /// How many steps are done, in the branch that was followed first.
    steps_done: usize,
    /// The work of the next step, scaled up from those of its states that were expanded.
    next_step_seconds: Option<f64>,
    outline: Outline,
    peak_bytes: f64,
}

impl Progress {
    /// The cost of the whole job.
    pub fn extrapolate(&self) -> Cost {
        let mut cost = Cost {
            seconds: self.step_seconds.iter().sum(),
            bytes: self.peak_bytes,
        };
        if self.counts.is_some() {
            return cost;
        }
        let mut known = self.step_seconds[..self.steps_done].to_vec();
        if let Some(next) = self.next_step_seconds {
            cost.seconds += (next - self.step_seconds[self.steps_done]).max(0.0);
            known.push(next);
        }
        cost.then(self.outline.rest(&known, self.peak_bytes))
    }
}

type Table<S> = IndexMap<S, Weight, FxBuildHasher>;

/// Some of the states before a step.
struct Layer<S> {
    step: usize,
    shards: Vec<Vec<(S, Weight)>>,
    states: usize,
    bytes: f64,
}

impl<S> Layer<S> {
    /// Up to so many states.
    fn take(&mut self, most: usize) -> Vec<(S, Weight)> {
        let mut batch = Vec::new();
        while let Some(shard) = self.shards.last_mut().filter(|_| batch.len() < most) {
            batch.extend(shard.drain(shard.len().saturating_sub(most - batch.len())..));
            self.shards.pop_if(|shard| shard.is_empty());
        }
        self.bytes *= 1.0 - batch.len() as f64 / self.states.max(1) as f64;
        self.states -= batch.len();
        batch
    }
}

/// The moves of some states.
struct Expansion<'a, S> {
    by_shard: Vec<Vec<(S, &'a Weight, Change)>>,
    whole_walks: Weight,
    moves: usize,
    seconds: f64,
}

fn expand<'a, R: Rules>(
    rules: &R,
    step: usize,
    states: &'a [(R::State, Weight)],
    shards: usize,
) -> Expansion<'a, R::State> {
    let mut expansion = Expansion {
        by_shard: vec![Vec::new(); shards],
        whole_walks: Weight::ZERO,
        moves: states.len(),
        seconds: 0.0,
    };
    for (state, weight) in states {
        let earlier_moves = expansion.moves;
        let finding_seconds = rules.moves(step, state, weight.shortest.into(), |Move { to, change }| {
            expansion.moves += 1;
            let Some(to) = to else {
                return expansion.whole_walks.add(weight, change);
            };
            // The table uses the ends of the hash, so the shard comes from all of it, mixed again.
            let mixed = FxBuildHasher.hash_one(to).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
            expansion.by_shard[mixed as usize & (shards - 1)].push((to, weight, change));
        });
        let merging_seconds = MOVE_SECONDS + WORD_SECONDS * weight.words() as f64;
        expansion.seconds += finding_seconds + merging_seconds * (1 + expansion.moves - earlier_moves) as f64;
    }
    expansion
}

/// Returns the bytes that the table's weights gained on the heap.
fn merge<S: Copy + Eq + Hash>(table: &mut Table<S>, shard: usize, expansions: &[Expansion<'_, S>]) -> usize {
    let mut gained = 0;
    for &(state, source, change) in expansions.iter().flat_map(|expansion| &expansion.by_shard[shard]) {
        let weight = table.entry(state).or_insert(Weight::ZERO);
        let before = weight.heap_bytes();
        weight.add(source, change);
        gained += weight.heap_bytes() - before;
    }
    gained
}

struct Carrier<'a, R> {
    rules: &'a R,
    allowance: Cost,
    control: &'a Control<'a>,
    whole_walks: Weight,
    progress: Progress,
    spent: f64,
    /// The work for each state of the last batch.
    seconds_per_state: f64,
}

impl<R: Rules> Carrier<'_, R> {
    /// The next layer, from as many of the states of this one as the room and the allowance permit.
    /// `held` is the memory of the other layers that wait.
    fn advance(&mut self, layer: &mut Layer<R::State>, held: f64) -> Result<Layer<R::State>, Stopped> {
        let entry_bytes = size_of::<(R::State, Weight)>() + ENTRY_BYTES;
        let shards = if layer.states > 4 * TASK_STATES { SHARDS } else { 1 };
        let mut tables: Vec<Table<R::State>> = vec![Table::default(); shards];
        let mut heap_bytes = 0;
        let mut bytes = 0.0;
        let mut moves_per_state = FIRST_MOVES_PER_STATE;
        let mut seconds = self.rules.step_seconds();
        while layer.states > 0 && self.spent <= self.allowance.seconds {
            self.control.check()?;
            let free = self.allowance.bytes - held - layer.bytes;
            if bytes > 0.0 && bytes > free / 2.0 {
                break;
            }
            let most_moves = BATCH_MOVES.min(free / 8.0 / entry_bytes as f64);
            let affordable_states = BATCH_SHARE * self.allowance.seconds / self.seconds_per_state;
            let most_states = (most_moves / moves_per_state).min(affordable_states);
            let batch = layer.take((most_states as usize).max(TASK_STATES / 8));
            let expansions: Vec<_> = batch
                .par_chunks(TASK_STATES)
                .map(|states| expand(self.rules, layer.step, states, shards))
                .collect();
            heap_bytes += tables
                .par_iter_mut()
                .enumerate()
                .map(|(shard, table)| merge(table, shard, &expansions))
                .sum::<usize>();
            let mut moves = 0;
            let mut batch_seconds = 0.0;
            for expansion in &expansions {
                self.whole_walks.add(
                    &expansion.whole_walks,
                    Change {
                        added: 0,
                        longest: u16::MAX,
                        ways: 1,
                    },
                );
                moves += expansion.moves;
                batch_seconds += expansion.seconds;
            }
            seconds += batch_seconds;
            self.seconds_per_state = batch_seconds / batch.len() as f64;
            moves_per_state = moves as f64 / batch.len() as f64;
            self.progress.step_seconds[layer.step] += seconds;
            self.spent += std::mem::take(&mut seconds);
            bytes = SLACK * (tables.iter().map(Table::len).sum::<usize>() * entry_bytes + heap_bytes) as f64;
            self.progress.peak_bytes = self.progress.peak_bytes.max(held + layer.bytes + bytes);
        }
        let states = tables.iter().map(Table::len).sum();
        let shards = tables
            .into_par_iter()
            .map(|table| table.into_iter().collect())
            .collect();
        Ok(Layer {
            step: layer.step + 1,
            shards,
            states,
            bytes: bytes / SLACK,
        })
    }
}

pub(super) fn carry<R: Rules>(
    rules: &R,
    allowance: Cost,
    control: &Control<'_>,
) -> Result<Progress, Stopped> {
    let outline = rules.outline();
    let steps = outline.shape.len();
    let progress = Progress {
        counts: None,
        step_seconds: vec![0.0; steps],
        steps_done: 0,
        next_step_seconds: None,
        outline,
        peak_bytes: 0.0,
    };
    let mut carrier = Carrier {
        rules,
        allowance,
        control,
        whole_walks: Weight::ZERO,
        progress,
        spent: 0.0,
        seconds_per_state: f64::INFINITY,
    };
    let (starts, length) = rules.starts();
    let first: Vec<_> = starts
        .into_iter()
        .map(|state| (state, Weight::one_of_length(length)))
        .collect();
    let mut waiting = vec![Layer {
        step: 0,
        states: first.len(),
        shards: vec![first],
        bytes: 0.0,
    }];
    let mut reported = 0.0;
    while let Some(mut layer) = waiting.pop() {
        if layer.states == 0 || layer.step == steps {
            continue;
        }
        if carrier.spent > allowance.seconds {
            return Ok(carrier.progress);
        }
        let states = layer.states;
        let next = carrier.advance(&mut layer, waiting.iter().map(|layer| layer.bytes).sum())?;
        if layer.states > 0 {
            if waiting.is_empty() {
                let expanded = (states - layer.states) as f64 / states as f64;
                let seconds = carrier.progress.step_seconds[layer.step] / expanded;
                carrier.progress.next_step_seconds.get_or_insert(seconds);
            }
            waiting.push(layer);
        } else if waiting.is_empty() {
            carrier.progress.steps_done = next.step;
            carrier.progress.next_step_seconds = None;
            if carrier.spent > PROGRESS_STEP * reported + PROGRESS_SECONDS {
                reported = carrier.spent;
                control.set_fraction(reported / carrier.progress.extrapolate().seconds);
            }
        }
        waiting.push(next);
    }
    Ok(Progress {
        counts: Some(carrier.whole_walks.counts()),
        ..carrier.progress
    })
}
