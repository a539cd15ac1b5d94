//! The directed graph of a piece's moves on a finite set of squares.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::{Board, Piece, Point};

/// A square's number in a [`Graph`].
pub(crate) type Square = u16;

/// A list of neighbours for each square.
#[derive(Debug)]
pub(crate) struct Adjacency {
    starts: Vec<u32>,
    neighbours: Vec<Square>,
}

impl Index<Square> for Adjacency {
    type Output = [Square];

    #[inline(always)]
    fn index(&self, square: Square) -> &[Square] {
        let at = usize::from(square);
        &self.neighbours[self.starts[at] as usize..self.starts[at + 1] as usize]
    }
}

#[derive(Debug)]
pub(crate) struct Graph {
    points: Vec<Point>,
    numbers: FxHashMap<Point, Square>,
    /// Where each square's moves lead.
    pub successors: Adjacency,
    /// Where the moves to each square come from.
    pub predecessors: Adjacency,
}

impl Graph {
    /// The largest board whose squares the engines list one by one.
    pub const MAX_BOARD: u128 = 4096;

    pub fn new(points: Vec<Point>, moves: &[Point]) -> Self {
        assert!(points.len() < usize::from(Square::MAX), "too many squares to number");
        let numbers: FxHashMap<_, _> = points.iter().copied().zip(0..).collect();
        let adjacency = |sign: i32| {
            let mut lists = Adjacency { starts: vec![0], neighbours: Vec::new() };
            for &from in &points {
                let landings = moves.iter().filter_map(|&step| numbers.get(&(from + step * sign)));
                lists.neighbours.extend(landings);
                lists.starts.push(lists.neighbours.len() as u32);
            }
            lists
        };
        let (successors, predecessors) = (adjacency(1), adjacency(-1));
        Self { points, numbers, successors, predecessors }
    }

    /// The squares are numbered row by row.
    pub fn of_board(piece: &Piece, board: Board) -> Self {
        Self::new(board.points().collect(), &piece.moves_on(board))
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn squares(&self) -> std::ops::Range<Square> {
        0..self.points.len() as Square
    }

    #[inline(always)]
    pub fn point(&self, square: Square) -> Point {
        self.points[usize::from(square)]
    }

    pub fn square_at(&self, point: Point) -> Option<Square> {
        self.numbers.get(&point).copied()
    }

    /// The size of the largest connected part, whatever the direction of the moves. No walk is
    /// longer.
    pub fn largest_component(&self) -> usize {
        let mut seen = vec![false; self.len()];
        let mut flood = |start| {
            let (mut stack, mut size) = (vec![start], 0);
            while let Some(square) = stack.pop() {
                if !std::mem::replace(&mut seen[usize::from(square)], true) {
                    size += 1;
                    stack.extend(self.successors[square].iter().chain(&self.predecessors[square]));
                }
            }
            size
        };
        self.squares().map(&mut flood).max().unwrap_or(0)
    }
}
