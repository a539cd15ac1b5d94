//! The native half of the Python package. It takes a call as the command's options, does it on a thread of its
//! own, and gives the result as JSON.

use std::ffi::OsString;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use chesswalk::cli::call::{Held, answer, describe_seconds};
use chesswalk::cli::{self, allocator};
use chesswalk::{Error, ErrorKind, Event, Limits, NamedGraph, Stop};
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

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A graph as `_graphs.Vertices` holds it.
#[derive(FromPyObject)]
struct Graph {
    names: Vec<String>,
    edges: Vec<[usize; 2]>,
    directed: bool,
    start: Option<String>,
    end: Option<String>,
}

impl Graph {
    fn named(self) -> chesswalk::Result<NamedGraph> {
        let graph = NamedGraph::new(self.names, self.edges, self.directed)?;
        let graph = self
            .start
            .iter()
            .try_fold(graph, |graph, start| graph.start(start))?;
        self.end.iter().try_fold(graph, |graph, end| graph.end(end))
    }
}

enum Message {
    Progress(f64, f64),
    Warning(String),
    Done(chesswalk::Result<String>),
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
                return outcome.map_err(|error| exception(&error));
            }
            Ok(Message::Progress(fraction, seconds_left)) => {
                drop(progress.call1((fraction, describe_seconds(seconds_left)))?)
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
    arguments: Vec<String>,
    graphs: Vec<Graph>,
    drawing: Option<String>,
    progress: &Bound<'_, PyAny>,
    warn: &Bound<'_, PyAny>,
) -> PyResult<String> {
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
    let work = move || {
        let graphs = graphs
            .into_iter()
            .map(Graph::named)
            .collect::<chesswalk::Result<_>>()?;
        Ok(answer(&arguments, Held { graphs, drawing }, own_stop, observer)?.to_string())
    };
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            let outcome = work();
            allocator::hand_back();
            drop(sender.send(Message::Done(outcome)));
        })?;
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
    allocator::prepare(Limits::new(None, None).memory);
    module.add("LimitError", module.py().get_type::<LimitError>())?;
    module.add("Stopped", module.py().get_type::<Stopped>())?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(call, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)
}
