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

use super::block::{Adder, Block, Overflow, Term, plane_header};
use super::cut::Cut;
use super::lengths;
use super::step::{Pattern, Step};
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
    let block = if weights.most_edges.is_some() { lengths::start() } else { [plane_header(0, 1), 1].into() };
    vec![(Pattern::default(), block)]
}

/// The memory of some blocks, with their places in two layers' lists.
pub(super) fn bytes(blocks: &[(Pattern, Block)]) -> isize {
    blocks.iter().map(|(_, block)| 9 * block.len() + 3 * size_of::<(Pattern, Block)>()).sum::<usize>()
        as isize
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
    const BLOCKS_AT_ONCE: usize = 512;
    if step.is_idle() {
        return Ok(layer);
    }
    let group = |(pattern, _): &(Pattern, Block)| pattern.without(step.touched()).key();
    layer.par_sort_unstable_by_key(group);
    let (mut chunks, mut rest) = (Vec::new(), &mut layer[..]);
    while !rest.is_empty() {
        let last = group(&rest[BLOCKS_AT_ONCE.min(rest.len() - 1)]);
        let len = rest.partition_point(|entry| group(entry) <= last);
        chunks.extend(rest.split_off_mut(..len));
    }
    let advanced = chunks.into_par_iter().with_max_len(4).map(|chunk| {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        let mut next = Vec::new();
        for old in chunk.chunk_by_mut(|a, b| group(a) == group(b)) {
            control.check()?;
            let (freed, start) = (bytes(old), next.len());
            SCRATCH.with_borrow_mut(|scratch| advance_group(old, step, cut, weights, scratch, &mut next))?;
            old.iter_mut().for_each(|(_, block)| *block = Block::default());
            let growth = bytes(&next[start..]) - freed;
            if room.fetch_sub(growth, Relaxed) < growth {
                return Err(Halt::Full);
            }
        }
        next.shrink_to_fit();
        Ok(next)
    });
    let advanced = advanced.collect::<Result<Vec<_>, Halt>>()?;
    layer.clear();
    layer.reserve_exact(advanced.iter().map(Vec::len).sum());
    advanced.into_iter().for_each(|blocks| layer.extend(blocks));
    Ok(layer)
}

/// A way from an old block of a group to a new pattern.
#[derive(Clone, Copy)]
struct Way {
    old: u32,
    /// The way to the same pattern that was found before this one, counting from 1.
    earlier: u32,
    link: Places,
    edges: u8,
}

#[derive(Default)]
struct Scratch {
    ways: Vec<Way>,
    /// The last way to each new pattern, counting from 1.
    last_ways: FxHashMap<Pattern, u32>,
    adder: Adder,
    lengths_adder: lengths::Adder,
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn advance_group(
    group: &[(Pattern, Block)],
    step: &Step,
    cut: &Cut,
    weights: Weights,
    scratch: &mut Scratch,
    next: &mut Layer,
) -> Result<(), Overflow> {
    let Scratch { ways, last_ways, adder, lengths_adder } = scratch;
    ways.clear();
    // Reading from every block at once overlaps the waits for memory.
    std::hint::black_box(group.iter().fold(0, |any, (_, block)| any | block[0] | block[block.len() / 2]));
    for (old, &(pattern, _)) in (0..).zip(group) {
        let mut offer = |new: Option<Pattern>, link, taken: Places| {
            if let Some(new) = new.and_then(|new| step.admit(new)) {
                let edges = (taken & !step.hub).count_ones() as u8;
                let earlier = last_ways.insert(new, ways.len() as u32 + 1).unwrap_or(0);
                ways.push(Way { old, earlier, link, edges });
            }
        };
        let mut take = |taken: Places| {
            if let Some((new, link)) = step.take(pattern, taken) {
                offer(Some(new), link, taken);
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
        offer(step.leave_unused(pattern), 0, 0);
    }
    let mut terms = Vec::with_capacity(16);
    for (pattern, mut at) in last_ways.drain() {
        if step.compared > 0 && cut.orbit_size(pattern.ones, step.compared).is_none() {
            continue;
        }
        terms.clear();
        while at > 0 {
            let Way { old, earlier, link, edges } = ways[at as usize - 1];
            let (old, block) = &group[old as usize];
            let rewiring = Rewiring::of_link(old.ones, link);
            terms.push(Term { block, points: old.points(), rewiring, edges: edges.into() });
            at = earlier;
        }
        let block = match weights.most_edges.map(|most| most.checked_sub(step.edges_to_come(pattern))) {
            None => adder.sum(&mut terms, pattern.points(), weights.modulus)?,
            Some(Some(most)) => lengths_adder.sum(&terms, (pattern.points(), most), weights.modulus)?,
            Some(None) => continue,
        };
        if !block.is_empty() {
            next.push((pattern, block));
        }
    }
    Ok(())
}
