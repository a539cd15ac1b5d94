//! A file is read as the graph or the walk that it means, or is refused.

use std::collections::BTreeSet;

use chesswalk::{GraphFormat, GraphReader, NamedGraph};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::harness::Scratch;

#[test]
fn each_sample_file_gives_its_right_value_or_an_allowed_refusal() {
    let scratch = Scratch::new();
    scratch.copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/inputs"),
        "in",
    );
    let expected = scratch.read("in/expected.tsv");
    assert!(expected.lines().count() > 30);
    for line in expected.lines().skip(1) {
        let [file, command, right, refusal] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line} does not have four fields")
        };
        let output = scratch.output(&format!("{command} in/{file} --time-limit 60s"));
        let code = output.status.code().unwrap();
        let found = match right.starts_with("exit") {
            true => format!("exit {code}"),
            false => String::from_utf8_lossy(&output.stdout).trim().into(),
        };
        assert!(
            found == right || code == 2 && refusal == "allowed",
            "{line}: {output:?}"
        );
    }
}

#[test]
fn a_refusal_names_the_format_and_the_cure() {
    let scratch = Scratch::new();
    scratch.copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/inputs"),
        "in",
    );
    for (file, cause) in [
        ("edge.graphml", "GraphML, which is not read; convert it with"),
        ("two-vertices.gml", "GML"),
        ("triangle.dot", "DOT"),
        ("triangle.hcp", "TSPLIB"),
        ("node-link.json", "JSON"),
        ("matrix.txt", "give --graph-format matrix or edges"),
        ("bit-matrix.txt", "--graph-format matrix"),
        (
            "counts-first.txt",
            "line 1: '3' may be a vertex, or a title or a count",
        ),
        ("r-rows.txt", "row numbers"),
    ] {
        scratch.write("plain", scratch.read(&format!("in/{file}")));
        scratch.fails(2, "tours --graph plain", cause);
    }
    for file in ["matrix.txt", "bit-matrix.txt"] {
        assert_eq!(
            scratch.ok(&format!("tours --graph in/{file} --graph-format matrix")),
            "6\n"
        );
    }
}

#[test]
fn declared_sizes_are_obeyed_and_the_opening_line_says_what_is_dropped() {
    let scratch = Scratch::new();
    scratch.write(
        "snap",
        "# Directed graph\n# Nodes: 4 Edges: 5\n1 2 0.5\n2 1 1\n1 2 1\n3 3 1\n2 3 1\n",
    );
    let (count, opening) = scratch.exits(0, "count 3 --closed --graph snap");
    assert_eq!(count, "0\n");
    for part in [
        "4 vertices and 3 one-way edges",
        "1 loop",
        "1 doubled edge",
        "weights",
        "1 two-way pair",
    ] {
        assert!(opening.contains(part), "{opening}");
    }
    scratch.edit("snap", "Edges: 5", "Edges: 6");
    scratch.fails(
        2,
        "tours --graph snap",
        "line 2: 6 edges are declared, but the file has 5",
    );
    scratch.write("dimacs", "p edge 3 1\ne 1 2\ne 2 3\n");
    scratch.fails(
        2,
        "tours --graph dimacs",
        "1 edges are declared, but the file has 2",
    );
}

type Arcs = BTreeSet<(usize, usize)>;

/// The graph in every spelling, each with the format that it is in. Vertices are numbered from 1.
fn spellings(vertices: usize, edges: &Arcs, directed: bool) -> Vec<(GraphFormat, String)> {
    let has =
        |from: usize, to: usize| edges.contains(&(from, to)) || !directed && edges.contains(&(to, from));
    let all = || 1..=vertices;
    let count = edges.len();
    let listed = |head: &str, pattern: &str| {
        let line = |(&(from, to), row): (&(usize, usize), usize)| {
            let fields = [("F", from), ("T", to), ("R", row), ("W", 1 + (from * 7 + to) % 5)];
            fields.iter().fold(pattern.to_owned(), |line, (mark, value)| {
                line.replace(mark, &value.to_string())
            }) + "\n"
        };
        head.to_owned() + &edges.iter().zip(1..).map(line).collect::<String>()
    };
    let rows = |head: &str, cell: &dyn Fn(usize, usize) -> String, start: &dyn Fn(usize) -> String| {
        let row = |from| {
            start(from)
                + all()
                    .map(|to| cell(from, to))
                    .collect::<String>()
                    .trim_end_matches([',', ' '])
                + "\n"
        };
        head.to_owned() + &all().map(row).collect::<String>()
    };
    let says = if directed { "# Directed graph\n" } else { "" };
    let link = if directed { "F -> T" } else { "F -- T" };
    let kind = if directed { "Directed" } else { "Undirected" };
    let mut texts = Vec::new();
    for (head, pattern) in [
        ("", "F T"),
        ("", "F\tT\tW"),
        ("", "F T 0.W"),
        ("", "F,T"),
        ("", "F, T, W"),
        ("", "F-T"),
        ("", "F - T W"),
        ("", "(F, T),"),
        ("", "F T {'weight': W}"),
        ("", "F T;"),
        ("", "F T # note"),
        ("", "F to T"),
        ("", "R F T"),
        ("\"from\" \"to\"\n", "\"R\" F T"),
        (",a,b\n", "R,F,T"),
        ("id,a,b\n", "R,F,T"),
        ("weight;target;source\n", "W;T;F"),
        (&format!("{vertices} {count}\n"), "F T"),
        (&format!("{vertices}\n"), "F T"),
    ] {
        texts.push((GraphFormat::Edges, listed(&format!("{says}{head}"), pattern)));
    }
    texts.push((GraphFormat::Edges, listed("", link)));
    texts.push((
        GraphFormat::Edges,
        listed("Source,Target,Type\n", &format!("F,T,{kind}")),
    ));
    let declaration = format!("p edge {vertices} {count}\n");
    texts.push((
        GraphFormat::Dimacs,
        listed(&declaration, if directed { "a F T" } else { "e F T" }),
    ));
    let symmetry = if directed { "general" } else { "symmetric" };
    let banner =
        format!("%%MatrixMarket matrix coordinate integer {symmetry}\n{vertices} {vertices} {count}\n");
    texts.push((GraphFormat::Mtx, listed(&banner, "F T W")));
    let neighbour = |from, to| {
        if has(from, to) {
            format!("{to} ")
        } else {
            String::new()
        }
    };
    for mark in [" ", ": "] {
        texts.push((
            GraphFormat::Adjacency,
            rows(says, &neighbour, &|from| format!("{from}{mark}")),
        ));
    }
    let labels: String = all().map(|vertex| format!(",{vertex}")).collect();
    for (head, gap) in [
        (String::new(), ""),
        (String::new(), " "),
        (format!("{labels}\n"), ","),
    ] {
        let start = |from| {
            if head.is_empty() {
                String::new()
            } else {
                format!("{from},")
            }
        };
        texts.push((
            GraphFormat::Matrix,
            rows(
                &head,
                &|from, to| format!("{}{gap}", u8::from(has(from, to))),
                &start,
            ),
        ));
    }
    texts
}

/// The number of vertices and the arcs, with the vertices numbered from 1.
fn contents(graph: &NamedGraph) -> (usize, Arcs) {
    let first = usize::from(graph.names().iter().any(|name| name == "0"));
    let numbers: Vec<usize> = graph
        .names()
        .iter()
        .map(|name| name.parse::<usize>().map_or(0, |number| number + first))
        .collect();
    let matrix = graph.write(GraphFormat::Matrix).unwrap();
    let mut arcs = Arcs::new();
    for (row, from) in matrix.lines().zip(&numbers) {
        arcs.extend(
            row.split(' ')
                .zip(&numbers)
                .filter(|(entry, _)| *entry == "1")
                .map(|(_, &to)| (*from, to)),
        );
    }
    (numbers.len(), arcs)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(300) })]

    #[test]
    fn a_random_graph_in_any_spelling_reads_back_as_itself_or_is_refused(
        vertices in 3..9_usize,
        pairs in proptest::collection::vec((0..8_usize, 0..8_usize), 0..20),
        directed: bool,
    ) {
        // Each vertex gets an edge, since most spellings have no other way to show it.
        let first_edges = (0..vertices).map(|vertex| (vertex, pairs.get(vertex).map_or(0, |pair| pair.0)));
        let edge = |(from, step): (usize, usize)| (from % vertices + 1, (from % vertices + 1 + step % (vertices - 1)) % vertices + 1);
        let ordered = |(from, to): (usize, usize)| if directed { (from, to) } else { (from.min(to), from.max(to)) };
        let edges: Arcs = first_edges.chain(pairs.iter().copied()).map(edge).map(ordered).collect();
        let reverses = edges.iter().filter(|_| !directed).map(|&(from, to)| (to, from));
        let right = (vertices, edges.iter().copied().chain(reverses).collect());
        let mut accepted = 0;
        for (format, text) in spellings(vertices, &edges, directed) {
            if let Ok(graphs) = GraphReader::default().parse(&text) {
                prop_assert_eq!(&contents(&graphs[0]), &right, "{}", text);
                accepted += 1;
            }
            if format != GraphFormat::Edges {
                let graph = GraphReader { format: Some(format), ..GraphReader::default() }.parse(&text).unwrap().remove(0);
                prop_assert_eq!(&contents(&graph), &right, "{}", text);
                for format in [GraphFormat::Edges, GraphFormat::Adjacency] {
                    let reader = GraphReader { format: Some(format), ..GraphReader::default() };
                    prop_assert_eq!(&contents(&reader.parse(&graph.write(format).unwrap()).unwrap()[0]), &right);
                }
            }
        }
        prop_assert!(accepted >= 8, "only {} spellings were read", accepted);
    }
}

#[test]
fn the_same_graph_in_another_order_is_the_folders_and_another_graph_is_told_apart() {
    let scratch = Scratch::new();
    scratch.write("one", "a b\nb c\nc a\nc d\n");
    scratch.write("two", "d c\nc a\nb a\nb c\n");
    scratch.ok("run --graph one --max-n 3 --out results");
    scratch.ok("run --graph two --out results");
    assert!(scratch.read("results/lengths.csv").ends_with("4,1,4\n"));
    assert_eq!(scratch.ok("tours --graph two --from results"), "4\n");
    scratch.write("three", "a b\nb c\nc a\nb d\n");
    scratch.fails(
        2,
        "run --graph three --out results",
        "only the first has an edge from 'c' to 'd'",
    );
}

#[test]
fn a_files_limit_on_the_length_holds_for_every_total() {
    let scratch = Scratch::new();
    scratch.write(
        "graph",
        "p edge 4 5\ne 1 2\ne 2 3\ne 3 4\ne 4 1\ne 2 4\nl 2\nt 1 3\n",
    );
    assert_eq!(scratch.ok("sequence total --graphs graph"), "1 2\n");
    scratch.ok("run --graph graph --totals --double-check --out results");
    assert_eq!(
        scratch.read("results/graph-totals.csv"),
        "graph,total,max_n\n1,2,3\n"
    );
    scratch.ok("run --graph graph --totals --max-n 4 --out results");
    assert_eq!(
        scratch.read("results/graph-totals.csv"),
        "graph,total,max_n\n1,4,4\n1,2,3\n"
    );
    scratch.ok("verify results");
    scratch.ok("verify results/graph-totals.csv --strict");
}

#[test]
fn a_walk_that_runs_on_over_lines_is_one_walk() {
    let scratch = Scratch::new();
    for text in [
        "a1 b3 a5\n-> h8 g6 e5\n",
        "a1, b3, a5,\nh8, g6, e5\n",
        "[(1, 1), (2, 3), (1, 5),\n (8, 8), (7, 6), (5, 5)]\n",
        "1. a1 2. b3 3. a5\n4. h8 5. g6 6. e5\n",
    ] {
        scratch.write("walk", text);
        scratch.fails(1, "walks --check walk", "move 3,");
    }
    scratch.write("walks", "[['a1', 'b3', 'a5'],\n ['h8', 'g6', 'e5']]\n");
    assert_eq!(scratch.ok("walks --check walks").matches(": valid").count(), 2);
}

#[test]
fn a_damaged_matrix_does_not_take_its_first_row_for_names() {
    let scratch = Scratch::new();
    for (text, cause) in [
        ("0,1,\n1,0,\n1,1,\n", "has 2 entries"),
        ("NaN,1,1\n1,0,1\n1,1,0\n", "neither 0"),
    ] {
        scratch.write("matrix.csv", text);
        scratch.fails(2, "tours --graph matrix.csv --graph-format matrix", cause);
    }
}
