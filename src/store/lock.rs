//! A folder's lock. The system lets go of it when the process ends, however it ends.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use super::disk::is_unsupported;
use crate::error::{Error, Result, warn};

const FILE: &str = ".lock";

/// Whether a process holds it.
pub(super) fn is_held(dir: &Path) -> bool {
    File::open(dir.join(FILE))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

pub(super) fn take(dir: &Path) -> Result<File> {
    let path = dir.join(FILE);
    let file = File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(&path)
        .map_err(Error::writing(&path))?;
    // A reader holds the lock for a moment, to see whether anyone else does.
    for _ in 0..10 {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            Err(TryLockError::Error(cause)) if is_unsupported(&cause) => {
                warn(&format!(
                    "this file system has no locks ({cause}); see that only one process writes to {}",
                    dir.display()
                ));
                return Ok(file);
            }
            Err(TryLockError::Error(cause)) => {
                return Err(Error::failed(format!("cannot lock {}: {cause}", path.display())));
            }
        }
    }
    Err(Error::failed(format!("{} is in use by another chesswalk process", dir.display())))
}
