//! From bytes to lines: size limits, encodings and line ends.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};

const MAX_FILE_BYTES: u64 = 32 << 20;
const MAX_LINE_BYTES: usize = 64 << 10;

/// The text of a file, or of standard input for `-`, with every line ended by LF.
pub(crate) fn read(path: &Path) -> Result<String> {
    let too_large = || Error::input(format!("{} is larger than the limit of 32 MiB", path.display()));
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        let file = File::open(path).map_err(Error::reading(path))?;
        if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
            return Err(too_large());
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(Error::reading(path))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    decode(&bytes).map_err(|error| error.at(path.display()))
}

pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(Error::input("this is a workbook or an archive, not text; save it as CSV"));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let (text, _) = encoding.decode_without_bom_handling(&bytes[mark..]);
    // Marks also turn up inside files that were joined together, and DOS tools end with Ctrl-Z.
    let text =
        text.trim_end_matches('\x1A').replace("\r\n", "\n").replace('\r', "\n").replace('\u{FEFF}', "");
    for (line, number) in text.lines().zip(1..) {
        if line.len() > MAX_LINE_BYTES {
            return Err(Error::input("longer than the limit of 64 KiB").at_line(number));
        }
        if line.contains('\0') {
            return Err(Error::input("holds a zero byte, so the file is damaged or not text").at_line(number));
        }
    }
    Ok(text)
}

/// These files are mostly ASCII, which in UTF-16 has a zero in every second byte.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// The lines that hold something once `#` comments are cut off, trimmed, each after its number.
pub(crate) fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let content = text.lines().map(|line| line.split('#').next().unwrap_or("").trim());
    (1..).zip(content).filter(|(_, line)| !line.is_empty())
}

/// A piece of a file that is safe to show in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut shown: String = text.chars().take(80).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(80).is_some() {
        shown += "...";
    }
    format!("'{shown}'")
}
