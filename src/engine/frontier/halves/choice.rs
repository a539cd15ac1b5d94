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

/// A cut that the same search found, from many starts. One on an oblong board serves its transpose too, so
/// its problem must be the same there.
#[derive(Deserialize)]
struct Known {
    /// As it is displayed.
    problem: String,
    board: Board,
    tours: bool,
    places: usize,
    cut: Cut,
}

static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(|| {
    let cuts = include_str!("known.jsonl").lines().map(serde_json::from_str);
    cuts.collect::<Result<_, _>>().expect("the built-in cuts are well formed")
});

/// What a cut is for.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub problem: &'a Problem,
    pub board: Board,
    pub cycles: &'a Cycles,
    pub most_edges: Option<usize>,
}

/// Planning asks about one board many times.
type Memo<T> = LazyLock<Mutex<FxHashMap<(Problem, Board, bool, Option<usize>), T>>>;

impl Task<'_> {
    fn known(self) -> Vec<(Cut, usize)> {
        let transpose = Board { width: self.board.height, height: self.board.width };
        let fits = |known: &&Known| {
            [self.board, transpose].contains(&known.board)
                && known.tours == self.cycles.tours
                && self.most_edges.is_none_or(|most| 3 * most > self.cycles.len())
                && known.problem == self.problem.directed().to_string()
        };
        let cut = |Known { board, cut, .. }: &Known| {
            if *board == self.board { cut.clone() } else { cut.transposed(*board) }
        };
        KNOWN.iter().filter(fits).map(|known| (cut(known), known.places)).collect()
    }

    /// What `find` gives, the first time. Like lengths share it, since extending a table asks about many.
    fn once<T: Clone>(self, memo: &Memo<T>, find: impl FnOnce(Goal) -> T) -> T {
        let most_edges = self.most_edges.map(|most| most.next_multiple_of(8).min(self.cycles.len()));
        let key = (self.problem.directed(), self.board, self.cycles.tours, most_edges);
        let memo = || memo.lock().expect("nothing panics while holding the lock");
        let earlier = memo().get(&key).cloned();
        let found = earlier.unwrap_or_else(|| find(Goal { most_edges, sliced: 0, memory: USUAL_MEMORY }));
        memo().insert(key, found.clone());
        found
    }

    fn plain_cuts(self) -> Vec<Cut> {
        static PLAIN: Memo<Vec<Cut>> = LazyLock::new(Mutex::default);
        self.once(&PLAIN, |goal| plain_cuts(self.cycles, goal))
    }
}

/// A generous guess at the least seconds that the slices will take, without a search for their orders.
pub(super) fn outlook(task: Task<'_>, memory: f64) -> f64 {
    /// For the knight on 9x9, a search gains a factor of about 25.
    const MOST_GAIN: f64 = 1000.0;
    if !task.known().is_empty() {
        return 0.0;
    }
    let goal = Goal { most_edges: task.most_edges, sliced: 0, memory: memory.max(USUAL_MEMORY) };
    let cut = &task.plain_cuts()[0];
    if is_too_wide(cut, goal) { f64::INFINITY } else { goal.score_of(task.cycles, cut) / MOST_GAIN }
}

/// The cut, and how many of its places the units fix. The second order has another cut.
pub(super) fn choose(task: Task<'_>, which: Order) -> (Cut, usize) {
    static SEARCHED: Memo<Vec<(Cut, usize)>> = LazyLock::new(Mutex::default);
    let mut cuts = task.known();
    if cuts.len() <= usize::from(which == Order::Second) {
        cuts.extend(task.once(&SEARCHED, |goal| search(task.cycles, task.plain_cuts(), goal)));
    }
    // Two cuts with like groups on like separators might have much the same slices.
    let shape = |at: usize| (cuts[at].0.separator.len(), cuts[at].0.symmetries.len());
    let second = || (1..cuts.len()).find(|&at| shape(at) != shape(0)).unwrap_or(1);
    cuts[if which == Order::First { 0 } else { second() }].clone()
}

fn is_too_wide(cut: &Cut, goal: Goal) -> bool {
    cut.separator.len() > goal.widest_allowed() + 2
}

/// Small separators with the best of a few plain orders, the best first. There are two at least.
fn plain_cuts(cycles: &Cycles, goal: Goal) -> Vec<Cut> {
    let separators =
        separator::cuts(cycles, (cycles.len() * cycles.len() / 3).min(200_000 / cycles.len()), 4);
    if is_too_wide(&separators[0], goal) {
        return separators;
    }
    best_first(cycles, goal, separators.par_iter().map(|cut| goal.reorder(cycles, cut, 0)).collect())
}

fn best_first(cycles: &Cycles, goal: Goal, mut cuts: Vec<Cut>) -> Vec<Cut> {
    cuts.sort_by_cached_key(|cut| goal.score_of(cycles, cut).to_bits());
    cuts
}

/// The same cuts with better orders and with their units, the best first.
fn search(cycles: &Cycles, cuts: Vec<Cut>, goal: Goal) -> Vec<(Cut, usize)> {
    if is_too_wide(&cuts[0], goal) {
        return cuts.into_iter().map(|cut| (cut, 0)).collect();
    }
    let trials = trials(cycles, goal.score_of(cycles, &cuts[0]) / 4.0) / cuts.len();
    let cuts =
        best_first(cycles, goal, cuts.par_iter().map(|cut| goal.rearrange(cycles, cut, trials)).collect());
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

#[cfg(test)]
mod tests {
    use super::super::schedule::Schedule;
    use super::*;
    use crate::board::Graph;

    #[test]
    fn a_cut_of_an_oblong_board_decides_each_edge_of_its_transpose_once() {
        let oblong: Vec<_> = KNOWN.iter().filter(|known| !known.board.is_square()).collect();
        assert!(!oblong.is_empty());
        for known in oblong {
            let problem = Problem { closed: known.problem.contains("closed"), ..Problem::default() };
            assert_eq!(problem.to_string(), known.problem);
            let board = Board { width: known.board.height, height: known.board.width };
            let graph = Graph::of_board(&problem, board);
            let cycles = Cycles::new(&problem, board, &graph, known.tours);
            let cuts = Task { problem: &problem, board, cycles: &cycles, most_edges: None }.known();
            assert!(!cuts.is_empty());
            for (cut, _) in cuts {
                let decided =
                    Schedule::new(&cycles, &cut).decided.iter().flatten().map(Vec::len).sum::<usize>();
                assert_eq!(2 * decided, graph.squares().map(|at| graph.successors[at].len()).sum::<usize>());
            }
        }
    }
}
