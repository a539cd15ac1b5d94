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
use crate::engine::{self, Cost, Job, Method, Route};
use crate::error::{Error, Result};
use crate::table::{Answer, Knowledge, Quantity, Question, longest_walk};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Planned {
    pub job: Job,
    pub cost: Cost,
}

/// What any job costs besides its counting: splitting it, and saving its answer.
const OVERHEAD_SECONDS: f64 = 2e-3;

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
fn cheaper(a: Result<Vec<Planned>>, b: Result<Vec<Planned>>) -> Result<Vec<Planned>> {
    match (a, b) {
        (Ok(a), Ok(b)) => Ok(if total_seconds(&b) < total_seconds(&a) { b } else { a }),
        (Ok(plan), Err(_)) | (Err(_), Ok(plan)) => Ok(plan),
        (Err(a), Err(b)) if a.to_string().contains(&b.to_string()) => Err(a),
        (Err(a), Err(b)) => Err(Error::input(format!("{a}; {b}"))),
    }
}

pub(crate) struct Planner<'a> {
    known: &'a Knowledge,
    engine: Engine,
    memory: u64,
    /// Whether a total may be counted first to shorten a column's passes. Shards cannot wait for it.
    pub staged: bool,
    /// A job that would take one core longer than this many seconds is refused.
    pub ceiling: f64,
    chosen: HashMap<Question, Result<Planned>>,
}

impl<'a> Planner<'a> {
    pub fn new(known: &'a Knowledge, engine: Engine, memory: u64) -> Self {
        Self { known, engine, memory, staged: true, ceiling: 100.0 * YEAR, chosen: HashMap::new() }
    }

    /// The jobs, in the order in which they are to run: cheap ones first, but passes last because
    /// they build on the others.
    pub fn plan(&mut self, wanted: &[Quantity]) -> Result<Vec<Planned>> {
        let piece = self.known.piece();
        let (mut rows, mut totals) = (BTreeSet::new(), BTreeSet::new());
        let mut cells: BTreeMap<(u128, Board), BTreeSet<u64>> = BTreeMap::new();
        let is_row =
            |quantity: &&Quantity| matches!(quantity, Quantity::Plane { .. } | Quantity::Boxed { .. });
        let whole: BTreeSet<u64> =
            wanted.iter().filter(is_row).filter_map(|quantity| quantity.length()).collect();
        for &quantity in wanted {
            match quantity {
                Quantity::Cell { n, .. } if whole.contains(&n) => {}
                _ if self.known.get(quantity).is_some() => {}
                Quantity::Plane { n } | Quantity::Boxed { n, .. } => rows.extend([n]),
                Quantity::Cell { n, board }
                    if board.squares() > Graph::MAX_BOARD && !piece.slides() && !self.sweeps_only() =>
                {
                    rows.insert(n);
                }
                Quantity::Cell { n, board } => {
                    cells.entry((board.squares(), board)).or_default().insert(n);
                }
                Quantity::Total { board } => totals.extend([board]),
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
        jobs.extend(self.cover(&boards)?);
        for board in totals {
            let counted = |n| {
                let cell = Quantity::Cell { n, board };
                self.known.found(cell).is_some()
                    || jobs.iter().any(|planned| planned.job.question.settles(cell))
            };
            if !(2..=longest_walk(piece, board)).all(counted) {
                jobs.extend(self.total(board)?);
            }
        }
        let stage = |planned: &Planned| {
            planned.job.method == Method::Passes && matches!(planned.job.question, Question::Column { .. })
        };
        jobs.sort_by(|a, b| {
            stage(a).cmp(&stage(b)).then(a.cost.seconds.total_cmp(&b.cost.seconds)).then(a.job.cmp(&b.job))
        });
        jobs.dedup_by_key(|planned| planned.job);
        Ok(jobs)
    }

    fn sweeps_only(&self) -> bool {
        matches!(self.engine, Engine::Frontier | Engine::Passes)
    }

    /// A job with its cost, if it can be done at all.
    pub fn price(&self, job: Job) -> Result<Planned> {
        let cost = engine::estimate(self.known, job)
            .map_err(|reason| Error::input(format!("{job} is not possible: {reason}")))?;
        if cost.seconds > self.ceiling {
            return Err(Error::input(format!(
                "{job} would take one core about {}",
                describe_seconds(cost.seconds)
            )));
        }
        require_memory(job, cost.bytes, self.memory)?;
        Ok(Planned { job, cost })
    }

    /// The cheapest allowed job for a question.
    pub fn best(&mut self, question: Question) -> Result<Planned> {
        if let Some(chosen) = self.chosen.get(&question) {
            return chosen.clone();
        }
        let sweep =
            self.sweeps_only() || matches!(question, Question::Column { .. } | Question::Total { .. });
        let methods =
            if sweep { [Method::Passes, Method::Frontier] } else { [Method::Doubling, Method::Prefix] };
        let mut options: Vec<_> = methods
            .into_iter()
            .filter(|&method| self.engine.allows(method))
            .map(|method| self.price(Job { question, method, route: Route::First }))
            .collect();
        let seconds =
            |option: &Result<Planned>| option.as_ref().map_or(f64::INFINITY, |planned| planned.cost.seconds);
        // The first method goes furthest, so its reason is the one to give if both fail.
        options.sort_by(|a, b| seconds(a).total_cmp(&seconds(b)));
        self.chosen.entry(question).or_insert(options.swap_remove(0)).clone()
    }

    /// Jobs for the wanted lengths of each board, the smallest board first.
    fn cover(&mut self, boards: &[(Board, BTreeSet<u64>)]) -> Result<Vec<Planned>> {
        if self.sweeps_only() {
            return boards
                .iter()
                .map(|(board, lengths)| self.sweep(*board, lengths))
                .collect::<Result<Vec<_>>>()
                .map(|jobs| jobs.concat());
        }
        let (mut best, mut sweeps) = (self.rows_and_cells(boards), Vec::new());
        let sweepable = if self.engine == Engine::Auto { boards } else { &[] };
        for (swept, (board, lengths)) in sweepable.iter().enumerate() {
            let spare =
                best.as_ref().map_or(self.ceiling, |best| total_seconds(best) - total_seconds(&sweeps));
            let outlook = engine::sweep_outlook(self.known.piece(), *board);
            if !outlook.is_some_and(|(search, sweep)| search + sweep < spare) {
                break;
            }
            match self.sweep(*board, lengths) {
                Ok(jobs) => sweeps.extend(jobs),
                Err(reason) => return cheaper(Err(reason), best),
            }
            let rest = self.rows_and_cells(&boards[swept + 1..]).map(|rest| [&sweeps[..], &rest].concat());
            best = if best.is_ok() { cheaper(best, rest) } else { rest };
        }
        best
    }

    fn rows_and_cells(&mut self, boards: &[(Board, BTreeSet<u64>)]) -> Result<Vec<Planned>> {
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

    /// One exact sweep, or passes with the jobs that shorten them.
    fn sweep(&mut self, board: Board, lengths: &BTreeSet<u64>) -> Result<Vec<Planned>> {
        let (first, last) = (*lengths.first().unwrap_or(&1), *lengths.last().unwrap_or(&1));
        let column = |method, first| Job {
            question: Question::Column { board, first, last },
            method,
            route: Route::First,
        };
        let exact = self.price(column(Method::Frontier, 1)).map(|planned| vec![planned]);
        let passes = if u128::from(first) == board.squares() {
            self.price(column(Method::Passes, first)).map(|planned| vec![planned])
        } else {
            self.passes(board, last)
        };
        match (self.engine, exact, passes) {
            (Engine::Passes, _, passes) | (_, Err(_), passes) => passes,
            (_, exact, passes) => cheaper(exact, passes),
        }
    }

    fn passes(&mut self, board: Board, last: u64) -> Result<Vec<Planned>> {
        let job = |question| Job { question, method: Method::Passes, route: Route::First };
        // The total takes one point, which is what each length that is known saves.
        let total = self.price(job(Question::Total { board })).or_else(|reason| {
            // The column has the same reason, under the name that was asked for.
            self.price(job(Question::Column { board, first: 1, last })).and(Err(reason))
        })?;
        let (mut jobs, mut first) = (Vec::new(), 2);
        while first < last {
            if self.known.get(Quantity::Cell { n: first, board }).is_none() {
                match (self.engine == Engine::Auto).then(|| self.best(Question::Cell { n: first, board })) {
                    Some(Ok(cell)) if cell.cost.seconds < total.cost.seconds / 2.0 => jobs.push(cell),
                    _ => break,
                }
            }
            first += 1;
        }
        if first == 2 {
            first = 1;
        } else if self.known.get(Quantity::Cell { n: 1, board }).is_none() {
            jobs.push(self.price(Job {
                question: Question::Cell { n: 1, board },
                method: Method::Prefix,
                route: Route::First,
            })?);
        }
        let mut expected = self.known.clone();
        if self.staged && self.known.found(Quantity::Total { board }).is_none() {
            jobs.push(total);
            // The guess only prices the column. When it runs, its primes come from the true total.
            engine::guess_total(self.known.piece(), board)
                .inspect(|count| expected.learn(&Answer::Total { board, count: count.clone() }));
        }
        let planner = Planner { known: &expected, chosen: HashMap::new(), ..*self };
        jobs.push(planner.price(job(Question::Column { board, first, last }))?);
        Ok(jobs)
    }

    /// The total by a sweep where one is possible, or else as the sum of the cells.
    fn total(&mut self, board: Board) -> Result<Vec<Planned>> {
        let piece = self.known.piece();
        if self.sweeps_only()
            || self.engine == Engine::Auto && (piece.is_reversible() || board.squares() > Graph::MAX_BOARD)
        {
            return Ok(vec![self.best(Question::Total { board })?]);
        }
        let unknown = |&n: &u64| self.known.found(Quantity::Cell { n, board }).is_none();
        let lengths =
            (2..=longest_walk(piece, board).min(Graph::MAX_BOARD as u64 + 1)).filter(unknown).collect();
        self.rows_and_cells(&[(board, lengths)])
    }
}
