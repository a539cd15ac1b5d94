//! Carrying the states of one half across a step.
//!
//! A step changes the degrees of one square and its neighbours, so the patterns that agree on all
//! other squares form an independent group. Groups run in parallel and are freed as they finish,
//! which keeps about one layer in memory.

use std::cell::RefCell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use multiversion::multiversion;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::block::{self, Block, Overflow, States};
use super::cut::Cut;
use super::lengths;
use super::spares::Spares;
use super::step::{Pattern, Step};
use super::sum::{Addend, Adder};
use crate::engine::frontier::matching::Rewiring;
use crate::engine::frontier::places::{Places, members};
use crate::engine::{Control, Stopped};

pub(super) type Layer = Vec<(Pattern, Block)>;

/// What the weights mean.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weights {
    /// None for exact counts.
    pub modulus: Option<u64>,
    /// If lengths are told apart, the most edges that a path or cycle may have.
    pub most_edges: Option<usize>,
    /// What an unused square multiplies a weight by: 1, unless this is a pass.
    pub y: u16,
}

impl Weights {
    /// One exact count of all the cycles.
    pub const PLAIN: Self = Self {
        modulus: None,
        most_edges: None,
        y: 1,
    };
}

/// Why a sweep ended early.
#[derive(Clone, Copy, Debug)]
pub(super) enum Halt {
    Stopped,
    Overflow,
    /// The layer outgrew its memory.
    Full,
}

impl From<Stopped> for Halt {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<Overflow> for Halt {
    fn from(_: Overflow) -> Self {
        Self::Overflow
    }
}

/// The layer before any step: no edges, in one way.
pub(super) fn start(weights: Weights) -> Layer {
    let block = if weights.most_edges.is_some() {
        lengths::start()
    } else {
        block::start()
    };
    vec![(Pattern::default(), block)]
}

/// The memory of some blocks, with their places in two layers' lists.
pub(super) fn bytes(blocks: &[(Pattern, Block)]) -> isize {
    blocks
        .iter()
        .map(|(_, block)| 9 * block.len() + 3 * size_of::<(Pattern, Block)>())
        .sum::<usize>() as isize
}

/// Runs of blocks that are each a short task for a thread. Neighbours of one `group` stay together.
pub(super) fn chunks(
    mut blocks: &mut [(Pattern, Block)],
    group: impl Fn(Pattern) -> u64,
) -> Vec<&mut [(Pattern, Block)]> {
    const MOST_BLOCKS: usize = 512;
    const MOST_WORDS: usize = 1 << 15;
    let mut chunks = Vec::new();
    while !blocks.is_empty() {
        let mut words = 0;
        let mut len = 0;
        while len < blocks.len().min(MOST_BLOCKS) && words < MOST_WORDS {
            words += blocks[len].1.len();
            len += 1;
        }
        let last = group(blocks[len - 1].0);
        len += blocks[len..]
            .iter()
            .take_while(|&&(pattern, _)| group(pattern) == last)
            .count();
        chunks.extend(blocks.split_off_mut(..len));
    }
    chunks
}

/// The next layer. `room` is the memory that is free, and is kept up to date.
pub(super) fn advance(
    mut layer: Layer,
    step: &Step,
    cut: &Cut,
    weights: Weights,
    room: &AtomicIsize,
    control: &Control<'_>,
) -> Result<Layer, Halt> {
    /// The threads would wait for each other if each small group changed `room`.
    const UNRECORDED_BYTES: isize = 1 << 15;
    /// A group in hand needs its new blocks beside its old ones, and its working sums.
    const WORKING_BYTES_PER_BYTE: isize = 2;
    let group = |pattern: Pattern| pattern.without(step.touched()).key();
    layer.par_sort_unstable_by_key(|&(pattern, _)| group(pattern));
    let largest_block = layer.iter().map(|(_, block)| block.len()).max().unwrap_or(0);
    let advanced = chunks(&mut layer, group)
        .into_par_iter()
        .with_max_len(4)
        .map(|chunk| {
            thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
            SCRATCH.with_borrow_mut(|scratch| scratch.suit(largest_block));
            let mut next = Vec::new();
            // Reading from every block at once overlaps the waits for memory.
            let read = |any, (_, block): &(Pattern, Block)| any | block[0] | block[block.len() / 2];
            std::hint::black_box(chunk.iter().fold(0, read));
            let mut growth = 0;
            for old in chunk.chunk_by_mut(|a, b| group(a.0) == group(b.0)) {
                control.check()?;
                let freed = bytes(old);
                let working = WORKING_BYTES_PER_BYTE * freed;
                if working > UNRECORDED_BYTES {
                    take_room(room, working)?;
                    growth -= working;
                }
                let start = next.len();
                SCRATCH
                    .with_borrow_mut(|scratch| advance_group(old, step, cut, weights, scratch, &mut next))?;
                growth += bytes(&next[start..]) - freed;
                if growth.abs() > UNRECORDED_BYTES {
                    take_room(room, std::mem::take(&mut growth))?;
                }
            }
            take_room(room, growth)?;
            next.shrink_to_fit();
            Ok(next)
        });
    let advanced = advanced.collect::<Result<Vec<_>, Halt>>()?;
    layer.clear();
    layer.reserve_exact(advanced.iter().map(Vec::len).sum());
    advanced.into_iter().for_each(|blocks| layer.extend(blocks));
    Ok(layer)
}

fn take_room(room: &AtomicIsize, bytes: isize) -> Result<(), Halt> {
    if room.fetch_sub(bytes, Relaxed) < bytes {
        Err(Halt::Full)
    } else {
        Ok(())
    }
}

/// A way from an old block of a group to a new pattern.
#[derive(Clone, Copy)]
struct Choice {
    old: u32,
    /// The way to the same pattern that was found before this one, counting from 1.
    earlier: u32,
    link: Places,
    edges: u8,
    factor: u16,
}

#[derive(Default)]
struct Scratch {
    ways: Vec<Choice>,
    /// The last way to each new pattern, counting from 1. Emptying a map takes as long as the most that it has
    /// held, so there is one for each power of two in the size of a group.
    last_ways: [FxHashMap<Pattern, u32>; u32::BITS as usize],
    /// The old blocks that become new ones unchanged, each before its new pattern.
    kept: Vec<(u32, Pattern)>,
    adder: Adder,
    lengths_adder: lengths::Adder,
    spares: Spares,
    /// The words of the largest block in the layers that this has served.
    largest_block: usize,
}

impl Scratch {
    /// The adders grow to several times the largest block, and no room is counted for them. So what a
    /// layer of huge blocks needed is let go when much smaller ones come.
    fn suit(&mut self, largest_block: usize) {
        const HUGE_WORDS: usize = 1 << 19;
        const MUCH_SMALLER: usize = 8;
        if self.largest_block > HUGE_WORDS.max(MUCH_SMALLER * largest_block) {
            *self = Self::default();
        }
        self.largest_block = self.largest_block.max(largest_block);
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn advance_group(
    group: &mut [(Pattern, Block)],
    step: &Step,
    cut: &Cut,
    weights: Weights,
    scratch: &mut Scratch,
    next: &mut Layer,
) -> Result<(), Overflow> {
    let Scratch {
        ways,
        last_ways,
        kept,
        adder,
        lengths_adder,
        spares,
        ..
    } = scratch;
    let last_ways = &mut last_ways[group.len().ilog2() as usize];
    ways.clear();
    kept.clear();
    for (old, &(pattern, _)) in (0..).zip(&*group) {
        let mut offer = |new: Option<Pattern>, link, taken: Places, factor| {
            if let Some(new) = new.and_then(|new| step.admit(new)) {
                let edges = (taken & !step.hub).count_ones() as u8;
                let earlier = last_ways.insert(new, ways.len() as u32 + 1).unwrap_or(0);
                ways.push(Choice {
                    old,
                    earlier,
                    link,
                    edges,
                    factor,
                });
            }
        };
        let mut take = |taken: Places| {
            if let Some((new, link)) = step.take(pattern, taken) {
                offer(Some(new), link, taken, 1);
            }
        };
        take(0);
        let open = step.open_neighbours(pattern);
        for first in members(open) {
            take(first);
            if pattern.ones & step.square == 0 {
                members(open & (first - 1)).for_each(|second| take(first | second));
            }
        }
        offer(
            step.leave_unused(pattern).filter(|_| weights.y > 0),
            0,
            0,
            weights.y,
        );
    }
    let mut terms = Vec::with_capacity(16);
    let mut plain = Vec::with_capacity(16);
    for (pattern, last) in last_ways.drain() {
        if step.compared > 0 && cut.orbit_size(pattern.ones, step.compared).is_none() {
            continue;
        }
        terms.clear();
        let mut at = last;
        while at > 0 {
            let Choice {
                old,
                earlier,
                link,
                edges,
                factor,
            } = ways[at as usize - 1];
            let (old, block) = &group[old as usize];
            let rewiring = Rewiring::of_link(old.ones, link);
            terms.push(Addend {
                block: &block[..],
                points: old.points(),
                rewiring,
                edges: edges.into(),
                factor,
            });
            at = earlier;
        }
        let block = match weights
            .most_edges
            .map(|most| most.checked_sub(step.edges_to_come(pattern)))
        {
            None if matches!(terms[..], [term] if term.rewiring.keeps() && term.factor == 1) => {
                kept.push((ways[last as usize - 1].old, pattern));
                continue;
            }
            None => {
                plain.clear();
                plain.extend(terms.iter().map(|term| term.on(States::of(term.block))));
                adder.sum(&plain, pattern.points(), weights.modulus, spares)?
            }
            Some(Some(most)) => lengths_adder.sum(&terms, pattern.points(), most, weights.modulus, spares)?,
            Some(None) => continue,
        };
        if !block.is_empty() {
            next.push((pattern, block));
        }
    }
    // Nothing reads the old blocks any more, so the last pattern that keeps one can have it.
    kept.sort_unstable_by_key(|&(old, _)| old);
    for same in kept.chunk_by(|a, b| a.0 == b.0) {
        let block = std::mem::take(&mut group[same[0].0 as usize].1);
        let copies = same[1..]
            .iter()
            .map(|&(_, pattern)| (pattern, spares.copy_of(&block)));
        next.extend(copies);
        next.push((same[0].1, block));
    }
    for (_, block) in group {
        spares.give(std::mem::take(block));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Scratch;

    #[test]
    fn scratch_is_let_go_only_when_huge_blocks_give_way_to_small_ones() {
        let is_kept = |largest_blocks: [usize; 2]| {
            let mut scratch = Scratch::default();
            scratch.suit(largest_blocks[0]);
            scratch.ways.reserve(1);
            scratch.suit(largest_blocks[1]);
            scratch.ways.capacity() > 0
        };
        assert!(!is_kept([4_000_000, 1000]));
        assert!(is_kept([4_000_000, 2_000_000]));
        assert!(is_kept([100_000, 1]));
    }
}
