//! Validating many routes: the CSV file that `bishop --all` writes, or a route a line.

use std::collections::{BTreeMap, BTreeSet};

use super::{Colour, checked_route, coordinates, square_name, squares_of};
use crate::board::Board;
use crate::error::{Error, ErrorKind, Result};
use crate::graph::Point;
use crate::input::{self, Sheet};
use crate::walks::notation;

/// The verdicts on a file of routes.
#[derive(Default)]
pub struct Batch {
    /// One for each route, and then for each board and colour whether all its starts are there.
    pub lines: Vec<String>,
    /// How many routes there are.
    pub routes: usize,
    /// Whether every square of the routes' colours is the start of one.
    pub is_complete: bool,
    invalid: Vec<usize>,
    starts: BTreeMap<(Board, Colour), BTreeSet<Point>>,
}

/// The number of coordinates of a valid route from `start`, or what is wrong with it.
fn check_route(text: &str, start: Point, board: Board) -> Result<usize, String> {
    match checked_route(text, board) {
        Ok(route) if route[0] == start => Ok(route.len()),
        Ok(route) => Err(format!("invalid: the route starts on {}", square_name(route[0]))),
        Err(error) if error.kind == ErrorKind::Failed => Err(error.to_string()),
        Err(error) => Err(format!(
            "invalid: {}",
            error.to_string().trim_start_matches("line 1: ")
        )),
    }
}

impl Batch {
    /// None unless the text is a file of many routes. They are on `board`, unless a column says otherwise.
    pub fn check(text: &str, board: Board) -> Result<Option<Self>> {
        let Some(mut batch) = Self::of_sheet(text, board)?.or_else(|| Self::of_lines(text, board)) else {
            return Ok(None);
        };
        batch.routes = batch.lines.len();
        batch.is_complete = true;
        for (&(board, colour), seen) in &batch.starts {
            let all = squares_of(colour, board);
            let place = format!("on the {} squares of {board}", colour.name());
            let missing: Vec<_> = all
                .iter()
                .filter(|start| !seen.contains(start))
                .map(|&start| square_name(start))
                .collect();
            batch.is_complete &= missing.is_empty();
            batch.lines.push(match missing.len() {
                0 => format!("all {} starts are there, {place}", all.len()),
                lacking => {
                    format!(
                        "missing {lacking} of the {} starts {place}: {}",
                        all.len(),
                        missing.join(" ")
                    )
                }
            });
        }
        if batch.routes == 0 {
            Err(Error::input("the file holds no route"))
        } else {
            Ok(Some(batch))
        }
    }

    fn add(&mut self, line: usize, board: Board, start: Point, verdict: Result<usize, String>) {
        self.starts
            .entry((board, Colour::of(start)))
            .or_default()
            .insert(start);
        if verdict.is_err() {
            self.invalid.push(line);
        }
        let verdict = verdict.map_or_else(|fault| fault, |length| format!("valid, {length} coordinates"));
        self.lines
            .push(format!("line {line}, from {}: {verdict}", coordinates(start)));
    }

    fn of_sheet(text: &str, board: Board) -> Result<Option<Self>> {
        let mut columns = vec!["x", "y", "route"];
        let Some(mut sheet) = Sheet::find(text, &columns)? else {
            return Ok(None);
        };
        for optional in ["coordinates", "board"] {
            if let Some(wider) = Sheet::find(text, &[&columns[..], &[optional]].concat())? {
                columns.push(optional);
                sheet = wider;
            }
        }
        let mut batch = Self::default();
        sheet.for_each_row(|line, fields| {
            let field = |name| {
                columns
                    .iter()
                    .position(|&column| column == name)
                    .map(|at| fields[at])
            };
            let board = field("board").map_or(Ok(board), str::parse)?;
            if board.squares() > Board::MAX_LISTED {
                return Err(Error::limit(format!(
                    "the limit for a board is {} squares",
                    Board::MAX_LISTED
                )));
            }
            let coordinate =
                |at: usize| input::index(fields[at]).map(|value| value.min(i32::MAX as u64) as i32);
            let start = Point::new(coordinate(0)?, coordinate(1)?);
            let stated = field("coordinates").map(input::index).transpose()?;
            let verdict = check_route(fields[2], start, board).and_then(|length| match stated {
                Some(stated) if stated != length as u64 => Err(format!(
                    "invalid: the route has {length} coordinates, which is not what the line says"
                )),
                _ => Ok(length),
            });
            batch.add(line, board, start, verdict);
            Ok(())
        })?;
        Ok(Some(batch))
    }

    /// A file has a route a line if one of its first lines is a whole route by itself.
    fn of_lines(text: &str, board: Board) -> Option<Self> {
        const LINES_TRIED: usize = 32;
        let lines = notation::route_lines(text);
        let is_route =
            |(_, content): (usize, &str)| checked_route(content, board).is_ok_and(|route| route.len() > 2);
        if lines.clone().nth(1).is_none()
            || !lines.clone().take(LINES_TRIED).any(is_route)
            || checked_route(text, board).is_ok()
        {
            return None;
        }
        let mut batch = Self::default();
        for (line, content) in lines {
            match notation::read(
                std::iter::once((line, content)),
                notation::Setting::SMALL_AND_FLAT,
            ) {
                Ok(stops) => batch.add(
                    line,
                    board,
                    stops[0].square,
                    check_route(content, stops[0].square, board),
                ),
                Err(fault) => {
                    batch.invalid.push(line);
                    batch.lines.push(format!(
                        "line {line}: invalid: {}",
                        fault.to_string().trim_start_matches(&format!("line {line}: "))
                    ));
                }
            }
        }
        Some(batch)
    }

    /// An error if any route is invalid or, if `strict`, a start is missing.
    pub fn verdict(&self, strict: bool) -> Result<()> {
        match self.invalid.first() {
            Some(first) => Err(Error::failed(format!(
                "invalid: {} of the {} routes, the first on line {first}",
                self.invalid.len(),
                self.routes
            ))),
            None if strict && !self.is_complete => Err(Error::failed("some starts are missing")),
            None => Ok(()),
        }
    }
}
