//! What "confirmed" means, and what a b-file from a folder holds.

use crate::harness::{Scratch, forge, seal};

#[test]
fn a_bfile_has_every_term_that_the_folder_has_without_a_gap() {
    let scratch = Scratch::new();
    scratch.ok("run --antidiagonals 5 --out results");
    scratch.ok("run --rows 1..3 --max-k 5 --out results");
    // Antidiagonal 6 begins with the rows 1 to 3, which are known for every k.
    let terms = scratch.ok("bfile A186851 --from results");
    assert!(terms.lines().count() >= 18, "{terms}");
    assert_eq!(
        terms,
        scratch.ok(&format!("bfile A186851 --terms {}", terms.lines().count()))
    );
}

#[test]
fn a_published_value_confirms_a_single_count() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 1..15 --out results");
    assert_eq!(
        scratch.warnings("bfile A186851 --from results --terms 99 --double-check"),
        ""
    );
    assert!(
        scratch
            .warnings("bfile A186851 --from results")
            .contains("not confirmed")
    );
    scratch.ok("run --tours 5x5 --engine memo --out results");
    assert!(
        scratch
            .read("results/provenance.csv")
            .contains("equal to the published A165134")
    );
}

#[test]
fn provenance_names_the_confirming_job_and_how_far_its_code_is() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 6 --engine doubling --double-check --out results");
    scratch.ok("run --rows 16 --double-check --out results");
    let provenance = scratch.read("results/provenance.csv");
    assert!(
        provenance.contains("double-checked by prefix, other code: row 6"),
        "{provenance}"
    );
    assert!(
        provenance.contains("doubling (second order), the same code in another order: row 16"),
        "{provenance}"
    );
}

#[test]
fn two_counts_with_one_layout_confirm_nothing() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 16 --double-check --out results");
    scratch.ok("row 16 --from results --double-check");
    let ledger = scratch.read("results/ledger.txt");
    let layouts: Vec<&str> = ledger
        .split("\"layout\":")
        .skip(1)
        .filter_map(|rest| rest.split(',').next())
        .collect();
    forge(&scratch, "results", layouts[1], layouts[0]);
    scratch.fails(1, "row 16 --from results --double-check", "no second count");
}

#[test]
fn the_halves_of_release_1_1_are_counted_again_to_confirm_them() {
    let scratch = Scratch::new();
    scratch.ok("run --totals 5x6 --engine halves --out results");
    let ledger = scratch.read("results/ledger.txt");
    let [selection, finding] = ledger.lines().collect::<Vec<_>>()[..] else {
        panic!("{ledger}")
    };
    let mut line: serde_json::Value = serde_json::from_str(&finding[9..]).unwrap();
    line["finding"].as_object_mut().unwrap().remove("layout");
    line["finding"]["version"] = "1.1.0".into();
    let first = seal(crate::harness::KNIGHT_CONTEXT, &line.to_string());
    line["finding"]["job"]["order"] = "second".into();
    let second = seal(crate::harness::KNIGHT_CONTEXT, &line.to_string());
    scratch.write("results/ledger.txt", format!("{selection}\n{first}\n{second}\n"));
    let asked = "column 5x6 --total --from results --double-check";
    scratch.fails(1, asked, "no second count");
    scratch.ok("run --resume --double-check --out results");
    scratch.ok(asked);
}

#[test]
fn an_odd_count_of_walks_and_their_reverses_is_not_halved() {
    let scratch = Scratch::new();
    scratch.ok("run --tours 3x4 --undirected --engine memo --out results");
    forge(&scratch, "results", "\"16\"", "\"17\"");
    scratch.fails(1, "tours 3x4 --undirected --from results", "make an even number");
}
