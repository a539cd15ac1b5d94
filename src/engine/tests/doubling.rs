//! Doubling's cuts, units and kernels.

use super::*;

#[test]
fn the_split_for_clusters_gives_the_same_row() {
    let knight = Problem::default();
    let question = Question::Row { n: 17 };
    let layout = split(&knight, Job::new(question, Method::Doubling), u64::MAX).layout();
    assert!(serde_json::to_string(&layout).unwrap().matches("starts").count() > 20);
    let row = answer_to(&knight, question, SEARCHES[1]);
    assert_eq!(
        row.get(Quantity::Plane { n: 17 }),
        Some((8 * 2_946_553_003_837_u64).into())
    );
    let board = board(8, 8);
    assert_eq!(
        row.get(Quantity::Cell { n: 17, board }),
        Some(cell(&knight.piece, 17, board, SEARCHES[1]))
    );
}

#[test]
fn units_have_the_same_values_in_a_batch_as_alone() {
    for (n, order) in [(17, Order::First), (16, Order::Second)] {
        let split = split(
            &Problem::default(),
            by_doubling(Question::Row { n }, order),
            u64::MAX,
        );
        let control = Control::default();
        let mut batches = split.batches(
            split.units(),
            Cost {
                seconds: 1.0,
                bytes: 1e9,
            },
        );
        assert_eq!(batches.concat().len(), split.units().len());
        batches.retain(|batch| batch.len() > 1);
        assert!(!batches.is_empty());
        for batch in batches.iter().step_by(3) {
            let alone: Vec<_> = batch
                .iter()
                .map(|unit| split.run(unit.id, &control).unwrap())
                .collect();
            assert_eq!(split.run_batch(batch, &control).unwrap(), alone);
        }
    }
}

/// Estimates are scaled by a trial of shorter walks on the same board, so its prediction must hold too.
#[test]
fn squares_out_of_reach_of_a_fixed_end_add_little_to_the_predicted_cost() {
    let problem = Problem::default().start("a1".parse().unwrap());
    let seconds = |side| {
        let job = Job::new(
            Question::Cell {
                n: 14,
                board: board(side, side),
            },
            Method::Doubling,
        );
        engines(&problem)
            .quote(job, u64::MAX, Look::FIRST)
            .unwrap()
            .price
            .cost
            .seconds
    };
    assert!(seconds(40) < 2.0 * seconds(27));
}

#[test]
fn each_kernel_gives_the_same_counts_through_the_whole_engine() {
    let knight = Piece::default();
    let board = board(8, 8);
    let row = answer(&knight, Question::Row { n: 13 }, SEARCHES[0]);
    for widest in 0..3 {
        crate::engine::doubling::WIDEST_KERNEL.set(widest);
        assert_eq!(answer(&knight, Question::Row { n: 13 }, SEARCHES[1]), row);
        assert_eq!(
            Some(cell(&knight, 13, board, SEARCHES[1])),
            row.get(Quantity::Cell { n: 13, board })
        );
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
    let layout = split(problem, job, memory).layout();
    let division = &serde_json::to_value(layout).unwrap()["doubling"];
    let middles = division["middles"].as_array().unwrap();
    (
        division["moves"].to_string(),
        middles
            .iter()
            .map(|middle| middle["leading"].as_u64().unwrap())
            .collect(),
    )
}

#[test]
fn even_walks_are_cut_by_stars_where_most_moves_have_an_owner() {
    let wazir = [(0, 1), (1, 0), (0, -1), (-1, 0)];
    let lopsided = [(0, 1), (0, -1), (2, 1), (-2, -1), (3, 0), (-3, 0)];
    let with_ferz = [(0, 1), (0, -1), (1, 1), (-1, -1)];
    for (moves, width, height, cut) in [
        (&KNIGHT[..], 7, 7, "[3,4]"),
        (&KNIGHT, 5, 9, "[3,4]"),
        (&KNIGHT, 13, 11, "[3,4]"),
        (&wazir, 5, 5, "[3,4]"),
        (&lopsided, 6, 4, "[3,4]"),
        (&KNIGHT, 6, 6, "[3,4]"),
        (&KNIGHT, 5, 6, "[3,4]"),
        (&KNIGHT, 3, 3, "[3,4]"),
        (&wazir, 6, 4, "[3,4]"),
        (&with_ferz, 5, 5, "[3,4]"),
        (&wazir, 2, 30, "[3,3]"),
        (&KNIGHT[..5], 5, 5, "[3,3]"),
    ] {
        let piece = Piece::with_moves(moves).unwrap();
        let board = board(width, height);
        assert_eq!(
            doubling_cut(&piece.clone().into(), Question::Cell { n: 8, board }, u64::MAX).0,
            cut
        );
        let expected = naive::walks(moves, width, height, 8);
        for (n, way) in [2, 4, 6, 8]
            .into_iter()
            .flat_map(|n| SEARCHES.map(|way| (n, way)))
        {
            assert_eq!(
                cell(&piece, n, board, way),
                expected[n - 1].into(),
                "n={n} on {board}, {way:?}"
            );
        }
    }
}

#[test]
fn stars_have_long_roots_and_give_way_when_memory_is_short() {
    let knight = Problem::default();
    let board = board(9, 9);
    let question = Question::Cell { n: 16, board };
    let (moves, roots) = doubling_cut(&knight, question, u64::MAX);
    assert!(
        moves == "[7,8]" && roots.iter().any(|leading| (5..40).contains(leading)),
        "{roots:?}"
    );
    assert_eq!(doubling_cut(&knight, question, 40 << 20).0, "[7,7]");
    let in_little_memory = partials(&knight, by_doubling(question, Order::First), 40 << 20).1;
    assert_eq!(answer_of_orders_that_share_no_partial(question), in_little_memory);
}

fn answer_of_orders_that_share_no_partial(question: Question) -> Answer {
    let [(first, answer), (second, again)] = [Order::First, Order::Second]
        .map(|order| partials(&Problem::default(), by_doubling(question, order), u64::MAX));
    let is_own = |partial: &Partial| !second.contains(partial) || *partial == Partial::default();
    assert!(first.len() > 10 && first.iter().all(is_own));
    assert_eq!(answer, again);
    answer
}

#[test]
fn the_two_orders_of_a_row_and_of_stars_without_a_colour_share_no_partial() {
    let board = board(8, 8);
    answer_of_orders_that_share_no_partial(Question::Cell { n: 18, board });
    answer_of_orders_that_share_no_partial(Question::Row { n: 16 });
}

#[test]
fn a_cell_that_is_known_only_by_its_checksum_keeps_its_cut_at_a_move() {
    let knight = Problem::default();
    let question = Question::Cell {
        n: 14,
        board: board(5, 5),
    };
    assert_eq!(doubling_cut(&knight, question, u64::MAX).0, "[6,7]");
    let saved = Layout::Checksum {
        checksum: 0x0daa_b097,
        model: Box::new(engines(&knight).thresholds.doubling),
    };
    let layout = split_as_saved(&knight, Job::new(question, Method::Doubling), u64::MAX, &saved).layout();
    assert!(
        serde_json::to_string(&layout)
            .unwrap()
            .contains(r#""moves":[6,6]"#)
    );
}
