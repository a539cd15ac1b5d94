//! Ledgers that were edited, damaged or written by a later release. Every cure works as it is printed.

use crate::harness::{KNIGHT_CONTEXT, Scratch, forge, seal};

fn folder() -> (Scratch, String) {
    let scratch = Scratch::new();
    scratch.ok("run --rows 2..3 --double-check --out results");
    let table = scratch.read("results/table.csv");
    (scratch, table)
}

/// The command in backquotes that an error advises.
fn advice(scratch: &Scratch, line: &str) -> String {
    let message = scratch.exits(1, line).1;
    message
        .split('`')
        .nth(1)
        .and_then(|command| command.strip_prefix("chesswalk "))
        .expect(&message)
        .into()
}

fn delete_line(scratch: &Scratch, holding: &str) {
    let ledger = scratch.read("results/ledger.txt");
    scratch.edit(
        "results/ledger.txt",
        ledger
            .split_inclusive('\n')
            .find(|line| line.contains(holding))
            .unwrap(),
        "",
    );
}

#[test]
fn an_editors_habits_are_not_damage() {
    let habits: [fn(&str) -> String; 4] = [
        |text| text.trim_end().into(),
        |text| format!("{text}\n \n"),
        |text| format!("\u{FEFF}{text}"),
        |text| text.replace('\n', "\r\n"),
    ];
    let (scratch, table) = folder();
    for habit in habits {
        scratch.copy("results", "edited");
        for file in ["edited/ledger.txt", "edited/manifest.json"] {
            scratch.write(file, habit(&scratch.read(file)));
        }
        assert_eq!(scratch.ok("table edited --format csv"), table);
        assert!(
            scratch
                .ok("run --rows 2..3 --double-check --out edited")
                .starts_with("0 jobs done")
        );
    }
}

#[test]
fn a_record_from_a_later_release_is_not_called_damage() {
    let (scratch, _) = folder();
    let ledger = scratch.read("results/ledger.txt") + &seal(KNIGHT_CONTEXT, "{\"proof\":1}");
    scratch.write("results/ledger.txt", &ledger);
    let message = scratch.exits(2, "run --rows 4 --out results").1;
    assert!(
        message.contains("newer chesswalk") && !message.contains("delete"),
        "{message}"
    );
    assert_eq!(scratch.read("results/ledger.txt"), ledger);
}

#[test]
fn the_cure_for_a_damaged_line_works() {
    for (from, to) in [("[2,3,\"4\"]", "[2,3,\"7\"]"), ("selection", "selektion")] {
        let scratch = Scratch::new();
        scratch.ok("run --rows 2..3 --out results");
        let table = scratch.read("results/table.csv");
        scratch.edit("results/ledger.txt", from, to);
        let cure = advice(&scratch, "table results");
        delete_line(&scratch, to);
        scratch.ok(&cure);
        assert_eq!(scratch.read("results/table.csv"), table);
        scratch.ok("verify results");
    }
}

#[test]
fn the_cure_for_a_mismatch_works() {
    let (scratch, table) = folder();
    forge(&scratch, "results", "[2,3,\"4\"]", "[2,3,\"5\"]");
    let cure = advice(&scratch, "table results");
    delete_line(&scratch, "[2,3,\"5\"]");
    scratch.ok(&cure);
    assert_eq!(scratch.read("results/table.csv"), table);
}

#[test]
fn the_cure_for_a_wrong_table_works() {
    let (scratch, table) = folder();
    scratch.edit("results/table.csv", "3,2,104", "3,2,105");
    let cure = advice(&scratch, "table results");
    std::fs::rename(scratch.path("results/table.csv"), scratch.path("away.csv")).unwrap();
    scratch.ok(&cure);
    assert_eq!(scratch.read("results/table.csv"), table);
}
