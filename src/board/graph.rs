//! The directed graph of a piece's moves on a finite set of squares.

use std::collections::VecDeque;
use std::ops::Index;

use rustc_hash::FxHashMap;

use super::{Board, Point, Problem};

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

impl Adjacency {
    /// The fewest steps from any of `sources` to each square; `u16::MAX` if there is no way.
    pub fn distances(&self, sources: &[Square]) -> Vec<u16> {
        let mut distances = vec![u16::MAX; self.starts.len() - 1];
        sources.iter().for_each(|&source| distances[usize::from(source)] = 0);
        let mut queue = VecDeque::from_iter(sources.iter().copied());
        while let Some(from) = queue.pop_front() {
            for &to in &self[from] {
                if distances[usize::from(to)] == u16::MAX {
                    distances[usize::from(to)] = distances[usize::from(from)] + 1;
                    queue.push_back(to);
                }
            }
        }
        distances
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

    /// `neighbours(point, 1)` is where the moves from a point lead, and with -1 where those to it
    /// come from. Any that are not among `points` are left out.
    pub fn new<I: Iterator<Item = Point>>(points: Vec<Point>, neighbours: impl Fn(Point, i32) -> I) -> Self {
        assert!(points.len() < usize::from(Square::MAX), "too many squares to number");
        let numbers: FxHashMap<_, _> = points.iter().copied().zip(0..).collect();
        let adjacency = |sign: i32| {
            let mut lists = Adjacency { starts: vec![0], neighbours: Vec::new() };
            for &from in &points {
                lists.neighbours.extend(neighbours(from, sign).filter_map(|to| numbers.get(&to)));
                lists.starts.push(lists.neighbours.len() as u32);
            }
            lists
        };
        let (successors, predecessors) = (adjacency(1), adjacency(-1));
        Self { points, numbers, successors, predecessors }
    }

    /// The squares are numbered row by row.
    pub fn of_board(problem: &Problem, board: Board) -> Self {
        let moves = problem.moves_on(board);
        Self::new(problem.points(board).collect(), |from, sign| {
            moves.iter().filter_map(move |&step| problem.square_at(board, from + step * sign))
        })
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

    /// Two colours for the squares such that every move changes the colour, if the graph is
    /// connected and has them.
    pub fn colours(&self) -> Option<Vec<bool>> {
        let distances = self.successors.distances(&[0]);
        let colours: Vec<_> = distances.iter().map(|distance| distance % 2 == 1).collect();
        let alternates = |from: Square| {
            self.successors[from].iter().all(|&to| colours[usize::from(to)] != colours[usize::from(from)])
        };
        (!distances.contains(&u16::MAX) && self.squares().all(alternates)).then_some(colours)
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
