//! From a problem and a board to the graph, ends and symmetries that the engines count on.

use std::sync::Arc;

use super::symmetry::Motion;
use super::{Board, Place, Point, Problem, Symmetry};
use crate::error::{Error, Result};
use crate::graph::{Automorphism, Graph, Instance, NamedGraph, Periods, Square};

/// The symmetries of a board's last axes are left out while all the squares would have more images than this.
const MOST_IMAGES: usize = 1 << 22;

impl Problem {
    /// The squares of a board are numbered row by row, and each one's moves are in the piece's order.
    /// Saved units depend on both.
    pub(crate) fn instance(&self, board: Board) -> Result<Instance> {
        self.check_on(board)?;
        let mut instance = match self.graph_for(board) {
            Some(graph) => graph.instance(),
            None => self.instance_of_rectangle(board)?,
        };
        instance.closed = self.closed;
        Ok(instance)
    }

    /// An error if a board has too many squares to be made into a graph.
    pub(crate) fn check_listable(&self, board: Board) -> Result<()> {
        if board.graph_number().is_none() && board.squares() > Board::MAX_LISTED {
            return Err(Error::limit(format!(
                "{board} has {} squares, and the limit for a board that is counted square by square is {} squares",
                board.squares(),
                Board::MAX_LISTED
            )));
        }
        Ok(())
    }

    /// A bound on the moves that making a board into a graph will list, from all its squares together.
    pub(crate) fn most_moves(&self, board: Board) -> u128 {
        if let Some(graph) = self.graph_for(board) {
            // Its own list is held too.
            return 2 * graph.arcs().len() as u128;
        }
        if board.squares() > Board::MAX_LISTED {
            return 0;
        }
        let squares = board.squares();
        squares * squares.min(self.moves_on(board).len() as u128)
    }

    fn instance_of_rectangle(&self, board: Board) -> Result<Instance> {
        self.check_listable(board)?;
        let moves = self.moves_on(board);
        let periods = self.periods(board);
        let graph = Graph::new(self.points(board).collect(), |from, sign| {
            moves
                .iter()
                .map(move |&step| (from + step * sign).modulo(periods))
        });
        let [start, end] = self
            .ends(board)
            .map(|end| end.and_then(|end| graph.square_at(end)));
        let problem = self.clone();
        let mut instance = Instance::new(graph, self.piece.is_reversible(), move || {
            problem.automorphisms(board)
        });
        instance.start = start;
        instance.end = end;
        Ok(instance)
    }

    /// The graph of the moves on a board, with the squares' names.
    pub fn to_graph(&self, board: Board) -> Result<NamedGraph> {
        if let Some(graph) = self.graph_for(board) {
            return Ok(graph.clone());
        }
        let instance = self.instance(board)?;
        let graph = &instance.graph;
        // A comma would part a square's numbers in an edge list.
        let name = |square| Place::at(graph.point(square)).name_on(board).replace(',', "_");
        let arcs = |from: Square| {
            graph.successors[from]
                .iter()
                .map(move |&to| [from.into(), to.into()])
        };
        let mut named = NamedGraph::new(
            graph.squares().map(name).collect(),
            graph.squares().flat_map(arcs),
            true,
        )?;
        named.start = instance.start.map(usize::from);
        named.end = instance.end.map(usize::from);
        Ok(named)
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
