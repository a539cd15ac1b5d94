//! Maps as people draw them: read as the board that they show, or refused.

use crate::harness::Scratch;

/// The one-line form of the board that a drawing is read as.
fn read_as(scratch: &Scratch, drawing: &str, options: &str) -> String {
    scratch.write("map", drawing);
    scratch.json(&format!("count 1 --map map {options}"))["map"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn walls_in_the_first_cell_and_ends_are_part_of_the_board() {
    let scratch = Scratch::new();
    for (drawing, line, count) in [
        (".,.,.\n.,.,.\n.,.,.\n#,.,#\n", "count 4", "32\n"),
        (
            ".,.,.,.\n#,.,.,.\n#,.,.,.\n.,.,.,.\n",
            "tours --piece wazir",
            "8\n",
        ),
    ] {
        scratch.write("map", drawing);
        assert_eq!(scratch.ok(&format!("{line} --map map")), count);
    }
    scratch.write("drawn", "....\n#S..\n....\n");
    scratch.write("bare", "....\nx...\n....\n");
    assert_eq!(
        scratch.ok("column --map drawn --piece wazir"),
        scratch.ok("column --map bare --piece wazir --start b2")
    );
    scratch.ok("tours --map drawn --start b2");
    scratch.fails(2, "tours --map drawn --start a1", "S or E is on another square");
    scratch.fails(2, "tours --map drawn --closed", "no marked start");
}

#[test]
fn every_usual_drawing_is_the_same_board() {
    let scratch = Scratch::new();
    for (drawing, options) in [
        ("#..\n.*.\n", ""),
        ("# . .\n. # .\n", ""),
        ("x;.;.;;\r\n.;X;.;;\r\n", ""),
        ("\"#..\"\n\".#.\"\n", ""),
        ("|#|.|.|\n|.|#|.|\n", ""),
        ("#######\n# A map\n#######\n#..\n.#.  # the first rank\n", ""),
        ("#comment\n#\n  #..\n  .#.\n", ""),
        ("100\n010\n", "--squares 0 --holes 1"),
        ("[[1, 0, 0],\n [0, 1, 0]]\n", "--squares 0 --holes 1"),
        (" oo\no o\n", "--squares o --holes _"),
        (",.,.\n.,,.\n", "--holes _"),
        ("x  \n x\n", "--squares _"),
    ] {
        assert_eq!(read_as(&scratch, drawing, options), "x../.x.", "{drawing}");
    }
    assert_eq!(
        read_as(&scratch, "# A maze\n####\n#..#\n####\n", ""),
        "xxxx/x..x/xxxx"
    );
}

#[test]
fn a_drawing_with_two_readings_is_refused_with_its_line_and_the_cure() {
    let scratch = Scratch::new();
    for (drawing, cause) in [
        (
            ",.,.,.\n.,.,.,\n,.,.,.\n",
            "line 2: empty cells put this rank's marks out of line; if they are holes, give --holes ' '",
        ),
        (" ...\n...\n", "line 2: spaces"),
        (".. ..\n.. ..\n", "line 1: spaces"),
        (".,.\n,\n.,.\n", "line 2: empty cells"),
        ("...\n.0.\n", "line 2: '0' may be a square or a hole"),
        ("....\n#ab#\n....\n", "line 2: '#ab#' may be a rank or a comment"),
        ("....\n#.o.\n", "line 2: 'o' is neither"),
        ("...\n#N/A\n", "line 2"),
        ("S.\n.S\n", "line 2: a map may have one S"),
    ] {
        scratch.write("map", drawing);
        scratch.fails(2, "count 1 --map map", cause);
    }
    scratch.write("map", ",.,.,.\n.,.,.,\n,.,.,.\n");
    assert_eq!(scratch.ok("tours --map map --piece wazir --holes _"), "0\n");
}
