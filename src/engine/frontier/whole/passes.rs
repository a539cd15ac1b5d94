//! Boards too large for exact polynomials, by passes.
//!
//! Let F(y) be the sum over paths of y^(unused squares). A pass finds F at one point modulo one prime,
//! and at minus that point too if it tells odd lengths from even ones. F(1) is the total and F(0) the
//! paths through every square; interpolation gives all the coefficients. The primes
//! multiply to more than a proved bound on the counts. One more pass, modulo a spare prime, must agree
//! with the result.

use std::ops::Range;

use num_bigint::BigUint;

use super::residue::Residue;
use super::{OrderedBoard, sweep};
use crate::engine::frontier::bound::bound_on_paths;
use crate::engine::frontier::{answer, directions};
use crate::engine::{Control, Inconsistent, Job, Layout, Order, Partial, Split, Stopped, Unit, Unsupported};
use crate::graph::Instance;
use crate::math::modular::{chinese_remainder, polynomial_through, power, primes, reduce};
use crate::table::{Answer, Question, Wanted};

pub(super) struct Passes {
    ordered: OrderedBoard,
    job: Job,
    layout: Layout,
    /// The last is the spare.
    primes: Vec<u32>,
    points: Range<u32>,
    /// The coefficients that are sought, from the constant on; or one, for a total.
    unknowns: usize,
}

/// A pass keeps its id whatever else the job needs, so one that is saved is never wasted.
fn id(prime: u32, y: u32) -> u32 {
    prime << 16 | y
}

/// Primes whose product is above a bound on the counts, and then the spare.
fn enough_primes(instance: &Instance, job: Job, total: Option<&BigUint>) -> Result<Vec<u32>, Unsupported> {
    // A cycle is a permutation as it stands, so one row more is all that its bound needs.
    let fixed_ends = instance.fixed_ends().count() + usize::from(instance.closed);
    let bound = match (job.question, total) {
        (Question::Column { .. }, Some(total)) => total / directions(instance),
        _ => bound_on_paths(&instance.graph, fixed_ends),
    };
    let mut chosen = Vec::new();
    let mut product = BigUint::from(1_u8);
    // The two orders take alternate primes.
    for prime in primes().skip(usize::from(job.order == Order::Second)).step_by(2) {
        chosen.push(prime);
        if product > bound && chosen.len() > 1 {
            return Ok(chosen);
        }
        product *= prime;
    }
    Err(Unsupported::new(
        "the counts need more primes than there are below 2^16",
    ))
}

impl Passes {
    pub fn new(
        mut ordered: OrderedBoard,
        job: Job,
        saved: Option<&Layout>,
        total: Option<&BigUint>,
    ) -> Result<Self, Unsupported> {
        let squares = ordered.instance.graph.len() as u64;
        let mut layout = Layout::Passes;
        let (points, unknowns) = match job.question {
            Question::Pass { y, .. } => (y..y + 1, 1),
            Question::Column { .. }
                if job.question.wanted(squares as usize) == Wanted::Tours && squares > 1 =>
            {
                (0..1, 1)
            }
            Question::Column { .. } => {
                let unknowns = squares as u32 - 1;
                let single = ordered.profile.cost(None);
                let pairs = ordered.with_parity();
                let pays = pairs.as_ref().is_some_and(|pairs| {
                    let cost = pairs.profile.cost(None);
                    cost.seconds < 1.9 * single.seconds && cost.bytes < 1.5 * single.bytes
                });
                layout = match saved {
                    None => Layout::ColumnPasses { paired: pays },
                    Some(saved) => saved.clone(),
                };
                if layout == (Layout::ColumnPasses { paired: true }) {
                    ordered = pairs.ok_or_else(Layout::unusable)?;
                    (1..unknowns / 2 + 2, unknowns as usize)
                } else {
                    (0..unknowns + 1, unknowns as usize)
                }
            }
            _ => (1..2, 1),
        };
        let primes = match job.question {
            Question::Pass { prime, .. } => vec![prime],
            _ => enough_primes(&ordered.instance, job, total)?,
        };
        Ok(Self {
            ordered,
            job,
            layout,
            primes,
            points,
            unknowns,
        })
    }

    fn spare(&self) -> u32 {
        self.primes[self.primes.len() - 1]
    }

    /// The passes modulo a prime.
    fn points(&self, prime: u32) -> Range<u32> {
        let is_check = prime == self.spare() && self.layout != Layout::Passes;
        if is_check {
            self.points.end - 1..self.points.end
        } else {
            self.points.clone()
        }
    }

    /// Each point that those passes give F at, with its value there.
    fn values(&self, sum: &Partial, prime: u32) -> Result<Vec<(u32, u32)>, Inconsistent> {
        let value = |y| Ok((y, reduce(&sum.count(id(prime, y))?, prime)));
        let opposites = self
            .points(prime)
            .filter(|_| self.ordered.ends.is_odd.is_some())
            .map(|y| prime - y);
        self.points(prime).chain(opposites).map(value).collect()
    }

    /// What is sought, modulo a prime that is not the spare. A column has a point or two to spare.
    fn residues(&self, sum: &Partial, prime: u32) -> Result<Vec<u32>, Inconsistent> {
        let mut coefficients = polynomial_through(&self.values(sum, prime)?, prime);
        if coefficients.drain(self.unknowns..).all(|spare| spare == 0) {
            return Ok(coefficients);
        }
        Err(Inconsistent {
            cause: format!("the spare point disagrees modulo {prime}"),
            suspects: Some(self.points(prime).map(|y| id(prime, y)).collect()),
        })
    }
}

impl Split for Passes {
    fn units(&self) -> Vec<Unit> {
        let cost = self.ordered.profile.cost(None);
        self.primes
            .iter()
            .flat_map(|&prime| {
                self.points(prime).map(move |y| Unit {
                    id: id(prime, y),
                    cost,
                })
            })
            .collect()
    }

    fn layout(&self) -> Layout {
        self.layout.clone()
    }

    fn fingerprints(&self) -> Option<Vec<u32>> {
        self.ordered.fingerprints()
    }

    fn units_are_parallel(&self) -> bool {
        // Small passes do better side by side.
        self.ordered.profile.cost(None).seconds > 0.5
    }

    fn run(&self, unit: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let prime = unit >> 16;
        let y = unit & 0xFFFF;
        let ends = &self.ordered.ends;
        let [even, odd] = sweep::sweep(&self.ordered, &Residue::new(prime, y), control)?;
        // A start that is placed before the sweep may end where it stands, which is no path.
        let lone: u32 = ends
            .starts
            .iter()
            .filter(|start| ends.may_end(start.0))
            .map(|start| start.1)
            .sum();
        let squares = self.ordered.instance.graph.len() as u32;
        let odd = (odd + prime - lone * power(y, squares - 1, prime) % prime) % prime;
        let share = if ends.are_directed() && directions(&self.ordered.instance) == 2 {
            prime.div_ceil(2)
        } else {
            1
        };
        let mut partial = Partial::default();
        partial.add(unit, (even + odd) % prime * share % prime);
        if ends.is_odd.is_some() {
            let difference = if squares.is_multiple_of(2) {
                even + prime - odd
            } else {
                odd + prime - even
            };
            partial.add(id(prime, prime - y), difference % prime * share % prime);
        }
        Ok(partial)
    }

    fn finish(&self, sum: &Partial) -> Result<Answer, Inconsistent> {
        if let Question::Pass { prime, y, .. } = self.job.question {
            let paths = sum.count(id(prime, y))?;
            return Ok(answer(&self.ordered.instance, self.job.question, |_| {
                paths.clone()
            }));
        }
        let primes = &self.primes[..self.primes.len() - 1];
        let spare = self.spare();
        let residues = primes
            .iter()
            .map(|&prime| self.residues(sum, prime))
            .collect::<Result<Vec<_>, _>>()?;
        let lift = |unused: usize| {
            chinese_remainder(
                residues
                    .iter()
                    .zip(primes)
                    .map(|(own, &prime)| (own[unused].into(), prime.into())),
            )
        };
        let by_unused: Vec<_> = (0..self.unknowns).map(lift).collect();
        for (y, value) in self.values(sum, spare)? {
            if by_unused
                .iter()
                .rfold(0, |sum, paths| (sum * y + reduce(paths, spare)) % spare)
                != value
            {
                return Err(Inconsistent::new(format!("the spare prime {spare} disagrees")));
            }
        }
        let squares = self.ordered.instance.graph.len();
        let paths = |n: Option<usize>| by_unused[n.map_or(0, |n| squares - n)].clone();
        Ok(answer(&self.ordered.instance, self.job.question, paths))
    }
}
