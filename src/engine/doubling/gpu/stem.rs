//! A stem as the GPU counts it, and what the host works out for listing it.

use super::super::middle::Middle;
use super::super::stem::Mirror;
use super::super::terms::Term;
use super::Sum;
use crate::graph::Square;
use crate::math::Random;

const SAMPLES: usize = 2048;
const OUT_OF_REACH: u8 = u8::MAX;

/// The pairs of half-walks that visit all the `required` squares, and are disjoint on those of `order`.
pub(super) struct Stem {
    pub required: Vec<Square>,
    pub order: Vec<Square>,
    /// Only the children from this rank on are wanted, and with rank 0 all pairs too.
    pub first_rank: usize,
    /// Where all pairs go.
    pub sum: Sum,
    /// For each rank, its part in the mirror.
    mirror: Vec<Mirror>,
    /// For each rank, the sum of its term. Empty if the order is free.
    sums: Vec<Sum>,
}

impl Stem {
    /// For terms that run on from one to the next. The first is the term of this number.
    pub fn of_terms(terms: &[&Term], first: usize) -> Self {
        let stem = &terms[0].stem;
        let end = terms[terms.len() - 1].ranks.end;
        let sum_of = |rank| Sum::of_term(first + terms.partition_point(|term| term.ranks.end <= rank));
        Self {
            required: stem.required.clone(),
            order: stem.order[..end].to_vec(),
            first_rank: terms[0].ranks.start,
            sum: Sum::of_term(first),
            mirror: stem.mirror[..end].to_vec(),
            sums: (0..end).map(sum_of).collect(),
        }
    }

    pub fn sum_of(&self, rank: usize) -> Sum {
        self.sums.get(rank).copied().unwrap_or(self.sum)
    }

    pub fn is_follower(&self, rank: usize) -> bool {
        self.mirror.get(rank) == Some(&Mirror::Follower)
    }

    /// The ranks that follow their mirror images, as a mask of so many words.
    pub fn followers(&self, words: usize) -> Vec<u32> {
        let mut mask = vec![0; words];
        for rank in (0..32 * words).filter(|&rank| self.is_follower(rank)) {
            mask[rank / 32] |= 1 << (rank % 32);
        }
        mask
    }

    /// How many half-walks each listed one stands for. It is two if the mirror changes every first move, since only
    /// those that start with a leader are then listed. The shorter of two lengths must have a first move too.
    pub fn images(&self, middle: &Middle) -> u32 {
        let is_moved = |square: &Square| {
            let rank = self.order.iter().position(|ranked| ranked == square);
            rank.is_some_and(|rank| self.mirror[rank] != Mirror::Fixed)
        };
        let first_moves = &middle.steps(0)[0][middle.ends[0]];
        1 + u32::from(middle.twin && middle.moves[0] > 1 && first_moves.iter().all(is_moved))
    }

    /// The children of a leader and its follower together are twice the first, less the child of both.
    pub fn child(&self, rank: usize) -> Self {
        let sum = self.sum_of(rank);
        let (first, sum, mirror) = match self.mirror[rank] {
            Mirror::Fixed => (rank, sum.negated(), self.mirror[..rank].to_vec()),
            Mirror::Leader => (rank, sum.negated().doubled(), vec![Mirror::Fixed; rank]),
            Mirror::Follower => (rank - 1, sum, self.mirror[..rank - 1].to_vec()),
        };
        Self {
            required: [&self.required, &self.order[first..=rank]].concat(),
            order: self.order[..first].to_vec(),
            first_rank: 0,
            sum,
            mirror,
            sums: Vec::new(),
        }
    }

    /// Puts the most visited squares first, each leader with its follower, if the order is free.
    pub fn arrange(&mut self, visits: &[f64]) {
        if !self.sums.is_empty() {
            return;
        }
        let ranks = Vec::from_iter(self.order.iter().copied().zip(self.mirror.iter().copied()));
        let mut orbits = Vec::from_iter(ranks.chunk_by(|_, next| next.1 == Mirror::Follower));
        let mean_visits = |orbit: &[(Square, Mirror)]| {
            let own = orbit.iter().map(|&(square, _)| visits[usize::from(square)]);
            own.sum::<f64>() / orbit.len() as f64
        };
        orbits.sort_by(|a, b| mean_visits(b).total_cmp(&mean_visits(a)));
        (self.order, self.mirror) = orbits.concat().into_iter().unzip();
    }

    /// For each square, the demands that landing on it meets, a bit each: to visit each required square, and to visit
    /// one of the wanted ranks. Also all the demands.
    pub fn demands(&self, squares: usize) -> (Vec<u32>, u32) {
        let mut met = vec![0; squares];
        for (bit, &square) in self.required.iter().enumerate() {
            met[usize::from(square)] = 1 << bit;
        }
        let has_range = self.first_rank > 0;
        for &square in self.order[self.first_rank..].iter().filter(|_| has_range) {
            met[usize::from(square)] = 1 << self.required.len();
        }
        (met, (1 << (self.required.len() + usize::from(has_range))) - 1)
    }
}

/// Which squares are worth landing on, for the half-walks of one half.
pub(super) struct Guide<'a> {
    pub middle: &'a Middle,
    pub half: usize,
    met: &'a [u32],
    pub all_demands: u32,
    /// For each set of open demands and each square, the fewest moves from there that meet them and end rightly.
    fewest: Vec<Vec<u8>>,
}

impl<'a> Guide<'a> {
    pub fn new(middle: &'a Middle, half: usize, met: &'a [u32], all_demands: u32) -> Self {
        let goal = middle.goals[half].as_ref();
        let to_goal = |square: Square| {
            goal.map_or(0, |(_, moves)| {
                u8::try_from(moves[usize::from(square)]).unwrap_or(OUT_OF_REACH)
            })
        };
        let mut guide = Self {
            middle,
            half,
            met,
            all_demands,
            fewest: vec![middle.graph.squares().map(to_goal).collect()],
        };
        for demands in 1..=all_demands {
            guide.fewest.push(vec![OUT_OF_REACH; met.len()]);
            let mut has_changed = true;
            while std::mem::take(&mut has_changed) {
                for from in middle.graph.squares() {
                    let onward = guide
                        .steps(from)
                        .iter()
                        .map(|&to| guide.moves_after(to, demands))
                        .min();
                    let moves = onward.unwrap_or(OUT_OF_REACH).saturating_add(1);
                    has_changed |=
                        std::mem::replace(&mut guide.fewest[demands as usize][usize::from(from)], moves)
                            != moves;
                }
            }
        }
        guide
    }

    pub fn steps(&self, from: Square) -> &'a [Square] {
        &self.middle.steps(self.half)[0][from]
    }

    pub fn moves(&self) -> usize {
        self.middle.moves[self.half]
    }

    fn moves_after(&self, landing: Square, demands: u32) -> u8 {
        match self.middle.is_barred(self.half, landing) {
            true => OUT_OF_REACH,
            false => self.fewest[(demands & !self.met[usize::from(landing)]) as usize][usize::from(landing)],
        }
    }

    /// Whether any half-walk may meet all the demands.
    pub fn is_possible(&self) -> bool {
        usize::from(self.fewest[self.all_demands as usize][usize::from(self.middle.ends[self.half])])
            <= self.moves()
    }

    /// Whether a half-walk with these open demands may land on a square, with so many moves left after that.
    pub fn is_useful(&self, landing: Square, demands: u32, left: usize) -> bool {
        let is_goal = self.middle.goals[self.half]
            .as_ref()
            .is_some_and(|(goal, _)| *goal == landing);
        usize::from(self.moves_after(landing, demands)) <= left && (left == 0 || !is_goal)
    }

    /// An estimate of the number of half-walks. How many of them visit each square is added to `visits`.
    pub fn sample(&self, visits: &mut [f64]) -> f64 {
        let mut random = Random::new(0);
        let mut walks = 0.0;
        let mut walk = Vec::new();
        let mut choices = Vec::new();
        for _ in 0..SAMPLES {
            let mut demands = self.all_demands;
            let mut weight = 1.0 / SAMPLES as f64;
            walk.clear();
            for left in (0..self.moves()).rev() {
                let steps = self.steps(*walk.last().unwrap_or(&self.middle.ends[self.half]));
                choices.clear();
                choices.extend(
                    steps
                        .iter()
                        .filter(|to| !walk.contains(to) && self.is_useful(**to, demands, left)),
                );
                weight *= choices.len() as f64;
                let Some(&to): Option<&Square> = choices.get(random.below(choices.len())) else {
                    break;
                };
                demands &= !self.met[usize::from(to)];
                walk.push(to);
            }
            walks += weight;
            walk.iter()
                .for_each(|&square| visits[usize::from(square)] += weight);
        }
        walks
    }
}
