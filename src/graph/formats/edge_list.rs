//! Edge lists: two names a line, perhaps under a header and before a weight; a lone name is a vertex. The
//! file is read with each separator that it shows, and exactly one of them must account for every line.

use super::edge_doubts::{self, Observations};
use super::fields::{Field, Row, Separator, quoted};
use super::header::{Declared, Header};
use super::{Builder, NamedGraph, direction_comment, is_directed, lines, matrix, miscount, number};
use crate::error::{Error, ErrorKind, Result};
use crate::input::excerpt;

/// How far down a header may be, and how many lines may show the separator.
const OPENING_LINES: usize = 100;

/// The file as one separator splits it.
struct Reader<'a> {
    text: &'a str,
    separator: Separator,
    directed: bool,
    declared: &'a Declared,
    header: Option<Header<'a>>,
    builder: Builder,
    seen: Observations,
    /// The line that is being read.
    line: usize,
}

impl<'a> Reader<'a> {
    /// The rows that have anything in them, as far as they can be split.
    fn rows(&self) -> impl Iterator<Item = (usize, Row<'a>)> + Clone + use<'a> {
        let separator = self.separator;
        let rows =
            lines(self.text).map_while(move |(line, content)| Some((line, separator.split(content).ok()?)));
        rows.filter(|(_, row)| !row.fields.is_empty())
    }

    fn find_header(&self) -> Option<Header<'a>> {
        // In a network with a source and a target, those words are vertices.
        let is_unused = |header: &Header<'a>| {
            let words = header.ends.map(|column| &header.row.fields[column]);
            self.rows().all(|(_, row)| {
                row.fields == header.row.fields || !row.fields.iter().any(|field| words.contains(&field))
            })
        };
        let by_words = self
            .rows()
            .take(OPENING_LINES)
            .find_map(|(line, row)| Header::by_words(line, &row));
        by_words.filter(is_unused).or_else(|| {
            let (line, first) = self.rows().next()?;
            Header::by_contrast(line, &first, self.rows().skip(1).map(|(_, row)| row))
        })
    }

    fn read(&mut self) -> Result<()> {
        self.header = self.find_header();
        for (line, content) in lines(self.text) {
            self.line = line;
            let row = self.separator.split(content)?;
            match &self.header {
                _ if row.fields.is_empty() => {}
                // The header comes again where files were joined.
                Some(header) if row.fields == header.row.fields => {}
                // A title.
                Some(header) if line < header.line && row.fields.len() == 1 => {}
                Some(header) if line < header.line => {
                    return Err(Error::input(format!(
                        "{} stands above the header; put # before it",
                        excerpt(content)
                    )));
                }
                _ => self.read_row(content, &row)?,
            }
        }
        Ok(())
    }

    fn vertex(&mut self, name: &Field<'_>, side: &str) -> Result<usize> {
        name.check_name()?;
        if self.separator == Separator::Spaces && !name.is_quoted && !name.text.ends_with([')', ']', '}']) {
            // Commas may be part of names, as in `2,3`, but not of some names only.
            let commas = name.text.bytes().filter(|&byte| byte == b',').count();
            if *self.seen.commas.get_or_insert(commas) != commas {
                return Err(Error::input(format!(
                    "{} may be one name or an edge; use one separator throughout",
                    excerpt(&name.text)
                )));
            }
        }
        let vertex = match self.declared.is_bipartite {
            true => self.builder.vertex(&format!("{side}{}", name.text))?,
            false => self.builder.vertex(&name.text)?,
        };
        self.seen.add_vertex(vertex, self.line);
        Ok(vertex)
    }

    fn read_row(&mut self, content: &str, row: &Row<'_>) -> Result<()> {
        let fault =
            |cause: &str| Error::input(format!("{} does not fit an edge list: {cause}", excerpt(content)));
        let [source, target] = self.header.as_ref().map_or([0, 1], |header| header.ends);
        let (from, to) = match (row.fields.get(source), row.fields.get(target)) {
            (Some(from), Some(to)) => (from, to),
            (Some(lone), None)
                if lone.is_quoted
                    || self.separator == Separator::Spaces
                    || !lone.text.contains([' ', ','])
                    || self.separator.is_in(content) =>
            {
                return self.vertex(lone, "left").map(drop);
            }
            _ => {
                return Err(fault(
                    "it may be one name or an edge; use one separator throughout, and quote a lone name",
                ));
            }
        };
        let named_columns = self.header.as_ref().map_or(2, |header| header.row.fields.len());
        let unnamed = row.fields.get(named_columns..).unwrap_or_default();
        let is_weight = |field: &Field<'_>| number(&field.text).is_some() || field.is_data();
        if unnamed.len() > 1 + usize::from(self.declared.is_konect) || !unnamed.iter().all(is_weight) {
            return Err(fault("an edge has two names, and perhaps a weight"));
        }
        if *self.seen.unnamed_columns.get_or_insert(unnamed.len()) != unnamed.len() {
            return Err(fault("either every edge has a weight, or none"));
        }
        let edge = [self.vertex(from, "left")?, self.vertex(to, "right")?];
        let stated = row.is_one_way.or_else(|| self.header.as_ref()?.is_one_way(row));
        let is_one_way = stated.unwrap_or(self.directed);
        let read_columns = 2 + source.min(target) + usize::from(stated.is_some() && row.is_one_way.is_none());
        self.builder.dropped.weights |=
            row.fields.len() > read_columns && row.fields[row.fields.len() - 1].text != "{}";
        let has_unnamed_number =
            self.header.as_ref().is_none_or(|header| !header.names_ends) || !unnamed.is_empty();
        let third = row
            .fields
            .get(2)
            .filter(|_| has_unnamed_number && !self.declared.is_konect);
        self.seen
            .add_edge(edge, third.map(|field| &*field.text), self.line);
        self.builder.join(edge, is_one_way)
    }

    /// The graph, with the vertices that are declared but have no edge.
    fn finish(mut self, is_named: bool) -> Result<NamedGraph> {
        let listed = self.seen.edges;
        let named = self.builder.vertices();
        if let Some((line, vertices, edges)) = self.declared.sizes {
            if named > vertices {
                return Err(miscount("vertices", vertices, named).at_line(line));
            }
            // A file may list each edge both ways.
            if listed != edges && Some(listed) != edges.checked_mul(2) {
                return Err(miscount("edges", edges, listed).at_line(line));
            }
            NamedGraph::check_size(vertices)?;
            for number in 1.. {
                if self.builder.vertices() == vertices {
                    break;
                }
                self.builder.vertex(&number.to_string())?;
            }
        }
        let first_row = self.rows().next().filter(|_| self.header.is_none());
        let graph = self.builder.finish()?;
        let names = &graph.names()[..named];
        edge_doubts::check_spellings(names, &self.seen)?;
        if !is_named {
            edge_doubts::check_other_readings(names, &self.seen, first_row.as_ref())?;
        }
        if let Some((line, row)) = first_row.filter(|_| !is_named || self.separator != Separator::Spaces) {
            edge_doubts::check_first_row(names, &self.seen, &row).map_err(|error| error.at_line(line))?;
        }
        Ok(graph)
    }
}

/// `is_named` says that the file is known to be an edge list, whatever else it could be.
pub(super) fn parse(text: &str, directed: bool, is_named: bool, builder: Builder) -> Result<NamedGraph> {
    if !is_named && matrix::is_likely(text) {
        return Err(Error::input(
            "this may be an adjacency matrix or an edge list; give `graph_format` matrix or edges",
        ));
    }
    let declared = Declared::of(text);
    let directed = is_directed(text, directed)?;
    let mut fitting: Vec<Reader<'_>> = Vec::new();
    let mut furthest_fault: Option<(usize, Error)> = None;
    for separator in Separator::OF_EDGES {
        if !lines(text)
            .take(OPENING_LINES)
            .any(|(_, line)| separator.is_in(line))
        {
            continue;
        }
        let mut reader = Reader {
            text,
            separator,
            directed,
            declared: &declared,
            header: None,
            builder: builder.clone(),
            seen: Observations::default(),
            line: 0,
        };
        match reader.read() {
            Ok(()) => fitting.push(reader),
            Err(error) if error.kind == ErrorKind::Limit => return Err(error.at_line(reader.line)),
            Err(_)
                if furthest_fault
                    .as_ref()
                    .is_some_and(|(line, _)| *line > reader.line) => {}
            Err(error) => furthest_fault = Some((reader.line, error)),
        }
    }
    // Lone names are a graph only if no separator makes edges of them, or fails to.
    if furthest_fault.is_some() || !is_named || fitting.iter().any(|reader| reader.seen.edges > 0) {
        fitting.retain(|reader| reader.seen.edges > 0);
    }
    let cure = if is_named {
        ""
    } else {
        "; for another format, give `graph_format` adjacency, matrix or dimacs"
    };
    if let [first, second, ..] = &fitting[..] {
        return Err(Error::input(format!(
            "the lines may be split at {} or at {}; put quotes round the names",
            first.separator.name(),
            second.separator.name()
        )));
    }
    match (fitting.pop(), furthest_fault) {
        (Some(reader), _) => reader.finish(is_named),
        (None, Some((line, fault))) => Err(Error::input(format!("{fault}{cure}")).at_line(line)),
        (None, None) => Err(Error::input(format!(
            "no line is an edge; if each is a vertex, give `graph_format` edges{cure}"
        ))),
    }
}

/// A vertex without an edge gets a line of its own.
pub(super) fn write(graph: &NamedGraph) -> String {
    let name = |vertex: usize| quoted(&graph.names()[vertex]);
    let mut is_lone = vec![true; graph.names().len()];
    let mut text = direction_comment(graph);
    for [from, to] in graph.edges() {
        text += &format!("{} {}\n", name(from), name(to));
        is_lone[from] = false;
        is_lone[to] = false;
    }
    let lone = (0..is_lone.len()).filter(|&vertex| is_lone[vertex]);
    text.extend(lone.map(|vertex| format!("{}\n", name(vertex))));
    text
}
