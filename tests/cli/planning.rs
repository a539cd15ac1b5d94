//! The planner on questions unlike the table's: what it picks, and what it refuses.

use crate::harness::Scratch;

#[test]
fn questions_that_one_engine_finds_easy_are_planned_as_easy() {
    let scratch = Scratch::new();
    // The wrong engine takes years, so a limit of a day holds on any machine, however busy.
    for request in [
        "--columns 7x7 --piece fiveleaper",
        "--tours 8x8 --piece zebra --start a1 --end opposite",
        "--boards 1x1000 --piece wazir",
        "--rows 18 --memory 100MiB",
        "--tours 7x7 --memory 128MiB",
    ] {
        assert!(
            scratch.json(&format!("plan {request}"))["seconds"]
                .as_f64()
                .unwrap()
                < 86_400.0,
            "{request}"
        );
    }
    assert_eq!(
        scratch.ok("tours 6x6 --moves 1,0_0,1_1,1 --wrap xy --closed"),
        "129024\n"
    );
    assert_eq!(scratch.ok("count 2 64 --piece queen"), "857472\n");
}

#[test]
fn each_question_gets_one_job_by_an_engine_that_suits_it() {
    let scratch = Scratch::new();
    for (request, suitable) in [
        (
            "--boards 12x12 --totals --piece wazir --closed",
            &["transfer"][..],
        ),
        (
            "--boards 15x16 --max-n 24 --piece king --start a1 --end opposite",
            &["sparse", "memo"],
        ),
        // A sample of its starts must not keep to one edge of the board.
        (
            "--boards 15x16 --max-n 18 --piece one-way-king-c --closed",
            &["memo", "sparse"],
        ),
        // The first second of a sparse sweep suggests minutes, and it would take days.
        ("--tours 9x10 --closed --memory 2GiB", &["frontier halves"]),
        // A bound on its counts suggests that halves would need primes, and it does not.
        (
            "--boards 10x13 --piece wazir --wrap x --closed",
            &["frontier halves"],
        ),
        // Its tours come with its other lengths, so they need no transfer.
        ("--boards 5x30 --piece king", &["frontier", "frontier halves"]),
    ] {
        let plan = scratch.json(&format!("plan {request}"));
        let [job] = &plan["jobs"].as_array().unwrap()[..] else {
            panic!("{request}: {plan}");
        };
        assert!(
            suitable.contains(&job["engine"].as_str().unwrap()),
            "{request}: {job}"
        );
    }
}

#[test]
fn a_sparse_sweep_is_not_dismissed_on_its_first_steps() {
    let scratch = Scratch::new();
    // Those grow as if the sweep would take years, and it takes a second or two.
    let rows = "..........x./x......x..../.x.....x..../............/......xxx.../......x....x/\
                ...x......x./.........x../.x.......x../............/.x...x....../...xx......./\
                .x.x.....x.x/x..........x/............/......xx..../x.......xx../....x.....x.";
    scratch.write("holes.txt", rows.replace('/', "\n"));
    for longest in [23, 27] {
        let plan = scratch.json(&format!(
            "plan --map holes.txt --max-n {longest} --piece leaper:1,6 --closed"
        ));
        assert_eq!(plan["jobs"][0]["engine"], "sparse", "{plan}");
    }
}

#[test]
fn a_long_sweep_has_many_units_and_the_same_in_any_memory() {
    let scratch = Scratch::new();
    let [small, large] = ["20GiB", "200GiB"].map(|memory| {
        let plan = scratch.json(&format!(
            "plan --tours 10x10 --closed --engine halves --memory {memory}"
        ));
        plan["jobs"][0]["units"].as_u64().unwrap()
    });
    assert!(small > 100, "{small}");
    assert_eq!(small, large);
}

#[test]
fn colours_degrees_and_components_rule_tours_out_with_no_job() {
    let scratch = Scratch::new();
    scratch.write("three-leaves", "x.x.x.x\n.......\n.......\n");
    let room = "............x............\n".repeat(12);
    let door = "xxxxxxxxxxxx.xxxxxxxxxxxx\n";
    scratch.write("two-rooms", format!("{door}{room}"));
    scratch.write("four-rooms", format!("{room}{door}{room}"));
    for request in [
        "--map two-rooms --tours --piece king --closed",
        "--map two-rooms --tours --piece king --start a1 --end c1",
        "--map two-rooms --tours --piece king --start m13",
        "--map two-rooms --tours --moves 1,1_-1,1_1,-1_-1,-1_1,0 --closed",
        "--map four-rooms --tours --piece king",
        "--tours 31x31 --closed",
        "--tours 30x30 --start a1 --end opposite",
        "--tours 30x30 --piece camel",
        "--map three-leaves --tours --piece wazir",
    ] {
        assert_eq!(
            scratch.json(&format!("plan {request}"))["jobs"],
            serde_json::json!([]),
            "{request}"
        );
    }
}

#[test]
fn lengths_that_cannot_reach_the_end_are_zero_with_no_job() {
    let scratch = Scratch::new();
    // Counting any of these would be refused as too long.
    for question in [
        "41 12x12 --closed",
        "60 14x14 --start a1 --end opposite",
        "61 14x14 --start a1 --end a2",
        "301 30x30 --moves 1,0_0,1_-1,-1 --closed",
    ] {
        assert_eq!(scratch.ok(&format!("count {question}")), "0\n", "{question}");
    }
}

#[test]
fn work_of_over_a_day_that_would_not_be_saved_is_refused() {
    for line in ["row 31", "tours 8 --closed --memory 20GiB"] {
        Scratch::new().fails(
            2,
            &format!("{line} --threads 2"),
            "`chesswalk run` saves its work",
        );
    }
}

#[test]
fn cycles_and_one_way_tours_can_be_double_checked() {
    let scratch = Scratch::new();
    for line in [
        "count 4 8 --piece queen --closed",
        "count 3 40 --piece queen --closed",
        "tours 5x5 --moves 1,0_0,1_1,1 --wrap xy",
    ] {
        assert_eq!(scratch.ok(&format!("{line} --double-check")), scratch.ok(line));
    }
}

#[test]
fn one_impossible_job_does_not_hide_the_others() {
    let (plan, error) = Scratch::new().exits(2, "plan --rows 10 --tours 40x40");
    assert!(
        plan.contains("row 10") && error.contains("40x40"),
        "{plan}{error}"
    );
}

#[test]
fn a_large_torus_with_few_squares_has_only_their_tours() {
    let scratch = Scratch::new();
    scratch.write(
        "map",
        format!(
            "...{}\n{}",
            "x".repeat(61),
            format!("{}\n", "x".repeat(64)).repeat(63)
        ),
    );
    assert_eq!(scratch.ok("tours --map map --wrap xy --piece wazir"), "2\n");
}

#[test]
fn a_job_that_overruns_its_price_is_chosen_again() {
    let scratch = Scratch::new();
    // A chain leads to a clique, and at each link almost every choice is a dead end, so no sample gets there.
    let mut edges = String::new();
    for link in 0..3 {
        edges += &format!("link{link} link{}\n", link + 1);
        edges.extend((0..100).map(|leaf| format!("link{link} leaf{leaf}\n")));
    }
    for from in 0..30 {
        edges += &format!("link3 core{from}\n");
        edges.extend((0..30).map(|to| format!("core{from} core{to}\n")));
    }
    scratch.write("graph", edges);
    let walks: u128 = (11..=30).product();
    let question = "24 --graph graph --directed --start link0";
    assert_eq!(
        scratch.ok(&format!("count {question} --time-limit 5min")),
        format!("{walks}\n")
    );
}

#[test]
fn resuming_finishes_the_work_of_runs_that_forced_different_engines() {
    let scratch = Scratch::new();
    let run = crate::running::start(&scratch, "run --rows 22 --out results");
    crate::running::wait_until(|| scratch.journal("results", "row").is_some());
    drop(run);
    let run = crate::running::start(
        &scratch,
        "run --boards 7x7 --engine passes --threads 1 --out results",
    );
    crate::running::wait_until(|| scratch.journal("results", "column").is_some());
    drop(run);
    for engine in ["auto", "doubling"] {
        let plan = scratch
            .json(&format!("plan --resume --engine {engine} --out results"))
            .to_string();
        assert!(plan.contains("row 22") && plan.contains("on 7x7"), "{plan}");
    }
}

#[test]
fn a_refusal_gives_one_reason_and_what_would_help() {
    let scratch = Scratch::new();
    for (line, cause) in [
        ("tours 3x1000000000000", "is too large"),
        (
            "column 6148914691236517206x6148914691236517207 --total",
            "is too large",
        ),
        ("row 5 --engine frontier", "leave out --engine"),
        ("tours 14x14", "a smaller board"),
    ] {
        scratch.fails(2, line, cause);
        assert!(scratch.exits(2, line).1.matches(" by ").count() <= 1, "{line}");
    }
}
