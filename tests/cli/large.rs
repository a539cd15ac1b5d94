//! Small questions about large boards and graphs.

use crate::harness::Scratch;

fn path(vertices: usize) -> String {
    (1..vertices)
        .map(|vertex| format!("v{} v{vertex}\n", vertex - 1))
        .collect()
}

#[test]
fn short_walks_are_counted_on_a_graph_too_large_to_list() {
    let scratch = Scratch::new();
    scratch.write("path.txt", path(70_000));
    let column = scratch.ok("column --graph path.txt --max-n 3 --double-check");
    assert_eq!(column, "n,graph,count\n1,1,70000\n2,1,139998\n3,1,139996\n");
    assert_eq!(scratch.ok("count 900 --graph path.txt --start v69000"), "2\n");
    assert_eq!(
        scratch.ok("count 4 --graph path.txt --start v66000 --end v66003"),
        "1\n"
    );
    assert_eq!(
        scratch.ok("count 4 --graph path.txt --start v0 --end v66003"),
        "0\n"
    );
    assert_eq!(
        scratch.ok("walks 2 --graph path.txt --start v69999"),
        "v69999 v69998\n"
    );
    let by_start = scratch.ok("count 3 --graph path.txt --by-start");
    assert!(by_start.starts_with("vertex,count\nv0,1\nv1,1\nv2,2\n") && by_start.ends_with("v69999,1\n"));
}

#[test]
fn a_vertex_with_many_edges_does_not_slow_short_walks() {
    let scratch = Scratch::new();
    let star = |leaves: usize| String::from_iter((0..leaves).map(|leaf| format!("hub v{leaf}\n")));
    scratch.write("fan.txt", path(1100) + &star(1100));
    let column = |engine: &str| scratch.ok(&format!("column --graph fan.txt --max-n 5 --engine {engine}"));
    assert_eq!(column("degrees"), column("starts"));
    scratch.write("star.txt", star(300_000));
    assert_eq!(scratch.ok("count 3 --graph star.txt"), "89999700000\n");
    assert!(scratch.ok("plan --graph star.txt --max-n 5").contains("degrees"));
}

#[test]
fn a_long_path_has_its_column() {
    let scratch = Scratch::new();
    scratch.write("path.txt", path(3000));
    let column = scratch.ok("column --graph path.txt");
    assert!(column.contains("\n1000,1,4002\n") && column.ends_with("\n3000,1,2\n"));
}

#[test]
fn a_large_tree_is_swept_branch_by_branch() {
    let scratch = Scratch::new();
    scratch.write(
        "tree.txt",
        String::from_iter((2..2048).map(|vertex| format!("{} {vertex}\n", vertex / 2))),
    );
    let column = |engine: &str| scratch.ok(&format!("column --graph tree.txt --engine {engine}"));
    assert_eq!(column("sparse"), column("starts"));
}

#[test]
fn a_large_board_is_cut_down_to_what_a_fixed_end_reaches() {
    let scratch = Scratch::new();
    let near = scratch.ok("column 25x25 --start a1 --max-n 12");
    let far = scratch.ok("column 1000x1000 --start a1 --max-n 12");
    assert_eq!(far, near.replace("25,25", "1000,1000"));
    assert_eq!(
        scratch.ok("count 12 100000x100000 --end opposite"),
        scratch.ok("count 12 25x25 --start a1")
    );
    // The part that is left may have fewer squares than the longest walk.
    scratch.write("parts.txt", path(20_000) + "a b\nb c\nc a\nc d\n");
    for engine in [
        "prefix", "doubling", "frontier", "halves", "sparse", "memo", "starts",
    ] {
        for (last, expected) in [(4, "4,1,1\n"), (6, "4,1,1\n5,1,0\n6,1,0\n")] {
            let column = scratch.ok(&format!(
                "column --graph parts.txt --start a --max-n {last} --engine {engine}"
            ));
            assert_eq!(
                column,
                format!("n,graph,count\n1,1,1\n2,1,2\n3,1,3\n{expected}"),
                "{engine}"
            );
        }
    }
    assert_eq!(
        scratch.ok("count 4 100x100 --piece wazir --closed --undirected"),
        "9801\n"
    );
}

#[test]
fn long_tours_are_found_and_pass_the_check() {
    let scratch = Scratch::new();
    scratch.write("edges.txt", scratch.ok("graph 70x70"));
    for (n, problem) in [
        (10_000, "--board 100x100"),
        (10_000, "--board 100x100 --closed --undirected"),
        (5041, "--board 71x71 --start 3,3"),
        (6000, "--board 60x100 --piece king --start a1 --end 30,30"),
        (4900, "--graph edges.txt"),
    ] {
        let tours = scratch.ok(&format!("walks {n} {problem} --limit 2"));
        assert!(!tours.contains(char::is_alphabetic), "the notations are mixed");
        assert_ne!(tours.lines().next(), tours.lines().nth(1));
        scratch.write("tours.txt", tours);
        let checked = scratch.ok(&format!("walks --check tours.txt {problem}"));
        assert_eq!(
            checked.matches(&format!("tour of all {n} squares")).count(),
            2,
            "{problem}"
        );
    }
    scratch.write(
        "matrix.txt",
        scratch.ok("walks 7000 70x100 --limit 1 --format matrix"),
    );
    assert!(scratch.ok("walks --check matrix.txt").contains("valid on 70x100"));
    assert_eq!(
        scratch.ok("walks 2 3x2 --start a1 --format matrix"),
        ". . 2\n1 . .\n\n"
    );
}

#[test]
fn a_vertex_stays_text_in_counts_by_start() {
    let scratch = Scratch::new();
    scratch.write("edges.csv", "@SUM(A1),\"a, b\"\n\"a, b\",-1\n");
    let counts = scratch.ok("count 2 --graph edges.csv --graph-format edges --by-start --double-check");
    assert_eq!(counts, "vertex,count\n'@SUM(A1),1\n\"a, b\",2\n-1,1\n");
}

#[test]
fn many_graphs_in_one_folder_are_all_saved() {
    let scratch = Scratch::new();
    scratch.write("many.g6", "IheA@GUAo\nC~\n".repeat(100));
    let terms = scratch.ok("sequence tours --graphs many.g6 --out many");
    assert!(terms.ends_with("199 240\n200 24\n"));
    assert_eq!(scratch.read("many/tours.csv").lines().count(), 201);
    assert_eq!(scratch.journal("many", "column"), None);
}
