//! `chesswalk walks`

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::words::plural;
use chesswalk::walks::{self, Walk};
use chesswalk::{Board, Error, Problem, Result};

use super::console::{Output, inform, with_flags};
use super::machine::{MachineArgs, with_unsaved_counter};
use super::parsers::positive;
use super::picture;
use super::problem::{BoardArgs, ProblemArgs};

/// What checking a walk takes in memory.
const BYTES_PER_CHARACTER: u64 = 48;
/// More would make a picture that nobody can read.
pub(super) const MOST_DRAWN: usize = 100;

/// List some walks of N squares, pick them at random, or check your own; and draw them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk walks 5 4x4 --start a1
  chesswalk walks 36 6x6 --closed --random --limit 1 --svg tour.svg
  chesswalk walks 10000 100x100 --limit 1 --format matrix
  chesswalk walks --check tour.txt --closed")]
pub(super) struct Walks {
    /// The squares in a walk
    #[arg(value_parser = positive, allow_negative_numbers = true, required_unless_present = "check")]
    n: Option<u64>,
    #[command(flatten)]
    board: BoardArgs,
    /// The most walks to list
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = 10, allow_negative_numbers = true)]
    limit: u64,
    /// Pick each walk at random, with the same chance for all
    #[arg(long)]
    random: bool,
    /// The same seed gives the same walks [default: a new one each time]
    #[arg(long, value_name = "S", requires = "random", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Check the walks in this file: squares, coordinates or a numbered matrix; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["n", "random", "limit"])]
    check: Option<PathBuf>,
    /// `matrix` shows the board, with each square's place in the walk
    #[arg(long, value_enum, default_value_t = Format::Squares, conflicts_with = "check")]
    format: Format,
    /// Also draw them, up to the first 100
    #[arg(long, value_name = "FILE", conflicts_with = "graph")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Squares,
    Matrix,
}

impl Walks {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let problem = self.problem.problem(None, self.board.sides(), &self.machine)?;
        if let Some(path) = &self.check {
            return self.check(&problem, path, out);
        }
        let n = self.n.expect("N is required without --check");
        let board = self.board.board(&problem)?;
        self.svg.iter().try_for_each(|_| picture::check_flat(board))?;
        if self.format == Format::Matrix && (board.dimensions() > 2 || board.graph_number().is_some()) {
            return Err(Error::input(format!(
                "only a flat board has a matrix, and {board} is not one"
            )));
        }
        let mut drawn = Vec::new();
        let mut listed = 0;
        let mut printed = Ok(());
        let print = |walk: Walk| {
            printed = match self.format {
                Format::Squares => out.line(&walk),
                Format::Matrix => out.line(walk.matrix(board)),
            }
            .and_then(|()| if self.random { out.flush() } else { Ok(()) });
            if self.svg.is_some() && drawn.len() < MOST_DRAWN {
                drawn.push(walk);
            }
            listed += 1;
            if printed.is_ok() && listed < self.limit {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let fresh_seed = || std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), n);
        with_unsaved_counter(self.machine.counter(&problem), |counter| match self.random {
            true => counter.random_walks(n, board, self.seed.unwrap_or_else(fresh_seed), print),
            false => counter.walks(n, board, print),
        })?;
        if listed == 0 {
            inform(&format!("the {problem} has no walk of {n} squares on {board}"));
        }
        printed?;
        self.draw(
            &problem,
            board,
            &drawn,
            &format!(
                "{} of {n} squares on {board}: {problem}",
                plural(drawn.len(), "walk")
            ),
        )
    }

    fn draw(&self, problem: &Problem, board: Board, walks: &[Walk], heading: &str) -> Result<()> {
        let Some(path) = &self.svg else { return Ok(()) };
        picture::check_flat(board)?;
        picture::save(path, &picture::walks_svg(problem, board, walks, heading))
    }

    fn check(&self, problem: &Problem, path: &Path, out: &mut Output) -> Result<()> {
        let text = self
            .machine
            .while_reading(|memory| crate::input::read_within(path, memory / BYTES_PER_CHARACTER))?;
        let checked = walks::check(problem, self.board.given(problem)?, &text)
            .map_err(|error| error.at(path.display()))?;
        let printed = checked.iter().try_for_each(|one| match &one.verdict {
            Ok(kind) => out.line(format_args!("line {}: valid on {}: {kind}", one.line, one.board)),
            Err(fault) => out.line(format_args!(
                "line {}: invalid on {}: {}",
                one.line,
                one.board,
                with_flags(fault)
            )),
        });
        let board = checked[0].board;
        let drawn: Vec<Walk> = checked
            .iter()
            .filter(|one| one.board == board)
            .take(MOST_DRAWN)
            .map(|one| one.walk.clone())
            .collect();
        self.draw(
            problem,
            board,
            &drawn,
            &format!("{} on {board}: {problem}", plural(drawn.len(), "walk")),
        )?;
        let mut faults = checked
            .iter()
            .filter_map(|one| Some((one.line, one.verdict.as_ref().err()?)));
        match faults.next() {
            None => printed,
            Some((line, fault)) => Err(Error::failed(format!(
                "{} of {} invalid, the first on line {line}: {fault}",
                1 + faults.count(),
                plural(checked.len(), "walk")
            ))),
        }
    }
}
