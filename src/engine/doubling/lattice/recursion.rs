//! The disjoint pairs of a stem.
//!
//! While a stem has symmetry, its children come from its folded lists. Once those are short or have no symmetry, the
//! shorter is unfolded, and the plain recursion of `doubling` goes on. Each image of the other would give the same sum.
//!
//! A list that would not fit in memory is listed a few blocks at a time, as many as a sample predicts will fit. A
//! block that goes alone has its child listed afresh.

use std::collections::BTreeMap;
use std::ops::Range;

use super::super::deal::{Children, deal};
use super::super::fields::Fields;
use super::super::list::{Entry, Halves, Reach, Weight};
use super::super::search::{Halt, Wanted};
use super::super::set::SquareSet;
use super::super::tally::tests_per_entry;
use super::ball::Ball;
use super::folding::{Folding, cut, gather, sort_into_blocks, unfold};
use super::listing::{self};
use super::stem::Stem;
use super::tally::{IS_SYMMETRIC, List, Slices, Tally};
use crate::engine::{Control, Order, Stopped};
use crate::graph::Point;

/// A run of blocks is aimed at this share of the longest list. If it is too long all the same, the next is so many
/// times shorter.
const AIMED_SHARE: f64 = 0.8;
const NARROWING: usize = 3;
/// The table that guides a listing doubles with each required square, so a stem with so many is not split.
const DEEPEST: usize = 10;
/// A sample has one half-walk in so many, or in a power of that. It is prime, so as not to keep time with the moves.
const STRIDE: u64 = 97;
/// A sample is kept while its stem is counted, so it may be only this part of a list.
const LISTS_PER_SAMPLE: usize = 8;
/// A run with fewer entries of the sample says little of the next.
const FEWEST_SAMPLED: usize = 100;

/// The children of each half, at one depth.
type Frame<const N: usize, T> = [Children<Fields<N>, <T as Tally>::Reach, <T as Tally>::Weight>; 2];

pub(super) struct Counter<'a, const N: usize, T: Tally> {
    ball: &'a Ball,
    which: Order,
    most_entries: usize,
    control: &'a Control<'a>,
    /// It has each sum times the order of the whole group, which spares dividing the folded lists.
    tally: T,
    landings: Vec<(T::Reach, T::Weight)>,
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
                .map(|at| (T::Reach::of(at), T::Weight::ending_on(at)))
                .collect(),
            frames: Vec::new(),
        }
    }

    /// Adds the children of some blocks and, if those start with the first, all the pairs.
    pub fn add_blocks(&mut self, stem: &Stem, blocks: Range<usize>) -> Result<(), Stopped> {
        let (mut sample, stride) = self.sample(stem, blocks.clone())?;
        // The last blocks go first. Earlier ones merge better, so what a run shows of this errs on the safe side.
        let mut entries_per_sampled = stride as f64;
        let mut open = blocks.clone();
        loop {
            let most_sampled = AIMED_SHARE * self.most_entries(stem, &open) as f64 / entries_per_sampled;
            let (run, sampled) = longest_run::<N, T>(stem, &mut sample, open, most_sampled);
            let listed = match run.len() {
                1 if sampled as f64 > most_sampled => Err(Halt::TooLong),
                // One long block is quicker to list as its child.
                1 if run.start > 0 && sampled >= FEWEST_SAMPLED && stem.required.len() < DEEPEST => {
                    Err(Halt::TooLong)
                }
                _ => self.lists(stem, run.clone()),
            };
            match listed {
                Ok(lists) => {
                    if sampled >= FEWEST_SAMPLED {
                        let longest = lists.iter().map(Vec::len).fold(sampled, usize::max);
                        entries_per_sampled = longest as f64 / sampled as f64;
                    }
                    self.add_folded(stem, lists, stem.group.len() as u64, run.clone())?;
                }
                Err(Halt::Stopped) => return Err(Stopped),
                Err(Halt::TooLong) if run.len() > 1 => {
                    open = run.end - run.len().div_ceil(NARROWING)..run.end;
                    continue;
                }
                Err(Halt::TooLong) => {
                    if run.start == 0 {
                        self.add_blocks(stem, 0..0)?;
                    }
                    if let Some(child) = stem.placed_child(self.ball, run.start, self.which) {
                        self.add_blocks(&child, 0..child.blocks())?;
                    }
                }
            }
            open = blocks.start..run.start;
            if open.is_empty() {
                return Ok(());
            }
        }
    }

    /// A list that cannot be split has no limit.
    fn most_entries(&self, stem: &Stem, blocks: &Range<usize>) -> usize {
        if blocks.is_empty() || stem.required.len() >= DEEPEST {
            usize::MAX >> 16
        } else {
            self.most_entries
        }
    }

    /// Each sum, after the reach of its boxes. One box stands for all those that a symmetry takes it to.
    pub fn into_sums(self) -> BTreeMap<Point, i128> {
        let turns = &self.ball.turns;
        let orders = Vec::from_iter(turns.chunk_by(|a, b| a.symmetry.axes == b.symmetry.axes));
        let mut sums = BTreeMap::new();
        for (reach, sum) in self.tally.into_sums() {
            let images = orders.iter().map(|turns| turns[0].symmetry.apply(reach).abs());
            *sums.entry(images.fold(reach, Ord::min)).or_default() += sum;
        }
        for sum in sums.values_mut() {
            assert!(*sum % turns.len() as i128 == 0, "{IS_SYMMETRIC}");
            *sum /= turns.len() as i128;
        }
        sums
    }

    /// Some of the longer half-walks of some blocks, and how many each stands for.
    fn sample(&self, stem: &Stem, blocks: Range<usize>) -> Result<(List<N, T>, u64), Stopped> {
        let mut stride = STRIDE;
        loop {
            match self.list(stem, blocks.clone(), 1, stride) {
                Ok(sample) => return Ok((sample, stride)),
                Err(Halt::Stopped) => return Err(Stopped),
                Err(Halt::TooLong) => stride *= STRIDE,
            }
        }
    }

    fn lists(&self, stem: &Stem, blocks: Range<usize>) -> Result<Halves<List<N, T>>, Halt> {
        let list = |half| self.list(stem, blocks.clone(), half, 1);
        let first = list(0)?;
        let second = match self.ball.twin {
            true => None,
            false if first.is_empty() => Some(Vec::new()),
            false => Some(list(1)?),
        };
        Ok(Halves { first, second })
    }

    fn list(&self, stem: &Stem, blocks: Range<usize>, half: usize, stride: u64) -> Result<List<N, T>, Halt> {
        let share = if stride > 1 { LISTS_PER_SAMPLE } else { 1 };
        let most_entries = self.most_entries(stem, &blocks).div_ceil(share);
        let wanted = Wanted {
            required: &stem.required,
            order: &stem.order,
            ranks: stem.ranks(blocks),
            most_entries,
            stride,
        };
        listing::list(self.ball, half, stem, wanted, &self.landings, self.control)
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
        let mut lengths = lists.both().map(Vec::len);
        lengths.sort_unstable();
        let [whole, folded] = [stem.group.len() * lengths[0], lengths[1]];
        let is_short = whole <= folded || whole * folded / (whole + folded) <= T::MOST_TESTS_PER_ENTRY;
        let plain_end = if blocks.start == 0 && is_short {
            stem.floor.min(blocks.end)
        } else {
            blocks.start
        };
        let mut by_rank = lists.map(|list| sort_into_blocks(stem, list, plain_end..blocks.end).into_iter());
        if blocks.start == 0 {
            let end = stem.ranks(0..plain_end).end;
            self.add_unfolded(stem, lists, scale, end)?;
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

    /// Adds the pairs that share no rank before `end`, from the stem's lists.
    fn add_unfolded(
        &mut self,
        stem: &Stem,
        mut lists: Halves<List<N, T>>,
        scale: u64,
        end: usize,
    ) -> Result<(), Stopped> {
        lists.iter_mut().for_each(|list| cut::<N, T>(stem, list, end));
        let coefficient = stem.coefficient * self.ball.turns.len() as i64;
        let mut unfold = |list| unfold::<N, T>(&mut self.folding, self.ball, stem, list, scale, end);
        if lists.second.is_none() && stem.group.len() == 1 {
            let whole = lists.into_map(unfold);
            return self.add_plain(whole.map(|list| &list[..]), end, coefficient);
        }
        let second = lists.second.unwrap_or_else(|| lists.first.clone());
        let mut halves = [lists.first, second];
        halves.sort_by_key(Vec::len);
        let [shorter, folded] = halves;
        let whole = unfold(shorter);
        let lists = Halves {
            first: &whole[..],
            second: Some(&folded[..]),
        };
        // `scale` is the order of a subgroup, so it goes into that of the whole group.
        self.add_plain(lists, end, coefficient / scale as i64 * stem.group.len() as i64)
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

/// The longest run that ends with some `blocks` and has at most so many entries of a sample, and how many it has.
/// It takes at least one block, and cuts the later ones out of the sample.
fn longest_run<const N: usize, T: Tally>(
    stem: &Stem,
    sample: &mut List<N, T>,
    blocks: Range<usize>,
    most_sampled: f64,
) -> (Range<usize>, usize) {
    let end = stem.ranks(blocks.clone()).end;
    cut::<N, T>(stem, sample, end);
    let mut by_last_rank = vec![0; end];
    for entry in sample.iter().filter(|entry| entry.set != Fields::EMPTY) {
        by_last_rank[entry.set.split_last().0] += 1;
    }
    let mut start = blocks.end;
    let mut sampled = 0;
    for block in blocks.clone().rev() {
        let own = by_last_rank[stem.ranks(block..block + 1)].iter().sum::<usize>();
        if start < blocks.end && (sampled + own) as f64 > most_sampled {
            break;
        }
        start = block;
        sampled += own;
    }
    (start..blocks.end, sampled)
}
