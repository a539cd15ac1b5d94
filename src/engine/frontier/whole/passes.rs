//! Boards too large for exact polynomials, by passes.
//!
//! Let F(y) be the sum over paths of y^(unused squares). A pass finds F at one point modulo one
//! prime. F(1) is the total and F(0) the paths through every square; interpolation gives the coefficients that are not known yet. The primes
//! multiply to more than a proved bound on the counts. One more prime and one more point than
//! needed are run, and must agree with the result.

use num_bigint::BigUint;

use super::residue::Residue;
use super::{OrderedBoard, sweep};
use crate::engine::frontier::modular::{
    bound_on_paths, chinese_remainder, polynomial_through, power, primes, reduce,
};
use crate::engine::{Control, Inconsistent, Layout, Partial, Split, Stopped, Unit, Unsupported};
use crate::table::{Answer, Job, Knowledge, Order, Question};

pub(super) struct Passes {
    ordered: OrderedBoard,
    job: Job,
    /// The last is the spare.
    primes: Vec<u32>,
    points: std::ops::Range<u32>,
}

/// A pass keeps its id whatever else the job needs, so one that is saved is never wasted.
fn id(prime: u32, y: u32) -> u32 {
    prime << 16 | y
}

impl Passes {
    pub fn new(ordered: OrderedBoard, known: &Knowledge, job: Job) -> Result<Self, Unsupported> {
        if let Question::Pass { prime, y, .. } = job.question {
            return Ok(Self { ordered, job, primes: vec![prime], points: y..y + 1 });
        }
        let (squares, total) =
            (ordered.graph.len(), job.is_shortened_by().and_then(|total| known.found(total)));
        let bound = total.map_or_else(|| bound_on_paths(&ordered.graph), |total| total / 2_u8);
        // The two orders take alternate primes.
        let mut supply = primes().skip(usize::from(job.order == Order::Second)).step_by(2);
        let mut next = || {
            supply
                .next()
                .ok_or_else(|| Unsupported::new("the counts need more primes than there are below 2^16"))
        };
        let (mut primes, mut product) = (Vec::new(), BigUint::from(1_u8));
        while product <= bound || primes.is_empty() {
            primes.push(next()?);
            product *= primes[primes.len() - 1];
        }
        primes.push(next()?);

        let points = match job.question {
            Question::Column { first, .. } if first as usize == squares && first > 1 => 0..1,
            Question::Column { first, .. } => 0..(squares as u64 + 2 - first.max(2)) as u32,
            _ => 1..2,
        };
        Ok(Self { ordered, job, primes, points })
    }

    /// For one prime, what is sought: F at the only point, or the coefficients that are not given.
    fn residues(&self, sum: &Partial, given: &[BigUint], prime: u32) -> Result<Vec<u32>, Inconsistent> {
        let known: Vec<u32> = given.iter().map(|paths| reduce(paths, prime)).collect();
        let value = |y| {
            let term = |(&paths, n): (&u32, usize)| {
                paths * power(y, (self.ordered.graph.len() - n) as u32, prime) % prime
            };
            let known = known.iter().zip(2..).map(term).sum::<u32>() % prime;
            Ok((reduce(&sum.count(id(prime, y))?, prime) + prime - known) % prime)
        };
        let values = self.points.clone().map(value).collect::<Result<Vec<_>, _>>()?;
        if values.len() == 1 {
            return Ok(values);
        }
        let mut coefficients = polynomial_through(&values, prime);
        match coefficients.pop() {
            Some(0) => Ok(coefficients),
            _ => Err(Inconsistent {
                cause: format!("the spare point disagrees modulo {prime}"),
                suspects: Some(self.points.clone().map(|y| id(prime, y)).collect()),
            }),
        }
    }
}

impl Split for Passes {
    fn units(&self) -> Vec<Unit> {
        let cost = self.ordered.profile.pass_cost();
        self.primes
            .iter()
            .flat_map(|&prime| self.points.clone().map(move |y| Unit { id: id(prime, y), cost }))
            .collect()
    }

    fn layout(&self) -> Layout {
        Layout::Passes
    }

    fn units_are_parallel(&self) -> bool {
        // Small passes do better side by side.
        self.ordered.profile.pass_cost().seconds > 0.5
    }

    fn run(&self, id: u32, control: &Control<'_>) -> Result<Partial, Stopped> {
        let mut partial = Partial::default();
        partial.add(id, sweep::sweep(&self.ordered, &Residue::new(id >> 16, id & 0xFFFF), control)?);
        Ok(partial)
    }

    fn finish(&self, sum: &Partial, known: &Knowledge) -> Result<Answer, Inconsistent> {
        if let Question::Pass { board, prime, y } = self.job.question {
            // A pass counts each path in one direction.
            return Ok(Answer::Pass {
                board,
                prime,
                y,
                residue: 2 * reduce(&sum.count(id(prime, y))?, prime) % prime,
            });
        }
        let given = self.job.prerequisites(|board| known.problem().squares(board));
        let given: Vec<_> = given.into_iter().map(|cell| known.counted(cell) / 2_u8).collect();
        let residues = self
            .primes
            .iter()
            .map(|&prime| self.residues(sum, &given, prime))
            .collect::<Result<Vec<_>, _>>()?;
        let spare = self.primes.len() - 1;
        let lift = |unused: usize| {
            let paths =
                chinese_remainder((0..spare).map(|i| (residues[i][unused].into(), self.primes[i].into())));
            if reduce(&paths, self.primes[spare]) == residues[spare][unused] {
                Ok(paths)
            } else {
                Err(Inconsistent::new(format!("the spare prime {} disagrees", self.primes[spare])))
            }
        };
        let by_unused = (0..residues[0].len()).map(lift).collect::<Result<Vec<_>, _>>()?;
        // A total has all its lengths in one count, which stands in as the only length.
        let squares =
            if matches!(self.job.question, Question::Total { .. }) { 2 } else { self.ordered.graph.len() };
        Ok(crate::engine::frontier::answer(known.problem(), self.job.question, 2, |n| {
            by_unused[squares - n].clone()
        }))
    }
}
