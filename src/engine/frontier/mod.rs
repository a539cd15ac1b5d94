//! The frontier sweep: every length on one board at once, by a transfer matrix with the mate
//! states of Knuth's SIMPATH.
//!
//! Add one square, the hub, next to all the others. A path is then a cycle through the hub. Remove
//! the squares one at a time, deciding the edges of each. All that the rest of the board needs to
//! know is the degree so far of each square on the frontier, and how those of degree one are paired
//! by the fragments built so far. The hub is one more frontier square, so once both ends of the
//! path are fixed, nothing has to remember which fragments they are on.
//!
//! It comes in two forms, which share only `matching`, the numbering of the pairings. `whole` goes
//! across the whole board with a weight for every pairing. `halves` sweeps two halves, keeps only the
//! pairings that occur, and can be sliced; it also takes fixed ends, cycles and tours.

mod halves;
mod matching;
mod modular;
mod places;
mod whole;

use num_bigint::BigUint;

use super::{Layout, Outline, Split, Unsupported, check_listable};
use crate::board::{Board, Problem};
use crate::table::{Answer, Job, Knowledge, Method, Question};
pub(super) use halves::Cut;
pub(crate) use modular::primes;

fn board_of(problem: &Problem, question: Question) -> Result<Board, Unsupported> {
    let board = question.board().filter(|_| !matches!(question, Question::Cell { .. }));
    let board =
        board.ok_or_else(|| Unsupported::new("it sweeps one finite board, and has no endless board"))?;
    if !problem.piece.is_reversible() {
        let piece = &problem.piece;
        return Err(Unsupported(format!(
            "it needs moves that can be taken back, and the {piece} has one-way moves"
        )));
    }
    check_listable(board).map(|()| board)
}

/// A column or a total, from the undirected paths or cycles of each length from 2 to `longest`.
fn answer(problem: &Problem, question: Question, longest: usize, paths: impl Fn(usize) -> BigUint) -> Answer {
    let board = question.board().expect("a sweep has a board");
    let walks = |n| match (n, problem.ends(board)) {
        (1, _) if problem.closed => BigUint::ZERO,
        (1, [None, None]) => problem.squares(board).into(),
        (1, [start, end]) => u8::from(start.zip(end).is_none_or(|(start, end)| start == end)).into(),
        (_, [None, None]) => paths(n) * 2_u8,
        _ => paths(n),
    };
    match question {
        Question::Column { first, last, .. } => {
            Answer::Lengths { board, first, counts: (first as usize..=last as usize).map(walks).collect() }
        }
        _ => Answer::Total { board, count: (2..=longest).map(walks).sum() },
    }
}

/// Seconds that the search for an order would take, and seconds that no sweep will beat: a quick
/// look, to tell whether an estimate is worth asking for.
pub(crate) fn outlook(problem: &Problem, board: Board) -> Option<(f64, f64)> {
    board_of(problem, Question::Total { board }).ok().map(|board| whole::outlook(problem, board))
}

/// Seconds that the halves will not beat, from a look as quick as that.
pub(crate) fn halves_outlook(problem: &Problem, question: Question, memory: u64) -> f64 {
    board_of(problem, question).map_or(0.0, |board| halves::outlook(problem, board, question, memory))
}

pub(super) fn outline(known: &Knowledge, job: Job, memory: u64) -> Result<Outline, Unsupported> {
    let board = board_of(known.problem(), job.question)?;
    let split = match job.method {
        Method::Halves => halves::split(known.problem(), board, job, memory, None)?,
        _ => whole::split(known, board, job, None)?,
    };
    let units = split.units();
    let bytes = units.iter().map(|unit| unit.cost.bytes).fold(0.0, f64::max);
    let cost = super::Cost { seconds: units.iter().map(|unit| unit.cost.seconds).sum(), bytes };
    Ok(Outline { cost, units: units.len(), parallel: split.units_are_parallel() })
}

pub(super) fn split(
    known: &Knowledge,
    job: Job,
    memory: u64,
    saved: Option<&Layout>,
) -> Result<Box<dyn Split>, Unsupported> {
    let board = board_of(known.problem(), job.question)?;
    match (job.method, saved) {
        (Method::Halves, _) => halves::split(known.problem(), board, job, memory, saved),
        // The value of a whole sweep or a pass does not depend on the order that it was found in.
        (
            _,
            None | Some(Layout::Checksum(_) | Layout::Sweep | Layout::Passes | Layout::ColumnPasses { .. }),
        ) => whole::split(known, board, job, saved),
        _ => Err(Layout::unusable()),
    }
}
