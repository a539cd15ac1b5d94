//! CSV files, whatever the separator, the order of the columns or the title above the header.

use super::{excerpt, is_spreadsheet_error};
use crate::error::{Error, Result};

/// How far down the header may be.
const MAX_TITLE_LINES: usize = 100;

/// A file with a header that names the wanted columns.
pub(crate) struct Sheet<'a> {
    /// The text from the header on.
    body: &'a str,
    header_line: usize,
    header: Vec<String>,
    separator: u8,
    /// The position of each wanted column.
    positions: Vec<usize>,
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// A field without its padding. Quotes are left by the CSV reader if a space came before them.
fn bare(field: &str) -> &str {
    field.trim().trim_matches('"').trim()
}

/// The fields of a record. A run of spaces is one separator.
fn fields(record: &csv::StringRecord, separator: u8) -> Vec<&str> {
    record
        .iter()
        .map(bare)
        .filter(|field| separator != b' ' || !field.is_empty())
        .collect()
}

/// A spreadsheet's `#REF!` or `###` in the first column is a damaged row, not a comment.
fn is_comment(fields: &[&str]) -> bool {
    let is_alone = fields[1..].iter().all(|field| field.is_empty());
    fields[0].starts_with("# ") || fields[0].starts_with('#') && is_alone && !is_spreadsheet_error(fields[0])
}

impl<'a> Sheet<'a> {
    /// Looks for a header with these columns, named in lower case.
    pub fn find(text: &'a str, columns: &[&str]) -> Result<Option<Self>> {
        let mut start = 0;
        for (line, header_line) in text.split_inclusive('\n').take(MAX_TITLE_LINES).zip(1..) {
            let lower = line.to_lowercase();
            for separator in *b",;\t| " {
                let Some(Ok(record)) = reader(&lower, separator).into_records().next() else {
                    continue;
                };
                let header: Vec<String> = fields(&record, separator)
                    .into_iter()
                    .map(|name| name.replace([' ', '-'], "_"))
                    .collect();
                let positions = columns
                    .iter()
                    .map(|column| header.iter().position(|name| name == column));
                let Some(positions) = positions.collect::<Option<Vec<_>>>() else {
                    continue;
                };
                // Among words with spaces between them, only the bare names are a header and not a title.
                if line.starts_with('#') || separator == b' ' && header.len() > columns.len() {
                    continue;
                }
                if let Some(twice) = columns
                    .iter()
                    .find(|column| header.iter().filter(|name| name == column).count() > 1)
                {
                    return Err(Error::input(format!("two columns are named '{twice}'")).at_line(header_line));
                }
                return Ok(Some(Self {
                    body: &text[start..],
                    header_line,
                    header,
                    separator,
                    positions,
                }));
            }
            start += line.len();
        }
        Ok(None)
    }

    /// Calls `visit` with the line and the wanted fields of each row. Its errors gain the line.
    pub fn for_each_row(&self, mut visit: impl FnMut(usize, &[&str]) -> Result<()>) -> Result<()> {
        let mut reader = reader(self.body, self.separator);
        let mut record = csv::StringRecord::new();
        let mut counted = 0;
        let mut line = self.header_line;
        while reader
            .read_record(&mut record)
            .map_err(|cause| Error::input(cause.to_string()))?
        {
            // The reader's own line numbers leave out the blank lines just before a record.
            let from = record.position().map_or(0, |position| position.byte() as usize);
            let start = from
                + self.body.as_bytes()[from..]
                    .iter()
                    .take_while(|&&byte| byte == b'\n')
                    .count();
            line += self.body.as_bytes()[counted..start]
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count();
            counted = start;
            let fields = fields(&record, self.separator);
            if fields.iter().all(|field| field.is_empty()) || is_comment(&fields) || self.is_header(&fields) {
                continue;
            }
            let shown = || excerpt(self.body[start..].lines().next().unwrap_or(""));
            let wanted: Option<Vec<&str>> =
                self.positions.iter().map(|&at| fields.get(at).copied()).collect();
            let outcome = match wanted {
                _ if fields
                    .iter()
                    .skip(self.header.len())
                    .any(|field| !field.is_empty()) =>
                {
                    Err(Error::input(format!(
                        "{} has more fields than the header; put quotes around numbers that hold the separator",
                        shown()
                    )))
                }
                None => Err(Error::input(format!(
                    "{} has fewer fields than the header",
                    shown()
                ))),
                Some(wanted) => visit(line, &wanted),
            };
            outcome.map_err(|error| error.at_line(line))?;
        }
        Ok(())
    }

    /// The header comes again where files were joined.
    fn is_header(&self, fields: &[&str]) -> bool {
        let is_name = |&at: &usize| {
            fields.get(at).is_some_and(|field| {
                field
                    .replace([' ', '-'], "_")
                    .eq_ignore_ascii_case(&self.header[at])
            })
        };
        self.positions.iter().all(is_name)
    }
}
