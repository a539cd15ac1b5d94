//! Fixed ends, cycles, holes and joined edges, through every command that takes them.

use crate::harness::Scratch;

const KEYPAD: &str = "...\n...\n...\nx.x\n";

#[test]
fn known_values_come_out_of_every_engine() {
    let scratch = Scratch::new();
    scratch.write("keypad.txt", KEYPAD);
    for (line, expected) in [
        ("count 5 --board 4x4 --start a1", 20),
        ("count 6 --board 4x4 --closed --undirected", 20),
        ("count 4 --map keypad.txt", 32),
        ("tours --board 5x5 --piece wazir --start a1 --end e5", 104),
        ("tours --board 5x5 --start 1,1", 304),
        ("count 3 --board 2x2 --piece wazir --wrap xy", 8),
        ("count 2 --board 4x4 --piece knight+wazir", 48 + 48),
    ] {
        for engine in [
            "auto --double-check",
            "prefix",
            "doubling",
            "frontier",
            "passes",
            "halves",
        ] {
            if engine == "doubling" && line.contains("--closed") {
                scratch.fails(2, &format!("{line} --engine doubling"), "does not count cycles");
            } else {
                assert_eq!(
                    scratch.ok(&format!("{line} --engine {engine}")),
                    format!("{expected}\n"),
                    "{line} by {engine}"
                );
            }
        }
    }
    assert_eq!(scratch.ok("tours --board 6x6 --closed --undirected"), "9862\n");
    assert_eq!(
        scratch.ok("row 3 --piece leaper:1,4"),
        scratch.ok("row 3 --piece giraffe")
    );
}

#[test]
fn contradictions_and_bad_maps_exit_2_with_their_cause() {
    let scratch = Scratch::new();
    for (name, text) in [
        ("keypad", KEYPAD),
        ("ragged", "...\n..\n"),
        ("empty", "\n"),
        ("holes", "xx\n"),
        ("digits", "010\n"),
    ] {
        scratch.write(name, text);
    }
    for (line, cause) in [
        ("count 3 --map keypad --start a1", "the start a1 is a hole"),
        ("count 3 2 --end e1", "off the 4x4 board"),
        ("count 3 --map ragged", "line 2: the map is ragged"),
        ("count 3 --map empty", "the map is empty"),
        ("count 3 --map holes", "the map is empty"),
        ("count 3 --map digits", "--squares 0 --holes 1"),
        ("count 3 2 --map keypad", "cannot go with K"),
        ("count 4 2 --closed --start a1", "no marked start"),
        ("count 4 2 --undirected --end a1", "gives a walk its direction"),
        ("count 4 3 --undirected --piece one-way-king-a", "one-way moves"),
    ] {
        scratch.fails(2, line, cause);
    }
}

#[test]
fn a_map_is_read_as_people_save_it() {
    let scratch = Scratch::new();
    for text in [
        format!("\u{FEFF}{}", KEYPAD.replace('\n', "\r\n")),
        format!("# A telephone\n\n{}\n\n", KEYPAD.to_uppercase()),
        "  . . .\n  . . .\n  . . .\n  x . x".into(),
        "…\n…\n…\nx.x\n".into(),
    ] {
        scratch.write("map.txt", &text);
        assert_eq!(scratch.ok("count 4 --map map.txt --end b1"), "4\n", "{text}");
    }
}

#[test]
fn a_problem_is_sharded_checked_and_never_mixed_with_another() {
    let scratch = Scratch::new();
    let request = "--boards 3x4..7 --tours 3 --start a1 --double-check";
    for shard in 0..2 {
        scratch.ok(&format!("run {request} --shard {shard}/2 --out s{shard}"));
    }
    scratch.ok("merge --out corner s0 s1");
    scratch.ok("verify corner --strict");
    assert_eq!(scratch.read("corner/tours.csv"), "width,height,tours\n5,5,304\n");
    assert_eq!(
        scratch.ok("column --board 3x7 --start a1 --from corner"),
        scratch.ok("column --board 3x7 --start a1")
    );

    scratch.fails(
        2,
        "run --tours 3 --out corner",
        "belongs to the knight (start a1), not the knight",
    );
    scratch.fails(
        1,
        "tours 3 --from corner",
        "it holds those for the knight (start a1)",
    );
    scratch.ok("run --tours 3 --out free");
    scratch.fails(
        2,
        "merge --out both free corner",
        "belongs to the knight (start a1)",
    );
}
