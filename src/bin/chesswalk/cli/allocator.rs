//! The engines make and drop many large buffers. This allocator reuses them, on huge pages, where the
//! system's hands them back and takes page faults for the next.

use std::ffi::c_long;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Freed memory is kept for four minutes, so that it lasts from one pass of a sweep to the next. With
/// the allocator's own setting, faulting it back in takes a quarter of a chessboard pass, and with one
/// minute a tenth. The allocator multiplies this delay by four for its arenas, where large buffers are.
const KEEP_MILLISECONDS: c_long = 240_000 / 4;
/// Within a limit below this, what is kept would break the limit, so nothing is.
const TIGHT_BYTES: u64 = 4 << 30;
/// Within a limit below this, huge pages that are partly used would take too large a share.
#[cfg(target_os = "linux")]
const SMALL_BYTES: u64 = 512 << 20;

/// Suits the allocator to a limit on memory. Call it only while no other thread of this program is running.
pub fn prepare(memory: u64) {
    let is_tight = memory < TIGHT_BYTES;
    #[allow(unsafe_code)]
    // SAFETY: options must not be set while other threads allocate, and the caller has started none.
    unsafe {
        libmimalloc_sys::mi_option_set(
            libmimalloc_sys::mi_option_purge_delay,
            if is_tight { 0 } else { KEEP_MILLISECONDS },
        );
    }
    #[cfg(target_os = "linux")]
    if memory < SMALL_BYTES {
        let [on, unused]: [libc::c_ulong; 2] = [1, 0];
        #[allow(unsafe_code)]
        // SAFETY: this request takes integers alone, and changes only the size of the process's new pages.
        unsafe {
            libc::prctl(libc::PR_SET_THP_DISABLE, on, unused, unused, unused);
        }
    }
}
