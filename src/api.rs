//! The library's interface: counts in memory, through the same planner and scheduler as the command.

use std::path::Path;

use num_bigint::{BigInt, BigUint};

use crate::board::{Board, Piece, Problem};
use crate::error::Error;
use crate::job::{Engine, Limits, Session};
use crate::store::Folder;
use crate::table::{Boxes, Knowledge, Quadratic, Quantity, column_cells};

/// Counts the self-avoiding walks of one piece: all the directed ones, or those of a [`Problem`].
///
/// Each method blocks until it is done. It returns an error at once for a job that is past the
/// limits of the engine, would not fit in memory, or would take a core over a century.
#[derive(Clone, Debug, Default)]
pub struct Counter {
    problem: Problem,
    engine: Engine,
    threads: Option<usize>,
    memory: Option<u64>,
}

impl Counter {
    /// A counter that picks the cheapest engine and uses the whole machine.
    pub fn new(piece: Piece) -> Self {
        Self::of(piece.into())
    }

    /// The same, for walks with fixed ends, cycles, or boards with holes or joined edges.
    ///
    /// ```
    /// use chesswalk::{Board, Counter, Problem};
    ///
    /// let from_a_corner = Counter::of(Problem::default().start("a1".parse()?));
    /// assert_eq!(from_a_corner.tours(Board::new(5, 5)?)?.to_string(), "304");
    /// # Ok::<(), chesswalk::Error>(())
    /// ```
    pub fn of(problem: Problem) -> Self {
        Self { problem, ..Self::default() }
    }

    /// Uses only this engine.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Uses this many threads, and at least one.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Keeps the predicted peak memory within this many bytes.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// The walks of `n` squares on `board`, over all starts.
    pub fn count(&self, n: u64, board: Board) -> Result<BigUint, Error> {
        self.value(Quantity::Cell { n: positive(n)?, board })
    }

    /// The walks through every square of `board`.
    pub fn tours(&self, board: Board) -> Result<BigUint, Error> {
        self.problem.check_on(board)?;
        self.value(Quantity::tours(&self.problem, board))
    }

    /// The walks on `board` of two or more squares.
    pub fn total(&self, board: Board) -> Result<BigUint, Error> {
        self.value(Quantity::Total { board })
    }

    fn value(&self, quantity: Quantity) -> Result<BigUint, Error> {
        Ok(self.learn(&[quantity])?.shown(quantity))
    }

    /// The walks on `board` of 1, 2, 3, ... squares, up to `max_n` or the whole board.
    pub fn column(&self, board: Board, max_n: Option<u64>) -> Result<Vec<BigUint>, Error> {
        let cells = column_cells(&self.problem, board, max_n)?;
        let known = self.learn(&cells)?;
        Ok(cells.into_iter().map(|cell| known.shown(cell)).collect())
    }

    /// The walks of `n` squares on every board at once. Only a leaper's walks with free ends on
    /// a plain board have such a row, and it is of the directed ones.
    pub fn row(&self, n: u64) -> Result<Row, Error> {
        if self.problem.undirected {
            return Err(Error::input("a row is of directed walks"));
        }
        Ok(Row::of(&self.learn(&[Quantity::Plane { n: positive(n)? }])?, n)
            .expect("the row was just counted"))
    }

    fn learn(&self, wanted: &[Quantity]) -> Result<Knowledge, Error> {
        let session = Session::new(Limits::new(self.threads, self.memory), &|_| {})?;
        Ok(session.count(&self.problem, wanted, self.engine, false)?.known().clone())
    }
}

fn positive(n: u64) -> Result<u64, Error> {
    if n == 0 { Err(Error::input("a walk has at least one square")) } else { Ok(n) }
}

/// The walks of one length on every board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    boxes: Boxes,
    quadratic: Quadratic,
}

impl Row {
    fn of(known: &Knowledge, n: u64) -> Option<Self> {
        let boxes = known.rows().get(&n)?.clone();
        Some(Self { quadratic: Quadratic::new(known.piece(), n, &boxes), boxes })
    }

    /// The walks on `board`, over all starts.
    pub fn on(&self, board: Board) -> BigUint {
        self.boxes.on(board)
    }

    /// The walks from one square of the endless board.
    pub fn plane(&self) -> BigUint {
        self.boxes.plane()
    }

    /// `([a, b, c], from_k)` such that T(n,k) = a k² + b k + c for every k from `from_k` on. The
    /// board's side is k + 2 for the knight and k for every other piece, as in the OEIS.
    pub fn quadratic(&self) -> ([BigInt; 3], u64) {
        let Quadratic { a, b, c, from_k } = self.quadratic.clone();
        ([a, b, c], from_k)
    }
}

/// The stored values of a results folder. Each is `None` unless the folder gives it.
pub struct ResultsFolder(Folder);

impl ResultsFolder {
    /// Reads a folder that `chesswalk run` wrote, in any release so far. It is not changed.
    ///
    /// # Errors
    /// If it is not one, or is damaged, or holds values that disagree.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, Error> {
        Folder::read_sound(dir.as_ref()).map(Self)
    }

    /// What its values count.
    pub fn problem(&self) -> &Problem {
        self.0.problem()
    }

    /// As [`Counter::count`].
    pub fn count(&self, n: u64, board: Board) -> Option<BigUint> {
        self.value(Quantity::Cell { n, board })
    }

    /// As [`Counter::tours`].
    pub fn tours(&self, board: Board) -> Option<BigUint> {
        self.problem().check_on(board).ok().and_then(|()| self.value(Quantity::tours(self.problem(), board)))
    }

    /// As [`Counter::total`].
    pub fn total(&self, board: Board) -> Option<BigUint> {
        self.value(Quantity::Total { board })
    }

    /// As [`Counter::column`].
    pub fn column(&self, board: Board, max_n: Option<u64>) -> Option<Vec<BigUint>> {
        self.problem().check_on(board).ok()?;
        column_cells(self.problem(), board, max_n).ok()?.into_iter().map(|cell| self.value(cell)).collect()
    }

    /// As [`Counter::row`].
    pub fn row(&self, n: u64) -> Option<Row> {
        Row::of(self.0.ledger.known(), n).filter(|_| !self.problem().undirected)
    }

    fn value(&self, quantity: Quantity) -> Option<BigUint> {
        let known = self.0.ledger.known();
        self.problem().check_on(quantity.board()?).ok()?;
        known.has(quantity).then(|| known.shown(quantity))
    }
}
