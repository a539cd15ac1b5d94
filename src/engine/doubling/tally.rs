//! What the recursion adds its pairs to, and the tally for one board: a single signed number.

use num_bigint::BigInt;

use super::kernel::{Kernel, Scratch};
use super::list::{Lists, Reach};
use super::set::Mask;
use crate::engine::Partial;

/// Each `factor` is 1 or 2, with either sign.
pub(super) trait Tally {
    type Reach: Reach;

    fn all_pairs<S>(&mut self, lists: Lists<'_, S, Self::Reach>, factor: i32);

    /// Adds the pairs with no common square, if testing them one by one is the cheaper way.
    /// Only the squares in `shared` can be common.
    fn disjoint_pairs(&mut self, lists: Lists<'_, Mask, Self::Reach>, shared: u64, factor: i32) -> bool;

    /// Moves the tally, times `coefficient`, to `partial`.
    fn drain(&mut self, coefficient: i64, partial: &mut Partial);
}

/// The pairs that testing two lists takes, for each entry in them.
pub(super) fn tests_per_entry<S, R, W>(lists: Lists<'_, S, R, W>) -> usize {
    let [first, second] = lists.both().map(|list| list.len());
    first * second / (first + second)
}

/// `sum + factor * first * second`, checked.
pub(super) fn add_product(sum: &mut i128, factor: i32, [first, second]: [u64; 2]) {
    let product = (i128::from(factor) * i128::from(first)).checked_mul(second.into());
    *sum = product
        .and_then(|product| sum.checked_add(product))
        .expect("a unit's sum fits 127 bits");
}

pub(super) struct PairTally {
    sum: i128,
    kernel: Kernel,
    scratch: Scratch,
}

impl PairTally {
    pub fn new() -> Self {
        Self {
            sum: 0,
            kernel: Kernel::detect(),
            scratch: Scratch::default(),
        }
    }
}

fn weights<S, R>(lists: Lists<'_, S, R>) -> [u64; 2] {
    lists
        .map(|list| list.iter().map(|entry| entry.weight).sum())
        .both()
        .map(|&weight| weight)
}

impl Tally for PairTally {
    type Reach = ();

    fn all_pairs<S>(&mut self, lists: Lists<'_, S, ()>, factor: i32) {
        add_product(&mut self.sum, factor, weights(lists));
    }

    fn disjoint_pairs(&mut self, lists: Lists<'_, Mask, ()>, shared: u64, factor: i32) -> bool {
        if tests_per_entry(lists) > self.kernel.most_tests_per_entry() {
            return false;
        }
        let weights = weights(lists);
        if weights.iter().any(|&weight| weight > Kernel::MAX_LIST_WEIGHT) {
            return false;
        }
        let colliding = self.kernel.colliding_weight(lists, shared, &mut self.scratch);
        add_product(&mut self.sum, factor, [weights[0] * weights[1] - colliding, 1]);
        true
    }

    fn drain(&mut self, coefficient: i64, partial: &mut Partial) {
        partial.add(0, BigInt::from(std::mem::take(&mut self.sum)) * coefficient);
    }
}
