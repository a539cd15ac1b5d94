//! Moving a node's commonest squares to the front of its order.
//!
//! A child inherits its order, but its half-walks all pass through one square, and so crowd the squares
//! near that one. With those ranked first, it deals about a quarter fewer entries. Sorting a list
//! afresh would cost more than that saves. But if a few squares move to the front and the rest keep their
//! order, one stable counting pass leaves the list sorted, and nearly all of the gain is there.

use multiversion::multiversion;

use super::kernel::Compress;
use super::list::{Entry, Lists, Reach};
use super::set::{Mask, SquareSet};

const PROMOTED: usize = 7;
const BUCKETS: usize = 1 << PROMOTED;
/// The entries of each list that are looked at, to find the commonest squares.
const SAMPLE: usize = 512;
/// The promoted squares must be this many times as likely to collide as those that they displace.
const LEAST_GAIN: f64 = 1.2;
/// Masks are rearranged so many at a time, in vectors.
const CHUNK: usize = 256;

pub(super) struct Promotion {
    promoted: Compress,
    others: Compress,
    /// How many squares are not promoted.
    other_squares: u32,
    /// The shared squares, in their new places.
    pub shared: u64,
}

impl Promotion {
    /// For lists that can collide only on the `shared` squares, unless their order is nearly right.
    pub fn of<R: Reach>(lists: Lists<'_, Mask, R>, shared: u64) -> Option<Self> {
        let holders = lists.map(|list| holders(list));
        let [first, second] = holders.both();
        let collisions = |rank: &usize| first[*rank] * second[*rank];
        let mut ranks: Vec<usize> = Mask(shared).ranks().collect();
        ranks.reverse();
        let at_the_front = |ranks: &[usize]| ranks.iter().take(PROMOTED).map(collisions).sum::<u32>();
        let inherited = at_the_front(&ranks);
        ranks.sort_by_key(|rank| std::cmp::Reverse(collisions(rank)));
        if f64::from(at_the_front(&ranks)) <= LEAST_GAIN * f64::from(inherited) {
            return None;
        }
        let commonest = ranks.iter().take(PROMOTED);
        let Mask(promoted) = commonest.fold(Mask::EMPTY, |set, &rank| set.with(rank));
        Some(Self {
            promoted: Compress::new(promoted),
            others: Compress::new(shared & !promoted),
            other_squares: (shared & !promoted).count_ones(),
            shared: u64::MAX >> shared.count_zeros(),
        })
    }

    /// The list in the new order, written to the start of `room`.
    pub fn apply<'a, R: Reach>(
        &self,
        list: &[Entry<Mask, R>],
        room: &'a mut Vec<Entry<Mask, R>>,
    ) -> &'a [Entry<Mask, R>] {
        if room.len() < list.len() {
            *room = Vec::new();
            room.extend_from_slice(list);
        }
        let mut start = 0;
        for run in list.chunk_by(|a, b| a.reach == b.reach) {
            sort_run(self, run, &mut room[start..][..run.len()]);
            start += run.len();
        }
        &room[..start]
    }
}

/// For each rank, how many of an even sample of the entries hold it.
fn holders<R: Reach>(list: &[Entry<Mask, R>]) -> [u32; 64] {
    let mut holders = [0; 64];
    for entry in list.iter().step_by(list.len().div_ceil(SAMPLE)) {
        entry.set.ranks().for_each(|rank| holders[rank] += 1);
    }
    holders
}

/// Sorts entries of one reach by their promoted squares, the greatest mask first as in every list.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn sort_run<R: Reach>(promotion: &Promotion, run: &[Entry<Mask, R>], sorted: &mut [Entry<Mask, R>]) {
    let mut buckets = [0; CHUNK];
    let mut others = [0; CHUNK];
    let mut places = [0; BUCKETS];
    for chunk in run.chunks(CHUNK) {
        for &bucket in gather(&promotion.promoted, chunk, &mut buckets) {
            places[bucket as usize % BUCKETS] += 1;
        }
    }
    let mut place = 0;
    for size in places.iter_mut().rev() {
        place += std::mem::replace(size, place);
    }
    for chunk in run.chunks(CHUNK) {
        let buckets = gather(&promotion.promoted, chunk, &mut buckets);
        let others = gather(&promotion.others, chunk, &mut others);
        for ((entry, &bucket), &others) in chunk.iter().zip(buckets).zip(others) {
            let place = &mut places[bucket as usize % BUCKETS];
            sorted[*place] = Entry {
                set: Mask(bucket << promotion.other_squares | others),
                ..*entry
            };
            *place += 1;
        }
    }
}

/// Some squares of each entry, at the low end of a word.
#[inline(always)]
fn gather<'a, R>(squares: &Compress, chunk: &[Entry<Mask, R>], room: &'a mut [u64; CHUNK]) -> &'a [u64] {
    let masks = &mut room[..chunk.len()];
    for (mask, entry) in masks.iter_mut().zip(chunk) {
        *mask = entry.set.0;
    }
    squares.each(masks);
    masks
}

#[cfg(test)]
mod tests {
    use super::super::list::Halves;
    use super::*;
    use crate::math::Random;

    #[test]
    fn a_promoted_list_is_sorted_and_has_its_commonest_square_at_the_front() {
        const COMMONEST: usize = 40;
        let mut random = Random::new(2);
        let mut entry = |weight| {
            let common = Mask::EMPTY.with(if weight % 2 == 0 {
                COMMONEST
            } else {
                63 - random.below(20)
            });
            let set = (0..4).fold(common, |set, _| set.with(random.below(COMMONEST)));
            Entry {
                reach: (),
                set,
                weight,
            }
        };
        let mut list: Vec<_> = (0..1000).map(&mut entry).collect();
        list.sort_by_key(|entry| std::cmp::Reverse(entry.set));
        let lists = Halves {
            first: &list[..],
            second: None,
        };
        let promotion = Promotion::of(lists, u64::MAX).unwrap();
        let mut room = Vec::new();
        let mut promoted = promotion.apply(&list, &mut room).to_vec();
        assert!(promoted.is_sorted_by_key(|entry| std::cmp::Reverse(entry.set)));
        let holders = holders(&promoted);
        assert!(holders[..PROMOTED].contains(holders.iter().max().unwrap()));

        list.sort_by_key(|entry| entry.weight);
        promoted.sort_by_key(|entry| entry.weight);
        let overlaps = |list: &[Entry<Mask, ()>]| -> Vec<u32> {
            let pairs = list.windows(2);
            pairs
                .map(|pair| (pair[0].set.0 & pair[1].set.0).count_ones())
                .collect()
        };
        assert_eq!(overlaps(&promoted), overlaps(&list));
    }
}
