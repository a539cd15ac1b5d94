//! Each engine, form and route against the naive counter, with no planner to choose another.

use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;
use proptest::prelude::*;

use super::*;
use crate::board::{Board, Piece};
use crate::naive::{self, KNIGHT, affordable, move_sets, seeded};
use crate::table::{Answer, Quantity, Question};

const SEARCHES: [(Method, Order); 3] =
    [(Method::Prefix, Order::First), (Method::Doubling, Order::First), (Method::Doubling, Order::Second)];

fn partials(piece: &Piece, job: Job) -> (Vec<Partial>, Answer) {
    let (known, stop) = (Knowledge::new(piece), AtomicBool::new(false));
    let split = split(&known, job).unwrap();
    let partials: Vec<_> =
        split.units().iter().map(|unit| split.run(unit.id, &Control::new(&stop)).unwrap()).collect();
    let mut sum = Partial::default();
    partials
        .iter()
        .rev()
        .flat_map(|partial| partial.clone().into_components())
        .for_each(|(index, value)| sum.add(index, value));
    (partials, split.finish(&sum, &known).unwrap())
}

fn answer(piece: &Piece, question: Question, (method, which): (Method, Order)) -> Answer {
    partials(piece, Job { question, method, which }).1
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

#[test]
fn the_two_routes_of_a_row_share_no_partial() {
    let job = |which| Job { question: Question::Row { n: 16 }, method: Method::Doubling, which };
    let [(first, a), (second, b)] =
        [Order::First, Order::Second].map(|which| partials(&Piece::default(), job(which)));
    assert!(
        first.len() > 10
            && first.iter().all(|partial| !second.contains(partial) || *partial == Partial::default())
    );
    assert_eq!(a, b);
}
