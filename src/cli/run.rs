//! `chesswalk run`, and the options that it shares with `plan`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ArgGroup;
use signal_hook::consts::signal::*;

use super::args::{CountingArgs, positive, range, up_to};
use super::console::{Output, plural};
use super::row::max_k;
use super::status::summary;
use crate::board::Piece;
use crate::error::{Error, Kind, Result};
use crate::job::{self, Request, Session, Shard};
use crate::store::Results;
use crate::table::{Selection, column_cells};

/// Fill a results folder; the same command resumes, and a wider one extends
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk run --rows 1..14 --out results
  chesswalk run --antidiagonals 20 --double-check --time-limit 8h --out results
  chesswalk run --rows 17 --shard 0/4 --out shard-0")]
pub(super) struct Run {
    /// The results folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    work: WorkArgs,
}

#[derive(clap::Args)]
#[command(group = ArgGroup::new("what").required(true).multiple(true))]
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
    /// The sums over n >= 2 of these columns, for totals.csv
    #[arg(long, value_name = "A..B", value_parser = range, group = "what", allow_hyphen_values = true)]
    totals: Option<RangeInclusive<u64>>,
    /// The last n of the columns
    #[arg(long, value_name = "N", value_parser = positive, requires = "columns", allow_negative_numbers = true)]
    max_n: Option<u64>,
    /// The last k that table.csv lists of the rows
    #[arg(long, value_name = "K", value_parser = up_to::<10_000>, requires = "rows", allow_negative_numbers = true)]
    max_k: Option<u64>,
    /// Do only share I of N, counting from 0; `merge` puts the shares together
    #[arg(long, value_name = "I/N", allow_hyphen_values = true)]
    shard: Option<Shard>,
    #[command(flatten)]
    pub counting: CountingArgs,
}

impl WorkArgs {
    /// The piece that was given, or else the folder's, or else the knight.
    pub fn piece(&self, dir: Option<&Path>) -> Result<Piece> {
        let own = dir.map(Results::piece_in).transpose()?.flatten();
        if let (Some(own), Some(dir)) = (&own, dir) {
            self.counting.piece.require(own, dir.display())?;
        }
        Ok(self.counting.piece.given()?.or(own).unwrap_or_default())
    }

    pub fn request(&self, piece: &Piece) -> Result<Request> {
        let each = |range: &Option<RangeInclusive<u64>>| range.clone().into_iter().flatten();
        let mut selection = Selection {
            antidiagonals: self.antidiagonals.unwrap_or(0),
            totals: each(&self.totals).collect(),
            ..Selection::default()
        };
        for n in each(&self.rows) {
            selection.rows.insert(n, max_k(piece, n, self.max_k)?);
        }
        for k in each(&self.columns) {
            selection.columns.insert(k, column_cells(piece.board(k), self.max_n)?.len() as u64);
        }
        let CountingArgs { engine, double_check, ref machine, .. } = self.counting;
        Ok(Request { selection, engine, double_check, shard: self.shard, memory: machine.memory })
    }
}

impl Run {
    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let piece = self.work.piece(Some(&self.out))?;
        let request = self.work.request(&piece)?;
        let outcome = self.work.counting.machine.with_session(quiet, &piece, |session| {
            stop_on_signals(session)?;
            job::run(session, &self.out, &piece, &request)
        });
        let (results, jobs) = outcome.map_err(|error| match error.kind {
            Kind::Stopped => Error::new(
                Kind::Stopped,
                format!("{error}; the work is saved. To resume:\n  {}", command_line()),
            ),
            _ => error,
        })?;
        match request.shard {
            Some(shard) => out.line(format_args!(
                "shard {shard} of {} is done, in {}",
                plural(jobs, "job"),
                self.out.display()
            )),
            None => out.line(format_args!("{} done; {}", plural(jobs, "job"), summary(&results))),
        }
    }
}

fn stop_on_signals(session: &Session<'_>) -> Result<()> {
    let failed = |cause| Error::failed(format!("cannot catch signals: {cause}"));
    #[cfg(unix)]
    {
        signal_hook::flag::register(SIGUSR1, Arc::clone(&session.stop)).map_err(failed)?;
        // Caught, a limit on file size is an error from the write instead of the end of the process.
        signal_hook::flag::register(SIGXFSZ, Arc::default()).map_err(failed)?;
    }
    [SIGINT, SIGTERM].into_iter().try_for_each(|signal| {
        signal_hook::flag::register(signal, Arc::clone(&session.stop)).map(drop).map_err(failed)
    })
}

/// This process's command, quoted for a shell.
fn command_line() -> String {
    let quote = |word: std::ffi::OsString| {
        let word = word.to_string_lossy();
        let plain =
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=,:".contains(c));
        if plain { word.into_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    std::env::args_os().map(quote).collect::<Vec<_>>().join(" ")
}
