//! Options that several commands share, and the parsers of their values.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, RangedI64ValueParser, TypedValueParser};
use clap::{Args, value_parser};

use super::progress::Progress;
use crate::board::{Board, Piece};
use crate::error::{Error, Kind, Result};
use crate::job::{Engine, Limits, Session};
use crate::oeis::Entry;
use crate::store::{Ledger, Results};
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
    let bytes = text.parse::<ByteSize>().ok().map(|size| size.0).filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| "expected a size such as 500MiB or 8GiB".into())
}

fn engine(name: String) -> Engine {
    serde_json::from_value(name.into()).expect("each possible value names an engine")
}

#[derive(Args)]
pub(super) struct PieceArgs {
    /// The piece, by its name or its OEIS entry [default: knight, or the folder's piece]
    #[arg(long, value_name = "NAME")]
    piece: Option<String>,
    /// The piece, by its moves, such as "1,0 0,1 -1,-1"
    #[arg(long, conflicts_with = "piece", allow_hyphen_values = true)]
    moves: Option<String>,
}

impl PieceArgs {
    pub fn given(&self) -> Result<Option<Piece>> {
        let is_entry = |name: &str| name.trim_start_matches(['A', 'a']).parse::<u32>().is_ok();
        match (&self.piece, &self.moves) {
            (Some(id), _) if is_entry(id) => Ok(Some(Entry::find(id)?.piece.clone())),
            (Some(name), _) => Piece::named(name).map(Some),
            (None, Some(moves)) => Piece::parse_moves(moves, false).map(Some),
            (None, None) => Ok(None),
        }
    }

    pub fn or_knight(&self) -> Result<Piece> {
        Ok(self.given()?.unwrap_or_default())
    }

    /// An error if a piece was given and is not this one, which `owner` belongs to.
    pub fn require(&self, piece: &Piece, owner: impl std::fmt::Display) -> Result<()> {
        self.given()?.map_or(Ok(()), |given| piece.require(&given, owner))
    }

    /// A folder whose values can be used, and that belongs to the piece if one was given.
    pub fn read(&self, dir: &Path) -> Result<Results> {
        let results = Results::read_sound(dir)?;
        self.require(results.piece(), dir.display())?;
        Ok(results)
    }
}

#[derive(Args)]
pub(super) struct BoardArgs {
    /// The column: the board's side is K+2 for the knight, and K for other pieces
    #[arg(value_parser = positive, required_unless_present = "board", allow_negative_numbers = true)]
    k: Option<u64>,
    /// A rectangle instead of K
    #[arg(long, value_name = "WxH", conflicts_with = "k")]
    board: Option<Board>,
}

impl BoardArgs {
    pub fn k(&self) -> Option<u64> {
        self.k
    }

    pub fn board(&self, piece: &Piece) -> Board {
        self.board.or(self.k.map(|k| piece.board(k))).expect("one of the two is required")
    }
}

#[derive(Args)]
pub(super) struct MachineArgs {
    /// Threads [default: all that the machine, cgroups and Slurm allow]
    #[arg(long, value_name = "N", value_parser = Self::threads_parser(), allow_negative_numbers = true)]
    threads: Option<u16>,
    /// Peak memory, such as 8GiB [default: 90% of what the machine, cgroups and Slurm allow]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    pub memory: Option<u64>,
    /// Stop after this long, such as 8h; `run` saves its work first
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time_limit: Option<Duration>,
}

impl MachineArgs {
    pub fn threads_parser() -> RangedI64ValueParser<u16> {
        value_parser!(u16).range(1..=4096)
    }

    pub fn limits(&self) -> Limits {
        Limits::new(self.threads.map(usize::from), self.memory)
    }

    /// Does `work` in a session that shows its progress.
    pub fn with_session<T>(
        &self,
        quiet: bool,
        piece: &Piece,
        work: impl FnOnce(&Session<'_>) -> Result<T>,
    ) -> Result<T> {
        let (limits, started) = (self.limits(), Instant::now());
        let progress = Progress::new(quiet, piece, limits);
        let observer = |event: crate::job::Event<'_>| progress.show(event);
        let mut session = Session::new(limits, &observer)?;
        session.deadline = self.time_limit.and_then(|limit| started.checked_add(limit));
        work(&session)
    }

    /// The same, for work that is not saved. Being stopped is then a failure.
    pub fn with_unsaved_session<T>(
        &self,
        quiet: bool,
        piece: &Piece,
        work: impl FnOnce(&Session<'_>) -> Result<T>,
    ) -> Result<T> {
        self.with_session(quiet, piece, work).map_err(|error| match error.kind {
            Kind::Stopped => {
                Error::failed(format!("{error} at the time limit; only `chesswalk run` saves its work"))
            }
            _ => error,
        })
    }
}

#[derive(Args)]
pub(super) struct CountingArgs {
    #[command(flatten)]
    pub piece: PieceArgs,
    /// The way of counting; `passes` is the frontier sweep by residues
    #[arg(long, default_value = "auto", value_parser = PossibleValuesParser::new(["auto", "prefix", "doubling", "frontier", "passes"]).map(engine))]
    pub engine: Engine,
    /// Count each result again, by a route that shares no partial sum with the first
    #[arg(long)]
    pub double_check: bool,
    #[command(flatten)]
    pub machine: MachineArgs,
}

impl CountingArgs {
    /// Counts from nothing. The result has a value for everything wanted.
    pub fn count(&self, quiet: bool, piece: &Piece, wanted: &[Quantity]) -> Result<Knowledge> {
        let count =
            |session: &Session<'_>| session.count(Ledger::new(piece), wanted, self.engine, self.double_check);
        Ok(self.machine.with_unsaved_session(quiet, piece, count)?.known().clone())
    }
}
