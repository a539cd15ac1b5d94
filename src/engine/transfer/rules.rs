//! What adding a square does to the states of a strip. Squares are added column by column, each with
//! its edges to earlier ones. A state holds the last few squares, the newest in slot 0, and a square is
//! finished once it has no neighbour to come.

use crate::engine::Unsupported;
use crate::engine::mates::{self, ANCHORED, FIRST_MATE, FULL, Outcome, UNUSED, is_open};
use crate::graph::Point;

/// A state packs five bits for each of these into 128, beside its stage.
pub(super) const MOST_SLOTS: usize = 24;
const CODE_BITS: usize = 5;
/// The stage of a state whose path or cycle is whole. Other stages count the leading columns.
const WHOLE: u8 = u8::MAX;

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
    /// Whether a column's squares are added in the second order.
    pub(super) interleaves: bool,
}

/// The adding of one square of a column.
pub(super) struct Phase {
    rank: usize,
    /// The slots of its earlier neighbours, once it is in slot 0.
    neighbours: Vec<usize>,
    /// The slots of the squares that have no neighbour after this one.
    finished: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct State {
    slots: [u8; MOST_SLOTS],
    stage: u8,
}

impl State {
    /// Before the first column there is nothing to link to.
    pub const START: Self = Self {
        slots: [FULL; MOST_SLOTS],
        stage: 0,
    };
    const WHOLE: Self = Self {
        stage: WHOLE,
        ..Self::START
    };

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

    /// The rank of each square of a column, in the order in which they are added.
    fn ranks(&self) -> Vec<usize> {
        let mut ranks: Vec<usize> = (0..self.width).collect();
        if self.interleaves {
            ranks.chunks_exact_mut(2).for_each(|pair| pair.swap(0, 1));
        }
        ranks
    }

    pub(super) fn phases(&self) -> Result<Vec<Phase>, Unsupported> {
        let ranks = self.ranks();
        let width = self.width as i32;
        // How many squares later each neighbour of a column's square is added.
        let offsets = |position: usize| {
            let offset = |step: &Point| {
                let across = ranks[position] as i32 + step.y;
                let across = if self.wraps {
                    across.rem_euclid(width)
                } else {
                    across
                };
                let other = ranks.iter().position(|&rank| rank as i32 == across)?;
                Some(step.x * width + other as i32 - position as i32)
            };
            let mut offsets: Vec<i32> = self
                .moves
                .iter()
                .filter_map(offset)
                .filter(|&offset| offset != 0)
                .collect();
            offsets.sort_unstable();
            offsets.dedup();
            offsets
        };
        let mut phases: Vec<Phase> = (0..self.width)
            .map(|position| {
                let earlier = offsets(position).into_iter().filter(|&offset| offset < 0);
                Phase {
                    rank: ranks[position],
                    neighbours: earlier.map(|offset| offset.unsigned_abs() as usize).collect(),
                    finished: Vec::new(),
                }
            })
            .collect();
        for position in 0..self.width {
            // The last square of a column stays open to the end of it, in case it is the far corner.
            let is_corner = ranks[position] + 1 == self.width && self.ends.contains(&End::FarCorner);
            let least = if is_corner { self.width - position } else { 0 };
            let last = offsets(position)
                .last()
                .map_or(0, |&offset| offset.max(0) as usize)
                .max(least);
            if last >= MOST_SLOTS {
                return Err(too_wide());
            }
            phases[(position + last) % self.width].finished.push(last);
        }
        if self.leading_columns() >= WHOLE.into() {
            return Err(Unsupported(format!(
                "a fixed end must be within the first {} columns",
                WHOLE - 1
            )));
        }
        Ok(phases)
    }

    /// Whether the square that is added at a stage is a fixed end.
    fn is_fixed_end(&self, stage: u8, rank: usize) -> bool {
        self.ends
            .contains(&End::At(Point::new(stage.into(), rank as i32)))
    }

    /// How many ends a path may still place as it likes, once a phase has added its square.
    fn free_ends(&self, state: &State, later: &[Phase]) -> usize {
        let is_to_come = |end: &&End| match **end {
            End::FarCorner => true,
            End::At(point) => {
                point.x > i32::from(state.stage)
                    || point.x == i32::from(state.stage)
                        && later.iter().any(|phase| phase.rank as i32 == point.y)
            }
        };
        let anchored = state.slots.iter().filter(|&&code| code == ANCHORED).count();
        if self.closed {
            0
        } else {
            2_usize.saturating_sub(anchored + self.ends.iter().filter(is_to_come).count())
        }
    }

    /// Visits each state that the first of `phases`, the rest of a column, makes of this one.
    pub(super) fn moves(&self, phases: &[Phase], old: &State, mut visit: impl FnMut(State)) {
        let phase = &phases[0];
        if old.stage == WHOLE {
            if !self.tours {
                visit(*old);
            }
            return;
        }
        let mut state = *old;
        for slot in 1..MOST_SLOTS {
            let code = old.slots[slot - 1];
            state.slots[slot] = code + u8::from(code >= FIRST_MATE);
        }
        // A fixed end comes as a fragment that needs one edge.
        let is_fixed_end = self.is_fixed_end(old.stage, phase.rank);
        state.slots[0] = if is_fixed_end { ANCHORED } else { UNUSED };
        let mut take = |edges: &[usize]| {
            if let Some(next) = self.take(phases, state, edges) {
                visit(next);
            }
        };
        take(&[]);
        let is_free = |&&slot: &&usize| state.slots[slot] != FULL;
        for (at, &first) in phase
            .neighbours
            .iter()
            .enumerate()
            .filter(|(_, slot)| is_free(slot))
        {
            take(&[first]);
            for &second in phase.neighbours[at + 1..]
                .iter()
                .filter(|slot| !is_fixed_end && is_free(slot))
            {
                take(&[first, second]);
            }
        }
    }

    fn take(&self, phases: &[Phase], mut state: State, edges: &[usize]) -> Option<State> {
        let mut outcome = Outcome::Unfinished;
        for &slot in edges {
            if outcome != Outcome::Unfinished {
                return None;
            }
            outcome = mates::link(&mut state.slots, 0, slot);
        }
        for &slot in &phases[0].finished {
            match state.slots[slot] {
                FULL => {}
                UNUSED if self.tours => return None,
                UNUSED => state.slots[slot] = FULL,
                _ if outcome != Outcome::Unfinished || self.free_ends(&state, &phases[1..]) == 0 => {
                    return None;
                }
                _ => outcome = mates::end_at(&mut state.slots, slot),
            }
        }
        if outcome != Outcome::Unfinished {
            let is_spoilt = state
                .slots
                .iter()
                .any(|&code| is_open(code) || self.tours && code == UNUSED);
            return ((outcome == Outcome::Cycle) == self.closed && !is_spoilt).then_some(State::WHOLE);
        }
        if phases.len() == 1 && usize::from(state.stage) < self.leading_columns() {
            state.stage += 1;
        }
        Some(state)
    }

    /// Whether a state at the end of a column is a whole path or cycle, if the board ends there.
    pub(super) fn accepts(&self, state: &State) -> bool {
        if state.stage == WHOLE {
            return true;
        }
        let open: Vec<usize> = (0..MOST_SLOTS)
            .filter(|&slot| is_open(state.slots[slot]))
            .collect();
        let is_one_fragment = match open[..] {
            [_] => true,
            [first, _] => state.slots[first] != ANCHORED,
            _ => false,
        };
        let corner = self
            .ranks()
            .iter()
            .rev()
            .position(|&rank| rank + 1 == self.width)
            .expect("every rank is there");
        let fixed = self.ends.iter().filter(|&&end| end != End::FarCorner).count();
        is_one_fragment
            && !self.closed
            && !(self.tours && state.slots.contains(&UNUSED))
            && fixed + open.len() <= 2
            && (!self.ends.contains(&End::FarCorner) || open.contains(&corner))
    }

    /// The paths of one square that the states take for whole ones: a lone fixed end is a fragment.
    pub(super) fn has_lone_fragment(&self) -> bool {
        matches!(self.ends[..], [End::At(_)]) && !self.tours
    }
}
