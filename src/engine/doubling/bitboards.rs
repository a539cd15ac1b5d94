//! Listing half-walks on a board of at most 128 squares.
//!
//! A square's bit is that of its rank, and the unranked squares come after. So the visited squares,
//! cut short, are the half-walk's set, and its open moves take three operations. The last moves that
//! land on unranked squares all give one set, so they are counted and not made.

use multiversion::multiversion;

use super::collector::Collector;
use super::course::{Course, Demands};
use super::list::{Entry, Reach};
use super::set::SquareSet;
use crate::engine::{Control, Stopped};
use crate::graph::Square;

pub(super) const SQUARES: usize = 128;

/// Its tables are by the place of a square's bit.
pub(super) struct Bitboards {
    places: Vec<usize>,
    ranked: u128,
    steps: [u128; SQUARES],
    /// The demands that landing does not meet.
    leaves: [u16; SQUARES],
    /// For each set of demands and m, where to land so as to meet them in m further moves.
    in_time: Vec<u128>,
    moves: usize,
}

impl Bitboards {
    /// `fewest` has, for each set of demands and each square, the fewest further moves that meet them.
    pub fn new(course: &Course<'_>, ranked: &[Square], demands: &Demands) -> Self {
        let Demands { leaves, fewest, .. } = demands;
        let moves = course.moves;
        let squares = 0..leaves.len() as Square;
        let unranked = squares.clone().filter(|square| !ranked.contains(square));
        let mut places = vec![0; leaves.len()];
        for (place, square) in (0..SQUARES).rev().zip(ranked.iter().copied().chain(unranked)) {
            places[usize::from(square)] = place;
        }
        let mut boards = Self {
            places,
            ranked: !u128::MAX.unbounded_shr(ranked.len() as u32),
            steps: [0; SQUARES],
            leaves: [0; SQUARES],
            in_time: Vec::new(),
            moves,
        };
        for square in squares.clone() {
            let place = boards.places[usize::from(square)];
            boards.steps[place] = boards.of(course.steps[0][square].iter().copied());
            boards.leaves[place] = leaves[usize::from(square)];
        }
        let barred = boards.of(course.barred.iter().copied().chain([course.start]));
        for fewest in fewest.chunks(leaves.len()) {
            for further in 0..moves {
                let in_time = squares
                    .clone()
                    .filter(|&at| usize::from(fewest[usize::from(at)]) <= further);
                boards.in_time.push(boards.of(in_time) & !barred);
            }
        }
        boards
    }

    fn of(&self, squares: impl Iterator<Item = Square>) -> u128 {
        squares.fold(0, |bits, square| bits | 1 << self.places[usize::from(square)])
    }

    /// Adds the half-walks from `start` that meet the `demands`. They have at least two moves, and no reach.
    pub fn list<S: SquareSet, R: Reach>(
        &self,
        start: Square,
        demands: u16,
        found: &mut Collector<S, R>,
        control: &Control<'_>,
    ) -> Result<(), Stopped> {
        let stub = Stub {
            place: self.places[usize::from(start)],
            demands,
            visited: 0,
        };
        extend(self, stub, self.moves, found, control)
    }

    /// Where a stub can land with `moves` moves to go.
    #[inline(always)]
    fn open(&self, stub: Stub, moves: usize) -> u128 {
        let in_time = self.in_time[usize::from(stub.demands) * self.moves + moves - 1];
        self.steps[stub.place % SQUARES] & in_time & !stub.visited
    }

    #[inline(always)]
    fn last_move<S: SquareSet, R: Reach>(&self, stub: Stub, found: &mut Collector<S, R>) {
        let open = self.open(stub, 1);
        let reach = R::default();
        let set = stub.visited & self.ranked;
        let mut ranked = open & self.ranked;
        if open != ranked {
            found.add(Entry {
                reach,
                set: S::from_bits(set),
                weight: (open ^ ranked).count_ones().into(),
            });
        }
        while ranked != 0 {
            let rest = ranked & (ranked - 1);
            found.add(Entry {
                reach,
                set: S::from_bits(set | ranked ^ rest),
                weight: 1,
            });
            ranked = rest;
        }
    }
}

/// A half-walk so far.
#[derive(Clone, Copy)]
struct Stub {
    place: usize,
    demands: u16,
    visited: u128,
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn extend<S: SquareSet, R: Reach>(
    boards: &Bitboards,
    stub: Stub,
    moves: usize,
    found: &mut Collector<S, R>,
    control: &Control<'_>,
) -> Result<(), Stopped> {
    control.check()?;
    let mut open = boards.open(stub, moves);
    while open != 0 {
        let place = open.trailing_zeros() as usize;
        let rest = open & (open - 1);
        let demands = stub.demands & boards.leaves[place % SQUARES];
        let next = Stub {
            place,
            demands,
            visited: stub.visited | open ^ rest,
        };
        if moves == 2 {
            boards.last_move(next, found);
        } else {
            extend(boards, next, moves - 1, found, control)?;
        }
        open = rest;
    }
    Ok(())
}
