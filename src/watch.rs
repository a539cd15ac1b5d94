//! A thread that looks on while other threads work.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

/// Once it has been dropped, it takes no more looks.
pub(crate) struct Watch(Option<(Sender<()>, JoinHandle<()>)>);

impl Watch {
    pub fn every(interval: Duration, mut look: impl FnMut() + Send + 'static) -> Self {
        let (alive, dropped) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            while dropped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                look();
            }
        });
        Self(Some((alive, thread)))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.0.take() {
            drop(alive);
            let _ = thread.join();
        }
    }
}
