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
    assert_eq!(
        scratch
            .ok("bishop --all")
            .lines()
            .filter(|line| line.contains(",true,"))
            .count(),
        32
    );
    let csv = scratch.ok("bishop --all --shortest");
    let mut hopeless = HashSet::new();
    assert!(
        csv.starts_with("x,y,coordinates,valid,textbook_coordinates,route\n") && csv.lines().count() == 33
    );
    for fields in csv
        .lines()
        .skip(1)
        .map(|line| line.split(',').collect::<Vec<_>>())
    {
        let [x, y, coordinates] = [0, 1, 2].map(|at| fields[at].parse::<i32>().unwrap());
        scratch.write("route.txt", fields[5]);
        assert!(
            scratch
                .ok("bishop --check route.txt")
                .starts_with(&format!("valid: {coordinates} coordinates"))
        );
        let left = DARK & !(1 << (8 * (x - 1) + y - 1));
        assert!(
            !can_cover((x - 1, y - 1), left, coordinates as u32 - 2, &mut hopeless),
            "({x}, {y})"
        );
    }
    assert!(can_cover((0, 0), DARK & !1, 16, &mut HashSet::new()));
}

#[test]
fn a_route_broken_in_each_way_is_rejected_for_that_reason() {
    let scratch = Scratch::new();
    for (route, cause) in [
        (
            TOUR.replace("8 8", "9 9"),
            "coordinate 2, line 2: (9, 9) is off the board",
        ),
        (TOUR.replace("7 7", "7 8"), "(7, 8) is a light square"),
        (
            TOUR.replace("7 7\n", ""),
            "(8, 8) to (8, 6) is not a move along a diagonal",
        ),
        (
            TOUR.replace("7 7\n", "7 7\n7 7\n"),
            "(7, 7) to (7, 7) is not a move",
        ),
        (
            TOUR.replace("2 8\n", ""),
            "misses 1 of the 32 dark squares, first (2, 8)",
        ),
        (
            format!("{}{TOUR}", "1 1\n2 2\n".repeat(8)),
            "33 coordinates, and the limit is 32",
        ),
        (
            format!("18\n{TOUR}"),
            "the count is 18, but 17 coordinates follow",
        ),
    ] {
        scratch.write("route.txt", route);
        scratch.fails(1, "bishop --check route.txt", cause);
    }
    for (text, cause) in [
        ("", "no route"),
        ("17\n", "no route"),
        ("1 1\n8 eight\n", "line 2: 'eight' is not a square"),
    ] {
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
            check(TOUR)
                .success()
                .stdout("valid: 17 coordinates, 16 moves, over all 32 dark squares\n");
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

const ROUTE: &str = "a1 h8 g7 h6 f8 a3 c1 d2 e1 h4 d8 a5 b6 g1 h2 b8 a7";

/// The ways in which people write a route.
fn spellings(squares: &[&str]) -> Vec<String> {
    let moves = |link: &str, gap: &str| {
        squares
            .windows(2)
            .map(|pair| pair.join(link))
            .collect::<Vec<_>>()
            .join(gap)
    };
    let each = |spell: &dyn Fn(usize, &str) -> String, gap: &str| {
        squares
            .iter()
            .enumerate()
            .map(|(at, square)| spell(at, square))
            .collect::<Vec<_>>()
            .join(gap)
    };
    let pair = |_, square: &str| format!("{{{},{}}}", square.as_bytes()[0] - b'a' + 1, &square[1..]);
    vec![
        moves(" -> ", "\n"),
        moves("-", " "),
        moves("", " "),
        squares.join("-"),
        squares.join(" – "),
        squares.join(", ") + ".",
        each(&|at, square| format!("{}. {square}", at + 1), "\n"),
        each(
            &|at, square| {
                if at == 0 {
                    square.into()
                } else {
                    format!("{at}. B{square}")
                }
            },
            " ",
        ),
        each(&|_, square| format!("B{square}"), " "),
        each(&|_, square| format!("♗{square}"), " "),
        format!("['{}']", squares.join("', '")),
        format!("{{{}}}", each(&pair, ",")),
    ]
}

#[test]
fn a_route_is_valid_in_every_spelling_and_invalid_without_its_last_square() {
    let scratch = Scratch::new();
    let squares = Vec::from_iter(ROUTE.split(' '));
    for (whole, short) in spellings(&squares).into_iter().zip(spellings(&squares[..16])) {
        scratch.write("route.txt", &whole);
        assert!(
            scratch
                .ok("bishop --check route.txt")
                .starts_with("valid: 17 coordinates"),
            "{whole}"
        );
        scratch.write("route.txt", short);
        scratch.fails(1, "bishop --check route.txt", "misses 1 of the 32");
    }
}

#[test]
fn a_fault_names_squares_as_they_were_written() {
    let scratch = Scratch::new();
    for (code, text, cause) in [
        (
            1,
            "a1-h8 g7-h6",
            "do not join up: g7 to h6 follows one that ends on h8",
        ),
        (1, "A1 H8 H6", "H8 to H6 is not a move"),
        (2, "a1 h8 gg7 h6", "'gg7' is not a square"),
    ] {
        scratch.write("route.txt", text);
        scratch.fails(code, "bishop --check route.txt", cause);
    }
    assert_eq!(scratch.ok("bishop e3"), scratch.ok("bishop 5 3"));
}

#[test]
fn a_batch_gets_a_verdict_for_each_line_and_for_its_starts() {
    let scratch = Scratch::new();
    let csv = scratch.ok("bishop --all");
    scratch.write("all.csv", &csv);
    let report = scratch.ok("bishop --check all.csv");
    assert!(
        report.matches(": valid, ").count() == 32 && report.contains("all 32 starts are there"),
        "{report}"
    );
    assert!(
        scratch
            .ok("verify all.csv --strict")
            .lines()
            .last()
            .unwrap()
            .starts_with("verified")
    );

    scratch.write("few.csv", csv.lines().take(32).collect::<Vec<_>>().join("\n"));
    assert!(
        scratch
            .ok("bishop --check few.csv")
            .contains("missing 1 of the 32 starts on the dark squares of 8x8: h8")
    );
    scratch.fails(1, "verify few.csv --strict", "some starts are missing");

    scratch.edit("all.csv", " b8\n", "\n");
    scratch.fails(
        1,
        "bishop --check all.csv",
        "1 of the 32 routes, the first on line 2",
    );
}

#[test]
fn routes_take_either_colour_and_any_board() {
    let scratch = Scratch::new();
    scratch.write("light.txt", "h1 a8 b7 a6 c8 h3 f1 e2 d1 a4 e8 h5 g6 b1 a2 g8 h7");
    assert!(
        scratch
            .ok("bishop --check light.txt")
            .ends_with("32 light squares\n")
    );
    assert!(scratch.ok("bishop h1 --shortest").starts_with("17\n8 1\n"));
    for (board, colour, starts) in [("7x7", "dark", 25), ("7x7", "light", 24), ("4x6", "light", 12)] {
        let csv = scratch.ok(&format!(
            "bishop --all --shortest --board {board} --colour {colour}"
        ));
        assert_eq!(
            csv.matches(&format!(",true,{board},")).count(),
            starts,
            "each is proved shortest"
        );
        scratch.write("all.csv", csv);
        assert!(
            scratch
                .ok("bishop --check all.csv")
                .contains(&format!("all {starts} starts are there"))
        );
    }

    let (route, note) = scratch.exits(0, "bishop c5 --shortest --board 21x17 --svg big.svg");
    assert!(note.contains("proved shortest"), "{note}");
    scratch.write("big.txt", route);
    scratch.ok("bishop --check big.txt --board 21x17");
    scratch.fails(1, "bishop --check big.txt", "off the board");
    scratch.fails(1, "bishop a1 --shortest --board 1x5", "there is no route");
}

#[test]
fn a_file_may_have_a_route_a_line_and_strict_wants_every_start() {
    let scratch = Scratch::new();
    let all = scratch.ok("bishop --all");
    let routes: Vec<&str> = all
        .lines()
        .skip(1)
        .map(|line| line.rsplit(',').next().unwrap())
        .collect();
    scratch.write("all.txt", routes.join("\n"));
    assert!(
        scratch
            .ok("bishop --check all.txt --strict")
            .contains("all 32 starts")
    );
    scratch.write("some.txt", routes[1..].join("\n"));
    scratch.ok("bishop --check some.txt");
    scratch.fails(1, "bishop --check some.txt --strict", "starts are missing");
    scratch.write("damaged.txt", TOUR.replace("7 7\n", "#N/A\n"));
    scratch.fails(2, "bishop --check damaged.txt", "line 3");
    scratch.write("huge.txt", "a1 b2\n".repeat(200_000).replace('\n', " h8\n"));
    scratch.fails(2, "bishop --check huge.txt", "the limit for a route");
}
