//! What is counted, apart from the length and the size of the board: a piece, the board's holes and
//! joined edges, and what the walks' ends must do. Engines see it as a graph with its symmetries.

use std::fmt;
use std::sync::Arc;

use super::{Board, Colour, Map, Piece, Place, Point, Wrap};
use crate::error::Error;
use crate::graph::NamedGraph;

/// A kind of walk. The default is the knight's directed walks with free ends, on a flat board.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Problem {
    pub(crate) piece: Piece,
    pub(crate) map: Option<Map>,
    pub(crate) wrap: Option<Wrap>,
    pub(crate) colour: Option<Colour>,
    /// If there are any, they take the place of the piece and the boards, and have their own ends.
    pub(crate) graphs: Arc<[NamedGraph]>,
    pub(crate) start: Option<Place>,
    pub(crate) end: Option<Place>,
    pub(crate) closed: bool,
    /// Engines and ledgers count directed walks all the same; what is shown is divided.
    pub(crate) undirected: bool,
}

impl From<Piece> for Problem {
    fn from(piece: Piece) -> Self {
        Self {
            piece,
            ..Self::default()
        }
    }
}

impl Problem {
    /// Past this, only plain walks have a way to a board. Narrow boards up to it have a transfer matrix.
    const MAX_SIDE: u64 = 1 << 20;
    /// The walks on some graphs. [`Board::graph`] stands for each, and a square is a vertex.
    pub fn on_graphs(graphs: Vec<NamedGraph>) -> Self {
        Self {
            graphs: graphs.into(),
            ..Self::default()
        }
    }

    /// Only walks that begin on this square.
    #[must_use]
    pub fn start(self, square: Place) -> Self {
        Self {
            start: Some(square),
            ..self
        }
    }

    /// Only walks that end on this square.
    #[must_use]
    pub fn end(self, square: Place) -> Self {
        Self {
            end: Some(square),
            ..self
        }
    }

    /// Cycles of three or more squares, with no marked start, once for each direction.
    #[must_use]
    pub fn closed(self) -> Self {
        Self { closed: true, ..self }
    }

    /// A walk and its reverse count once.
    #[must_use]
    pub fn undirected(self) -> Self {
        Self {
            undirected: true,
            ..self
        }
    }

    /// On this board with holes, and no other; from its `S` and to its `E`, if it has them.
    #[must_use]
    pub fn map(mut self, mut map: Map) -> Self {
        for (own, drawn) in [&mut self.start, &mut self.end].into_iter().zip(&mut map.ends) {
            // A mark that contradicts the problem stays on the map, for `check` to find.
            let agrees = |drawn: &mut Point| own.is_none_or(|own| own.on(map.board) == *drawn);
            if let Some(point) = drawn.take_if(agrees) {
                own.get_or_insert(Place::at(point));
            }
        }
        Self {
            map: Some(map),
            ..self
        }
    }

    /// The same kind of walk, by another piece.
    #[must_use]
    pub fn with_piece(self, piece: Piece) -> Self {
        Self { piece, ..self }
    }

    /// Only on the squares of one colour.
    #[must_use]
    pub fn colour(self, colour: Colour) -> Self {
        Self {
            colour: Some(colour),
            ..self
        }
    }

    /// On a cylinder or a torus. A move onto its own square is dropped, and two moves onto one
    /// square are one move.
    #[must_use]
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self {
            wrap: Some(wrap),
            ..self
        }
    }

    /// The piece that walks.
    pub fn piece(&self) -> &Piece {
        &self.piece
    }

    /// How many sides its boards have.
    pub fn dimensions(&self) -> usize {
        self.piece.dimensions()
    }

    /// The board of its map or of its only graph, if it has no other.
    pub fn own_board(&self) -> Option<Board> {
        self.map
            .as_ref()
            .map(Map::board)
            .or((self.graphs.len() == 1).then_some(Board::graph(1)))
    }

    /// Its graphs, if it is not about boards.
    pub fn graphs(&self) -> &[NamedGraph] {
        &self.graphs
    }

    /// The most squares in the walks of a column or a total, if its graph's file gives a limit.
    pub fn max_n(&self) -> Option<u64> {
        self.graphs.first()?.max_n()
    }

    pub(crate) fn graph_for(&self, board: Board) -> Option<&NamedGraph> {
        self.graphs.get(board.graph_number()?.checked_sub(1)? as usize)
    }

    /// Whether the walks are cycles.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Whether a walk and its reverse count once.
    pub fn is_undirected(&self) -> bool {
        self.undirected
    }

    /// Whether every move can be taken back.
    pub fn is_reversible(&self) -> bool {
        self.piece.is_reversible() && self.graphs.iter().all(NamedGraph::is_reversible)
    }

    /// An error if its parts contradict each other.
    pub fn check(&self) -> Result<(), Error> {
        let has_geometry = self.map.is_some()
            || self.wrap.is_some()
            || self.colour.is_some()
            || self.start.or(self.end).is_some();
        let cause = if !self.graphs.is_empty() && has_geometry {
            "a graph has no squares to name, colour or wrap".into()
        } else if let Some(wrap) = self.wrap.filter(|wrap| !wrap.fits(self.dimensions())) {
            format!(
                "`wrap` {wrap} names an axis that a board with {} sides lacks",
                self.dimensions()
            )
        } else if self.map.as_ref().is_some_and(|map| map.ends != [None; 2]) {
            "the map's S or E is on another square than `start` or `end`".into()
        } else if self.undirected && !self.graphs.is_empty() && !self.is_reversible() {
            "the graph has one-way edges, so its walks have no reverse, and `undirected` no meaning".into()
        } else if self.closed && self.has_fixed_end() {
            "a cycle has no marked start or end, so `closed` cannot go with `start` or `end`".into()
        } else if self.undirected && self.has_fixed_end() {
            "a fixed end gives a walk its direction, so `undirected` cannot go with `start` or `end`".into()
        } else if self.undirected && !self.piece.is_reversible() {
            format!(
                "the {} has one-way moves, so its walks have no reverse, and `undirected` no meaning",
                self.piece
            )
        } else {
            return Ok(());
        };
        Err(Error::input(cause))
    }

    /// An error if it cannot be asked of this board.
    pub fn check_on(&self, board: Board) -> Result<(), Error> {
        if board.graph_number().is_some() || !self.graphs.is_empty() {
            return self
                .graph_for(board)
                .map(drop)
                .ok_or_else(|| Error::input(format!("{board} is not among the problem's boards or graphs")));
        }
        if self.piece.lattice.is_some() {
            return Err(Error::input(format!(
                "the {} is endless, and has no {board} board; `chesswalk sequence walks` counts on it",
                self.piece
            )));
        }
        if board.dimensions() != self.dimensions() {
            return Err(Error::input(format!(
                "{board} has {} sides, and the {} moves in {} dimensions",
                board.dimensions(),
                self.piece,
                self.dimensions()
            )));
        }
        if let Some(map) = self.map.as_ref().filter(|map| map.board != board) {
            return Err(Error::input(format!(
                "the map is {}, so it has no {board} board",
                map.board
            )));
        }
        if board.longest_side() > Self::MAX_SIDE && !self.is_plain() {
            return Err(Error::limit(format!(
                "with holes, joined edges, fixed ends or cycles, the limit for a side is {} squares",
                Self::MAX_SIDE
            )));
        }
        if self.squares(board) == 0 {
            return Err(Error::input(format!(
                "the {board} board has no square of that colour"
            )));
        }
        for (name, place) in [("start", self.start), ("end", self.end)] {
            match place.map(|place| (place, place.on(board))) {
                Some((place, at)) if !board.contains(at) => {
                    return Err(Error::input(format!(
                        "the {name} {place} is off the {board} board"
                    )));
                }
                Some((place, at)) if self.is_hole(at) => {
                    return Err(Error::input(format!(
                        "the {name} {place} is a hole in the map, or of the other colour"
                    )));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// An error unless a board's tours and totals are within the limits on its size.
    pub(crate) fn check_whole(&self, board: Board) -> Result<(), Error> {
        let length = board.longest_side();
        if length > Self::MAX_SIDE && board.height > 0
            || board.squares() / u128::from(length.max(1)) > Board::MAX_LISTED
        {
            return Err(Error::limit(format!(
                "{board} is too large: for tours and totals the limit is {} squares, or a narrow board of length {}",
                Board::MAX_LISTED,
                Self::MAX_SIDE
            )));
        }
        Ok(())
    }

    /// An error unless `other` has the same directed walks as this problem, which `owner` belongs to. Their
    /// graphs may list the vertices in other orders.
    pub fn require(&self, other: &Self, owner: impl fmt::Display) -> Result<(), Error> {
        self.directed().require_exactly(&other.directed(), owner)
    }

    /// The same test, but both must also count a walk and its reverse alike.
    pub fn require_exactly(&self, other: &Self, owner: impl fmt::Display) -> Result<(), Error> {
        let difference = |(own, others): (&NamedGraph, &NamedGraph)| {
            let extra = own
                .part_missing_from(others)
                .map(|part| format!(": only the first has {part}"));
            extra.or_else(|| {
                Some(format!(
                    ": only the second has {}",
                    others.part_missing_from(own)?
                ))
            })
        };
        let pairs = self.graphs.iter().zip(other.graphs.iter());
        let difference = pairs.filter(|(own, others)| own != others).find_map(difference);
        let with_own_graphs = Self {
            graphs: Arc::clone(&self.graphs),
            ..other.clone()
        };
        if difference.is_none() && self.graphs.len() == other.graphs.len() && *self == with_own_graphs {
            return Ok(());
        }
        let difference = difference.unwrap_or_default();
        Err(Error::input(format!(
            "{owner} belongs to the {self}, not the {other}{difference}"
        )))
    }

    /// The same problem, with a walk and its reverse counted apart.
    #[must_use]
    pub fn directed(&self) -> Self {
        Self {
            undirected: false,
            ..self.clone()
        }
    }

    /// How many directed walks of this length, or of several lengths, are shown as one.
    pub(crate) fn divisor(&self, length: Option<u64>) -> u8 {
        if self.undirected && length != Some(1) {
            2
        } else {
            1
        }
    }

    /// Whether the start or the end is given.
    pub fn has_fixed_end(&self) -> bool {
        self.start.or(self.end).is_some()
            || self
                .graphs
                .iter()
                .any(|graph| graph.start.or(graph.end).is_some())
    }

    pub(crate) fn has_free_ends(&self) -> bool {
        !self.closed && !self.has_fixed_end()
    }

    /// Whether these are all the piece's walks on a flat, whole board.
    pub fn is_plain(&self) -> bool {
        self.has_free_ends()
            && self.map.is_none()
            && self.wrap.is_none()
            && self.colour.is_none()
            && self.graphs.is_empty()
    }

    /// Whether walks on the endless board give every board, and so a polynomial.
    pub fn has_plane(&self) -> bool {
        self.is_plain() && !self.piece.slides() && self.piece.lattice.is_none()
    }

    /// An error unless it has an endless board.
    pub(crate) fn check_endless(&self) -> Result<(), Error> {
        match (self.piece.slides(), self.is_plain()) {
            (true, _) => Err(Error::input(format!(
                "the {self} slides, so it has no endless board"
            ))),
            (_, false) => Err(Error::input(format!("the {self} has no endless board"))),
            _ => Ok(()),
        }
    }

    /// An error unless it has rows.
    pub(crate) fn check_plane(&self) -> Result<(), Error> {
        self.check_endless()?;
        self.check_on(self.piece.board(1))
    }

    pub(super) fn is_hole(&self, point: Point) -> bool {
        self.colour.is_some_and(|colour| colour != Colour::of(point))
            || self.map.as_ref().is_some_and(|map| map.holes.contains(&point))
    }

    /// The squares of a board that are not holes.
    pub fn squares(&self, board: Board) -> u128 {
        if let Some(graph) = self.graph_for(board) {
            return graph.names().len() as u128;
        }
        match (&self.map, self.colour) {
            (Some(map), _) if map.board == board => self.points(board).count() as u128,
            (_, Some(Colour::Dark)) => board.squares().div_ceil(2),
            (_, Some(Colour::Light)) => board.squares() / 2,
            (_, None) => board.squares(),
        }
    }

    /// Those squares, row by row.
    pub fn points(&self, board: Board) -> impl Iterator<Item = Point> {
        board.points().filter(|&point| !self.is_hole(point))
    }

    /// The start and the end, where they are fixed.
    pub(crate) fn ends(&self, board: Board) -> [Option<Point>; 2] {
        [self.start, self.end].map(|place| place.map(|place| place.on(board)))
    }
}
