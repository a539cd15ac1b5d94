//! A problem as cycles in an undirected graph. For paths the graph has one more vertex, the hub,
//! next to every square that may be an end, and a path is a cycle through the hub.

use std::collections::BTreeSet;

use crate::engine::{Prepared, Thresholds};
use crate::graph::{Adjacency, Square};

#[derive(Clone, Debug)]
pub(super) struct Cycles {
    /// The neighbours of each square, without the hub.
    pub neighbours: Adjacency,
    /// Whether there is a hub.
    pub open: bool,
    /// Each square's edge to the hub.
    pub ends: Vec<End>,
    /// Whether every square must be used.
    pub tours: bool,
    /// Whether every edge changes the colour, in some colouring.
    pub bipartite: bool,
    /// False if the ends or the colours plainly leave no cycle.
    pub possible: bool,
    /// Permutations of the squares that keep all of this, the identity first.
    pub symmetries: Vec<Vec<Square>>,
    /// Where each square is, as a guide to the first cuts and orders that are tried.
    pub points: Vec<[i32; 2]>,
    pub thresholds: Thresholds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Never,
    Maybe,
    Always,
}

impl Cycles {
    pub fn new(prepared: &Prepared, tours: bool) -> Self {
        let instance = &prepared.instance;
        let graph = &instance.graph;
        let fixed: Vec<_> = instance.fixed_ends().collect();
        let colours = graph.colours();
        // A tour alternates colours, so if one has more squares, it has both ends and just one more.
        let lead: isize = colours
            .iter()
            .flatten()
            .filter(|_| tours)
            .map(|&colour| if colour { 1 } else { -1 })
            .sum();
        let may_end = |square: Square| {
            lead == 0
                || colours
                    .as_ref()
                    .is_some_and(|all| all[usize::from(square)] == (lead > 0))
        };
        let end = |square| match fixed.contains(&square) {
            true => End::Always,
            false if instance.closed || fixed.len() == 2 || !may_end(square) => End::Never,
            false => End::Maybe,
        };

        // Hardly any shift of a wrapped board keeps a cut, so those are left out.
        let centred = instance.automorphisms().iter().filter(|map| map.is_centred);
        let symmetries: BTreeSet<_> = centred.map(|map| instance.permutation(map)).collect();
        Self {
            thresholds: prepared.thresholds,
            neighbours: graph.successors.clone(),
            open: !instance.closed,
            ends: graph.squares().map(end).collect(),
            tours,
            bipartite: colours.is_some(),
            possible: lead.abs() <= (!instance.closed).into()
                && fixed.iter().all(|&end| may_end(end))
                && !matches!(fixed[..], [a, b] if a == b),
            symmetries: symmetries.into_iter().collect(),
            points: graph
                .squares()
                .map(|square| graph.point(square))
                .map(|point| [point.x, point.y])
                .collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.neighbours.len()
    }

    pub fn squares(&self) -> std::ops::Range<Square> {
        0..self.len() as Square
    }

    pub fn around(&self, square: Square) -> impl Iterator<Item = usize> {
        self.neighbours[square].iter().map(|&other| usize::from(other))
    }

    /// The least image of a set of squares, which is the same for all the sets that symmetries exchange.
    pub fn least_image(&self, squares: &[Square]) -> BTreeSet<Square> {
        let image = |images: &Vec<Square>| {
            squares
                .iter()
                .map(|&square| images[usize::from(square)])
                .collect()
        };
        self.symmetries
            .iter()
            .map(image)
            .min()
            .expect("the identity is a symmetry")
    }

    /// Whether the square may be left out.
    pub fn is_optional(&self, square: usize) -> bool {
        !self.tours && self.ends[square] != End::Always
    }
}
