//! The frontier sweep: every length on one graph at once, by a transfer matrix with the mate states of
//! Knuth's SIMPATH.
//!
//! Add one square, the hub, next to all the others. A path is then a cycle through the hub. Remove
//! the squares one at a time, deciding the edges of each. All that the rest of the graph needs to
//! know is the degree so far of each square on the frontier, and how those of degree one are paired
//! by the fragments built so far. A frontier of w squares has at most
//!
//! ```text
//! sum over even j of C(w, j) 2^(w - j) (j - 1)!!
//! ```
//!
//! such states. Time: their sum over the steps. Memory: the states of one step.
//!
//! It comes in two forms, which share only `matching`, the numbering of the pairings. `whole` goes
//! across the whole graph with a weight for every pairing. `halves` sweeps two halves, keeps only the
//! pairings that occur, and can be sliced.

mod bound;
mod digit;
mod halves;
mod matching;
mod places;
mod whole;

use num_bigint::BigUint;

use super::{
    Cache, Context, Cost, Engine, Job, Layout, Look, Method, Prepared, Price, Quote, Split, SplitTerms,
    Unsupported, components,
};
use crate::board::Problem;
use crate::graph::{Graph, Instance, Square};
use crate::math::modular::reduce;
use crate::table::{Answer, Quantity, Question};
pub(super) use halves::{Cut, Pin};
use matching::MAX_POINTS;

/// Blocks pack their lengths into 13 bits, which holds for this many squares.
const MOST_SQUARES: usize = 1 << 12;

/// The first look at the halves has to find separators.
const PLAIN_CUT_SECONDS: f64 = 0.02;

/// A stage at which the search for an order can pause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum SearchStage {
    /// The best of a few plain orders.
    Plain,
    Brief,
    Whole,
}

/// The cost with the order that a stage has found, which more search can only lower, and the work of the next stage.
fn provisional(cost: Cost, search_seconds: Option<f64>) -> Quote {
    Quote {
        is_provisional: true,
        next_look_seconds: search_seconds,
        ..Quote::firm(Price {
            cost,
            ..Price::default()
        })
    }
}

/// Whether a cut is for tours, and the most edges that it is for.
type Purpose = (bool, Option<usize>);

/// What the searches for orders and cuts have found for one instance.
#[derive(Default)]
pub(super) struct Searches {
    second_order: std::sync::OnceLock<Vec<Square>>,
    paused_orders: Cache<SearchStage, whole::OrderSearch>,
    /// Each cut has the places that its units fix.
    cuts: Cache<Purpose, Vec<(Cut, usize)>>,
    paused_cuts: Cache<(Purpose, SearchStage), Vec<Cut>>,
}

/// A column, a total or a pass, from the undirected paths or cycles of each length, or for `None` of all lengths.
pub(super) fn answer(
    instance: &Instance,
    question: Question,
    paths: impl Fn(Option<usize>) -> BigUint,
) -> Answer {
    if let Question::Pass { board, prime, y } = question {
        let residue = reduce(&(paths(None) * directions(instance)), prime);
        return Answer::Pass {
            board,
            prime,
            y,
            residue,
        };
    }
    Answer::of_sweep(question, |n| match n {
        Some(1) => instance.lone_squares().into(),
        _ => paths(n) * directions(instance),
    })
}

/// How many walks a path or a cycle stands for.
fn directions(instance: &Instance) -> u8 {
    if instance.has_fixed_end() { 1 } else { 2 }
}

/// An error unless a sweep with room for so many squares on its frontier might take the instance.
pub(super) fn check_sweepable(instance: &Instance, widest: usize) -> Result<(), Unsupported> {
    if !instance.is_reversible {
        return Err(Unsupported::new(
            "it needs moves that can be taken back, and these are one-way moves",
        ));
    }
    check_width(&instance.graph, widest)
}

pub(super) fn check_width(graph: &Graph, widest: usize) -> Result<(), Unsupported> {
    // A graph whose frontier stays within w squares has at most w edges for each square.
    let least_width = graph.moves() / 2 / graph.len();
    if least_width > widest {
        return Err(Unsupported(format!(
            "the frontier is over {least_width} squares wide, and the limit is {widest} squares"
        )));
    }
    Ok(())
}

fn check_size(prepared: &Prepared) -> Result<(), Unsupported> {
    if prepared.instance.graph.len() > MOST_SQUARES {
        return Err(Unsupported(format!("its limit is {MOST_SQUARES} squares")));
    }
    check_sweepable(&prepared.instance, MAX_POINTS - 1)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Frontier {
    /// Once across the graph, with exact polynomials.
    Exact,
    /// Across the graph once for each point and prime.
    Passes,
    Halves,
}

impl Frontier {
    fn quote_graph(
        self,
        prepared: &Prepared,
        job: Job,
        memory: u64,
        look: Look,
    ) -> Result<Quote, Unsupported> {
        check_size(prepared)?;
        let stage = [SearchStage::Plain, SearchStage::Brief, SearchStage::Whole].get(usize::from(look.0));
        let so_far = stage.and_then(|&stage| match self {
            Self::Halves => halves::quote_so_far(prepared, job.question, stage),
            _ => (stage != SearchStage::Whole).then(|| whole::quote_so_far(prepared, self, job, stage)),
        });
        match so_far {
            Some(quote) => Ok(quote),
            None => Ok(Quote::firm(Price::of(
                &*self.split_graph(prepared, job, memory, None, None)?,
            ))),
        }
    }

    /// The graph's `total`, if it is known, bounds its counts, so that passes need fewer primes.
    fn split_graph(
        self,
        prepared: &Prepared,
        job: Job,
        memory: u64,
        saved: Option<&Layout>,
        total: Option<&BigUint>,
    ) -> Result<Box<dyn Split>, Unsupported> {
        check_size(prepared)?;
        match (self, saved) {
            (Self::Halves, _) => halves::split(prepared, job, memory, saved),
            // The value of a whole sweep or a pass does not depend on the order that it was found in.
            (_, None | Some(Layout::Sweep | Layout::Passes | Layout::ColumnPasses { .. })) => {
                let order = whole::find_order(prepared, job.order);
                whole::split(prepared, order, self, job, saved, total)
            }
            _ => Err(Layout::unusable()),
        }
    }
}

impl Engine for Frontier {
    fn name(&self) -> &'static str {
        match self {
            Self::Exact => "frontier",
            Self::Passes => "frontier passes",
            Self::Halves => "frontier halves",
        }
    }

    fn restate(&self, problem: &Problem, wanted: Question) -> Option<Question> {
        match (self, wanted.with_short_walks(problem)) {
            (Self::Exact, Question::Column { board, last, .. }) => Some(Question::Column {
                board,
                first: 1,
                last,
            }),
            // A pass weighs the unused squares, so its board cannot be cut down.
            (Self::Passes, question) if !problem.is_listable(question.board()?) => None,
            // A pass cannot leave out the long walks.
            (Self::Passes, Question::Column { board, first, .. }) => Some(Question::Column {
                board,
                first,
                last: problem.squares(board).try_into().ok()?,
            }),
            (Self::Exact, Question::Pass { .. }) => None,
            (_, question @ (Question::Column { .. } | Question::Total { .. } | Question::Pass { .. })) => {
                Some(question)
            }
            _ => None,
        }
    }

    fn quote(&self, context: &Context, job: Job, memory: u64, look: Look) -> Result<Quote, Unsupported> {
        let quote = |prepared: &Prepared, job| self.quote_graph(prepared, job, memory, look);
        match self {
            Self::Passes => quote(&*context.prepared(job.question)?, job),
            _ => components::quote(context, job, quote),
        }
    }

    fn split(
        &self,
        context: &Context,
        job: Job,
        terms: SplitTerms<'_>,
    ) -> Result<Box<dyn Split>, Unsupported> {
        if *self != Self::Passes {
            return components::split(context, job, terms.saved, |prepared, job, saved| {
                self.split_graph(prepared, job, terms.memory, saved, None)
            });
        }
        let total = job
            .question
            .board()
            .and_then(|board| terms.known.found(Quantity::Total { board }));
        self.split_graph(
            &*context.prepared(job.question)?,
            job,
            terms.memory,
            terms.saved,
            total.as_ref(),
        )
    }

    fn first_look_seconds(&self) -> f64 {
        if *self == Self::Halves {
            PLAIN_CUT_SECONDS
        } else {
            Look::FIRST.trial_seconds()
        }
    }

    fn form_of(&self) -> Option<Method> {
        Some(Method::Frontier)
    }

    fn shares_sums_with(&self) -> Option<Method> {
        (*self == Self::Passes).then_some(Method::Frontier)
    }

    fn own_check(&self, question: Question) -> Option<&'static str> {
        match (self, question) {
            (Self::Passes, Question::Column { first, last, .. }) if first < last => {
                Some("a spare prime and a spare point")
            }
            (Self::Passes, Question::Column { .. } | Question::Total { .. }) => Some("a spare prime"),
            _ => None,
        }
    }
}
