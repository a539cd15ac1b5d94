//! The one error type: a message for a person, and a kind that decides the exit code.

use std::io::Write;
use std::path::Path;

/// Why something could not be done. Its `Display` form is one line that names the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub(crate) kind: Kind,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A check or the work failed.
    Failed = 1,
    /// The request or a file is at fault.
    Input = 2,
    /// The work was stopped on purpose.
    Stopped = 3,
    /// Nobody is reading the output any more.
    ClosedPipe = 0,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(Kind::Input, message)
    }

    pub(crate) fn failed(message: impl Into<String>) -> Self {
        Self::new(Kind::Failed, message)
    }

    pub(crate) fn reading(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::input(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::failed(format!("cannot write {}: {cause}", path.display()))
    }

    /// The same error, after the place where it happened.
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Self {
        Self::new(self.kind, format!("{place}: {}", self.message))
    }

    pub(crate) fn at_line(self, line: usize) -> Self {
        self.at(format_args!("line {line}"))
    }
}

/// Tells the person something, though the work goes on. A message that cannot be shown is no reason to
/// stop a night's work.
pub(crate) fn warn(message: &str) {
    let _ = writeln!(std::io::stderr(), "warning: {message}");
}

/// A word as a shell must be given it, for a command that a message suggests.
pub(crate) fn shell_word(word: &str) -> String {
    let plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=,:+".contains(c));
    if plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
