//! DIMACS: `p edge N M`, then `e U V` for an edge or `a U V` for an arc, with vertices from 1. The
//! path-counting competition adds `t U V` for the ends and `l L` for the most edges in a path.

use super::{NamedGraph, Square};
use crate::error::{Error, Result};
use crate::input::{self, content_lines, excerpt};

/// The words of each line that is not a comment.
fn lines(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let words =
        content_lines(text).map(|(number, line)| (number, line.split_whitespace().collect::<Vec<_>>()));
    words.filter(|(_, words)| !words[0].starts_with(['c', 'C', '%']))
}

pub(super) fn is_dimacs(text: &str) -> bool {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let declares = |words: &[&str]| matches!(words, ["p" | "P", kind, vertices, _] if !is_number(kind) && is_number(vertices));
    let is_edge = |words: &[&str]| matches!(words, ["e", from, to] if is_number(from) && is_number(to));
    lines(text).any(|(_, words)| declares(&words))
        || lines(text).next().is_some() && lines(text).all(|(_, words)| is_edge(&words))
}

#[derive(Default)]
struct Reader {
    graph: NamedGraph,
    directed: bool,
    /// The line of the `p`, and the edges that it promises.
    declared: Option<(usize, usize)>,
    listed: usize,
}

impl Reader {
    fn vertex(&self, word: &str) -> Result<Square> {
        let vertices = self.graph.names.len();
        match word.parse::<usize>() {
            Ok(number) if (1..=vertices).contains(&number) => Ok((number - 1) as Square),
            _ => Err(Error::input(format!(
                "unknown vertex {}: they are numbered from 1 to {vertices}",
                excerpt(word)
            ))),
        }
    }

    fn read_line(&mut self, number: usize, words: &[&str]) -> Result<()> {
        match (words[0].to_lowercase().as_str(), &words[1..]) {
            ("p", [_, vertices, edges]) if self.declared.is_none() => {
                let vertices = input::index(vertices)? as usize;
                NamedGraph::check_size(vertices)?;
                self.graph.names = (1..=vertices).map(|vertex| vertex.to_string()).collect();
                self.declared = Some((number, input::index(edges)? as usize));
            }
            ("l", [edges]) => self.graph.max_n = Some(input::index(edges)? + 1),
            _ if self.declared.is_none() => {
                return Err(Error::input("a DIMACS file must begin with 'p edge N M'"));
            }
            ("p", _) => return Err(Error::input("a second 'p' line; a DIMACS file holds one graph")),
            (kind @ ("e" | "a"), [from, to] | [from, to, _]) => {
                self.graph.join(
                    [self.vertex(from)?, self.vertex(to)?],
                    self.directed || kind == "a",
                );
                self.listed += 1;
            }
            ("t", [start, end]) => {
                self.graph.start = Some(self.vertex(start)?);
                self.graph.end = Some(self.vertex(end)?);
            }
            // Weights and positions of vertices do not bear on walks.
            ("n" | "v", _) => {}
            _ => {
                return Err(Error::input(format!(
                    "{} is not a DIMACS line, such as 'e 1 2'",
                    excerpt(&words.join(" "))
                )));
            }
        }
        Ok(())
    }
}

pub(super) fn parse(text: &str, directed: bool) -> Result<NamedGraph> {
    let mut reader = Reader {
        directed,
        ..Reader::default()
    };
    for (number, words) in lines(text) {
        reader
            .read_line(number, &words)
            .map_err(|error| error.at_line(number))?;
    }
    let (line, declared) = reader.declared.expect("the text has a 'p' line, or was refused");
    // A file may list each edge both ways, and declare either the lines or the edges.
    let found = if reader.listed > declared {
        reader.graph.edges().len()
    } else {
        reader.listed
    };
    if found < declared {
        return Err(Error::input(format!(
            "{declared} edges are declared, but the file has {found}; it may have been cut short"
        ))
        .at_line(line));
    }
    Ok(reader.graph)
}

pub(super) fn write(graph: &NamedGraph) -> String {
    let edges = graph.edges();
    let kind = if graph.is_reversible() { 'e' } else { 'a' };
    let mut text = format!("p edge {} {}\n", graph.names.len(), edges.len());
    text.extend(
        edges
            .iter()
            .map(|[from, to]| format!("{kind} {} {}\n", from + 1, to + 1)),
    );
    if let Some((start, end)) = graph.start.zip(graph.end) {
        text += &format!("t {} {}\n", start + 1, end + 1);
    }
    text
}
