//! The command line: a file for each command, and what they share.

pub mod allocator;
mod bfile;
mod bishop;
pub mod call;
mod column;
mod console;
mod count;
mod estimate;
mod graph;
mod json;
mod machine;
mod manual;
mod merge;
mod parsers;
mod pass;
mod picture;
mod pieces;
mod plan;
mod plot;
mod problem;
mod progress;
mod row;
mod run;
mod sequence;
mod source;
mod status;
mod stopping;
mod table;
mod tours;
mod verify;
mod walks;
mod work;

use std::ffi::OsString;

use chesswalk::{Error, Result};
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use console::{Output, report};

/// Exact counts of self-avoiding walks: OEIS A186851, other pieces, tours, and any graph.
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
  chesswalk count 12 8x8

Exit codes: 0 done; 1 a check or the work failed; 2 bad usage or input; 3 stopped with the work saved.

The code is under the MIT licence. The built-in values from the OEIS (https://oeis.org) are under
CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/)."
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
    Plan(plan::PlanCommand),
    Status(status::Status),
    Merge(merge::Merge),
    Verify(verify::Verify),
    Bfile(bfile::Bfile),
    Table(table::Table),
    Plot(plot::Plot),
    Count(count::Count),
    Tours(tours::Tours),
    Column(column::Column),
    Row(row::Row),
    Sequence(sequence::Sequence),
    Estimate(estimate::Estimate),
    Walks(walks::Walks),
    Bishop(bishop::Bishop),
    Graph(graph::Graph),
    /// List the named pieces, and what each OEIS entry counts
    #[command(after_help = "Example:\n  chesswalk pieces")]
    Pieces,
    #[command(hide = true)]
    Pass(pass::Pass),
    Completions(manual::Completions),
    /// Print the manual page
    #[command(after_help = "Example:\n  chesswalk man > chesswalk.1")]
    Man,
}

/// The commands as `--help` lists them.
const GROUPS: [(&str, &[&str]); 5] = [
    (
        "Fill a results folder, overnight or on a cluster",
        &["run", "plan", "status", "merge"],
    ),
    ("Check and publish results", &["verify", "bfile", "table", "plot"]),
    (
        "Count now",
        &["count", "tours", "column", "row", "sequence", "estimate"],
    ),
    ("See walks and boards", &["walks", "bishop", "graph", "pieces"]),
    ("Other", &["completions", "man"]),
];

fn definition() -> clap::Command {
    let command = Cli::command();
    let mut listing = String::new();
    for (heading, names) in GROUPS {
        listing += &format!("{heading}:\n");
        for subcommand in names.iter().filter_map(|name| command.find_subcommand(name)) {
            listing += &format!(
                "  {:<12} {}\n",
                subcommand.get_name(),
                subcommand.get_about().unwrap_or_default()
            );
        }
        listing += "\n";
    }
    command.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{listing}Options:\n{{options}}{{after-help}}"
    ))
}

/// Runs the `chesswalk` command on some arguments, the first of which is its name. Returns its exit code.
pub fn main(arguments: impl Iterator<Item = OsString>) -> u8 {
    stopping::survive_file_size_limits();
    let arguments: Vec<OsString> = arguments.collect();
    let mut out = Output::new();
    let outcome =
        parse(&arguments).and_then(|cli| cli.map_or(Ok(()), |cli| dispatch(cli, &arguments, &mut out)));
    // What was printed before an error still goes out, and first.
    let flushed = out.flush();
    report(outcome.and(flushed))
}

/// The arguments, or nothing if they only asked for help. A mistake in them becomes one line.
fn parse(arguments: &[OsString]) -> Result<Option<Cli>> {
    let parsed = definition()
        .try_get_matches_from(arguments)
        .and_then(|matches| Cli::from_arg_matches(&matches));
    parsed.map(Some).or_else(|error| match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            // The only failure here is a closed pipe.
            let _ = error.print();
            Ok(None)
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => error.exit(),
        _ => Err(Error::input(in_one_line(&error))),
    })
}

fn in_one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text
        .lines()
        .map(str::trim)
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    let words: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    words
        .join(" ")
        .trim_start_matches("error: ")
        .replace(" tip:", ";")
}

fn dispatch(cli: Cli, arguments: &[OsString], out: &mut Output) -> Result<()> {
    console::set_quiet(cli.quiet);
    match cli.command {
        Command::Run(command) => command.run(arguments, out),
        Command::Plan(command) => command.run(out),
        Command::Status(command) => command.run(out),
        Command::Merge(command) => command.run(out),
        Command::Verify(command) => command.run(out),
        Command::Bfile(command) => command.run(out),
        Command::Table(command) => command.run(out),
        Command::Plot(command) => command.run(),
        Command::Count(command) => command.run(out),
        Command::Tours(command) => command.run(out),
        Command::Column(command) => command.run(out),
        Command::Row(command) => command.run(out),
        Command::Sequence(command) => command.run(arguments, out),
        Command::Estimate(command) => command.run(out),
        Command::Walks(command) => command.run(out),
        Command::Bishop(command) => command.run(out),
        Command::Graph(command) => command.run(out),
        Command::Pieces => pieces::print(out),
        Command::Pass(command) => command.run(out),
        Command::Completions(command) => command.run(out),
        Command::Man => out.bytes(&manual::page().expect("writing to memory does not fail")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_help_lists_every_command() {
        let listed: Vec<&str> = GROUPS.iter().flat_map(|(_, names)| *names).copied().collect();
        assert!(
            Cli::command()
                .get_subcommands()
                .all(|command| listed.contains(&command.get_name()) != command.is_hide_set())
        );
    }

    #[test]
    fn every_example_in_the_help_is_a_valid_command() {
        let main = Cli::command();
        for command in main.get_subcommands().chain([&main]) {
            let help = command
                .get_after_help()
                .expect("each command has examples")
                .to_string();
            let examples: Vec<&str> = help
                .split(['\n', '|', '>'])
                .map(str::trim)
                .filter(|line| line.starts_with("chesswalk "))
                .collect();
            assert!(!examples.is_empty());
            for example in examples {
                let arguments: Vec<OsString> = example.split_whitespace().map(Into::into).collect();
                assert!(parse(&arguments).is_ok_and(|cli| cli.is_some()), "{example}");
            }
        }
    }
}
