//! Enumeration. Every walk begins with exactly one prefix, so the count is the sum over prefixes
//! of their completions, and prefixes that a symmetry exchanges have equally many. A unit is one
//! class of prefixes: a start, a first move and a second move, and more moves where that gives
//! too few units. Time grows as the number of walks; memory is negligible.

mod board;
mod plane;
mod tails;

use super::sample::walks_by_moves;
use super::split::checksum;
use super::{Cost, Inconsistent, Partial, Split, Stopped, Unit, Unsupported, Walks, Watch};
use crate::board::{Piece, Point, Symmetry};
use crate::table::{Answer, Knowledge};
use board::BoardSearch;
use plane::PlaneSearch;

/// Prefixes are deepened until there are this many, unless the units are already short.
const ENOUGH_UNITS: usize = 4096;
const SHORT_UNIT_SECONDS: f64 = 0.03;
/// Past that they are deepened only while a unit is much to lose, and only up to a point.
const LONG_UNIT_SECONDS: f64 = 10.0;
const MOST_UNITS: usize = 100_000;
const UNIT_BYTES: f64 = 12e6;

pub(super) fn estimate(piece: &Piece, walks: Walks) -> Result<Cost, Unsupported> {
    let symmetries = piece.symmetries(walks.board).iter().filter(|g| !g.reverses).count();
    let counts = walks_by_moves(piece, walks, walks.n - 1);
    let (bulk, node_seconds) = match walks.board {
        Some(_) => (2, 6e-9 + 1.3e-9 * counts.get(1).unwrap_or(&0.0) / counts[0]),
        None => (tails::length(piece, walks.n - 1), 27e-9),
    };
    let nodes: f64 = counts[..counts.len().saturating_sub(bulk)].iter().sum();
    Ok(Cost { seconds: 2e-4 + nodes * node_seconds / symmetries as f64, bytes: UNIT_BYTES })
}

pub(super) fn split(piece: &Piece, walks: Walks) -> Box<dyn Split> {
    let seconds = estimate(piece, walks).map_or(0.0, |cost| cost.seconds);
    let search = match walks.board {
        Some(board) => Search::Board(BoardSearch::new(piece, board)),
        None => Search::Plane(PlaneSearch::new(piece, walks.n - 1)),
    };
    let deepest = match &search {
        Search::Board(_) => walks.n - 1,
        Search::Plane(search) => walks.n - 1 - search.tail_length(),
    };
    let moves = walks.moves(piece);
    let mut prefixes = starts(piece, walks);
    for depth in 0..deepest {
        let each = seconds / prefixes.len() as f64;
        let too_few = prefixes.len() < ENOUGH_UNITS && each > SHORT_UNIT_SECONDS;
        let too_long = prefixes.len() < MOST_UNITS && each > LONG_UNIT_SECONDS;
        if !(depth < 2 && prefixes.len() < ENOUGH_UNITS || too_few || too_long) {
            break;
        }
        prefixes = prefixes.iter().flat_map(|prefix| prefix.extensions(walks, &moves)).collect();
    }
    Box::new(Prefixes { piece: piece.clone(), walks, seconds, prefixes, search })
}

/// The representative of a class of prefixes.
struct Prefix {
    squares: Vec<Point>,
    class_size: u64,
    /// The symmetries that fix each of its squares.
    stabiliser: Vec<Symmetry>,
}

impl Prefix {
    /// This prefix and one more square, if that square is the least of its class.
    fn then(&self, walks: Walks, next: Point) -> Option<Self> {
        let image = |g: &Symmetry| walks.board.map_or(g.apply(next), |board| g.apply_on(board, next));
        if self.stabiliser.iter().any(|g| image(g) < next) {
            return None;
        }
        let stabiliser: Vec<_> = self.stabiliser.iter().copied().filter(|g| image(g) == next).collect();
        Some(Self {
            squares: [&self.squares[..], &[next]].concat(),
            class_size: self.class_size * (self.stabiliser.len() / stabiliser.len()) as u64,
            stabiliser,
        })
    }

    fn extensions(&self, walks: Walks, moves: &[Point]) -> impl Iterator<Item = Self> {
        let end = self.squares[self.squares.len() - 1];
        let free = move |to: &Point| walks.may_visit(*to) && !self.squares.contains(to);
        moves.iter().map(move |&step| end + step).filter(free).filter_map(move |to| self.then(walks, to))
    }
}

fn starts(piece: &Piece, walks: Walks) -> Vec<Prefix> {
    let stabiliser = piece.symmetries(walks.board).into_iter().filter(|g| !g.reverses).collect();
    let empty = Prefix { squares: Vec::new(), class_size: 1, stabiliser };
    let squares = walks.starts();
    squares.into_iter().filter_map(|start| empty.then(walks, start)).collect()
}

enum Search {
    Board(BoardSearch),
    Plane(PlaneSearch),
}

struct Prefixes {
    piece: Piece,
    walks: Walks,
    seconds: f64,
    prefixes: Vec<Prefix>,
    search: Search,
}

impl Split for Prefixes {
    fn units(&self) -> Vec<Unit> {
        let cost = Cost { seconds: self.seconds / self.prefixes.len() as f64, bytes: UNIT_BYTES };
        (0..self.prefixes.len() as u32).map(|id| Unit { id, cost }).collect()
    }

    fn layout(&self) -> u32 {
        checksum(
            self.prefixes.iter().map(|prefix| prefix.squares.iter().map(|at| format!("{at} ")).collect()),
        )
    }

    fn run(&self, id: u32, watch: &Watch<'_>) -> Result<Partial, Stopped> {
        let Prefix { squares, class_size, .. } = &self.prefixes[id as usize];
        let moves = self.walks.n - squares.len();
        let mut partial = Partial::default();
        match &self.search {
            Search::Board(search) => {
                partial.add(
                    0,
                    num_bigint::BigInt::from(search.completions(squares, moves, watch)?) * class_size,
                );
            }
            Search::Plane(search) => {
                for ([dx, dy], walks) in search.completions(squares, moves, watch)? {
                    partial.add_box(dx, dy, num_bigint::BigInt::from(walks) * class_size);
                }
            }
        }
        Ok(partial)
    }

    fn finish(&self, sum: &Partial, _: &Knowledge) -> Result<Answer, Inconsistent> {
        sum.to_answer(&self.piece, self.walks)
    }
}
