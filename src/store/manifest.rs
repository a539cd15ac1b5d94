//! `manifest.json`: the folder's format version and its problem.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{FORMAT, disk, spelling};
use crate::board::{Colour, Lattice, Map, Piece, Place, Problem, Wrap};
use crate::error::{Error, Result};
use crate::graph::NamedGraph;

pub(super) const FILE: &str = "manifest.json";

/// A problem as it is written down.
#[serde_with::skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// For people; the moves decide.
    #[serialize_always]
    piece: Option<String>,
    moves: String,
    slides: bool,
    /// If there are more than two.
    dimensions: Option<usize>,
    /// If it is more than its moves.
    lattice: Option<Lattice>,
    map: Option<String>,
    wrap: Option<Wrap>,
    colour: Option<Colour>,
    start: Option<String>,
    end: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    closed: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    undirected: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    graphs: Vec<NamedGraph>,
}

impl Manifest {
    fn problem(self) -> Result<Problem> {
        self.graphs.iter().try_for_each(NamedGraph::check)?;
        let problem = Problem {
            piece: match self.lattice {
                Some(lattice) => Piece::of_lattice(lattice),
                None => Piece::parse_moves_in(&self.moves, self.slides, self.dimensions.unwrap_or(2))?,
            },
            map: self.map.as_deref().map(str::parse).transpose()?,
            wrap: self.wrap,
            colour: self.colour,
            graphs: self.graphs.into(),
            start: self.start.as_deref().map(str::parse).transpose()?,
            end: self.end.as_deref().map(str::parse).transpose()?,
            closed: self.closed,
            undirected: self.undirected,
        };
        problem.check().map(|()| problem)
    }
}

/// The problem as the checksums of the ledger and the journals take it in, in a format. What is saved
/// is always directed.
pub(super) fn context(problem: &Problem, format: u32) -> String {
    let mut options = String::new();
    let mut add =
        |name: &str, value: Option<String>| options.extend(value.map(|value| format!(" {name}={value}")));
    add("lattice", problem.piece.lattice.as_ref().map(spelling::word));
    add("map", problem.map.as_ref().map(Map::to_string));
    add("wrap", problem.wrap.as_ref().map(spelling::word));
    add("colour", problem.colour.as_ref().map(spelling::word));
    add("start", problem.start.as_ref().map(Place::to_string));
    add("end", problem.end.as_ref().map(Place::to_string));
    let graphs = (!problem.graphs.is_empty())
        .then(|| serde_json::to_vec(&*problem.graphs).expect("a graph is plain data"));
    add(
        "graphs",
        graphs.map(|json| format!("{:08x}", crc32fast::hash(&json))),
    );
    if problem.closed {
        options += " closed";
    }
    format!(
        "format={format} moves={} slides={}{options}",
        problem.piece.moves_text().replace(' ', ";"),
        problem.piece.slides()
    )
}

/// The folder's problem and format, if it has a manifest.
pub(super) fn read(dir: &Path) -> Result<Option<(Problem, u32)>> {
    let path = dir.join(FILE);
    let Some(text) = disk::text_if_present(&path)? else {
        return Ok(None);
    };
    let damaged =
        |cause: &dyn std::fmt::Display| Error::failed(format!("{} is damaged: {cause}", path.display()));
    let value: serde_json::Value = serde_json::from_str(&text).map_err(|cause| damaged(&cause))?;
    if let Some(format) = value["format"]
        .as_u64()
        .filter(|format| !(1..=FORMAT.into()).contains(format))
    {
        return Err(Error::input(format!(
            "{} has format version {format}, and this chesswalk reads versions 1 to {FORMAT}; use a newer one",
            dir.display()
        )));
    }
    let manifest: Manifest = serde_json::from_value(value).map_err(|cause| damaged(&cause))?;
    let format = manifest.format;
    manifest
        .problem()
        .map(|problem| Some((problem, format)))
        .map_err(|cause| damaged(&cause))
}

pub(super) fn write(dir: &Path, problem: &Problem) -> Result<()> {
    let manifest = Manifest {
        format: FORMAT,
        piece: problem
            .piece
            .name()
            .filter(|_| problem.graphs.is_empty())
            .map(Into::into),
        moves: problem.piece.moves_text(),
        slides: problem.piece.slides(),
        dimensions: Some(problem.dimensions()).filter(|&dimensions| dimensions > 2),
        lattice: problem.piece.lattice,
        map: problem.map.as_ref().map(Map::to_string),
        wrap: problem.wrap,
        colour: problem.colour,
        graphs: problem.graphs.to_vec(),
        start: problem.start.as_ref().map(Place::to_string),
        end: problem.end.as_ref().map(Place::to_string),
        closed: problem.closed,
        undirected: problem.undirected,
    };
    let text = serde_json::to_string_pretty(&manifest).expect("a manifest is plain data") + "\n";
    disk::replace(&dir.join(FILE), text.as_bytes())
}
