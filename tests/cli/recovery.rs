//! Interruptions and damage: the same command carries on, and the table ends the same.

use std::process::Stdio;
use std::time::Instant;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::harness::{Scratch, seal};
use crate::running::{Running, start, wait_until};

/// Far too long to finish during a test.
const LONG_RUN: &str = "run --rows 21 --threads 1 --out results";
/// A job of seven small units.
const SHORT_RUN: &str = "run --rows 6 --engine prefix --out results";

fn records(scratch: &Scratch) -> usize {
    scratch.journal("results", "row").map_or(0, |journal| {
        scratch.read(&journal).lines().count().saturating_sub(1)
    })
}

/// Leaves every unit of `SHORT_RUN` in the journal of `saved`. Returns its name under `results`, its
/// bytes, and the right table.
fn journalled(scratch: &Scratch) -> (String, Vec<u8>, String) {
    scratch.ok(&format!("{SHORT_RUN} --shard 0/1"));
    scratch.copy("results", "saved");
    let journal = scratch.journal("results", "row").unwrap();
    let bytes = scratch.read(&journal).into_bytes();
    (journal, bytes, scratch.ok("row 6"))
}

/// Resumes from a journal of these bytes. Returns the warnings.
fn resume(scratch: &Scratch, journal: &str, bytes: &[u8], table: &str) -> String {
    scratch.copy("saved", "results");
    scratch.write(journal, bytes);
    let (_, warnings) = scratch.exits(0, &format!("{SHORT_RUN} --quiet"));
    assert_eq!(scratch.read("results/table.csv"), table);
    warnings
}

/// `KILLS=200` makes this the long form that docs/overnight.md describes.
#[test]
fn kills_at_random_moments_end_with_the_same_table() {
    let kills: usize = std::env::var("KILLS").map_or(12, |kills| kills.parse().unwrap());
    let scratch = Scratch::new();
    let mut random = SplitMix64::seed_from_u64(5);
    let request = "run --rows 1..16 --columns 1..3";
    let started = Instant::now();
    scratch.ok(&format!("{request} --out reference"));
    let whole = started.elapsed();
    let mut killed = 0;
    let mut folder = 0;
    while killed < kills {
        let line = format!(
            "{request} --out results-{folder} --threads {}",
            1 + random.next_u64() % 3
        );
        let mut run = start(&scratch, &line);
        std::thread::sleep(whole.mul_f64((random.next_u64() % 1000) as f64 / 2000.0));
        let ended = run.0.try_wait().unwrap();
        assert!(ended.is_none_or(|status| status.success()));
        killed += usize::from(ended.is_none());
        drop(run);
        if ended.is_some() || killed == kills {
            scratch.ok(&line);
            assert_eq!(
                scratch.read(&format!("results-{folder}/table.csv")),
                scratch.read("reference/table.csv")
            );
            scratch.ok(&format!("verify results-{folder} --budget 0"));
            folder += 1;
        }
    }
}

#[test]
fn saved_units_are_used_and_not_counted_again() {
    let scratch = Scratch::new();
    let (journal, _, table) = journalled(&scratch);
    // A record with a good checksum is trusted, so a walk added to one shows in the result.
    scratch.forge_record(&journal, " 0:1");
    scratch.ok(SHORT_RUN);
    assert_ne!(scratch.read("results/table.csv"), table);
}

#[test]
fn a_journal_cut_anywhere_in_a_line_resumes() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 3 --engine prefix --out results --shard 0/1");
    let journal = scratch.journal("results", "row").unwrap();
    let table = scratch.ok("row 3");
    let bytes = scratch.read(&journal).into_bytes();
    scratch.copy("results", "saved");
    let line_ends = (0..bytes.len()).filter(|&at| bytes[at] == b'\n');
    for len in line_ends.flat_map(|end| [end - 5, end, end + 1]).chain([0, 5]) {
        scratch.copy("saved", "results");
        scratch.write(&journal, &bytes[..len]);
        let (_, warnings) = scratch.exits(0, "run --rows 3 --engine prefix --out results");
        assert_eq!(scratch.read("results/table.csv"), table);
        assert_eq!(
            warnings.contains("cut short"),
            len > 0 && bytes[len - 1] != b'\n' && bytes[len] != b'\n',
            "cut at {len}"
        );
    }
}

#[test]
fn a_flipped_byte_is_reported_and_never_summed() {
    let scratch = Scratch::new();
    let mut random = SplitMix64::seed_from_u64(6);
    let (journal, bytes, table) = journalled(&scratch);
    for _ in 0..40 {
        let mut damaged = bytes.clone();
        damaged[random.next_u64() as usize % (bytes.len() - 1)] ^= 1 << (random.next_u64() % 8);
        assert!(resume(&scratch, &journal, &damaged, &table).contains("is damaged"));
    }
}

#[test]
fn many_damaged_lines_get_one_warning() {
    let scratch = Scratch::new();
    let (journal, bytes, table) = journalled(&scratch);
    let damaged = [bytes, b"damaged\n".repeat(500)].concat();
    let warnings = resume(&scratch, &journal, &damaged, &table);
    assert_eq!(warnings.matches("is damaged").count(), 1, "{warnings}");
    assert!(warnings.contains("each of 500 lines"), "{warnings}");
}

#[test]
fn a_journal_of_another_piece_layout_or_version_is_never_mixed_in() {
    let scratch = Scratch::new();
    let (journal, bytes, table) = journalled(&scratch);
    let own = String::from_utf8(bytes).unwrap();
    let header = &own.lines().next().unwrap()[9..];
    for other in [
        header.replace("-2,-1;", ""),
        header.replace("\"prefix\"", "\"later\""),
        header.replace("format=4", "format=5"),
    ] {
        let record = seal(&other, "0 1 1 0:999");
        let whole = format!("{}\n{record}\n", seal("", &other));
        assert!(
            resume(&scratch, &journal, whole.as_bytes(), &table)
                .contains("from another piece, layout or format version")
        );
        let stray = format!("{}\n{record}\n", seal("", header));
        assert!(resume(&scratch, &journal, stray.as_bytes(), &table).contains("line 2 is damaged"));
    }
}

#[test]
fn a_failing_write_is_an_error_and_the_run_resumes_after_it() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 1..15 --out reference");
    let mut failures = String::new();
    let mut limit = 0;
    while limit < 256 {
        let script = format!("ulimit -f {limit}; exec \"$0\" run --rows 1..15 --out results");
        let output = scratch.shell(&script).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
        failures += &String::from_utf8(output.stderr).unwrap();
        limit = limit * 3 / 2 + 1;
    }
    assert!(
        failures.contains("cannot write results/journal/row-")
            && failures.contains("cannot write results/ledger.txt"),
        "{failures}"
    );
    scratch.ok("run --rows 1..15 --out results");
    assert_eq!(
        scratch.read("results/table.csv"),
        scratch.read("reference/table.csv")
    );
}

#[test]
fn a_second_writer_is_refused_while_status_works_and_a_dead_one_leaves_no_lock() {
    let scratch = Scratch::new();
    let run = start(&scratch, LONG_RUN);
    wait_until(|| records(&scratch) > 0);
    scratch.fails(
        1,
        "run --rows 3 --out results",
        "in use by another chesswalk process",
    );
    let status = scratch.ok("status results");
    assert!(
        status.contains("row 21 by doubling")
            && status.contains("time remaining")
            && status.ends_with("; a run is going\n")
    );
    drop(run);
    assert!(scratch.ok("status results").ends_with("no run is going\n"));
    scratch.ok("run --rows 3 --out results");
    assert!(records(&scratch) > 0, "other work must leave the journal alone");
}

#[test]
fn signals_and_the_time_limit_save_exit_3_and_say_how_to_resume() {
    let scratch = Scratch::new();
    for signal in ["INT", "TERM", "USR1"] {
        let before = records(&scratch);
        let mut run = start(&scratch, LONG_RUN);
        wait_until(|| records(&scratch) > before);
        run.signal(signal);
        assert_eq!(run.0.wait().unwrap().code(), Some(3));
        let message = std::io::read_to_string(run.0.stderr.take().unwrap()).unwrap();
        assert!(
            message.contains("To resume:") && message.ends_with(&format!("{LONG_RUN}\n")),
            "{message}"
        );
    }
    for request in ["--rows 20 --engine prefix", "--columns 6"] {
        assert!(
            scratch
                .exits(3, &format!("run {request} --time-limit 300ms --out other"))
                .1
                .contains("To resume:")
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_saves_and_stops_unless_it_is_ignored() {
    let scratch = Scratch::new();
    // The tests themselves may have been started with hang-ups ignored.
    let start = |how: &str| {
        let before = records(&scratch);
        let script = format!("exec env --{how}-signal=HUP \"$0\" {LONG_RUN} --quiet");
        let run = Running(scratch.shell(&script).stderr(Stdio::null()).spawn().unwrap());
        wait_until(|| records(&scratch) > before);
        run.signal("HUP");
        run
    };
    assert_eq!(start("default").0.wait().unwrap().code(), Some(3));

    let mut run = start("ignore");
    let before = records(&scratch);
    wait_until(|| records(&scratch) > before + 2);
    assert!(run.0.try_wait().unwrap().is_none());
}

#[test]
fn a_stop_claims_to_have_saved_only_what_it_has() {
    let scratch = Scratch::new();
    let mut run = start(
        &scratch,
        "run --totals 6 --engine passes --memory 1TiB --threads 1 --out results",
    );
    wait_until(|| scratch.journal("results", "total").is_some());
    run.signal("TERM");
    assert_eq!(run.0.wait().unwrap().code(), Some(3));
    let message = std::io::read_to_string(run.0.stderr.take().unwrap()).unwrap();
    assert!(
        message.contains("none of its units had finished") && !message.contains("is saved,"),
        "{message}"
    );
}

#[test]
fn a_file_size_limit_is_an_error_that_keeps_the_old_file() {
    let scratch = Scratch::new();
    scratch.ok("run --rows 1..4 --out results");
    for line in [
        "bishop 1 1 --svg good.svg",
        "plot results --out good.svg",
        "row 3 --max-k 9999 > long.csv",
    ] {
        scratch.write("good.svg", "good");
        let output = scratch
            .shell(&format!("ulimit -f 1; exec \"$0\" {line}"))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("cannot write"),
            "{output:?}"
        );
        assert_eq!(scratch.read("good.svg"), "good");
    }
}

#[test]
fn runs_that_race_for_a_new_folder_never_mix_their_pieces() {
    let scratch = Scratch::new();
    for round in 0..10 {
        let pieces = ["king", "wazir"];
        let runs =
            pieces.map(|piece| start(&scratch, &format!("run --rows 2 --piece {piece} --out r{round}")));
        let done = runs.map(|mut run| run.0.wait().unwrap().success());
        assert_ne!(done[0], done[1]);
        let row = scratch.ok(&format!("row 2 --piece {}", pieces[usize::from(done[1])]));
        assert_eq!(scratch.read(&format!("r{round}/table.csv")), row);
    }
}

/// A library that is loaded first stands in for a mount that has neither locks nor syncs.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_file_system_without_locks_or_syncs_keeps_a_second_run_out_and_gets_its_results() {
    let scratch = Scratch::new();
    let calls = [
        ("flock", "ENOSYS"),
        ("fsync", "EINVAL"),
        ("fdatasync", "EOPNOTSUPP"),
    ];
    let calls = calls.map(|(call, cause)| format!("int {call}() {{ errno = {cause}; return -1; }}\n"));
    scratch.write("mount.c", format!("#include <errno.h>\n{}", calls.concat()));
    let script = format!("cc -shared -fPIC mount.c -o mount.so && LD_PRELOAD=./mount.so \"$0\" {SHORT_RUN}");
    let output = scratch.shell(&script).output().unwrap();
    let warnings = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && warnings.contains("cannot sync"),
        "{warnings}"
    );
    assert_eq!(scratch.read("results/table.csv"), scratch.ok("row 6"));

    let mut long = scratch.command("run --rows 24 --threads 1 --out results");
    let _first = Running(
        long.env("LD_PRELOAD", "./mount.so")
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    while !scratch.path("results/.owner").exists() {
        std::thread::yield_now();
    }
    let second = scratch
        .command("run --rows 7 --out results")
        .env("LD_PRELOAD", "./mount.so")
        .output()
        .unwrap();
    assert!(
        second.status.code() == Some(1) && String::from_utf8_lossy(&second.stderr).contains("in use"),
        "{second:?}"
    );
}
