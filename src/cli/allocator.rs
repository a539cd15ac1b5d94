//! The engines make and drop many large buffers. The allocator, mimalloc, reuses them, on huge pages, where the
//! system's hands them back and takes page faults for the next. What it keeps for reuse is handed back
//! whenever the process nears its limit on memory.

use std::ffi::c_long;
use std::time::Duration;

use crate::watch::Watch;
use chesswalk::Limits;

/// Freed memory is kept for four minutes, so that it lasts from one pass of a sweep to the next. With
/// the allocator's own setting, faulting it back in takes a quarter of a chessboard pass, and with one
/// minute a tenth. The allocator multiplies this delay by four for its arenas, where large buffers are.
const KEEP_MILLISECONDS: c_long = 240_000 / 4;
/// A limit below this has no room for memory that is kept, or for huge pages that are partly used.
const SMALL_BYTES: u64 = 512 << 20;
/// How often the size of the process is read.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);
/// The process is near its limit when only one in so many of its bytes is left, beside those that the
/// threads can fill between two readings.
const LIMIT_BYTES_PER_SPARE_BYTE: u64 = 16;
const SPARE_BYTES_PER_THREAD: u64 = 64 << 20;

/// Suits the allocator to a limit on memory. Call it only while no other thread of this program is running.
pub fn prepare(memory: u64) {
    let is_small = memory < SMALL_BYTES;
    #[allow(unsafe_code)]
    // SAFETY: options must not be set while other threads allocate, and the caller has started none.
    unsafe {
        libmimalloc_sys::mi_option_set(
            libmimalloc_sys::mi_option_purge_delay,
            if is_small { 0 } else { KEEP_MILLISECONDS },
        );
    }
    #[cfg(target_os = "linux")]
    if is_small {
        let [on, unused]: [libc::c_ulong; 2] = [1, 0];
        #[allow(unsafe_code)]
        // SAFETY: this request takes integers alone, and changes only the size of the process's new pages.
        unsafe {
            libc::prctl(libc::PR_SET_THP_DISABLE, on, unused, unused, unused);
        }
    }
}

/// Does `work`, and sees that memory which is only kept for reuse does not take the process over its limit.
pub fn within<T>(limits: Limits, work: impl FnOnce() -> T) -> T {
    let spare = limits.memory / LIMIT_BYTES_PER_SPARE_BYTE + limits.threads as u64 * SPARE_BYTES_PER_THREAD;
    let near_limit = limits.memory.saturating_sub(spare);
    let _watch = Watch::every(WATCH_INTERVAL, move || {
        if resident_bytes().is_none_or(|bytes| bytes > near_limit) {
            hand_back();
        }
    });
    work()
}

fn resident_bytes() -> Option<u64> {
    memory_stats::memory_stats().map(|stats| stats.physical_mem as u64)
}

/// Gives all the memory that is kept for reuse back to the system.
pub fn hand_back() {
    #[allow(unsafe_code)]
    // SAFETY: any thread may ask for this at any time, and it touches only memory that is free.
    unsafe {
        libmimalloc_sys::mi_collect(true);
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[global_allocator]
    static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

    #[test]
    fn freed_memory_is_handed_back_near_the_limit() {
        const BUFFER_BYTES: usize = 1 << 20;
        const MOST_READINGS: usize = 1000;
        let memory = 256 << 20;
        let buffers = vec![vec![1_u8; BUFFER_BYTES]; memory as usize / BUFFER_BYTES];
        let full = resident_bytes().unwrap();
        drop(std::hint::black_box(buffers));
        let has_shrunk = |_| {
            std::thread::sleep(WATCH_INTERVAL);
            resident_bytes().unwrap() < full - memory / 2
        };
        let limits = Limits { threads: 1, memory };
        assert!(within(limits, || (0..MOST_READINGS).any(has_shrunk)));
    }
}
