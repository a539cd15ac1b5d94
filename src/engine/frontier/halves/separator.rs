//! Finding cuts. For each group of symmetries, and each way for it to keep or exchange the halves,
//! a seeded search looks for a small separator between halves of like size that respects it.

use std::collections::{BTreeMap, BTreeSet};

use super::cut::Cut;
use super::cycles::{Cycles, End};
use crate::graph::Square;
use crate::math::{Random, least};

/// Symmetries by their position in the list, each with whether it exchanges the halves.
type Group = BTreeSet<(usize, bool)>;

/// Each square's half; none on the separator.
type Sides = Vec<Option<bool>>;

fn groups(cycles: &Cycles) -> BTreeSet<Group> {
    let all = &cycles.symmetries;
    let product = |a: usize, b: usize| {
        let composed: Vec<_> = all[a].iter().map(|&square| all[b][usize::from(square)]).collect();
        all.iter()
            .position(|images| *images == composed)
            .expect("the symmetries are a group")
    };
    let products: Vec<Vec<_>> = (0..all.len())
        .map(|a| (0..all.len()).map(|b| product(a, b)).collect())
        .collect();
    let elements = || (0..all.len()).flat_map(|at| [(at, false), (at, true)]);
    // Every subgroup of the square's symmetries has two generators.
    let generated = elements()
        .flat_map(|a| elements().map(move |b| [a, b]))
        .map(|generators| {
            let mut group = Group::from([(0, false)]);
            for _ in 0..all.len() {
                let next = group
                    .iter()
                    .flat_map(|a| generators.map(|b| (products[a.0][b.0], a.1 != b.1)));
                group.extend(next.collect::<Vec<_>>());
            }
            group
        });
    generated.filter(|group| !group.contains(&(0, true))).collect()
}

struct Search<'a> {
    cycles: &'a Cycles,
    group: &'a Group,
    /// What it costs to have all the squares in one half.
    lopsided: f64,
}

impl Search<'_> {
    fn orbit(&self, square: usize) -> impl Iterator<Item = (usize, bool)> {
        self.group
            .iter()
            .map(move |&(at, exchanges)| (usize::from(self.cycles.symmetries[at][square]), exchanges))
    }

    /// Puts a square in a half, and its images likewise. Whatever then touches the other half from
    /// that side goes to the separator.
    fn assign(&self, sides: &mut Sides, square: usize, side: bool) {
        self.orbit(square)
            .for_each(|(image, exchanges)| sides[image] = Some(side != exchanges));
        let torn = self
            .orbit(square)
            .any(|(image, exchanges)| image == square && exchanges);
        for other in self.cycles.around(square as Square).chain([square]) {
            if sides[other] == Some(!side) || torn && other == square {
                self.orbit(other).for_each(|(image, _)| sides[image] = None);
            }
        }
    }

    /// Roughly the logarithm of the cost. A square with few neighbours adds fewer states.
    fn score(&self, sides: &Sides) -> f64 {
        let mut width = 0.0;
        let mut excess = 0.0_f64;
        for (square, side) in (0..).zip(sides) {
            match side {
                None => width += 0.8 + 0.03 * self.cycles.neighbours[square].len().min(8) as f64,
                Some(side) => excess += if *side { 1.0 } else { -1.0 },
            }
        }
        width + self.lopsided * excess.abs() / sides.len() as f64
    }

    /// The squares go to the side of the centre that they are on, the furthest last, so that those
    /// nearest to it end on the separator.
    fn straight(&self, [dx, dy]: [i32; 2]) -> Sides {
        let along: Vec<_> = self
            .cycles
            .points
            .iter()
            .map(|[x, y]| 2 * (dx * x + dy * y))
            .collect();
        let centre = (along.iter().min().unwrap_or(&0) + along.iter().max().unwrap_or(&0)) / 2;
        let mut squares: Vec<_> = (0..along.len())
            .filter(|&square| along[square] != centre)
            .collect();
        squares.sort_by_key(|&square| along[square].abs_diff(centre));
        let mut sides = vec![None; along.len()];
        squares
            .into_iter()
            .for_each(|square| self.assign(&mut sides, square, along[square] > centre));
        sides
    }

    fn improve(&self, mut sides: Sides, trials: usize) -> (f64, Sides) {
        let mut random = Random::new(0);
        let mut score = self.score(&sides);
        let mut best = (score, sides.clone());
        let mut tried = sides.clone();
        for trial in 0..trials {
            let Some(square) = (0..64)
                .map(|_| random.below(sides.len()))
                .find(|&at| sides[at].is_none())
            else {
                continue;
            };
            tried.copy_from_slice(&sides);
            self.assign(&mut tried, square, random.below(2) == 0);
            let threshold = 2.2
                * self.group.len() as f64
                * (1.0 - trial as f64 / trials as f64)
                * libm::pow(random.fraction(), 3.0);
            let new = self.score(&tried);
            if new <= score + threshold {
                (score, sides, tried) = (new, tried, sides);
                if score < best.0 {
                    best = (score, sides.clone());
                }
            }
        }
        best
    }

    /// Says who decides what on the separator, as symmetrically as can be, and lists the turns from
    /// the squares furthest from it.
    fn cut(&self, sides: &Sides) -> Cut {
        let cycles = self.cycles;
        let inner = |square: usize, side| {
            cycles
                .around(square as Square)
                .filter(|&at| sides[at] == Some(side))
                .count()
        };
        let leans = |squares: &[usize]| {
            squares
                .iter()
                .map(|&at| inner(at, true) as i32 - inner(at, false) as i32)
                .sum::<i32>()
        };
        let mut separator: Vec<usize> = (0..cycles.len())
            .filter(|&square| sides[square].is_none())
            .collect();
        let mut homes = sides.clone();
        let mut ties = 0;
        for &square in &separator {
            if homes[square].is_none() {
                ties += 1;
                let side = 2 * leans(&[square]) + ties % 2 > 0;
                self.orbit(square)
                    .for_each(|(image, exchanges)| homes[image] = Some(side != exchanges));
            }
        }
        let mut edge_sides = BTreeMap::new();
        for (a, b) in separator
            .iter()
            .flat_map(|&a| cycles.around(a as Square).map(move |b| (a, b)))
        {
            let side = leans(&[a, b]) > 0;
            for ((a, exchanges), (b, _)) in self.orbit(a).zip(self.orbit(b)).filter(|_| sides[b].is_none()) {
                edge_sides
                    .entry([a.min(b), a.max(b)])
                    .or_insert(side != exchanges);
            }
        }
        let edge_side = |a: usize, b: usize| sides[b].or_else(|| Some(edge_sides[&[a.min(b), a.max(b)]]));
        let is_kept = |square: usize| {
            self.group.iter().all(|&(at, exchanges)| {
                let image = |square: usize| usize::from(cycles.symmetries[at][square]);
                let follows = |side: Option<bool>, imaged| side.map(|side| side != exchanges) == imaged;
                (cycles.ends[square] == End::Never || follows(homes[square], homes[image(square)]))
                    && cycles
                        .around(square as Square)
                        .all(|b| follows(edge_side(square, b), edge_side(image(square), image(b))))
            })
        };
        // Orbits are settled in turn along the separator.
        let spread = |axis: usize| {
            separator
                .iter()
                .map(|&at| cycles.points[at][axis])
                .collect::<BTreeSet<_>>()
                .len()
        };
        let axis = usize::from(spread(1) > spread(0));
        let first_of_orbit = |square| {
            self.orbit(square)
                .map(|(at, _)| (cycles.points[at][axis], at))
                .min()
        };
        separator.sort_by_key(|&at| (!is_kept(at), first_of_orbit(at), cycles.points[at][axis]));
        let compared = &separator[..separator.partition_point(|&square| is_kept(square))];
        let place = |square: Square| {
            compared
                .iter()
                .position(|&at| at == usize::from(square))
                .expect("orbits are whole") as u8
        };
        let symmetry = |&(at, _): &(usize, bool)| {
            compared
                .iter()
                .map(|&square| place(cycles.symmetries[at][square]))
                .collect()
        };
        let squares = Vec::from_iter(separator.iter().map(|&at| at as Square));
        let distances = cycles.neighbours.distances(&squares);
        let order = |side: bool| {
            let mut order: Vec<_> = cycles
                .squares()
                .filter(|&at| sides[usize::from(at)] != Some(!side))
                .collect();
            order.sort_by_key(|&at| std::cmp::Reverse(distances[usize::from(at)]));
            order
        };
        let edges = edge_sides
            .iter()
            .filter(|(_, side)| **side)
            .flat_map(|(&[a, b], _)| [[a, b], [b, a]]);
        let loops = separator
            .iter()
            .filter(|&&at| homes[at] == Some(true))
            .map(|&at| [at, at]);
        Cut {
            symmetries: self.group.iter().skip(1).map(symmetry).collect(),
            orders: [false, true].map(order),
            second: edges
                .chain(loops)
                .map(|edge| edge.map(|at| at as Square))
                .collect(),
            separator: squares,
        }
    }
}

/// Up to `most` cuts that look good, the best first, after so many trials for each group; and
/// the one that leaves the board whole.
pub(super) fn cuts(cycles: &Cycles, trials: usize, most: usize) -> Vec<Cut> {
    let groups = groups(cycles);
    let directions = [[0, 1], [1, 0], [1, 1], [1, -1]];
    let plain = Search {
        cycles,
        group: &Group::from([(0, false)]),
        lopsided: 0.0,
    };
    let widths = directions.map(|direction| plain.score(&plain.straight(direction)));
    let lopsided = 2.0 + 1.2 * widths.into_iter().fold(f64::INFINITY, f64::min);
    let mut found: Vec<_> = groups
        .iter()
        .flat_map(|group| {
            let search = Search {
                cycles,
                group,
                lopsided,
            };
            let straight = directions.map(|direction| search.straight(direction));
            let (_, seed) = least(straight, |sides| search.score(sides)).expect("there are directions");
            // One more square on the separator costs about as much as four symmetries save.
            let saving = 0.5 * f64::from(group.len().ilog2());
            [0, trials]
                .map(|trials| search.improve(seed.clone(), trials))
                .map(|(score, sides)| (score - saving, group, sides))
        })
        .collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut seen = BTreeSet::new();
    found.retain(|(score, group, _)| seen.insert(((score * 1e6) as i64, group.iter().any(|g| g.1))));
    // A second count needs another separator, so the best of those is always among them.
    let is_apart = |sides: &Sides| {
        let is_same = |images: &Vec<Square>| {
            images
                .iter()
                .zip(&found[0].2)
                .all(|(&image, side)| side.is_none() == sides[usize::from(image)].is_none())
        };
        !cycles.symmetries.iter().any(is_same)
    };
    let other = found
        .iter()
        .position(|(_, _, sides)| is_apart(sides))
        .filter(|&at| at >= most);
    let chosen = found.iter().take(most).chain(other.map(|at| &found[at]));
    let best = chosen.map(|(_, group, sides)| {
        Search {
            cycles,
            group,
            lopsided,
        }
        .cut(sides)
    });
    best.chain([plain.cut(&vec![Some(false); cycles.len()])])
        .collect()
}
