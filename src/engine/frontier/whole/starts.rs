//! Choosing where to place the start before the sweep: on one square of each symmetry class.

use std::collections::BTreeSet;

use super::ends::Ends;
use super::profile::Profile;
use crate::graph::{Graph, Instance, Square};
use crate::math::least;

/// More would make the first frontier too wide.
const MOST_STARTS: usize = 16;

impl Ends {
    /// A start from each class, where it adds least to an order's cost. With `parity`, all have the
    /// colour that is given, if each class has a square of it.
    pub fn by_symmetry(instance: &Instance, order: &[Square], parity: Option<bool>) -> Option<Self> {
        let graph = &*instance.graph;
        let is_odd = match parity {
            Some(own) => Some(
                graph
                    .colours()?
                    .into_iter()
                    .map(|colour| colour == own)
                    .collect::<Vec<_>>(),
            ),
            None => None,
        };
        let mut classes: Vec<BTreeSet<Square>> = Vec::new();
        for square in graph.squares() {
            if classes.iter().any(|class| class.contains(&square)) {
                continue;
            }
            if classes.len() == MOST_STARTS {
                return None;
            }
            let images = instance
                .automorphisms()
                .iter()
                .filter_map(|map| graph.square_at(map.apply(graph.point(square))));
            classes.push(images.collect());
        }
        let mut ends = Self {
            is_odd,
            ..Self::default()
        };
        for class in &classes {
            let allowed = class
                .iter()
                .filter(|&&square| ends.is_odd.as_ref().is_none_or(|odd| odd[usize::from(square)]));
            let tried = allowed.map(|&square| Self {
                starts: [&ends.starts[..], &[(square, class.len() as u32)]].concat(),
                ..ends.clone()
            });
            ends = cheapest(graph, order, tried)?;
        }
        Some(ends)
    }
}

pub(super) fn cheapest(graph: &Graph, order: &[Square], choices: impl Iterator<Item = Ends>) -> Option<Ends> {
    least(choices, |ends| Profile::new(graph, order, ends).score()).map(|(_, ends)| ends)
}
