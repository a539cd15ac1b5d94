//! What an engine counts on: a graph, what the ends of a walk must do, and the symmetries of both.

use std::sync::{Arc, OnceLock};

use super::{Graph, Point, Square};

/// A map of the squares that takes the walks to themselves.
#[derive(Clone)]
pub(crate) struct Automorphism {
    /// A function and not a table, because a large torus has tens of thousands of them.
    pub image: Arc<dyn Fn(Point) -> Point + Send + Sync>,
    /// Whether the image of a walk is read backwards.
    pub reverses: bool,
    /// Whether it belongs to the subgroup, of at most eight maps, that a cut of the graph may keep.
    pub is_centred: bool,
}

impl Automorphism {
    pub fn identity(reverses: bool) -> Self {
        Self {
            image: Arc::new(|point| point),
            reverses,
            is_centred: true,
        }
    }

    pub fn apply(&self, point: Point) -> Point {
        (self.image)(point)
    }
}

type FindAutomorphisms = dyn Fn() -> Vec<Automorphism> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Instance {
    pub graph: Arc<Graph>,
    pub start: Option<Square>,
    pub end: Option<Square>,
    /// Whether the walks are cycles of three or more squares, with no marked start.
    pub closed: bool,
    /// Whether every move can be taken back.
    pub is_reversible: bool,
    find_automorphisms: Arc<FindAutomorphisms>,
    automorphisms: OnceLock<Vec<Automorphism>>,
    two_way_graph: OnceLock<Arc<Graph>>,
}

impl Instance {
    /// Open walks with free ends. The automorphisms form a group, with the identity first. They are
    /// found only if an engine asks for them.
    pub fn new(
        graph: impl Into<Arc<Graph>>,
        is_reversible: bool,
        automorphisms: impl Fn() -> Vec<Automorphism> + Send + Sync + 'static,
    ) -> Self {
        Self {
            graph: graph.into(),
            start: None,
            end: None,
            closed: false,
            is_reversible,
            find_automorphisms: Arc::new(automorphisms),
            automorphisms: OnceLock::new(),
            two_way_graph: OnceLock::new(),
        }
    }

    pub fn automorphisms(&self) -> &[Automorphism] {
        self.automorphisms.get_or_init(&*self.find_automorphisms)
    }

    /// The graph with each move taken both ways.
    pub fn two_way_graph(&self) -> &Arc<Graph> {
        if self.is_reversible {
            &self.graph
        } else {
            self.two_way_graph.get_or_init(|| Arc::new(self.graph.two_way()))
        }
    }

    /// The image of each square.
    pub fn permutation(&self, automorphism: &Automorphism) -> Vec<Square> {
        let image = |square| self.graph.square_at(automorphism.apply(self.graph.point(square)));
        self.graph.squares().filter_map(image).collect()
    }

    pub fn fixed_ends(&self) -> impl Iterator<Item = Square> + use<> {
        self.start.into_iter().chain(self.end)
    }

    pub fn has_fixed_end(&self) -> bool {
        self.start.is_some() || self.end.is_some()
    }

    pub fn has_free_ends(&self) -> bool {
        !self.closed && !self.has_fixed_end()
    }

    /// The number of walks of one square.
    pub fn lone_squares(&self) -> usize {
        match (self.start, self.end) {
            _ if self.closed => 0,
            (None, None) => self.graph.len(),
            (Some(start), Some(end)) => usize::from(start == end),
            _ => 1,
        }
    }

    /// The same walks, each read from its other end.
    pub fn reversed(&self) -> Self {
        Self {
            graph: Arc::new(self.graph.reversed()),
            start: self.end,
            end: self.start,
            ..self.clone()
        }
    }

    /// The walks within one of the [components](Self::components).
    pub fn restricted(&self, component: &[Square]) -> Self {
        let graph = Arc::new(self.graph.restricted(component));
        let renumbered = |square| graph.square_at(self.graph.point(square));
        let whole = self.clone();
        let part = Arc::clone(&graph);
        let find_automorphisms = move || {
            let keeps_it = |map: &&Automorphism| part.square_at(map.apply(part.point(0))).is_some();
            whole.automorphisms().iter().filter(keeps_it).cloned().collect()
        };
        Self {
            start: self.start.and_then(renumbered),
            end: self.end.and_then(renumbered),
            closed: self.closed,
            ..Self::new(Arc::clone(&graph), self.is_reversible, find_automorphisms)
        }
    }

    /// A checksum of the graph, by which the built-in orders and cuts are found: the CRC-32 of each
    /// square's successors in rising order and then 65535, all as little-endian 16-bit numbers.
    pub fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for square in self.graph.squares() {
            let mut successors = self.graph.successors[square].to_vec();
            successors.sort_unstable();
            successors.push(Square::MAX);
            for successor in successors {
                hasher.update(&successor.to_le_bytes());
            }
        }
        hasher.finalize()
    }
}
