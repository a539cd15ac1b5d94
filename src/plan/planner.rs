//! The planner's means, and its choice of an engine for one question.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::contest::{Candidate, Contest, Refusal};
use crate::engine::{Context, EngineChoice, Job, Method, Order, Price, Route};
use crate::table::{Knowledge, Question};
use crate::words::YEAR;

/// What any job costs besides its counting: splitting it, and saving its answer.
pub(super) const OVERHEAD_SECONDS: f64 = 2e-3;
/// No job may take one core longer.
const CEILING_SECONDS: f64 = 100.0 * YEAR;
/// The longest look, where a plan is only wanted roughly.
pub(super) const QUICK_LOOK_SECONDS: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PricedJob {
    pub job: Job,
    pub price: Price,
    /// The part of the price that is done already.
    #[serde(skip)]
    pub saved_seconds: f64,
    /// How many times quicker a GPU makes it, if one is to count it.
    #[serde(skip)]
    pub gpu_speedup: Option<f64>,
}

impl PricedJob {
    /// The processor time that is left, or that would pass in the same wall time as a GPU takes.
    pub fn seconds(&self) -> f64 {
        let left = (self.price.cost.seconds - self.saved_seconds).max(self.price.cost.seconds / 1000.0);
        left / self.gpu_speedup.unwrap_or(1.0)
    }
}

pub(crate) fn total_seconds(jobs: &[PricedJob]) -> f64 {
    jobs.iter()
        .map(|priced| priced.seconds() + OVERHEAD_SECONDS)
        .sum()
}

/// What a second count must keep clear of.
#[derive(Clone, Copy)]
pub(crate) enum Barred {
    Route(Route),
    /// The route's engine, in either order and on any board.
    Engine(Route),
}

#[derive(Clone, Copy)]
pub(crate) struct Planner<'a> {
    pub context: &'a Context,
    /// What needs no counting.
    pub known: &'a Knowledge,
    pub engine: EngineChoice,
    pub memory: u64,
    /// Jobs that have saved units, with the predicted seconds of those.
    pub begun: &'a [(Job, f64)],
    /// A job that would take one core longer than this many seconds is refused.
    pub ceiling: f64,
    pub barred: Option<Barred>,
    pub longest_look_seconds: f64,
    /// Whether its jobs are to run, and not only to show what they would take.
    pub is_binding: bool,
    /// Whether the table will be extended further, so that a row's later cells will be wanted too.
    pub looks_ahead: bool,
    /// Told of each question before its candidates are looked at.
    pub report: &'a (dyn Fn(Question) + Sync),
}

impl<'a> Planner<'a> {
    pub fn new(context: &'a Context, known: &'a Knowledge, memory: u64) -> Self {
        Self {
            context,
            known,
            engine: EngineChoice::Auto,
            memory,
            begun: &[],
            ceiling: CEILING_SECONDS,
            barred: None,
            longest_look_seconds: f64::INFINITY,
            is_binding: true,

            looks_ahead: false,
            report: &|_| {},
        }
    }

    /// The planner for a plan that only has to show roughly what its jobs would take.
    pub fn rough(self) -> Self {
        Self {
            longest_look_seconds: QUICK_LOOK_SECONDS,
            is_binding: false,
            ..self
        }
    }

    /// The job by which an engine would answer a question, if it is allowed to.
    fn job(&self, wanted: Question, method: Method) -> Option<Job> {
        let problem = self.context.problem();
        let question = method
            .engine()
            .restate(problem, wanted)
            .filter(|_| self.engine.allows(method))?;
        let job = Job::new(question, method);
        match self.barred {
            Some(Barred::Engine(route)) if route.method == job.route().method => None,
            Some(Barred::Route(route)) if route == job.route() => method
                .engine()
                .has_second_order(problem, question)
                .then_some(Job {
                    order: Order::Second,
                    ..job
                }),
            _ => Some(job),
        }
    }

    pub fn saved_seconds(&self, job: Job) -> f64 {
        self.begun
            .iter()
            .filter(|(begun, _)| *begun == job)
            .map(|(_, seconds)| seconds)
            .sum()
    }

    /// The jobs that would answer a question: each engine's own, and those that are begun for more lengths.
    pub(super) fn jobs_for(&self, wanted: Question) -> BTreeSet<Job> {
        let is_of_use = |&begun: &Job| {
            self.job(begun.question, begun.method) == Some(begun)
                && self.job(wanted, begun.method).is_some()
                && wanted
                    .quantities()
                    .into_iter()
                    .all(|quantity| begun.question.settles(quantity))
                && begun.question.board() == wanted.board()
        };
        let begun = self.begun.iter().map(|&(job, _)| job).filter(is_of_use);
        begun
            .chain(Method::ALL.iter().filter_map(|&method| self.job(wanted, method)))
            .collect()
    }

    /// The best job for a question, unless it does not beat another way that takes so many seconds.
    pub(super) fn choose(&self, wanted: Question, to_beat: f64) -> Result<PricedJob, Refusal> {
        self.choose_among(
            wanted,
            self.jobs_for(wanted).into_iter().map(|job| (job, 1.0)),
            to_beat,
        )
    }

    /// Each job comes with the number of jobs like it that it would take.
    pub(super) fn choose_among(
        &self,
        wanted: Question,
        jobs: impl Iterator<Item = (Job, f64)>,
        to_beat: f64,
    ) -> Result<PricedJob, Refusal> {
        (self.report)(wanted);
        let contest = Contest {
            quote: &|job, look| self.context.quote(job, self.memory, look),
            memory: self.memory,
            ceiling: self.ceiling,
            longest_look_seconds: self.longest_look_seconds,
            is_binding: self.is_binding,
        };
        let candidates = jobs.map(|(job, times)| Candidate::new(job, times, self.saved_seconds(job)));
        let no_engine = || Refusal {
            distance: f64::INFINITY,
            reason: format!("{wanted} is not possible by that engine; leave out `engine`"),
        };
        contest
            .winner(candidates.collect(), to_beat)
            .map_err(|refusal| refusal.unwrap_or_else(no_engine))
    }

    /// The best job that answers just this question.
    pub fn job_for(&self, question: Question) -> crate::Result<PricedJob> {
        Ok(self.choose(question, f64::INFINITY)?)
    }
}
