//! The cheapest jobs that give the wanted quantities.
//!
//! A cell can come from its own search, from its whole row, or from a sweep of its board. Sweeps pay on
//! the smallest boards first, so the planner tries sweeping none, the smallest, the two smallest, and so
//! on. For the cells that are left, each row takes the cheaper of the other two ways. This file has the
//! planner's prices and its searches; `sweeps` and `strips` have the other candidates, and `contest` picks one.

use std::collections::{BTreeMap, BTreeSet};

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use super::Engine;
use crate::board::Board;
use crate::engine::{Engines, Means, Price};
use crate::error::{Error, Result};
use crate::table::{Job, Knowledge, Method, Order, Quantity, Question, Route};
use crate::words::{YEAR, describe_seconds};

/// What any job costs besides its counting: splitting it, and saving its answer.
const OVERHEAD_SECONDS: f64 = 2e-3;
/// A guess counts as this many times as long, so that it must beat a firm price clearly.
const DOUBT: f64 = 2.0;
/// No job may take one core longer.
const CEILING_SECONDS: f64 = 100.0 * YEAR;
/// With more lengths than this, a board is swept before its searches are priced; and they are not
/// priced at all if the sweep takes less than so many seconds.
const MANY_LENGTHS: usize = 32;
const QUICK_SECONDS: f64 = 2.0;
/// A move is listed at both its ends, in a board's graph and in its component's, in lists that grow.
const BYTES_PER_MOVE: u64 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PricedJob {
    pub job: Job,
    pub price: Price,
    /// The part of the price that journals hold already.
    #[serde(skip)]
    pub saved_seconds: f64,
}

impl PricedJob {
    /// The processor time that is left.
    pub fn expected_seconds(&self) -> f64 {
        (self.price.cost.seconds - self.saved_seconds).max(self.price.cost.seconds / 1000.0)
    }

    /// The same, as the planner weighs it.
    pub fn seconds(&self) -> f64 {
        let doubt = if self.price.is_guess { DOUBT } else { 1.0 };
        doubt * self.expected_seconds()
    }
}

pub(crate) fn total_seconds(jobs: &[PricedJob]) -> f64 {
    jobs.iter()
        .map(|priced| priced.seconds() + OVERHEAD_SECONDS)
        .sum()
}

/// The cheaper of two ways. If neither will do, the error gives both reasons.
pub(super) fn cheaper(a: Result<Vec<PricedJob>>, b: Result<Vec<PricedJob>>) -> Result<Vec<PricedJob>> {
    match (a, b) {
        (Ok(a), Ok(b)) => Ok(if total_seconds(&b) < total_seconds(&a) {
            b
        } else {
            a
        }),
        (Ok(jobs), Err(_)) | (Err(_), Ok(jobs)) => Ok(jobs),
        (Err(a), Err(b)) if a.to_string().contains(&b.to_string()) => Err(a),
        (Err(a), Err(b)) => Err(Error::limit(format!("{a}; {b}"))),
    }
}

/// What a second count must keep clear of.
#[derive(Clone, Copy)]
pub(crate) enum Barred {
    Route(Route),
    /// The route's method, in either order and on any board.
    Method(Route),
}

/// A board, and the lengths that are wanted on it.
pub(super) type Lengths = (Board, BTreeSet<u64>);

#[derive(Clone, Copy)]
pub(crate) struct Planner<'a> {
    pub engines: &'a Engines,
    /// What needs no counting.
    pub known: &'a Knowledge,
    pub engine: Engine,
    /// What the jobs may use.
    pub memory: u64,
    /// What their trials may use: the same, unless the plan is only to see what more memory would gain.
    pub trial_memory: u64,
    /// Jobs that have saved units, with the predicted seconds of those.
    pub begun: &'a [(Job, f64)],
    /// A job that would take one core longer than this many seconds is refused.
    pub ceiling: f64,
    pub barred: Option<Barred>,
    /// Told of each question before its candidates are looked at.
    pub report: &'a (dyn Fn(Question) + Sync),
}

impl<'a> Planner<'a> {
    pub fn new(engines: &'a Engines, known: &'a Knowledge, memory: u64) -> Self {
        Self {
            engines,
            known,
            engine: Engine::Auto,
            memory,
            trial_memory: memory,
            begun: &[],
            ceiling: CEILING_SECONDS,
            barred: None,
            report: &|_| {},
        }
    }

    /// The jobs, the cheapest first.
    pub fn jobs(&self, wanted: &[Quantity]) -> Result<Vec<PricedJob>> {
        let problem = self.engines.problem();
        problem.check()?;
        wanted.iter().try_for_each(|quantity| quantity.check(problem))?;

        let is_row = |quantity: &&Quantity| quantity.board().is_none();
        let whole_rows: BTreeSet<u64> = wanted
            .iter()
            .filter(is_row)
            .filter_map(|quantity| quantity.length())
            .collect();
        let is_in_whole_row = |quantity: &Quantity| {
            quantity.board().is_some() && quantity.length().is_some_and(|n| whole_rows.contains(&n))
        };
        let mut open: Vec<Quantity> = wanted
            .iter()
            .copied()
            .filter(|quantity| !is_in_whole_row(quantity))
            .collect();
        let mut jobs = self.take_strips(&mut open)?;
        open.retain(|&quantity| !self.known.has(quantity));

        for board in open
            .iter()
            .filter_map(|quantity| quantity.board())
            .collect::<BTreeSet<_>>()
        {
            self.check_room_for_graph(board)?;
        }

        let mut rows = BTreeSet::new();
        let mut totals = BTreeSet::new();
        let mut cells: BTreeMap<(u128, Board), BTreeSet<u64>> = BTreeMap::new();
        for quantity in open {
            match quantity {
                Quantity::Plane { n } | Quantity::Boxed { n, .. } => rows.extend([n]),
                Quantity::Cell { n, board }
                    if board.squares() > Board::MAX_LISTED
                        && problem.has_plane()
                        && self.engine.searches()
                        && u128::from(n) < board.squares() =>
                {
                    rows.extend([n])
                }
                Quantity::Cell { n, board } => cells
                    .entry((problem.squares(board), board))
                    .or_default()
                    .extend([n]),
                Quantity::Total { board } => totals.extend([board]),
                Quantity::TotalUpTo { .. } => {}
                Quantity::Pass { board, prime, y } => {
                    jobs.push(self.pass(Question::Pass { board, prime, y }, Order::First)?)
                }
            }
        }
        for &n in rows.iter().rev() {
            jobs.push(self.search(Question::Row { n })?);
        }
        let outside_rows = |((_, board), lengths): ((u128, Board), BTreeSet<u64>)| (board, &lengths - &rows);
        let boards: Vec<Lengths> = cells
            .into_iter()
            .map(outside_rows)
            .filter(|(_, lengths)| !lengths.is_empty())
            .collect();
        jobs.extend(self.cover(&boards)?);
        for board in totals {
            jobs.extend(self.total(board, &jobs)?);
        }
        jobs.sort_by(|a, b| a.seconds().total_cmp(&b.seconds()).then(a.job.cmp(&b.job)));
        jobs.dedup_by_key(|priced| priced.job);
        Ok(jobs)
    }

    /// Pricing a job lists its board's moves, and a slider's may not fit.
    fn check_room_for_graph(&self, board: Board) -> Result<()> {
        let bytes = BYTES_PER_MOVE * self.engines.problem().most_moves(board) as u64;
        if bytes > self.memory {
            return Err(Error::limit(format!(
                "the moves on {board} need about {} of memory, and the limit is {}",
                ByteSize(bytes),
                ByteSize(self.memory)
            )));
        }
        Ok(())
    }

    /// The job that answers a question by a method, if the method is allowed.
    pub(super) fn job(&self, question: Question, method: Method) -> Option<Job> {
        let job = Some(Job::new(question, method)).filter(|_| self.engine.allows(method))?;
        match self.barred {
            Some(Barred::Method(route)) if route.method == job.route().method => None,
            Some(Barred::Route(route)) if route == job.route() => {
                // Enumeration's second order is new only for one-way moves or cycles.
                let problem = self.engines.problem();
                let has_second = method != Method::Prefix
                    || !route.is_endless && (problem.closed || !problem.is_reversible());
                has_second.then_some(Job {
                    order: Order::Second,
                    ..job
                })
            }
            _ => Some(job),
        }
    }

    pub fn with_saved_work(&self, priced: PricedJob) -> PricedJob {
        let saved = self.begun.iter().filter(|(begun, _)| *begun == priced.job);
        PricedJob {
            saved_seconds: saved.map(|(_, seconds)| seconds).sum(),
            ..priced
        }
    }

    /// A job with its price, whatever that is.
    pub(super) fn quote(&self, job: Job, trial_seconds: f64) -> Result<PricedJob> {
        let price = self.engines.price(
            job,
            Means {
                memory: self.memory,
                trial_seconds,
                trial_memory: self.trial_memory,
            },
        );
        let price = price.map_err(|reason| Error::limit(format!("{job} is not possible: {reason}")))?;
        Ok(self.with_saved_work(PricedJob {
            job,
            price,
            saved_seconds: 0.0,
        }))
    }

    /// An error if the job is past the limit on time or memory.
    pub(super) fn accept(&self, priced: PricedJob) -> Result<PricedJob> {
        let job = priced.job;
        if priced.seconds() > self.ceiling {
            return Err(Error::limit(format!(
                "{job} would take one core about {}",
                describe_seconds(priced.seconds())
            )));
        }
        if priced.price.cost.bytes > self.memory as f64 {
            return Err(Error::limit(format!(
                "{job} needs about {} of memory, and the limit is {}",
                ByteSize(priced.price.cost.bytes as u64),
                ByteSize(self.memory)
            )));
        }
        Ok(priced)
    }

    /// A job that has a model, with its price, if it can be done at all.
    pub(super) fn price(&self, job: Job) -> Result<PricedJob> {
        self.accept(self.quote(job, 0.0)?)
    }

    /// The cheapest allowed search for a row or a cell.
    pub fn search(&self, question: Question) -> Result<PricedJob> {
        // The first method goes furthest, so its reason is the one to give if both fail.
        let methods = if self.engines.problem().closed {
            [Method::Prefix, Method::Doubling]
        } else {
            [Method::Doubling, Method::Prefix]
        };
        let options = methods
            .into_iter()
            .filter_map(|method| self.job(question, method))
            .map(|job| self.price(job));
        let seconds = |option: &Result<PricedJob>| option.as_ref().map_or(f64::INFINITY, PricedJob::seconds);
        options.min_by(|a, b| seconds(a).total_cmp(&seconds(b))).unwrap_or_else(|| {
            Err(Error::limit(format!(
                "{question} is not possible: the engine counts on one finite board, and has no endless board"
            )))
        })
    }

    /// Jobs for the wanted lengths of each board, the smallest board first.
    fn cover(&self, boards: &[Lengths]) -> Result<Vec<PricedJob>> {
        if !self.engine.sweeps() {
            return self.searches(boards);
        }
        if !self.engine.searches() {
            return boards
                .iter()
                .map(|(board, lengths)| self.column(*board, lengths, f64::INFINITY))
                .collect();
        }
        if let [(board, lengths)] = boards
            && lengths.len() > MANY_LENGTHS
        {
            return self.sweep_or_searches(self.column(*board, lengths, f64::INFINITY), boards);
        }
        let mut best = self.searches(boards);
        let mut sweeps = Vec::new();
        for (swept, (board, lengths)) in boards.iter().enumerate() {
            let spare = best
                .as_ref()
                .map_or(f64::INFINITY, |best| total_seconds(best) - total_seconds(&sweeps));
            match self.column(*board, lengths, spare) {
                Ok(sweep) => sweeps.push(sweep),
                Err(reason) => return cheaper(Err(reason), best),
            }
            let rest = self
                .searches(&boards[swept + 1..])
                .map(|rest| [&sweeps[..], &rest].concat());
            best = if best.is_ok() { cheaper(best, rest) } else { rest };
        }
        best
    }

    fn sweep_or_searches(&self, sweep: Result<PricedJob>, boards: &[Lengths]) -> Result<Vec<PricedJob>> {
        match sweep {
            Ok(sweep) if sweep.seconds() < QUICK_SECONDS => Ok(vec![sweep]),
            sweep => cheaper(sweep.map(|sweep| vec![sweep]), self.searches(boards)),
        }
    }

    /// A total by a sweep, or as the sum of its cells, some of which `planned` jobs may give.
    fn total(&self, board: Board, planned: &[PricedJob]) -> Result<Vec<PricedJob>> {
        let is_open = |&n: &u64| {
            let cell = Quantity::Cell { n, board };
            self.known.found(cell).is_none()
                && !planned.iter().any(|priced| priced.job.question.settles(cell))
        };
        let most = crate::graph::NamedGraph::MAX_VERTICES as u64 + 1;
        let lengths: BTreeSet<u64> = self
            .known
            .possible_lengths(board)
            .of_total()
            .take_while(|&n| n <= most)
            .filter(is_open)
            .collect();
        match (
            self.engine.sweeps(),
            self.engine.searches() && board.squares() <= Board::MAX_LISTED,
        ) {
            _ if lengths.is_empty() => Ok(Vec::new()),
            (false, _) => self.searches(&[(board, lengths)]),
            (true, false) => Ok(vec![self.sweep_total(board, f64::INFINITY)?]),
            (true, true) => {
                self.sweep_or_searches(self.sweep_total(board, f64::INFINITY), &[(board, lengths)])
            }
        }
    }

    /// For each length, its row or its cells.
    fn searches(&self, boards: &[Lengths]) -> Result<Vec<PricedJob>> {
        let lengths: BTreeSet<u64> = boards.iter().flat_map(|(_, lengths)| lengths).copied().collect();
        let mut jobs = Vec::new();
        // The longest walks come first: if anything is impossible, they are.
        for &n in lengths.iter().rev() {
            let row = self.search(Question::Row { n }).map(|row| vec![row]);
            let row_seconds = row.as_deref().map_or(f64::INFINITY, total_seconds);
            let mut cells = Ok(Vec::new());
            for (board, _) in boards.iter().rev().filter(|(_, lengths)| lengths.contains(&n)) {
                let Ok(so_far) = &mut cells else { break };
                if total_seconds(so_far) > row_seconds {
                    break;
                }
                match self.search(Question::Cell { n, board: *board }) {
                    Ok(cell) => so_far.push(cell),
                    Err(reason) => cells = Err(reason),
                }
            }
            jobs.extend(match (cells, row) {
                (Err(reason), Err(_)) => return Err(reason),
                (cells, row) => cheaper(cells, row)?,
            });
        }
        Ok(jobs)
    }
}
