//! `chesswalk run`

use std::path::PathBuf;
use std::time::Instant;

use super::console::{Output, plural, tell};
use super::status::summary;
use super::stopping::stop_on_signals;
use super::work::WorkArgs;
use crate::error::{Error, Kind, Result, shell_word};
use crate::job::{self, Stop, terms};
use crate::store::Folder;
use crate::table::Ledger;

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
    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let (started, machine) = (Instant::now(), &self.work.counting.machine);
        let problem = self.work.problem(quiet, Some(&self.out))?;
        let (request, common) = (self.work.request(&problem, Some(&self.out))?, self.work.common(&problem)?);
        let before = std::sync::OnceLock::<Ledger>::new();
        // The folder is read afresh, because the run may still hold it.
        let tell_gains = || {
            let Some((before, after)) = before.get().zip(Folder::read(&self.out).ok()) else { return Ok(()) };
            let mut out = Output::new();
            gains(before, &after.ledger).iter().try_for_each(|line| out.line(line)).and_then(|()| out.flush())
        };
        let stopped = |stop: &Stop| {
            // Being stopped is the news, whether or not the summary can be printed.
            let _ = tell_gains();
            let command: Vec<_> =
                std::env::args_os().map(|word| shell_word(&word.to_string_lossy())).collect();
            Error::new(Kind::Stopped, format!("{}. To resume:\n  {}", stop.error(true), command.join(" ")))
        };
        let last_line = machine.with_session((quiet, &problem), stopped, |session| {
            stop_on_signals(&session.stop)?;
            let mut run = job::Run::open(session, &self.out, &problem, common, &request)?;
            if self.work.extend {
                before.get_or_init(|| run.folder().ledger.clone());
                let seconds_left =
                    || machine.time_limit.map(|limit| limit.saturating_sub(started.elapsed()).as_secs_f64());
                tell(&format!("it goes no further: {}", run.extend(&request, &seconds_left)?));
                return Ok(summary(run.folder()));
            }
            let jobs = plural(run.fill(&request)?, "job");
            Ok(match request.shard {
                Some(shard) => format!("shard {shard} of {jobs} is done, in {}", self.out.display()),
                None => format!("{jobs} done; {}", summary(run.folder())),
            })
        })?;
        tell_gains().and_then(|()| out.line(last_line))
    }
}

/// Which terms of the b-file are new, and how the jobs that gave them were confirmed.
fn gains(before: &Ledger, after: &Ledger) -> Vec<String> {
    let [old, new] = [before, after].map(|ledger| terms(ledger.known(), &[]));
    let mut lines = vec![match new.saturating_sub(old) {
        0 => format!("no new terms yet: the b-file has {old}"),
        gained => {
            format!("{}, {} to {new}: the b-file had {old}", plural(gained as usize, "new term"), old + 1)
        }
    }];
    let mut ways = std::collections::BTreeMap::<_, Vec<_>>::new();
    for (at, finding) in after.findings().iter().enumerate().skip(before.findings().len()) {
        ways.entry((&finding.engine, after.confirmation(at))).or_default().push(finding.question.to_string());
    }
    lines.extend(
        ways.iter().map(|((engine, confirmation), jobs)| {
            format!("  by {engine}, {confirmation}: {}", jobs.join(", "))
        }),
    );
    lines
}
