//! Answers put together: which quantities they settle, and to what.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use num_bigint::BigUint;

use super::{Answer, Boxes, Quantity};
use crate::board::{Board, Graph, Piece};

/// A proved bound on the number of squares in a walk on `board`.
pub(crate) fn longest_walk(piece: &Piece, board: Board) -> u64 {
    // A table asks about each of its boards once for every row.
    thread_local!(static BOUNDS: RefCell<HashMap<(Piece, Board), u64>> = RefCell::default());
    if board.squares() > Graph::MAX_BOARD {
        return u64::try_from(board.squares()).unwrap_or(u64::MAX);
    }
    let bound = || Graph::of_board(piece, board).largest_component() as u64;
    BOUNDS.with_borrow_mut(|bounds| *bounds.entry((piece.clone(), board)).or_insert_with(bound))
}

#[derive(Clone, Debug)]
pub(crate) struct Knowledge {
    piece: Piece,
    rows: BTreeMap<u64, Boxes>,
    /// Cells and totals that were counted on their own board.
    counted: BTreeMap<Quantity, BigUint>,
}

impl Knowledge {
    pub fn new(piece: &Piece) -> Self {
        Self { piece: piece.clone(), rows: BTreeMap::new(), counted: BTreeMap::new() }
    }

    pub fn of<'a>(piece: &Piece, answers: impl IntoIterator<Item = &'a Answer>) -> Self {
        let mut knowledge = Self::new(piece);
        answers.into_iter().for_each(|answer| knowledge.learn(answer));
        knowledge
    }

    pub fn piece(&self) -> &Piece {
        &self.piece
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
                || n > longest_walk(&self.piece, board))
            .then_some(BigUint::ZERO),
            Quantity::Total { board } => self.column_sum(board),
            _ => None,
        })
    }

    /// The value of a quantity that was planned for, once the plan's jobs are done.
    pub fn counted(&self, quantity: Quantity) -> BigUint {
        self.get(quantity).expect("a plan covers every quantity that it is asked for")
    }

    /// The value of a quantity, if one answer gives it.
    pub fn found(&self, quantity: Quantity) -> Option<BigUint> {
        self.counted.get(&quantity).cloned().or_else(|| self.rows.get(&quantity.length()?)?.get(quantity))
    }

    /// The total on a board from its cells, if all of them are known.
    pub fn column_sum(&self, board: Board) -> Option<BigUint> {
        (2..=longest_walk(&self.piece, board)).map(|n| self.found(Quantity::Cell { n, board })).sum()
    }
}
