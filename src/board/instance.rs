//! From a problem and a board to the graph, ends and symmetries that the engines count on.

use std::sync::Arc;

use super::symmetry::Motion;
use super::{Board, Place, Point, Problem, Symmetry};
use crate::error::{Error, Result};
use crate::graph::{Automorphism, Graph, Instance, NamedGraph, Periods, Square, ball};

/// The symmetries of a board's last axes are left out while all the squares would have more images than this.
const MOST_IMAGES: usize = 1 << 22;

impl Problem {
    /// The squares of a board are numbered row by row, and each one's moves are in the piece's order.
    /// Saved units depend on both.
    pub(crate) fn instance(&self, board: Board) -> Result<Instance> {
        self.check_on(board)?;
        self.check_listable(board)?;
        let mut instance = match self.graph_for(board) {
            Some(graph) => graph.instance(),
            None => {
                let problem = self.clone();
                self.instance_on(board, self.points(board).collect(), move || {
                    problem.automorphisms(board)
                })
            }
        };
        instance.closed = self.closed;
        Ok(instance)
    }

    /// An instance that has all the walks of up to `n` squares. A board that is too large to list is cut down to
    /// what those can reach from a fixed end.
    pub(crate) fn instance_up_to(&self, board: Board, n: u64) -> Result<Instance> {
        if self.is_listable(board) {
            return self.instance(board);
        }
        self.check_on(board)?;
        let part = match self.graph_for(board) {
            Some(graph) => graph.within(n - 1).map(|part| part.instance()),
            None => self.part_of_rectangle(board, n - 1),
        };
        part.map_or_else(|| self.instance(board), Ok)
    }

    fn part_of_rectangle(&self, board: Board, moves: u64) -> Option<Instance> {
        let [start, end] = self.ends(board);
        let (source, sign) = start.map(|start| (start, 1)).or(end.map(|end| (end, -1)))?;
        let steps = (!self.piece.slides() || moves == 0).then(|| self.moves_on(board))?;
        let periods = self.periods(board);
        let neighbours = |from: Point| {
            let landings = steps
                .iter()
                .map(move |&step| (from + step * sign).modulo(periods));
            landings.filter(|&to| board.contains(to) && !self.is_hole(to))
        };
        let mut part = ball(source, moves, NamedGraph::MAX_LISTED - 1, neighbours)?;
        part.extend(end);
        Some(self.instance_on(board, part.into_iter().collect(), || {
            vec![Automorphism::identity(false)]
        }))
    }

    /// Whether every engine can take a board.
    pub(crate) fn is_listable(&self, board: Board) -> bool {
        self.graph_for(board)
            .map_or(board.squares() <= Board::MAX_LISTED, |graph| {
                graph.names().len() <= NamedGraph::MAX_LISTED
            })
    }

    fn check_listable(&self, board: Board) -> Result<()> {
        let (things, limit) = match board.graph_number() {
            _ if self.is_listable(board) => return Ok(()),
            Some(_) => ("vertices", NamedGraph::MAX_LISTED as u128),
            None => ("squares", Board::MAX_LISTED),
        };
        let size = self
            .graph_for(board)
            .map_or(board.squares(), |graph| graph.names().len() as u128);
        Err(Error::limit(format!(
            "{board} has {size} {things}, and the limit for a board that is counted square by square is {limit} {things}"
        )))
    }

    /// A bound on the moves that making a board into a graph will list, from all its squares together.
    pub(crate) fn most_moves(&self, board: Board) -> u128 {
        if !self.is_listable(board) {
            return 0;
        }
        if let Some(graph) = self.graph_for(board) {
            // Its own list is held too.
            return 2 * graph.arcs().len() as u128;
        }
        let squares = board.squares();
        squares * squares.min(self.moves_on(board).len() as u128)
    }

    /// The open walks on some squares of a board.
    fn instance_on(
        &self,
        board: Board,
        points: Vec<Point>,
        automorphisms: impl Fn() -> Vec<Automorphism> + Send + Sync + 'static,
    ) -> Instance {
        let moves = self.moves_on(board);
        let periods = self.periods(board);
        let graph = Graph::new(points, |from, sign| {
            moves
                .iter()
                .map(move |&step| (from + step * sign).modulo(periods))
        });
        let [start, end] = self
            .ends(board)
            .map(|end| end.and_then(|end| graph.square_at(end)));
        let mut instance = Instance::new(graph, self.piece.is_reversible(), automorphisms);
        instance.start = start;
        instance.end = end;
        instance
    }

    /// The directed walks on one of its boards from `start`, perhaps to `end`, that keep off the `used` squares.
    pub(crate) fn between(
        &self,
        board: Board,
        instance: &Instance,
        start: Square,
        end: Option<Square>,
        used: &[Square],
    ) -> Self {
        let mut problem = Self {
            closed: false,
            undirected: false,
            ..self.clone()
        };
        if let Some(number) = board.graph_number() {
            let mut graphs = self.graphs.to_vec();
            let graph = &mut graphs[number as usize - 1];
            graph.isolate(used);
            graph.start = Some(start.into());
            graph.end = end.map(usize::from);
            problem.graphs = graphs.into();
            return problem;
        }
        let point = |square: Square| instance.graph.point(square);
        let holes = board
            .points()
            .filter(|&at| self.is_hole(at))
            .chain(used.iter().copied().map(point))
            .collect();
        problem.map = Some(super::Map {
            board,
            holes,
            ends: [None; 2],
        });
        problem.start = Some(Place::at(point(start)));
        problem.end = end.map(|end| Place::at(point(end)));
        problem
    }

    /// The sides that wrap.
    pub fn periods(&self, board: Board) -> Periods {
        let wraps = |axis| self.wrap.is_some_and(|wrap| wrap.joins(axis));
        std::array::from_fn(|axis| {
            board
                .sides()
                .nth(axis)
                .filter(|_| wraps(axis))
                .map(|side| side as i32)
        })
    }

    /// The distinct moves on a board, with each distance of a slide as a move of its own.
    pub(crate) fn moves_on(&self, board: Board) -> Vec<Point> {
        if self.wrap.is_none() {
            return self.piece.moves_on(board);
        }
        let periods = self.periods(board);
        // A slide round a torus comes back within as many steps as there are squares.
        let range = if self.piece.slides() {
            board.squares() as i32
        } else {
            1
        };
        let repeated = |&step: &Point| (1..=range).map(move |times| (step * times).modulo(periods));
        let fits = |step: &Point| *step != Point::ORIGIN && board.contains(step.abs());
        let mut moves: Vec<_> = self
            .piece
            .moves()
            .iter()
            .flat_map(repeated)
            .filter(fits)
            .collect();
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    /// The symmetries that keep the moves, the holes and the ends; the identity first.
    fn automorphisms(&self, board: Board) -> Vec<Automorphism> {
        let periods = self.periods(board);
        let [start, end] = self.ends(board);
        let wrapped = Board::unchecked(&periods.map(|period| period.unwrap_or(1) as u64));
        let mut shifts = Vec::from_iter(wrapped.points());
        shifts.sort_unstable();
        let mut turns: Vec<Symmetry> = self.piece.symmetries(Some(board));
        turns.retain(|turn| turn.permute(periods) == periods);
        for dimensions in (2..board.dimensions()).rev() {
            if turns.len() * shifts.len() * board.squares() as usize > MOST_IMAGES {
                turns.retain(|turn| turn.is_within(dimensions));
            }
        }

        // A motion that keeps the holes keeps the squares, so it is enough to try the fewer.
        let (holes, squares): (Vec<Point>, Vec<Point>) =
            board.points().partition(|&point| self.is_hole(point));
        let fewer = if holes.len() < squares.len() {
            holes
        } else {
            squares
        };
        let keeps = |motion: &Motion| {
            let images = [start, end].map(|end| end.map(|end| motion.apply(end)));
            let ends = if motion.symmetry.reverses {
                [end, start]
            } else {
                [start, end]
            };
            images == ends
                && fewer
                    .iter()
                    .all(|&point| self.is_hole(motion.apply(point)) == self.is_hole(point))
        };
        let motions = |shift| {
            turns.iter().map(move |&symmetry| Motion {
                symmetry,
                corner: board.corner(),
                shift,
                periods,
            })
        };
        let automorphism = |motion: Motion| Automorphism {
            reverses: motion.symmetry.reverses,
            is_centred: motion.is_centred(),
            image: Arc::new(move |point| motion.apply(point)),
        };
        shifts
            .into_iter()
            .flat_map(motions)
            .filter(keeps)
            .map(automorphism)
            .collect()
    }
}
