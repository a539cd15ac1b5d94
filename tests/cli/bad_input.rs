//! Bad input gets one line that names the cause.

use crate::harness::Scratch;

#[test]
fn bad_arguments_exit_2_with_their_cause() {
    let scratch = Scratch::new();
    for (line, cause) in [
        ("count 0 3", "1 or more"),
        ("count -3 3", "1 or more"),
        ("count 3 -1", "1 or more"),
        ("count three 3", "1 or more"),
        ("count 3", "required"),
        ("count 3 99999999999999999999999", "the limit is"),
        ("count 3 --board 0x4", "no squares"),
        ("count 3 --board 8by8", "WIDTHxHEIGHT"),
        ("count 3 3 --threads 0", "--threads"),
        ("count 3 3 --memory lots", "a size such as"),
        ("count 3 3 --engine magic", "possible values"),
        ("count 500 500", "limit"),
        ("count 40 20", "years"),
        ("count 60 60 --piece rook", "years"),
        ("count 5 3000 --piece rook", "the limit"),
        ("row 100000", "limit"),
        ("row 30 --engine prefix", "years"),
        ("row 5 --engine frontier", "leave out --engine"),
        ("row 5 --polynomial --plane", "cannot be used with"),
        ("row 5 --polynomial --piece queen", "no quadratic"),
        ("row 5 --plane --piece rook", "no endless board"),
        ("row 5 --piece bishop", "give --max-k"),
        ("column 1000", "the limit is 4096"),
        ("column 20", "years"),
        (
            "column 3 --piece one-way-king-a --engine frontier",
            "one-way moves",
        ),
        ("run --out results", "required"),
        ("run --rows 9..3 --out results", "reversed"),
        ("run --rows 0..3 --out results", "1 or more"),
        ("run --rows 1..50 --out results", "years"),
        ("run --antidiagonals 900 --out results", "limit"),
        ("run --rows 3 --shard 4/4 --out results", "I from 0 to N-1"),
        ("run --rows 3 --time-limit soon --out results", "a time such as"),
        ("bfile A186815", "did you mean 'A186851'"),
        ("bfile A186851 --piece king", "belongs to the knight"),
        ("bfile A186851 --terms 1000000", "limit"),
        ("count 3 3 --piece knigth", "did you mean 'knight'"),
        ("count 3 3 --moves _", "empty"),
        ("count 3 3 --moves 1,0_0,0", "0,0 is not a move"),
        ("count 3 3 --moves 1,2_1,2", "repeated"),
        ("count 3 3 --moves 1,17", "too long"),
        ("count 3 3 --moves 1;2", "not a move"),
        ("bishop 1 2", "light square"),
        ("bishop 9 1", "off the board"),
        ("bishop -1 1", "off the board"),
        ("pass 3 --prime 65520", "not a prime"),
        ("verify missing.csv", "cannot read missing.csv"),
        ("bishop --check missing.txt", "cannot read missing.txt"),
        ("table .", "not a results folder"),
        ("status missing", "cannot read missing"),
        ("cuont 3 3", "count"),
    ] {
        scratch.fails(2, line, cause);
    }
    assert!(!scratch.path("results").exists());
}

#[test]
fn a_folder_that_cannot_be_written_is_found_before_counting() {
    let scratch = Scratch::new();
    scratch.write("file", "");
    scratch.fails(1, "run --rows 24 --out file/results", "cannot write file/results");
}

#[test]
fn a_time_limit_on_unsaved_work_is_a_failure() {
    Scratch::new().fails(1, "row 23 --time-limit 0.2s", "only `chesswalk run` saves");
}
