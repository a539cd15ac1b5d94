//! Listing the half-walks of a term: those that visit all the stem's required squares and, unless
//! the term starts at rank 0, some square of its ranks.
//!
//! A table gives the fewest moves that can still meet those demands, so the search enters few dead
//! ends.

use multiversion::multiversion;

use super::bitboards::{self, Bitboards};
use super::collector::Collector;
use super::course::Course;
use super::list::{Entry, Reach};
use super::middle::Middle;
use super::set::SquareSet;
use super::terms::Term;
use crate::engine::{Control, Stopped};
use crate::graph::{Adjacency, Square};

const UNRANKED: u16 = u16::MAX;

/// What landing on a square does.
#[derive(Clone, Copy)]
struct Landing<R> {
    rank: u16,
    /// The demands that it does not meet, a bit each.
    leaves: u16,
    reach: R,
}

/// A half-walk so far.
#[derive(Clone, Copy)]
struct Stub<S, R> {
    at: Square,
    demands: u16,
    set: S,
    reach: R,
}

impl<'a> Course<'a> {
    /// A half is searched out from the middle or, if its end is fixed, in from there. A search towards the end
    /// would find, again and again, that it had walked over it or walled it in. Inwards, it stops one move short of the middle.
    fn of(middle: &'a Middle, half: usize) -> Self {
        let [outwards, inwards] = middle.steps(half);
        let end = middle.ends[half];
        let moves = middle.moves[half];
        match &middle.goals[half] {
            Some((goal, distances)) if moves > 0 => Self {
                start: *goal,
                moves: moves - 1,
                steps: [inwards, outwards],
                lasts: if middle.is_barred(half, *goal) {
                    Vec::new()
                } else {
                    outwards[end].to_vec()
                },
                distances: distances.clone(),
            },
            _ => Self {
                start: end,
                moves,
                steps: [outwards, inwards],
                lasts: middle
                    .graph
                    .squares()
                    .filter(|&last| middle.can_finish(half, last, 0))
                    .collect(),
                distances: middle.distances[half]
                    .iter()
                    .map(|&distance| distance.into())
                    .collect(),
            },
        }
    }
}

struct Search<'a, S, R> {
    steps: &'a Adjacency,
    landings: Vec<Landing<R>>,
    /// The fewest further moves that meet a set of demands after landing on a square, at
    /// `demands * squares + square`.
    fewest: Vec<u8>,
    /// All ones on the visited squares, which makes them look too far from everything.
    visited: Vec<u8>,
    found: Collector<S, R>,
    control: &'a Control<'a>,
}

pub(super) fn list<S: SquareSet, R: Reach>(
    middle: &Middle,
    half: usize,
    term: &Term,
    control: &Control<'_>,
) -> Result<Vec<Entry<S, R>>, Stopped> {
    let (landings, demands) = landings::<R>(middle, term);
    let reach = middle.ends.iter().fold(R::default(), |reach, &end| {
        reach.join(landings[usize::from(end)].reach)
    });
    let course = Course::of(middle, half);
    let start = Stub {
        at: course.start,
        demands,
        set: S::EMPTY,
        reach,
    };
    let moves = course.moves as u8;
    if moves == 0 {
        let is_whole = demands == 0 && course.lasts.contains(&start.at);
        return Ok(Vec::from_iter(is_whole.then_some(Entry {
            reach,
            set: S::EMPTY,
            weight: 1,
        })));
    }
    let is_closed = |square| square == start.at || middle.is_barred(half, square);
    let leaves: Vec<u16> = landings.iter().map(|landing| landing.leaves).collect();
    let mut search = Search {
        steps: course.steps[0],
        fewest: course.fewest_moves(&leaves, demands),
        landings,
        visited: middle
            .graph
            .squares()
            .map(|square| if is_closed(square) { u8::MAX } else { 0 })
            .collect(),
        found: Collector::new(term.cost.seconds, middle.model.first_merge_bytes),
        control,
    };
    if term.stem.is_symmetric_root(middle) && moves > 1 {
        return list_by_symmetry(&mut search, middle, term, start, moves);
    }
    if !middle.endless && middle.graph.len() <= bitboards::SQUARES && moves > 1 {
        let ranked = &term.stem.order[..term.ranks.end];
        let closed = middle.graph.squares().filter(|&square| is_closed(square));
        let boards = Bitboards::new(search.steps, course.moves, ranked, &leaves, &search.fewest);
        boards.list(start.at, demands, closed, &mut search.found, control)?;
    } else {
        extend(&mut search, start, moves)?;
    }
    Ok(search.found.finish())
}

/// A root is symmetric, so one first move of each class is searched and the rest are images.
fn list_by_symmetry<S: SquareSet, R: Reach>(
    search: &mut Search<'_, S, R>,
    middle: &Middle,
    term: &Term,
    start: Stub<S, R>,
    moves: u8,
) -> Result<Vec<Entry<S, R>>, Stopped> {
    let mut all = Collector::new(0.0, middle.model.first_merge_bytes);
    let mut covered = middle.ends.to_vec();
    for &first in &search.steps[start.at] {
        if covered.contains(&first) {
            continue;
        }
        search.visited[usize::from(first)] = u8::MAX;
        extend(search, start.then(first, &search.landings), moves - 1)?;
        search.visited[usize::from(first)] = 0;
        let list = search.found.finish();
        for (symmetry, images) in middle
            .symmetries
            .iter()
            .filter(|(symmetry, _)| !symmetry.reverses)
        {
            if !covered.contains(&images[usize::from(first)]) {
                covered.push(images[usize::from(first)]);
                let image = |rank: usize| {
                    search.landings[usize::from(images[usize::from(term.stem.order[rank])])].rank
                };
                for entry in &list {
                    let set = entry
                        .set
                        .ranks()
                        .fold(S::EMPTY, |set, rank| set.with(image(rank).into()));
                    all.add(Entry {
                        reach: entry.reach.image(*symmetry),
                        set,
                        weight: entry.weight,
                    });
                }
            }
        }
    }
    Ok(all.finish())
}

/// The landings, and the demands at the start.
fn landings<R: Reach>(middle: &Middle, term: &Term) -> (Vec<Landing<R>>, u16) {
    let plain = |square| Landing {
        rank: UNRANKED,
        leaves: u16::MAX,
        reach: R::of(middle.graph.point(square)),
    };
    let mut landings: Vec<_> = middle.graph.squares().map(plain).collect();
    let required = &term.stem.required;
    for (bit, &square) in required.iter().enumerate() {
        landings[usize::from(square)].leaves = !(1 << bit);
    }
    let in_range = u16::from(term.ranks.start > 0) << required.len();
    for (rank, &square) in term.stem.order[..term.ranks.end].iter().enumerate() {
        let landing = &mut landings[usize::from(square)];
        landing.rank = rank as u16;
        landing.leaves = if rank >= term.ranks.start {
            !in_range
        } else {
            u16::MAX
        };
    }
    (landings, ((1 << required.len()) - 1) | in_range)
}

impl<S: SquareSet, R: Reach> Stub<S, R> {
    #[inline(always)]
    fn then(self, at: Square, landings: &[Landing<R>]) -> Self {
        let landing = landings[usize::from(at)];
        let set = if landing.rank == UNRANKED {
            self.set
        } else {
            self.set.with(landing.rank.into())
        };
        Self {
            at,
            demands: self.demands & landing.leaves,
            set,
            reach: self.reach.join(landing.reach),
        }
    }
}

impl<'a, S: SquareSet, R: Reach> Search<'a, S, R> {
    /// Calls `visit` with each stub, one move longer, that can still meet its demands in `moves` moves.
    #[inline(always)]
    fn each_move(
        &mut self,
        stub: Stub<S, R>,
        moves: u8,
        mut visit: impl FnMut(&mut Self, Stub<S, R>) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let squares = self.visited.len();
        for steps in self.steps[stub.at].chunks(64) {
            // Collecting the open moves first trades a hard branch for each by one for all.
            let fewest = &self.fewest[usize::from(stub.demands) * squares..][..squares];
            let is_open = |next: usize| fewest[next] | self.visited[next] < moves;
            let mut open = steps
                .iter()
                .rfold(0, |open, &next| 2 * open + u64::from(is_open(next.into())));
            while open != 0 {
                visit(
                    self,
                    stub.then(steps[open.trailing_zeros() as usize], &self.landings),
                )?;
                open &= open - 1;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn last_move(&mut self, stub: Stub<S, R>) -> Result<(), Stopped> {
        self.each_move(
            stub,
            1,
            #[inline(always)]
            |search, end| {
                search.found.add(Entry {
                    reach: end.reach,
                    set: end.set,
                    weight: 1,
                });
                Ok(())
            },
        )
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn extend<S: SquareSet, R: Reach>(
    search: &mut Search<'_, S, R>,
    stub: Stub<S, R>,
    moves: u8,
) -> Result<(), Stopped> {
    search.control.check()?;
    match moves {
        1 => search.last_move(stub),
        // No move stays on its square, so the last but one need not be marked.
        2 => search.each_move(
            stub,
            2,
            #[inline(always)]
            |search, next| search.last_move(next),
        ),
        _ => search.each_move(stub, moves, |search, next| {
            search.visited[usize::from(next.at)] = u8::MAX;
            extend(search, next, moves - 1)?;
            search.visited[usize::from(next.at)] = 0;
            Ok(())
        }),
    }
}
