//! The keywords that every call shares: what is counted, and how.

use std::time::Duration;

use bytesize::ByteSize;
use chesswalk::{Board, Counter, Error, Map, NamedGraph, Piece, Problem, Result};
use clap::ValueEnum;
use serde::Deserialize;

/// A column K of the table, or sides as `8x8`.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Size {
    K(u64),
    Sides(String),
}

impl Size {
    pub fn board(&self, problem: &Problem) -> Result<Board> {
        match self {
            Self::K(k @ 1..=1_000_000_000_000_000_000) => Ok(problem.piece().board(*k)),
            Self::K(_) => Err(Error::input("expected a whole number from 1 to 10^18")),
            Self::Sides(sides) => sides.parse(),
        }
    }
}

#[derive(Deserialize)]
struct Graph {
    names: Vec<String>,
    edges: Vec<[usize; 2]>,
    directed: bool,
    start: Option<String>,
    end: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    board: Option<Size>,
    piece: Option<String>,
    moves: Option<String>,
    start: Option<String>,
    end: Option<String>,
    closed: bool,
    undirected: bool,
    map: Option<String>,
    squares: Option<String>,
    holes: Option<String>,
    colour: Option<String>,
    wrap: Option<String>,
    graphs: Vec<Graph>,
    engine: Option<String>,
    double_check: bool,
    threads: Option<u16>,
    memory: Option<String>,
    time_limit: Option<String>,
}

/// Calls that save nothing refuse work of more than this, as the commands do.
const LONGEST_UNSAVED: Duration = Duration::from_secs(24 * 60 * 60);

fn choice<T: ValueEnum>(keyword: &str, word: &str) -> Result<T> {
    T::from_str(word, true).map_err(|_| {
        let known: Vec<_> = T::value_variants()
            .iter()
            .filter_map(T::to_possible_value)
            .map(|value| value.get_name().to_owned())
            .collect();
        Error::input(format!(
            "invalid value '{word}' for {keyword} [possible values: {}]",
            known.join(", ")
        ))
    })
}

impl Graph {
    fn named(&self) -> Result<NamedGraph> {
        let mut graph = NamedGraph::new(self.names.clone(), self.edges.iter().copied(), self.directed)?;
        if let Some(start) = &self.start {
            graph = graph.start(start)?;
        }
        if let Some(end) = &self.end {
            graph = graph.end(end)?;
        }
        Ok(graph)
    }
}

impl Options {
    /// Whether any keyword says what is counted.
    pub fn has_problem(&self) -> bool {
        let words = [
            &self.piece,
            &self.moves,
            &self.start,
            &self.end,
            &self.map,
            &self.colour,
            &self.wrap,
        ];
        words.iter().any(|word| word.is_some()) || self.closed || self.undirected || !self.graphs.is_empty()
    }

    pub fn problem(&self) -> Result<Problem> {
        let mut problem = match (&self.piece, &self.moves, self.graphs.is_empty()) {
            (None, None, false) => {
                Problem::on_graphs(self.graphs.iter().map(Graph::named).collect::<Result<_>>()?)
            }
            (None, None, true) => Problem::default(),
            (Some(name), None, true) => Piece::named(name)?.into(),
            (None, Some(moves), true) => Piece::parse_moves(moves, false)?.into(),
            _ => return Err(Error::input("only one of piece, moves and graph can be given")),
        };
        if let Some(start) = &self.start {
            problem = problem.start(start.parse()?);
        }
        if let Some(end) = &self.end {
            problem = problem.end(end.parse()?);
        }
        if let Some(drawing) = &self.map {
            problem = problem.map(Map::parse(
                drawing,
                self.squares.as_deref(),
                self.holes.as_deref(),
            )?);
        }
        if let Some(colour) = &self.colour {
            problem = problem.colour(choice("colour", colour)?);
        }
        if let Some(wrap) = &self.wrap {
            problem = problem.wrap(choice("wrap", wrap)?);
        }
        if self.closed {
            problem = problem.closed();
        }
        if self.undirected {
            problem = problem.undirected();
        }
        problem.check().map(|()| problem)
    }

    pub fn given_board(&self, problem: &Problem) -> Result<Option<Board>> {
        match (&self.board, problem.own_board()) {
            (Some(_), Some(_)) => Err(Error::input(
                "the map or the graph is the board, so it cannot go with another",
            )),
            (Some(size), None) => size.board(problem).map(Some),
            (None, own) => Ok(own),
        }
    }

    pub fn board(&self, problem: &Problem) -> Result<Board> {
        self.given_board(problem)?
            .ok_or_else(|| Error::input("a board is required: give board, map or graph"))
    }

    pub fn counter(&self, problem: Problem) -> Result<Counter> {
        let mut counter = Counter::of(problem)
            .double_check(self.double_check)
            .longest_unsaved(LONGEST_UNSAVED);
        if let Some(engine) = &self.engine {
            counter = counter.engine(choice("engine", engine)?);
        }
        match self.threads {
            Some(threads @ 1..=4096) => counter = counter.threads(threads.into()),
            Some(_) => return Err(Error::input("threads must be from 1 to 4096")),
            None => {}
        }
        if let Some(size) = &self.memory {
            let bytes: ByteSize = size
                .parse()
                .map_err(|_| Error::input("expected a size such as 500MiB or 8GiB"))?;
            counter = counter.memory(bytes.0);
        }
        if let Some(time) = &self.time_limit {
            counter = counter.time_limit(
                humantime::parse_duration(time)
                    .map_err(|_| Error::input("expected a time such as 90s, 45m or 8h"))?,
            );
        }
        Ok(counter)
    }
}
