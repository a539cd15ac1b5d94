//! Where walks are cut: at a square for odd n, at a move for even n, so that both halves have the
//! same number of moves. Half 0 runs backwards from the middle and half 1 forwards. One middle
//! stands for each symmetry class, and carries the part of the board that its halves can reach.

use rustc_hash::FxHashSet;

use crate::board::{Adjacency, Graph, Piece, Point, Square, Symmetry};
use crate::engine::{Route, Walks};

pub(super) struct Middle {
    pub graph: Graph,
    /// Where each half starts.
    pub ends: [Square; 2],
    /// The moves in each half.
    pub moves: usize,
    /// Whether the two halves have the same list.
    pub twin: bool,
    pub endless: bool,
    pub class_size: i64,
    /// The symmetries that fix the middle, as distinct permutations of the squares. The identity
    /// is first. Those that reverse exchange the halves.
    pub symmetries: Vec<(Symmetry, Vec<Square>)>,
    /// The fewest moves in which each half gets to each square.
    pub distances: [Vec<u8>; 2],
    /// The squares where the halves can collide, by orbits, the most visited first.
    pub orbits: Vec<Vec<Square>>,
}

/// The image of a square under a symmetry. On the endless board it is followed by the translation
/// that brings the first end of the middle's image back to the origin.
fn image(walks: Walks, ends: [Point; 2], g: Symmetry, point: Point) -> Point {
    match walks.board {
        Some(board) => g.apply_on(board, point),
        None => g.apply(point - ends[usize::from(g.reverses)]),
    }
}

impl Middle {
    pub fn classes(piece: &Piece, walks: Walks, route: Route) -> Vec<Self> {
        let steps = walks.moves(piece);
        let starts = walks.starts();
        let middle_moves = if walks.n.is_multiple_of(2) { &steps[..] } else { &[Point::ORIGIN] };
        let group = piece.symmetries(walks.board);
        let class = |ends: [Point; 2]| {
            let moved = |g: Symmetry| {
                let [u, v] = ends.map(|end| image(walks, ends, g, end));
                if g.reverses { [v, u] } else { [u, v] }
            };
            let on_board = walks.may_visit(ends[1]);
            (on_board && group.iter().all(|&g| moved(g) >= ends)).then(|| {
                let stabiliser: Vec<_> = group.iter().copied().filter(|&g| moved(g) == ends).collect();
                let class_size = (group.len() / stabiliser.len()) as i64;
                let twin = ends[0] == ends[1] && piece.is_reversible();
                Self::new(walks, &steps, ends, twin, class_size, &stabiliser).with_orbits(route)
            })
        };
        starts
            .iter()
            .flat_map(|&u| middle_moves.iter().map(move |&step| [u, u + step]))
            .filter_map(class)
            .collect()
    }

    fn new(
        walks: Walks,
        steps: &[Point],
        ends: [Point; 2],
        twin: bool,
        class_size: i64,
        stabiliser: &[Symmetry],
    ) -> Self {
        let moves = (walks.n - 1) / 2;
        let balls = [-1, 1].map(|sign| ball(walks, ends[usize::from(sign > 0)], steps, sign, moves));
        let mut points: Vec<Point> = balls.iter().flatten().map(|&(point, _)| point).collect();
        points.sort_unstable();
        points.dedup();
        let graph = Graph::new(points, steps);
        let square = |point| graph.square_at(point).expect("the region is symmetric and holds both balls");
        let distances = balls.map(|ball| {
            let mut distances = vec![u8::MAX; graph.len()];
            ball.into_iter().for_each(|(point, distance)| distances[usize::from(square(point))] = distance);
            distances
        });
        let mut symmetries: Vec<(Symmetry, Vec<Square>)> = Vec::new();
        for &g in stabiliser {
            let images: Vec<_> =
                graph.squares().map(|s| square(image(walks, ends, g, graph.point(s)))).collect();
            if symmetries.iter().all(|(_, known)| *known != images) {
                symmetries.push((g, images));
            }
        }
        Self {
            ends: ends.map(square),
            graph,
            moves,
            twin,
            endless: walks.board.is_none(),
            class_size,
            symmetries,
            distances,
            orbits: Vec::new(),
        }
    }

    fn with_orbits(mut self, route: Route) -> Self {
        let visits = [0, 1].map(|half| self.visits(half));
        let mut orbits = Vec::new();
        for square in self.graph.squares().filter(|square| !self.ends.contains(square)) {
            let at = usize::from(square);
            let mut orbit: Vec<_> = self.symmetries.iter().map(|(_, images)| images[at]).collect();
            orbit.sort_unstable();
            orbit.dedup();
            if orbit[0] == square && self.distances.iter().all(|distances| distances[at] != u8::MAX) {
                orbits.push((visits[0][at] * visits[1][at], orbit));
            }
        }
        orbits.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.orbits = orbits.into_iter().map(|(_, orbit)| orbit).collect();
        route.arrange(&mut self.orbits);
        self
    }

    /// The moves of a half, and the same moves taken back.
    pub fn steps(&self, half: usize) -> [&Adjacency; 2] {
        let (forwards, backwards) = (&self.graph.successors, &self.graph.predecessors);
        if half == 0 { [backwards, forwards] } else { [forwards, backwards] }
    }

    /// The halves that have lists of their own.
    pub fn halves(&self) -> std::ops::Range<usize> {
        0..if self.twin { 1 } else { 2 }
    }

    /// How often each square is visited by walks that avoid only the middle: a guide to the order.
    fn visits(&self, half: usize) -> Vec<f64> {
        let [onward, back] = self.steps(half);
        let spread = |counts: &Vec<f64>, steps: &Adjacency| -> Vec<f64> {
            let sum = |square| steps[square].iter().map(|&other| counts[usize::from(other)]).sum();
            self.graph
                .squares()
                .map(|square| if self.ends.contains(&square) { 0.0 } else { sum(square) })
                .collect()
        };
        let mut completions = vec![vec![1.0; self.graph.len()]];
        for left in 1..self.moves {
            completions.push(spread(&completions[left - 1], onward));
        }
        let mut arrivals: Vec<f64> = self.graph.squares().map(|s| f64::from(s == self.ends[half])).collect();
        let mut visits = vec![0.0; self.graph.len()];
        for completions in completions.iter().rev() {
            arrivals = spread(&arrivals, back);
            (0..visits.len()).for_each(|at| visits[at] += arrivals[at] * completions[at]);
        }
        visits
    }
}

/// The squares within `moves` moves of `start`, with their distances. `sign` -1 moves backwards.
fn ball(walks: Walks, start: Point, steps: &[Point], sign: i32, moves: usize) -> Vec<(Point, u8)> {
    let mut seen = FxHashSet::from_iter([start]);
    let mut ball = vec![(start, 0)];
    let mut next = 0;
    while let Some(&(at, distance)) = ball.get(next).filter(|&&(_, distance)| usize::from(distance) < moves) {
        let landings = steps.iter().map(|&step| at + step * sign);
        let new = |to: &Point| walks.may_visit(*to) && seen.insert(*to);
        ball.extend(landings.filter(new).map(|to| (to, distance + 1)));
        next += 1;
    }
    ball
}
