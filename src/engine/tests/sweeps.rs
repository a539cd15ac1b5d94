//! The sweeps in little memory, and on counts that outgrow their words.

use super::*;

#[test]
fn slices_give_the_whole_sweep_in_any_memory() {
    let mut most_slices = 0;
    for (piece, board, memory) in [
        ("knight", board(5, 5), 0),
        ("knight", board(6, 5), u64::MAX),
        ("king", board(4, 4), 0),
        ("wazir", board(7, 7), u64::MAX),
    ] {
        let piece = Piece::named(piece).unwrap();
        let last = board.squares() as u64;
        let question = Question::Column {
            board,
            first: 1,
            last,
        };
        let expected = answer(&piece, question, (Method::Frontier, Order::First));
        let (slices, found) = partials(&piece.clone().into(), Job::new(question, Method::Halves), memory);
        most_slices = slices.len().max(most_slices);
        assert_eq!(found, expected, "{piece}");
    }
    assert!(most_slices > 4, "no job was sliced");
}

#[test]
fn a_pass_in_slices_equals_the_whole_pass_in_any_memory() {
    for (board, memory) in [(board(5, 5), 0), (board(6, 6), u64::MAX)] {
        let knight = Problem::default();
        let question = Question::Pass {
            board,
            prime: 32_771,
            y: 32_770,
        };
        let (_, found) = partials(&knight, Job::new(question, Method::Halves), memory);
        assert_eq!(
            found,
            answer_to(&knight, question, (Method::Passes, Order::First))
        );
    }
}

/// Paths that are finished within one half can outweigh all the other terms of their block.
#[test]
fn slices_keep_finished_paths_of_more_than_32_bits() {
    let wazir = Piece::named("wazir").unwrap();
    let board = board(4, 20);
    let question = Question::Column {
        board,
        first: 1,
        last: 60,
    };
    let expected = answer(&wazir, question, (Method::Frontier, Order::First));
    assert!(
        HALVES
            .iter()
            .all(|&way| answer(&wazir, question, way) == expected)
    );
}

#[test]
fn slices_whose_counts_outgrow_their_words_are_exact() {
    let piece = Piece::named("king").unwrap();
    let board = board(3, 40);
    for question in [
        Question::Total { board },
        Question::Column {
            board,
            first: 1,
            last: 120,
        },
    ] {
        let expected = answer(&piece, question, (Method::Frontier, Order::First));
        assert!(counts(&expected).iter().any(|count| count.bits() > 128));
        assert_eq!(answer(&piece, question, HALVES[0]), expected);
    }
}

/// They take only the primes that their length calls for.
#[test]
fn slices_of_short_walks_that_outgrow_their_words_are_exact() {
    let piece = Piece::named("king").unwrap();
    let question = Question::Column {
        board: board(3, 40),
        first: 1,
        last: 55,
    };
    let expected = answer(&piece, question, (Method::Frontier, Order::First));
    assert!(counts(&expected).iter().any(|count| count.bits() > 80));
    assert_eq!(answer(&piece, question, HALVES[0]), expected);
}

#[test]
fn layers_that_do_not_fit_in_memory_lose_no_count() {
    let wazir = Problem::from(Piece::named("wazir").unwrap());
    let question = Question::Column {
        board: board(5, 5),
        first: 1,
        last: 25,
    };
    let expected = answer_to(&wazir, question, (Method::Frontier, Order::First));
    for (method, order) in ANY_MOVES.into_iter().take(3) {
        assert_eq!(
            partials(
                &wazir,
                Job {
                    question,
                    method,
                    order
                },
                0
            )
            .1,
            expected,
            "{method:?}"
        );
    }
}

#[test]
fn layered_counts_past_128_bits_are_exact() {
    let king = Problem::from(Piece::named("king").unwrap());
    let strip = board(3, 40);
    let question = Question::Column {
        board: strip,
        first: 1,
        last: 120,
    };
    assert_eq!(
        answer_to(&king, question, ANY_MOVES[2]),
        answer_to(&king, question, (Method::Frontier, Order::First))
    );
    // A rook's tours of one rank are its permutations.
    let question = Question::Column {
        board: board(60, 1),
        first: 60,
        last: 60,
    };
    let tours = counts(&answer_to(
        &Piece::named("rook").unwrap().into(),
        question,
        ANY_MOVES[0],
    ));
    assert_eq!(tours, [(1..=60_u8).map(BigUint::from).product()]);
}
