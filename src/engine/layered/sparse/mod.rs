//! A frontier sweep that drops every state which cannot become a walk: one whose fragments are too far
//! apart to be joined within the length that is left, or whose squares lack the edges that they need.
//! So it suits short paths on wide graphs, and tours where most moves are forced.
//!
//! Each step removes a square, and chooses its edges to the squares that remain. The weights are by
//! the number of edges, plus one for a path, which makes the number of squares.
//!
//! With one-way moves, each fragment has a direction: one end is its head, which a move must leave, and the other its
//! tail, which a move must enter. A state is then dropped too if a head cannot get to any tail.

mod joining;

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use super::extrapolation::{GrowthEnd, Outline};
use super::fragments::{Fragments, TAIL};
use super::layers::{Move, Rules};
use super::sweep_order::{states_before_steps, states_of_short_walks};
use super::weight::Change;
use crate::engine::Unsupported;
use crate::engine::fitted::layered::{SECONDS_PER_SEARCHED_MOVE, SECONDS_PER_SLOT, TRY_SECONDS};
use crate::engine::mates::{self, ANCHORED, FULL, Outcome, UNUSED, is_open};
use crate::graph::{Graph, Instance, Square};
use joining::Routes;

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
    /// A bit for each of those that a move leads to, and for each that one comes from.
    exits: u64,
    entries: u64,
    /// The square in each slot afterwards.
    frontier: Vec<Option<Square>>,
    /// The slots whose squares have fewer than two neighbours left, each with that number.
    pub scarce: Vec<(usize, usize)>,
    routes: OnceLock<Routes>,
}

pub(super) struct Sweep {
    graph: Arc<Graph>,
    /// The graph with each move taken both ways.
    two_way: Arc<Graph>,
    is_directed: bool,
    /// Whether the end is fixed, and so a tail in the last slot that is taken from the start.
    has_end: bool,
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
    /// The most squares in a walk, if the graph may have longer walks. Then states are dropped by it.
    short_limit: Option<usize>,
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
        let graph = Arc::clone(instance.two_way_graph());
        let moves = &instance.graph;
        let mut times = vec![0; graph.len()];
        for (time, &square) in order.iter().enumerate() {
            times[usize::from(square)] = time;
        }
        let mut neighbours_left: Vec<usize> = graph
            .squares()
            .map(|square| graph.successors[square].len())
            .collect();
        // The moves that are left to and from each square.
        let mut moves_left = Vec::from_iter(
            moves
                .squares()
                .map(|square| [&moves.predecessors, &moves.successors].map(|lists| lists[square].len())),
        );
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
            let [exits, entries] = [0, 1].map(|side| {
                let others = [&moves.successors, &moves.predecessors][side][square].iter();
                others
                    .filter(|&&other| times[usize::from(other)] > time)
                    .fold(0, |bits, &other| {
                        moves_left[usize::from(other)][side] -= 1;
                        bits | 1 << slot_of(&mut frontier, other)
                    })
            });
            // A walk cannot pass through a square that no move enters, or none leaves.
            let usable = |square: usize| {
                neighbours_left[square].min(if moves_left[square].contains(&0) { 1 } else { 2 })
            };
            let left = frontier
                .iter()
                .enumerate()
                .filter_map(|(slot, square)| Some((slot, usable((*square)?.into()))));
            let scarce = left.filter(|&(_, left)| left < 2).collect();
            let is_fixed_end = instance.fixed_ends().any(|end| end == square);
            steps.push(Step {
                slot,
                is_fixed_end,
                neighbours,
                exits,
                entries,
                frontier: frontier.clone(),
                scarce,
                routes: OnceLock::new(),
            });
        }
        Ok(Self {
            slots: frontier.len(),
            fixed_ends: instance.fixed_ends().count(),
            closed: instance.closed,
            is_tour: !is_total && *lengths.start() == graph.len(),
            longest: (!is_total).then_some(*lengths.end()),
            short_limit: Some(*lengths.end())
                .filter(|&longest| !is_total && (longest as u64) < instance.possible_lengths().longest),
            graph: Arc::clone(moves),
            two_way: graph,
            is_directed: !instance.is_reversible,
            has_end: instance.end.is_some(),
            order,
            times,
            steps,
        })
    }

    /// The square that is in a slot after a step.
    pub fn square_in(&self, step: usize, slot: usize) -> Square {
        self.steps[step].frontier[slot].expect("a neighbour is on the frontier")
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

    /// Whether the walk may end on a fragment's end. It has one start and one end, so where fragments have
    /// directions, a tail may not end it if a head already comes from its start.
    fn may_end_at<const SLOTS: usize, const DIRECTED: bool>(
        &self,
        fragments: &Fragments<SLOTS>,
        slot: usize,
    ) -> bool {
        let is_rival = |other: usize| {
            fragments.slots[other] == ANCHORED && fragments.is_tail(other) != fragments.is_tail(slot)
        };
        self.free_ends(&fragments.slots) > 0 && !(DIRECTED && (0..SLOTS).any(is_rival))
    }

    /// Visits the move that these edges of the removed square make, if it can lead to a walk. The first
    /// `entering` of them lead to that square.
    fn take<const SLOTS: usize, const DIRECTED: bool>(
        &self,
        time: usize,
        mut fragments: Fragments<SLOTS>,
        shortest: usize,
        (edges, entering): (&[usize], usize),
        visit: &mut Visit<'_, SLOTS>,
    ) {
        let step = &self.steps[time];
        let mut outcome = Outcome::Unfinished;
        for (at, &neighbour) in edges.iter().enumerate() {
            if outcome != Outcome::Unfinished {
                return;
            }
            if DIRECTED && at < entering {
                fragments.direct(neighbour, step.slot);
            } else if DIRECTED {
                fragments.direct(step.slot, neighbour);
            }
            outcome = mates::link(&mut fragments.slots, step.slot, neighbour);
        }
        match fragments.slots[step.slot] {
            FULL => {}
            UNUSED if self.is_tour => return,
            UNUSED => {}
            _ if step.is_fixed_end || outcome != Outcome::Unfinished => return,
            _ if !self.may_end_at::<SLOTS, DIRECTED>(&fragments, step.slot) => return,
            _ => outcome = mates::end_at(&mut fragments.slots, step.slot),
        }
        fragments.slots[step.slot] = UNUSED;
        fragments.tails &= !(1 << step.slot);
        let added = if self.longest.is_some() { edges.len() } else { 0 };
        let mut longest = self.longest.unwrap_or(u16::MAX.into());
        let to = if outcome == Outcome::Unfinished {
            let free_ends = self.free_ends(&fragments.slots);
            if !self.settle_scarce_squares(step, &mut fragments.slots, free_ends)
                || DIRECTED && !self.can_be_joined(time, &fragments)
            {
                return;
            }
            if let Some(limit) = self.short_limit {
                let needed = self.fewest_more_edges::<SLOTS, DIRECTED>(time, &fragments, free_ends, limit);
                longest = limit.saturating_sub(needed);
            }
            Some(if DIRECTED {
                fragments.state()
            } else {
                fragments.slots
            })
        } else if (outcome == Outcome::Cycle) != self.closed
            || fragments.slots.iter().any(|&code| is_open(code))
        {
            return;
        } else {
            None
        };
        if shortest + added <= longest {
            let change = Change {
                added: added as u16,
                longest: longest as u16,
                ways: 1,
            };
            visit(Move { to, change }, edges);
        }
    }

    /// Returns the number of choices of edges that it tried.
    pub fn moves<const SLOTS: usize>(
        &self,
        time: usize,
        state: &[u8; SLOTS],
        shortest: usize,
        visit: &mut Visit<'_, SLOTS>,
    ) -> usize {
        if self.is_directed {
            self.choose_edges::<SLOTS, true>(time, Fragments::of(state), shortest, visit)
        } else {
            self.choose_edges::<SLOTS, false>(
                time,
                Fragments {
                    slots: *state,
                    tails: 0,
                },
                shortest,
                visit,
            )
        }
    }

    fn choose_edges<const SLOTS: usize, const DIRECTED: bool>(
        &self,
        time: usize,
        fragments: Fragments<SLOTS>,
        shortest: usize,
        visit: &mut Visit<'_, SLOTS>,
    ) -> usize {
        let step = &self.steps[time];
        let slots = &fragments.slots;
        let mut tries = 0;
        let mut take = |edges: &[usize], entering: usize| {
            tries += 1;
            self.take::<SLOTS, DIRECTED>(time, fragments, shortest, (edges, entering), visit);
        };
        take(&[], 0);
        let may_leave = |slot: usize| slots[slot] != FULL && !(DIRECTED && fragments.is_tail(slot));
        let may_enter = |slot: usize| {
            slots[slot] == UNUSED || slots[slot] != FULL && (!DIRECTED || fragments.is_tail(slot))
        };
        let leads_to = |&&other: &&usize| may_enter(other) && (!DIRECTED || step.exits >> other & 1 != 0);
        for (at, &first) in step.neighbours.iter().enumerate() {
            if may_enter(step.slot) && may_leave(first) && (!DIRECTED || step.entries >> first & 1 != 0) {
                take(&[first], 1);
                if slots[step.slot] == UNUSED {
                    // With no directions, the two edges may come in one order only.
                    let seconds = step.neighbours[if DIRECTED { 0 } else { at }..]
                        .iter()
                        .filter(leads_to);
                    seconds
                        .filter(|&&second| second != first)
                        .for_each(|&second| take(&[first, second], 1));
                }
            }
            if DIRECTED && may_leave(step.slot) && leads_to(&&first) {
                take(&[first], 0);
            }
        }
        tries
    }

    /// The state before the first step, and its length. A fixed end is a fragment from the start.
    pub fn start<const SLOTS: usize>(&self) -> ([u8; SLOTS], usize) {
        let mut slots = [UNUSED; SLOTS];
        slots[..self.fixed_ends].fill(ANCHORED);
        if self.is_directed && self.has_end {
            slots[self.fixed_ends - 1] |= TAIL;
        }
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
        let limit = self.0.short_limit;
        let shape = states_before_steps(&self.0.two_way, &self.0.order)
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
        let has_routes = self.0.is_directed || self.0.short_limit.is_some();
        let searched = usize::from(has_routes) * self.0.slots * self.0.graph.moves();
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
        let bounded_slots = self.0.short_limit.map_or(0, |_| self.0.slots);
        tries as f64 * (TRY_SECONDS + SECONDS_PER_SLOT * bounded_slots as f64)
    }
}
