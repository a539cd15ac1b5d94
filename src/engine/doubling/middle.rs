//! Where walks are cut: at a square for odd n, at a move for even n, so that both halves have the
//! same number of moves. If just one end is fixed, its half has fewer walks and so gets more moves.
//! On most boards, a walk of even length is better cut at a square, the centre of a `star`.
//! Half 0 runs backwards from the middle and half 1 forwards. One middle stands for each symmetry
//! class, and carries the part of the board that its halves can reach.

use rustc_hash::FxHashSet;

use super::model::{DoublingModel, Tables};
use super::star::Stars;
use crate::board::Symmetry;
use crate::engine::{Motion, Order, Unsupported, Walks};
use crate::graph::{Adjacency, Graph, Point, Square};

const MOST_SYMMETRIES: usize = 8;
/// What a middle holds for each square and each move of its graph.
pub(super) const SQUARE_BYTES: usize = 128;
pub(super) const MOVE_BYTES: usize = 8;

#[derive(Clone)]
pub(super) struct Middle {
    pub model: DoublingModel,
    pub graph: Graph,
    /// Where each half starts.
    pub ends: [Square; 2],
    /// The moves in each half.
    pub moves: [usize; 2],
    /// Where each half must end, if that is fixed, and the fewest moves to there from each square.
    pub goals: [Option<(Square, Vec<u16>)>; 2],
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
fn image(walks: &Walks, ends: [Point; 2], g: &Motion, point: Point) -> Point {
    g.apply(if !walks.is_endless() {
        point
    } else {
        point - ends[usize::from(g.symmetry.reverses)]
    })
}

impl Middle {
    /// The halves have these numbers of moves. Their orbits are not yet in order. With `stars`,
    /// a walk whose middle move has an owner is counted in one of its two directions.
    pub fn classes(
        walks: &Walks,
        model: DoublingModel,
        moves: [usize; 2],
        stars: Option<&Stars>,
        tables: &mut Tables,
    ) -> Result<Vec<Self>, Unsupported> {
        let symmetries = walks.symmetries();
        // A fixed end leaves only the middles that are near enough to it.
        let near = [0, 1].map(|half| {
            let ball = ball_of_end(walks, half, moves[half]);
            ball.map(|ball| ball.into_iter().map(|(point, _)| point).collect::<FxHashSet<_>>())
        });
        let class = |ends: [Point; 2], moves: [usize; 2], star: Option<&Stars>| {
            let group = || {
                symmetries
                    .iter()
                    .filter(|g| star.is_none() || !g.symmetry.reverses)
            };
            let moved = |g: &Motion| {
                let [u, v] = ends.map(|end| image(walks, ends, g, end));
                if g.symmetry.reverses { [v, u] } else { [u, v] }
            };
            let is_near =
                (0..2).all(|half| near[half].as_ref().is_none_or(|near| near.contains(&ends[half])));
            (is_near && group().all(|g| moved(g) >= ends)).then(|| {
                let stabiliser: Vec<_> = group().filter(|g| moved(g) == ends).cloned().collect();
                let class_size = (symmetries.len() / stabiliser.len()) as i64;
                Self::new(walks, model, ends, moves, star, class_size, &stabiliser)
            })
        };
        let squares = walks.squares();
        let at_squares = squares.iter().map(|&u| [u, u]);
        let at_moves = squares
            .iter()
            .flat_map(|&u| walks.neighbours(u, 1).map(move |v| [u, v]));
        let held = |middle: Self| tables.add(middle.bytes()).map(|()| middle);
        match stars {
            Some(stars) => {
                let centres = at_squares
                    .filter(|&[centre, _]| stars.is_centre(centre))
                    .filter_map(|ends| class(ends, moves, Some(stars)));
                let ownerless = at_moves
                    .filter(|&ends| stars.has_no_owner(ends))
                    .filter_map(|ends| class(ends, [moves[0]; 2], None));
                centres.chain(ownerless).map(held).collect()
            }
            None if moves[0] + moves[1] + 1 == walks.n => at_squares
                .filter_map(|ends| class(ends, moves, None))
                .map(held)
                .collect(),
            None => at_moves
                .filter_map(|ends| class(ends, moves, None))
                .map(held)
                .collect(),
        }
    }

    fn new(
        walks: &Walks,
        model: DoublingModel,
        ends: [Point; 2],
        moves: [usize; 2],
        star: Option<&Stars>,
        class_size: i64,
        stabiliser: &[Motion],
    ) -> Self {
        let balls = [0, 1].map(|half| ball(walks, ends[half], 2 * half as i32 - 1, moves[half]));
        let mut points: Vec<Point> = balls.iter().flatten().map(|&(point, _)| point).collect();
        points.sort_unstable();
        points.dedup();
        // The second half of a star leaves its centre only by the moves that the centre owns.
        let is_kept = |from, to| from != ends[0] || star.is_none_or(|stars| stars.owns(from, to));
        let graph = Graph::new(points, |at, sign| {
            walks.neighbours(at, sign).filter(move |&other| {
                if sign > 0 {
                    is_kept(at, other)
                } else {
                    is_kept(other, at)
                }
            })
        });
        let square = |point| {
            graph
                .square_at(point)
                .expect("the region is symmetric and holds both balls")
        };
        let goals = [0, 1].map(|half| {
            let [towards, _] = graph.steps(half == 0);
            walks.ends()[half]
                .map(square)
                .map(|goal| (goal, towards.distances(&[goal])))
        });
        let distances = [0, 1].map(|half| {
            let mut distances = vec![u8::MAX; graph.len()];
            for (at, distance) in balls[half]
                .iter()
                .map(|&(point, distance)| (usize::from(square(point)), distance))
            {
                let onward = goals[half].as_ref().map_or(0, |(_, onward)| onward[at]);
                if usize::from(distance) + usize::from(onward) <= moves[half] {
                    distances[at] = distance;
                }
            }
            distances
        });
        let mut symmetries: Vec<(Symmetry, Vec<Square>)> = Vec::new();
        let images_under = |g: &Motion| {
            Vec::from_iter(
                graph
                    .squares()
                    .map(|s| square(image(walks, ends, g, graph.point(s)))),
            )
        };
        for g in stabiliser {
            let images = images_under(g);
            if symmetries.iter().all(|(_, known)| *known != images) {
                symmetries.push((g.symmetry, images));
            }
        }
        // A larger group's orbits would have too many subsets. Saved units on a torus rest on its having none.
        if symmetries.len() > MOST_SYMMETRIES {
            // Those that turn only the first two axes are a group that is small enough.
            let flat = stabiliser
                .iter()
                .filter(|g| g.automorphism.as_ref().is_some_and(|map| map.is_centred));
            let kept = Vec::from_iter(flat.map(images_under).take(if walks.dimensions() == 2 {
                1
            } else {
                usize::MAX
            }));
            symmetries.retain(|(_, images)| kept.contains(images));
        }
        Self {
            model,
            twin: walks.has_reversals() && ends[0] == ends[1] && moves[0] == moves[1],
            ends: ends.map(square),
            graph,
            moves,
            goals,
            endless: walks.is_endless(),
            class_size,
            symmetries,
            distances,
            orbits: Vec::new(),
        }
    }

    fn bytes(&self) -> usize {
        SQUARE_BYTES * self.graph.len() + MOVE_BYTES * self.graph.moves()
    }

    /// Whether a half must keep off a square: the middle, or the other half's fixed end.
    pub fn is_barred(&self, half: usize, square: Square) -> bool {
        self.ends.contains(&square)
            || self.goals[1 - half]
                .as_ref()
                .is_some_and(|(goal, _)| *goal == square)
    }

    /// Whether a half on this square can still end where it must, in so many moves.
    pub fn can_finish(&self, half: usize, square: Square, moves: usize) -> bool {
        self.goals[half]
            .as_ref()
            .is_none_or(|(_, onward)| usize::from(onward[usize::from(square)]) <= moves)
    }

    /// The squares of a half-walk that can collide, in the longer half.
    pub fn most_squares(&self) -> usize {
        (0..2)
            .map(|half| self.moves[half].saturating_sub(self.goals[half].is_some().into()))
            .max()
            .unwrap_or(0)
    }

    pub fn orbit(&self, square: Square) -> Vec<Square> {
        let mut orbit: Vec<_> = self
            .symmetries
            .iter()
            .map(|(_, images)| images[usize::from(square)])
            .collect();
        orbit.sort_unstable();
        orbit.dedup();
        orbit
    }

    pub fn order_orbits(&mut self, which: Order) {
        let visits = [0, 1].map(|half| self.visits(half));
        let mut orbits = Vec::new();
        for square in self
            .graph
            .squares()
            .filter(|&square| !self.is_barred(0, square) && !self.is_barred(1, square))
        {
            let at = usize::from(square);
            let orbit = self.orbit(square);
            if orbit[0] == square && self.distances.iter().all(|distances| distances[at] != u8::MAX) {
                orbits.push((visits[0][at] * visits[1][at], orbit));
            }
        }
        orbits.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.orbits = orbits.into_iter().map(|(_, orbit)| orbit).collect();
        which.arrange(&mut self.orbits);
    }

    /// The moves of a half, and the same moves taken back.
    pub fn steps(&self, half: usize) -> [&Adjacency; 2] {
        self.graph.steps(half == 1)
    }

    /// The halves that have lists of their own.
    pub fn halves(&self) -> std::ops::Range<usize> {
        0..if self.twin { 1 } else { 2 }
    }

    /// How often each square is visited by walks that avoid only the middle: a guide to the order.
    fn visits(&self, half: usize) -> Vec<f64> {
        let [onward, back] = self.steps(half);
        let spread = |counts: &Vec<f64>, steps: &Adjacency| -> Vec<f64> {
            let sum = |square| {
                steps[square]
                    .iter()
                    .map(|&other| counts[usize::from(other)])
                    .sum()
            };
            self.graph
                .squares()
                .map(|square| {
                    if self.ends.contains(&square) {
                        0.0
                    } else {
                        sum(square)
                    }
                })
                .collect()
        };
        let mut completions = vec![
            self.graph
                .squares()
                .map(|s| f64::from(self.can_finish(half, s, 0)))
                .collect(),
        ];
        for left in 1..self.moves[half] {
            completions.push(spread(&completions[left - 1], onward));
        }
        let mut arrivals: Vec<f64> = self
            .graph
            .squares()
            .map(|s| f64::from(s == self.ends[half]))
            .collect();
        let mut visits = vec![0.0; self.graph.len()];
        for completions in completions.iter().rev() {
            arrivals = spread(&arrivals, back);
            (0..visits.len()).for_each(|at| visits[at] += arrivals[at] * completions[at]);
        }
        visits
    }
}

/// If a half's end is fixed, the squares from which it gets there within `moves` moves, as a `ball`.
pub(super) fn ball_of_end(walks: &Walks, half: usize, moves: usize) -> Option<Vec<(Point, u8)>> {
    walks.ends()[half].map(|end| ball(walks, end, 1 - 2 * half as i32, moves))
}

/// The squares within `moves` moves of `start`, nearest first, with their distances. `sign` -1 moves backwards.
pub(super) fn ball(walks: &Walks, start: Point, sign: i32, moves: usize) -> Vec<(Point, u8)> {
    let mut seen = FxHashSet::from_iter([start]);
    let mut ball = vec![(start, 0)];
    let mut next = 0;
    while let Some(&(at, distance)) = ball
        .get(next)
        .filter(|&&(_, distance)| usize::from(distance) < moves)
    {
        ball.extend(
            walks
                .neighbours(at, sign)
                .filter(|&to| seen.insert(to))
                .map(|to| (to, distance + 1)),
        );
        next += 1;
    }
    ball
}
