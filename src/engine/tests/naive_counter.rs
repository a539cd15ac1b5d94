//! Every engine against the naive counter, on seeded boards and graphs.

use super::*;
use crate::table::Strip;

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_engine_equals_the_naive_counter_on_any_problem(case in cases()) {
        let problem = problem_of(&case);
        let board = board(case.size.0, case.size.1);
        let expected = case.walks();
        let expected: Vec<BigUint> = expected.into_iter().map(Into::into).collect();
        let last = expected.len() as u64;
        for way in ANY_MOVES {
            prop_assert_eq!(&counts(&answer_to(&problem, Question::Column { board, first: 1, last }, way)), &expected, "{:?}", way);
            prop_assert_eq!(&counts(&answer_to(&problem, Question::Column { board, first: last, last }, way))[..], &expected[expected.len() - 1..], "{:?}", way);
            let short = last.div_ceil(2);
            prop_assert_eq!(&counts(&answer_to(&problem, Question::Column { board, first: 1, last: short }, way))[..], &expected[..short as usize], "{:?}", way);
            if u128::from(last) == problem.squares(board) {
                prop_assert_eq!(counts(&answer_to(&problem, Question::Total { board }, way)), vec![expected[1..].iter().sum::<BigUint>()], "{:?}", way);
            }
        }
        let possible = problem.instance(board).unwrap().possible_lengths();
        prop_assert!((1..).zip(&expected).all(|(n, count)| *count == BigUint::ZERO || possible.contains(n)), "{:?}", possible);
        let searches = [(Method::Prefix, Order::Second)].into_iter().chain(SEARCHES);
        for way in searches.filter(|way| !case.closed || way.0 == Method::Prefix) {
            let cell = |n| counts(&answer_to(&problem, Question::Cell { n, board }, way)).remove(0);
            prop_assert_eq!(&(1..=expected.len() as u64).map(cell).collect::<Vec<_>>(), &expected, "{:?}", way);
        }
        let last = expected.len() as u64;
        let whole = [(Method::Frontier, Order::First), (Method::Passes, Order::Second)];
        // The smallest boards have no second cut.
        let has_cut = |way: &&(Method, Order)| **way != HALVES[1] || [1, last].into_iter().all(|first| {
            let question = if first == 1 { Question::Total { board } } else { Question::Column { board, first, last } };
            [question, Question::Column { board, first, last }, Question::Pass { board, prime: 65_521, y: 0 }, Question::Pass { board, prime: 65_521, y: 2 }].into_iter()
                .all(|question| engines(&problem).split_afresh(Job { question, method: way.0, order: way.1 }, u64::MAX).is_ok())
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

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn searches_on_a_board_equal_the_naive_counter(moves in move_sets(), width in 1..=7, height in 1..=7, square in any::<bool>()) {
        let piece = Piece::with_moves(&moves).unwrap();
        let height = if square { width } else { height };
        for (n, expected) in (1..).zip(naive::walks(&moves, width, height, affordable(&moves))) {
            for way in SEARCHES {
                prop_assert_eq!(cell(&piece, n, board(width, height), way), expected.into(), "n={} {:?}", n, way);
            }
        }
    }

    #[test]
    fn rows_equal_the_naive_counter(moves in move_sets(), shorter in 0..3_usize, width in 1..=9, height in 1..=9) {
        let piece = Piece::with_moves(&moves).unwrap();
        let n = affordable(&moves) - shorter;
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
        let piece = Piece::with_moves(&moves).unwrap();
        let board = board(width, height);
        let squares = (width * height) as usize;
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

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn sums_over_degrees_equal_the_naive_counter(case in naive::graphs()) {
        let case = naive::GraphCase { start: None, end: None, closed: false, ..case };
        let names = (0..case.vertices).map(|vertex| vertex.to_string()).collect();
        let problem = Problem::on_graphs(vec![NamedGraph::new(names, case.arcs.iter().copied(), true).unwrap()]);
        let expected = Vec::from_iter(case.walks().into_iter().take(5).map(BigUint::from));
        let question = Question::Column { board: Board::graph(1), first: 1, last: expected.len() as u64 };
        prop_assert_eq!(counts(&answer_to(&problem, question, (Method::Degrees, Order::First))), expected);
    }

    #[test]
    fn every_engine_equals_the_naive_counter_on_any_graph(case in naive::graphs()) {
        let names = (0..case.vertices).map(|vertex| vertex.to_string()).collect();
        let mut graph = NamedGraph::new(names, case.arcs.iter().copied(), true).unwrap();
        graph.start = case.start;
        graph.end = case.end;
        let problem = Problem { closed: case.closed, ..Problem::on_graphs(vec![graph]) };
        let expected: Vec<BigUint> = case.walks().into_iter().map(Into::into).collect();
        let board = Board::graph(1);
        let last = case.vertices as u64;
        for way in SEARCHES.into_iter().chain([(Method::Prefix, Order::Second)]).filter(|way| !case.closed || way.0 == Method::Prefix) {
            let cell = |n| counts(&answer_to(&problem, Question::Cell { n, board }, way)).remove(0);
            prop_assert_eq!(&(1..=last).map(cell).collect::<Vec<_>>(), &expected, "{:?}", way);
        }
        let two_way = [HALVES[0], (Method::Frontier, Order::First), (Method::Passes, Order::First)];
        for way in ANY_MOVES.into_iter().chain(two_way.into_iter().filter(|_| problem.is_reversible())) {
            let short = last.div_ceil(2);
            prop_assert_eq!(&counts(&answer_to(&problem, Question::Column { board, first: 1, last: short }, way))[..], &expected[..short as usize], "{:?}", way);
            prop_assert_eq!(&counts(&answer_to(&problem, Question::Column { board, first: 1, last }, way)), &expected, "{:?}", way);
            prop_assert_eq!(&counts(&answer_to(&problem, Question::Column { board, first: last, last }, way))[..], &expected[expected.len() - 1..], "{:?}", way);
        }
        let possible = problem.instance(board).unwrap().possible_lengths();
        prop_assert!((1..).zip(&expected).all(|(n, count)| *count == BigUint::ZERO || possible.contains(n)), "{:?}", possible);
    }
}

/// Some drawn pieces are too wide for a quick transfer, so it counts the comparisons that it makes.
#[test]
fn the_transfer_equals_the_naive_counter_on_every_length() {
    let compared = std::cell::Cell::new(0);
    proptest!(seeded(400), |(case in cases(), is_far_corner in any::<bool>())| {
        let case = Case { holes: Vec::new(), wraps: [false, case.wraps[1]], ..case };
        let mut problem = problem_of(&case);
        problem.end = problem.end.map(|end| if is_far_corner { "opposite".parse().unwrap() } else { end });
        for (tours, order) in [(true, Order::First), (true, Order::Second), (false, Order::First), (false, Order::Second)] {
            let question = Question::Strip(Strip { board: board(case.size.0, case.size.1), growing: Side::Width, tours });
            let quote = engines(&problem).quote(Job { question, method: Method::Transfer, order }, u64::MAX, Look::FIRST);
            if !quote.is_ok_and(|quote| !quote.is_guess) { continue; }
            let found = counts(&answer_to(&problem, question, (Method::Transfer, order)));
            for (length, found) in (1..).zip(found) {
                let end = case.end.map(|end| if is_far_corner { (length - 1, case.size.1 - 1) } else { end });
                let walks = Case { size: (length, case.size.1), end, ..case.clone() }.walks();
                if walks.len() as i32 == length * case.size.1 {
                    let expected = if tours { walks[walks.len() - 1] } else { walks[1..].iter().sum() };
                    prop_assert_eq!(found, expected.into(), "{} columns, tours {}, {:?}", length, tours, order);
                    compared.set(compared.get() + 1);
                }
            }
        }
    });
    assert!(
        compared.get() > 500,
        "only {} counts were compared",
        compared.get()
    );
}
