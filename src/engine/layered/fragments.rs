//! The fragments of a path on a frontier, with their directions.

use crate::engine::mates::{self, UNUSED};
use crate::math::ones;

/// Marks the code of a tail, in a state that is stored.
pub(super) const TAIL: u8 = 1 << 7;

/// A state in hand. Where no move is one-way, it has no tails.
#[derive(Clone, Copy)]
pub(super) struct Fragments<const SLOTS: usize> {
    pub slots: [u8; SLOTS],
    /// A bit for each slot that holds a tail.
    pub tails: u64,
}

impl<const SLOTS: usize> Fragments<SLOTS> {
    pub fn of(state: &[u8; SLOTS]) -> Self {
        Self {
            slots: state.map(|code| code & !TAIL),
            tails: bits(state, |code| code & TAIL != 0),
        }
    }

    pub fn state(self) -> [u8; SLOTS] {
        let mut state = self.slots;
        ones(self.tails).for_each(|slot| state[slot] |= TAIL);
        state
    }

    pub fn is_tail(&self, slot: usize) -> bool {
        self.tails >> slot & 1 != 0
    }

    /// The other ends that one may be joined to. `open` has all the ends, and `anchored` those whose fragments end the walk.
    #[inline(always)]
    pub fn partners<const DIRECTED: bool>(&self, slot: usize, open: u64, anchored: u64) -> u64 {
        let opposite = match (DIRECTED, self.is_tail(slot)) {
            (false, _) => !(1 << slot),
            (true, true) => !self.tails,
            (true, false) => self.tails,
        };
        // Joining the ends of one fragment finishes the walk, which only the last join may do.
        let own = mates::far_end(&self.slots, slot).map_or(anchored, |far| 1 << far);
        open & opposite & if open.count_ones() > 2 { !own } else { u64::MAX }
    }

    /// Gives the directions that a move from one slot to another will leave, before it is linked.
    pub fn direct(&mut self, from: usize, to: usize) {
        self.tails = self.tails & !(1 << to) | u64::from(self.slots[from] == UNUSED) << from;
    }
}

/// A bit for each slot whose code passes a test.
#[inline(always)]
pub(super) fn bits(slots: &[u8], test: impl Fn(u8) -> bool) -> u64 {
    slots
        .iter()
        .rfold(0, |bits, &code| bits << 1 | u64::from(test(code)))
}
