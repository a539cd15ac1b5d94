//! From bytes to lines: size limits, encodings and line ends.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

const MAX_FILE_BYTES: u64 = 32 << 20;
const MAX_LINE_BYTES: usize = 64 << 10;

/// What a spreadsheet shows in a cell that it could not work out. These are damage, not comments.
const SPREADSHEET_ERRORS: [&str; 9] = [
    "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!",
];

/// The text of a file, or of standard input for `-`, with every line ended by LF. It is UTF-8, or
/// whatever its byte-order mark says.
pub fn read(path: &Path) -> Result<String> {
    let text = read_long_lines(path)?;
    match text.lines().position(|line| line.len() > MAX_LINE_BYTES) {
        Some(at) => Err(Error::input("longer than the limit of 64 KiB")
            .at_line(at + 1)
            .at(path.display())),
        None => Ok(text),
    }
}

/// The same, for formats that put everything on one line.
pub(crate) fn read_long_lines(path: &Path) -> Result<String> {
    let too_large = || Error::input(format!("{} is larger than the limit of 32 MiB", path.display()));
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        let file = File::open(path).map_err(Error::reading(path))?;
        if file
            .metadata()
            .is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES)
        {
            return Err(too_large());
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    source
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::reading(path))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    decode(&bytes).map_err(|error| error.at(path.display()))
}

pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(Error::input(
            "this is a workbook or an archive, not text; save it as CSV",
        ));
    }
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    // Marks also turn up inside files that were joined together, and DOS tools end with Ctrl-Z.
    let text = text
        .trim_end_matches('\x1A')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{FEFF}', "");
    match text.lines().position(|line| line.contains('\0')) {
        Some(at) => Err(Error::input(
            "holds a zero byte, so the file is damaged or not text; save it as UTF-8",
        )
        .at_line(at + 1)),
        None => Ok(text),
    }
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
