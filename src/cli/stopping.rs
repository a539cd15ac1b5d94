//! Signals and time limits.

use std::sync::Arc;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use signal_hook::consts::signal::*;

use crate::words::shell_word;
use chesswalk::{Error, ErrorKind, Result, Stop};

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
    let signals = signals
        .chain([SIGUSR1])
        .chain((!is_ignored(SIGHUP)).then_some(SIGHUP));
    let registered = signals.map(|signal| signal_hook::flag::register(signal, Arc::clone(stop.flag())));
    registered
        .collect::<Result<Vec<_>, _>>()
        .map(drop)
        .map_err(|cause| Error::failed(format!("cannot catch signals: {cause}")))
}

/// What stopping leaves of work that goes to a folder, and the command that resumes it.
pub(super) fn stopped_with_work_saved(stop: &Stop, arguments: &[std::ffi::OsString]) -> Error {
    let command: Vec<_> = arguments
        .iter()
        .map(|word| shell_word(&word.to_string_lossy()))
        .collect();
    Error::new(
        ErrorKind::Stopped,
        format!("{}. To resume:\n  {}", stop.error(true), command.join(" ")),
    )
}

/// Does `work`. Searches for an order and long sorts cannot heed a stop, so if work that was asked to stop
/// goes on, the process ends without it, as `stopped` says. A folder is safe against that at any moment.
/// Work that heeds no stop at all is given its `time_limit`.
pub(super) fn with_watchdog<T>(
    stop: &Stop,
    time_limit: Option<Duration>,
    stopped: impl Fn() -> Result<()> + Send,
    work: impl FnOnce() -> T,
) -> T {
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let waits = |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            while time_limit.is_none() && !stop.is_requested() && waits(Duration::from_millis(20)) {}
            if waits(time_limit.unwrap_or(GRACE)) {
                std::process::exit(super::console::report(stopped()).into());
            }
        });
        let _working = working;
        work()
    })
}
