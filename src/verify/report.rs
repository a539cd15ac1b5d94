//! What each check found, and what none of them covered.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use serde_json::{Value, json};

use super::Claims;
use crate::error::{Error, Result};
use crate::input::{looks_rounded, rounding_note};
use crate::table::Quantity;

/// The most failures of one check, and the most runs of uncovered values, that are spelt out.
const SHOWN: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strength {
    /// Passing shows that values were not damaged after they were counted.
    Intact,
    /// Passing shows that something other than their own count gives the same values.
    Independent,
}

pub(super) struct Check {
    name: &'static str,
    strength: Strength,
    covered: BTreeSet<Quantity>,
    /// How many values it looked at, if they are not claims.
    pub values: usize,
    /// What it was applied to, in words.
    pub scope: String,
    /// Each after the value that it is about, if it is about one.
    failures: Vec<(Option<Quantity>, String)>,
}

impl Check {
    pub fn new(name: &'static str, strength: Strength) -> Self {
        Self {
            name,
            strength,
            covered: BTreeSet::new(),
            values: 0,
            scope: String::new(),
            failures: Vec::new(),
        }
    }

    pub fn cover(&mut self, quantity: Quantity) {
        self.covered.insert(quantity);
    }

    /// Takes the values that pass a test as checked.
    pub fn cover_all(&mut self, claims: &Claims, test: impl Fn(Quantity) -> bool) {
        let quantities = claims.values.keys().copied();
        self.covered.extend(quantities.filter(|&quantity| test(quantity)));
    }

    pub fn fail(&mut self, failure: String) {
        self.failures.push((None, failure));
    }

    pub fn fail_at(&mut self, quantity: Quantity, failure: String) {
        self.failures.push((Some(quantity), failure));
    }

    pub fn has_failed(&self) -> bool {
        !self.failures.is_empty()
    }

    fn values(&self) -> usize {
        self.values.max(self.covered.len())
    }

    fn outcome(&self) -> &'static str {
        match (self.failures.len(), self.values()) {
            (0, 0) => "none",
            (0, _) => "ok",
            _ => "FAILED",
        }
    }

    /// Compares the claim about a quantity, if there is one, with what `source` gives.
    pub fn compare(
        &mut self,
        claims: &Claims,
        quantity: Quantity,
        expected: impl Into<BigInt>,
        source: &str,
    ) {
        let Some(claim) = claims.values.get(&quantity) else {
            return;
        };
        let expected = expected.into();
        if self.covered.insert(quantity) && BigInt::from(claim.value.clone()) != expected {
            let found = &claim.value / claim.divisor;
            let expected = expected / claim.divisor;
            let line = claim
                .line
                .map_or_else(String::new, |line| format!("line {line}: "));
            let part = if claim.divisor == 1 {
                String::new()
            } else {
                format!(", over {},", claim.divisor)
            };
            let note = rounding_note(&found);
            self.fail_at(
                quantity,
                format!(
                    "{line}{}{part} is {found}, but {source} {expected}{note}",
                    quantity.name(&claims.problem.piece)
                ),
            );
        }
    }
}

/// What each check found.
pub struct Report<'a> {
    claims: &'a Claims,
    checks: Vec<Check>,
}

impl<'a> Report<'a> {
    pub(super) fn new(claims: &'a Claims) -> Self {
        Self {
            claims,
            checks: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, check: Check) {
        self.checks.push(check);
    }

    /// For a check that few subjects have any use for.
    pub(super) fn add_if_any(&mut self, check: Check) {
        self.checks.extend((check.values() > 0).then_some(check));
    }

    /// The claims that no independent check covered.
    fn unconfirmed(&self) -> impl Iterator<Item = Quantity> {
        let confirmed = |quantity: &Quantity| {
            self.checks
                .iter()
                .any(|check| check.strength == Strength::Independent && check.covered.contains(quantity))
        };
        self.claims
            .values
            .keys()
            .copied()
            .filter(move |quantity| !confirmed(quantity))
    }

    /// A spreadsheet rounds all the long values of a file, and a true count may end in a few zeros by chance.
    /// So values that no check covered are taken as rounded if every long one has only zeros from its 16th
    /// digit on, and those are too many for chance.
    pub(super) fn reject_unchecked_rounding(&mut self) {
        const TOO_MANY_ZEROS: usize = 6;
        let shown =
            |quantity: &Quantity| &self.claims.values[quantity].value / self.claims.values[quantity].divisor;
        let long = self
            .claims
            .values
            .keys()
            .map(shown)
            .filter(|value| *value >= 10_u64.pow(15).into());
        let together: usize = long
            .map(|value| looks_rounded(&value))
            .sum::<Option<usize>>()
            .unwrap_or(0);
        let suspect = |quantity: &Quantity| {
            looks_rounded(&shown(quantity))
                .is_some_and(|zeros| together >= TOO_MANY_ZEROS || zeros >= 2 * TOO_MANY_ZEROS)
        };
        let describe = |quantity: Quantity| {
            let line = self.claims.values[&quantity].line.unwrap_or(0);
            let name = quantity.name(&self.claims.problem.piece);
            let value = shown(&quantity);
            format!("line {line}: {name} is {value}, which looks rounded to 15 digits, as a spreadsheet does")
        };
        let mut check = Check::new(
            "values that could not be counted again keep all their digits",
            Strength::Intact,
        );
        check.failures = self
            .unconfirmed()
            .filter(suspect)
            .map(|quantity| (Some(quantity), describe(quantity)))
            .collect();
        check.values = check.failures.len();
        self.add_if_any(check);
    }

    /// A line for each check and each failure, and last the values that no independent check covered.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.claims.origin.clone());
        for check in &self.checks {
            let verdict = check.outcome();
            let values = check.values();
            let scope = if check.scope.is_empty() {
                String::new()
            } else {
                format!(" ({})", check.scope)
            };
            lines.push(format!("{verdict:<6} {values:>6} values: {}{scope}", check.name));
            lines.extend(
                check
                    .failures
                    .iter()
                    .take(SHOWN)
                    .map(|(_, failure)| format!("         {failure}")),
            );
            lines.extend(
                (check.failures.len() > SHOWN)
                    .then(|| format!("         and {} more", check.failures.len() - SHOWN)),
            );
        }
        let unconfirmed: Vec<_> = self.unconfirmed().collect();
        lines.push(match unconfirmed.len() {
            0 => format!(
                "not covered by any independent check: none of the {} values",
                self.claims.values.len()
            ),
            count => format!(
                "not covered by any independent check: {count} of the {} values: {}",
                self.claims.values.len(),
                self.runs(&unconfirmed)
            ),
        });
        lines
    }

    /// Names quantities, with neighbours in a row as one range.
    fn runs(&self, quantities: &[Quantity]) -> String {
        let piece = &self.claims.problem.piece;
        let cell = |quantity: &Quantity| quantity.place_in_table(piece);
        let runs = quantities.chunk_by(|a, b| cell(a).is_some_and(|(n, k)| cell(b) == Some((n, k + 1))));
        let name = |run: &[Quantity]| match cell(&run[0]) {
            Some((n, k)) if run.len() > 1 => format!("T({n},{k}..{})", k + run.len() as u64 - 1),
            _ => run[0].name(piece),
        };
        let mut names: Vec<_> = runs.take(SHOWN + 1).map(name).collect();
        if let Some(last) = names.get_mut(SHOWN) {
            *last = "and more".into();
        }
        names.join(", ")
    }

    /// An error that gives the first failure, or says that nothing was checked independently.
    pub fn verdict(&self) -> Result<Verdict> {
        // Several checks may find the same wrong value.
        let mut seen = BTreeSet::new();
        let failures = self.checks.iter().flat_map(|check| &check.failures);
        let mut failures =
            failures.filter(|(quantity, _)| quantity.is_none_or(|quantity| seen.insert(quantity)));
        if let Some((_, first)) = failures.next() {
            return Err(Error::failed(match failures.count() {
                0 => first.clone(),
                more => format!("{first} (and {more} more)"),
            }));
        }
        let values = self.claims.values.len();
        match values - self.unconfirmed().count() {
            0 => Err(Error::failed(
                "nothing could be checked independently, so nothing is verified",
            )),
            checked if checked < values => Ok(Verdict::Partly { checked, values }),
            _ => Ok(Verdict::Verified),
        }
    }

    /// The same as JSON, with the verdict.
    pub fn to_json(&self) -> Value {
        let check = |check: &Check| {
            json!({
                "check": check.name,
                "outcome": check.outcome().to_lowercase(),
                "independent": check.strength == Strength::Independent,
                "values": check.values(),
                "scope": check.scope,
                "failures": check.failures.iter().map(|(_, failure)| failure).collect::<Vec<_>>(),
            })
        };
        let unconfirmed: Vec<_> = self
            .unconfirmed()
            .map(|quantity| quantity.name(&self.claims.problem.piece))
            .collect();
        let verdict = match self.verdict() {
            Ok(Verdict::Verified) => "verified",
            Ok(Verdict::Partly { .. }) => "partly checked",
            Err(_) if self.checks.iter().any(Check::has_failed) => "failed",
            Err(_) => "not checked",
        };
        json!({
            "verdict": verdict,
            "origin": self.claims.origin,
            "values": self.claims.values.len(),
            "checked": self.claims.values.len() - unconfirmed.len(),
            "not_covered": unconfirmed,
            "checks": self.checks.iter().map(check).collect::<Vec<_>>(),
        })
    }
}

/// How much of a subject, in which nothing is wrong, was checked independently.
pub enum Verdict {
    /// Every value.
    Verified,
    /// Only some.
    Partly {
        /// How many were.
        checked: usize,
        /// How many there are.
        values: usize,
    },
}
