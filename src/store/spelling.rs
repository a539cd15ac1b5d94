//! How files spell jobs. These spellings are part of the format, so messages have their own.

use serde::Serialize;

use crate::engine::{Job, Method};
use crate::table::{Question, Strip};

/// The word that stands for a value in JSON.
pub(super) fn word(value: &impl Serialize) -> String {
    serde_json::to_string(value)
        .expect("it is plain data")
        .replace('"', "")
}

pub(super) fn question(question: Question) -> String {
    match question {
        Question::Row { n } => format!("row {n}"),
        Question::Series { statistic, steps } => format!("{} of {steps} steps", word(&statistic)),
        Question::Cell { n, board } => format!("cell n={n} on {board}"),
        Question::Column { board, first, last } => format!("column n={first}..{last} on {board}"),
        Question::Total { board } => format!("total on {board}"),
        Question::Pass { board, prime, y } => format!("pass at {y} modulo {prime} on {board}"),
        Question::Strip(Strip {
            board,
            growing,
            tours,
        }) => {
            format!(
                "{} on {} to {board}",
                if tours { "tours" } else { "totals" },
                growing.resized(board, 1)
            )
        }
    }
}

/// What a journal's name starts with.
pub(super) fn file_name(job: Job) -> String {
    let question = match job.question {
        Question::Row { n } => format!("row {n}"),
        Question::Cell { n, board } => format!("cell {n} {board}"),
        Question::Column { board, first: 1, .. } if job.method == Method::Passes => format!("column {board}"),
        Question::Column {
            board,
            first: 1,
            last,
        } => format!("column {board} to {last}"),
        Question::Column { board, first, last } => format!("column {board} from {first} to {last}"),
        Question::Total { board } => format!("total {board}"),
        Question::Pass { board, prime, y } => format!("pass {board} {prime} {y}"),
        Question::Strip(_) | Question::Series { .. } => question(job.question),
    };
    format!("{question} {}", job.engine_name())
        .replace(['(', ')'], "")
        .replace(' ', "-")
}
