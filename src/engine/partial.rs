//! Partial results: sparse vectors of integers of any size, which combine by addition.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

use super::walks::Space;
use super::{Inconsistent, Walks, most_span};
use crate::board::Board;
use crate::graph::Point;
use crate::table::{Answer, Boxes, Statistic};

/// The index of a sweep's failed checks. No length is as large, and it is within a component's share of the indices.
const FAILED_CHECKS: u32 = (1 << 15) - 1;

/// No component is zero, so equal vectors are equal maps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Partial(BTreeMap<u32, BigInt>);

impl Partial {
    pub fn add(&mut self, index: u32, value: impl Into<BigInt>) {
        let sum = self.0.entry(index).or_default();
        *sum += value.into();
        if sum.is_zero() {
            self.0.remove(&index);
        }
    }

    /// The sum of some components.
    pub fn of<'a>(components: impl IntoIterator<Item = &'a (u32, BigInt)>) -> Self {
        let mut sum = Self::default();
        components
            .into_iter()
            .for_each(|(index, value)| sum.add(*index, value.clone()));
        sum
    }

    /// The values as the components from 0 on.
    pub(super) fn numbered(values: impl IntoIterator<Item = impl Into<BigInt>>) -> Self {
        let mut partial = Self::default();
        (0..)
            .zip(values)
            .for_each(|(index, value)| partial.add(index, value));
        partial
    }

    pub fn into_components(self) -> Vec<(u32, BigInt)> {
        self.0.into_iter().collect()
    }

    fn components(&self) -> impl Iterator<Item = (u32, &BigInt)> {
        self.0.iter().map(|(&index, value)| (index, value))
    }

    /// So many components from `first` on, numbered from 0.
    pub(super) fn range(&self, first: u32, len: u32) -> Self {
        Self(
            self.0
                .range(first..first + len)
                .map(|(index, value)| (index - first, value.clone()))
                .collect(),
        )
    }

    /// Adds to the walks whose bounding box reaches so far past its first square.
    pub(super) fn add_box(&mut self, reach: Point, dimensions: usize, walks: BigInt) {
        let digits = reach.coordinates().into_iter().take(dimensions);
        self.add(
            digits.fold(0, |index, digit| index * most_span(dimensions) + digit as u32),
            walks,
        );
    }

    pub(super) fn add_flat_box(&mut self, dx: usize, dy: usize, walks: BigInt) {
        self.add_box(Point::new(dx as i32, dy as i32), 2, walks);
    }

    /// A component of a finished sum, which is a count.
    pub(super) fn count(&self, index: u32) -> Result<BigUint, Inconsistent> {
        let value = self.0.get(&index).cloned().unwrap_or_default();
        value
            .try_into()
            .map_err(|_| Inconsistent::new("a count came out negative"))
    }

    /// So many components from 0 on, as counts.
    pub(super) fn counts(&self, len: usize) -> Result<Vec<BigUint>, Inconsistent> {
        (0..len as u32).map(|index| self.count(index)).collect()
    }

    /// Notes the outcome of a check within a unit, for [`Self::require_checks`].
    pub(super) fn check(&mut self, has_passed: bool) {
        if !has_passed {
            self.add(FAILED_CHECKS, 1);
        }
    }

    pub(super) fn require_checks(&self, failure: &str) -> Result<(), Inconsistent> {
        match self.count(FAILED_CHECKS)?.is_zero() {
            true => Ok(()),
            false => Err(Inconsistent::new(failure)),
        }
    }

    /// A component over a number that must go into it.
    fn quotient(&self, index: u32, divisor: u64, failure: &str) -> Result<BigUint, Inconsistent> {
        let (quotient, rest) = self.count(index)?.div_rem(&divisor.into());
        rest.is_zero()
            .then_some(quotient)
            .ok_or_else(|| Inconsistent::new(failure))
    }

    /// Finishes a count of one length.
    pub(super) fn to_answer(&self, walks: &Walks) -> Result<Answer, Inconsistent> {
        // A search finds a cycle once from each of its squares.
        const UNEQUAL: &str = "the cycles were not found equally often";
        let n = walks.n as u64;
        let piece = match &walks.space {
            Space::Endless(piece) => piece,
            &Space::Finite(_, board) => {
                let count = self.quotient(0, if walks.is_closed() { n } else { 1 }, UNEQUAL)?;
                return Ok(Answer::Lengths {
                    board,
                    first: n,
                    counts: vec![count],
                });
            }
        };
        let Some(statistic) = walks.statistic else {
            return Ok(Answer::Row {
                n,
                boxes: self.to_boxes(walks)?,
            });
        };
        let (steps, count) = match statistic {
            Statistic::Walks => (n - 1, self.count(0)?),
            Statistic::Distances => (
                n - 1,
                self.quotient(0, piece.squared_unit(), "the distances are not whole")?,
            ),
            Statistic::Polygons => {
                let from_each_kind = Self::numbered([self.count(0)? * piece.kinds_of_square()]);
                let directions = 1 + u64::from(piece.is_reversible());
                (n, from_each_kind.quotient(0, directions * n.max(1), UNEQUAL)?)
            }
        };
        Ok(Answer::Series {
            statistic,
            steps,
            count,
        })
    }

    /// Engines tally one walk of each symmetry class with the weight of the class, so the boxes are averaged over
    /// the orders in which the symmetries put the axes.
    fn to_boxes(&self, walks: &Walks) -> Result<Boxes, Inconsistent> {
        let dimensions = walks.dimensions();
        let reach = |index: u32| {
            let digit = |axis: usize| {
                index / most_span(dimensions).pow((dimensions - 1 - axis) as u32) % most_span(dimensions)
            };
            Point::from_fn(|axis| if axis < dimensions { digit(axis) as i32 } else { 0 })
        };
        let orders = BTreeMap::from_iter(
            walks
                .symmetries()
                .iter()
                .map(|motion| (motion.symmetry.axes, motion.symmetry)),
        );
        let mut sums = Self::default();
        for (index, walks) in self.components() {
            for symmetry in orders.values() {
                sums.add_box(symmetry.apply(reach(index)).abs(), dimensions, walks.clone());
            }
        }
        let mean = |(index, _)| {
            let walks = sums.quotient(index, orders.len() as u64, "the bounding boxes are not symmetric")?;
            Ok((Board::up_to(reach(index), dimensions), walks))
        };
        sums.components().map(mean).collect::<Result<_, _>>().map(Boxes)
    }
}
