//! `chesswalk walks`

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use super::args::{MachineArgs, positive};
use super::console::{Output, plural, tell};
use super::picture;
use super::problem::{BoardArgs, ProblemArgs};
use crate::board::Place;
use crate::engine::Explorer;
use crate::error::{Error, Result};

/// More would make a picture that nobody can read.
const MOST_DRAWN: usize = 100;

/// List some walks of N squares, one a line, and draw them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk walks 5 2 --start a1
  chesswalk walks 64 6 --closed --limit 1 --svg tour.svg")]
pub(super) struct Walks {
    /// The squares in a walk
    #[arg(value_parser = positive, allow_negative_numbers = true)]
    n: u64,
    #[command(flatten)]
    board: BoardArgs,
    /// The most walks to list
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = 10, allow_negative_numbers = true)]
    limit: u64,
    /// Also draw them, up to the first 100
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Walks {
    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let problem = self.problem.problem(quiet, None)?;
        let board = self.board.board(quiet, &problem)?;
        let explorer =
            Explorer::new(&problem, board, self.n).map_err(|reason| Error::input(reason.to_string()))?;
        let (mut drawn, mut listed, mut printed) = (Vec::new(), 0, Ok(()));
        self.machine.with_unsaved_session(quiet, &problem, |session| {
            let is_stopped = || session.stop.requested.load(Relaxed);
            explorer.list(&is_stopped, &mut |walk| {
                let names: Vec<_> = walk.iter().map(|&square| Place::at(square).to_string()).collect();
                printed = out.line(names.join(" "));
                drawn.extend((drawn.len() < MOST_DRAWN).then_some(walk));
                listed += 1;
                if printed.is_ok() && listed < self.limit {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            if is_stopped() { Err(session.stop.error(false)) } else { Ok(()) }
        })?;
        if listed == 0 && !quiet {
            tell(&format!("the {problem} has no walk of {} squares on {board}", self.n));
        }
        let heading = format!("{} of {} squares on {board}: {problem}", plural(drawn.len(), "walk"), self.n);
        printed.and_then(|()| {
            self.svg.map_or(Ok(()), |path| {
                picture::save(&path, &picture::walks_svg(&problem, board, &drawn, &heading))
            })
        })
    }
}
