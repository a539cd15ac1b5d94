//! The squares of an endless board that half-walks from the origin can reach, and the symmetries that fix the origin.

use std::sync::OnceLock;

use indexmap::IndexSet;

use crate::board::{Piece, Symmetry};
use crate::engine::Unsupported;
use crate::graph::{Adjacency, Graph, Point, Square, ball};

pub(super) const ORIGIN: Square = 0;
const MOST_SQUARES: usize = Square::MAX as usize - 1;

/// A symmetry, as two factors that have tables: one that only flips axes, and then the first with its order of
/// the axes. In six dimensions those are 784 tables, for 46,080 symmetries.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub symmetry: Symmetry,
    factors: [u16; 2],
}

pub(super) struct Ball {
    piece: Piece,
    pub graph: Graph,
    /// The moves in each half. Half 0 runs backwards from the origin, and half 1, which is no shorter, forwards.
    pub moves: [usize; 2],
    /// Whether the two halves have the same list.
    pub twin: bool,
    /// The identity is first.
    pub turns: Vec<Turn>,
    /// Each with the image of every square, once that is needed.
    factors: Vec<(Symmetry, OnceLock<Vec<Square>>)>,
    /// For each half, the fewest moves to each square.
    pub distances: [Vec<u16>; 2],
    /// How often a walk that may cross itself is on each square.
    visits: Vec<f64>,
    /// Whether such walks of both halves can end on each square.
    pub is_common_end: Vec<bool>,
}

impl Ball {
    pub fn new(piece: &Piece, moves: [usize; 2]) -> Result<Self, Unsupported> {
        let reached = |sign| {
            ball(Point::ORIGIN, moves[1] as u64, MOST_SQUARES, |from| {
                piece.neighbours(from, sign)
            })
        };
        let points = reached(1)
            .zip(reached(-1))
            .map(|(forwards, backwards)| &forwards | &backwards);
        let points = points
            .filter(|points| points.len() <= MOST_SQUARES)
            .ok_or_else(|| {
                Unsupported(format!(
                    "half such a walk can reach more than the limit of {MOST_SQUARES} squares"
                ))
            })?;
        let graph = Graph::new(points.into_iter().collect(), |from, sign| {
            piece.neighbours(from, sign)
        });
        let mut ball = Self {
            piece: piece.clone(),
            twin: piece.is_reversible() && moves[0] == moves[1],
            distances: [&graph.predecessors, &graph.successors].map(|steps| steps.distances(&[ORIGIN])),
            visits: vec![0.0; graph.len()],
            is_common_end: vec![true; graph.len()],
            turns: Vec::new(),
            factors: Vec::new(),
            graph,
            moves,
        };
        ball.find_turns();
        ball.find_visits();
        // A polygon has three steps or more, and its halves meet away from the origin.
        ball.is_common_end[..if moves[0] + moves[1] < 3 {
            ball.graph.len()
        } else {
            1
        }]
            .fill(false);
        Ok(ball)
    }

    fn find_turns(&mut self) {
        let mut symmetries = self.piece.symmetries(None);
        symmetries.retain(|symmetry| !symmetry.reverses);
        let mut factors = IndexSet::new();
        for coset in symmetries.chunk_by(|a, b| a.axes == b.axes) {
            for &symmetry in coset {
                let parts = [symmetry.then(coset[0].inverse()), coset[0]];
                self.turns.push(Turn {
                    symmetry,
                    factors: parts.map(|part| factors.insert_full(part).0 as u16),
                });
            }
        }
        self.factors = factors.into_iter().map(|part| (part, OnceLock::new())).collect();
    }

    fn find_visits(&mut self) {
        let degree = self.piece.moves().len() as f64;
        for half in 0..2 {
            let mut chances = Vec::from_iter(self.graph.squares().map(|square| f64::from(square == ORIGIN)));
            for _ in 0..self.moves[half] {
                let sources = |square| self.steps(half)[1][square].iter();
                let arriving = |square| {
                    sources(square)
                        .map(|&from| chances[usize::from(from)])
                        .sum::<f64>()
                };
                chances = self
                    .graph
                    .squares()
                    .map(|square| arriving(square) / degree)
                    .collect();
                self.visits
                    .iter_mut()
                    .zip(&chances)
                    .for_each(|(sum, chance)| *sum += chance);
            }
            let ends = self.is_common_end.iter_mut().zip(chances);
            ends.for_each(|(is_end, chance)| *is_end &= chance > 0.0);
        }
    }

    /// The memory of its tables, and of those that a unit keeps by square.
    pub fn table_bytes(&self) -> f64 {
        const BYTES_PER_SQUARE: usize = 300;
        let images = self.factors.len() * self.graph.len();
        (size_of::<Square>() * (images + 2 * self.graph.moves()) + BYTES_PER_SQUARE * self.graph.len()) as f64
    }

    /// The moves of a half, and the same moves taken back.
    pub fn steps(&self, half: usize) -> [&Adjacency; 2] {
        self.graph.steps(half == 1)
    }

    /// A symmetry's images of the squares.
    #[inline]
    pub fn images(&self, turn: Turn) -> impl Fn(Square) -> Square + Copy {
        let [first, second] = turn.factors.map(|factor| {
            let (symmetry, table) = &self.factors[usize::from(factor)];
            let image = |square| self.graph.square_at(symmetry.apply(self.graph.point(square)));
            let images = || {
                self.graph
                    .squares()
                    .map(|square| image(square).expect("the ball is symmetric"))
            };
            &table.get_or_init(|| images().collect())[..]
        });
        move |square| second[usize::from(first[usize::from(square)])]
    }

    /// The symmetries of a group that fix a square.
    pub fn stabiliser(&self, group: &[Turn], square: Square) -> Vec<Turn> {
        let fixes = |turn: &&Turn| self.images(**turn)(square) == square;
        group.iter().filter(fixes).copied().collect()
    }

    /// Roughly how often a half-walk through `anchors` visits a square, but for a factor. Saved units rest on the
    /// order that this gives, so another rule needs another layout.
    pub fn busyness(&self, anchors: impl Iterator<Item = Square>, square: Square) -> f64 {
        let seen_from = |anchor| {
            let offset = self
                .piece
                .offset(self.graph.point(anchor), self.graph.point(square));
            self.graph
                .square_at(offset)
                .map_or(0.0, |at| self.visits[usize::from(at)])
        };
        anchors
            .map(seen_from)
            .fold(self.visits[usize::from(square)], |product, visits| {
                product * visits
            })
    }
}
