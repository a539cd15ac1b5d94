//! Enumeration. Every walk begins with exactly one prefix, so the count is the sum over prefixes
//! of their completions, and prefixes that a symmetry exchanges have equally many. A unit is one
//! class of prefixes: a start, a first move and a second move, and more moves where that gives
//! too few units. Time grows as the number of walks; memory is negligible.

mod board;
mod plane;
mod tails;

use super::sample::walks_by_moves;
use super::{
    Control, Cost, Inconsistent, Layout, Outline, Partial, Split, Stopped, Unit, Unsupported, Walks,
};
use crate::board::{Motion, Point};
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

pub(super) fn outline(walks: &Walks) -> Outline {
    let symmetries = walks.symmetries().iter().filter(|g| !g.symmetry.reverses).count();
    let counts = walks_by_moves(walks, (&starts(walks), 1), walks.n - 1);
    let (bulk, node_seconds) = match walks.board {
        Some(_) => (2, 6e-9 + 1.3e-9 * counts.get(1).unwrap_or(&0.0) / counts[0]),
        None => (tails::length(&walks.problem.piece, walks.n - 1), 27e-9),
    };
    let nodes: f64 = counts[..counts.len().saturating_sub(bulk)].iter().sum();
    let seconds = 2e-4 + nodes * node_seconds / symmetries as f64;
    let units =
        (seconds / SHORT_UNIT_SECONDS).min(ENOUGH_UNITS as f64).max(seconds / LONG_UNIT_SECONDS) as usize;
    Outline { cost: Cost { seconds, bytes: UNIT_BYTES }, units: units.clamp(1, MOST_UNITS), parallel: false }
}

pub(super) fn split(walks: Walks, saved: Option<&Layout>) -> Result<Box<dyn Split>, Unsupported> {
    let seconds = outline(&walks).cost.seconds;
    let search = match walks.board {
        Some(_) => Search::Board(BoardSearch::new(&walks)),
        None => Search::Plane(PlaneSearch::new(&walks.problem.piece, walks.n - 1)),
    };
    let deepest = match &search {
        Search::Board(_) => walks.n - 1,
        Search::Plane(search) => walks.n - 1 - search.tail_length(),
    };
    let stabiliser = walks.symmetries().into_iter().filter(|g| !g.symmetry.reverses).collect();
    let empty = Prefix { squares: Vec::new(), class_size: 1, stabiliser };
    let mut prefixes: Vec<_> = starts(&walks).into_iter().filter_map(|start| empty.then(start)).collect();
    let mut moves = 0;
    while moves < deepest {
        let each = seconds / prefixes.len() as f64;
        let too_few = prefixes.len() < ENOUGH_UNITS && (moves < 2 || each > SHORT_UNIT_SECONDS);
        let too_long = prefixes.len() < MOST_UNITS && each > LONG_UNIT_SECONDS;
        match saved {
            Some(&Layout::Prefixes { moves: wanted }) if moves < wanted => {}
            None | Some(Layout::Checksum(_)) if too_few || too_long => {}
            None | Some(Layout::Checksum(_) | Layout::Prefixes { .. }) => break,
            Some(_) => return Err(Layout::unusable()),
        }
        prefixes = prefixes.iter().flat_map(|prefix| prefix.extensions(&walks)).collect();
        moves += 1;
    }
    Layout::confirm(
        saved,
        prefixes.iter().map(|prefix| prefix.squares.iter().map(|at| format!("{at} ")).collect()),
    )?;
    Ok(Box::new(Prefixes { walks, seconds, moves, prefixes, search }))
}

/// The representative of a class of prefixes.
struct Prefix {
    squares: Vec<Point>,
    class_size: u64,
    /// The symmetries that fix each of its squares.
    stabiliser: Vec<Motion>,
}

impl Prefix {
    /// This prefix and one more square, if that square is the least of its class.
    fn then(&self, next: Point) -> Option<Self> {
        if self.stabiliser.iter().any(|g| g.apply(next) < next) {
            return None;
        }
        let stabiliser: Vec<_> = self.stabiliser.iter().copied().filter(|g| g.apply(next) == next).collect();
        Some(Self {
            squares: [&self.squares[..], &[next]].concat(),
            class_size: self.class_size * (self.stabiliser.len() / stabiliser.len()) as u64,
            stabiliser,
        })
    }

    fn extensions(&self, walks: &Walks) -> impl Iterator<Item = Self> {
        let landings = walks.neighbours(self.squares[self.squares.len() - 1], 1);
        landings.filter(|to| !self.squares.contains(to)).filter_map(|to| self.then(to))
    }
}

fn starts(walks: &Walks) -> Vec<Point> {
    walks.ends()[0].map_or_else(|| walks.squares(), |start| vec![start])
}

enum Search {
    Board(BoardSearch),
    Plane(PlaneSearch),
}

struct Prefixes {
    walks: Walks,
    seconds: f64,
    moves: usize,
    prefixes: Vec<Prefix>,
    search: Search,
}

impl Split for Prefixes {
    fn units(&self) -> Vec<Unit> {
        let cost = Cost { seconds: self.seconds / self.prefixes.len() as f64, bytes: UNIT_BYTES };
        (0..self.prefixes.len() as u32).map(|id| Unit { id, cost }).collect()
    }

    fn layout(&self) -> Layout {
        Layout::Prefixes { moves: self.moves }
    }

    fn run(&self, id: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let Prefix { squares, class_size, .. } = &self.prefixes[id as usize];
        let moves = self.walks.n - squares.len();
        let mut partial = Partial::default();
        match &self.search {
            Search::Board(_) if self.walks.problem.closed && self.walks.n < 3 => {}
            Search::Board(search) => {
                partial.add(
                    0,
                    num_bigint::BigInt::from(search.completions(squares, moves, control)?) * class_size,
                );
            }
            Search::Plane(search) => {
                for ([dx, dy], walks) in search.completions(squares, moves, control)? {
                    partial.add_box(dx, dy, num_bigint::BigInt::from(walks) * class_size);
                }
            }
        }
        Ok(partial)
    }

    fn finish(&self, sum: &Partial, _: &Knowledge) -> Result<Answer, Inconsistent> {
        sum.to_answer(&self.walks)
    }
}
