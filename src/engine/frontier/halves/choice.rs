//! Choosing a job's cut and its units. They depend on the problem alone, never on the machine.

use std::sync::LazyLock;

use rayon::prelude::*;
use serde::Deserialize;

use super::cut::Cut;
use super::cycles::Cycles;
use super::order::{Goal, trial_seconds, trials, widest_allowed};
use super::overflow::expected_runs;
use super::separator;
use crate::engine::frontier::bound::bound_within;
use crate::engine::frontier::{SearchStage, provisional};
use crate::engine::{Cost, Order, Prepared, Quote, Thresholds, Unsupported};
use crate::graph::Square;
use crate::math::power;

/// The cut is chosen as if for this much memory.
const USUAL_MEMORY: f64 = 12e9;
/// Lengths that round up to the same multiple of this share a search, since a table asks about many.
const LIKE_LENGTHS: usize = 8;
/// The most moves that a brief search tries, in each half of all the cuts together.
const BRIEF_TRIALS: usize = 600;
/// Scoring a cut's plain orders takes about as long as so many moves.
const PLAIN_TRIALS: usize = 40;

/// A cut that the same search found, from many starts.
#[derive(Deserialize)]
struct Known {
    fingerprint: u32,
    ends: Vec<Square>,
    closed: bool,
    tours: bool,
    places: usize,
    cut: Cut,
}

static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(|| {
    let cuts = include_str!("known.jsonl").lines().map(serde_json::from_str);
    cuts.collect::<Result<_, _>>()
        .expect("the built-in cuts are well formed")
});

/// The built-in cuts for an instance. They are for long walks.
fn known(prepared: &Prepared, cycles: &Cycles, most_edges: Option<usize>) -> Vec<(Cut, usize)> {
    let instance = &prepared.instance;
    let fingerprint = instance.fingerprint();
    let fits = |known: &&Known| {
        known.fingerprint == fingerprint
            && known.closed == instance.closed
            && known.tours == cycles.tours
            && instance.fixed_ends().eq(known.ends.iter().copied())
            && most_edges.is_none_or(|most| 3 * most > cycles.len())
    };
    KNOWN
        .iter()
        .filter(fits)
        .map(|known| (known.cut.clone(), known.places))
        .collect()
}

fn goal(cycles: &Cycles, most_edges: Option<usize>) -> Goal {
    let most_edges = most_edges.map(|most| most.next_multiple_of(LIKE_LENGTHS).min(cycles.len()));
    Goal {
        most_edges,
        sliced: 0,
        memory: USUAL_MEMORY,
    }
}

/// The cuts after a stage of the search, the best first.
fn so_far(prepared: &Prepared, cycles: &Cycles, goal: Goal, stage: SearchStage) -> Vec<Cut> {
    let key = ((cycles.tours, goal.most_edges), stage);
    prepared.searches.paused_cuts.get_or_find(key, || match stage {
        SearchStage::Plain => plain_cuts(cycles, goal),
        _ => {
            let earlier = if stage == SearchStage::Brief {
                SearchStage::Plain
            } else {
                SearchStage::Brief
            };
            let cuts = so_far(prepared, cycles, goal, earlier);
            match trials_after(cycles, &cuts[0], goal, earlier) {
                Some(trials) => rearranged(cycles, &cuts, goal, trials),
                None => cuts,
            }
        }
    })
}

/// The moves that the next stage of the search tries, given the best cut so far. None if it is not worth it.
fn trials_after(cycles: &Cycles, best: &Cut, goal: Goal, stage: SearchStage) -> Option<usize> {
    if is_too_wide(best, goal) {
        return None;
    }
    let deserved = deserved_trials(cycles, best, goal);
    match stage {
        SearchStage::Plain => Some(deserved.min(BRIEF_TRIALS)),
        SearchStage::Brief => Some(deserved).filter(|&trials| trials > BRIEF_TRIALS),
        SearchStage::Whole => None,
    }
}

fn deserved_trials(cycles: &Cycles, best: &Cut, goal: Goal) -> usize {
    trials(cycles, goal.score_of(cycles, best) / 4.0)
}

pub(super) fn quote_so_far(
    prepared: &Prepared,
    cycles: &Cycles,
    most_edges: Option<usize>,
    stage: SearchStage,
) -> Option<Quote> {
    if !known(prepared, cycles, most_edges).is_empty() {
        return None;
    }
    let goal = goal(cycles, most_edges);
    let cuts = so_far(prepared, cycles, goal, stage);
    if is_too_wide(&cuts[0], goal) {
        return None;
    }
    let bound = bound_within(&prepared.instance.graph, most_edges);
    let seconds = goal.score_of(cycles, &cuts[0]) * expected_runs(cycles, &cuts[0], most_edges, &bound);
    let trials = trials_after(cycles, &cuts[0], goal, stage).map(|trials| trials + PLAIN_TRIALS * cuts.len());
    Some(provisional(
        Cost { seconds, bytes: 0.0 },
        trials.map(|trials| trials as f64 * trial_seconds(cycles)),
    ))
}

/// The cut, and how many of its places the units fix. The second order has another separator, which
/// is not even an image of the first, so the two share no layer's worth of partial sums.
pub(super) fn choose(
    prepared: &Prepared,
    cycles: &Cycles,
    most_edges: Option<usize>,
    which: Order,
) -> Result<(Cut, usize), Unsupported> {
    let pick = |cuts: &[(Cut, usize)]| match which {
        Order::First => cuts.first().cloned(),
        Order::Second => cuts
            .iter()
            .find(|(cut, _)| are_apart(cycles, &cuts[0].0, cut))
            .cloned(),
    };
    let mut cuts = known(prepared, cycles, most_edges);
    if let Some(cut) = pick(&cuts) {
        return Ok(cut);
    }
    let goal = goal(cycles, most_edges);
    let searched = || with_units(cycles, so_far(prepared, cycles, goal, SearchStage::Whole), goal);
    cuts.extend(
        prepared
            .searches
            .cuts
            .get_or_find((cycles.tours, goal.most_edges), searched),
    );
    pick(&cuts).ok_or_else(|| Unsupported::new("it finds no second way to cut the board in two"))
}

fn are_apart(cycles: &Cycles, first: &Cut, second: &Cut) -> bool {
    cycles.least_image(&first.separator) != cycles.least_image(&second.separator)
}

fn is_too_wide(cut: &Cut, goal: Goal) -> bool {
    cut.separator.len() > widest_allowed(goal.most_edges) + 2
}

/// Small separators with the best of a few plain orders, the best first. There are two at least.
fn plain_cuts(cycles: &Cycles, goal: Goal) -> Vec<Cut> {
    let separators = separator::cuts(
        cycles,
        (cycles.len() * cycles.len() / 3).min(200_000 / cycles.len()),
        4,
    );
    if is_too_wide(&separators[0], goal) {
        return separators;
    }
    best_first(
        cycles,
        goal,
        separators
            .par_iter()
            .map(|cut| goal.reorder(cycles, cut, 0))
            .collect(),
    )
}

fn best_first(cycles: &Cycles, goal: Goal, mut cuts: Vec<Cut>) -> Vec<Cut> {
    cuts.sort_by_cached_key(|cut| goal.score_of(cycles, cut).to_bits());
    cuts
}

/// The same cuts with better orders, the best first. They share the trials.
fn rearranged(cycles: &Cycles, cuts: &[Cut], goal: Goal, trials: usize) -> Vec<Cut> {
    let rearranged = cuts
        .par_iter()
        .map(|cut| goal.rearrange(cycles, cut, trials / cuts.len()));
    best_first(cycles, goal, rearranged.collect())
}

/// Each cut with the number of places that its units fix.
fn with_units(cycles: &Cycles, cuts: Vec<Cut>, goal: Goal) -> Vec<(Cut, usize)> {
    if is_too_wide(&cuts[0], goal) {
        return cuts.into_iter().map(|cut| (cut, 0)).collect();
    }
    let trials = deserved_trials(cycles, &cuts[0], goal) / cuts.len();
    let Thresholds {
        slice_seconds,
        most_repeated,
        ..
    } = cycles.thresholds;
    let with_units = |mut cut: Cut| {
        let mut sliced = 0;
        let whole = goal.score_of(cycles, &cut);
        while sliced < cut.separator.len().min(10)
            && goal.seconds(cycles, &cut) / power(2.0, sliced) > slice_seconds
        {
            let finer = Goal {
                sliced: sliced + 1,
                ..goal
            };
            let tried = finer.reorder(cycles, &cut, trials / 6);
            // A very long job must be able to resume, whatever that costs.
            if finer.score_of(cycles, &tried) > most_repeated * whole
                && (sliced > 1 || whole < 60.0 * slice_seconds)
            {
                break;
            }
            (cut, sliced) = (tried, sliced + 1);
        }
        (cut, sliced)
    };
    cuts.into_par_iter().map(with_units).collect()
}

#[cfg(test)]
mod tests {
    use super::super::schedule::Schedule;
    use super::*;
    use crate::board::{Piece, Problem};

    #[test]
    fn each_built_in_cut_is_found_for_its_board_and_decides_each_edge_once() {
        for (line, listed) in include_str!("known.jsonl").lines().zip(KNOWN.iter()) {
            let note: serde_json::Value = serde_json::from_str(line).unwrap();
            let (piece, board) = note["note"].as_str().unwrap().split_once(' ').unwrap();
            let mut problem = Problem {
                closed: listed.closed,
                ..Piece::named(piece).unwrap().into()
            };
            if !listed.ends.is_empty() {
                problem = problem
                    .start("a1".parse().unwrap())
                    .end("opposite".parse().unwrap());
            }
            let instance = problem.instance(board.parse().unwrap()).unwrap();
            let prepared = Prepared::new(instance, Thresholds::default());
            let cycles = Cycles::new(&prepared, listed.tours);
            assert!(
                known(&prepared, &cycles, None)
                    .iter()
                    .any(|(cut, _)| *cut == listed.cut),
                "{piece} {board}"
            );
            let decided: usize = Schedule::new(&cycles, &listed.cut)
                .decided
                .iter()
                .flatten()
                .map(Vec::len)
                .sum();
            assert_eq!(2 * decided, prepared.instance.graph.moves());
        }
    }

    #[test]
    fn the_two_counts_of_a_board_have_separators_that_no_symmetry_exchanges() {
        for (piece, board, tours) in [
            ("knight", "9x7", true),
            ("knight", "7x7", false),
            ("fiveleaper", "8x8", false),
        ] {
            let (prepared, cycles, _) = super::super::first_cut(piece, board, false, tours);
            let [first, second] = [Order::First, Order::Second].map(|order| {
                let (mut cut, _) = choose(&prepared, &cycles, None, order).unwrap();
                cut.separator.sort_unstable();
                cut.separator
            });
            for images in &cycles.symmetries {
                let mut image = Vec::from_iter(first.iter().map(|&square| images[usize::from(square)]));
                image.sort_unstable();
                assert_ne!(image, second, "{piece} on {board}");
            }
        }
    }
}
