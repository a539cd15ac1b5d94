//! The sweeps in little memory, and on counts that outgrow their words.

use super::*;

fn column(board: Board, last: u64) -> Question {
    Question::Column {
        board,
        first: 1,
        last,
    }
}

/// Compares an engine with the exact sweep. It gives the number of its units, and the bits of the largest count.
fn compare(piece: &str, question: Question, (method, order): (Method, Order), memory: u64) -> (usize, u64) {
    let problem = Piece::named(piece).unwrap().into();
    let job = Job {
        question,
        method,
        order,
    };
    let (units, found) = partials(&problem, job, memory);
    let expected = answer_to(&problem, question, (Method::Frontier, Order::First));
    assert_eq!(found, expected, "{piece}: {job}");
    (units.len(), counts(&found).iter().max().unwrap().bits())
}

#[test]
fn slices_give_the_whole_sweep_in_any_memory() {
    let slices = [
        compare("knight", column(board(5, 5), 25), HALVES[0], 0),
        compare("knight", column(board(6, 5), 30), HALVES[0], u64::MAX),
        compare("king", column(board(4, 4), 16), HALVES[0], 0),
        compare("wazir", column(board(7, 7), 49), HALVES[0], u64::MAX),
    ];
    assert!(slices.iter().any(|&(units, _)| units > 4), "no job was sliced");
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
    for way in HALVES {
        assert!(compare("wazir", column(board(4, 20), 60), way, u64::MAX).1 > 32);
    }
}

/// Short walks take only the primes that their length calls for.
#[test]
fn slices_whose_counts_outgrow_their_words_are_exact() {
    let board = board(3, 40);
    for (question, bits) in [
        (Question::Total { board }, 128),
        (column(board, 120), 128),
        (column(board, 55), 80),
    ] {
        assert!(compare("king", question, HALVES[0], u64::MAX).1 > bits);
    }
}

#[test]
fn layers_that_do_not_fit_in_memory_lose_no_count() {
    for way in ANY_MOVES.into_iter().take(3) {
        compare("wazir", column(board(5, 5), 25), way, 0);
    }
}

#[test]
fn layered_counts_past_128_bits_are_exact() {
    assert!(compare("king", column(board(3, 40), 120), ANY_MOVES[2], u64::MAX).1 > 128);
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
