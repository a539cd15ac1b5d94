//! Progress on standard error: a bar at a terminal, and occasional plain lines in a log. Short work
//! shows nothing.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use crate::words::{describe_seconds, plural};
use chesswalk::Event;
use indicatif::{ProgressBar, ProgressStyle};

use super::console::{is_quiet, tell};

const BAR_AFTER: Duration = Duration::from_millis(500);
const PLANNING_LINE_AFTER: Duration = Duration::from_millis(1000);
const FIRST_LINE_AFTER: Duration = Duration::from_secs(5);
const LONGEST_GAP: Duration = Duration::from_secs(600);
const STEPS: u64 = 10_000;
/// indicatif leaves the colour out where `NO_COLOR` is set.
const BAR_TEMPLATE: &str = "[{bar:24.cyan}] {percent:>3}%  {wide_msg}";

pub(super) struct Progress {
    time_limit: Option<Duration>,

    started: Instant,
    job: String,
    /// The question whose planning was last shown.
    planned: String,
    bar: Option<ProgressBar>,
    next_line: Duration,
    /// When the last job ended, or planning was last shown.
    idle_since: Instant,
}

impl Progress {
    pub fn new(time_limit: Option<Duration>) -> Self {
        let now = Instant::now();
        Self {
            time_limit,
            started: now,
            job: String::new(),
            planned: String::new(),
            bar: None,
            next_line: FIRST_LINE_AFTER,
            idle_since: now,
        }
    }

    pub fn show(&mut self, event: Event<'_>) {
        match event {
            Event::Warning(warning) => self.tell(&format!("warning: {warning}")),
            _ if is_quiet() => {}
            Event::Planning(question)
                if self.idle_since.elapsed() > PLANNING_LINE_AFTER && question != self.planned =>
            {
                self.tell(&format!("planning: {question}"));
                self.planned = question.into();
                self.idle_since = Instant::now();
            }
            Event::Planned {
                jobs,
                threads,
                seconds,
            } => {
                let seconds_allowed = self
                    .time_limit
                    .map(|limit| limit.saturating_sub(self.started.elapsed()).as_secs_f64());
                self.tell(&describe_plan(jobs, threads, seconds, seconds_allowed));
            }
            Event::Started(job) => self.job = job.into(),
            Event::Finished(job, took) => {
                if took > FIRST_LINE_AFTER {
                    self.tell(&format!(
                        "{job}: done in {}",
                        describe_seconds(took.as_secs_f64())
                    ));
                }
                self.idle_since = Instant::now();
            }
            Event::Progress {
                fraction,
                seconds_left,
            } => self.advance(fraction, &describe_seconds(seconds_left)),
            _ => {}
        }
    }

    fn tell(&self, line: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| tell(line)),
            None => tell(line),
        }
    }

    fn advance(&mut self, fraction: f64, remaining: &str) {
        let elapsed = self.started.elapsed();
        if !std::io::stderr().is_terminal() {
            if elapsed >= self.next_line {
                self.next_line = elapsed + elapsed.min(LONGEST_GAP);
                tell(&format!(
                    "{:.0}% done, about {remaining} left: {}",
                    100.0 * fraction,
                    self.job
                ));
            }
        } else if elapsed > BAR_AFTER {
            let bar = self.bar.get_or_insert_with(new_bar);
            bar.set_message(format!("{remaining} left: {}", self.job));
            bar.set_position((fraction * STEPS as f64) as u64);
        }
    }
}

fn describe_plan(jobs: usize, threads: usize, seconds: f64, seconds_allowed: Option<f64>) -> String {
    let work = format!(
        "{}, about {} on {}",
        plural(jobs, "job"),
        describe_seconds(seconds),
        plural(threads, "thread")
    );
    match seconds_allowed.filter(|&allowed| allowed < seconds) {
        Some(allowed) => format!(
            "{work}; the time limit will stop the run in {}, about {:.0}% of the way",
            describe_seconds(allowed),
            100.0 * allowed / seconds
        ),
        None => work,
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template(BAR_TEMPLATE).expect("the template is valid");
    ProgressBar::new(STEPS).with_style(style.progress_chars("=> "))
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_names_the_time_limit_only_if_that_will_cut_it_short() {
        let hour = 3600.0;
        assert_eq!(
            describe_plan(8, 2, 16.0 * hour, Some(8.0 * hour)),
            "8 jobs, about 16.0 h on 2 threads; the time limit will stop the run in 8.0 h, about 50% of the way"
        );
        assert_eq!(
            describe_plan(1, 2, 3.0 * hour, Some(8.0 * hour)),
            "1 job, about 3.0 h on 2 threads"
        );
    }
}
