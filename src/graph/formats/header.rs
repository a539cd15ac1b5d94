//! What an edge list says about itself: in its opening comments, as SNAP and KONECT do, and in a header
//! that names its columns.

use super::fields::Row;
use super::{number, opening_comments};

/// What headers call the two ends of an edge, in lower case and without punctuation.
const SOURCES: &str = "source src from origin tail parent node1 vertex1 nodea sourceid fromnode fromnodeid";
const TARGETS: &str =
    "target dst dest to destination head child node2 vertex2 nodeb targetid tonode tonodeid tgt";

/// What the opening comments declare, besides the direction.
#[derive(Default)]
pub(super) struct Declared {
    /// Whether it is from KONECT, whose edges may have a weight and a time.
    pub is_konect: bool,
    /// Whether each column has vertices of its own, though their numbers are the same.
    pub is_bipartite: bool,
    /// The line that gives the sizes, and the numbers of vertices and edges.
    pub sizes: Option<(usize, usize, usize)>,
}

impl Declared {
    pub fn of(text: &str) -> Self {
        let mut declared = Self::default();
        for (line, comment) in opening_comments(text) {
            let comment = comment.to_lowercase();
            let words: Vec<&str> = comment
                .split([' ', '\t', ':', ','])
                .filter(|word| !word.is_empty())
                .collect();
            let sizes: Vec<usize> = words.iter().filter_map(|word| word.parse().ok()).collect();
            match (&words[..], &sizes[..]) {
                ([kind @ ("sym" | "asym" | "bip"), _], []) => {
                    declared.is_konect = true;
                    declared.is_bipartite = *kind == "bip";
                }
                (["nodes" | "vertices", _, "edges", _], &[vertices, edges]) => {
                    declared.sizes = Some((line, vertices, edges))
                }
                ([_, _, _], &[edges, left, right]) if declared.is_konect => {
                    let vertices = if declared.is_bipartite {
                        left.saturating_add(right)
                    } else {
                        left.max(right)
                    };
                    declared.sizes = Some((line, vertices, edges));
                }
                _ => {}
            }
        }
        declared
    }
}

/// The line that names an edge list's columns.
pub(super) struct Header<'a> {
    pub line: usize,
    pub row: Row<'a>,
    /// The columns of the two ends.
    pub ends: [usize; 2],
    /// Whether the header itself shows which columns those are.
    pub names_ends: bool,
    /// The column that says of each edge whether it is one-way, as Gephi's does.
    pub direction: Option<usize>,
}

fn column(row: &Row<'_>, words: &str) -> Option<usize> {
    row.fields.iter().position(|field| {
        let plain = field.text.to_lowercase().replace(['_', ' ', '-', '.', ':'], "");
        words.split(' ').any(|word| word == plain)
    })
}

impl<'a> Header<'a> {
    fn new(line: usize, row: &Row<'a>, ends: [usize; 2], names_ends: bool) -> Self {
        Self {
            line,
            row: row.clone(),
            ends,
            names_ends,
            direction: column(row, "type directed oneway"),
        }
    }

    /// The header in a row that has the usual words for the two ends.
    pub fn by_words(line: usize, row: &Row<'a>) -> Option<Self> {
        Some(Self::new(
            line,
            row,
            [column(row, SOURCES)?, column(row, TARGETS)?],
            true,
        ))
    }

    /// The header in a first row that cannot be an edge: it has an empty corner, as R and pandas write above
    /// their row numbers, or words where all the `later` rows have numbers.
    pub fn by_contrast(
        line: usize,
        row: &Row<'a>,
        later: impl Iterator<Item = Row<'a>> + Clone,
    ) -> Option<Self> {
        if row.fields.len() > 2 && row.fields[0].text.is_empty() {
            return Some(Self::new(line, row, [1, 2], true));
        }
        later.clone().next()?;
        let titles_numbers = |column: usize| {
            let is_number = |other: &Row<'_>| {
                other
                    .fields
                    .get(column)
                    .map(|field| number(&field.text).is_some())
            };
            is_number(row) == Some(false)
                && !row.fields[column].is_data()
                && later.clone().any(|other| is_number(&other).is_some())
                && later
                    .clone()
                    .all(|other| other.fields == row.fields || is_number(&other) != Some(false))
        };
        let is_header = titles_numbers(0) && titles_numbers(1) || titles_numbers(2);
        is_header.then(|| Self::new(line, row, [0, 1], row.fields.len() == 2))
    }

    /// Whether a row's edge is one-way, if it says.
    pub fn is_one_way(&self, row: &Row<'_>) -> Option<bool> {
        let column = self.direction?;
        let is_yes_or_no = !self.row.fields[column].text.eq_ignore_ascii_case("type");
        match row.fields.get(column)?.text.to_lowercase().as_str() {
            "directed" => Some(true),
            "undirected" | "mutual" => Some(false),
            "true" | "yes" | "1" if is_yes_or_no => Some(true),
            "false" | "no" | "0" if is_yes_or_no => Some(false),
            _ => None,
        }
    }
}
