//! A night's work on the b-file: what is planned, and what is gained.

use crate::harness::Scratch;
use crate::running::{start, wait_until};

fn terms(scratch: &Scratch) -> usize {
    scratch.json("plan --extend --out results")["terms"]
        .as_u64()
        .unwrap() as usize
}

#[test]
fn extending_adds_right_terms_and_says_which_and_how_they_were_confirmed() {
    let scratch = Scratch::new();
    scratch.ok("run --antidiagonals 4 --piece king --double-check --out results");
    let before = terms(&scratch);
    // On a busy machine, the first limit may pass in planning.
    let extend = |seconds| {
        scratch.exits(
            3,
            &format!("run --extend --double-check --time-limit {seconds}s --out results"),
        )
    };
    let mut attempts = [4, 16, 64].into_iter().map(extend);
    let (summary, message) = attempts
        .find(|(summary, _)| !summary.starts_with("no new terms"))
        .unwrap();
    let after = terms(&scratch);
    assert!(
        summary.contains(&format!(" new terms, {} to {after}:", before + 1)),
        "{summary}"
    );
    assert!(
        summary.contains(" confirmed") && message.contains("To resume"),
        "{summary}{message}"
    );
    let line = format!("bfile A186861 --terms {}", after.min(60));
    assert_eq!(scratch.ok(&format!("{line} --from results")), scratch.ok(&line));
}

#[test]
fn a_plan_gives_the_terms_there_are_those_to_come_and_the_cost_of_the_next() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 1..10 --columns 1..2 --out results");
    let plan = scratch.json("plan --extend --time-limit 1h --out results");
    assert_eq!(plan["terms"], 12 * 13 / 2 + 10);
    assert!(plan["new_terms"].as_u64().unwrap() > 20, "{plan}");
    let in_time = &plan["jobs"].as_array().unwrap()[..plan["jobs_in_time"].as_u64().unwrap() as usize];
    assert!(
        in_time
            .iter()
            .map(|job| job["seconds"].as_f64().unwrap())
            .sum::<f64>()
            <= 3600.0,
        "{plan}"
    );
    assert!(plan["next"]["seconds"].as_f64().unwrap() > 0.0);
    assert!(
        plan["jobs"]
            .as_array()
            .unwrap()
            .iter()
            .all(|job| job["job"] != "row 10")
    );
}

#[test]
fn antidiagonals_are_planned_in_the_order_of_their_terms() {
    let plan = Scratch::new().json("plan --antidiagonals 24 --engine doubling");
    let rows = plan["jobs"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|job| job["job"].as_str()?.strip_prefix("row "));
    let rows: Vec<u64> = rows.map(|n| n.parse().unwrap()).collect();
    assert!(rows.len() > 10 && rows.is_sorted(), "{rows:?}");
}

fn job_names(plan: &serde_json::Value) -> Vec<String> {
    plan["jobs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|job| job["job"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_night_from_the_shipped_results_goes_to_new_terms_and_counts_nothing_that_a_later_job_contains() {
    let shipped = concat!(env!("CARGO_MANIFEST_DIR"), "/data/knight");
    let scratch = Scratch::new();
    scratch.copy(shipped, "night");
    let plan =
        scratch.json("plan --extend --double-check --time-limit 12h --threads 2 --memory 4GiB --out night");
    let jobs = job_names(&plan);
    assert!(
        jobs.len() >= 4 && jobs.iter().all(|job| !job.contains("8x8")),
        "{jobs:?}"
    );
    for row in jobs.iter().filter_map(|job| job.strip_prefix("row ")) {
        assert!(
            jobs.iter().all(|job| !job.starts_with(&format!("cell n={row} "))),
            "{jobs:?}"
        );
    }
    assert!(jobs.contains(&"row 26".into()), "{jobs:?}");
    // The night ends within an antidiagonal, and the price of its rest includes the second counts.
    let in_time = plan["jobs_in_time"].as_u64().unwrap() as usize;
    let rest = &plan["jobs"].as_array().unwrap()[in_time..];
    let rest_seconds: f64 = rest.iter().map(|job| job["seconds"].as_f64().unwrap()).sum();
    assert!(
        plan["next"]["seconds"].as_f64().unwrap() > 0.99 * rest_seconds,
        "{plan}"
    );
}

#[test]
fn a_run_starts_with_the_jobs_of_its_plan() {
    let scratch = Scratch::new();
    scratch.ok("run --antidiagonals 6 --out results");
    let options = "--extend --double-check --time-limit 10min --threads 1 --out results";
    let planned = scratch.json(&format!("plan {options}"));
    let first = &planned["jobs"][0];
    let old = scratch.read("results/ledger.txt").lines().count();
    let mut run = start(&scratch, &format!("run {options}"));
    wait_until(|| scratch.read("results/ledger.txt").lines().count() > old);
    run.signal("TERM");
    assert_eq!(run.0.wait().unwrap().code(), Some(3));
    let ledger = scratch.read("results/ledger.txt");
    let finding: serde_json::Value = serde_json::from_str(&ledger.lines().nth(old).unwrap()[9..]).unwrap();
    let job = &finding["finding"]["job"];
    assert_eq!(first["engine"], job["method"]);
    assert_eq!(first["job"], format!("row {}", job["question"]["row"]["n"]));
}
