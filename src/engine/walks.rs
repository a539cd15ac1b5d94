//! What the two searching engines count, and the limits on it.

use super::Unsupported;
use crate::board::{Board, Graph, Motion, Point, Problem};
use crate::table::Question;

/// The most squares that the bounding box of a row's walk may span along an axis.
pub(super) const MAX_SPAN: u64 = 512;

/// The walks of one length, on a finite board or on the endless one.
#[derive(Clone, Debug)]
pub(super) struct Walks {
    pub problem: Problem,
    pub n: usize,
    pub board: Option<Board>,
    /// The moves that fit the board.
    pub moves: Vec<Point>,
}

impl Walks {
    pub fn of(problem: &Problem, question: Question) -> Result<Self, Unsupported> {
        let (n, board) = match question {
            Question::Row { n } => (n, None),
            Question::Cell { n, board } => (n, Some(board)),
            _ => return Err(Unsupported::new("it counts one length at a time")),
        };
        let piece = &problem.piece;
        match board {
            Some(board) => check_listable(board)?,
            None if piece.slides() => {
                return Err(Unsupported(format!("the {piece} slides, so it has no endless board")));
            }
            None if !problem.has_plane() => {
                return Err(Unsupported(format!("the {problem} has no endless board")));
            }
            None => {
                let limit = (MAX_SPAN - 1) / u64::from(piece.leap()) + 1;
                if n > limit {
                    return Err(Unsupported(format!("the limit for rows of the {piece} is n = {limit}")));
                }
            }
        }
        let moves = board.map_or_else(|| piece.moves().to_vec(), |board| problem.moves_on(board));
        Ok(Self { problem: problem.clone(), n: n as usize, board, moves })
    }

    /// The same walks, each read from its other end.
    pub fn backwards(mut self) -> Result<Self, Unsupported> {
        self.board.ok_or_else(|| Unsupported::new("it has one order on the endless board"))?;
        self.moves.iter_mut().for_each(|step| *step = -*step);
        std::mem::swap(&mut self.problem.start, &mut self.problem.end);
        Ok(self)
    }

    /// Every square; on the endless board, the one that stands for all.
    pub fn squares(&self) -> Vec<Point> {
        self.board.map_or_else(|| vec![Point::ORIGIN], |board| self.problem.points(board).collect())
    }

    /// The start and the end, where they are fixed.
    pub fn ends(&self) -> [Option<Point>; 2] {
        self.board.map_or([None; 2], |board| self.problem.ends(board))
    }

    /// Where the moves from a square lead or, if `sign` is -1, where those to it come from.
    pub fn neighbours(&self, from: Point, sign: i32) -> impl Iterator<Item = Point> {
        let landings = self.moves.iter().map(move |&step| from + step * sign);
        landings.filter_map(|to| self.board.map_or(Some(to), |board| self.problem.square_at(board, to)))
    }

    /// The symmetries; on the endless board, those that fix the origin.
    pub fn symmetries(&self) -> Vec<Motion> {
        let about_origin = || self.problem.piece.symmetries(None).into_iter().map(Motion::from).collect();
        self.board.map_or_else(about_origin, |board| self.problem.symmetries(board))
    }
}

pub(super) fn check_listable(board: Board) -> Result<(), Unsupported> {
    if board.squares() > Graph::MAX_BOARD {
        return Err(Unsupported(format!(
            "the limit for a board that is counted square by square is {} squares",
            Graph::MAX_BOARD
        )));
    }
    Ok(())
}
