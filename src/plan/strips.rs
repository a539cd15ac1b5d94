//! Finding the tours and totals that are best counted by a transfer along their boards.

use std::collections::{BTreeMap, BTreeSet};

use super::Engine;
use super::contest::{Candidate, FIRST_TRIAL_SECONDS};
use super::planner::{Planner, PricedJob};
use crate::board::{Board, Wrap};
use crate::error::{Error, Result};
use crate::table::{Method, Quantity, Question, Side};

/// A strip is taken without a look at the other engines if it serves this many boards.
const MANY_BOARDS: usize = 12;
/// Sweeping each of several boards costs about this share of sweeping the longest so many times.
const MEAN_SHARE: f64 = 1.0 / 3.0;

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
                // What gives the walks of one square less gives the tours as well.
                Quantity::Cell { n, board }
                    if u128::from(n) == board.squares()
                        && !open.contains(&Quantity::Cell { n: n - 1, board }) =>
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
        let is_forced = self.engine == Engine::Transfer;
        // A strip runs along the longer side, and a square's along the side whose ends are not joined.
        let is_along_width = self.engines.problem().wrap == Some(Wrap::Y);
        let is_lengthwise = |width: u64, growing: Side, board: Board| {
            growing.of(board) > width
                || growing.of(board) == width && is_along_width == (growing == Side::Width)
        };
        let mut strips: Vec<_> = longest
            .into_iter()
            .filter(|&((width, growing, _), board)| is_forced || is_lengthwise(width, growing, board))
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
        // The other engines are not looked at for a board that a transfer cannot take.
        self.quote(job, FIRST_TRIAL_SECONDS)?;
        let rivals = if boards >= MANY_BOARDS || board.squares() > Board::MAX_LISTED {
            Vec::new()
        } else if tours {
            self.column_candidates(board, &BTreeSet::from([board.squares() as u64]))
                .1
        } else {
            self.candidates(|_| Question::Total { board })
        };
        let times = (MEAN_SHARE * boards as f64).max(1.0);
        let mut candidates = vec![Candidate::new(job)];
        candidates.extend(rivals.into_iter().map(|rival| rival.times(times)));
        let best = self.contest(question, candidates, f64::INFINITY)?;
        Ok(Some(best).filter(|best| best.job == job))
    }
}
