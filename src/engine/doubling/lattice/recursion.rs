//! The disjoint pairs of a stem.
//!
//! While a stem has symmetry, its children come from its folded list. Once a list is short or has no symmetry, it is
//! unfolded, and the plain recursion of `doubling` goes on.
//!
//! A list that would not fit in memory is listed a few blocks at a time. A block that still does not fit has its child
//! listed afresh.

use std::ops::Range;

use super::super::deal::{Children, deal};
use super::super::list::{Entry, Halves, Reach};
use super::super::tally::tests_per_entry;
use super::ball::Ball;
use super::fields::Fields;
use super::folding::{Folding, gather, sort_into_blocks, unfold};
use super::listing::{self, Halt, Landing, Wanted};
use super::stem::Stem;
use super::tally::{List, Slices, Tally};
use crate::engine::{Control, Order, Stopped};

/// A run of blocks is aimed at this share of the longest list, and is at most so many times as wide as the last.
const AIMED_SHARE: f64 = 0.6;
const MOST_WIDENING: f64 = 3.0;

/// The children of each half, at one depth.
type Frame<const N: usize, T> = [Children<Fields<N>, <T as Tally>::Reach, <T as Tally>::Weight>; 2];

pub(super) struct Counter<'a, const N: usize, T: Tally> {
    ball: &'a Ball,
    which: Order,
    most_entries: usize,
    control: &'a Control<'a>,
    pub tally: T,
    landings: Vec<Landing<T>>,
    folding: Folding,
    frames: Vec<Frame<N, T>>,
}

impl<'a, const N: usize, T: Tally> Counter<'a, N, T> {
    pub fn new(ball: &'a Ball, which: Order, list_bytes: f64, control: &'a Control<'a>) -> Self {
        let squares = ball.graph.squares();
        Self {
            ball,
            which,
            most_entries: list_bytes as usize / size_of::<Entry<Fields<N>, T::Reach, T::Weight>>(),
            control,
            tally: T::new(squares.len()),
            folding: Folding::new(squares.len()),
            landings: squares
                .map(|square| ball.graph.point(square))
                .map(|at| (T::Reach::of(at), T::ending_on(at)))
                .collect(),
            frames: Vec::new(),
        }
    }

    /// Adds the children of some blocks and, if those start with the first, all the pairs.
    pub fn add_blocks(&mut self, stem: &Stem, blocks: Range<usize>) -> Result<(), Stopped> {
        let mut start = blocks.start;
        let mut width = blocks.len();
        loop {
            let end = blocks.end.min(start + width);
            let listed = match end - start {
                1 if start > 0 => Err(Halt::TooLong),
                _ => self.list(stem, start..end),
            };
            match listed {
                Ok(lists) => {
                    let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
                    self.add_folded(stem, lists, stem.group.len() as u64, start..end)?;
                    let widening =
                        (AIMED_SHARE * self.most_entries as f64 / longest as f64).min(MOST_WIDENING);
                    width = ((width as f64 * widening) as usize).max(1);
                    start = end;
                }
                Err(Halt::Stopped) => return Err(Stopped),
                Err(Halt::TooLong) if end - start > 1 => width = (end - start).div_ceil(4),
                Err(Halt::TooLong) => {
                    if start == 0 {
                        self.add_blocks(stem, 0..0)?;
                    }
                    if let Some(child) = stem.placed_child(self.ball, start, self.which) {
                        self.add_blocks(&child, 0..child.blocks())?;
                    }
                    start = end;
                    width = 1;
                }
            }
            if start == blocks.end {
                return Ok(());
            }
        }
    }

    fn list(&self, stem: &Stem, blocks: Range<usize>) -> Result<Halves<List<N, T>>, Halt> {
        let wanted = Wanted {
            stem,
            // With no blocks, there is nothing left to split.
            most_entries: if blocks.is_empty() {
                usize::MAX >> 16
            } else {
                self.most_entries
            },
            blocks,
        };
        let list = |half| listing::list::<N, T>(self.ball, half, &wanted, &self.landings, self.control);
        let first = list(0)?;
        let second = match self.ball.twin {
            true => None,
            false if first.is_empty() => Some(Vec::new()),
            false => Some(list(1)?),
        };
        Ok(Halves { first, second })
    }

    /// As `add_blocks`, from the stem's lists.
    fn add_folded(
        &mut self,
        stem: &Stem,
        lists: Halves<List<N, T>>,
        scale: u64,
        blocks: Range<usize>,
    ) -> Result<(), Stopped> {
        if lists.iter().any(Vec::is_empty) {
            return Ok(());
        }
        self.control.check()?;
        let is_short =
            stem.group.len() * tests_per_entry(lists.map(|list| &list[..])) <= T::MOST_TESTS_PER_ENTRY;
        let plain_end = if blocks.start == 0 && (is_short || stem.group.len() == 1) {
            stem.floor.min(blocks.end)
        } else {
            blocks.start
        };
        let mut by_rank = lists.map(|list| sort_into_blocks(stem, list, plain_end..blocks.end).into_iter());
        if blocks.start == 0 {
            let end = stem.ranks(0..plain_end).end;
            let whole =
                lists.into_map(|list| unfold::<N, T>(&mut self.folding, self.ball, stem, list, scale, end));
            self.add_plain(whole.map(|list| &list[..]), end, stem.coefficient)?;
        } else {
            drop(lists);
        }
        for block in plain_end..blocks.end {
            let ranks = stem.ranks(block..block + 1).len();
            let holding = by_rank.map_mut(|lists| Vec::from_iter(lists.take(ranks)));
            if holding
                .iter()
                .all(|lists| lists.iter().any(|list| !list.is_empty()))
                && let Some(mut child) = stem.child(self.ball, block)
            {
                let lists = gather::<N, T>(&mut self.folding, self.ball, stem, block, holding, &mut child);
                self.add_folded(&child, lists, scale, 0..child.blocks())?;
            }
        }
        Ok(())
    }

    /// Adds the disjoint pairs of whole lists, whose ranks are below `end`.
    fn add_plain(&mut self, lists: Slices<'_, N, T>, end: usize, coefficient: i64) -> Result<(), Stopped> {
        if lists.iter().any(|list| list.is_empty()) {
            return Ok(());
        }
        if end > 0 && tests_per_entry(lists) <= T::MOST_TESTS_PER_ENTRY {
            self.tally.add_disjoint_pairs(lists, coefficient);
            return Ok(());
        }
        self.control.check()?;
        self.tally.add_all_pairs(lists, coefficient);
        let mut frame = self.frames.pop().unwrap_or_default();
        for (list, children) in lists.iter().zip(&mut frame) {
            children.make_room(end);
            deal(list, 0, children);
        }
        for rank in 0..end {
            let [first, second] = frame
                .each_mut()
                .map(|children| children.by_rank.get_mut(rank).map(std::mem::take));
            let child = Halves {
                first: first.as_deref().unwrap_or_default(),
                second: lists.second.and(second.as_deref()),
            };
            self.add_plain(child, rank, -coefficient)?;
        }
        self.frames.push(frame);
        Ok(())
    }
}
