//! Stored values, JSON, single walks and pictures.

use std::collections::HashSet;

use serde_json::json;

use crate::harness::Scratch;

#[test]
fn a_folder_answers_as_counting_does_or_names_what_it_lacks() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 1..6 --columns 3 --out results");
    for line in [
        "count 6 999",
        "count 5 --board 3x9",
        "row 5",
        "row 6 --formula",
        "column 3",
        "column 3 --total",
        "tours 3",
    ] {
        assert_eq!(scratch.ok(&format!("{line} --from results")), scratch.ok(line));
    }
    scratch.fails(1, "count 7 4 --from results", "results lacks T(7,4)");
    scratch.fails(1, "column 4 --from results", "T(10,4) and 26 more");
    scratch.fails(
        2,
        "count 2 3 --piece king --from results",
        "belongs to the knight",
    );
    assert_eq!(
        scratch.ok("table results --rows 2..3 --columns 2 --format csv"),
        "n,k,count\n2,2,48\n3,2,104\n"
    );
}

#[test]
fn json_names_the_piece_and_the_board_and_has_counts_as_strings() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 1..3 --out results");
    for (line, field, value) in [
        ("count 8 1000000000", "/count", json!("861895993159880012695408")),
        ("count 3 --board 3x4", "/board", json!("3x4")),
        ("count 2 2 --by-start", "/counts/0/count", json!("2")),
        ("row 3", "/counts/1/count", json!("104")),
        ("row 8 --plane", "/count", json!("861896")),
        ("column 2", "/counts/1/count", json!("48")),
        ("column 3 --total", "/count", json!("38010672")),
        ("tours 3", "/count", json!("1728")),
        ("plan --rows 4", "/jobs/0/job", json!("row 4")),
        ("status results", "/jobs_done", json!(3)),
        ("verify results", "/verdict", json!("verified")),
    ] {
        let found = scratch.json(line);
        assert_eq!(found.pointer(field), Some(&value), "{line}");
        assert!(found["piece"] == "knight" && found["board"].is_string(), "{line}");
    }
}

/// The walks that a command lists, after checking that each is a knight's and avoids itself.
fn listed(scratch: &Scratch, line: &str, n: usize) -> HashSet<String> {
    let text = scratch.ok(line);
    for walk in text.lines() {
        let squares: Vec<_> = walk.split(' ').map(str::as_bytes).collect();
        assert_eq!(
            [squares.len(), HashSet::<_>::from_iter(&squares).len()],
            [n; 2],
            "{walk}"
        );
        let area = |pair: &[&[u8]]| pair[0][0].abs_diff(pair[1][0]) * pair[0][1].abs_diff(pair[1][1]);
        assert!(squares.windows(2).all(|pair| area(pair) == 2), "{walk}");
    }
    text.lines().map(Into::into).collect()
}

#[test]
fn walks_lists_as_many_as_are_counted() {
    let scratch = Scratch::new();
    for options in [
        "",
        "--start b1",
        "--end c3",
        "--start a1 --end d1",
        "--closed",
        "--undirected",
        "--closed --undirected",
    ] {
        let walks = listed(&scratch, &format!("walks 6 2 {options} --limit 9999"), 6);
        assert_eq!(
            format!("{}\n", walks.len()),
            scratch.ok(&format!("count 6 2 {options}")),
            "{options}"
        );
    }
    assert_eq!(listed(&scratch, "walks 64 6", 64).len(), 10);
    assert_eq!(
        listed(&scratch, "walks 64 6 --closed --limit 1 --svg tour.svg", 64).len(),
        1
    );
    assert!(scratch.read("tour.svg").contains("1 walk of 64 squares on 8x8"));
}

#[test]
fn counts_by_start_are_those_from_each_square() {
    let scratch = Scratch::new();
    let line = "count 5 --board 4x3 --piece one-way-king-a";
    let csv = scratch.ok(&format!("{line} --by-start --svg starts.svg"));
    assert!(csv.starts_with("x,y,count\n") && csv.lines().count() == 13);
    for (square, count) in csv.lines().skip(1).filter_map(|line| line.rsplit_once(',')) {
        assert_eq!(scratch.ok(&format!("{line} --start {square}")).trim(), count);
        assert!(scratch.read("starts.svg").contains(&format!(">\n{count}\n<")));
    }
}

#[test]
fn an_estimate_is_within_four_of_its_standard_errors() {
    let scratch = Scratch::new();
    for (line, exact) in [
        ("12 6", 1_265_186_112.0),
        ("36 4", 6_637_920.0),
        ("36 4 --closed --undirected", 9862.0),
    ] {
        let found = scratch.json(&format!("estimate {line} --samples 100000"));
        let [mean, error] = ["estimate", "standard_error"].map(|field| found[field].as_f64().unwrap());
        assert!(
            (mean - exact).abs() < 4.0 * error && error < 0.1 * exact,
            "{found}"
        );
    }
}

#[test]
fn a_plot_has_no_legend_for_what_is_not_published() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 1..4 --moves 1,3_-2,0 --out own");
    scratch.ok("plot own --out own.svg");
    assert!(!scratch.read("own.svg").contains("published"));
}

#[test]
fn a_surprising_piece_or_board_is_named() {
    let scratch = Scratch::new();
    let (count, note) = scratch.exits(0, "count 2 --board 4x4 --moves (1,_2),_(2,_1)");
    assert!(
        count == "12\n" && note.contains("each in one direction"),
        "{note}"
    );
    scratch.write("map", "S.x\n..E\n");
    for (line, opening) in [
        (
            "count 2 3 --piece king",
            "king on 3x3 (K = 3), any start and end, each direction counted\n",
        ),
        (
            "tours 2 --closed --undirected",
            "knight on 4x4 (K = 2), closed, undirected\n",
        ),
        ("column 3x4 --start a1", "knight on 3x4, start a1\n"),
        (
            "tours --map map --piece wazir",
            "wazir on 3x2, 1 hole, start a2, end c1\n",
        ),
        (
            "run --tours 3x4..5 --out results",
            "knight on 2 boards from 3x4 to 3x5, any start and end, each direction counted\n",
        ),
    ] {
        assert_eq!(scratch.exits(0, line).1, opening);
    }
    assert_eq!(scratch.ok("count 12 8x8"), scratch.ok("count 12 6"));
    assert_eq!(scratch.ok("bfile --column 4x4"), scratch.ok("bfile --column 2"));
    scratch.fails(2, "count 2 3 --memory -1GiB", "cannot be negative");
}
