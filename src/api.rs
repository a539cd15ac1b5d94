//! The library's interface: counts in memory, through the same planner and scheduler as the command.

use num_bigint::{BigInt, BigUint};

use crate::board::{Board, Piece};
use crate::error::Error;
use crate::job::{Engine, Limits, Session};
use crate::store::Ledger;
use crate::table::{Boxes, Knowledge, Quadratic, Quantity, column_cells};

/// Counts the directed self-avoiding walks of one piece.
///
/// Each method blocks until it is done. It returns an error at once for a job that is past the
/// limits of the engine, would not fit in memory, or would take a core over a century.
#[derive(Clone, Debug, Default)]
pub struct Counter {
    piece: Piece,
    engine: Engine,
    threads: Option<usize>,
    memory: Option<u64>,
}

impl Counter {
    /// A counter that picks the cheapest engine and uses the whole machine.
    pub fn new(piece: Piece) -> Self {
        Self { piece, ..Self::default() }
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
        let cell = Quantity::Cell { n: positive(n)?, board };
        Ok(self.learn(&[cell])?.counted(cell))
    }

    /// The walks on `board` of 1, 2, 3, ... squares, up to `max_n` or the whole board.
    pub fn column(&self, board: Board, max_n: Option<u64>) -> Result<Vec<BigUint>, Error> {
        let cells = column_cells(board, max_n)?;
        let known = self.learn(&cells)?;
        Ok(cells.into_iter().map(|cell| known.counted(cell)).collect())
    }

    /// The walks of `n` squares on every board at once. A sliding piece has no such row.
    pub fn row(&self, n: u64) -> Result<Row, Error> {
        let boxes = self.learn(&[Quantity::Plane { n: positive(n)? }])?.rows()[&n].clone();
        Ok(Row { quadratic: Quadratic::new(&self.piece, n, &boxes), boxes })
    }

    fn learn(&self, wanted: &[Quantity]) -> Result<Knowledge, Error> {
        let session = Session::new(Limits::new(self.threads, self.memory), &|_| {})?;
        Ok(session.count(Ledger::new(&self.piece), wanted, self.engine, false)?.known().clone())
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
