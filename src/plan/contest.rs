//! The choice among jobs whose prices take work to find: by trials of the job itself, or by a search for a good
//! order. Each is looked at with growing effort, and the least risk-adjusted price wins.
//!
//! One rule says how long to look: a look may take a quarter of the best price so far, divided by the square
//! root of how far behind its candidate is. One penalty prices a guess: it is multiplied by how many times
//! longer it is than the trial that it rests on.

use super::PricedJob;
use crate::engine::{Job, Look, Quote, Unsupported};
use crate::error::Error;
use crate::words::describe_seconds;

const LOOKING_SHARE: f64 = 1.0 / 4.0;
/// Early guesses can be far out, so no candidate counts as further behind than this.
const FURTHEST_BEHIND: f64 = 1024.0;
/// A longer job gets no longer looks than one of so many seconds.
const LONGEST_STAKE_SECONDS: f64 = 64.0;
/// A job of one unit that takes longer than this must be twice as quick as one that can resume.
const LONG_UNIT_SECONDS: f64 = 60.0;

/// Why there is no job for a question.
#[derive(Clone, Debug)]
pub(super) struct Refusal {
    /// How far off the nearest miss was. Of two refusals, the nearer is the one to give.
    pub distance: f64,
    pub reason: String,
}

impl Refusal {
    pub fn nearer(self, other: Self) -> Self {
        if other.distance < self.distance {
            other
        } else {
            self
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::limit(refusal.reason)
    }
}

pub(super) struct Candidate {
    job: Job,
    /// How many jobs like this one it would take.
    times: f64,
    /// The part of its price that journals hold.
    saved_seconds: f64,
    next_look: Look,
    quote: Option<Result<Quote, Unsupported>>,
}

impl Candidate {
    pub fn new(job: Job, times: f64, saved_seconds: f64) -> Self {
        // Saved work may leave less than an early price shows.
        let next_look = if saved_seconds > 0.0 {
            Look::LAST
        } else {
            Look::FIRST
        };
        Self {
            job,
            times,
            saved_seconds,
            next_look,
            quote: None,
        }
    }

    fn offer(&self) -> Option<(Quote, PricedJob)> {
        let quote = *self.quote.as_ref()?.as_ref().ok()?;
        let is_counted = !quote.is_guess && quote.tried_seconds > 0.0;
        let saved_seconds = if is_counted {
            quote.tried_seconds
        } else {
            self.saved_seconds
        };
        Some((
            quote,
            PricedJob {
                job: self.job,
                price: quote.price,
                saved_seconds,
                gpu_speedup: quote.gpu_speedup,
            },
        ))
    }
}

pub(super) struct Contest<'a> {
    pub quote: &'a dyn Fn(Job, Look) -> Result<Quote, Unsupported>,
    pub memory: u64,
    /// A job that would take one core longer than this many seconds is refused.
    pub ceiling: f64,
    pub longest_look_seconds: f64,
    /// Whether the winner is to run, and so must have had its last look if it needs one.
    pub is_binding: bool,
}

impl Contest<'_> {
    /// A candidate's seconds, and more if it needs too much memory. One that has had no look may be the best.
    fn expected_seconds(&self, candidate: &Candidate) -> f64 {
        candidate.offer().map_or(0.0, |(_, priced)| {
            let excess = (priced.price.cost.bytes / self.memory as f64).max(1.0);
            (priced.seconds() + (candidate.times - 1.0) * priced.price.cost.seconds) * excess * excess
        })
    }

    /// What the winner is chosen by. None for a candidate that is past a limit.
    fn risk_adjusted_seconds(&self, candidate: &Candidate) -> Option<f64> {
        let (quote, priced) = candidate.offer()?;
        let penalty = match quote.is_guess {
            true => (priced.seconds() / quote.tried_seconds).max(1.0),
            false if priced.price.units == 1 && priced.seconds() > LONG_UNIT_SECONDS => 2.0,
            false => 1.0,
        };
        let is_within_limits =
            priced.seconds() <= self.ceiling && priced.price.cost.bytes <= self.memory as f64;
        is_within_limits.then(|| penalty * self.expected_seconds(candidate))
    }

    /// The least best price at which a candidate's next look is worth taking.
    fn stake_of_next_look(&self, candidate: &Candidate, best: f64) -> Option<f64> {
        let seconds = match &candidate.quote {
            None if candidate.next_look == Look::LAST => 0.0,
            None => candidate.job.method.engine().first_look_seconds(),
            Some(quote) => quote
                .as_ref()
                .ok()?
                .next_look_seconds
                .filter(|&seconds| seconds <= self.longest_look_seconds)?,
        };
        let own = self
            .risk_adjusted_seconds(candidate)
            .unwrap_or(self.expected_seconds(candidate));
        let behind = (own / best).clamp(1.0, FURTHEST_BEHIND);
        Some(seconds * behind.sqrt() / LOOKING_SHARE)
    }

    /// The best of the candidates, unless it does not beat another way that takes so many seconds. There is no
    /// refusal if there was nothing worth a look.
    pub fn winner(&self, mut candidates: Vec<Candidate>, to_beat: f64) -> Result<PricedJob, Option<Refusal>> {
        loop {
            let leader = least(&candidates, |candidate| self.risk_adjusted_seconds(candidate))
                .filter(|&(_, seconds)| seconds <= to_beat);
            let best = leader
                .map_or(to_beat.min(self.ceiling), |(_, seconds)| seconds)
                .max(f64::MIN_POSITIVE);
            // A ceiling on the jobs is no reason to leave them all unpriced.
            let most_stake = if leader.is_none() && to_beat > self.ceiling {
                best.max(1.0)
            } else {
                best
            };
            let worth_a_look = least(&candidates, |candidate| self.stake_of_next_look(candidate, best))
                .filter(|&(_, stake)| stake <= most_stake.min(LONGEST_STAKE_SECONDS));
            let (at, look) = match (
                worth_a_look,
                leader.and_then(|(at, _)| Some((at, candidates[at].offer()?))),
            ) {
                (Some((at, _)), _) => (at, candidates[at].next_look),
                // The last look may take far longer than its price suggests, so it is reached step by step.
                (None, Some((at, (quote, _)))) if quote.is_provisional && self.is_binding => (
                    at,
                    quote
                        .next_look_seconds
                        .map_or(Look::LAST, |_| candidates[at].next_look),
                ),
                (None, Some((_, (_, priced)))) => return Ok(priced),
                (None, None) => {
                    return Err(candidates
                        .iter()
                        .filter_map(|candidate| self.refusal(candidate))
                        .reduce(Refusal::nearer));
                }
            };
            candidates[at].quote = Some((self.quote)(candidates[at].job, look));
            candidates[at].next_look = look.next();
        }
    }

    fn refusal(&self, candidate: &Candidate) -> Option<Refusal> {
        let job = candidate.job;
        if let Some(Err(cause)) = &candidate.quote {
            return Some(Refusal {
                distance: f64::MAX,
                reason: format!("{job} is not possible: {cause}"),
            });
        }
        let (_, priced) = candidate.offer()?;
        let bytes = priced.price.cost.bytes as u64;
        let reason = if priced.seconds() <= self.ceiling && bytes > self.memory {
            Error::short_of_memory(format!("{job} needs"), bytes, self.memory).to_string()
        } else {
            let time = describe_seconds(priced.seconds());
            format!(
                "{job} would take one core about {time}; ask for shorter walks or a smaller board, or try `estimate`"
            )
        };
        Some(Refusal {
            distance: self.expected_seconds(candidate).min(f64::MAX / 2.0),
            reason,
        })
    }
}

/// The first candidate that has the least of some measure, by position, with that measure.
fn least(candidates: &[Candidate], measure: impl Fn(&Candidate) -> Option<f64>) -> Option<(usize, f64)> {
    let measured = candidates
        .iter()
        .enumerate()
        .filter_map(|(at, candidate)| Some((at, measure(candidate)?)));
    measured.min_by(|a, b| a.1.total_cmp(&b.1))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::engine::{Cost, Method, Price};
    use crate::table::Question;

    type FakeEngine = fn(Look) -> Quote;

    fn firm(seconds: f64, bytes: f64) -> Quote {
        Quote::firm(Price {
            cost: Cost { seconds, bytes },
            units: 2,
            parallel: false,
        })
    }

    /// What an engine quotes that guesses so many seconds until its trial is as long as the truth.
    fn tried(look: Look, guess: f64, truth: f64) -> Quote {
        let tried_seconds = look.trial_seconds().min(truth);
        let is_guess = tried_seconds < truth;
        let next_look_seconds = (is_guess && look < Look(4)).then(|| look.next().trial_seconds());
        Quote {
            tried_seconds,
            is_guess,
            next_look_seconds,
            ..firm(if is_guess { guess } else { truth }, 0.0)
        }
    }

    /// The winner's position, and the seconds that all the trials took.
    fn hold(engines: &[FakeEngine]) -> (Result<u64, String>, f64) {
        let spent = Cell::new(0.0);
        let quote = |job: Job, look| {
            let Question::Row { n } = job.question else {
                unreachable!()
            };
            let quote = engines[n as usize](look);
            spent.set(spent.get() + quote.tried_seconds);
            Ok(quote)
        };
        let contest = Contest {
            quote: &quote,
            memory: 100,
            ceiling: 1e9,
            longest_look_seconds: f64::INFINITY,
            is_binding: true,
        };
        let candidate = |n| Candidate::new(Job::new(Question::Row { n }, Method::Memo), 1.0, 0.0);
        let winner = contest.winner((0..engines.len() as u64).map(candidate).collect(), f64::INFINITY);
        let position = |priced: PricedJob| priced.job.question.quantities()[0].length().unwrap();
        (
            winner.map(position).map_err(|refusal| refusal.unwrap().reason),
            spent.get(),
        )
    }

    #[test]
    fn looking_takes_a_small_share_of_the_best_price() {
        let (winner, spent) = hold(&[
            |_| firm(1.0, 0.0),
            |look| tried(look, 3.0, 3.0),
            |look| tried(look, 1e6, 1e6),
        ]);
        assert!(winner == Ok(0) && spent < 0.25, "{spent}");
    }

    #[test]
    fn a_far_guess_must_win_clearly_and_a_wild_one_gets_another_look() {
        assert_eq!(
            hold(&[|_| firm(1000.0, 0.0), |look| tried(look, 200.0, 1e6)]).0,
            Ok(0)
        );
        assert_eq!(
            hold(&[|_| firm(1000.0, 0.0), |look| tried(look, 20.0, 20.0)]).0,
            Ok(1)
        );
        assert_eq!(
            hold(&[|_| firm(1000.0, 0.0), |look| tried(look, 1e12, 0.2)]).0,
            Ok(1)
        );
    }

    #[test]
    fn a_cheap_provisional_guess_does_not_get_an_endless_look() {
        let growing: FakeEngine = |look| Quote {
            is_provisional: true,
            next_look_seconds: Some(look.next().trial_seconds()),
            ..tried(look, look.trial_seconds(), 1e6)
        };
        let (winner, spent) = hold(&[growing, |look| tried(look, 1e3, 0.01)]);
        assert!(winner == Ok(1) && spent < 10.0, "{spent}");
    }

    #[test]
    fn a_provisional_winner_can_still_lose_and_a_refusal_gives_the_nearest_miss() {
        let too_large: FakeEngine = |look| Quote {
            is_provisional: look != Look::LAST,
            ..firm(1.0, if look == Look::LAST { 200.0 } else { 0.0 })
        };
        assert_eq!(hold(&[too_large, |_| firm(5.0, 0.0)]).0, Ok(1));
        let reason = hold(&[|_| firm(1e12, 0.0), too_large]).0.unwrap_err();
        assert!(
            reason.starts_with("row 1 by memo needs about 200 B") && !reason.contains("row 0"),
            "{reason}"
        );
    }
}
