//! The sweep across a whole board, for walks with free ends.
//!
//! `order` chooses the order of removal, and `sweep` carries the states across by the rules of
//! `step`. The weights are `exact` polynomials or, in `passes`, one `residue` a state.

mod exact;
mod lanes;
mod order;
mod passes;
mod profile;
mod residue;
mod step;
mod sweep;
mod transfer;

use super::matching::MAX_POINTS;
use crate::board::{Board, Graph, Problem, Square};
use crate::engine::{Control, Inconsistent, Layout, Partial, Split, Stopped, Unit, Unsupported};
use crate::table::{Answer, Job, Knowledge, Method, Question};
use exact::Exact;
pub(super) use order::{outlook, shift};
use passes::Passes;
use profile::Profile;

/// A board, ready to be swept.
struct OrderedBoard {
    graph: Graph,
    order: Vec<Square>,
    profile: Profile,
}

impl OrderedBoard {
    fn new(problem: &Problem, board: Board, job: Job) -> Result<Self, Unsupported> {
        let graph = Graph::of_board(problem, board);
        let order = order::find(problem, board, &graph, job.order);
        let profile = Profile::new(&graph, &order);
        if profile.widest() > MAX_POINTS - 1 {
            let (widest, limit) = (profile.widest(), MAX_POINTS - 1);
            return Err(Unsupported(format!(
                "the frontier on {board} is {widest} squares wide, with {:.0e} states, and the limit is {limit} squares",
                profile.peak_states()
            )));
        }
        Ok(Self { graph, order, profile })
    }
}

pub(super) fn split(known: &Knowledge, board: Board, job: Job) -> Result<Box<dyn Split>, Unsupported> {
    if !known.problem().has_free_ends() {
        return Err(Unsupported::new("it takes neither fixed ends nor cycles"));
    }
    let ordered = OrderedBoard::new(known.problem(), board, job)?;
    Ok(match (job.method, job.question) {
        (Method::Passes, _) => Box::new(Passes::new(ordered, known, job)?),
        (_, Question::Pass { .. }) => return Err(Unsupported::new("it has no residues")),
        (_, question) => Box::new(OneSweep { ordered, question }),
    })
}

/// The whole job as one unit, with exact polynomials.
struct OneSweep {
    ordered: OrderedBoard,
    question: Question,
}

impl OneSweep {
    fn longest(&self) -> usize {
        match self.question {
            Question::Column { last, .. } => last as usize,
            _ => self.ordered.graph.len(),
        }
    }
}

impl Split for OneSweep {
    fn units(&self) -> Vec<Unit> {
        vec![Unit { id: 0, cost: self.ordered.profile.exact_cost(self.longest()) }]
    }

    fn layout(&self) -> Layout {
        Layout::Sweep
    }

    fn units_are_parallel(&self) -> bool {
        true
    }

    fn run(&self, _: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let paths = sweep::sweep(&self.ordered, &Exact { longest: self.longest() }, control)?;
        let mut partial = Partial::default();
        (0..).zip(paths).for_each(|(n, paths)| partial.add(n, paths));
        Ok(partial)
    }

    fn finish(&self, sum: &Partial, known: &Knowledge) -> Result<Answer, Inconsistent> {
        let paths = (0..=self.longest() as u32).map(|n| sum.count(n)).collect::<Result<Vec<_>, _>>()?;
        Ok(super::answer(known.problem(), self.question, self.longest(), |n| paths[n].clone()))
    }
}
