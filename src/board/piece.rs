//! A piece is a value: a set of moves. A sliding piece may repeat a move any number of times in
//! one turn. Nothing blocks a move; only the squares landed on are visited.

use std::collections::BTreeSet;
use std::fmt;

use super::moves::{self, with_images};
use super::names::named_in;
use super::{Board, Lattice, Point, Symmetry, named_pieces};
use crate::error::Error;
use crate::graph::MAX_DIMENSIONS;
use crate::input::excerpt;

/// A chess piece, given by its moves. The default is the knight.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Sorted, distinct and non-zero.
    moves: Vec<Point>,
    slides: bool,
    dimensions: usize,
    /// A lattice that is more than these moves from every square.
    pub(crate) lattice: Option<Lattice>,
}

impl Piece {
    pub(crate) const MAX_LEAP: u32 = 16;
    /// On a flat board, and on one with more sides.
    pub(crate) const MAX_MOVES: usize = 64;
    const MAX_MOVES_IN_SPACE: usize = 1024;

    pub(crate) fn new(mut moves: Vec<Point>, slides: bool, dimensions: usize) -> Result<Self, Error> {
        moves.sort_unstable();
        let most_moves = if dimensions == 2 {
            Self::MAX_MOVES
        } else {
            Self::MAX_MOVES_IN_SPACE
        };
        let problem = if moves.is_empty() {
            "the move set is empty; give moves such as \"1,0 0,1 -1,-1\"".into()
        } else if moves.contains(&Point::ORIGIN) {
            format!(
                "{} is not a move: it stays on its square",
                Point::ORIGIN.text(dimensions)
            )
        } else if let Some(pair) = moves.windows(2).find(|pair| pair[0] == pair[1]) {
            format!("the move {} is repeated", pair[0].text(dimensions))
        } else if let Some(step) = moves.iter().find(|step| step.leap() > Self::MAX_LEAP) {
            format!(
                "the leap {} is too long: the limit is {} squares",
                step.text(dimensions),
                Self::MAX_LEAP
            )
        } else if moves.len() > most_moves {
            format!("{} moves are too many: the limit is {most_moves}", moves.len())
        } else {
            return Ok(Self {
                moves,
                slides,
                dimensions,
                lattice: None,
            });
        };
        Err(Error::input(problem))
    }

    fn check_dimensions(dimensions: usize) -> Result<(), Error> {
        match dimensions {
            2..=MAX_DIMENSIONS => Ok(()),
            _ => Err(Error::input(format!(
                "a board has 2 to {MAX_DIMENSIONS} dimensions"
            ))),
        }
    }

    /// Reads moves written as `1,0 0,1`, `(1, 0), (0, 1)`, `[[1,0],[0,1]]` and the like. The
    /// numbers of a move have commas between them, or brackets of their own around them.
    pub fn parse_moves(text: &str, slides: bool) -> Result<Self, Error> {
        Self::parse_moves_in(text, slides, moves::dimensions(text))
    }

    /// Reads moves that have so many coordinates each.
    pub fn parse_moves_in(text: &str, slides: bool, dimensions: usize) -> Result<Self, Error> {
        Self::check_dimensions(dimensions)?;
        Self::new(moves::parse(text, dimensions, false)?, slides, dimensions)
    }

    /// The piece whose endless board is this lattice.
    pub fn of_lattice(lattice: Lattice) -> Self {
        let dimensions = lattice.leap().len();
        let mut moves = with_images(&[Point::of(lattice.leap())], dimensions);
        moves.retain(|&step| lattice.keeps(step));
        Self {
            moves,
            slides: false,
            dimensions,
            lattice: (!lattice.is_leaper()).then_some(lattice),
        }
    }

    /// The piece with these moves, each `(dx, dy)`.
    ///
    /// # Errors
    /// If there are no moves or more than 64, or one is `(0, 0)`, repeated, or leaps past 16 squares.
    pub fn with_moves(moves: &[(i32, i32)]) -> Result<Self, Error> {
        Self::new(moves.iter().map(|&(x, y)| Point::new(x, y)).collect(), false, 2)
    }

    /// The piece of this name, as `chesswalk pieces` lists them; or `leaper:a,b`, with all the
    /// rotations and reflections of one leap; or a union, such as `knight+wazir`.
    ///
    /// # Errors
    /// If no piece has the name, or a union mixes sliders with leapers.
    pub fn named(name: &str) -> Result<Self, Error> {
        let leaps = name.split('+').filter_map(|part| part.split_once(':'));
        Self::named_in(
            name,
            leaps.map(|(_, leap)| moves::dimensions(leap)).fold(2, usize::max),
        )
    }

    /// The piece of this name on a board with so many sides. A leaper takes every signed permutation of its move,
    /// filled up with zeros. The king goes to every neighbour, and the rook along every axis.
    ///
    /// # Errors
    /// As [`Self::named`], or if the piece has no meaning there.
    pub fn named_in(name: &str, dimensions: usize) -> Result<Self, Error> {
        Self::check_dimensions(dimensions)?;
        let part = |name: &str| match name.trim().to_lowercase().strip_prefix("leaper:") {
            Some(leaps) => {
                let leaps = Self::new(moves::parse(leaps, dimensions, true)?, false, dimensions)?;
                Self::new(with_images(&leaps.moves, dimensions), false, dimensions)
            }
            None => named_in(name, dimensions),
        };
        let parts = name.split('+').map(part).collect::<Result<Vec<_>, _>>()?;
        if parts.iter().any(|part| part.slides != parts[0].slides) {
            return Err(Error::input(format!(
                "{} mixes sliding and leaping; a piece does one or the other",
                excerpt(name)
            )));
        }
        let moves: BTreeSet<_> = parts.iter().flat_map(|part| part.moves.clone()).collect();
        Self::new(moves.into_iter().collect(), parts[0].slides, dimensions)
    }

    /// An error unless `other` is this piece, which `owner` belongs to.
    pub fn require(&self, other: &Self, owner: impl fmt::Display) -> Result<(), Error> {
        if self == other {
            return Ok(());
        }
        Err(Error::input(format!(
            "{owner} belongs to the {self}, not the {other}"
        )))
    }

    /// Its name, if it has one.
    pub fn name(&self) -> Option<&'static str> {
        let is_own = |(name, flat): &&(&str, Self)| match self.dimensions {
            2 => flat == self,
            dimensions => named_in(name, dimensions).is_ok_and(|piece| piece == *self),
        };
        named_pieces().iter().find(is_own).map(|(name, _)| *name)
    }

    /// The name of its endless board, if that is a lattice that has one.
    pub fn lattice_name(&self) -> Option<String> {
        Lattice::ALL
            .into_iter()
            .find(|&lattice| Self::of_lattice(lattice) == *self)
            .map(Lattice::name)
    }

    /// How many coordinates its moves have.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// Its moves, sorted. A slider may repeat each.
    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    /// The moves in the form that [`Self::parse_moves`] reads.
    pub fn moves_text(&self) -> String {
        self.moves
            .iter()
            .map(|step| step.text(self.dimensions))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Whether it goes any distance along a line.
    pub fn slides(&self) -> bool {
        self.slides
    }

    /// The moves that fit on a board, with each distance of a slide as a move of its own.
    pub(crate) fn moves_on(&self, board: Board) -> Vec<Point> {
        let range = if self.slides {
            board.corner().leap() as i32
        } else {
            1
        };
        let leaps = self
            .moves
            .iter()
            .flat_map(|&step| (1..=range).map(move |times| step * times));
        leaps.filter(|step| board.contains(step.abs())).collect()
    }

    /// The furthest that one move goes along either axis.
    pub(crate) fn leap(&self) -> u32 {
        self.moves.iter().map(|step| step.leap()).max().unwrap_or(0)
    }

    /// Whether every move can be taken back.
    pub fn is_reversible(&self) -> bool {
        self.lattice.is_some() || self.moves.iter().all(|&step| self.has_move(-step))
    }

    fn has_move(&self, step: Point) -> bool {
        self.moves.binary_search(&step).is_ok()
    }

    /// Whether it has every rotation and reflection of each move.
    fn is_leaper(&self) -> bool {
        with_images(&self.moves, self.dimensions).len() == self.moves.len()
    }

    /// 1 for a square of the endless board that has the origin's moves, and -1 for one that has their opposites.
    fn sense(&self, square: Point) -> i32 {
        if square.x % self.lattice.map_or(1, Lattice::period) == 0 {
            1
        } else {
            -1
        }
    }

    /// How many squares of the endless board no translation takes to one another.
    pub(crate) fn kinds_of_square(&self) -> u8 {
        if self.lattice.is_some_and(|lattice| lattice.period() > 1) {
            2
        } else {
            1
        }
    }

    /// The squared length that counts as 1.
    pub(crate) fn squared_unit(&self) -> u64 {
        self.lattice.map_or(1, Lattice::squared_unit)
    }

    /// On the endless board, where the moves from a square lead or, if `sign` is -1, where those to it come from.
    pub(crate) fn neighbours(&self, from: Point, sign: i32) -> impl Iterator<Item = Point> {
        let sign = if self.lattice.is_some() {
            self.sense(from)
        } else {
            sign
        };
        self.moves.iter().map(move |&step| from + step * sign)
    }

    /// The square that lies to the origin as `to` does to `from`.
    pub(crate) fn offset(&self, from: Point, to: Point) -> Point {
        (to - from) * self.sense(from)
    }

    /// The symmetries of this piece's walks on a board, or on the endless board.
    pub(crate) fn symmetries(&self, board: Option<Board>) -> Vec<Symmetry> {
        let corner = board.map_or(Point::ORIGIN, Board::corner);
        let is_leaper = self.is_leaper();
        let mut symmetries = Symmetry::all(self.dimensions);
        symmetries.retain(|g| g.apply(corner).abs() == corner);
        symmetries.retain(|g| {
            is_leaper
                || self
                    .moves
                    .iter()
                    .all(|&step| self.has_move(g.apply_to_move(step)))
        });
        symmetries
    }

    /// The side of the board less k: 2 in the knight's OEIS entry, 0 in all the others.
    pub fn margin(&self) -> u64 {
        if *self == named_pieces()[0].1 { 2 } else { 0 }
    }

    /// The board of column k.
    pub fn board(&self, k: u64) -> Board {
        Board::cube(k + self.margin(), self.dimensions)
    }

    /// The column that a board is, if it is one.
    pub fn column_of(&self, board: Board) -> Option<u64> {
        (board.is_square() && board.width > self.margin()).then(|| board.width - self.margin())
    }
}

impl Default for Piece {
    fn default() -> Self {
        named_pieces()[0].1.clone()
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_least = |step: &&Point| step.x >= 0 && step.coordinates()[..self.dimensions].is_sorted();
        match (self.lattice, self.name()) {
            (Some(lattice), _) => write!(f, "{} lattice", lattice.name()),
            (_, Some(name)) if self.dimensions > 2 => write!(f, "{}-dimensional {name}", self.dimensions),
            (_, Some(name)) => f.write_str(name),
            _ if self.is_leaper() && !self.slides => {
                let leaps = self.moves.iter().filter(is_least);
                f.write_str(
                    &Vec::from_iter(leaps.map(|leap| format!("leaper:{}", leap.text(self.dimensions))))
                        .join("+"),
                )
            }
            _ => write!(f, "piece with moves \"{}\"", self.moves_text()),
        }
    }
}
