//! `--device`, on the best adapter there is. With no adapter at all, these tests fail.

use crate::harness::Scratch;

#[test]
fn a_count_on_each_device_confirms_the_other() {
    let scratch = Scratch::new();
    let cells = "--columns 7 --max-n 9 --wrap x";
    scratch.ok(&format!("run {cells} --piece zebra --device gpu --out gpu"));
    scratch.ok(&format!(
        "run {cells} --piece zebra --engine doubling --device cpu --out cpu"
    ));
    assert_eq!(scratch.read("gpu/table.csv"), scratch.read("cpu/table.csv"));
    assert!(
        scratch.read("gpu/provenance.csv").contains("column n=8..9 on"),
        "two lengths share a job"
    );
    scratch.ok("merge gpu cpu --out both");
    let provenance = scratch.read("both/provenance.csv");
    assert!(
        provenance.contains("double-checked by doubling on the GPU, other code"),
        "{provenance}"
    );
    scratch.ok("column 7 --max-n 9 --wrap x --piece zebra --from both --double-check");
}

#[test]
fn shards_use_the_gpu_when_they_are_told_to() {
    let scratch = Scratch::new();
    let cell = "--columns 5 --max-n 12";
    scratch.ok(&format!("run {cell} --shard 0/2 --device gpu --out a"));
    scratch.ok(&format!(
        "run {cell} --shard 1/2 --device gpu --device-memory 16MiB --out b"
    ));
    scratch.ok("merge a b --out both");
    assert_eq!(scratch.ok("count 12 7x7 --from both"), scratch.ok("count 12 7x7"));
}

#[test]
fn what_a_gpu_cannot_count_is_refused() {
    let scratch = Scratch::new();
    scratch.fails(2, "count 9 17x17 --device gpu", "256 squares");
    let mut command = scratch.command("count 9 8x8 --device gpu");
    let output = command
        .env("VK_DRIVER_FILES", "none")
        .env("VK_ICD_FILENAMES", "none")
        .output()
        .unwrap();
    if cfg!(target_os = "linux") {
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("no GPU can be used"));
    }
}
