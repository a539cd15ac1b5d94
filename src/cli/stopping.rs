//! Signals and time limits.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use signal_hook::consts::signal::*;

use crate::error::{Error, Result};
use crate::job::Stop;

/// How long work may take to stop by itself.
const GRACE: Duration = Duration::from_millis(1000);

/// Caught, a limit on file size is an error from the write instead of the end of the process.
pub(super) fn survive_file_size_limits() {
    // Without it the command still works wherever there is no such limit.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
}

/// Whether a signal was ignored when the process started, as hang-ups are under `nohup`.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only writes the old one to it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

pub(super) fn stop_on_signals(stop: &Stop) -> Result<()> {
    let signals = [SIGINT, SIGTERM].into_iter();
    #[cfg(unix)]
    let signals = signals.chain([SIGUSR1]).chain((!is_ignored(SIGHUP)).then_some(SIGHUP));
    let registered = signals.map(|signal| signal_hook::flag::register(signal, Arc::clone(&stop.requested)));
    registered
        .collect::<Result<Vec<_>, _>>()
        .map(drop)
        .map_err(|cause| Error::failed(format!("cannot catch signals: {cause}")))
}

/// Asks work to stop at its time limit. Planning and long sorts cannot heed that, so if work that was
/// asked to stop goes on, the process ends without it. A folder is safe against that at any moment.
pub(super) struct Watchdog<'a> {
    pub stop: &'a Stop,
    pub limit: Option<Duration>,
    /// The error to end with.
    pub stopped: &'a (dyn Fn(&Stop) -> Error + Sync),
}

impl Watchdog<'_> {
    pub fn guard<T>(self, work: impl FnOnce() -> T) -> T {
        let (started, (working, ended)) = (Instant::now(), mpsc::channel::<()>());
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let waits = |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
                while !self.stop.requested.load(Relaxed) && waits(Duration::from_millis(20)) {
                    self.stop
                        .requested
                        .fetch_or(self.limit.is_some_and(|limit| started.elapsed() >= limit), Relaxed);
                }
                if waits(GRACE) {
                    std::process::exit(super::report(&(self.stopped)(self.stop)).into());
                }
            });
            let _working = working;
            work()
        })
    }
}
