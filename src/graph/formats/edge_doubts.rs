//! Files that fit the grammar of an edge list, but may well mean another graph. Each is refused, with both
//! readings and the cure.

use std::collections::HashSet;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::fields::Row;
use super::number;
use crate::error::{Error, Result};
use crate::input::excerpt;

const SAY_EDGES: &str = "`graph_format` edges";

#[derive(Clone, Copy, Default)]
struct Vertex {
    first_line: usize,
    /// How many edges have it in each column.
    uses: [u32; 2],
}

/// What reading an edge list has shown.
#[derive(Default)]
pub(super) struct Observations {
    /// How many commas each name has, and how many fields follow those that have a meaning.
    pub commas: Option<usize>,
    pub unnamed_columns: Option<usize>,
    pub edges: usize,
    vertices: Vec<Vertex>,
    /// The lines of the first edge and the last.
    edge_lines: [usize; 2],
    /// How many edges have a third field that could be a vertex's number.
    whole_thirds: usize,
}

impl Observations {
    pub fn add_vertex(&mut self, vertex: usize, line: usize) {
        if vertex == self.vertices.len() {
            self.vertices.push(Vertex {
                first_line: line,
                uses: [0; 2],
            });
        }
    }

    /// `third` is the field after the names, unless a header says what that is.
    pub fn add_edge(&mut self, [from, to]: [usize; 2], third: Option<&str>, line: usize) {
        self.vertices[from].uses[0] += 1;
        self.vertices[to].uses[1] += 1;
        self.edge_lines = [if self.edges == 0 { line } else { self.edge_lines[0] }, line];
        self.edges += 1;
        self.whole_thirds += usize::from(third.is_some_and(is_whole));
    }
}

fn is_whole(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// What names of one family have in common: `a1` and `h12` do, and `v1` and `node1` do not.
fn shape(name: &str) -> String {
    let class = |c: char| match c {
        '0'..='9' => '0',
        _ if c.is_alphabetic() => 'a',
        _ => c,
    };
    let mut classes: Vec<char> = name.chars().map(class).collect();
    classes.dedup_by(|a, b| a == b && *a == '0');
    classes.into_iter().collect()
}

/// Whether a name is a letter or has a number, and one of the others has its shape. A word may be anything.
fn is_like(name: &str, others: &[String]) -> bool {
    let own = shape(name);
    (own == "a" || own.contains('0')) && others.iter().any(|other| shape(other) == own)
}

/// An error if a few names differ from others only as a slip of typing would. Where most do, as in
/// `aB` and `Ab`, it is meant; but `1` and `1.0` never are.
pub(super) fn check_spellings(names: &[String], seen: &Observations) -> Result<()> {
    // Two such names differ in more than their spelling.
    let is_plainly_spelt = |name: &String| match number(name) {
        Some(_) => is_whole(name) && (name == "0" || !name.starts_with('0')),
        None => name
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'z' | b'_')),
    };
    if names.iter().all(is_plainly_spelt) {
        return Ok(());
    }
    let mut spellings: FxHashMap<String, &String> = FxHashMap::default();
    let mut slips = Vec::new();
    for (name, vertex) in names.iter().zip(&seen.vertices) {
        let value =
            number(name).filter(|value| value.fract() == 0.0 && value.abs() < 1e15 && !name.contains(','));
        let plain = match value {
            Some(value) => value.to_string(),
            None => name
                .nfkc()
                .filter(|c| !c.is_whitespace())
                .collect::<String>()
                .to_lowercase(),
        };
        let is_a_letter = value.is_none() && plain.chars().filter(|c| c.is_alphabetic()).count() == 1;
        let earlier = *spellings
            .entry(plain.trim_end_matches('.').into())
            .or_insert(name);
        if !is_a_letter && earlier != name {
            let is_decimal = value.is_some() && (name.contains('.') || earlier.contains('.'));
            slips.push((earlier, name, vertex.first_line, is_decimal));
        }
    }
    match slips.iter().find(|slip| slip.3 || 4 * slips.len() < names.len()) {
        None => Ok(()),
        Some(&(earlier, name, line, _)) => Err(Error::input(format!(
            "{} and {} may be one vertex or two; spell them alike, or give one another name",
            excerpt(earlier),
            excerpt(name)
        ))
        .at_line(line)),
    }
}

/// An error if the first row, which was read as an edge, may be a header.
pub(super) fn check_first_row(names: &[String], seen: &Observations, row: &Row<'_>) -> Result<()> {
    let is_apart = seen
        .vertices
        .iter()
        .map(|vertex| vertex.uses)
        .take(2)
        .eq([[1, 0], [0, 1]]);
    if row.fields.len() < 2 || seen.edges < 2 || !is_apart {
        return Ok(());
    }
    let (pair, others) = names.split_at(2);
    let words = pair.join(" ");
    let is_usual_header = ["u v", "v1 v2"].contains(&words.to_lowercase().as_str());
    // pandas numbers columns that have no names.
    let is_numbering = words == "0 1" && !others.iter().any(|name| is_whole(name));
    if !is_usual_header
        && !is_numbering
        && pair
            .iter()
            .all(|name| number(name).is_some() || is_like(name, others))
    {
        return Ok(());
    }
    Err(Error::input(format!(
        "{} may be an edge or a header; if it is an edge, move it further down, and otherwise put # before it",
        excerpt(&words)
    )))
}

/// An error if a file that nothing names as an edge list may be in another format.
pub(super) fn check_other_readings(
    names: &[String],
    seen: &Observations,
    first_row: Option<&(usize, Row<'_>)>,
) -> Result<()> {
    check_third_column(names, seen)?;
    check_stray_names(names, seen)?;
    let Some((line, row)) = first_row else {
        return Ok(());
    };
    let sizes: Vec<usize> = row
        .fields
        .iter()
        .map_while(|field| field.text.parse().ok())
        .collect();
    let later_edges = seen.edges - 1;
    if let [vertices, .., edges] = sizes[..] {
        let is_declared = |(name, vertex): (&String, &Vertex)| {
            vertex.first_line == *line || name.parse().is_ok_and(|number: usize| number <= vertices)
        };
        let is_a_count =
            |edges: usize| edges > 0 && (edges == later_edges || edges.checked_mul(2) == Some(later_edges));
        if (is_a_count(edges) || is_a_count(sizes[1])) && names.iter().zip(&seen.vertices).all(is_declared) {
            return Err(Error::input(format!(
                "the first line may be an edge or the numbers of vertices and edges; for an edge, give {SAY_EDGES}, \
                 and otherwise write it as 'p edge N M', with vertices from 1"
            ))
            .at_line(*line));
        }
    }
    if seen.edges == 1
        && row
            .fields
            .iter()
            .all(|field| field.text.starts_with(['(', '[', '{']))
    {
        return Err(Error::input(format!(
            "the line may be one edge or two; write an edge on each line, or give {SAY_EDGES}"
        ))
        .at_line(*line));
    }
    Ok(())
}

/// Whole numbers in a third column are weights, unless the first column could number the rows or head
/// adjacency lists, or a column is a keyword.
fn check_third_column(names: &[String], seen: &Observations) -> Result<()> {
    if seen.whole_thirds < seen.edges {
        return Ok(());
    }
    let vertices = || names.iter().zip(&seen.vertices);
    let has_keyword = vertices().any(|(name, vertex)| {
        !is_whole(name) && seen.edges > 1 && vertex.uses.contains(&(seen.edges as u32))
    });
    let has_no_repeats = vertices().all(|(name, vertex)| is_whole(name) && vertex.uses[0] <= 1);
    let words = names.iter().filter(|name| !is_whole(name)).count();
    if has_no_repeats || has_keyword && words == 1 {
        return Err(Error::input(format!(
            "the third column may hold weights or vertices; for weights, give {SAY_EDGES}, for adjacency lists, \
             `graph_format` adjacency, and otherwise remove the row numbers or keywords"
        ))
        .at_line(seen.edge_lines[0]));
    }
    Ok(())
}

/// A name above the edges may be a count or a title, and a word among numbers may label a count or mark the end.
fn check_stray_names(names: &[String], seen: &Observations) -> Result<()> {
    let [first_edge, last_edge] = seen.edge_lines;
    let above = seen
        .vertices
        .iter()
        .take_while(|vertex| vertex.first_line < first_edge)
        .count();
    let others: HashSet<usize> = (0..names.len())
        .filter(|&at| !is_whole(&names[at]))
        .take(3)
        .collect();
    let is_stray = |&at: &usize| {
        let Vertex { first_line, uses } = seen.vertices[at];
        let name = &names[at];
        if at < above && above <= 2 {
            return is_whole(name) || uses == [0, 0] && !is_like(name, &names[above..]);
        }
        let is_at_an_end =
            uses[0] + uses[1] == 0 || uses[0] + uses[1] == 1 && [first_edge, last_edge].contains(&first_line);
        others.len() <= 2
            && others.contains(&at)
            && names.len() > 2 * others.len()
            && name.len() > 1
            && is_at_an_end
    };
    match (0..names.len()).find(is_stray) {
        None => Ok(()),
        Some(at) => Err(Error::input(format!(
            "{} may be a vertex, or a title or a count; for a vertex, give {SAY_EDGES}, and otherwise put # before it",
            excerpt(&names[at])
        ))
        .at_line(seen.vertices[at].first_line)),
    }
}
