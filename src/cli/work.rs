//! The options that `run` and `plan` share.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::ArgGroup;

use super::console::inform;
use super::machine::CountingArgs;
use super::parsers::{MAX_TERMS, Sizes, positive, range, sizes, up_to};
use super::problem::{ProblemArgs, every_board};
use super::row::max_k;
use chesswalk::ResultsFolder;
use chesswalk::oeis::Sequence;
use chesswalk::{Board, Problem};
use chesswalk::{Error, Result};
use chesswalk::{Quantity, Request, Shard};
use chesswalk::{Selection, column_cells};

#[derive(clap::Args)]
#[command(group = ArgGroup::new("what").required(true).multiple(true).args(["map", "graph"]))]
pub(super) struct WorkArgs {
    /// Whole rows of the table: the walks of these lengths, on every board. Both ends are included
    #[arg(long, value_name = "A..B", value_parser = range, group = "what", value_delimiter = ',', allow_hyphen_values = true)]
    rows: Vec<RangeInclusive<u64>>,
    /// Whole columns: the walks of every length, on the boards of these K, or on one such as 8x8
    #[arg(long, value_name = "A..B", value_parser = sizes, group = "what", allow_hyphen_values = true)]
    columns: Option<Sizes>,
    /// The first D antidiagonals, by the cheapest mix of rows, cells and columns
    #[arg(long, value_name = "D", value_parser = up_to::<1000>, group = "what", allow_negative_numbers = true)]
    antidiagonals: Option<u64>,
    /// The next antidiagonals, one after another, until the time limit
    #[arg(long, group = "what", conflicts_with_all = ["rows", "columns", "antidiagonals", "totals", "tours", "boards", "entry", "resume", "shard", "map", "graph"])]
    pub extend: bool,
    /// All that earlier commands asked of the folder
    #[arg(long, group = "what")]
    resume: bool,
    /// The walks with a move on these columns or boards; with none, only those of --boards, --map or --graph
    #[arg(long, value_name = "A..B", value_parser = sizes, group = "what")]
    totals: Option<Option<Sizes>>,
    /// The tours of these columns or boards; with none, only those of --boards, --map or --graph
    #[arg(long, value_name = "A..B", value_parser = sizes, group = "what")]
    tours: Option<Option<Sizes>>,
    /// Rectangles, such as 3x4..10, for every n, for rectangles.csv
    #[arg(long, value_name = "WxH", value_parser = sizes, group = "what", num_args = 1..)]
    boards: Vec<Sizes>,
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
    pub problem: ProblemArgs,
    #[command(flatten)]
    pub counting: CountingArgs,
}

impl WorkArgs {
    /// The problem and the request, which it also announces.
    pub fn read(&self, dir: Option<&Path>) -> Result<(Problem, Request)> {
        if self.resume && dir.is_none() {
            return Err(Error::input("`resume` needs the folder; give `out` DIR"));
        }
        let problem = self.problem(dir)?;
        let mut request = Request::new(self.selection(&problem, self.max_n.or(problem.max_n()))?);
        request.extend = self.extend;
        request.resume = self.resume;
        request.spot_checks = self.spot_checks.unwrap_or(0);
        request.shard = self.shard;
        request.from.clone_from(&self.from);
        inform(&problem.describe_on(&self.boards_in_words(&problem, &request.selection)));
        Ok((problem, request))
    }

    fn boards_in_words(&self, problem: &Problem, selection: &Selection) -> String {
        if !selection.rows.is_empty() || selection.antidiagonals > 0 || self.extend {
            return every_board(problem);
        }
        let boards: std::collections::BTreeSet<Board> = selection
            .quantities(problem)
            .into_iter()
            .filter_map(Quantity::board)
            .collect();
        match &Vec::from_iter(boards)[..] {
            [] if !selection.series.is_empty() => "the endless board".into(),
            [] => "the folder's boards".into(),
            [only] => only.to_string(),
            all @ [first, .., last] => format!("{} boards from {first} to {last}", all.len()),
        }
    }

    /// How many sides the first board that it names has.
    fn sides(&self) -> Option<usize> {
        let sums = self.totals.iter().chain(&self.tours).flatten();
        let sizes = self.columns.iter().chain(&self.boards).chain(sums);
        sizes.flat_map(|sizes| &sizes.0).find_map(|size| size.sides())
    }

    fn entry(&self) -> Result<Option<&'static Sequence>> {
        self.entry.as_deref().map(Sequence::find).transpose()
    }

    /// To carry on a folder's work, the options need not repeat its kind of walk.
    fn problem(&self, dir: Option<&Path>) -> Result<Problem> {
        let dir = dir
            .filter(|dir| !matches!(ResultsFolder::problem_in(dir), Ok(None)))
            .or(self.from.as_deref());
        let own = dir.map(ResultsFolder::problem_in).transpose()?.flatten();
        let mut problem = self.problem.read(dir, self.sides(), &self.counting.machine)?;
        if let Some(entry) = self.entry()? {
            self.problem
                .piece
                .require(entry.problem().piece(), entry.name())?;
            if self.problem.has_kind() {
                entry.problem().require(
                    &problem.clone().with_piece(entry.problem().piece().clone()),
                    entry.name(),
                )?;
            }
            let is_undirected = own.as_ref().unwrap_or(&problem).is_undirected();
            problem = if is_undirected {
                entry.problem().clone().undirected()
            } else {
                entry.problem().directed()
            };
        }
        match own.zip(dir) {
            Some((own, _)) if (self.extend || self.resume) && !self.problem.has_kind() => Ok(own),
            Some((own, dir)) => own.require_exactly(&problem, dir.display()).map(|()| problem),
            None => Ok(problem),
        }
    }

    fn selection(&self, problem: &Problem, max_n: Option<u64>) -> Result<Selection> {
        let piece = problem.piece();
        let boards_of = |sizes: Option<&Sizes>| -> Vec<Board> {
            sizes
                .iter()
                .flat_map(|sizes| &sizes.0)
                .map(|size| size.board(piece))
                .collect()
        };
        let last_n = |board| column_cells(problem, board, max_n).map(|cells| cells.len() as u64);
        let mut selection = Selection {
            antidiagonals: self.antidiagonals.unwrap_or(0),
            ..Selection::default()
        };
        for n in self.rows.clone().into_iter().flatten() {
            selection.rows.insert(n, max_k(problem, n, self.max_k)?);
        }
        for board in boards_of(self.columns.as_ref()) {
            match piece.column_of(board) {
                Some(k) => selection.columns.extend([(k, last_n(board)?)]),
                None => selection.rectangles.extend([(board, 1, last_n(board)?)]),
            }
        }
        let mut boards = Vec::from_iter(self.boards.iter().flat_map(|sizes| boards_of(Some(sizes))));
        boards.extend(problem.own_board().filter(|_| !self.resume));
        let chosen = |option: &Option<Option<Sizes>>, name: &str| match option {
            Some(None) if boards.is_empty() => Err(Error::input(format!(
                "{name} needs a range of k, or `boards`, `map` or `graph`"
            ))),
            Some(None) => Ok(boards.clone()),
            _ => Ok(boards_of(option.as_ref().and_then(Option::as_ref))),
        };
        selection.tours.extend(chosen(&self.tours, "`tours`")?);
        for board in chosen(&self.totals, "`totals`")? {
            let max_n = max_n.filter(|_| self.problem.has_graph());
            selection.add(problem, Quantity::total(problem, board, max_n));
        }
        if !matches!(self.tours, Some(None)) && !matches!(self.totals, Some(None)) {
            for board in boards {
                selection.rectangles.insert((board, 1, last_n(board)?));
            }
        }
        if self.max_n.is_some()
            && !self.problem.has_graph()
            && selection.columns.is_empty()
            && selection.rectangles.is_empty()
        {
            return Err(Error::input(
                "`max_n` is for `columns`, `boards`, `map` or `graph`, and one of those is required",
            ));
        }
        if let Some(entry) = self.entry()? {
            entry
                .quantities(self.terms.unwrap_or(entry.usual_terms()))
                .for_each(|quantity| selection.add(problem, quantity));
        }
        Ok(selection)
    }
}
