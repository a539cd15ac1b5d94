//! `chesswalk count`

use std::path::PathBuf;

use serde_json::json;

use super::console::Output;
use super::json::{FormatArgs, about};
use super::parsers::positive;
use super::picture;
use super::problem::{BoardArgs, ProblemArgs};
use super::source::{SourceArgs, value};
use chesswalk::{Problem, Quantity, Result};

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
    /// Print the count from each square, as CSV
    #[arg(long, conflicts_with_all = ["start", "closed", "undirected", "from", "graph"])]
    by_start: bool,
    /// Also draw those counts as a heat map
    #[arg(long, value_name = "FILE", requires = "by_start")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    source: SourceArgs,
}

impl Count {
    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let problem = self.problem.problem(
            quiet,
            self.source.dir(),
            self.board.sides(),
            &self.source.counting.machine,
        )?;
        let n = self.n;
        let board = self.board.board(quiet, &problem)?;
        if !self.by_start {
            return print_one(
                Quantity::Cell { n, board },
                quiet,
                &problem,
                &self.source,
                &self.format,
                out,
            );
        }
        let counting = &self.source.counting;
        let counts = counting
            .machine
            .with_unsaved_counter(quiet, &problem, |counter| {
                counting.apply(counter).by_start(n, board)
            })?;
        if let Some(path) = &self.svg {
            let heading = format!("Walks of {n} squares on {board}, by their start: {problem}");
            picture::save(path, &picture::starts_svg(board, &counts, &heading))?;
        }
        if self.format.is_json() {
            let starts: Vec<_> = counts
                .iter()
                .map(|(at, count)| json!({"x": at.x + 1, "y": at.y + 1, "count": count.to_string()}))
                .collect();
            return out.json(&about(&problem, Some(board), json!({"n": n, "counts": starts})));
        }
        out.line("x,y,count")?;
        counts
            .iter()
            .try_for_each(|(at, count)| out.line(format_args!("{},{},{count}", at.x + 1, at.y + 1)))
    }
}

/// Prints a lone count.
pub(super) fn print_one(
    quantity: Quantity,
    quiet: bool,
    problem: &Problem,
    source: &SourceArgs,
    format: &FormatArgs,
    out: &mut Output,
) -> Result<()> {
    let count = value(&source.values(quiet, problem, &[quantity])?, quantity);
    if !format.is_json() {
        return out.line(count);
    }
    let mut value = about(
        problem,
        quantity.board(),
        json!({"n": quantity.length(), "count": count.to_string()}),
    );
    if quantity.board().is_none() {
        value["board"] = "endless".into();
    }
    if let Quantity::TotalUpTo { max_n, .. } = quantity {
        value["max_n"] = max_n.into();
    }
    out.json(&value)
}
