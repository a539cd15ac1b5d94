//! Disjoint pairs from two weighted lists of sets.
//!
//! A pair that collides has exactly one first common square e. So
//!
//! ```text
//! D(A, B) = all pairs of A and B - sum over e of D(A_e, B_e)
//! ```
//!
//! where A_e holds the entries of A that contain e, cut down to the squares before e. Stopping the
//! sum short gives the same identity with "all pairs" replaced by D of the lists cut down to the
//! squares left out. That lets the first 64 squares of any node be handled as bit masks. Short
//! lists of masks go to the tally, which tests their pairs directly.

use std::ops::Range;

use super::deal::{Children, deal, deal_masks};
use super::fields::Fields;
use super::frame::Frame;
use super::list::{Entry, Halves, Lists, Reach, cut_and_merge};
use super::promotion::Promotion;
use super::set::{DoubleMask, Mask, Packed, SquareSet};
use super::stem::Mirror;
use super::tally::Tally;
use crate::engine::{Control, Stopped};

/// Longer lists are dealt in several rounds, so that their children need not be held all at once.
const ROUNDS: usize = 8;
/// A promotion pays in lists that are so many times shorter than those.
const PROMOTED_SOONER: usize = 64;
/// A child's room is freed after use unless it is so many times smaller than those.
const FREED_SOONER: usize = 16;

pub(super) struct Counter<'a, T: Tally> {
    pub tally: T,
    long_list_bytes: usize,
    control: &'a Control<'a>,
    /// Room for a list in its promoted order, while it is dealt.
    promoted: Vec<Entry<Mask, T::Reach>>,
    mask_frames: Vec<Frame<Mask, T::Reach>>,
}

/// A form of set that the recursion can descend through.
pub(super) trait Nested: SquareSet {
    fn deal<R: Reach>(list: &[Entry<Self, R>], floor: usize, children: &mut Children<Self, R>) {
        deal(list, floor, children);
    }

    /// See [`Frame::cut_to_masks`].
    fn cut_to_masks<R: Reach>(frame: &mut Frame<Self, R>, lists: Lists<'_, Self, R>, end: usize) -> usize {
        frame.cut_to_masks(lists, end)
    }

    /// Adds `factor` times the disjoint pairs of lists whose ranks are all below `end`.
    fn disjoint<T: Tally>(
        counter: &mut Counter<'_, T>,
        lists: Lists<'_, Self, T::Reach>,
        end: usize,
        factor: i32,
        frames: &mut Vec<Frame<Self, T::Reach>>,
    ) -> Result<(), Stopped> {
        counter.sparse_node(lists, end, factor, frames)
    }
}

impl Nested for Mask {
    fn deal<R: Reach>(list: &[Entry<Self, R>], floor: usize, children: &mut Children<Self, R>) {
        deal_masks(list, u64::MAX, floor, children);
    }

    fn disjoint<T: Tally>(
        counter: &mut Counter<'_, T>,
        lists: Lists<'_, Self, T::Reach>,
        _: usize,
        factor: i32,
        _: &mut Vec<Frame<Self, T::Reach>>,
    ) -> Result<(), Stopped> {
        counter.mask_node(lists, factor)
    }
}

impl Nested for DoubleMask {
    fn cut_to_masks<R: Reach>(frame: &mut Frame<Self, R>, lists: Lists<'_, Self, R>, _: usize) -> usize {
        frame.cut_to_first_words(lists)
    }
}

impl Nested for Packed {}

impl Nested for Fields<8> {}

impl<'a, T: Tally> Counter<'a, T> {
    pub fn new(tally: T, long_list_bytes: usize, control: &'a Control<'a>) -> Self {
        Self {
            long_list_bytes,
            tally,
            control,
            promoted: Vec::new(),
            mask_frames: Vec::new(),
        }
    }

    /// Adds the part of D(A, B) that belongs to `ranks`: their children, and with rank 0 all pairs.
    /// `turn_to` is told each rank before its part is added.
    pub fn term<S: Nested>(
        &mut self,
        mut lists: Halves<Vec<Entry<S, T::Reach>>>,
        ranks: Range<usize>,
        mirror: &[Mirror],
        mut turn_to: impl FnMut(usize, &mut T),
    ) -> Result<(), Stopped> {
        if lists.iter().any(Vec::is_empty) {
            return Ok(());
        }
        let twin = lists.second.is_none();
        if ranks.start == 0 {
            turn_to(0, &mut self.tally);
            self.tally.all_pairs(lists.map(|list| &list[..]), 1);
        }
        let mut frame = Frame::default();
        let mut frames = Vec::new();
        let mut end = ranks.end;
        while end > ranks.start {
            let long = lists.iter().map(|list| size_of_val(&list[..])).sum::<usize>() > self.long_list_bytes;
            let start = if long {
                round_start(lists.map(|list| &list[..]), ranks.start..end)
            } else {
                ranks.start
            };
            frame.deal(lists.map(|list| &list[..]), end, |list, children| {
                S::deal(list, start, children)
            });
            // What later rounds do not need is freed before the children take memory of their own.
            for list in lists.iter_mut() {
                list.truncate(if start > ranks.start { list.len() } else { 0 });
                cut_and_merge(list, |set| set.before(start));
                list.shrink_to_fit();
            }
            for (rank, part) in (start..).zip(&mirror[start..end]) {
                turn_to(rank, &mut self.tally);
                let (end, factor) = match part {
                    Mirror::Fixed => (rank, -1),
                    Mirror::Leader => (rank, -2),
                    Mirror::Follower => {
                        // Its pairs are the leader's, counted above, less those that have both squares.
                        for children in &mut frame.children {
                            children.by_rank[rank].retain_mut(|entry| {
                                let whole = entry.set;
                                entry.set = whole.before(rank - 1);
                                entry.set != whole
                            });
                        }
                        (rank - 1, 1)
                    }
                };
                S::disjoint(self, frame.child(rank, twin), end, factor, &mut frames)?;
                frame.clear(rank, 0);
            }
            end = start;
        }
        // Each term fills other ranks, so buffers that were kept would add up to far more than any one term needs.
        self.mask_frames.clear();
        self.promoted = Vec::new();
        Ok(())
    }

    fn mask_node(&mut self, lists: Lists<'_, Mask, T::Reach>, factor: i32) -> Result<(), Stopped> {
        self.control.check()?;
        let squares = lists.map(|list| {
            list.iter()
                .fold((0, !0), |(any, all), e| (any | e.set.0, all & e.set.0))
        });
        let [&(any_first, all_first), &(any_second, all_second)] = squares.both();
        if all_first & all_second != 0 || lists.iter().any(|list| list.is_empty()) {
            return Ok(());
        }
        let shared = any_first & any_second;
        if shared != 0 && self.tally.disjoint_pairs(lists, shared, factor) {
            return Ok(());
        }
        self.tally.all_pairs(lists, factor);
        let mut frame = self.mask_frames.pop().unwrap_or_default();
        let is_long = lists.iter().map(|&list| size_of_val(list)).sum::<usize>()
            > self.long_list_bytes / PROMOTED_SOONER;
        let promotion = is_long.then(|| Promotion::of(lists, shared)).flatten();
        let shared = promotion.as_ref().map_or(shared, |promotion| promotion.shared);
        frame.deal(lists, 64, |list, children| {
            let list = match &promotion {
                Some(promotion) => promotion.apply(list, &mut self.promoted),
                None => list,
            };
            deal_masks(list, shared, 0, children);
        });
        for rank in Mask(shared).ranks() {
            self.mask_node(frame.child(rank, lists.second.is_none()), -factor)?;
            frame.clear(rank, self.long_list_bytes / FREED_SOONER);
        }
        self.mask_frames.push(frame);
        Ok(())
    }

    fn sparse_node<S: Nested>(
        &mut self,
        lists: Lists<'_, S, T::Reach>,
        end: usize,
        factor: i32,
        frames: &mut Vec<Frame<S, T::Reach>>,
    ) -> Result<(), Stopped> {
        if lists.iter().any(|list| list.is_empty()) {
            return Ok(());
        }
        let twin = lists.second.is_none();
        let mut frame = frames.pop().unwrap_or_default();
        let floor = S::cut_to_masks(&mut frame, lists, end);
        let [first, second] = &frame.masks;
        self.mask_node(
            Halves {
                first,
                second: (!twin).then_some(second),
            },
            factor,
        )?;
        if !frame.present.is_empty() {
            frame.deal(lists, end, |list, children| deal(list, floor, children));
            while let Some(rank) = frame.present.pop() {
                self.sparse_node(frame.child(rank, twin), rank, -factor, frames)?;
                frame.clear(rank, self.long_list_bytes / FREED_SOONER);
            }
        }
        frames.push(frame);
        Ok(())
    }
}

/// Where the next round of dealing starts: its children are about as long as the lists.
fn round_start<S: SquareSet, R: Reach>(lists: Lists<'_, S, R>, ranks: Range<usize>) -> usize {
    const STRIDE: usize = 61;
    let sample = || lists.iter().flat_map(|list| list.iter().step_by(STRIDE));
    let mut seen: Vec<usize> = sample().flat_map(|entry| entry.set.ranks()).collect();
    seen.sort_unstable();
    let share = sample().count().max(seen.len() / ROUNDS);
    seen.len()
        .checked_sub(share)
        .map_or(0, |at| seen[at])
        .clamp(ranks.start, ranks.end - 1)
}

#[cfg(test)]
mod tests {

    use num_bigint::BigInt;

    use super::super::histogram::BoxTally;
    use super::super::list::Sides;
    use super::super::tally::PairTally;
    use super::*;
    use crate::engine::Partial;
    use crate::graph::Point;
    use crate::math::Random;

    /// Compares the recursion with a loop over all pairs. `bin` gives a pair's place in the partial.
    fn check<T: Tally>(tally: fn() -> T, bin: fn(T::Reach) -> [usize; 2]) {
        let mut random = Random::new(3);
        // The weights go from those of small rows to beyond any that has been counted.
        for (bits, twin) in [2, 9, 17, 24, 40]
            .into_iter()
            .flat_map(|bits| [(bits, true), (bits, false)])
        {
            let mut list = || {
                let mut entry = |_| {
                    let mut corner =
                        || T::Reach::of(Point::new(random.below(7) as i32 - 3, random.below(7) as i32 - 3));
                    let reach = corner().join(corner());
                    let set = Mask((0..random.below(6)).fold(0, |set, _| set | 1 << random.below(64)));
                    Entry {
                        reach,
                        set,
                        weight: 1 + random.below(1 << bits) as u64,
                    }
                };
                let mut list: Vec<_> = (0..700).map(&mut entry).collect();
                list.sort_by_key(|entry| std::cmp::Reverse(entry.key()));
                list
            };
            let lists = Halves {
                first: list(),
                second: (!twin).then(list),
            };
            let mut expected = Partial::default();
            let mut found = Partial::default();
            for (a, b) in lists
                .first
                .iter()
                .flat_map(|a| lists.both()[1].iter().map(move |b| (a, b)))
            {
                let [dx, dy] = bin(a.reach.join(b.reach));
                if a.set.0 & b.set.0 == 0 {
                    expected.add_flat_box(dx, dy, BigInt::from(u128::from(a.weight) * u128::from(b.weight)));
                }
            }
            let control = Control::default();
            let mut counter = Counter::new(tally(), 1 << 12, &control);
            counter
                .term(lists, 0..64, &[Mirror::Fixed; 64], |_, _| ())
                .unwrap();
            counter.tally.drain(1, &mut found);
            assert_eq!(found, expected, "weights of {bits} bits");
        }
    }

    /// With one-way moves, a stem's squares may be within reach of only one half.
    #[test]
    fn a_term_with_an_empty_half_has_no_pairs() {
        let control = Control::default();
        let mut found = Partial::default();
        let mut counter = Counter::new(BoxTally::new(7, f64::MAX), 1 << 12, &control);
        let first = vec![Entry {
            reach: Sides(1),
            set: Mask(1),
            weight: 1,
        }];
        counter
            .term(
                Halves {
                    first,
                    second: Some(Vec::new()),
                },
                0..64,
                &[Mirror::Fixed; 64],
                |_, _| (),
            )
            .unwrap();
        counter.tally.drain(1, &mut found);
        assert_eq!(found, Partial::default());
    }

    #[test]
    fn heavy_weights_never_wrap() {
        check(PairTally::new, |()| [0, 0]);
        check(
            || BoxTally::new(7, f64::MAX),
            |reach: Sides| [0, 2].map(|side| reach.each()[side] + reach.each()[side + 1]),
        );
    }
}
