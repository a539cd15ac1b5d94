//! What the counting commands print.

use std::io::Read;
use std::process::Stdio;

use chesswalk::BigUint;

use crate::harness::Scratch;

#[test]
fn each_command_prints_its_documented_form() {
    let scratch = Scratch::new();
    for (line, expected) in [
        ("count 12 6", "1265186112\n"),
        ("count 12 --board 3x4", "16\n"),
        (
            "row 8 --polynomial",
            "861896*k^2 - 6840120*k + 12695408 for k >= 12\n",
        ),
        ("row 8 --plane", "861896\n"),
        ("row 3 --max-k 2", "n,k,count\n3,1,16\n3,2,104\n"),
        (
            "row 2 --piece rook --max-k 3",
            "n,k,count\n2,1,0\n2,2,8\n2,3,36\n",
        ),
        ("column 2 --max-n 2", "n,k,count\n1,2,16\n2,2,48\n"),
        (
            "column --board 2x3",
            "n,width,height,count\n1,2,3,6\n2,2,3,4\n3,2,3,0\n4,2,3,0\n5,2,3,0\n6,2,3,0\n",
        ),
        ("column 3 --total", "38010672\n"),
        ("column 3 --total --engine doubling", "38010672\n"),
        ("column 2 --total --max-n 3", "152\n"),
        ("count 3 3 --moves -1,-1_1,0_0,1", "31\n"),
        ("count 3 3 --piece A187507 --double-check", "31\n"),
    ] {
        assert_eq!(scratch.ok(line), expected, "{line}");
    }
}

#[test]
fn a_row_goes_three_past_the_start_of_its_quadratic() {
    assert!(
        Scratch::new()
            .ok("row 9 --piece giraffe")
            .lines()
            .last()
            .unwrap()
            .starts_with("9,35,")
    );
}

#[test]
fn nothing_wraps_on_a_huge_board() {
    let k = BigUint::from(10_u8).pow(18);
    let expected = &k * &k * 861_896_u32 + 12_695_408_u32 - &k * 6_840_120_u32;
    assert_eq!(
        Scratch::new().ok(&format!("count 8 {k}")),
        format!("{expected}\n")
    );
}

#[test]
fn a_walk_longer_than_the_board_is_zero_at_once() {
    for line in [
        "count 65 6",
        "count 1000000000000 1000",
        "count 33 8 --piece bishop",
    ] {
        assert_eq!(Scratch::new().ok(line), "0\n");
    }
}

#[test]
fn a_pass_gives_the_published_values_modulo_its_prime() {
    let scratch = Scratch::new();
    assert_eq!(scratch.ok("pass 4 --y 0"), format!("{}\n", 6_637_920 % 65_521));
    assert_eq!(
        scratch.ok("pass 4 --prime 32771"),
        format!("{}\n", 2 * 278_982_789_260_u64 % 32_771)
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let scratch = Scratch::new();
    let mut child = scratch
        .command("row 3 --max-k 100000")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 5]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert_eq!(
        String::from_utf8_lossy(&output.stderr).lines().count(),
        1,
        "only the opening line"
    );
}

#[test]
fn a_memory_limit_changes_the_plan_or_refuses_with_the_figure() {
    let scratch = Scratch::new();
    let bytes = |memory| {
        scratch.json(&format!("plan --columns 5 --engine frontier --memory {memory}"))["bytes"]
            .as_u64()
            .unwrap()
    };
    assert!(bytes("8GiB") > 300 << 20 && bytes("300MiB") <= 300 << 20);
    scratch.fails(
        2,
        "column 6 --engine passes --memory 1GiB",
        "GiB of memory, and the limit is 1.0 GiB",
    );
}

#[test]
fn a_quick_column_that_fits_is_not_sliced() {
    let plan = Scratch::new().ok("plan --columns 5 --memory 8GiB");
    assert!(plan.contains("frontier") && !plan.contains("halves"), "{plan}");
}

#[test]
fn slurm_sets_the_default_limits() {
    let scratch = Scratch::new();
    let output = scratch
        .command("plan --columns 5 --engine frontier --format json")
        .env("SLURM_CPUS_PER_TASK", "1")
        .env("SLURM_MEM_PER_CPU", "400")
        .output();
    let plan: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    assert!(
        plan["bytes"].as_u64().unwrap() <= 360 << 20 && plan["threads"] == 1,
        "{plan}"
    );
}

#[test]
fn the_manual_page_and_the_completions_have_every_command() {
    let scratch = Scratch::new();
    let help = scratch.ok("--help");
    let manual = scratch.ok("man");
    let completions = scratch.ok("completions bash");
    let listed = help
        .lines()
        .skip_while(|line| !line.starts_with("Usage"))
        .take_while(|line| *line != "Options:");
    let names: Vec<_> = listed
        .filter(|line| line.starts_with("  ") && !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(names.len() > 12 && names[0] == "run");
    for name in names {
        assert!(
            manual.contains(&format!("CHESSWALK {}", name.to_uppercase())) && completions.contains(name),
            "{name}"
        );
    }
}
