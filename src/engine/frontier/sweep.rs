//! Carrying the states across the board.
//!
//! A layer has a shelf for each set of degree-one squares. A shelf has a block for each way to give
//! the other squares degree 0 or 2, and a block has a weight for each matching, by rank; no keys are
//! stored. Removing a square changes only its own degree and its neighbours', so the shelves that
//! agree on all other squares form an independent group. Groups run in parallel and are freed as
//! they finish, which keeps about one layer in memory rather than two.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Course;
use super::places::{Places, deposit};
use super::step::{Program, steps};
use crate::engine::{Stopped, Watch};

/// What a state's weight is, and how a shelf of weights is stored.
pub(super) trait Weights: Sync {
    type Shelf: Send;
    /// The weight of the finished paths.
    type Paths: Default;

    /// The shelf before the sweep. Of its two blocks, the first has weight one and the second none.
    fn start(&self) -> Self::Shelf;

    /// The shelves that a group becomes, each after its key. Those of no weight may be left out.
    fn advance(
        &self,
        program: &Program,
        group: &[Self::Shelf],
        watch: &Watch<'_>,
    ) -> Result<Vec<(Places, Self::Shelf)>, Stopped>;

    /// Adds a block of one weight to the paths, with so many more squares used and unused.
    fn close(&self, shelf: &Self::Shelf, block: usize, used: usize, unused: usize, paths: &mut Self::Paths);
}

pub(super) fn sweep<W: Weights>(
    course: &Course,
    weights: &W,
    watch: &Watch<'_>,
) -> Result<W::Paths, Stopped> {
    let mut layer = vec![(0, weights.start())];
    let mut paths = W::Paths::default();
    for (step, done) in steps(course).iter().zip(course.profile.fractions_done()) {
        let mut groups: FxHashMap<Places, (Vec<Places>, Vec<W::Shelf>)> = FxHashMap::default();
        for (key, shelf) in layer {
            let ones = deposit(key, step.before);
            step.closings(ones)
                .for_each(|(block, used, unused)| weights.close(&shelf, block, used, unused, &mut paths));
            groups.entry(ones & !step.touched()).or_default().extend([(ones, shelf)]);
        }
        let groups: Vec<_> = groups.into_values().collect();
        let advanced = groups
            .into_par_iter()
            .with_max_len(1)
            .map(|(ones, shelves)| weights.advance(&step.program(&ones), &shelves, watch));
        layer = advanced.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        watch.set_fraction(done);
    }
    Ok(paths)
}

/// An empty shelf with room for `len` items. Shelves of many slightly different sizes would slow the
/// allocator's search for a fit, so there are 16 sizes to an octave.
pub(super) fn shelf_for<T>(len: usize) -> Vec<T> {
    Vec::with_capacity(len.next_multiple_of(1 << len.ilog2().saturating_sub(4)))
}
