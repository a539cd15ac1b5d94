//! The options that `run` and `plan` share.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::ArgGroup;

use super::args::{CountingArgs, MAX_TERMS, boards, positive, range, up_to};
use super::problem::ProblemArgs;
use super::row::max_k;
use crate::board::{Board, Problem};
use crate::error::{Error, Result};
use crate::job::{Request, Run, Shard};
use crate::oeis::Entry;
use crate::store::Folder;
use crate::table::{Ledger, Selection, column_cells};

#[derive(clap::Args)]
#[command(group = ArgGroup::new("what").required(true).multiple(true).arg("map"))]
pub(super) struct WorkArgs {
    /// Whole rows, for every k; both ends are included
    #[arg(long, value_name = "A..B", value_parser = range, group = "what", allow_hyphen_values = true)]
    rows: Option<RangeInclusive<u64>>,
    /// Whole columns, for every n
    #[arg(long, value_name = "A..B", value_parser = range, group = "what", allow_hyphen_values = true)]
    columns: Option<RangeInclusive<u64>>,
    /// The first D antidiagonals, by the cheapest mix of rows, cells and columns
    #[arg(long, value_name = "D", value_parser = up_to::<1000>, group = "what", allow_negative_numbers = true)]
    antidiagonals: Option<u64>,
    /// The next antidiagonals, one after another, until the time limit
    #[arg(long, group = "what", conflicts_with_all = ["rows", "columns", "antidiagonals", "totals", "tours", "boards", "entry", "resume", "shard", "map"])]
    pub extend: bool,
    /// All that earlier commands asked of the folder
    #[arg(long, group = "what")]
    resume: bool,
    /// The sums over n >= 2 of these columns, for totals.csv
    #[arg(long, value_name = "A..B", value_parser = range, group = "what", allow_hyphen_values = true)]
    totals: Option<RangeInclusive<u64>>,
    /// The tours of these columns, for tours.csv; with no range, only the tours of --boards or --map
    #[arg(long, value_name = "A..B", value_parser = range, group = "what")]
    tours: Option<Option<RangeInclusive<u64>>>,
    /// Rectangles, such as 3x4..10, for every n, for rectangles.csv
    #[arg(long, value_name = "WxH", value_parser = boards, group = "what", num_args = 1..)]
    boards: Vec<Vec<Board>>,
    /// The terms of an OEIS entry
    #[arg(long, value_name = "ID", group = "what")]
    entry: Option<String>,
    /// How many [default: the published length]
    #[arg(long, value_name = "T", value_parser = up_to::<MAX_TERMS>, requires = "entry", allow_negative_numbers = true)]
    terms: Option<u64>,
    /// The last n of the columns and rectangles
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    max_n: Option<u64>,
    /// The last k that table.csv lists of the rows
    #[arg(long, value_name = "K", value_parser = up_to::<10_000>, requires = "rows", allow_negative_numbers = true)]
    max_k: Option<u64>,
    /// Check each whole column by this many passes at random points
    #[arg(long, value_name = "N", value_parser = up_to::<100>, requires = "columns", allow_negative_numbers = true)]
    spot_checks: Option<u64>,
    /// Do only share I of N, counting from 0; `merge` puts the shares together
    #[arg(long, value_name = "I/N", allow_hyphen_values = true)]
    shard: Option<Shard>,
    /// Start from the results of this folder, which is not changed; give every shard the same
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    pub counting: CountingArgs,
}

impl WorkArgs {
    /// The problem that the options give. To carry on a folder's work, they need not repeat its kind of walk.
    pub fn problem(&self, quiet: bool, dir: Option<&Path>) -> Result<Problem> {
        let dir = dir.filter(|dir| !matches!(Folder::problem_in(dir), Ok(None))).or(self.from.as_deref());
        let own = dir.map(Folder::problem_in).transpose()?.flatten();
        let mut problem = self.problem.problem(quiet, dir)?;
        if let Some(entry) = self.entry.as_deref().map(Entry::find).transpose()? {
            self.problem.piece.require(&entry.problem.piece, &entry.id)?;
            if self.problem.has_kind() {
                entry
                    .problem
                    .require(&Problem { piece: entry.problem.piece.clone(), ..problem.clone() }, &entry.id)?;
            }
            problem = Problem {
                undirected: own.as_ref().map_or(problem.undirected, |own| own.undirected),
                ..entry.problem.clone()
            };
        }
        match own.zip(dir) {
            Some((own, _)) if (self.extend || self.resume) && !self.problem.has_kind() => Ok(own),
            Some((own, dir)) if own != problem => {
                Err(Error::input(format!("{} belongs to the {own}, not the {problem}", dir.display())))
            }
            _ => Ok(problem),
        }
    }

    /// The results to start from.
    pub fn common(&self, problem: &Problem) -> Result<Ledger> {
        let Some(dir) = &self.from else { return Ok(Ledger::new(problem)) };
        let folder = Folder::read_sound(dir)?;
        folder.problem().require(problem, dir.display()).map(|()| folder.ledger)
    }

    pub fn request(&self, problem: &Problem, dir: Option<&Path>) -> Result<Request> {
        let CountingArgs { engine, double_check, ref machine } = self.counting;
        let (selection, spot_checks) = (self.selection(problem)?, self.spot_checks.unwrap_or(0));
        let request = Request {
            selection,
            engine,
            double_check,
            spot_checks,
            shard: self.shard,
            memory: machine.memory,
        };
        match dir {
            _ if !self.resume => Ok(request),
            Some(dir) => Run::earlier_request(&Folder::read(dir)?, &request),
            None => Err(Error::input("--resume needs the folder; give --out DIR")),
        }
    }

    fn selection(&self, problem: &Problem) -> Result<Selection> {
        let each = |range: &Option<RangeInclusive<u64>>| range.clone().into_iter().flatten();
        let (piece, tours) = (&problem.piece, self.tours.clone().flatten());
        let mut selection = Selection {
            antidiagonals: self.antidiagonals.unwrap_or(0),
            totals: each(&self.totals).collect(),
            tours: each(&tours).map(|k| piece.board(k)).collect(),
            ..Selection::default()
        };
        for n in each(&self.rows) {
            selection.rows.insert(n, max_k(problem, n, self.max_k)?);
        }
        let last_n = |board| column_cells(problem, board, self.max_n).map(|cells| cells.len() as u64);
        for k in each(&self.columns) {
            selection.columns.insert(k, last_n(piece.board(k))?);
        }
        let drawn = problem.map.iter().filter(|_| !self.resume).map(|map| map.board());
        let boards: Vec<_> = self.boards.concat().into_iter().chain(drawn).collect();
        match self.tours {
            Some(None) if boards.is_empty() => {
                return Err(Error::input("--tours needs a range of k, or --boards or --map"));
            }
            Some(None) => selection.tours.extend(&boards),
            _ => {
                selection.rectangles =
                    boards.iter().map(|&board| Ok((board, 1, last_n(board)?))).collect::<Result<_>>()?
            }
        }
        if self.max_n.is_some() && selection.columns.is_empty() && selection.rectangles.is_empty() {
            return Err(Error::input(
                "--max-n is for --columns, --boards or --map, and one of those is required",
            ));
        }
        if let Some(entry) = self.entry.as_deref().map(Entry::find).transpose()? {
            entry
                .quantities(self.terms.unwrap_or(entry.terms))
                .for_each(|quantity| selection.add(problem, quantity));
        }
        Ok(selection)
    }
}
