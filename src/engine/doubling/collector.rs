//! Gathering entries into a sorted, merged list. Equal entries mostly turn up close together, and a
//! small cache merges them; a sort merges the rest. Memory stays proportional to the merged list.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::list::{Entry, Reach, merge_runs};
use super::set::SquareSet;

const BATCH: usize = 64;

pub(super) struct Collector<S, R> {
    /// Direct-mapped; an entry of no weight is an empty slot.
    cache: Vec<Entry<S, R>>,
    /// The first `evictions` have left the cache, and are on their way to the list.
    evicted: [Entry<S, R>; BATCH],
    evictions: usize,
    list: Vec<Entry<S, R>>,
    /// The length at which the list is next merged.
    limit: usize,
}

impl<S: SquareSet, R: Reach> Collector<S, R> {
    const FIRST_LIMIT: usize = (200 << 20) / size_of::<Entry<S, R>>();

    /// A short term gets a small cache, which is quick to clear.
    pub fn new(seconds: f64) -> Self {
        let slots = ((seconds * 2e6) as usize).clamp(64, 1 << 13).next_power_of_two();
        let empty = Entry { reach: R::default(), set: S::EMPTY, weight: 0 };
        Self {
            cache: vec![empty; slots],
            evicted: [empty; BATCH],
            evictions: 0,
            list: Vec::new(),
            limit: Self::FIRST_LIMIT,
        }
    }

    #[inline(always)]
    pub fn add(&mut self, entry: Entry<S, R>) {
        let slot = FxBuildHasher.hash_one(entry.key()) as usize & (self.cache.len() - 1);
        let slot = &mut self.cache[slot];
        // Hits and misses are about equally likely, so both take the same path.
        let hit = (slot.reach == entry.reach) & (slot.set == entry.set);
        let kept = std::hint::select_unpredictable(hit, slot.weight, 0);
        self.evicted[self.evictions % BATCH] = *slot;
        self.evictions += usize::from(slot.weight != kept);
        *slot = Entry { weight: entry.weight + kept, ..entry };
        if self.evictions == BATCH {
            self.flush();
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        if self.list.len() + BATCH > self.limit {
            self.merge();
        }
        self.list.extend_from_slice(&self.evicted[..std::mem::take(&mut self.evictions)]);
    }

    fn merge(&mut self) {
        self.list.sort_unstable_by_key(|entry| std::cmp::Reverse(entry.key()));
        merge_runs(&mut self.list);
        self.limit = self.limit.max(2 * self.list.len());
    }

    /// Takes the list, and leaves the collector empty.
    pub fn finish(&mut self) -> Vec<Entry<S, R>> {
        self.flush();
        for slot in self.cache.iter_mut().filter(|slot| slot.weight != 0) {
            self.list.push(*slot);
            slot.weight = 0;
        }
        self.merge();
        self.list.shrink_to_fit();
        std::mem::take(&mut self.list)
    }
}
