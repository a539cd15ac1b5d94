//! From a problem and a board of any size to its moves, for plain searches and for other tools.

use std::sync::Arc;

use super::{Board, Place, Point, Problem};
use crate::error::{Error, Result};
use crate::graph::{MAX_NODES, NamedGraph, Network, Node};

impl Problem {
    /// The moves on a board of any size up to the limit, with its squares numbered as in an instance.
    pub(crate) fn network(&self, board: Board) -> Result<Network> {
        if self.is_listable(board) {
            return Ok(Network::of(&self.instance(board)?));
        }
        self.check_on(board)?;
        let mut network = match self.graph_for(board) {
            Some(graph) => graph.network(),
            None if board.squares() > MAX_NODES as u128 => {
                return Err(Error::limit(format!(
                    "{board} has {} squares, and the limit for a search is {MAX_NODES}",
                    board.squares()
                )));
            }
            None => self.network_of_rectangle(board),
        };
        network.closed = self.closed;
        Ok(network)
    }

    fn network_of_rectangle(&self, board: Board) -> Network {
        let points: Arc<[Point]> = self.points(board).collect();
        let mut nodes = vec![None; board.squares() as usize];
        (0..)
            .zip(&*points)
            .for_each(|(node, &point)| nodes[board.number(point).expect("it is on the board")] = Some(node));
        let node_at = |point: Point| nodes[board.number(point)?];
        let moves = self.moves_on(board);
        let periods = self.wrap.map(|_| self.periods(board));
        let landing = |to: Point| node_at(periods.map_or(to, |periods| to.modulo(periods)));
        let list = |&from: &Point| moves.iter().filter_map(move |&step| landing(from + step));
        let successors = points.iter().map(list).collect();
        let mut network = Network::new(points, self.piece.is_reversible(), successors);
        [network.start, network.end] = self.ends(board).map(|end| node_at(end?));
        network
    }

    /// An error unless a board's network fits in so much memory, with the tables of a search. Returns its bytes.
    pub(crate) fn check_room_for_network(&self, board: Board, memory: u64) -> Result<u64> {
        const BYTES_PER_SQUARE: u128 = 80;
        const BYTES_PER_MOVE: u128 = 8;
        let squares = self.squares(board);
        let moves = match self.graph_for(board) {
            Some(graph) => graph.arcs().len() as u128,
            None if squares > MAX_NODES as u128 => return Ok(0),
            None if self.piece.slides() => {
                squares * squares.min(self.piece.moves().len() as u128 * u128::from(board.longest_side()))
            }
            None => squares * self.piece.moves().len() as u128,
        };
        let bytes =
            BYTES_PER_SQUARE * squares + BYTES_PER_MOVE * moves * (1 + u128::from(!self.is_reversible()));
        if bytes > memory.into() || moves > u32::MAX.into() {
            return Err(Error::short_of_memory(
                format!("the moves on {board} need"),
                bytes as u64,
                memory,
            ));
        }
        Ok(bytes as u64)
    }

    /// The graph of the moves on a board, with the squares' names.
    pub fn to_graph(&self, board: Board) -> Result<NamedGraph> {
        if let Some(graph) = self.graph_for(board) {
            return Ok(graph.clone());
        }
        self.check_room_for_network(board, u64::MAX)?;
        let network = self.network(board)?;
        // A comma would part a square's numbers in an edge list.
        let name = |&point: &Point| Place::at(point).name_on(board).replace(',', "_");
        let arcs = |from: Node| {
            network.successors[from]
                .iter()
                .map(move |&to| [from as usize, to as usize])
        };
        let mut named = NamedGraph::new(
            network.points.iter().map(name).collect(),
            network.nodes().flat_map(arcs),
            true,
        )?;
        [named.start, named.end] = [network.start, network.end].map(|end| end.map(|node| node as usize));
        Ok(named)
    }
}
