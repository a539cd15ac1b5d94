//! Folders that earlier releases wrote open whole, and their saved units are not counted again.

use crate::harness::Scratch;

/// A folder that the first release wrote, with a job half done, must open in every later one.
#[test]
fn a_folder_of_format_1_opens_and_resumes() {
    let scratch = Scratch::new();
    scratch.copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1"),
        "old",
    );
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
        ["table", "polynomials", "boxes", "totals"].map(|view| scratch.read(&format!("finished/{view}.csv")))
    };
    let before = files();
    scratch.ok("verify finished --budget 1s");
    assert!(scratch.read("finished/manifest.json").contains("\"format\": 1"));

    assert!(
        scratch
            .ok("run --resume --out finished")
            .starts_with("0 jobs done")
    );
    assert!(scratch.read("finished/manifest.json").contains("\"format\": 4"));
    assert_eq!(files(), before);
}

#[test]
fn an_interrupted_folder_resumes_from_its_saved_units() {
    let scratch = Scratch::new();
    let line = "run --rows 12 --engine prefix --max-k 3 --out interrupted";
    scratch.released("interrupted");
    assert!(scratch.ok("status interrupted").contains("4 units saved"));
    assert_eq!(scratch.warnings(line), "");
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
    ["shard-0", "shard-1"]
        .into_iter()
        .for_each(|shard| scratch.released(shard));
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

#[test]
fn finished_folders_of_format_2_are_read_as_they_are_and_keep_every_value_when_migrated() {
    let scratch = Scratch::new();
    for (dir, views) in [
        (
            "finished",
            &["table", "boxes", "totals", "tours", "rectangles"][..],
        ),
        ("finished-map", &["rectangles"]),
    ] {
        scratch.released_1_1(dir);
        let files = || {
            views
                .iter()
                .map(|view| scratch.read(&format!("{dir}/{view}.csv")))
                .collect::<Vec<_>>()
        };
        let before = files();
        let status = scratch.ok(&format!("status {dir}"));
        scratch.ok(&format!("verify {dir} --budget 2s"));
        assert!(
            scratch
                .read(&format!("{dir}/manifest.json"))
                .contains("\"format\": 2")
        );
        assert!(
            scratch
                .ok(&format!("run --resume --out {dir}"))
                .starts_with("0 jobs done")
        );
        assert!(
            scratch
                .read(&format!("{dir}/manifest.json"))
                .contains("\"format\": 4")
        );
        assert_eq!((files(), scratch.ok(&format!("status {dir}"))), (before, status));
    }
}

#[test]
fn an_old_folder_need_not_list_a_zero_that_its_release_had_yet_to_count() {
    let scratch = Scratch::new();
    scratch.released_1_1("finished");
    scratch.edit("finished/table.csv", "\n9,1,0\n", "\n");
    scratch.ok("verify finished --budget 1s");
    scratch.edit("finished/table.csv", "\n1,1,9\n", "\n");
    let (report, _) = scratch.exits(1, "verify finished --budget 1s");
    assert!(report.contains("T(1,1) is missing"), "{report}");
}

#[test]
fn the_saved_units_of_format_2_still_count_in_every_engine() {
    let scratch = Scratch::new();
    for (engine, journal, asked) in [
        ("prefix", "row", "row 12 --max-k 3"),
        ("doubling", "row", "row 16 --max-k 3"),
        ("passes", "column", "column 4"),
        ("halves", "total", "column 5 --total"),
    ] {
        let dir = format!("interrupted-{engine}");
        let resume = format!("run --resume --out {dir}");
        scratch.released_1_1(&dir);
        assert_eq!(scratch.warnings(&resume), "");
        assert_eq!(scratch.ok(&format!("{asked} --from {dir}")), scratch.ok(asked));
        let values = || ["table", "totals"].map(|file| scratch.read(&format!("{dir}/{file}.csv")));
        let right = values();

        // Had the unit been counted again, a change to its record would show neither in the result nor in a warning.
        scratch.released_1_1(&dir);
        let journal = scratch.journal(&dir, journal).unwrap();
        let index = scratch
            .read(&journal)
            .lines()
            .last()
            .unwrap()
            .rsplit(' ')
            .next()
            .unwrap()
            .split(':')
            .next()
            .unwrap()
            .to_owned();
        scratch.forge_record(
            &journal,
            &format!(" {}:2", if engine == "passes" { &index } else { "0" }),
        );
        let warnings = scratch.warnings(&resume);
        assert!(
            warnings.contains("failed its own check") || values() != right,
            "{engine}"
        );
    }
    scratch.released_1_1("interrupted-frontier");
    assert!(
        scratch
            .ok("status interrupted-frontier")
            .contains("6x7 by frontier")
    );
}

#[test]
fn shards_of_format_2_merge_and_a_damaged_plan_does_no_harm() {
    let scratch = Scratch::new();
    scratch.released_1_1("shard-1");
    for height in [7, 70, 0] {
        scratch.released_1_1("shard-0");
        scratch.edit(
            "shard-0/journal/agenda.json",
            "\"height\":7",
            &format!("\"height\":{height}"),
        );
        let merged = format!("merged-{height}");
        scratch.ok(&format!("merge --out {merged} shard-0 shard-1"));
        assert!(
            scratch
                .ok(&format!("run --resume --out {merged}"))
                .starts_with("0 jobs done")
        );
        for asked in [
            "row 7 --max-k 3",
            "row 15 --max-k 3",
            "column 2",
            "column 3",
            "column 5 --max-n 8",
            "count 16 7",
        ] {
            assert_eq!(scratch.ok(&format!("{asked} --from {merged}")), scratch.ok(asked));
        }
        let shipped = concat!(env!("CARGO_MANIFEST_DIR"), "/data/knight/totals.csv");
        assert!(
            scratch.read(shipped).contains(
                scratch
                    .read(&format!("{merged}/totals.csv"))
                    .lines()
                    .last()
                    .unwrap()
            )
        );
    }
}

#[test]
fn finished_folders_of_format_3_are_read_as_they_are_and_keep_every_value_when_migrated() {
    let scratch = Scratch::new();
    for (dir, views) in [
        (
            "finished",
            &["table", "boxes", "tours", "rectangles", "rectangle-totals"][..],
        ),
        ("finished-graph", &["lengths"]),
    ] {
        scratch.released_2_0(dir);
        let files = || {
            Vec::from_iter(
                views
                    .iter()
                    .map(|view| scratch.read(&format!("{dir}/{view}.csv"))),
            )
        };
        let before = files();
        scratch.ok(&format!("verify {dir} --strict --budget 1s"));
        assert!(
            scratch
                .read(&format!("{dir}/manifest.json"))
                .contains("\"format\": 3")
        );
        let outcome = scratch.ok(&format!("run --resume --double-check --out {dir}"));
        assert!(outcome.starts_with("0 jobs done"), "{outcome}");
        assert_eq!(files(), before);
        scratch.ok(&format!("verify {dir} --strict --budget 1s"));
    }
}

/// A merge counts nothing, so it can finish only if it uses every saved unit.
#[test]
fn shards_of_format_3_merge_for_every_engine() {
    let scratch = Scratch::new();
    ["shard-0", "shard-1", "finished"]
        .into_iter()
        .for_each(|dir| scratch.released_2_0(dir));
    scratch.ok("merge --out merged shard-0 shard-1");
    for view in ["table", "tours", "rectangles", "rectangle-totals"] {
        assert_eq!(
            scratch.read(&format!("merged/{view}.csv")),
            scratch.read(&format!("finished/{view}.csv"))
        );
    }
}

#[test]
fn interrupted_folders_of_format_3_resume_by_their_own_engines() {
    let scratch = Scratch::new();
    for (name, engine, asked) in [
        ("prefix", "prefix", "row 12 --max-k 3"),
        ("doubling", "doubling", "row 16 --max-k 3"),
        ("frontier", "frontier", "column 4"),
        ("passes", "frontier passes", "column 4"),
        ("halves", "frontier halves", "column 5 --total"),
        ("primes", "frontier halves", "column 6x20 --total --piece king"),
        ("sparse", "sparse", "tours 6x7"),
        ("transfer", "transfer", "tours 5x20"),
    ] {
        let dir = format!("interrupted-{name}");
        scratch.released_2_0(&dir);
        assert_eq!(scratch.warnings(&format!("run --resume --out {dir}")), "");
        assert!(
            scratch
                .read(&format!("{dir}/provenance.csv"))
                .contains(&format!(",{engine},")),
            "{name}"
        );
        assert_eq!(scratch.ok(&format!("{asked} --from {dir}")), scratch.ok(asked));
    }
    scratch.released_2_0("interrupted-memo");
    assert!(scratch.ok("status interrupted-memo").contains("6x6 by memo"));
}

/// Had the work been counted again, a change to its record would not show.
#[test]
fn the_saved_units_and_checkpoints_of_format_3_still_count() {
    let scratch = Scratch::new();
    scratch.released_2_0("interrupted-doubling");
    scratch.forge_record(&scratch.journal("interrupted-doubling", "row").unwrap(), " 0:2");
    scratch.ok("run --resume --out interrupted-doubling");
    assert_ne!(
        scratch.read("interrupted-doubling/table.csv"),
        scratch.ok("row 16 --max-k 3")
    );

    // Each change is to the unit's last checkpoint: a sum so far, and a residue.
    let resume_changed = |dir: &str, field: &str| {
        scratch.released_2_0(dir);
        let name = scratch.journal(dir, "").unwrap();
        let text = scratch.read(&name);
        let last = text.lines().last().unwrap();
        assert!(last.contains(field));
        let changed = last[9..].replacen(field, &format!("{field}1"), 1);
        scratch.edit(
            &name,
            last,
            &crate::harness::seal(&text.lines().next().unwrap()[9..], &changed),
        );
        scratch.warnings(&format!("run --resume --out {dir}"))
    };
    let right = format!("width,height,tours\n8,8,{}\n", 2 * 13_267_364_410_532_u64);
    resume_changed("interrupted-checkpoint", "\\\"sums\\\":[");
    assert_ne!(scratch.read("interrupted-checkpoint/tours.csv"), right);
    scratch.released_2_0("interrupted-checkpoint");
    scratch.ok("run --resume --out interrupted-checkpoint");
    assert_eq!(scratch.read("interrupted-checkpoint/tours.csv"), right);
    assert!(
        resume_changed("interrupted-primes", "\\\"residues\\\":[[[").contains("the spare prime disagrees")
    );
    let total = "column 6x20 --total --piece king";
    assert_eq!(
        scratch.ok(&format!("{total} --from interrupted-primes")),
        scratch.ok(total)
    );
}
