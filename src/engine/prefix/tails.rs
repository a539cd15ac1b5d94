//! The last moves of a walk on the endless board, counted in bulk.
//!
//! A tail is a short self-avoiding walk; there are at most 64, so a set of them is one word. Each
//! square of a walk blocks the tails that pass through it, which a table gives by its offset from
//! the walk's end. What a free tail does to the bounding box depends only on the box and on how
//! near the end is to each side. So walks are collected by that class, with one counter for each
//! tail, and the boxes are worked out once for a class instead of once for a walk.

use crate::board::Piece;
use crate::graph::Point;
use crate::math::proved;

/// How far a set of squares reaches from one of them: left, right, down and up.
pub(super) type Reach = [u16; 4];

/// The self-avoiding walks from the origin of the most moves, up to `limit`, that fit one word.
fn longest_tails(piece: &Piece, limit: usize) -> Vec<Vec<Point>> {
    let mut tails = vec![vec![Point::ORIGIN]];
    for _ in 0..limit.min(4) {
        let mut longer = Vec::new();
        for tail in &tails {
            let landings = piece.moves().iter().map(|&step| tail[tail.len() - 1] + step);
            longer.extend(
                landings
                    .filter(|to| !tail.contains(to))
                    .map(|to| [&tail[..], &[to]].concat()),
            );
        }
        if longer.len() > 64 {
            break;
        }
        tails = longer;
    }
    tails
}

/// The number of moves that are counted in bulk, in a walk of `moves` moves.
pub(super) fn length(piece: &Piece, moves: usize) -> usize {
    longest_tails(piece, moves)[0].len() - 1
}

pub(super) struct Tails {
    /// The squares of each tail, from the origin.
    pub paths: Vec<Vec<Point>>,
    reaches: Vec<Reach>,
    /// The furthest that any tail reaches.
    radius: u16,
}

impl Tails {
    pub fn new(piece: &Piece, moves: usize) -> Self {
        let paths = longest_tails(piece, moves);
        let reaches: Vec<_> = paths.iter().map(|path| reach(path, Point::ORIGIN)).collect();
        let radius = reaches.iter().flatten().copied().max().unwrap_or(0);
        Self {
            paths,
            reaches,
            radius,
        }
    }
}

pub(super) fn reach(squares: &[Point], from: Point) -> Reach {
    let furthest =
        |along: fn(Point) -> i32| squares.iter().map(|&at| along(at - from)).fold(0, i32::max) as u16;
    [
        furthest(|p| -p.x),
        furthest(|p| p.x),
        furthest(|p| -p.y),
        furthest(|p| p.y),
    ]
}

/// The walks of one class that have not been added to the histogram yet.
#[derive(Clone)]
struct Class {
    key: u64,
    /// The reach of any one of them from its end.
    reach: Reach,
    walks: u16,
    /// For each tail, how many of them block it. At most `walks`.
    blocked: [u16; 64],
}

/// A histogram of bounding boxes, behind a direct-mapped cache of classes.
pub(super) struct Census<'a> {
    tails: &'a Tails,
    classes: Vec<Class>,
    span: usize,
    /// These fit: each walk adds at most 64, and no search visits 2^122 walks.
    histogram: Vec<u128>,
}

impl<'a> Census<'a> {
    /// `span` bounds the squares along a side of a box. A search of few `moves` gets a small cache,
    /// which is quick to clear.
    pub fn new(tails: &'a Tails, span: usize, moves: usize) -> Self {
        let empty = Class {
            key: u64::MAX,
            reach: [0; 4],
            walks: 0,
            blocked: [0; 64],
        };
        Self {
            tails,
            classes: vec![empty; 1 << (4 + moves).min(14)],
            span,
            histogram: vec![0; span * span],
        }
    }

    /// Counts a walk, of the given reach from its end, with each tail that is not `blocked`.
    #[inline(always)]
    pub fn record(&mut self, reach: Reach, blocked: u64) {
        let [left, right, down, up] = reach.map(u64::from);
        let near = |side: u64| side.min(self.tails.radius.into());
        // Sides are below 2^9, and tails reach at most 64 squares.
        let axis = |low: u64, high: u64| (low + high) << 16 | near(low) << 8 | near(high);
        let key = axis(left, right) << 32 | axis(down, up);
        let slot = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 50) as usize & (self.classes.len() - 1);
        if self.classes[slot].key != key || self.classes[slot].walks == u16::MAX {
            self.settle(slot);
            (self.classes[slot].key, self.classes[slot].reach) = (key, reach);
        }
        let class = &mut self.classes[slot];
        class.walks += 1;
        for (quarter, counters) in class.blocked.chunks_exact_mut(16).enumerate() {
            let bits = (blocked >> (16 * quarter)) as u16;
            for (lane, counter) in counters.iter_mut().enumerate() {
                // No counter is above `walks`.
                *counter = proved::sum(*counter, u16::from(bits & (1 << lane) != 0));
            }
        }
    }

    #[inline(never)]
    fn settle(&mut self, slot: usize) {
        let class = &mut self.classes[slot];
        if class.walks == 0 {
            return;
        }
        for (tail, blocked) in self.tails.reaches.iter().zip(class.blocked) {
            let side = |i: usize| usize::from(class.reach[i].max(tail[i]));
            self.histogram[(side(0) + side(1)) * self.span + side(2) + side(3)] +=
                u128::from(class.walks - blocked);
        }
        (class.walks, class.blocked) = (0, [0; 64]);
    }

    /// The walks by how far their box reaches past its first square, across and up.
    pub fn into_boxes(mut self) -> Vec<([usize; 2], u128)> {
        (0..self.classes.len()).for_each(|slot| self.settle(slot));
        let bins = self
            .histogram
            .iter()
            .enumerate()
            .filter(|&(_, &walks)| walks != 0);
        bins.map(|(bin, &walks)| ([bin / self.span, bin % self.span], walks))
            .collect()
    }
}
