//! DIMACS: `p edge N M`, then `e U V` for an edge or `a U V` for an arc, with vertices from 1. PACE leaves
//! out the `e`. The path-counting competition adds `t U V` for the ends and `l L` for the most edges in a path.

use super::{Builder, NamedGraph, miscount, number, numbered_vertex, words};
use crate::error::{Error, Result};
use crate::input::{self, excerpt};

/// The words of each line that is not a comment.
fn lines(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let lines = super::lines(text).filter(|(_, line)| !line.trim_start().starts_with(['c', 'C']));
    lines.map(|(number, line)| (number, words(line)))
}

pub(super) fn has_signature(text: &str) -> bool {
    let is_number = |word| number(word).is_some();
    let declares = |words: &[&str]| matches!(words, ["p" | "P", kind, size, _] if number(kind).is_none() && number(size).is_some());
    // An `l` line may come first.
    let is_declared = lines(text).take(2).any(|(_, words)| declares(&words));
    let mut lines = lines(text).peekable();
    is_declared
        || lines.peek().is_some()
            && lines
                .all(|(_, words)| matches!(words[..], ["e", from, to] if is_number(from) && is_number(to)))
}

#[derive(Default)]
struct Reader {
    builder: Builder,
    directed: bool,
    /// The line of the `p`, and the edges that it promises.
    declared: Option<(usize, usize)>,
    listed: usize,
    ends: Option<[usize; 2]>,
    max_n: Option<u64>,
}

impl Reader {
    fn vertex(&self, word: &str) -> Result<usize> {
        numbered_vertex(word, self.builder.vertices())
    }

    fn add_edge(&mut self, [from, to]: [&str; 2], is_arc: bool) -> Result<()> {
        self.listed += 1;
        self.builder
            .join([self.vertex(from)?, self.vertex(to)?], self.directed || is_arc)
    }

    fn read_line(&mut self, line: usize, words: &[&str]) -> Result<()> {
        let kind = words.first().map(|word| word.to_lowercase()).unwrap_or_default();
        match (kind.as_str(), words.get(1..).unwrap_or_default()) {
            ("p", [_, vertices, edges]) if self.declared.is_none() => {
                self.builder
                    .number_vertices(1, input::index(vertices)? as usize)?;
                self.declared = Some((line, input::index(edges)? as usize));
            }
            ("l", [edges]) if self.max_n.is_none() => self.max_n = Some(input::index(edges)? + 1),
            _ if self.declared.is_none() => {
                return Err(Error::input("a DIMACS file must begin with 'p edge N M'"));
            }
            ("e" | "a", &[from, to]) => self.add_edge([from, to], kind == "a")?,
            ("e" | "a", &[from, to, weight]) if number(weight).is_some() => {
                self.builder.dropped.weights = true;
                self.add_edge([from, to], kind == "a")?;
            }
            ("t", [start, end]) if self.ends.is_none() => {
                self.ends = Some([self.vertex(start)?, self.vertex(end)?])
            }
            ("p" | "l" | "t", _) if words.len() > 1 => {
                return Err(Error::input(format!(
                    "{} is a second '{kind}' line, or a damaged one; a DIMACS file holds one question",
                    excerpt(&words.join(" "))
                )));
            }
            // The weight or the position of a vertex.
            ("n" | "v", [vertex, ..]) => {
                self.vertex(vertex)?;
                self.builder.dropped.weights = true;
            }
            (_, &[to]) if number(&kind).is_some() => self.add_edge([&kind, to], false)?,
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

pub(super) fn parse(text: &str, directed: bool, builder: Builder) -> Result<NamedGraph> {
    let mut reader = Reader {
        builder,
        directed,
        ..Reader::default()
    };
    for (number, words) in lines(text) {
        reader
            .read_line(number, &words)
            .map_err(|error| error.at_line(number))?;
    }
    let (line, declared) = reader
        .declared
        .ok_or_else(|| Error::input("a DIMACS file must begin with 'p edge N M'"))?;
    let mut graph = reader.builder.finish()?;
    // A file may list each edge both ways, and declare either the lines or the edges.
    if declared != reader.listed && declared != graph.edges().count() {
        return Err(miscount("edges", declared, reader.listed).at_line(line));
    }
    graph.start = reader.ends.map(|[start, _]| start);
    graph.end = reader.ends.map(|[_, end]| end);
    graph.max_n = reader.max_n;
    Ok(graph)
}

pub(super) fn write(graph: &NamedGraph) -> String {
    let kind = if graph.is_reversible() { 'e' } else { 'a' };
    let mut text = format!("p edge {} {}\n", graph.names().len(), graph.edges().count());
    text.extend(
        graph
            .edges()
            .map(|[from, to]| format!("{kind} {} {}\n", from + 1, to + 1)),
    );
    text.extend(graph.max_n.map(|max_n| format!("l {}\n", max_n - 1)));
    if let Some((start, end)) = graph.start.zip(graph.end) {
        text += &format!("t {} {}\n", start + 1, end + 1);
    }
    text
}
