//! Everything about the formats of earlier releases: 1, from 1.0.0; 2, from 1.1.0; and 3, from 2.0.0. Each function
//! reads an old form into the present one, and a writer then saves it in that.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::records::Header;
use super::{JOURNAL_DIR, disk, manifest, spelling};
use crate::board::{Board, Problem};
use crate::engine::{Cost, DoublingModel, Job, Layout, Method, Order, Price};
use crate::error::Result;
use crate::ledger::{Finding, Ledger};
use crate::plan::{Plan, PricedJob, Request};
use crate::table::Question;

/// Formats 1 and 2 keep their plan in this file, with no checksum.
const PLAN_FILE: &str = "agenda.json";

/// A journal of format 1 has only a checksum of its units, so doubling must make them again by the
/// model of 1.0.0. That release had no long roots and no stars.
const DOUBLING_OF_1_0_0: DoublingModel = DoublingModel {
    half_walk_seconds: [140e-9, 18.5e-9, 42e-9],
    half_walk_growth: [1.35, 1.3],
    share_at_a_move: 0.7,
    middle_seconds: 2e-4,
    graph_seconds: 40e-9,
    listing_seconds: 8e-9,
    sorting_seconds: 40e-9,
    recursion_seconds: [70e-9, 20e-9],
    recursion_growth: 1.25,
    distinct: 0.7,
    board_share: 0.62,
    telling_squares: f64::INFINITY,
    reaches: [6000.0, 0.0],
    list_bytes: [220e6, 800e6],
    most_in_one_list: 4e8,
    long_root_bytes: 0.0,
    units: 1024.0,
    unit_seconds: [0.02, 30.0],
    cluster_seconds: 500.0,
    cluster_share: 1.0 / 400.0,
    ..DoublingModel::CURRENT
};

/// Each way in which those releases could answer a question.
fn every_job(question: Question) -> impl Iterator<Item = Job> {
    let methods = [
        Method::Prefix,
        Method::Doubling,
        Method::Frontier,
        Method::Passes,
        Method::Halves,
    ];
    methods.into_iter().flat_map(move |method| {
        [Order::First, Order::Second].map(|order| Job {
            question,
            method,
            order,
        })
    })
}

/// Their passes were for some lengths of a column. The same passes now serve the whole of it.
fn unfinished_job(job: Job, problem: &Problem) -> Job {
    match job.question {
        Question::Column { board, first, .. }
            if job.method == Method::Passes && u128::from(first) < problem.squares(board) =>
        {
            Job {
                question: Question::Column {
                    board,
                    first: 1,
                    last: problem.squares(board) as u64,
                },
                ..job
            }
        }
        _ => job,
    }
}

/// A finding named its engine in words, and repeated what follows from that.
pub(super) fn finding(mut fields: serde_json::Map<String, Value>) -> Option<Finding> {
    let question = serde_json::from_value(fields.remove("question")?).ok()?;
    let engine = fields.remove("engine")?;
    let job = every_job(question).find(|&job| engine == job.engine_name())?;
    fields.remove("family");
    fields.remove("own_check");
    fields.insert("job".into(), serde_json::to_value(job).ok()?);
    serde_json::from_value(fields.into()).ok()
}

/// These releases did not record a finding's layout. Each engine's second order had another one, but for the
/// halves of 1.1.0, which never compared their two cuts. Those are known to differ only where both were built in.
pub(super) fn mark_unknown_layout(finding: &mut Finding, problem: &Problem) {
    let tours_of_9x9 = Question::Column {
        board: Board::square(9),
        first: 81,
        last: 81,
    };
    let built_in = [
        ("knight", tours_of_9x9),
        (
            "fiveleaper",
            Question::Total {
                board: Board::square(8),
            },
        ),
    ];
    let has_built_in_cuts = problem.is_plain()
        && built_in.contains(&(problem.piece.name().unwrap_or_default(), finding.job.question));
    if finding.job.method == Method::Halves
        && finding.version == "1.1.0"
        && finding.layout.is_none()
        && !has_built_in_cuts
    {
        finding.layout = Some(Vec::new());
    }
}

pub(super) fn journal_header(payload: &str, problem: &Problem) -> Option<Header> {
    let after_context = |format| {
        payload.strip_prefix(&format!(
            "chesswalk-journal {} ",
            manifest::context(problem, format)
        ))
    };
    if let Some(json) = after_context(3) {
        return serde_json::from_str(json).ok();
    }
    let header = match after_context(2) {
        Some(json) => serde_json::from_str(json).ok()?,
        None => header_of_format_1(after_context(1)?, problem)?,
    };
    Some(Header {
        job: unfinished_job(header.job, problem),
        ..header
    })
}

/// It is `job=NAME layout=HEX`, where the name is that of the journal's file.
fn header_of_format_1(text: &str, problem: &Problem) -> Option<Header> {
    let (name, checksum) = text
        .strip_prefix("job=")?
        .split_once(" layout=")
        .filter(|(_, checksum)| checksum.len() == 8)?;
    let question = match name.split('-').collect::<Vec<_>>()[..] {
        ["row", n, ..] => Question::Row { n: n.parse().ok()? },
        ["cell", n, board, ..] => Question::Cell {
            n: n.parse().ok()?,
            board: board.parse().ok()?,
        },
        ["total", board, ..] => Question::Total {
            board: board.parse().ok()?,
        },
        ["column", board, "to", last, ..] => Question::Column {
            board: board.parse().ok()?,
            first: 1,
            last: last.parse().ok()?,
        },
        ["column", board, ..] => {
            let board = board.parse().ok()?;
            Question::Column {
                board,
                first: 1,
                last: problem.squares(board) as u64,
            }
        }
        _ => return None,
    };
    let job = every_job(question).find(|&job| spelling::file_name(job) == name)?;
    let layout = match job.method {
        Method::Frontier => Layout::Sweep,
        Method::Passes => Layout::Passes,
        _ => Layout::Checksum {
            checksum: u32::from_str_radix(checksum, 16).ok()?,
            model: Box::new(DOUBLING_OF_1_0_0),
        },
    };
    Some(Header {
        job,
        units: None,
        layout,
    })
}

#[derive(Deserialize)]
struct OldPlan {
    request: Request,
    threads: usize,
    jobs: Vec<OldJob>,
    shard_done: bool,
}

#[derive(Deserialize)]
struct OldJob {
    job: Job,
    cost: Cost,
    #[serde(default)]
    units: usize,
    #[serde(default)]
    parallel: bool,
}

/// With no checksum, the plan is believed only as far as the ledger bears it out.
pub(super) fn plan(dir: &Path, ledger: &Ledger) -> Result<Option<Plan>> {
    let text = disk::text_if_present(&dir.join(JOURNAL_DIR).join(PLAN_FILE))?.unwrap_or_default();
    // Format 1 called a job's order its route.
    let Ok(old) = serde_json::from_str::<OldPlan>(&text.replace("\"route\":", "\"order\":")) else {
        return Ok(None);
    };
    let problem = ledger.problem();
    let mut widened = ledger.selection.clone();
    widened.widen(&old.request.selection);
    let wanted = ledger.selection.quantities(problem);
    let is_sound = |old: &OldJob| {
        let question = old.job.question;
        question.suits(problem)
            && wanted.iter().any(|&quantity| {
                question.settles(quantity)
                    || quantity.board().is_some() && quantity.board() == question.board()
            })
    };
    let is_shard_sound = old
        .request
        .shard
        .is_none_or(|shard| shard.to_string().parse::<crate::plan::Shard>().is_ok());
    if widened != ledger.selection || old.threads == 0 || !is_shard_sound || !old.jobs.iter().all(is_sound) {
        return Ok(None);
    }
    let priced = |old: OldJob| PricedJob {
        gpu_speedup: None,
        job: if ledger.has(old.job) {
            old.job
        } else {
            unfinished_job(old.job, problem)
        },
        price: Price {
            cost: old.cost,
            units: old.units,
            parallel: old.parallel,
        },
        saved_seconds: 0.0,
    };
    Ok(Some(Plan {
        request: old.request,
        threads: old.threads,
        jobs: old.jobs.into_iter().map(priced).collect(),
        done_units: old.shard_done.then_some(0),
    }))
}

pub(super) fn remove_plan(dir: &Path) {
    let _ = std::fs::remove_file(dir.join(JOURNAL_DIR).join(PLAN_FILE));
}

/// How many columns of `provenance.csv` a folder of this format must have as they are written now.
/// Earlier releases had other rules for the last, which says how a job is confirmed.
pub(super) fn provenance_columns(format: u32) -> usize {
    if format < 4 { 4 } else { usize::MAX }
}

/// Earlier releases counted some zeros that are now known without a job, so a run that they left
/// unfinished has not written those.
pub(super) fn may_lack_zeros(format: u32) -> bool {
    format < 3
}
