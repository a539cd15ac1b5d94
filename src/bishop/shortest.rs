//! A route with the fewest moves, by iterative deepening. Every shorter length is searched in full
//! first, so the minimum is proved.
//!
//! The search is cut by a lower bound. A square on the rim can only be the end of a move, so each
//! one that is left takes a move. And a move from rim to rim keeps |x - y|, so going on to another
//! value of it takes one more move, which ends inside the board.

use crate::board::Point;

fn bit(at: Point) -> u64 {
    1 << (8 * (at.x - 1) + at.y - 1)
}

fn on_rim(at: Point) -> bool {
    [at.x, at.y].iter().any(|side| [1, 8].contains(side))
}

struct Search {
    /// The dark squares of the rim, by |x - y| / 2.
    rims: [u64; 4],
    route: Vec<Point>,
}

impl Search {
    fn fewest_moves(&self, at: Point, left: u64) -> u32 {
        let unfinished =
            self.rims.iter().filter(|&&rim| rim & left != 0 && rim & bit(at) == 0).count() as u32;
        let changes = if on_rim(at) { unfinished } else { unfinished.saturating_sub(1) };
        self.rims.iter().map(|rim| (rim & left).count_ones()).sum::<u32>() + changes
    }

    /// Extends the route over the squares that are `left`, in at most `moves` moves, if it can.
    fn finish(&mut self, from: Point, left: u64, moves: u32) -> bool {
        if left == 0 || moves < self.fewest_moves(from, left).max(1) {
            return left == 0;
        }
        for step in [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|(x, y)| Point::new(x, y)) {
            let (mut to, mut left) = (from + step, left);
            while (1..=8).contains(&to.x) && (1..=8).contains(&to.y) {
                left &= !bit(to);
                self.route.push(to);
                if self.finish(to, left, moves - 1) {
                    return true;
                }
                self.route.pop();
                to = to + step;
            }
        }
        false
    }
}

/// A shortest route from a dark square, that square first.
pub(crate) fn shortest(start: Point) -> Vec<Point> {
    let (mut search, mut left) = (Search { rims: [0; 4], route: vec![start] }, 0);
    for at in super::starts() {
        left |= bit(at);
        if on_rim(at) {
            search.rims[at.x.abs_diff(at.y) as usize / 2] |= bit(at);
        }
    }
    let mut moves = 0;
    while !search.finish(start, left & !bit(start), moves) {
        moves += 1;
    }
    search.route
}
