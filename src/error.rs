//! The one error type: a message for a person, and a kind for a program.

use std::path::Path;

/// Why something could not be done. Its `Display` form is one line that names the cause. An option is named
/// in backquotes, as in `` `time_limit` ``, for each front end to spell in its own way.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub(crate) kind: ErrorKind,
    message: String,
}

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A check or the work failed.
    Failed,
    /// The request or a file is at fault.
    Input,
    /// The request makes sense, but is past a limit on size, time or memory.
    Limit,
    /// The work was stopped on purpose.
    Stopped,
    /// Nobody is reading the output any more.
    ClosedPipe,
}

/// The outcome of anything that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error of any kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }

    /// An error of the kind [`ErrorKind::Input`].
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// An error of the kind [`ErrorKind::Limit`].
    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// An error of the kind [`ErrorKind::Failed`].
    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The same error, after the place where it happened.
    #[must_use]
    pub fn at(self, place: impl std::fmt::Display) -> Self {
        Self::new(self.kind, format!("{place}: {}", self.message))
    }

    pub(crate) fn at_line(self, line: usize) -> Self {
        self.at(format_args!("line {line}"))
    }

    /// `needs` is what the message starts with, such as "row 30 needs".
    pub(crate) fn short_of_memory(needs: String, bytes: u64, limit: u64) -> Self {
        let [bytes, limit] = [bytes, limit].map(bytesize::ByteSize);
        Self::limit(format!(
            "{needs} about {bytes} of memory, and the limit is {limit}; give more `memory`"
        ))
    }

    pub(crate) fn reading(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::input(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::failed(format!("cannot write {}: {cause}", path.display()))
    }
}
