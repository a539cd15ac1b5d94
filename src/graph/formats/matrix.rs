//! Adjacency matrices: a row on each line, as numbers or as a string of bits, and perhaps with the
//! vertices' names above and before the rows. An entry that is not zero is an edge from its row to its column.

use super::fields::{Field, Separator};
use super::{Builder, NamedGraph, lines, number};
use crate::error::{Error, Result};
use crate::input::excerpt;

/// The cells of a line, without the brackets that Python prints round a row.
fn cells(line: &str) -> Result<Vec<Field<'_>>> {
    let line = line.trim_end_matches([',', ']']).trim_start_matches([' ', '[']);
    if line.bytes().all(|byte| b"01".contains(&byte)) {
        return Ok((0..line.len()).map(|at| Field::bare(&line[at..=at])).collect());
    }
    let mark = ['\t', ';', ','].into_iter().find(|&mark| line.contains(mark));
    Ok(mark
        .map_or(Separator::Spaces, Separator::Mark)
        .split(line)?
        .fields
        .into_vec())
}

/// The names above the columns, if there is a line more than there are vertices.
fn labels(text: &str) -> Result<Option<Vec<String>>> {
    let rows = lines(text).count() - 1;
    let mut lines = lines(text).map(|(number, line)| cells(line).map_err(|error| error.at_line(number)));
    let (Some(first), Some(second)) = (lines.next().transpose()?, lines.next().transpose()?) else {
        return Ok(None);
    };
    let has_corner =
        first.len() == rows + 1 && first[0].text != second[0].text && first[1].text == second[0].text;
    let names = first
        .iter()
        .skip(usize::from(has_corner))
        .map(|cell| cell.text.to_string());
    // Noughts and ones are more likely the first row of a matrix that is damaged.
    let may_be_entries = !first[0].text.is_empty() && names.clone().all(|name| name == "0" || name == "1");
    let is_labelled = names.len() == rows
        && !may_be_entries
        && (!has_corner || number(&first[0].text).is_none())
        && !names.clone().any(|name| name.is_empty());
    Ok(is_labelled.then(|| names.collect()))
}

/// Each row's entries.
fn read_rows(
    text: &str,
    labels: Option<&[String]>,
    mut visit: impl FnMut(usize, Vec<f64>) -> Result<()>,
) -> Result<()> {
    let rows = lines(text).skip(usize::from(labels.is_some()));
    let size = rows.clone().count();
    for (row, (line, content)) in rows.enumerate() {
        let fault = |cause: String| Error::input(format!("{} {cause}", excerpt(content))).at_line(line);
        let mut cells = cells(content).map_err(|error| error.at_line(line))?;
        if cells.len() == size + 1 && labels.is_some_and(|labels| labels[row] == cells[0].text) {
            cells.remove(0);
        }
        if cells.len() != size {
            return Err(fault(format!(
                "has {} entries, and a matrix of {size} rows needs {size}",
                cells.len()
            )));
        }
        let entries = cells
            .iter()
            .map(|cell| number(&cell.text).filter(|&entry| entry >= 0.0));
        let entries: Option<Vec<f64>> = entries.collect();
        visit(
            row,
            entries.ok_or_else(|| {
                fault("has an entry that is neither 0, for no edge, nor a positive number".into())
            })?,
        )?;
    }
    Ok(())
}

pub(super) fn parse(text: &str, mut builder: Builder) -> Result<NamedGraph> {
    let labels = labels(text)?;
    match &labels {
        None => builder.number_vertices(0, lines(text).count())?,
        Some(labels) => labels
            .iter()
            .try_for_each(|label| builder.vertex(label).map(drop))?,
    }
    if labels
        .as_ref()
        .is_some_and(|labels| labels.len() > builder.vertices())
    {
        return Err(Error::input(
            "two columns have one name, or the matrix has a row too many",
        ));
    }
    read_rows(text, labels.as_deref(), |row, entries| {
        for (column, entry) in entries.into_iter().enumerate().filter(|&(_, entry)| entry > 0.0) {
            builder.dropped.weights |= entry != 1.0;
            builder.join([row, column], true)?;
        }
        Ok(())
    })?;
    builder.finish()
}

/// Whether a text that may be an edge list is also the likely matrix of another graph.
pub(super) fn is_likely(text: &str) -> bool {
    let Ok(labels) = labels(text) else { return false };
    let mut rows = Vec::new();
    let outcome = read_rows(text, labels.as_deref(), |_, entries| {
        rows.push(entries);
        Ok(())
    });
    let size = rows.len();
    if outcome.is_err() || size < 2 {
        return false;
    }
    let is_binary = rows.iter().flatten().all(|&entry| entry == 0.0 || entry == 1.0);
    let has_no_loop = (0..size).all(|at| rows[at][at] == 0.0);
    let is_symmetric = (0..size).all(|row| (0..row).all(|column| rows[row][column] == rows[column][row]));
    match size {
        // One edge is the same graph in both readings.
        2 if labels.is_none() => is_binary && rows[0][1] * rows[1][0] == 0.0 || !is_binary && has_no_loop,
        // Numbers above the rows are labels only if the rest is plainly a matrix.
        _ if labels.is_some() => is_binary && has_no_loop || size > 2 && (has_no_loop || is_symmetric),
        _ => is_binary || has_no_loop || is_symmetric,
    }
}

pub(super) fn write(graph: &NamedGraph) -> String {
    let vertices = graph.names().len();
    let row = |from| {
        let mut entries = vec!["0"; vertices];
        graph.successors(from).for_each(|to| entries[to] = "1");
        entries.join(" ") + "\n"
    };
    (0..vertices).map(row).collect()
}
