//! Depth-first search on the endless board, tallying bounding boxes. The board is a window that
//! no walk can leave, so a move is a constant offset and needs no test against an edge.

use multiversion::multiversion;

use super::tails::{Census, Reach, Tails, reach};
use crate::board::Piece;
use crate::engine::{Control, Stopped};
use crate::graph::{Bitboard, Point};

pub(super) struct PlaneSearch {
    /// No square of a walk is further from another along an axis.
    radius: usize,
    /// Each move as an offset in the window, and as a change to the reach from the walk's end.
    moves: Vec<(isize, [i16; 4])>,
    tails: Tails,
    /// The tails from the window's centre that pass through each square of the window.
    blocked_by: Vec<u64>,
}

struct Walker<'a> {
    visited: Bitboard,
    path: Vec<usize>,
    census: Census<'a>,
}

impl PlaneSearch {
    pub fn new(piece: &Piece, moves: usize) -> Self {
        let radius = moves * piece.leap() as usize;
        let tails = Tails::new(piece, moves);
        let mut search = Self {
            radius,
            moves: Vec::new(),
            tails,
            blocked_by: vec![0; (2 * radius + 1).pow(2)],
        };
        for &step in piece.moves() {
            let x = step.x as i16;
            let y = step.y as i16;
            search.moves.push((search.offset(step), [x, -x, y, -y]));
        }
        for (tail, path) in search.tails.paths.iter().enumerate() {
            for &point in &path[1..] {
                let square = search.square(point);
                search.blocked_by[square] |= 1 << tail;
            }
        }
        search
    }

    pub fn tail_length(&self) -> usize {
        self.tails.paths[0].len() - 1
    }

    fn offset(&self, step: Point) -> isize {
        step.y as isize * (2 * self.radius as isize + 1) + step.x as isize
    }

    fn square(&self, point: Point) -> usize {
        (self.blocked_by.len() / 2).wrapping_add_signed(self.offset(point))
    }

    /// The ways to go on from `prefix` for `moves` more moves, by bounding box. `moves` is at least
    /// the length of a tail.
    pub fn completions(
        &self,
        prefix: &[Point],
        moves: usize,
        control: &Control<'_>,
    ) -> Result<Vec<([usize; 2], u128)>, Stopped> {
        let mut walker = Walker {
            visited: Bitboard::with_capacity(self.blocked_by.len()),
            path: Vec::with_capacity(prefix.len() + moves),
            census: Census::new(&self.tails, self.radius + 1, moves),
        };
        for &point in prefix {
            walker.visited.toggle(self.square(point));
            walker.path.push(self.square(point));
        }
        let end = prefix[prefix.len() - 1];
        let reach = reach(prefix, end);
        match moves - self.tail_length() {
            0 => walker
                .census
                .record(reach, self.blocked_tails(&walker.path, self.square(end))),
            moves => extend(self, &mut walker, reach, moves, control)?,
        }
        Ok(walker.census.into_boxes())
    }

    #[inline(always)]
    fn blocked_tails(&self, path: &[usize], end: usize) -> u64 {
        let centre = self.blocked_by.len() / 2;
        path.iter().fold(0, |blocked, &square| {
            blocked | self.blocked_by[centre + square - end]
        })
    }
}

/// Tries every way to make `moves` more moves before the tail.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn extend(
    search: &PlaneSearch,
    walker: &mut Walker<'_>,
    reach: Reach,
    moves: usize,
    control: &Control<'_>,
) -> Result<(), Stopped> {
    control.check()?;
    let end = walker.path[walker.path.len() - 1];
    for &(offset, change) in &search.moves {
        let next = end.wrapping_add_signed(offset);
        if walker.visited.contains(next) {
            continue;
        }
        let reach = std::array::from_fn(|side| reach[side].saturating_add_signed(change[side]));
        if moves == 1 {
            walker
                .census
                .record(reach, search.blocked_tails(&walker.path, next));
        } else {
            walker.visited.toggle(next);
            walker.path.push(next);
            extend(search, walker, reach, moves - 1, control)?;
            walker.path.pop();
            walker.visited.toggle(next);
        }
    }
    Ok(())
}
