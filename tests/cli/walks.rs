//! Single walks: at random, and a person's own.

use std::collections::HashMap;

use crate::harness::Scratch;

/// Each of the listed walks comes about equally often, by a chi-squared test at five standard deviations.
#[test]
fn random_walks_are_uniform() {
    let scratch = Scratch::new();
    for question in [
        "4 3x4",
        "12 3x4",
        "30 5x6 --closed",
        "30 3x10 --closed --undirected",
        "25 5x5 --start a1 --end e5",
        "6 3x3 --piece king --closed",
    ] {
        let all = scratch.ok(&format!("walks {question} --limit 1000"));
        let mut times: HashMap<&str, f64> = all.lines().map(|walk| (walk, 0.0)).collect();
        let kinds = times.len() as f64;
        for walk in scratch
            .ok(&format!(
                "walks {question} --random --seed 1 --limit {}",
                40 * times.len()
            ))
            .lines()
        {
            *times
                .get_mut(walk)
                .unwrap_or_else(|| panic!("{walk} is not a walk of {question}")) += 1.0;
        }
        let chi_squared: f64 = times.values().map(|times| (times - 40.0).powi(2) / 40.0).sum();
        assert!(
            kinds > 1.0 && chi_squared < kinds + 5.0 * (2.0 * kinds).sqrt(),
            "{question}: {chi_squared} for {kinds} walks"
        );
    }
    let seeded = |seed| scratch.ok(&format!("walks 20 5x5 --random --seed {seed}"));
    assert!(seeded(1) == seeded(1) && seeded(1) != seeded(2));
}

#[test]
fn a_tour_that_the_plain_search_misses_is_found() {
    let scratch = Scratch::new();
    scratch.write("tours", scratch.ok("walks 48 4x12 --limit 2"));
    assert_eq!(
        scratch
            .ok("walks --check tours --board 4x12")
            .matches("an open tour of all 48 squares")
            .count(),
        2
    );
}

#[test]
fn a_tour_is_read_in_every_usual_form() {
    let scratch = Scratch::new();
    let matrix = "1 4 7 10\n12 9 2 5\n3 6 11 8\n";
    for text in [
        matrix,
        "Found a tour:\n[0, 3, 6, 9]\n[11, 8, 1, 4]\n[2, 5, 10, 7]\n",
        "+--+--+\n| 1| 4| 7|10|\n+--+--+\n|12| 9| 2| 5|\n| 3| 6|11| 8|\n",
    ] {
        scratch.write("tour", text);
        assert!(
            scratch
                .ok("walks --check tour")
                .ends_with("valid on 4x3: an open tour of all 12 squares\n"),
            "{text}"
        );
    }
    for text in [
        "a1 b3 c5 d7\n",
        "1. Na1 2. Nb3 3. Nc5 4. Nd7",
        "[(0, 0), (1, 2), (2, 4), (3, 6)]",
        "1 1\n2 3\n3 5\n4 7\n",
        "a1 b3\nc5 d7\n",
    ] {
        scratch.write("walk", text);
        assert_eq!(
            scratch.ok("walks --check walk --svg walk.svg"),
            "line 1: valid on 8x8: a walk of 4 of the 64 squares\n",
            "{text}"
        );
    }
    for (text, options, fault) in [
        (
            "a1 b3 c4 d6\n",
            "",
            "move 2, b3 to c4, is not a move of the knight",
        ),
        ("a1 b3 a1\n", "", "comes back to square 1"),
        ("a1 b3 c5\n", "--closed", "does not close"),
        ("a1 b3 c5\n", "--board 4x4", "c5 is not a square of the 4x4 board"),
        (&matrix.replace("11", "13"), "", "the number 11 is missing"),
    ] {
        scratch.write("walk", text);
        scratch.fails(1, &format!("walks --check walk {options}"), fault);
    }
}

#[test]
fn what_walks_prints_passes_its_check() {
    let scratch = Scratch::new();
    scratch.write(
        "graph",
        "from,to\nNew York,Oslo\nOslo,Bern\nBern,New York\nBern,Rome\n",
    );
    for (n, board, options) in [
        (2, "4x4", ""),
        (36, "6x6", "--closed"),
        (5, "30x2", "--piece rook"),
        (9, "3x3", "--wrap xy"),
        (3, "", "--graph graph"),
    ] {
        let walks = scratch.ok(&format!("walks {n} {board} {options} --random --seed 2"));
        scratch.write("walks", &walks);
        let board = if board.is_empty() {
            String::new()
        } else {
            format!("--board {board}")
        };
        assert_eq!(
            scratch
                .ok(&format!("walks --check walks {board} {options}"))
                .matches(": valid")
                .count(),
            10,
            "{walks}"
        );
    }
}

#[test]
fn a_long_tour_has_discs_only_at_its_ends_and_a_wrapping_move_leaves_the_board() {
    let scratch = Scratch::new();
    scratch.ok("walks 64 8x8 --limit 1 --svg tour.svg");
    assert_eq!(scratch.read("tour.svg").matches("<circle").count(), 2);
    scratch.write("walk", "a1 h1\n");
    scratch.ok("walks --check walk --piece wazir --wrap x --svg walk.svg");
    assert_eq!(scratch.read("walk.svg").matches("<polyline").count(), 2);
}

#[test]
fn an_estimate_of_tours_is_within_its_error() {
    let found = Scratch::new().json("estimate 49 7x7 --samples 100000");
    let [estimate, error] = ["estimate", "standard_error"].map(|field| found[field].as_f64().unwrap());
    assert!(
        (estimate - 165_575_218_320.0).abs() < 4.0 * error && error < estimate / 10.0,
        "{found}"
    );
}

#[test]
fn a_matrix_may_be_numpys_or_have_a_stray_blank_line() {
    let scratch = Scratch::new();
    for matrix in [
        "[[ 1.  4.  7. 10.]\n [12.  9.  2.  5.]\n [ 3.  6. 11.  8.]]\n",
        "1.0e+00 4.0e+00 7.0e+00 1.0e+01\n1.2e+01 9.0e+00 2.0e+00 5.0e+00\n3.0e+00 6.0e+00 1.1e+01 8.0e+00\n",
        "1,4,7,10\n\n12,9,2,5\n3,6,11,8\n",
    ] {
        scratch.write("tour", matrix);
        assert!(
            scratch
                .ok("walks --check tour")
                .contains("an open tour of all 12 squares")
        );
    }
}
