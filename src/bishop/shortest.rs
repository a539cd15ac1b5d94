//! A route with the fewest moves, by iterative deepening. Every shorter length is searched in full
//! first, so the minimum is proved. If the search outlasts its budget, the best of some greedy routes
//! stands in, beside the length that the search had reached.
//!
//! The search is cut by a lower bound. A square on the rim can only be the end of a move, so each one
//! that is left takes a move. And moves from rim to rim keep to one billiard path, so going on to
//! another takes one more move, which ends inside the board.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Colour;
use crate::board::Board;
use crate::graph::Point;
use crate::math::Random;

/// The moves that a search may try: a count and not a time, so that every machine gives one answer.
const BUDGET: u64 = 20_000_000;
/// The greedy routes get this share of that, over and above it.
const GREEDY_BUDGET: u64 = BUDGET / 10;

/// The best route that a search found.
pub struct Found {
    /// Where the bishop stops.
    pub route: Vec<Point>,
    /// No route has fewer coordinates.
    pub lower_bound: usize,
}

impl Found {
    /// Whether no route is shorter.
    pub fn is_proved(&self) -> bool {
        self.route.len() == self.lower_bound
    }
}

/// The squares of one colour, by number.
struct Diagonals {
    /// From each square, the squares in each of the four directions.
    rays: Vec<[Vec<usize>; 4]>,
    /// The billiard path of each square on the rim, named by one of its squares.
    paths: Vec<Option<usize>>,
}

impl Diagonals {
    fn new(squares: &[Point]) -> Self {
        let ray = |from: Point, step: Point| {
            (1..)
                .map_while(|far| squares.binary_search(&(from + step * far)).ok())
                .collect::<Vec<_>>()
        };
        let rays: Vec<_> = squares
            .iter()
            .map(|&from| [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|(x, y)| ray(from, Point::new(x, y))))
            .collect();
        let mut paths = vec![None; squares.len()];
        for first in (0..squares.len()).filter(|&square| rays[square].iter().any(Vec::is_empty)) {
            let mut open = vec![first];
            while let Some(square) = open.pop() {
                if paths[square].is_none() {
                    paths[square] = Some(first);
                    open.extend(rays[square].iter().filter_map(|ray| ray.last()));
                }
            }
        }
        Self { rays, paths }
    }
}

/// A route so far.
#[derive(Clone)]
struct Search<'a> {
    board: &'a Diagonals,
    route: Vec<usize>,
    /// How often each square has been passed.
    passes: Vec<u32>,
    /// The squares that are left: all, those on each billiard path, and those on the rim.
    left: usize,
    left_on_path: Vec<usize>,
    left_on_rim: usize,
    paths_left: usize,
    /// The squares that have been passed, if there are at most 128.
    passed: u128,
    /// The most moves that are known not to finish from a square, with those squares passed.
    hopeless: FxHashMap<(usize, u128), usize>,
    tried: u64,
}

impl<'a> Search<'a> {
    fn new(board: &'a Diagonals, start: usize) -> Self {
        let squares = board.rays.len();
        let mut left_on_path = vec![0; board.rays.len()];
        board
            .paths
            .iter()
            .flatten()
            .for_each(|&path| left_on_path[path] += 1);
        let left_on_rim = left_on_path.iter().sum();
        let paths_left = left_on_path.iter().filter(|&&left| left > 0).count();
        let route = vec![start];
        let passes = vec![0; squares];
        let hopeless = FxHashMap::default();
        let mut search = Self {
            board,
            route,
            passes,
            left: squares,
            left_on_path,
            left_on_rim,
            paths_left,
            passed: 0,
            hopeless,
            tried: 0,
        };
        search.pass(start, 1);
        search
    }

    /// Passes a square once more, or with -1 once less.
    fn pass(&mut self, square: usize, change: isize) {
        let was_left = self.passes[square] == 0;
        self.passes[square] = self.passes[square].wrapping_add_signed(change as i32);
        if was_left == (self.passes[square] == 0) {
            return;
        }
        self.left = self.left.wrapping_add_signed(-change);
        self.passed ^= 1_u128.unbounded_shl(square as u32);
        if let Some(path) = self.board.paths[square] {
            self.left_on_rim = self.left_on_rim.wrapping_add_signed(-change);
            self.paths_left -= usize::from(self.left_on_path[path] > 0);
            self.left_on_path[path] = self.left_on_path[path].wrapping_add_signed(-change);
            self.paths_left += usize::from(self.left_on_path[path] > 0);
        }
    }

    fn fewest_moves(&self, at: usize) -> usize {
        let is_free = self.board.paths[at].is_none_or(|path| self.left_on_path[path] > 0);
        (self.left_on_rim + self.paths_left.saturating_sub(is_free.into())).max(self.left.min(1))
    }

    /// Makes each move from a square in turn, until `after` says to keep one.
    fn any_move(&mut self, from: usize, mut after: impl FnMut(&mut Self, usize) -> bool) -> bool {
        for ray in &self.board.rays[from] {
            for &to in ray {
                self.tried += 1;
                self.pass(to, 1);
                self.route.push(to);
                if after(self, to) {
                    return true;
                }
                self.route.pop();
            }
            ray.iter().for_each(|&square| self.pass(square, -1));
        }
        false
    }

    /// Extends the route over the squares that are left, in at most `moves` moves, if it can.
    fn finish(&mut self, from: usize, moves: usize) -> bool {
        if self.left == 0 || moves < self.fewest_moves(from) || self.tried > BUDGET {
            return self.left == 0;
        }
        if self.passes.len() <= 128 {
            let known = self.hopeless.entry((from, self.passed)).or_default();
            if std::mem::replace(known, moves.max(*known)) >= moves {
                return false;
            }
        }
        self.any_move(from, |search, to| search.finish(to, moves - 1))
    }

    /// The first move of a shortest way to pass a new square.
    fn towards_new(&self, from: usize) -> Option<usize> {
        let mut queue = VecDeque::from([(from, None)]);
        let mut seen = vec![false; self.passes.len()];
        while let Some((at, first)) = queue.pop_front() {
            for &to in self.board.rays[at]
                .iter()
                .flatten()
                .filter(|&&to| !std::mem::replace(&mut seen[to], true))
            {
                if self.passes[to] == 0 {
                    return first.or(Some(to));
                }
                queue.push_back((to, first.or(Some(to))));
            }
        }
        None
    }

    /// Finishes by moves that keep the bound low and pass many new squares. False if there is no route.
    fn finish_greedily(&mut self, random: &mut Random) -> bool {
        while self.left > 0 {
            let from = self.route[self.route.len() - 1];
            let left = self.left;
            let mut best = None;
            self.any_move(from, |search, to| {
                let merit = (search.fewest_moves(to), search.left + random.below(6), to);
                best = best
                    .into_iter()
                    .chain((search.left < left).then_some(merit))
                    .min();
                false
            });
            let Some(chosen) = best.map(|(.., to)| to).or_else(|| self.towards_new(from)) else {
                return false;
            };
            self.any_move(from, |_, to| to == chosen);
        }
        true
    }
}

/// The shortest route that can be found from a square, that square first; none if there is no route.
pub fn shortest(board: Board, start: Point) -> Option<Found> {
    let squares = super::squares_of(Colour::of(start), board);
    let diagonals = Diagonals::new(&squares);
    let start = squares.binary_search(&start).ok()?;
    let mut search = Search::new(&diagonals, start);
    let mut random = Random::new(0);
    let mut best = Vec::new();
    let mut tried = 0;
    let mut moves = search.fewest_moves(start);
    while best.is_empty()
        || best.len() > moves + 1 && tried < GREEDY_BUDGET.min(100 * squares.len().pow(2) as u64)
    {
        let mut greedy = search.clone();
        greedy.finish_greedily(&mut random).then_some(())?;
        tried += greedy.tried + squares.len() as u64;
        if best.is_empty() || greedy.route.len() < best.len() {
            best = greedy.route;
        }
    }
    while !search.finish(start, moves) && search.tried <= BUDGET {
        moves += 1;
    }
    let route = if search.left == 0 { search.route } else { best };
    Some(Found {
        route: route.into_iter().map(|square| squares[square]).collect(),
        lower_bound: moves + 1,
    })
}
