//! What is counted, apart from the length and the size of the board: a piece, the board's holes and
//! joined edges, and what the walks' ends must do. Engines see it as a graph with its symmetries.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Board, Graph, Map, Motion, Piece, Place, Point, Symmetry};
use crate::error::Error;

/// Which edges of a board are joined to the opposite ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    /// The left and the right: a cylinder.
    X,
    /// The top and the bottom: a cylinder.
    Y,
    /// Both pairs: a torus.
    Xy,
}

/// A kind of walk. The default is the knight's directed walks with free ends, on a flat board.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Problem {
    pub(crate) piece: Piece,
    pub(crate) map: Option<Map>,
    pub(crate) wrap: Option<Wrap>,
    pub(crate) start: Option<Place>,
    pub(crate) end: Option<Place>,
    pub(crate) closed: bool,
    /// Engines and ledgers count directed walks all the same; what is shown is divided.
    pub(crate) undirected: bool,
}

impl From<Piece> for Problem {
    fn from(piece: Piece) -> Self {
        Self { piece, ..Self::default() }
    }
}

impl Problem {
    /// Only walks that begin on this square.
    #[must_use]
    pub fn start(self, square: Place) -> Self {
        Self { start: Some(square), ..self }
    }

    /// Only walks that end on this square.
    #[must_use]
    pub fn end(self, square: Place) -> Self {
        Self { end: Some(square), ..self }
    }

    /// Cycles of three or more squares, with no marked start, once for each direction.
    #[must_use]
    pub fn closed(self) -> Self {
        Self { closed: true, ..self }
    }

    /// A walk and its reverse count once.
    #[must_use]
    pub fn undirected(self) -> Self {
        Self { undirected: true, ..self }
    }

    /// On this board with holes, and no other.
    #[must_use]
    pub fn map(self, map: Map) -> Self {
        Self { map: Some(map), ..self }
    }

    /// On a cylinder or a torus. A move onto its own square is dropped, and two moves onto one
    /// square are one move.
    #[must_use]
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap: Some(wrap), ..self }
    }

    /// The piece that walks.
    pub fn piece(&self) -> &Piece {
        &self.piece
    }

    /// An error if its parts contradict each other.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let cause = if self.closed && self.has_fixed_end() {
            "a cycle has no marked start or end, so --closed cannot go with --start or --end".into()
        } else if self.undirected && self.has_fixed_end() {
            "a fixed end gives a walk its direction, so --undirected cannot go with --start or --end".into()
        } else if self.undirected && !self.piece.is_reversible() {
            format!(
                "the {} has one-way moves, so its walks have no reverse, and --undirected no meaning",
                self.piece
            )
        } else {
            return Ok(());
        };
        Err(Error::input(cause))
    }

    /// Only plain walks have a way to a board that is too large to list.
    pub(crate) fn check_size(&self, board: Board) -> Result<(), Error> {
        if self.is_plain() || board.squares() <= Graph::MAX_BOARD {
            return Ok(());
        }
        Err(Error::input(format!(
            "with holes, joined edges, fixed ends or cycles, the limit for a board is {} squares",
            Graph::MAX_BOARD
        )))
    }

    /// An error if it cannot be asked of this board.
    pub(crate) fn check_on(&self, board: Board) -> Result<(), Error> {
        if let Some(map) = self.map.as_ref().filter(|map| map.board != board) {
            return Err(Error::input(format!("the map is {}, so it has no {board} board", map.board)));
        }
        self.check_size(board)?;
        for (name, place) in [("start", self.start), ("end", self.end)] {
            match place.map(|place| (place, place.on(board))) {
                Some((place, at)) if !board.contains(at) => {
                    return Err(Error::input(format!("the {name} {place} is off the {board} board")));
                }
                Some((place, at)) if self.is_hole(at) => {
                    return Err(Error::input(format!("the {name} {place} is a hole in the map")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// An error unless `other` has the same directed walks as this problem, which `owner` belongs to.
    pub(crate) fn require(&self, other: &Self, owner: impl fmt::Display) -> Result<(), Error> {
        if self.directed() == other.directed() {
            return Ok(());
        }
        Err(Error::input(format!("{owner} belongs to the {self}, not the {other}")))
    }

    pub(crate) fn directed(&self) -> Self {
        Self { undirected: false, ..self.clone() }
    }

    /// How many directed walks of this length, or of several lengths, are shown as one.
    pub(crate) fn divisor(&self, length: Option<u64>) -> u8 {
        if self.undirected && length != Some(1) { 2 } else { 1 }
    }

    pub(crate) fn has_fixed_end(&self) -> bool {
        self.start.is_some() || self.end.is_some()
    }

    pub(crate) fn has_free_ends(&self) -> bool {
        !self.closed && !self.has_fixed_end()
    }

    /// Whether these are all the piece's walks on a flat, whole board.
    pub(crate) fn is_plain(&self) -> bool {
        self.has_free_ends() && self.map.is_none() && self.wrap.is_none()
    }

    /// Whether walks on the endless board give every board, and so a quadratic.
    pub(crate) fn has_plane(&self) -> bool {
        self.is_plain() && !self.piece.slides()
    }

    fn is_hole(&self, point: Point) -> bool {
        self.map.as_ref().is_some_and(|map| map.holes.contains(&point))
    }

    /// The squares of a board that are not holes.
    pub(crate) fn squares(&self, board: Board) -> u128 {
        board.squares()
            - self
                .map
                .iter()
                .filter(|map| map.board == board)
                .map(|map| map.holes.len() as u128)
                .sum::<u128>()
    }

    /// Those squares, row by row.
    pub(crate) fn points(&self, board: Board) -> impl Iterator<Item = Point> {
        board.points().filter(|&point| !self.is_hole(point))
    }

    /// The start and the end, where they are fixed.
    pub(crate) fn ends(&self, board: Board) -> [Option<Point>; 2] {
        [self.start, self.end].map(|place| place.map(|place| place.on(board)))
    }

    /// The width and the height, where they wrap.
    pub(super) fn periods(&self, board: Board) -> [Option<i32>; 2] {
        let wraps = |along| self.wrap.is_some_and(|wrap| wrap == along || wrap == Wrap::Xy);
        [wraps(Wrap::X).then_some(board.width as i32), wraps(Wrap::Y).then_some(board.height as i32)]
    }

    /// The distinct moves on a board, with each distance of a slide as a move of its own.
    pub(crate) fn moves_on(&self, board: Board) -> Vec<Point> {
        let periods = self.periods(board);
        if self.wrap.is_none() {
            return self.piece.moves_on(board);
        }
        // A slide round a torus comes back within as many steps as there are squares.
        let range = if self.piece.slides() { board.squares() as i32 } else { 1 };
        let leaps = self
            .piece
            .moves()
            .iter()
            .flat_map(|&step| (1..=range).map(move |times| (step * times).modulo(periods)));
        let mut moves: Vec<_> =
            leaps.filter(|step| board.contains(Point::new(step.x.abs(), step.y.abs()))).collect();
        moves.sort_unstable();
        moves.dedup();
        moves.retain(|&step| step != Point::ORIGIN);
        moves
    }

    /// The square that a point is, once wrapped, unless it is off the board or a hole.
    pub(crate) fn square_at(&self, board: Board, point: Point) -> Option<Point> {
        Some(point.modulo(self.periods(board))).filter(|&at| board.contains(at) && !self.is_hole(at))
    }

    /// The symmetries that keep the moves, the holes and the ends; the identity first.
    pub(crate) fn symmetries(&self, board: Board) -> Vec<Motion> {
        let (periods, [start, end]) = (self.periods(board), self.ends(board));
        let [across, up] = periods.map(|period| period.unwrap_or(1));
        let shifts = (0..across).flat_map(|x| (0..up).map(move |y| Point::new(x, y)));
        let mut turns: Vec<Symmetry> = self.piece.symmetries(Some(board));
        turns.retain(|g| !g.transposes || periods[0].is_some() == periods[1].is_some());
        let keeps = |motion: &Motion| {
            let image = [start, end].map(|end| end.map(|end| motion.apply(end)));
            image == if motion.symmetry.reverses { [end, start] } else { [start, end] }
                && self.map.iter().flat_map(|map| &map.holes).all(|&hole| self.is_hole(motion.apply(hole)))
        };
        let motions = |shift| {
            turns.iter().map(move |&symmetry| Motion { symmetry, corner: board.corner(), shift, periods })
        };
        shifts.flat_map(motions).filter(keeps).collect()
    }

    /// The options that say all of it but the piece.
    pub(crate) fn options(&self) -> Vec<String> {
        let wrap = self.wrap.map(|wrap| format!("{wrap:?}").to_lowercase());
        let named = [("map", self.map.as_ref().map(Map::to_string)), ("wrap", wrap)].into_iter().chain(
            [("start", self.start), ("end", self.end)]
                .map(|(name, place)| (name, place.as_ref().map(Place::to_string))),
        );
        let flags = [("closed", self.closed), ("undirected", self.undirected)];
        let flags = flags.into_iter().filter(|flag| flag.1).map(|(name, _)| name.to_owned());
        named.filter_map(|(name, value)| Some(format!("{name} {}", value?))).chain(flags).collect()
    }
}

/// "knight", or "knight (start a1, end h8)".
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.options()[..] {
            [] => self.piece.fmt(f),
            options => write!(f, "{} ({})", self.piece, options.join(", ")),
        }
    }
}
