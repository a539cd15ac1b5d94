//! Joining the halves across the separator.
//!
//! Two states fit if their degrees add up to two everywhere, and their matchings together form one
//! cycle. For blocks v and w that sum is w · Mv, where M is the matrix of `transform`. Blocks of many points
//! are sparse, so the first levels of that transform are done here, on the blocks as they are.

use rayon::prelude::*;

use super::block::{self, Block, Overflow, States};
use super::cut::Cut;
use super::layer::{self, Halt, Layer, Weights};
use super::lengths::{self, View};
use super::products::add_products;
use super::spares::Spares;
use super::step::{CLOSED, Pattern};
use super::sum::{Addend, Adder};
use super::transform::{DENSE, Lanes, TRANSFORM_LANES, Transformer};
use crate::engine::Control;
use crate::engine::frontier::matching::{Rewiring, matchings};
use crate::engine::frontier::places::Places;

/// The threads share the work on a block of this many words. A few such blocks can be most of a layer.
const SHARED_WORDS: usize = 1 << 16;

/// The cycles that the two last layers form, by their number of edges.
pub(super) fn join(
    [mut first, mut second]: [Layer; 2],
    separator: Places,
    cut: &Cut,
    weights: Weights,
    control: &Control<'_>,
) -> Result<Vec<u128>, Halt> {
    first.par_sort_unstable_by_key(|(pattern, _)| pattern.key());
    for (Pattern { ones, twos }, _) in &mut second {
        // With no fragment open, one half has the whole cycle.
        *twos ^= separator & !*ones | if *ones == 0 { CLOSED } else { 0 };
    }
    second.par_sort_unstable_by_key(|(pattern, _)| pattern.key());
    let add_chunk = |mut joiner: Box<Joiner>, chunk: &mut [(Pattern, Block)]| {
        let mut rest = &first[first.partition_point(|(pattern, _)| pattern.key() < chunk[0].0.key())..];
        for (pattern, w) in chunk {
            control.check()?;
            let earlier = rest.iter().take_while(|(other, _)| other.key() < pattern.key());
            rest = &rest[earlier.count()..];
            if let Some((_, v)) = rest.first().filter(|(other, _)| other == pattern)
                && let Some(times) = cut.orbit_size(pattern.ones, usize::MAX)
            {
                joiner.add(v, std::mem::take(w), pattern.points(), times)?;
            }
        }
        Ok::<_, Halt>(joiner)
    };
    // Each thread keeps one joiner. The last patterns have the most points, and so are begun first.
    let chunks = layer::chunks(&mut second, |pattern| pattern.key())
        .into_iter()
        .rev();
    chunks
        .par_bridge()
        .try_fold(|| Box::new(Joiner::new(weights)), add_chunk)
        .map(|joiner| Ok(joiner?.finish()?))
        .try_reduce(|| no_cycles(weights), |a, b| Ok(add(a, b)?))
}

/// A zero for each number of edges, or just one if lengths are not told apart.
pub(super) fn no_cycles(weights: Weights) -> Vec<u128> {
    vec![0; weights.most_edges.unwrap_or(0) + 1]
}

pub(super) fn add(a: Vec<u128>, b: Vec<u128>) -> Result<Vec<u128>, Overflow> {
    a.iter()
        .zip(b)
        .map(|(a, b)| a.checked_add(b).ok_or(Overflow))
        .collect()
}

/// The input of a transform. If lengths are not told apart, each lane is for another block v.
#[derive(Default)]
struct Batch {
    /// By rank.
    weights: Vec<Lanes>,
    /// For each lane that waits, its w, and how many patterns it stands for.
    partners: Vec<(Block, u8)>,
}

struct Joiner {
    weights: Weights,
    sums: Vec<u128>,
    /// By half the number of points.
    batches: [Batch; DENSE / 2 + 1],
    transformer: Transformer,
    adder: Adder,
    lengths_adder: lengths::Adder,
    spares: Spares,
}

impl Joiner {
    fn new(weights: Weights) -> Self {
        Self {
            weights,
            sums: no_cycles(weights),
            batches: Default::default(),
            transformer: Transformer::default(),
            adder: Adder::default(),
            lengths_adder: lengths::Adder::default(),
            spares: Spares::default(),
        }
    }

    fn finish(mut self) -> Result<Vec<u128>, Overflow> {
        (0..=DENSE / 2).try_for_each(|pairs| self.flush(2 * pairs))?;
        Ok(self.sums)
    }

    /// Adds the cycles of two blocks so many times.
    fn add(&mut self, v: &[u64], w: Block, points: usize, times: u8) -> Result<(), Overflow> {
        if points > DENSE {
            return self.split(v, &w, points, times);
        }
        let Batch { weights, partners } = &mut self.batches[points / 2];
        weights.resize(matchings(points), [0; TRANSFORM_LANES]);
        if self.weights.most_edges.is_some() {
            let [v, w] = [v, &w].map(View::of);
            for first_lane in (0..v.window).step_by(TRANSFORM_LANES) {
                v.copy_lanes(first_lane, weights);
                let transformed = self.transformer.transform(weights, points);
                let sums = self.sums.get_mut(v.first + first_lane..).unwrap_or_default();
                add_products(w, transformed, v.bits + v.bits_of_states(), times, sums)?;
            }
            return Ok(());
        }
        States::of(v).for_each(points, |rank, weight| weights[rank][partners.len()] = weight);
        partners.push((w, times));
        if partners.len() == TRANSFORM_LANES {
            self.flush(points)?;
        }
        Ok(())
    }

    /// One level of the transform.
    fn split(&mut self, v: &[u64], w: &[u64], points: usize, times: u8) -> Result<(), Overflow> {
        let weights = self.weights;
        let by_partner = match weights.most_edges {
            None => block::by_partner(w, points, &mut self.spares),
            Some(_) => lengths::by_partner(w, points, &mut self.spares),
        };
        let mut parts = Vec::from_iter((1..).zip(by_partner));
        parts.retain(|(_, w)| !w.is_empty());
        if v.len() < SHARED_WORDS {
            return parts
                .into_iter()
                .try_for_each(|part| self.add_part(v, part, points, times));
        }
        let add_part = |mut joiner: Box<Self>, part| joiner.add_part(v, part, points, times).map(|()| joiner);
        let sums = parts
            .into_par_iter()
            .try_fold(|| Box::new(Self::new(weights)), add_part)
            .map(|joiner| joiner?.finish())
            .try_reduce(|| no_cycles(weights), add)?;
        self.sums = add(std::mem::take(&mut self.sums), sums)?;
        Ok(())
    }

    /// The cycles in which w matches the first point with `partner`.
    fn add_part(
        &mut self,
        v: &[u64],
        (partner, w): (usize, Block),
        points: usize,
        times: u8,
    ) -> Result<(), Overflow> {
        let term = Addend {
            block: v,
            points,
            rewiring: Rewiring::Join(0, partner),
            edges: 0,
            factor: 1,
        };
        let modulus = self.weights.modulus;
        let spares = &mut self.spares;
        let joined = match self.weights.most_edges {
            None => self
                .adder
                .sum(&[term.on(States::of(v))], points - 2, modulus, spares)?,
            Some(most) => self
                .lengths_adder
                .sum(&[term], points - 2, most, modulus, spares)?,
        };
        if joined.is_empty() {
            return Ok(());
        }
        self.add(&joined, w, points - 2, times)
    }

    /// Adds the cycles of the blocks that wait in a batch.
    fn flush(&mut self, points: usize) -> Result<(), Overflow> {
        let Batch { weights, partners } = &mut self.batches[points / 2];
        if partners.is_empty() {
            return Ok(());
        }
        let transformed = self.transformer.transform(weights, points);
        for (lane, (w, times)) in partners.drain(..).enumerate() {
            // The weights of a block add up to less than 2^64, so this fits.
            let mut products = 0_u128;
            States::of(&w).for_each(points, |rank, weight| {
                products += u128::from(weight) * u128::from(transformed[rank][lane]);
            });
            let cycles = products.checked_mul(times.into()).ok_or(Overflow)?;
            self.sums[0] = self.sums[0].checked_add(cycles).ok_or(Overflow)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::block::rank_bits;
    use super::*;

    /// A matching forms one cycle with (points - 2)(points - 4)...2 others.
    fn fitting_pairs(points: usize) -> u128 {
        (matchings(points) * (2..points).step_by(2).product::<usize>()) as u128
    }

    fn join_once_and_twice(v: &[u64], w: &Block, points: usize, most_edges: Option<usize>) -> Vec<u128> {
        assert!(
            points <= DENSE || v.len() >= SHARED_WORDS,
            "the threads should share a block that is split"
        );
        let mut joiner = Joiner::new(Weights {
            most_edges,
            ..Weights::PLAIN
        });
        for times in [1, 2] {
            joiner.add(v, w.clone(), points, times).unwrap();
        }
        joiner.finish().unwrap()
    }

    #[test]
    fn full_blocks_form_as_many_cycles_as_the_formula_gives() {
        for points in [4, DENSE, DENSE + 2] {
            let states =
                Vec::from_iter((0..matchings(points) as u64).map(|rank| 5 << rank_bits(points) | rank));
            let block = block::of_states(&states, &mut Spares::default());
            let expected = 3 * 5 * 5 * fitting_pairs(points);
            assert_eq!(join_once_and_twice(&block, &block, points, None), [expected]);
        }
    }

    #[test]
    fn lengths_multiply_as_polynomials_with_weights_of_any_size() {
        let most_edges = 16;
        for (points, scale) in [(4, 1 << 45), (DENSE, 1), (DENSE, 1 << 44), (DENSE + 2, 1 << 20)] {
            let v_weights = Vec::from_iter((1..=12).map(|lane| lane * scale + 3));
            let w_weights = Vec::from_iter((1..=8).map(|lane| (9 - lane) * scale + lane));
            let mut expected = vec![0; most_edges + 1];
            for (v_edges, &v) in (1..).zip(&v_weights) {
                for (sum, &w) in expected.iter_mut().skip(v_edges + 2).zip(&w_weights) {
                    *sum += 3 * fitting_pairs(points) * u128::from(v) * u128::from(w);
                }
            }
            let v = lengths::full_block(points, 1, &v_weights);
            let w = lengths::full_block(points, 2, &w_weights);
            assert_eq!(join_once_and_twice(&v, &w, points, Some(most_edges)), expected);
        }
    }
}
