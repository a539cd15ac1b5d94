//! [`Counter`], the way in to everything that counts.

mod by_start;
mod folders;
mod sequences;
mod single_walks;

use std::sync::Arc;
use std::time::{Duration, Instant};

use derive_where::derive_where;
use num_bigint::BigUint;

use crate::board::{Board, Piece, Problem};
use crate::engine::{Device, EngineChoice as Engine};
use crate::error::{Error, Result};
use crate::plan::Limits;
use crate::run::{Event, Options, Session, Stop};
use crate::table::{Knowledge, Quantity, Row, column_cells};
pub use sequences::Terms;

/// Counts the self-avoiding walks of one piece: all the directed ones, or those of a [`Problem`].
///
/// Each method blocks until it is done. It returns an error at once for a job that is past the
/// limits of the engine, would not fit in memory, or would take a core over a century.
#[derive(Clone, Default)]
#[derive_where(Debug)]
pub struct Counter {
    problem: Problem,
    #[derive_where(skip)]
    pub(crate) options: Options,
}

const PLANNED: &str = "a plan covers every quantity that it is asked for";

impl Counter {
    /// A counter that picks the cheapest engine and uses the whole machine.
    pub fn new(piece: Piece) -> Self {
        Self::of(piece.into())
    }

    /// The same, for walks with fixed ends, cycles, boards with holes or joined edges, or graphs.
    ///
    /// ```
    /// use chesswalk::{Board, Counter, Problem};
    ///
    /// let from_a_corner = Counter::of(Problem::default().start("a1".parse()?));
    /// assert_eq!(from_a_corner.tours(Board::new(5, 5)?)?.to_string(), "304");
    /// # Ok::<(), chesswalk::Error>(())
    /// ```
    pub fn of(problem: Problem) -> Self {
        Self {
            problem,
            ..Self::default()
        }
    }

    /// Uses only this engine.
    #[must_use]
    pub fn engine(mut self, engine: Engine) -> Self {
        self.options.engine = engine;
        self
    }

    /// Uses this many threads, and at least one.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = Some(threads.max(1));
        self
    }

    /// Keeps the peak memory within this many bytes.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.options.memory = Some(bytes);
        self
    }

    /// Counts on this device.
    #[must_use]
    pub fn device(mut self, device: Device) -> Self {
        self.options.device = device;
        self
    }

    /// Keeps the GPU's memory within this many bytes.
    #[must_use]
    pub fn device_memory(mut self, bytes: u64) -> Self {
        self.options.device_memory = Some(bytes);
        self
    }

    /// Whether to count everything again, by a route that shares no partial sum with the first.
    #[must_use]
    pub fn double_check(mut self, double_check: bool) -> Self {
        self.options.double_check = double_check;
        self
    }

    /// Stops the work this long from now.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.options.time_limit = Some((limit, Instant::now()));
        self
    }

    /// Refuses work that would take longer than this, unless it goes to a folder.
    #[must_use]
    pub fn longest_unsaved(mut self, longest: Duration) -> Self {
        self.options.longest_unsaved = Some(longest);
        self
    }

    /// Stops the work when this is requested.
    #[must_use]
    pub fn stop(mut self, stop: Stop) -> Self {
        self.options.stop = Some(stop);
        self
    }

    /// Tells this function of progress and warnings. It may be called from any thread.
    #[must_use]
    pub fn observer(mut self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.options.observer = Some(Arc::new(observer));
        self
    }

    /// What it counts.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The threads and memory that it uses.
    pub fn limits(&self) -> Limits {
        Limits::new(self.options.threads, self.options.memory)
    }

    fn session(&self) -> Result<Session> {
        Session::new(&self.problem, &self.options)
    }

    /// Counts any quantities, by the cheapest jobs for all of them together.
    pub fn values(&self, wanted: &[Quantity]) -> Result<Knowledge> {
        self.session()?.count(wanted)
    }

    fn value(&self, quantity: Quantity) -> Result<BigUint> {
        Ok(self.values(&[quantity])?.value(quantity).expect(PLANNED))
    }

    /// The walks of `n` squares on `board`, over all starts.
    pub fn count(&self, n: u64, board: Board) -> Result<BigUint> {
        self.value(Quantity::Cell { n, board })
    }

    /// The walks through every square of `board`.
    pub fn tours(&self, board: Board) -> Result<BigUint> {
        self.problem.check_on(board)?;
        self.value(Quantity::tours(&self.problem, board))
    }

    /// The walks on `board` of two or more squares.
    pub fn total(&self, board: Board) -> Result<BigUint> {
        self.value(Quantity::Total { board })
    }

    /// The walks on `board` of 1, 2, 3, ... squares, up to `max_n` or the whole board.
    pub fn column(&self, board: Board, max_n: Option<u64>) -> Result<Vec<BigUint>> {
        self.problem.check_on(board)?;
        let cells = column_cells(&self.problem, board, max_n)?;
        Ok(self.values(&cells)?.column(board, max_n).expect(PLANNED))
    }

    /// The walks of `n` squares on every board at once. Only a leaper's walks with free ends on
    /// a plain board have such a row, and it is of the directed ones.
    pub fn row(&self, n: u64) -> Result<Row> {
        if self.problem.undirected {
            return Err(Error::input("a row is of directed walks"));
        }
        Ok(self.values(&[Quantity::Row { n }])?.row(n).expect(PLANNED))
    }
}
