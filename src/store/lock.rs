//! A folder's lock, which holds on any file system.
//!
//! The system's lock on `.lock` is quick and exact, but some file systems lack it, and on others it is
//! local to a node. So a writer also creates `.owner`, which only one process can do, and rewrites it
//! every half second. Another process takes it over only if its owner is known to have ended, or has
//! left it unchanged for a whole lease. A writer that was merely asleep finds that out before it next
//! replaces a file, and stops.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::disk::is_unsupported;
use crate::error::{Error, Result};
use crate::input::excerpt;
use crate::watch::Watch;

const LOCK_FILE: &str = ".lock";
const OWNER_FILE: &str = ".owner";
const BEAT: Duration = Duration::from_millis(500);
pub(super) const LEASE: Duration = Duration::from_secs(15);
const POLL: Duration = Duration::from_millis(20);

/// Processes whose ids mean the same: those of one boot of one machine, in one namespace.
fn process_space() -> Option<String> {
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    Some(format!(
        "{}/{}",
        boot.trim(),
        fs::read_link("/proc/self/ns/pid").ok()?.display()
    ))
}

/// Whether the owner that wrote this is known to have ended.
fn has_ended(owner: &str) -> bool {
    let [space, process, ..] = owner.split(' ').collect::<Vec<_>>()[..] else {
        return false;
    };
    let is_gone = match fs::read_to_string(format!("/proc/{process}/stat")) {
        // A process that was killed stays in the table until its parent has asked after it.
        Ok(status) => status
            .rsplit(") ")
            .next()
            .is_some_and(|rest| rest.starts_with('Z')),
        Err(cause) => cause.kind() == ErrorKind::NotFound,
    };
    is_gone && process_space().is_some_and(|own| own == space)
}

/// Whether a process holds the lock.
pub(super) fn is_held(dir: &Path) -> bool {
    let is_locked = File::open(dir.join(LOCK_FILE))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)));
    let path = dir.join(OWNER_FILE);
    let is_fresh = fs::metadata(&path)
        .and_then(|metadata| metadata.modified())
        .is_ok_and(|time| time.elapsed().unwrap_or_default() < LEASE);
    is_locked || is_fresh && fs::read_to_string(path).is_ok_and(|owner| !has_ended(&owner))
}

/// Names the owner, as far as `.owner` does.
fn in_use(dir: &Path) -> Error {
    let owner = fs::read_to_string(dir.join(OWNER_FILE)).unwrap_or_default();
    let holder = match owner.split(' ').collect::<Vec<_>>()[..] {
        [_, process, _, host, _] => format!(", {process} on {}", excerpt(host)),
        [_, process, ..] => format!(", {process}"),
        _ => String::new(),
    };
    Error::failed(format!(
        "{} is in use by another chesswalk process{holder}; wait for it or stop it, or choose another folder",
        dir.display()
    ))
}

fn take_system_lock(dir: &Path) -> Result<File> {
    let path = dir.join(LOCK_FILE);
    let file = File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(&path)
        .map_err(Error::writing(&path))?;
    // A reader holds the lock for a moment, to see whether anyone else does.
    for _ in 0..10 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(POLL),
            Err(TryLockError::Error(cause)) if !is_unsupported(&cause) => {
                return Err(Error::failed(format!("cannot lock {}: {cause}", path.display())));
            }
            _ => return Ok(file),
        }
    }
    Err(in_use(dir))
}

/// Removes `.owner` if it has been abandoned. Only changes count, so the nodes' clocks need not agree.
fn remove_if_abandoned(dir: &Path, lease: Duration) -> Result<()> {
    let path = dir.join(OWNER_FILE);
    let read = || {
        fs::read(&path)
            .ok()
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    let Some(first) = read() else { return Ok(()) };
    let started = Instant::now();
    while !has_ended(&first) && started.elapsed() < lease {
        std::thread::sleep(POLL);
        match read() {
            None => return Ok(()),
            Some(now) if now != first => return Err(in_use(dir)),
            Some(_) => {}
        }
    }
    // A rival that has removed it already wins or loses at the creation that follows.
    let _ = fs::remove_file(path);
    Ok(())
}

/// What a writer needs to see whether it still owns a folder.
#[derive(Clone)]
pub(super) struct Claim {
    dir: PathBuf,
    /// What `.owner` starts with while it is this claim's.
    identity: String,
}

impl Claim {
    fn holds(&self) -> bool {
        fs::read_to_string(self.dir.join(OWNER_FILE)).is_ok_and(|owner| owner.starts_with(&self.identity))
    }

    /// An error if another process has taken the folder over.
    pub fn confirm(&self) -> Result<()> {
        if self.holds() {
            return Ok(());
        }
        Err(Error::failed(format!(
            "{} was taken over by another chesswalk process while this one stood still; the same command resumes",
            self.dir.display()
        )))
    }
}

/// A claim that is kept alive.
struct Ownership {
    claim: Claim,
    /// It rewrites the file.
    heartbeat: Option<Watch>,
}

impl Ownership {
    fn take(dir: &Path, lease: Duration) -> Result<Self> {
        remove_if_abandoned(dir, lease)?;
        let path = dir.join(OWNER_FILE);
        let mut file = match File::create_new(&path) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => return Err(in_use(dir)),
            file => file.map_err(Error::writing(&path))?,
        };
        let nonce = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), dir);
        let identity = format!(
            "{} {} {nonce:x} {} ",
            process_space().unwrap_or_else(|| "-".into()),
            std::process::id(),
            sysinfo::System::host_name().unwrap_or_default().replace(' ', "-")
        );
        let claim = Claim {
            dir: dir.into(),
            identity: identity.clone(),
        };
        if let Err(cause) = file.write_all(identity.as_bytes()) {
            let _ = fs::remove_file(&path);
            return Err(Error::writing(&path)(cause));
        }
        drop(file);
        let beating = claim.clone();
        let mut beats = 0_u64;
        let heartbeat = Some(Watch::every(BEAT, move || {
            // Closing the file is what shows a change to other nodes. A missed beat is made up by the next.
            if beating.holds() {
                let file = File::options().write(true).open(&path);
                let _ = file.and_then(|mut file| file.write_all(format!("{identity}{beats}").as_bytes()));
            }
            beats += 1;
        }));
        Ok(Self { claim, heartbeat })
    }
}

impl Drop for Ownership {
    fn drop(&mut self) {
        drop(self.heartbeat.take());
        if self.claim.holds() {
            let _ = fs::remove_file(self.claim.dir.join(OWNER_FILE));
        }
    }
}

pub(super) struct Lock {
    ownership: Ownership,
    _system_lock: File,
}

impl Lock {
    pub fn take(dir: &Path) -> Result<Self> {
        let system_lock = take_system_lock(dir)?;
        Ok(Self {
            ownership: Ownership::take(dir, LEASE)?,
            _system_lock: system_lock,
        })
    }

    pub fn claim(&self) -> &Claim {
        &self.ownership.claim
    }
}

/// The system's lock plays no part here, as on a file system where it does not reach the other node.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_living_owner_keeps_the_folder_until_it_lets_go() {
        let dir = tempfile::tempdir().unwrap();
        let first = Ownership::take(dir.path(), LEASE).unwrap();
        assert!(is_held(dir.path()));
        assert!(
            Ownership::take(dir.path(), LEASE)
                .err()
                .unwrap()
                .to_string()
                .contains("in use")
        );
        assert!(first.claim.holds());
        drop(first);
        assert!(!is_held(dir.path()) && Ownership::take(dir.path(), Duration::MAX).is_ok());
    }

    #[test]
    fn an_owner_that_outsleeps_its_lease_loses_the_folder_and_knows_it() {
        let dir = tempfile::tempdir().unwrap();
        let first = Ownership::take(dir.path(), LEASE).unwrap();
        let second = Ownership::take(dir.path(), Duration::ZERO).unwrap();
        assert!(!first.claim.holds());
        drop(first);
        assert!(second.claim.holds());
    }
}
