//! Checking a person's own walks against the rules of a problem.

use std::collections::{HashMap, HashSet};

use rustc_hash::FxHashMap;

use super::Walk;
use super::lines::joined;
use super::matrix::Matrix;
use super::notation::{self, Setting, route_lines};
use crate::board::{Board, Place, Problem};
use crate::error::{Error, Result};
use crate::graph::{Network, Node, Point};
use crate::input::excerpt;
use crate::plan::Limits;

/// One walk of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The line where it starts.
    pub line: usize,
    /// The board that it was checked on.
    pub board: Board,
    /// The walk, as far as its squares are on the board.
    pub walk: Walk,
    /// What it is, such as "a closed tour of 64 squares", or else the first thing wrong with it.
    pub verdict: Result<String, String>,
}

/// A square as it was written, and which one it is, if any.
type Written = (String, Option<Node>);

struct Checker<'a> {
    problem: &'a Problem,
    board: Board,
    network: Network,
    /// The square at each point.
    nodes: FxHashMap<Point, Node>,
}

impl<'a> Checker<'a> {
    fn new(problem: &'a Problem, board: Board) -> Result<Self> {
        problem.check_on(board)?;
        problem.check_room_for_network(board, Limits::new(None, None).memory)?;
        let network = problem.network(board)?;
        Ok(Self {
            problem,
            board,
            nodes: network.points.iter().copied().zip(0..).collect(),
            network,
        })
    }

    fn square_at(&self, point: Point) -> Option<Node> {
        self.nodes.get(&point).copied()
    }

    fn is_move(&self, from: Option<Node>, to: Option<Node>) -> bool {
        from.zip(to)
            .is_some_and(|(from, to)| self.network.successors[from].contains(&to))
    }

    fn verdict(&self, walk: &[Written]) -> Result<String, String> {
        let graph @ Network {
            start, end, closed, ..
        } = &self.network;
        let (mover, place) = match self.board.graph_number() {
            Some(_) => ("an edge of the graph".into(), "a vertex of the graph".into()),
            None => (
                format!("a move of the {}", self.problem.piece),
                format!("a square of the {} board", self.board),
            ),
        };
        let mut visited = HashMap::new();
        for (at, (name, square)) in walk.iter().enumerate() {
            let step = if at == 0 {
                "the start".into()
            } else {
                format!("move {at}, {} to {name}", walk[at - 1].0)
            };
            if square.is_none() {
                return Err(format!("{step}: {name} is not {place}"));
            }
            if at > 0 && !self.is_move(walk[at - 1].1, *square) {
                return Err(format!("{step}, is not {mover}"));
            }
            if let Some(earlier) = visited.insert(square, at) {
                let hint = if earlier == 0 && at + 1 == walk.len() {
                    "; for a cycle, give `closed`"
                } else {
                    ""
                };
                return Err(format!(
                    "{step}, comes back to square {} of the walk{hint}",
                    earlier + 1
                ));
            }
        }
        let [first, last] = [&walk[0], &walk[walk.len() - 1]];
        let closes = walk.len() > 2 && self.is_move(last.1, first.1);
        if *closed && !closes {
            return Err(format!(
                "it does not close: {} to {} is not {mover}, or the cycle has under 3 squares",
                last.0, first.0
            ));
        }
        if start.is_some() && first.1 != *start {
            return Err(format!("it starts on {}, which is not the given start", first.0));
        }
        if end.is_some() && last.1 != *end {
            return Err(format!("it ends on {}, which is not the given end", last.0));
        }
        Ok(match (walk.len() == graph.len(), closes) {
            (true, true) => format!("a closed tour of all {} squares", walk.len()),
            (true, false) => format!("an open tour of all {} squares", walk.len()),
            (false, _) => format!(
                "a {} of {} of the {} squares",
                if *closed { "cycle" } else { "walk" },
                walk.len(),
                graph.len()
            ),
        })
    }

    fn check(&self, line: usize, mut walk: Vec<Written>) -> Checked {
        // A cycle may be written back to its start.
        if self.network.closed && walk.len() > 1 && walk[0].1 == walk[walk.len() - 1].1 {
            walk.pop();
        }
        let squares: Vec<Node> = walk.iter().map_while(|(_, square)| *square).collect();
        Checked {
            line,
            board: self.board,
            walk: Walk::new(self.problem, self.board, &self.network, &squares),
            verdict: self.verdict(&walk),
        }
    }

    /// The first file and rank have the coordinate `origin`.
    fn written(&self, stops: &[notation::Stop], origin: i32) -> Vec<Written> {
        stops
            .iter()
            .map(|stop| {
                (
                    stop.name.clone(),
                    self.square_at(
                        stop.square
                            - Point::from_fn(|axis| if axis < self.board.dimensions() { origin } else { 0 }),
                    ),
                )
            })
            .collect()
    }

    /// Whether lines that each hold a walk are rather the pieces of one: few squares come twice, and most of
    /// the lines carry on from the one before.
    fn are_one_walk(&self, lines: &[Vec<Written>]) -> bool {
        let carries_on = |pair: &&[Vec<Written>]| {
            let [last, first] = [pair[0][pair[0].len() - 1].1, pair[1][0].1];
            last == first || self.is_move(last, first)
        };
        let later_squares = || {
            lines
                .iter()
                .flat_map(|line| line.iter().skip(usize::from(line.len() > 1)))
                .map(|(_, square)| square)
        };
        let distinct = later_squares().collect::<HashSet<_>>().len();
        5 * distinct >= 4 * later_squares().count()
            && 2 * lines.windows(2).filter(carries_on).count() + 1 >= lines.len()
    }

    fn check_squares(&self, text: &str) -> Result<Vec<Checked>> {
        let dimensions = self.board.dimensions();
        // A route that is written move by move has two squares and a number for each.
        let most_stops = Setting::SMALL_AND_FLAT.most_stops.max(3 * self.network.len());
        let setting = Setting {
            dimensions,
            most_stops,
        };
        let lines = route_lines(text);
        let each: Result<Vec<_>> = joined(lines.clone())
            .into_iter()
            .map(|lines| notation::read(lines.into_iter(), setting))
            .collect();
        // Coordinates count from 1, unless the file has one that is 0.
        let origin = |stops: &mut dyn Iterator<Item = &notation::Stop>| {
            let from_zero = stops
                .filter(|stop| stop.name.starts_with('('))
                .any(|stop| stop.square.coordinates()[..dimensions].contains(&0));
            i32::from(!from_zero)
        };
        if let Ok(each) = each.as_ref().map(Vec::as_slice)
            && each.len() > 1
        {
            let origin = origin(&mut each.iter().flatten());
            let walks: Vec<Vec<Written>> = each.iter().map(|stops| self.written(stops, origin)).collect();
            // Squares one a line are one walk, unless they are in the board's order, as `walks 1` prints them.
            let is_a_square_a_line = walks.iter().all(|walk| walk.len() == 1)
                && walks.windows(2).any(|pair| pair[0][0].1 >= pair[1][0].1);
            if !is_a_square_a_line && !self.are_one_walk(&walks) {
                return Ok(each
                    .iter()
                    .zip(walks)
                    .map(|(stops, walk)| self.check(stops[0].line, walk))
                    .collect());
            }
        }
        let stops = notation::read(lines, setting)?;
        Ok(vec![self.check(
            stops[0].line,
            self.written(&stops, origin(&mut stops.iter())),
        )])
    }

    /// A walk a line, as names with spaces or commas between them.
    fn check_vertices(&self, text: &str, names: &[String]) -> Result<Vec<Checked>> {
        let numbers: HashMap<&str, Node> = names.iter().map(String::as_str).zip(0..).collect();
        let check_lines = |lines: Vec<(usize, &str)>| {
            let content = Vec::from_iter(lines.iter().map(|&(_, content)| content)).join(" ");
            let mut reader = csv::ReaderBuilder::new()
                .delimiter(b' ')
                .has_headers(false)
                .buffer_capacity(256)
                .from_reader(content.as_bytes());
            let record = reader.records().flatten().next().unwrap_or_default();
            let words = record.iter().flat_map(|word| {
                if numbers.contains_key(word) {
                    vec![word]
                } else {
                    word.split([',', '\t', '[', ']']).collect()
                }
            });
            let written: Vec<Written> = words
                .filter(|word| !["", "-", "->"].contains(word))
                .map(|word| (excerpt(word), numbers.get(word).copied()))
                .collect();
            (!written.is_empty()).then(|| self.check(lines[0].0, written))
        };
        // A name may have a # in it, so only one that stands apart starts a comment.
        let lines = (1..)
            .zip(text.lines())
            .map(|(line, content)| (line, content.split(" # ").next().unwrap_or("").trim()));
        let lines = lines.filter(|(_, content)| !content.is_empty() && !content.starts_with('#'));
        let checked: Vec<Checked> = joined(lines).into_iter().filter_map(check_lines).collect();
        if checked.is_empty() {
            Err(Error::input("the file holds no walk"))
        } else {
            Ok(checked)
        }
    }
}

/// Checks the walks in a text: one a line, as `a1 b3 c5` or as coordinates; one over several lines; or
/// numbered matrices, which give their own board. Other walks are on `board`, or else the chessboard.
///
/// # Errors
/// If the text cannot be read as walks. A walk that breaks a rule is not an error, and says so itself.
pub fn check(problem: &Problem, board: Option<Board>, text: &str) -> Result<Vec<Checked>> {
    let board = board.or(problem.own_board());
    if let Some((board, graph)) = board.and_then(|board| Some((board, problem.graph_for(board)?))) {
        return Checker::new(problem, board)?.check_vertices(text, graph.names());
    }
    let Some(matrices) = Matrix::find_all(text).filter(|_| problem.dimensions() == 2) else {
        if board.is_none() {
            notation::check_dimensions(text, problem.dimensions())?;
        }
        return Checker::new(problem, board.unwrap_or(Board::cube(8, problem.dimensions())))?
            .check_squares(text);
    };
    let mut checked = Vec::new();
    for matrix in matrices {
        if let Some(board) = board.filter(|&board| board != matrix.board) {
            return Err(Error::input(format!(
                "the matrix is {}, and the board is {board}",
                matrix.board
            ))
            .at_line(matrix.line));
        }
        let checker = Checker::new(problem, matrix.board)?;
        let written = |point: Point| (Place::at(point).name_on(matrix.board), checker.square_at(point));
        checked.push(match matrix.walk() {
            Ok(points) => checker.check(matrix.line, points.into_iter().map(written).collect()),
            Err(fault) => Checked {
                line: matrix.line,
                board: matrix.board,
                walk: Walk {
                    points: Vec::new(),
                    names: Vec::new(),
                },
                verdict: Err(fault.to_string()),
            },
        });
    }
    Ok(checked)
}
