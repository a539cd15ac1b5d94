//! Gathering entries into a sorted, merged list. Equal entries mostly turn up close together, and a
//! small cache merges them; a sort merges the rest. Memory stays proportional to the merged list.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::list::{Entry, Reach, Weight, merge_runs, sort_and_merge};
use super::set::SquareSet;

const BATCH: usize = 64;

pub(super) struct Collector<S, R, W = u64> {
    /// Direct-mapped; an entry of no weight is an empty slot.
    cache: Vec<Entry<S, R, W>>,
    /// The first `evictions` have left the cache, and are on their way to the list.
    evicted: [Entry<S, R, W>; BATCH],
    evictions: usize,
    list: Vec<Entry<S, R, W>>,
    /// What was merged before the list was begun.
    earlier: Vec<Entry<S, R, W>>,
    /// The length at which the list is next merged.
    limit: usize,
}

impl<S: SquareSet, R: Reach, W: Weight> Collector<S, R, W> {
    /// A short term gets a small cache, which is quick to clear.
    pub fn new(seconds: f64, first_merge_bytes: usize) -> Self {
        // On one board, equal entries lie further apart than in a row, and sorting costs the most.
        let most = if size_of::<R>() == 0 { 1 << 15 } else { 1 << 13 };
        let slots = ((seconds * 2e6) as usize).clamp(64, most).next_power_of_two();
        let empty = Entry {
            reach: R::default(),
            set: S::EMPTY,
            weight: W::ZERO,
        };
        Self {
            cache: vec![empty; slots],
            evicted: [empty; BATCH],
            evictions: 0,
            list: Vec::new(),
            earlier: Vec::new(),
            limit: first_merge_bytes / size_of::<Entry<S, R, W>>(),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, entry: Entry<S, R, W>) {
        // The low bits of this hash ignore a mask's first ranks; the top bits of a product ignore nothing.
        let hash = FxBuildHasher
            .hash_one(entry.key())
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = hash >> (self.cache.len() as u64 - 1).leading_zeros();
        let slot = &mut self.cache[slot as usize];
        // Hits and misses are about equally likely, so both take the same path.
        let hit = (slot.reach == entry.reach) & (slot.set == entry.set);
        let kept = std::hint::select_unpredictable(hit, slot.weight, W::ZERO);
        self.evicted[self.evictions % BATCH] = *slot;
        self.evictions += usize::from(slot.weight != kept);
        *slot = Entry {
            weight: entry.weight + kept,
            ..entry
        };
        if self.evictions == BATCH {
            self.flush();
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        if self.list.len() + BATCH > self.limit {
            self.merge();
        }
        self.list
            .extend_from_slice(&self.evicted[..std::mem::take(&mut self.evictions)]);
    }

    /// Sorts the list, and moves it in among the earlier entries.
    fn merge(&mut self) {
        sort_and_merge(&mut self.list);
        if self.earlier.is_empty() {
            std::mem::swap(&mut self.earlier, &mut self.list);
        } else {
            interleave(&mut self.earlier, &self.list);
            merge_runs(&mut self.earlier);
            self.list.clear();
        }
        self.limit = self.limit.max(self.earlier.len() / 2);
    }

    /// The list will have at least so many entries.
    pub fn merged_len(&self) -> usize {
        self.earlier.len()
    }

    /// Takes the list, and leaves the collector empty.
    pub fn finish(&mut self) -> Vec<Entry<S, R, W>> {
        self.flush();
        for slot in self.cache.iter_mut().filter(|slot| slot.weight != W::ZERO) {
            self.list.push(*slot);
            slot.weight = W::ZERO;
        }
        self.merge();
        self.earlier.shrink_to_fit();
        std::mem::take(&mut self.earlier)
    }
}

/// Merges one sorted list into another, from their ends, so that it needs no third.
fn interleave<S: SquareSet, R: Reach, W: Weight>(list: &mut Vec<Entry<S, R, W>>, more: &[Entry<S, R, W>]) {
    let mut own = list.len();
    let mut others = more.len();
    list.extend_from_slice(more);
    while own > 0 && others > 0 {
        let is_own = list[own - 1].key() < more[others - 1].key();
        list[own + others - 1] = *std::hint::select_unpredictable(is_own, &list[own - 1], &more[others - 1]);
        own -= usize::from(is_own);
        others -= usize::from(!is_own);
    }
    list[..others].copy_from_slice(&more[..others]);
}
