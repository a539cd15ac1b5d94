//! The `chesswalk` command.

/// The engines make and drop many large buffers. This allocator reuses them, on huge pages, where
/// the system's hands them back and takes page faults for the next.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Freed memory is kept for four minutes, so that it lasts from one pass of a sweep to the next. With
/// the allocator's own setting, faulting it back in takes a quarter of a chessboard pass, and with one
/// minute a tenth. The allocator multiplies this delay by four for its arenas, where large buffers are.
const KEEP_MILLISECONDS: std::ffi::c_long = 240_000 / 4;

fn main() -> std::process::ExitCode {
    #[allow(unsafe_code)]
    // SAFETY: options must not be set while other threads allocate, and none has started yet.
    unsafe {
        libmimalloc_sys::mi_option_set_default(libmimalloc_sys::mi_option_purge_delay, KEEP_MILLISECONDS);
    }
    chesswalk::main()
}
