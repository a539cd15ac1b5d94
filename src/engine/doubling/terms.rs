//! Splitting the sum into units of bounded time and memory.
//!
//! A term is a range of the children of one stem. It lists its own half-walks, so terms are
//! independent, and a wider range shares that work among more children. A seeded sample of
//! half-walks predicts each child's cost, and the ranges are closed where the prediction says so.
//! Small terms are bundled into one unit.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cost;

use super::middle::Middle;
use super::model::{DoublingModel, Tables};
use super::stem::{Mirror, Stem, subsets};
use crate::engine::sample::Sample;
use crate::engine::{Cost, Order, Unsupported};
use crate::graph::Square;
use crate::math::Random;

#[derive(Clone)]
pub(super) struct Term {
    pub middle: usize,
    pub stem: Arc<Stem>,
    pub ranks: Range<usize>,
    pub cost: Cost,
    pub list_bytes: f64,
}

impl Term {
    /// Whether `next` has the next ranks of the same stem.
    pub fn runs_on_to(&self, next: &Self) -> bool {
        Arc::ptr_eq(&self.stem, &next.stem) && self.ranks.end == next.ranks.start
    }

    /// Neighbouring terms as one, which lists the half-walks of all. It has at most their lists together.
    pub fn union(terms: &[Self], model: &DoublingModel) -> Self {
        let first = &terms[0];
        let last = &terms[terms.len() - 1];
        let list_bytes = terms.iter().map(|term| term.list_bytes).sum();
        let seconds = terms.iter().map(|term| term.cost.seconds).sum();
        let cost = Cost {
            seconds,
            bytes: model.peak_bytes(list_bytes),
        };
        Self {
            ranks: first.ranks.start..last.ranks.end,
            cost,
            list_bytes,
            ..first.clone()
        }
    }

    /// Everything that the term's value depends on.
    pub fn describe(&self, middles: &[Middle]) -> String {
        let middle = &middles[self.middle];
        let stem = &self.stem;
        let [u, v] = middle.ends.map(|end| middle.graph.point(end));
        let squares = stem.required.iter().chain(&stem.order[..self.ranks.end]);
        let squares: Vec<u8> = squares.flat_map(|square| square.to_le_bytes()).collect();
        format!(
            "{u} {v} {} {} {}",
            stem.coefficient,
            self.ranks.start,
            crc32fast::hash(&squares)
        )
    }
}

/// How a middle was divided into terms, as a journal records it. A stem that is one term has the same
/// value in any order, so only those that are several terms are described.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MiddleDivision {
    /// The least square of each orbit, in order.
    pub orbits: Vec<Square>,
    /// How many of them the root takes.
    pub leading: usize,
    /// By number, from the root.
    pub stems: BTreeMap<usize, StemDivision>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StemDivision {
    pub leaders: Vec<Square>,
    /// The ranks at which its second and later terms start.
    pub starts: Vec<usize>,
}

/// The terms of a job that is expected to take `seconds`, with their costs scaled to that sum. With
/// `saved` divisions of the middles, it makes just the terms that those describe.
pub(super) fn list(
    middles: &[Middle],
    seconds: f64,
    which: Order,
    saved: Option<&[MiddleDivision]>,
    tables: &mut Tables,
) -> Result<Vec<Term>, Unsupported> {
    let mut terms = Vec::new();
    for (index, middle) in middles.iter().enumerate() {
        let samples = (seconds * 1000.0).clamp(64.0, middle.model.most_samples) as usize / middles.len() + 16;
        let sample = Samples::draw(middle, samples);
        let saved = saved.map(|saved| &saved[index]);
        let half_walks = sample.walks.iter().map(|walk| walk.weight).sum();
        // One long list is the cheapest to make, where a stem's mirror is all the symmetry there is.
        let whole = middle.symmetries.len() <= 2 && cost::one_list_will_do(middle, half_walks);
        let leading = match saved {
            Some(saved) => saved.leading,
            None if whole => usize::MAX,
            None => cost::leading_orbits(
                middle,
                sample.walks.iter().map(|walk| (&walk.squares[..], walk.weight)),
            ),
        };
        for (number, (subset, orbits)) in stems(middle, leading.min(middle.orbits.len())).enumerate() {
            let walks = sample.containing(&subset.0);
            let divided = saved.and_then(|saved| saved.stems.get(&number));
            let stem = Arc::new(Stem::new(
                middle,
                subset.0,
                subset.1,
                orbits,
                |leaders, image| match divided {
                    Some(divided) => leaders.clone_from(&divided.leaders),
                    None => arrange(middle, &walks, leaders, image, which),
                },
            ));
            let starts = saved.map(|_| divided.map_or(&[][..], |divided| &divided.starts));
            let term = |(ranks, load): (_, cost::Load)| Term {
                middle: index,
                stem: stem.clone(),
                ranks,
                cost: load.cost(),
                list_bytes: load.list_bytes(),
            };
            let ranges = ranges(middle, &stem, &walks, seconds, starts);
            tables.add(stem.bytes() + ranges.len() * size_of::<Term>())?;
            terms.extend(ranges.into_iter().map(term));
        }
    }
    let scale = seconds / terms.iter().map(|term| term.cost.seconds).sum::<f64>();
    terms.iter_mut().for_each(|term| term.cost.seconds *= scale);
    Ok(terms)
}

/// Runs of terms, each worth a unit.
pub(super) fn bundle(terms: &[Term], model: &DoublingModel, job_seconds: f64) -> Vec<Range<usize>> {
    let mut units = Vec::new();
    let mut start = 0;
    let mut seconds = 0.0;
    for (index, term) in terms.iter().enumerate() {
        if index > start && seconds + term.cost.seconds > model.seconds_per_unit(job_seconds) {
            units.push(start..index);
            (start, seconds) = (index, 0.0);
        }
        seconds += term.cost.seconds;
    }
    units.push(start..terms.len());
    units
}

struct Samples {
    walks: Vec<Sample>,
    /// The walks through each square.
    through: Vec<Vec<usize>>,
}

impl Samples {
    fn draw(middle: &Middle, count: usize) -> Self {
        let mut sample = Self {
            walks: Vec::new(),
            through: vec![Vec::new(); middle.graph.len()],
        };
        let mut random = Random::new(0);

        for half in middle.halves().flat_map(|half| std::iter::repeat_n(half, count)) {
            let walk = Sample::draw(middle.moves[half], 1.0 / count as f64, &mut random, |squares| {
                let at = *squares.last().unwrap_or(&middle.ends[half]);
                let left = middle.moves[half] - squares.len() - 1;
                let is_open =
                    move |&to: &Square| !middle.is_barred(half, to) && middle.can_finish(half, to, left);
                middle.steps(half)[0][at].iter().copied().filter(is_open)
            });
            walk.squares
                .iter()
                .for_each(|&square| sample.through[usize::from(square)].push(sample.walks.len()));
            sample.walks.push(walk);
        }
        sample
    }

    fn containing(&self, required: &[Square]) -> Vec<&Sample> {
        let Some(&first) = required.first() else {
            return self.walks.iter().collect();
        };
        let candidates = self.through[usize::from(first)]
            .iter()
            .map(|&index| &self.walks[index]);
        candidates
            .filter(|walk| required[1..].iter().all(|square| walk.squares.contains(square)))
            .collect()
    }
}

/// The stems of a middle whose root takes the `leading` orbits: the subset of each with its
/// coefficient, and the orbits before it.
fn stems(middle: &Middle, leading: usize) -> impl Iterator<Item = ((Vec<Square>, i64), usize)> {
    let leap = middle.graph.leap();
    let later = (leading..middle.orbits.len()).flat_map(move |orbit| {
        subsets(middle, &middle.orbits[orbit], leap)
            .into_iter()
            .map(move |subset| (subset, orbit))
    });
    std::iter::once(((Vec::new(), 1), leading)).chain(later)
}

/// Puts a stem's squares in order, the most visited by its walks first.
fn arrange(
    middle: &Middle,
    walks: &[&Sample],
    leaders: &mut [Square],
    image: &dyn Fn(Square) -> Square,
    which: Order,
) {
    let mut visits = vec![0.0; middle.graph.len()];
    // Too few walks would give a worse order than that of the orbits.
    for walk in walks.iter().filter(|_| walks.len() >= 30) {
        walk.squares
            .iter()
            .for_each(|&square| visits[usize::from(square)] += walk.weight);
    }
    let visits = |&square: &Square| visits[usize::from(square)] + visits[usize::from(image(square))];
    leaders.sort_by(|a, b| visits(b).total_cmp(&visits(a)));
    which.arrange(leaders);
}

/// Cuts a stem's ranks into the ranges of its terms: at the given `starts`, or where the cost says.
fn ranges<'a>(
    middle: &'a Middle,
    stem: &Stem,
    walks: &[&Sample],
    job_seconds: f64,
    starts: Option<&[usize]>,
) -> Vec<(Range<usize>, cost::Load<'a>)> {
    let mut rank_of = vec![None; middle.graph.len()];
    stem.order
        .iter()
        .enumerate()
        .for_each(|(rank, &square)| rank_of[usize::from(square)] = Some(rank));
    // For each rank, the walks that have it, each with the number of its earlier ranks.
    let mut holders = vec![Vec::new(); stem.order.len()];
    let mut ranks = Vec::new();
    for (index, walk) in walks.iter().enumerate() {
        ranks.clear();
        ranks.extend(
            walk.squares
                .iter()
                .filter_map(|&square| rank_of[usize::from(square)]),
        );
        ranks.sort_unstable();
        ranks
            .iter()
            .enumerate()
            .for_each(|(earlier, &rank)| holders[rank].push((index, earlier)));
    }

    let for_a_cluster = middle.endless && job_seconds > middle.model.cluster_seconds;
    let mut ranges = Vec::new();
    // The first range lists every walk, for the term of all pairs.
    let mut load = cost::Load::new(middle, stem, 0, walks.iter().map(|walk| walk.weight).sum());
    let mut kept = vec![0; walks.len()];
    let mut listed_in = vec![0; walks.len()];
    let mut start = 0;
    for (rank, holders) in holders.iter().enumerate() {
        let grow = |mut load: cost::Load<'a>, start: usize| {
            for &(index, earlier) in holders {
                let before = (listed_in[index] == start).then_some(kept[index]);
                load.add_square(
                    walks[index].weight,
                    before,
                    earlier,
                    stem.mirror[rank] != Mirror::Follower,
                );
            }
            load.end = rank + 1;
            load
        };
        let mut grown = grow(load, start);
        let seconds = grown.cost().seconds;
        let long = (load.is_worth_a_term() && seconds > middle.model.seconds_per_unit(job_seconds))
            || (for_a_cluster
                && load.is_more_than_listing()
                && seconds > job_seconds * middle.model.cluster_share);
        let may_split =
            rank > start && stem.mirror[rank] != Mirror::Follower && !stem.is_symmetric_root(middle);
        if starts.map_or(may_split && (long || grown.has_outgrown(&load)), |starts| {
            starts.contains(&rank)
        }) {
            ranges.push((start..rank, load));
            start = rank;
            grown = grow(cost::Load::new(middle, stem, start, 0.0), start);
        }
        load = grown;
        for &(index, earlier) in holders {
            (listed_in[index], kept[index]) = (start, earlier + 1);
        }
    }
    // Walks that the sample missed pass through squares that it never met, which rank last. They are about as many
    // as those with a square that it met once (Good and Turing's estimate).
    let lone = holders.iter().filter(|holders| holders.len() == 1);
    let lone = BTreeSet::from_iter(lone.map(|holders| holders[0].0));
    load.expect_at_least(lone.into_iter().map(|index| walks[index].weight).sum());
    ranges.push((start..stem.order.len(), load));
    ranges
}
