//! `ledger.txt`: what was asked for, and every finished job with its answer. Each line is JSON behind
//! a checksum. Whether findings confirm or contradict each other is worked out from them, not stored.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{disk, manifest};
use crate::board::Piece;
use crate::error::{Error, Result};
use crate::input::excerpt;
use crate::table::{Answer, Knowledge, Quantity, Question, Selection};

pub(super) const FILE: &str = "ledger.txt";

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
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Selection(Selection),
    Finding(Finding),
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
    pub fn new(piece: &Piece) -> Self {
        Self {
            selection: Selection::default(),
            findings: Vec::new(),
            disputes: Vec::new(),
            known: Knowledge::new(piece),
        }
    }

    pub(super) fn read(dir: &Path, piece: &Piece) -> Result<Self> {
        let (path, context, mut ledger) = (dir.join(FILE), manifest::context(piece), Self::new(piece));
        for (line, number) in disk::lines(&disk::read_if_present(&path)?.unwrap_or_default()).zip(1..) {
            match disk::unseal(&context, line).and_then(|json| serde_json::from_str(json).ok()) {
                Some(Line::Selection(selection)) => ledger.selection.widen(&selection),
                Some(Line::Finding(finding)) => ledger.add(finding),
                None => {
                    // The start of the line still says which job it was.
                    let start = excerpt(&String::from_utf8_lossy(line.get(9..).unwrap_or_default()));
                    let cause = format!(
                        "{start} is damaged; restore the file, or delete that line to count it again"
                    );
                    return Err(Error::failed(cause).at_line(number).at(path.display()));
                }
            }
        }
        Ok(ledger)
    }

    pub(super) fn write(&self, dir: &Path) -> Result<()> {
        let context = manifest::context(self.piece());
        let lines = std::iter::once(Line::Selection(self.selection.clone()))
            .chain(self.findings.iter().cloned().map(Line::Finding));
        let seal =
            |line| disk::seal(&context, &serde_json::to_string(&line).expect("a ledger is plain data"));
        disk::replace(&dir.join(FILE), lines.map(seal).collect::<String>().as_bytes())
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

    pub fn has(&self, question: Question, engine: &str) -> bool {
        self.findings.iter().any(|finding| finding.question == question && finding.engine == engine)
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
            (0..new).filter_map(|old| self.compare(old, new)).chain(self.compare_totals()).collect();
        if !disputes.is_empty() {
            self.disputes.extend(disputes);
            let trusted = self.findings.iter().enumerate().filter(|&(at, _)| self.dispute_over(at).is_none());
            self.known = Knowledge::of(self.piece(), trusted.map(|(_, finding)| &finding.answer));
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

    /// A total against the sum of its column, once that is whole.
    fn compare_totals(&self) -> impl Iterator<Item = Dispute> {
        self.findings.iter().enumerate().filter_map(|(at, finding)| {
            let Answer::Total { board, count } = &finding.answer else { return None };
            let sum = self.known.column_sum(*board).filter(|sum| sum != count && self.dispute_over(at).is_none())?;
            let on_board = |other: &Finding| matches!(other.answer, Answer::Lengths { board: b, .. } | Answer::Total { board: b, .. } if b == *board);
            Some(Dispute {
                findings: (0..self.findings.len()).filter(|&other| on_board(&self.findings[other])).collect(),
                description: format!("the total on {board} is {count} by {}, but its column sums to {sum}", finding.engine),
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

    /// Whether findings of two families give the quantity.
    pub fn is_double_checked(&self, quantity: Quantity) -> bool {
        let mut families = self
            .findings
            .iter()
            .filter(|finding| finding.question.settles(quantity))
            .map(|finding| &finding.family);
        families.next().is_some_and(|first| families.any(|other| other != first))
    }
}
