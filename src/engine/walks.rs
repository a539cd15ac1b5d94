//! What the two searching engines count, and the limits on it.

use super::{Job, Unsupported};
use crate::board::{Board, Graph, Piece, Point};
use crate::table::Question;

/// The most squares that the bounding box of a row's walk may span along an axis.
pub(super) const MAX_SPAN: u64 = 512;

/// The walks of one length, on a real board or on the endless one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walks {
    pub n: usize,
    pub board: Option<Board>,
}

impl Walks {
    pub fn of(piece: &Piece, job: Job) -> Result<Self, Unsupported> {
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

    /// The moves that fit the board.
    pub fn moves(self, piece: &Piece) -> Vec<Point> {
        self.board.map_or_else(|| piece.moves().to_vec(), |board| piece.moves_on(board))
    }

    pub fn starts(self) -> Vec<Point> {
        self.board.map_or_else(|| vec![Point::ORIGIN], |board| board.points().collect())
    }

    pub fn may_visit(self, point: Point) -> bool {
        self.board.is_none_or(|board| board.contains(point))
    }
}

pub(super) fn check_listable(board: Board) -> Result<(), Unsupported> {
    if board.squares() > Graph::MAX_BOARD {
        return Err(Unsupported(format!("the limit for a real board is {} squares", Graph::MAX_BOARD)));
    }
    Ok(())
}
