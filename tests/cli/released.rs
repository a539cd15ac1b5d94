//! Folders that release 1.0.0 wrote open whole, and their saved units are not counted again.

use crate::harness::Scratch;

/// A folder that the first release wrote, with a job half done, must open in every later one.
#[test]
fn a_folder_of_format_1_opens_and_resumes() {
    let scratch = Scratch::new();
    scratch.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1"), "old");
    scratch.ok("verify old --budget 1s");
    let (_, notes) = scratch.exits(0, "merge --out merged old");
    assert_eq!(notes, "");
    scratch.ok("run --rows 1..3 --columns 1..2 --totals 3 --out fresh");
    scratch.ok("run --rows 9..10 --out fresh");
    assert_eq!(scratch.read("merged/table.csv"), scratch.read("fresh/table.csv"));
}

#[test]
fn a_finished_folder_is_read_as_it_is_and_migrated_by_a_writer() {
    let scratch = Scratch::new();
    scratch.released("finished");
    let files = || {
        ["table", "polynomials", "boxes", "totals", "provenance"]
            .map(|view| scratch.read(&format!("finished/{view}.csv")))
    };
    let before = files();
    scratch.ok("verify finished --budget 1s");
    assert!(scratch.read("finished/manifest.json").contains("\"format\": 1"));

    assert!(scratch.ok("run --resume --out finished").starts_with("0 jobs done"));
    assert!(scratch.read("finished/manifest.json").contains("\"format\": 2"));
    assert_eq!(files(), before);
}

#[test]
fn an_interrupted_folder_resumes_from_its_saved_units() {
    let (scratch, line) = (Scratch::new(), "run --rows 12 --engine prefix --max-k 3 --out interrupted");
    scratch.released("interrupted");
    assert!(scratch.ok("status interrupted").contains("4 units saved"));
    assert_eq!(scratch.exits(0, line).1, "");
    let right = scratch.ok("row 12 --max-k 3");
    assert_eq!(scratch.read("interrupted/table.csv"), right);

    // Had the unit been counted again, a walk added to its record would not show.
    scratch.released("interrupted");
    scratch.forge_record(&scratch.journal("interrupted", "row").unwrap(), " 0:1");
    scratch.ok(line);
    assert_ne!(scratch.read("interrupted/table.csv"), right);
}

/// A merge counts nothing, so it can finish only if it uses every saved unit.
#[test]
fn shards_of_every_engine_merge() {
    let scratch = Scratch::new();
    ["shard-0", "shard-1"].into_iter().for_each(|shard| scratch.released(shard));
    scratch.ok("merge --out merged shard-0 shard-1");
    for request in ["--rows 14 --max-k 4", "--rows 6", "--columns 2..3"] {
        scratch.ok(&format!("run {request} --out fresh"));
    }
    assert_eq!(scratch.read("merged/table.csv"), scratch.read("fresh/table.csv"));
}

#[test]
fn an_old_shard_merges_with_a_new_one() {
    let scratch = Scratch::new();
    scratch.released("shard-0");
    scratch.ok("run --rows 14 --max-k 4 --shard 1/2 --out new");
    scratch.exits(1, "merge --out merged shard-0 new");
    assert_eq!(scratch.ok("row 14 --from merged"), scratch.ok("row 14"));
}
