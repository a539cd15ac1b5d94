//! From a job to its engine. This is where a board becomes an instance, which is all that the engines
//! see, but for rows on the endless board and the transfer along a strip.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::components::{SumOfComponents, components};
use super::transfer::Listings;
use super::{
    Cache, Control, Cost, Layout, Prepared, Price, Split, Strip, Thresholds, Unsupported, Walks, doubling,
    frontier, layered, prefix,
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

    /// A sweep's seconds with a plain order or cut, before the search for a good one, which takes time.
    pub fn outlook(&self, job: Job) -> Result<f64, Unsupported> {
        let prepared = self.prepared(job.question)?;
        match components(&prepared, job.question) {
            None => frontier::outlook(&prepared, job),
            Some(components) => components
                .iter()
                .map(|component| {
                    frontier::outlook(
                        &component.prepared,
                        Job {
                            question: component.question,
                            ..job
                        },
                    )
                })
                .sum(),
        }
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
        let prepared = self.prepared(job.question)?;
        let Some(components) = components(&prepared, job.question).filter(|_| job.method != Method::Passes)
        else {
            return on_graph(&prepared, job);
        };
        let mut sum = Price {
            cost: Cost::default(),
            units: 0,
            parallel: true,
            is_guess: false,
        };
        for component in components {
            let price = on_graph(
                &component.prepared,
                Job {
                    question: component.question,
                    ..job
                },
            )?;
            sum.cost.seconds += price.cost.seconds;
            sum.cost.bytes = sum.cost.bytes.max(price.cost.bytes);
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
