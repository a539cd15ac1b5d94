//! `chesswalk plan`

use std::path::PathBuf;

use bytesize::ByteSize;
use serde_json::{Value, json};

use super::console::{Output, plural};
use super::json::{FormatArgs, about};
use super::work::WorkArgs;
use crate::error::{Result, warn};
use crate::job::{
    Agenda, Extension, Forecast, Forecaster, Limits, Planned, Request, Start, antidiagonal_after,
    describe_seconds, terms, total_seconds,
};
use crate::store::Folder;

/// Show the jobs of a `run`, with their time and memory on this machine
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk plan --rows 19..21
  chesswalk plan --extend --time-limit 8h --double-check --out results")]
pub(super) struct Plan {
    /// Leave out what this folder already holds; nothing is written
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    work: WorkArgs,
}

fn seconds(forecasts: &[Forecast]) -> f64 {
    forecasts.iter().fold(0.0, |sum, forecast| sum + forecast.seconds)
}

/// How many of the jobs, in their order, end within a time.
fn within(forecasts: &[Forecast], limit: f64) -> usize {
    (1..=forecasts.len()).take_while(|&jobs| seconds(&forecasts[..jobs]) <= limit).count()
}

impl Plan {
    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let (dir, machine) = (self.out.as_deref(), &self.work.counting.machine);
        let problem = self.work.problem(quiet, dir)?;
        let (request, common, limits) =
            (self.work.request(&problem, dir)?, self.work.common(&problem)?, machine.limits());
        let mut start = match dir {
            Some(dir) if Folder::problem_in(dir)?.is_some() => Start::of(&Folder::read_sound(dir)?)?,
            _ => Start::empty(&problem),
        };
        common.findings().iter().for_each(|finding| start.ledger.add(finding.clone()));
        let (mut forecaster, limit) =
            (Forecaster::new(&problem, limits), machine.time_limit.map(|limit| limit.as_secs_f64()));
        let (jobs, next) = limits.pool()?.install(|| match self.work.extend {
            true => extension(&start, &request, limits, limit, &mut forecaster),
            false => {
                Ok((Agenda::new(&request, &start, &common, limits)?.unfinished(&start.ledger), Value::Null))
            }
        })?;
        let forecasts =
            forecaster.forecast(&jobs, request.shard.map_or(1.0, |shard| 1.0 / f64::from(shard.count)));
        forecaster.doubt().inspect(|doubt| warn(doubt));
        let fitting = limit.map_or(jobs.len(), |limit| within(&forecasts, limit));
        let bytes = forecasts.iter().map(|forecast| forecast.bytes).fold(0.0, f64::max);
        let [have, after] = [0, fitting]
            .map(|done| if problem.map.is_none() { terms(start.ledger.known(), &jobs[..done]) } else { 0 });
        if self.format.is_json() {
            let job = |(planned, forecast): (&Planned, &Forecast)| {
                let (job, board) = (planned.job, planned.job.question.board().map(|board| board.to_string()));
                json!({"job": job.question.to_string(), "board": board, "engine": job.engine_name(), "units": planned.units, "seconds": forecast.seconds, "bytes": forecast.bytes as u64})
            };
            let fields = json!({
                "jobs": jobs.iter().zip(&forecasts).map(job).collect::<Vec<_>>(), "jobs_in_time": fitting, "threads": limits.threads,
                "seconds": seconds(&forecasts), "bytes": bytes as u64, "busy": forecaster.doubt().is_some(),
                "terms": have, "new_terms": after - have, "next": next,
            });
            return out.json(&about(&problem, None, fields));
        }
        let size = |bytes: f64| ByteSize(bytes as u64).to_string();
        let mut rows = vec![["job", "engine", "units", "time", "memory"].map(String::from)];
        for (Planned { job, units, .. }, forecast) in jobs.iter().zip(&forecasts) {
            rows.push([
                job.question.to_string(),
                job.engine_name(),
                units.to_string(),
                describe_seconds(forecast.seconds),
                size(forecast.bytes),
            ]);
        }
        out.columns(&rows, 2..5)?;
        if let Some(limit) = limit.filter(|_| fitting < jobs.len()) {
            out.line(format_args!(
                "the time limit of {} covers the first {}",
                describe_seconds(limit),
                plural(fitting, "job")
            ))?;
        }
        if self.work.extend
            || after > have && (request.selection.antidiagonals > 0 || limit.is_some() || have > 0)
        {
            let subject = limit.map_or_else(|| "this".into(), describe_seconds);
            out.line(format_args!(
                "the b-file has {}; {subject} will add {}, to make {after}",
                plural(have as usize, "term"),
                after - have
            ))?;
        }
        if let Some(words) = next["words"].as_str() {
            out.line(words)?;
        }
        out.line(format_args!(
            "{} for the {problem}: about {} on {}, in at most {}",
            plural(jobs.len(), "job"),
            describe_seconds(seconds(&forecasts)),
            plural(limits.threads, "thread"),
            size(bytes),
        ))
    }
}

/// The jobs of `--extend` that end within the limit, or else those of one antidiagonal; and what comes next.
fn extension(
    start: &Start,
    request: &Request,
    limits: Limits,
    limit: Option<f64>,
    forecaster: &mut Forecaster,
) -> Result<(Vec<Planned>, Value)> {
    let mut extension = Extension::new(start, request, limits);
    let horizon = extension.horizon(limit.unwrap_or(0.0) * limits.threads as f64);
    let mut jobs = extension.jobs(horizon)?;
    let mut later = |jobs: &[Planned], antidiagonals| {
        let is_open = |planned: &Planned| {
            !planned
                .job
                .question
                .quantities()
                .into_iter()
                .all(|own| jobs.iter().any(|done| done.job.question.settles(own)))
        };
        extension.jobs(antidiagonals).map(|all| all.into_iter().filter(is_open).collect::<Vec<_>>())
    };
    if let Some(limit) = limit {
        // What is left of the time goes to the antidiagonals after those, as it will in the run.
        for antidiagonals in horizon + 1..horizon + 4 {
            if total_seconds(&jobs) < 2.0 * limit * limits.threads as f64 {
                jobs.extend(later(&jobs, antidiagonals).unwrap_or_default());
            }
        }
        jobs.truncate(within(&forecaster.forecast(&jobs, 1.0), limit));
    }
    let antidiagonal = antidiagonal_after(terms(start.ledger.known(), &jobs));
    let next = match later(&jobs, antidiagonal) {
        Ok(more) => {
            let (seconds, terms) = (
                seconds(&forecaster.forecast(&more, 1.0)),
                terms(start.ledger.known(), &[&jobs[..], &more].concat()),
            );
            let words = format!(
                "next, antidiagonal {antidiagonal} would take about {} more, to make {terms}",
                describe_seconds(seconds)
            );
            json!({"antidiagonal": antidiagonal, "seconds": seconds, "terms": terms, "words": words})
        }
        Err(reason) => {
            json!({"antidiagonal": antidiagonal, "words": format!("next, antidiagonal {antidiagonal} is out of reach: {reason}")})
        }
    };
    Ok((jobs, next))
}
