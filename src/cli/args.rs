//! Options that several commands share, and the parsers of their values.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::RangedI64ValueParser;
use clap::{Args, value_parser};

use super::progress::Progress;
use super::stopping::Watchdog;
use crate::board::{Board, Problem};
use crate::error::{Error, Kind, Result};
use crate::job::{Engine, Event, Limits, Session};
use crate::store::Folder;
use crate::table::{Knowledge, Quantity};

/// The most lines that one row, column or b-file may have.
pub(super) const MAX_TERMS: u64 = 1_000_000;

pub(super) fn up_to<const MAX: u64>(text: &str) -> Result<u64, String> {
    match text.parse::<num_bigint::BigUint>().map(u64::try_from) {
        Ok(Ok(0)) | Err(_) => Err("expected a whole number, 1 or more".into()),
        Ok(Ok(number)) if number <= MAX => Ok(number),
        Ok(_) => Err(format!("the limit is {MAX}")),
    }
}

pub(super) fn positive(text: &str) -> Result<u64, String> {
    up_to::<{ 10_u64.pow(18) }>(text)
}

/// `A..B` with both ends included, or one number.
pub(super) fn range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str| {
        up_to::<1000>(text.trim_start_matches('=')).map_err(|cause| format!("in a range A..B, {cause}"))
    };
    match (end(first)?, end(last)?) {
        (first, last) if first > last => Err(format!("the range is reversed; did you mean {last}..{first}?")),
        (first, last) => Ok(first..=last),
    }
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let parsed =
        humantime::parse_duration(text).ok().or_else(|| Duration::try_from_secs_f64(text.parse().ok()?).ok());
    parsed.ok_or_else(|| "expected a time such as 90s, 45m or 8h".into())
}

fn time_limit(text: &str) -> Result<Duration, String> {
    Some(duration(text)?)
        .filter(|limit| !limit.is_zero())
        .ok_or_else(|| "the time must be more than zero".into())
}

fn memory(text: &str) -> Result<u64, String> {
    if text.starts_with('-') {
        return Err("a size cannot be negative; expected a size such as 500MiB or 8GiB".into());
    }
    let bytes = text.parse::<ByteSize>().ok().map(|size| size.0).filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| "expected a size such as 500MiB or 8GiB".into())
}

/// `3x4`, or `3x4..10`, with a range for either side.
pub(super) fn boards(text: &str) -> Result<Vec<Board>, String> {
    let (widths, heights) = text
        .split_once(['x', 'X', '×'])
        .ok_or("expected WxH, where either may be a range, such as 3x4..10")?;
    let (widths, heights) = (range(widths.trim())?, range(heights.trim())?);
    if widths.clone().count() * heights.clone().count() > 1000 {
        return Err("the limit is 1000 boards".into());
    }
    Ok(widths.flat_map(|width| heights.clone().map(move |height| Board { width, height })).collect())
}

#[derive(Args)]
#[command(next_help_heading = "The machine")]
pub(super) struct MachineArgs {
    /// Threads [default: all that the machine, cgroups and Slurm allow]
    #[arg(long, value_name = "N", value_parser = Self::threads_parser(), allow_negative_numbers = true)]
    threads: Option<u16>,
    /// Peak memory, such as 8GiB [default: 90% of what the machine, cgroups and Slurm allow]
    #[arg(long, value_name = "SIZE", value_parser = memory, allow_hyphen_values = true)]
    pub memory: Option<u64>,
    /// Stop after this long, such as 8h; `run` saves its work first
    #[arg(long, value_name = "TIME", value_parser = time_limit, allow_hyphen_values = true)]
    pub time_limit: Option<Duration>,
}

impl MachineArgs {
    pub fn threads_parser() -> RangedI64ValueParser<u16> {
        value_parser!(u16).range(1..=4096)
    }

    pub fn limits(&self) -> Limits {
        Limits::new(self.threads.map(usize::from), self.memory)
    }

    /// Does `work` in a session that shows its progress, and keeps to the time limit. `stopped` says
    /// what it means to be stopped.
    pub fn with_session<T>(
        &self,
        (quiet, problem): (bool, &Problem),
        stopped: impl Fn(&crate::job::Stop) -> Error + Sync,
        work: impl FnOnce(&Session<'_>) -> Result<T>,
    ) -> Result<T> {
        let progress = Progress::new(quiet, problem, self.limits());
        let observer = |event: Event<'_>| progress.show(event);
        let session = Session::new(self.limits(), &observer)?;
        let outcome = Watchdog { stop: &session.stop, limit: self.time_limit, stopped: &stopped }
            .guard(|| work(&session));
        outcome.map_err(|error| if error.kind == Kind::Stopped { stopped(&session.stop) } else { error })
    }

    /// The same, for work that is not saved. Being stopped is then a failure.
    pub fn with_unsaved_session<T>(
        &self,
        quiet: bool,
        problem: &Problem,
        work: impl FnOnce(&Session<'_>) -> Result<T>,
    ) -> Result<T> {
        let stopped = |stop: &crate::job::Stop| {
            Error::failed(format!(
                "{} at the time limit; only `chesswalk run` saves its work",
                stop.error(false)
            ))
        };
        self.with_session((quiet, problem), stopped, work)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Counting")]
pub(super) struct CountingArgs {
    /// The way of counting; `passes` and `halves` are forms of the frontier sweep
    #[arg(long, value_enum, default_value = "auto")]
    pub engine: Engine,
    /// Count each result again, by a route that shares no partial sum with the first
    #[arg(long)]
    pub double_check: bool,
    #[command(flatten)]
    pub machine: MachineArgs,
}

/// Where values come from: counting, or a folder.
#[derive(Args)]
#[command(next_help_heading = None)]
pub(super) struct SourceArgs {
    /// Take the values from this results folder, and count nothing
    #[arg(long, value_name = "DIR")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    pub counting: CountingArgs,
}

impl SourceArgs {
    pub fn dir(&self) -> Option<&Path> {
        self.from.as_deref()
    }

    /// The result has a value for everything wanted, and shows them as `problem` asks.
    pub fn values(&self, quiet: bool, problem: &Problem, wanted: &[Quantity]) -> Result<Knowledge> {
        let CountingArgs { engine, double_check, ref machine } = self.counting;
        let Some(dir) = &self.from else {
            let count = |session: &Session<'_>| session.count(problem, wanted, engine, double_check);
            return Ok(machine.with_unsaved_session(quiet, problem, count)?.known().clone());
        };
        self.stored(&Folder::read_sound(dir)?, problem, wanted)
    }

    pub fn stored(&self, folder: &Folder, problem: &Problem, wanted: &[Quantity]) -> Result<Knowledge> {
        let (ledger, dir) = (&folder.ledger, folder.dir.display());
        folder.problem().piece.require(&problem.piece, &dir)?;
        wanted
            .iter()
            .filter_map(|quantity| quantity.board())
            .try_for_each(|board| problem.check_on(board))?;
        if folder.problem().directed() != problem.directed() {
            return Err(Error::failed(format!(
                "{dir} lacks the counts for the {problem}: it holds those for the {}",
                folder.problem()
            )));
        }
        let nothing = Knowledge::new(problem);
        let is_unconfirmed = |quantity| {
            !ledger.is_double_checked(quantity) && !ledger.is_spot_checked(quantity) && !nothing.has(quantity)
        };
        let fault = |test: &dyn Fn(Quantity) -> bool, words: &str| {
            let mut faulty = wanted.iter().filter(|&&quantity| test(quantity));
            let names: Vec<_> =
                faulty.by_ref().take(4).map(|quantity| quantity.name(&problem.piece)).collect();
            let more = Some(faulty.count())
                .filter(|&more| more > 0)
                .map_or_else(String::new, |more| format!(" and {more} more"));
            if names.is_empty() {
                Ok(())
            } else {
                Err(Error::failed(format!("{dir} {words} {}{more}", names.join(", "))))
            }
        };
        fault(&|quantity| !ledger.known().has(quantity), "lacks")?;
        if self.counting.double_check {
            fault(
                &is_unconfirmed,
                "cannot meet --double-check, and --from counts nothing: it has no second count of",
            )?;
        }
        Ok(Knowledge::of(problem, ledger.findings().iter().map(|finding| &finding.answer)))
    }
}
