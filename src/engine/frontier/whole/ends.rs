//! How the sweep places the two ends of a path.
//!
//! Either end may be placed whenever a square is removed, and the hub then has degree 0, 1 or 2. Or the
//! start is placed before the sweep, on one square of each symmetry class, so the hub never has degree 0.
//! That suits a fixed start, and any board whose classes all meet the first few frontiers.
//!
//! If every move changes the colour and all those starts have one colour, the colour of the other end
//! tells odd lengths from even ones. The states that the hub no longer needs can keep the two apart.

use std::collections::{BTreeMap, BTreeSet};

use super::profile::Profile;
use crate::board::{Board, Graph, Problem, Square};

#[derive(Clone, Debug, Default)]
pub(super) struct Ends {
    /// Each with the number of squares that it stands for. None, if the sweep places both ends.
    pub starts: Vec<(Square, u32)>,
    /// The other end, if it is fixed.
    pub end: Option<Square>,
    /// If lengths are told apart by parity: whether a walk that ends on each square has an odd one.
    pub is_odd: Option<Vec<bool>>,
    /// Whether there are no ends, and so no hub.
    pub closed: bool,
}

impl Ends {
    /// The problem's own, unless they are free. A walk read backwards is a walk, so one fixed end is a start.
    pub fn fixed(problem: &Problem, board: Board, graph: &Graph) -> Option<Self> {
        if problem.closed {
            return Some(Self { closed: true, ..Self::default() });
        }
        let mut ends = problem.ends(board).into_iter().flatten().filter_map(|end| graph.square_at(end));
        Some(Self { starts: vec![(ends.next()?, 1)], end: ends.next(), ..Self::default() })
    }

    /// A start from each class, where it adds least to an order's cost. With `parity`, all have the
    /// colour that is given, if each class has a square of it.
    pub fn by_symmetry(
        (problem, board): (&Problem, Board),
        (graph, order): (&Graph, &[Square]),
        parity: Option<bool>,
    ) -> Option<Self> {
        /// More would make the first frontier too wide.
        const MOST_STARTS: usize = 16;
        let is_odd = match parity {
            Some(own) => Some(graph.colours()?.into_iter().map(|colour| colour == own).collect::<Vec<_>>()),
            None => None,
        };
        let (symmetries, mut classes) = (problem.symmetries(board), BTreeMap::new());
        for square in graph.squares() {
            let images = symmetries.iter().filter_map(|g| graph.square_at(g.apply(graph.point(square))));
            let class = BTreeSet::from_iter(images);
            classes.insert(class.first().copied(), class);
            if classes.len() > MOST_STARTS {
                return None;
            }
        }
        let mut ends = Self { is_odd, ..Self::default() };
        for class in classes.values() {
            let allowed = class
                .iter()
                .filter(|&&square| ends.is_odd.as_ref().is_none_or(|odd| odd[usize::from(square)]));
            let tried = allowed.map(|&square| Self {
                starts: [&ends.starts[..], &[(square, class.len() as u32)]].concat(),
                ..ends.clone()
            });
            ends = Self::cheapest(graph, order, tried)?;
        }
        Some(ends)
    }

    pub fn cheapest(graph: &Graph, order: &[Square], choices: impl Iterator<Item = Self>) -> Option<Self> {
        let scored = choices.map(|ends| (Profile::new(graph, order, &ends).score(), ends));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, ends)| ends)
    }

    /// Whether the sweep finds each path once for each end that may be its start.
    pub fn are_directed(&self) -> bool {
        !self.starts.is_empty()
    }

    pub fn may_end(&self, square: Square) -> bool {
        !self.closed && self.end.is_none_or(|end| end == square)
    }

    /// Whether the hub can have two states besides degree one.
    pub fn has_deep_hub(&self) -> bool {
        self.starts.is_empty() && !self.closed || self.is_odd.is_some()
    }
}
