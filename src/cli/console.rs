//! Standard output for results and standard error for messages. Neither panics when it is closed.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use chesswalk::{Error, ErrorKind, Result};

/// Whether only warnings and errors are told. It is so for the calls of the Python package.
static IS_QUIET: AtomicBool = AtomicBool::new(true);

pub(super) struct Output(BufWriter<Stdout>);

fn failure(cause: io::Error) -> Error {
    let kind = if cause.kind() == io::ErrorKind::BrokenPipe {
        ErrorKind::ClosedPipe
    } else {
        ErrorKind::Failed
    };
    Error::new(kind, format!("cannot write to standard output: {cause}"))
}

impl Output {
    pub fn new() -> Self {
        Self(BufWriter::new(io::stdout()))
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.write_all(bytes).map_err(failure)
    }

    pub fn line(&mut self, line: impl Display) -> Result<()> {
        writeln!(self.0, "{line}").map_err(failure)
    }

    pub fn json(&mut self, value: &serde_json::Value) -> Result<()> {
        self.line(format_args!("{value:#}"))
    }

    /// Rows of cells in aligned columns. Those in `numeric` are aligned on the right.
    pub fn columns<Row: AsRef<[String]>>(
        &mut self,
        rows: &[Row],
        numeric: std::ops::Range<usize>,
    ) -> Result<()> {
        let rows = || rows.iter().map(Row::as_ref);
        let width = |at: usize| rows().map(|row| row[at].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows().next().map_or(0, <[_]>::len)).map(width).collect();
        for row in rows() {
            let pad = |(at, (cell, width)): (usize, (&String, usize))| {
                if numeric.contains(&at) {
                    format!("{cell:>width$}")
                } else {
                    format!("{cell:<width$}")
                }
            };
            self.line(
                row.iter()
                    .zip(widths.iter().copied())
                    .enumerate()
                    .map(pad)
                    .collect::<Vec<_>>()
                    .join("  ")
                    .trim_end(),
            )?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.0.flush().map_err(failure)
    }
}

/// A message that cannot be shown is no reason to stop a night's work.
pub(super) fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{}", with_flags(message));
}

pub(super) fn set_quiet(is_quiet: bool) {
    IS_QUIET.store(is_quiet, Relaxed);
}

pub(super) fn is_quiet() -> bool {
    IS_QUIET.load(Relaxed)
}

/// Tells what is neither a warning nor an error.
pub(super) fn inform(message: &str) {
    if !is_quiet() {
        tell(message);
    }
}

/// The library's message, with the options and calls that it names in backquotes spelled as a shell takes them.
pub(super) fn with_flags(message: &str) -> String {
    if !message.contains('`') {
        return message.into();
    }
    let mut message = message
        .replace("`run(resume=True, out=", "`chesswalk run --resume --out ")
        .replace(")`", "`");
    for command in super::definition().get_subcommands() {
        for flag in command.get_arguments().filter_map(clap::Arg::get_long) {
            message = message.replace(&format!("`{}`", flag.replace('-', "_")), &format!("--{flag}"));
        }
    }
    message
        .replace("`run`", "`chesswalk run`")
        .replace("`estimate`", "`chesswalk estimate`")
}

/// Tells of an error, and returns the exit code.
pub(super) fn report(outcome: Result<()>) -> u8 {
    let Err(error) = outcome else { return 0 };
    let (label, code) = match error.kind() {
        ErrorKind::ClosedPipe => return 0,
        ErrorKind::Stopped => ("", 3),
        ErrorKind::Input | ErrorKind::Limit => ("error: ", 2),
        _ => ("error: ", 1),
    };
    tell(&format!("{label}{error}"));
    code
}
