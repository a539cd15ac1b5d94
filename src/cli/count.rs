//! `chesswalk count`

use std::path::PathBuf;

use serde_json::{Value, json};

use super::console::Output;
use super::json::about;
use super::machine::with_unsaved_counter;
use super::parsers::positive;
use super::picture;
use super::problem::{BoardArgs, ProblemArgs};
use super::source::AnswerArgs;
use crate::board::AXES;
use chesswalk::{BigUint, Point, Quantity, Result};

/// Count the walks of N squares on one board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk count 12 8x8
  chesswalk count 8 1000000000
  chesswalk count 10 --board 3x7 --piece king
  chesswalk count 40 6 --from data/knight
  chesswalk count 8 6 --by-start --svg starts.svg")]
pub(super) struct Count {
    /// The squares in a walk
    #[arg(value_parser = positive, allow_negative_numbers = true)]
    n: u64,
    #[command(flatten)]
    board: BoardArgs,
    /// Print the count from each square or vertex, as CSV
    #[arg(long, conflicts_with_all = ["start", "closed", "undirected", "from"])]
    by_start: bool,
    /// Also draw those counts as a heat map
    #[arg(long, value_name = "FILE", requires = "by_start")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    answer: AnswerArgs,
}

impl Count {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let problem = self.answer.source.problem(&self.problem, self.board.sides())?;
        let n = self.n;
        let board = self.board.board(&problem)?;
        if !self.by_start {
            return self.answer.print_one(Quantity::Cell { n, board }, &problem, out);
        }
        self.svg.iter().try_for_each(|_| picture::check_flat(board))?;
        let counter = self.answer.source.counting.counter(&problem);
        let counts = with_unsaved_counter(counter, |counter| counter.by_start(n, board))?;
        if let Some(path) = &self.svg {
            let heading = format!("Walks of {n} squares on {board}, by their start: {problem}");
            picture::save(path, &picture::starts_svg(board, &counts, &heading))?;
        }
        let graph = problem.graphs().first();
        let columns = if graph.is_some() {
            &["vertex"]
        } else {
            &AXES[..board.dimensions()]
        };
        let place = |at: Point| match graph {
            Some(graph) => vec![json!(graph.names()[at.x as usize])],
            None => at.coordinates()[..columns.len()]
                .iter()
                .map(|along| json!(along + 1))
                .collect(),
        };
        if self.answer.format.is_json() {
            let start = |(at, count): &(Point, BigUint)| {
                let fields = columns
                    .iter()
                    .copied()
                    .zip(place(*at))
                    .chain([("count", json!(count.to_string()))]);
                Value::from_iter(fields)
            };
            let starts = Value::from_iter(counts.iter().map(start));
            return out.json(&about(&problem, Some(board), json!({"n": n, "counts": starts})));
        }
        out.line(format_args!("{},count", columns.join(",")))?;
        counts.iter().try_for_each(|(at, count)| {
            let field = |value: &Value| value.as_str().map_or_else(|| value.to_string(), as_text);
            out.line(format_args!(
                "{},{count}",
                Vec::from_iter(place(*at).iter().map(field)).join(",")
            ))
        })
    }
}

/// A name as a field of a CSV file. An apostrophe keeps a spreadsheet from taking it for a formula.
fn as_text(name: &str) -> String {
    let is_formula = name.starts_with(['=', '+', '-', '@', '\t', '\r']) && name.parse::<i64>().is_err();
    let text = if is_formula {
        format!("'{name}")
    } else {
        name.into()
    };
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
