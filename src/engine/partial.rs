//! Partial results: sparse vectors of integers of any size, which combine by addition.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

use super::{Inconsistent, MAX_SPAN, Walks};
use crate::board::Board;
use crate::table::{Answer, Boxes};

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

    /// Adds to the walks whose bounding box reaches `dx` and `dy` squares past its first.
    pub(super) fn add_box(&mut self, dx: usize, dy: usize, walks: BigInt) {
        self.add((dx * MAX_SPAN as usize + dy) as u32, walks);
    }

    /// A component of a finished sum, which is a count.
    pub(super) fn count(&self, index: u32) -> Result<BigUint, Inconsistent> {
        let value = self.0.get(&index).cloned().unwrap_or_default();
        value
            .try_into()
            .map_err(|_| Inconsistent::new("a count came out negative"))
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

    /// Finishes a count of one length. Engines tally one walk of each symmetry class with the
    /// weight of the class, so where a symmetry transposes, the boxes are averaged with their
    /// transposes.
    pub(super) fn to_answer(&self, walks: &Walks) -> Result<Answer, Inconsistent> {
        let n = walks.n as u64;
        if let Some(board) = walks.board() {
            // A search finds a cycle once from each of its squares.
            let (count, rest) = self
                .count(0)?
                .div_rem(&if walks.is_closed() { n } else { 1 }.into());
            if !rest.is_zero() {
                return Err(Inconsistent::new("the cycles were not found equally often"));
            }
            return Ok(Answer::Lengths {
                board,
                first: n,
                counts: vec![count],
            });
        }
        let transposes = walks.symmetries().iter().any(|motion| motion.symmetry.transposes);
        let mut doubled = Self::default();
        for (index, walks) in self.components() {
            let (dx, dy) = (index as usize).div_rem(&(MAX_SPAN as usize));
            doubled.add_box(dx, dy, walks.clone());
            let (dx, dy) = if transposes { (dy, dx) } else { (dx, dy) };
            doubled.add_box(dx, dy, walks.clone());
        }
        let mut boxes = Boxes::default();
        for (index, _) in doubled.components() {
            let (dx, dy) = u64::from(index).div_rem(&MAX_SPAN);
            let twice = doubled.count(index)?;
            if twice.is_odd() {
                return Err(Inconsistent::new("the bounding boxes are not symmetric"));
            }
            boxes.0.insert(
                Board {
                    width: dx + 1,
                    height: dy + 1,
                },
                twice / 2_u8,
            );
        }
        Ok(Answer::Row { n, boxes })
    }
}
