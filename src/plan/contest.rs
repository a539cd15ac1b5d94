//! The choice among jobs whose prices take time to find: by trials of the job itself, or by a search for
//! a good order. So each candidate is looked at in steps of growing effort. A step is worth taking if its
//! effort is a small share of the best price so far, and the share is the smaller the further behind the
//! candidate is. The step that is most worth it comes first, and the contest ends when none is.

use super::planner::{Planner, PricedJob};
use crate::engine::{Price, SearchStage};
use crate::error::{Error, Result};
use crate::table::{Job, Method, Question};

/// The allowance of a first trial, what each further one multiplies it by, and the most.
pub(super) const FIRST_TRIAL_SECONDS: f64 = 0.004;
const TRIAL_GROWTH: f64 = 4.0;
const LAST_TRIAL_SECONDS: f64 = 1.024;
/// A trial that is not this many times as long as the one before it shows little more.
const LEAST_TRIAL_GROWTH: f64 = 2.0;
/// The first look at the halves, which has to find separators.
const PLAIN_CUT_SECONDS: f64 = 0.02;

/// The most that a step may take of the best price: for the leader, for a candidate that is just behind it,
/// and for one that has not been looked at.
const LEADER_SHARE: f64 = 1.0 / 2.0;
const RIVAL_SHARE: f64 = 1.0 / 4.0;
const NEWCOMER_SHARE: f64 = 1.0 / 8.0;
/// A transfer that leads gets less for a long listing, which keeps only one thread busy.
const LISTING_SHARE: f64 = 1.0 / 4.0;
/// Early guesses can be far out, so a step up to this long gets this share however far behind it is.
const SHORT_STEP_SECONDS: f64 = 0.3;
const SHORT_STEP_SHARE: f64 = 1.0 / 128.0;
/// A candidate that is this many times dearer than the leader gets no longer step.
const HOPELESS_FACTOR: f64 = 1e4;

/// A guess must be this many times as quick as a firm price.
const GUESS_HANDICAP: f64 = 3.0;
/// One that is over this many times its trial may be far too low, so it counts as longer in proportion, up to
/// a point.
const NEAR_GUESS_FACTOR: f64 = 8.0;
const MOST_REMOTENESS: f64 = 12.0;
/// A leader that loses only for that gets longer trials, within this share of the best price and these seconds.
const PROOF_SHARE: f64 = 1.0 / 128.0;
const LONGEST_PROOF_SECONDS: f64 = 70.0;
/// A job of one unit that takes longer than this must be twice as quick as one that can resume.
const LONG_UNIT_SECONDS: f64 = 60.0;
/// A transfer may fit though its guessed memory is this many times the limit.
const MOST_OVERESTIMATE: f64 = 3.0;

/// How far a candidate has been looked at.
#[derive(Clone, Copy)]
enum Standing {
    New,
    /// Its price is a guess, from a trial of so many seconds.
    Tried(f64),
    /// Its price is that of the order from this stage, and the next stage takes so many seconds.
    Searched(SearchStage, f64),
    /// Its price is firm, or it is not possible.
    Settled,
}

pub(super) struct Candidate {
    job: Job,
    /// How many jobs like this one it would take.
    times: f64,
    standing: Standing,
    offer: Option<Result<PricedJob>>,
    /// What the last stage of its search divided its price by. The next may well do so again.
    gain: f64,
}

impl Candidate {
    pub fn new(job: Job) -> Self {
        Self {
            job,
            times: 1.0,
            standing: Standing::New,
            offer: None,
            gain: 1.0,
        }
    }

    /// For a job that stands for several.
    pub fn times(self, times: f64) -> Self {
        Self { times, ..self }
    }

    /// For a job that must be priced whatever that takes, since it has saved work.
    pub fn begun(planner: &Planner<'_>, job: Job) -> Self {
        Self {
            standing: Standing::Settled,
            offer: Some(planner.quote(job, 0.0)),
            ..Self::new(job)
        }
    }

    /// Its offer, with as little memory as it may turn out to need.
    fn at_best(&self) -> Option<PricedJob> {
        let mut priced = *self.offer.as_ref()?.as_ref().ok()?;
        if priced.price.is_guess && self.job.method == Method::Transfer {
            priced.price.cost.bytes /= MOST_OVERESTIMATE;
        }
        Some(priced)
    }

    /// Its seconds, and more if it needs too much memory.
    fn estimate(&self, memory: u64) -> f64 {
        self.at_best().map_or(f64::INFINITY, |priced| {
            let excess = (priced.price.cost.bytes / memory as f64).max(1.0);
            self.times * priced.seconds() * excess * excess
        })
    }

    /// What its price is multiplied by for being a guess from too small a part of the job.
    fn remoteness(&self, priced: &PricedJob) -> f64 {
        match self.standing {
            Standing::Tried(seconds) => {
                (priced.expected_seconds() / seconds / NEAR_GUESS_FACTOR).clamp(1.0, MOST_REMOTENESS)
            }
            _ => 1.0,
        }
    }

    /// What the winner is chosen by.
    fn weighed_seconds(&self, priced: &PricedJob) -> f64 {
        let Price { units, is_guess, .. } = priced.price;
        // A trial that finished has done the counting.
        let is_counted = !is_guess && matches!(self.job.method, Method::Memo | Method::Sparse);
        let handicap = match is_guess {
            true => GUESS_HANDICAP * self.remoteness(priced),
            false if units == 1 && priced.seconds() > LONG_UNIT_SECONDS => 2.0,
            false => 1.0,
        };
        (self.times - f64::from(is_counted)) * priced.seconds() * handicap
    }

    /// Takes the next step, which may last so long if it is a trial.
    fn look(&mut self, planner: &Planner<'_>, seconds: f64) {
        let job = self.job;
        let stage = match self.standing {
            Standing::New if !job.method.is_priced_by_trial() => Some(SearchStage::Plain),
            Standing::Searched(SearchStage::Plain, _) => Some(SearchStage::Brief),
            _ => None,
        };
        // The price gives the reason, if there is no outlook.
        if let Some(stage) = stage
            && let Ok(outlook) = planner.engines.outlook(job, stage)
        {
            if let Some(earlier) = self.at_best() {
                self.gain = (earlier.price.cost.seconds / outlook.cost.seconds).max(1.0);
            }
            self.standing = Standing::Searched(stage, outlook.search_seconds);
            self.offer = Some(Ok(PricedJob {
                job,
                price: Price {
                    cost: outlook.cost,
                    ..Price::default()
                },
                saved_seconds: 0.0,
            }));
            return;
        }
        let offer = planner.quote(job, seconds);
        self.standing = match offer {
            Ok(priced) if priced.price.is_guess => Standing::Tried(seconds),
            _ => Standing::Settled,
        };
        self.offer = Some(offer);
    }
}

struct Contest<'a> {
    planner: &'a Planner<'a>,
    /// The seconds of the best other way.
    to_beat: f64,
    candidates: Vec<Candidate>,
}

impl Contest<'_> {
    fn acceptable(&self, candidate: &Candidate) -> Option<PricedJob> {
        self.planner.accept(candidate.at_best()?).ok()
    }

    /// A transfer cannot make do with less memory, so only a firm price shows that it fits. That takes
    /// listing its matrix, which the job then uses.
    fn must_be_listed(&self, candidate: &Candidate) -> bool {
        candidate.job.method == Method::Transfer && self.planner.trial_memory >= self.planner.memory
    }

    /// The weighed seconds of a candidate that could win as it stands.
    fn reliable_seconds(&self, candidate: &Candidate) -> Option<f64> {
        let is_reliable = match candidate.standing {
            Standing::New | Standing::Searched(..) => false,
            Standing::Tried(seconds) => {
                LEAST_TRIAL_GROWTH * seconds > LAST_TRIAL_SECONDS && !self.must_be_listed(candidate)
            }
            Standing::Settled => true,
        };
        let priced = self.acceptable(candidate).filter(|_| is_reliable)?;
        Some(candidate.weighed_seconds(&priced))
    }

    /// The least seconds that are sure to be on offer. More search only lowers a sweep's price.
    fn assured_seconds(&self) -> f64 {
        let assured = |candidate: &Candidate| match candidate.standing {
            Standing::Searched(..) => Some(candidate.times * self.acceptable(candidate)?.seconds()),
            _ => self.reliable_seconds(candidate),
        };
        self.candidates
            .iter()
            .filter_map(assured)
            .fold(self.to_beat, f64::min)
    }

    /// The allowance of a candidate's next trial, if it is to have one. The leader's may be cut short to
    /// stay within its share of the `assured` price.
    fn next_trial(&self, candidate: &Candidate, last: f64, is_leader: bool, assured: f64) -> Option<f64> {
        let usual = (TRIAL_GROWTH * last).min(LAST_TRIAL_SECONDS);
        let seconds = if !is_leader {
            usual
        } else if usual == LAST_TRIAL_SECONDS && self.must_be_listed(candidate) {
            (TRIAL_GROWTH * last.max(candidate.at_best()?.seconds())).min(LISTING_SHARE * assured)
        } else if last >= LAST_TRIAL_SECONDS && self.reliable_seconds(candidate)? > assured {
            (TRIAL_GROWTH * last)
                .min(PROOF_SHARE * assured)
                .min(LONGEST_PROOF_SECONDS)
        } else {
            usual.min(LEADER_SHARE * assured)
        };
        (seconds >= LEAST_TRIAL_GROWTH * last).then_some(seconds)
    }

    /// A candidate's next step, if it is worth taking: the price from which it is so, and its seconds.
    fn step(&self, candidate: &Candidate, assured: f64, best: f64) -> Option<(f64, f64)> {
        let estimate = candidate.estimate(self.planner.memory);
        let is_acceptable = self.acceptable(candidate).is_some();
        let is_leader = is_acceptable && estimate <= best;
        let seconds = match candidate.standing {
            Standing::New if candidate.job.method == Method::Halves => PLAIN_CUT_SECONDS,
            Standing::New => FIRST_TRIAL_SECONDS,
            Standing::Tried(last) => self.next_trial(candidate, last, is_leader, assured)?,
            Standing::Searched(_, seconds) => seconds,
            Standing::Settled => return None,
        };
        let behind = (estimate / candidate.gain / best).max(1.0);
        let share = match candidate.standing {
            Standing::New => NEWCOMER_SHARE,
            _ if is_leader => LEADER_SHARE,
            _ if seconds <= SHORT_STEP_SECONDS => SHORT_STEP_SHARE.max(RIVAL_SHARE / behind.sqrt()),
            _ if behind < HOPELESS_FACTOR => RIVAL_SHARE / behind.sqrt(),
            _ => return None,
        };
        // The search that the assured price rests on has to be finished.
        let is_owed =
            matches!(candidate.standing, Standing::Searched(..)) && is_acceptable && estimate <= assured;
        let worth_from = seconds / share;
        (worth_from <= assured || is_owed).then_some((worth_from, seconds))
    }

    /// The candidate whose step is most worth taking, and the seconds of that step.
    fn next_step(&self) -> Option<(usize, f64)> {
        let assured = self.assured_seconds();
        let best = self
            .candidates
            .iter()
            .filter(|candidate| self.acceptable(candidate).is_some())
            .map(|candidate| candidate.estimate(self.planner.memory))
            .fold(assured, f64::min);
        let steps = self
            .candidates
            .iter()
            .enumerate()
            .filter_map(|(at, candidate)| Some((at, self.step(candidate, assured, best)?)));
        let (at, (_, seconds)) = steps.min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0))?;
        Some((at, seconds))
    }

    /// The best job or, if none will do, why the nearest miss will not.
    /// A remote guess does not displace another way that takes `other_seconds`.
    fn outcome(self, question: Question, other_seconds: f64) -> Result<PricedJob> {
        let memory = self.planner.memory;
        let is_too_remote = |candidate: &Candidate| {
            candidate.at_best().is_some_and(|priced| {
                let remoteness = candidate.remoteness(&priced);
                remoteness > 1.0 && remoteness * candidate.estimate(memory) > other_seconds
            })
        };
        let reliable = self
            .candidates
            .iter()
            .filter(|candidate| !is_too_remote(candidate))
            .filter_map(|candidate| Some((self.reliable_seconds(candidate)?, candidate)));
        let winner = reliable.min_by(|a, b| a.0.total_cmp(&b.0));
        let chosen = winner.map(|(_, candidate)| candidate).or_else(|| {
            let looked_at = self
                .candidates
                .iter()
                .filter(|candidate| candidate.offer.is_some());
            looked_at
                .rev()
                .min_by(|a, b| a.estimate(memory).total_cmp(&b.estimate(memory)))
        });
        let Some(offer) = chosen.and_then(|candidate| candidate.offer.clone()) else {
            return Err(Error::limit(format!("{question} is not possible by that engine")));
        };
        let priced = self.planner.accept(offer?)?;
        match winner {
            Some(_) => Ok(priced),
            None => Err(Error::limit(format!(
                "{} did not finish in the time that there is",
                priced.job
            ))),
        }
    }
}

impl Planner<'_> {
    /// The best of the candidates for a question. It is of no use if it takes over `to_beat` seconds.
    pub(super) fn contest(
        &self,
        question: Question,
        candidates: Vec<Candidate>,
        to_beat: f64,
    ) -> Result<PricedJob> {
        let mut contest = Contest {
            planner: self,
            to_beat: to_beat.min(self.ceiling),
            candidates,
        };
        (self.report)(question);
        while let Some((at, seconds)) = contest.next_step() {
            contest.candidates[at].look(self, seconds);
        }
        contest.outcome(question, to_beat)
    }
}
