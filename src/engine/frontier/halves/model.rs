//! How many states a half will hold after each turn, and so what it will cost.
//!
//! Say a frontier square has a live degrees that are even, and b = 1 if degree one is live. The
//! live states then number at most the sum over even j of (j-1)!! [x^j] Π(a + bx), which is the
//! mean of Π(a + bZ) for a standard normal Z. The ways to take the edges so far are another bound:
//! each turn multiplies them by its mean number of choices. The states follow the lesser of the two,
//! by a rule that was fitted to real layers on boards from 6x6 to 9x10, and is typically 40% out.
//! Nothing here reads a clock or the system's mathematics, so every machine gets the same figures.

use std::array::from_fn;
use std::sync::LazyLock;

use super::cut::Site;
use super::cycles::End;
use super::schedule::{Life, Schedule};
use crate::engine::fitted::halves::{
    NS_PER_CHOICE_OF_BLOCK, NS_PER_CHOICE_OF_WORD, NS_PER_NEW_BLOCK, NS_PER_NEW_WORD, NS_PER_OLD_BLOCK,
    SECONDS_PER_JOINED_WORD, SECONDS_PER_TURN,
};
use crate::graph::Square;
use crate::math::power;

const NODES: usize = 16;

/// Values of Z with their weights, for the trapezoid rule. The last is for counting patterns.
static QUADRATURE: LazyLock<[[f64; NODES]; 2]> = LazyLock::new(|| {
    let nodes: [f64; NODES] = from_fn(|at| {
        if at + 1 == NODES {
            1.0
        } else {
            1.1 * at as f64 - 7.31
        }
    });
    [
        nodes,
        from_fn(|at| {
            if at + 1 == NODES {
                0.0
            } else {
                0.4388 * libm::exp(-nodes[at] * nodes[at] / 2.0)
            }
        }),
    ]
});

/// Π(a + bZ) at each node.
#[derive(Clone, Copy)]
struct Product([f64; NODES]);

/// How much each degree of a square counts.
type Degrees = [f64; 3];
/// A square that is not on the frontier has one state.
const SETTLED: Degrees = [1.0, 0.0, 0.0];

impl Product {
    fn replace(&mut self, old: &mut Degrees, new: Degrees) {
        let at = |[zero, one, two]: Degrees, z: f64| zero + two + one * z + 1e-12;
        if *old != new {
            let nodes = &QUADRATURE[0];
            self.0 = from_fn(|i| self.0[i] * at(new, nodes[i]) / at(*old, nodes[i]));
            *old = new;
        }
    }

    fn states(&self) -> f64 {
        self.0
            .iter()
            .zip(&QUADRATURE[1])
            .map(|(value, weight)| value * weight)
            .sum::<f64>()
            .max(self.patterns())
    }

    fn patterns(&self) -> f64 {
        self.0[NODES - 1] / 2.0
    }
}

/// The fitted rule: how full the states get, and the share of the patterns that occur. A tour of a board of two
/// colours must balance them, so it has fewer.
const FILLING: (f64, f64) = (5.4, 1.9);
const FILLING_OF_OPEN_TOURS: (f64, f64) = (3.2, 0.32);
const FILLING_OF_CLOSED_TOURS: (f64, f64) = (2.2, 0.16);
/// The ways to take the edges start from so many, and each turn multiplies them by this power of its choices.
const FIRST_WAYS: f64 = 10.7;
const POWER_OF_CHOICES: f64 = 0.91;
/// The chance that an edge is taken, and that a further square may still be an end.
const EDGE_CHANCE: f64 = 0.4;
const END_CHANCE: f64 = 0.6;
/// The lengths that a state gains with each turn, and the room of each in words.
const LENGTHS_PER_TURN: f64 = 0.27;
const WORDS_PER_LENGTH: f64 = 0.55;
/// What each settled place leaves of the work that symmetry has yet to save.
const UNSAVED_PER_PLACE: f64 = 0.72;
const BYTES_PER_BLOCK: f64 = 80.0;
/// Where the rule gives blocks more states than this, real ones are larger by as much again: they go on
/// filling, and need wide words. The states also clump in the blocks that have the most odd squares.
const LARGE_BLOCK: f64 = 100.0;
const MOST_CLUMPING: f64 = 0.1;

/// What a layer holds.
#[derive(Clone, Copy, Default)]
struct Amount {
    words: f64,
    blocks: f64,
}

/// One layer, over all the slices.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    /// The time that it takes to make.
    pub seconds: f64,
    /// Its memory, without what symmetry saves: the largest slice may be a symmetric one.
    pub bytes: f64,
    /// The squares on the frontier.
    pub width: usize,
    /// How many of the first places of the separator are settled.
    pub settled: usize,
    /// The places that are settled, first or not, as far as they fit a word.
    pub places: u64,
    /// How far a square's parity draws the shares of the others' towards its own.
    pub clumping: f64,
}

/// The share of the states in which a given square has degree one: the larger slice.
pub(super) const ODD_SHARE: f64 = 0.57;
/// The share that a pin leaves where it only thins them out.
pub(super) const THINNED_SHARE: f64 = 0.87;

impl Schedule<'_> {
    fn degrees(&self, half: usize, turns: usize, square: usize) -> Degrees {
        let timeline = &self.timelines[half][square];
        if !self.on_separator[square] && timeline.turn.is_some_and(|turn| turn < turns) {
            return SETTLED;
        }
        let past = timeline.during(0..turns);
        [0, 1, 2].map(|degree| {
            match past
                .life(self.cycles, square, 0, degree)
                .min(self.life(half, turns, square, degree, &[]))
            {
                Life::Dead => 0.0,
                Life::NeedsHub => 0.25,
                Life::Alive => 1.0,
            }
        })
    }

    /// The mean number of ways to take a turn. `degrees` are those before it, and `hub` weighs leaving and
    /// taking the edge to the hub.
    fn choices(&self, half: usize, turn: usize, square: usize, degrees: &[Degrees], hub: [f64; 2]) -> f64 {
        // As if each edge so far had been taken by chance.
        let chances = |at: usize| {
            let mean = EDGE_CHANCE * self.timelines[half][at].during(0..turn).edges.max(1) as f64;
            let odds = [
                degrees[at][0],
                degrees[at][1] * mean,
                degrees[at][2] * mean * mean / 2.0,
            ];
            let sum = odds.iter().sum::<f64>().max(1e-9);
            odds.map(|odds| odds / sum)
        };
        // The ways to take none, one and two of the edges.
        let mut ways = [hub[0], hub[1], 0.0];
        for &other in &self.decided[half][turn] {
            let now = chances(other);
            let live = self.degrees(half, turn + 1, other);
            let left = now[0] * live[0] + now[1] * live[1] + now[2] * live[2];
            let taken = now[0] * live[1] + now[1] * live[2];
            ways = [
                ways[0] * left,
                ways[1] * left + ways[0] * taken,
                ways[2] * left + ways[1] * taken,
            ];
        }
        let live = if self.on_separator[square] {
            self.degrees(half, turn + 1, square)
        } else {
            [0.0, 0.0, 1.0]
        };
        let now = chances(square);
        let at_home = self.timelines[half][square].turn.is_some();
        let unused = if at_home && self.cycles.is_optional(square) {
            now[0] * ways[0] * live[2]
        } else {
            0.0
        };
        let reaching = |degree: usize| (0..=degree).map(|old| now[old] * ways[degree - old]).sum::<f64>();
        (unused + (0..3).map(|degree| reaching(degree) * live[degree]).sum::<f64>()).max(0.1)
    }

    /// The layers of a half, which has this order. `most_edges` is given if lengths are told apart.
    pub fn sizes(&self, half: usize, order: &[Square], most_edges: Option<usize>) -> Vec<Size> {
        let cycles = self.cycles;
        let settling = self.settling(half);
        let (full, balanced) = match (cycles.tours && cycles.bipartite, cycles.open) {
            (false, _) => FILLING,
            (true, true) => FILLING_OF_OPEN_TOURS,
            (true, false) => FILLING_OF_CLOSED_TOURS,
        };
        // Most blocks without lengths are narrow.
        let (word_time, word_bytes) = if most_edges.is_some() {
            (1.4, 9.0)
        } else {
            (1.0, 4.7)
        };
        let compared = self.cut.symmetries.first().map_or(0, Vec::len);
        let group = (self.cut.symmetries.len() + 1) as f64;
        let mut product = Product([1.0; NODES]);
        let mut degrees = vec![SETTLED; cycles.len()];
        let mut hub = SETTLED;
        let mut ways = FIRST_WAYS;
        let mut width = 0;
        let mut edges = 0;
        let last_turn = |&square: &Square| self.timelines[half][usize::from(square)].touches().max();
        let last_turns = self
            .cut
            .separator
            .iter()
            .take(64)
            .map(last_turn)
            .collect::<Vec<_>>();
        let mut places = 0;
        let mut ends = 0..=0;
        let mut old = Amount::default();
        let mut sizes = Vec::<Size>::with_capacity(order.len());
        for (turn, &square) in order.iter().enumerate() {
            let square = usize::from(square);
            let others = &self.decided[half][turn];
            let at_home = self.timelines[half][square].turn.is_some();
            let end = if at_home { cycles.ends[square] } else { End::Never };
            let to_hub = match end {
                End::Never => [1.0, 0.0],
                End::Maybe => [1.0, power(END_CHANCE, 2.min(*ends.end()))],
                End::Always => [0.0, 1.0],
            };
            let choices = self.choices(half, turn, square, &degrees, to_hub);
            for &at in others.iter().chain([&square]) {
                product.replace(&mut degrees[at], self.degrees(half, turn + 1, at));
                width += usize::from(self.timelines[half][at].entry() == Some(turn));
            }
            width -= usize::from(!self.on_separator[square]);
            edges += others.len();
            if others.is_empty()
                && self.on_separator[square]
                && end == End::Never
                && (cycles.tours || !at_home)
            {
                sizes.push(Size {
                    seconds: 0.0,
                    ..sizes.last().copied().unwrap_or_default()
                });
                continue;
            }
            ends =
                ends.start() + usize::from(end == End::Always)..=ends.end() + usize::from(end != End::Never);
            product.replace(&mut hub, from_fn(|degree| f64::from(ends.contains(&degree))));

            ways = (ways * libm::pow(choices, POWER_OF_CHOICES)).clamp(1.0, 1e100);
            let bound = product.states().max(1.0);
            let patterns = product.patterns().max(1.0);
            let room = full * (bound * patterns).sqrt();
            let mut states = power(lesser(ways.sqrt(), room.sqrt()), 2).min(bound);
            let mut lengths = 1.0;
            if let Some(most) = most_edges {
                lengths = (LENGTHS_PER_TURN * turn as f64).clamp(1.0, 1.0 + most as f64 / 4.0);
                // Short walks have few states however wide the frontier is.
                let choose = |subsets: f64, k| subsets * (0.6 * edges as f64 / k as f64).max(1.0);
                states = states.min((1..=most.min(edges).min(64)).fold(1.0, choose));
            }
            let blocks = lesser(states, balanced * patterns);
            let largeness = (states / blocks / LARGE_BLOCK).max(1.0);
            // Lanes take less room and time than words of their own.
            let words = (largeness * states + blocks) * (1.0 + WORDS_PER_LENGTH * (lengths - 1.0));

            places |= (0..)
                .zip(&last_turns)
                .filter(|&(_, &last)| last == Some(turn))
                .map(|(place, _)| 1 << place)
                .sum::<u64>();
            let settled = settling.partition_point(|&turns| turns <= turn + 1);
            let kept = (1.0 + (group - 1.0) * power(UNSAVED_PER_PLACE, settled.min(compared))) / group;
            let new = Amount {
                words: kept * words * word_time,
                blocks: kept * blocks,
            };
            let writing = NS_PER_NEW_WORD * new.words + NS_PER_NEW_BLOCK * new.blocks;
            let choosing =
                choices * (NS_PER_CHOICE_OF_WORD * old.words + NS_PER_CHOICE_OF_BLOCK * old.blocks);
            let seconds = SECONDS_PER_TURN + 1e-9 * (writing + choosing + NS_PER_OLD_BLOCK * old.blocks);
            let bytes = word_bytes * words + BYTES_PER_BLOCK * blocks;
            sizes.push(Size {
                seconds,
                bytes,
                width,
                settled,
                places,
                clumping: MOST_CLUMPING * (1.0 - 1.0 / largeness),
            });
            old = new;
        }
        if let Some(last) = sizes.last_mut() {
            // This half's part of the join.
            last.seconds += SECONDS_PER_JOINED_WORD * old.words;
        }
        sizes
    }

    /// What a pin at `site` does to the layer of a moment.
    pub fn effect(&self, moment: (usize, usize), site: Site) -> Effect {
        let (half, turns) = moment;
        let Some(due) = self.due(half, site) else {
            return Effect::None;
        };
        let between = self.timelines[half][site.square]
            .touches()
            .filter(|turn| (due.min(turns)..due.max(turns)).contains(turn));
        match between.count() {
            0 => Effect::Fixes,
            1 if self.on_frontier(half, turns, site.square) => Effect::Thins,
            _ => Effect::None,
        }
    }
}

/// A pin fixes its square between the last change to it before the site and the first change after it. One
/// change further off, it only thins the states out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Fixes,
    Thins,
    None,
}

/// The lesser of two numbers, or a quarter of it where they are equal.
fn lesser(a: f64, b: f64) -> f64 {
    a * b / power(a.sqrt() + b.sqrt(), 2)
}
