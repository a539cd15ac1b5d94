//! Bishop routes: made, checked and drawn.

use std::collections::HashSet;

use assert_cmd::Command;

use crate::harness::Scratch;

const TOUR: &str = "1 1\n8 8\n7 7\n8 6\n3 1\n1 3\n6 8\n5 7\n4 8\n1 5\n5 1\n8 4\n7 3\n8 2\n7 1\n1 7\n2 8\n";

#[test]
fn the_textbook_route_has_17_18_or_19_coordinates() {
    let scratch = Scratch::new();
    assert_eq!(scratch.ok("bishop 1 1"), format!("17\n{TOUR}"));
    assert_eq!(scratch.ok("bishop 6 6"), format!("18\n6 6\n{TOUR}"));
    assert_eq!(scratch.ok("bishop 5 3"), format!("19\n5 3\n4 4\n{TOUR}"));
}

/// Whether `moves` moves can pass over what is left, knowing only that rim squares end moves.
fn can_cover(at: (i32, i32), left: u64, moves: u32, hopeless: &mut HashSet<((i32, i32), u64, u32)>) -> bool {
    const RIM: u64 = 0xFF81_8181_8181_81FF;
    if left == 0 || (left & RIM).count_ones().max(1) > moves || !hopeless.insert((at, left, moves)) {
        return left == 0;
    }
    [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().any(|(dx, dy)| {
        let mut left = left;
        let mut ray = (1..8)
            .map(|far| (at.0 + far * dx, at.1 + far * dy))
            .take_while(|(x, y)| (0..8).contains(x) && (0..8).contains(y));
        ray.any(|(x, y)| {
            left &= !(1 << (8 * x + y));
            can_cover((x, y), left, moves - 1, hopeless)
        })
    })
}

#[test]
fn all_32_starts_are_valid_and_no_route_is_shorter() {
    const DARK: u64 = 0xAA55_AA55_AA55_AA55;
    let scratch = Scratch::new();
    assert_eq!(scratch.ok("bishop --all").lines().filter(|line| line.contains(",true,")).count(), 32);
    let (csv, mut hopeless) = (scratch.ok("bishop --all --shortest"), HashSet::new());
    assert!(
        csv.starts_with("x,y,coordinates,valid,textbook_coordinates,route\n") && csv.lines().count() == 33
    );
    for fields in csv.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>()) {
        let [x, y, coordinates] = [0, 1, 2].map(|at| fields[at].parse::<i32>().unwrap());
        scratch.write("route.txt", fields[5]);
        assert!(
            scratch.ok("bishop --check route.txt").starts_with(&format!("valid: {coordinates} coordinates"))
        );
        let left = DARK & !(1 << (8 * (x - 1) + y - 1));
        assert!(!can_cover((x - 1, y - 1), left, coordinates as u32 - 2, &mut hopeless), "({x}, {y})");
    }
    assert!(can_cover((0, 0), DARK & !1, 16, &mut HashSet::new()));
}

#[test]
fn a_route_broken_in_each_way_is_rejected_for_that_reason() {
    let scratch = Scratch::new();
    for (route, cause) in [
        (TOUR.replace("8 8", "9 9"), "coordinate 2, line 2: (9, 9) is off the board"),
        (TOUR.replace("7 7", "7 8"), "(7, 8) is a light square"),
        (TOUR.replace("7 7\n", ""), "(8, 8) to (8, 6) is not a move along a diagonal"),
        (TOUR.replace("7 7\n", "7 7\n7 7\n"), "(7, 7) to (7, 7) is not a move"),
        (TOUR.replace("2 8\n", ""), "misses 1 of the 32 dark squares, first (2, 8)"),
        (format!("{}{TOUR}", "1 1\n2 2\n".repeat(8)), "33 coordinates, and the limit is 32"),
        (format!("18\n{TOUR}"), "the count is 18, but 17 coordinates follow"),
    ] {
        scratch.write("route.txt", route);
        scratch.fails(1, "bishop --check route.txt", cause);
    }
    for (text, cause) in
        [("", "no route"), ("17\n", "no route"), ("1 1\n8 eight\n", "line 2: '8 eight' is not a square")]
    {
        scratch.write("route.txt", text);
        scratch.fails(2, "bishop --check route.txt", cause);
    }
}

#[test]
fn routes_are_read_in_every_notation() {
    let scratch = Scratch::new();
    let notations: [fn(u8, u8) -> String; 5] = [
        |x, y| format!("{x} {y}\n"),
        |x, y| format!("({x}, {y})\r\n"),
        |x, y| format!("{x},{y}\n\n"),
        |x, y| format!("{}{y}\n", char::from(b'a' + x - 1)),
        |x, y| format!("({x}, {y}) -> "),
    ];
    for notation in notations {
        let write = |route: &str| {
            route
                .lines()
                .map(|line| notation(line.as_bytes()[0] - b'0', line.as_bytes()[2] - b'0'))
                .collect::<String>()
        };
        for count in ["", "17\n", "\u{FEFF}17\n"] {
            let check = |route: &str| {
                Command::from_std(scratch.command("bishop --check -"))
                    .write_stdin(count.to_owned() + &write(route))
                    .assert()
            };
            check(TOUR).success().stdout("valid: 17 coordinates, 16 moves, over all 32 dark squares\n");
            check(&TOUR.replace("5 7", "3 7")).code(1);
        }
    }
}

#[test]
fn the_pictures_number_every_coordinate() {
    let scratch = Scratch::new();
    let text = scratch.ok("bishop 5 3 --svg route.svg --draw");
    assert!(text.contains("\n1 |   3       7      13      17\n"), "{text}");
    let svg = scratch.read("route.svg");
    assert!((9..=19).all(|number| svg.contains(&format!(">\n{number}\n</text>"))));
}
