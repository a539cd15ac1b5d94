//! What doubling costs: a whole job, and each of its terms.

use super::bitboards;
use super::list::Sides;
use super::middle::{MOVE_BYTES, Middle, SQUARE_BYTES, ball, ball_of_end};
use super::model::DoublingModel;
use super::set::{MOST_MOVES, Mask, Packed, SquareSet};
use super::stem::Stem;
use crate::engine::sample::{beginnings_by_moves, walks_by_moves};
use crate::engine::{Cost, Unsupported, Walks};
use crate::graph::Square;
use crate::math::{least, power};

/// The share of a root's entries that stay distinct for each square that is dropped, where it has too
/// many half-walks for one list.
const LONG_ROOT_SHARE: f64 = 0.5;
/// What is left of a job's time if its walks are cut by stars.
const SHARE_BY_STARS: f64 = 0.45;
/// A graph of this many squares fits a word, once the middle is left out.
const SQUARES_IN_A_WORD: f64 = 66.0;
/// An entry whose set is a mask, with its part of the list's spare room.
const MASK_BYTES: f64 = 20.0;

/// The moves in each half.
pub(super) fn halves(walks: &Walks, by_stars: bool) -> [usize; 2] {
    let all = walks.n - 1;
    let fixed = walks.ends().map(|end| end.is_some());
    if fixed[0] == fixed[1] {
        return [all / 2, all / 2 + usize::from(by_stars)];
    }
    let lists = lopsided_lists(walks);
    let longer = (0..=all).filter(|&longer| longer.max(all - longer) <= MOST_MOVES);
    let longer = least(longer, |&longer| lists(longer)).map_or(all, |(_, longer)| longer);
    if fixed[0] {
        [longer, all - longer]
    } else {
        [all - longer, longer]
    }
}

/// From the walks of each length, what a search for them goes through. Where long walks are rare, it still meets all
/// the shorter ones that get trapped.
fn searched(mut counts: Vec<f64>) -> Vec<f64> {
    for moves in 1..counts.len() {
        counts[moves] = counts[moves].max(counts[moves - 1]);
    }
    counts
}

/// With one end fixed: the half-walks of all middles, by the moves that the fixed half gets.
fn lopsided_lists(walks: &Walks) -> impl Fn(usize) -> f64 {
    let all = (walks.n - 1).min(2 * MOST_MOVES);
    let squares = walks.squares();
    let (end, sign) = match walks.ends() {
        [Some(start), _] => (start, 1),
        [_, end] => (end.unwrap_or_default(), -1),
    };
    let [fixed, free] =
        [&[end][..], &squares].map(|starts| searched(walks_by_moves(walks, starts, sign, all)));
    let near = ball(walks, end, sign, all);
    move |longer| {
        let in_reach = near.partition_point(|&(_, distance)| usize::from(distance) <= longer);
        let middles = fixed[longer.min(all)]
            .min(in_reach as f64)
            .min(0.6 * squares.len() as f64);
        fixed[longer.min(all)] + middles * free[all.saturating_sub(longer)] / squares.len() as f64
    }
}

pub(super) fn estimate(walks: &Walks, model: &DoublingModel, by_stars: bool) -> Result<Cost, Unsupported> {
    let moves = (walks.n - 1) / 2;
    let leap = walks.leap();
    if walks.is_closed() {
        return Err(Unsupported::new("it does not count cycles"));
    }
    let halves = halves(walks, false);
    if halves[0].max(halves[1]) > MOST_MOVES {
        let limit = 2 * MOST_MOVES + if halves[0] == halves[1] { 2 } else { 1 };
        return Err(Unsupported(format!("its limit is n = {limit}")));
    }
    let farthest = Sides::MAX / leap;
    if walks.is_endless() && walks.n / 2 > farthest {
        return Err(Unsupported(format!(
            "its limit for rows of this piece is n = {}",
            2 * farthest + 1
        )));
    }
    // A middle move with one half is a walk of one more move.
    let even = halves[0] + halves[1] + 1 < walks.n;
    let counts = walks_by_moves(walks, &walks.squares(), 1, moves + 1);
    let symmetries = walks.symmetries().len() as f64;
    let half_walks = match walks.ends() {
        [None, None] => 2.0 * counts[moves + usize::from(even)],
        [Some(_), Some(_)] => [1, -1]
            .into_iter()
            .filter_map(|sign| {
                searched(beginnings_by_moves(
                    walks.instance()?,
                    walks.n,
                    sign,
                    moves + usize::from(even),
                ))
                .pop()
            })
            .sum(),
        [start, _] => 0.5 * lopsided_lists(walks)(halves[usize::from(start.is_none())]),
    } / symmetries;
    // A fixed end leaves only the middles near it.
    let near = |half: usize| ball_of_end(walks, half, halves[half]).map(|ball| ball.len());
    let share = (0..2)
        .filter_map(near)
        .min()
        .map_or(1.0, |near| near as f64 / counts[0] / 4.0);
    let middles = (share * counts[usize::from(even)] * 2.0 / symmetries).max(1.0);
    let each = match walks.is_endless() {
        true => model.half_walk_seconds[0] * power(model.half_walk_growth[0], moves),
        false if walks.squares().len() as f64 <= SQUARES_IN_A_WORD => {
            model.half_walk_seconds[1] * power(model.half_walk_growth[1], moves)
        }
        false => model.half_walk_seconds[2] * power(model.half_walk_growth[1], moves),
    };
    // Each middle carries a graph of the squares that it can reach.
    let degree = counts[1] / counts[0];
    let in_range = power((walks.n * leap) as f64, walks.dimensions());
    let squares = in_range
        .min(2.0 * counts[..=moves].iter().sum::<f64>() / counts[0])
        .min(if walks.is_endless() { in_range } else { counts[0] });
    let graphs = middles * squares * (degree + 16.0);
    let saving = if by_stars {
        SHARE_BY_STARS
    } else if even {
        model.share_at_a_move
    } else {
        1.0
    };
    let seconds = each * half_walks * saving + model.middle_seconds * middles + model.graph_seconds * graphs;
    let bytes_each = if walks.is_endless() { 2.0 } else { 30.0 };
    // The middles nearest to a fixed end have far more than their share.
    let lists = if walks.has_fixed_end() {
        middles.sqrt()
    } else {
        middles
    };
    let lists = if by_stars {
        lists * 2.0 / (degree + 1.0)
    } else {
        lists
    };
    let list_bytes = (bytes_each * half_walks / lists).min(model.most_list_bytes(walks.is_endless()));
    Ok(Cost {
        seconds,
        bytes: model.peak_bytes(list_bytes)
            + middles * squares * (SQUARE_BYTES as f64 + MOVE_BYTES as f64 * degree),
    })
}

/// Whether a middle's half-walks that visit any one square are few enough to hold.
pub(super) fn one_list_will_do(middle: &Middle, half_walks: f64) -> bool {
    // A half with a fixed end costs much the same to list however few of its walks are wanted.
    let has_goal = middle.goals.iter().any(Option::is_some);
    // A sample meets too few squares of a wide graph to say where to cut the list, so it must fit whole.
    let list_bytes = half_walks * entry_bytes(middle.graph.len(), middle.most_squares());
    let fits_whole = half_walks < 1e6 && middle.model.peak_bytes(list_bytes) < middle.model.full_bytes;
    half_walks < middle.model.most_in_one_list && (has_goal || middle.graph.len() <= 128 || fits_whole)
}

fn entry_bytes(ranks: usize, squares: usize) -> f64 {
    if Mask::holds(ranks, squares) {
        MASK_BYTES
    } else if Packed::holds(ranks, squares) {
        32.0
    } else {
        80.0
    }
}

fn may_have_long_root(middle: &Middle) -> bool {
    let has_bitboards = !middle.endless && middle.graph.len() <= bitboards::SQUARES;
    has_bitboards && middle.symmetries.len() <= 2 && middle.model.long_root_bytes > 0.0
}

/// How many orbits the root takes, if not all. A half-walk is listed once for the root and once for
/// each of its later squares, so a long root saves much listing. `half_walks` gives a sample, each
/// with its squares and its weight.
pub(super) fn leading_orbits<'a>(
    middle: &Middle,
    half_walks: impl Iterator<Item = (&'a [Square], f64)> + Clone,
) -> usize {
    if !may_have_long_root(middle) {
        return 1;
    }
    let entries = |leading: usize| {
        let mut is_kept = vec![false; middle.graph.len()];
        middle.orbits[..leading]
            .iter()
            .flatten()
            .for_each(|&square| is_kept[usize::from(square)] = true);
        let dropped = |squares: &[Square]| squares.iter().filter(|&&at| !is_kept[usize::from(at)]).count();
        let unmerged =
            |(squares, weight)| weight * middle.model.distinct * power(LONG_ROOT_SHARE, dropped(squares));
        half_walks.clone().map(unmerged).sum::<f64>()
    };
    let counts = Vec::from_iter(1..=middle.orbits.len());
    counts
        .partition_point(|&leading| MASK_BYTES * entries(leading) < middle.model.long_root_bytes)
        .max(1)
}

/// The predicted load of a term, built up one sampled square at a time.
#[derive(Clone, Copy)]
pub(super) struct Load<'a> {
    model: &'a DoublingModel,
    /// Seconds to list the half-walks.
    listing: f64,
    /// Seconds in the recursion.
    work: f64,
    /// The rank at which the term ends.
    pub end: usize,
    entries: f64,
    /// The squares of a half-walk besides the required ones.
    squares: usize,
    endless: bool,
    /// The most entries that have one set of squares.
    reaches: f64,
    board_share: f64,
}

impl<'a> Load<'a> {
    pub fn new(middle: &'a Middle, stem: &Stem, end: usize, half_walks: f64) -> Self {
        let squares = middle.most_squares().saturating_sub(stem.required.len());
        let images = if stem.is_symmetric_root(middle) {
            middle.symmetries.len()
        } else {
            1
        };
        let is_long_root = may_have_long_root(middle)
            && stem.required.is_empty()
            && half_walks >= middle.model.most_in_one_list;
        let reaches = if middle.endless {
            let distances = middle
                .graph
                .squares()
                .map(|square| middle.graph.point(square).leap());
            let [constant, share] = middle.model.reaches;
            constant + share * power(distances.max().unwrap_or(0).into(), 4)
        } else {
            1.0
        };
        let mut load = Self {
            model: &middle.model,
            reaches,
            listing: half_walks * middle.model.listing_seconds / images as f64,
            work: 0.0,
            end,
            entries: 0.0,
            squares,
            endless: middle.endless,
            board_share: if is_long_root {
                LONG_ROOT_SHARE
            } else {
                middle.model.board_share
            },
        };
        load.entries = half_walks * load.unmerged(0);
        load
    }

    /// The share of half-walks that stay distinct when `kept` of their squares are kept.
    fn unmerged(&self, kept: usize) -> f64 {
        let excess = (1.0 - self.model.telling_squares / self.squares as f64).max(0.0);
        let share = |dropped: usize| {
            if self.endless {
                // With few squares left, an entry of a row is little more than its reach.
                let share = 0.88 - 0.7 * dropped as f64 / self.squares as f64;
                share + (1.0 - share) * excess
            } else {
                self.board_share
            }
        };
        self.model.distinct * (0..self.squares.saturating_sub(kept)).map(share).product::<f64>()
    }

    /// Adds a square, with `earlier` squares before it, of a sampled walk. `kept_before` is how many
    /// squares the term kept of that walk so far, if it listed it at all.
    pub fn add_square(&mut self, weight: f64, kept_before: Option<usize>, earlier: usize, has_child: bool) {
        let entries =
            weight * (self.unmerged(earlier + 1) - kept_before.map_or(0.0, |kept| self.unmerged(kept)));
        self.entries += entries;
        self.listing += entries * self.model.sorting_seconds
            + kept_before.map_or(weight * self.model.listing_seconds, |_| 0.0);
        if has_child {
            self.work += weight
                * self.unmerged(earlier + 1)
                * self.model.recursion_seconds[usize::from(!self.endless)]
                * power(self.model.recursion_growth, earlier);
        }
    }

    pub fn expect_at_least(&mut self, half_walks: f64) {
        self.entries = self.entries.max(half_walks * self.model.distinct);
    }

    /// Whether the lists are too long, and have grown since `before`. If they have not, a split would
    /// only list the same half-walks twice. Slow growth is borne until the memory is full.
    pub fn has_outgrown(&self, before: &Self) -> bool {
        let borne = (1.02 * before.list_bytes()).max(self.model.most_list_bytes(self.endless));
        // No split comes before a mirror image, and that one rank may call for wider entries.
        let with_image = Self {
            end: self.end + 1,
            ..*self
        };
        let is_full = with_image.cost().bytes > self.model.full_bytes;
        self.list_bytes() > borne || (is_full && with_image.list_bytes() > before.list_bytes())
    }

    /// Whether the children are worth the listing that a term of their own takes.
    pub fn is_worth_a_term(&self) -> bool {
        self.work > self.listing * if self.endless { 3.0 } else { 8.0 }
    }

    /// Whether a split here would take a fair share of the time off the rest of the term.
    pub fn is_more_than_listing(&self) -> bool {
        self.work > self.listing / 4.0
    }

    pub fn list_bytes(&self) -> f64 {
        // However many half-walks there are, a few squares have only so many subsets.
        let distinct = power(2.0, self.end.min(40)) * self.reaches;
        self.entries.min(distinct) * entry_bytes(self.end, self.squares)
    }

    pub fn cost(&self) -> Cost {
        Cost {
            seconds: 5e-5 + self.listing + self.work,
            bytes: self.model.peak_bytes(self.list_bytes()),
        }
    }
}
