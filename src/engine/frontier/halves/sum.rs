//! Sums of rewired blocks: the innermost loops of the halves.
//!
//! All the new ranks are found first, and then the weights are added to a table by rank. Kept apart,
//! neither loop has a load that must wait for the address of an earlier store.

use multiversion::multiversion;

use super::block::{Block, Overflow, States, max_weight, of_states, rank_bits};
use super::drain::{BATCH, Packed, drain_all, drain_some, pack};
use super::ranks::{self, PIECED};
use super::spares::Spares;
use crate::engine::frontier::matching::{Rewiring, matchings};

/// An old block, and what happens to it.
#[derive(Clone, Copy)]
pub(super) struct Term<B> {
    pub block: B,
    pub points: usize,
    pub rewiring: Rewiring,
    /// The edges that it gains.
    pub edges: usize,
    /// What its weights are multiplied by: 1, unless they are residues below 2^16.
    pub factor: u16,
}

impl<B> Term<B> {
    /// The same, for a block in another form.
    #[inline(always)]
    pub fn on<C>(&self, block: C) -> Term<C> {
        Term {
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
    /// In place of those two, where there are too many ranks for a table.
    listed: Vec<(usize, u64)>,
    /// Begins with the states of the new block.
    words: Vec<u64>,
}

impl Adder {
    /// The sum of terms that all lead to `points` points. Their edges are not counted.
    #[inline(always)]
    pub fn sum(
        &mut self,
        terms: &[Term<States<'_>>],
        points: usize,
        modulus: Option<u64>,
        spares: &mut Spares,
    ) -> Result<Block, Overflow> {
        Ok(of_states(self.states(terms, points, modulus)?, spares))
    }

    /// The states of that sum.
    #[inline(always)]
    fn states(
        &mut self,
        terms: &[Term<States<'_>>],
        points: usize,
        modulus: Option<u64>,
    ) -> Result<&[u64], Overflow> {
        let old_states: usize = terms.iter().map(|term| term.block.len()).sum();
        let most_words = old_states.min(matchings(points)) + BATCH;
        self.words.resize(self.words.len().max(most_words), 0);
        let (len, weights) = if points <= PIECED {
            self.add(terms, points, old_states)
        } else {
            self.add_by_sorting(terms, points, modulus)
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
    fn add(&mut self, terms: &[Term<States<'_>>], points: usize, old_states: usize) -> Packed {
        let ranks = matchings(points);
        let bits = rank_bits(points);
        self.ranks.resize(self.ranks.len().max(old_states), 0);
        let mut rest = &mut self.ranks[..];
        for &Term {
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
        if let [term] = terms
            && term.points <= points
        {
            // Only a join can bring two states together, or drop one.
            return match term.block {
                States::Narrow(words) => relabel(words, term, (&self.ranks, bits), &mut self.words),
                States::Wide(words) => relabel(words, term, (&self.ranks, bits), &mut self.words),
            };
        }
        if ranks > LARGE_TABLE && LARGE_TABLE_SPARSENESS * old_states < ranks {
            return self.add_few(terms, points);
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
        if 8 * old_states < ranks {
            drain_some(sums, &self.ranks[..old_states], bits, &mut self.words)
        } else {
            drain_all(sums, bits, &mut self.words)
        }
    }

    /// Adds states whose new ranks have been found, and are too few to be worth a large table.
    fn add_few(&mut self, terms: &[Term<States<'_>>], points: usize) -> Packed {
        self.listed.clear();
        for term in terms {
            term.block.for_each(term.points, |_, weight| {
                let rank = self.ranks[self.listed.len()] as usize;
                self.listed.push((rank, weight * u64::from(term.factor)));
            });
        }
        self.add_listed(points, None)
    }

    fn add_by_sorting(&mut self, terms: &[Term<States<'_>>], points: usize, modulus: Option<u64>) -> Packed {
        self.listed.clear();
        for term in terms {
            term.block.for_each(term.points, |rank, weight| {
                self.listed.push((
                    ranks::apply(term.rewiring, term.points, rank),
                    weight * u64::from(term.factor),
                ));
            });
        }
        // So long a rank leaves no room for a sum that is not reduced.
        self.add_listed(points, modulus)
    }

    fn add_listed(&mut self, points: usize, modulus: Option<u64>) -> Packed {
        self.listed.retain(|&(rank, _)| rank < matchings(points));
        self.listed.sort_unstable_by_key(|&(rank, _)| rank);
        let mut packed = (0, 0);
        for run in self.listed.chunk_by(|a, b| a.0 == b.0) {
            let sum: u64 = run.iter().map(|&(_, weight)| weight).sum();
            let state = (run[0].0, modulus.map_or(sum, |modulus| sum % modulus));
            pack([state], rank_bits(points), &mut self.words, &mut packed);
        }
        packed
    }
}

/// Gives the weights of one term their new ranks, which have so many bits.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn relabel<W: Copy + Into<u64>>(
    old: &[W],
    term: &Term<States<'_>>,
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
fn scatter<W: Copy + Into<u64>>(words: &[W], term: &Term<States<'_>>, ranks: &[u32], sums: &mut [u64]) {
    let bits = rank_bits(term.points);
    let factor = u64::from(term.factor);
    for (&word, &rank) in words.iter().zip(ranks) {
        // Only the sum of the dropped states can wrap.
        sums[rank as usize] = sums[rank as usize].wrapping_add((word.into() >> bits) * factor);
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
    use super::*;

    #[test]
    fn a_few_states_of_many_points_add_up_without_a_table() {
        let word = |rank: u64, weight: u64| weight << rank_bits(PIECED) | rank;
        let first = [word(7, 1), word(2_000_000, 2)];
        let second = [word(5, 10), word(2_000_000, 20)];
        let terms = [(&first, 1), (&second, 3)].map(|(words, factor)| Term {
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
