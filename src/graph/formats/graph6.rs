//! nauty's formats, with a graph on each line and six bits to a printable character. After the number of
//! vertices, graph6 has the upper triangle of the adjacency matrix by columns, and digraph6 the whole
//! matrix by rows. sparse6 has the edges, sorted by their later end.

use super::{Builder, NamedGraph};
use crate::error::{Error, Result};
use crate::input::excerpt;

const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];
/// The character for six zero bits.
const ZERO: u8 = b'?';
/// The character for six ones, which also announces a longer number of vertices.
const ONES: u8 = b'~';
const MOST_IN_ONE_CHARACTER: usize = 62;

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    super::lines(text).filter_map(|(number, line)| {
        let line = line.split('#').next()?.trim();
        let code = HEADERS
            .iter()
            .find_map(|header| line.strip_prefix(header))
            .unwrap_or(line);
        (!code.is_empty()).then_some((number, code))
    })
}

fn is_code(text: &str) -> bool {
    text.bytes().all(|byte| (ZERO..=ONES).contains(&byte))
}

/// Whether there is a header, or each line is one word of this alphabet. As edges, that would be no graph.
pub(super) fn has_signature(text: &str) -> bool {
    let could_be = |line: &str| line == "@" || line.len() > 1 && is_code(line.trim_start_matches([':', '&']));
    HEADERS.iter().any(|header| text.trim_start().starts_with(header))
        || lines(text).all(|(_, line)| could_be(line))
}

pub(super) fn parse(text: &str, directed: bool, mut builder: Builder) -> Result<Vec<NamedGraph>> {
    let mut graphs = Vec::new();
    for (number, line) in lines(text) {
        if directed && !line.starts_with('&') {
            return Err(Error::input(
                "graph6 has no one-way edges, so `directed` cannot go with it",
            ));
        }
        let graph = read_line(line, &mut builder).and_then(|()| builder.finish());
        graphs.push(graph.map_err(|error| error.at_line(number))?);
    }
    if graphs.is_empty() {
        return Err(Error::input("the file holds no graph"));
    }
    Ok(graphs)
}

fn bits(code: &[u8]) -> impl Iterator<Item = bool> {
    code.iter()
        .flat_map(|byte| (0..6).rev().map(move |bit| (byte - ZERO) >> bit & 1 != 0))
}

fn value(bits: impl Iterator<Item = bool>) -> usize {
    bits.fold(0, |number, bit| number << 1 | usize::from(bit))
}

fn read_line(line: &str, builder: &mut Builder) -> Result<()> {
    let (format, code) = match line.split_at_checked(1) {
        Some((":", code)) => ("sparse6", code),
        Some(("&", code)) => ("digraph6", code),
        _ => ("graph6", line),
    };
    let fault = |cause: &str| Error::input(format!("{} is not {format}: {cause}", excerpt(line)));
    if code.is_empty() || !is_code(code) {
        return Err(fault("its characters must be from ? to ~"));
    }
    let (size, body) = match code.as_bytes() {
        [ONES, ONES, rest @ ..] if rest.len() >= 6 => rest.split_at(6),
        [ONES, rest @ ..] if rest.len() >= 3 => rest.split_at(3),
        bytes => bytes.split_at(1),
    };
    let vertices = value(bits(size));
    builder.number_vertices(0, vertices)?;
    if format == "sparse6" {
        return match read_sparse(body, vertices, builder)? {
            0..6 => Ok(()),
            _ => Err(fault("it goes on after its last vertex")),
        };
    }
    let is_directed = format == "digraph6";
    let entries = if is_directed {
        vertices * vertices
    } else {
        vertices * (vertices - 1) / 2
    };
    if body.len() != entries.div_ceil(6) {
        let needed = entries.div_ceil(6);
        return Err(fault(&format!(
            "{vertices} vertices take {needed} more characters, and it has {}",
            body.len()
        )));
    }
    let mut bits = bits(body);
    for major in 0..vertices {
        for minor in 0..if is_directed { vertices } else { major } {
            if bits.next() == Some(true) {
                builder.join([major, minor], is_directed)?;
            }
        }
    }
    if bits.any(|bit| bit) {
        return Err(fault("its padding is not zero"));
    }
    Ok(())
}

/// Reads pairs of a bit, which moves on to the next vertex, and a number: a neighbour of the vertex, or
/// a later vertex to skip to. Returns how many bits were left over.
fn read_sparse(body: &[u8], vertices: usize, builder: &mut Builder) -> Result<usize> {
    let width = vertices.next_power_of_two().ilog2() as usize;
    let mut left = 6 * body.len();
    let mut bits = bits(body);
    let mut vertex = 0;
    while left > width {
        vertex += value(bits.by_ref().take(1));
        let other = value(bits.by_ref().take(width));
        if vertex.max(other) >= vertices {
            return Ok(left);
        }
        left -= width + 1;
        if other > vertex {
            vertex = other;
        } else {
            builder.join([other, vertex], false)?;
        }
    }
    Ok(left)
}

pub(super) fn write(graph: &NamedGraph) -> Result<String> {
    if !graph.is_reversible() {
        return Err(Error::input(
            "graph6 has no one-way edges; use `format` edges or dimacs",
        ));
    }
    let vertices = graph.names().len();
    let mut sixes = match vertices {
        ..=MOST_IN_ONE_CHARACTER => vec![vertices as u8],
        _ => vec![
            ONES - ZERO,
            (vertices >> 12) as u8,
            (vertices >> 6 & 63) as u8,
            (vertices & 63) as u8,
        ],
    };
    let start = sixes.len();
    sixes.resize(start + (vertices * (vertices - 1) / 2).div_ceil(6), 0);
    for [row, column] in graph.edges() {
        let bit = column * (column - 1) / 2 + row;
        sixes[start + bit / 6] |= 1 << (5 - bit % 6);
    }
    Ok(sixes
        .into_iter()
        .map(|six| char::from(six + ZERO))
        .chain(['\n'])
        .collect())
}
