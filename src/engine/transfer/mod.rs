//! Every length of a board of fixed width, from one sweep, as in Knuth's DYNAHAM. The states that one
//! column leaves for the next, and the moves between them, are the same for every column. So they are
//! listed once, as a matrix M, and
//!
//! ```text
//! count on the board of n columns = start x M^n x accept
//! ```
//!
//! Time: the moves of M, times the columns, times the digits of the counts. Memory: those moves, and a
//! count for each state. `rules` says what a column does, and `matrix` lists and applies it.

mod matrix;
mod numbering;
mod rules;

use std::sync::Arc;

use super::{
    Cache, Context, Control, Cost, Engine, Inconsistent, Job, Look, Method, Order, Partial, Price, Quote,
    Split, SplitTerms, Stopped, Unsupported,
};
use crate::board::{Board, Problem, Wrap};
use crate::engine::fitted::transfer::{STATE_SECONDS, WORD_SECONDS};
use crate::graph::Point;
use crate::math::power;
use crate::table::{Answer, Question, Side, Strip};
use matrix::{Matrix, WORDS_PER_MOVE};
use num_bigint::BigUint;
use rules::{End, Rules};

const BASE_BYTES: f64 = 24e6;
const BYTES_PER_STATE: f64 = 70.0;
/// The share of the memory that listing may take. Earlier listings are kept in the rest.
const LISTING_SHARE: f64 = 0.8;
/// With more states than this, most reads miss the processor's caches, and all takes so many times as long.
const MOST_CACHED_STATES: f64 = 2e7;
const UNCACHED_SLOWING: f64 = 2.0;
/// Each added rank multiplies the states by a little more than the one before it did.
const QUICKENING: f64 = 1.2;
const LEAST_GROWTH: f64 = 3.0;
/// A guess of the memory may be this many times too high.
const MOST_OVERESTIMATE: f64 = 3.0;
const MOST_STATES_FOR_A_PROOF: usize = 500_000;

/// The matrices that have been listed, and for the others the number of states that they are known to exceed.
pub(super) type Listings = Cache<Rules, Result<Arc<Matrix>, usize>>;

/// The boards of one width, up to some length.
struct StripJob {
    rules: Rules,
    listings: Arc<Listings>,
    strip: Strip,
    order: Order,
    length: usize,
    /// For each of the shortest boards, whether the start and the end are both on it and differ.
    has_both_ends: Vec<bool>,
    /// The walks through the one square of a 1x1 board.
    lone_squares: u8,
}

impl StripJob {
    fn new(context: &Context, job: Job) -> Result<Self, Unsupported> {
        let problem = context.problem();
        let Question::Strip(
            strip @ Strip {
                board,
                growing,
                tours,
            },
        ) = job.question
        else {
            return Err(Unsupported::question());
        };
        let (wrap_across, width, length) = match growing {
            Side::Width => (Wrap::Y, board.height, board.width),
            Side::Height => (Wrap::X, board.width, board.height),
        };
        let is_whole = problem.map.is_none() && problem.colour.is_none() && problem.graphs.is_empty();
        if !is_whole
            || problem.piece.slides()
            || !problem.piece.is_reversible()
            || problem.wrap.is_some_and(|wrap| wrap != wrap_across)
        {
            return Err(Unsupported::new(
                "it needs a leaper whose moves can be taken back, on boards with no holes whose far ends are not joined",
            ));
        }
        if width * u64::from(problem.piece.leap()) + width >= rules::MOST_SLOTS as u64 * 2 {
            return Err(rules::too_wide());
        }
        // Along the strip and then across it.
        let turned = |point: Point| {
            if growing == Side::Width {
                point
            } else {
                Point::new(point.y, point.x)
            }
        };
        let end = |place: crate::board::Place| {
            let is_opposite = place.on(Board::square(1)) != place.on(Board::square(2));
            if is_opposite {
                End::FarCorner
            } else {
                End::At(turned(place.on(board)))
            }
        };
        let rules = Rules {
            width: width as usize,
            moves: problem.piece.moves().iter().map(|&step| turned(step)).collect(),
            wraps: problem.wrap.is_some(),
            closed: problem.closed,
            tours,
            ends: problem.start.into_iter().chain(problem.end).map(end).collect(),
            interleaves: job.order == Order::Second,
        };
        rules.phases()?;
        let has_both_ends = |length: u64| {
            let shorter = growing.resized(board, length);
            let [start, end] = problem.ends(shorter);
            problem.check_on(shorter).is_ok() && (start.is_none() || start != end)
        };
        let is_lone = !problem.closed && problem.check_on(Board::square(1)).is_ok();
        Ok(Self {
            rules,
            listings: Arc::clone(&context.listings),
            strip,
            order: job.order,
            length: length as usize,
            has_both_ends: (1..=length).map(has_both_ends).collect(),
            lone_squares: u8::from(is_lone && tours && width == 1),
        })
    }

    fn listed(
        &self,
        rules: &Rules,
        most_states: usize,
        control: &Control<'_>,
    ) -> Result<Option<Arc<Matrix>>, Stopped> {
        match self.listings.get(rules) {
            Some(Ok(matrix)) => return Ok(Some(matrix)),
            Some(Err(exceeded)) if exceeded >= most_states => return Ok(None),
            _ => {}
        }
        let matrix = Matrix::list(rules, most_states, control)?.map(Arc::new);
        self.listings
            .insert(rules.clone(), matrix.clone().ok_or(most_states));
        Ok(matrix)
    }

    /// By listing the matrices of narrower strips, and then its own.
    fn quote(&self, context: &Context, memory: u64, look: Look) -> Result<Quote, Unsupported> {
        let fitting_states = LISTING_SHARE * (memory as f64 - BASE_BYTES) / BYTES_PER_STATE;
        let most_states = fitting_states.min(look.trial_seconds() / STATE_SECONDS) as usize;
        let is_last_look = most_states == fitting_states as usize;
        let listed = |rules: &Rules, most_states| self.listed(rules, most_states, &context.control());
        let mut sizes = vec![1.0; 3];
        for width in (1..self.rules.width).filter(|_| !is_last_look) {
            let Some(matrix) = listed(&self.rules.narrowed(width), most_states)? else {
                break;
            };
            sizes.push(matrix.listed_states as f64);
        }
        let [two_back, _, latest] = *sizes.last_chunk().expect("there are three sizes");
        let growth = QUICKENING * (latest / two_back).sqrt().max(LEAST_GROWTH);
        let guess = (latest * power(growth, self.rules.width + 3 - sizes.len())).max(most_states as f64);
        // A listing that is given up is wasted, so it waits until the narrower strips show that it may end.
        let may_end = is_last_look || guess <= most_states as f64;
        let (states, moves, is_guess) = match listed(&self.rules, if may_end { most_states } else { 0 })? {
            Some(matrix) => (matrix.listed_states as f64, matrix.moves() as f64, false),
            None if is_last_look => {
                return Err(Unsupported(format!(
                    "its states do not fit the memory limit of {}; give more `memory`",
                    bytesize::ByteSize(memory)
                )));
            }
            None => (guess, 2.0 * guess, true),
        };
        // A square adds under a bit for each doubling of its choices.
        let bits_per_square = libm::log2(self.rules.moves.len() as f64 / 3.0).max(0.6);
        let words = 1.0 + bits_per_square * (self.rules.width * self.length) as f64 / 32.0;
        let column_seconds = moves * WORD_SECONDS * (WORDS_PER_MOVE + words / 2.0);
        let slowing = if states > MOST_CACHED_STATES {
            UNCACHED_SLOWING
        } else {
            1.0
        };
        let seconds = slowing * (STATE_SECONDS * states + column_seconds * self.length as f64);
        // The second order keeps the matrix both ways round. There are two vectors, of unequal lengths.
        let matrix_bytes = 8.0 * (states + moves);
        let counts_bytes = 4.0 * words * (3.0 * states / self.rules.width as f64 + 2.0 * self.length as f64);
        let bytes = BASE_BYTES + (BYTES_PER_STATE * states).max(matrix_bytes + counts_bytes);
        // Only the listing shows whether it fits, so a guess is given the benefit of the doubt.
        let bytes = if is_guess {
            bytes / MOST_OVERESTIMATE
        } else {
            bytes
        };
        Ok(Quote {
            gpu_speedup: None,
            // Numbering the states is most of the work, and one thread does it.
            price: Price {
                cost: Cost { seconds, bytes },
                units: 1,
                parallel: false,
            },
            tried_seconds: STATE_SECONDS * states.min(most_states as f64),
            is_guess,
            is_provisional: is_guess,
            next_look_seconds: is_guess.then(|| look.next().trial_seconds().min(STATE_SECONDS * states)),
        })
    }
}

pub(super) struct Transfer;

impl Engine for Transfer {
    fn name(&self) -> &'static str {
        "transfer"
    }

    fn restate(&self, _: &Problem, wanted: Question) -> Option<Question> {
        matches!(wanted, Question::Strip(_)).then_some(wanted)
    }

    fn quote(&self, context: &Context, job: Job, memory: u64, look: Look) -> Result<Quote, Unsupported> {
        StripJob::new(context, job)?.quote(context, memory, look)
    }

    fn split(&self, context: &Context, job: Job, _: SplitTerms<'_>) -> Result<Box<dyn Split>, Unsupported> {
        Ok(Box::new(StripJob::new(context, job)?))
    }

    fn bound_on_order(&self, context: &Context, question: Question) -> Result<Option<usize>, Stopped> {
        let Ok(StripJob { rules, .. }) = StripJob::new(context, Job::new(question, Method::Transfer)) else {
            return Ok(None);
        };
        // The first few boards may lack an end, and the first is counted apart if it is one square.
        let exceptions = 1 + rules.leading_columns();
        Ok(Matrix::list(&rules, MOST_STATES_FOR_A_PROOF, &context.control())?
            .map(|matrix| matrix.order() + exceptions))
    }
}

impl Split for StripJob {
    fn units_are_parallel(&self) -> bool {
        true
    }

    fn run(&self, _: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let rules = &self.rules;
        let matrix = self
            .listed(rules, usize::MAX, control)?
            .expect("there is no limit on the states");
        // The second order multiplies from the other end, so it has no vector in common with the first.
        let paths = matrix.apply(self.length, self.order == Order::First, control)?;
        let directions: u8 = if rules.ends.is_empty() { 2 } else { 1 };
        let walks = |(paths, &has_both_ends): (BigUint, _)| paths * directions * u8::from(has_both_ends);
        let mut partial = Partial::numbered(paths.into_iter().zip(&self.has_both_ends).map(walks));
        partial.add(0, self.lone_squares);
        Ok(partial)
    }

    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent> {
        Ok(Answer::Strip {
            strip: self.strip,
            counts: sum.counts(self.length)?,
        })
    }
}
