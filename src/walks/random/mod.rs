//! Drawing walks exactly uniformly, in the first of four ways that is quick on the instance.
//!
//! 1. Short walks: move blindly, giving every walk the same chance, and start again at any collision.
//! 2. Narrow graphs: the sparse sweep's [`Sampler`].
//! 3. Closed tours: draw [`Covers`] until one is a single cycle.
//! 4. Otherwise: choose each next square in proportion to the walks that go on through it, which the
//!    planner counts, until what is left of the graph is narrow.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::board::{Board, Problem};
use crate::engine::{Control, Covers, Sampler, Stopped};
use crate::error::Result;
use crate::graph::{Instance, Square};
use crate::math::Random;
use crate::run::{Options, Session};
use crate::table::Quantity;

/// Blind moves are used if a pilot of this many attempts finds so many walks.
const PILOT_ATTEMPTS: usize = 2_000_000;
const PILOT_FINDS: usize = 4;
/// Covers are used if a pilot of this many has as many tours.
const PILOT_COVERS: usize = 2000;
/// The most states of a sampler: for all the walks, and for the rest of one.
const MOST_STATES: u64 = 4_000_000;
const MOST_STATES_FOR_A_REST: u64 = 150_000;

enum Drawing {
    Blind,
    Sampler(Box<Sampler>),
    Covers(Box<Covers>),
    /// The walks, and the counts that have been made of those with some first squares.
    Counting(BigUint, BTreeMap<Vec<Square>, BigUint>),
    NoWalks,
}

pub(crate) struct Drawer<'a> {
    session: &'a Session,
    board: Board,
    instance: &'a Instance,
    n: usize,
    most_moves: usize,
    way: Drawing,
}

/// The path or cycle with these edges, from its fixed start, to its fixed end, or else either way at random.
/// Of several cycles, it gives one.
fn in_order(edges: &[[Square; 2]], instance: &Instance, random: &mut Random) -> Vec<Square> {
    let mut neighbours: BTreeMap<Square, Vec<Square>> = BTreeMap::new();
    for &[a, b] in edges {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let first = neighbours
        .iter()
        .min_by_key(|(_, around)| around.len())
        .expect("there is an edge");
    let mut walk = vec![*first.0, first.1[0]];
    while walk.len() < neighbours.len() {
        let [before, at] = *walk.last_chunk().expect("there are two squares");
        match neighbours[&at].iter().find(|&&next| next != before) {
            Some(&next) if next != walk[0] => walk.push(next),
            _ => break,
        }
    }
    let is_backwards = match (instance.start, instance.end) {
        (Some(start), _) => walk[0] != start,
        (None, Some(end)) => walk[0] == end,
        (None, None) => random.below(2) == 0,
    };
    if is_backwards {
        walk.reverse();
    }
    walk
}

impl<'a> Drawer<'a> {
    pub fn new(session: &'a Session, board: Board, instance: &'a Instance, n: u64) -> Result<Self> {
        let graph = &instance.graph;
        let most_moves = graph
            .squares()
            .map(|square| graph.successors[square].len())
            .max()
            .unwrap_or(0);
        let mut drawer = Self {
            session,
            board,
            instance,
            n: n as usize,
            most_moves,
            way: Drawing::NoWalks,
        };
        if !instance.possible_lengths().contains(n)
            || n < 3 && instance.closed
            || n == 1 && instance.lone_squares() == 0
        {
            return Ok(drawer);
        }
        let mut random = Random::new(0);
        let finds = (0..PILOT_ATTEMPTS)
            .take_while(|_| !session.stop.is_requested())
            .filter_map(|_| drawer.attempt(&mut random));
        drawer.way = if n == 1 || finds.take(PILOT_FINDS).count() == PILOT_FINDS {
            Drawing::Blind
        } else if let Some(sampler) = drawer.sampler(instance, drawer.n, MOST_STATES)? {
            Drawing::Sampler(Box::new(sampler))
        } else if let Some(covers) = drawer.covers(&mut random)? {
            Drawing::Covers(Box::new(covers))
        } else {
            Drawing::Counting(drawer.count(session.problem(), drawer.n)?, BTreeMap::new())
        };
        Ok(drawer)
    }

    fn sampler(&self, instance: &Instance, n: usize, most_states: u64) -> Result<Option<Sampler>> {
        let Session { stop, limits, .. } = self.session;
        Sampler::new(
            instance,
            n,
            most_states,
            limits.memory,
            &Control::new(stop.flag()),
        )
        .map_err(|Stopped| stop.error(false))
    }

    /// The covers, if the walks are closed tours and a fair share of them.
    fn covers(&self, random: &mut Random) -> Result<Option<Covers>> {
        if !self.instance.closed || self.n != self.instance.graph.len() {
            return Ok(None);
        }
        let Session { stop, limits, .. } = self.session;
        let covers = Covers::new(self.instance, limits.memory, &Control::new(stop.flag()))
            .map_err(|Stopped| stop.error(false))?;
        Ok(covers.filter(|covers| {
            let tours = (0..PILOT_COVERS).filter_map(|_| self.attempt_cover(covers, random));
            tours.take(PILOT_FINDS).count() == PILOT_FINDS
        }))
    }

    fn attempt_cover(&self, covers: &Covers, random: &mut Random) -> Option<Vec<Square>> {
        let cycle = in_order(&covers.draw(random), self.instance, random);
        (cycle.len() == self.n).then_some(cycle)
    }

    /// The directed walks of `n` squares.
    fn count(&self, problem: &Problem, n: usize) -> Result<BigUint> {
        let cell = Quantity::Cell {
            n: n as u64,
            board: self.board,
        };
        let options = Options {
            observer: None,
            stop: Some(self.session.stop.clone()),
            ..self.session.options.clone()
        };
        Ok(Session::new(problem, &options)?.count(&[cell])?.counted(cell))
    }

    /// Every step is chosen among the same number of ways, whether or not the square has so many, so every
    /// walk is equally likely. Where moves can be taken back, the way back is not among them.
    fn attempt(&self, random: &mut Random) -> Option<Vec<Square>> {
        let Instance {
            graph,
            start,
            end,
            closed,
            is_reversible,
            ..
        } = self.instance;
        let only_square = end.filter(|_| self.n == 1);
        let mut walk = vec![
            start
                .or(only_square)
                .unwrap_or_else(|| random.below(graph.len()) as Square),
        ];
        while walk.len() < self.n {
            let way_back = walk.iter().nth_back(1).filter(|_| *is_reversible);
            let ways = self.most_moves - usize::from(way_back.is_some());
            let mut onward = graph.successors[walk[walk.len() - 1]]
                .iter()
                .filter(|&next| Some(next) != way_back);
            let next = *onward
                .nth(random.below(ways.max(1)))
                .filter(|next| !walk.contains(next))?;
            walk.push(next);
        }
        let last = walk[self.n - 1];
        (end.is_none_or(|end| end == last) && (!closed || graph.successors[last].contains(&walk[0])))
            .then_some(walk)
    }

    /// The walks that go on from the last square of a prefix: their problem, and their number of squares. A
    /// cycle's prefix has two squares or more, and its rest ends on the first of them.
    fn rest(&self, prefix: &[Square]) -> (Problem, usize) {
        let (&start, earlier) = prefix.split_last().expect("a prefix has a square");
        let (end, used) = if self.instance.closed {
            (Some(prefix[0]), &earlier[1..])
        } else {
            (self.instance.end, earlier)
        };
        (
            self.session
                .problem()
                .between(self.board, self.instance, start, end, used),
            self.n - used.len(),
        )
    }

    /// Prefixes that are images of each other have as many walks, so they are grouped and counted once.
    fn grouped_by_symmetry(&self, prefixes: Vec<Vec<Square>>) -> BTreeMap<Vec<Square>, Vec<Vec<Square>>> {
        let instance = self.instance;
        let symmetries: Vec<Vec<Square>> = instance
            .automorphisms()
            .iter()
            .filter(|automorphism| automorphism.is_centred && !automorphism.reverses)
            .map(|automorphism| instance.permutation(automorphism))
            .filter(|images| instance.fixed_ends().all(|end| images[usize::from(end)] == end))
            .collect();
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for prefix in prefixes {
            let image =
                |images: &Vec<Square>| prefix.iter().map(|&square| images[usize::from(square)]).collect();
            let least_image = symmetries.iter().map(image).fold(prefix.clone(), Vec::min);
            groups.entry(least_image).or_default().push(prefix);
        }
        groups
    }

    /// The prefix that `rank` falls on, among the walks that have any of these. `rank` becomes one among
    /// that prefix's walks.
    fn choose(
        &self,
        prefixes: Vec<Vec<Square>>,
        rank: &mut BigUint,
        counts: &mut BTreeMap<Vec<Square>, BigUint>,
    ) -> Result<Vec<Square>> {
        let mut groups = self.grouped_by_symmetry(prefixes);
        // The last group has the ranks that the others leave, and needs no count.
        let (_, mut chosen) = groups.pop_last().expect("a walk goes on");
        for (image, group) in groups {
            if !counts.contains_key(&image) {
                let (problem, n) = self.rest(&image);
                counts.insert(image.clone(), self.count(&problem, n)?);
            }
            let walks = &counts[&image] * group.len();
            if *rank < walks {
                chosen = group;
                break;
            }
            *rank -= walks;
        }
        let member = usize::try_from(&*rank % chosen.len()).expect("it is below a length");
        *rank /= chosen.len();
        Ok(chosen.swap_remove(member))
    }

    fn draw_by_counting(
        &self,
        walks: &BigUint,
        counts: &mut BTreeMap<Vec<Square>, BigUint>,
        random: &mut Random,
    ) -> Result<Vec<Square>> {
        let Instance {
            graph, start, closed, ..
        } = self.instance;
        let extensions = |prefix: &[Square]| -> Vec<Vec<Square>> {
            let onward = graph.successors[prefix[prefix.len() - 1]]
                .iter()
                .filter(|next| !prefix.contains(next));
            onward.map(|&next| [prefix, &[next]].concat()).collect()
        };
        // A closed tour may start anywhere, and what is left is narrowest if that is in the middle.
        let centre = graph.squares().min_by_key(|&square| {
            graph
                .successors
                .distances(&[square])
                .into_iter()
                .map(u64::from)
                .sum::<u64>()
        });
        let (firsts, ranks): (Vec<Square>, _) =
            match start.or(centre.filter(|_| *closed && self.n == graph.len())) {
                Some(first) => (vec![first], walks.clone()),
                None => (
                    graph.squares().collect(),
                    walks * if *closed { self.n } else { 1 },
                ),
            };
        let options = firsts.into_iter().flat_map(|first| {
            if *closed {
                extensions(&[first])
            } else {
                vec![vec![first]]
            }
        });
        let mut rank = random.below_exactly(&ranks);
        let mut walk = self.choose(options.collect(), &mut rank, counts)?;
        while walk.len() < self.n {
            let (problem, n) = self.rest(&walk);
            let rest = problem.instance(self.board)?;
            if let Some(edges) = self
                .sampler(&rest, n, MOST_STATES_FOR_A_REST)?
                .and_then(|sampler| sampler.draw(random))
            {
                // On a graph the rest keeps the squares' numbers, and on a board their points.
                let original = |&square: &Square| {
                    if self.board.graph_number().is_some() {
                        Some(square)
                    } else {
                        graph.square_at(rest.graph.point(square))
                    }
                };
                walk.extend(in_order(&edges, &rest, random)[1..].iter().filter_map(original));
                walk.truncate(self.n);
                break;
            }
            let is_open = |option: &Vec<Square>| {
                (option.len() == self.n) == (option.last().copied() == self.instance.end)
                    || self.instance.end.is_none()
            };
            walk = self.choose(
                extensions(&walk).into_iter().filter(is_open).collect(),
                &mut rank,
                counts,
            )?;
        }
        Ok(walk)
    }

    /// A walk, if there is any. A cycle starts on its least square, and an undirected walk is in the
    /// direction that listing gives it.
    pub fn draw(&mut self, random: &mut Random) -> Result<Option<Vec<Square>>> {
        let mut way = std::mem::replace(&mut self.way, Drawing::NoWalks);
        let stop = &self.session.stop;
        let mut attempts = std::iter::repeat(()).take_while(|()| !stop.is_requested());
        let drawn = match &mut way {
            Drawing::NoWalks => Ok(None),
            Drawing::Blind => Ok(attempts.find_map(|()| self.attempt(random))),
            Drawing::Sampler(sampler) => Ok(sampler
                .draw(random)
                .map(|edges| in_order(&edges, self.instance, random))),
            Drawing::Covers(covers) => Ok(attempts.find_map(|()| self.attempt_cover(covers, random))),
            Drawing::Counting(walks, _) if *walks == BigUint::ZERO => Ok(None),
            Drawing::Counting(walks, counts) => self.draw_by_counting(walks, counts, random).map(Some),
        };
        self.way = way;
        if stop.is_requested() {
            return Err(stop.error(false));
        }
        let Some(mut walk) = drawn? else { return Ok(None) };
        let kept = usize::from(self.instance.closed);
        let least = (0..walk.len()).min_by_key(|&at| walk[at]).unwrap_or(0);
        walk.rotate_left(kept * least);
        if self.session.problem().undirected && walk[kept] > walk[walk.len() - 1] {
            walk[kept..].reverse();
        }
        Ok(Some(walk))
    }
}

#[cfg(test)]
mod tests;
