//! The command line: a file for each command, and what they share.

mod args;
mod bfile;
mod bishop;
mod column;
mod console;
mod count;
mod estimate;
mod json;
mod manual;
mod merge;
mod pass;
mod picture;
mod pieces;
mod plan;
mod plot;
mod problem;
mod progress;
mod row;
mod run;
mod status;
mod stopping;
mod table;
mod tours;
mod verify;
mod walks;
mod work;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use crate::error::{Error, Kind, Result};
use console::{Output, tell};

/// Exact counts of self-avoiding chess-piece walks: OEIS A186851 and its siblings.
///
/// T(n,k) is the number of directed self-avoiding walks of n squares, over all starts. The board's
/// side is k+2 for the knight and k for every other piece. The main job fills a folder and checks it:
///
///   chesswalk run --rows 1..14 --out results && chesswalk verify results
#[derive(Parser)]
#[command(
    name = "chesswalk",
    bin_name = "chesswalk",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  chesswalk run --rows 1..14 --out results
  chesswalk verify results
  chesswalk bfile A186851
  chesswalk count 12 6

Exit codes: 0 done; 1 a check or the work failed; 2 bad usage or input; 3 stopped with the work saved."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show no progress
    #[arg(long, short, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Plan(plan::Plan),
    Status(status::Status),
    Verify(verify::Verify),
    Bfile(bfile::Bfile),
    Count(count::Count),
    Row(row::Row),
    Column(column::Column),
    Tours(tours::Tours),
    Walks(walks::Walks),
    Estimate(estimate::Estimate),
    Merge(merge::Merge),
    Table(table::Table),
    Plot(plot::Plot),
    Bishop(bishop::Bishop),
    Pieces(pieces::Pieces),
    Pass(pass::Pass),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// Runs the `chesswalk` command on the process's arguments, and returns its exit code.
pub fn main() -> ExitCode {
    stopping::survive_file_size_limits();
    let mut out = Output::new();
    let outcome = parse().and_then(|cli| cli.map_or(Ok(()), |cli| dispatch(cli, &mut out)));
    // What was printed before an error still goes out, and first.
    let flushed = out.flush();
    outcome.and(flushed).map_or_else(|error| report(&error).into(), |()| ExitCode::SUCCESS)
}

/// Tells of an error, and returns its exit code.
fn report(error: &Error) -> u8 {
    match error.kind {
        Kind::ClosedPipe => {}
        Kind::Stopped => tell(&error.to_string()),
        Kind::Failed | Kind::Input => tell(&format!("error: {error}")),
    }
    error.kind as u8
}

/// The arguments, or nothing if they only asked for help. A mistake in them becomes one line.
fn parse() -> Result<Option<Cli>> {
    Cli::try_parse().map(Some).or_else(|error| match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            // The only failure here is a closed pipe.
            let _ = error.print();
            Ok(None)
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => error.exit(),
        _ => {
            let text = error.to_string();
            let lines = text
                .lines()
                .map(str::trim)
                .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
            let words: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
            Err(Error::input(words.join(" ").trim_start_matches("error: ").replace(" tip:", ";")))
        }
    })
}

fn dispatch(Cli { command, quiet }: Cli, out: &mut Output) -> Result<()> {
    match command {
        Command::Count(command) => command.run(quiet, out),
        Command::Row(command) => command.run(quiet, out),
        Command::Column(command) => command.run(quiet, out),
        Command::Tours(command) => command.run(quiet, out),
        Command::Walks(command) => command.run(quiet, out),
        Command::Estimate(command) => command.run(quiet, out),
        Command::Run(command) => command.run(quiet, out),
        Command::Plan(command) => command.run(quiet, out),
        Command::Status(command) => command.run(out),
        Command::Merge(command) => command.run(out),
        Command::Verify(command) => command.run(quiet, out),
        Command::Bfile(command) => command.run(quiet, out),
        Command::Table(command) => command.run(out),
        Command::Plot(command) => command.run(),
        Command::Bishop(command) => command.run(quiet, out),
        Command::Pieces(command) => command.run(out),
        Command::Pass(command) => command.run(quiet, out),
        Command::Completions(command) => command.run(out),
        Command::Man(command) => command.run(out),
    }
}
