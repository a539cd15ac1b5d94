//! Each engine, form and order against the naive counter, with no planner to choose another.

use std::cell::RefCell; use std::rc::Rc; use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;
use proptest::prelude::*;

use super::*; use crate::table::{Job, Knowledge, Method, Order, Side}; use crate::graph::NamedGraph;
use crate::board::{Board, Piece, Problem};
use crate::naive::{self, Case, KNIGHT, affordable, cases, move_sets, seeded};
use crate::table::{Answer, Quantity, Question};

const SEARCHES: [(Method, Order); 3] =
    [(Method::Prefix, Order::First), (Method::Doubling, Order::First), (Method::Doubling, Order::Second)];
const HALVES: [(Method, Order); 2] = [(Method::Halves, Order::First), (Method::Halves, Order::Second)];

const LAYERED: [(Method, Order); 3] = [(Method::Memo, Order::First), (Method::Memo, Order::Second), (Method::Sparse, Order::First)];

/// With thresholds so low that small jobs reach the code for large ones.
fn new_engines(problem: &Problem) -> Engines {
let mut engines = Engines::new(problem, Default::default());
let doubling = DoublingModel { most_in_one_list: 2e5, long_root_bytes: 2e5, cluster_seconds: 0.5, first_merge_bytes: 1 << 13, long_list: 1 << 8, ..DoublingModel::CURRENT };
engines.thresholds = Thresholds { doubling, slice_seconds: 1e-4, most_repeated: 5.0, small_layer_bytes: 2e3, least_room: 2e4 };
engines
}

/// The same engines for as long as a test stays with one problem, so that each search is made once.
fn engines(problem: &Problem) -> Rc<Engines> {
thread_local!(static LAST: RefCell<Option<Rc<Engines>>> = RefCell::default());
LAST.with_borrow_mut(|last| {
last.take_if(|engines| engines.problem() != problem);
Rc::clone(last.get_or_insert_with(|| Rc::new(new_engines(problem))))
})
}

fn split(known: &Knowledge, job: Job, memory: u64, saved: Option<&Layout>) -> Result<Box<dyn Split>, Unsupported> { engines(known.problem()).split(job, memory, saved, known) }

/// The units are those of the job's layout, as a journal would give it back.
fn partials(problem: &Problem, job: Job, memory: u64) -> (Vec<Partial>, Answer) {
    let (known, stop) = (Knowledge::new(problem), AtomicBool::new(false));
    let layout = split(&known, job, memory, None).unwrap().layout();
    let split = split(&known, job, memory, Some(&layout)).unwrap();
    assert_eq!(split.layout(), layout);
    let partials: Vec<_> =
        split.units().iter().map(|unit| split.run(unit.id, &Control::new(&stop)).unwrap()).collect();
    let components: Vec<_> =
        partials.iter().rev().flat_map(|partial| partial.clone().into_components()).collect();
    let answer = split.finish(&Partial::of(&components)).unwrap(); (partials, answer)
}

fn answer_to(problem: &Problem, question: Question, (method, order): (Method, Order)) -> Answer {
    partials(problem, Job { question, method, order }, u64::MAX).1
}

fn answer(piece: &Piece, question: Question, way: (Method, Order)) -> Answer {
    answer_to(&piece.clone().into(), question, way)
}

fn counts(answer: &Answer) -> Vec<BigUint> {
    answer.values().into_iter().map(|(_, count)| count).collect()
}

fn problem_of(case: &Case) -> Problem {
    let place = |at: Option<(i32, i32)>| at.map(|(x, y)| format!("{},{}", x + 1, y + 1).parse().unwrap());
    Problem {
        piece: Piece::with_moves(&case.moves).unwrap(),
        map: (!case.holes.is_empty()).then(|| case.drawing().parse().unwrap()),
        wrap: [None, Some(crate::Wrap::X), Some(crate::Wrap::Y), Some(crate::Wrap::Xy)]
            [usize::from(case.wraps[0]) + 2 * usize::from(case.wraps[1])],
        start: place(case.start),
        end: place(case.end),
        closed: case.closed,
        ..Problem::default()
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_engine_equals_the_naive_counter_on_any_problem(case in cases()) {
        let (problem, board, expected) = (problem_of(&case), board(case.size.0, case.size.1), case.walks());
        let expected: Vec<BigUint> = expected.into_iter().map(Into::into).collect();
        let last = expected.len() as u64;
        for way in LAYERED.into_iter().chain([(Method::Sparse, Order::Second)]).filter(|way| way.0 == Method::Memo || problem.is_reversible()) {
            prop_assert_eq!(&counts(&answer_to(&problem, Question::Column { board, first: 1, last }, way)), &expected, "{:?}", way);
            prop_assert_eq!(&counts(&answer_to(&problem, Question::Column { board, first: last, last }, way))[..], &expected[expected.len() - 1..], "{:?}", way);
            let short = last.div_ceil(2);
            prop_assert_eq!(&counts(&answer_to(&problem, Question::Column { board, first: 1, last: short }, way))[..], &expected[..short as usize], "{:?}", way);
            if u128::from(last) == problem.squares(board) {
                prop_assert_eq!(counts(&answer_to(&problem, Question::Total { board }, way)), vec![expected[1..].iter().sum::<BigUint>()], "{:?}", way);
            }
        }
        let bound = problem.instance(board).unwrap().longest_walk();
        prop_assert!(expected.iter().skip(bound).all(|count| *count == BigUint::ZERO), "a walk is longer than {}", bound);
        let searches = [(Method::Prefix, Order::Second)].into_iter().chain(SEARCHES);
        for way in searches.filter(|way| !case.closed || way.0 == Method::Prefix) {
            let cell = |n| counts(&answer_to(&problem, Question::Cell { n, board }, way)).remove(0);
            prop_assert_eq!(&(1..=expected.len() as u64).map(cell).collect::<Vec<_>>(), &expected, "{:?}", way);
        }
        let (last, whole) = (expected.len() as u64, [(Method::Frontier, Order::First), (Method::Passes, Order::Second)]);
        // The smallest boards have no second cut.
        let has_cut = |way: &&(Method, Order)| **way != HALVES[1] || [1, last].into_iter().all(|first| {
            let question = if first == 1 { Question::Total { board } } else { Question::Column { board, first, last } };
            [question, Question::Column { board, first, last }, Question::Pass { board, prime: 65_521, y: 0 }, Question::Pass { board, prime: 65_521, y: 2 }].into_iter()
                .all(|question| split(&Knowledge::new(&problem), Job { question, method: way.0, order: way.1 }, u64::MAX, None).is_ok())
        });
        let is_whole = u128::from(last) == problem.squares(board);
        let sweeps = HALVES.iter().chain(&whole).filter(has_cut).filter(|way| way.0 != Method::Passes || is_whole);
        for &way in sweeps.filter(|_| problem.piece.is_reversible()) {
            let sweep = |question| counts(&answer_to(&problem, question, way));
            prop_assert_eq!(&sweep(Question::Column { board, first: 1, last }), &expected, "{:?}", way);
            if u128::from(last) == problem.squares(board) {
                prop_assert_eq!(&sweep(Question::Column { board, first: last, last })[..], &expected[expected.len() - 1..], "{:?}", way);
                prop_assert_eq!(sweep(Question::Total { board }), vec![expected[1..].iter().sum::<BigUint>()], "{:?}", way);
                for y in [0, 60_001].into_iter().filter(|_| way.0 != Method::Frontier) {
                    let value = expected[1..].iter().fold(BigUint::ZERO, |sum, count| sum * y + count) % 65_521_u32;
                    prop_assert_eq!(sweep(Question::Pass { board, prime: 65_521, y }), vec![value], "{:?} at {}", way, y);
                }
            }
        }
    }
}

#[test]
fn slices_give_the_whole_sweep_in_any_memory() { let mut most_slices = 0;
    for (piece, board, memory) in [
        ("knight", board(5, 5), 0),
        ("knight", board(6, 5), u64::MAX),
        ("king", board(4, 4), 0),
        ("wazir", board(7, 7), u64::MAX),
    ] {
        let (piece, last) = (Piece::named(piece).unwrap(), board.squares() as u64);
        let question = Question::Column { board, first: 1, last };
        let expected = answer(&piece, question, (Method::Frontier, Order::First));
        let (slices, found) = partials(&piece.clone().into(), Job::new(question, Method::Halves), memory);
        most_slices = slices.len().max(most_slices);
        assert_eq!(found, expected, "{piece}");
    } assert!(most_slices > 4, "no job was sliced");
}

#[test]
fn a_pass_in_slices_equals_the_whole_pass_in_any_memory() {
    for (board, memory) in [(board(5, 5), 0), (board(6, 6), u64::MAX)] {
        let (knight, question) = (Problem::default(), Question::Pass { board, prime: 32_771, y: 32_770 });
        let (_, found) = partials(&knight, Job::new(question, Method::Halves), memory);
        assert_eq!(found, answer_to(&knight, question, (Method::Passes, Order::First)));
    }
}

/// Paths that are finished within one half can outweigh all the other terms of their block.
#[test]
fn slices_keep_finished_paths_of_more_than_32_bits() {
    let (wazir, board) = (Piece::named("wazir").unwrap(), board(4, 20));
    let question = Question::Column { board, first: 1, last: 60 };
    let expected = answer(&wazir, question, (Method::Frontier, Order::First));
    assert!(HALVES.iter().all(|&way| answer(&wazir, question, way) == expected));
}

#[test]
fn slices_whose_counts_outgrow_their_words_are_exact() {
    let (piece, board) = (Piece::named("king").unwrap(), board(3, 40));
    for question in [Question::Total { board }, Question::Column { board, first: 1, last: 120 }] {
        let expected = answer(&piece, question, (Method::Frontier, Order::First));
        assert!(counts(&expected).iter().any(|count| count.bits() > 128));
        assert_eq!(answer(&piece, question, HALVES[0]), expected);
    }
}


#[test]
fn the_split_for_clusters_gives_the_same_row() {
    let (knight, question) = (Problem::default(), Question::Row { n: 17 });
    let layout = split(&Knowledge::new(&knight), Job::new(question, Method::Doubling), u64::MAX, None)
        .unwrap()
        .layout();
    assert!(serde_json::to_string(&layout).unwrap().matches("starts").count() > 20);
    let row = answer_to(&knight, question, SEARCHES[1]);
    assert_eq!(row.get(Quantity::Plane { n: 17 }), Some((8 * 2_946_553_003_837_u64).into()));
    let board = board(8, 8);
    assert_eq!(row.get(Quantity::Cell { n: 17, board }), Some(cell(&knight.piece, 17, board, SEARCHES[1])));
}

#[test]
fn units_have_the_same_values_in_a_batch_as_alone() {
    let (known, stop) = (Knowledge::new(&Problem::default()), AtomicBool::new(false));
    for (n, order) in [(17, Order::First), (16, Order::Second)] {
        let job = Job { question: Question::Row { n }, method: Method::Doubling, order };
        let (split, control) = (split(&known, job, u64::MAX, None).unwrap(), Control::new(&stop));
        let mut batches = split.batches(split.units(), Cost { seconds: 1.0, bytes: 1e9 });
        assert_eq!(batches.concat().len(), split.units().len());
        batches.retain(|batch| batch.len() > 1);
        assert!(!batches.is_empty());
        for batch in batches.iter().step_by(3) {
            let alone: Vec<_> = batch.iter().map(|unit| split.run(unit.id, &control).unwrap()).collect();
            assert_eq!(split.run_batch(batch, &control).unwrap(), alone);
        }
    }
}

/// Estimates are scaled by a trial of shorter walks on the same board, so its prediction must hold too.
#[test]
fn squares_out_of_reach_of_a_fixed_end_add_little_to_the_predicted_cost() {
    let known = Knowledge::new(&Problem { start: Some("a1".parse().unwrap()), ..Problem::default() });
    let seconds = |side| {
        let job = Job::new(Question::Cell { n: 14, board: board(side, side) }, Method::Doubling);
        engines(known.problem()).price(job, Means { memory: u64::MAX, trial_seconds: 0.0 }).unwrap().cost.seconds
    };
    assert!(seconds(40) < 2.0 * seconds(27));
}

#[test]
fn each_kernel_gives_the_same_counts_through_the_whole_engine() {
    let (knight, board) = (Piece::default(), board(8, 8));
    let row = answer(&knight, Question::Row { n: 13 }, SEARCHES[0]);
    for widest in 0..3 {
        doubling::WIDEST_KERNEL.set(widest);
        assert_eq!(answer(&knight, Question::Row { n: 13 }, SEARCHES[1]), row);
        assert_eq!(Some(cell(&knight, 13, board, SEARCHES[1])), row.get(Quantity::Cell { n: 13, board }));
    }
}

fn board(width: i32, height: i32) -> Board {
    Board::new(width as u64, height as u64).unwrap()
}

/// The count on the board itself.
fn cell(piece: &Piece, n: usize, board: Board, way: (Method, Order)) -> BigUint {
    answer(piece, Question::Cell { n: n as u64, board }, way).values().remove(0).1
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn searches_on_a_board_equal_the_naive_counter(moves in move_sets(), width in 1..=7, height in 1..=7, square in any::<bool>()) {
        let (piece, height) = (Piece::with_moves(&moves).unwrap(), if square { width } else { height });
        for (n, expected) in (1..).zip(naive::walks(&moves, width, height, affordable(&moves))) {
            for way in SEARCHES {
                prop_assert_eq!(cell(&piece, n, board(width, height), way), expected.into(), "n={} {:?}", n, way);
            }
        }
    }

    #[test]
    fn rows_equal_the_naive_counter(moves in move_sets(), shorter in 0..3_usize, width in 1..=9, height in 1..=9) {
        let (piece, n) = (Piece::with_moves(&moves).unwrap(), affordable(&moves) - shorter);
        let rows = SEARCHES.map(|way| answer(&piece, Question::Row { n: n as u64 }, way));
        let expected = naive::walks(&moves, width, height, n)[n - 1];
        prop_assert_eq!(rows[0].get(Quantity::Cell { n: n as u64, board: board(width, height) }), Some(expected.into()));
        prop_assert!(rows.iter().all(|row| *row == rows[0]));
    }

    #[test]
    fn sweeps_equal_the_naive_counter(one_way in move_sets(), width in 1..=4, height in 1..=4) {
        let mut moves: Vec<_> = one_way.iter().flat_map(|&(x, y)| [(x, y), (-x, -y)]).collect();
        moves.sort_unstable();
        moves.dedup();
        let (piece, board, squares) = (Piece::with_moves(&moves).unwrap(), board(width, height), (width * height) as usize);
        let sweep = |way| answer(&piece, Question::Column { board, first: 1, last: squares as u64 }, way);
        let column = sweep((Method::Frontier, Order::First));
        let listed = naive::walks(&moves, width, height, if squares <= 9 { squares } else { affordable(&moves) });
        for (n, (_, count)) in (1..).zip(column.values()) {
            let expected = listed.get(n - 1).map_or_else(|| cell(&piece, n, board, SEARCHES[1]), |&count| count.into());
            prop_assert_eq!(count, expected, "n={}", n);
        }
        prop_assert_eq!(&sweep((Method::Frontier, Order::Second)), &column);
        prop_assert_eq!(&sweep((Method::Passes, Order::Second)), &column);
    }
}

#[test]
fn boards_of_more_than_64_and_128_squares_equal_the_naive_counter() {
    for (width, height) in [(9, 9), (13, 5), (12, 12), (3, 70)] {
        let expected = naive::walks(&KNIGHT, width, height, 8);
        for (n, way) in [7, 8].into_iter().flat_map(|n| SEARCHES.map(|way| (n, way))) {
            assert_eq!(
                cell(&Piece::default(), n, board(width, height), way),
                expected[n - 1].into(),
                "{width}x{height} {way:?}"
            );
        }
    }
}

#[test]
fn the_two_forms_of_doubling_agree() {
    let knight = Piece::default();
    for n in [14, 15, 16, 17] {
        let row = answer(&knight, Question::Row { n }, SEARCHES[2]);
        for board in [board(8, 8), board(9, 9), board(5, 11)] {
            assert_eq!(
                Some(cell(&knight, n as usize, board, SEARCHES[1])),
                row.get(Quantity::Cell { n, board }),
                "n={n} on {board}"
            );
        }
    }
}

/// The moves in each half, and the orbits in each middle's root.
fn doubling_cut(problem: &Problem, question: Question, memory: u64) -> (String, Vec<u64>) {
    let job = Job::new(question, Method::Doubling);
    let layout = split(&Knowledge::new(problem), job, memory, None).unwrap().layout();
    let division = &serde_json::to_value(layout).unwrap()["doubling"];
    let middles = division["middles"].as_array().unwrap();
    (
        division["moves"].to_string(),
        middles.iter().map(|middle| middle["leading"].as_u64().unwrap()).collect(),
    )
}

#[test]
fn walks_are_cut_at_one_colour_only_where_that_loses_no_symmetry() {
    let wazir = [(0, 1), (1, 0), (0, -1), (-1, 0)];
    let lopsided = [(0, 1), (0, -1), (2, 1), (-2, -1), (3, 0), (-3, 0)];
    let with_ferz = [(0, 1), (0, -1), (1, 1), (-1, -1)];
    for (moves, width, height, cut) in [
        (&KNIGHT[..], 7, 7, "[3,4]"),
        (&KNIGHT, 5, 9, "[3,4]"),
        (&KNIGHT, 13, 11, "[3,4]"),
        (&wazir, 5, 5, "[3,4]"),
        (&lopsided, 6, 4, "[3,4]"),
        (&KNIGHT, 6, 6, "[3,3]"),
        (&KNIGHT, 5, 6, "[3,3]"),
        (&with_ferz, 5, 5, "[3,3]"),
        (&KNIGHT[..5], 5, 5, "[3,3]"),
    ] {
        let (piece, board) = (Piece::with_moves(moves).unwrap(), board(width, height));
        assert_eq!(doubling_cut(&piece.clone().into(), Question::Cell { n: 8, board }, u64::MAX).0, cut);
        let expected = naive::walks(moves, width, height, 8);
        for (n, way) in [2, 4, 6, 8].into_iter().flat_map(|n| SEARCHES.map(|way| (n, way))) {
            assert_eq!(cell(&piece, n, board, way), expected[n - 1].into(), "n={n} on {board}, {way:?}");
        }
    }
}

#[test]
fn the_cut_at_one_colour_has_long_roots_and_gives_way_when_memory_is_short() {
    let (knight, board) = (Problem::default(), board(9, 9));
    let question = Question::Cell { n: 16, board };
    let (moves, roots) = doubling_cut(&knight, question, u64::MAX);
    assert!(moves == "[7,8]" && roots.iter().any(|leading| (5..40).contains(leading)), "{roots:?}");
    assert_eq!(doubling_cut(&knight, question, 40 << 20).0, "[7,7]");
    let [(first, a), (second, b), (_, c)] =
        [(Order::First, u64::MAX), (Order::Second, u64::MAX), (Order::First, 40 << 20)].map(
            |(order, memory)| partials(&knight, Job { question, method: Method::Doubling, order }, memory),
        );
    assert!(first.iter().all(|partial| !second.contains(partial) || *partial == Partial::default()));
    assert_eq!([&a, &b], [&c, &c]);
}

#[test]
fn a_cell_that_is_known_only_by_its_checksum_keeps_its_cut_at_a_move() {
let knight = Problem::default();
let question = Question::Cell { n: 14, board: board(5, 5) };
assert_eq!(doubling_cut(&knight, question, u64::MAX).0, "[6,7]");
let saved = Layout::Checksum { checksum: 0x0daa_b097, model: Box::new(engines(&knight).thresholds.doubling) };
let layout = split(&Knowledge::new(&knight), Job::new(question, Method::Doubling), u64::MAX, Some(&saved)).unwrap().layout();
assert!(serde_json::to_string(&layout).unwrap().contains(r#""moves":[6,6]"#)); }

#[test]
fn the_two_orders_of_a_row_share_no_partial() {
    let job = |order| Job { question: Question::Row { n: 16 }, method: Method::Doubling, order };
    let [(first, a), (second, b)] =
        [Order::First, Order::Second].map(|order| partials(&Problem::default(), job(order), u64::MAX));
    assert!(
        first.len() > 10
            && first.iter().all(|partial| !second.contains(partial) || *partial == Partial::default())
    );
    assert_eq!(a, b);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_engine_equals_the_naive_counter_on_any_graph(case in naive::graphs()) {
        let names = (0..case.vertices).map(|vertex| vertex.to_string()).collect();
        let mut graph = NamedGraph::new(names, case.arcs.iter().copied(), true).unwrap();
        graph.start = case.start.map(|start| start as u16);
        graph.end = case.end.map(|end| end as u16);
        let problem = Problem { closed: case.closed, ..Problem::on_graphs(vec![graph]) };
        let expected: Vec<BigUint> = case.walks().into_iter().map(Into::into).collect();
        let (board, last) = (Board::graph(1), case.vertices as u64);
        for way in SEARCHES.into_iter().chain([(Method::Prefix, Order::Second)]).filter(|way| !case.closed || way.0 == Method::Prefix) {
            let cell = |n| counts(&answer_to(&problem, Question::Cell { n, board }, way)).remove(0);
            prop_assert_eq!(&(1..=last).map(cell).collect::<Vec<_>>(), &expected, "{:?}", way);
        }
        let sweeps = LAYERED.into_iter().chain([HALVES[0], (Method::Frontier, Order::First), (Method::Passes, Order::First)]);
        for way in sweeps.filter(|way| way.0 == Method::Memo || problem.is_reversible()) {
            prop_assert_eq!(&counts(&answer_to(&problem, Question::Column { board, first: 1, last }, way)), &expected, "{:?}", way);
            prop_assert_eq!(&counts(&answer_to(&problem, Question::Column { board, first: last, last }, way))[..], &expected[expected.len() - 1..], "{:?}", way);
        }
        let bound = problem.instance(board).unwrap().longest_walk();
        prop_assert!(expected.iter().skip(bound).all(|count| *count == BigUint::ZERO), "a walk is longer than {}", bound);
    }

    #[test]
    fn the_transfer_equals_the_naive_counter_on_every_length(case in cases(), is_far_corner in any::<bool>()) {
        let case = Case { holes: Vec::new(), wraps: [false, case.wraps[1]], ..case };
        let mut problem = problem_of(&case);
        problem.end = problem.end.map(|end| if is_far_corner { "opposite".parse().unwrap() } else { end });
        for (tours, order) in [(true, Order::First), (true, Order::Second), (false, Order::First), (false, Order::Second)] {
            let question = Question::Strip { board: board(case.size.0, case.size.1), growing: Side::Width, tours };
            let means = Means { memory: u64::MAX, trial_seconds: 0.004 };
            if !engines(&problem).price(Job { question, method: Method::Transfer, order }, means).is_ok_and(|price| !price.is_guess) { continue; }
            let found = counts(&answer_to(&problem, question, (Method::Transfer, order)));
            for (length, found) in (1..).zip(found) {
                let end = case.end.map(|end| if is_far_corner { (length - 1, case.size.1 - 1) } else { end });
                let walks = Case { size: (length, case.size.1), end, ..case.clone() }.walks();
                if walks.len() as i32 == length * case.size.1 {
                    let expected = if tours { walks[walks.len() - 1] } else { walks[1..].iter().sum() };
                    prop_assert_eq!(found, expected.into(), "{} columns, tours {}, {:?}", length, tours, order);
                }
            }
        }
    }
}

#[test]
fn layers_that_do_not_fit_in_memory_lose_no_count() {
    let wazir = Problem::from(Piece::named("wazir").unwrap());
    let question = Question::Column { board: board(5, 5), first: 1, last: 25 };
    let expected = answer_to(&wazir, question, (Method::Frontier, Order::First));
    for (method, order) in LAYERED {
        assert_eq!(partials(&wazir, Job { question, method, order }, 0).1, expected, "{method:?}");
    }
}

#[test]
fn layered_counts_past_128_bits_are_exact() {
    let (king, strip) = (Problem::from(Piece::named("king").unwrap()), board(3, 40));
    let question = Question::Column { board: strip, first: 1, last: 120 };
    assert_eq!(answer_to(&king, question, LAYERED[2]), answer_to(&king, question, (Method::Frontier, Order::First)));
    // A rook's tours of one rank are its permutations.
    let question = Question::Column { board: board(60, 1), first: 60, last: 60 };
    let tours = counts(&answer_to(&Piece::named("rook").unwrap().into(), question, LAYERED[0]));
    assert_eq!(tours, [(1..=60_u8).map(BigUint::from).product()]);
}
