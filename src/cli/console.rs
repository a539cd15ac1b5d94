//! Standard output for results and standard error for messages. Neither panics when it is closed.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};

use crate::error::{Error, Kind, Result};

pub(super) struct Output(BufWriter<Stdout>);

fn failure(cause: io::Error) -> Error {
    let kind = if cause.kind() == ErrorKind::BrokenPipe { Kind::ClosedPipe } else { Kind::Failed };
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
    pub fn columns<const N: usize>(
        &mut self,
        rows: &[[String; N]],
        numeric: std::ops::Range<usize>,
    ) -> Result<()> {
        let widths: [usize; N] =
            std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
        for row in rows {
            let pad = |(at, (cell, width)): (usize, (&String, usize))| {
                if numeric.contains(&at) { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
            };
            self.line(row.iter().zip(widths).enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.0.flush().map_err(failure)
    }
}

/// A message that cannot be shown is no reason to stop a night's work.
pub(super) fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// "1 row", "2 rows".
pub(super) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
