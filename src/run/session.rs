//! One call's means: the engines for its problem, a thread pool, limits, a way to be stopped, and
//! someone to report to.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::pace::Meter;
use super::work::Share;
use super::{Event, Stop};
use crate::board::Problem;
use crate::engine::Engines;
use crate::error::{Error, Result};
use crate::plan::{Engine, Limits, Planner, PricedJob, memory_warning, total_seconds, with_checks};
use crate::store::ResultsFolder;
use crate::table::{Job, Knowledge, Ledger, Quantity, Question};
use crate::words::describe_seconds;

const PLANNING_REPORT_EVERY: Duration = Duration::from_millis(250);

type Observer = dyn Fn(Event<'_>) + Send + Sync;

/// How the caller wants the work done.
#[derive(Clone, Default)]
pub(crate) struct Options {
    pub engine: Engine,
    pub threads: Option<usize>,
    pub memory: Option<u64>,
    pub double_check: bool,
    /// The time limit, and when it began.
    pub time_limit: Option<(Duration, Instant)>,
    /// Work that is not saved is refused if it would take longer.
    pub longest_unsaved: Option<Duration>,
    pub stop: Option<Stop>,
    pub observer: Option<Arc<Observer>>,
}

pub(crate) struct Session {
    pub options: Options,
    pub limits: Limits,
    pub stop: Stop,
    pub engines: Engines,
    pub pool: ThreadPool,
    pub(super) meter: Mutex<Meter>,
    /// Dropping it ends the thread that waits for the time limit.
    _timer: Option<Sender<()>>,
}

impl Session {
    pub fn new(problem: &Problem, options: &Options) -> Result<Self> {
        problem.check()?;
        let limits = Limits::new(options.threads, options.memory);
        let stop = options.stop.clone().unwrap_or_default();
        let timer = options.time_limit.map(|(limit, began)| {
            let (sender, receiver) = mpsc::channel();
            let stop = stop.clone();
            std::thread::spawn(move || {
                if receiver.recv_timeout(limit.saturating_sub(began.elapsed()))
                    == Err(RecvTimeoutError::Timeout)
                {
                    stop.request();
                }
            });
            sender
        });
        Ok(Self {
            options: options.clone(),
            engines: Engines::new(problem, Arc::clone(stop.flag())),
            pool: limits.pool()?,
            meter: Mutex::new(Meter::new(limits.threads)),
            limits,
            stop,
            _timer: timer,
        })
    }

    /// For work that may go to a folder.
    pub fn in_folder(problem: &Problem, options: &Options, dir: Option<&Path>) -> Result<Self> {
        match dir {
            Some(dir) => Self::new(&ResultsFolder::numbered_as_in(dir, problem)?, options),
            None => Self::new(problem, options),
        }
    }

    pub fn problem(&self) -> &Problem {
        self.engines.problem()
    }

    pub(super) fn tell(&self, event: Event<'_>) {
        if let Some(observer) = &self.options.observer {
            observer(event);
        }
    }

    pub fn warn(&self, message: &str) {
        self.tell(Event::Warning(message));
    }

    /// Lends `plan` a planner, on the session's threads.
    pub fn planning<T: Send>(
        &self,
        known: &Knowledge,
        begun: &[(Job, f64)],
        plan: impl FnOnce(Planner<'_>) -> Result<T> + Send,
    ) -> Result<T> {
        let (sender, questions) = mpsc::channel();
        let outcome = std::thread::scope(|scope| {
            scope.spawn(|| self.tell_of_planning(questions));
            // The planner's thread hears nothing back, and the other ends when this is dropped.
            let report = move |question| _ = sender.send(question);
            let planner = Planner {
                engine: self.options.engine,
                begun,
                report: &report,
                ..Planner::new(&self.engines, known, self.limits.memory)
            };
            self.pool.install(|| plan(planner))
        });
        // Trials that were stopped leave a plan that is not the best, or none.
        if self.stop.is_requested() {
            Err(self.stop.error(false))
        } else {
            outcome
        }
    }

    /// Tells of the latest question at intervals, since one step of planning may take many seconds.
    fn tell_of_planning(&self, questions: Receiver<Question>) {
        let mut latest = None;
        let mut due = Instant::now() + PLANNING_REPORT_EVERY;
        loop {
            match questions.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Ok(question) => latest = Some(question),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if Instant::now() >= due {
                due = Instant::now() + PLANNING_REPORT_EVERY;
                if let Some(question) = latest {
                    self.tell(Event::Planning(&question.to_string()));
                }
            }
        }
    }

    /// Counts the wanted quantities from nothing, and saves nothing.
    pub fn count(&self, wanted: &[Quantity]) -> Result<Knowledge> {
        wanted
            .iter()
            .try_for_each(|quantity| quantity.check(self.problem()))?;
        let wanted = &Vec::from_iter(wanted.iter().flat_map(|quantity| quantity.parts()));
        let nothing = Ledger::new(self.problem());
        let jobs = self.planning(nothing.known(), &[], |planner| {
            let jobs = planner.jobs(wanted)?;
            memory_warning(&planner, wanted, &jobs).inspect(|warning| self.warn(warning));
            if self.options.double_check {
                with_checks(&planner, &nothing, wanted, &jobs)
            } else {
                Ok(jobs)
            }
        })?;
        let seconds = total_seconds(&jobs) / self.limits.threads as f64;
        if let Some(longest) = self
            .options
            .longest_unsaved
            .filter(|longest| seconds > longest.as_secs_f64())
        {
            let dearest = jobs
                .iter()
                .max_by(|a, b| a.seconds().total_cmp(&b.seconds()))
                .expect("there is work");
            return Err(Error::limit(format!(
                "{} would take about {}, and the limit for work that is not saved is {}; a run into a folder saves its work, and takes it",
                dearest.job,
                describe_seconds(seconds),
                describe_seconds(longest.as_secs_f64())
            )));
        }
        let ledger = self.count_jobs(nothing, &jobs)?;
        if self.options.double_check {
            ledger.require_two_counts(wanted)?;
        }
        Ok(ledger.known().clone())
    }

    /// Runs jobs, and adds their findings to a ledger that is not saved.
    pub fn count_jobs(&self, mut ledger: Ledger, jobs: &[PricedJob]) -> Result<Ledger> {
        self.work(&mut ledger, jobs, self.limits.memory, Share::All, &|_, _| true)?;
        Ok(ledger)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_told_again_and_again_while_the_planner_is_silent() {
        let (told, heard) = mpsc::channel();
        let options = Options {
            observer: Some(Arc::new(move |event| {
                if let Event::Planning(question) = event {
                    told.send(question.to_string()).unwrap();
                }
            })),
            ..Options::default()
        };
        let session = Session::new(&Problem::default(), &options).unwrap();
        let heard = Mutex::new(heard);
        let questions = session.planning(&Knowledge::new(session.problem()), &[], |planner| {
            (planner.report)(Question::Row { n: 7 });
            let heard = heard.lock().unwrap();
            Ok([(); 2].map(|()| heard.recv_timeout(Duration::from_secs(60)).unwrap()))
        });
        assert_eq!(questions.unwrap(), ["row 7", "row 7"]);
    }
}
