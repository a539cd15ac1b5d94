//! The options that say what is counted: the piece, the kind of walk and the board.

use std::path::{Path, PathBuf};

use clap::Args;

use super::args::positive;
use super::console::tell;
use crate::board::{Board, Piece, Place, Problem, Wrap};
use crate::error::{Error, Result};
use crate::input;
use crate::oeis::Entry;
use crate::store::Folder;

#[derive(Args)]
#[command(next_help_heading = "What is counted")]
pub(super) struct PieceArgs {
    /// The piece: a name, an OEIS entry, leaper:1,4 or knight+wazir [default: knight, or the folder's]
    #[arg(long, value_name = "NAME")]
    piece: Option<String>,
    /// The piece, by its moves, such as "1,0 0,1 -1,-1"
    #[arg(long, conflicts_with = "piece", allow_hyphen_values = true)]
    moves: Option<String>,
}

impl PieceArgs {
    pub fn given(&self) -> Result<Option<Piece>> {
        let is_entry = |name: &str| name.trim_start_matches(['A', 'a']).parse::<u32>().is_ok();
        match (&self.piece, &self.moves) {
            (Some(id), _) if is_entry(id) => Ok(Some(Entry::find(id)?.problem.piece.clone())),
            (Some(name), _) => Piece::named(name).map(Some),
            (None, Some(moves)) => Piece::parse_moves(moves, false).map(Some),
            (None, None) => Ok(None),
        }
    }

    /// An error if a piece was given and is not this one, which `owner` belongs to.
    pub fn require(&self, piece: &Piece, owner: impl std::fmt::Display) -> Result<()> {
        self.given()?.map_or(Ok(()), |given| piece.require(&given, owner))
    }

    /// The piece that was given, or else the folder's, or else the knight.
    pub fn piece(&self, quiet: bool, dir: Option<&Path>) -> Result<Piece> {
        let own = dir.map(Folder::problem_in).transpose()?.flatten().map(|problem| problem.piece);
        if let (Some(own), Some(dir)) = (&own, dir) {
            self.require(own, dir.display())?;
        }
        let piece = self.given()?.or(own).unwrap_or_default();
        if self.moves.is_some() && !quiet && piece.name().is_none() && !piece.is_reversible() {
            let leap = piece.moves()[piece.moves().len() - 1];
            tell(&format!(
                "note: --moves gives only the moves listed, each in one direction: {}; for every direction use --piece leaper:{},{}",
                piece.moves_text(),
                leap.x.abs(),
                leap.y.abs()
            ));
        }
        Ok(piece)
    }

    /// A folder whose values can be used, and that belongs to the piece if one was given.
    pub fn read(&self, dir: &Path) -> Result<Folder> {
        let folder = Folder::read_sound(dir)?;
        self.require(&folder.problem().piece, dir.display())?;
        Ok(folder)
    }
}

#[derive(Args)]
pub(super) struct ProblemArgs {
    #[command(flatten)]
    pub piece: PieceArgs,
    /// Only walks that begin there: b3, or 2,3, or `opposite` for the far corner
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    start: Option<Place>,
    /// Only walks that end there
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    end: Option<Place>,
    /// Cycles, with no marked start, once for each direction
    #[arg(long)]
    closed: bool,
    /// Count a walk and its reverse once
    #[arg(long)]
    undirected: bool,
    /// A drawn board: a line a rank, highest first; . is a square and x a hole
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Join opposite edges into a cylinder or a torus
    #[arg(long, value_enum, ignore_case = true, hide_possible_values = true, value_name = "x|y|xy")]
    wrap: Option<Wrap>,
}

impl ProblemArgs {
    /// Whether any option speaks of the kind of walk.
    pub fn has_kind(&self) -> bool {
        self.start.is_some()
            || self.end.is_some()
            || self.closed
            || self.undirected
            || self.map.is_some()
            || self.wrap.is_some()
    }

    /// Only the piece may come from a folder, so that one command never means two questions.
    pub fn problem(&self, quiet: bool, dir: Option<&Path>) -> Result<Problem> {
        let read =
            |path: &PathBuf| input::read(path)?.parse().map_err(|error: Error| error.at(path.display()));
        let Self { start, end, closed, undirected, wrap, .. } = *self;
        let (piece, map) = (self.piece.piece(quiet, dir)?, self.map.as_ref().map(read).transpose()?);
        let problem = Problem { piece, map, wrap, start, end, closed, undirected };
        problem.check().map(|()| problem)
    }
}

#[derive(Args)]
#[command(next_help_heading = None)]
pub(super) struct BoardArgs {
    /// The column: the board's side is K+2 for the knight, and K for other pieces
    #[arg(value_parser = positive, allow_negative_numbers = true)]
    pub k: Option<u64>,
    /// A rectangle instead of K
    #[arg(long, value_name = "WxH", conflicts_with = "k", allow_hyphen_values = true)]
    board: Option<Board>,
}

impl BoardArgs {
    pub fn board(&self, quiet: bool, problem: &Problem) -> Result<Board> {
        let board = match (self.board.or(self.k.map(|k| problem.piece.board(k))), &problem.map) {
            (Some(_), Some(_)) => {
                return Err(Error::input("--map is the board, so it cannot go with K or --board"));
            }
            (Some(board), None) => board,
            (None, Some(map)) => map.board(),
            (None, None) => {
                return Err(Error::input("a board is required: give K, --board WxH or --map FILE"));
            }
        };
        problem.check_on(board)?;
        if let Some(k) = self.k.filter(|_| !quiet && (problem.piece.margin() == 0 || !problem.is_plain())) {
            tell(&format!(
                "note: the {problem} on {board}; K = {k} means a side of K+2 for the knight, and of K for other pieces"
            ));
        }
        Ok(board)
    }
}
