//! A directed graph. Each square has a number, and a point that labels it and hints at where it lies.

use std::collections::VecDeque;
use std::ops::Index;

use rustc_hash::FxHashMap;

use super::Point;

/// A square's number in a [`Graph`].
pub(crate) type Square = u16;

/// The distance to a square that no walk reaches.
pub(crate) const UNREACHABLE: u16 = u16::MAX;

/// A list of neighbours for each square.
#[derive(Clone, Debug)]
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
    /// The fewest steps from any of `sources` to each square; or [`UNREACHABLE`].
    pub fn distances(&self, sources: &[Square]) -> Vec<u16> {
        let mut distances = vec![UNREACHABLE; self.starts.len() - 1];
        sources
            .iter()
            .for_each(|&source| distances[usize::from(source)] = 0);
        let mut queue = VecDeque::from_iter(sources.iter().copied());
        while let Some(from) = queue.pop_front() {
            for &to in &self[from] {
                if distances[usize::from(to)] == UNREACHABLE {
                    distances[usize::from(to)] = distances[usize::from(from)] + 1;
                    queue.push_back(to);
                }
            }
        }
        distances
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    points: Vec<Point>,
    numbers: FxHashMap<Point, Square>,
    /// Where each square's moves lead.
    pub successors: Adjacency,
    /// Where the moves to each square come from.
    pub predecessors: Adjacency,
}

impl Graph {
    /// `neighbours(point, 1)` is where the moves from a point lead, and with -1 where those to it
    /// come from. Any that are not among `points` are left out.
    pub fn new<I: Iterator<Item = Point>>(points: Vec<Point>, neighbours: impl Fn(Point, i32) -> I) -> Self {
        assert!(
            points.len() < usize::from(Square::MAX),
            "too many squares to number"
        );
        let numbers: FxHashMap<_, _> = points.iter().copied().zip(0..).collect();
        let adjacency = |sign: i32| {
            let mut lists = Adjacency {
                starts: vec![0],
                neighbours: Vec::new(),
            };
            for &from in &points {
                lists
                    .neighbours
                    .extend(neighbours(from, sign).filter_map(|to| numbers.get(&to)));
                lists.starts.push(lists.neighbours.len() as u32);
            }
            lists
        };
        let successors = adjacency(1);
        let predecessors = adjacency(-1);
        Self {
            points,
            numbers,
            successors,
            predecessors,
        }
    }

    /// The same squares, with every move turned round.
    pub fn reversed(&self) -> Self {
        let mut reversed = self.clone();
        std::mem::swap(&mut reversed.successors, &mut reversed.predecessors);
        reversed
    }

    /// The graph on some of its squares, which keep their points.
    pub fn restricted(&self, squares: &[Square]) -> Self {
        let points = squares.iter().map(|&square| self.point(square)).collect();
        Self::new(points, |from, sign| self.neighbours(from, sign))
    }

    /// Where the moves from a point lead or, if `sign` is -1, where those to it come from.
    pub fn neighbours(&self, from: Point, sign: i32) -> impl Iterator<Item = Point> {
        let lists = if sign < 0 {
            &self.predecessors
        } else {
            &self.successors
        };
        lists[self.numbers[&from]].iter().map(|&to| self.point(to))
    }

    /// The number of moves, from all the squares together.
    pub fn moves(&self) -> usize {
        self.successors.neighbours.len()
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
            self.successors[from]
                .iter()
                .all(|&to| colours[usize::from(to)] != colours[usize::from(from)])
        };
        (!distances.contains(&UNREACHABLE) && self.squares().all(alternates)).then_some(colours)
    }
}
