//! The native half of the Python package. It takes a call as JSON, does it on a thread of its own through
//! the library's public API, and gives the result as JSON.

mod calls;
/// The command's own source, so that the wheel has the command too.
#[path = "../../src/bin/chesswalk/cli/mod.rs"]
mod cli;
mod options;

use std::ffi::OsString;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use chesswalk::{Error, ErrorKind, Event, Limits, Stop};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    chesswalk,
    LimitError,
    PyRuntimeError,
    "A job is past a limit on size, time or memory."
);
pyo3::create_exception!(
    chesswalk,
    Stopped,
    PyRuntimeError,
    "The time limit came first. A run has saved its work."
);

/// How often signals are looked for, and how long interrupted work may take to save what it has.
const POLL: Duration = Duration::from_millis(50);
const GRACE: Duration = Duration::from_millis(600);
/// Listing recurses once for each square of a walk.
const STACK_BYTES: usize = 32 << 20;

enum Message {
    Progress(f64, f64),
    Warning(String),
    Done(chesswalk::Result<serde_json::Value>),
}

fn exception(error: &Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Input => PyValueError::new_err(message),
        ErrorKind::Limit => LimitError::new_err(message),
        ErrorKind::Stopped => Stopped::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

/// Passes the work's messages on until it is done, holding the interpreter's lock only between them.
fn attend(
    python: Python<'_>,
    messages: &mut Receiver<Message>,
    progress: &Bound<'_, PyAny>,
    warn: &Bound<'_, PyAny>,
) -> PyResult<String> {
    loop {
        let receiver = &mut *messages;
        match python.detach(move || receiver.recv_timeout(POLL)) {
            Ok(Message::Done(outcome)) => {
                return outcome
                    .map(|value| value.to_string())
                    .map_err(|error| exception(&error));
            }
            Ok(Message::Progress(fraction, seconds_left)) => {
                drop(progress.call1((fraction, chesswalk::words::describe_seconds(seconds_left)))?)
            }
            Ok(Message::Warning(warning)) => drop(warn.call1((warning,))?),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the count ended with an internal error"));
            }
        }
        python.check_signals()?;
    }
}

#[pyfunction]
fn call(
    python: Python<'_>,
    request: &str,
    progress: &Bound<'_, PyAny>,
    warn: &Bound<'_, PyAny>,
) -> PyResult<String> {
    let request: calls::Request =
        serde_json::from_str(request).map_err(|cause| PyValueError::new_err(cause.to_string()))?;
    let stop = Stop::default();
    let (sender, mut messages) = mpsc::channel();
    let reporter = sender.clone();
    // Sending fails only once the caller has been interrupted, and no longer listens.
    let observer = move |event: Event<'_>| match event {
        Event::Progress {
            fraction,
            seconds_left,
        } => drop(reporter.send(Message::Progress(fraction, seconds_left))),
        Event::Warning(warning) => drop(reporter.send(Message::Warning(warning.into()))),
        _ => {}
    };
    let own_stop = stop.clone();
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || drop(sender.send(Message::Done(request.answer(own_stop, observer)))))?;
    attend(python, &mut messages, progress, warn).inspect_err(|_| {
        stop.request();
        let deadline = std::time::Instant::now() + GRACE;
        python.detach(move || {
            while messages
                .recv_timeout(deadline.saturating_duration_since(std::time::Instant::now()))
                .is_ok()
            {}
        });
    })
}

#[pyfunction]
fn command(python: Python<'_>, arguments: Vec<OsString>) -> u8 {
    python.detach(|| cli::main(arguments.into_iter()))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    cli::allocator::prepare(Limits::new(None, None).memory);
    module.add("LimitError", module.py().get_type::<LimitError>())?;
    module.add("Stopped", module.py().get_type::<Stopped>())?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(call, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)
}
