//! A frontier sweep that drops every state which cannot become a walk: one whose fragments are too far
//! apart to be joined within the length that is left, or whose squares lack the edges that they need.
//! So it suits short paths on wide graphs, and tours where most moves are forced.
//!
//! Each step removes a square, and chooses its edges to the squares that remain. The weights are by
//! the number of edges, plus one for a path, which makes the number of squares.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use super::extrapolation::{GrowthEnd, Outline};
use super::layers::{Move, Rules};
use super::sweep_order::{states_before_steps, states_of_short_walks};
use super::weight::Change;
use crate::engine::Unsupported;
use crate::engine::fitted::layered::{SECONDS_PER_SEARCHED_MOVE, SECONDS_PER_SLOT, TRY_SECONDS};
use crate::engine::mates::{self, ANCHORED, FULL, Outcome, UNUSED, is_open};
use crate::graph::{Graph, Instance, Square};

pub(super) const MOST_SLOTS: usize = 64;
/// A frontier whose states are still filling it is taken to be full after this multiple of the steps so far.
const FILLING: f64 = 1.5;
/// The states rise and fall along each line of squares, so their growth shows only in a long window.
const GROWTH_WINDOWS: usize = 5;

/// The removal of one square. A square keeps one slot of the state for as long as it is on the frontier.
pub(super) struct Step {
    pub slot: usize,
    is_fixed_end: bool,
    /// The slot of each neighbour that remains.
    pub neighbours: Vec<usize>,
    /// The square in each slot afterwards.
    frontier: Vec<Option<Square>>,
    /// The slots whose squares have fewer than two neighbours left, each with that number.
    pub scarce: Vec<(usize, usize)>,
    /// The fewest edges between each two slots, over the squares that remain.
    distances: OnceLock<Vec<u16>>,
}

pub(super) struct Sweep {
    graph: Arc<Graph>,
    pub order: Vec<Square>,
    /// The step that removes each square.
    times: Vec<usize>,
    pub steps: Vec<Step>,
    pub slots: usize,
    fixed_ends: usize,
    closed: bool,
    is_tour: bool,
    /// None if the lengths are not told apart.
    longest: Option<usize>,
}

/// A move, and the slots of the neighbours that it takes edges to.
pub(super) type Visit<'a, const SLOTS: usize> = dyn FnMut(Move<[u8; SLOTS]>, &[usize]) + 'a;

impl Sweep {
    pub fn new(
        instance: &Instance,
        order: Vec<Square>,
        lengths: RangeInclusive<usize>,
        is_total: bool,
    ) -> Result<Self, Unsupported> {
        let graph = Arc::clone(&instance.graph);
        let mut times = vec![0; graph.len()];
        for (time, &square) in order.iter().enumerate() {
            times[usize::from(square)] = time;
        }
        let mut neighbours_left: Vec<usize> = graph
            .squares()
            .map(|square| graph.successors[square].len())
            .collect();
        let mut frontier: Vec<Option<Square>> = instance.fixed_ends().map(Some).collect();
        let mut steps = Vec::new();
        for (time, &square) in order.iter().enumerate() {
            let slot = slot_of(&mut frontier, square);
            let mut neighbours = Vec::new();
            for &other in graph.successors[square]
                .iter()
                .filter(|&&other| times[usize::from(other)] > time)
            {
                neighbours_left[usize::from(other)] -= 1;
                neighbours.push(slot_of(&mut frontier, other));
            }
            if frontier.len() > MOST_SLOTS {
                return Err(Unsupported(format!(
                    "the frontier is wider than the limit of {MOST_SLOTS} squares"
                )));
            }
            frontier[slot] = None;
            let left = frontier
                .iter()
                .enumerate()
                .filter_map(|(slot, square)| Some((slot, neighbours_left[usize::from((*square)?)])));
            let scarce = left.filter(|&(_, left)| left < 2).collect();
            let is_fixed_end = instance.fixed_ends().any(|end| end == square);
            steps.push(Step {
                slot,
                is_fixed_end,
                neighbours,
                frontier: frontier.clone(),
                scarce,
                distances: OnceLock::new(),
            });
        }
        Ok(Self {
            slots: frontier.len(),
            fixed_ends: instance.fixed_ends().count(),
            closed: instance.closed,
            is_tour: !is_total && *lengths.start() == graph.len(),
            longest: (!is_total).then_some(*lengths.end()),
            graph,
            order,
            times,
            steps,
        })
    }

    /// The square that is in a slot after a step.
    pub fn square_in(&self, step: usize, slot: usize) -> Square {
        self.steps[step].frontier[slot].expect("a neighbour is on the frontier")
    }

    /// The most squares in a walk, if that is few enough to drop states by.
    fn short_limit(&self) -> Option<usize> {
        self.longest.filter(|&longest| longest < self.graph.len())
    }

    /// A distance of `longest` stands for any that is no less.
    fn distances(&self, time: usize, longest: usize) -> &[u16] {
        let step = &self.steps[time];
        step.distances.get_or_init(|| {
            let mut matrix = vec![longest as u16; self.slots * self.slots];
            for (from, source) in step.frontier.iter().enumerate() {
                let Some(source) = *source else { continue };
                let mut distances = vec![longest as u16; self.graph.len()];
                distances[usize::from(source)] = 0;
                let mut queue = std::collections::VecDeque::from([source]);
                while let Some(square) = queue.pop_front() {
                    let onward = distances[usize::from(square)] + 1;
                    for &other in &self.graph.successors[square] {
                        if self.times[usize::from(other)] > time && onward < distances[usize::from(other)] {
                            distances[usize::from(other)] = onward;
                            queue.push_back(other);
                        }
                    }
                }
                for (to, target) in step.frontier.iter().enumerate() {
                    if let Some(target) = *target {
                        matrix[from * self.slots + to] = distances[usize::from(target)];
                    }
                }
            }
            matrix
        })
    }

    /// A lower bound on the edges that join the fragments up. Give each open square a radius, so that
    /// no two that may be joined are nearer than their radii together. Then the joins are at least as long
    /// as all the radii, less those of the squares that become ends. Radii are kept doubled.
    fn fewest_more_edges(&self, time: usize, slots: &[u8], free_ends: usize, longest: usize) -> usize {
        let mut open = [0_u8; MOST_SLOTS];
        let mut count = 0;
        for (slot, &code) in slots.iter().enumerate() {
            open[count % MOST_SLOTS] = slot as u8;
            count += usize::from(is_open(code));
        }
        let open = &open[..count];
        let distances = self.distances(time, longest);
        let doubled_distance = |a: u8, b: u8| {
            let is_one_fragment = mates::far_end(slots, a.into()) == Some(b.into())
                || slots[usize::from(a)] == ANCHORED && slots[usize::from(b)] == ANCHORED;
            // Joining the ends of one fragment finishes the walk, which only the last join may do.
            if a == b || is_one_fragment && count > 2 {
                2 * longest as i32
            } else {
                2 * i32::from(distances[usize::from(a) * self.slots + usize::from(b)])
            }
        };
        let mut radii = [0_i32; MOST_SLOTS];
        for (radius, &a) in radii.iter_mut().zip(open) {
            *radius = open.iter().map(|&b| doubled_distance(a, b)).min().unwrap_or(0) / 2;
        }
        for (at, &a) in open.iter().enumerate() {
            radii[at] = open
                .iter()
                .zip(&radii)
                .map(|(&b, radius)| doubled_distance(a, b) - radius)
                .min()
                .unwrap_or(0);
        }
        let radii = &mut radii[..count];
        if free_ends > 0 {
            radii.sort_unstable();
        }
        (radii[..count.saturating_sub(free_ends)].iter().sum::<i32>() as usize).div_ceil(2)
    }

    /// Whether the squares with few neighbours left can get the edges that they need. Those that can get
    /// none are marked full, so that more states are equal.
    fn settle_scarce_squares(&self, step: &Step, slots: &mut [u8], free_ends: usize) -> bool {
        let mut ends_needed = 0;
        for &(slot, left) in &step.scarce {
            match slots[slot] {
                FULL => {}
                UNUSED if self.is_tour && left == 0 => return false,
                UNUSED if self.is_tour => ends_needed += 1,
                UNUSED if left == 0 || free_ends == 0 => slots[slot] = FULL,
                UNUSED => {}
                _ => ends_needed += usize::from(left == 0),
            }
        }
        ends_needed <= free_ends
    }

    fn free_ends(&self, slots: &[u8]) -> usize {
        if self.closed { 0 } else { mates::free_ends(slots) }
    }

    /// Visits the move that these edges of the removed square make, if it can lead to a walk.
    fn take<const SLOTS: usize>(
        &self,
        time: usize,
        mut slots: [u8; SLOTS],
        shortest: usize,
        edges: &[usize],
        visit: &mut Visit<'_, SLOTS>,
    ) {
        let step = &self.steps[time];
        let mut outcome = Outcome::Unfinished;
        for &neighbour in edges {
            if outcome != Outcome::Unfinished {
                return;
            }
            outcome = mates::link(&mut slots, step.slot, neighbour);
        }
        match slots[step.slot] {
            FULL => {}
            UNUSED if self.is_tour => return,
            UNUSED => {}
            _ if step.is_fixed_end || outcome != Outcome::Unfinished || self.free_ends(&slots) == 0 => return,
            _ => outcome = mates::end_at(&mut slots, step.slot),
        }
        slots[step.slot] = UNUSED;
        let added = if self.longest.is_some() { edges.len() } else { 0 };
        let mut longest = self.longest.unwrap_or(u16::MAX.into());
        let to = if outcome == Outcome::Unfinished {
            let free_ends = self.free_ends(&slots);
            if !self.settle_scarce_squares(step, &mut slots, free_ends) {
                return;
            }
            if let Some(limit) = self.short_limit() {
                longest = limit.saturating_sub(self.fewest_more_edges(time, &slots, free_ends, limit));
            }
            Some(slots)
        } else if (outcome == Outcome::Cycle) != self.closed || slots.iter().any(|&code| is_open(code)) {
            return;
        } else {
            None
        };
        if shortest + added <= longest {
            visit(
                Move {
                    to,
                    change: Change {
                        added: added as u16,
                        longest: longest as u16,
                        ways: 1,
                    },
                },
                edges,
            );
        }
    }

    /// Returns the number of choices of edges that it tried.
    pub fn moves<const SLOTS: usize>(
        &self,
        time: usize,
        slots: &[u8; SLOTS],
        shortest: usize,
        visit: &mut Visit<'_, SLOTS>,
    ) -> usize {
        let step = &self.steps[time];
        let mut tries = 1;
        self.take(time, *slots, shortest, &[], visit);
        if slots[step.slot] == FULL {
            return tries;
        }
        let is_free = |&&neighbour: &&usize| slots[neighbour] != FULL;
        for (at, &first) in step
            .neighbours
            .iter()
            .enumerate()
            .filter(|(_, first)| is_free(first))
        {
            self.take(time, *slots, shortest, &[first], visit);
            tries += 1;
            if slots[step.slot] == UNUSED {
                for &second in step.neighbours[at + 1..].iter().filter(is_free) {
                    self.take(time, *slots, shortest, &[first, second], visit);
                    tries += 1;
                }
            }
        }
        tries
    }

    /// The state before the first step, and its length. A fixed end is a fragment from the start.
    pub fn start<const SLOTS: usize>(&self) -> ([u8; SLOTS], usize) {
        let mut slots = [UNUSED; SLOTS];
        slots[..self.fixed_ends].fill(ANCHORED);
        // A total has all its lengths in one count, which stands in as the length 2.
        (
            slots,
            if self.longest.is_some() {
                usize::from(!self.closed)
            } else {
                2
            },
        )
    }
}

/// The slot of a square, which takes the first free one if it has none.
fn slot_of(frontier: &mut Vec<Option<Square>>, square: Square) -> usize {
    let position = |wanted| frontier.iter().position(|&held| held == wanted);
    let slot = position(Some(square))
        .or_else(|| position(None))
        .unwrap_or(frontier.len());
    frontier.resize(frontier.len().max(slot + 1), None);
    frontier[slot] = Some(square);
    slot
}

/// A sweep whose states have so many slots.
pub(super) struct Sparse<'a, const SLOTS: usize>(pub &'a Sweep);

impl<const SLOTS: usize> Rules for Sparse<'_, SLOTS> {
    type State = [u8; SLOTS];

    fn outline(&self) -> Outline {
        let limit = self.0.short_limit();
        let shape = states_before_steps(&self.0.graph, &self.0.order)
            .map(|states| limit.map_or(states, |longest| states_of_short_walks(states, longest)));
        Outline {
            shape: shape.collect(),
            windows: GROWTH_WINDOWS,
            growth_end: GrowthEnd::Relative(FILLING),
        }
    }

    fn starts(&self) -> (Vec<Self::State>, usize) {
        let (state, length) = self.0.start();
        (vec![state], length)
    }

    fn step_seconds(&self) -> f64 {
        let searched = self
            .0
            .short_limit()
            .map_or(0, |_| self.0.slots * self.0.graph.moves());
        2e-6 + SECONDS_PER_SEARCHED_MOVE * searched as f64
    }

    fn moves(
        &self,
        step: usize,
        state: &Self::State,
        shortest: usize,
        mut visit: impl FnMut(Move<Self::State>),
    ) -> f64 {
        let tries = self.0.moves(step, state, shortest, &mut |found, _| visit(found));
        let bounded_slots = self.0.short_limit().map_or(0, |_| self.0.slots);
        tries as f64 * (TRY_SECONDS + SECONDS_PER_SLOT * bounded_slots as f64)
    }
}
