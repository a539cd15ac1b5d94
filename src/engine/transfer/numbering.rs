//! Numbers for states. A wide strip has hundreds of millions, so each takes as few bytes as it can.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Numbers packed states in the order in which they are first seen.
#[derive(Clone, Default)]
pub(super) struct Numbering {
    states: Vec<u128>,
    numbers: HashTable<u32>,
}

impl Numbering {
    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn states(&self) -> &[u128] {
        &self.states
    }

    /// It is inlined so that the cache misses of one call overlap those of the next.
    #[inline(always)]
    pub fn number(&mut self, state: u128) -> u32 {
        let states = &mut self.states;
        let entry = self.numbers.entry(
            FxBuildHasher.hash_one(state),
            |&number| states[number as usize] == state,
            |&number| FxBuildHasher.hash_one(states[number as usize]),
        );
        let append = || {
            states.push(state);
            u32::try_from(states.len() - 1).expect("listing ends before the numbers do")
        };
        *entry.or_insert_with(append).get()
    }
}
