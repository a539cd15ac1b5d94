//! Finding the tours and totals that are best counted by a transfer along their boards.

use std::collections::{BTreeMap, BTreeSet};

use super::Engine;
use super::planner::{Planner, PricedJob};
use super::sweeps::{FIRST_TRIAL_SECONDS, TRIAL_GROWTH};
use crate::board::Board;
use crate::error::{Error, Result};
use crate::table::{Method, Quantity, Question, Side};

/// A strip is considered if it is this many times as long as it is wide.
const LEAST_ASPECT: f64 = 1.5;
/// It is taken without a look at the other engines if it is this quick, or serves this many boards.
const QUICK_SECONDS: f64 = 0.3;
const MANY_BOARDS: usize = 12;
/// Sweeping each of several boards costs about this share of sweeping the longest so many times.
const MEAN_SHARE: f64 = 1.0 / 3.0;
/// The trials before a guess is acted on. A strip that is taken without a look at the others gets one more.
const TRIAL_ROUNDS: usize = 4;
/// A strip may fit though its guessed memory is this many times the limit.
const MOST_OVERESTIMATE: f64 = 3.0;

impl Planner<'_> {
    /// The strips that pay. The quantities that they give are taken out of `open`.
    pub(super) fn take_strips(&self, open: &mut Vec<Quantity>) -> Result<Vec<PricedJob>> {
        // For each width, side and kind, the longest board.
        let mut longest: BTreeMap<(u64, Side, bool), Board> = BTreeMap::new();
        for &quantity in open
            .iter()
            .filter(|&&quantity| self.known.found(quantity).is_none())
        {
            let (board, tours) = match quantity {
                Quantity::Cell { n, board } if u128::from(n) == board.squares() => (board, true),
                Quantity::Total { board } if board.graph_number().is_none() => (board, false),
                _ => continue,
            };
            for (growing, width) in [(Side::Height, board.width), (Side::Width, board.height)] {
                let own = longest.entry((width, growing, tours)).or_insert(board);
                *own = board.max(*own);
            }
        }
        let is_forced = self.engine == Engine::Transfer;
        let mut strips: Vec<_> = longest
            .into_iter()
            .filter(|&((width, growing, _), board)| {
                is_forced || growing.of(board) as f64 >= LEAST_ASPECT * width as f64
            })
            .collect();
        strips.sort_by_key(|&((width, growing, _), board)| {
            (width > growing.of(board), std::cmp::Reverse(growing.of(board)))
        });
        let mut jobs = Vec::new();
        let mut refusal = None;
        for ((_, growing, tours), board) in strips {
            let question = Question::Strip {
                board,
                growing,
                tours,
            };
            let boards = open
                .iter()
                .filter(|&&quantity| question.settles(quantity))
                .count();
            if boards == 0
                || boards < MANY_BOARDS
                    && open
                        .iter()
                        .all(|&quantity| !question.settles(quantity) || self.known.has(quantity))
            {
                continue;
            }
            match self.strip(question, boards) {
                Ok(Some(priced)) => {
                    open.retain(|&quantity| !question.settles(quantity));
                    jobs.push(priced);
                }
                Ok(None) => {}
                // No other engine takes a board that is too large to list.
                Err(reason) if is_forced || board.squares() > Board::MAX_LISTED => {
                    refusal = refusal.or(Some((question, board, reason)))
                }
                Err(_) => {}
            }
        }
        match refusal {
            Some((question, board, reason)) if open.iter().any(|&quantity| question.settles(quantity)) => {
                match self.engines.problem().check_listable(board) {
                    Ok(()) => Err(reason),
                    Err(too_large) => Err(Error::limit(format!("{reason}; {too_large}"))),
                }
            }
            _ => Ok(jobs),
        }
    }

    /// The job for a strip that serves so many boards, unless other engines are cheaper.
    fn strip(&self, question: Question, boards: usize) -> Result<Option<PricedJob>> {
        let (Some(job), Question::Strip { board, tours, .. }) =
            (self.job(question, Method::Transfer), question)
        else {
            return Ok(None);
        };
        let has_no_rival = boards >= MANY_BOARDS || board.squares() > Board::MAX_LISTED;
        let mut seconds = FIRST_TRIAL_SECONDS;
        let mut priced = self.quote(job, seconds)?;
        for _ in 1..TRIAL_ROUNDS + usize::from(has_no_rival) {
            seconds *= TRIAL_GROWTH;
            if priced.price.is_guess {
                priced = self.quote(job, seconds)?;
            }
        }
        loop {
            let mut at_best = priced;
            if priced.price.is_guess {
                at_best.price.cost.bytes /= MOST_OVERESTIMATE;
            }
            self.accept(at_best)?;
            if !has_no_rival && priced.seconds() >= QUICK_SECONDS {
                let to_beat = priced.seconds() / (MEAN_SHARE * boards as f64).max(1.0);
                let sweep = if tours {
                    self.column(board, &BTreeSet::from([board.squares() as u64]), to_beat)
                } else {
                    self.sweep_total(board, to_beat)
                };
                if sweep.is_ok_and(|sweep| sweep.seconds() < to_beat) {
                    return Ok(None);
                }
            }
            // A transfer cannot make do with less memory, so only a firm price shows that it fits. That
            // takes listing its matrix, which the job then uses.
            if priced.price.is_guess && self.trial_memory >= self.memory {
                (self.report)(question);
                seconds = TRIAL_GROWTH * seconds.max(priced.seconds());
                priced = self.quote(job, seconds)?;
                if priced.price.is_guess {
                    continue;
                }
            }
            return self.accept(priced).map(Some);
        }
    }
}
