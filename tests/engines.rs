//! The library against the naive counter, and its engines against each other where that is too slow.

#[path = "support/naive.rs"]
mod naive;

use chesswalk::{BigInt, BigUint, Board, Counter, Engine, Piece, Problem, ResultsFolder, Wrap};
use naive::{KNIGHT, Step, affordable, cases, move_sets, seeded};
use proptest::prelude::*;

fn board(width: i32, height: i32) -> Board {
    Board::new(width as u64, height as u64).unwrap()
}

fn counter(piece: &Piece, engine: Engine) -> Counter {
    Counter::new(piece.clone()).engine(engine).threads(2)
}

fn knight(engine: Engine) -> Counter {
    counter(&Piece::default(), engine)
}

fn big(counts: &[u64]) -> Vec<BigUint> {
    counts.iter().map(|&count| count.into()).collect()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn planned_graphs_equal_the_naive_counter_twice(case in naive::graphs()) {
        let names = (0..case.vertices).map(|vertex| vertex.to_string()).collect();
        let mut graph = chesswalk::NamedGraph::new(names, case.arcs.iter().copied(), true).unwrap();
        graph = case.start.into_iter().fold(graph, |graph, at| graph.start(&at.to_string()).unwrap());
        graph = case.end.into_iter().fold(graph, |graph, at| graph.end(&at.to_string()).unwrap());
        let problem = Problem::on_graphs(vec![graph]);
        let counter = Counter::of(if case.closed { problem.closed() } else { problem }).double_check(true);
        let expected = case.walks();
        prop_assert_eq!(counter.column(Board::graph(1), None).unwrap(), big(&expected));
        prop_assert_eq!(counter.total(Board::graph(1)).unwrap(), expected[1..].iter().sum::<u64>().into());
    }

    #[test]
    fn planned_columns_equal_the_naive_counter(moves in move_sets(), width in 1..=7, height in 1..=7) {
        let expected = naive::walks(&moves, width, height, affordable(&moves).min((width * height) as usize));
        let counter = counter(&Piece::with_moves(&moves).unwrap(), Engine::Auto);
        prop_assert_eq!(counter.column(board(width, height), Some(expected.len() as u64)).unwrap(), big(&expected));
    }

    #[test]
    fn planned_problems_equal_the_naive_counter(case in cases()) {
        let place = |(x, y): Step| format!("{},{}", x + 1, y + 1).parse().unwrap();
        let mut problem = Problem::from(Piece::with_moves(&case.moves).unwrap()).map(case.drawing().parse().unwrap());
        problem = match case.wraps {
            [false, false] => problem,
            [x, y] => problem.wrap(if x && y { Wrap::Xy } else if x { Wrap::X } else { Wrap::Y }),
        };
        problem = case.start.into_iter().fold(problem, |problem, at| problem.start(place(at)));
        problem = case.end.into_iter().fold(problem, |problem, at| problem.end(place(at)));
        let counter = Counter::of(if case.closed { problem.closed() } else { problem });
        let expected = case.walks();
        prop_assert_eq!(counter.column(board(case.size.0, case.size.1), Some(expected.len() as u64)).unwrap(), big(&expected));
    }

    #[test]
    fn the_quadratic_holds_from_its_first_k(moves in move_sets(), n in 2..=4_usize) {
        let piece = Piece::with_moves(&moves).unwrap();
        let margin = if piece == Piece::default() { 2 } else { 0 };
        let ([a, b, c], from_k) = counter(&piece, Engine::Auto).row(n as u64).unwrap().quadratic();
        for k in from_k as i32..from_k as i32 + 4 {
            prop_assert_eq!((&a * k + &b) * k + &c, BigInt::from(naive::walks(&moves, k + margin, k + margin, n)[n - 1]));
        }
    }

    #[test]
    fn the_knight_equals_the_naive_counter_on_rectangles(width in 1..=8, height in 1..=6, n in 1..=7_usize) {
        for engine in [Engine::Prefix, Engine::Doubling] {
            let found = knight(engine).count(n as u64, board(width, height)).unwrap();
            prop_assert_eq!(found, naive::walks(&KNIGHT, width, height, n)[n - 1].into());
        }
    }
}

#[test]
fn sliding_pieces_equal_the_naive_counter() {
    let straight = [(1, 0), (-1, 0), (0, 1), (0, -1)];
    let diagonal = [(1, 1), (-1, 1), (1, -1), (-1, -1)];
    for (name, directions) in [
        ("rook", straight.to_vec()),
        ("bishop", diagonal.to_vec()),
        ("queen", [straight, diagonal].concat()),
    ] {
        let moves: Vec<Step> = (1..5)
            .flat_map(|far| directions.iter().map(move |(x, y)| (x * far, y * far)))
            .collect();
        for (width, height) in [(3, 3), (5, 2), (4, 3)] {
            for engine in [Engine::Prefix, Engine::Doubling, Engine::Frontier] {
                let found = counter(&Piece::named(name).unwrap(), engine)
                    .column(board(width, height), Some(6))
                    .unwrap();
                assert_eq!(
                    found,
                    big(&naive::walks(&moves, width, height, 6)),
                    "{name} {width}x{height} {engine:?}"
                );
            }
        }
    }
}

/// A rook's walks along one rank are permutations. With 99 moves a square, this also goes past the
/// 64 that the searches handle at a time.
#[test]
fn a_rook_on_one_rank_counts_permutations() {
    for engine in [Engine::Prefix, Engine::Doubling] {
        let found = counter(&Piece::named("rook").unwrap(), engine)
            .count(5, board(100, 1))
            .unwrap();
        assert_eq!(found, (96..=100_u64).product::<u64>().into());
    }
}

#[test]
fn doubling_equals_prefix_on_every_row_to_14() {
    for n in 1..=14 {
        assert_eq!(
            knight(Engine::Doubling).row(n).unwrap(),
            knight(Engine::Prefix).row(n).unwrap(),
            "row {n}"
        );
    }
}

#[test]
fn long_half_walks_agree_with_the_sweep() {
    let wazir = Piece::named("wazir").unwrap();
    let size = board(9, 9);
    let column = counter(&wazir, Engine::Frontier).column(size, Some(29)).unwrap();
    assert_eq!(
        counter(&wazir, Engine::Doubling).row(29).unwrap().on(size),
        column[28]
    );
}

#[test]
fn the_longest_leaps_count_correctly() {
    let moves = [(16, 0), (-16, 1), (0, -1), (-15, -16), (3, 16)];
    let piece = Piece::with_moves(&moves).unwrap();
    for engine in [Engine::Prefix, Engine::Doubling] {
        let found = counter(&piece, engine).row(7).unwrap().on(board(40, 37));
        assert_eq!(found, naive::walks(&moves, 40, 37, 7)[6].into(), "{engine:?}");
    }
}

#[test]
fn passes_give_the_same_6x6_column_as_the_exact_sweep() {
    let exact = knight(Engine::Frontier).column(board(6, 6), None).unwrap();
    assert_eq!(knight(Engine::Passes).column(board(6, 6), None).unwrap(), exact);
    assert_eq!(
        knight(Engine::Doubling).column(board(6, 6), Some(19)).unwrap(),
        exact[..19]
    );
}

#[test]
fn counts_past_128_bits_are_exact() {
    let exact = knight(Engine::Frontier).count(240, board(3, 80)).unwrap();
    assert!(exact.bits() > 128);
    assert_eq!(knight(Engine::Passes).count(240, board(3, 80)).unwrap(), exact);
}

#[test]
fn the_library_reads_a_results_folder() {
    let folder = ResultsFolder::open(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/release-1.0.0/finished"
    ))
    .unwrap();
    assert_eq!(folder.problem(), &Problem::default());
    assert_eq!(folder.count(4, board(6, 6)), Some(2576_u32.into()));
    assert_eq!(folder.total(board(5, 5)), Some(38_010_672_u32.into()));
    assert_eq!(folder.row(3).unwrap().plane(), 56_u8.into());
    assert_eq!(folder.count(30, board(6, 6)), None);
}
