//! Carrying the states across the board.
//!
//! A layer has a block set for each set of degree-one squares. A block set has a block for each way to give
//! the other squares degree 0 or 2, and a block has a weight for each matching, by rank; no keys are
//! stored. Removing a square changes only its own degree and its neighbours', so the block sets that
//! agree on all other squares form an independent group. Groups run in parallel and are freed as
//! they finish, which keeps about one layer in memory rather than two.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::OrderedBoard;
use super::step::{Closing, Program, steps};
use crate::engine::frontier::places::{Places, deposit};
use crate::engine::{Control, Stopped};

/// What a state's weight is, and how a block set of weights is stored.
pub(super) trait Weights: Sync {
    type BlockSet: Send;
    /// The weight of the finished paths.
    type Paths: Default;

    /// The longest length that the weights tell apart, if they tell any apart.
    fn longest(&self) -> Option<usize> {
        None
    }

    /// A block set before the sweep. Its first block has this weight, and a second one would have none.
    fn start(&self, weight: u32) -> Self::BlockSet;

    /// The block sets that a group becomes, each after its key. Those of no weight may be left out.
    fn advance(
        &self,
        program: &Program,
        group: &[Self::BlockSet],
        control: &Control<'_>,
    ) -> Result<Vec<(Places, Self::BlockSet)>, Stopped>;

    /// Adds a block of one weight to the paths.
    fn close(&self, block_set: &Self::BlockSet, closing: Closing, paths: &mut Self::Paths);
}

pub(super) fn sweep<W: Weights>(
    ordered: &OrderedBoard,
    weights: &W,
    control: &Control<'_>,
) -> Result<W::Paths, Stopped> {
    let starts = &ordered.ends.starts;
    let mut layer = Vec::new();
    // The first frontier is the starts in order of removal, and then the hub.
    let in_order = ordered
        .order
        .iter()
        .filter_map(|&square| starts.iter().find(|start| start.0 == square));
    layer.extend(
        (0..)
            .zip(in_order)
            .map(|(at, start)| (1 << at | 1 << starts.len(), weights.start(start.1))),
    );
    layer.extend(starts.is_empty().then(|| (0, weights.start(1))));
    let mut paths = W::Paths::default();

    for (step, done) in steps(ordered)
        .iter()
        .zip(ordered.profile.fractions_done(weights.longest()))
    {
        let mut groups: FxHashMap<Places, (Vec<Places>, Vec<W::BlockSet>)> = FxHashMap::default();
        for (key, block_set) in layer {
            let ones = deposit(key, step.before);
            step.closings(ones)
                .for_each(|closing| weights.close(&block_set, closing, &mut paths));
            groups
                .entry(ones & !step.touched())
                .or_default()
                .extend([(ones, block_set)]);
        }
        let groups: Vec<_> = groups.into_values().collect();
        let advanced = groups
            .into_par_iter()
            .with_max_len(1)
            .map(|(ones, block_sets)| weights.advance(&step.program(&ones), &block_sets, control));
        layer = advanced
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .flatten()
            .collect();
        control.set_fraction(done);
    }
    Ok(paths)
}

/// An empty block set with room for `len` items. Block sets of many slightly different sizes would slow the
/// allocator's search for a fit, so there are 16 sizes to an octave.
pub(super) fn block_set_for<T>(len: usize) -> Vec<T> {
    Vec::with_capacity(len.next_multiple_of(1 << len.ilog2().saturating_sub(4)))
}
