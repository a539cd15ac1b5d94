//! `chesswalk count`

use std::collections::HashMap;
use std::path::PathBuf;

use num_bigint::BigUint;
use serde_json::json;

use super::args::{SourceArgs, positive};
use super::console::Output;
use super::json::{FormatArgs, about};
use super::picture;
use super::problem::{BoardArgs, ProblemArgs};
use crate::board::{Board, Place, Point, Problem};
use crate::error::Result;
use crate::job::Session;
use crate::table::Quantity;

/// Count the walks of N squares on one board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk count 12 6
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
    #[arg(long, conflicts_with_all = ["start", "closed", "undirected", "from"])]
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
        let problem = self.problem.problem(quiet, self.source.dir())?;
        let (n, board) = (self.n, self.board.board(quiet, &problem)?);
        if !self.by_start {
            return print_one(
                Quantity::Cell { n, board },
                (quiet, &problem),
                &self.source,
                &self.format,
                out,
            );
        }
        let counts = self
            .source
            .counting
            .machine
            .with_unsaved_session(quiet, &problem, |session| self.by_start(session, &problem, board))?;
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
        counts.iter().try_for_each(|(at, count)| out.line(format_args!("{},{},{count}", at.x + 1, at.y + 1)))
    }

    /// By x and then y. One square of each symmetry class is counted.
    fn by_start(
        &self,
        session: &Session<'_>,
        problem: &Problem,
        board: Board,
    ) -> Result<Vec<(Point, BigUint)>> {
        let (cell, counting) = (Quantity::Cell { n: self.n, board }, &self.source.counting);
        problem.clone().start(Place::at(Point::ORIGIN)).check_size(board)?;
        let (mut squares, symmetries): (Vec<_>, _) =
            (problem.points(board).collect(), problem.symmetries(board));
        squares.sort_unstable();
        let mut counts = HashMap::new();
        for &square in &squares {
            if !counts.contains_key(&square) {
                let ledger = session.count(
                    &problem.clone().start(Place::at(square)),
                    &[cell],
                    counting.engine,
                    counting.double_check,
                )?;
                let images = symmetries.iter().filter(|g| !g.symmetry.reverses).map(|g| g.apply(square));
                counts.extend(images.map(|image| (image, ledger.known().counted(cell))));
            }
        }
        Ok(squares.into_iter().map(|square| (square, counts[&square].clone())).collect())
    }
}

/// Prints a lone count.
pub(super) fn print_one(
    quantity: Quantity,
    (quiet, problem): (bool, &Problem),
    source: &SourceArgs,
    format: &FormatArgs,
    out: &mut Output,
) -> Result<()> {
    let count = source.values(quiet, problem, &[quantity])?.shown(quantity);
    if !format.is_json() {
        return out.line(count);
    }
    let mut value =
        about(problem, quantity.board(), json!({"n": quantity.length(), "count": count.to_string()}));
    if quantity.board().is_none() {
        value["board"] = "endless".into();
    }
    out.json(&value)
}
