//! What was asked for, and every finished job with its answer. Whether findings confirm or contradict
//! each other is worked out from them, not stored.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Answer, Job, Knowledge, Quantity, Question, Selection, longest_walk};
use crate::board::{Board, Piece, Problem};
use crate::error::{Error, Result};

/// A finished job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub question: Question,
    pub engine: String,
    /// Findings of different families share no partial sum.
    pub family: String,
    /// The check that the method itself made, if any.
    pub own_check: Option<String>,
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
        self.known.piece()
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
        self.findings
            .iter()
            .any(|finding| finding.question == job.question && finding.engine == job.engine_name())
    }

    /// Adds a finding, unless the same job already gave the same answer.
    pub fn add(&mut self, finding: Finding) {
        let repeats = |old: &Finding| {
            (old.question, &old.engine, &old.answer) == (finding.question, &finding.engine, &finding.answer)
        };
        if self.findings.iter().any(repeats) {
            return;
        }
        self.known.learn(&finding.answer);
        self.findings.push(finding);
        let new = self.findings.len() - 1;
        let disputes: Vec<_> =
            (0..new).filter_map(|old| self.compare(old, new)).chain(self.compare_sums()).collect();
        if !disputes.is_empty() {
            self.disputes.extend(disputes);
            let trusted = self.findings.iter().enumerate().filter(|&(at, _)| self.dispute_over(at).is_none());
            self.known = Knowledge::of(self.problem(), trusted.map(|(_, finding)| &finding.answer));
        }
    }

    fn compare(&self, old: usize, new: usize) -> Option<Dispute> {
        let pair = [&self.findings[old], &self.findings[new]];
        let shared = |quantity: &Quantity| pair.iter().all(|finding| finding.question.settles(*quantity));
        let named = pair.iter().flat_map(|finding| finding.question.quantities());
        named.clone().find(shared)?;
        let boxes = pair.iter().flat_map(|finding| finding.answer.values()).map(|(quantity, _)| quantity);
        named.chain(boxes).filter(shared).find_map(|quantity| {
            let [a, b] = pair.map(|finding| finding.answer.get(quantity).unwrap_or_default());
            let [by_a, by_b] = pair.map(|finding| format!("{} by {}", finding.question, finding.engine));
            let description =
                format!("{} is {a} from {by_a}, but {b} from {by_b}", quantity.name(self.piece()));
            (a != b).then(|| Dispute { findings: vec![old, new], description })
        })
    }

    /// Each total and pass against its column, once that is whole.
    fn compare_sums(&self) -> impl Iterator<Item = Dispute> {
        self.findings.iter().enumerate().filter_map(|(at, finding)| {
            let (Question::Total { board } | Question::Pass { board, .. }) = finding.question else {
                return None;
            };
            let (quantity, value) = finding.answer.values().pop()?;
            let sum = self
                .known
                .over_column(quantity)
                .filter(|sum| *sum != value && self.dispute_over(at).is_none())?;
            Some(Dispute {
                findings: (0..self.findings.len())
                    .filter(|&other| self.findings[other].question.board() == Some(board))
                    .collect(),
                description: format!(
                    "{} is {value} by {}, but its column sums to {sum}",
                    quantity.name(self.piece()),
                    finding.engine
                ),
            })
        })
    }

    pub fn dispute_over(&self, finding: usize) -> Option<&Dispute> {
        self.disputes.iter().find(|dispute| dispute.findings.contains(&finding))
    }

    /// An error if any two findings disagree.
    pub fn require_agreement(&self) -> Result<()> {
        self.disputes
            .first()
            .map_or(Ok(()), |dispute| Err(Error::failed(format!("MISMATCH: {}", dispute.description))))
    }

    /// The engines of other families that, between them, counted everything in `finding` again.
    pub fn witnesses(&self, finding: &Finding) -> Option<BTreeSet<&str>> {
        let witness = |quantity| {
            let independent =
                |other: &&Finding| other.family != finding.family && other.question.settles(quantity);
            self.findings.iter().rfind(independent).map(|other| other.engine.as_str())
        };
        finding.question.quantities().into_iter().map(witness).collect()
    }

    fn families(&self, quantity: Quantity) -> BTreeSet<&str> {
        self.findings
            .iter()
            .filter(|finding| finding.question.settles(quantity))
            .map(|finding| finding.family.as_str())
            .collect()
    }

    /// Whether findings of two families give the quantity. For a total, its column may be one of them.
    pub fn is_double_checked(&self, quantity: Quantity) -> bool {
        let own = self.families(quantity);
        match quantity {
            Quantity::Total { board } if own.len() < 2 => (2..=longest_walk(self.problem(), board))
                .all(|n| self.families(Quantity::Cell { n, board }).union(&own).count() > 1),
            _ => own.len() > 1,
        }
    }

    /// The totals and passes that agree with a board's whole column, and are of another family than `family`.
    pub fn sums_over(&self, board: Board, family: &str) -> impl Iterator<Item = &Finding> {
        let is_whole = self.known.over_column(Quantity::Total { board }).is_some();
        let is_sum = move |question| matches!(question, Question::Total { board: own } | Question::Pass { board: own, .. } if own == board);
        self.findings
            .iter()
            .filter(move |finding| is_whole && is_sum(finding.question) && finding.family != family)
    }

    /// Whether a pass at a random point, from another family, agrees with the column of a cell or a total.
    pub fn is_spot_checked(&self, quantity: Quantity) -> bool {
        let (Quantity::Cell { board, .. } | Quantity::Total { board }) = quantity else { return false };
        let is_pass = |finding: &Finding| matches!(finding.question, Question::Pass { .. });
        self.families(quantity).iter().any(|family| self.sums_over(board, family).any(is_pass))
    }

    /// How a finding is confirmed, in words.
    pub fn confirmation(&self, at: usize) -> String {
        let finding = &self.findings[at];
        if let Some(dispute) = self.dispute_over(at) {
            return format!("MISMATCH: {}", dispute.description);
        }
        let mut ways = Vec::from_iter(
            self.witnesses(finding)
                .map(|engines| format!("double-checked by {}", Vec::from_iter(engines).join(" and "))),
        );
        ways.extend(finding.own_check.as_ref().map(|check| format!("checked by {check}")));
        match finding.question {
            // The files that 1.0.0 wrote say nothing of sums, and must still match their ledgers.
            Question::Column { board, .. } if finding.version != "1.0.0" => {
                ways.extend(
                    self.sums_over(board, &finding.family)
                        .map(|sum| format!("agrees with the {} by {}", sum.question, sum.engine)),
                );
            }
            Question::Pass { board, .. } if self.known.over_column(Quantity::Total { board }).is_some() => {
                ways.push("agrees with the column".into())
            }
            _ => {}
        }
        if ways.is_empty() { "not confirmed".into() } else { ways.join("; ") }
    }
}
