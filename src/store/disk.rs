//! Writing so that a crash leaves the old file or the new one, and lines that show any damage.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Replaces a file of a folder at once, for good.
pub(super) fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    replace_unsynced(path, contents)?;
    sync_parent(path).map_err(Error::writing(path))
}

/// Replaces a file of a folder at once. Until the folder is synced, a power cut may bring the old
/// one back.
///
/// The caller holds the folder's lock, so one scratch name is enough, and a crash leaves no litter
/// that the next write does not reuse.
pub(super) fn replace_unsynced(path: &Path, contents: &[u8]) -> Result<()> {
    write_and_rename(&path.with_file_name(".writing"), path, contents).map_err(Error::writing(path))
}

/// Writes a file that a person named. If that fails, what was there stays.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub fn save_file(path: &Path, contents: &[u8]) -> Result<()> {
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let written = match fs::metadata(path) {
        // A device or a pipe has nothing to lose, and must not be replaced.
        Ok(metadata) if !metadata.is_file() => fs::write(path, contents),
        _ => write_and_rename(
            &real.with_file_name(format!(".chesswalk-{}", std::process::id())),
            &real,
            contents,
        ),
    };
    written.map_err(Error::writing(path))
}

fn write_and_rename(scratch: &Path, path: &Path, contents: &[u8]) -> io::Result<()> {
    let write = || {
        let mut file = File::create(scratch)?;
        file.write_all(contents)?;
        if let Ok(old) = fs::metadata(path) {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(old.permissions());
        }
        synced(file.sync_all())?;
        fs::rename(scratch, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(scratch)))
}

/// Whether the file system lacks a call: ENOSYS, EOPNOTSUPP, or for `fsync` EINVAL.
pub(super) fn is_unsupported(cause: &io::Error) -> bool {
    #[cfg(unix)]
    if [libc::ENOTSUP, libc::ENOLCK].contains(&cause.raw_os_error().unwrap_or(0)) {
        return true;
    }
    matches!(cause.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
}

/// The outcome of a sync. Some network mounts have none, which is no reason to stop.
pub(super) fn synced(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|cause| {
        if is_unsupported(&cause) {
            Ok(())
        } else {
            Err(cause)
        }
    })
}

/// A warning, if the file system of this file cannot sync.
pub(super) fn sync_warning(path: &Path) -> Option<String> {
    let cause = File::open(path).ok()?.sync_all().err().filter(is_unsupported)?;
    Some(format!(
        "this file system cannot sync ({cause}), so a power cut may lose recent work"
    ))
}

/// Makes a folder if it is not there, for good.
pub(super) fn create_dir(dir: &Path) -> Result<()> {
    if dir.is_dir() {
        return Ok(());
    }
    fs::create_dir_all(dir)
        .and_then(|()| sync_parent(dir))
        .map_err(Error::writing(dir))
}

/// Makes a file's name last through a power cut, where its folder can be opened.
pub(super) fn sync_parent(path: &Path) -> io::Result<()> {
    let parent = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    match File::open(parent) {
        Err(cause) if cause.kind() == ErrorKind::PermissionDenied => Ok(()),
        folder => synced(folder.and_then(|folder| folder.sync_all())),
    }
}

pub(super) fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(Error::reading(path)),
    }
}

/// The same as text, whatever byte-order mark an editor has given it.
pub(super) fn text_if_present(path: &Path) -> Result<Option<String>> {
    Ok(read_if_present(path)?.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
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

/// The payload of a line, if its checksum holds.
pub(super) fn unseal<'a>(context: &str, line: &'a str) -> Option<&'a str> {
    let (sum, payload) = line.trim().split_once(' ')?;
    (sum == checksum(context, payload)).then_some(payload)
}

/// The lines that are not blank, with their ends, each after its number.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.split_inclusive('\n'))
        .filter(|(_, line)| !line.trim().is_empty())
}
