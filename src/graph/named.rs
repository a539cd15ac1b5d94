//! A person's own graph, with names for its vertices.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Automorphism, Graph, Instance, Point, Square, dimacs, edge_list, graph6};
use crate::error::{Error, Result};
use crate::input::{self, excerpt};

/// A graph to count on in place of a board. A walk is a list of vertices, so loops and doubled edges
/// are dropped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NamedGraph {
    pub(super) names: Vec<String>,
    /// An edge is two arcs.
    pub(super) arcs: BTreeSet<[Square; 2]>,
    pub(crate) start: Option<Square>,
    pub(crate) end: Option<Square>,
    #[serde(skip)]
    pub(crate) max_n: Option<u64>,
}

/// A way to write a graph down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum GraphFormat {
    /// Two names a line.
    Edges,
    /// `p edge N M`, then `e U V`.
    Dimacs,
    /// One line, as nauty writes it.
    Graph6,
}

impl NamedGraph {
    /// The most vertices that a graph may have.
    pub const MAX_VERTICES: usize = 16_384;

    /// The graph with these edges, each a pair of positions in `names`. They are one-way if `directed`.
    ///
    /// # Errors
    /// If there is no vertex or there are too many, or an edge names a position that is not there.
    pub fn new(
        names: Vec<String>,
        edges: impl IntoIterator<Item = [usize; 2]>,
        directed: bool,
    ) -> Result<Self> {
        Self::check_size(names.len())?;
        let mut graph = Self {
            names,
            ..Self::default()
        };
        for edge in edges {
            if let Some(unknown) = edge.into_iter().find(|&vertex| vertex >= graph.names.len()) {
                return Err(Error::input(format!("an edge has the unknown vertex {unknown}")));
            }
            graph.join(edge.map(|vertex| vertex as Square), directed);
        }
        Ok(graph)
    }

    pub(super) fn check_size(vertices: usize) -> Result<()> {
        match vertices {
            0 => Err(Error::input("the graph has no vertex")),
            1..=Self::MAX_VERTICES => Ok(()),
            _ => Err(Error::limit(format!(
                "the limit for a graph is {} vertices",
                Self::MAX_VERTICES
            ))),
        }
    }

    pub(super) fn join(&mut self, [from, to]: [Square; 2], directed: bool) {
        if from != to {
            self.arcs.insert([from, to]);
            if !directed {
                self.arcs.insert([to, from]);
            }
        }
    }

    /// The graphs in a text: an edge list, a DIMACS file, or graph6 with a graph a line. `directed`
    /// makes the edges of an edge list, or the `e` lines of DIMACS, one-way.
    pub fn parse(text: &str, directed: bool) -> Result<Vec<Self>> {
        if dimacs::is_dimacs(text) {
            return Ok(vec![dimacs::parse(text, directed)?]);
        }
        match graph6::is_graph6(text) {
            true if directed => Err(Error::input(
                "graph6 has no one-way edges, so --directed cannot go with it",
            )),
            true => graph6::parse(text),
            false => Ok(vec![edge_list::parse(text, directed)?]),
        }
    }

    /// The same from a file, or from standard input for `-`.
    pub fn read(path: &Path, directed: bool) -> Result<Vec<Self>> {
        Self::parse(&input::read_long_lines(path)?, directed).map_err(|error| error.at(path.display()))
    }

    /// The graph as text.
    pub fn write(&self, format: GraphFormat) -> Result<String> {
        match format {
            GraphFormat::Edges => Ok(edge_list::write(self)),
            GraphFormat::Dimacs => Ok(dimacs::write(self)),
            GraphFormat::Graph6 => graph6::write(self),
        }
    }

    /// Only walks that begin on this vertex.
    pub fn start(self, name: &str) -> Result<Self> {
        Ok(Self {
            start: Some(self.vertex(name, "start")?),
            ..self
        })
    }

    /// Only walks that end on this vertex.
    pub fn end(self, name: &str) -> Result<Self> {
        Ok(Self {
            end: Some(self.vertex(name, "end")?),
            ..self
        })
    }

    fn vertex(&self, name: &str, role: &str) -> Result<Square> {
        let position = self.names.iter().position(|own| own == name.trim());
        let unknown = || {
            Error::input(format!(
                "the {role} {} is not a vertex of the graph, whose first is {}",
                excerpt(name),
                excerpt(&self.names[0])
            ))
        };
        position.map(|position| position as Square).ok_or_else(unknown)
    }

    /// The names of the vertices.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The most vertices in a walk, if the graph's file gave a limit.
    pub fn max_n(&self) -> Option<u64> {
        self.max_n
    }

    /// Whether every edge can be taken both ways.
    pub fn is_reversible(&self) -> bool {
        self.arcs
            .iter()
            .all(|&[from, to]| self.arcs.contains(&[to, from]))
    }

    /// Each edge once, or each arc if some are one-way.
    pub(crate) fn edges(&self) -> Vec<[Square; 2]> {
        let is_reversible = self.is_reversible();
        self.arcs
            .iter()
            .copied()
            .filter(|[from, to]| from < to || !is_reversible)
            .collect()
    }

    /// Drops the edges of some vertices.
    pub(crate) fn isolate(&mut self, vertices: &[Square]) {
        self.arcs
            .retain(|arc| !arc.iter().any(|end| vertices.contains(end)));
    }

    /// An error unless every number in a graph that was read back is one of its vertices.
    pub(crate) fn check(&self) -> Result<()> {
        Self::check_size(self.names.len())?;
        let mut vertices = self.arcs.iter().flatten().chain(&self.start).chain(&self.end);
        if vertices.any(|&vertex| usize::from(vertex) >= self.names.len()) {
            return Err(Error::input("the graph has an unknown vertex"));
        }
        Ok(())
    }

    /// Its squares are numbered as the names are.
    pub(crate) fn instance(&self) -> Instance {
        let mut successors = vec![Vec::new(); self.names.len()];
        let mut predecessors = successors.clone();
        for &[from, to] in &self.arcs {
            successors[usize::from(from)].push(usize::from(to));
            predecessors[usize::from(to)].push(usize::from(from));
        }
        let labelled = |points: &[Point]| {
            let numbers: HashMap<Point, usize> = points.iter().copied().zip(0..).collect();
            Graph::new(points.to_vec(), |from, sign| {
                let lists = if sign < 0 { &predecessors } else { &successors };
                lists[numbers[&from]].iter().map(|&to| points[to])
            })
        };
        let in_a_line: Vec<Point> = (0..self.names.len() as i32).map(|x| Point::new(x, 0)).collect();
        let graph = labelled(&coordinates(&labelled(&in_a_line), self.start));
        let is_reversible = self.is_reversible();
        let reversals = usize::from(is_reversible && self.start == self.end);
        let mut instance = Instance::new(graph, is_reversible, move || {
            [false, true][..=reversals]
                .iter()
                .map(|&reverses| Automorphism::identity(reverses))
                .collect()
        });
        instance.start = self.start;
        instance.end = self.end;
        instance
    }
}

/// Distinct points that lay a graph out in levels by distance from one extreme of it. Within a level
/// the squares go by their distance from an extreme of the widest level.
fn coordinates(graph: &Graph, start: Option<Square>) -> Vec<Point> {
    let furthest = |from: Square, among: &[Square]| {
        let distances = graph.successors.distances(&[from]);
        // Adding one wraps the unreachable squares round to zero.
        among
            .iter()
            .copied()
            .max_by_key(|&square| distances[usize::from(square)].wrapping_add(1))
            .unwrap_or(from)
    };
    let mut squares: Vec<Square> = graph.squares().collect();
    let root = start.unwrap_or_else(|| furthest(furthest(0, &squares), &squares));
    let levels = graph.successors.distances(&[root]);
    let level = |square: &Square| levels[usize::from(*square)];
    squares.sort_by_key(level);
    let widest = squares
        .chunk_by(|a, b| level(a) == level(b))
        .max_by_key(|squares| squares.len())
        .expect("there is a square");
    let across = graph.successors.distances(&[furthest(widest[0], widest)]);
    squares.sort_by_key(|square| (level(square), across[usize::from(*square)]));
    let mut points = vec![Point::ORIGIN; graph.len()];
    for (x, squares) in (0..).zip(squares.chunk_by(|a, b| level(a) == level(b))) {
        for (y, &square) in (0..).zip(squares) {
            points[usize::from(square)] = Point::new(x, y);
        }
    }
    points
}
