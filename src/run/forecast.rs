//! A plan as a person sees it: its jobs, with their time and memory on this machine.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use serde::Serialize;

use super::Session;
use super::fill::Start;
use super::pace::Paces;
use super::storage::with_saved_work;
use crate::engine::Cost;
use crate::error::{ErrorKind, Result};
use crate::plan::{Extension, Plan, Planner, PricedJob, Request, new_confirmed_terms, terms};
use crate::store::ResultsFolder;
use crate::table::{Quantity, Selection};
use crate::words::describe_seconds;

/// After this many parts of a request have been refused, the larger ones are not looked at.
const MOST_REFUSALS: usize = 3;

/// What a run will do.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// In the order in which they run.
    pub jobs: Vec<JobForecast>,
    /// How many of them end within the time limit.
    pub jobs_in_time: usize,
    /// The threads that they run on.
    pub threads: usize,
    /// The wall time of them all.
    pub seconds: f64,
    /// Their peak memory.
    pub bytes: u64,
    /// Whether the machine was too busy for the times to hold.
    pub busy: bool,
    /// The terms of the table's b-file that the folder has.
    pub terms: u64,
    /// The terms that the jobs in time add.
    pub new_terms: u64,
    /// How many of those will be confirmed.
    pub new_confirmed_terms: u64,
    /// For an extension, what comes after the jobs in time.
    pub next: Option<NextAntidiagonal>,
    /// Why parts of the request are past a limit. A run of it would be refused; the jobs are for the rest.
    pub refused: Vec<String>,
}

impl Forecast {
    /// The error that a run of the request would give, if parts of it are past a limit.
    pub fn refusal(&self) -> Result<()> {
        if self.refused.is_empty() {
            Ok(())
        } else {
            Err(crate::Error::limit(self.refused.join("; ")))
        }
    }
}

/// One job of a [`Forecast`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct JobForecast {
    /// What it counts.
    pub job: String,
    /// Its board, unless that is the endless one.
    pub board: Option<String>,
    /// How it counts.
    pub engine: String,
    /// What counts it: `cpu`, or `gpu` if a GPU does most or all of it.
    pub device: &'static str,
    /// Roughly how many pieces it is saved in.
    pub units: usize,
    /// Wall time.
    pub seconds: f64,
    /// Peak memory.
    pub bytes: u64,
}

/// The first antidiagonal that an extension leaves unfinished.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NextAntidiagonal {
    /// Its number.
    pub antidiagonal: u64,
    /// The further wall time that it takes, unless it is out of reach.
    pub seconds: Option<f64>,
    /// The terms that the b-file then has.
    pub terms: Option<u64>,
    /// The same in a sentence.
    pub words: String,
}

impl Session {
    /// Plans a request as `fill` would, and writes nothing.
    pub fn forecast(&self, request: &Request, dir: Option<&Path>) -> Result<Forecast> {
        let folder = match dir {
            Some(dir) if ResultsFolder::problem_in(dir)?.is_some() => Some(ResultsFolder::open(dir)?),
            _ => None,
        };
        let mut start = Start::new(self, request, folder.as_ref())?;
        let started = Instant::now();
        let (plan, refused) = match self.plan(&start, self.time_limit_seconds()) {
            Err(reason) if reason.kind == ErrorKind::Limit && !request.extend => {
                self.plan_what_is_possible(&mut start).unwrap_or(Err(reason))?
            }
            plan => (plan?, Vec::new()),
        };
        // A run has to plan too.
        let planning_seconds = started.elapsed().as_secs_f64();
        let ledger = &start.ledger;
        let jobs = plan
            .unfinished(ledger)
            .into_iter()
            .map(|priced| with_saved_work(priced, &start.journals))
            .collect::<Vec<_>>();
        let mut paces = Paces::new(&self.context, self.limits, &start.journals);
        let timings = paces.timings(
            &jobs,
            request.shard.map_or(1.0, |shard| 1.0 / f64::from(shard.count)),
        );
        let seconds_of_first = |count: usize| {
            timings[..count]
                .iter()
                .fold(0.0, |sum, timing| sum + timing.seconds)
        };
        let limit = self.time_limit_seconds().unwrap_or(f64::INFINITY);
        let jobs_in_time = (1..=jobs.len())
            .take_while(|&count| seconds_of_first(count) <= limit)
            .count();
        let in_time = &jobs[..jobs_in_time];
        let next = if request.extend {
            Some(self.next_antidiagonal(&start, in_time, &mut paces)?)
        } else {
            None
        };
        let doubt = paces.doubt().inspect(|doubt| self.warn(doubt));
        let have = terms(ledger.known(), &[]);
        let describe = |(priced, timing): (&PricedJob, &Cost)| JobForecast {
            job: priced.job.question.to_string(),
            board: priced.job.question.board().map(|board| board.to_string()),
            engine: priced.job.engine_name(),
            device: if priced.gpu_speedup.is_some() {
                "gpu"
            } else {
                "cpu"
            },
            units: priced.price.units,
            seconds: timing.seconds,
            bytes: timing.bytes as u64,
        };
        Ok(Forecast {
            jobs: jobs.iter().zip(&timings).map(describe).collect(),
            jobs_in_time,
            threads: self.limits.threads,
            seconds: if jobs.is_empty() {
                0.0
            } else {
                planning_seconds + seconds_of_first(jobs.len())
            },
            bytes: timings
                .iter()
                .map(|timing| timing.bytes as u64)
                .max()
                .unwrap_or(0),
            busy: doubt.is_some(),
            terms: have,
            new_terms: terms(ledger.known(), in_time) - have,
            new_confirmed_terms: new_confirmed_terms(ledger, in_time),
            next,
            refused,
        })
    }

    fn next_antidiagonal(
        &self,
        start: &Start,
        done: &[PricedJob],
        paces: &mut Paces<'_>,
    ) -> Result<NextAntidiagonal> {
        let ledger = &start.ledger;
        let following = |planner: Planner<'_>| {
            let extension = Extension {
                planner: planner.rough(),
                ledger,
                double_check: start.request.double_check,
            };
            let antidiagonal = extension.antidiagonal_after(done);
            Ok((antidiagonal, extension.further_jobs(done, antidiagonal)))
        };
        let (antidiagonal, more) = self.planning(ledger.known(), &start.begun(), following)?;
        let gain = more.map(|more| {
            (
                paces.seconds(&more, 1.0),
                terms(ledger.known(), &[done, &more].concat()),
            )
        });
        let outlook = match &gain {
            Ok((seconds, terms)) => format!(
                "would take about {} more, to make {terms}",
                describe_seconds(*seconds)
            ),
            Err(reason) => format!("is out of reach: {reason}"),
        };
        let (seconds, terms) = gain.ok().unzip();
        Ok(NextAntidiagonal {
            antidiagonal,
            seconds,
            terms,
            words: format!("next, antidiagonal {antidiagonal} {outlook}"),
        })
    }

    /// The plan for those rows and boards that are within the limits, and the reasons against the others.
    /// None if there is only one of them.
    fn plan_what_is_possible(&self, start: &mut Start) -> Option<Result<(Plan, Vec<String>)>> {
        let problem = self.problem();
        let selection = start.request.selection.clone();
        let mut parts: BTreeMap<_, Vec<Quantity>> = BTreeMap::new();
        for quantity in selection.quantities(problem) {
            let row = quantity.length().filter(|n| selection.rows.contains_key(n));
            let board = quantity.board().filter(|_| row.is_none());
            parts
                .entry((board.map(|board| (problem.squares(board), board)), row))
                .or_default()
                .push(quantity);
        }
        if parts.len() < 2 {
            return None;
        }
        start.request.selection = Selection::default();
        let mut refused = Vec::new();
        for (looked_at, part) in parts.values().enumerate() {
            if refused.len() == MOST_REFUSALS {
                refused.push(format!(
                    "{} more rows or boards were not looked at",
                    parts.len() - looked_at
                ));
                break;
            }
            match self.planning(start.ledger.known(), &[], |planner| planner.jobs(part)) {
                Ok(_) => part
                    .iter()
                    .for_each(|&quantity| start.request.selection.add(problem, quantity)),
                Err(reason) => refused.push(reason.to_string()),
            }
        }
        (!refused.is_empty()).then(|| Ok((self.plan(start, None)?, refused)))
    }
}
