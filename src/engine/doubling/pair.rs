//! Two consecutive lengths as one job. A walk of 2m + 1 squares is two halves of m moves, and one of 2m squares is the
//! same with a move less in its first half. So the odd length's terms serve both, and a GPU counts both in one go.

use super::middle::Middle;
use crate::table::Question;

/// The processor counts each term twice, and a GPU hardly notices the second length.
pub(super) const PROCESSOR_FACTOR: f64 = 2.0;
/// The component of a partial that has the shorter walks.
pub(super) const SHORTER: u32 = 1;

/// The cell of the odd length, if the question is such a pair.
pub(super) fn longer_cell(question: Question) -> Option<Question> {
    match question {
        Question::Column { board, first, last } if first % 2 == 0 && last == first + 1 => {
            Some(Question::Cell { n: last, board })
        }
        _ => None,
    }
}

/// The same middle, for the shorter walks.
pub(super) fn shortened(middle: &Middle) -> Middle {
    Middle {
        moves: [middle.moves[0] - 1, middle.moves[1]],
        twin: false,
        ..middle.clone()
    }
}
