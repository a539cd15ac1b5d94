//! `verify` must be able to fail.

use crate::harness::{Scratch, forge};

#[test]
fn a_good_folder_passes_and_the_two_kinds_of_recurrence_are_reported_apart() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 1..9 --columns 1..3 --out results");
    let report = scratch.ok("verify results --budget 2s");
    for line in [
        "true by construction",
        "on four finite boards, and gives the row from there on (rows 1 to 9)",
        "check: none of the",
    ] {
        assert!(report.contains(line), "{report}");
    }
}

#[test]
fn the_report_names_what_nothing_covered() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 13 --out results");
    assert!(
        scratch
            .ok("verify results --budget 0")
            .contains("check: 29 of the 31 values: T(13,2..30)")
    );
}

#[test]
fn a_changed_digit_in_any_field_fails_and_names_the_place() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 3 --max-k 3 --totals 2 --engine auto --out results");
    for file in [
        "table.csv",
        "polynomials.csv",
        "boxes.csv",
        "totals.csv",
        "provenance.csv",
        "ledger.txt",
    ] {
        let name = format!("results/{file}");
        let clean = scratch.read(&name).into_bytes();
        let digits = (0..clean.len()).filter(|&at| clean[at].is_ascii_digit());
        for at in digits.step_by(if file == "ledger.txt" { 9 } else { 1 }).take(60) {
            let mut changed = clean.clone();
            changed[at] = b'0' + (changed[at] - b'0' + 1) % 10;
            scratch.write(&name, changed);
            scratch.fails(1, "verify results --budget 0", file);
        }
        scratch.write(&name, clean);
    }
    scratch.edit("results/table.csv", "3,2,104", "3,2,105");
    scratch.fails(
        1,
        "verify results",
        "table.csv: line 3: T(3,2) has count '105', but the ledger has 104",
    );
    scratch.edit("results/table.csv", "3,2,105\n", "");
    scratch.fails(1, "verify results", "T(3,2) is missing");
}

#[test]
fn a_wrong_count_that_was_saved_intact_is_caught_by_counting() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 10 --out results");
    // Only walks in a straight line have this box, and no published value tells it from its transpose.
    forge(&scratch, "results", "[10,19,\"", "[11,19,\"1\"],[9,19,\"");
    scratch.ok("run --rows 10 --out results");
    let (report, _) = scratch.exits(1, "verify results");
    let failed = |check: &str| {
        report
            .lines()
            .any(|line| line.starts_with("FAILED") && line.contains(check))
    };
    assert!(
        failed("four finite boards") && failed("counted again") && !failed("between the stored values"),
        "{report}"
    );
}

#[test]
fn the_recurrence_alone_catches_a_wrong_value_in_a_file() {
    let scratch = Scratch::new();
    scratch.write("row.csv", "n,k,count\n40,80,1\n40,81,4\n40,82,9\n40,83,17\n");
    scratch.fails(
        1,
        "verify row.csv",
        "line 5: T(40,83) is 17, but the three values before it give 16",
    );
}

#[test]
fn a_file_in_which_nothing_can_be_checked_does_not_pass() {
    let scratch = Scratch::new();
    scratch.write("far.csv", "n,k,count\n40,20,12345\n");
    scratch.fails(1, "verify far.csv", "nothing could be checked");
}

#[test]
fn every_file_that_chesswalk_writes_can_be_verified_alone() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 1..5 --totals 3 --piece king --out results");
    scratch.write("rectangle.csv", scratch.ok("column --board 3x5"));
    for (file, right, wrong) in [
        ("results/table.csv", "\n5,9,", "\n5,9,1"),
        ("results/polynomials.csv", "\n5,", "\n5,1"),
        ("results/boxes.csv", "\n5,3,3,", "\n5,3,3,1"),
        ("results/totals.csv", "\n3,", "\n3,1"),
        ("rectangle.csv", "\n9,3,5,", "\n9,3,5,1"),
    ] {
        assert!(
            scratch
                .ok(&format!("verify {file}"))
                .contains("check: none of the"),
            "{file}"
        );
        scratch.edit(file, right, wrong);
        scratch.fails(1, &format!("verify {file}"), ", but ");
    }
}

#[test]
fn invented_values_that_fit_the_recurrence_are_not_verified() {
    let scratch = Scratch::new();
    scratch.write("row.csv", "n,k,count\n40,80,1\n40,81,4\n40,82,9\n40,83,16\n");
    scratch.fails(1, "verify row.csv", "nothing could be checked independently");

    scratch.edit("row.csv", "40,80", "1,1,9\n40,80");
    assert!(
        scratch
            .ok("verify row.csv")
            .ends_with("\npartly checked: 1 of the 5 values independently, for the knight\n")
    );
    scratch.fails(1, "verify row.csv --strict", "only partly checked");
}

#[test]
fn a_spare_prime_is_not_a_second_count() {
    let scratch = Scratch::new();
    scratch.ok("run --totals 4 --piece king --engine passes --out results");
    scratch.fails(
        1,
        "verify results --budget 0",
        "nothing could be checked independently",
    );
    scratch.ok("run --totals 4 --double-check --out results");
    scratch.ok("verify results --budget 0 --strict");
}

#[test]
fn a_folder_meets_double_check_only_with_second_counts() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 3 --piece zebra --out results");
    scratch.fails(
        1,
        "bfile --row 3 --from results --double-check",
        "no second count of T(3,4)",
    );
    scratch.ok("run --rows 3 --double-check --out results");
    scratch.ok("bfile --row 3 --from results --double-check");
}

#[test]
fn spot_checks_catch_a_wrong_column_but_are_nowhere_a_second_count() {
    let scratch = Scratch::new();
    scratch.ok("run --totals 3 --out results");
    scratch.ok("run --columns 3 --spot-checks 2 --out results");
    assert_eq!(
        scratch
            .read("results/provenance.csv")
            .matches(",agrees with the column")
            .count(),
        2
    );
    scratch.fails(1, "verify results --budget 0 --strict", "partly checked");
    scratch.fails(
        1,
        "count 20 3 --from results --double-check",
        "no second count of T(20,3)",
    );
    for format in ["bfile", "data"] {
        assert!(
            scratch
                .warnings(&format!("bfile --column 3 --from results --format {format}"))
                .contains("not confirmed: 13 terms (12 to 24)")
        );
    }
    scratch.ok("run --columns 3 --double-check --out results");
    scratch.ok("verify results --budget 0 --strict");
    assert_eq!(
        scratch.warnings("bfile --column 3 --from results --double-check"),
        ""
    );
    scratch.write("column.csv", scratch.ok("column 3"));
    assert!(
        scratch
            .ok("verify column.csv --budget 0 --spot-check")
            .contains("ok         24 values: a new pass")
    );
    // A difference of one power of y is not zero at any point that is drawn.
    let count: u64 = scratch.ok("count 20 3").trim().parse().unwrap();
    scratch.edit(
        "column.csv",
        &format!("20,3,{count}"),
        &format!("20,3,{}", count + 8),
    );
    scratch.ok("verify column.csv --budget 0");
    scratch.fails(
        1,
        "verify column.csv --budget 0 --spot-check",
        "but the column gives",
    );
}

#[test]
fn a_file_is_counted_again_by_two_routes() {
    let scratch = Scratch::new();
    scratch.write("row.csv", scratch.ok("row 15"));
    assert!(
        scratch
            .ok("verify row.csv --strict")
            .contains("by two routes (doubling, doubling (second order)")
    );
}

#[test]
fn a_true_count_that_ends_in_zeros_is_not_taken_for_rounded() {
    let scratch = Scratch::new();
    scratch.write("row.csv", "n,k,count\n1,1,9\n19,78,4911435175695130000\n");
    assert!(scratch.ok("verify row.csv --budget 0").contains("partly checked"));
}

#[test]
fn published_terms_are_not_announced_as_new() {
    assert!(
        !Scratch::new()
            .exits(0, "bfile A169696 --terms 40")
            .1
            .contains("beyond")
    );
}
