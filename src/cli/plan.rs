//! `chesswalk plan`

use std::path::PathBuf;

use crate::words::{describe_seconds, plural};
use bytesize::ByteSize;
use chesswalk::{Forecast, Problem, Request, Result};
use serde_json::json;

use super::console::Output;
use super::json::{FormatArgs, about};
use super::machine::with_unsaved_counter;
use super::work::WorkArgs;

/// Show the jobs of a `run`, with their time and memory on this machine
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk plan --rows 19..21
  chesswalk plan --extend --time-limit 8h --double-check --out results")]
pub(super) struct PlanCommand {
    /// Leave out what this folder already holds; nothing is written
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    work: WorkArgs,
}

impl PlanCommand {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let dir = self.out.as_deref();
        let (problem, request) = self.work.read(dir)?;
        let counter = self.work.counting.counter(&problem);
        let forecast = with_unsaved_counter(counter, |counter| counter.plan(&request, dir))?;
        if self.format.is_json() {
            out.json(&about(&problem, None, json!(forecast)))?;
        } else {
            self.print(&problem, &request, &forecast, out)?;
        }
        forecast.refusal()
    }

    fn print(
        &self,
        problem: &Problem,
        request: &Request,
        forecast: &Forecast,
        out: &mut Output,
    ) -> Result<()> {
        let mut rows = vec![["job", "engine", "units", "time", "memory"].map(String::from)];
        for job in &forecast.jobs {
            rows.push([
                job.job.clone(),
                job.engine.clone() + if job.device == "gpu" { " on the GPU" } else { "" },
                job.units.to_string(),
                describe_seconds(job.seconds),
                ByteSize(job.bytes).to_string(),
            ]);
        }
        out.columns(&rows, 2..5)?;
        let limit = self
            .work
            .counting
            .machine
            .time_limit
            .map(|limit| describe_seconds(limit.as_secs_f64()));
        if let Some(limit) = limit
            .as_ref()
            .filter(|_| forecast.jobs_in_time < forecast.jobs.len())
        {
            out.line(format_args!(
                "the time limit of {limit} covers the first {}",
                plural(forecast.jobs_in_time, "job")
            ))?;
        }
        let is_about_terms = request.selection.antidiagonals > 0 || limit.is_some() || forecast.terms > 0;
        if request.extend || forecast.new_terms > 0 && is_about_terms {
            out.line(format_args!(
                "the b-file has {}; {} will add {}, to make {}; {} of them confirmed",
                plural(forecast.terms as usize, "term"),
                limit.as_deref().unwrap_or("this"),
                forecast.new_terms,
                forecast.terms + forecast.new_terms,
                forecast.new_confirmed_terms
            ))?;
        }
        if let Some(next) = &forecast.next {
            out.line(&next.words)?;
        }
        out.line(format_args!(
            "{} for the {problem}: about {} on {}, in at most {}",
            plural(forecast.jobs.len(), "job"),
            describe_seconds(forecast.seconds),
            plural(forecast.threads, "thread"),
            ByteSize(forecast.bytes)
        ))
    }
}
