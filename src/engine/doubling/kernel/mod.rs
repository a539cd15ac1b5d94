//! The innermost loops: testing pairs of masks, and adding pairs of reaches to bins. Each has a
//! portable form and an AVX2 form, chosen when the program runs. The AVX2 forms hand their hottest
//! loops to AVX-512 where the processor has it.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod blocks;
mod compress;
mod layout;
#[cfg(target_arch = "x86_64")]
mod nibbles;
mod portable;
#[cfg(target_arch = "x86_64")]
mod slots;

use super::list::{Entry, Lists, Sides};
use super::set::Mask;
pub(super) use blocks::Blocks;
pub(super) use compress::Compress;
pub(super) use layout::{Bins, Groups};
#[cfg(target_arch = "x86_64")]
pub(super) use nibbles::Scratch;

#[cfg(not(target_arch = "x86_64"))]
pub(super) type Scratch = ();

thread_local! {
    /// The widest kernel to use, in AVX2 vectors. Tests lower it, to take each through the whole engine.
    pub(in crate::engine) static WIDEST_KERNEL: std::cell::Cell<u8> = const { std::cell::Cell::new(2) };
}

/// One half's entries, and their runs of equal reach.
type Grouped<'a> = (&'a [Entry<Mask, Sides>], &'a Groups);

/// The 32-bit lanes of the widest vectors.
const LANES: usize = 16;

/// Wherever `second` is absent, the first half is paired with itself.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Kernel {
    /// Set only by `detect`.
    avx2: bool,
    #[cfg(target_arch = "x86_64")]
    avx512: Option<avx512::Avx512>,
}

macro_rules! dispatch {
    ($kernel:expr, $name:ident($($argument:expr),*) $(, $avx512:expr)?) => {{
        #[cfg(target_arch = "x86_64")]
        if $kernel.avx2 {
            #[allow(unsafe_code)]
            // SAFETY: the functions of `avx2` are safe but for the features that they enable, and
            // `detect` found all of those on this processor.
            return unsafe { avx2::$name($($argument),* $(, $avx512)?) };
        }
        portable::$name($($argument),*)
    }};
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

    /// Lays out a list for the pair tests, keeping only the `shared` squares.
    pub fn load(self, list: Grouped<'_>, shared: u64, blocks: &mut Blocks) {
        dispatch!(self, load(list, shared, blocks))
    }

    /// The weight of the pairs that have a common square.
    pub fn colliding_weight(self, lists: Lists<'_, Mask, ()>, shared: u64, scratch: &mut Scratch) -> u64 {
        let [first, second] = lists.both();
        if first.len() * second.len() < 400 {
            return portable::colliding_weight(lists, shared, scratch);
        }
        dispatch!(self, colliding_weight(lists, shared, scratch), self.avx512)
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

    pub fn bin_all_pairs(self, first: &Groups, second: Option<&Groups>, factor: i32, bins: &mut Bins) {
        dispatch!(self, bin_all_pairs(first, second, factor, bins))
    }

    pub fn bin_disjoint_pairs(self, first: &Blocks, second: Option<&Blocks>, factor: i32, bins: &mut Bins) {
        dispatch!(self, bin_disjoint_pairs(first, second, factor, bins), self.avx512)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::doubling::list::Halves;
    use crate::math::Random;

    fn results(kernel: Kernel, lists: &[Vec<Entry<Mask, Sides>>], shared: u64) -> (u64, Vec<i64>, Vec<i64>) {
        let (mut blocks, mut groups): ([Blocks; 2], [Groups; 2]) = Default::default();
        for (half, list) in lists.iter().enumerate() {
            groups[half].load(list);
            kernel.load((list, &groups[half]), shared, &mut blocks[half]);
        }
        let second = (lists.len() == 2).then_some((&blocks[1], &groups[1]));
        let mut bins = Bins::new(8);
        kernel.bin_all_pairs(&groups[0], second.map(|half| half.1), -2, &mut bins);
        let all = bins.drain().collect();
        kernel.bin_disjoint_pairs(&blocks[0], second.map(|half| half.0), -2, &mut bins);
        let plain = |list: &Vec<Entry<Mask, Sides>>| -> Vec<_> {
            list.iter()
                .map(|e| Entry {
                    reach: (),
                    set: Mask(e.set.0 & shared),
                    weight: e.weight.pow(2),
                })
                .collect()
        };
        let lists = Halves {
            first: plain(&lists[0]),
            second: lists.get(1).map(plain),
        };
        let colliding = kernel.colliding_weight(lists.map(|list| &list[..]), shared, &mut Scratch::default());
        (colliding, all, bins.drain().collect())
    }

    #[test]
    fn the_vector_kernels_agree_with_the_portable_ones() {
        let mut random = Random::new(7);
        for case in 0..400 {
            // The first three have 31, 32 and 35 squares: masks turn wide between the first two.
            let shared = [
                0x80FF_0F0F_F0F0_F003,
                0x80FF_0F0F_F0F0_F007,
                0x00FF_0F0F_F0F0_F0F7,
                u64::MAX << 1 >> 2 << 1,
                0b101,
            ][case % 5];
            let mut list = || {
                let mut list: Vec<_> = (0..1 + random.below(150))
                    .map(|_| Entry {
                        reach: Sides(u32::from_le_bytes(
                            [0; 4].map(|_| random.below(1 + case % 4) as u8),
                        )),
                        set: Mask((0..random.below(7)).fold(0, |mask, _| mask | 1 << random.below(64))),
                        weight: 1 + random.below(100) as u64,
                    })
                    .collect();
                list.sort_by_key(Entry::key);
                list
            };
            let lists: Vec<_> = (0..1 + case / 200).map(|_| list()).collect();
            let portable = Kernel::default();
            let best = Kernel::detect();
            for kernel in [
                best,
                Kernel {
                    avx2: best.avx2,
                    ..portable
                },
            ] {
                assert_eq!(
                    results(kernel, &lists, shared),
                    results(portable, &lists, shared),
                    "{kernel:?}"
                );
            }
        }
    }

    #[test]
    fn lists_that_fill_every_lane_do_not_wrap() {
        let list = vec![
            Entry {
                reach: (),
                set: Mask(1),
                weight: 1023
            };
            5000
        ];
        let best = Kernel::detect();
        for (kernel, twin) in [
            best,
            Kernel {
                avx2: best.avx2,
                ..Kernel::default()
            },
        ]
        .into_iter()
        .flat_map(|k| [(k, true), (k, false)])
        {
            let lists = Halves {
                first: &list[..],
                second: (!twin).then_some(&list[..]),
            };
            assert_eq!(
                kernel.colliding_weight(lists, 1, &mut Scratch::default()),
                (1023 * 5000_u64).pow(2)
            );
        }
    }
}
