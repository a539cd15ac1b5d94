//! Dividing a job into units. A unit is a run of one stem's blocks. A block that would take too long has its child
//! divided in turn. A seeded sample of half-walks predicts each block's share of the time.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::ball::{Ball, ORIGIN};
use super::stem::Stem;
use crate::engine::Order;
use crate::engine::sample::Sample;
use crate::graph::Square;
use crate::math::{Random, power};

/// What each earlier square of a half-walk multiplies a child's work on it by.
const WORK_PER_SQUARE: f64 = 2.0;
/// A block's child is divided if it would take this many units' time, and so many sampled walks say so.
const LONGEST_BLOCK: f64 = 2.0;
const FEWEST_SAMPLES: usize = 100;
const SAMPLES_PER_UNIT: f64 = 60.0;
const MOST_SAMPLES: f64 = 1e5;
/// Shares are kept as whole numbers of this part of the job.
const SHARE_STEP: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Term {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    goal: Option<Square>,
    /// The blocks that lead from the root to its stem.
    path: Vec<usize>,
    pub(super) blocks: Range<usize>,
    /// Of the job's time, as predicted.
    share: u32,
}

impl Term {
    /// None if the ball has no such stem.
    pub(super) fn stem(&self, ball: &Ball, which: Order) -> Option<Stem> {
        let child = |stem: Stem, &block: &usize| {
            (block < stem.blocks()).then(|| stem.placed_child(ball, block, which))?
        };
        let stem = self
            .path
            .iter()
            .try_fold(Stem::root(ball, self.goal, which), child)?;
        (self.blocks.end <= stem.blocks()).then_some(stem)
    }

    pub(super) fn share(&self) -> f64 {
        SHARE_STEP * f64::from(self.share)
    }
}

struct Divider<'a> {
    ball: &'a Ball,
    which: Order,
    unit_share: f64,
    terms: Vec<Term>,
}

/// The units of a job, which should be about so many.
pub(super) fn divide(ball: &Ball, is_closed: bool, which: Order, units: f64) -> Vec<Term> {
    let mut random = Random::new(0);
    let count = (SAMPLES_PER_UNIT * units).min(MOST_SAMPLES) as usize;
    let onward = |squares: &[Square]| {
        let landings = &ball.graph.successors[*squares.last().unwrap_or(&ORIGIN)];
        landings.iter().copied().filter(|&to| to != ORIGIN)
    };
    let samples = Vec::from_iter((0..count).map(|_| Sample::draw(ball.moves[1], 1.0, &mut random, onward)));
    let mut divider = Divider {
        ball,
        which,
        unit_share: 1.0 / units,
        terms: Vec::new(),
    };
    let root = Stem::root(ball, None, which);
    if !is_closed {
        divider.divide(&root, &[], &samples, 1.0);
        return divider.terms;
    }
    // The halves of a polygon meet on the greatest square of some orbit.
    let all: f64 = samples.iter().map(|sample| sample.weight).sum();
    for block in 0..root.blocks() {
        let orbit = &root.order[root.ranks(block..block + 1)];
        let goal = orbit[orbit.len() - 1];
        if ball.is_common_end[usize::from(goal)] {
            let own = turned_to_leader(ball, &root, block, &samples, |sample| {
                sample.squares.last_chunk::<1>().map_or(&[], |last| last)
            });
            let share = own.iter().map(|sample| sample.weight).sum::<f64>() / all.max(1.0);
            divider.divide(&Stem::root(ball, Some(goal), which), &[], &own, share);
        }
    }
    divider.terms
}

/// Each sample, once for each of its `chosen` squares that is in a block, turned to make that square the block's greatest.
fn turned_to_leader(
    ball: &Ball,
    stem: &Stem,
    block: usize,
    samples: &[Sample],
    chosen: fn(&Sample) -> &[Square],
) -> Vec<Sample> {
    let orbit = &stem.order[stem.ranks(block..block + 1)];
    let turns = stem.turns_to_leader(ball, block);
    let mut turned = Vec::new();
    for sample in samples {
        let places = chosen(sample)
            .iter()
            .filter_map(|square| orbit.binary_search(square).ok());
        turned.extend(places.map(|place| {
            Sample {
                squares: sample
                    .squares
                    .iter()
                    .copied()
                    .map(ball.images(turns[place]))
                    .collect(),
                weight: sample.weight,
            }
        }));
    }
    turned
}

/// The work of each block's child, in any unit.
fn work_by_block(ball: &Ball, stem: &Stem, samples: &[Sample]) -> Vec<f64> {
    let mut block_of = vec![None; ball.graph.len()];
    for block in 0..stem.blocks() {
        for &square in &stem.order[stem.ranks(block..block + 1)] {
            block_of[usize::from(square)] = Some(block);
        }
    }
    let mut work = vec![f64::MIN_POSITIVE; stem.blocks()];
    for sample in samples {
        let mut blocks = Vec::from_iter(
            sample
                .squares
                .iter()
                .filter_map(|&square| block_of[usize::from(square)]),
        );
        blocks.sort_unstable();
        for (earlier, block) in blocks.into_iter().enumerate() {
            work[block] += sample.weight * power(WORK_PER_SQUARE, earlier);
        }
    }
    work
}

impl Divider<'_> {
    fn divide(&mut self, stem: &Stem, path: &[usize], samples: &[Sample], share: f64) {
        let work = work_by_block(self.ball, stem, samples);
        let all: f64 = work.iter().sum();
        let term = |blocks: Range<usize>| Term {
            goal: stem.goal,
            path: path.to_vec(),
            share: (share * (work[blocks.clone()].iter().sum::<f64>() / all) / SHARE_STEP) as u32 + 1,
            blocks,
        };
        let mut start = 0;
        let mut gathered = 0.0;
        for (block, own) in work.iter().map(|work| share * (work / all)).enumerate() {
            let is_long = own > LONGEST_BLOCK * self.unit_share;
            let turned =
                is_long.then(|| turned_to_leader(self.ball, stem, block, samples, |sample| &sample.squares));
            if let Some(turned) = turned.filter(|turned| turned.len() >= FEWEST_SAMPLES) {
                // The run from the first block has all the pairs, even if it is empty.
                self.terms
                    .extend((start < block || start == 0).then(|| term(start..block)));
                if let Some(child) = stem.placed_child(self.ball, block, self.which) {
                    self.divide(&child, &[path, &[block]].concat(), &turned, own);
                }
                (start, gathered) = (block + 1, 0.0);
            } else if block > start && gathered + own > self.unit_share {
                self.terms.push(term(start..block));
                (start, gathered) = (block, own);
            } else {
                gathered += own;
            }
        }
        self.terms
            .extend((start < stem.blocks() || start == 0).then(|| term(start..stem.blocks())));
    }
}
