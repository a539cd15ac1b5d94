//! Applying a rewiring to a block of weights: the sweep's innermost loops.
//!
//! Where every new rank has the same number of old ones, the old weights are gathered, which keeps
//! the stores in order. Only insertions, which fill few of the new ranks, are scattered.

use std::ops::AddAssign;
use std::sync::OnceLock;

use crate::engine::frontier::matching::{Rewiring, SLOTS, matchings};

/// The new ranks come in tiles: all the matchings of this many points, whose sums fit the nearest cache.
const TILE_POINTS: usize = 10;
pub(super) const TILE: usize = matchings(TILE_POINTS);

/// What a rewiring does to the ranks: for each tile, the segments that lead into it.
pub(super) struct Map(Vec<Box<[Segment]>>);

/// Part of a map: ranks counted from `source` go to ranks counted from `target` in their tile.
pub(super) struct Segment {
    source: usize,
    target: u16,
    /// The old ranks that it may read.
    len: u16,
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    /// The ranks keep their order.
    Run,
    /// The new rank of each old one.
    Scatter(&'static [u16]),
    /// For each new rank, this many old ones. All are below the segment's `len`.
    Gather(u8, &'static [u16]),
}

impl Map {
    /// The map of a rewiring on the matchings of `points` points, unless it drops them all.
    pub fn of(rewiring: Rewiring, points: usize) -> Option<&'static Self> {
        static MAPS: [OnceLock<Map>; SLOTS] = [const { OnceLock::new() }; SLOTS];
        // Joining the only two ends closes a cycle.
        let closes = matches!(rewiring, Rewiring::Join(..)) && points == 2;
        (!closes).then(|| MAPS[rewiring.slot(points)].get_or_init(|| Self::new(rewiring, points)))
    }

    fn new(rewiring: Rewiring, points: usize) -> Self {
        let mut tiles: Vec<_> = (0..matchings(rewiring.points_after(points)).div_ceil(TILE))
            .map(|_| Vec::new())
            .collect();
        let small = |rewiring: Rewiring, points: usize| rewiring.points_after(points) <= TILE_POINTS;
        rewiring.descend(0, 0, points, &small, &mut |(source, target, rewiring, points)| {
            let (shape, len) = match rewiring {
                _ if rewiring.keeps() => (Shape::Run, matchings(points).min(TILE)),
                Rewiring::Insert(..) => (Shape::Scatter(table(rewiring, points)), matchings(points)),
                Rewiring::Join(..) => (
                    Shape::Gather(points as u8 - 2, table(rewiring, points)),
                    matchings(points),
                ),
                _ => (Shape::Gather(1, table(rewiring, points)), matchings(points)),
            };
            for at in (0..matchings(points)).step_by(len) {
                let tile = (target + at) / TILE;
                let target = (target % TILE) as u16;
                tiles[tile].push(Segment {
                    source: source + at,
                    target,
                    len: len as u16,
                    shape,
                });
            }
        });
        Self(tiles.into_iter().map(Vec::into_boxed_slice).collect())
    }

    #[inline(always)]
    pub fn tile(&self, tile: usize) -> &[Segment] {
        &self.0[tile]
    }

    /// [`transfer`], for every tile.
    #[inline(always)]
    pub fn transfer<S: Copy, T: AddAssign + Default>(
        &self,
        source: &[S],
        target: &mut [T],
        weigh: impl Fn(S) -> T,
    ) {
        for (segments, target) in self.0.iter().zip(target.chunks_mut(TILE)) {
            transfer(segments, source, target, &weigh);
        }
    }
}

fn table(rewiring: Rewiring, points: usize) -> &'static [u16] {
    static TABLES: [OnceLock<Vec<u16>>; SLOTS] = [const { OnceLock::new() }; SLOTS];
    TABLES[rewiring.slot(points)].get_or_init(|| {
        let mut pairs = Vec::new();
        rewiring.descend(0, 0, points, &|_, _| false, &mut |(source, target, _, points)| {
            pairs.extend((0..matchings(points)).map(|i| ((source + i) as u16, (target + i) as u16)));
        });
        assert!(pairs.iter().all(|&(old, _)| usize::from(old) < matchings(points)));
        if !matches!(rewiring, Rewiring::Insert(..)) {
            pairs.iter_mut().for_each(|pair| *pair = (pair.1, pair.0));
        }
        pairs.sort_unstable();
        pairs.into_iter().map(|(_, rank)| rank).collect()
    })
}

/// Adds `weigh(source[i])` to `target[j]` wherever the segments take rank i to rank j of their tile.
#[inline(always)]
pub(super) fn transfer<S: Copy, T: AddAssign + Default>(
    segments: &[Segment],
    source: &[S],
    target: &mut [T],
    weigh: impl Fn(S) -> T,
) {
    for segment in segments {
        let source = &source[segment.source..][..segment.len.into()];
        let target = &mut target[segment.target.into()..];
        #[allow(unsafe_code)]
        // SAFETY: this is called only with ranks from a gathering `table`, which asserts that they
        // are below `matchings(points)`. That is the segment's `len`, and so the length of `source`.
        let old = |rank: u16| weigh(unsafe { *source.get_unchecked(usize::from(rank)) });
        match segment.shape {
            Shape::Run => target[..source.len()]
                .iter_mut()
                .zip(source)
                .for_each(|(to, &from)| *to += weigh(from)),
            Shape::Scatter(ranks) => {
                // Reading ranks ahead spares each load the wait for the last store's address.
                let (batches, rest) = ranks.as_chunks::<7>();
                let (sources, rest_sources) = source.as_chunks::<7>();
                for (&batch, sources) in batches.iter().zip(sources) {
                    (0..7).for_each(|i| target[usize::from(batch[i])] += weigh(sources[i]));
                }
                rest.iter()
                    .zip(rest_sources)
                    .for_each(|(&rank, &from)| target[usize::from(rank)] += weigh(from));
            }
            Shape::Gather(1, ranks) => {
                // Seven loads are under way before the first is needed.
                let (batches, rest) = ranks.as_chunks::<7>();
                let (targets, rest_targets) = target[..ranks.len()].as_chunks_mut::<7>();
                for (&batch, targets) in batches.iter().zip(targets) {
                    (0..7).for_each(|i| targets[i] += old(batch[i]));
                }
                rest_targets
                    .iter_mut()
                    .zip(rest)
                    .for_each(|(to, &rank)| *to += old(rank));
            }
            Shape::Gather(10, ranks) => gather::<10, T>(ranks, target, old),
            Shape::Gather(8, ranks) => gather::<8, T>(ranks, target, old),
            Shape::Gather(6, ranks) => gather::<6, T>(ranks, target, old),
            Shape::Gather(4, ranks) => gather::<4, T>(ranks, target, old),
            Shape::Gather(_, ranks) => gather::<2, T>(ranks, target, old),
        }
    }
}

#[inline(always)]
fn gather<const N: usize, T: AddAssign + Default>(ranks: &[u16], target: &mut [T], old: impl Fn(u16) -> T) {
    for (to, ranks) in target.iter_mut().zip(ranks.as_chunks::<N>().0) {
        let mut sum = T::default();
        ranks.iter().for_each(|&rank| sum += old(rank));
        *to += sum;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every matching of the labels, in order of rank.
    fn all(labels: &[usize]) -> Vec<Vec<[usize; 2]>> {
        let Some((&first, others)) = labels.split_first() else {
            return vec![Vec::new()];
        };
        let with = |&partner: &usize| {
            let rest: Vec<_> = others.iter().copied().filter(|&label| label != partner).collect();
            all(&rest)
                .into_iter()
                .map(move |pairs| [vec![[first, partner]], pairs].concat())
        };
        others.iter().flat_map(with).collect()
    }

    /// Checks a map against `change`, which edits a matching's pairs of labels directly.
    fn check(
        rewiring: Rewiring,
        before: &[usize],
        after: &[usize],
        change: impl Fn(Vec<[usize; 2]>) -> Option<Vec<[usize; 2]>>,
    ) {
        let ranks: rustc_hash::FxHashMap<_, _> = all(after).into_iter().zip(0..).collect();
        let weights: Vec<u64> = (1..=matchings(before.len()) as u64).map(|i| i * i * i).collect();
        let mut expected = vec![0; ranks.len()];
        let mut found = vec![0; ranks.len()];
        for (mut pairs, weight) in all(before)
            .into_iter()
            .zip(&weights)
            .filter_map(|(pairs, w)| Some((change(pairs)?, w)))
        {
            pairs.iter_mut().for_each(|pair| pair.sort_unstable());
            pairs.sort_unstable();
            expected[ranks[&pairs]] += weight;
        }
        Map::of(rewiring, before.len()).inspect(|map| map.transfer(&weights, &mut found, |weight| weight));
        assert_eq!(found, expected, "{rewiring:?} on {} points", before.len());
    }

    #[test]
    fn the_maps_agree_with_editing_the_pairs() {
        for (points, stride) in [(2, 1), (4, 1), (6, 1), (8, 1), (10, 3), (14, 31)] {
            let without =
                |len: usize, gone: &[usize]| (0..len).filter(|i| !gone.contains(i)).collect::<Vec<_>>();
            for (p, q) in (0..points)
                .flat_map(|q| (0..q).map(move |p| (p, q)))
                .step_by(stride)
            {
                let every = without(points, &[]);
                let fewer = without(points, &[p, q]);
                check(Rewiring::Insert(p, q), &fewer, &every, |pairs| {
                    Some([pairs, vec![[p, q]]].concat())
                });
                check(Rewiring::Join(p, q), &every, &fewer, |pairs| {
                    let (ends, mut others): (Vec<_>, Vec<_>) = pairs
                        .into_iter()
                        .partition(|pair| pair.contains(&p) || pair.contains(&q));
                    let far: Vec<_> = ends
                        .concat()
                        .into_iter()
                        .filter(|end| ![p, q].contains(end))
                        .collect();
                    others.push(far.try_into().ok()?);
                    Some(others)
                });
                for (rewiring, from, to) in
                    [(Rewiring::Move(p, q), p, q + 1), (Rewiring::Move(q, p), q + 1, p)]
                {
                    let rename = |pair: [usize; 2]| pair.map(|end| if end == from { to } else { end });
                    let before = without(points + 1, &[to]);
                    let after = without(points + 1, &[from]);
                    check(rewiring, &before, &after, |pairs| {
                        Some(pairs.into_iter().map(rename).collect())
                    });
                }
            }
        }
    }
}
