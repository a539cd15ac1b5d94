//! Answers put together: which quantities they settle, and to what.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use num_bigint::BigUint;

use super::{Answer, Boxes, Quantity};
use crate::board::{Board, Graph, Piece, Problem};

/// A proved bound on the number of squares in a walk on `board`.
pub(crate) fn longest_walk(problem: &Problem, board: Board) -> u64 {
    // A table asks about each of its boards once for every row.
    thread_local!(static BOUNDS: RefCell<HashMap<(Problem, Board), u64>> = RefCell::default());
    if board.squares() > Graph::MAX_BOARD {
        return u64::try_from(board.squares()).unwrap_or(u64::MAX);
    }
    let bound = || Graph::of_board(problem, board).largest_component() as u64;
    BOUNDS.with_borrow_mut(|bounds| *bounds.entry((problem.clone(), board)).or_insert_with(bound))
}

#[derive(Clone, Debug)]
pub(crate) struct Knowledge {
    problem: Problem,
    rows: BTreeMap<u64, Boxes>,
    /// Cells and totals that were counted on their own board.
    counted: BTreeMap<Quantity, BigUint>,
}

impl Knowledge {
    pub fn new(problem: &Problem) -> Self {
        Self { problem: problem.clone(), rows: BTreeMap::new(), counted: BTreeMap::new() }
    }

    pub fn of<'a>(problem: &Problem, answers: impl IntoIterator<Item = &'a Answer>) -> Self {
        let mut knowledge = Self::new(problem);
        answers.into_iter().for_each(|answer| knowledge.learn(answer));
        knowledge
    }

    pub fn piece(&self) -> &Piece {
        &self.problem.piece
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    pub fn learn(&mut self, answer: &Answer) {
        match answer {
            Answer::Row { n, boxes } => drop(self.rows.insert(*n, boxes.clone())),
            _ => self.counted.extend(answer.values()),
        }
    }

    pub fn rows(&self) -> &BTreeMap<u64, Boxes> {
        &self.rows
    }

    /// The value of a quantity, if the answers give it or there is plainly no such walk.
    pub fn get(&self, quantity: Quantity) -> Option<BigUint> {
        self.found(quantity).or_else(|| match quantity {
            Quantity::Cell { n, board } => (u128::from(n) > board.squares()
                || n > longest_walk(&self.problem, board))
            .then_some(BigUint::ZERO),
            _ => self.over_column(quantity),
        })
    }

    /// Whether `get` gives a value, which is quicker to tell.
    pub fn has(&self, quantity: Quantity) -> bool {
        quantity.length().is_some_and(|n| self.rows.contains_key(&n)) || self.get(quantity).is_some()
    }

    /// The value of a quantity that was planned for, once the plan's jobs are done.
    pub fn counted(&self, quantity: Quantity) -> BigUint {
        self.get(quantity).expect("a plan covers every quantity that it is asked for")
    }

    /// The same as people see it: halved if a walk and its reverse count once.
    pub fn shown(&self, quantity: Quantity) -> BigUint {
        self.counted(quantity) / self.problem.divisor(quantity.length())
    }

    /// The value of a quantity, if one answer gives it.
    pub fn found(&self, quantity: Quantity) -> Option<BigUint> {
        self.counted.get(&quantity).cloned().or_else(|| self.rows.get(&quantity.length()?)?.get(quantity))
    }

    /// A total or a pass from the cells of its board, if all of them are known.
    pub fn over_column(&self, quantity: Quantity) -> Option<BigUint> {
        let board = quantity.board()?;
        let mut cells = (2..=longest_walk(&self.problem, board))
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
