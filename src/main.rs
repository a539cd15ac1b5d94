//! The `chesswalk` command.

/// The engines make and drop many large buffers. This allocator reuses them, on huge pages, where
/// the system's hands them back and takes page faults for the next.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    chesswalk::main()
}
