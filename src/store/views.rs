//! The CSV files: what the ledger says each should hold, and how a file on disk differs from that.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::board::{Board, Problem};
use crate::error::{Error, Result};
use crate::graph::MAX_DIMENSIONS;
use crate::input::{self, Sheet};
use crate::ledger::Ledger;
use crate::table::{Polynomial, Quantity, Statistic};

/// The cells of the table that are asked for and known, by (n, k).
pub(super) type Cells = BTreeMap<(u64, u64), BigUint>;

/// One of a folder's CSV files, as its ledger gives it.
pub struct View {
    /// Its name.
    pub file: &'static str,
    /// Its header.
    pub columns: Vec<&'static str>,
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
const TOTALS: &str = "totals.csv";

/// Whether a column says which row it is.
fn is_key(column: &str) -> bool {
    ["n", "k", "steps", "graph", "max_n", "job", "engine"].contains(&column)
        || Board::side_names(MAX_DIMENSIONS).contains(&column)
}

/// What a quantity's row has in a column that is a key.
fn key(column: &str, quantity: Quantity, problem: &Problem) -> Option<u64> {
    let side = board_columns(problem).iter().position(|&side| side == column);
    match (column, quantity) {
        ("n", _) => quantity.length(),
        ("k", _) => problem.piece.column_of(quantity.board()?),
        ("steps", _) => quantity.in_series().map(|(_, steps)| steps),
        ("max_n", Quantity::TotalUpTo { max_n, .. }) => Some(max_n),
        ("max_n", _) => Some(problem.squares(quantity.board()?) as u64),
        _ => quantity.board()?.sides().nth(side?),
    }
}

/// The columns that name a board of a problem, and what they hold.
pub(crate) fn board_columns(problem: &Problem) -> &'static [&'static str] {
    if problem.graphs.is_empty() {
        Board::side_names(problem.dimensions())
    } else {
        &["graph"]
    }
}

pub(crate) fn board_fields(board: Board) -> Vec<String> {
    board
        .sides()
        .filter(|&side| side > 0)
        .map(|side| side.to_string())
        .collect()
}

macro_rules! row {
    ($($field:expr),*) => { vec![$($field.to_string()),*] };
}

pub(super) fn all(ledger: &Ledger, cells: &Cells, provenance: Vec<Vec<String>>) -> Vec<View> {
    let piece = ledger.piece();
    let known = ledger.known();
    // Boxes and quadratics are of directed walks, so an undirected folder leaves them to its ledger.
    let rows = || known.rows().iter().filter(|_| !ledger.problem().undirected);
    let polynomials = rows().map(|(&n, boxes)| {
        let Polynomial { coefficients, from_k } = Polynomial::new(piece, n, boxes);
        [
            row![n],
            coefficients.iter().map(ToString::to_string).collect(),
            row![from_k],
        ]
        .concat()
    });
    let boxes = rows().flat_map(|(n, boxes)| {
        boxes
            .0
            .iter()
            .map(move |(&span, walks)| [row![n], board_fields(span), row![walks]].concat())
    });
    let problem = ledger.problem();
    let parts = ledger.selection.parts(problem);
    let view = |file, columns: &[&[&'static str]], rows| View {
        file,
        columns: columns.concat(),
        rows,
        compared: usize::MAX,
        is_listed: true,
        may_lack_zeros: false,
    };
    let of_values = |file, columns: &[&[&'static str]], quantities: &[Quantity]| {
        let row = |&quantity: &Quantity| {
            let value = known.value(quantity)?;
            let field = |column| {
                key(column, quantity, problem).map_or_else(|| value.to_string(), |key| key.to_string())
            };
            Some(columns.concat().into_iter().map(field).collect())
        };
        View {
            is_listed: !quantities.is_empty() || file == TOTALS,
            ..view(file, columns, quantities.iter().filter_map(row).collect())
        }
    };
    let place = board_columns(problem);
    let [lengths_file, totals_file] = match !problem.graphs.is_empty() {
        true => ["lengths.csv", "graph-totals.csv"],
        false => ["rectangles.csv", "rectangle-totals.csv"],
    };
    // A graph's file may limit the length. Then every total says how far it goes.
    let total_columns = &["total", "max_n"][..=usize::from(!parts.limited_totals.is_empty())];
    let board_totals = [parts.board_totals, parts.limited_totals].concat();
    let mut views = vec![
        view(
            "table.csv",
            &[&["n", "k", "count"]],
            cells.iter().map(|((n, k), count)| row![n, k, count]).collect(),
        ),
        view(
            "polynomials.csv",
            &[&["n"], Polynomial::names(piece.dimensions()), &["from_k"]],
            polynomials.collect(),
        ),
        view(
            "boxes.csv",
            &[&["n"], Board::side_names(piece.dimensions()), &["walks"]],
            boxes.collect(),
        ),
        of_values(TOTALS, &[&["k", "total"]], &parts.totals),
        of_values(lengths_file, &[&["n"], place, &["count"]], &parts.lengths),
        of_values("tours.csv", &[place, &["tours"]], &parts.tours),
        of_values(totals_file, &[place, total_columns], &board_totals),
    ];
    for (statistic, file) in Statistic::ALL
        .into_iter()
        .zip(["walks.csv", "distances.csv", "polygons.csv"])
    {
        let mut terms = parts.series.clone();
        terms.retain(|term| term.in_series().is_some_and(|(own, _)| own == statistic));
        views.push(of_values(file, &[&["steps", statistic.name()]], &terms));
    }
    views.push(view(
        PROVENANCE,
        &[&["job", "engine", "version", "seconds", "confirmation"]],
        provenance,
    ));
    views
}

impl View {
    /// As CSV.
    pub fn render(&self) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let written = writer
            .write_record(&self.columns)
            .and_then(|()| self.rows.iter().try_for_each(|row| writer.write_record(row)));
        written
            .ok()
            .and_then(|()| writer.into_inner().ok())
            .expect("writing to memory does not fail")
    }

    /// Compares a file, which a spreadsheet may have saved, with the view. Messages name the cell.
    pub(crate) fn compare(&self, text: &str) -> Result<Differences> {
        let no_header = || Error::input(format!("no header with the columns {}", self.columns.join(",")));
        let sheet = Sheet::find(text, &self.columns)?.ok_or_else(no_header)?;
        let keys: Vec<usize> = (0..self.columns.len())
            .filter(|&at| is_key(self.columns[at]))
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
                .zip(&self.columns)
                .zip(*row)
                .take(self.compared)
                .filter(|((_, column), _)| !is_key(column))
            {
                let found = self.normalise(field).map_err(|error| error.at(&name))?;
                if found != self.normalise(wanted)? {
                    let note =
                        input::integer(field).map_or("", |found| input::rounding_note(found.magnitude()));
                    let found = input::excerpt(field);
                    differences.wrong.push(format!(
                        "line {line}: {name} has {column} {found}, but the ledger has {wanted}{note}"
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
        match &self.columns[..] {
            ["n", "k", ..] => format!("T({},{})", key[0], key[1]),
            ["job", ..] => input::excerpt(&key.join(" by ")),
            columns => columns
                .iter()
                .filter(|column| is_key(column))
                .zip(key)
                .map(|(column, value)| format!("{column}={value}"))
                .collect::<Vec<_>>()
                .join(" "),
        }
    }
}
