//! Shards: whole, missing, doubled and conflicting.

use crate::harness::{Scratch, forge};

fn run_shards(scratch: &Scratch, request: &str, count: usize) {
    scratch.ok(&format!("run {request} --out reference"));
    for shard in 0..count {
        scratch.ok(&format!(
            "run {request} --shard {shard}/{count} --threads {} --out s{shard}",
            1 + shard % 2
        ));
    }
}

#[track_caller]
fn assert_whole(scratch: &Scratch, dir: &str) {
    assert_eq!(
        scratch.read(&format!("{dir}/table.csv")),
        scratch.read("reference/table.csv")
    );
    scratch.ok(&format!("verify {dir} --budget 0"));
}

#[test]
fn shards_of_every_engine_merge_in_any_order_and_twice_over() {
    for request in [
        "--rows 1..15 --columns 3 --double-check",
        "--rows 9 --engine prefix",
        "--columns 3 --totals 3 --engine passes",
    ] {
        let scratch = Scratch::new();
        run_shards(&scratch, request, 3);
        assert!(scratch.ok("status s1").contains("shard 1/3 is ready to merge"));
        for (at, order) in ["s0 s1 s2", "s2 s0 s1", "s1 s1 s2 reference s0 s2"]
            .iter()
            .enumerate()
        {
            scratch.ok(&format!("merge --out merged{at} {order}"));
            assert_whole(&scratch, &format!("merged{at}"));
        }
        let provenance = scratch.read("merged0/provenance.csv");
        assert_eq!(
            provenance.contains("not confirmed"),
            request.contains("prefix"),
            "{provenance}"
        );
    }
}

#[test]
fn missing_shards_are_named_and_can_come_later() {
    let scratch = Scratch::new();
    run_shards(&scratch, "--rows 9 --engine prefix", 4);
    scratch.fails(
        1,
        "merge --out merged s0 s2",
        "missing or unfinished shards of 4: 1, 3",
    );
    assert_eq!(scratch.read("merged/table.csv"), "n,k,count\n9,1,0\n");
    scratch.copy("merged", "finished-here");
    assert!(
        scratch
            .exits(1, "merge --out merged s1 never-started")
            .1
            .contains("shards of 4: 3;")
    );
    scratch.ok("merge --out merged s3");
    assert_whole(&scratch, "merged");
    scratch.ok("run --rows 9 --engine prefix --out finished-here");
    assert_whole(&scratch, "finished-here");
}

#[test]
fn records_of_one_unit_that_disagree_fail_the_merge() {
    let scratch = Scratch::new();
    run_shards(&scratch, "--rows 9 --engine prefix", 2);
    scratch.copy("s1", "faulty");
    scratch.forge_record(&scratch.journal("faulty", "row").unwrap(), "0");
    scratch.fails(
        1,
        "merge --out merged faulty s0 s1",
        "MISMATCH: two records of unit",
    );
    scratch.ok("merge --out merged s0 s1");
    assert_whole(&scratch, "merged");
}

#[test]
fn finished_folders_that_disagree_fail_the_merge() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 2 --out good");
    scratch.copy("good", "faulty");
    forge(&scratch, "faulty", "[2,3,\"4\"]", "[2,3,\"5\"]");
    scratch.fails(1, "merge --out merged good faulty", "MISMATCH");
}

#[test]
fn a_wrong_pass_is_caught_by_the_spares_and_counted_again() {
    for (request, job, cause) in [
        ("--totals 3", "total", "the spare prime"),
        ("--columns 2", "column", "the spare p"),
    ] {
        let scratch = Scratch::new();
        scratch.ok(&format!("run {request} --engine passes --shard 0/1 --out shard"));
        scratch.forge_record(&scratch.journal("shard", job).unwrap(), "1");
        scratch.fails(1, "merge --out merged shard", cause);
        assert!(
            scratch
                .exits(0, "run --resume --out merged")
                .1
                .contains("counted again")
        );
        scratch.ok(&format!("run {request} --out reference"));
        for file in ["table.csv", "totals.csv"] {
            assert_eq!(
                scratch.read(&format!("merged/{file}")),
                scratch.read(&format!("reference/{file}"))
            );
        }
    }
}

#[test]
fn other_work_in_the_shards_folders_loses_nothing() {
    let scratch = Scratch::new();
    run_shards(&scratch, "--rows 6", 2);
    for dir in ["s0", "s1", "reference"] {
        scratch.ok(&format!("run --rows 2 --out {dir}"));
    }
    scratch.ok("merge --out merged s0 s1");
    assert_whole(&scratch, "merged");
}

#[test]
fn a_mistyped_folder_fails_the_merge() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 2 --out good");
    scratch.fails(1, "merge --out merged good god", "god is not a results folder");
}

#[test]
fn shards_that_start_from_a_folder_count_only_what_it_lacks() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 1..8 --out base");
    assert_eq!(
        scratch.json("plan --rows 1..9 --from base --shard 0/2")["jobs"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    run_shards(&scratch, "--rows 1..9 --from base", 2);
    scratch.ok("merge --out merged s0 s1");
    assert_whole(&scratch, "merged");
    assert_eq!(scratch.ok("row 8 --from merged"), scratch.ok("row 8"));
}

#[test]
fn shards_take_no_more_passes_than_one_machine() {
    let scratch = Scratch::new();
    let request = "--columns 4 --engine passes";
    let plan = scratch.json(&format!("plan {request}"));
    run_shards(&scratch, request, 2);
    let passes = |dir| {
        scratch
            .read(&scratch.journal(dir, "column").unwrap())
            .lines()
            .count()
            - 1
    };
    assert_eq!(plan["jobs"][0]["units"], passes("s0") + passes("s1"));
}

#[test]
fn a_shard_plans_for_the_memory_that_it_is_given() {
    let plan = Scratch::new().json("plan --columns 5 --shard 0/2 --memory 300MiB");
    assert!(plan["bytes"].as_u64().unwrap() <= 300 << 20);
}

#[test]
fn a_shard_with_a_damaged_record_or_plan_is_not_ready_to_merge() {
    let scratch = Scratch::new();
    run_shards(&scratch, "--rows 7 --engine prefix", 2);
    assert!(scratch.ok("status s0").contains("ready to merge"));
    let journal = scratch.journal("s0", "row").unwrap();
    let text = scratch.read(&journal);
    scratch.edit(&journal, text.lines().last().unwrap(), "damaged");
    scratch.edit("s1/journal/plan.txt", "\"n\":7", "\"n\":70");
    assert!(
        ["s0", "s1"]
            .iter()
            .all(|shard| !scratch.ok(&format!("status {shard}")).contains("ready to merge"))
    );
    run_shards(&scratch, "--rows 7 --engine prefix", 2);
    scratch.ok("merge --out merged s0 s1");
    assert_eq!(scratch.ok("row 7 --from merged"), scratch.ok("row 7"));
}

#[test]
fn shards_of_every_kind_of_job_merge_with_their_second_counts() {
    let scratch = Scratch::new();
    run_shards(
        &scratch,
        "--tours 3x1..20 --boards 5x5 --totals 3x3 --piece ferz+knight --double-check",
        3,
    );
    scratch.ok("merge --out merged s0 s1 s2");
    assert_eq!(
        scratch.ok("tours 3x20 --from merged --double-check"),
        scratch.ok("tours 3x20 --piece ferz+knight")
    );
}
