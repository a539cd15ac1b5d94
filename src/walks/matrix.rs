//! The numbered matrix that most tour programs print: each square of the board shows its place in the walk.

use crate::board::Board;
use crate::error::{Error, Result};
use crate::graph::Point;

/// What programs draw around the numbers.
const RULING: &str = "|+,;[]{}()\"│─┼┌┐└┘├┤┬┴=_";
/// What they show on a square that the walk does not visit.
const BLANKS: [&str; 7] = [".", "-", "x", "X", "*", "-1", "-1."];

pub(super) struct Matrix {
    pub line: usize,
    pub board: Board,
    /// Each number with its square, from 0, in rising order.
    numbers: Vec<(u32, Point)>,
}

/// A whole number, also as numpy writes one: `12.` or `1.2e01`.
fn number(word: &str) -> Option<u32> {
    let value: f64 = word.parse().ok()?;
    Some(value as u32).filter(|&whole| f64::from(whole) == value)
}

/// The cells of a line, if it has nothing but numbers, blanks and ruling.
fn cells(line: &str) -> Option<Vec<Option<u32>>> {
    let line = line.replace("e+", "e").replace("E+", "e");
    let words = line.split(|c: char| c.is_whitespace() || RULING.contains(c));
    let words = words.filter(|word| !word.is_empty() && !word.starts_with("--"));
    words
        .map(|word| {
            if BLANKS.contains(&word) {
                Some(None)
            } else {
                number(word).map(Some)
            }
        })
        .collect()
}

/// A line's cells, after its number.
type Row = (usize, Vec<Option<u32>>);

/// Whether cells count up or down by ones from the edge of a board, as its labels do.
fn are_labels(cells: &[Option<u32>]) -> bool {
    let counts_from = |first: u32| {
        let labels = (first..first + cells.len() as u32).map(Some);
        labels.clone().eq(cells.iter().copied()) || labels.rev().eq(cells.iter().copied())
    };
    counts_from(0) || counts_from(1)
}

/// The rows without the numbers of the files above or below them, and of the ranks on either side.
fn without_labels(mut rows: &[Row]) -> Vec<Row> {
    let is_heading = |(_, cells): &Row| are_labels(cells);
    if rows.len() > 2 && rows.first().is_some_and(is_heading) {
        rows = &rows[1..];
    }
    if rows.len() > 2 && rows.last().is_some_and(is_heading) {
        rows = &rows[..rows.len() - 1];
    }
    let mut rows = rows.to_vec();
    // The first turn looks at the right side, and the second at the left.
    for _ in 0..2 {
        let is_labelled = are_labels(&Vec::from_iter(
            rows.iter().map(|(_, cells)| cells.last().copied().flatten()),
        ));
        for (_, cells) in &mut rows {
            cells.truncate(cells.len() - usize::from(is_labelled));
            cells.reverse();
        }
    }
    rows
}

impl Matrix {
    /// Labels repeat numbers of the walk, so a matrix that repeats none has none.
    fn of(rows: &[Row]) -> Option<Self> {
        let is_walk = |matrix: &Self| matrix.walk().is_ok();
        let whole = Self::of_cells(rows);
        if whole.as_ref().is_some_and(is_walk) {
            return whole;
        }
        Self::of_cells(&without_labels(rows)).or(whole)
    }

    /// A list of coordinates repeats its numbers, and a matrix hardly does.
    fn of_cells(rows: &[Row]) -> Option<Self> {
        let width = rows.first()?.1.len();
        if rows.len() < 2 || width < 3 || rows.iter().any(|(_, cells)| cells.len() != width) {
            return None;
        }
        let mut numbers = Vec::new();
        for (y, (_, cells)) in (0..).zip(rows.iter().rev()) {
            numbers.extend(
                (0..)
                    .zip(cells)
                    .filter_map(|(x, cell)| Some(((*cell)?, Point::new(x, y)))),
            );
        }
        numbers.sort_unstable();
        // Several zeros are squares that were not visited.
        if numbers.get(1).is_some_and(|&(number, _)| number == 0) {
            numbers.retain(|&(number, _)| number > 0);
        }
        let distinct = numbers.chunk_by(|a, b| a.0 == b.0).count();
        let board = Board::new(width as u64, rows.len() as u64).ok()?;
        (distinct > 0 && 5 * distinct >= 4 * numbers.len()).then_some(Self {
            line: rows[0].0,
            board,
            numbers,
        })
    }

    /// The matrices in a text, between its titles and blank lines; or none if it holds other numbers.
    pub fn find_all(text: &str) -> Option<Vec<Self>> {
        let mut blocks: Vec<Vec<Row>> = vec![Vec::new()];
        let is_double_spaced = text.split("\n\n").all(|block| {
            block
                .lines()
                .filter(|line| cells(line).is_some_and(|cells| !cells.is_empty()))
                .count()
                < 2
        });
        for (line, content) in (1..).zip(text.lines()) {
            // Nested lists may have all their rows on one line, perhaps after a name.
            let code = content.split('#').next().unwrap_or("");
            let code = code
                .find(['[', '{'])
                .filter(|&at| !code[..at].contains(char::is_numeric))
                .map_or(code, |at| &code[at..]);
            let rows: Option<Vec<_>> = code.split([']', '}', ')']).map(cells).collect();
            let is_nested = rows.iter().flatten().filter(|cells| cells.len() > 2).count() > 1;
            match cells(code) {
                Some(_) if is_nested => {
                    let rows = rows.into_iter().flatten().filter(|cells| !cells.is_empty());
                    blocks.last_mut()?.extend(rows.map(|cells| (line, cells)));
                }
                Some(cells) if !cells.is_empty() => blocks.last_mut()?.push((line, cells)),
                Some(_) if is_double_spaced || !content.trim().is_empty() => {}
                _ => blocks.push(Vec::new()),
            }
        }
        let apart: Option<Vec<Self>> = blocks
            .iter()
            .filter(|rows| !rows.is_empty())
            .map(|rows| Self::of(rows))
            .collect();
        // A stray blank line may have cut one matrix in two.
        let matrices = apart.or_else(|| Some(vec![Self::of(&blocks.concat())?]))?;
        Some(matrices).filter(|matrices| !matrices.is_empty())
    }

    /// The squares in order, unless a number is missing or repeated.
    pub fn walk(&self) -> Result<Vec<Point>> {
        for (expected, &(number, _)) in (self.numbers[0].0.min(1)..).zip(&self.numbers) {
            if number < expected {
                return Err(Error::failed(format!("the number {number} is on two squares")));
            }
            if number > expected {
                return Err(Error::failed(format!("the number {expected} is missing")));
            }
        }
        Ok(self.numbers.iter().map(|&(_, square)| square).collect())
    }
}
