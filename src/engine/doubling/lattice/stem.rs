//! The nodes of the recursion that still have symmetry.
//!
//! A stem stands for the half-walks through its required squares. Its other squares are ranked in blocks, each an orbit
//! of its group. Take the first block O in which a pair collides. By inclusion and exclusion,
//!
//! ```text
//! disjoint pairs = all pairs + sum over O, and subsets S of O, of (-1)^|S| disjoint pairs(through S; blocks before O)
//! ```
//!
//! Subsets that a symmetry exchanges give equal sums, so only the greatest of each class is taken, read from its
//! greatest square down. Without its last square, such a subset is the greatest of its class too. So S grows a square at a
//! time: a child requires the greatest square of one block, and keeps the rest of O as its last blocks, its *peers*.

use std::ops::Range;
use std::sync::Arc;

use super::ball::{Ball, ORIGIN, Turn};
use crate::engine::Order;
use crate::graph::Square;

/// The subset S of an orbit that a stem has chosen.
#[derive(Clone)]
struct Subset {
    /// The group that the orbit is of, and the coefficient of the stem that has that group.
    group: Arc<[Turn]>,
    coefficient: i64,
    /// In falling order.
    squares: Vec<Square>,
}

#[derive(Clone)]
pub(super) struct Stem {
    pub required: Vec<Square>,
    /// Where both halves end, if they make a polygon.
    pub goal: Option<Square>,
    /// The symmetries that fix all of those squares.
    pub group: Arc<[Turn]>,
    /// Its size is at most the order of the whole group.
    pub coefficient: i64,
    subset: Option<Subset>,
    /// The squares on which a pair may still collide, by rank. The last of each block is its greatest.
    pub order: Vec<Square>,
    /// The rank at which each block starts, and then the end.
    starts: Vec<usize>,
    /// The number of blocks before the peers.
    pub floor: usize,
}

impl Stem {
    /// The stem of all the half-walks, or of those that end in the orbit of `goal`.
    pub fn root(ball: &Ball, goal: Option<Square>, which: Order) -> Self {
        let group = ball.stabiliser(&ball.turns, goal.unwrap_or(ORIGIN));
        let mut root = Self {
            required: Vec::new(),
            goal,
            coefficient: (ball.turns.len() / group.len()) as i64,
            group: group.into(),
            subset: None,
            order: Vec::new(),
            starts: Vec::new(),
            floor: 0,
        };
        let is_free = |&square: &Square| square != ORIGIN && Some(square) != goal;
        root.rank_by_place(
            ball,
            &Vec::from_iter(ball.graph.squares().filter(is_free)),
            &[],
            which,
        );
        root
    }

    pub fn blocks(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn ranks(&self, blocks: Range<usize>) -> Range<usize> {
        self.starts[blocks.start]..self.starts[blocks.end]
    }

    /// For each rank, the first of its block.
    pub fn block_start_of_ranks(&self) -> Vec<u16> {
        let blocks = self.starts.windows(2);
        blocks
            .flat_map(|ends| std::iter::repeat_n(ends[0] as u16, ends[1] - ends[0]))
            .collect()
    }

    /// The child of a block, with no squares ranked yet. None if another subset stands for its own.
    pub fn child(&self, ball: &Ball, block: usize) -> Option<Self> {
        let leader = self.order[self.starts[block + 1] - 1];
        let mut subset = match &self.subset {
            Some(subset) if block >= self.floor => subset.clone(),
            _ => Subset {
                group: Arc::clone(&self.group),
                coefficient: self.coefficient,
                squares: Vec::new(),
            },
        };
        if subset.squares.last().is_some_and(|&last| last < leader) {
            return None;
        }
        subset.squares.push(leader);
        let class_size = subset.class_size(ball)?;
        let sign = if subset.squares.len() % 2 == 0 { 1 } else { -1 };
        Some(Self {
            required: [&self.required[..], &[leader]].concat(),
            goal: self.goal,
            group: ball.stabiliser(&self.group, leader).into(),
            coefficient: subset.coefficient * sign * class_size,
            subset: Some(subset),
            order: Vec::new(),
            starts: Vec::new(),
            floor: 0,
        })
    }

    /// The squares that the child of a block keeps: those before its peers, and its peers.
    pub fn squares_of_child(&self, block: usize) -> [&[Square]; 2] {
        let kept = &self.order[..self.starts[block + 1] - 1];
        kept.split_at(self.starts[block.min(self.floor)]).into()
    }

    /// For each square of a block, a symmetry that takes it to the block's greatest.
    pub fn turns_to_leader(&self, ball: &Ball, block: usize) -> Vec<Turn> {
        let squares = &self.order[self.ranks(block..block + 1)];
        let leader = ball.graph.point(squares[squares.len() - 1]);
        let mut turns = vec![self.group[0]; squares.len()];
        for &turn in self.group.iter().rev() {
            let source = ball.graph.square_at(turn.symmetry.inverse().apply(leader));
            let place = source.and_then(|source| squares.binary_search(&source).ok());
            turns[place.expect("a block is an orbit")] = turn;
        }
        turns
    }

    /// The child of a block, ranked without a list.
    pub fn placed_child(&self, ball: &Ball, block: usize, which: Order) -> Option<Self> {
        let mut child = self.child(ball, block)?;
        let [earlier, peers] = self.squares_of_child(block);
        child.rank_by_place(ball, earlier, peers, which);
        Some(child)
    }

    fn rank_by_place(&mut self, ball: &Ball, earlier: &[Square], peers: &[Square], which: Order) {
        let anchors = Vec::from_iter(self.required.iter().copied().chain(self.goal));
        let busyness = |orbit: &[Square]| Some(ball.busyness(anchors.iter().copied(), orbit[0]));
        self.rank(ball, [earlier, peers], which, busyness);
    }

    /// Ranks the orbits of some earlier squares, the busiest first, and then those of some peers. An orbit
    /// with no busyness is left out, since no pair collides there.
    pub fn rank(
        &mut self,
        ball: &Ball,
        squares: [&[Square]; 2],
        which: Order,
        busyness: impl Fn(&[Square]) -> Option<f64>,
    ) {
        let mut is_seen = vec![false; ball.graph.len()];
        let mut members = Vec::new();
        let [mut earlier, mut peers] = squares.map(|squares| {
            let mut orbits = Vec::new();
            for &square in squares {
                if is_seen[usize::from(square)] {
                    continue;
                }
                let start = members.len();
                let images = self.group.iter().map(|&turn| ball.images(turn)(square));
                members.extend(
                    images.filter(|&image| !std::mem::replace(&mut is_seen[usize::from(image)], true)),
                );
                members[start..].sort_unstable();
                orbits.extend(busyness(&members[start..]).map(|busyness| (busyness, start..members.len())));
            }
            orbits
        });
        earlier.sort_by(|a, b| b.0.total_cmp(&a.0));
        which.arrange(&mut earlier);
        // A subset's later squares are less than its earlier ones, so none of them is in a later block.
        peers.sort_by_key(|(_, orbit)| members[orbit.end - 1]);
        self.floor = earlier.len();
        self.starts = vec![0];
        for (_, orbit) in earlier.into_iter().chain(peers) {
            self.order.extend_from_slice(&members[orbit]);
            self.starts.push(self.order.len());
        }
    }
}

impl Subset {
    /// None unless it is the greatest of its class.
    fn class_size(&self, ball: &Ball) -> Option<i64> {
        let mut fixing = 0;
        let mut image = Vec::new();
        for &turn in self.group.iter() {
            image.clear();
            image.extend(self.squares.iter().copied().map(ball.images(turn)));
            image.sort_unstable_by(|a, b| b.cmp(a));
            if image > self.squares {
                return None;
            }
            fixing += i64::from(image == self.squares);
        }
        Some(self.group.len() as i64 / fixing)
    }
}
