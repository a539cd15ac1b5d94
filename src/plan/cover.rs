//! The cheapest jobs that give the wanted quantities.
//!
//! A cell can come from its own search, from its whole row, or from a sweep of its board. Sweeps pay on
//! the smallest boards first, so the planner tries sweeping none, the smallest, the two smallest, and so
//! on. For the cells that are left, each row takes the cheaper of the other two ways. Tours and totals
//! may also come from a strip, which serves all the boards of one width.

use std::collections::{BTreeMap, BTreeSet};

use super::contest::Refusal;
use super::planner::{OVERHEAD_SECONDS, Planner, PricedJob, total_seconds};
use crate::board::{Board, Wrap};
use crate::engine::{EngineChoice, Job};
use crate::error::{Error, Result};
use crate::table::{Quantity, Question, Side, Strip};

/// With more lengths than this, a board is swept before its searches are priced; and they are not
/// priced at all if the sweep takes less than so many seconds.
const MANY_LENGTHS: usize = 32;
const QUICK_SECONDS: f64 = 0.1;
/// A strip is taken without a look at the sweeps if it serves this many boards.
const MANY_BOARDS: usize = 12;
/// Sweeping each of several boards costs about this share of sweeping the longest so many times.
const MEAN_SHARE: f64 = 1.0 / 3.0;
/// A move is listed at both its ends, in a board's graph and in its component's, in lists that grow.
const BYTES_PER_MOVE: u64 = 12;

type Jobs = Result<Vec<PricedJob>, Refusal>;

/// A board, and the lengths that are wanted on it.
type Lengths = (Board, BTreeSet<u64>);

fn seconds_of(jobs: &Jobs) -> f64 {
    jobs.as_deref().map_or(f64::INFINITY, total_seconds)
}

fn cheaper(a: Jobs, b: Jobs) -> Jobs {
    match (a, b) {
        (Err(a), Err(b)) => Err(a.nearer(b)),
        (a, b) => {
            if seconds_of(&b) < seconds_of(&a) {
                b
            } else {
                a
            }
        }
    }
}

fn column((board, lengths): &Lengths) -> Question {
    let [first, last] = [lengths.first(), lengths.last()].map(|n| *n.expect("a length is wanted"));
    Question::Column {
        board: *board,
        first,
        last,
    }
}

pub(super) fn is_settled_by(jobs: &[PricedJob], quantity: Quantity) -> bool {
    jobs.iter().any(|priced| priced.job.question.settles(quantity))
}

impl Planner<'_> {
    /// The jobs, the cheapest first.
    pub fn jobs(&self, wanted: &[Quantity]) -> Result<Vec<PricedJob>> {
        let problem = self.context.problem();
        wanted.iter().try_for_each(|quantity| quantity.check(problem))?;
        // No engine takes a board that is too large to list, so its cells come from their rows.
        let needs_row = |quantity: &&Quantity| match **quantity {
            Quantity::Cell { n, board } => {
                board.squares() > Board::MAX_LISTED.max(n.into()) && problem.has_plane()
            }
            other => matches!(other, Quantity::Row { .. } | Quantity::Boxed { .. }),
        };
        let rows: BTreeSet<u64> = wanted
            .iter()
            .filter(needs_row)
            .filter_map(|quantity| quantity.length())
            .collect();
        let mut open = wanted.to_vec();
        open.retain(|quantity| quantity.length().is_none_or(|n| !rows.contains(&n)));
        let mut jobs = self.take_strips(&mut open)?;
        for &n in rows
            .iter()
            .rev()
            .filter(|&&n| !self.known.has(Quantity::Row { n }))
        {
            jobs.push(self.job_for(Question::Row { n })?);
        }

        let mut totals = BTreeSet::new();
        let mut series = Vec::new();
        let mut cells: BTreeMap<(u128, Board), BTreeSet<u64>> = BTreeMap::new();
        for quantity in open.into_iter().filter(|&quantity| !self.known.has(quantity)) {
            quantity
                .board()
                .map_or(Ok(()), |board| self.check_room_for_graph(board))?;
            match quantity {
                Quantity::Cell { n, board } => cells
                    .entry((problem.squares(board), board))
                    .or_default()
                    .extend([n]),
                Quantity::Pass { board, prime, y } => {
                    jobs.push(self.job_for(Question::Pass { board, prime, y })?)
                }
                Quantity::Total { board } | Quantity::TotalUpTo { board, .. } => totals.extend([board]),
                term => series.extend(term.in_series()),
            }
        }
        let boards = Vec::from_iter(cells.into_iter().map(|((_, board), lengths)| (board, lengths)));
        jobs.extend(self.cover(&boards)?);
        // The longest walks come first: if anything is impossible, they are.
        for &(statistic, steps) in series.iter().rev() {
            if !is_settled_by(&jobs, statistic.quantity(steps)) {
                jobs.push(self.job_for(Question::Series { statistic, steps })?);
            }
        }
        for board in totals {
            jobs.extend(self.total(board, &jobs)?);
        }
        jobs.sort_by(|a, b| {
            a.price
                .cost
                .seconds
                .total_cmp(&b.price.cost.seconds)
                .then(a.job.cmp(&b.job))
        });
        jobs.dedup_by_key(|priced| priced.job);
        Ok(jobs)
    }

    /// Pricing a job lists its board's moves, and a slider's may not fit.
    fn check_room_for_graph(&self, board: Board) -> Result<()> {
        let bytes = BYTES_PER_MOVE * self.context.problem().most_moves(board) as u64;
        if bytes > self.memory {
            let needs = format!("the moves on {board} need");
            return Err(Error::short_of_memory(needs, bytes, self.memory));
        }
        Ok(())
    }

    /// Jobs for the wanted lengths of each board, the smallest board first.
    fn cover(&self, boards: &[Lengths]) -> Jobs {
        // No job serves two graphs.
        if boards.len() > 1 && boards[0].0.graph_number().is_some() {
            return Ok(boards
                .chunks(1)
                .map(|graph| self.cover(graph))
                .collect::<Result<Vec<_>, _>>()?
                .concat());
        }
        if let [only] = boards
            && only.1.len() > MANY_LENGTHS
        {
            return self.sweep_or_searches(column(only), boards);
        }
        let mut best = self.searches(boards, f64::INFINITY);
        let mut sweeps = Vec::new();
        for (swept, lengths) in boards.iter().enumerate() {
            match self.choose(column(lengths), seconds_of(&best) - total_seconds(&sweeps)) {
                Ok(sweep) => sweeps.push(sweep),
                Err(refusal) => return cheaper(Err(refusal), best),
            }
            let rest = self
                .searches(&boards[swept + 1..], f64::INFINITY)
                .map(|rest| [&sweeps[..], &rest].concat());
            best = if best.is_ok() { cheaper(best, rest) } else { rest };
        }
        best
    }

    fn sweep_or_searches(&self, sweep: Question, boards: &[Lengths]) -> Jobs {
        match self.choose(sweep, f64::INFINITY).map(|sweep| vec![sweep]) {
            quick if seconds_of(&quick) < QUICK_SECONDS + OVERHEAD_SECONDS * boards[0].1.len() as f64 => {
                quick
            }
            sweep => {
                let searches = self.searches(boards, seconds_of(&sweep));
                cheaper(sweep, searches)
            }
        }
    }

    /// A total by a sweep, or as the sum of its cells, some of which `planned` jobs may give.
    fn total(&self, board: Board, planned: &[PricedJob]) -> Jobs {
        if !self.context.problem().is_listable(board) {
            return Ok(vec![self.choose(Question::Total { board }, f64::INFINITY)?]);
        }
        let is_open = |&n: &u64| {
            let cell = Quantity::Cell { n, board };
            self.known.found(cell).is_none() && !is_settled_by(planned, cell)
        };
        let lengths: BTreeSet<u64> = self
            .known
            .possible_lengths(board)
            .of_total()
            .filter(is_open)
            .collect();
        if lengths.is_empty() {
            return Ok(Vec::new());
        }
        self.sweep_or_searches(Question::Total { board }, &[(board, lengths)])
    }

    /// For each length, its row or its cells, until they take more than so many seconds.
    fn searches(&self, boards: &[Lengths], most_seconds: f64) -> Jobs {
        let lengths: BTreeSet<u64> = boards.iter().flat_map(|(_, lengths)| lengths).copied().collect();
        let mut jobs = Vec::new();
        // The longest walks come first: if anything is impossible, they are.
        for &n in lengths.iter().rev() {
            let row = self
                .choose(Question::Row { n }, f64::INFINITY)
                .map(|row| vec![row]);
            let own = Vec::from_iter(
                boards
                    .iter()
                    .rev()
                    .filter(|(_, lengths)| lengths.contains(&n))
                    .map(|(board, _)| *board),
            );
            let mut row_seconds = seconds_of(&row);
            if self.looks_ahead && row.is_ok() {
                // The row would also save the next antidiagonal's cell.
                row_seconds -= seconds_of(&self.cells(
                    n,
                    &[Board::cube(own[0].width + 1, own[0].dimensions())],
                    f64::INFINITY,
                ));
            }
            jobs.extend(match (self.cells(n, &own, row_seconds), row) {
                (cells, Ok(row)) if seconds_of(&cells) > row_seconds => row,
                (cells, _) => cells?,
            });
            // Pairs of lengths could halve their time.
            if total_seconds(&jobs) > 2.0 * most_seconds {
                return Ok(jobs);
            }
        }
        self.pair_lengths(&mut jobs);
        Ok(jobs)
    }

    /// A GPU counts two consecutive lengths in the time of the longer, so their jobs become one.
    fn pair_lengths(&self, jobs: &mut Vec<PricedJob>) {
        for longer in Vec::from_iter(jobs.iter().copied().filter(|priced| priced.gpu_speedup.is_some())) {
            let Question::Cell { n, board } = longer.job.question else {
                continue;
            };
            let is_part = |priced: &PricedJob| {
                priced.job == longer.job || priced.job.question == Question::Cell { n: n - 1, board }
            };
            let parts = Vec::from_iter(jobs.iter().copied().filter(is_part));
            let question = Question::Column {
                board,
                first: n - 1,
                last: n,
            };
            let pair = [(
                Job {
                    question,
                    ..longer.job
                },
                1.0,
            )]
            .into_iter();
            if parts.len() == 2
                && let Ok(pair) = self.choose_among(question, pair, total_seconds(&parts))
            {
                jobs.retain(|priced| !is_part(priced));
                jobs.push(pair);
            }
        }
    }

    /// A search on each board, until they take more than so many seconds.
    fn cells(&self, n: u64, boards: &[Board], most_seconds: f64) -> Jobs {
        let mut cells = Vec::new();
        for &board in boards {
            cells.push(self.choose(Question::Cell { n, board }, f64::INFINITY)?);
            if total_seconds(&cells) > most_seconds {
                break;
            }
        }
        Ok(cells)
    }

    /// The strips that could give some of these quantities, each as its longest board, the longest first.
    fn strips(&self, open: &[Quantity]) -> Vec<Question> {
        let all: BTreeSet<&Quantity> = open.iter().collect();
        let mut longest: BTreeMap<(u64, Side, bool), Board> = BTreeMap::new();
        for &quantity in open.iter().filter(|&&quantity| {
            self.context.problem().dimensions() == 2 && self.known.found(quantity).is_none()
        }) {
            let (board, tours) = match quantity {
                // What gives the walks of one square less gives the tours as well.
                Quantity::Cell { n, board }
                    if u128::from(n) == board.squares()
                        && !all.contains(&Quantity::Cell { n: n - 1, board }) =>
                {
                    (board, true)
                }
                Quantity::Total { board } if board.graph_number().is_none() => (board, false),
                _ => continue,
            };
            for (growing, width) in [(Side::Height, board.width), (Side::Width, board.height)] {
                let own = longest.entry((width, growing, tours)).or_insert(board);
                *own = board.max(*own);
            }
        }
        // A strip runs along the longer side, and a square's along the side whose ends are not joined.
        let usual_side = if self.context.problem().wrap == Some(Wrap::Y) {
            Side::Width
        } else {
            Side::Height
        };
        let is_lengthwise =
            |width: u64, growing: Side, board| growing.of(board) + u64::from(growing == usual_side) > width;
        let mut strips = Vec::from_iter(longest);
        strips.retain(|&((width, growing, _), board)| {
            self.engine != EngineChoice::Auto || is_lengthwise(width, growing, board)
        });
        strips.sort_by_key(|&((width, growing, _), board)| {
            (width > growing.of(board), std::cmp::Reverse(growing.of(board)))
        });
        strips
            .into_iter()
            .map(|((_, growing, tours), board)| {
                Question::Strip(Strip {
                    board,
                    growing,
                    tours,
                })
            })
            .collect()
    }

    /// The strips that pay. The quantities that they give are taken out of `open`.
    fn take_strips(&self, open: &mut Vec<Quantity>) -> Jobs {
        let mut jobs = Vec::new();
        let mut refusals = Vec::new();
        for strip in self.strips(open) {
            let served = Vec::from_iter(open.iter().copied().filter(|&quantity| strip.settles(quantity)));
            let own_jobs = self.jobs_for(strip);
            if own_jobs.is_empty()
                || served.len() < MANY_BOARDS && served.iter().all(|&quantity| self.known.has(quantity))
            {
                continue;
            }
            let board = strip.board().expect("a strip has a board");
            let sweep = match served[0].length() {
                Some(_) => column(&(board, [board.squares() as u64].into())),
                None => Question::Total { board },
            };
            let sweeps = if board.squares() > Board::MAX_LISTED {
                BTreeSet::new()
            } else {
                self.jobs_for(sweep)
            };
            let times = (MEAN_SHARE * served.len() as f64).max(1.0);
            let rivals = sweeps
                .iter()
                .filter(|_| served.len() < MANY_BOARDS)
                .map(|&job| (job, times));
            match self.choose_among(
                strip,
                own_jobs.into_iter().map(|job| (job, 1.0)).chain(rivals),
                f64::INFINITY,
            ) {
                Ok(priced) if priced.job.question == strip => {
                    open.retain(|&quantity| !strip.settles(quantity));
                    jobs.push(priced);
                }
                Err(mut refusal) if sweeps.is_empty() => {
                    if let Err(too_large) = self.context.problem().instance(board) {
                        refusal.reason += &format!("; {too_large}");
                    }
                    refusals.push((strip, refusal));
                }
                _ => {}
            }
        }
        let is_final =
            |(strip, _): &(Question, Refusal)| open.iter().any(|&quantity| strip.settles(quantity));
        refusals
            .into_iter()
            .find(is_final)
            .map_or(Ok(jobs), |(_, refusal)| Err(refusal))
    }
}
