//! Enumeration. Every walk begins with exactly one prefix, and prefixes that a symmetry exchanges
//! have equally many completions, so
//!
//! ```text
//! walks = sum over classes of prefixes of (size of the class) x (completions of one prefix)
//! ```
//!
//! A unit is one class: a start, a first move and a second move, and more moves where that gives too
//! few units.
//!
//! Time: in proportion to the number of walks. Memory: a bitboard for each thread.

mod board;
mod lattice;
mod plane;
mod tails;

use super::sample::{beginnings_by_moves, walks_by_moves};
use super::walks::Space;
use super::{
    Context, Control, Cost, Engine, Inconsistent, Job, Layout, Look, Motion, Order, Partial, Price, Quote,
    Split, SplitTerms, Stopped, Unit, Unsupported, Walks,
};
use crate::board::{Piece, Problem};
use crate::engine::fitted::prefix::{
    ENDLESS_STEP_SECONDS, LATTICE_STEP_SECONDS, MOVE_SECONDS, MOVE_TO_GOAL_SECONDS, SETUP_SECONDS,
    STEP_SECONDS,
};
use crate::graph::Point;
use crate::table::{Answer, Question, Statistic};
use board::BoardSearch;
use plane::PlaneSearch;

/// Prefixes are deepened until there are this many, unless the units are already short.
const ENOUGH_UNITS: usize = 4096;
const SHORT_UNIT_SECONDS: f64 = 0.03;
/// Past that they are deepened only while a unit is much to lose, and only up to a point.
const LONG_UNIT_SECONDS: f64 = 10.0;
const MOST_UNITS: usize = 100_000;
/// One more move may multiply the prefixes to this many times the number that was aimed at.
const OVERSHOOT: f64 = 8.0;

const UNIT_BYTES: f64 = 12e6;
const BYTES_PER_PREFIX: f64 = 300.0;
const BYTES_PER_MOVE: f64 = 6.0;

pub(super) struct Enumeration;

impl Engine for Enumeration {
    fn name(&self) -> &'static str {
        "prefix"
    }

    fn restate(&self, problem: &Problem, wanted: Question) -> Option<Question> {
        match wanted {
            // The search for a flat board's row is by far the quicker.
            Question::Series {
                statistic: Statistic::Walks,
                steps,
            } if problem.dimensions() == 2 && problem.has_plane() => Some(Question::Row { n: steps + 1 }),
            Question::Row { .. } | Question::Cell { .. } | Question::Series { .. } => Some(wanted),
            _ => None,
        }
    }

    fn first_look_seconds(&self) -> f64 {
        0.0
    }

    fn quote(&self, context: &Context, job: Job, _: u64, _: Look) -> Result<Quote, Unsupported> {
        Ok(Quote::firm(price(&Walks::of(context, job.question)?)))
    }

    fn split(
        &self,
        context: &Context,
        job: Job,
        terms: SplitTerms<'_>,
    ) -> Result<Box<dyn Split>, Unsupported> {
        split(Walks::of(context, job.question)?, job.order, terms.saved)
    }

    /// Walks that can be taken back are the same search from either end.
    fn has_second_order(&self, problem: &Problem, question: Question) -> bool {
        question.board().is_some() && (problem.closed || !problem.is_reversible())
    }
}

fn is_flat_row(walks: &Walks) -> bool {
    walks.statistic.is_none() && walks.dimensions() == 2
}

fn price(walks: &Walks) -> Price {
    let symmetries = walks
        .symmetries()
        .iter()
        .filter(|motion| !motion.symmetry.reverses)
        .count();
    let moves = walks.n.saturating_sub(1);
    // The last moves are counted in bulk.
    let (counts, bulk, step_seconds) = match &walks.space {
        Space::Finite(prepared, _) => {
            let instance = &prepared.instance;
            let has_goal = instance.closed || instance.end.is_some();
            let move_seconds = if has_goal {
                MOVE_TO_GOAL_SECONDS
            } else {
                MOVE_SECONDS
            };
            let degree = instance.graph.moves() as f64 / instance.graph.len() as f64;
            (
                beginnings_by_moves(instance, walks.n, 1, moves),
                2,
                STEP_SECONDS + move_seconds * degree,
            )
        }
        Space::Endless(_) if !is_flat_row(walks) => (
            walks_by_moves(walks, &starts(walks), 1, moves),
            0,
            LATTICE_STEP_SECONDS,
        ),
        Space::Endless(piece) => (
            walks_by_moves(walks, &starts(walks), 1, moves),
            tails::length(piece, moves),
            ENDLESS_STEP_SECONDS,
        ),
    };
    let steps: f64 = counts[..counts.len().saturating_sub(bulk)].iter().sum();
    let seconds = SETUP_SECONDS + steps * step_seconds / symmetries as f64;
    let units = (seconds / SHORT_UNIT_SECONDS)
        .min(ENOUGH_UNITS as f64)
        .max(seconds / LONG_UNIT_SECONDS) as usize;
    let units = units.clamp(1, MOST_UNITS);
    let moves = walks.instance().map_or(0, |instance| instance.graph.moves());
    let bytes = UNIT_BYTES + BYTES_PER_MOVE * moves as f64 + BYTES_PER_PREFIX * units as f64;
    Price {
        cost: Cost { seconds, bytes },
        units,
        parallel: false,
    }
}

/// Whether prefixes of so many moves should have one more, in a job of so many seconds.
fn needs_another_move(walks: &Walks, prefixes: &[Prefix], moves: usize, seconds: f64) -> bool {
    let each = seconds / prefixes.len() as f64;
    let aim = match each {
        _ if each > LONG_UNIT_SECONDS => MOST_UNITS,
        _ if each > SHORT_UNIT_SECONDS || moves < 2 => ENOUGH_UNITS,
        _ => return false,
    };
    let onward = |prefix: &Prefix| walks.neighbours(prefix.squares[moves], 1).count();
    prefixes.len() < aim && prefixes.iter().map(onward).sum::<usize>() as f64 <= OVERSHOOT * aim as f64
}

/// The second order reads the walks backwards. For cycles that can be taken back, that would change
/// nothing, so it finds each of those only from its least square, and uses no symmetry.
fn split(walks: Walks, order: Order, saved: Option<&Layout>) -> Result<Box<dyn Split>, Unsupported> {
    let is_rooted = order == Order::Second && walks.is_closed() && walks.has_reversals();
    let walks = if order == Order::Second && !is_rooted {
        walks.backwards()?
    } else {
        walks
    };
    let seconds = price(&walks).cost.seconds;
    let search = match &walks.space {
        Space::Finite(prepared, _) => Search::Board(BoardSearch::new(&prepared.instance, is_rooted)),
        Space::Endless(_) if !is_flat_row(&walks) => Search::Lattice,
        Space::Endless(piece) => Search::Plane(PlaneSearch::new(piece, walks.n - 1)),
    };
    let deepest = match &search {
        Search::Board(_) | Search::Lattice => walks.n.saturating_sub(1),
        Search::Plane(search) => walks.n - 1 - search.tail_length(),
    };
    let stabiliser = walks
        .symmetries()
        .into_iter()
        .filter(|motion| !motion.symmetry.reverses)
        .take(if is_rooted { 1 } else { usize::MAX })
        .collect();
    let empty = Prefix {
        squares: Vec::new(),
        class_size: 1,
        stabiliser,
    };
    let mut prefixes: Vec<_> = starts(&walks)
        .into_iter()
        .filter_map(|start| empty.then(start))
        .collect();
    let mut moves = 0;
    loop {
        let is_deep_enough = match saved {
            None => moves == deepest || !needs_another_move(&walks, &prefixes, moves, seconds),
            Some(&Layout::Prefixes { moves: wanted }) => moves == wanted,
            Some(&Layout::Checksum { checksum, .. }) if prefixes.len() < MOST_UNITS * Piece::MAX_MOVES => {
                checksum == Layout::checksum(prefixes.iter().map(Prefix::describe))
            }
            Some(_) => return Err(Layout::unusable()),
        };
        if is_deep_enough {
            return Ok(Box::new(Prefixes {
                walks,
                seconds,
                moves,
                prefixes,
                search,
            }));
        }
        if moves == deepest {
            return Err(Layout::unusable());
        }
        prefixes = prefixes
            .iter()
            .flat_map(|prefix| prefix.extensions(&walks))
            .collect();
        moves += 1;
    }
}

/// The representative of a class of prefixes.
struct Prefix {
    squares: Vec<Point>,
    class_size: u64,
    /// The symmetries that fix each of its squares.
    stabiliser: Vec<Motion>,
}

impl Prefix {
    fn describe(&self) -> String {
        self.squares.iter().map(|at| format!("{at} ")).collect()
    }
    /// This prefix and one more square, if that square is the least of its class.
    fn then(&self, next: Point) -> Option<Self> {
        if self.stabiliser.iter().any(|g| g.apply(next) < next) {
            return None;
        }
        let stabiliser: Vec<_> = self
            .stabiliser
            .iter()
            .filter(|g| g.apply(next) == next)
            .cloned()
            .collect();
        Some(Self {
            squares: [&self.squares[..], &[next]].concat(),
            class_size: self.class_size * (self.stabiliser.len() / stabiliser.len()) as u64,
            stabiliser,
        })
    }

    fn extensions(&self, walks: &Walks) -> impl Iterator<Item = Self> {
        let landings = walks.neighbours(self.squares[self.squares.len() - 1], 1);
        landings
            .filter(|to| !self.squares.contains(to))
            .filter_map(|to| self.then(to))
    }
}

fn starts(walks: &Walks) -> Vec<Point> {
    walks.ends()[0].map_or_else(|| walks.squares(), |start| vec![start])
}

enum Search {
    Board(BoardSearch),
    Plane(PlaneSearch),
    Lattice,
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
        let cost = Cost {
            seconds: self.seconds / self.prefixes.len() as f64,
            bytes: UNIT_BYTES,
        };
        (0..self.prefixes.len() as u32)
            .map(|id| Unit { id, cost })
            .collect()
    }

    fn layout(&self) -> Layout {
        Layout::Prefixes { moves: self.moves }
    }

    fn run(&self, id: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let Prefix {
            squares, class_size, ..
        } = &self.prefixes[id as usize];
        let moves = self.walks.n.saturating_sub(squares.len());
        let mut partial = Partial::default();
        match &self.search {
            Search::Board(_) if self.walks.is_closed() && self.walks.n < 3 => {}
            Search::Board(search) => {
                partial.add(
                    0,
                    num_bigint::BigInt::from(search.completions(squares, moves, control)?) * class_size,
                );
            }
            Search::Lattice => return lattice::completions(&self.walks, squares, *class_size, control),
            Search::Plane(search) => {
                for ([dx, dy], walks) in search.completions(squares, moves, control)? {
                    partial.add_flat_box(dx, dy, num_bigint::BigInt::from(walks) * class_size);
                }
            }
        }
        Ok(partial)
    }

    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent> {
        sum.to_answer(&self.walks)
    }
}
