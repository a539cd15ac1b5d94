//! The calls of the Python package. Each is read by the command's own options, so the two cannot drift apart.
//! Counts go back in hexadecimal, which Python reads at any length.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use chesswalk::{
    BigInt, BigUint, Board, Counter, Error, ErrorKind, Event, Point, Problem, Quantity, Result,
    ResultsFolder, Stop, Terms,
};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::machine::CountingArgs;
use super::parsers::{positive, up_to};
pub use super::problem::Held;
use super::problem::{BoardArgs, ProblemArgs};
use super::sequence::Sequence;
use super::work::WorkArgs;
use super::{allocator, picture, row, walks};
pub use crate::words::describe_seconds;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Call {
    Count,
    Tours,
    Total,
    Column,
    Row,
    Walks,
    ByStart,
    Estimate,
    Sequence,
    Recurrence,
    Plan,
    Run,
}

/// Each function passes only the options that it has.
#[derive(Args)]
struct OneBoard {
    #[arg(long, value_parser = positive, default_value_t = 1)]
    n: u64,
    #[arg(long, value_parser = positive)]
    max_n: Option<u64>,
    #[arg(long, value_parser = up_to::<10_000>)]
    max_k: Option<u64>,
    #[arg(long, value_parser = positive, default_value_t = 1)]
    limit: u64,
    #[arg(long)]
    seed: Option<u64>,
    #[arg(long, value_parser = positive, default_value_t = 1)]
    samples: u64,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    counting: CountingArgs,
}

#[derive(Args)]
struct InFolder {
    #[arg(long)]
    out: Option<PathBuf>,
    #[command(flatten)]
    work: WorkArgs,
}

fn hexadecimal(count: &BigUint) -> Value {
    format!("{count:x}").into()
}

/// One of a folder's CSV files: by default, the first that has counts.
fn read(dir: &Path, file: Option<&String>) -> Result<Value> {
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

fn list_walks(counter: &Counter, asked: &OneBoard, board: Board) -> Result<Value> {
    let mut walks = Vec::new();
    let keep = |walk| {
        walks.push(walk);
        if (walks.len() as u64) < asked.limit {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    match asked.seed {
        Some(seed) => counter.random_walks(asked.n, board, seed, keep)?,
        None => counter.walks(asked.n, board, keep)?,
    }
    let problem = counter.problem();
    let heading = format!("Walks of {} squares on {board}: {problem}", asked.n);
    let drawn = &walks[..walks.len().min(walks::MOST_DRAWN)];
    let svg = picture::check_flat(board)
        .is_ok()
        .then(|| picture::walks_svg(problem, board, drawn, &heading));
    Ok(json!({"walks": Vec::from_iter(walks.iter().map(|walk| &walk.names)), "svg": svg}))
}

/// The counts of a call about one board, or about one row.
fn count(call: Call, asked: &OneBoard, counter: &Counter) -> Result<Value> {
    let problem = counter.problem();
    let board = || asked.board.board(problem);
    let cell = |k| Quantity::in_table(problem.piece(), asked.n, k);
    let wanted = match call {
        Call::Count => vec![Quantity::Cell {
            n: asked.n,
            board: board()?,
        }],
        Call::Tours => vec![Quantity::tours(problem, board()?)],
        Call::Total => vec![Quantity::total(problem, board()?, asked.max_n)],
        Call::Column => chesswalk::column_cells(problem, board()?, asked.max_n)?,
        Call::Row => (1..=row::max_k(problem, asked.n, asked.max_k)?)
            .map(cell)
            .collect(),
        Call::ByStart => {
            let start = |(at, count): &(Point, BigUint)| {
                json!([at.coordinates()[..problem.dimensions()], hexadecimal(count)])
            };
            return Ok(counter.by_start(asked.n, board()?)?.iter().map(start).collect());
        }
        Call::Estimate => {
            let seed = asked
                .seed
                .unwrap_or(0)
                .try_into()
                .map_err(|_| Error::input("`seed` must be below 2^32"))?;
            return Ok(json!(counter.estimate(asked.n, board()?, asked.samples, seed)?));
        }
        _ => return list_walks(counter, asked, board()?),
    };
    let values = counter.values(&wanted)?;
    Ok(wanted
        .into_iter()
        .map(|quantity| hexadecimal(&super::source::value(&values, quantity)))
        .collect())
}

fn sequence(
    call: Call,
    asked: &Sequence,
    sequence: &chesswalk::oeis::Sequence,
    counter: &Counter,
) -> Result<Value> {
    let terms = Terms {
        count: asked.terms,
        dir: asked.out.as_deref(),
    };
    if let Call::Recurrence = call {
        let found = counter.recurrence(sequence, terms)?;
        return Ok(json!([found, found.to_string()]));
    }
    let mut found = Vec::new();
    let outcome = counter.sequence(sequence, terms, |index, term| {
        found.push(json!([index, hexadecimal(&term)]));
        Ok(())
    });
    match outcome {
        Err(error) if error.kind() != ErrorKind::Stopped || asked.terms.is_some() => Err(error),
        _ => Ok(found.into()),
    }
}

/// The parser's message, with its options named as keywords.
fn usage_error(error: &clap::Error) -> Error {
    let message = super::in_one_line(error)
        .replace("[K|WxH]", "board")
        .replace("<WHAT>", "what");
    let mut parts = message.split("--");
    let mut message = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (flag, rest) = part.split_at(
            part.find(|c: char| !c.is_ascii_lowercase() && c != '-')
                .unwrap_or(part.len()),
        );
        let value_name = rest
            .find('\'')
            .filter(|_| rest.starts_with(" <") || rest.starts_with(" ["))
            .unwrap_or(0);
        message += &(flag.replace('-', "_") + &rest[value_name..]);
    }
    Error::new(
        if message.contains("the limit is") {
            ErrorKind::Limit
        } else {
            ErrorKind::Input
        },
        message,
    )
}

fn parse<A: Args>(arguments: &[String]) -> Result<A> {
    let matches = A::augment_args(clap::Command::new("chesswalk")).try_get_matches_from(arguments);
    let parsed = matches.and_then(|matches| A::from_arg_matches(&matches));
    parsed.map_err(|error| usage_error(&error))
}

/// The result of a call, which is given as its name and its options.
pub fn answer(
    arguments: &[String],
    held: Held,
    stop: Stop,
    observer: impl Fn(Event<'_>) + Send + Sync + 'static,
) -> Result<Value> {
    let call = match arguments {
        [name, folder, file @ ..] if name == "read" => return read(Path::new(folder), file.first()),
        _ => Call::from_str(&arguments[0], false).map_err(Error::input)?,
    };
    let with_counter =
        |counting: &CountingArgs, problem: &Problem, work: &dyn Fn(&Counter) -> Result<Value>| {
            let counter = counting.counter(problem).stop(stop).observer(observer);
            allocator::within(counter.limits(), || work(&counter))
        };
    match call {
        Call::Sequence | Call::Recurrence => {
            let mut asked: Sequence = parse(arguments)?;
            asked.problem.held = held;
            let terms = asked.sequence()?;
            with_counter(&asked.counting, terms.problem(), &|counter| {
                sequence(call, &asked, &terms, counter)
            })
        }
        Call::Plan | Call::Run => {
            let InFolder { out, mut work } = parse(arguments)?;
            work.problem.held = held;
            let (problem, request) = work.read(out.as_deref())?;
            with_counter(&work.counting, &problem, &|counter| match (call, &out) {
                (Call::Run, Some(out)) => Ok(counter.run(&request, out)?.folder.summary().into()),
                (Call::Run, None) => Err(Error::input("a folder is required: give `out`")),
                _ => counter
                    .plan(&request, out.as_deref())
                    .and_then(|forecast| forecast.refusal().map(|()| json!(forecast))),
            })
        }
        _ => {
            let mut asked: OneBoard = parse(arguments)?;
            asked.problem.held = held;
            let problem = asked
                .problem
                .read(None, asked.board.sides(), &asked.counting.machine)?;
            with_counter(&asked.counting, &problem, &|counter| count(call, &asked, counter))
        }
    }
}
