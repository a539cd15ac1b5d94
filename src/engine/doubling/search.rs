//! The search for the half-walks that visit some required squares and, unless rank 0 is wanted, one of a range of
//! ranks. Those are its demands. A table gives the fewest moves that can still meet them, so the search enters few dead ends.

use std::ops::Range;

use multiversion::multiversion;

use super::collector::Collector;
use super::course::{Course, Demands};
use super::fields::UNRANKED;
use super::list::{Entry, Reach, Weight};
use super::set::SquareSet;
use crate::engine::{Control, Stopped};
use crate::graph::{Adjacency, Square};
use crate::math::ones;

/// A sample takes or leaves a stub that has so many moves to go.
pub(super) const SAMPLED_MOVES: u8 = 3;

pub(super) enum Halt {
    Stopped,
    /// The list has more entries than it may.
    TooLong,
}

impl From<Stopped> for Halt {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// Which half-walks a search lists.
pub(super) struct Wanted<'a> {
    pub required: &'a [Square],
    /// The squares by rank. An entry keeps those before the end of `ranks`.
    pub order: &'a [Square],
    pub ranks: Range<usize>,
    pub most_entries: usize,
    /// Over 1 for a sample, which has about one half-walk in so many.
    pub stride: u64,
}

/// A half-walk so far.
#[derive(Clone, Copy)]
pub(super) struct Stub<S, R> {
    pub at: Square,
    /// A bit for each that is not met yet.
    pub demands: u16,
    set: S,
    reach: R,
}

pub(super) struct Search<'a, S, R, W = u64> {
    pub steps: &'a Adjacency,
    pub start: Stub<S, R>,
    pub ranks: Vec<u16>,
    pub demands: Demands,
    /// All ones on the visited squares, which makes them look too far from everything.
    pub visited: Vec<u8>,
    /// The reach of each square, and the weight of a half-walk that ends there.
    landings: &'a [(R, W)],
    pub found: Collector<S, R, W>,
    /// How many half-walks each that is found stands for.
    class_size: u64,
    wanted: Wanted<'a>,
    /// How many stubs have come up for the sample.
    offered: u64,
    control: &'a Control<'a>,
}

impl<'a, S: SquareSet, R: Reach, W: Weight> Search<'a, S, R, W> {
    /// Every half-walk has at least the `reach`.
    pub fn new(
        course: &Course<'a>,
        wanted: Wanted<'a>,
        reach: R,
        landings: &'a [(R, W)],
        found: Collector<S, R, W>,
        control: &'a Control<'a>,
    ) -> Self {
        let in_range = (wanted.ranks.start > 0).then(|| &wanted.order[wanted.ranks.clone()]);
        let demands = course.demands(wanted.required, in_range);
        let mut ranks = vec![UNRANKED; landings.len()];

        let mut visited = vec![0; landings.len()];
        for (rank, &square) in (0..).zip(&wanted.order[..wanted.ranks.end]) {
            ranks[usize::from(square)] = rank;
        }

        for &square in course.barred.iter().chain([&course.start]) {
            visited[usize::from(square)] = u8::MAX;
        }
        Self {
            steps: course.steps[0],
            start: Stub {
                at: course.start,
                demands: demands.all,
                set: S::EMPTY,
                reach,
            },
            demands,
            ranks,
            visited,
            landings,
            found,
            class_size: 1,
            wanted,
            offered: 0,
            control,
        }
    }

    /// Records the half-walks that go on from a stub for so many moves, each `class_size` times.
    pub fn complete(&mut self, stub: Stub<S, R>, moves: u8, class_size: u64) -> Result<(), Halt> {
        self.class_size = class_size;
        let at = usize::from(stub.at);
        let weight = match moves {
            0 if stub.demands == 0 && self.demands.fewest[at] == 0 => self.landings[at].1,
            0 => W::ZERO,
            _ => extend(self, stub, moves)?,
        };
        self.record(stub, weight);
        Ok(())
    }

    /// Does `work` while a square counts as visited.
    #[inline(always)]
    pub fn visiting<V>(&mut self, square: Square, work: impl FnOnce(&mut Self) -> V) -> V {
        self.visited[usize::from(square)] = u8::MAX;
        let value = work(self);
        self.visited[usize::from(square)] = 0;
        value
    }

    #[inline(always)]
    pub fn then(&self, stub: Stub<S, R>, at: Square) -> Stub<S, R> {
        let rank = self.ranks[usize::from(at)];
        Stub {
            at,
            demands: stub.demands & self.demands.leaves[usize::from(at)],
            set: if rank == UNRANKED {
                stub.set
            } else {
                stub.set.with(rank.into())
            },
            reach: stub.reach.join(self.landings[usize::from(at)].0),
        }
    }

    /// Whether a half-walk can go on to a square, and still meet its demands in so many moves.
    #[inline(always)]
    pub fn is_open(&self, stub: &Stub<S, R>, moves: u8) -> impl Fn(Square) -> bool {
        let fewest = self.demands.fewest_for(stub.demands);
        let visited = &self.visited[..fewest.len()];
        move |next| fewest[usize::from(next)] | visited[usize::from(next)] < moves
    }

    /// Whether a move to a square is sure to leave an entry as it is. Most moves change a reach.
    #[inline(always)]
    fn is_quiet(&self, next: Square) -> bool {
        size_of::<R>() == 0 && self.ranks[usize::from(next)] == UNRANKED
    }

    #[inline(always)]
    fn record(&mut self, stub: Stub<S, R>, weight: W) {
        if weight != W::ZERO {
            self.found.add(Entry {
                reach: stub.reach,
                set: stub.set,
                weight: weight.times(self.class_size),
            });
        }
    }

    /// Records the stubs that are one move longer, each with the weight that `complete` gives for it.
    /// Returns the weight of those that have the same entry as `stub`.
    #[inline(always)]
    fn each_move(
        &mut self,
        stub: Stub<S, R>,
        moves: u8,
        mut complete: impl FnMut(&mut Self, Stub<S, R>) -> Result<W, Halt>,
    ) -> Result<W, Halt> {
        let mut own = W::ZERO;
        for steps in self.steps[stub.at].chunks(64) {
            // Collecting the open moves first trades a hard branch for each by one for all.
            let is_open = self.is_open(&stub, moves);
            let open = steps
                .iter()
                .rfold(0, move |open, &next| open << 1 | u64::from(is_open(next)));
            for step in ones(open) {
                let next = self.then(stub, steps[step]);
                let weight = complete(self, next)?;
                if self.is_quiet(next.at) {
                    own = own + weight;
                } else {
                    self.record(next, weight);
                }
            }
        }
        Ok(own)
    }

    /// As `each_move`. Most last moves leave the entry as it is, and those are added up without a branch.
    #[inline(always)]
    fn last_move(&mut self, stub: Stub<S, R>) -> W {
        let mut own = W::ZERO;
        for steps in self.steps[stub.at].chunks(64) {
            let is_open = self.is_open(&stub, 1);
            let mut changing = 0_u64;
            for &next in steps.iter().rev() {
                let [is_open, is_quiet] = [is_open(next), self.is_quiet(next)];
                if size_of::<R>() == 0 {
                    let weight = self.landings[usize::from(next)].1;
                    own = own + std::hint::select_unpredictable(is_open & is_quiet, weight, W::ZERO);
                }
                changing = changing << 1 | u64::from(is_open & !is_quiet);
            }
            drop(is_open);
            for step in ones(changing) {
                let end = steps[step];
                self.record(self.then(stub, end), self.landings[usize::from(end)].1);
            }
        }
        own
    }
}

/// Records the half-walks that go on from a stub for so many moves, but returns the weight of those that have its entry.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn extend<S: SquareSet, R: Reach, W: Weight>(
    search: &mut Search<'_, S, R, W>,
    stub: Stub<S, R>,
    moves: u8,
) -> Result<W, Halt> {
    match moves {
        1 => Ok(search.last_move(stub)),
        // No move stays on its square, so the last but one need not be marked.
        2 => search.each_move(
            stub,
            2,
            #[inline(always)]
            |search, next| Ok(search.last_move(next)),
        ),
        _ if search.found.merged_len() > search.wanted.most_entries => Err(Halt::TooLong),
        _ => {
            search.control.check()?;
            if moves == SAMPLED_MOVES && search.wanted.stride > 1 {
                search.offered += 1;
                if !search.offered.is_multiple_of(search.wanted.stride) {
                    return Ok(W::ZERO);
                }
            }
            search.each_move(stub, moves, |search, next| {
                search.visiting(next.at, |search| extend(search, next, moves - 1))
            })
        }
    }
}
