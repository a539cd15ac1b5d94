//! Answers put together: which quantities they settle, and to what.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use num_bigint::BigUint;
use parking_lot::Mutex;

use super::{Answer, Boxes, Polynomial, Quantity, Row, Statistic, column_cells};
use crate::board::{Board, Problem};
use crate::graph::PossibleLengths;

/// A board with more moves is not made into a graph just to bound its walks, since that may not fit in memory.
const MOST_INSPECTED_MOVES: u128 = 1 << 22;

/// The values that are known of a problem. Each method gives `None` for one that is not.
#[derive(Clone, Debug)]
pub struct Knowledge {
    problem: Problem,
    rows: BTreeMap<u64, Boxes>,
    /// Cells and totals that were counted on their own board.
    counted: BTreeMap<Quantity, BigUint>,
    /// A table asks about each of its boards once for every row.
    possible_lengths: Arc<Mutex<HashMap<Board, PossibleLengths>>>,
}

impl Knowledge {
    pub(crate) fn new(problem: &Problem) -> Self {
        Self {
            problem: problem.clone(),
            rows: BTreeMap::new(),
            counted: BTreeMap::new(),
            possible_lengths: Arc::default(),
        }
    }

    /// What these answers alone give of the same problem.
    pub(crate) fn only<'a>(&self, answers: impl IntoIterator<Item = &'a Answer>) -> Self {
        let mut knowledge = Self {
            possible_lengths: Arc::clone(&self.possible_lengths),
            ..Self::new(&self.problem)
        };
        answers.into_iter().for_each(|answer| knowledge.learn(answer));
        knowledge
    }

    /// The same values, shown as a problem with the same directed walks shows them.
    pub(crate) fn shown_as(&self, problem: &Problem) -> Self {
        Self {
            problem: problem.clone(),
            ..self.clone()
        }
    }

    /// What the values count.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The value of any quantity, halved if a walk and its reverse count once.
    pub fn value(&self, quantity: Quantity) -> Option<BigUint> {
        quantity
            .board()
            .map_or(Ok(()), |board| self.problem.check_on(board))
            .ok()?;
        // A ledger takes no count that this would leave a remainder of.
        Some(self.get(quantity)? / self.problem.divisor(quantity.length()))
    }

    /// The walks of `n` squares on `board`.
    pub fn count(&self, n: u64, board: Board) -> Option<BigUint> {
        self.value(Quantity::Cell { n, board })
    }

    /// The walks through every square of `board`.
    pub fn tours(&self, board: Board) -> Option<BigUint> {
        self.value(Quantity::tours(&self.problem, board))
    }

    /// The walks on `board` of two or more squares.
    pub fn total(&self, board: Board) -> Option<BigUint> {
        self.value(Quantity::Total { board })
    }

    /// The walks on `board` of 1, 2, 3, ... squares, up to `max_n` or the whole board.
    pub fn column(&self, board: Board, max_n: Option<u64>) -> Option<Vec<BigUint>> {
        self.problem.check_on(board).ok()?;
        column_cells(&self.problem, board, max_n)
            .ok()?
            .into_iter()
            .map(|cell| self.value(cell))
            .collect()
    }

    /// The directed walks of `n` squares on every board at once.
    pub fn row(&self, n: u64) -> Option<Row> {
        let boxes = self.rows.get(&n).filter(|_| !self.problem.undirected)?.clone();
        Some(Row {
            polynomial: Polynomial::new(&self.problem.piece, n, &boxes),
            boxes,
        })
    }

    pub(crate) fn learn(&mut self, answer: &Answer) {
        match answer {
            Answer::Row { n, boxes } => drop(self.rows.insert(*n, boxes.clone())),
            _ => self.counted.extend(answer.values()),
        }
    }

    pub(crate) fn rows(&self) -> &BTreeMap<u64, Boxes> {
        &self.rows
    }

    pub(crate) fn possible_lengths(&self, board: Board) -> PossibleLengths {
        let find = || {
            let is_small = self.problem.most_moves(board) <= MOST_INSPECTED_MOVES;
            match is_small.then(|| self.problem.instance(board)) {
                Some(Ok(instance)) => instance.possible_lengths(),
                _ => PossibleLengths::up_to(u64::try_from(self.problem.squares(board)).unwrap_or(u64::MAX)),
            }
        };
        // There may be a million boards that are too large to look at.
        if !self.problem.is_listable(board) {
            return find();
        }
        *self.possible_lengths.lock().entry(board).or_insert_with(find)
    }

    /// Whether a quantity is zero because its board has no room for its walks.
    pub(crate) fn is_ruled_out(&self, quantity: Quantity) -> bool {
        match quantity {
            Quantity::Cell { n, board } => {
                u128::from(n) > self.problem.squares(board) || !self.possible_lengths(board).contains(n)
            }
            Quantity::Total { board } | Quantity::Pass { board, .. } => {
                self.possible_lengths(board).longest < 2
            }
            Quantity::Polygons { steps } => steps < Statistic::Polygons.first(),
            _ => false,
        }
    }

    /// The directed walks of a quantity, if the answers give them or there are plainly none.
    pub(crate) fn get(&self, quantity: Quantity) -> Option<BigUint> {
        if let Quantity::TotalUpTo { .. } = quantity {
            return quantity.parts().map(|cell| self.get(cell)).sum();
        }
        self.found(quantity)
            .or_else(|| self.is_ruled_out(quantity).then_some(BigUint::ZERO))
            .or_else(|| self.over_column(quantity))
    }

    /// Whether `get` gives a value, which is quicker to tell.
    pub(crate) fn has(&self, quantity: Quantity) -> bool {
        quantity.length().is_some_and(|n| self.rows.contains_key(&n)) || self.get(quantity).is_some()
    }

    /// The directed walks of a quantity that was planned for, once the plan's jobs are done.
    pub(crate) fn counted(&self, quantity: Quantity) -> BigUint {
        self.get(quantity)
            .expect("a plan covers every quantity that it is asked for")
    }

    /// The directed walks of a quantity, if one answer gives them.
    pub(crate) fn found(&self, quantity: Quantity) -> Option<BigUint> {
        self.counted
            .get(&quantity)
            .cloned()
            .or_else(|| self.rows.get(&quantity.length()?)?.get(quantity))
    }

    /// A total or a pass from the cells of its board, if all of them were counted.
    pub(crate) fn over_column(&self, quantity: Quantity) -> Option<BigUint> {
        let board = quantity.board()?;
        // This spares the bound for most boards.
        self.found(Quantity::Cell {
            n: PossibleLengths::ALWAYS_COUNTED,
            board,
        })?;
        let mut cells = self
            .possible_lengths(board)
            .of_total()
            .map(|n| Some((n, self.found(Quantity::Cell { n, board })?)));
        match quantity {
            Quantity::Total { .. } => cells.map(|cell| Some(cell?.1)).sum(),
            Quantity::Pass { prime, y, .. } => cells.try_fold(BigUint::ZERO, |sum, cell| {
                let (n, walks) = cell?;
                let unused = self.problem.squares(board) - u128::from(n);
                Some((sum + walks * BigUint::from(y).modpow(&unused.into(), &prime.into())) % prime)
            }),
            _ => None,
        }
    }
}
