//! A unit that is cut to fit the memory is saved as it goes.

use serde_json::Value;

use crate::harness::{Scratch, seal};
use crate::running::{start, wait_until};

/// One unit, which does not fit this memory whole.
const TIGHT_RUN: &str = "run --tours 6 --closed --engine halves --memory 64MiB --out results";
const AMPLE_RUN: &str = "run --tours 6 --closed --engine halves --memory 2GiB --out results";
/// McKay's count, in both directions.
const TOURS: u64 = 2 * 13_267_364_410_532;

#[test]
fn a_killed_unit_carries_on_from_its_checkpoint_in_other_memory() {
    let scratch = Scratch::new();
    let journal = || scratch.journal("results", "");
    let run = start(&scratch, TIGHT_RUN);
    wait_until(|| journal().is_some_and(|name| scratch.read(&name).matches('\n').count() > 1));
    drop(run);
    scratch.copy("results", "saved");
    scratch.ok(AMPLE_RUN);
    assert!(scratch.read("results/tours.csv").contains(&format!(",{TOURS}\n")));

    // A checkpoint with a good checksum is trusted, so one that has nothing left to count gives the result.
    scratch.copy("saved", "results");
    let name = journal().unwrap();
    let text = scratch.read(&name);
    let lines: Vec<&str> = text.lines().collect();
    let mut begun: Value = serde_json::from_str(&lines[1][9..]).unwrap();
    let mut state: Value = serde_json::from_str(begun["state"].as_str().unwrap()).unwrap();
    state["waiting"] = serde_json::json!([]);
    state["sums"] = serde_json::json!([21]);
    begun["state"] = state.to_string().into();
    let forged = seal(&lines[0][9..], &begun.to_string());
    scratch.write(&name, format!("{}\n{forged}\n", lines[0]));
    scratch.ok(AMPLE_RUN);
    assert!(scratch.read("results/tours.csv").contains(",42\n"));
}
