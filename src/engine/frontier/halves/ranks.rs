//! What a rewiring does to the rank of one matching: from a table where the matchings are few, and
//! otherwise by writing the matching out.

use std::sync::OnceLock;

use crate::engine::frontier::matching::{MAX_POINTS, Rewiring, SLOTS, matchings};
use crate::engine::frontier::places::Places;

/// Rewirings of up to this many points are tabulated.
pub(super) const TABULATED: usize = 14;

/// The new rank of each matching. A dropped one gets the first number that is not a rank.
#[inline(always)]
pub(super) fn table(rewiring: Rewiring, points: usize) -> &'static [u32] {
    static TABLES: [OnceLock<Vec<u32>>; SLOTS] = [const { OnceLock::new() }; SLOTS];
    TABLES[rewiring.slot(points)].get_or_init(|| tabulate(rewiring, points))
}

fn tabulate(rewiring: Rewiring, points: usize) -> Vec<u32> {
    let dropped = |rewiring: Rewiring, points| matchings(rewiring.points_after(points)) as u32;
    if rewiring.keeps() {
        return (0..matchings(points) as u32).collect();
    }
    let mut ranks = vec![dropped(rewiring, points); matchings(points)];
    for (source, target, part, fewer) in rewiring.parts(points) {
        let pairs = ranks[source..].iter_mut().zip(table(part, fewer));
        pairs
            .filter(|&(_, &new)| new != dropped(part, fewer))
            .for_each(|(rank, new)| *rank = target as u32 + new);
    }
    ranks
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
        let (first, others, shift) = (names as u8 & 31, names >> 5, 5 * (rank / size) % 128);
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

/// One entry of what would be the [`table`].
#[inline(always)]
pub(super) fn apply(rewiring: Rewiring, points: usize, old: usize) -> usize {
    const IN_ORDER: u128 = {
        let (mut names, mut point) = (0, 0);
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
            let (a, b) = (partners[p], partners[q]);
            (partners[usize::from(a)], partners[usize::from(b)]) = (b, a);
            if usize::from(a) == q { matchings(points - 2) } else { rank(&partners, every ^ 1 << p ^ 1 << q) }
        }
        Rewiring::Extract(..) => unreachable!("no link extracts a fragment"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_agree_with_writing_each_matching_out() {
        for (points, stride) in [(2, 1), (4, 1), (8, 1), (10, 7), (14, 1009)] {
            for (p, q) in (0..points).flat_map(|q| (0..q).map(move |p| (p, q))).step_by(1 + points / 12 * 10)
            {
                let keeping = [Rewiring::Move(p, q), Rewiring::Move(q, p), Rewiring::Join(p, q)];
                for (rewiring, points) in
                    keeping.map(|r| (r, points)).into_iter().chain([(Rewiring::Insert(p, q), points - 2)])
                {
                    for (old, &new) in table(rewiring, points).iter().enumerate().step_by(stride) {
                        assert_eq!(apply(rewiring, points, old), new as usize, "{rewiring:?} on {points}");
                    }
                }
            }
        }
    }
}
