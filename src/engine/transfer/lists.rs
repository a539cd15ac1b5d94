//! Numbers for states, and lists of those numbers. A wide strip has hundreds of millions of states, so both
//! spend as few bytes on one as they can.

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
            narrow(states.len() - 1)
        };
        *entry.or_insert_with(append).get()
    }
}

fn narrow(number: usize) -> u32 {
    u32::try_from(number).expect("listing ends before the numbers do")
}

/// For each state, a list of states.
#[derive(Clone)]
pub(super) struct Lists {
    starts: Vec<u32>,
    states: Vec<u32>,
}

impl Lists {
    pub fn new() -> Self {
        Self {
            starts: vec![0],
            states: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The lengths of all the lists together.
    pub fn total_len(&self) -> usize {
        self.states.len()
    }

    pub fn of(&self, state: usize) -> &[u32] {
        &self.states[self.starts[state] as usize..self.starts[state + 1] as usize]
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.states.extend(list);
        self.starts.push(narrow(self.states.len()));
    }

    /// For each of so many states, those whose lists have it.
    pub fn transposed(&self, len: usize) -> Self {
        let mut starts = vec![0; len + 1];
        for &state in &self.states {
            starts[state as usize + 1] += 1;
        }
        for at in 0..len {
            starts[at + 1] += starts[at];
        }
        let mut filled = starts.clone();
        let mut states = vec![0; self.states.len()];
        for source in 0..self.len() {
            for &target in self.of(source) {
                states[filled[target as usize] as usize] = source as u32;
                filled[target as usize] += 1;
            }
        }
        Self { starts, states }
    }
}
