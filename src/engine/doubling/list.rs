//! Weighted lists of half-walks.

use std::cmp::Reverse;
use std::hash::Hash;
use std::ops::Add;

use super::set::SquareSet;
use crate::board::Symmetry;
use crate::graph::Point;

/// What an entry remembers of its half-walk besides the squares that can collide.
pub(super) trait Reach: Copy + Ord + Hash + Default + Send + 'static {
    /// The reach of one square.
    fn of(point: Point) -> Self;
    fn join(self, other: Self) -> Self;
    fn image(self, symmetry: Symmetry) -> Self;
}

/// On a finite board, nothing.
impl Reach for () {
    fn of(_: Point) {}
    fn join(self, (): ()) {}
    fn image(self, _: Symmetry) {}
}

/// How far a half-walk goes left, right, down and up from the origin: a byte each, below 128.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Sides(pub u32);

impl Sides {
    pub const MAX: usize = 127;

    #[inline(always)]
    pub fn each(self) -> [usize; 4] {
        self.0.to_le_bytes().map(usize::from)
    }
}

impl Reach for Sides {
    fn of(point: Point) -> Self {
        Self(u32::from_le_bytes(
            [-point.x, point.x, -point.y, point.y].map(|side| side.max(0) as u8),
        ))
    }

    /// The maximum of each byte.
    #[inline(always)]
    fn join(self, other: Self) -> Self {
        const HIGH: u32 = 0x8080_8080;
        let not_less = ((self.0 | HIGH) - other.0) & HIGH;
        let keep = not_less - (not_less >> 7);
        Self(self.0 & keep | other.0 & !keep)
    }

    fn image(self, symmetry: Symmetry) -> Self {
        let [left, right, down, up] = self.each().map(|side| side as i32);
        let corner = |x, y| Self::of(symmetry.apply(Point::new(x, y)));
        corner(-left, -down).join(corner(right, up))
    }
}

/// What the half-walks of an entry add up to.
pub(super) trait Weight: Copy + PartialEq + Add<Output = Self> + Send + 'static {
    const ZERO: Self;

    /// The weight of one half-walk that ends there.
    fn ending_on(end: Point) -> Self;
    fn times(self, factor: u64) -> Self;
    /// Any remainder is dropped.
    fn divided(self, divisor: u64) -> Self;

    fn image(self, _: Symmetry) -> Self {
        self
    }
}

/// How many there are. Any sum fits: half-walks are found one by one and have at most eight images each, and no
/// search finds 2^60.
impl Weight for u64 {
    const ZERO: Self = 0;

    fn ending_on(_: Point) -> Self {
        1
    }

    fn times(self, factor: u64) -> Self {
        self * factor
    }

    fn divided(self, divisor: u64) -> Self {
        self / divisor
    }
}

/// Half-walks with the same reach and the same squares that still matter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<S, R, W = u64> {
    pub reach: R,
    pub set: S,
    pub weight: W,
}

impl<S: SquareSet, R: Reach, W> Entry<S, R, W> {
    #[inline(always)]
    pub fn key(&self) -> (R, S) {
        (self.reach, self.set)
    }
}

/// Merges equal neighbours. Lists are right in any order; sorted ones merge best.
pub(super) fn merge_runs<S: SquareSet, R: Reach, W: Weight>(list: &mut Vec<Entry<S, R, W>>) {
    cut_and_merge(list, |set| set);
}

pub(super) fn sort_and_merge<S: SquareSet, R: Reach, W: Weight>(list: &mut Vec<Entry<S, R, W>>) {
    // A whole key is compared without branches, but copying it is slow where the set is wide and is all there is.
    if size_of::<R>() == 0 {
        S::sort(list, |entry| &entry.set);
    } else {
        list.sort_unstable_by_key(|entry| Reverse(entry.key()));
    }
    merge_runs(list);
}

/// Replaces each set by its `cut`, and merges equal neighbours.
pub(super) fn cut_and_merge<S: SquareSet, R: Reach, W: Weight>(
    list: &mut Vec<Entry<S, R, W>>,
    cut: impl Fn(S) -> S,
) {
    let Some(&first) = list.first() else { return };
    let mut run = Entry {
        set: cut(first.set),
        ..first
    };
    let mut len = 0;
    // Runs are short and irregular, so each entry overwrites its run instead of branching.
    for at in 1..list.len() {
        let Entry { reach, set, weight } = list[at];
        let set = cut(set);
        let goes_on = (reach == run.reach) & (set == run.set);
        list[len] = run;
        len += usize::from(!goes_on);
        let weight = weight + std::hint::select_unpredictable(goes_on, run.weight, W::ZERO);
        run = Entry { reach, set, weight };
    }
    list[len] = run;
    list.truncate(len + 1);
}

/// Something for each half of a walk. `second` is absent when the halves are the same.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Halves<L> {
    pub first: L,
    pub second: Option<L>,
}

pub(super) type Lists<'a, S, R, W = u64> = Halves<&'a [Entry<S, R, W>]>;

impl<L> Halves<L> {
    #[inline(always)]
    pub fn map<'a, M>(&'a self, mut f: impl FnMut(&'a L) -> M) -> Halves<M> {
        Halves {
            first: f(&self.first),
            second: self.second.as_ref().map(f),
        }
    }

    pub fn map_mut<M>(&mut self, mut f: impl FnMut(&mut L) -> M) -> Halves<M> {
        Halves {
            first: f(&mut self.first),
            second: self.second.as_mut().map(f),
        }
    }

    #[inline(always)]
    pub fn into_map<M>(self, mut f: impl FnMut(L) -> M) -> Halves<M> {
        Halves {
            first: f(self.first),
            second: self.second.map(f),
        }
    }

    /// The first half and the second, which may be the first again.
    #[inline(always)]
    pub fn both(&self) -> [&L; 2] {
        [&self.first, self.second.as_ref().unwrap_or(&self.first)]
    }

    /// Each half that is stored.
    pub fn iter(&self) -> impl Iterator<Item = &L> {
        std::iter::once(&self.first).chain(&self.second)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut L> {
        std::iter::once(&mut self.first).chain(&mut self.second)
    }
}
