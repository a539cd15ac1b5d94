//! The `chesswalk` command. It is a client of the library, and can reach only what is public there.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main(std::env::args_os()).into()
}
