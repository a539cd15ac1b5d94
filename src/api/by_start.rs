//! Counts from each start.

use std::collections::HashMap;

use num_bigint::BigUint;

use super::Counter;
use crate::board::{Board, Place, Problem};
use crate::engine::{EngineChoice, Job, Method, Stopped, counts_by_start};
use crate::error::{Error, Result};
use crate::graph::Point;
use crate::table::{Quantity, Question};

/// Planning a count of its own takes each start about this long.
const SECONDS_PER_START: f64 = 5e-3;

impl Counter {
    /// The walks of `n` squares from each square of a board, by file and then by rank. On a graph, a vertex is the
    /// point whose x is its position.
    pub fn by_start(&self, n: u64, board: Board) -> Result<Vec<(Point, BigUint)>> {
        let problem = &self.problem;
        Quantity::Cell { n, board }.check(problem)?;
        if problem.end_names()[0].is_some() || problem.closed || problem.undirected {
            return Err(Error::input(
                "counts by start cannot go with `start`, `closed` or `undirected`",
            ));
        }
        let session = self.session()?;
        problem.check_room_for_network(board, session.limits.memory)?;
        let squares = match problem.graph_for(board) {
            Some(graph) => Vec::from_iter((0..graph.names().len() as i32).map(|x| Point::new(x, 0))),
            None => problem.network(board)?.points.to_vec(),
        };
        let search = Job::new(
            Question::Cell {
                n: n.min(squares.len() as u64 + 1),
                board,
            },
            Method::Starts,
        );
        let may_search = self.options.engine == EngineChoice::Auto && !self.options.double_check;
        let most_seconds = SECONDS_PER_START * squares.len() as f64;
        let searched = may_search
            .then(|| counts_by_start(&session.context, search, session.limits.memory, most_seconds));
        let counts = match searched
            .transpose()
            .map_err(|Stopped| session.stop.error(false))?
            .flatten()
        {
            Some(counts) => counts,
            None => self.count_from_each(n, board, &squares)?,
        };
        let mut counts = Vec::from_iter(squares.into_iter().zip(counts));
        counts.sort_unstable_by_key(|&(square, _)| square);
        Ok(counts)
    }

    /// One square of each symmetry class is counted.
    fn count_from_each(&self, n: u64, board: Board, squares: &[Point]) -> Result<Vec<BigUint>> {
        let graph = self.problem.graph_for(board);
        let instance = self.problem.instance(board).ok().filter(|_| graph.is_none());
        let symmetries = Vec::from_iter(
            instance
                .iter()
                .flat_map(|instance| instance.automorphisms())
                .filter(|map| !map.reverses),
        );
        let mut counts = HashMap::new();
        for &square in squares {
            if counts.contains_key(&square) {
                continue;
            }
            let (problem, board) = match graph.cloned() {
                Some(mut graph) => {
                    graph.start = Some(square.x as usize);
                    (Problem::on_graphs(vec![graph]), Board::graph(1))
                }
                None => (self.problem.clone().start(Place::at(square)), board),
            };
            let options = self.options.clone();
            let count = Self { problem, options }.count(n, board)?;
            counts.extend(symmetries.iter().map(|map| (map.apply(square), count.clone())));
            counts.insert(square, count);
        }
        Ok(squares.iter().map(|square| counts[square].clone()).collect())
    }
}
