//! Edge lists, as text or CSV: two names a line, perhaps under a header and before a weight. A first
//! line that may be a header or an edge is refused.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::NamedGraph;
use crate::error::{Error, Result};
use crate::input::{content_lines, excerpt};

/// What headers call the two ends of an edge, in lower case and without punctuation.
const SOURCES: [&str; 12] = [
    "source",
    "src",
    "from",
    "origin",
    "tail",
    "parent",
    "node1",
    "vertex1",
    "nodea",
    "sourceid",
    "fromnode",
    "fromnodeid",
];
const TARGETS: [&str; 14] = [
    "target",
    "dst",
    "dest",
    "to",
    "destination",
    "head",
    "child",
    "node2",
    "vertex2",
    "nodeb",
    "targetid",
    "tonode",
    "tonodeid",
    "tgt",
];

struct Row {
    line: usize,
    fields: Vec<String>,
}

fn rows(text: &str) -> Result<Vec<Row>> {
    let is_markup = |line: &str| ["%", "sep=", "```"].iter().any(|mark| line.starts_with(mark));
    let lines = || content_lines(text).filter(|(_, line)| !is_markup(line));
    // networkx ends each line with the edge's data in braces.
    let without_data = |line: &str| line.split('{').next().unwrap_or("").to_owned();
    let separates =
        |&separator: &u8| lines().any(|(_, line)| without_data(line).contains(char::from(separator)));
    let separator = b"\t;,".iter().copied().find(separates).unwrap_or(b' ');
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(256);
    let mut rows = Vec::new();
    for (line, content) in lines() {
        let content = without_data(content);
        let fault = |cause: &str| Error::input(format!("{} {cause}", excerpt(&content))).at_line(line);
        if content.contains(char::REPLACEMENT_CHARACTER) {
            return Err(fault("has a name that cannot be read"));
        }
        if content.matches('"').count() % 2 == 1 {
            return Err(fault("has a quote that its line does not close"));
        }
        let mut fields: Vec<String> = if content.contains('"') {
            let record = reader
                .from_reader(content.as_bytes())
                .into_records()
                .flatten()
                .next()
                .unwrap_or_default();
            record
                .iter()
                .map(|field| field.trim().trim_matches('"').to_owned())
                .collect()
        } else if separator == b' ' {
            content.split_whitespace().map(Into::into).collect()
        } else {
            content
                .split(char::from(separator))
                .map(|field| field.trim().to_owned())
                .collect()
        };
        if separator.is_ascii_whitespace() {
            fields.retain(|field| !field.is_empty());
        }
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        if fields.len() == 1
            && separator != b' '
            && fields[0].contains([' ', ',', ';'])
            && !content.contains(['"', char::from(separator)])
        {
            return Err(fault(
                "may be one name or an edge; use one separator throughout, and quote a lone name",
            ));
        }
        if !fields.is_empty() {
            rows.push(Row { line, fields });
        }
    }
    Ok(rows)
}

fn is_number(field: &str) -> bool {
    field.contains(|c: char| c.is_ascii_digit()) && field.replace(',', ".").parse::<f64>().is_ok()
}

/// What names of one family have in common: `a1` and `h12` do, and `v1` and `node1` do not.
fn shape(name: &str) -> String {
    let mut classes: Vec<char> = name
        .chars()
        .map(|c| {
            if c.is_ascii_digit() {
                '0'
            } else if c.is_alphabetic() {
                'a'
            } else {
                c
            }
        })
        .collect();
    classes.dedup_by(|a, b| a == b && *a == '0');
    classes.into_iter().collect()
}

/// Whether a field is one of the words that headers use.
fn is_heading(field: &str, words: &[&str]) -> bool {
    words.contains(&field.to_lowercase().replace(['_', ' ', '-', '.'], "").as_str())
}

/// The rows from a plain header on, if only titles stand above it; and otherwise all.
fn without_titles(rows: &[Row]) -> &[Row] {
    let titles = rows.iter().take_while(|row| row.fields.len() == 1).count();
    let has = |row: &Row, words| row.fields.iter().any(|field| is_heading(field, words));
    match rows.get(titles) {
        Some(row) if has(row, &SOURCES) && has(row, &TARGETS) => &rows[titles..],
        _ => rows,
    }
}

/// An error if a few words differ from others only as a slip of typing would. Where most do, as in
/// `aB` and `Ab`, it is meant. Each name comes with the line where it first stands.
fn check_spellings(names: &[String], lines: &[usize]) -> Result<()> {
    let mut spellings: HashMap<String, &String> = HashMap::new();
    let mut slips = Vec::new();
    for (name, &line) in names.iter().zip(lines) {
        let plain = name.nfkc().collect::<String>().to_lowercase();
        let is_a_word = plain.chars().filter(|c| c.is_alphabetic()).count() > 1;
        let earlier = *spellings
            .entry(plain.trim_end_matches('.').into())
            .or_insert(name);
        if is_a_word && earlier != name {
            slips.push((earlier, name, line));
        }
    }
    match slips.first() {
        Some(&(earlier, name, line)) if 4 * slips.len() < names.len() => {
            let cause = format!(
                "{} and {} may be one vertex or two; spell them alike, or give one another name",
                excerpt(earlier),
                excerpt(name)
            );
            Err(Error::input(cause).at_line(line))
        }
        _ => Ok(()),
    }
}

/// The columns of the two ends, if the first row is a header.
fn header(first: &Row, rest: &[Row]) -> Result<Option<[usize; 2]>> {
    let names: HashSet<&str> = rest
        .iter()
        .filter(|row| row.fields != first.fields)
        .flat_map(|row| row.fields.iter().take(2))
        .map(String::as_str)
        .collect();
    let column = |words: &[&str]| {
        first
            .fields
            .iter()
            .position(|field| is_heading(field, words) && !names.contains(field.as_str()))
    };
    if let Some((source, target)) = column(&SOURCES).zip(column(&TARGETS)) {
        return Ok(Some([source, target]));
    }
    let [from, to, more @ ..] = &first.fields[..] else {
        return Ok(None);
    };
    let ambiguous = |other_reading: &str| {
        let cause = format!(
            "{} may be an edge or {other_reading}; if it is an edge, move it further down, and otherwise put # before it",
            excerpt(&first.fields.join(" "))
        );
        Err(Error::input(cause).at_line(first.line))
    };
    if let (Ok(vertices), Ok(edges)) = (from.parse::<usize>(), to.parse::<usize>()) {
        let is_within = |name: &&str| name.parse::<usize>().is_ok_and(|number| number <= vertices);
        let could_declare =
            edges == rest.len() && edges > 0 && names.len() <= vertices && names.iter().all(is_within);
        return if could_declare {
            ambiguous("the numbers of vertices and edges")
        } else {
            Ok(None)
        };
    }
    if rest.is_empty() || names.contains(from.as_str()) || names.contains(to.as_str()) {
        return Ok(None);
    }
    let titles_weights = more.first().is_some_and(|title| !is_number(title))
        && rest
            .iter()
            .all(|row| row.fields.get(2).is_none_or(|weight| is_number(weight)));
    if titles_weights || names.iter().all(|name| is_number(name)) {
        return Ok(Some([0, 1]));
    }
    let shapes: HashSet<String> = names.iter().map(|name| shape(name)).collect();
    let is_like_the_rest = |name: &str| {
        (name.len() == 1 || name.contains(|c: char| c.is_ascii_digit())) && shapes.contains(&shape(name))
    };
    let is_usual_header =
        [["u", "v"], ["v1", "v2"]].contains(&[from.to_lowercase().as_str(), to.to_lowercase().as_str()]);
    if is_like_the_rest(from) && is_like_the_rest(to) && !is_usual_header {
        Ok(None)
    } else {
        ambiguous("a header")
    }
}

pub(super) fn parse(text: &str, directed: bool) -> Result<NamedGraph> {
    let rows = rows(text)?;
    let rows = without_titles(&rows);
    let (first, rest) = rows
        .split_first()
        .ok_or_else(|| Error::input("the file holds no graph"))?;
    let columns = header(first, rest)?;
    let is_weighted = rows.iter().any(|row| row.fields.len() == 3);
    let mut numbers: HashMap<&str, usize> = HashMap::new();
    let mut names = Vec::new();
    let mut lines = Vec::new();
    let mut edges = Vec::new();
    // The header comes again where files were joined.
    for row in rows
        .iter()
        .filter(|row| columns.is_none() || row.fields != first.fields)
    {
        let fault = |cause: &str| {
            Error::input(format!("{} {cause}", excerpt(&row.fields.join(" ")))).at_line(row.line)
        };
        let is_an_edge = match &row.fields[..] {
            fields if columns.is_some() => fields.len() <= first.fields.len() + 1,
            [_, _] => !is_weighted,
            [_, _, weight] => is_number(weight),
            fields => fields.len() == 1,
        };
        if !is_an_edge {
            return Err(fault(
                "does not fit an edge list: every edge has two names, and either all have a weight or none",
            ));
        }
        let mut ends = Vec::new();
        for name in columns
            .unwrap_or([0, 1])
            .into_iter()
            .filter_map(|column| row.fields.get(column))
        {
            if name.is_empty() || name.starts_with('#') {
                return Err(fault("lacks a name"));
            }
            let number = *numbers.entry(name).or_insert(names.len());
            if number == names.len() {
                names.push(name.clone());
                lines.push(row.line);
                NamedGraph::check_size(names.len()).map_err(|error| error.at_line(row.line))?;
            }
            ends.push(number);
        }
        if let [from, to] = ends[..] {
            edges.push([from, to]);
        }
    }
    check_spellings(&names, &lines)?;
    NamedGraph::new(names, edges, directed)
}

/// A vertex without an edge gets a line of its own.
pub(super) fn write(graph: &NamedGraph) -> String {
    let is_plain = graph
        .names
        .iter()
        .all(|name| !name.contains([' ', ',', ';', '\t', '"']));
    let name = |name: &String| {
        if is_plain {
            name.clone()
        } else {
            format!("\"{}\"", name.replace('"', "\"\""))
        }
    };
    let separator = if is_plain { " " } else { "\t" };
    let edges = graph.edges();
    let joined: HashSet<usize> = edges
        .iter()
        .flatten()
        .map(|&vertex| usize::from(vertex))
        .collect();
    let lone = graph
        .names
        .iter()
        .enumerate()
        .filter(|(vertex, _)| !joined.contains(vertex));
    let mut text: String = edges
        .iter()
        .map(|edge| {
            edge.map(|vertex| name(&graph.names[usize::from(vertex)]))
                .join(separator)
                + "\n"
        })
        .collect();
    text.extend(lone.map(|(_, lone)| name(lone) + "\n"));
    text
}
