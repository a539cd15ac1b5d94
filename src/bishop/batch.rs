//! Validating the CSV file of many routes that `bishop --all` writes.

use std::collections::{BTreeMap, BTreeSet};

use super::{Colour, checked_route, coordinates, square_name};
use crate::board::{Board, Graph, Point};
use crate::error::{Error, Kind, Result};
use crate::input::{self, Sheet};

pub(crate) struct Batch {
    /// A verdict for each line, then for each board and colour whether all its starts are there.
    pub lines: Vec<String>,
    pub routes: usize,
    pub is_complete: bool,
    invalid: Vec<usize>,
}

impl Batch {
    /// None unless the text is such a file. Its routes are on `board`, unless a column says otherwise.
    pub fn check(text: &str, board: Board) -> Result<Option<Self>> {
        let mut columns = vec!["x", "y", "route"];
        let Some(mut sheet) = Sheet::find(text, &columns)? else { return Ok(None) };
        for optional in ["coordinates", "board"] {
            if let Some(wider) = Sheet::find(text, &[&columns[..], &[optional]].concat())? {
                columns.push(optional);
                sheet = wider;
            }
        }
        let mut batch = Self { lines: Vec::new(), routes: 0, is_complete: true, invalid: Vec::new() };
        let mut starts: BTreeMap<(Board, Colour), BTreeSet<Point>> = BTreeMap::new();
        sheet.for_each_row(|line, fields| {
            let field = |name| columns.iter().position(|&column| column == name).map(|at| fields[at]);
            let board = field("board").map_or(Ok(board), str::parse)?;
            if board.squares() > Graph::MAX_BOARD {
                return Err(Error::input(format!("the limit for a board is {} squares", Graph::MAX_BOARD)));
            }
            let coordinate =
                |at: usize| input::index(fields[at]).map(|value| value.min(i32::MAX as u64) as i32);
            let (start, count) = (
                Point::new(coordinate(0)?, coordinate(1)?),
                field("coordinates").map(input::index).transpose()?,
            );
            let seen = starts.entry((board, Colour::of(start))).or_default();
            let verdict = match checked_route(fields[2], board) {
                Err(error) if error.kind == Kind::Input => {
                    Err(format!("invalid: {}", error.to_string().trim_start_matches("line 1: ")))
                }
                Err(error) => Err(error.to_string()),
                Ok(route) if route[0] != start => {
                    Err(format!("invalid: the route starts on {}", square_name(route[0])))
                }
                Ok(route) if count.is_some_and(|count| count != route.len() as u64) => Err(format!(
                    "invalid: the route has {} coordinates, which is not what the line says",
                    route.len()
                )),
                Ok(route) => Ok(format!("valid, {} coordinates", route.len())),
            };
            seen.insert(start);
            batch.invalid.extend(verdict.is_err().then_some(line));
            batch.lines.push(format!(
                "line {line}, from {}: {}",
                coordinates(start),
                verdict.unwrap_or_else(|fault| fault)
            ));
            Ok(())
        })?;
        batch.routes = batch.lines.len();
        for ((board, colour), seen) in starts {
            let (all, place) =
                (colour.squares(board), format!("on the {} squares of {board}", colour.name()));
            let missing: Vec<_> =
                all.iter().filter(|start| !seen.contains(start)).map(|&start| square_name(start)).collect();
            batch.is_complete &= missing.is_empty();
            batch.lines.push(match missing.len() {
                0 => format!("all {} starts are there, {place}", all.len()),
                lacking => {
                    format!("missing {lacking} of the {} starts {place}: {}", all.len(), missing.join(" "))
                }
            });
        }
        if batch.routes == 0 { Err(Error::input("the file holds no route")) } else { Ok(Some(batch)) }
    }

    /// An error if any route is invalid.
    pub fn verdict(&self) -> Result<()> {
        let Some(first) = self.invalid.first() else { return Ok(()) };
        Err(Error::failed(format!(
            "invalid: {} of the {} routes, the first on line {first}",
            self.invalid.len(),
            self.routes
        )))
    }
}
