//! graph6: the number of vertices and then the upper triangle of the adjacency matrix, column by
//! column, six bits to a printable character.

use super::{NamedGraph, Square};
use crate::error::{Error, Result};
use crate::input::{content_lines, excerpt};

const HEADER: &str = ">>graph6<<";
/// The character for six zero bits.
const ZERO: u8 = b'?';
/// The character for six ones, which also announces a number of vertices in three more characters.
const ONES: u8 = b'~';
const MOST_IN_ONE_CHARACTER: usize = 62;

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    content_lines(text)
        .map(|(number, line)| (number, line.trim_start_matches(HEADER)))
        .filter(|(_, line)| !line.is_empty())
}

/// A file of lone words is graph6, since as an edge list it would have no edge; but not if they are
/// digits or single letters, which graph6 cannot be.
pub(super) fn is_graph6(text: &str) -> bool {
    let is_one_word = |line: &str| !line.contains([' ', '\t', ',', ';']);
    let could_be = |line: &str| line == "@" || line.len() > 1 && !line.contains(|c: char| c.is_ascii_digit());
    text.contains(HEADER)
        || lines(text).all(|(_, line)| is_one_word(line)) && lines(text).any(|(_, line)| could_be(line))
}

pub(super) fn parse(text: &str) -> Result<Vec<NamedGraph>> {
    let graphs = lines(text).map(|(number, line)| parse_line(line).map_err(|error| error.at_line(number)));
    let graphs = graphs.collect::<Result<Vec<_>>>()?;
    if graphs.is_empty() {
        Err(Error::input("the file holds no graph"))
    } else {
        Ok(graphs)
    }
}

fn parse_line(line: &str) -> Result<NamedGraph> {
    if line.bytes().any(|byte| !(ZERO..=ONES).contains(&byte)) {
        return Err(Error::input(format!(
            "{} is not graph6; convert sparse6 or digraph6 to an edge list",
            excerpt(line)
        )));
    }
    let (size, matrix) = match line.as_bytes() {
        [ONES, rest @ ..] if rest.len() >= 3 => rest.split_at(3),
        bytes => bytes.split_at(1),
    };
    let vertices = size
        .iter()
        .fold(0, |number, byte| number << 6 | usize::from(byte - ZERO));
    NamedGraph::check_size(vertices)?;
    let needed = (vertices * (vertices - 1) / 2).div_ceil(6);
    if matrix.len() != needed {
        return Err(Error::input(format!(
            "{} is not graph6: {vertices} vertices take {needed} more characters, and it has {}",
            excerpt(line),
            matrix.len()
        )));
    }
    let bits = matrix
        .iter()
        .flat_map(|byte| (0..6).rev().map(move |bit| (byte - ZERO) >> bit & 1 != 0));
    let edges = pairs(vertices)
        .zip(bits)
        .filter(|&(_, is_edge)| is_edge)
        .map(|(edge, _)| edge);
    NamedGraph::new(
        (0..vertices).map(|vertex| vertex.to_string()).collect(),
        edges,
        false,
    )
}

fn pairs(vertices: usize) -> impl Iterator<Item = [usize; 2]> {
    (1..vertices).flat_map(|column| (0..column).map(move |row| [row, column]))
}

pub(super) fn write(graph: &NamedGraph) -> Result<String> {
    if !graph.is_reversible() {
        return Err(Error::input(
            "graph6 has no one-way edges; use --format edges or dimacs",
        ));
    }
    let vertices = graph.names.len();
    let mut sixes = match vertices {
        ..=MOST_IN_ONE_CHARACTER => vec![vertices as u8],
        _ => vec![
            ONES - ZERO,
            (vertices >> 12) as u8,
            (vertices >> 6 & 63) as u8,
            (vertices & 63) as u8,
        ],
    };
    let bits: Vec<bool> = pairs(vertices)
        .map(|pair| graph.arcs.contains(&pair.map(|vertex| vertex as Square)))
        .collect();
    let packed = |bits: &[bool]| {
        bits.iter()
            .zip((0..6).rev())
            .map(|(&bit, place)| u8::from(bit) << place)
            .sum::<u8>()
    };
    sixes.extend(bits.chunks(6).map(packed));
    Ok(sixes
        .into_iter()
        .map(|six| char::from(six + ZERO))
        .chain(['\n'])
        .collect())
}
