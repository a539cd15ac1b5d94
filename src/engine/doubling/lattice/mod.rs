//! Length doubling on an endless board of any dimension, with all its symmetries: a term of a series, or a row of
//! boards that have more than two sides.
//!
//! A walk is cut at its middle square, the origin, and a polygon there and at the square opposite. The disjoint pairs of
//! halves are counted as in `doubling`, but nothing is counted twice that a symmetry exchanges, at any depth.
//!
//! Time: about a microsecond for each class of half-walks. Memory: a few short lists.
//!
//! `ball` has the squares, `stem` the classes of shared squares, and `units` the division of a job. `listing` lists a
//! stem's half-walks, `folding` passes them on to its children, and `recursion` adds up a `tally`, by way of `pairs`.

mod ball;
mod folding;
mod listing;
mod pairs;
mod recursion;
mod stem;
mod tally;
mod units;

use super::fields::Fields;
use crate::board::Problem;
use crate::engine::fitted::lattice as fitted;
use crate::engine::sample::walks_by_moves;
use crate::engine::{
    Context, Control, Cost, Engine, Inconsistent, Job, Layout, Look, Method, Order, Partial, Price, Quote,
    Split, SplitTerms, Stopped, Unit, Unsupported, Walks,
};
use crate::graph::Point;
use crate::math::power;
use crate::table::{Answer, Question, Statistic};
use ball::Ball;
use recursion::Counter;
use tally::{BoxTally, DistanceTally, Tally, WalkTally};
pub(crate) use units::Term;

/// A job has about this many units, unless they would be outside these times.
const UNITS: f64 = 64.0;
const UNIT_SECONDS: [f64; 2] = [0.4, 30.0];
const MOST_UNITS: f64 = 1e4;

const BASE_BYTES: f64 = 16e6;
/// A unit holds about so many copies of its longest list, and the memory is to do for so many units at once.
const COPIES_OF_LISTS: f64 = 6.0;
const UNITS_AT_ONCE: f64 = 4.0;
/// A job is planned for lists of at most this size. A long one takes lists of up to the second, if the memory is
/// there, since it then lists its half-walks fewer times.
const PLANNED_LIST_BYTES: f64 = 128e6;
const USEFUL_LIST_BYTES: f64 = 1.2e9;
const BYTES_PER_CLASS: f64 = 16.0;

pub(in crate::engine) struct LatticeDoubling;

/// The ball of a job's half-walks.
fn ball(walks: &Walks) -> Result<Ball, Unsupported> {
    let steps = walks.n - usize::from(walks.statistic != Some(Statistic::Polygons));
    let longest = if walks.statistic.is_some() {
        Fields::<8>::CAPACITY
    } else {
        Fields::<4>::CAPACITY
    };
    if steps > 2 * longest {
        return Err(Unsupported(format!("its limit is {} steps", 2 * longest)));
    }
    Ball::new(
        walks.piece().ok_or_else(Unsupported::question)?,
        [steps / 2, steps.div_ceil(2)],
    )
}

/// The price of a job, and the size that its lists are kept to.
fn price(context: &Context, walks: &Walks, ball: &Ball, memory: u64) -> (Price, f64) {
    let moves = ball.moves[1];
    let classes = walks_by_moves(walks, &[Point::ORIGIN], 1, moves)[moves] / ball.turns.len() as f64;
    let (time_factor, size_factor) = match walks.statistic {
        Some(Statistic::Walks) => (1.0, 1.0),
        Some(Statistic::Distances) => (fitted::FACTOR_FOR_DISTANCES, 2.5),
        Some(Statistic::Polygons) if !ball.is_common_end.contains(&true) => (0.0, 0.0),
        Some(Statistic::Polygons) => (fitted::FACTOR_FOR_POLYGONS, 1.0),
        None => (power(fitted::GROWTH_FOR_BOXES, moves), 3.0),
    };
    let counting = classes * fitted::CLASS_SECONDS * power(fitted::GROWTH, moves) * time_factor;
    let seconds = counting + fitted::SQUARE_SECONDS * (ball.graph.len() + ball.turns.len()) as f64;
    let fitting = (memory as f64 / UNITS_AT_ONCE - BASE_BYTES) / COPIES_OF_LISTS;
    let list_bytes = fitting.clamp(context.thresholds.least_room / 4.0, PLANNED_LIST_BYTES);
    let needed = list_bytes.min(BYTES_PER_CLASS * size_factor * classes);
    let unit_seconds = (seconds / UNITS)
        .clamp(UNIT_SECONDS[0], UNIT_SECONDS[1])
        .min(context.thresholds.longest_slice_seconds);
    let price = Price {
        cost: Cost {
            seconds,
            bytes: BASE_BYTES + ball.table_bytes() + COPIES_OF_LISTS * needed,
        },
        units: (seconds / unit_seconds).clamp(1.0, MOST_UNITS) as usize,
        parallel: false,
    };
    (price, list_bytes)
}

impl Engine for LatticeDoubling {
    fn name(&self) -> &'static str {
        "lattice"
    }

    fn form_of(&self) -> Option<Method> {
        Some(Method::Doubling)
    }

    fn restate(&self, problem: &Problem, wanted: Question) -> Option<Question> {
        match wanted {
            Question::Series { .. } => Some(wanted),
            Question::Row { .. } => (problem.dimensions() > 2).then_some(wanted),
            _ => None,
        }
    }

    fn first_look_seconds(&self) -> f64 {
        0.0
    }

    fn quote(&self, context: &Context, job: Job, memory: u64, _: Look) -> Result<Quote, Unsupported> {
        let walks = Walks::of(context, job.question)?;
        Ok(Quote::firm(price(context, &walks, &ball(&walks)?, memory).0))
    }

    fn split(
        &self,
        context: &Context,
        job: Job,
        terms: SplitTerms<'_>,
    ) -> Result<Box<dyn Split>, Unsupported> {
        let walks = Walks::of(context, job.question)?;
        let ball = ball(&walks)?;
        let (price, list_bytes) = price(context, &walks, &ball, terms.memory);
        let is_closed = walks.statistic == Some(Statistic::Polygons);
        let terms = match terms.saved {
            None => units::divide(&ball, is_closed, job.order, price.units as f64),
            Some(Layout::Stems(saved)) => saved.clone(),
            Some(_) => return Err(Layout::unusable()),
        };
        Ok(Box::new(Stems {
            walks,
            ball,
            which: job.order,
            cost: price.cost,
            list_bytes,
            terms,
        }))
    }

    fn useful_bytes(&self, unit_bytes: f64) -> f64 {
        let has_long_lists = unit_bytes > COPIES_OF_LISTS * PLANNED_LIST_BYTES;
        if has_long_lists {
            unit_bytes.max(COPIES_OF_LISTS * USEFUL_LIST_BYTES)
        } else {
            unit_bytes
        }
    }
}

struct Stems {
    walks: Walks,
    ball: Ball,
    which: Order,
    cost: Cost,
    list_bytes: f64,
    terms: Vec<Term>,
}

impl Stems {
    /// The narrowest form of entry is the fastest.
    fn count(&self, unit: Unit, control: &Control<'_>) -> Result<Partial, Stopped> {
        let count = match (self.walks.statistic, self.ball.moves[1], self.walks.dimensions()) {
            (None, ..) => Self::count_as::<4, BoxTally>,
            (Some(Statistic::Distances), ..=12, ..=3) => Self::count_as::<3, DistanceTally<3>>,
            (Some(Statistic::Distances), ..=16, ..=4) => Self::count_as::<4, DistanceTally<4>>,
            (Some(Statistic::Distances), ..) => Self::count_as::<8, DistanceTally<6>>,
            (_, ..=12, _) => Self::count_as::<3, WalkTally>,
            (_, ..=16, _) => Self::count_as::<4, WalkTally>,
            (_, ..=20, _) => Self::count_as::<5, WalkTally>,
            _ => Self::count_as::<8, WalkTally>,
        };
        count(self, unit, control)
    }

    fn count_as<const WORDS: usize, T: Tally>(
        &self,
        unit: Unit,
        control: &Control<'_>,
    ) -> Result<Partial, Stopped> {
        let term = &self.terms[unit.id as usize];
        let list_bytes = self.list_bytes + (unit.cost.bytes - self.cost.bytes) / COPIES_OF_LISTS;
        let stem = term
            .stem(&self.ball, self.which)
            .expect("a job's terms are of its own ball");
        let mut counter = Counter::<WORDS, T>::new(&self.ball, self.which, list_bytes, control);
        counter.add_blocks(&stem, term.blocks.clone())?;
        let mut partial = Partial::default();
        for (reach, sum) in counter.into_sums() {
            partial.add_box(reach, self.walks.dimensions(), sum.into());
        }
        Ok(partial)
    }
}

impl Split for Stems {
    fn units(&self) -> Vec<Unit> {
        let unit = |(id, term): (u32, &Term)| Unit {
            id,
            cost: Cost {
                seconds: self.cost.seconds * term.share(),
                ..self.cost
            },
        };
        (0..).zip(&self.terms).map(unit).collect()
    }

    fn layout(&self) -> Layout {
        Layout::Stems(self.terms.clone())
    }

    fn run(&self, id: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        self.count(Unit { id, cost: self.cost }, control)
    }

    /// Each unit runs alone, with any spare memory that it can use.
    fn batches(&self, units: Vec<Unit>, limit: Cost) -> Vec<Vec<Unit>> {
        let bytes = LatticeDoubling
            .useful_bytes(self.cost.bytes)
            .min(limit.bytes)
            .max(self.cost.bytes);
        units
            .into_iter()
            .map(|unit| {
                vec![Unit {
                    cost: Cost { bytes, ..unit.cost },
                    ..unit
                }]
            })
            .collect()
    }

    fn run_batch(&self, batch: &[Unit], control: &Control<'_>) -> Result<Vec<Partial>, Stopped> {
        batch.iter().map(|&unit| self.count(unit, control)).collect()
    }

    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent> {
        sum.to_answer(&self.walks)
    }
}
