//! The options that say what is counted: the piece, the kind of walk and the board.

use std::path::{Path, PathBuf};

use clap::Args;

use chesswalk::oeis::Sequence;
use chesswalk::{
    Board, Colour, Error, GraphFormat, GraphReader, Lattice, MAX_DIMENSIONS, Map, NamedGraph, Piece, Place,
    Problem, Result, ResultsFolder, Wrap,
};

use super::console::inform;
use super::machine::MachineArgs;
use super::parsers::{Size, size};

#[derive(Args)]
#[command(next_help_heading = "What is counted")]
pub(super) struct PieceArgs {
    /// The piece: a name, an OEIS entry, leaper:1,4 or knight+wazir [default: knight, or the folder's]
    #[arg(long, value_name = "NAME")]
    piece: Option<String>,
    /// The piece, by its moves, such as "1,0 0,1 -1,-1"
    #[arg(long, conflicts_with = "piece", allow_hyphen_values = true)]
    moves: Option<String>,
    /// The piece moves in this many dimensions [default: as many as the board has sides]
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u8).range(2..=MAX_DIMENSIONS as i64))]
    dimensions: Option<u8>,
    /// A lattice, in place of the piece
    #[arg(long, value_enum, ignore_case = true, value_name = "NAME", conflicts_with_all = ["piece", "moves", "dimensions"])]
    lattice: Option<Lattice>,
}

impl PieceArgs {
    /// The piece that the options give, on a board that has so many `sides`, if that is known.
    pub fn given(&self, sides: Option<usize>) -> Result<Option<Piece>> {
        let is_entry = |name: &str| name.trim_start_matches(['A', 'a']).parse::<u32>().is_ok();
        let dimensions = self.dimensions.map(usize::from).or(sides);
        let piece = match (&self.piece, &self.moves, dimensions) {
            (Some(id), ..) if is_entry(id) => Sequence::find(id)?.problem().piece().clone(),
            (Some(name), _, Some(dimensions)) => Piece::named_in(name, dimensions)?,
            (Some(name), _, None) => Piece::named(name)?,
            (_, Some(moves), Some(dimensions)) => Piece::parse_moves_in(moves, false, dimensions)?,
            (_, Some(moves), None) => Piece::parse_moves(moves, false)?,
            (None, None, _) => return Ok(self.lattice.map(Piece::of_lattice)),
        };
        Ok(Some(piece))
    }

    /// An error if the options give another piece than this one, which `owner` belongs to.
    pub fn require(&self, piece: &Piece, owner: impl std::fmt::Display) -> Result<()> {
        if let Some(dimensions) = self
            .dimensions
            .filter(|&given| usize::from(given) != piece.dimensions())
        {
            return Err(Error::input(format!(
                "{owner} belongs to the {piece}, which does not move in {dimensions} dimensions"
            )));
        }
        let sides = Some(piece.dimensions()).filter(|&sides| sides > 2);
        self.given(sides)?
            .map_or(Ok(()), |given| piece.require(&given, owner))
    }

    /// The piece that was given, or else the folder's, or else the knight.
    pub fn piece(&self, dir: Option<&Path>, sides: Option<usize>) -> Result<Piece> {
        let own = dir.map(ResultsFolder::problem_in).transpose()?.flatten();
        let piece = match (own.zip(dir), self.given(sides)) {
            (Some((own, dir)), _) => self
                .require(own.piece(), dir.display())
                .map(|()| own.piece().clone())?,
            (None, Ok(None)) => {
                Piece::named_in("knight", self.dimensions.map(usize::from).or(sides).unwrap_or(2))?
            }
            (None, given) => given?.expect("the arm above takes no piece"),
        };
        if self.moves.is_some() && piece.name().is_none() && !piece.is_reversible() {
            let leap = piece.moves()[piece.moves().len() - 1];
            inform(&format!(
                "note: --moves gives only the moves listed, each in one direction: {}; for every direction use --piece leaper:{}",
                piece.moves_text(),
                leap.abs().text(piece.dimensions())
            ));
        }
        Ok(piece)
    }

    /// A folder whose values can be used, and that belongs to the piece if one was given.
    pub fn read(&self, dir: &Path) -> Result<ResultsFolder> {
        let folder = ResultsFolder::open(dir)?;
        self.require(folder.problem().piece(), dir.display())?;
        Ok(folder)
    }
}

#[derive(Args)]
pub(super) struct ProblemArgs {
    #[command(flatten)]
    pub piece: PieceArgs,
    /// Only walks that begin there: b3, or 2,3, or `opposite` for the far corner; or a vertex, by name
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    start: Option<String>,
    /// Only walks that end there
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    end: Option<String>,
    /// Cycles, with no marked start, once for each direction
    #[arg(long)]
    closed: bool,
    /// Count a walk and its reverse once
    #[arg(long)]
    undirected: bool,
    /// A drawn board: a line a rank, highest first; . is a square, x # or * a hole, S the start and E the end
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// The map's marks for a square, in place of .
    #[arg(long, value_name = "CHARS", requires = "map", allow_hyphen_values = true)]
    squares: Option<String>,
    /// The map's marks for a hole
    #[arg(long, value_name = "CHARS", requires = "map", allow_hyphen_values = true)]
    holes: Option<String>,
    /// Only the squares of one colour; a1 is dark
    #[arg(
        long,
        alias = "color",
        value_enum,
        ignore_case = true,
        hide_possible_values = true,
        value_name = "dark|light"
    )]
    colour: Option<Colour>,
    /// Join opposite edges into a cylinder or a torus; the further axes are z, w, v and u
    #[arg(long, value_name = "x|y|xy")]
    wrap: Option<Wrap>,
    /// A graph in place of the piece and the board: a file of edges, or see --graph-format; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["piece", "moves", "dimensions", "lattice", "map", "colour", "wrap"])]
    graph: Option<PathBuf>,
    /// What the graph's file is [default: what its signature or extension says, or else an edge list]
    #[arg(long, value_enum, ignore_case = true, value_name = "FORMAT")]
    graph_format: Option<GraphFormat>,
    /// The graph's edges are one-way
    #[arg(long)]
    directed: bool,
    /// What stands for the files of `--graph` and `--map`, where a caller holds them in memory.
    #[arg(skip)]
    pub held: Held,
}

/// Graphs or a drawn map, in place of a file.
#[derive(Clone, Default)]
pub struct Held {
    pub graphs: Vec<NamedGraph>,
    pub drawing: Option<String>,
}

impl ProblemArgs {
    /// Whether any option speaks of the kind of walk.
    pub fn has_kind(&self) -> bool {
        let has_board =
            self.map.is_some() || self.wrap.is_some() || self.colour.is_some() || self.graph.is_some();
        self.start.is_some() || self.end.is_some() || self.closed || self.undirected || has_board
    }

    pub fn has_graph(&self) -> bool {
        self.graph.is_some()
    }

    /// For a command that a file's limit on the length does not bear on.
    pub fn problem(
        &self,
        dir: Option<&Path>,
        sides: Option<usize>,
        machine: &MachineArgs,
    ) -> Result<Problem> {
        let problem = self.read(dir, sides, machine)?;
        if let Some(max_n) = problem.max_n() {
            inform(&format!(
                "note: the file's 'l {}' limits only columns and totals",
                max_n - 1
            ));
        }
        Ok(problem)
    }

    /// Only the piece may come from a folder, so that one command never means two questions. `sides` is how many
    /// the command's boards have, if it names any.
    pub fn read(&self, dir: Option<&Path>, sides: Option<usize>, machine: &MachineArgs) -> Result<Problem> {
        if let Some(path) = &self.graph {
            let problem = self.on_graphs(path, machine)?;
            return match problem.graphs().len() {
                1 => Ok(problem),
                graphs => Err(Error::input(format!(
                    "{} holds {graphs} graphs; `chesswalk sequence --graphs` counts on each",
                    path.display()
                ))),
            };
        }
        if self.graph_format.is_some() {
            return Err(Error::input("`graph_format` is for a graph; give `graph` FILE"));
        }
        if self.directed {
            return Err(Error::input(
                "`directed` is for a graph; one-way moves on a board come from `moves`",
            ));
        }
        let mut problem = Problem::from(self.piece.piece(dir, sides)?);
        let dimensions = problem.dimensions();
        let place = |name: &String| Place::parse_in(name, dimensions);
        problem.start = self.start.as_ref().map(place).transpose()?;
        problem.end = self.end.as_ref().map(place).transpose()?;
        if let Some(path) = &self.map {
            let parse = |drawing: &str| Map::parse(drawing, self.squares.as_deref(), self.holes.as_deref());
            problem = problem.map(match &self.held.drawing {
                Some(drawing) => parse(drawing)?,
                None => machine.while_reading(|_| {
                    parse(&crate::input::read(path)?).map_err(|error| error.at(path.display()))
                })?,
            });
        }
        problem.wrap = self.wrap;
        problem.colour = self.colour;
        self.with_kind(problem)
    }

    /// The walks on each graph of a file.
    pub fn on_graphs(&self, path: &Path, machine: &MachineArgs) -> Result<Problem> {
        if !self.held.graphs.is_empty() {
            return self.with_kind(Problem::on_graphs(self.held.graphs.clone()));
        }
        let with_ends = |mut graph: NamedGraph| {
            if let Some(start) = &self.start {
                graph = graph.start(start)?;
            }
            if let Some(end) = &self.end {
                graph = graph.end(end)?;
            }
            Ok(graph)
        };
        machine.while_reading(|memory| {
            let reader = GraphReader {
                format: self.graph_format,
                directed: self.directed,
                memory: Some(memory),
            };
            let graphs = reader
                .read(path)?
                .into_iter()
                .map(with_ends)
                .collect::<Result<_>>()?;
            self.with_kind(Problem::on_graphs(graphs))
        })
    }

    fn with_kind(&self, mut problem: Problem) -> Result<Problem> {
        problem.closed = self.closed;
        problem.undirected = self.undirected;
        problem.check().map(|()| problem)
    }
}

/// All the boards of the table, in words.
pub(super) fn every_board(problem: &Problem) -> String {
    let shape = if problem.dimensions() == 2 {
        "square"
    } else {
        "cubic"
    };
    format!("the {shape} boards from {} (k = 1) up", problem.piece().board(1))
}

#[derive(Args)]
#[command(next_help_heading = None)]
pub(super) struct BoardArgs {
    /// The board, as 8x8, 4x4x4 or the column K: its side is K+2 for the knight, and K for other pieces
    #[arg(value_name = "K|WxH", value_parser = size, allow_negative_numbers = true)]
    size: Option<Size>,
    /// The same as WxH
    #[arg(long, value_name = "WxH", conflicts_with = "size", allow_hyphen_values = true)]
    board: Option<Board>,
}

impl BoardArgs {
    /// The column, if the board was given as one.
    pub fn k(&self) -> Option<u64> {
        if let Some(Size::K(k)) = self.size {
            Some(k)
        } else {
            None
        }
    }

    /// How many sides the board has, if it was given by those.
    pub fn sides(&self) -> Option<usize> {
        self.board
            .map(Board::dimensions)
            .or(self.size.and_then(Size::sides))
    }

    pub fn given(&self, problem: &Problem) -> Result<Option<Board>> {
        match (
            self.board.or(self.size.map(|size| size.board(problem.piece()))),
            problem.own_board(),
        ) {
            (Some(_), Some(_)) => {
                let option = if problem.graphs().is_empty() {
                    "`map`"
                } else {
                    "`graph`"
                };
                Err(Error::input(format!(
                    "{option} is the board, so it cannot go with K or `board`"
                )))
            }
            (given, own) => Ok(given.or(own)),
        }
    }

    /// The board, which it also announces.
    pub fn board(&self, problem: &Problem) -> Result<Board> {
        let board = self
            .given(problem)?
            .ok_or_else(|| Error::input("a board is required: give K, WxH, `map` FILE or `graph` FILE"))?;
        problem.check_on(board)?;
        let column = self.k().map_or_else(String::new, |k| format!(" (K = {k})"));
        inform(&problem.describe_on(&format!("{board}{column}")));
        Ok(board)
    }
}
