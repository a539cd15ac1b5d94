//! Numbering the new states of a sum. Each rank that occurs gets a slot, in rising order, so that the sums
//! lie close together and stay in the cache from one block to the next.

use super::ranks::{self, PIECED};
use super::sum::Addend;
use crate::engine::frontier::matching::matchings;

/// With more than this many ranks for each old state, sorting is quicker than a table.
const SORTING_SPARSENESS: usize = 64;
/// The flags in a word.
const BATCH: usize = 8;

#[derive(Default)]
pub(super) struct Slots {
    /// For each old state of each term: first its new rank, and then its slot.
    of_old_states: Vec<u32>,
    /// By slot.
    ranks: Vec<u32>,
    /// By rank: whether it occurs. All zero between sums.
    occurs: Vec<u8>,
    /// Only those of the ranks that occur mean anything.
    by_rank: Vec<u32>,
}

impl Slots {
    /// The slot of each old state, term after term. Dropped states have the one after the last.
    pub fn of_old_states(&self) -> &[u32] {
        &self.of_old_states
    }

    /// The rank in each slot.
    pub fn ranks(&self) -> &[u32] {
        &self.ranks
    }

    /// For terms that all lead to `points` points, each with its old ranks.
    #[inline(always)]
    pub fn assign<'a>(&mut self, terms: impl Iterator<Item = Addend<&'a [u32]>>, points: usize) {
        self.of_old_states.clear();
        for term in terms {
            let start = self.of_old_states.len();
            self.of_old_states.resize(start + term.block.len(), 0);
            let new_ranks = &mut self.of_old_states[start..];
            ranks::rewire(term.rewiring, term.points, term.block, !0, new_ranks);
        }
        let dropped = matchings(points);
        if dropped > SORTING_SPARSENESS * self.of_old_states.len() || points >= PIECED {
            self.assign_by_sorting(dropped);
        } else {
            self.list_by_table(dropped);
            self.assign_by_table(dropped);
        }
    }

    fn assign_by_sorting(&mut self, dropped: usize) {
        self.ranks.clone_from(&self.of_old_states);
        self.ranks.retain(|&rank| (rank as usize) < dropped);
        self.ranks.sort_unstable();
        self.ranks.dedup();
        for rank in &mut self.of_old_states {
            *rank = self.ranks.partition_point(|other| other < rank) as u32;
        }
    }

    /// Lists the ranks that occur, without a branch for each.
    #[inline(always)]
    fn list_by_table(&mut self, dropped: usize) {
        self.occurs.resize(self.occurs.len().max(dropped + BATCH), 0);
        let occurs = &mut self.occurs[..dropped + BATCH];
        let (batches, rest) = self.of_old_states.as_chunks::<BATCH>();
        for &batch in batches {
            batch.into_iter().for_each(|rank| occurs[rank as usize] = 1);
        }
        rest.iter().for_each(|&rank| occurs[rank as usize] = 1);
        occurs[dropped] = 0;
        self.ranks
            .resize(self.of_old_states.len().min(dropped) + BATCH, 0);
        let mut len = 0;
        for (at, flags) in (0..).step_by(BATCH).zip(occurs.as_chunks_mut::<BATCH>().0) {
            let flags = u64::from_le_bytes(std::mem::take(flags));
            let room = &mut self.ranks[len..len + BATCH];
            // Each byte of the product counts the flags up to its own.
            let counts = flags.wrapping_mul(0x0101_0101_0101_0101);
            if flags != 0 {
                for flag in 0..BATCH as u32 {
                    let flags_before = counts << u8::BITS >> (u8::BITS * flag);
                    room[flags_before as usize % BATCH] = at + flag;
                }
            }
            len += (counts >> 56) as usize;
        }
        self.ranks.truncate(len);
    }

    #[inline(always)]
    fn assign_by_table(&mut self, dropped: usize) {
        self.by_rank.resize(self.by_rank.len().max(dropped + 1), 0);
        let by_rank = &mut self.by_rank[..=dropped];
        // A load may wait for the addresses of all earlier stores, so ranks are read a batch at a time.
        let (batches, rest) = self.ranks.as_chunks::<BATCH>();
        let mut slot = 0;
        let mut give_slot = |rank: u32| {
            by_rank[rank as usize] = slot;
            slot += 1;
        };
        for &batch in batches {
            batch.into_iter().for_each(&mut give_slot);
        }
        rest.iter().copied().for_each(&mut give_slot);
        give_slot(dropped as u32);
        for rank in &mut self.of_old_states {
            *rank = by_rank[*rank as usize];
        }
    }
}
