//! The CSV files: what the ledger says each should hold, and how a file on disk differs from that.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::board::Board;
use crate::error::{Error, Result};
use crate::input::{self, Sheet};
use crate::ledger::Ledger;
use crate::table::{Quadratic, Quantity};

/// The cells of the table that are asked for and known, by (n, k).
pub(super) type Cells = BTreeMap<(u64, u64), BigUint>;

/// One of a folder's CSV files, as its ledger gives it.
pub struct View {
    /// Its name.
    pub file: &'static str,
    /// Its header.
    pub columns: &'static [&'static str],
    /// How many leading columns a file must have as they are here.
    pub(super) compared: usize,
    /// Its fields, with counts in plain digits.
    pub rows: Vec<Vec<String>>,
    /// Whether the folder has this file.
    pub(super) is_listed: bool,
    /// Whether a file may leave out rows whose count is zero.
    pub(super) may_lack_zeros: bool,
}

/// How a file differs from its view.
#[derive(Default)]
pub(crate) struct Differences {
    /// Rows that are in the file and wrong.
    pub wrong: Vec<String>,
    /// Rows that are in the file and not in the ledger.
    pub uncounted: Vec<String>,
    /// Rows that are not in the file.
    pub missing: Vec<String>,
}

pub(super) const PROVENANCE: &str = "provenance.csv";

/// The columns that say which row it is.
const KEYS: [&str; 8] = ["n", "k", "width", "height", "graph", "max_n", "job", "engine"];

macro_rules! row {
    ($($field:expr),*) => { vec![$($field.to_string()),*] };
}

pub(super) fn all(ledger: &Ledger, cells: &Cells, provenance: Vec<Vec<String>>) -> Vec<View> {
    let piece = ledger.piece();
    let known = ledger.known();
    // Boxes and quadratics are of directed walks, so an undirected folder leaves them to its ledger.
    let rows = || known.rows().iter().filter(|_| !ledger.problem().undirected);
    let quadratics = rows().map(|(&n, boxes)| (n, Quadratic::new(piece, n, boxes)));
    let boxes = rows().flat_map(|(n, boxes)| {
        boxes
            .0
            .iter()
            .map(move |(span, walks)| row![n, span.width, span.height, walks])
    });
    let selection = &ledger.selection;
    let shown = |quantity| known.value(quantity);
    let total = |&k: &u64| {
        shown(Quantity::Total {
            board: piece.board(k),
        })
        .map(|total| row![k, total])
    };
    let has_graphs = !ledger.problem().graphs.is_empty();
    let on_board = |length: Option<u64>, board: Board, quantity| {
        let place = board
            .graph_number()
            .map_or_else(|| row![board.width, board.height], |number| row![number]);
        Some(
            [
                Vec::from_iter(length.map(|n| n.to_string())),
                place,
                row![shown(quantity)?],
            ]
            .concat(),
        )
    };
    let cells_on_boards = selection
        .rectangle_cells()
        .into_iter()
        .filter_map(|(board, n)| on_board(Some(n), board, Quantity::Cell { n, board }));
    let tours = selection
        .tours
        .iter()
        .filter_map(|&board| on_board(None, board, Quantity::tours(ledger.problem(), board)));
    let totals = selection
        .rectangle_totals
        .iter()
        .filter_map(|&board| on_board(None, board, Quantity::Total { board }));
    let mut totals: Vec<Vec<String>> = totals.collect();
    // A graph's file may limit the length. Then every total says how far it goes.
    let has_limits = !selection.limited_totals.is_empty();
    if has_limits {
        let whole = selection
            .rectangle_totals
            .iter()
            .map(|&board| (board, ledger.problem().squares(board) as u64));
        let row = |(board, max_n)| {
            let total = Quantity::total(ledger.problem(), board, Some(max_n));
            Some([on_board(None, board, total)?, row![max_n]].concat())
        };
        totals = whole
            .chain(selection.limited_totals.iter().copied())
            .filter_map(row)
            .collect();
    }
    let limit_column = usize::from(has_limits);
    let view = |file, columns, rows| View {
        file,
        columns,
        rows,
        compared: usize::MAX,
        is_listed: true,
        may_lack_zeros: false,
    };
    let by_board = |is_listed: bool, forms: [(&'static str, &'static [&'static str]); 2], rows| {
        let (file, columns) = forms[usize::from(has_graphs)];
        View {
            is_listed,
            ..view(file, columns, rows)
        }
    };
    vec![
        view(
            "table.csv",
            &["n", "k", "count"],
            cells.iter().map(|((n, k), count)| row![n, k, count]).collect(),
        ),
        view(
            "polynomials.csv",
            &["n", "a", "b", "c", "from_k"],
            quadratics
                .map(|(n, q)| row![n, q.a, q.b, q.c, q.from_k])
                .collect(),
        ),
        view("boxes.csv", &["n", "width", "height", "walks"], boxes.collect()),
        view(
            "totals.csv",
            &["k", "total"],
            ledger.selection.totals.iter().filter_map(total).collect(),
        ),
        by_board(
            !selection.rectangles.is_empty(),
            [
                ("rectangles.csv", &["n", "width", "height", "count"]),
                ("lengths.csv", &["n", "graph", "count"]),
            ],
            cells_on_boards.collect(),
        ),
        by_board(
            !selection.tours.is_empty(),
            [
                ("tours.csv", &["width", "height", "tours"]),
                ("tours.csv", &["graph", "tours"]),
            ],
            tours.collect(),
        ),
        by_board(
            !selection.rectangle_totals.is_empty() || has_limits,
            [
                (
                    "rectangle-totals.csv",
                    &["width", "height", "total", "max_n"][..3 + limit_column],
                ),
                (
                    "graph-totals.csv",
                    &["graph", "total", "max_n"][..2 + limit_column],
                ),
            ],
            totals,
        ),
        view(
            PROVENANCE,
            &["job", "engine", "version", "seconds", "confirmation"],
            provenance,
        ),
    ]
}

impl View {
    /// As CSV.
    pub fn render(&self) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let written = writer
            .write_record(self.columns)
            .and_then(|()| self.rows.iter().try_for_each(|row| writer.write_record(row)));
        written
            .ok()
            .and_then(|()| writer.into_inner().ok())
            .expect("writing to memory does not fail")
    }

    /// Compares a file, which a spreadsheet may have saved, with the view. Messages name the cell.
    pub(crate) fn compare(&self, text: &str) -> Result<Differences> {
        let no_header = || Error::input(format!("no header with the columns {}", self.columns.join(",")));
        let sheet = Sheet::find(text, self.columns)?.ok_or_else(no_header)?;
        let keys: Vec<usize> = (0..self.columns.len())
            .filter(|&at| KEYS.contains(&self.columns[at]))
            .collect();
        let key_of = |row: &[String]| Vec::from_iter(keys.iter().map(|&at| row[at].clone()));
        let mut expected: BTreeMap<Vec<String>, (&[String], bool)> = self
            .rows
            .iter()
            .map(|row| (key_of(row), (&row[..], false)))
            .collect();
        let mut differences = Differences::default();
        sheet.for_each_row(|line, fields| {
            let key = keys
                .iter()
                .map(|&at| self.normalise(fields[at]))
                .collect::<Result<Vec<_>>>()?;
            let name = self.name(&key);
            let Some((row, seen)) = expected.get_mut(&key[..]) else {
                differences
                    .uncounted
                    .push(format!("line {line}: {name} was never counted in this folder"));
                return Ok(());
            };
            *seen = true;
            for ((field, column), wanted) in fields
                .iter()
                .zip(self.columns)
                .zip(*row)
                .take(self.compared)
                .filter(|((_, column), _)| !KEYS.contains(column))
            {
                let found = self.normalise(field).map_err(|error| error.at(&name))?;
                if found != self.normalise(wanted)? {
                    let rounded = found
                        .trim_start_matches('-')
                        .parse()
                        .ok()
                        .as_ref()
                        .and_then(input::looks_rounded);
                    let cause = if rounded.is_some() {
                        " (rounded to 15 digits, as a spreadsheet does)"
                    } else {
                        ""
                    };
                    let found = input::excerpt(field);
                    differences.wrong.push(format!(
                        "line {line}: {name} has {column} {found}{cause}, but the ledger has {wanted}"
                    ));
                }
            }
            Ok(())
        })?;
        let is_optional =
            |row: &[String]| self.may_lack_zeros && row.last().is_some_and(|count| count == "0");
        let unseen = expected
            .iter()
            .filter(|(_, (row, seen))| !seen && !is_optional(row));
        differences.missing = unseen
            .map(|(key, _)| format!("{} is missing", self.name(key)))
            .collect();
        Ok(differences)
    }

    fn normalise(&self, field: &str) -> Result<String> {
        if self.file == PROVENANCE {
            return Ok(field
                .replace(',', ".")
                .parse::<f64>()
                .map_or_else(|_| field.into(), |seconds| seconds.to_string()));
        }
        Ok(input::integer(field)?.to_string())
    }

    fn name(&self, key: &[String]) -> String {
        match self.columns {
            ["n", "k", ..] => format!("T({},{})", key[0], key[1]),
            ["job", ..] => input::excerpt(&key.join(" by ")),
            columns => columns
                .iter()
                .filter(|column| KEYS.contains(column))
                .zip(key)
                .map(|(column, value)| format!("{column}={value}"))
                .collect::<Vec<_>>()
                .join(" "),
        }
    }
}
