//! Graph files. A signature, an extension or the caller names the format, and each format has a strict
//! grammar that accounts for every token. A file that names none is an edge list only if it can be
//! nothing else.

mod adjacency;
mod dimacs;
mod edge_doubts;
mod edge_list;
mod fields;
mod foreign;
mod graph6;
mod header;
mod market;
mod matrix;

use std::path::Path;

use super::NamedGraph;
use super::builder::Builder;
use crate::error::{Error, Result};
use crate::input;

/// A way to write a graph down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum GraphFormat {
    /// Two names a line.
    Edges,
    /// A vertex and then its neighbours, on each line.
    Adjacency,
    /// An adjacency matrix.
    Matrix,
    /// `p edge N M`, then `e U V`; or PACE.
    Dimacs,
    /// One line, as nauty writes it; sparse6 and digraph6 are read too.
    Graph6,
    /// Matrix Market.
    Mtx,
}

/// How to read a file of graphs.
#[derive(Clone, Copy, Debug, Default)]
pub struct GraphReader {
    /// What the file is. By default its signature or its extension says.
    pub format: Option<GraphFormat>,
    /// Whether edges are one-way, in a format that does not say.
    pub directed: bool,
    /// The most bytes that the text and its graphs may take.
    pub memory: Option<u64>,
}

impl GraphReader {
    /// The graphs in a file, or on standard input for `-`. Only graph6 can hold more than one.
    pub fn read(self, path: &Path) -> Result<Vec<NamedGraph>> {
        let text = input::read_within(path, self.memory.unwrap_or(u64::MAX))?;
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        self.parse_named(&text, &extension.to_lowercase())
            .map_err(|error| error.at(path.display()))
    }

    /// The graphs in a text.
    pub fn parse(self, text: &str) -> Result<Vec<NamedGraph>> {
        self.parse_named(text, "")
    }

    fn parse_named(self, text: &str, extension: &str) -> Result<Vec<NamedGraph>> {
        if lines(text).next().is_none() {
            return Err(Error::input("the file holds no graph"));
        }
        let format = self.format_of(text, extension)?;
        let room = self.memory.map(|bytes| bytes.saturating_sub(text.len() as u64));
        let builder = Builder::within(room.unwrap_or(u64::MAX));
        let graph = match format {
            Some(GraphFormat::Graph6) => return graph6::parse(text, self.directed, builder),
            Some(GraphFormat::Adjacency) => adjacency::parse(text, self.directed, builder),
            Some(GraphFormat::Matrix) => matrix::parse(text, builder),
            Some(GraphFormat::Dimacs) => dimacs::parse(text, self.directed, builder),
            Some(GraphFormat::Mtx) => market::parse(text, builder),
            Some(GraphFormat::Edges) | None => {
                edge_list::parse(text, self.directed, format.is_some(), builder)
            }
        };
        Ok(vec![graph?])
    }

    /// None if nothing names the format.
    fn format_of(self, text: &str, extension: &str) -> Result<Option<GraphFormat>> {
        if market::has_signature(text) {
            // To every other format the signature would be a comment, and the sizes an edge.
            return match self.format {
                None | Some(GraphFormat::Mtx) => Ok(Some(GraphFormat::Mtx)),
                Some(_) => Err(Error::input(
                    "the file says that it is Matrix Market; leave out `graph_format`",
                )
                .at_line(1)),
            };
        }
        if self.format.is_some() {
            return Ok(self.format);
        }
        if graph6::has_signature(text) {
            return Ok(Some(GraphFormat::Graph6));
        }
        if dimacs::has_signature(text) {
            return Ok(Some(GraphFormat::Dimacs));
        }
        foreign::refuse(text, extension)?;
        Ok(match extension {
            _ if adjacency::has_signature(text) => Some(GraphFormat::Adjacency),
            "edgelist" => Some(GraphFormat::Edges),
            "adjlist" | "lst" => Some(GraphFormat::Adjacency),
            "mat" => Some(GraphFormat::Matrix),
            "col" | "clq" | "dimacs" | "gr" => Some(GraphFormat::Dimacs),
            "g6" | "s6" | "d6" => Some(GraphFormat::Graph6),
            "mtx" => Some(GraphFormat::Mtx),
            _ => None,
        })
    }
}

impl NamedGraph {
    /// The graphs in a text, by a [`GraphReader`] that knows only whether edges are one-way.
    pub fn parse(text: &str, directed: bool) -> Result<Vec<Self>> {
        GraphReader {
            directed,
            ..GraphReader::default()
        }
        .parse(text)
    }

    /// The graphs in a file, by a [`GraphReader`] that knows only whether edges are one-way.
    pub fn read(path: &Path, directed: bool) -> Result<Vec<Self>> {
        GraphReader {
            directed,
            ..GraphReader::default()
        }
        .read(path)
    }

    /// The graph as text.
    pub fn write(&self, format: GraphFormat) -> Result<String> {
        if matches!(format, GraphFormat::Matrix | GraphFormat::Graph6)
            && self.names().len() > Self::MAX_LISTED
        {
            return Err(Error::limit(format!(
                "the limit for a matrix or graph6 is {} vertices; use `format` edges",
                Self::MAX_LISTED
            )));
        }
        match format {
            GraphFormat::Edges => Ok(edge_list::write(self)),
            GraphFormat::Adjacency => Ok(adjacency::write(self)),
            GraphFormat::Matrix => Ok(matrix::write(self)),
            GraphFormat::Dimacs => Ok(dimacs::write(self)),
            GraphFormat::Graph6 => graph6::write(self),
            GraphFormat::Mtx => Ok(market::write(self)),
        }
    }
}

/// Whether a trimmed line is a comment, or markup from a spreadsheet or a Markdown page.
fn is_comment(line: &str) -> bool {
    let is_fence = line
        .strip_prefix("```")
        .is_some_and(|rest| rest.chars().all(|c| c.is_ascii_lowercase()));
    is_fence || line.starts_with("sep=") || line.starts_with(['#', '%']) && !input::is_spreadsheet_error(line)
}

/// The lines that are neither blank nor comments, trimmed, each after its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let trimmed = text.lines().map(|line| line.trim_matches(' ').trim_end());
    (1..)
        .zip(trimmed)
        .filter(|(_, line)| !line.is_empty() && !is_comment(line.trim_start()))
}

/// The comments before the first such line, without their marks.
fn opening_comments(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .take_while(|(_, line)| line.is_empty() || is_comment(line))
        .map(|(number, line)| (number, line.trim_start_matches(['#', '%']).trim()))
}

/// The words of a line in a format whose names are numbers, up to any comment.
fn words(line: &str) -> Vec<&str> {
    line.split('#')
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .collect()
}

/// The value of a number, with a decimal point or a decimal comma.
fn number(field: &str) -> Option<f64> {
    let has_digit = field.contains(|c: char| c.is_ascii_digit());
    let value = if field.contains(',') {
        field.replace(',', ".").parse()
    } else {
        field.parse()
    };
    value.ok().filter(|_| has_digit)
}

/// The position of a vertex that is numbered from 1.
fn numbered_vertex(word: &str, vertices: usize) -> Result<usize> {
    match word.parse::<usize>() {
        Ok(number) if (1..=vertices).contains(&number) => Ok(number - 1),
        _ => Err(Error::input(format!(
            "unknown vertex {}: they are numbered from 1 to {vertices}",
            input::excerpt(word)
        ))),
    }
}

/// The error for a file that has another number of things than it says.
fn miscount(things: &str, declared: usize, found: usize) -> Error {
    let cure = if found < declared {
        "it may have been cut short"
    } else {
        "correct that number"
    };
    Error::input(format!(
        "{declared} {things} are declared, but the file has {found}; {cure}"
    ))
}

/// Whether a file's edges are one-way, given what its opening comments say and what the caller does.
fn is_directed(text: &str, directed: bool) -> Result<bool> {
    for (line, comment) in opening_comments(text) {
        let first_word = comment.split([' ', '\t', ':', ',']).next().unwrap_or_default();
        let denies = ["false", "no", "0"]
            .iter()
            .any(|word| comment.to_lowercase().ends_with(&format!(": {word}")));
        match first_word.to_lowercase().as_str() {
            "directed" | "asym" if !denies => return Ok(true),
            "undirected" | "sym" if directed && !denies => {
                return Err(Error::input(
                    "the file says that it is undirected, so `directed` cannot go with it",
                )
                .at_line(line));
            }
            _ => {}
        }
    }
    Ok(directed)
}

/// The comment that makes a written file read back as one-way, if it is.
fn direction_comment(graph: &NamedGraph) -> String {
    if graph.is_reversible() {
        String::new()
    } else {
        "# Directed graph\n".into()
    }
}
