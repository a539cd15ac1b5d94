//! The cheapest jobs that give the wanted quantities.
//!
//! A cell can come from its own job, from its whole row, or from a sweep of its board. Sweeps pay on
//! the smallest boards first, so the planner tries sweeping none, the smallest, the two smallest,
//! and so on. For the cells that are left, each row takes the cheaper of the other two ways.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use super::Engine;
use super::clock::{YEAR, describe_seconds};
use crate::board::{Board, Graph};
use crate::engine::{self, Cost, Outline};
use crate::error::{Error, Result};
use crate::table::{Job, Knowledge, Method, Order, Quantity, Question, antidiagonal_index, longest_walk};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Planned {
    pub job: Job,
    pub cost: Cost,
    /// Roughly how many units it has, and whether each takes all the threads.
    #[serde(default)]
    pub units: usize,
    #[serde(default)]
    pub parallel: bool,
}

/// What any job costs besides its counting: splitting it, and saving its answer.
const OVERHEAD_SECONDS: f64 = 2e-3;
/// No job may take one core longer.
pub(super) const CEILING_SECONDS: f64 = 100.0 * YEAR;

pub(crate) fn total_seconds(jobs: &[Planned]) -> f64 {
    jobs.iter().map(|planned| planned.cost.seconds + OVERHEAD_SECONDS).sum()
}

pub(super) fn require_memory(job: Job, bytes: f64, memory: u64) -> Result<()> {
    if bytes <= memory as f64 {
        return Ok(());
    }
    let (needed, limit) = (ByteSize(bytes as u64), ByteSize(memory));
    Err(Error::input(format!("{job} needs about {needed} of memory, and the limit is {limit}")))
}

/// The cheaper of two plans. If neither will do, the error gives both reasons.
pub(super) fn cheaper(a: Result<Vec<Planned>>, b: Result<Vec<Planned>>) -> Result<Vec<Planned>> {
    match (a, b) {
        (Ok(a), Ok(b)) => Ok(if total_seconds(&b) < total_seconds(&a) { b } else { a }),
        (Ok(plan), Err(_)) | (Err(_), Ok(plan)) => Ok(plan),
        (Err(a), Err(b)) if a.to_string().contains(&b.to_string()) => Err(a),
        (Err(a), Err(b)) => Err(Error::input(format!("{a}; {b}"))),
    }
}

pub(crate) struct Planner<'a> {
    pub(super) known: &'a Knowledge,
    pub(super) engine: Engine,
    pub(super) memory: u64,
    /// Jobs that have saved units, with the predicted seconds of those.
    pub(super) begun: Vec<(Job, f64)>,
    /// A job that would take one core longer than this many seconds is refused.
    pub ceiling: f64,
    chosen: HashMap<Question, Result<Planned>>,
}

impl<'a> Planner<'a> {
    pub fn new(known: &'a Knowledge, engine: Engine, memory: u64) -> Self {
        Self { known, engine, memory, begun: Vec::new(), ceiling: CEILING_SECONDS, chosen: HashMap::new() }
    }

    /// The same planner, had it other results.
    pub(super) fn knowing<'b>(&self, known: &'b Knowledge) -> Planner<'b> {
        Planner {
            ceiling: self.ceiling,
            begun: self.begun.clone(),
            ..Planner::new(known, self.engine, self.memory)
        }
    }

    /// The jobs, in the order in which they are to run: cheap ones first, but each after those that it
    /// builds on.
    pub fn plan(&mut self, wanted: &[Quantity]) -> Result<Vec<Planned>> {
        let problem = self.known.problem();
        problem.check()?;
        BTreeSet::from_iter(wanted.iter().filter_map(|quantity| quantity.board()))
            .into_iter()
            .try_for_each(|board| problem.check_on(board))?;
        let (mut rows, mut totals, mut passes) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        let mut cells: BTreeMap<(u128, Board), BTreeSet<u64>> = BTreeMap::new();
        let is_row =
            |quantity: &&Quantity| matches!(quantity, Quantity::Plane { .. } | Quantity::Boxed { .. });
        let whole: BTreeSet<u64> =
            wanted.iter().filter(is_row).filter_map(|quantity| quantity.length()).collect();
        for &quantity in wanted {
            match quantity {
                Quantity::Cell { n, .. } if whole.contains(&n) => {}
                _ if self.known.has(quantity) => {}
                Quantity::Plane { n } | Quantity::Boxed { n, .. } => rows.extend([n]),
                Quantity::Cell { n, board }
                    if board.squares() > Graph::MAX_BOARD && problem.has_plane() && !self.sweeps_only() =>
                {
                    rows.insert(n);
                }
                Quantity::Cell { n, board } => {
                    cells.entry((board.squares(), board)).or_default().insert(n);
                }
                Quantity::Total { board } => totals.extend([board]),
                Quantity::Pass { board, prime, y } => {
                    passes.extend(self.pass(Question::Pass { board, prime, y }, Order::First)?);
                }
            }
        }
        let mut jobs =
            rows.iter().rev().map(|&n| self.best(Question::Row { n })).collect::<Result<Vec<_>>>()?;
        cells.values_mut().for_each(|lengths| lengths.retain(|n| !rows.contains(n)));
        let boards: Vec<_> = cells
            .into_iter()
            .map(|((_, board), lengths)| (board, lengths))
            .filter(|(_, lengths)| !lengths.is_empty())
            .collect();
        jobs.extend(self.cover(&boards)?.into_iter().chain(passes));
        for board in totals {
            let counted = |n| {
                let cell = Quantity::Cell { n, board };
                self.known.found(cell).is_some()
                    || jobs.iter().any(|planned| planned.job.question.settles(cell))
            };
            if !(2..=longest_walk(problem, board)).all(counted) {
                jobs.extend(self.total(board)?);
            }
        }
        jobs.sort_by(|a, b| a.cost.seconds.total_cmp(&b.cost.seconds).then(a.job.cmp(&b.job)));
        jobs.dedup_by_key(|planned| planned.job);
        Ok(self.prerequisites_first(jobs))
    }

    /// The same order, but for moving forward the jobs that others build on.
    fn prerequisites_first(&self, mut jobs: Vec<Planned>) -> Vec<Planned> {
        let mut ordered = Vec::new();
        while !jobs.is_empty() {
            let next = jobs.remove(0);
            let mut basis = next.job.prerequisites(|board| self.known.problem().squares(board));
            basis.extend(next.job.is_shortened_by());
            ordered.extend(
                jobs.extract_if(.., |other| {
                    basis.iter().any(|&quantity| other.job.question.settles(quantity))
                }),
            );
            ordered.push(next);
        }
        ordered
    }

    /// Puts jobs in the order of the first terms that they add to the array's b-file, so that a run
    /// that is stopped leaves as many as it can.
    pub fn in_b_file_order(&self, mut jobs: Vec<Planned>, wanted: &[Quantity]) -> Vec<Planned> {
        let index = |&quantity: &Quantity| {
            let (n, k) = (quantity.length()?, self.known.piece().column_of(quantity.board()?)?);
            (!self.known.has(quantity)).then(|| (antidiagonal_index(n, k), quantity))
        };
        let open: BTreeSet<_> = wanted.iter().filter_map(index).collect();
        jobs.sort_by_cached_key(|planned| {
            open.iter().position(|&(_, cell)| planned.job.question.settles(cell)).unwrap_or(usize::MAX)
        });
        self.prerequisites_first(jobs)
    }

    pub(super) fn sweeps_only(&self) -> bool {
        matches!(self.engine, Engine::Frontier | Engine::Passes | Engine::Halves)
    }

    /// A job with its cost, if it can be done at all.
    pub fn price(&self, job: Job) -> Result<Planned> {
        let Outline { mut cost, units, parallel } = engine::outline(self.known, job, self.memory)
            .map_err(|reason| Error::input(format!("{job} is not possible: {reason}")))?;
        let saved: f64 = self
            .begun
            .iter()
            .filter(|(begun, _)| begun.shares_units_with(job))
            .map(|(_, seconds)| seconds)
            .sum();
        cost.seconds = (cost.seconds - saved).max(cost.seconds / 1000.0);
        if cost.seconds > self.ceiling {
            return Err(Error::input(format!(
                "{job} would take one core about {}",
                describe_seconds(cost.seconds)
            )));
        }
        require_memory(job, cost.bytes, self.memory)?;
        Ok(Planned { job, cost, units, parallel })
    }

    /// The cheapest allowed search for a row or a cell.
    pub fn best(&mut self, question: Question) -> Result<Planned> {
        if let Some(chosen) = self.chosen.get(&question) {
            return chosen.clone();
        }
        let methods: &[Method] = match self.engine {
            Engine::Auto => &[Method::Doubling, Method::Prefix],
            Engine::Prefix => &[Method::Prefix],
            Engine::Doubling => &[Method::Doubling],
            Engine::Frontier | Engine::Passes | Engine::Halves => &[Method::Frontier],
        };
        let mut options: Vec<_> =
            methods.iter().map(|&method| self.price(Job::new(question, method))).collect();
        let seconds =
            |option: &Result<Planned>| option.as_ref().map_or(f64::INFINITY, |planned| planned.cost.seconds);
        if self.known.problem().closed {
            options.reverse();
        }
        // The first method goes furthest, so its reason is the one to give if both fail.
        options.sort_by(|a, b| seconds(a).total_cmp(&seconds(b)));
        self.chosen.entry(question).or_insert(options.swap_remove(0)).clone()
    }

    /// Jobs for the wanted lengths of each board, the smallest board first.
    fn cover(&mut self, boards: &[(Board, BTreeSet<u64>)]) -> Result<Vec<Planned>> {
        if self.sweeps_only() {
            return boards
                .iter()
                .map(|(board, lengths)| self.sweep(*board, lengths, f64::INFINITY))
                .collect::<Result<Vec<_>>>()
                .map(|jobs| jobs.concat());
        }
        let (mut best, mut sweeps) = (self.rows_and_cells(boards), Vec::new());
        let sweepable = if self.engine == Engine::Auto { boards } else { &[] };
        for (swept, (board, lengths)) in sweepable.iter().enumerate() {
            let spare =
                best.as_ref().map_or(self.ceiling, |best| total_seconds(best) - total_seconds(&sweeps));
            let outlook = engine::sweep_outlook(self.known.problem(), *board);
            if !outlook.is_some_and(|(search, sweep)| search + sweep < spare) {
                break;
            }
            match self.sweep(*board, lengths, spare) {
                Ok(jobs) => sweeps.extend(jobs),
                Err(reason) => return cheaper(Err(reason), best),
            }
            let rest = self.rows_and_cells(&boards[swept + 1..]).map(|rest| [&sweeps[..], &rest].concat());
            best = if best.is_ok() { cheaper(best, rest) } else { rest };
        }
        best
    }

    pub(super) fn rows_and_cells(&mut self, boards: &[(Board, BTreeSet<u64>)]) -> Result<Vec<Planned>> {
        let lengths: BTreeSet<u64> = boards.iter().flat_map(|(_, lengths)| lengths).copied().collect();
        let mut jobs = Vec::new();
        // The longest walks come first: if anything is impossible, they are.
        for &n in lengths.iter().rev() {
            let row = self.best(Question::Row { n });
            let row_seconds = row.as_ref().map_or(f64::INFINITY, |row| total_seconds(&[*row]));
            let mut cells = Ok(Vec::new());
            for (board, _) in boards.iter().rev().filter(|(_, lengths)| lengths.contains(&n)) {
                if cells.as_ref().is_ok_and(|cells| total_seconds(cells) <= row_seconds) {
                    cells = cells.and_then(|cells| {
                        Ok([cells, vec![self.best(Question::Cell { n, board: *board })?]].concat())
                    });
                }
            }
            jobs.extend(match (cells, row) {
                (Err(reason), Err(_)) => return Err(reason),
                (cells, row) => cheaper(cells, row.map(|row| vec![row]))?,
            });
        }
        Ok(jobs)
    }
}
