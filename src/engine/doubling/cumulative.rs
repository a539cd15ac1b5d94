//! All pairs of two lists by bounding box, without visiting them: for lists with many reaches.

use multiversion::multiversion;

use super::kernel::{Bins, Groups};

/// The values that each side of a pair's reach can take.
#[derive(Clone, Copy)]
pub(super) struct Range4 {
    low: [usize; 4],
    len: [usize; 4],
}

impl Range4 {
    pub fn of(first: &Groups, second: &Groups) -> Self {
        let bounds = |groups: &Groups| {
            groups
                .iter()
                .fold(([u8::MAX; 4], [0; 4]), |(low, high), (reach, _)| {
                    let sides = reach.0.to_le_bytes();
                    (
                        std::array::from_fn(|i| low[i].min(sides[i])),
                        std::array::from_fn(|i| high[i].max(sides[i])),
                    )
                })
        };
        let (a_low, a_high) = bounds(first);
        let (b_low, b_high) = bounds(second);
        let low: [usize; 4] = std::array::from_fn(|i| a_low[i].max(b_low[i]).into());
        Self {
            low,
            len: std::array::from_fn(|i| usize::from(a_high[i].max(b_high[i])) + 1 - low[i]),
        }
    }

    pub fn volume(self) -> usize {
        self.len.iter().product()
    }
}

#[derive(Default)]
pub(super) struct Cumulative {
    /// For each half, its weight within each reach, at `[left][right][down][up]`.
    within: [Vec<i64>; 2],
    /// Pairs by exact width and by bounds on down and up, at `[width][down][up]`.
    by_width: Vec<i64>,
}

/// Bins all pairs in time proportional to the volume of `range`.
///
/// The pairs within a reach are the product of the halves' weights within it, and differences
/// along the four sides recover the pairs with exactly that reach. Every intermediate is a sum of at
/// most four counts of pairs, within the load that the bins were checked for, except the sums over
/// one width. Those may wrap, but only as two's complement arithmetic whose result is such a count.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn by_cumulative_sums(
    buffers: &mut Cumulative,
    range: Range4,
    first: &Groups,
    second: Option<&Groups>,
    factor: i32,
    bins: &mut Bins,
) {
    let [lefts, rights, downs, ups] = range.len;
    let plane = downs * ups;
    for (groups, within) in [Some(first), second]
        .into_iter()
        .flatten()
        .zip(&mut buffers.within)
    {
        within.clear();
        within.resize(range.volume(), 0);
        for (reach, weight) in groups.iter() {
            let [left, right, down, up]: [usize; 4] =
                std::array::from_fn(|i| reach.each()[i].saturating_sub(range.low[i]));
            let row = (left * rights + right) * plane + down * ups;
            within[row + up..row + ups]
                .iter_mut()
                .for_each(|cell| *cell += weight as i64);
        }
        for (block, step) in [
            (plane, ups),
            (rights * plane, plane),
            (range.volume(), rights * plane),
        ] {
            for block in within.chunks_exact_mut(block) {
                for start in (step..block.len()).step_by(step) {
                    let (before, after) = block.split_at_mut(start);
                    after[..step]
                        .iter_mut()
                        .zip(&before[start - step..])
                        .for_each(|(cell, previous)| *cell += previous);
                }
            }
        }
    }
    let [within_first, within_second] = &buffers.within;
    let within_second = if second.is_some() {
        within_second
    } else {
        within_first
    };
    let by_width = &mut buffers.by_width;
    by_width.clear();
    by_width.resize((lefts + rights + 1) * plane, 0);
    for (at, (a, b)) in within_first
        .chunks_exact(plane)
        .zip(within_second.chunks_exact(plane))
        .enumerate()
    {
        // In the differences, this plane counts once at its own width, against the next width for
        // each side that can still grow, and once more two widths on if both can.
        let left = at / rights;
        let right = at % rights;
        let growing = usize::from(left + 1 < lefts) + usize::from(right + 1 < rights);
        let (own, later) = by_width[(left + right) * plane..].split_at_mut(plane);
        let (next, after) = later.split_at_mut(plane);
        let [once, twice] = [1, 2].map(|sides| -i64::from(growing >= sides));
        for i in 0..plane {
            let pairs = a[i] * b[i];
            own[i] = own[i].wrapping_add(pairs);
            next[i] = next[i].wrapping_sub((pairs & once) + (pairs & twice));
            after[i] = after[i].wrapping_add(pairs & twice);
        }
    }
    for (width, cells) in by_width.chunks_exact(plane).take(lefts + rights - 1).enumerate() {
        let at = |down: usize, up: usize| {
            if down == 0 || up == 0 {
                0
            } else {
                cells[(down - 1) * ups + up - 1]
            }
        };
        for down in 0..downs {
            for up in 0..ups {
                let pairs = at(down + 1, up + 1) - at(down, up + 1) - at(down + 1, up) + at(down, up);
                if pairs != 0 {
                    let dx = range.low[0] + range.low[1] + width;
                    let dy = range.low[2] + range.low[3] + down + up;
                    bins.add(dx, dy, i64::from(factor) * pairs);
                }
            }
        }
    }
}
