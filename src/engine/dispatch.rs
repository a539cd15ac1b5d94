//! From a job to its engine. This is where a board becomes an instance, which is all that the engines
//! see, but for rows on the endless board and the transfer along a strip.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::components::{Component, SumOfComponents, components};
use super::transfer::Listings;
use super::{
    Cache, Control, Layout, Outlook, Prepared, Price, SearchStage, Split, Strip, Thresholds, Unsupported,
    Walks, doubling, frontier, layered, prefix,
};
use crate::board::{Board, Problem};
use crate::table::{Job, Knowledge, Method, Quantity, Question};

/// What a job may use, and what finding its price may.
#[derive(Clone, Copy)]
pub(crate) struct Means {
    pub memory: u64,
    /// Processor time for a trial of the job itself, by the engines that have no model. It is counted
    /// as work done, and not read from a clock, so every machine finds the same price.
    pub trial_seconds: f64,
    /// Memory for that trial. It is less than the job's where the price is for a larger machine.
    pub trial_memory: u64,
}

/// The engines, for one problem.
pub(crate) struct Engines {
    problem: Problem,
    pub(super) thresholds: Thresholds,
    stop: Arc<AtomicBool>,
    boards: Cache<Board, Result<Arc<Prepared>, Unsupported>>,
    listings: Arc<Listings>,
    /// By job and memory, for the engines that have a model.
    prices: Cache<(Job, u64), Result<Price, Unsupported>>,
}

impl Engines {
    /// Trials give up once `stop` is set.
    pub fn new(problem: &Problem, stop: Arc<AtomicBool>) -> Self {
        Self {
            problem: problem.clone(),
            thresholds: Thresholds::default(),
            stop,
            boards: Cache::default(),
            listings: Arc::default(),
            prices: Cache::default(),
        }
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    fn prepared(&self, question: Question) -> Result<Arc<Prepared>, Unsupported> {
        let board = question
            .board()
            .ok_or_else(|| Unsupported::new("it counts on one finite board, and has no endless board"))?;
        self.boards.get_or_find(board, || {
            let instance = self
                .problem
                .instance(board)
                .map_err(|cause| Unsupported(cause.to_string()))?;
            Ok(Arc::new(Prepared::new(instance, self.thresholds)))
        })
    }

    fn walks(&self, question: Question) -> Result<Walks, Unsupported> {
        match question {
            Question::Row { .. } if !self.problem.has_plane() => {
                let cause = if self.problem.piece.slides() {
                    "slides, so it has"
                } else {
                    "has"
                };
                Err(Unsupported(format!(
                    "the {} {cause} no endless board",
                    self.problem
                )))
            }
            Question::Row { n } => Walks::on_endless_board(&self.problem.piece, n),
            Question::Cell { n, board } => Ok(Walks::on(self.prepared(question)?, board, n)),
            _ => Err(Unsupported::new("it counts one length at a time")),
        }
    }

    /// What a frontier sweep would take with the order that a stage of the search finds.
    pub fn outlook(&self, job: Job, stage: SearchStage) -> Result<Outlook, Unsupported> {
        let mut sum = Outlook::default();
        for (prepared, job) in self.parts(job)? {
            let outlook = frontier::outlook(&prepared, job, stage)?;
            sum.cost = sum.cost.then(outlook.cost);
            sum.search_seconds += outlook.search_seconds;
        }
        Ok(sum)
    }

    /// A sweep as the jobs on its components. Passes take the graph whole.
    fn parts(&self, job: Job) -> Result<Vec<(Arc<Prepared>, Job)>, Unsupported> {
        let prepared = self.prepared(job.question)?;
        let Some(components) = components(&prepared, job.question).filter(|_| job.method != Method::Passes)
        else {
            return Ok(vec![(prepared, job)]);
        };
        let part = |Component {
                        prepared, question, ..
                    }| (prepared, Job { question, ..job });
        Ok(components.into_iter().map(part).collect())
    }

    /// What a job will take.
    pub fn price(&self, job: Job, means: Means) -> Result<Price, Unsupported> {
        if job.method.is_priced_by_trial() {
            return self.find_price(job, means);
        }
        self.prices
            .get_or_find((job, means.memory), || self.find_price(job, means))
    }

    fn find_price(&self, job: Job, means: Means) -> Result<Price, Unsupported> {
        let control = Control::new(&self.stop);
        let on_graph = |prepared: &Prepared, job: Job| match job.method {
            Method::Sparse | Method::Memo => layered::price(prepared, job, means, &control),
            _ => Ok(Price::of(&*frontier::split(
                prepared,
                job,
                means.memory,
                None,
                None,
            )?)),
        };
        match job.method {
            Method::Prefix => return Ok(prefix::price(&self.walks(job.question)?)),
            Method::Doubling => {
                return doubling::price(&self.walks(job.question)?, self.thresholds.doubling, means.memory);
            }
            Method::Transfer => {
                return Strip::new(&self.problem, job)?.price(&self.listings, means, &control);
            }
            _ => {}
        }
        let mut sum = Price {
            parallel: true,
            ..Price::default()
        };
        for (prepared, job) in self.parts(job)? {
            let price = on_graph(&prepared, job)?;
            sum.cost = sum.cost.then(price.cost);
            sum.parallel &= price.parallel;
            sum.units += price.units;
            sum.is_guess |= price.is_guess;
        }
        Ok(sum)
    }

    /// The units of a job: those of a `saved` layout, or new ones. What is `known` may let it leave some
    /// out, and `memory` may change how they are counted, but neither changes what saved ones stand for.
    pub fn split(
        &self,
        job: Job,
        memory: u64,
        saved: Option<&Layout>,
        known: &Knowledge,
    ) -> Result<Box<dyn Split>, Unsupported> {
        let walks = || self.walks(job.question);
        match job.method {
            Method::Prefix => return prefix::split(walks()?, job.order, saved),
            Method::Doubling => {
                return doubling::split(walks()?, self.thresholds.doubling, job.order, memory, saved);
            }
            Method::Transfer => return Ok(Strip::new(&self.problem, job)?.split(Arc::clone(&self.listings))),
            _ => {}
        }
        let prepared = self.prepared(job.question)?;
        let total = job
            .question
            .board()
            .and_then(|board| known.found(Quantity::Total { board }));
        let on_graph = |prepared: &Arc<Prepared>, job: Job, saved: Option<&Layout>| match job.method {
            Method::Sparse | Method::Memo => layered::split(Arc::clone(prepared), job, memory),
            _ => frontier::split(prepared, job, memory, saved, total.as_ref()),
        };
        let may_simplify =
            job.method != Method::Passes && matches!(saved, None | Some(Layout::Components(_)));
        let Some(components) = components(&prepared, job.question).filter(|_| may_simplify) else {
            return on_graph(&prepared, job, saved);
        };
        let layouts: Vec<Option<&Layout>> = match saved {
            Some(Layout::Components(layouts)) if layouts.len() == components.len() => {
                layouts.iter().map(Some).collect()
            }
            Some(_) => return Err(Layout::unusable()),
            None => vec![None; components.len()],
        };
        let mut splits = Vec::new();
        for (component, saved) in components.iter().zip(layouts) {
            splits.push((
                on_graph(
                    &component.prepared,
                    Job {
                        question: component.question,
                        ..job
                    },
                    saved,
                )?,
                component.copies,
            ));
        }
        Ok(Box::new(SumOfComponents::new(&prepared, job.question, splits)))
    }
}
