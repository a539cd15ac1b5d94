//! The frontier sweep: every length on one board at once, by a transfer matrix with the mate
//! states of Knuth's SIMPATH.
//!
//! Add one square, the hub, next to all the others. A path is then a cycle through the hub. Remove
//! the squares one at a time, deciding the edges of each. All that the rest of the board needs to
//! know is the degree so far of each square on the frontier, and how those of degree one are paired
//! by the fragments built so far. The hub is one more frontier square, so once both ends of the
//! path are fixed, nothing has to remember which fragments they are on.
//!
//! `order` chooses the order of removal, `sweep` carries the states across by the rules of `step`,
//! and `matching` numbers their pairings. The weights are `exact` polynomials or, in `passes`, one `residue` a state.

mod exact;
mod interpolate;
mod lanes;
mod matching;
mod order;
mod passes;
mod places;
mod profile;
mod residue;
mod step;
mod sweep;
mod transfer;

use num_bigint::BigUint;

use super::split::checksum;
use super::{
    Cost, Inconsistent, Job, Method, Partial, Split, Stopped, Unit, Unsupported, Watch, check_listable,
};
use crate::board::{Board, Graph, Piece, Square};
use crate::table::{Answer, Knowledge, Question};
use exact::Exact;
use passes::Passes;
pub(crate) use passes::pass_id;
use profile::Profile;

/// A board, ready to be swept.
struct Course {
    board: Board,
    graph: Graph,
    order: Vec<Square>,
    profile: Profile,
    /// The first and last lengths asked for; none if only the total is.
    lengths: Option<(usize, usize)>,
}

impl Course {
    fn new(known: &Knowledge, job: Job) -> Result<Self, Unsupported> {
        let piece = known.piece();
        let (board, lengths) = match job.question {
            Question::Column { board, first, last } => (board, Some((first as usize, last as usize))),
            Question::Total { board } => (board, None),
            _ => return Err(Unsupported::new("it sweeps one real board, and has no endless board")),
        };
        if !piece.is_reversible() {
            return Err(Unsupported(format!(
                "it needs moves that can be taken back, and the {piece} has one-way moves"
            )));
        }
        check_listable(board)?;
        let graph = Graph::of_board(piece, board);
        let order = order::find(piece, board, &graph, job.route);
        let profile = Profile::new(&graph, &order);
        if profile.widest() > matching::MAX_POINTS - 1 {
            let (widest, limit) = (profile.widest(), matching::MAX_POINTS - 1);
            return Err(Unsupported(format!(
                "the frontier on {board} is {widest} squares wide, with {:.0e} states, and the limit is {limit} squares",
                profile.peak_states()
            )));
        }
        Ok(Self { board, graph, order, profile, lengths })
    }

    fn layout(&self) -> u32 {
        checksum(self.order.iter().map(Square::to_string))
    }

    /// The answer, from the undirected paths of each length from 2 on.
    fn answer(&self, paths: impl Fn(usize) -> BigUint) -> Answer {
        let (board, squares) = (self.board, self.graph.len());
        let walks = |n| if n == 1 { squares.into() } else { paths(n) * 2_u8 };
        match self.lengths {
            Some((first, last)) => {
                Answer::Lengths { board, first: first as u64, counts: (first..=last).map(walks).collect() }
            }
            None => Answer::Total { board, count: (2..=squares).map(walks).sum() },
        }
    }
}

/// Seconds that the search for an order would take, and seconds that no sweep will beat: a quick
/// look, to tell whether an estimate is worth asking for.
pub(crate) fn outlook(piece: &Piece, board: Board) -> Option<(f64, f64)> {
    (piece.is_reversible() && check_listable(board).is_ok()).then(|| order::outlook(piece, board))
}

pub(super) fn estimate(known: &Knowledge, job: Job) -> Result<Cost, Unsupported> {
    let units = split(known, job)?.units();
    Ok(Cost { seconds: units.iter().map(|unit| unit.cost.seconds).sum(), bytes: units[0].cost.bytes })
}

pub(super) fn split(known: &Knowledge, job: Job) -> Result<Box<dyn Split>, Unsupported> {
    let course = Course::new(known, job)?;
    Ok(match job.method {
        Method::Passes => Box::new(Passes::new(course, known, job.route)?),
        _ => Box::new(OneSweep(course)),
    })
}

/// The whole job as one unit, with exact polynomials.
struct OneSweep(Course);

impl OneSweep {
    fn longest(&self) -> usize {
        self.0.lengths.map_or(self.0.graph.len(), |(_, last)| last)
    }
}

impl Split for OneSweep {
    fn units(&self) -> Vec<Unit> {
        vec![Unit { id: 0, cost: self.0.profile.exact_cost(self.longest()) }]
    }

    fn layout(&self) -> u32 {
        self.0.layout()
    }

    fn units_are_parallel(&self) -> bool {
        true
    }

    fn run(&self, _: u32, watch: &Watch<'_>) -> Result<Partial, Stopped> {
        let paths = sweep::sweep(&self.0, &Exact { longest: self.longest() }, watch)?;
        let mut partial = Partial::default();
        (0..).zip(paths).for_each(|(n, paths)| partial.add(n, paths));
        Ok(partial)
    }

    fn finish(&self, sum: &Partial, _: &Knowledge) -> Result<Answer, Inconsistent> {
        let paths = (0..=self.longest() as u32).map(|n| sum.count(n)).collect::<Result<Vec<_>, _>>()?;
        Ok(self.0.answer(|n| paths[n].clone()))
    }
}
