//! A graph of any size, with its ends: all that a plain search needs. An [`Instance`] has more, and is kept small.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Adjacency, Instance, Point, Square};

/// A square's number in a [`Network`].
pub(crate) type Node = u32;

/// The most squares in a network.
pub(crate) const MAX_NODES: usize = 1 << 22;

#[derive(Clone)]
pub(crate) struct Network {
    pub successors: Arc<Adjacency<Node>>,
    pub predecessors: Arc<Adjacency<Node>>,
    /// Where each square lies. A large graph's vertices are just in a line.
    pub points: Arc<[Point]>,
    pub start: Option<Node>,
    pub end: Option<Node>,
    pub closed: bool,
    pub is_reversible: bool,
}

impl Network {
    /// Open walks with free ends. `lists(1)` has where each square's moves lead, and `lists(-1)` where those to it come from.
    pub fn new(points: Arc<[Point]>, is_reversible: bool, successors: Adjacency<Node>) -> Self {
        let successors = Arc::new(successors);
        Self {
            predecessors: if is_reversible {
                Arc::clone(&successors)
            } else {
                Arc::new(successors.transposed(points.len()))
            },
            successors,
            points,
            start: None,
            end: None,
            closed: false,
            is_reversible,
        }
    }

    pub fn of(instance: &Instance) -> Self {
        let graph = &instance.graph;
        let list = |square: Square| graph.successors[square].iter().map(|&other| other.into());
        let points = graph.squares().map(|square| graph.point(square)).collect();
        Self {
            start: instance.start.map(Node::from),
            end: instance.end.map(Node::from),
            closed: instance.closed,
            ..Self::new(
                points,
                instance.is_reversible,
                graph.squares().map(list).collect(),
            )
        }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn nodes(&self) -> std::ops::Range<Node> {
        0..self.len() as Node
    }

    /// The same walks, each read from its other end.
    pub fn reversed(&self) -> Self {
        Self {
            successors: Arc::clone(&self.predecessors),
            predecessors: Arc::clone(&self.successors),
            start: self.end,
            end: self.start,
            ..self.clone()
        }
    }
}

/// Whatever lies within so many moves of `source`, nearest first. None if that is more than `most`.
pub(crate) fn ball<T: Copy + Eq + std::hash::Hash, I: Iterator<Item = T>>(
    source: T,
    moves: u64,
    most: usize,
    neighbours: impl Fn(T) -> I,
) -> Option<IndexSet<T, FxBuildHasher>> {
    let mut ball = IndexSet::from_iter([source]);
    let mut expanded = 0;
    for _ in 0..moves.min(most as u64) {
        for at in std::mem::replace(&mut expanded, ball.len())..expanded {
            ball.extend(neighbours(ball[at]).take(most + 1));
            if ball.len() > most {
                return None;
            }
        }
    }
    Some(ball)
}
