//! Reading the journals of format 1, whose first line names the job only as its file does, and gives
//! only a checksum of its units. A writer saves them again in the present format.

use serde_json::json;

use super::journal::Header;
use super::manifest;
use crate::board::Problem;
use crate::table::{Job, Question, longest_walk};

pub(super) fn journal_header(payload: &str, problem: &Problem) -> Option<Header> {
    let rest = payload.strip_prefix(&format!("chesswalk-journal {} job=", manifest::context(problem, 1)))?;
    let (name, layout) = rest.split_once(" layout=").filter(|(_, layout)| layout.len() == 8)?;
    let question = match name.split('-').collect::<Vec<_>>()[..] {
        ["row", n, ..] => Question::Row { n: n.parse().ok()? },
        ["cell", n, board, ..] => Question::Cell { n: n.parse().ok()?, board: board.parse().ok()? },
        ["total", board, ..] => Question::Total { board: board.parse().ok()? },
        ["column", board, "to", last, ..] => {
            Question::Column { board: board.parse().ok()?, first: 1, last: last.parse().ok()? }
        }
        ["column", board, ..] => {
            let board = board.parse().ok()?;
            Question::Column { board, first: 1, last: longest_walk(problem, board) }
        }
        _ => return None,
    };
    let job = Job::every(question).find(|job| job.file_name() == name)?;
    Some(Header { job, units: None, layout: json!({ "checksum": u32::from_str_radix(layout, 16).ok()? }) })
}
