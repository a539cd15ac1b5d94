//! `chesswalk plan`

use std::path::PathBuf;

use bytesize::ByteSize;

use super::console::{Output, plural};
use super::run::WorkArgs;
use crate::error::Result;
use crate::job::{Agenda, describe_seconds, forecast};
use crate::store::{Ledger, Results};

/// Show the jobs of a `run`, with their time and memory on this machine
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk plan --rows 19..21
  chesswalk plan --antidiagonals 30 --double-check --out results")]
pub(super) struct Plan {
    /// Leave out what this folder already holds; nothing is written
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    work: WorkArgs,
}

impl Plan {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let piece = self.work.piece(self.out.as_deref())?;
        let (request, limits) = (self.work.request(&piece)?, self.work.counting.machine.limits());
        let (ledger, saved) = match &self.out {
            Some(dir) if Results::piece_in(dir)?.is_some() => {
                let results = Results::read_sound(dir)?;
                (results.ledger.clone(), results.agenda()?)
            }
            _ => (Ledger::new(&piece), None),
        };
        let jobs = Agenda::new(&request, &ledger, saved, limits)?.jobs;
        let share = request.shard.map_or(1.0, |shard| 1.0 / f64::from(shard.count));
        let forecasts = forecast(ledger.known(), &jobs, limits, share)?;
        let size = |bytes: f64| ByteSize(bytes as u64).to_string();
        let mut rows = vec![["job", "engine", "units", "time", "memory"].map(String::from)];
        for (planned, forecast) in jobs.iter().zip(&forecasts) {
            let (job, seconds) = (planned.job, describe_seconds(forecast.seconds));
            rows.push([
                job.question.to_string(),
                job.engine_name(),
                forecast.units.to_string(),
                seconds,
                size(forecast.bytes),
            ]);
        }
        out.columns(&rows, 2..5)?;
        out.line(format_args!(
            "{} for the {piece}: about {} on {}, in at most {}",
            plural(jobs.len(), "job"),
            describe_seconds(forecasts.iter().fold(0.0, |sum, forecast| sum + forecast.seconds)),
            plural(limits.threads, "thread"),
            size(forecasts.iter().map(|forecast| forecast.bytes).fold(0.0, f64::max)),
        ))
    }
}
