//! The checks. A folder or a file is read as a list of claims, each a value for a quantity; every
//! check says which claims it covered, and the report says which none did.

mod claims;
mod counting;
mod identities;
mod report;

use std::path::Path;

pub(crate) use report::Report;

use crate::board::Piece;
use crate::error::Result;
use crate::input;
use crate::job::Session;
use crate::oeis::Entry;
use crate::store::Results;
pub(crate) use claims::Claims;
use report::{Check, Strength};

/// What is to be verified.
pub(crate) struct Subject {
    pub claims: Claims,
    folder: Option<Results>,
}

impl Subject {
    /// Reads a folder, a CSV file or a b-file. `piece` and `entry` are what the person says it is.
    pub fn read(path: &Path, piece: Option<Piece>, entry: Option<&'static Entry>) -> Result<Self> {
        let subject = if path.is_dir() {
            let results = Results::read(path)?;
            Self { claims: Claims::of_folder(&results), folder: Some(results) }
        } else {
            let text = input::read(path)?;
            let beside = path.parent().map(|dir| dir.join(".")).filter(|_| path != Path::new("-"));
            let of_folder = beside.and_then(|dir| Results::piece_in(&dir).ok().flatten());
            let default =
                piece.clone().or(entry.map(|entry| entry.piece.clone())).or(of_folder).unwrap_or_default();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let claims =
                Claims::of_text(&text, &name, &default, entry).map_err(|error| error.at(path.display()))?;
            Self { claims, folder: None }
        };
        for given in piece.iter().chain(entry.map(|entry| &entry.piece)) {
            subject.claims.piece.require(given, path.display())?;
        }
        Ok(subject)
    }

    /// Runs every check. Those that count spend about `budget` seconds of processor time in all.
    pub fn verify(&self, session: &Session<'_>, budget: f64) -> Result<Report<'_>> {
        let (claims, mut report) = (&self.claims, Report::new(&self.claims));
        if let Some(results) = &self.folder {
            report.add(files(results));
            report.add(identities::quadratics(claims, results));
            report.add(identities::double_checks(claims, results));
        }
        report.add(identities::published(claims));
        report.add(identities::too_long(claims));
        report.add(identities::recurrence(claims, self.folder.is_some()));
        report.add(counting::real_boards(claims, session, budget / 2.0)?);
        report.add(match &self.folder {
            Some(results) => counting::recount_findings(claims, results, session, budget / 2.0)?,
            None => counting::recount_claims(claims, session, budget / 2.0)?,
        });
        if self.folder.is_none() {
            report.reject_unchecked_rounding();
        }
        Ok(report)
    }
}

/// Every field of every CSV file against the ledger, whose own checksums held when it was read.
fn files(results: &Results) -> Check {
    let mut check = Check::new("the CSV files match the checksummed ledger", Strength::Intact);
    let mut rows = 0;
    for view in results.views() {
        let path = results.dir.join(view.file);
        let problems = match input::read(&path).and_then(|text| view.compare(&text)) {
            Ok(differences) => [differences.wrong, differences.missing].concat(),
            Err(error) => vec![error.to_string()],
        };
        rows += view.rows.len();
        check.failures.extend(problems.into_iter().map(|problem| format!("{}: {problem}", view.file)));
    }
    if !check.failures.is_empty() && results.is_in_use() {
        check.scope = "a run is writing to the folder, so try again".into();
    }
    check.values = rows;
    check
}
