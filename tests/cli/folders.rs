//! Results folders: filling, extending, double-checking and showing them.

use crate::harness::{Scratch, forge};

#[test]
fn a_second_run_skips_what_is_done_and_a_wider_one_extends() {
    let scratch = Scratch::new();
    assert!(
        scratch
            .ok("run --rows 1..6 --out results")
            .starts_with("6 jobs done")
    );
    assert!(
        scratch
            .ok("run --rows 1..6 --out results")
            .starts_with("0 jobs done")
    );
    assert!(
        scratch
            .ok("run --rows 1..8 --out results")
            .starts_with("2 jobs done")
    );
    scratch.ok("run --rows 1..8 --out direct");
    for file in ["table.csv", "polynomials.csv", "boxes.csv"] {
        assert_eq!(
            scratch.read(&format!("results/{file}")),
            scratch.read(&format!("direct/{file}"))
        );
    }
    assert!(
        scratch
            .read("results/table.csv")
            .starts_with("n,k,count\n1,1,9\n1,2,16\n")
    );
    assert!(
        scratch
            .read("results/polynomials.csv")
            .ends_with("\n8,861896,-6840120,12695408,12\n")
    );
    assert!(
        scratch
            .read("results/boxes.csv")
            .starts_with("n,width,height,walks\n1,1,1,1\n2,2,3,4\n2,3,2,4\n")
    );
    assert!(scratch.ok("status results").ends_with("left: nothing\n"));
}

#[test]
fn the_table_does_not_depend_on_the_engine_or_the_threads() {
    let scratch = Scratch::new();
    for request in [
        "--antidiagonals 4 --columns 2..3 --max-n 12",
        "--antidiagonals 6 --piece king",
    ] {
        let tables = [
            "auto",
            "prefix --threads 1",
            "doubling --threads 3",
            "frontier",
            "passes",
        ]
        .map(|engine| {
            let dir = format!("{}{}", request.len(), &engine[..4]);
            scratch.ok(&format!("run {request} --out {dir} --engine {engine}"));
            scratch.read(&format!("{dir}/table.csv"))
        });
        assert!(tables.iter().all(|table| *table == tables[0]));
    }
}

#[test]
fn a_folder_belongs_to_one_piece() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 1..3 --piece wazir --out results");
    scratch.fails(
        2,
        "run --rows 4 --piece king --out results",
        "results belongs to the wazir, not the king",
    );
    scratch.ok("run --rows 4 --moves 0,1_1,0_-1,0_0,-1 --out results");
    scratch.ok("run --rows 5 --out results");
    assert!(scratch.read("results/polynomials.csv").contains("\n5,100,"));
    scratch.ok("run --rows 1 --out knight");
    scratch.fails(2, "merge --out both results knight", "belongs to the knight");
}

#[test]
fn someone_elses_table_and_a_later_format_are_left_alone() {
    let scratch = Scratch::new();
    scratch.write("table.csv", "mine");
    scratch.fails(2, "run --rows 1 --out .", "choose another folder");
    assert_eq!(scratch.read("table.csv"), "mine");
    scratch.ok("run --rows 1 --out results");
    scratch.edit("results/manifest.json", "\"format\": 4", "\"format\": 5");
    scratch.fails(2, "run --rows 2 --out results", "format version 5");
}

#[test]
fn double_checking_confirms_earlier_and_new_results() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 5..6 --out results");
    assert_eq!(
        scratch
            .read("results/provenance.csv")
            .matches(",not confirmed")
            .count(),
        2
    );
    scratch.ok("run --rows 5..6 --columns 4 --double-check --out results");
    scratch.ok("run --rows 15 --double-check --out results");
    let provenance = scratch.read("results/provenance.csv");
    assert!(
        provenance
            .lines()
            .skip(1)
            .all(|line| line.contains(",\"double-checked by ")),
        "{provenance}"
    );
    assert!(
        provenance.contains("row 15,doubling (second order),") && provenance.matches("on 6x6,").count() == 2,
        "{provenance}"
    );
}

#[test]
fn a_mismatch_fails_loudly_keeps_both_values_and_uses_neither() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 2 --engine prefix --out results");
    forge(&scratch, "results", "[2,3,\"4\"]", "[2,3,\"5\"]");
    scratch.fails(
        1,
        "run --rows 2 --double-check --out results",
        "MISMATCH: n=2 on the endless board is 9 from row 2 by prefix, but 8",
    );
    assert_eq!(
        scratch.read("results/provenance.csv").matches("MISMATCH").count(),
        2
    );
    assert_eq!(scratch.read("results/table.csv"), "n,k,count\n");
    for line in [
        "run --rows 3 --out results",
        "verify results",
        "bfile A035008 --from results",
    ] {
        scratch.fails(1, line, "MISMATCH");
    }
}

#[test]
fn a_column_by_passes_is_checked_by_a_spare_prime_and_agrees_with_its_total() {
    let scratch = Scratch::new();
    scratch.ok("run --totals 4 --engine passes --out results");
    scratch.ok("run --columns 4 --engine passes --out results");
    assert_eq!(scratch.read("results/table.csv"), scratch.ok("column 4"));
    assert_eq!(scratch.read("results/totals.csv"), "k,total\n4,557965578520\n");
    assert!(
        scratch
            .read("results/provenance.csv")
            .contains("checked by a spare prime and a spare point")
    );
}

#[test]
fn a_resaved_table_resumes_and_a_damaged_one_is_never_built_on() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 8 --max-k 10000 --out results");
    let clean = scratch.read("results/table.csv");
    scratch.write(
        "results/table.csv",
        format!("\u{FEFF}{}", clean.replace(',', ";").replace('\n', "\r\n")),
    );
    scratch.ok("run --rows 8 --out results");
    assert_eq!(scratch.read("results/table.csv"), clean);
    assert!(scratch.read("results/table.resaved-1.csv").contains(';'));

    for (damage, cause) in [
        ("3.85E+06", "scientific notation"),
        (
            "3846190",
            "T(8,6) has count '3846190', but the ledger has 3846192",
        ),
    ] {
        scratch.write(
            "results/table.csv",
            clean.replace("8,6,3846192", &format!("8,6,{damage}")),
        );
        for line in [
            "run --rows 9 --out results",
            "table results",
            "bfile A186857 --from results",
        ] {
            scratch.fails(1, line, cause);
        }
    }
    std::fs::remove_file(scratch.path("results/table.csv")).unwrap();
    scratch.ok("run --rows 8 --out results");
    assert_eq!(scratch.read("results/table.csv"), clean);
}

#[test]
fn the_table_prints_in_three_formats_and_plots() {
    let scratch = Scratch::new();
    scratch.ok("run --antidiagonals 2 --out small");
    assert_eq!(
        scratch.ok("table small"),
        " n\\k   1   2\n   1   9  16\n   2  16\n"
    );
    assert_eq!(
        scratch.ok("table small --format csv"),
        scratch.read("small/table.csv")
    );
    let json: serde_json::Value = serde_json::from_str(&scratch.ok("table small --format json")).unwrap();
    assert_eq!(json[2], serde_json::json!({"n": 2, "k": 1, "count": "16"}));

    scratch.ok("run --columns 7..8 --piece king --out wide");
    let grid = scratch.ok("table wide --width 40");
    assert!(grid.lines().all(|line| line.len() <= 40));
    assert!(
        scratch
            .read("wide/table.csv")
            .lines()
            .skip(1)
            .all(|line| grid.contains(line.rsplit(',').next().unwrap()))
    );
    scratch.ok("plot wide --out table.svg");
    assert!(
        ["by the king", "published", "k = 8"]
            .iter()
            .all(|label| scratch.read("table.svg").contains(label))
    );
}
