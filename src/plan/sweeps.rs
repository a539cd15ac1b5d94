//! The choice among the engines that count all the lengths of a board at once.
//!
//! Pricing them takes time: two need a search for a good order, and two a trial of the job itself. So the
//! planner looks in rounds of growing effort, and stops when the next round would cost more than a small
//! share of the best price so far. No engine is dismissed on a guess while that price is long.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::planner::{Planner, PricedJob};
use crate::board::Board;
use crate::error::{Error, Result};
use crate::table::{Job, Method, Order, Question};

/// The allowance of the first trials, and what each round multiplies it by.
pub(super) const FIRST_TRIAL_SECONDS: f64 = 0.004;
pub(super) const TRIAL_GROWTH: f64 = 4.0;
/// The rounds before the sweeps that have models are looked at, and the most in all.
const EARLY_ROUNDS: usize = 3;
const USUAL_ROUNDS: usize = 5;
/// The most that a trial takes of the best firm price: if its guess leads, if not, and if it is also long.
const LEADING_TRIAL_SHARE: f64 = 1.0 / 2.0;
const TRIAL_SHARE: f64 = 1.0 / 8.0;
const LONG_TRIAL_SHARE: f64 = 1.0 / 100.0;
const LONG_TRIAL_SECONDS: f64 = 0.2;
/// An engine leaves the trials once its guess is this many times the best price.
const HOPELESS_GUESS: f64 = 300.0;
/// A sweep with a model is looked at only if there are this many seconds to save.
const WORTH_A_LOOK_SECONDS: f64 = 0.15;
/// Up to this many squares, an outlook costs less than the first round of trials.
const QUICK_OUTLOOK_SQUARES: u128 = 128;
/// The most that the search for an order is taken to gain on a plain one: if the best price is below so
/// many seconds, and if it is not.
const LONG_SECONDS: f64 = 20.0;
const MOST_GAIN: [f64; 2] = [20.0, 1e4];
/// A job of one unit that takes longer than this must be twice as quick as one that can resume.
const LONG_UNIT_SECONDS: f64 = 60.0;

/// A guess must be this many times as quick as a firm price.
const GUESS_HANDICAP: f64 = 3.0;

/// What the planner compares.
fn weighed_seconds(priced: &PricedJob) -> f64 {
    let is_one_long_unit = priced.price.units == 1 && priced.seconds() > LONG_UNIT_SECONDS;
    let handicap = match priced.price.is_guess {
        true => GUESS_HANDICAP,
        false if is_one_long_unit => 2.0,
        false => 1.0,
    };
    priced.seconds() * handicap
}

/// The prices found so far for one board.
struct Offers<'a> {
    planner: &'a Planner<'a>,
    /// The seconds of the best other way.
    to_beat: f64,
    quotes: Vec<(Job, Result<PricedJob>)>,
    /// The jobs whose trials have had the last round. A guess from a shorter trial is not relied on.
    fully_tried: Vec<Job>,
}

impl Offers<'_> {
    fn add(&mut self, job: Job, quote: Result<PricedJob>) {
        self.quotes.retain(|(earlier, _)| *earlier != job);
        self.quotes.push((job, quote));
    }

    fn acceptable(&self) -> impl Iterator<Item = PricedJob> {
        self.quotes
            .iter()
            .filter_map(|(_, quote)| self.planner.accept(*quote.as_ref().ok()?).ok())
    }

    /// The least seconds that do not rest on a guess.
    fn firm_seconds(&self) -> f64 {
        self.acceptable()
            .filter(|priced| !priced.price.is_guess)
            .map(|priced| priced.seconds())
            .fold(self.to_beat, f64::min)
    }

    /// A trial that finished has done the counting.
    fn finished(&self) -> Option<PricedJob> {
        self.acceptable()
            .find(|priced| priced.job.method.is_priced_by_trial() && !priced.price.is_guess)
    }

    /// One round of trials, by the engines that are still in the running.
    fn try_out(&mut self, jobs: &[Job], round: usize) {
        let seconds = FIRST_TRIAL_SECONDS * crate::math::power(TRIAL_GROWTH, round);
        let share = if seconds > LONG_TRIAL_SECONDS {
            LONG_TRIAL_SHARE
        } else {
            TRIAL_SHARE
        };
        let best = self
            .acceptable()
            .map(|priced| priced.seconds())
            .fold(self.to_beat, f64::min);
        let is_in_the_running = |job: &&Job| match self.quotes.iter().find(|(own, _)| own == *job) {
            None => seconds <= TRIAL_SHARE * self.firm_seconds(),
            Some((_, Err(_))) => false,
            // The leader's trial may as well go on, since it is the work that is to be done.
            Some((_, Ok(guess))) if guess.seconds() <= best => {
                seconds <= LEADING_TRIAL_SHARE * self.firm_seconds()
                    && (round < EARLY_ROUNDS || guess.seconds() < self.planner.ceiling * HOPELESS_GUESS)
            }
            Some((_, Ok(guess))) => {
                seconds <= share * self.firm_seconds()
                    && (round < EARLY_ROUNDS
                        || guess.seconds() < HOPELESS_GUESS * best.min(self.planner.ceiling))
            }
        };
        let running: Vec<Job> = jobs.iter().filter(is_in_the_running).copied().collect();
        if round + 1 == USUAL_ROUNDS {
            self.fully_tried.extend(&running);
        }
        let planner = self.planner;
        let quotes: Vec<_> = running
            .into_par_iter()
            .map(|job| (job, planner.quote(job, seconds)))
            .collect();
        for (job, quote) in quotes {
            self.add(job, quote);
        }
    }

    /// Prices the whole sweep if that is quick, so that the early trials do not take longer than it would.
    fn glance_at(&mut self, job: Job) {
        let engines = self.planner.engines;
        let is_small = |board| engines.problem().squares(board) <= QUICK_OUTLOOK_SQUARES;
        if job.question.board().is_some_and(is_small)
            && engines
                .outlook(job)
                .is_ok_and(|seconds| seconds < WORTH_A_LOOK_SECONDS)
        {
            self.add(job, self.planner.quote(job, 0.0));
        }
    }

    /// Prices the sweeps that have models, the most promising first.
    fn look_at(&mut self, jobs: &[Job]) {
        if self.firm_seconds() < WORTH_A_LOOK_SECONDS {
            return;
        }
        let engines = self.planner.engines;
        let mut outlooks: Vec<(f64, Job)> = jobs
            .par_iter()
            .map(|&job| (engines.outlook(job).unwrap_or(0.0), job))
            .collect();
        outlooks.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (outlook, job) in outlooks {
            let best = self.firm_seconds();
            if outlook <= best * MOST_GAIN[usize::from(best > LONG_SECONDS)] {
                self.add(job, self.planner.quote(job, 0.0));
            }
        }
    }

    /// The best job or, if none will do, why the nearest miss will not.
    fn best(self, question: Question) -> Result<PricedJob> {
        let is_reliable =
            |priced: &PricedJob| !priced.price.is_guess || self.fully_tried.contains(&priced.job);
        let best = self.finished().or_else(|| {
            self.acceptable()
                .filter(is_reliable)
                .min_by(|a, b| weighed_seconds(a).total_cmp(&weighed_seconds(b)))
        });
        if let Some(best) = best {
            return Ok(best);
        }
        let miss = |quote: &Result<PricedJob>| match quote {
            Ok(priced) => {
                priced.seconds()
                    * (priced.price.cost.bytes / self.planner.memory as f64)
                        .max(1.0)
                        .powi(2)
            }
            Err(_) => f64::INFINITY,
        };
        let nearest = self
            .quotes
            .iter()
            .map(|(_, quote)| quote)
            .rev()
            .min_by(|a, b| miss(a).total_cmp(&miss(b)));
        match nearest {
            Some(quote) => {
                let job = self.planner.accept(quote.clone()?)?.job;
                Err(Error::limit(format!(
                    "{job} did not finish in the time that there is"
                )))
            }
            None => Err(Error::limit(format!("{question} is not possible by that engine"))),
        }
    }
}

impl Planner<'_> {
    /// The cheapest allowed job for some lengths of a board. It is of no use if it takes over `to_beat` seconds.
    pub(super) fn column(&self, board: Board, lengths: &BTreeSet<u64>, to_beat: f64) -> Result<PricedJob> {
        let shortest = *lengths.first().expect("a length is wanted");
        let longest = *lengths.last().expect("a length is wanted");
        let squares = u64::try_from(self.engines.problem().squares(board)).unwrap_or(u64::MAX);
        let first = if shortest == squares { squares } else { 1 };
        let question = |method| match method {
            Method::Frontier => Question::Column {
                board,
                first: 1,
                last: longest,
            },
            // A pass cannot leave out the long walks.
            Method::Passes => Question::Column {
                board,
                first,
                last: squares,
            },
            Method::Memo => Question::Column {
                board,
                first: shortest,
                last: longest,
            },
            _ => Question::Column {
                board,
                first,
                last: longest,
            },
        };
        self.sweep(question, to_beat)
    }

    pub(super) fn sweep_total(&self, board: Board, to_beat: f64) -> Result<PricedJob> {
        self.sweep(|_| Question::Total { board }, to_beat)
    }

    fn sweep(&self, question: impl Fn(Method) -> Question, to_beat: f64) -> Result<PricedJob> {
        let jobs = |methods: &[Method]| -> Vec<Job> {
            methods
                .iter()
                .filter_map(|&method| self.job(question(method), method))
                .collect()
        };
        let by_trial = jobs(&[Method::Memo, Method::Sparse]);
        let by_model = jobs(&[Method::Frontier, Method::Passes, Method::Halves]);
        let mut offers = Offers {
            planner: self,
            to_beat: to_beat.min(self.ceiling),
            quotes: Vec::new(),
            fully_tried: Vec::new(),
        };
        // Saved work may be for more lengths than are wanted now.
        let wanted = question(Method::Memo).quantities();
        for &(begun, _) in self.begun {
            if self.job(begun.question, begun.method) == Some(begun)
                && !begun.method.is_priced_by_trial()
                && wanted.iter().all(|&quantity| begun.question.settles(quantity))
            {
                offers.add(begun, self.quote(begun, 0.0));
            }
        }
        for round in 0..USUAL_ROUNDS {
            if round == 1
                && let Some(job) = self.job(question(Method::Frontier), Method::Frontier)
            {
                offers.glance_at(job);
            }
            if round == EARLY_ROUNDS {
                (self.report)(question(Method::Halves));
                offers.look_at(&by_model);
            }
            offers.try_out(&by_trial, round);
            if offers.finished().is_some() {
                break;
            }
        }
        if offers.finished().is_none() {
            // The last round may have changed the leader.
            offers.try_out(&by_trial, USUAL_ROUNDS - 1);
        }
        offers.best(question(Method::Halves))
    }

    /// One pass: across the whole board if that fits, or else in slices.
    pub(super) fn pass(&self, question: Question, order: Order) -> Result<PricedJob> {
        let by = |method| {
            self.price(Job {
                question,
                method,
                order,
            })
        };
        by(Method::Passes)
            .or_else(|whole| by(Method::Halves).map_err(|sliced| Error::limit(format!("{whole}; {sliced}"))))
    }
}
