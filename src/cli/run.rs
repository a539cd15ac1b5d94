//! `chesswalk run`

use std::ffi::OsString;
use std::path::PathBuf;

use crate::words::plural;
use chesswalk::{Result, ResultsFolder, Stop};

use super::console::{Output, tell};
use super::machine::with_counter;
use super::stopping::{stop_on_signals, stopped_with_work_saved};
use super::work::WorkArgs;

/// Fill a results folder; the same command resumes, and a wider one extends
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk run --rows 1..14 --out results
  chesswalk run --extend --double-check --time-limit 8h --out results
  chesswalk run --boards 3x4..10 --closed --out cycles
  chesswalk run --rows 17 --shard 0/4 --out shard-0")]
pub(super) struct Run {
    /// The results folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    work: WorkArgs,
}

impl Run {
    pub fn run(mut self, arguments: &[OsString], out: &mut Output) -> Result<()> {
        self.work.counting.machine.is_saved = true;
        let (problem, request) = self.work.read(Some(&self.out))?;
        let before = [Some(&self.out), request.from.as_ref()]
            .into_iter()
            .flatten()
            .filter(|_| request.extend)
            .find_map(|dir| ResultsFolder::open(dir).ok());
        let tell_gains = |out: &mut Output| {
            let gains = if request.extend {
                chesswalk::gains(before.as_ref(), &self.out)?
            } else {
                Vec::new()
            };
            gains.iter().try_for_each(|line| out.line(line))?;
            out.flush()
        };
        let stopped = |stop: &Stop| {
            // Being stopped is the news, whether or not the gains can be printed.
            let _ = tell_gains(&mut Output::new());
            Err(stopped_with_work_saved(stop, arguments))
        };
        let outcome = with_counter(self.work.counting.counter(&problem), stopped, |counter, stop| {
            stop_on_signals(stop)?;
            counter.run(&request, &self.out)
        })?;
        tell_gains(out)?;
        let jobs = plural(outcome.jobs, "job");
        match (outcome.limit, request.shard) {
            (Some(limit), _) => {
                tell(&format!("it goes no further: {limit}"));
                out.line(outcome.folder.summary())
            }
            (None, Some(shard)) => out.line(format_args!(
                "shard {shard} of {jobs} is done, in {}",
                self.out.display()
            )),
            (None, None) => out.line(format_args!("{jobs} done; {}", outcome.folder.summary())),
        }
    }
}
