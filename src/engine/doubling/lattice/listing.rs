//! Listing a stem's half-walks, one for each class under its group, weighed by the size of the class. Unless the
//! first block is among those wanted, a half-walk must visit one of them.

use std::ops::Range;

use multiversion::multiversion;

use super::super::collector::Collector;
use super::super::course::Course;
use super::super::list::{Entry, Reach, Weight};
use super::super::set::SquareSet;
use super::ball::{Ball, ORIGIN, Turn};
use super::fields::{Fields, UNRANKED};
use super::stem::Stem;
use super::tally::{List, Tally};
use crate::engine::{Control, Stopped};
use crate::graph::{Adjacency, Square};

/// The last so many moves are not worth the search for their classes.
const MOVES_WITHOUT_SYMMETRY: u8 = 3;
/// A sample takes or leaves a stub that has so many moves to go.
const SAMPLED_MOVES: u8 = MOVES_WITHOUT_SYMMETRY;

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

/// The reach of a square, and the weight of a half-walk that ends there.
pub(super) type Landing<T> = (<T as Tally>::Reach, <T as Tally>::Weight);

/// A half-walk so far.
#[derive(Clone, Copy)]
struct Stub<const N: usize, R> {
    at: Square,
    demands: u16,
    set: Fields<N>,
    reach: R,
}

struct Search<'a, const N: usize, T: Tally> {
    ball: &'a Ball,
    steps: &'a Adjacency,
    ranks: Vec<u16>,
    /// The demands that each square does not meet, a bit each.
    leaves: Vec<u16>,
    fewest: Vec<u8>,
    /// All ones on the visited squares, which makes them look too far from everything.
    visited: Vec<u8>,
    landings: &'a [Landing<T>],
    class_size: u64,
    found: Collector<Fields<N>, T::Reach, T::Weight>,
    most_entries: usize,
    stride: u64,
    /// How many stubs have come up for the sample.
    offered: u64,
    control: &'a Control<'a>,
}

pub(super) struct Wanted<'a> {
    pub stem: &'a Stem,
    pub blocks: Range<usize>,
    pub most_entries: usize,
    /// Over 1 for a sample, which has about one half-walk in so many.
    pub stride: u64,
}

pub(super) fn list<const N: usize, T: Tally>(
    ball: &Ball,
    half: usize,
    wanted: &Wanted<'_>,
    landings: &[Landing<T>],
    control: &Control<'_>,
) -> Result<List<N, T>, Halt> {
    let stem = wanted.stem;
    let steps = ball.steps(half);
    // A half with a goal is searched up to the square before it.
    let course = Course {
        start: ORIGIN,
        moves: ball.moves[half] - usize::from(stem.goal.is_some()),
        steps,
        lasts: stem
            .goal
            .map_or_else(|| ball.graph.squares().collect(), |goal| steps[1][goal].to_vec()),
        distances: ball.distances[half].clone(),
    };
    let wanted_ranks = stem.ranks(wanted.blocks.clone());
    let in_blocks = u16::from(wanted.blocks.start > 0) << stem.required.len();
    let demands = ((1 << stem.required.len()) - 1) | in_blocks;
    let mut ranks = vec![UNRANKED; ball.graph.len()];
    let mut leaves = vec![u16::MAX; ball.graph.len()];
    let mut visited = vec![0; ball.graph.len()];
    for (rank, &square) in (0..).zip(&stem.order[..wanted_ranks.end]) {
        ranks[usize::from(square)] = rank;
    }
    for &square in &stem.order[wanted_ranks] {
        leaves[usize::from(square)] = !in_blocks;
    }
    for (bit, &square) in stem.required.iter().enumerate() {
        leaves[usize::from(square)] = !(1 << bit);
    }
    for square in stem.goal.into_iter().chain([ORIGIN]) {
        visited[usize::from(square)] = u8::MAX;
    }
    let mut search = Search::<N, T> {
        ball,
        steps: steps[0],
        fewest: course.fewest_moves(&leaves, demands),
        ranks,
        leaves,
        visited,
        landings,
        class_size: 1,
        found: Collector::new(
            CACHE_SECONDS,
            wanted.most_entries / 2 * size_of::<Entry<Fields<N>, T::Reach, T::Weight>>(),
        ),
        most_entries: wanted.most_entries,
        stride: wanted.stride,
        offered: 0,
        control,
    };
    let start = Stub {
        at: ORIGIN,
        demands,
        set: Fields::EMPTY,
        reach: T::Reach::default(),
    };
    if course.moves > 0 {
        search.extend_classes(start, course.moves as u8, &stem.group, 1)?;
    } else if demands == 0 && course.lasts.contains(&ORIGIN) {
        search.record(start, landings[usize::from(ORIGIN)].1);
    }
    Ok(search.found.finish())
}

/// It gives the collector a cache that is quick to clear, since most lists are short.
const CACHE_SECONDS: f64 = 1e-3;

impl<const N: usize, T: Tally> Search<'_, N, T> {
    #[inline(always)]
    fn then(&self, stub: Stub<N, T::Reach>, at: Square) -> Stub<N, T::Reach> {
        let rank = self.ranks[usize::from(at)];
        Stub {
            at,
            demands: stub.demands & self.leaves[usize::from(at)],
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
    fn is_open(&self, stub: &Stub<N, T::Reach>, next: Square, moves: u8) -> bool {
        let next = usize::from(next);
        self.fewest[usize::from(stub.demands) * self.visited.len() + next] | self.visited[next] < moves
    }

    #[inline(always)]
    fn record(&mut self, stub: Stub<N, T::Reach>, weight: T::Weight) {
        if weight != T::Weight::ZERO {
            self.found.add(Entry {
                reach: stub.reach,
                set: stub.set,
                weight: T::times(weight, self.class_size),
            });
        }
    }

    /// `group` fixes each square of the stub, which stands for so many.
    fn extend_classes(
        &mut self,
        stub: Stub<N, T::Reach>,
        moves: u8,
        group: &[Turn],
        class_size: u64,
    ) -> Result<(), Halt> {
        if group.len() == 1 || moves <= MOVES_WITHOUT_SYMMETRY {
            self.class_size = class_size;
            let weight = extend(self, stub, moves)?;
            self.record(stub, weight);
            return Ok(());
        }
        for &next in &self.steps[stub.at] {
            let is_greatest = || group.iter().all(|&turn| self.ball.images(turn)(next) <= next);
            if self.is_open(&stub, next, moves) && is_greatest() {
                let stabiliser = self.ball.stabiliser(group, next);
                let images = (group.len() / stabiliser.len()) as u64;
                self.visited[usize::from(next)] = u8::MAX;
                self.extend_classes(self.then(stub, next), moves - 1, &stabiliser, class_size * images)?;
                self.visited[usize::from(next)] = 0;
            }
        }
        Ok(())
    }

    /// Records the stubs that are one move longer, each with the weight that `complete` gives for it. Returns the
    /// weight of those that have the same entry as `stub`.
    #[inline(always)]
    fn each_move(
        &mut self,
        stub: Stub<N, T::Reach>,
        moves: u8,
        mut complete: impl FnMut(&mut Self, Stub<N, T::Reach>) -> Result<T::Weight, Halt>,
    ) -> Result<T::Weight, Halt> {
        let mut own = T::Weight::ZERO;
        for steps in self.steps[stub.at].chunks(64) {
            // Collecting the open moves first trades a hard branch for each by one for all.
            let is_open = |&next: &Square| u64::from(self.is_open(&stub, next, moves));
            let mut open = steps.iter().rfold(0, |open, next| open << 1 | is_open(next));
            while open != 0 {
                let next = self.then(stub, steps[open.trailing_zeros() as usize]);
                let weight = complete(self, next)?;
                if self.ranks[usize::from(next.at)] == UNRANKED && next.reach == stub.reach {
                    own = own + weight;
                } else {
                    self.record(next, weight);
                }
                open &= open - 1;
            }
        }
        Ok(own)
    }

    /// As `each_move`. Most last moves leave the entry as it is, and those are added up without a branch.
    #[inline(always)]
    fn last_move(&mut self, stub: Stub<N, T::Reach>) -> T::Weight {
        let mut own = T::Weight::ZERO;
        for steps in self.steps[stub.at].chunks(64) {
            let mut changing = 0_u64;
            for &next in steps.iter().rev() {
                let (reach, weight) = self.landings[usize::from(next)];
                let is_open = self.is_open(&stub, next, 1);
                let is_quiet =
                    (self.ranks[usize::from(next)] == UNRANKED) & (stub.reach.join(reach) == stub.reach);
                own = own + std::hint::select_unpredictable(is_open & is_quiet, weight, T::Weight::ZERO);
                changing = changing << 1 | u64::from(is_open & !is_quiet);
            }
            while changing != 0 {
                let end = steps[changing.trailing_zeros() as usize];
                self.record(self.then(stub, end), self.landings[usize::from(end)].1);
                changing &= changing - 1;
            }
        }
        own
    }
}

/// Records the half-walks that go on from a stub for so many moves, but returns the weight of those that have its entry.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn extend<const N: usize, T: Tally>(
    search: &mut Search<'_, N, T>,
    stub: Stub<N, T::Reach>,
    moves: u8,
) -> Result<T::Weight, Halt> {
    match moves {
        1 => Ok(search.last_move(stub)),
        // No move stays on its square, so the last but one need not be marked.
        2 => search.each_move(
            stub,
            2,
            #[inline(always)]
            |search, next| Ok(search.last_move(next)),
        ),
        _ if search.found.merged_len() > search.most_entries => Err(Halt::TooLong),
        _ => {
            search.control.check()?;
            if moves == SAMPLED_MOVES {
                search.offered += 1;
                if !search.offered.is_multiple_of(search.stride) {
                    return Ok(T::Weight::ZERO);
                }
            }
            search.each_move(stub, moves, |search, next| {
                search.visited[usize::from(next.at)] = u8::MAX;
                let weight = extend(search, next, moves - 1)?;
                search.visited[usize::from(next.at)] = 0;
                Ok(weight)
            })
        }
    }
}
