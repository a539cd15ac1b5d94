//! Adjacency lists: a vertex, perhaps a colon, and then its neighbours, with spaces or commas between them.

use super::fields::{Field, Separator, quoted};
use super::{Builder, NamedGraph, direction_comment, is_directed, lines, opening_comments};
use crate::error::{Error, Result};
use crate::input::excerpt;

/// Whether a colon follows the first word, or the comments are those that networkx puts above its lists.
pub(super) fn has_signature(text: &str) -> bool {
    let has_colon = |(_, line): (usize, &str)| {
        line.split_whitespace()
            .next()
            .is_some_and(|word| word.ends_with(':'))
    };
    lines(text).all(has_colon)
        || opening_comments(text).any(|(line, comment)| line == 2 && comment.starts_with("GMT "))
}

/// A vertex and its neighbours.
fn names(line: &str) -> Result<Vec<Field<'_>>> {
    let mut names = Vec::new();
    let (vertex, neighbours) = match line.split_once(": ") {
        Some((vertex, neighbours)) if vertex.matches('"').count() % 2 == 0 => (vertex, neighbours),
        _ => (line.trim_end_matches(':'), ""),
    };
    for part in [vertex, neighbours] {
        names.extend(Separator::SpacesOrCommas.split(part)?.fields);
    }
    for name in &names {
        name.check_name()?;
        if name.text.starts_with(['[', '{']) && !name.is_quoted {
            return Err(Error::input(format!(
                "{} may be a name, a list or data; remove the brackets, or quote the name",
                excerpt(&name.text)
            )));
        }
    }
    Ok(names)
}

pub(super) fn parse(text: &str, directed: bool, mut builder: Builder) -> Result<NamedGraph> {
    let mut has_list = Vec::new();
    let mut read_line = |line: &str| {
        let names = names(line)?;
        let Some((name, neighbours)) = names.split_first() else {
            return Ok(());
        };
        let from = builder.vertex(&name.text)?;
        has_list.resize(builder.vertices(), false);
        if std::mem::replace(&mut has_list[from], true) {
            return Err(Error::input(format!(
                "{} has a second list; a file holds one graph, with a line for each vertex",
                excerpt(&name.text)
            )));
        }
        neighbours.iter().try_for_each(|neighbour| {
            let to = builder.vertex(&neighbour.text)?;
            builder.join([from, to], true)
        })
    };
    for (number, line) in lines(text) {
        read_line(line).map_err(|error| error.at_line(number))?;
    }
    let graph = builder.finish()?;
    if is_directed(text, directed)? {
        return Ok(graph);
    }
    // An undirected graph has each edge at both its ends, or each at only one.
    match graph.one_way_arc().filter(|_| graph.dropped.two_way_pairs > 0) {
        None => Ok(graph.undirected()),
        Some(arc) => {
            let [from, to] = arc.map(|vertex| excerpt(&graph.names()[vertex]));
            Err(Error::input(format!(
                "{from} lists {to}, but not the reverse, while other edges are listed at both ends; add it, or give `directed`"
            )))
        }
    }
}

pub(super) fn write(graph: &NamedGraph) -> String {
    let mut text = direction_comment(graph);
    for (from, name) in graph.names().iter().enumerate() {
        text += &format!("{}:", quoted(name));
        text.extend(
            graph
                .successors(from)
                .map(|to| format!(" {}", quoted(&graph.names()[to]))),
        );
        text.push('\n');
    }
    text
}
