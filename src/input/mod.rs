//! Reading files as people save them. Whatever has one meaning is accepted; whatever is ambiguous or
//! damaged is an error that gives the line and the cause. Time and memory are linear in the file.

mod number;
mod sheet;
mod text;

pub(crate) use number::{count, index, integer, looks_rounded, reject_three_decimals, rounding_note};
pub(crate) use sheet::Sheet;
pub use text::read;
pub(crate) use text::{content_lines, excerpt, is_spreadsheet_error, read_within};

#[cfg(test)]
pub(crate) use text::decode;
