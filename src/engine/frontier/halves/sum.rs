//! Sums of rewired blocks: the innermost loops of the halves.
//!
//! All the new ranks are found first, and then the weights are added to a table by rank. Kept apart,
//! neither loop has a load that must wait for the address of an earlier store.

use multiversion::multiversion;

use super::block::{Block, Overflow, States, max_weight, of_states, rank_bits};
use super::drain::{BATCH, Packed, drain_all, drain_some};
use super::ranks::{self, PIECED, SHORT_RANKED};
use super::spares::Spares;
use crate::engine::frontier::matching::{Rewiring, matchings};
use crate::math::proved;

/// An old block, and what happens to it.
#[derive(Clone, Copy)]
pub(super) struct Addend<B> {
    pub block: B,
    pub points: usize,
    pub rewiring: Rewiring,
    /// The edges that it gains.
    pub edges: usize,
    /// What its weights are multiplied by: 1, unless they are residues below 2^16.
    pub factor: u16,
}

impl<B> Addend<B> {
    /// This addend, with its block in another form.
    #[inline(always)]
    pub fn on<C>(&self, block: C) -> Addend<C> {
        Addend {
            block,
            points: self.points,
            rewiring: self.rewiring,
            edges: self.edges,
            factor: self.factor,
        }
    }
}

/// A table of more ranks than this is made only for sums that may fill at least one in so many of them.
const LARGE_TABLE: usize = matchings(PIECED - 2);
const LARGE_TABLE_SPARSENESS: usize = 32;

/// Working memory for sums of blocks.
#[derive(Default)]
pub(super) struct Adder {
    /// By rank, and all zero between blocks. Dropped states go to one more, which is never read.
    sums: Vec<u64>,
    /// The new rank of each old state.
    ranks: Vec<u32>,
    /// Begins with the states of the new block.
    words: Vec<u64>,
}

impl Adder {
    /// The sum of terms that all lead to `points` points. Their edges are not counted.
    #[inline(always)]
    pub fn sum(
        &mut self,
        terms: &[Addend<States<'_>>],
        points: usize,
        modulus: Option<u64>,
        spares: &mut Spares,
    ) -> Result<Block, Overflow> {
        Ok(of_states(self.states(terms, points, modulus)?, spares))
    }

    /// The states of the sum of some addends.
    #[inline(always)]
    fn states(
        &mut self,
        terms: &[Addend<States<'_>>],
        points: usize,
        modulus: Option<u64>,
    ) -> Result<&[u64], Overflow> {
        let most_points = terms.iter().map(|term| term.points).fold(points, usize::max);
        let (len, weights) = if most_points <= SHORT_RANKED {
            self.add(terms, points, modulus)?
        } else {
            let new_rank = |term: &Addend<States<'_>>, rank| ranks::apply(term.rewiring, term.points, rank);
            add_by_sorting(terms, points, modulus, new_rank, &mut self.words)?
        };
        if weights > max_weight(points) {
            return Err(Overflow);
        }
        if let Some(modulus) = modulus.filter(|&modulus| weights >= modulus) {
            reduce(&mut self.words[..len], rank_bits(points), modulus);
        }
        Ok(&self.words[..len])
    }

    #[inline(always)]
    fn add(
        &mut self,
        terms: &[Addend<States<'_>>],
        points: usize,
        modulus: Option<u64>,
    ) -> Result<Packed, Overflow> {
        let old_states: usize = terms.iter().map(|term| term.block.len()).sum();
        let ranks = matchings(points);
        let bits = rank_bits(points);
        self.ranks.resize(self.ranks.len().max(old_states), 0);
        let mut rest = &mut self.ranks[..];
        for &Addend {
            block,
            points,
            rewiring,
            ..
        } in terms
        {
            let own = rest.split_off_mut(..block.len()).expect("each state has a rank");
            let mask = (1_u64 << rank_bits(points)) - 1;
            match block {
                States::Narrow(words) => ranks::rewire(rewiring, points, words, mask as u32, own),
                States::Wide(words) => ranks::rewire(rewiring, points, words, mask as u32, own),
            }
        }
        // Only a join can bring two states together, or drop one.
        let only_relabels = matches!(terms, [term] if term.points <= points);
        let is_sparse = ranks > LARGE_TABLE && LARGE_TABLE_SPARSENESS * old_states < ranks;
        // Blocks that have no pieces are always sorted, so that their ranks are found in runs.
        if points > PIECED || is_sparse && !only_relabels {
            let mut found = self.ranks.iter();
            let new_rank = |_: &Addend<States<'_>>, _| *found.next().expect("each state has a rank") as usize;
            return add_by_sorting(terms, points, modulus, new_rank, &mut self.words);
        }
        let most_words = old_states.min(ranks) + BATCH;
        self.words.resize(self.words.len().max(most_words), 0);
        if only_relabels {
            let term = &terms[0];
            return Ok(match term.block {
                States::Narrow(words) => relabel(words, term, (&self.ranks, bits), &mut self.words),
                States::Wide(words) => relabel(words, term, (&self.ranks, bits), &mut self.words),
            });
        }
        self.sums.resize(self.sums.len().max(ranks + BATCH), 0);
        let sums = &mut self.sums[..ranks + BATCH];
        let mut rest = &self.ranks[..];
        for term in terms {
            let own = rest.split_off(..term.block.len()).expect("each state has a rank");
            match term.block {
                States::Narrow(words) => scatter(words, term, own, sums),
                States::Wide(words) => scatter(words, term, own, sums),
            }
        }
        sums[ranks] = 0;
        Ok(if 8 * old_states < ranks {
            drain_some(sums, &self.ranks[..old_states], bits, &mut self.words)
        } else {
            drain_all(sums, bits, &mut self.words)
        })
    }
}

/// Adds without a table. `new_rank` is asked about each state of each term, in order. The sum is in the order of its
/// ranks, at the start of `words`.
fn add_by_sorting(
    terms: &[Addend<States<'_>>],
    points: usize,
    modulus: Option<u64>,
    mut new_rank: impl FnMut(&Addend<States<'_>>, usize) -> usize,
    words: &mut Vec<u64>,
) -> Result<Packed, Overflow> {
    // A long rank leaves no room for a weight that is not reduced.
    let reduced = |weight: u64| match modulus {
        Some(modulus) if weight >= modulus => weight % modulus,
        _ => weight,
    };
    // For sorting, the rank is above the weight.
    let weight_bits = u64::BITS - rank_bits(points);
    let mut addends = 0;
    words.clear();
    words.reserve_exact(terms.iter().map(|term| term.block.len()).sum());
    for term in terms {
        term.block.for_each(term.points, |rank, weight| {
            let rank = new_rank(term, rank);
            if rank < matchings(points) {
                let addend = reduced(weight * u64::from(term.factor));
                addends |= addend;
                words.push((rank as u64) << weight_bits | addend);
            }
        });
    }
    if addends > max_weight(points) {
        return Err(Overflow);
    }
    words.sort_unstable();
    let mut len = 0;
    let mut weights = 0;
    let mut at = 0;
    while at < words.len() {
        let rank = words[at] >> weight_bits;
        let mut sum = 0;
        while words.get(at).is_some_and(|word| word >> weight_bits == rank) {
            sum += words[at] & ((1 << weight_bits) - 1);
            at += 1;
        }
        let weight = reduced(sum);
        words[len] = weight << rank_bits(points) | rank;
        len += usize::from(weight != 0);
        weights |= weight;
    }
    Ok((len, weights))
}

/// Gives the weights of one term their new ranks, which have so many bits.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn relabel<W: Copy + Into<u64>>(
    old: &[W],
    term: &Addend<States<'_>>,
    ranks: (&[u32], u32),
    words: &mut [u64],
) -> Packed {
    let (ranks, bits) = ranks;
    let old_bits = rank_bits(term.points);
    let mut weights = 0;
    for ((word, &old), &rank) in words.iter_mut().zip(old).zip(ranks) {
        let weight = (old.into() >> old_bits) * u64::from(term.factor);
        (*word, weights) = (weight << bits | u64::from(rank), weights | weight);
    }
    (old.len(), weights)
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn scatter<W: Copy + Into<u64>>(words: &[W], term: &Addend<States<'_>>, ranks: &[u32], sums: &mut [u64]) {
    let bits = rank_bits(term.points);
    let factor = u64::from(term.factor);
    for (&word, &rank) in words.iter().zip(ranks) {
        // Only the sum of the dropped states can wrap.
        sums[rank as usize] = sums[rank as usize].wrapping_add(proved::product(word.into() >> bits, factor));
    }
}

/// Reduces the weights of some states by Barrett's method. The quotient falls short by at most one.
#[inline(always)]
fn reduce(words: &mut [u64], bits: u32, modulus: u64) {
    let reciprocal = u128::from(u64::MAX / modulus);
    for word in words {
        let weight = *word >> bits;
        let rest = weight - ((u128::from(weight) * reciprocal) >> 64) as u64 * modulus;
        *word = rest.min(rest.wrapping_sub(modulus)) << bits | *word & ((1 << bits) - 1);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::super::block::MAX_MODULUS;
    use super::*;
    use crate::math::Random;

    /// Some states in the order of their ranks, which often meet those of another such block.
    fn random_states(points: usize, weights: u64, random: &mut Random) -> Vec<u64> {
        const RANKS: usize = 3000;
        let ranks = (0..matchings(points)).step_by(matchings(points) / RANKS + 1);
        let word = |rank: usize| {
            let weight = random.below(weights as usize) as u64;
            (weight > 0 && random.below(2) == 0).then_some(weight << rank_bits(points) | rank as u64)
        };
        ranks.filter_map(word).collect()
    }

    #[test]
    fn sums_of_many_points_agree_with_adding_each_state_to_a_map() {
        let mut random = Random::new(1);
        for points in [16, 18, 20, 22] {
            for (modulus, factor) in [(None, 1), (Some(MAX_MODULUS - 1), 1), (Some(65_521), 65_520)] {
                let rewirings = [
                    (Rewiring::Keep, points),
                    (Rewiring::Keep, points),
                    (Rewiring::Move(2, 9), points),
                    (Rewiring::Insert(1, 5), points - 2),
                    (Rewiring::Join(3, 4), points + 2),
                ];
                let rewirings = rewirings.into_iter().filter(|&(_, points)| points <= 22);
                let blocks: Vec<_> = rewirings
                    .map(|(rewiring, points)| {
                        let words = random_states(points, modulus.unwrap_or(1 << 20), &mut random);
                        (rewiring, points, words)
                    })
                    .collect();
                let terms: Vec<_> = blocks
                    .iter()
                    .map(|(rewiring, points, words)| Addend {
                        block: States::Wide(words),
                        points: *points,
                        rewiring: *rewiring,
                        edges: 0,
                        factor,
                    })
                    .collect();
                let mut expected = BTreeMap::<usize, u64>::new();
                for term in &terms {
                    term.block.for_each(term.points, |rank, weight| {
                        let rank = ranks::apply(term.rewiring, term.points, rank);
                        let sum = expected.entry(rank).or_default();
                        *sum = (*sum + weight * u64::from(factor)) % modulus.unwrap_or(u64::MAX);
                    });
                }
                expected.retain(|&rank, &mut weight| rank < matchings(points) && weight > 0);
                let mut adder = Adder::default();
                let sum = States::Wide(adder.states(&terms, points, modulus).unwrap());
                let mut found = Vec::new();
                sum.for_each(points, |rank, weight| found.push((rank, weight)));
                assert_eq!(
                    found,
                    Vec::from_iter(expected),
                    "{points} points, modulo {modulus:?}"
                );
            }
        }
    }

    #[test]
    fn a_weight_that_does_not_fit_beside_a_longer_rank_is_an_overflow() {
        let sum = |weights: &[u64]| {
            let blocks = Vec::from_iter(weights.iter().map(|weight| [weight << rank_bits(16)]));
            let terms = Vec::from_iter(blocks.iter().map(|words| Addend {
                block: States::Wide(words),
                points: 16,
                rewiring: Rewiring::Insert(0, 1),
                edges: 0,
                factor: 1,
            }));
            Adder::default().states(&terms, 18, None).map(<[u64]>::to_vec)
        };
        let most = max_weight(18);
        assert_eq!(sum(&[most - 1, 1]).unwrap(), [most << rank_bits(18)]);
        assert!(sum(&[most, 1]).is_err());
        assert!(sum(&[most + 1]).is_err());
    }

    #[test]
    fn a_few_states_of_many_points_add_up_without_a_table() {
        let word = |rank: u64, weight: u64| weight << rank_bits(PIECED) | rank;
        let first = [word(7, 1), word(2_000_000, 2)];
        let second = [word(5, 10), word(2_000_000, 20)];
        let terms = [(&first, 1), (&second, 3)].map(|(words, factor)| Addend {
            block: States::Wide(words),
            points: PIECED,
            rewiring: Rewiring::Keep,
            edges: 0,
            factor,
        });
        let mut adder = Adder::default();
        let sum = adder.states(&terms, PIECED, None).unwrap();
        assert_eq!(sum, [word(5, 30), word(7, 1), word(2_000_000, 62)]);
        assert!(adder.sums.is_empty());
    }
}
