//! Choosing a job's cut and its units. They depend on the problem alone, never on the machine.

use std::sync::{LazyLock, Mutex};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::cut::Cut;
use super::cycles::Cycles;
use super::model::power;
use super::order::{Goal, trials};
use super::separator;
use crate::board::{Board, Problem};
use crate::table::Order;

/// The cut is chosen as if for this much memory.
const USUAL_MEMORY: f64 = 12e9;
/// Units are halved while they take longer than this, unless that repeats too much work. Tests
/// change both, to reach that code with small jobs.
const UNIT_SECONDS: f64 = if cfg!(test) { 1e-4 } else { 10.0 };
const MOST_REPEATED: f64 = if cfg!(test) { 5.0 } else { 1.35 };

/// A cut that the same search found, given up to some minutes.
#[derive(Deserialize)]
struct Known {
    /// As it is displayed.
    problem: String,
    board: Board,
    tours: bool,
    places: usize,
    cut: Cut,
}

/// The cut, and how many of its places the units fix. The second order has another cut.
pub(super) fn choose(
    (problem, board): (&Problem, Board),
    cycles: &Cycles,
    most_edges: Option<usize>,
    which: Order,
) -> (Cut, usize) {
    type Found = FxHashMap<(Problem, Board, bool, Option<usize>), Vec<(Cut, usize)>>;
    // Planning asks about one board many times.
    static FOUND: LazyLock<Mutex<Found>> = LazyLock::new(Mutex::default);
    static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(|| {
        let cuts = include_str!("known.jsonl").lines().map(serde_json::from_str);
        cuts.collect::<Result<_, _>>().expect("the built-in cuts are well formed")
    });
    let fits = |known: &&Known| {
        (known.board, known.tours) == (board, cycles.tours)
            && most_edges.is_none_or(|most| 3 * most > cycles.len())
            && known.problem == problem.directed().to_string()
    };
    let mut cuts: Vec<_> = KNOWN.iter().filter(fits).map(|known| (known.cut.clone(), known.places)).collect();
    if cuts.len() <= usize::from(which == Order::Second) {
        // Like lengths share a search, since extending a table asks about many.
        let most_edges = most_edges.map(|most| most.next_multiple_of(8).min(cycles.len()));
        let key = (problem.directed(), board, cycles.tours, most_edges);
        let found = || FOUND.lock().expect("nothing panics while holding the lock");
        let earlier = found().get(&key).cloned();
        let searched = earlier.unwrap_or_else(|| search(cycles, most_edges));
        found().insert(key, searched.clone());
        cuts.extend(searched);
    }
    // Two cuts with like groups on like separators might have much the same slices.
    let shape = |at: usize| (cuts[at].0.separator.len(), cuts[at].0.symmetries.len());
    let second = || (1..cuts.len()).find(|&at| shape(at) != shape(0)).unwrap_or(1);
    cuts[if which == Order::First { 0 } else { second() }].clone()
}

/// Cuts with their units, the best first. There are two at least.
fn search(cycles: &Cycles, most_edges: Option<usize>) -> Vec<(Cut, usize)> {
    let goal = Goal { most_edges, sliced: 0, memory: USUAL_MEMORY };
    let by_score = |cuts: &mut Vec<Cut>| cuts.sort_by_cached_key(|cut| goal.score_of(cycles, cut).to_bits());
    let separators =
        separator::cuts(cycles, (cycles.len() * cycles.len() / 3).min(200_000 / cycles.len()), 4);
    if separators[0].separator.len() > goal.widest_allowed() + 2 {
        return separators.into_iter().map(|cut| (cut, 0)).collect();
    }
    let mut cuts: Vec<_> = separators.par_iter().map(|cut| goal.reorder(cycles, cut, 0)).collect();
    by_score(&mut cuts);
    let trials = trials(cycles, goal.score_of(cycles, &cuts[0]) / 4.0) / cuts.len();
    cuts = cuts.par_iter().map(|cut| goal.rearrange(cycles, cut, trials)).collect();
    by_score(&mut cuts);
    let with_units = |mut cut: Cut| {
        let (mut sliced, whole) = (0, goal.score_of(cycles, &cut));
        while sliced < cut.separator.len().min(10)
            && goal.seconds(cycles, &cut) / power(2.0, sliced) > UNIT_SECONDS
        {
            let finer = Goal { sliced: sliced + 1, ..goal };
            let tried = finer.reorder(cycles, &cut, trials / 6);
            // A very long job must be able to resume, whatever that costs.
            if finer.score_of(cycles, &tried) > MOST_REPEATED * whole
                && (sliced > 1 || whole < 60.0 * UNIT_SECONDS)
            {
                break;
            }
            (cut, sliced) = (tried, sliced + 1);
        }
        (cut, sliced)
    };
    cuts.into_par_iter().map(with_units).collect()
}
