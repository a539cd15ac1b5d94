//! What each Python function does. Counts go back in hexadecimal, which Python reads at any length.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use chesswalk::oeis::{Sequence, Shape};
use chesswalk::{
    BigInt, BigUint, Board, Counter, Error, ErrorKind, Event, Problem, Quantity, Result, ResultsFolder,
    Selection, Stop, Terms, column_cells,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cli::allocator;
use crate::cli::picture::walks_svg;
use crate::options::{Options, Size};

const MOST_DRAWN: usize = 100;
const MOST_LISTED_K: u64 = 10_000;
const MOST_ANTIDIAGONALS: u64 = 1000;

#[derive(Deserialize)]
pub struct Request {
    call: Call,
    options: Options,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Call {
    Count { n: u64 },
    Tours {},
    Total {},
    Column { max_n: Option<u64> },
    Row { n: u64, max_k: Option<u64> },
    Sequence(Family),
    Recurrence(Family),
    Walks { n: u64, limit: usize, seed: Option<u64> },
    Plan(Work),
    Run(Work),
    Read { folder: PathBuf, file: Option<String> },
}

#[derive(Deserialize)]
struct Family {
    what: String,
    boards: Option<String>,
    first: Option<u32>,
    terms: Option<u64>,
    out: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Work {
    out: Option<PathBuf>,
    rows: Vec<u64>,
    columns: Vec<Size>,
    boards: Vec<Size>,
    tours: Vec<Size>,
    totals: Vec<Size>,
    antidiagonals: u64,
    max_n: Option<u64>,
    max_k: Option<u64>,
    extend: bool,
    resume: bool,
    shard: Option<String>,
}

fn hexadecimal(count: &BigUint) -> Value {
    format!("{count:x}").into()
}

impl Family {
    fn sequence(&self, options: &Options, problem: &Problem) -> Result<Sequence> {
        let shape = match &self.boards {
            Some(family) => Shape::Boards(self.what.parse()?, family.parse()?),
            None if !problem.graphs().is_empty() => Shape::Graphs(self.what.parse()?),
            None if self.what.starts_with('A') && !options.has_problem() && self.first.is_none() => {
                return Sequence::find(&self.what).cloned();
            }
            None => {
                return Err(Error::input(
                    "a family is required: give boards, such as '3xn', or graphs",
                ));
            }
        };
        Ok(Sequence::new(problem, shape).first(self.first.unwrap_or(1).into()))
    }

    fn terms(&self) -> Terms<'_> {
        Terms {
            count: self.terms,
            dir: self.out.as_deref(),
        }
    }
}

fn last_k(problem: &Problem, n: u64, given: Option<u64>) -> Result<u64> {
    match given.or_else(|| {
        problem
            .has_plane()
            .then(|| Selection::default_max_k(problem.piece(), n))
    }) {
        _ if n == 0 => Err(Error::input("a walk has at least one square")),
        None => Err(Error::input(format!(
            "the rows of the {problem} have no quadratic to end in; give max_k"
        ))),
        Some(last @ ..=MOST_LISTED_K) => Ok(last),
        Some(_) => Err(Error::limit(format!("the limit for max_k is {MOST_LISTED_K}"))),
    }
}

impl Work {
    fn request(&self, problem: &Problem, own_board: Option<Board>) -> Result<chesswalk::Request> {
        if self.antidiagonals > MOST_ANTIDIAGONALS {
            return Err(Error::limit(format!(
                "the limit is {MOST_ANTIDIAGONALS} antidiagonals"
            )));
        }
        let boards = |sizes: &[Size]| {
            sizes
                .iter()
                .map(|size| size.board(problem))
                .collect::<Result<Vec<_>>>()
        };
        let last_n = |board| column_cells(problem, board, self.max_n).map(|cells| cells.len() as u64);
        let mut selection = Selection::default();
        selection.antidiagonals = self.antidiagonals;
        for &n in &self.rows {
            selection.rows.insert(n, last_k(problem, n, self.max_k)?);
        }
        for board in boards(&self.columns)? {
            match problem.piece().column_of(board) {
                Some(k) => selection.columns.extend([(k, last_n(board)?)]),
                None => selection.rectangles.extend([(board, 1, last_n(board)?)]),
            }
        }
        for board in boards(&self.boards)?
            .into_iter()
            .chain(own_board.filter(|_| !self.resume))
        {
            selection.rectangles.insert((board, 1, last_n(board)?));
        }
        selection.tours.extend(boards(&self.tours)?);
        for board in boards(&self.totals)? {
            selection.add(problem, Quantity::Total { board });
        }
        if selection == Selection::default() && !self.extend && !self.resume {
            return Err(Error::input(
                "nothing is asked for: give rows, columns, antidiagonals, boards, tours, totals, extend or resume",
            ));
        }
        let mut request = chesswalk::Request::new(selection);
        request.extend = self.extend;
        request.resume = self.resume;
        request.shard = self
            .shard
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(Error::input)?;
        Ok(request)
    }
}

/// One of a folder's CSV files: by default, the first that has counts.
fn read(dir: &Path, file: Option<&str>) -> Result<Value> {
    let views = ResultsFolder::open(dir)?.views();
    let names: Vec<&str> = views
        .iter()
        .map(|view| view.file.trim_end_matches(".csv"))
        .collect();
    let position = match file {
        Some(file) => names
            .iter()
            .position(|name| *name == file.trim_end_matches(".csv")),
        None => views.iter().position(|view| !view.rows.is_empty()),
    };
    let view = &views[position.ok_or_else(|| {
        Error::input(format!(
            "{} has no such file; it has {}",
            dir.display(),
            names.join(", ")
        ))
    })?];
    let field = |text: &String| {
        text.parse::<BigInt>()
            .map_or_else(|_| json!(text), |number| json!([format!("{number:x}")]))
    };
    let rows: Vec<Vec<Value>> = view
        .rows
        .iter()
        .map(|row| row.iter().map(field).collect())
        .collect();
    Ok(json!({"columns": view.columns, "rows": rows}))
}

fn walks(counter: &Counter, n: u64, board: Board, limit: usize, seed: Option<u64>) -> Result<Value> {
    let mut walks = Vec::new();
    let keep = |walk| {
        walks.push(walk);
        if walks.len() < limit {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    match seed {
        _ if limit == 0 => {}
        Some(seed) => counter.random_walks(n, board, seed, keep)?,
        None => counter.walks(n, board, keep)?,
    }
    let problem = counter.problem();
    let heading = format!("Walks of {n} squares on {board}: {problem}");
    let svg = problem
        .graphs()
        .is_empty()
        .then(|| walks_svg(problem, board, &walks[..walks.len().min(MOST_DRAWN)], &heading));
    Ok(json!({"walks": walks.iter().map(|walk| &walk.names).collect::<Vec<_>>(), "svg": svg}))
}

impl Request {
    /// To carry on a folder's work, the keywords need not repeat its problem.
    fn problem(&self) -> Result<Problem> {
        let folder = match &self.call {
            Call::Plan(work) | Call::Run(work)
                if !self.options.has_problem() && (work.resume || work.extend) =>
            {
                work.out.as_deref()
            }
            _ => None,
        };
        folder
            .map(ResultsFolder::problem_in)
            .transpose()?
            .flatten()
            .map_or_else(|| self.options.problem(), Ok)
    }

    pub fn answer(&self, stop: Stop, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Result<Value> {
        let problem = self.problem()?;
        let counter = self.options.counter(problem.clone())?;
        let counter = counter.stop(stop).observer(observer);
        allocator::within(counter.limits(), || self.answer_with(counter, problem))
    }

    fn answer_with(&self, counter: Counter, problem: Problem) -> Result<Value> {
        let options = &self.options;
        let board = || options.board(&problem);
        Ok(match &self.call {
            Call::Count { n } => hexadecimal(&counter.count(*n, board()?)?),
            Call::Tours {} => hexadecimal(&counter.tours(board()?)?),
            Call::Total {} => hexadecimal(&counter.total(board()?)?),
            Call::Column { max_n } => counter
                .column(board()?, *max_n)?
                .iter()
                .map(hexadecimal)
                .collect(),
            Call::Row { n, max_k } => {
                let cells: Vec<_> = (1..=last_k(&problem, *n, *max_k)?)
                    .map(|k| Quantity::Cell {
                        n: *n,
                        board: problem.piece().board(k),
                    })
                    .collect();
                let values = counter.values(&cells)?;
                cells
                    .into_iter()
                    .filter_map(|cell| values.value(cell))
                    .map(|count| hexadecimal(&count))
                    .collect()
            }
            Call::Sequence(family) => {
                let mut terms = Vec::new();
                let outcome = counter.sequence(
                    &family.sequence(options, &problem)?,
                    family.terms(),
                    |index, term| {
                        terms.push(json!([index, hexadecimal(&term)]));
                        Ok(())
                    },
                );
                match outcome {
                    Err(error) if error.kind() != ErrorKind::Stopped || family.terms.is_some() => {
                        return Err(error);
                    }
                    _ => terms.into(),
                }
            }
            Call::Recurrence(family) => {
                let found = counter.recurrence(&family.sequence(options, &problem)?, family.terms())?;
                let coefficients: Vec<String> = found
                    .coefficients
                    .iter()
                    .map(|coefficient| format!("{coefficient:x}"))
                    .collect();
                json!({"coefficients": coefficients, "first": found.first, "proved": found.proved, "formula": found.to_string(), "generating_function": found.generating_function})
            }
            Call::Walks { n, limit, seed } => walks(&counter, *n, board()?, *limit, *seed)?,
            Call::Plan(work) => {
                let forecast = counter.plan(
                    &work.request(&problem, options.given_board(&problem)?)?,
                    work.out.as_deref(),
                )?;
                if !forecast.refused.is_empty() {
                    return Err(Error::limit(forecast.refused.join("; ")));
                }
                json!(forecast)
            }
            Call::Run(work) => {
                let out = work
                    .out
                    .as_deref()
                    .ok_or_else(|| Error::input("a folder is required: give out"))?;
                counter
                    .run(&work.request(&problem, options.given_board(&problem)?)?, out)?
                    .folder
                    .summary()
                    .into()
            }
            Call::Read { folder, file } => read(folder, file.as_deref())?,
        })
    }
}
