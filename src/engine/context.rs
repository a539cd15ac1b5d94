//! What the engines know of one problem, for as long as a request lasts. This is where a board becomes an
//! instance, which is all that they see, but for rows on the endless board and the transfer along a strip.

use std::cell::LazyCell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::transfer::Listings;
use super::{
    Cache, Control, Devices, GpuShare, Job, Look, Method, Prepared, Quote, Split, SplitTerms, Thresholds,
    Unsupported,
};
use crate::board::{Board, Problem};
use crate::graph::Network;
use crate::table::{Knowledge, Question};

#[derive(Default)]
pub(crate) struct Context {
    problem: Problem,
    pub(super) thresholds: Thresholds,
    pub devices: Devices,
    stop: Arc<AtomicBool>,
    /// A board that has to be cut down comes with the squares of its longest walks.
    boards: Cache<(Board, Option<u64>), Result<Arc<Prepared>, Unsupported>>,
    networks: Cache<Board, Result<Network, Unsupported>>,
    pub(super) listings: Arc<Listings>,
    /// By job, memory and look.
    quotes: Cache<(Job, u64, Look), Result<Quote, Unsupported>>,
    /// How many times too low an engine's prices on a board have turned out to be.
    corrections: Cache<(Method, Option<Board>), f64>,
}

impl Context {
    /// Trials give up once `stop` is set.
    pub fn new(problem: &Problem, stop: Arc<AtomicBool>) -> Self {
        Self {
            problem: problem.clone(),
            stop,
            ..Self::default()
        }
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    pub(super) fn control(&self) -> Control<'_> {
        Control::new(&self.stop)
    }

    pub(super) fn prepared(&self, question: Question) -> Result<Arc<Prepared>, Unsupported> {
        let board = question.board().ok_or_else(Unsupported::question)?;
        let longest = match question {
            Question::Cell { n, .. } | Question::Column { last: n, .. }
                if !self.problem.is_listable(board) =>
            {
                Some(n)
            }
            _ => None,
        };
        self.boards.get_or_find((board, longest), || {
            let instance = longest.map_or_else(
                || self.problem.instance(board),
                |n| self.problem.instance_up_to(board, n),
            )?;
            Ok(Arc::new(Prepared::new(instance, self.thresholds)))
        })
    }

    pub(super) fn network(&self, question: Question) -> Result<Network, Unsupported> {
        let board = question.board().ok_or_else(Unsupported::question)?;
        self.networks
            .get_or_find(board, || Ok(self.problem.network(board)?))
    }

    pub fn quote(&self, job: Job, memory: u64, look: Look) -> Result<Quote, Unsupported> {
        let advantage = LazyCell::new(|| job.method.engine().gpu_advantage(self, job));
        if self.devices.is_gpu_required() && advantage.is_none() {
            return Err(Unsupported::new(
                "a GPU counts only by doubling, on up to 256 squares, walks of up to 63; leave out `device`",
            ));
        }
        let find = || job.method.engine().quote(self, job, memory, look);
        let mut quote = self.quotes.get_or_find((job, memory, look), find)?;
        quote.price.cost.seconds *= self.correction(job);
        quote.gpu_speedup = self
            .devices
            .share(quote.price.cost.seconds, || *advantage)
            .map(|gpu| gpu.speedup);
        Ok(quote)
    }

    /// The GPU, if one is open and is to count a job that would take one core so long.
    pub fn gpu_for(&self, job: Job, seconds: f64) -> Option<GpuShare<'_>> {
        self.devices
            .share(seconds, || job.method.engine().gpu_advantage(self, job))
    }

    pub fn split(&self, job: Job, terms: SplitTerms<'_>) -> Result<Box<dyn Split>, Unsupported> {
        job.method.engine().split(self, job, terms)
    }

    /// The units of a job that has no saved work, and knows no other count.
    pub fn split_afresh(&self, job: Job, memory: u64) -> Result<Box<dyn Split>, Unsupported> {
        let known = &Knowledge::new(&self.problem);
        self.split(
            job,
            SplitTerms {
                memory,
                saved: None,
                known,
            },
        )
    }

    /// What a job's price is multiplied by, since one like it overran.
    pub fn correction(&self, job: Job) -> f64 {
        self.corrections
            .get(&(job.method, job.question.board()))
            .unwrap_or(1.0)
    }

    /// Raises the prices of a job, and of its engine's others on the same board.
    pub fn correct(&self, job: Job, factor: f64) {
        self.corrections
            .insert((job.method, job.question.board()), factor * self.correction(job));
    }
}
