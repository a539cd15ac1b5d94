//! What finishing a square does to the states of a strip. Squares are finished column by column, each by
//! choosing its edges to later ones. A state holds the next few squares, the first of them in slot 0. The
//! strip has no far end: a walk belongs to the board of n columns if it uses no square beyond them.

use crate::engine::Unsupported;
use crate::engine::mates::{self, ANCHORED, FIRST_MATE, FULL, Outcome, UNUSED, is_open};
use crate::graph::Point;

/// A state packs five bits for each of these into 128, beside its stage.
pub(super) const MOST_SLOTS: usize = 24;
const CODE_BITS: usize = 5;
/// The stage of a state whose path or cycle is whole.
const WHOLE: u8 = u8::MAX;
/// The stage of a path that has ended in the far corner, so that its board can have no more columns.
/// Lower stages count the leading columns.
const CORNERED: u8 = u8::MAX - 1;

pub(super) fn too_wide() -> Unsupported {
    Unsupported(format!(
        "the frontier is wider than the limit of {MOST_SLOTS} squares"
    ))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum End {
    /// Along the strip and across it.
    At(Point),
    /// The last square of the last column.
    FarCorner,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Rules {
    pub(super) width: usize,
    /// Along the strip and across it.
    pub(super) moves: Vec<Point>,
    /// Whether the strip is a tube.
    pub(super) wraps: bool,
    pub(super) closed: bool,
    pub(super) tours: bool,
    pub(super) ends: Vec<End>,
    /// Whether a column's squares are finished in the second order.
    pub(super) interleaves: bool,
}

/// The finishing of one square of a column.
pub(super) struct Phase {
    rank: usize,
    /// The slots of its later neighbours, while it is in slot 0.
    neighbours: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct State {
    slots: [u8; MOST_SLOTS],
    stage: u8,
}

impl State {
    pub const START: Self = Self {
        slots: [UNUSED; MOST_SLOTS],
        stage: 0,
    };
    const CORNERED: Self = Self {
        stage: CORNERED,
        ..Self::START
    };

    /// Whether, at the end of a column, it is a whole path or cycle of the board that ends there.
    pub fn is_accepted(&self) -> bool {
        self.stage >= CORNERED && self.slots == Self::START.slots
    }

    /// The image under [`Rules::mirror`].
    pub fn mirrored(&self, mirror: &[usize]) -> Self {
        let mut image = *self;
        for (&code, &slot) in self.slots.iter().zip(mirror) {
            image.slots[slot] = match code.checked_sub(FIRST_MATE) {
                Some(mate) => FIRST_MATE + mirror[usize::from(mate)] as u8,
                None => code,
            };
        }
        image
    }

    /// Drops slot 0, which no other slot may name as its mate.
    fn shifted(&self) -> Self {
        let mut slots = Self::START.slots;
        for (new, &old) in slots.iter_mut().zip(&self.slots[1..]) {
            // It cannot wrap, and with no check the loop is done in vectors.
            *new = old.wrapping_sub(u8::from(old >= FIRST_MATE));
        }
        Self { slots, ..*self }
    }

    pub fn pack(&self) -> u128 {
        self.slots.iter().fold(self.stage.into(), |packed, &code| {
            packed << CODE_BITS | u128::from(code)
        })
    }

    pub fn unpack(packed: u128) -> Self {
        let code = |slot: usize| (packed >> (CODE_BITS * (MOST_SLOTS - 1 - slot))) as u8 & 31;
        Self {
            slots: std::array::from_fn(code),
            stage: (packed >> (CODE_BITS * MOST_SLOTS)) as u8,
        }
    }
}

impl Rules {
    /// The same rules on a narrower strip.
    pub(super) fn narrowed(&self, width: usize) -> Self {
        let moved = |&end: &End| match end {
            End::At(point) => End::At(Point::new(point.x, point.y.min(width as i32 - 1))),
            End::FarCorner => end,
        };
        Self {
            width,
            ends: self.ends.iter().map(moved).collect(),
            ..self.clone()
        }
    }

    /// The columns up to the last fixed end, which differ from all the later ones.
    pub(super) fn leading_columns(&self) -> usize {
        self.ends
            .iter()
            .map(|end| {
                if let End::At(point) = end {
                    point.x as usize + 1
                } else {
                    0
                }
            })
            .max()
            .unwrap_or(0)
    }

    /// The rank of each square of a column, in the order in which they are finished. The last rank comes
    /// last in either order, since it may be the far corner.
    fn ranks(&self) -> Vec<usize> {
        let mut ranks: Vec<usize> = (0..self.width).collect();
        if self.interleaves {
            ranks[..self.width - 1]
                .chunks_exact_mut(2)
                .for_each(|pair| pair.swap(0, 1));
        }
        ranks
    }

    pub(super) fn phases(&self) -> Result<Vec<Phase>, Unsupported> {
        let ranks = self.ranks();
        let width = self.width as i32;
        let phase = |position: usize| {
            let slot_of_neighbour = |step: &Point| {
                let across = ranks[position] as i32 + step.y;
                let across = if self.wraps {
                    across.rem_euclid(width)
                } else {
                    across
                };
                let other = ranks.iter().position(|&rank| rank as i32 == across)?;
                let offset = step.x * width + other as i32 - position as i32;
                (offset > 0).then_some(offset as usize)
            };
            let mut neighbours: Vec<usize> = self.moves.iter().filter_map(slot_of_neighbour).collect();
            neighbours.sort_unstable();
            neighbours.dedup();
            Phase {
                rank: ranks[position],
                neighbours,
            }
        };
        let phases: Vec<Phase> = (0..self.width).map(phase).collect();
        if phases
            .iter()
            .flat_map(|phase| &phase.neighbours)
            .any(|&slot| slot >= MOST_SLOTS)
        {
            return Err(too_wide());
        }
        if self.leading_columns() >= CORNERED.into() {
            return Err(Unsupported(format!(
                "a fixed end must be within the first {} columns",
                CORNERED - 1
            )));
        }
        Ok(phases)
    }

    /// If the strip looks the same from its other side: for each slot at the start of a column, the slot of
    /// its mirror image. A state then has as many ways to finish as its image, and one can stand for both.
    pub(super) fn mirror(&self) -> Option<Vec<usize>> {
        let has_image = |step: &Point| self.moves.contains(&Point::new(step.x, -step.y));
        let ranks = self.ranks();
        // Each order is its own inverse, so `ranks` also gives the position of a rank.
        let image = |slot: usize| slot - slot % self.width + ranks[self.width - 1 - ranks[slot % self.width]];
        let columns_reached = self.moves.iter().map(|step| step.x).max()? as usize;
        let slots = columns_reached * self.width;
        (self.ends.is_empty() && self.moves.iter().all(has_image) && slots <= MOST_SLOTS)
            .then(|| (0..slots).map(image).collect())
    }

    /// Whether the square that is finished at a stage is a fixed end.
    fn is_fixed_end(&self, stage: u8, rank: usize) -> bool {
        self.ends
            .contains(&End::At(Point::new(stage.into(), rank as i32)))
    }

    /// Whether a path may still place an end as it likes, before these phases of its column.
    fn has_free_end(&self, state: &State, phases: &[Phase]) -> bool {
        let is_to_come = |end: &&End| match **end {
            End::FarCorner => true,
            End::At(point) => {
                point.x > i32::from(state.stage)
                    || point.x == i32::from(state.stage)
                        && phases.iter().any(|phase| phase.rank as i32 == point.y)
            }
        };
        !self.closed && mates::free_ends(&state.slots) > self.ends.iter().filter(is_to_come).count()
    }

    /// Visits each state that the first of `phases`, the rest of a column, makes of this one.
    pub(super) fn moves(&self, phases: &[Phase], old: &State, mut visit: impl FnMut(State)) {
        let phase = &phases[0];
        let code = old.slots[0];
        let may_stay_unused = code == UNUSED && !self.tours;
        if old.stage >= CORNERED {
            if old.stage == WHOLE && (code == FULL || may_stay_unused) {
                visit(old.shifted());
            }
            return;
        }
        let is_last_of_column = phases.len() == 1;
        if is_last_of_column
            && code == ANCHORED
            && self.ends.contains(&End::FarCorner)
            && old.slots[1..].iter().all(|&code| code == UNUSED)
        {
            visit(State::CORNERED);
        }
        let mut old = *old;
        let is_fixed_end = self.is_fixed_end(old.stage, phase.rank);
        let may_end = is_fixed_end || self.has_free_end(&old, phases);
        if is_last_of_column && usize::from(old.stage) < self.leading_columns() {
            old.stage += 1;
        }
        let lacking_edges = match code {
            FULL => 0,
            UNUSED => 2,
            _ => 1,
        };
        let mut consider = |edges: &[usize]| {
            let is_end = edges.len() + 1 == lacking_edges;
            let is_allowed = if is_end {
                may_end
            } else {
                !is_fixed_end && (edges.len() == lacking_edges || edges.is_empty() && may_stay_unused)
            };
            if is_allowed && let Some(next) = self.finish(old, edges, is_end) {
                visit(next);
            }
        };
        consider(&[]);
        if lacking_edges == 0 {
            return;
        }
        let is_free = |slot: usize| old.slots[slot] != FULL;
        for (at, &first) in phase.neighbours.iter().enumerate() {
            if !is_free(first) {
                continue;
            }
            consider(&[first]);
            for &second in &phase.neighbours[at + 1..] {
                if lacking_edges == 2 && is_free(second) {
                    consider(&[first, second]);
                }
            }
        }
    }

    /// Gives the square in slot 0 its last edges, and drops it. None if that spoils the walk.
    fn finish(&self, mut state: State, edges: &[usize], is_end: bool) -> Option<State> {
        // Only the last change can complete a walk: before it, slot 0 still ends a fragment.
        let mut outcome = Outcome::Unfinished;
        for &slot in edges {
            outcome = mates::link(&mut state.slots, 0, slot);
        }
        if is_end {
            outcome = mates::end_at(&mut state.slots, 0);
        }
        if outcome != Outcome::Unfinished {
            let has_other_fragments = state.slots.iter().any(|&code| is_open(code));
            if has_other_fragments || (outcome == Outcome::Cycle) != self.closed {
                return None;
            }
            state.stage = WHOLE;
        }
        Some(state.shifted())
    }
}
