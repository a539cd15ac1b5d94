//! The formats that are not read. Each is refused by name, with a way to convert it.

use super::lines;
use crate::error::{Error, Result};

/// A Python expression that reads the file `f` into networkx.
type Conversion = &'static str;

fn by_signature(text: &str) -> Option<&'static str> {
    let (_, first) = lines(text).find(|(_, line)| !line.starts_with("//") && !line.starts_with("/*"))?;
    let first = first.trim_start().to_lowercase();
    let word = first.split([' ', '\t', '{', '[', ':']).next()?;
    let after_word = first[word.len()..].trim_start();
    Some(match word {
        _ if first.starts_with('<') && text.contains("<gexf") => "gexf",
        _ if first.starts_with('<') && text.contains("<graphml") => "graphml",
        "graph" | "digraph" | "strict" if text.contains('{') && !after_word.starts_with('[') => "dot",
        "graph" | "creator" if text.contains('[') => "gml",
        "*vertices" | "*network" => "net",
        "leda.graph" => "gw",
        "name" | "type" | "comment" if text.contains("DIMENSION") => "hcp",
        "" if first == "{" || first == "[" || first.starts_with("{\"") || first.starts_with("[{") => "json",
        _ => return None,
    })
}

fn by_extension(extension: &str) -> Option<(&'static str, Conversion)> {
    Some(match extension {
        "graphml" => ("GraphML", "nx.read_graphml(f)"),
        "gexf" => ("GEXF", "nx.read_gexf(f)"),
        "gml" => ("GML", "nx.read_gml(f, label='id')"),
        "dot" | "gv" => ("DOT", "nx.nx_pydot.read_dot(f)"),
        "net" | "paj" => ("Pajek", "nx.read_pajek(f)"),
        "gw" | "lgr" => ("LEDA", "nx.read_leda(f)"),
        "json" => ("JSON", "nx.node_link_graph(__import__('json').load(open(f)))"),
        "hcp" | "tsp" => ("TSPLIB", "__import__('tsplib95').load(f).get_graph()"),
        _ => return None,
    })
}

/// An error if the signature or the extension is that of a format which is not read.
pub(super) fn refuse(text: &str, extension: &str) -> Result<()> {
    let cause = match by_extension(by_signature(text).unwrap_or(extension)) {
        Some((name, conversion)) => format!(
            "this is {name}, which is not read; convert it with: python3 -c \"import sys, networkx as nx, scipy.io; \
             f = sys.argv[1]; scipy.io.mmwrite('graph.mtx', nx.adjacency_matrix({conversion}, weight=None))\" FILE"
        ),
        None if extension == "metis" => "this is METIS, which is not read; convert it with: \
             grep -v '^%' FILE | awk 'NR > 1 { print NR - 1, $0 }' > graph.adjlist"
            .into(),
        None if extension == "tgf" => "this is TGF, which is not read; convert it with: \
             awk '/^#/ { edges = 1; next } { print $1, edges ? $2 : \"\" }' FILE > graph.edgelist"
            .into(),
        None => return Ok(()),
    };
    Err(Error::input(cause))
}
