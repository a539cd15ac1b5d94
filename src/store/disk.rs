//! Writing so that a crash leaves the old file or the new one, and lines that show any damage.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Replaces a file at once, for good.
pub(super) fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    replace_unsynced(path, contents)?;
    sync_parent(path).map_err(Error::writing(path))
}

/// Replaces a file at once. Until its folder is synced, a power cut may bring the old one back.
///
/// The caller holds the folder's lock, so one scratch name is enough, and a crash leaves no litter
/// that the next write does not reuse.
pub(super) fn replace_unsynced(path: &Path, contents: &[u8]) -> Result<()> {
    let scratch = path.with_file_name(".writing");
    let write = || {
        let mut file = File::create(&scratch)?;
        file.write_all(contents)?;
        file.sync_all()?;
        fs::rename(&scratch, path)
    };
    write().map_err(Error::writing(path)).inspect_err(|_| drop(fs::remove_file(&scratch)))
}

/// Makes a file's name last through a power cut.
pub(super) fn sync_parent(path: &Path) -> std::io::Result<()> {
    match path.parent().filter(|parent| cfg!(unix) && !parent.as_os_str().is_empty()) {
        Some(parent) => File::open(parent)?.sync_all(),
        None => Ok(()),
    }
}

pub(super) fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(Error::reading(path)),
    }
}

fn checksum(context: &str, payload: &str) -> String {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(context.as_bytes());
    hasher.update(payload.as_bytes());
    format!("{:08x}", hasher.finalize())
}

/// A line that starts with the CRC-32 of `context` and the payload. It passes in no other context.
pub(super) fn seal(context: &str, payload: &str) -> String {
    format!("{} {payload}\n", checksum(context, payload))
}

/// The payload of a line, if the line is whole, with its end, and its checksum holds.
pub(super) fn unseal<'a>(context: &str, line: &'a [u8]) -> Option<&'a str> {
    let line = std::str::from_utf8(line).ok()?.strip_suffix('\n')?;
    let (sum, payload) = line.strip_suffix('\r').unwrap_or(line).split_once(' ')?;
    (sum == checksum(context, payload)).then_some(payload)
}

pub(super) fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}
