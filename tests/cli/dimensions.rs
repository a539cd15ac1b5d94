//! Boards with more than two sides, and the series of endless boards.

use crate::harness::Scratch;

fn data(scratch: &Scratch, arguments: &str) -> String {
    scratch
        .ok(&format!("sequence {arguments} --format data"))
        .trim()
        .into()
}

#[test]
fn series_count_steps_and_say_so() {
    let scratch = Scratch::new();
    let (terms, opening) = scratch.exits(0, "sequence distances --lattice cubic --terms 4");
    assert_eq!(terms, "0 0\n1 6\n2 72\n3 582\n");
    assert!(opening.contains("cubic lattice; n counts steps"), "{opening}");
    // Steps of length 1: a second step goes 2, or the root of 3 or of 1 on the triangular lattice.
    assert_eq!(
        data(&scratch, "distances --lattice triangular --terms 3"),
        "0, 6, 72"
    );
    assert_eq!(
        data(&scratch, "distances --lattice honeycomb --terms 3"),
        "0, 3, 18"
    );
    assert_eq!(
        data(&scratch, "polygons --lattice honeycomb --terms 8"),
        "0, 0, 0, 1, 0, 0, 0, 3"
    );
    assert_eq!(
        data(&scratch, "walks --piece king --dimensions 3 --terms 3"),
        "1, 26, 650"
    );
    assert_eq!(
        data(&scratch, "walks --piece leaper:1,1,1 --terms 4"),
        "1, 8, 56, 392"
    );
    assert_eq!(
        data(&scratch, "walks --piece wazir --dimensions 6 --terms 5"),
        "1, 12, 132, 1452, 15852"
    );
    assert_eq!(scratch.ok("row 4 --plane --lattice diamond"), "36\n");
}

/// A001413 counts each polygon of n steps 2n times.
#[test]
fn cubic_polygons_are_the_published_ones() {
    let scratch = Scratch::new();
    for (steps, rooted) in [(4, 24_u64), (12, 762_096), (20, 70_742_410_800)] {
        let found = data(
            &scratch,
            &format!("polygons --lattice cubic --first {steps} --terms 1"),
        );
        assert_eq!(found, (rooted / (2 * steps)).to_string());
    }
}

#[test]
fn a_series_is_sharded_merged_confirmed_and_verified() {
    let scratch = Scratch::new();
    let series = "sequence walks --lattice diamond --terms 29 --double-check";
    for shard in 0..2 {
        scratch.ok(&format!("{series} --out s{shard} --shard {shard}/2"));
    }
    scratch.ok("merge --out all s0 s1");
    assert!(scratch.read("all/walks.csv").contains("\n27,5243388472212\n28,"));
    assert!(!scratch.read("all/provenance.csv").contains("not confirmed"));
    assert_eq!(scratch.ok("bfile A001394 --from all").lines().count(), 29);
    scratch.ok("verify all --strict");
    scratch.edit("all/walks.csv", "\n3,36", "\n3,37");
    assert!(scratch.exits(1, "verify all/walks.csv").0.contains("37"));
}

#[test]
fn a_cube_goes_wherever_a_board_does() {
    let scratch = Scratch::new();
    assert_eq!(scratch.ok("count 6 4x4x4 --piece wazir"), "51504\n");
    assert_eq!(scratch.ok("count 2 3x3x3 --piece rook --start 1,2,3"), "6\n");
    assert_eq!(scratch.ok("count 3 4x4x4 --piece wazir --wrap xyz"), "1920\n");
    assert_eq!(
        data(
            &scratch,
            "tours --boards 2x2xn --piece wazir --closed --undirected --terms 3"
        ),
        "1, 6, 22"
    );
    assert_eq!(
        scratch.ok("row 4 --piece wazir --dimensions 3 --polynomial"),
        "150*k^3 - 426*k^2 + 312*k - 48 for k >= 3\n"
    );
    assert!(
        scratch
            .ok("row 2 --piece rook --dimensions 3 --formula")
            .starts_with("a(k) = 3*k^4 - 3*k^3 for k >= 1")
    );
    assert!(
        scratch
            .ok("count 2 2x2x3 --piece wazir --by-start")
            .starts_with("x,y,z,count\n1,1,1,3\n1,1,2,4\n")
    );
    scratch.write("walk.txt", scratch.ok("walks 27 3x3x3 --piece wazir --limit 2"));
    let checked = scratch.ok("walks --check walk.txt --board 3x3x3 --piece wazir");
    assert_eq!(checked.matches("tour of all 27 squares").count(), 2);

    scratch.ok("run --out cubes --piece wazir --rows 1..5 --boards 2x2x2..3 --double-check");
    assert!(
        scratch
            .read("cubes/rectangles.csv")
            .starts_with("n,width,height,depth,count\n1,2,2,2,8\n")
    );
    assert_eq!(scratch.ok("count 5 3 --from cubes"), "3240\n");
    for file in ["", "/rectangles.csv", "/boxes.csv", "/polynomials.csv"] {
        scratch.ok(&format!("verify cubes{file} --strict"));
    }
}

#[test]
fn what_has_no_meaning_there_is_refused() {
    let scratch = Scratch::new();
    for (line, cause) in [
        ("count 3 4x4x4 --piece bishop", "no one meaning in 3 dimensions"),
        ("count 3 4x4x4 --start a1", "a number from 1 for each side"),
        ("count 3 4x4 --wrap z", "an axis that a board with 2 sides lacks"),
        ("count 3 4x4 --dimensions 3", "moves in 3 dimensions"),
        ("count 3 4x4x4 --moves 1,0", "each of the 3 dimensions"),
        ("count 3 2x2x2x2x2x2x2", "2 to 6 sides"),
        ("count 3 4x4x4 --lattice diamond", "is endless"),
        ("walks 3 4x4x4 --svg walk.svg", "only a flat board"),
        ("sequence walks --piece rook", "no endless board"),
        ("sequence walks --start a1", "no endless board"),
        ("sequence polygons --undirected", "no direction"),
        ("sequence walks --boards nxn", "takes no --boards"),
        (
            "sequence walks --lattice cubic --first 100 --terms 1",
            "would take",
        ),
    ] {
        scratch.fails(2, line, cause);
    }
}
