//! A directed graph. Each square has a number, and a point that labels it and hints at where it lies.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Index;

use num_traits::{AsPrimitive, PrimInt};
use rustc_hash::FxHashMap;

use super::Point;

/// A square's number in a [`Graph`].
pub(crate) type Square = u16;

/// The distance to a square that no walk reaches.
pub(crate) const UNREACHABLE: u16 = u16::MAX;

/// A list of neighbours for each square, where `S` numbers the squares.
#[derive(Clone, Debug)]
pub(crate) struct Adjacency<S = Square> {
    starts: Vec<u32>,
    neighbours: Vec<S>,
}

impl<S: AsPrimitive<usize>> Index<S> for Adjacency<S> {
    type Output = [S];

    #[inline(always)]
    fn index(&self, square: S) -> &[S] {
        let at: usize = square.as_();
        &self.neighbours[self.starts[at] as usize..self.starts[at + 1] as usize]
    }
}

/// From each square's list in turn.
impl<S, L: IntoIterator<Item = S>> FromIterator<L> for Adjacency<S> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }
}

impl<S> Default for Adjacency<S> {
    fn default() -> Self {
        Self {
            starts: vec![0],
            neighbours: Vec::new(),
        }
    }
}

impl<S> Adjacency<S> {
    /// Adds the list of the next square.
    pub fn push(&mut self, list: impl IntoIterator<Item = S>) {
        self.neighbours.extend(list);
        let end = self.neighbours.len().try_into();
        self.starts.push(end.expect("memory allows no more moves"));
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }
}

impl<S: PrimInt + AsPrimitive<usize>> Adjacency<S> {
    /// The number of moves, from all the squares together.
    pub fn moves(&self) -> usize {
        self.neighbours.len()
    }

    /// For each of so many squares, those whose lists have it, in order.
    pub fn transposed(&self, squares: usize) -> Self {
        let mut starts = vec![0; squares + 1];
        self.neighbours.iter().for_each(|to| starts[to.as_() + 1] += 1);
        (0..squares).for_each(|at| starts[at + 1] += starts[at]);
        let mut filled = starts.clone();
        let mut neighbours = vec![S::zero(); self.moves()];
        for from in (0..self.len()).map_while(S::from) {
            for to in &self[from] {
                neighbours[filled[to.as_()] as usize] = from;
                filled[to.as_()] += 1;
            }
        }
        Self { starts, neighbours }
    }

    /// The fewest steps from any of `sources` to each square; or the greatest `S`, which is [`UNREACHABLE`].
    pub fn distances(&self, sources: &[S]) -> Vec<S> {
        self.distances_where(sources, |_, _| true)
    }

    /// Only by landing where `may_land` allows a square, from one at the given distance.
    pub fn distances_where(&self, sources: &[S], may_land: impl Fn(S, S) -> bool) -> Vec<S> {
        let mut distances = vec![S::max_value(); self.len()];
        sources
            .iter()
            .for_each(|source| distances[source.as_()] = S::zero());
        let mut queue = VecDeque::from_iter(sources.iter().copied());
        while let Some(from) = queue.pop_front() {
            for &to in &self[from] {
                if distances[to.as_()] == S::max_value() && may_land(to, distances[from.as_()]) {
                    distances[to.as_()] = distances[from.as_()] + S::one();
                    queue.push_back(to);
                }
            }
        }
        distances
    }

    /// Two colours for the squares such that every move changes the colour, if all can be reached from the first
    /// and there are such colours.
    pub fn colours(&self) -> Option<Vec<bool>> {
        let distances = self.distances(&[S::zero()]);
        let colours: Vec<_> = distances.iter().map(|distance| distance.as_() % 2 == 1).collect();
        let alternates = |(ends, &colour): (&[u32], &bool)| {
            self.neighbours[ends[0] as usize..ends[1] as usize]
                .iter()
                .all(|to| colours[to.as_()] != colour)
        };
        (!distances.contains(&S::max_value()) && self.starts.windows(2).zip(&colours).all(alternates))
            .then_some(colours)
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
            let list = |&from: &Point| neighbours(from, sign).filter_map(|to| numbers.get(&to).copied());
            points.iter().map(list).collect()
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

    /// The graph with these moves between the squares, which are numbered as their `points` are listed.
    pub fn of_moves(points: Vec<Point>, successors: Adjacency) -> Self {
        Self {
            numbers: points.iter().copied().zip(0..).collect(),
            predecessors: successors.transposed(points.len()),
            points,
            successors,
        }
    }

    /// The same squares, with every move turned round.
    pub fn reversed(&self) -> Self {
        let mut reversed = self.clone();
        std::mem::swap(&mut reversed.successors, &mut reversed.predecessors);
        reversed
    }

    /// The moves and the same moves taken back, or else the other way round.
    pub fn steps(&self, is_forwards: bool) -> [&Adjacency; 2] {
        let both = [&self.predecessors, &self.successors];
        [both[usize::from(is_forwards)], both[usize::from(!is_forwards)]]
    }

    pub fn two_way(&self) -> Self {
        Self::new(self.points.clone(), |from, _| {
            let around = BTreeSet::from_iter(self.neighbours(from, 1).chain(self.neighbours(from, -1)));
            around.into_iter()
        })
    }

    /// The graph on some of its squares, which keep their points.
    pub fn restricted(&self, squares: &[Square]) -> Self {
        let points = squares.iter().map(|&square| self.point(square)).collect();
        Self::new(points, |from, sign| self.neighbours(from, sign))
    }

    /// Where the moves from a point lead or, if `sign` is -1, where those to it come from.
    pub fn neighbours(&self, from: Point, sign: i32) -> impl Iterator<Item = Point> {
        let [lists, _] = self.steps(sign > 0);
        lists[self.numbers[&from]].iter().map(|&to| self.point(to))
    }

    /// The number of moves, from all the squares together.
    pub fn moves(&self) -> usize {
        self.successors.moves()
    }

    /// The furthest that one move changes any coordinate of a point.
    pub fn leap(&self) -> u32 {
        let leaps = |&from: &Point| self.neighbours(from, 1).map(move |to| (to - from).leap());
        self.points.iter().flat_map(leaps).max().unwrap_or(1)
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

    /// See [`Adjacency::colours`].
    pub fn colours(&self) -> Option<Vec<bool>> {
        self.successors.colours()
    }
}
