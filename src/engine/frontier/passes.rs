//! Boards too large for exact polynomials, by passes.
//!
//! Let F(y) be the sum over paths of y^(unused squares). A pass finds F at one point modulo one
//! prime. F(1) is the total and F(0) the paths through every square; interpolation gives the coefficients that are not known yet. The primes
//! multiply to more than a proved bound on the counts. One more prime and one more point than
//! needed are run, and must agree with the result.

use num_bigint::BigUint;

use super::interpolate::{chinese_remainder, polynomial_through, power, primes, reduce};
use super::residue::Residue;
use super::{Course, sweep};
use crate::board::Graph;
use crate::engine::{Inconsistent, Partial, Route, Split, Stopped, Unit, Unsupported, Watch};
use crate::table::{Answer, Knowledge, Quantity};

pub(super) struct Passes {
    course: Course,
    /// The last is the spare.
    primes: Vec<u32>,
    points: std::ops::Range<u32>,
}

/// A pass keeps its id whatever else the job needs, so one that is saved is never wasted.
fn id(prime: u32, y: u32) -> u32 {
    prime << 16 | y
}

/// The id of one pass, if its prime and point are ones that a sweep can work with.
pub(crate) fn pass_id(prime: u32, y: u32) -> Option<u32> {
    primes().any(|usable| usable == prime).then(|| id(prime, y % prime))
}

/// A bound on the undirected paths, by Bregman's theorem on permanents.
///
/// A path with given ends is a permutation of the squares: each of its squares goes to the next, the
/// last goes to the first, and the others stay. A permanent of zeros and ones is at most the product
/// over its rows of (r!)^(1/r), for row sums r, and the last square's row has only one entry. Each
/// root is rounded up.
fn bound_on_paths(graph: &Graph) -> BigUint {
    const FRACTION_BITS: usize = 16;
    let root = |r: usize| ((1..=r).product::<BigUint>() << (FRACTION_BITS * r)).nth_root(r as u32) + 1_u8;
    let mut sums: Vec<usize> = graph.squares().map(|square| graph.successors[square].len() + 1).collect();
    sums.sort_unstable();
    let rows = sums[1..].chunk_by(|a, b| a == b).map(|equal| root(equal[0]).pow(equal.len() as u32));
    let ends = graph.len() * (graph.len() - 1) / 2;
    (rows.product::<BigUint>() * ends) >> (FRACTION_BITS * (graph.len() - 1))
}

impl Passes {
    pub fn new(course: Course, known: &Knowledge, route: Route) -> Result<Self, Unsupported> {
        let (board, squares) = (course.board, course.graph.len());
        let total = course.lengths.and_then(|_| known.found(Quantity::Total { board }));
        let bound = total.map_or_else(|| bound_on_paths(&course.graph), |total| total / 2_u8);
        // The two routes take alternate primes.
        let mut supply = primes().skip(usize::from(route == Route::Second)).step_by(2);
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

        let points = match course.lengths {
            None => 1..2,
            Some((first, _)) if first == squares && first > 1 => 0..1,
            Some((first, _)) => 0..(squares + 2 - first.max(2)) as u32,
        };
        Ok(Self { course, primes, points })
    }

    /// The undirected paths of each length from 2 that interpolation takes as given.
    fn given(&self, known: &Knowledge) -> Result<Vec<BigUint>, Inconsistent> {
        let first = self.course.lengths.filter(|_| self.points.len() > 1).map_or(0, |(first, _)| first);
        let paths = |n| known.get(Quantity::Cell { n, board: self.course.board }).map(|walks| walks / 2_u8);
        let given: Option<Vec<_>> = (2..first as u64).map(paths).collect();
        given.ok_or_else(|| Inconsistent(format!("the lengths below {first} are needed first")))
    }

    /// For one prime, what is sought: F at the only point, or the coefficients that are not given.
    fn residues(&self, sum: &Partial, given: &[BigUint], prime: u32) -> Result<Vec<u32>, Inconsistent> {
        let known: Vec<u32> = given.iter().map(|paths| reduce(paths, prime)).collect();
        let value = |y| {
            let term = |(&paths, n): (&u32, usize)| {
                paths * power(y, (self.course.graph.len() - n) as u32, prime) % prime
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
            _ => Err(Inconsistent(format!("the spare point disagrees modulo {prime}"))),
        }
    }
}

impl Split for Passes {
    fn units(&self) -> Vec<Unit> {
        let cost = self.course.profile.pass_cost();
        self.primes
            .iter()
            .flat_map(|&prime| self.points.clone().map(move |y| Unit { id: id(prime, y), cost }))
            .collect()
    }

    fn layout(&self) -> u32 {
        self.course.layout()
    }

    fn units_are_parallel(&self) -> bool {
        // Small passes do better side by side.
        self.course.profile.pass_cost().seconds > 0.5
    }

    fn run(&self, id: u32, watch: &Watch<'_>) -> Result<Partial, Stopped> {
        let mut partial = Partial::default();
        partial.add(id, sweep::sweep(&self.course, &Residue::new(id >> 16, id & 0xFFFF), watch)?);
        Ok(partial)
    }

    fn finish(&self, sum: &Partial, known: &Knowledge) -> Result<Answer, Inconsistent> {
        let given = self.given(known)?;
        let residues = self
            .primes
            .iter()
            .map(|&prime| self.residues(sum, &given, prime))
            .collect::<Result<Vec<_>, _>>()?;
        let spare = self.primes.len() - 1;
        let lift = |unused: usize| {
            let paths = chinese_remainder((0..spare).map(|i| (residues[i][unused], self.primes[i])));
            if reduce(&paths, self.primes[spare]) == residues[spare][unused] {
                Ok(paths)
            } else {
                Err(Inconsistent(format!("the spare prime {} disagrees", self.primes[spare])))
            }
        };
        let by_unused = (0..residues[0].len()).map(lift).collect::<Result<Vec<_>, _>>()?;
        Ok(match self.course.lengths {
            Some(_) => self.course.answer(|n| by_unused[self.course.graph.len() - n].clone()),
            None => Answer::Total { board: self.course.board, count: &by_unused[0] * 2_u8 },
        })
    }
}
