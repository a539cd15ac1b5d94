//! A stem as the GPU counts it, and what the host works out for listing it.

use super::super::course::{Course, Demands};
use super::super::middle::Middle;
use super::super::stem::Mirror;
use super::super::terms::Term;
use super::Sum;
use crate::engine::sample::Sample;
use crate::graph::Square;
use crate::math::Random;

const SAMPLES: usize = 2048;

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
}

/// Which squares are worth landing on, for the half-walks of one half.
pub(super) struct Guide<'a> {
    pub half: usize,
    pub course: Course<'a>,
    pub demands: Demands,
}

impl<'a> Guide<'a> {
    pub fn new(middle: &'a Middle, half: usize, stem: &Stem) -> Self {
        let course = Course::of(middle, half);
        let in_range = (stem.first_rank > 0).then(|| &stem.order[stem.first_rank..]);
        let demands = course.demands(&stem.required, in_range);
        Self {
            half,
            course,
            demands,
        }
    }

    pub fn steps(&self, from: Square) -> &'a [Square] {
        &self.course.steps[0][from]
    }

    /// Whether any half-walk may meet all the demands.
    pub fn is_possible(&self) -> bool {
        let fewest = self.demands.fewest_for(self.demands.all)[usize::from(self.course.start)];
        usize::from(fewest) <= self.course.moves
    }

    /// Whether a half-walk with these open demands may land on a square, with so many moves left after that.
    pub fn is_useful(&self, landing: Square, demands: u16, left: usize) -> bool {
        let is_barred = landing == self.course.start || self.course.barred.contains(&landing);
        !is_barred && usize::from(self.demands.fewest_for(demands)[usize::from(landing)]) <= left
    }

    /// An estimate of the number of half-walks. How many of them visit each square is added to `visits`.
    pub fn sample(&self, visits: &mut [f64]) -> f64 {
        let mut random = Random::new(0);
        let mut walks = 0.0;
        let onward = |squares: &[Square]| {
            let demands = squares.iter().fold(self.demands.all, |demands, &square| {
                demands & self.demands.leaves[usize::from(square)]
            });
            let left = self.course.moves - squares.len() - 1;
            let steps = self.steps(*squares.last().unwrap_or(&self.course.start));
            steps
                .iter()
                .copied()
                .filter(move |&to| self.is_useful(to, demands, left))
        };
        for _ in 0..SAMPLES {
            let walk = Sample::draw(self.course.moves, 1.0 / SAMPLES as f64, &mut random, onward);
            walks += walk.weight;
            for square in walk.squares {
                visits[usize::from(square)] += walk.weight;
            }
        }
        walks
    }
}
