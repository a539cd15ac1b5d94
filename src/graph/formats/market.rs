//! Matrix Market's coordinate format: a banner, the sizes, and then `ROW COLUMN [VALUE]` for each entry,
//! from 1. A general matrix is directed, and the others list one triangle.

use super::{Builder, NamedGraph, lines, miscount, number, numbered_vertex, words};
use crate::error::{Error, Result};
use crate::input::{self, excerpt};

/// Some collections write the banner with one percent sign.
fn banner(text: &str) -> Option<String> {
    let first = text.trim_start().lines().next()?.strip_prefix('%')?;
    Some(
        first
            .trim_start_matches('%')
            .to_lowercase()
            .strip_prefix("matrixmarket")?
            .into(),
    )
}

pub(super) fn has_signature(text: &str) -> bool {
    banner(text).is_some()
}

/// How many numbers a value has, and whether the matrix is general.
fn read_banner(text: &str) -> Result<(usize, bool)> {
    match words(&banner(text).unwrap_or_default())[..] {
        [
            "matrix",
            "coordinate",
            field @ ("pattern" | "integer" | "real" | "complex"),
            symmetry @ ("general" | "symmetric" | "skew-symmetric" | "hermitian"),
        ] => Ok((
            usize::from(field != "pattern") + usize::from(field == "complex"),
            symmetry == "general",
        )),
        ["matrix", "array", ..] => Err(Error::input(
            "this is a dense Matrix Market array, which is not read; convert it with: python3 -c \"import sys, \
             scipy.io as io, scipy.sparse as sp; io.mmwrite('graph.mtx', sp.coo_matrix(io.mmread(sys.argv[1])))\" FILE",
        )),
        _ => Err(Error::input(
            "expected a banner such as '%%MatrixMarket matrix coordinate pattern symmetric'",
        )),
    }
}

/// Returns the number of entries.
fn read_sizes(line: &str, builder: &mut Builder) -> Result<usize> {
    match words(line)[..] {
        [rows, columns, entries] if rows == columns => {
            builder.number_vertices(1, input::index(rows)? as usize)?;
            Ok(input::index(entries)? as usize)
        }
        _ => Err(Error::input(format!(
            "{} is not the size of a square matrix, such as '5 5 8'",
            excerpt(line)
        ))),
    }
}

fn read_entry(line: &str, numbers: usize, is_general: bool, builder: &mut Builder) -> Result<()> {
    let words = words(line);
    let value: Option<Vec<f64>> = words.iter().skip(2).map(|word| number(word)).collect();
    let Some(value) = value.filter(|_| words.len() == 2 + numbers) else {
        return Err(Error::input(format!(
            "{} is not an entry of {} numbers, as the banner has it",
            excerpt(line),
            2 + numbers
        )));
    };
    let row = numbered_vertex(words[0], builder.vertices())?;
    let column = numbered_vertex(words[1], builder.vertices())?;
    if numbers > 0 && value.iter().all(|&part| part == 0.0) {
        return Ok(());
    }
    builder.dropped.weights |= numbers > 0 && value != [1.0];
    builder.join([row, column], is_general)
}

pub(super) fn parse(text: &str, mut builder: Builder) -> Result<NamedGraph> {
    let (numbers, is_general) = read_banner(text).map_err(|error| error.at_line(1))?;
    let mut lines = lines(text);
    let (sizes_line, sizes) = lines
        .next()
        .ok_or_else(|| Error::input("the file holds no graph"))?;
    let declared = read_sizes(sizes, &mut builder).map_err(|error| error.at_line(sizes_line))?;
    let mut listed = 0;
    for (number, line) in lines {
        read_entry(line, numbers, is_general, &mut builder).map_err(|error| error.at_line(number))?;
        listed += 1;
    }
    if listed != declared {
        return Err(miscount("entries", declared, listed).at_line(sizes_line));
    }
    builder.finish()
}

pub(super) fn write(graph: &NamedGraph) -> String {
    let is_symmetric = graph.is_reversible();
    let symmetry = if is_symmetric { "symmetric" } else { "general" };
    let vertices = graph.names().len();
    let mut text = format!("%%MatrixMarket matrix coordinate pattern {symmetry}\n");
    text += &format!("{vertices} {vertices} {}\n", graph.edges().count());
    for [from, to] in graph.edges() {
        // A symmetric matrix lists its lower triangle.
        let [row, column] = if is_symmetric { [to, from] } else { [from, to] };
        text += &format!("{} {}\n", row + 1, column + 1);
    }
    text
}
