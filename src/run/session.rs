//! One call's means: the engines for its problem, a thread pool, limits, a way to be stopped, and
//! someone to report to.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::ThreadPool;

use super::meter::Meter;
use super::work::{Share, Worked};
use super::{Event, Start, Stop};
use crate::board::Problem;
use crate::engine::{Context, Device, Devices, EngineChoice, Job};
use crate::error::{Error, Result};
use crate::ledger::Ledger;
use crate::plan::{Limits, Planner, PricedJob, Request, total_seconds};
use crate::store::ResultsFolder;
use crate::table::{Knowledge, Quantity, Question};
use crate::watch::Watch;
use crate::words::describe_seconds;

const PLANNING_REPORT_EVERY: Duration = Duration::from_millis(250);
const SHORTEST_WAIT: Duration = Duration::from_millis(1);

type Observer = dyn Fn(Event<'_>) + Send + Sync;

/// How the caller wants the work done.
#[derive(Clone, Default)]
pub(crate) struct Options {
    pub engine: EngineChoice,
    pub threads: Option<usize>,
    pub memory: Option<u64>,
    pub device: Device,
    pub device_memory: Option<u64>,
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
    pub context: Context,
    pub pool: ThreadPool,
    pub(super) meter: Mutex<Meter>,
    /// It waits for the time limit.
    _timer: Option<Watch>,
}

impl Session {
    pub fn new(problem: &Problem, options: &Options) -> Result<Self> {
        problem.check()?;
        let limits = Limits::new(options.threads, options.memory);
        let stop = options.stop.clone().unwrap_or_default();
        let timer = options.time_limit.map(|(limit, began)| {
            let stop = stop.clone();
            let left = limit.saturating_sub(began.elapsed());
            Watch::every(left.max(SHORTEST_WAIT), move || stop.request())
        });
        let mut context = Context::new(problem, Arc::clone(stop.flag()));
        context.devices = Devices::new(
            options.device,
            options.device_memory,
            limits.memory,
            limits.threads,
            options.double_check,
        );
        if context.devices.is_gpu_required()
            && let Err(reason) = context.devices.open()
        {
            return Err(Error::limit(format!("no GPU can be used: {reason}")));
        }
        Ok(Self {
            options: options.clone(),
            context,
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
        self.context.problem()
    }

    pub(super) fn tell(&self, event: Event<'_>) {
        if let Some(observer) = &self.options.observer {
            observer(event);
        }
    }

    pub fn warn(&self, message: &str) {
        self.tell(Event::Warning(message));
    }

    /// Lends `plan` a planner, on the session's threads. The latest question is told of at intervals, since one
    /// step of planning may take seconds.
    pub fn planning<T: Send>(
        &self,
        known: &Knowledge,
        begun: &[(Job, f64)],
        plan: impl FnOnce(Planner<'_>) -> Result<T> + Send,
    ) -> Result<T> {
        let latest = Arc::new(Mutex::new(None::<Question>));
        let planner = Planner {
            engine: self.options.engine,
            begun,
            report: &|question| *latest.lock() = Some(question),
            ..Planner::new(&self.context, known, self.limits.memory)
        };
        let _telling = self.options.observer.clone().map(|observer| {
            let latest = Arc::clone(&latest);
            Watch::every(PLANNING_REPORT_EVERY, move || {
                let question = *latest.lock();
                question.inspect(|question| observer(Event::Planning(&question.to_string())));
            })
        });
        let outcome = self.pool.install(|| plan(planner));
        // Trials that were stopped leave a plan that is not the best, or none.
        if self.stop.is_requested() {
            Err(self.stop.error(false))
        } else {
            outcome
        }
    }

    /// Counts the wanted quantities from nothing, and saves nothing.
    pub fn count(&self, wanted: &[Quantity]) -> Result<Knowledge> {
        let mut start = Start::new(self, &Request::default(), None)?;
        self.count_more(&mut start, wanted)?;
        Ok(start.ledger.known().clone())
    }

    /// Adds the wanted quantities to a start that has no folder.
    pub fn count_more(&self, start: &mut Start, wanted: &[Quantity]) -> Result<()> {
        wanted
            .iter()
            .try_for_each(|quantity| quantity.check(self.problem()))?;
        start.quantities = wanted.iter().flat_map(|quantity| quantity.parts()).collect();
        loop {
            let jobs = self.plan(start, None)?.jobs;
            self.check_time_of_unsaved(&jobs)?;
            let share = Share::of(&start.request);
            match self.work(&mut start.ledger, &jobs, self.limits.memory, share)? {
                Worked::Overran => {}
                Worked::Left(_) if self.options.double_check => {
                    return start.ledger.require_two_counts(&start.quantities);
                }
                Worked::Left(_) => return Ok(()),
            }
        }
    }

    fn check_time_of_unsaved(&self, jobs: &[PricedJob]) -> Result<()> {
        let seconds = total_seconds(jobs) / self.limits.threads as f64;
        let longest = self
            .options
            .longest_unsaved
            .map_or(f64::INFINITY, |longest| longest.as_secs_f64());
        match jobs.iter().max_by(|a, b| a.seconds().total_cmp(&b.seconds())) {
            Some(dearest) if seconds > longest => Err(Error::limit(format!(
                "{} would take about {}, and the limit for work that is not saved is {}; `run` saves its work, and takes it",
                dearest.job,
                describe_seconds(seconds),
                describe_seconds(longest)
            ))),
            _ => Ok(()),
        }
    }

    /// Runs jobs, and adds their findings to a ledger that is not saved.
    pub fn count_jobs(&self, mut ledger: Ledger, jobs: &[PricedJob]) -> Result<Ledger> {
        let share = Share::All { may_overrun: true };
        self.work(&mut ledger, jobs, self.limits.memory, share)?;
        Ok(ledger)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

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
            let heard = heard.lock();
            Ok([(); 2].map(|()| heard.recv_timeout(Duration::from_secs(60)).unwrap()))
        });
        assert_eq!(questions.unwrap(), ["row 7", "row 7"]);
    }
}
