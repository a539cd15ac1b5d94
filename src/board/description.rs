//! A problem in words and in JSON. Nothing that is stored depends on these.

use std::fmt;

use super::{Map, Piece, Problem};
use crate::graph::{Dropped, NamedGraph};
use crate::input::excerpt;
use crate::words::plural;

impl Problem {
    /// The names of the start and the end, where they are fixed.
    pub fn end_names(&self) -> [Option<String>; 2] {
        match self.graphs.first() {
            Some(graph) => [graph.start, graph.end].map(|end| end.map(|end| graph.names()[end].clone())),
            None => [self.start, self.end].map(|place| Some(place?.name_on(self.piece.board(1)))),
        }
    }

    /// Its options as the commands' JSON gives them.
    pub fn to_json(&self) -> serde_json::Value {
        let [start, end] = self.end_names();
        let piece = self.graphs.is_empty().then_some(&self.piece);
        serde_json::json!({
            "piece": piece.map(Piece::to_string),
            "moves": piece.map(Piece::moves_text),
            "start": start,
            "end": end,
            "closed": self.closed,
            "undirected": self.undirected,
            "wrap": self.wrap,
            "colour": self.colour,
            "map": self.map.as_ref().map(Map::to_string),
        })
    }

    /// All of it but the piece and the map, in words.
    fn options(&self) -> Vec<String> {
        let mut options = Vec::new();
        options.extend(self.wrap.map(|wrap| format!("wrap {wrap}")));
        options.extend(self.colour.map(|colour| format!("{} squares", colour.name())));
        for (role, name) in ["start", "end"].into_iter().zip(self.end_names()) {
            let shown = |name: String| {
                if self.graphs.is_empty() {
                    name
                } else {
                    excerpt(&name)
                }
            };
            options.extend(name.map(|name| format!("{role} {}", shown(name))));
        }
        options.extend(self.closed.then(|| "closed".into()));
        options.extend(self.undirected.then(|| "undirected".into()));
        options
    }

    /// The piece, the boards, the holes and the ends in one line, such as "knight on 8x8, start a1".
    pub fn describe_on(&self, boards: &str) -> String {
        let mut words = vec![if self.graphs.is_empty() {
            format!("{} on {boards}", self.piece)
        } else {
            self.describe_graphs()
        }];
        words.extend(self.map.as_ref().map(|map| plural(map.holes.len(), "hole")));
        words.extend(self.has_free_ends().then(|| "any start and end".into()));
        words.extend(self.options());
        words.extend((!self.undirected && !self.has_fixed_end()).then(|| "each direction counted".into()));
        let mut line = words.join(", ");
        let dropped = self
            .graphs
            .iter()
            .map(NamedGraph::dropped)
            .sum::<Dropped>()
            .describe(self.closed);
        if !dropped.is_empty() {
            line += &format!("; not counted: {}", dropped.join(", "));
        }
        line
    }

    fn describe_graphs(&self) -> String {
        match &self.graphs[..] {
            [graph] => {
                let edge = if graph.is_reversible() {
                    "edge"
                } else {
                    "one-way edge"
                };
                format!(
                    "graph of {} vertices and {}",
                    graph.names().len(),
                    plural(graph.edges().count(), edge)
                )
            }
            graphs => format!("list of {} graphs", graphs.len()),
        }
    }
}

/// "knight", or "knight (start a1, end h8)".
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut options = Vec::from_iter(self.map.as_ref().map(|map| format!("map {map}")));
        options.extend(self.options());
        if self.graphs.is_empty() {
            self.piece.fmt(f)?;
        } else {
            f.write_str(&self.describe_graphs())?;
        }
        if options.is_empty() {
            Ok(())
        } else {
            write!(f, " ({})", options.join(", "))
        }
    }
}
