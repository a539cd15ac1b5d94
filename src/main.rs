//! The `chesswalk` command.

fn main() -> std::process::ExitCode {
    chesswalk::main()
}
