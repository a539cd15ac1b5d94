//! A person's own graph, with names for its vertices.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::builder::{Builder, Dropped};
use super::{Adjacency, Automorphism, Graph, Instance, MAX_NODES, Network, Node, Point, Square, ball};
use crate::error::{Error, Result};
use crate::input::excerpt;

/// A graph to count on in place of a board. A walk is a list of vertices, so loops and doubled edges
/// are dropped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NamedGraph {
    names: Vec<String>,
    /// In rising order. An edge is two arcs.
    arcs: Vec<[u32; 2]>,
    pub(crate) start: Option<usize>,
    pub(crate) end: Option<usize>,
    #[serde(skip)]
    pub(super) max_n: Option<u64>,
    #[serde(skip)]
    pub(super) dropped: Dropped,
    #[serde(skip)]
    is_reversible: OnceLock<bool>,
}

/// Graphs are equal if they number the same vertices alike. What else their files said is no part of them.
impl PartialEq for NamedGraph {
    fn eq(&self, other: &Self) -> bool {
        (&self.names, &self.arcs, self.start, self.end) == (&other.names, &other.arcs, other.start, other.end)
    }
}

impl Eq for NamedGraph {}

impl std::hash::Hash for NamedGraph {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (&self.names, &self.arcs).hash(state);
    }
}

impl NamedGraph {
    /// The most vertices that a graph may have.
    pub const MAX_VERTICES: usize = MAX_NODES;
    /// The most that every engine takes.
    pub(crate) const MAX_LISTED: usize = 16_384;

    /// The graph with these edges, each a pair of positions in `names`. They are one-way if `directed`.
    ///
    /// # Errors
    /// If there is no vertex or there are too many, or an edge names a position that is not there.
    pub fn new(
        names: Vec<String>,
        edges: impl IntoIterator<Item = [usize; 2]>,
        directed: bool,
    ) -> Result<Self> {
        let mut builder = Builder::within(u64::MAX);
        builder.number_vertices(0, names.len())?;
        for edge in edges {
            if let Some(unknown) = edge.into_iter().find(|&vertex| vertex >= names.len()) {
                return Err(Error::input(format!("an edge has the unknown vertex {unknown}")));
            }
            builder.join(edge, directed)?;
        }
        Ok(Self {
            names,
            ..builder.finish()?
        })
    }

    pub(super) fn of_sorted_arcs(
        names: Vec<String>,
        arcs: Vec<[u32; 2]>,
        dropped: Dropped,
        is_undirected: bool,
    ) -> Self {
        Self {
            names,
            arcs,
            dropped,
            is_reversible: if is_undirected {
                true.into()
            } else {
                OnceLock::new()
            },
            ..Self::default()
        }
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

    /// The same graph, with every edge going both ways.
    pub(super) fn undirected(mut self) -> Self {
        let reverses: Vec<[u32; 2]> = self.arcs.iter().map(|&[from, to]| [to, from]).collect();
        self.arcs.extend(reverses);
        self.arcs.sort_unstable();
        self.arcs.dedup();
        self.dropped.two_way_pairs = 0;
        Self::of_sorted_arcs(self.names, self.arcs, self.dropped, true)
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

    fn vertex(&self, name: &str, role: &str) -> Result<usize> {
        let position = self.names.iter().position(|own| own == name.trim());
        let unknown = || {
            Error::input(format!(
                "the {role} {} is not a vertex of the graph, whose first is {}",
                excerpt(name),
                excerpt(&self.names[0])
            ))
        };
        position.ok_or_else(unknown)
    }

    /// The names of the vertices.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The most vertices in a walk, if the graph's file gave a limit.
    pub fn max_n(&self) -> Option<u64> {
        self.max_n
    }

    /// What its source had besides.
    pub fn dropped(&self) -> Dropped {
        self.dropped
    }

    /// Whether every edge can be taken both ways.
    pub fn is_reversible(&self) -> bool {
        *self.is_reversible.get_or_init(|| self.one_way_arc().is_none())
    }

    pub(super) fn one_way_arc(&self) -> Option<[usize; 2]> {
        self.arcs().find(|&[from, to]| !self.has_arc([to, from]))
    }

    pub(crate) fn has_arc(&self, arc: [usize; 2]) -> bool {
        self.arcs.binary_search(&arc.map(|vertex| vertex as u32)).is_ok()
    }

    pub(crate) fn arcs(&self) -> impl ExactSizeIterator<Item = [usize; 2]> {
        self.arcs.iter().map(|arc| arc.map(|vertex| vertex as usize))
    }

    pub(crate) fn successors(&self, from: usize) -> impl Iterator<Item = usize> {
        let first = self.arcs.partition_point(|arc| (arc[0] as usize) < from);
        let own = self.arcs[first..]
            .iter()
            .take_while(move |arc| arc[0] as usize == from);
        own.map(|arc| arc[1] as usize)
    }

    /// Each edge once, or each arc if some are one-way.
    pub(crate) fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        let is_reversible = self.is_reversible();
        self.arcs().filter(move |[from, to]| from < to || !is_reversible)
    }

    /// Drops the edges of some vertices.
    pub(crate) fn isolate(&mut self, vertices: &[Square]) {
        self.arcs
            .retain(|arc| !arc.iter().any(|&end| vertices.contains(&(end as Square))));
        self.is_reversible = OnceLock::new();
    }

    /// A vertex or an edge that it has and `other` lacks, in words. The order of the vertices does not matter.
    pub(crate) fn part_missing_from(&self, other: &Self) -> Option<String> {
        let positions: HashMap<&String, usize> = other.names.iter().zip(0..).collect();
        let name = |vertex: usize| excerpt(&self.names[vertex]);
        if let Some(vertex) = self.names.iter().position(|name| !positions.contains_key(name)) {
            return Some(format!("the vertex {}", name(vertex)));
        }
        if self.names.iter().collect::<HashSet<_>>().len() < self.names.len() && self != other {
            return Some("its own vertices of one name".into());
        }
        let renumbered = |vertex: usize| positions[&self.names[vertex]];
        if let Some([from, to]) = self.arcs().find(|arc| !other.has_arc(arc.map(renumbered))) {
            return Some(format!("an edge from {} to {}", name(from), name(to)));
        }
        let ends = [("start", self.start, other.start), ("end", self.end, other.end)];
        ends.into_iter().find_map(|(role, own, others)| {
            own.filter(|&own| Some(renumbered(own)) != others)
                .map(|own| format!("the {role} {}", name(own)))
        })
    }

    /// An error unless a graph that was read back has its arcs in order, and only its own vertices.
    pub(crate) fn check(&self) -> Result<()> {
        Self::check_size(self.names.len())?;
        let mut vertices = self.arcs().flatten().chain(self.start).chain(self.end);
        if vertices.any(|vertex| vertex >= self.names.len()) || !self.arcs.is_sorted_by(|a, b| a < b) {
            return Err(Error::input(
                "the graph has an unknown vertex, or its edges are out of order",
            ));
        }
        Ok(())
    }

    /// Its squares are numbered as the names are, and each one's lists are in rising order.
    pub(crate) fn network(&self) -> Network {
        let mut left = &self.arcs[..];
        let list = |from: Node| {
            let own = left.iter().take_while(|arc| arc[0] == from).count();
            left.split_off(..own).unwrap_or_default().iter().map(|arc| arc[1])
        };
        let successors = (0..self.names.len() as Node).map(list).collect();
        let in_a_line = (0..self.names.len() as i32).map(|x| Point::new(x, 0)).collect();
        let mut network = Network::new(in_a_line, self.is_reversible(), successors);
        [network.start, network.end] = [self.start, self.end].map(|end| end.map(|vertex| vertex as Node));
        network
    }

    /// The part of it that walks of so many moves can use, with its fixed ends. None if no end is fixed, or the
    /// part has too many vertices to list.
    pub(crate) fn within(&self, moves: u64) -> Option<Self> {
        let network = self.start.or(self.end).map(|_| self.network())?;
        let around = |end: Option<Node>, lists: &Adjacency<Node>| {
            ball(end?, moves, Self::MAX_LISTED - 1, |at| lists[at].iter().copied())
        };
        let mut part = around(network.start, &network.successors)
            .or_else(|| around(network.end, &network.predecessors))?;
        part.extend(network.start.into_iter().chain(network.end));
        let position = |vertex: usize| part.get_index_of(&(vertex as Node));
        let arcs = part.iter().enumerate().flat_map(|(from, &own)| {
            network.successors[own]
                .iter()
                .filter_map(move |&to| Some([from, position(to as usize)?]))
        });
        let names = part.iter().map(|vertex| vertex.to_string()).collect();
        Some(Self {
            start: self.start.and_then(position),
            end: self.end.and_then(position),
            ..Self::new(names, arcs, true).ok()?
        })
    }

    /// Its squares are numbered as the names are.
    pub(crate) fn instance(&self) -> Instance {
        let list = |from| self.successors(from).map(|to| to as Square);
        let successors = (0..self.names.len()).map(list).collect();
        let [start, end] = [self.start, self.end].map(|end| end.map(|vertex| vertex as Square));
        let graph = Graph::of_moves(coordinates(&successors, start), successors);
        let is_reversible = self.is_reversible();
        let reversals = usize::from(is_reversible && self.start == self.end);
        let mut instance = Instance::new(graph, is_reversible, move || {
            [false, true][..=reversals]
                .iter()
                .map(|&reverses| Automorphism::identity(reverses))
                .collect()
        });
        instance.start = start;
        instance.end = end;
        instance
    }
}

/// Distinct points that lay a graph out in levels by distance from one extreme of it. Within a level
/// the squares go by their distance from an extreme of the widest level.
fn coordinates(successors: &Adjacency, start: Option<Square>) -> Vec<Point> {
    let furthest = |from: Square, among: &[Square]| {
        let distances = successors.distances(&[from]);
        // Adding one wraps the unreachable squares round to zero.
        among
            .iter()
            .copied()
            .max_by_key(|&square| distances[usize::from(square)].wrapping_add(1))
            .unwrap_or(from)
    };
    let mut squares: Vec<Square> = (0..successors.len() as Square).collect();
    let root = start.unwrap_or_else(|| furthest(furthest(0, &squares), &squares));
    let levels = successors.distances(&[root]);
    let level = |square: &Square| levels[usize::from(*square)];
    squares.sort_by_key(level);
    let widest = squares
        .chunk_by(|a, b| level(a) == level(b))
        .max_by_key(|squares| squares.len())
        .expect("there is a square");
    let across = successors.distances(&[furthest(widest[0], widest)]);
    squares.sort_by_key(|square| (level(square), across[usize::from(*square)]));
    let mut points = vec![Point::ORIGIN; successors.len()];
    for (x, squares) in (0..).zip(squares.chunk_by(|a, b| level(a) == level(b))) {
        for (y, &square) in (0..).zip(squares) {
            points[usize::from(square)] = Point::new(x, y);
        }
    }
    points
}
