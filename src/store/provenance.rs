//! The rows of `provenance.csv`: each finished job, and what confirms it.

use std::collections::{BTreeMap, BTreeSet};

use super::{ResultsFolder, spelling};
use crate::engine::Job;
use crate::ledger::{Finding, Ledger};
use crate::table::{Quantity, Question};

pub(super) fn rows(folder: &ResultsFolder) -> Vec<Vec<String>> {
    let mut findings: Vec<_> = folder.ledger.findings().iter().enumerate().collect();
    findings.sort_by_key(|(_, finding)| finding.job.question);
    let row = |(at, finding): (usize, &Finding)| {
        let confirmation = match folder.ledger.dispute_over(at) {
            Some(dispute) => format!("MISMATCH: {}", dispute.description),
            None => confirmation(folder, finding),
        };
        vec![
            spelling::question(finding.job.question),
            finding.engine_name(),
            finding.version.clone(),
            format!(
                "{}.{:03}",
                finding.milliseconds / 1000,
                finding.milliseconds % 1000
            ),
            confirmation,
        ]
    };
    findings.into_iter().map(row).collect()
}

/// How far a witness is from the job that it confirms.
fn relation(witness: &Finding, finding: &Finding) -> &'static str {
    match witness.shares_code_with(finding) {
        false => "other code",
        true if witness.job.route().is_endless != finding.job.route().is_endless => {
            "the same code on another board"
        }
        true => "the same code in another order",
    }
}

/// The jobs that counted a finding again, by their engine.
fn second_counts(ledger: &Ledger, finding: &Finding) -> impl Iterator<Item = String> {
    let mut by_engine: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for witness in ledger.witnesses(finding).into_iter().flatten() {
        let engine = format!("{}, {}", witness.engine_name(), relation(witness, finding));
        by_engine
            .entry(engine)
            .or_default()
            .push(spelling::question(witness.job.question));
    }
    by_engine
        .into_iter()
        .map(|(engine, jobs)| format!("double-checked by {engine}: {}", jobs.join(", ")))
}

/// The entries that have published every value of a finding.
fn publications(folder: &ResultsFolder, finding: &Finding) -> Option<String> {
    // A row has more values than any entry.
    if let Question::Row { .. } = finding.job.question {
        return None;
    }
    let quantities = finding.job.question.quantities().into_iter();
    let counted = quantities.filter(|&quantity| !folder.is_ruled_out(quantity));
    let entries: BTreeSet<&str> = counted
        .map(|quantity| folder.entry_that_agrees(quantity))
        .collect::<Option<_>>()?;
    (!entries.is_empty()).then(|| format!("equal to the published {}", Vec::from_iter(entries).join(" and ")))
}

/// How a finding is confirmed, and what else agrees with it.
fn confirmation(folder: &ResultsFolder, finding: &Finding) -> String {
    let ledger = &folder.ledger;
    let mut ways: Vec<String> = second_counts(ledger, finding).collect();
    ways.extend(publications(folder, finding));
    ways.extend(finding.job.own_check().map(|check| format!("checked by {check}")));
    match finding.job.question {
        Question::Column { board, .. } => {
            let agrees = |sum: Job| {
                format!(
                    "agrees with the {} by {}",
                    spelling::question(sum.question),
                    sum.engine_name()
                )
            };
            ways.extend(ledger.sums_over(board, finding.job.route()).map(agrees));
        }
        Question::Pass { board, .. } if folder.over_column(Quantity::Total { board }).is_some() => {
            ways.push("agrees with the column".into())
        }
        _ => {}
    }
    if ways.is_empty() {
        "not confirmed".into()
    } else {
        ways.join("; ")
    }
}
