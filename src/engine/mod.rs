//! The counting methods: mathematics only, with no files and no terminal.
//!
//! An engine turns a [`Job`] into a [`Split`]: a fixed list of units. A unit runs alone and gives a
//! small [`Partial`]; the partials are added in any order, and the sum is finished into the answer.
//! The list depends on the piece and the job, never on the machine.

mod doubling;
mod frontier;
mod job;
mod partial;
mod prefix;
mod sample;
mod split;
#[cfg(test)]
mod tests;

pub(crate) use frontier::{outlook as sweep_outlook, pass_id};
pub(crate) use job::{Job, Method, Route};
pub(crate) use partial::Partial;
pub(crate) use split::{Cost, Inconsistent, Split, Stopped, Unit, Unsupported, Watch};

use crate::board::{Board, Graph, Piece};
use crate::table::{Knowledge, Question};

/// The most squares that the bounding box of a row's walk may span along an axis.
const MAX_SPAN: u64 = 512;

/// What a job will cost, found quickly and without splitting it.
pub(crate) fn estimate(known: &Knowledge, job: Job) -> Result<Cost, Unsupported> {
    let piece = known.piece();
    match (job.method, job.question) {
        (Method::Prefix, _) => prefix::estimate(piece, Walks::of(piece, job)?),
        (Method::Doubling, _) => doubling::estimate(piece, Walks::of(piece, job)?),
        (Method::Frontier | Method::Passes, _) => frontier::estimate(known, job),
    }
}

/// The units of a job. What is `known` may let it leave some out, but changes none.
pub(crate) fn split(known: &Knowledge, job: Job) -> Result<Box<dyn Split>, Unsupported> {
    let piece = known.piece();
    match job.method {
        Method::Prefix => Ok(prefix::split(piece, Walks::of(piece, job)?)),
        Method::Doubling => doubling::split(piece, Walks::of(piece, job)?, job.route),
        Method::Frontier | Method::Passes => frontier::split(known, job),
    }
}

/// The walks of one length, on a real board or on the endless one.
#[derive(Clone, Copy, Debug, Hash)]
struct Walks {
    n: usize,
    board: Option<Board>,
}

impl Walks {
    fn of(piece: &Piece, job: Job) -> Result<Self, Unsupported> {
        let (n, board) = match job.question {
            Question::Row { n } => (n, None),
            Question::Cell { n, board } => (n, Some(board)),
            _ => return Err(Unsupported::new("it counts one length at a time")),
        };
        match board {
            Some(board) => check_listable(board)?,
            None if piece.slides() => {
                return Err(Unsupported(format!("the {piece} slides, so it has no endless board")));
            }
            None => {
                let limit = (MAX_SPAN - 1) / u64::from(piece.leap()) + 1;
                if n > limit {
                    return Err(Unsupported(format!("the limit for rows of the {piece} is n = {limit}")));
                }
            }
        }
        Ok(Self { n: n as usize, board })
    }
}

fn check_listable(board: Board) -> Result<(), Unsupported> {
    if board.squares() > Graph::MAX_BOARD {
        return Err(Unsupported(format!("the limit for a real board is {} squares", Graph::MAX_BOARD)));
    }
    Ok(())
}
