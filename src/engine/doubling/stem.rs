//! The top of the recursion, where symmetry is used.
//!
//! Take the first orbit O in which a pair collides. By inclusion and exclusion over the non-empty
//! subsets S of O, the disjoint pairs are the root (the lists cut down to the leading orbits) plus,
//! for each later O and each S, (-1)^|S| times the disjoint pairs of the half-walks that contain S,
//! cut down to the orbits before O. Subsets that a symmetry exchanges give equal sums. Each class
//! of them is a stem. Within a stem the order of the squares is free, and is chosen afresh.

use super::middle::Middle;
use crate::graph::Square;

/// A square's part in the one symmetry of order two that a stem may still have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mirror {
    Fixed,
    Leader,
    /// The image of the square ranked just before it.
    Follower,
}

pub(super) struct Stem {
    /// S; empty for the root.
    pub required: Vec<Square>,
    pub coefficient: i64,
    /// The squares that the lists keep, by rank.
    pub order: Vec<Square>,
    pub mirror: Vec<Mirror>,
}

/// One subset of `orbit` from each symmetry class, with its signed class size. Subsets that no
/// half-walk is long enough to cover are left out.
pub(super) fn subsets(middle: &Middle, orbit: &[Square], leap: u32) -> Vec<(Vec<Square>, i64)> {
    let position = |square| {
        orbit
            .iter()
            .position(|&other| other == square)
            .expect("orbits are closed")
    };
    let class = |subset: usize| {
        let members: Vec<Square> = (0..orbit.len())
            .filter(|i| subset >> i & 1 != 0)
            .map(|i| orbit[i])
            .collect();
        if (0..2).any(|half| fewest_moves(middle, half, &members, leap) > middle.moves[half]) {
            return None;
        }
        let image = |images: &[Square]| {
            members
                .iter()
                .map(|&s| 1 << position(images[usize::from(s)]))
                .sum()
        };
        let mut class: Vec<usize> = middle
            .symmetries
            .iter()
            .map(|(_, images)| image(images))
            .collect();
        class.sort_unstable();
        class.dedup();
        let sign = if members.len().is_multiple_of(2) { 1 } else { -1 };
        (class[0] == subset).then_some((members, sign * class.len() as i64))
    };
    (1..1 << orbit.len()).filter_map(class).collect()
}

/// A lower bound on the moves that a half needs to visit all of `squares`.
fn fewest_moves(middle: &Middle, half: usize, squares: &[Square], leap: u32) -> usize {
    let to_first = squares
        .iter()
        .map(|&s| middle.distances[half][usize::from(s)])
        .min()
        .unwrap_or(0);
    let apart = |a, b| {
        (middle.graph.point(a) - middle.graph.point(b))
            .leap()
            .div_ceil(leap) as usize
    };
    let gaps = || {
        squares
            .iter()
            .enumerate()
            .flat_map(|(i, &a)| squares[..i].iter().map(move |&b| apart(a, b)))
    };
    usize::from(to_first)
        + gaps()
            .max()
            .unwrap_or(0)
            .max(gaps().min().unwrap_or(0) * (squares.len() - 1))
}

impl Stem {
    /// Whether this is a root whose list is best made from one first move of each class. It is then
    /// one term.
    pub fn is_symmetric_root(&self, middle: &Middle) -> bool {
        self.required.is_empty() && middle.symmetries.len() > 2 && middle.goals.iter().all(Option::is_none)
    }

    /// Ranks the squares of the first `orbits` orbits, mirror images together. `arrange` puts one of
    /// each such pair in order, and is given the other as a function of it.
    pub fn new(
        middle: &Middle,
        required: Vec<Square>,
        coefficient: i64,
        orbits: usize,
        arrange: impl FnOnce(&mut Vec<Square>, &dyn Fn(Square) -> Square),
    ) -> Self {
        let is_mirror = |images: &&Vec<Square>| {
            let image = |square: Square| images[usize::from(square)];
            required.iter().all(|&square| required.contains(&image(square)))
                && middle
                    .graph
                    .squares()
                    .all(|square| image(image(square)) == square)
        };
        let mirror = middle.symmetries[1..]
            .iter()
            .map(|(_, images)| images)
            .find(is_mirror);
        let image = |square: Square| mirror.map_or(square, |images| images[usize::from(square)]);
        let mut leaders: Vec<Square> = middle.orbits[..orbits].concat();
        let ranks = leaders.len();
        leaders.retain(|&square| square <= image(square));
        arrange(&mut leaders, &image);
        let mut stem = Self {
            required: required.clone(),
            coefficient,
            order: Vec::with_capacity(ranks),
            mirror: Vec::with_capacity(ranks),
        };
        for square in leaders {
            if image(square) == square {
                stem.order.push(square);
                stem.mirror.push(Mirror::Fixed);
            } else {
                stem.order.extend([square, image(square)]);
                stem.mirror.extend([Mirror::Leader, Mirror::Follower]);
            }
        }
        stem
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.order[..]) + size_of_val(&self.mirror[..])
    }

    /// The order that `new` was given.
    pub fn leaders(&self) -> Vec<Square> {
        self.order
            .iter()
            .zip(&self.mirror)
            .filter(|(_, part)| **part != Mirror::Follower)
            .map(|(&square, _)| square)
            .collect()
    }
}
