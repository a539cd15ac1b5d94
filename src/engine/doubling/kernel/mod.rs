//! The innermost loops: testing pairs of masks, and adding pairs of reaches to bins. The compiler turns the
//! binning into vectors. The tests that need no bins have a form in AVX2, chosen when the program runs, whose
//! hottest loop is in AVX-512 where the processor has it.
//!
//! Wherever a `second` half is absent, the first is paired with itself.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod blocks;
mod compress;
mod layout;
#[cfg(target_arch = "x86_64")]
mod nibbles;

use super::list::{Entry, Lists};
use super::set::Mask;
pub(super) use blocks::{Blocks, bin_disjoint_pairs, load};
pub(super) use compress::Compress;
pub(super) use layout::{Bins, Groups, bin_all_pairs};
#[cfg(target_arch = "x86_64")]
pub(super) use nibbles::Scratch;

#[cfg(not(target_arch = "x86_64"))]
pub(super) type Scratch = ();

thread_local! {
    /// The widest kernel to use, in AVX2 vectors. Tests lower it, to take each through the whole engine.
    pub(in crate::engine) static WIDEST_KERNEL: std::cell::Cell<u8> = const { std::cell::Cell::new(2) };
}

/// The 32-bit lanes of the widest vectors.
const LANES: usize = 16;
#[cfg(target_arch = "x86_64")]
const FEWEST_PAIRS_FOR_TABLES: usize = 400;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Kernel {
    /// Set only by `detect`.
    avx2: bool,
    #[cfg(target_arch = "x86_64")]
    avx512: Option<avx512::Avx512>,
}

impl Kernel {
    /// The bound on a list's weight under which `colliding_weight` fits its 32-bit lanes.
    pub const MAX_LIST_WEIGHT: u64 = 1 << 30;
    /// The bound on the product of two groups' weights under which `bin_disjoint_pairs` does.
    pub const MAX_GROUP_PAIR_WEIGHT: u64 = 1 << 28;

    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && WIDEST_KERNEL.get() > 0 {
            return Self {
                avx2: true,
                avx512: avx512::Avx512::detect().filter(|_| WIDEST_KERNEL.get() > 1),
            };
        }
        Self::default()
    }

    /// The weight of the pairs that have a common square.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub fn colliding_weight(self, lists: Lists<'_, Mask, ()>, shared: u64, scratch: &mut Scratch) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 && lists.first.len() * lists.both()[1].len() >= FEWEST_PAIRS_FOR_TABLES {
            #[allow(unsafe_code)]
            // SAFETY: the function is safe but for the features that it enables, and `detect` found those.
            return unsafe { nibbles::colliding_weight(lists, shared, scratch, self.avx512) };
        }
        let meeting = |entry: &Entry<Mask, ()>, list: &[Entry<Mask, ()>]| -> u64 {
            let weight = |other: &Entry<Mask, ()>| {
                if entry.set.0 & other.set.0 != 0 {
                    other.weight
                } else {
                    0
                }
            };
            list.iter().map(weight).sum()
        };
        let pairs = |(at, entry): (usize, &Entry<Mask, ()>)| {
            entry.weight
                * match lists.second {
                    Some(second) => meeting(entry, second),
                    None => 2 * meeting(entry, &lists.first[..at]) + meeting(entry, &lists.first[at..=at]),
                }
        };
        lists.first.iter().enumerate().map(pairs).sum()
    }

    /// Up to how many tests an entry `colliding_weight` is cheaper than recursing.
    pub fn most_tests_per_entry(self) -> usize {
        if self.avx2 {
            2500 + 2000 * self.width()
        } else {
            100
        }
    }

    /// The same for `bin_disjoint_pairs`.
    pub fn most_binned_tests_per_entry(self, shared: u64) -> usize {
        self.width() * if Blocks::is_wide(shared) { 250 } else { 350 }
    }

    /// The width of the hottest loops, in AVX2 vectors.
    fn width(self) -> usize {
        #[cfg(target_arch = "x86_64")]
        if self.avx512.is_some() {
            return 2;
        }
        1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::doubling::list::{Halves, Reach, Sides};
    use crate::math::Random;

    /// The widest kernel, and the one in AVX2 alone.
    fn vector_kernels() -> [Kernel; 2] {
        [2, 1].map(|widest| {
            WIDEST_KERNEL.set(widest);
            Kernel::detect()
        })
    }

    #[test]
    fn the_vector_kernels_agree_with_the_plain_loops() {
        let mut random = Random::new(7);
        for case in 0..400 {
            let shared = [
                0x80FF_0F0F_F0F0_F003,
                0x80FF_0F0F_F0F0_F007,
                u64::MAX >> 2 << 1,
                0b101,
            ][case % 4];
            let mut list = || {
                let entry = |_| Entry {
                    reach: (),
                    set: Mask(shared & (0..random.below(7)).fold(0, |mask, _| mask | 1 << random.below(64))),
                    weight: (1 + random.below(100) as u64).pow(2),
                };
                Vec::from_iter((0..=case * 37 % 150).map(entry))
            };
            let [first, second] = [list(), list()];
            let lists = Halves {
                first: &first[..],
                second: (case >= 200).then_some(&second[case % 7 % second.len()..]),
            };
            let weight = |kernel: Kernel| kernel.colliding_weight(lists, shared, &mut Scratch::default());
            assert_eq!(vector_kernels().map(weight), [weight(Kernel::default()); 2]);
        }
    }

    #[test]
    fn the_binning_kernels_agree_with_a_loop_over_all_pairs() {
        const SPAN: usize = 8;
        let mut random = Random::new(7);
        for case in 0..400 {
            // Masks turn wide between 32 shared squares and 33.
            let shared = u64::MAX << [61, 33, 32, 31, 1][case % 5];
            let lists = [(); 2].map(|()| {
                let entry = |_| Entry {
                    reach: Sides(u32::from_le_bytes(
                        [0; 4].map(|_| random.below(1 + case % 4) as u8),
                    )),
                    set: Mask((0..random.below(7)).fold(0, |mask, _| mask | 1 << random.below(64))),
                    weight: 1 + random.below(100) as u64,
                };
                let mut list = Vec::from_iter((0..=case * 37 % 150).map(entry));
                list.sort_by_key(Entry::key);
                list
            });
            let (mut blocks, mut groups): ([Blocks; 2], [Groups; 2]) = Default::default();
            for (half, list) in lists.iter().enumerate() {
                groups[half].load(list);
                load(list, &groups[half], shared, &mut blocks[half]);
            }
            let has_second = case >= 200;
            let mut all = vec![0; SPAN * SPAN];
            let mut disjoint = all.clone();
            for a in &lists[0] {
                for b in &lists[usize::from(has_second)] {
                    let [left, right, down, up] = a.reach.join(b.reach).each();
                    let bin = (left + right) * SPAN + down + up;
                    let pairs = -2 * (a.weight * b.weight) as i64;
                    all[bin] += pairs;
                    disjoint[bin] += pairs * i64::from(a.set.0 & b.set.0 & shared == 0);
                }
            }
            let mut bins = Bins::new(SPAN);
            bin_all_pairs(&groups[0], has_second.then_some(&groups[1]), -2, &mut bins);
            assert_eq!(Vec::from_iter(bins.drain()), all);
            bin_disjoint_pairs(&blocks[0], has_second.then_some(&blocks[1]), -2, &mut bins);
            assert_eq!(Vec::from_iter(bins.drain()), disjoint);
        }
    }

    #[test]
    fn lists_that_fill_every_lane_do_not_wrap() {
        let entry = Entry {
            reach: (),
            set: Mask(1),
            weight: 1023,
        };
        let first = &[entry; 5000][..];
        for second in [None, Some(first)] {
            let weight = |kernel: Kernel| {
                kernel.colliding_weight(Halves { first, second }, 1, &mut Scratch::default())
            };
            assert_eq!(vector_kernels().map(weight), [(1023 * 5000_u64).pow(2); 2]);
        }
    }
}
