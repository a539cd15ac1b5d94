//! The matrix of a column, as a product of one sparse matrix for each of its squares: listing it, and
//! multiplying by it.

use num_bigint::BigUint;
use rayon::prelude::*;

use super::numbering::Numbering;
use super::rules::{Rules, State};
use crate::engine::{Control, Stopped};
use crate::graph::Adjacency;
use crate::math::proved;

/// States are expanded this many at a time, and a thread takes this many.
const BATCH: usize = 1 << 16;
const TASK: usize = 1 << 11;
/// The most moves for one square. With one more batch, they and the states that they reach still have
/// 32-bit numbers.
const MOST_MOVES: usize = 1 << 31;
/// The words of a count at the start.
const FIRST_WORDS: usize = 2;
/// Following a move takes as long as adding this many words along it.
pub(super) const WORDS_PER_MOVE: f64 = 5.0;

/// For each state, a list of states.
type Lists = Adjacency<u32>;

pub(in crate::engine) struct Matrix {
    /// For each square of a column, where the moves of the states before it lead. State 0 starts.
    factors: Vec<Lists>,
    /// The states at the end of a column that are whole walks.
    accepted: Vec<u32>,
    /// Those that can never become walks included.
    pub(super) listed_states: usize,
}

impl Matrix {
    /// None if there are more states than that.
    pub(super) fn list(
        rules: &Rules,
        most_states: usize,
        control: &Control<'_>,
    ) -> Result<Option<Self>, Stopped> {
        let phases = rules.phases().expect("the strip was checked");
        let mirror = rules.mirror();
        let mut states = vec![Numbering::default(); phases.len()];
        let mut factors = vec![Lists::default(); phases.len()];
        states[0].number(State::START.pack());
        while let Some(phase) = (0..phases.len()).find(|&phase| factors[phase].len() < states[phase].len()) {
            control.check()?;
            let first = factors[phase].len();
            let batch: Vec<u128> = states[phase].states()[first..]
                .iter()
                .take(BATCH)
                .copied()
                .collect();
            let mirror = mirror.as_ref().filter(|_| phase + 1 == phases.len());
            let expand = |batch: &[u128]| {
                let mut targets = Vec::new();
                let mut counts = Vec::new();
                for &state in batch {
                    let before = targets.len();
                    rules.moves(&phases[phase..], &State::unpack(state), |next| {
                        let image = mirror.map(|mirror| next.mirrored(mirror).pack());
                        targets.push(next.pack().min(image.unwrap_or(u128::MAX)))
                    });
                    counts.push(targets.len() - before);
                }
                (targets, counts)
            };
            let next = &mut states[(phase + 1) % phases.len()];
            for (targets, counts) in batch.par_chunks(TASK).map(expand).collect::<Vec<_>>() {
                let mut numbers = targets.into_iter().map(|target| next.number(target));
                for count in counts {
                    factors[phase].push(numbers.by_ref().take(count));
                }
            }
            let listed_states: usize = states.iter().map(Numbering::len).sum();
            if listed_states > most_states || factors[phase].moves() > MOST_MOVES {
                return Ok(None);
            }
        }
        let accepted = (0..)
            .zip(states[0].states())
            .filter(|(_, state)| State::unpack(**state).is_accepted())
            .map(|(number, _)| number)
            .collect();
        let listed_states = states.into_iter().map(|states| states.len()).sum();
        Ok(Some(
            Self {
                factors,
                accepted,
                listed_states,
            }
            .without_dead_states(),
        ))
    }

    /// Drops the states that lead to no accepted one, but for the start.
    fn without_dead_states(mut self) -> Self {
        let phases = self.factors.len();
        let mut is_live: Vec<Vec<bool>> = self
            .factors
            .iter()
            .map(|lists| vec![false; lists.len()])
            .collect();
        for &state in self.accepted.iter().chain(&[0]) {
            is_live[0][state as usize] = true;
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for phase in (0..phases).rev() {
                for state in 0..self.factors[phase].len() {
                    if !is_live[phase][state]
                        && self.factors[phase][state as u32]
                            .iter()
                            .any(|&next| is_live[(phase + 1) % phases][next as usize])
                    {
                        is_live[phase][state] = true;
                        has_changed = true;
                    }
                }
            }
        }
        let renumber = |is_live: &[bool]| -> Vec<Option<u32>> {
            let mut numbers = 0..;
            is_live
                .iter()
                .map(|&is_live| if is_live { numbers.next() } else { None })
                .collect()
        };
        for phase in 0..phases {
            let numbers = renumber(&is_live[(phase + 1) % phases]);
            let mut lists = Lists::default();
            for state in (0..self.factors[phase].len()).filter(|&state| is_live[phase][state]) {
                lists.push(
                    self.factors[phase][state as u32]
                        .iter()
                        .filter_map(|&next| numbers[next as usize]),
                );
            }
            self.factors[phase] = lists;
        }
        let numbers = renumber(&is_live[0]);
        self.accepted = self
            .accepted
            .iter()
            .filter_map(|&state| numbers[state as usize])
            .collect();
        self
    }

    pub(super) fn moves(&self) -> usize {
        self.factors.iter().map(Lists::moves).sum()
    }

    /// The counts pass through the states before each square, so the fewest of those bound their order.
    /// One more is for the column in which they start.
    pub(super) fn order(&self) -> usize {
        self.factors.iter().map(Lists::len).min().unwrap_or(0) + 1
    }

    /// The paths or cycles on the boards of 1 to `length` columns. The product is taken from the accepted
    /// states if `backwards`, and otherwise from the start.
    pub(super) fn apply(
        &self,
        length: usize,
        backwards: bool,
        control: &Control<'_>,
    ) -> Result<Vec<BigUint>, Stopped> {
        let phases = self.factors.len();
        let transposed: Vec<Lists>;
        let (sources, first, last): (Vec<&Lists>, &[u32], &[u32]) = if backwards {
            (self.factors.iter().rev().collect(), &self.accepted, &[0])
        } else {
            transposed = (0..phases)
                .map(|phase| self.factors[phase].transposed(self.factors[(phase + 1) % phases].len()))
                .collect();
            (transposed.iter().collect(), &[0], &self.accepted)
        };
        let mut vector = Counts {
            words: FIRST_WORDS,
            digits: vec![0; FIRST_WORDS * self.factors[0].len()],
        };
        for &state in first {
            vector.digits[FIRST_WORDS * state as usize] = 1;
        }
        let mut spare = Vec::new();
        let mut paths = Vec::new();
        for column in 0..length {
            for sources in &sources {
                control.check()?;
                vector.multiply(sources, &mut spare);
            }
            let sum: BigUint = last
                .iter()
                .map(|&state| BigUint::from_slice(vector.of(state)))
                .sum();
            paths.push(sum);
            control.set_fraction(fraction_done(column + 1, length, vector.words));
        }
        Ok(paths)
    }
}

/// The share of the work that is in the first columns, after which the counts have so many words. They
/// gain words at a steady rate.
fn fraction_done(columns: usize, length: usize, words: usize) -> f64 {
    let share = columns as f64 / length as f64;
    let mean_gain = (words - FIRST_WORDS) as f64 / 2.0;
    let least = WORDS_PER_MOVE + FIRST_WORDS as f64;
    share * (least + mean_gain) / (least + mean_gain / share)
}

/// A count for each state, in so many 32-bit words. The last word of every count is zero.
struct Counts {
    words: usize,
    digits: Vec<u32>,
}

impl Counts {
    fn of(&self, state: u32) -> &[u32] {
        &self.digits[state as usize * self.words..][..self.words]
    }

    /// Each new count is the sum of fewer than 2^32 old ones. So a word's sum fits 64 bits with its carry,
    /// and the count fits with the zero word; if it uses that, all get another.
    fn multiply(&mut self, sources: &Lists, spare: &mut Vec<u32>) {
        let words = self.words;
        spare.resize(sources.len() * words, 0);
        let fill = |(task, counts): (usize, &mut [u32])| {
            let mut sums = vec![0_u64; words];
            let mut last_words = 0;
            for (state, count) in (task * TASK..).zip(counts.chunks_exact_mut(words)) {
                match &sources[state as u32] {
                    &[only] => count.copy_from_slice(self.of(only)),
                    several => {
                        for &source in several {
                            for (sum, &digit) in sums.iter_mut().zip(self.of(source)) {
                                *sum = proved::sum(*sum, digit.into());
                            }
                        }
                        let mut carry = 0;
                        for (digit, sum) in count.iter_mut().zip(&mut sums) {
                            carry = proved::sum(carry, std::mem::take(sum));
                            *digit = carry as u32;
                            carry >>= 32;
                        }
                        last_words |= count[words - 1];
                    }
                }
            }
            last_words != 0
        };
        let is_full = spare
            .par_chunks_mut(TASK * words)
            .enumerate()
            .map(fill)
            .reduce(|| false, |a, b| a || b);
        if is_full {
            self.digits.clear();
            for count in spare.chunks_exact(words) {
                self.digits.extend_from_slice(count);
                self.digits.push(0);
            }
            self.words += 1;
        } else {
            std::mem::swap(&mut self.digits, spare);
        }
    }
}
