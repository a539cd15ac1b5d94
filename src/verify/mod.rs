//! The checks. A folder or a file is read as a list of claims, each a value for a quantity; every
//! check says which claims it covered, and the report says which none did.

mod claims;
mod counting;
mod identities;
mod report;

use std::path::Path;

pub use report::{Report, Verdict};

use crate::error::Result;
use crate::input;
use crate::oeis::Given;
use crate::run::Session;
use crate::store::{ResultsFolder, resume_command};
pub(crate) use claims::Claims;
use report::{Check, Strength};

/// What is to be verified.
pub struct Subject {
    claims: Claims,
    folder: Option<ResultsFolder>,
}

impl Subject {
    /// Reads a folder, or the `text` of a CSV file or a b-file.
    pub fn read(path: &Path, text: Option<&str>, given: &Given) -> Result<Self> {
        let stated = given
            .problem
            .iter()
            .chain(given.entry.map(|entry| &entry.problem));
        let subject = if let Some(text) = text {
            let beside = path
                .parent()
                .map(|dir| dir.join("."))
                .filter(|_| path != Path::new("-"));
            let of_folder = beside.and_then(|dir| ResultsFolder::problem_in(&dir).ok().flatten());
            let default = stated.clone().next().cloned().or(of_folder).unwrap_or_default();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let claims =
                Claims::of_text(text, &name, &default, given).map_err(|error| error.at(path.display()))?;
            Self { claims, folder: None }
        } else {
            let folder = ResultsFolder::read(path)?;
            Self {
                claims: Claims::of_folder(&folder),
                folder: Some(folder),
            }
        };
        let own = &subject.claims.problem;
        for given in stated {
            // A piece alone says nothing of the kind of walk.
            if given.is_plain() {
                own.piece.require(&given.piece, path.display())?
            } else {
                own.require(given, path.display())?
            }
        }
        Ok(subject)
    }

    /// What its values count.
    pub fn problem(&self) -> &crate::board::Problem {
        &self.claims.problem
    }

    /// Runs every check. Those that count spend about `budget` seconds of processor time in all,
    /// besides the passes of a `spot_check`.
    pub(crate) fn verify(&self, session: &Session, budget: f64, spot_check: bool) -> Result<Report<'_>> {
        let claims = &self.claims;
        let mut report = Report::new(&self.claims);
        if let Some(results) = &self.folder {
            report.add(files(results));
            report.add(identities::polynomials(claims, results));
            report.add(identities::spare_primes(claims, results));
            report.add(identities::double_checks(claims, results));
            report.add_if_any(identities::spot_checks(claims, results));
        }
        report.add(identities::published(claims));
        report.add(identities::too_long(claims));
        report.add(identities::recurrence(claims, self.folder.is_some()));
        report.add(counting::finite_boards(claims, session, budget / 2.0)?);
        report.add(match &self.folder {
            Some(results) => counting::recount_findings(claims, results, session, budget / 2.0)?,
            None => counting::recount_claims(claims, session, budget / 2.0)?,
        });
        if spot_check {
            report.add(counting::spot_check(claims, session)?);
        }
        if self.folder.is_none() {
            report.reject_unchecked_rounding();
        }
        Ok(report)
    }
}

/// Every field of every CSV file against the ledger, whose own checksums held when it was read.
fn files(results: &ResultsFolder) -> Check {
    let mut check = Check::new("the CSV files match the checksummed ledger", Strength::Intact);
    let mut rows = 0;
    for view in results.views() {
        let path = results.dir.join(view.file);
        let problems = match input::read(&path).and_then(|text| view.compare(&text)) {
            Ok(differences) => [differences.wrong, differences.uncounted, differences.missing].concat(),
            Err(error) => vec![error.to_string()],
        };
        rows += view.rows.len();
        problems
            .into_iter()
            .for_each(|problem| check.fail(format!("{}: {problem}", view.file)));
    }
    if check.has_failed() {
        check.scope = match results.is_in_use() {
            true => "a run is writing to the folder, so try again".into(),
            false => {
                format!(
                    "move any wrong file away, and {} writes them again",
                    resume_command(&results.dir)
                )
            }
        };
    }
    check.values = rows;
    check
}
