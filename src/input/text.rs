//! From bytes to lines: size limits, encodings and line ends.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

const MAX_FILE_BYTES: u64 = 32 << 20;
/// Graphs and walks may have millions of squares.
const MAX_LARGE_FILE_BYTES: u64 = 256 << 20;
const MAX_LINE_BYTES: usize = 64 << 10;
/// A byte that is not UTF-8 is held beside a copy of up to three.
const BYTES_TO_TRANSCODE: u64 = 4;

/// What a spreadsheet shows in a cell that it could not work out. These are damage, not comments.
const SPREADSHEET_ERRORS: [&str; 9] = [
    "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!",
];

/// The text of a file, or of standard input for `-`, with every line ended by LF. It is UTF-8, or
/// whatever its byte-order mark says.
pub fn read(path: &Path) -> Result<String> {
    let text = read_up_to(path, MAX_FILE_BYTES, u64::MAX)?;
    match text.lines().position(|line| line.len() > MAX_LINE_BYTES) {
        Some(at) => Err(Error::input("longer than the limit of 64 KiB")
            .at_line(at + 1)
            .at(path.display())),
        None => Ok(text),
    }
}

/// The text of a large file, whose lines may have any length, within so many bytes of memory.
pub(crate) fn read_within(path: &Path, memory: u64) -> Result<String> {
    read_up_to(path, MAX_LARGE_FILE_BYTES, memory)
}

fn read_up_to(path: &Path, limit: u64, memory: u64) -> Result<String> {
    let too_large = |bytes: u64| match bytes > limit {
        true => Error::input(format!(
            "{} is larger than the limit of {} MiB",
            path.display(),
            limit >> 20
        )),
        false => Error::limit(format!(
            "{} does not fit in memory; give more `memory`",
            path.display()
        )),
    };
    let most_bytes = memory.min(limit);
    let (source, size): (Box<dyn Read>, u64) = if path == Path::new("-") {
        (Box::new(std::io::stdin()), 0)
    } else {
        let file = File::open(path).map_err(Error::reading(path))?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        (Box::new(file), size)
    };
    if size > most_bytes {
        return Err(too_large(size));
    }
    // Memory that is only reserved costs nothing, and a buffer that grows is held twice.
    let mut bytes = Vec::with_capacity(if size > 0 { size } else { most_bytes } as usize + 1);
    source
        .take(most_bytes + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::reading(path))?;
    let copies = if std::str::from_utf8(&bytes).is_ok() {
        1
    } else {
        BYTES_TO_TRANSCODE
    };
    if bytes.len() as u64 > most_bytes || copies * bytes.len() as u64 > memory {
        return Err(too_large(bytes.len() as u64));
    }
    decode(bytes).map_err(|error| error.at(path.display()))
}

pub(crate) fn decode(bytes: Vec<u8>) -> Result<String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(Error::input(
            "this is a workbook or an archive, not text; save it as CSV",
        ));
    }
    if bytes.starts_with(b"\x1F\x8B") {
        return Err(Error::input("this is compressed; unpack it with gunzip"));
    }
    let mut text =
        String::from_utf8(bytes).unwrap_or_else(|other| encoding_rs::UTF_8.decode(other.as_bytes()).0.into());
    // DOS tools end with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1A').len());
    if text.contains('\r') || !text.is_ascii() {
        text = with_plain_line_ends(text);
    }
    match text.find('\0') {
        Some(at) => Err(Error::input(
            "holds a zero byte, so the file is damaged or not text; save it as UTF-8",
        )
        .at_line(text[..at].matches('\n').count() + 1)),
        None => Ok(text),
    }
}

/// It also drops byte-order marks, which turn up inside files that were joined together. It makes no copy.
fn with_plain_line_ends(mut text: String) -> String {
    let mut previous = '\n';
    text.retain(|c| (std::mem::replace(&mut previous, c), c) != ('\r', '\n') && c != '\u{FEFF}');
    let mut bytes = text.into_bytes();
    bytes
        .iter_mut()
        .filter(|byte| **byte == b'\r')
        .for_each(|byte| *byte = b'\n');
    String::from_utf8(bytes).expect("only ASCII has changed")
}

pub(crate) fn is_spreadsheet_error(text: &str) -> bool {
    SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
}

fn without_comment(line: &str) -> &str {
    let mut marks = line.match_indices('#').map(|(at, _)| at);
    marks
        .find(|&at| !is_spreadsheet_error(&line[at..]))
        .map_or(line, |at| &line[..at])
}

/// The lines that hold something once `#` comments are cut off, trimmed, each after its number.
pub(crate) fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let content = text.lines().map(|line| without_comment(line).trim());
    (1..).zip(content).filter(|(_, line)| !line.is_empty())
}

/// A piece of a file that is safe to show in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut shown: String = text
        .chars()
        .take(80)
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    if text.chars().nth(80).is_some() {
        shown += "...";
    }
    let cause = if text.contains(char::REPLACEMENT_CHARACTER) {
        " (not UTF-8; save the file as UTF-8)"
    } else {
        ""
    };
    format!("'{shown}'{cause}")
}
