//! What pairs of half-walks are added up to: their number, their squared distances, or their bounding boxes.
//! All the arithmetic here is checked.

use std::array::from_fn;
use std::ops::Add;

use rustc_hash::FxHashMap;

use super::super::fields::Fields;
use super::super::list::{Entry, Lists, Reach, Weight};
use super::pairs::Pairs;
use crate::board::Symmetry;
use crate::graph::{MAX_DIMENSIONS, Point};

pub(super) type List<const N: usize, T> = Vec<Entry<Fields<N>, <T as Tally>::Reach, <T as Tally>::Weight>>;
pub(super) type Slices<'a, const N: usize, T> =
    Lists<'a, Fields<N>, <T as Tally>::Reach, <T as Tally>::Weight>;

pub(super) trait Tally: Sized {
    type Reach: Reach;
    type Weight: Weight;

    /// Up to so many tests an entry, `add_disjoint_pairs` is cheaper than recursing.
    const MOST_TESTS_PER_ENTRY: usize;

    /// For sets with ranks below so many.
    fn new(ranks: usize) -> Self;

    fn add_all_pairs<const N: usize>(&mut self, lists: Slices<'_, N, Self>, coefficient: i64);
    fn add_disjoint_pairs<const N: usize>(&mut self, lists: Slices<'_, N, Self>, coefficient: i64);

    /// Each sum, after how far its bounding boxes reach past their first square, if it keeps those.
    fn into_sums(self) -> Vec<(Point, i128)>;
}

pub(super) const IS_SYMMETRIC: &str = "the images of a list add up to whole half-walks";

fn total<S, R, W: Weight>(list: &[Entry<S, R, W>]) -> W {
    list.iter().fold(W::ZERO, |sum, entry| sum + entry.weight)
}

/// Making tiles of a list takes longer than testing it against some, so they are made of the shorter.
fn longer_first<'a, S, R, W>(lists: Lists<'a, S, R, W>) -> [&'a [Entry<S, R, W>]; 2] {
    let mut halves = lists.both().map(|&list| list);
    halves.sort_by_key(|list| std::cmp::Reverse(list.len()));
    halves
}

pub(super) struct WalkTally {
    sum: i128,
    pairs: Pairs,
}

impl Tally for WalkTally {
    type Reach = ();
    type Weight = u64;

    const MOST_TESTS_PER_ENTRY: usize = 6000;

    fn new(ranks: usize) -> Self {
        Self {
            sum: 0,
            pairs: Pairs::new(ranks),
        }
    }

    fn add_all_pairs<const N: usize>(&mut self, lists: Slices<'_, N, Self>, coefficient: i64) {
        let [first, second] = lists.both().map(|list| i128::from(total(list)));
        self.sum += i128::from(coefficient) * first * second;
    }

    fn add_disjoint_pairs<const N: usize>(&mut self, lists: Slices<'_, N, Self>, coefficient: i64) {
        let halves = longer_first(lists);
        let signed = |&weight: &u64| weight.try_into().expect("a weight fits 63 bits");
        let pairs = self.pairs.disjoint(
            (halves[0], &signed),
            (halves[1], &|&weight| weight),
            lists.second.is_none(),
        );
        self.sum += i128::from(coefficient) * pairs;
    }

    fn into_sums(self) -> Vec<(Point, i128)> {
        vec![(Point::ORIGIN, self.sum)]
    }
}

/// Sums over some half-walks in D dimensions.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Moments<const D: usize> {
    walks: i64,
    /// Of where they end, and of the squared length of that.
    ends: [i64; D],
    squares: i64,
}

impl<const D: usize> Moments<D> {
    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(i64, i64) -> i64) -> Self {
        Self {
            walks: operation(self.walks, other.walks),
            ends: from_fn(|axis| operation(self.ends[axis], other.ends[axis])),
            squares: operation(self.squares, other.squares),
        }
    }

    /// The same half-walks, with their ends measured from another origin.
    fn seen_from(self, origin: [i64; D]) -> Self {
        let ends: [i64; D] = from_fn(|axis| self.ends[axis] - origin[axis] * self.walks);
        let change = |axis: usize| origin[axis] * (self.ends[axis] + ends[axis]);
        Self {
            walks: self.walks,
            squares: self.squares - (0..D).map(change).sum::<i64>(),
            ends,
        }
    }
}

impl<const D: usize> Add for Moments<D> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
}

impl<const D: usize> Weight for Moments<D> {
    const ZERO: Self = Self {
        walks: 0,
        ends: [0; D],
        squares: 0,
    };

    fn ending_on(end: Point) -> Self {
        Self {
            walks: 1,
            ends: from_fn(|axis| end.coordinates()[axis].into()),
            squares: end.squared_length(),
        }
    }

    #[inline(always)]
    fn times(self, factor: u64) -> Self {
        self.zip(self, |sum, _| sum * factor as i64)
    }

    fn divided(self, divisor: u64) -> Self {
        self.zip(self, |sum, _| sum / divisor as i64)
    }

    #[inline(always)]
    fn image(self, symmetry: Symmetry) -> Self {
        let flipped = |axis: usize| self.ends[axis] * if symmetry.flips(axis) { -1 } else { 1 };
        Self {
            ends: from_fn(|axis| flipped(symmetry.axes[axis].into())),
            ..self
        }
    }
}

/// A pair that ends on x and y adds |x|^2 + |y|^2 - 2 x.y.
pub(super) struct DistanceTally<const D: usize>(WalkTally);

impl<const D: usize> Tally for DistanceTally<D> {
    type Reach = ();
    type Weight = Moments<D>;

    const MOST_TESTS_PER_ENTRY: usize = 2500;

    fn new(ranks: usize) -> Self {
        Self(WalkTally::new(ranks))
    }

    fn add_all_pairs<const N: usize>(&mut self, lists: Slices<'_, N, Self>, coefficient: i64) {
        let [first, second] = lists.both().map(|list| total(list));
        let product = |a: i64, b: i64| i128::from(a) * i128::from(b);
        let squares = product(first.squares, second.walks) + product(first.walks, second.squares);
        let across: i128 = (0..D)
            .map(|axis| product(first.ends[axis], second.ends[axis]))
            .sum();
        self.0.sum += i128::from(coefficient) * (squares - 2 * across);
    }

    fn add_disjoint_pairs<const N: usize>(&mut self, lists: Slices<'_, N, Self>, coefficient: i64) {
        let [long, short] = longer_first(lists);
        let is_twin = lists.second.is_none();
        // From this origin, no sum of the short list's ends is negative.
        let least = |axis: usize| {
            short
                .iter()
                .map(|entry| entry.weight.ends[axis].div_euclid(entry.weight.walks))
                .min()
        };
        let origin: [i64; D] = from_fn(|axis| least(axis).unwrap_or(0));
        let pairs = &mut self.0.pairs;
        let squares = |weight: &Moments<D>| weight.seen_from(origin).squares;
        let walks = |weight: &Moments<D>| weight.walks as u64;
        let mut sum = pairs.disjoint((long, &squares), (short, &walks), false);
        sum += if is_twin {
            sum
        } else {
            pairs.disjoint((short, &squares), (long, &walks), false)
        };
        for (axis, least) in origin.into_iter().enumerate() {
            let ends = |weight: &Moments<D>| weight.ends[axis] - least * weight.walks;
            if short.iter().any(|entry| ends(&entry.weight) != 0) {
                sum -= 2 * pairs.disjoint((long, &ends), (short, &|weight| ends(weight) as u64), is_twin);
            }
        }
        self.0.sum += i128::from(coefficient) * sum;
    }

    fn into_sums(self) -> Vec<(Point, i128)> {
        self.0.into_sums()
    }
}

/// How far a half-walk goes from the origin, down and up each axis.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Extents([[u8; 2]; MAX_DIMENSIONS]);

impl Reach for Extents {
    fn of(point: Point) -> Self {
        Self(
            point
                .coordinates()
                .map(|at| [-at, at].map(|side| side.max(0) as u8)),
        )
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self(from_fn(|axis| {
            from_fn(|side| self.0[axis][side].max(other.0[axis][side]))
        }))
    }

    fn image(self, symmetry: Symmetry) -> Self {
        let flipped = from_fn(|axis| from_fn(|side| self.0[axis][side ^ usize::from(symmetry.flips(axis))]));
        Self(symmetry.permute(flipped))
    }
}

pub(super) struct BoxTally {
    sums: FxHashMap<[u8; MAX_DIMENSIONS], i128>,
    /// The ranks of the entry that is being tested.
    is_held: Vec<bool>,
}

impl BoxTally {
    /// Adds the pairs of two runs of equal reach, which have this weight.
    fn add(&mut self, reaches: [Extents; 2], pairs: i128) {
        let spans = reaches[0].join(reaches[1]).0.map(|[down, up]| down + up);
        *self.sums.entry(spans).or_default() += pairs;
    }
}

impl Tally for BoxTally {
    type Reach = Extents;
    type Weight = u64;

    const MOST_TESTS_PER_ENTRY: usize = 20;

    fn new(ranks: usize) -> Self {
        Self {
            sums: FxHashMap::default(),
            is_held: vec![false; ranks],
        }
    }

    fn add_all_pairs<const N: usize>(&mut self, lists: Slices<'_, N, Self>, coefficient: i64) {
        let [first, second] = lists.both().map(|list| {
            let runs = list.chunk_by(|a, b| a.reach == b.reach);
            Vec::from_iter(runs.map(|run| (run[0].reach, i128::from(total(run)))))
        });
        for &(reach, weight) in &first {
            let weight = i128::from(coefficient) * weight;
            second
                .iter()
                .for_each(|&(other, others)| self.add([reach, other], weight * others));
        }
    }

    fn add_disjoint_pairs<const N: usize>(&mut self, lists: Slices<'_, N, Self>, coefficient: i64) {
        let [first, second] = lists.both();
        let ranks = |set: Fields<N>| (0..set.len()).map(move |earlier| set.rank(earlier));
        for entry in *first {
            let weight = i128::from(coefficient) * i128::from(entry.weight);
            ranks(entry.set).for_each(|rank| self.is_held[rank] = true);
            for other in *second {
                if !ranks(other.set).any(|rank| self.is_held[rank]) {
                    self.add([entry.reach, other.reach], weight * i128::from(other.weight));
                }
            }
            ranks(entry.set).for_each(|rank| self.is_held[rank] = false);
        }
    }

    fn into_sums(self) -> Vec<(Point, i128)> {
        let point = |spans: [u8; MAX_DIMENSIONS]| Point::of(&spans.map(i32::from));
        self.sums
            .into_iter()
            .map(|(spans, sum)| (point(spans), sum))
            .collect()
    }
}
