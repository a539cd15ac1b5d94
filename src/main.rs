//! The `chesswalk` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    chesswalk::cli::main(std::env::args_os()).into()
}
