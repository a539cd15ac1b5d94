//! How many states an order of the squares leads to, and so what a sweep will cost.
//!
//! Say the frontier has a squares with one removed neighbour, and b with more, the hub among them.
//! The first kind has degree 0 or 1 and the second 0, 1 or 2, so the states number at most the sum
//! over even j of [x^j] (1+x)^a (2+x)^b (j-1)!!. Late layers all but reach that bound.

use std::sync::LazyLock;

use super::ends::Ends;
use crate::engine::Cost;
use crate::engine::fitted::frontier::{BLOCK_SECONDS, BLOCK_SET_SECONDS, LAYER_SECONDS, STATE_SECONDS};
use crate::graph::{Graph, Square};
use crate::math::power;

/// The bound on a layer.
#[derive(Clone, Copy, Debug, Default)]
struct Size {
    states: f64,
    blocks: f64,
    block_sets: f64,
}

/// Wider frontiers are all equally hopeless.
const WIDEST: usize = 100;
/// The memory of the program, and the factor for the groups in progress and what the allocator holds back.
const BASE_BYTES: f64 = 60e6;
const SLACK: f64 = 1.4;

fn size(a: usize, b: usize) -> Size {
    static SIZES: LazyLock<Vec<Vec<Size>>> = LazyLock::new(|| {
        let times = |poly: &[f64], constant: f64| -> Vec<f64> {
            (0..=poly.len())
                .map(|j| constant * poly.get(j).unwrap_or(&0.0) + j.checked_sub(1).map_or(0.0, |i| poly[i]))
                .collect()
        };
        let weigh = |poly: Vec<f64>| {
            let mut size = Size {
                // One for each even set of squares with degree one.
                block_sets: power(2.0, poly.len().saturating_sub(2)),
                ..Size::default()
            };
            let mut matchings = 1.0;
            for (j, blocks) in poly.into_iter().enumerate().step_by(2) {
                size.states += blocks * matchings;
                size.blocks += blocks;
                matchings *= (j + 1) as f64;
            }
            size
        };
        let powers = |start: Vec<f64>, constant| {
            std::iter::successors(Some(start), move |poly| Some(times(poly, constant)))
        };
        powers(vec![1.0], 1.0)
            .take(WIDEST + 1)
            .map(|poly| powers(poly, 2.0).take(WIDEST + 1).map(weigh).collect())
            .collect()
    });
    SIZES[a.min(WIDEST)][b.min(WIDEST)]
}

#[derive(Clone, Copy, Debug, Default)]
struct LayerShape {
    /// The hub is among these.
    shallow: usize,
    deep: usize,
    /// The neighbours that the square removed to reach this layer still had.
    neighbours: usize,
}

impl LayerShape {
    fn size(self) -> Size {
        size(self.shallow, self.deep)
    }

    /// Seconds to make this layer with so many residues a state.
    fn seconds_with(self, residues: f64) -> f64 {
        let size = self.size();
        let links = (self.neighbours * (self.neighbours + 3)) as f64;
        let each = LAYER_SECONDS
            + size.states * (STATE_SECONDS[0] + STATE_SECONDS[1] * links)
            + size.blocks * (BLOCK_SECONDS[0] + BLOCK_SECONDS[1] * links);
        each * residues + BLOCK_SET_SECONDS * size.block_sets
    }

    fn seconds(self) -> f64 {
        self.seconds_with(1.0)
    }
}

/// The layer after each step.
#[derive(Clone, Debug, Default)]
pub(super) struct Profile {
    layers: Vec<LayerShape>,
    /// For each square, its removed neighbours; none once it is removed itself.
    removed_neighbours: Vec<Option<u8>>,
    /// The mean number of moves from a square.
    degree: f64,
    ends: Ends,
}

impl Profile {
    pub fn new(graph: &Graph, order: &[Square], ends: &Ends) -> Self {
        let moves: usize = graph.squares().map(|square| graph.successors[square].len()).sum();
        let mut profile = Self {
            degree: moves as f64 / graph.len() as f64,
            ends: ends.clone(),
            ..Self::default()
        };
        profile.trace(graph, order);
        profile
    }

    /// Becomes the profile of another order of the same graph.
    pub fn trace(&mut self, graph: &Graph, order: &[Square]) {
        self.layers.clear();
        self.removed_neighbours.clear();
        self.removed_neighbours.resize(graph.len(), Some(0));
        // The squares that are left, by whether they have no removed neighbour, one, or more.
        let mut left = [graph.len() - self.ends.starts.len(), self.ends.starts.len(), 0];
        self.ends
            .starts
            .iter()
            .for_each(|&(start, _)| self.removed_neighbours[usize::from(start)] = Some(1));
        left[1 + usize::from(self.ends.has_deep_hub())] += usize::from(!self.ends.closed);
        for &square in order {
            self.removed_neighbours[usize::from(square)]
                .take()
                .inspect(|&removed| left[usize::from(removed)] -= 1);
            let mut neighbours = 0;
            for &other in &graph.successors[square] {
                if let Some(removed) = &mut self.removed_neighbours[usize::from(other)] {
                    left[usize::from(*removed)] -= 1;
                    *removed = (*removed + 1).min(2);
                    left[usize::from(*removed)] += 1;
                    neighbours += 1;
                }
            }
            self.layers.push(LayerShape {
                shallow: left[1],
                deep: left[2],
                neighbours,
            });
        }
    }

    /// The most squares on a frontier.
    pub fn widest(&self) -> usize {
        self.layers
            .iter()
            .map(|layer| layer.shallow + layer.deep - usize::from(!self.ends.closed))
            .max()
            .unwrap_or(0)
    }

    pub fn peak_states(&self) -> f64 {
        self.layers
            .iter()
            .map(|layer| layer.size().states)
            .fold(0.0, f64::max)
    }

    /// What the search for an order minimises. A state weighs more the later it comes, because
    /// early layers are sparse and their polynomials short.
    pub fn score(&self) -> f64 {
        let steps = self.layers.len() as f64;
        self.layers
            .iter()
            .zip(1..)
            .map(|(layer, time)| layer.seconds() * (0.2 + 1.6 * f64::from(time) / steps))
            .sum()
    }

    /// The share of the time that is spent by the end of each step. `longest` is as for `cost`.
    pub fn fractions_done(&self, longest: Option<usize>) -> impl Iterator<Item = f64> {
        let total = self.cost(longest).seconds;
        self.layer_costs(longest).scan(0.0, move |done, layer| {
            *done += layer.seconds / total;
            Some(*done)
        })
    }

    /// The cost with exact polynomials up to the `longest` length or, if there is none, of one pass.
    pub fn cost(&self, longest: Option<usize>) -> Cost {
        let layers = self.layer_costs(longest).fold(Cost::default(), Cost::then);
        Cost {
            bytes: BASE_BYTES + SLACK * layers.bytes,
            ..layers
        }
    }

    /// The lengths in a block's window after `time` steps, and the bytes that each takes. Both grow
    /// once there are more removed squares than the frontier's fragments need.
    fn window(&self, time: usize, layer: LayerShape, longest: usize) -> (f64, f64) {
        let spare = time as f64 - 0.85 * (layer.shallow + layer.deep) as f64 + 0.85;
        let lengths = spare.max(0.5 * time as f64).clamp(1.0, longest as f64);
        (lengths, (0.033 * self.degree * spare).max(0.8))
    }

    fn layer_costs(&self, longest: Option<usize>) -> impl Iterator<Item = Cost> {
        self.layers.iter().zip(1..).map(move |(&layer, time)| {
            let size = layer.size();
            let Some(longest) = longest else {
                return Cost {
                    seconds: layer.seconds(),
                    bytes: 2.0 * size.states + 6.0 * size.blocks,
                };
            };
            let (lengths, bytes) = self.window(time, layer, longest);
            let limbs = (0.15 * bytes).max(1.0);
            Cost {
                seconds: layer.seconds_with(lengths * limbs),
                bytes: lengths * bytes * size.states + (16.0 + 3.0 * lengths) * size.blocks,
            }
        })
    }
}
