//! What was asked for, and every finished job with its answer. Whether findings confirm or contradict
//! each other is worked out from them, not stored.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Answer, Job, Knowledge, Quantity, Question, Route, Selection};
use crate::board::{Board, Piece, Problem};
use crate::error::{Error, Result};

/// A finished job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub job: Job,
    pub version: String,
    /// The time that its units took, summed over the threads.
    pub milliseconds: u64,
    #[serde(with = "super::decimal")]
    pub answer: Answer,
    /// Fields that a later release has added, which are kept as they are.
    #[serde(flatten)]
    pub later: BTreeMap<String, serde_json::Value>,
}

/// Two values for one quantity.
#[derive(Clone, Debug)]
pub(crate) struct Dispute {
    /// The findings that it puts in doubt, by position.
    pub findings: Vec<usize>,
    pub description: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    pub selection: Selection,
    findings: Vec<Finding>,
    disputes: Vec<Dispute>,
    /// What the findings that are not in dispute give.
    known: Knowledge,
}

impl Ledger {
    pub fn new(problem: &Problem) -> Self {
        Self {
            selection: Selection::default(),
            findings: Vec::new(),
            disputes: Vec::new(),
            known: Knowledge::new(problem),
        }
    }

    pub fn problem(&self) -> &Problem {
        self.known.problem()
    }

    pub fn piece(&self) -> &Piece {
        &self.problem().piece
    }

    pub fn known(&self) -> &Knowledge {
        &self.known
    }

    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    pub fn disputes(&self) -> &[Dispute] {
        &self.disputes
    }

    pub fn has(&self, job: Job) -> bool {
        self.findings.iter().any(|finding| finding.job == job)
    }

    /// Adds a finding, unless the same job already gave the same answer.
    pub fn add(&mut self, finding: Finding) {
        let repeats = |old: &Finding| old.job == finding.job && old.answer == finding.answer;
        if self.findings.iter().any(repeats) {
            return;
        }
        self.known.learn(&finding.answer);
        self.findings.push(finding);
        let new = self.findings.len() - 1;
        let disputes: Vec<_> = (0..new)
            .filter_map(|old| self.compare(old, new))
            .chain(self.compare_sums())
            .collect();
        if !disputes.is_empty() {
            self.disputes.extend(disputes);
            let trusted = self
                .findings
                .iter()
                .enumerate()
                .filter(|&(at, _)| self.dispute_over(at).is_none());
            self.known = self.known.only(trusted.map(|(_, finding)| &finding.answer));
        }
    }

    fn compare(&self, old: usize, new: usize) -> Option<Dispute> {
        let pair = [&self.findings[old], &self.findings[new]];
        let shared = |quantity: &Quantity| pair.iter().all(|finding| finding.job.question.settles(*quantity));
        let named = pair.iter().flat_map(|finding| finding.job.question.quantities());
        named.clone().find(shared)?;
        let boxes = pair
            .iter()
            .flat_map(|finding| finding.answer.values())
            .map(|(quantity, _)| quantity);
        named.chain(boxes).filter(shared).find_map(|quantity| {
            let [a, b] = pair.map(|finding| finding.answer.get(quantity).unwrap_or_default());
            let [by_a, by_b] = pair.map(|finding| finding.job.to_string());
            let description = format!(
                "{} is {a} from {by_a}, but {b} from {by_b}",
                quantity.name(self.piece())
            );
            (a != b).then(|| Dispute {
                findings: vec![old, new],
                description,
            })
        })
    }

    /// Each total and pass against its column, once that is whole.
    fn compare_sums(&self) -> impl Iterator<Item = Dispute> {
        let sums = self
            .findings
            .iter()
            .enumerate()
            .filter(|(_, finding)| is_sum(finding.job.question));
        let values = sums.flat_map(|(at, finding)| {
            finding
                .answer
                .values()
                .into_iter()
                .map(move |value| (at, finding, value))
        });
        values.filter_map(|(at, finding, (quantity, value))| {
            let board = quantity.board()?;
            let sum = self
                .known
                .over_column(quantity)
                .filter(|sum| *sum != value && self.dispute_over(at).is_none())?;
            Some(Dispute {
                findings: (0..self.findings.len())
                    .filter(|&other| other == at || self.findings[other].job.question.board() == Some(board))
                    .collect(),
                description: format!(
                    "{} is {value} by {}, but its column sums to {sum}",
                    quantity.name(self.piece()),
                    finding.job.engine_name()
                ),
            })
        })
    }

    pub fn dispute_over(&self, finding: usize) -> Option<&Dispute> {
        self.disputes
            .iter()
            .find(|dispute| dispute.findings.contains(&finding))
    }

    /// An error if any two findings disagree.
    pub fn require_agreement(&self) -> Result<()> {
        self.disputes.first().map_or(Ok(()), |dispute| {
            Err(Error::failed(format!("MISMATCH: {}", dispute.description)))
        })
    }

    /// The jobs by other routes that, between them, counted everything in `finding` again.
    pub fn witnesses(&self, finding: &Finding) -> Option<BTreeSet<Job>> {
        let witness = |quantity| {
            let mut jobs = self.findings.iter().map(|other| other.job);
            jobs.rfind(|other| other.route() != finding.job.route() && other.question.settles(quantity))
        };
        // A sweep may count lengths that the board has no room for, which need no witness.
        let quantities = finding.job.question.quantities().into_iter();
        let witnesses = quantities
            .map(|quantity| (witness(quantity), quantity))
            .filter(|&(witness, quantity)| witness.is_some() || !self.known.is_ruled_out(quantity));
        witnesses
            .map(|(witness, _)| witness)
            .collect::<Option<BTreeSet<_>>>()
            .filter(|jobs| !jobs.is_empty())
    }

    fn routes(&self, quantity: Quantity) -> BTreeSet<Route> {
        let jobs = self.findings.iter().map(|finding| finding.job);
        jobs.filter(|job| job.question.settles(quantity))
            .map(Job::route)
            .collect()
    }

    /// The one meaning of "confirmed": two counts by different routes agree, or the board has no room for
    /// the walks. For a total, its column may be one of the counts. A spot check is not a count.
    pub fn is_confirmed(&self, quantity: Quantity) -> bool {
        let own = self.routes(quantity);
        own.len() > 1
            || self.known.is_ruled_out(quantity)
            || match quantity {
                Quantity::Total { board } => self
                    .known
                    .possible_lengths(board)
                    .of_total()
                    .all(|n| self.routes(Quantity::Cell { n, board }).union(&own).count() > 1),
                _ => false,
            }
    }

    /// The totals and passes that agree with a board's whole column, and took another route than this.
    pub fn sums_over(&self, board: Board, route: Route) -> impl Iterator<Item = Job> {
        let is_whole = self.known.over_column(Quantity::Total { board }).is_some();
        let jobs = self.findings.iter().map(|finding| finding.job);
        jobs.filter(move |job| {
            is_whole && is_sum(job.question) && job.question.board() == Some(board) && job.route() != route
        })
    }

    /// Whether a pass at a random point, by another route, agrees with the column of a cell or a total.
    pub fn is_spot_checked(&self, quantity: Quantity) -> bool {
        let (Quantity::Cell { board, .. } | Quantity::Total { board }) = quantity else {
            return false;
        };
        let is_pass = |job: Job| matches!(job.question, Question::Pass { .. });
        self.routes(quantity)
            .into_iter()
            .any(|route| self.sums_over(board, route).any(is_pass))
    }
}

/// Whether its values are sums over columns.
fn is_sum(question: Question) -> bool {
    matches!(
        question,
        Question::Total { .. } | Question::Pass { .. } | Question::Strip { tours: false, .. }
    )
}
