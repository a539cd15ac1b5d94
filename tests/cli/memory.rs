//! `--memory` is a ceiling on the peak that the system sees.

use std::time::Duration;

use crate::harness::Scratch;
use crate::running::start;

/// The highest reading of a command's peak, in KiB. The command must succeed.
fn peak(scratch: &Scratch, line: &str) -> u64 {
    let mut running = start(scratch, line);
    let status_file = format!("/proc/{}/status", running.0.id());
    let mut peak = None;
    while running.0.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(&status_file).unwrap();
        let reading = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak = peak.max(reading.map(|text| text.trim_end_matches("kB").trim().parse().unwrap()));
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(running.0.wait().unwrap().success(), "{line}");
    peak.unwrap()
}

#[test]
fn doubling_stays_within_the_limit() {
    const LIMIT_MIB: u64 = 56;
    let scratch = Scratch::new();
    // Half-walks that spread widely, that have many reaches, and that are long.
    for count in [
        "row 12 --piece fiveleaper",
        "row 14 --piece fiveleaper",
        "row 30 --piece wazir",
    ] {
        let line = format!("{count} --engine doubling --threads 1 --memory {LIMIT_MIB}MiB --quiet");
        let peak = peak(&scratch, &line);
        assert!(peak <= LIMIT_MIB << 10, "{line} took {peak} KiB");
    }
}
