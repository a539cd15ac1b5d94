//! What was asked for, and every finished job with its answer. Whether findings confirm or contradict
//! each other is worked out from them, not stored.

use std::collections::{BTreeMap, HashMap};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::board::{Board, Piece, Problem};
use crate::engine::{CountedOn, Job, Route};
use crate::error::{Error, Result};
use crate::table::{Answer, Knowledge, Quantity, Question, Selection, Strip};

/// A finished job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub job: Job,
    pub version: String,
    /// The time that its units took, summed over the threads.
    pub milliseconds: u64,
    /// For each component, a checksum of the way that it was divided or ordered, if its engine has a choice of
    /// those. The list is empty if that is not known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<Vec<u32>>,
    #[serde(default, skip_serializing_if = "CountedOn::is_processor")]
    pub device: CountedOn,
    pub answer: Answer,
    /// Fields that a later release has added, which are kept as they are.
    #[serde(flatten)]
    pub later: BTreeMap<String, serde_json::Value>,
}

impl Finding {
    /// The engine, and the GPU if that counted.
    pub fn engine_name(&self) -> String {
        self.job.engine_name() + self.device.suffix()
    }

    /// The GPU has counting code of its own.
    pub fn shares_code_with(&self, other: &Self) -> bool {
        let shares_a_device =
            self.device == other.device || [self.device, other.device].contains(&CountedOn::Both);
        shares_a_device && self.job.shares_code_with(other.job)
    }

    /// Whether the two share no partial sum: they are by other code, on other boards, or in other layouts.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        let [own_route, other_route] = [self.job.route(), other.job.route()];
        if !self.shares_code_with(other) || own_route.is_endless != other_route.is_endless {
            return true;
        }
        let layouts_differ = match (&self.layout, &other.layout) {
            (Some(own), Some(others)) => own.iter().all(|part| !others.contains(part)),
            _ => true,
        };
        own_route != other_route && layouts_differ && self.has_known_layout() && other.has_known_layout()
    }

    pub fn has_known_layout(&self) -> bool {
        self.layout.as_ref().is_none_or(|parts| !parts.is_empty())
    }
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
    /// The positions of the findings that are about one board alone, and under `None` those of the others.
    by_board: HashMap<Option<Board>, Vec<usize>>,
    disputes: Vec<Dispute>,
    /// What the findings that are not in dispute give.
    known: Knowledge,
}

impl Ledger {
    pub fn new(problem: &Problem) -> Self {
        Self {
            selection: Selection::default(),
            findings: Vec::new(),
            by_board: HashMap::new(),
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

    /// Whether a job is done. One whose layout is not known may have to be done again, to be a second count.
    pub fn has(&self, job: Job) -> bool {
        self.about(only_board(job.question))
            .any(|(_, finding)| finding.job == job && finding.has_known_layout())
    }

    /// The findings that may say something of a board, or else all of them, each after its position.
    fn about(&self, board: Option<Board>) -> impl Iterator<Item = (usize, &Finding)> + Clone {
        let listed = |key| self.by_board.get(&key).into_iter().flatten().copied();
        let mut positions = match board {
            Some(_) => Vec::from_iter(listed(None).chain(listed(board))),
            None => Vec::from_iter(0..self.findings.len()),
        };
        positions.sort();
        positions.into_iter().map(|at| (at, &self.findings[at]))
    }

    /// Adds a finding, unless the same job and code already gave the same answer with a known layout.
    pub fn add(&mut self, finding: Finding) {
        let board = only_board(finding.job.question);
        let repeats = |(_, old): &(usize, &Finding)| {
            old.job == finding.job && old.answer == finding.answer && old.shares_code_with(&finding)
        };
        let repeated = self.about(board).find(repeats);
        if let Some((at, old)) = repeated {
            if !old.has_known_layout() {
                self.findings[at] = finding;
            }
            return;
        }
        let new = self.findings.len();
        self.known.learn(&finding.answer);
        self.findings.push(finding);
        self.by_board.entry(board).or_default().push(new);
        let disputes: Vec<_> = self
            .about(board)
            .filter(|&(old, _)| old < new)
            .filter_map(|(old, _)| self.compare(old, new))
            .chain(self.compare_sums(board))
            .chain(self.check_halving(new))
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

    /// Where a walk and its reverse count once, each count is halved, and so must be even.
    fn check_halving(&self, at: usize) -> Option<Dispute> {
        let finding = &self.findings[at];
        let is_odd = |(quantity, value): &(Quantity, BigUint)| {
            !matches!(quantity, Quantity::Pass { .. })
                && self.problem().divisor(quantity.length()) == 2
                && value.bit(0)
        };
        let (quantity, value) = finding.answer.values().into_iter().find(is_odd)?;
        let name = quantity.name(self.piece());
        Some(Dispute {
            findings: vec![at],
            description: format!(
                "{name} is {value} from {}, but walks and their reverses make an even number",
                finding.job
            ),
        })
    }

    /// Each total and pass against its column, once that is whole.
    fn compare_sums(&self, board: Option<Board>) -> impl Iterator<Item = Dispute> {
        let sums = self
            .about(board)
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

    /// The findings that, between them, counted everything in `finding` again. Other code is the better witness.
    pub fn witnesses(&self, finding: &Finding) -> Option<Vec<&Finding>> {
        let mut jobs = BTreeMap::new();
        for quantity in finding.job.question.quantities() {
            let others = self
                .counts_of(quantity)
                .filter(|other| other.is_apart_from(finding));
            match others.max_by_key(|other| !other.shares_code_with(finding)) {
                Some(witness) => jobs.extend([(witness.job, witness)]),
                // A sweep may count lengths that the board has no room for.
                None if self.known.is_ruled_out(quantity) => {}
                None => return None,
            }
        }
        (!jobs.is_empty()).then(|| jobs.into_values().collect())
    }

    pub fn counts_of(&self, quantity: Quantity) -> impl Iterator<Item = &Finding> + Clone {
        let findings = self.about(quantity.board()).map(|(_, finding)| finding);
        findings.filter(move |finding| finding.job.question.settles(quantity))
    }

    /// Whether two counts that share no partial sum agree, or the board has no room for the walks. For a total,
    /// its column may be one of the counts. A spot check is not a count.
    pub fn is_double_checked(&self, quantity: Quantity) -> bool {
        let own = self.counts_of(quantity);
        has_two_apart(own.clone())
            || self.known.is_ruled_out(quantity)
            || match quantity {
                Quantity::Total { board } => {
                    let mut lengths = self.known.possible_lengths(board).of_total();
                    lengths.all(|n| {
                        has_two_apart(self.counts_of(Quantity::Cell { n, board }).chain(own.clone()))
                    })
                }
                Quantity::TotalUpTo { .. } => quantity.parts().all(|cell| self.is_double_checked(cell)),
                _ => false,
            }
    }

    /// An error unless the second counts that were planned for these quantities have turned out to be apart.
    pub fn require_two_counts(&self, quantities: &[Quantity]) -> Result<()> {
        match quantities
            .iter()
            .find(|&&quantity| !self.is_double_checked(quantity))
        {
            None => Ok(()),
            Some(quantity) => Err(Error::failed(format!(
                "{} is not confirmed: its counts had the same layout; count it with another `engine`",
                quantity.name(self.piece())
            ))),
        }
    }

    /// The totals and passes that agree with a board's whole column, and took another route than this.
    pub fn sums_over(&self, board: Board, route: Route) -> impl Iterator<Item = Job> {
        let is_whole = self.known.over_column(Quantity::Total { board }).is_some();
        let jobs = self.about(Some(board)).map(|(_, finding)| finding.job);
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
        self.counts_of(quantity)
            .any(|finding| self.sums_over(board, finding.job.route()).any(is_pass))
    }
}

fn has_two_apart<'a>(findings: impl Iterator<Item = &'a Finding> + Clone) -> bool {
    findings
        .clone()
        .any(|one| findings.clone().any(|other| one.is_apart_from(other)))
}

/// Its board, unless it gives values of others too.
fn only_board(question: Question) -> Option<Board> {
    question
        .board()
        .filter(|_| !matches!(question, Question::Strip(_)))
}

/// Whether its values are sums over columns.
fn is_sum(question: Question) -> bool {
    matches!(
        question,
        Question::Total { .. } | Question::Pass { .. } | Question::Strip(Strip { tours: false, .. })
    )
}
