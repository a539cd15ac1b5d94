//! What an OEIS entry needs, and the forms in which the OEIS gives its terms.

use crate::harness::Scratch;

#[test]
fn any_row_or_column_has_a_b_file_and_data() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.ok("bfile A186852 --terms 3 --format data"),
        "16, 104, 328\n"
    );
    assert!((240..=261).contains(&scratch.ok("bfile A186852 --format data").len()));
    for line in ["--row 3 --piece zebra", "--column 3 --piece king"] {
        scratch.write("mine.txt", scratch.ok(&format!("bfile {line}")));
        assert!(
            scratch
                .ok(&format!("verify mine.txt {line} --strict"))
                .contains("that is from --")
        );
    }
    assert!(scratch.read("mine.txt").starts_with("1 9\n2 40\n"));
    assert!(
        scratch
            .exits(0, "bfile A186441 --terms 14")
            .1
            .contains("terms 13 to 14 go beyond the 12")
    );
    assert!(
        scratch
            .exits(0, "bfile A186441 --terms 13")
            .1
            .contains("term 13 goes beyond the 12")
    );
    assert!(scratch.ok("pieces").contains("row 3 of the left-handed-knight"));
}

#[test]
fn formulas_are_written_as_people_write_them() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.ok("row 2 --formula"),
        "a(k) = 8*k^2 + 8*k for k >= 1\nG.f.: (16*x)/(1 - x)^3\na(k) = 3*a(k-1) - 3*a(k-2) + a(k-3) for k > 3\n"
    );
    assert!(
        scratch
            .ok("row 1 --piece king --formula")
            .starts_with("a(k) = k^2 for")
    );
    assert!(
        scratch
            .ok("row 2 --piece rook --formula")
            .starts_with("a(k) = 2*k^3 - 2*k^2 for k >= 1\n")
    );
    assert_eq!(scratch.ok("row 2 --polynomial"), "8*k^2 + 8*k + 0 for k >= 1\n");
    scratch.fails(2, "row 3 --piece queen --formula", "no bound on it is proved");
}

#[test]
fn a_sliders_recurrence_gives_values_that_did_not_go_into_it() {
    let scratch = Scratch::new();
    for row in [
        "3 --piece bishop",
        "4 --piece bishop",
        "4 --piece rook",
        "2 --piece queen",
    ] {
        let csv = scratch.ok(&format!("row {row} --max-k 22"));
        let values: Vec<i128> = csv
            .lines()
            .skip(1)
            .map(|line| line.rsplit(',').next().unwrap().parse().unwrap())
            .collect();
        let recurrence = scratch.json(&format!("row {row} --formula"))["recurrence"]
            .as_str()
            .unwrap()
            .replace("- ", "+ -");
        let term = |term: &str| {
            let (factor, back) = term.trim_end_matches(')').split_once("a(k-").unwrap();
            let factor = factor
                .trim_end_matches('*')
                .parse()
                .unwrap_or(if factor == "-" { -1 } else { 1 });
            factor * values[21 - back.parse::<usize>().unwrap()]
        };
        let sum = recurrence["a(k) = ".len()..].split(" for ").next().unwrap();
        assert_eq!(sum.split(" + ").map(term).sum::<i128>(), values[21], "row {row}");
    }
}

#[test]
fn a_siblings_row_is_known_by_its_entry_a_comment_or_an_option() {
    let scratch = Scratch::new();
    let terms = "1 0\n2 0\n3 0\n4 16\n5 60\n";
    for (name, comment, options, origin) in [
        ("b187173.txt", "", "", "the file's name"),
        ("b187173.txt", "# third row of A187172\n", "", "the file's name"),
        (
            "mine.txt",
            "# third row of A187172\n",
            "",
            "a comment about A187172",
        ),
        ("mine.txt", "", "--entry A187172 --row 3", "--row"),
    ] {
        scratch.write(name, format!("{comment}{terms}"));
        let report = scratch.ok(&format!("verify {name} {options} --strict"));
        assert!(
            report.contains(&format!("row 3 of the left-handed-knight; that is from {origin}")),
            "{report}"
        );
    }
}

#[test]
fn the_oeis_own_forms_are_read() {
    let scratch = Scratch::new();
    for text in [
        "%I A186852\n%S A186852 16,104,\n%T A186852 328,664,\n%U A186852 1112\n%N A186852 Walks.\n",
        "A186852 ,16,104,328,664,1112,\n",
    ] {
        scratch.write("terms.txt", text);
        assert!(scratch.ok("verify terms.txt").contains("none of the 5 values"));
        scratch.edit("terms.txt", "664", "665");
        scratch.fails(1, "verify terms.txt", "T(3,4) is 665");
    }
}

#[test]
fn one_wrong_value_is_one_failure_and_no_hint_misleads() {
    let scratch = Scratch::new();
    scratch.write("b186852.txt", "1 16\n2 104\n3 329\n");
    let message = scratch.exits(1, "verify b186852.txt").1;
    assert!(message.contains("329") && !message.contains("more)"), "{message}");
    assert!(!scratch.exits(2, "bfile A186862").1.contains("A186852"));
}
