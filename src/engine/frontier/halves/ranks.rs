//! What a rewiring does to the rank of one matching. Few points have a table. A few more have shifted
//! pieces of those tables, which stay in cache where their own would not. Beyond that, ranks that are in
//! order fall into runs, each a rewiring of fewer points. Any other matching is written out.

use std::sync::OnceLock;

use multiversion::multiversion;

use crate::engine::frontier::matching::{MAX_POINTS, Rewiring, SLOTS, matchings};
use crate::engine::frontier::places::Places;

/// Rewirings of up to this many points have tables.
const TABULATED: usize = 10;
/// And up to this many, pieces.
pub(super) const PIECED: usize = 16;
/// The ranks of up to this many points fit 32 bits.
pub(super) const SHORT_RANKED: usize = 20;
const _: () = assert!(matchings(SHORT_RANKED) < DROPPED as usize);
/// Fewer ranks than this are not worth dividing into runs.
const FEWEST_IN_RUNS: usize = 1024;
const PIECE: usize = matchings(TABULATED);
/// In a table, a matching that is dropped. No shift brings it back among the ranks, or wraps it.
const DROPPED: u32 = 1 << 30;

/// Finds the new rank for the `mask`ed part of each old word, where ranks fit 32 bits. A matching that is
/// dropped gets the first number that is not a rank.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn rewire<W: Copy + Into<u64>>(
    rewiring: Rewiring,
    points: usize,
    old: &[W],
    mask: u32,
    new: &mut [u32],
) {
    let dropped = matchings(rewiring.points_after(points)) as u32;
    let pairs = new.iter_mut().zip(old);
    if rewiring.keeps() {
        for (new, &old) in pairs {
            *new = old.into() as u32 & mask;
        }
    } else if points <= TABULATED {
        let table = table(rewiring, points);
        in_batches(old, new, dropped, |word| table[(word & mask) as usize]);
    } else if points < PIECED || points == PIECED && !matches!(rewiring, Rewiring::Move(_, 0)) {
        let pieces = pieces(rewiring, points);
        in_batches(old, new, dropped, |word| {
            // The second mask changes nothing, but lets the compiler divide by one multiplication.
            let rank = word & mask & (matchings(PIECED).next_power_of_two() as u32 - 1);
            let Piece { shift, ranks } = pieces[(rank / PIECE as u32) as usize];
            shift + ranks[(rank % PIECE as u32) as usize]
        });
    } else if old.len() >= FEWEST_IN_RUNS
        && !is_one_run(rewiring, points)
        && old.is_sorted_by_key(|&word| word.into() as u32 & mask)
    {
        in_runs(rewiring, points, old, mask, new);
    } else {
        for (new, &old) in pairs {
            *new = apply(rewiring, points, (old.into() as u32 & mask) as usize) as u32;
        }
    }
}

/// Whether a rewiring has pieces, or has parts that interleave.
fn is_one_run(rewiring: Rewiring, points: usize) -> bool {
    points <= PIECED || matches!(rewiring, Rewiring::Move(_, 0))
}

/// [`rewire`] for old ranks that are in order, by the parts of the rewiring.
fn in_runs<W: Copy + Into<u64>>(rewiring: Rewiring, points: usize, old: &[W], mask: u32, new: &mut [u32]) {
    /// So many ranks at a time stay in cache.
    const CHUNK: usize = 1024;
    let rank_of = |&word: &W| word.into() as u32 & mask;
    let first_from = |rank: usize| old.partition_point(|word| (rank_of(word) as usize) < rank);
    let dropped = matchings(rewiring.points_after(points)) as u32;
    // Matchings that are in no part are dropped.
    new.fill(dropped);
    let mut within = Vec::with_capacity(CHUNK);
    rewiring.descend(0, 0, points, &is_one_run, &mut |(
        source,
        target,
        part,
        points,
    )| {
        let run = first_from(source)..first_from(source + matchings(points));
        let dropped_within = matchings(part.points_after(points)) as u32;
        for (old, new) in old[run.clone()].chunks(CHUNK).zip(new[run].chunks_mut(CHUNK)) {
            within.clear();
            within.extend(old.iter().map(|word| rank_of(word) - source as u32));
            rewire(part, points, &within, u32::MAX, new);
            for rank in new {
                *rank = if *rank == dropped_within {
                    dropped
                } else {
                    *rank + target as u32
                };
            }
        }
    });
}

/// A load may wait for the addresses of all earlier stores, so a batch of ranks is found and then stored.
#[inline(always)]
fn in_batches<W: Copy + Into<u64>>(old: &[W], new: &mut [u32], dropped: u32, find: impl Fn(u32) -> u32) {
    const BATCH: usize = 8;
    let (old_batches, old_rest) = old.as_chunks::<BATCH>();
    let (new_batches, new_rest) = new.as_chunks_mut::<BATCH>();
    for (new, old) in new_batches.iter_mut().zip(old_batches) {
        let mut ranks = [0; BATCH];
        for at in 0..BATCH {
            ranks[at] = find(old[at].into() as u32);
        }
        *new = ranks.map(|rank| rank.min(dropped));
    }
    for (new, &old) in new_rest.iter_mut().zip(old_rest) {
        *new = find(old.into() as u32).min(dropped);
    }
}

/// The new rank of each matching. Those that are dropped get a number above every rank.
#[inline(always)]
pub(super) fn table(rewiring: Rewiring, points: usize) -> &'static [u32] {
    static TABLES: [OnceLock<Vec<u32>>; SLOTS] = [const { OnceLock::new() }; SLOTS];
    TABLES[rewiring.slot(points)].get_or_init(|| tabulate(rewiring, points))
}

fn tabulate(rewiring: Rewiring, points: usize) -> Vec<u32> {
    if rewiring.keeps() {
        return (0..matchings(points) as u32).collect();
    }
    let mut ranks = vec![DROPPED; matchings(points)];
    for (source, target, part, fewer) in rewiring.parts(points) {
        let pairs = ranks[source..].iter_mut().zip(table(part, fewer));
        pairs
            .filter(|&(_, &new)| new != DROPPED)
            .for_each(|(rank, new)| *rank = target as u32 + new);
    }
    ranks
}

/// The new ranks of consecutive matchings.
#[derive(Clone, Copy)]
struct Piece {
    shift: u32,
    ranks: &'static [u32; PIECE],
}

#[inline(always)]
fn pieces(rewiring: Rewiring, points: usize) -> &'static [Piece] {
    static PIECES: [OnceLock<Vec<Piece>>; SLOTS] = [const { OnceLock::new() }; SLOTS];
    PIECES[rewiring.slot(points)].get_or_init(|| {
        let same = &table(Rewiring::Keep, TABULATED).as_chunks().0[0];
        let mut pieces = vec![
            Piece {
                shift: DROPPED,
                ranks: same
            };
            matchings(points) / PIECE
        ];
        let is_whole = |part, points| match part {
            // The parts of the first interleave, and those of the second are smaller than a piece.
            Rewiring::Move(_, 0) => true,
            Rewiring::Move(0, _) => points <= TABULATED + 2,
            _ => points <= TABULATED,
        };
        rewiring.descend(0, 0, points, &is_whole, &mut |(source, target, part, points)| {
            for (at, piece) in pieces[source / PIECE..][..matchings(points) / PIECE]
                .iter_mut()
                .enumerate()
            {
                *piece = match part.keeps() {
                    true => Piece {
                        shift: (target + at * PIECE) as u32,
                        ranks: same,
                    },
                    false => Piece {
                        shift: target as u32,
                        ranks: &table(part, points).as_chunks().0[at],
                    },
                };
            }
        });
        pieces
    })
}

/// Each point's partner.
type Partners = [u8; 32];

/// Writes a matching out, with each point renamed as `names` says, five bits to a name.
#[inline(always)]
fn unrank(mut rank: usize, points: usize, mut names: u128) -> Partners {
    let mut partners = [0; 32];
    // With fixed bounds the loop unrolls, and its divisors are constants.
    for pairs in (1..=MAX_POINTS / 2).rev().filter(|pairs| 2 * pairs <= points) {
        let size = matchings(2 * pairs - 2);
        let first = names as u8 & 31;
        let others = names >> 5;
        let shift = 5 * (rank / size) % 128;
        let second = (others >> shift) as u8 & 31;
        (partners[usize::from(first)], partners[usize::from(second)]) = (second, first);
        names = others & ((1 << shift) - 1) | others >> shift >> 5 << shift;
        rank %= size;
    }
    partners
}

#[inline(always)]
fn rank(partners: &Partners, mut unpaired: Places) -> usize {
    let mut rank = 0;
    while unpaired != 0 {
        let partner = 1 << partners[unpaired.trailing_zeros() as usize % 32];
        unpaired &= unpaired - 1;
        rank = rank * unpaired.count_ones() as usize + (unpaired & (partner - 1)).count_ones() as usize;
        unpaired ^= partner;
    }
    rank
}

/// What [`rewire`] does to one rank, for any number of points.
#[inline(always)]
pub(super) fn apply(rewiring: Rewiring, points: usize, old: usize) -> usize {
    const IN_ORDER: u128 = {
        let mut names = 0;
        let mut point = 0;
        while point < MAX_POINTS {
            names |= (point as u128) << (5 * point);
            point += 1;
        }
        names
    };
    let before = |at: usize| (1_u128 << (5 * at)) - 1;
    let without = |names: u128, at: usize| names & before(at) | names >> 5 & !before(at);
    let every = (1 << rewiring.points_after(points).max(points)) - 1;
    match rewiring {
        Rewiring::Keep => old,
        Rewiring::Insert(p, q) => {
            let mut partners = unrank(old, points, without(without(IN_ORDER, q), p));
            partners[p] = q as u8;
            rank(&partners, every)
        }
        Rewiring::Move(p, q) => {
            let others = without(IN_ORDER, q);
            rank(
                &unrank(
                    old,
                    points,
                    others & before(p) | (q as u128) << (5 * p) | (others & !before(p)) << 5,
                ),
                every,
            )
        }
        Rewiring::Join(p, q) => {
            let mut partners = unrank(old, points, IN_ORDER);
            let a = partners[p];
            let b = partners[q];
            (partners[usize::from(a)], partners[usize::from(b)]) = (b, a);
            if usize::from(a) == q {
                matchings(points - 2)
            } else {
                rank(&partners, every ^ 1 << p ^ 1 << q)
            }
        }
        Rewiring::Extract(..) => unreachable!("no link extracts a fragment"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_pieces_and_runs_agree_with_writing_each_matching_out() {
        for (points, stride) in [
            (2, 1),
            (4, 1),
            (8, 1),
            (10, 7),
            (14, 1009),
            (16, 10_007),
            (18, 30_011),
            (20, 600_011),
        ] {
            for (p, q) in (0..points).flat_map(|q| (0..q).map(move |p| (p, q))) {
                let keeping = [Rewiring::Move(p, q), Rewiring::Move(q, p), Rewiring::Join(p, q)];
                for (rewiring, points) in keeping
                    .map(|r| (r, points))
                    .into_iter()
                    .chain([(Rewiring::Insert(p, q), points - 2)])
                {
                    let old: Vec<_> = (0..matchings(points) as u32).step_by(stride).collect();
                    let mut new = old.clone();
                    rewire(rewiring, points, &old, !0, &mut new);
                    let written = old
                        .iter()
                        .map(|&rank| apply(rewiring, points, rank as usize) as u32);
                    assert!(written.eq(new), "{rewiring:?} on {points}");
                }
            }
        }
    }
}
