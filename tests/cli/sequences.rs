//! Families of boards and graphs, comparisons with known terms, and recurrences.

use crate::harness::Scratch;

const CYCLES_4XN: &str = "sequence tours --boards 4xn --piece wazir --closed --undirected";

#[test]
fn each_kind_of_family_gives_the_counts_of_its_boards() {
    let scratch = Scratch::new();
    for (line, single, boards) in [
        (
            "tours --boards 3x2n+1 --first 3 --terms 3",
            "tours",
            &["3x7", "3x9", "3x11"][..],
        ),
        (
            "total --boards nxn --terms 4",
            "column --total",
            &["1x1", "2x2", "3x3", "4x4"],
        ),
        (
            "3 --boards mxn --first 7 --terms 4",
            "count 3",
            &["1x4", "2x3", "3x2", "4x1"],
        ),
        (
            "total --boards nx3 --first 9 --terms 2",
            "column --total",
            &["9x3", "10x3"],
        ),
    ] {
        for options in [
            "",
            "--piece king --start a1 --end opposite",
            "--piece wazir --wrap y --closed",
        ] {
            let expected: Vec<_> = boards
                .iter()
                .map(|board| {
                    scratch
                        .ok(&format!("{single} {board} {options} --engine frontier"))
                        .trim()
                        .to_owned()
                })
                .collect();
            assert_eq!(
                scratch
                    .ok(&format!("sequence {line} {options} --format data"))
                    .trim(),
                expected.join(", "),
                "{line} {options}"
            );
        }
    }
    scratch.write("complete.g6", "Bw\nC~\nD~{\n");
    assert_eq!(
        scratch.ok("sequence tours --graphs complete.g6 --closed --undirected --first 3"),
        "3 1\n4 3\n5 12\n"
    );
    scratch.fails(2, "sequence tours --boards 3x4", "a family has an n in it");
    scratch.fails(
        2,
        "sequence tours --boards 3xn --start a5",
        "start later with --first",
    );
}

#[test]
fn a_board_too_long_to_list_has_its_tours() {
    let scratch = Scratch::new();
    // A ladder of n rungs has n^2 - n + 2 undirected tours.
    assert_eq!(
        scratch.ok("tours 2x5000 --piece wazir --undirected --double-check"),
        "24995002\n"
    );
    scratch.fails(
        2,
        "tours 3x1861 --piece one-way-king-a",
        "3x1861 has 5583 squares",
    );
}

#[test]
fn known_terms_are_read_in_every_usual_form() {
    let scratch = Scratch::new();
    for known in [
        "1 0\n2 1\n3 2\n4 6\n",
        "%I A006864\n%S A006864 0,1,2,\n%T A006864 6\n",
        "0\n1\n2\n6\n",
        "[0, 1, 2, 6]",
        "0, 1, 2, 6, ...\n",
        "n,a(n)\r\n1,0\r\n2,1\r\n3,2\r\n4,6\r\n",
    ] {
        scratch.write("known", known);
        assert_eq!(
            scratch.warnings(&format!("{CYCLES_4XN} --terms 6 --compare known")),
            "agreement on 4 terms, n = 1 to 4; new: n = 5 to 6\n",
            "{known}"
        );
    }
    for (known, cause) in [
        ("0, 1, 2, 7", "a(4) is 6 here, and 7 in the file"),
        ("1, 2, 6, 14", "a shift: a(n) here is the file's a(n-1)"),
        ("0, 2, 4, 12", "a factor of 2"),
    ] {
        scratch.write("known", known);
        scratch.fails(1, &format!("{CYCLES_4XN} --compare known"), cause);
    }
}

#[test]
fn recurrences_are_proved_only_where_the_states_bound_them() {
    let scratch = Scratch::new();
    let cycles = scratch.json(&format!("{CYCLES_4XN} --recurrence"));
    assert_eq!(cycles["coefficients"], serde_json::json!(["2", "2", "-2", "1"]));
    assert_eq!(
        (&cycles["first"], &cycles["generating_function"]),
        (&5.into(), &"x^2/(1 - 2*x - 2*x^2 + 2*x^3 - x^4)".into())
    );
    for (entry, order) in [
        ("A070030", 21),
        ("A006864", 4),
        ("A339761", 16),
        ("A339196", 3),
        ("A288527", 9),
    ] {
        let found = scratch.json(&format!("sequence {entry} --recurrence"));
        assert_eq!(
            (&found["order"], &found["proved"]),
            (&order.into(), &true.into()),
            "{entry}"
        );
    }
    assert!(
        scratch
            .ok("sequence 5 --boards 4xn --recurrence")
            .starts_with("a(n) = 2*a(n-1) - a(n-2) for n > 9.")
    );
    assert!(
        scratch
            .ok("sequence 2 --boards nxn --piece rook --terms 12 --recurrence")
            .ends_with("# Order 4, fitted, with 4 terms to spare.\n")
    );
    scratch.fails(
        1,
        "sequence tours --boards 1xn --piece rook --terms 12 --recurrence",
        "no linear recurrence",
    );
}

#[test]
fn a_sequence_in_a_folder_resumes_shards_and_shows() {
    let scratch = Scratch::new();
    let line = "sequence total --boards 2xn --piece king --undirected --terms 20 --double-check";
    for shard in 0..2 {
        scratch.ok(&format!("{line} --shard {shard}/2 --out s{shard}"));
    }
    scratch.ok("merge --out results s0 s1");
    let before = scratch.read("results/ledger.txt");
    assert_eq!(scratch.ok(&format!("{line} --out results")), scratch.ok(line));
    assert_eq!(scratch.read("results/ledger.txt"), before);
    assert!(scratch.ok("status results").contains("holds 20 totals"));
    assert!(
        scratch
            .ok("table results --format csv")
            .contains("width,height,total\n2,1,1\n2,3,235\n")
    );
    scratch.ok("verify results --strict");
    scratch.ok("plot results --out totals.svg");
    assert!(scratch.read("totals.svg").contains("log10 of the total"));
}

#[test]
fn a_bfile_ends_before_its_lines_are_too_long_for_the_oeis() {
    let scratch = Scratch::new();
    let (terms, note) = scratch.exits(0, "sequence tours --boards 3xn");
    assert!((995..=1000).contains(&terms.lines().last().unwrap().len()) && note.contains("--terms goes on"));
    assert!(
        scratch
            .ok("sequence tours --boards 3xn --terms 2500")
            .lines()
            .last()
            .unwrap()
            .len()
            > 1000
    );
}
