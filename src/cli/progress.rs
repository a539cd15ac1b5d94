//! Progress on standard error: a bar at a terminal, and occasional plain lines in a log. Both are
//! weighted by predicted work, and short work shows nothing.

use std::cell::{Cell, RefCell};
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::console::{plural, tell};
use crate::board::Problem;
use crate::job::{Event, Forecaster, Limits, Planned, describe_seconds};

const BAR_AFTER: Duration = Duration::from_millis(500);
const FIRST_LINE_AFTER: Duration = Duration::from_secs(5);
const LONGEST_GAP: Duration = Duration::from_secs(600);
/// Work of more predicted seconds a thread than this starts with an estimate for this machine.
const FORECAST_ABOVE: f64 = 120.0;
const STEPS: u64 = 10_000;

pub(super) struct Progress {
    quiet: bool,
    forecaster: RefCell<Forecaster>,
    limits: Limits,
    started: Instant,
    /// Wall seconds for each predicted second, as expected before any are measured.
    expected_pace: Cell<f64>,
    job: RefCell<String>,
    bar: RefCell<Option<ProgressBar>>,
    next_line: Cell<Duration>,
}

impl Progress {
    pub fn new(quiet: bool, problem: &Problem, limits: Limits) -> Self {
        Self {
            quiet,
            forecaster: RefCell::new(Forecaster::new(problem, limits)),
            limits,
            started: Instant::now(),
            expected_pace: Cell::new(1.0 / limits.threads as f64),
            job: RefCell::default(),
            bar: RefCell::default(),
            next_line: Cell::new(FIRST_LINE_AFTER),
        }
    }

    pub fn show(&self, event: Event<'_>) {
        match event {
            _ if self.quiet => {}
            Event::Planned(jobs, share) => self.announce(jobs, share),
            Event::Started(job) => drop(self.job.replace(job.to_string())),
            Event::Finished(job, took) if took > FIRST_LINE_AFTER => {
                self.tell(&format!("{job}: done in {}", describe_seconds(took.as_secs_f64())));
            }
            Event::Finished(..) => {}
            Event::Progress { done, left } => self.advance(done, left),
        }
    }

    fn tell(&self, line: &str) {
        match &*self.bar.borrow() {
            Some(bar) => bar.suspend(|| tell(line)),
            None => tell(line),
        }
    }

    fn announce(&self, jobs: &[Planned], share: f64) {
        let predicted = share * jobs.iter().map(|planned| planned.cost.seconds).sum::<f64>();
        if predicted * self.expected_pace.get() < FORECAST_ABOVE {
            return;
        }
        let seconds: f64 =
            self.forecaster.borrow_mut().forecast(jobs, share).iter().map(|forecast| forecast.seconds).sum();
        self.expected_pace.set(seconds / predicted);
        let (jobs, threads) = (plural(jobs.len(), "job"), plural(self.limits.threads, "thread"));
        self.tell(&format!(
            "{jobs}, about {} on {threads}, less whatever is saved",
            describe_seconds(seconds)
        ));
        self.forecaster.borrow().doubt().inspect(|doubt| self.tell(&format!("warning: {doubt}")));
    }

    fn advance(&self, done: f64, left: f64) {
        let elapsed = self.started.elapsed();
        // The expected pace counts as a hundredth of the work, so the first units do not swing it.
        let prior = (done + left) / 100.0 + 1e-9;
        let pace = (elapsed.as_secs_f64() + prior * self.expected_pace.get()) / (done + prior);
        let (fraction, remaining) = (done / (done + left + 1e-9), describe_seconds(left * pace));
        if !std::io::stderr().is_terminal() {
            if elapsed >= self.next_line.get() {
                self.next_line.set(elapsed + elapsed.min(LONGEST_GAP));
                tell(&format!(
                    "{:.0}% done, about {remaining} left: {}",
                    100.0 * fraction,
                    self.job.borrow()
                ));
            }
        } else if elapsed > BAR_AFTER {
            let mut bar = self.bar.borrow_mut();
            let bar = bar.get_or_insert_with(new_bar);
            bar.set_message(format!("{remaining} left: {}", self.job.borrow()));
            bar.set_position((fraction * STEPS as f64) as u64);
        }
    }
}

fn new_bar() -> ProgressBar {
    let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let template = if plain {
        "[{bar:24}] {percent:>3}%  {wide_msg}"
    } else {
        "[{bar:24.cyan}] {percent:>3}%  {wide_msg}"
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(STEPS).with_style(style.progress_chars("=> "))
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
    }
}
