//! Counting on a person's own graph.

use crate::harness::Scratch;

const PETERSEN: &str = "IheA@GUAo\n";

#[test]
fn the_petersen_graph_has_240_tours_and_no_closed_one_in_every_format() {
    let scratch = Scratch::new();
    scratch.write("graph6", PETERSEN);
    for format in ["edges", "dimacs"] {
        scratch.write(
            format,
            scratch.ok(&format!("graph --graph graph6 --format {format}")),
        );
    }
    for file in ["graph6", "edges", "dimacs"] {
        assert_eq!(
            scratch.ok(&format!("tours --graph {file} --double-check")),
            "240\n"
        );
        assert_eq!(scratch.ok(&format!("tours --graph {file} --closed")), "0\n");
    }
    assert_eq!(scratch.ok("graph --graph dimacs --format graph6"), PETERSEN);
}

#[test]
fn a_boards_graph_has_the_boards_counts() {
    let scratch = Scratch::new();
    for (board, read) in [
        ("3x3", ""),
        ("5x6", ""),
        ("2x30 --piece wazir", ""),
        ("4x4 --piece one-way-king-a", "--directed"),
    ] {
        scratch.write("edges", scratch.ok(&format!("graph {board}")));
        assert_eq!(
            scratch.ok(&format!("column --graph edges --total {read}")),
            scratch.ok(&format!("column {board} --total"))
        );
    }
}

#[test]
fn every_usual_edge_list_is_the_same_graph() {
    let scratch = Scratch::new();
    // A triangle with a tail.
    for text in [
        "a b\nb c\nc a\nc d\n",
        "source,target\na,b\nb,c\nc,a\nc,d\n",
        "\u{FEFF}From;To;Weight\r\na;b;1,5\r\nb;c;2\r\nc;a;1\r\nc;d;1\r\n",
        "a b {}\nb c {'weight': 2}\nc a {}\nc d {}\n",
        "# edges\n0\t1\t0.5\n1\t2\t1\n2\t0\t1\n2\t3\t1\n",
        "u v\n1 2\n2 3\n3 1\n3 4\n",
        ",source,target\n0,New York,\"Rome, Italy\"\n1,\"Rome, Italy\",Oslo\n2,Oslo,New York\n3,Oslo,Bern\n",
        "a b\nb a\na a\nb c\nc a\nc d\nd\n",
        "c both ways\np edge 4 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\ne 3 1\ne 1 3\ne 3 4\ne 4 3\n",
        ">>graph6<<Cx\n",
    ] {
        scratch.write("graph", text);
        assert_eq!(
            scratch.ok("column --graph graph"),
            "n,graph,count\n1,1,4\n2,1,8\n3,1,10\n4,1,4\n",
            "{text}"
        );
    }
}

#[test]
fn a_damaged_or_ambiguous_graph_is_refused_with_its_line() {
    let scratch = Scratch::new();
    for (text, options, cause) in [
        (
            "p edge 3 3\ne 1 2\ne 2 3\n",
            "",
            "line 1: 3 edges are declared, but the file has 2",
        ),
        ("p edge 3 1\ne 1 4\n", "", "line 2: unknown vertex '4'"),
        (
            "city,neighbour\nOslo,Bern\nBern,Rome\n",
            "",
            "line 1: 'city neighbour' may be an edge or a header",
        ),
        ("3 2\n1 2\n2 3\n", "", "numbers of vertices and edges"),
        (
            "0 1 2 3\n1 0 2 3\n",
            "",
            "line 1: '0 1 2 3' does not fit an edge list",
        ),
        ("a b\n", "--start z", "the start 'z' is not a vertex"),
        ("a b\n", "--directed --undirected", "one-way edges"),
        ("Cx\nCx\n", "", "holds 2 graphs"),
        ("IheA@GUA\n", "", "line 1: 'IheA@GUA' is not graph6"),
        ("p edge 5000000 0\n", "", "the limit"),
    ] {
        scratch.write("graph", text);
        scratch.fails(2, &format!("tours --graph graph {options}"), cause);
    }
}

#[test]
fn a_competition_instance_gives_its_own_ends_and_length() {
    let scratch = Scratch::new();
    let square = "p edge 4 5\ne 1 2\ne 2 3\ne 3 4\ne 4 1\ne 2 4\n";
    scratch.write("one-pair", format!("{square}l 2\nt 1 3\n"));
    scratch.write("all-pairs", format!("{square}l 1\n"));
    assert_eq!(scratch.ok("column --graph one-pair --total"), "2\n");
    assert_eq!(scratch.ok("column --graph one-pair --total --max-n 4"), "4\n");
    assert_eq!(scratch.ok("column --graph all-pairs --total --undirected"), "5\n");
}

#[test]
fn a_folder_holds_its_graph() {
    let scratch = Scratch::new();
    scratch.write("graph", PETERSEN);
    for shard in 0..2 {
        scratch.ok(&format!(
            "run --graph graph --double-check --shard {shard}/2 --out s{shard}"
        ));
    }
    scratch.ok("merge --out results s0 s1");
    assert!(scratch.read("results/lengths.csv").ends_with("10,1,240\n"));
    scratch.ok("verify results --strict");
    scratch.ok("verify results/lengths.csv --strict");
    assert!(
        scratch
            .ok("run --resume --out results")
            .starts_with("0 jobs done")
    );
    scratch.write("other", "a b\n");
    scratch.fails(
        2,
        "run --graph other --out results",
        "belongs to the graph of 10 vertices",
    );
}

#[test]
fn a_cycle_of_10000_vertices_is_within_the_limit() {
    let scratch = Scratch::new();
    scratch.write(
        "ring",
        (0..10_000)
            .map(|at| format!("{at} {}\n", (at + 1) % 10_000))
            .collect::<String>(),
    );
    assert_eq!(scratch.ok("count 5 --graph ring"), "20000\n");
    assert_eq!(
        scratch.ok("column --graph ring --total --undirected"),
        "99990000\n"
    );
}

/// The values are those of A085408, A234603 and A291917.
#[test]
fn cycles_in_cubes_and_on_one_colour_are_as_published() {
    let scratch = Scratch::new();
    let edges = (0..16).flat_map(|from| (0..4).map(move |bit| format!("{from} {}\n", from ^ 1 << bit)));
    scratch.write("cube", edges.collect::<String>());
    assert_eq!(
        scratch.ok("column --graph cube --total --closed --undirected"),
        "14704\n"
    );
    let bishop = "--piece bishop --closed --undirected --colour";
    assert_eq!(
        scratch.ok(&format!("column 6x6 --total {bishop} dark")),
        "12300529\n"
    );
    let is_vertex = |bits: u32| bits & bits >> 1 == 0;
    let edges = (0..64).flat_map(|from| (0..6).map(move |bit| (from, from ^ 1 << bit)));
    let edges = edges.filter(|&(from, to)| is_vertex(from) && is_vertex(to));
    scratch.write(
        "fibonacci",
        edges
            .map(|(from, to)| format!("{from} {to}\n"))
            .collect::<String>(),
    );
    assert_eq!(
        scratch.ok("column --graph fibonacci --total --closed --undirected"),
        "18278\n"
    );
}

#[test]
fn titles_are_skipped_and_slips_of_typing_are_named() {
    let scratch = Scratch::new();
    let edges = "Ann,Bob\nBob,Cy\nCy,Di\nDi,Ed\n";
    scratch.write("titled", format!("```\nFriends\n\nsource,target\n{edges}```\n"));
    assert_eq!(scratch.ok("tours --graph titled"), "2\n");
    for (last, cause) in [
        ("ED,Ann", "line 6: 'Ed' and 'ED' may be one vertex or two"),
        ("Ed.,Ann", "line 6: 'Ed' and 'Ed.' may be one vertex or two"),
        ("Ed,\"Flo\nGus\"", "has a quote that its line does not close"),
    ] {
        scratch.write("slip", format!("source,target\n{edges}{last}\n"));
        let (_, message) = scratch.exits(2, "tours --graph slip");
        assert!(message.contains(cause), "{message}");
    }
    scratch.write("meant", "aa aA\naA AA\nAA Aa\nAa aa\n");
    assert_eq!(scratch.ok("tours --graph meant --closed"), "2\n");
}
