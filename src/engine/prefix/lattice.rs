//! Depth-first search on any endless board, one walk at a time. It is the plain witness for the series, and for
//! rows in more than two dimensions.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use crate::board::Piece;
use crate::engine::{Control, Partial, Stopped, Walks};
use crate::graph::Point;
use crate::table::Statistic;

struct Search<'a> {
    walks: &'a Walks,
    piece: &'a Piece,
    path: Vec<Point>,
    /// By bounding box, or all at the origin. No search adds up 2^128, one walk at a time.
    sums: FxHashMap<Point, u128>,
    control: &'a Control<'a>,
}

/// What the walks that begin with `prefix` add, so many times over.
pub(super) fn completions(
    walks: &Walks,
    prefix: &[Point],
    times: u64,
    control: &Control<'_>,
) -> Result<Partial, Stopped> {
    let mut search = Search {
        walks,
        piece: walks.piece().expect("the board is endless"),
        path: prefix.to_vec(),
        sums: FxHashMap::default(),
        control,
    };
    search.extend()?;
    let mut partial = Partial::default();
    for (reach, sum) in search.sums {
        partial.add_box(reach, walks.dimensions(), BigInt::from(sum) * times);
    }
    Ok(partial)
}

impl Search<'_> {
    fn extend(&mut self) -> Result<(), Stopped> {
        let end = self.path[self.path.len() - 1];
        if self.path.len() >= self.walks.n {
            let (reach, value) = self.measure(end);
            *self.sums.entry(reach).or_default() += value;
            return Ok(());
        }
        self.control.check()?;
        for next in self.piece.neighbours(end, 1) {
            if !self.path.contains(&next) {
                self.path.push(next);
                self.extend()?;
                self.path.pop();
            }
        }
        Ok(())
    }

    /// Where a whole walk is tallied, and what it adds.
    fn measure(&self, end: Point) -> (Point, u128) {
        let closes =
            || self.path.len() > 2 && self.piece.neighbours(end, 1).any(|next| next == Point::ORIGIN);
        let span = |axis: usize| {
            let along = self.path.iter().map(|point| point.coordinates()[axis]);
            along.clone().fold(0, i32::max) - along.fold(0, i32::min)
        };
        match self.walks.statistic {
            None => (Point::from_fn(span), 1),
            Some(Statistic::Walks) => (Point::ORIGIN, 1),
            Some(Statistic::Distances) => (Point::ORIGIN, end.squared_length() as u128),
            Some(Statistic::Polygons) => (Point::ORIGIN, closes().into()),
        }
    }
}
