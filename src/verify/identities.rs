//! The checks that need no counting.

use num_bigint::BigInt;

use super::Claims;
use super::report::{Check, Strength};
use crate::math::polynomial::extrapolate;
use crate::oeis::entries_of;
use crate::store::ResultsFolder;
use crate::table::{Knowledge, Polynomial, Quantity};

pub(super) fn published(claims: &Claims) -> Check {
    let mut check = Check::new("equal to the published values", Strength::Independent);
    let mut used = Vec::new();
    for entry in entries_of(&claims.problem) {
        let source = format!("{} has", entry.id);
        for (quantity, value) in entry
            .published()
            .filter(|(quantity, _)| claims.values.contains_key(quantity))
        {
            check.compare(claims, quantity, value, &source);
            used.push(entry.id.as_str());
        }
    }
    used.dedup();
    check.scope = used.join(" ");
    check
}

pub(super) fn too_long(claims: &Claims) -> Check {
    let mut check = Check::new(
        "zero where the board has no room for the walk",
        Strength::Independent,
    );
    let nothing = Knowledge::new(&claims.problem);
    for &quantity in claims
        .values
        .keys()
        .filter(|&&quantity| nothing.is_ruled_out(quantity))
    {
        check.compare(claims, quantity, 0, "the board has room for");
    }
    check
}

/// a(k) = 3a(k-1) - 3a(k-2) + a(k-3), wherever four consecutive values are on the quadratic. Each further side of the
/// boards takes one more value.
pub(super) fn recurrence(claims: &Claims, from_boxes: bool) -> Check {
    let mut check = Check::new("the recurrence holds between the stored values", Strength::Intact);
    let cell = |n, k| Quantity::in_table(&claims.problem.piece, n, k);
    for (&n, row) in claims.rows().iter().filter(|_| claims.problem.has_plane()) {
        let values: Vec<_> = row
            .range(Polynomial::first_k(&claims.problem.piece, n)..)
            .collect();
        let mut wrong = None;
        let order = claims.problem.dimensions() + 1;
        for window in values
            .windows(order + 1)
            .filter(|window| window[0].0 + order as u64 == *window[order].0)
        {
            let earlier = Vec::from_iter(
                window[..order]
                    .iter()
                    .map(|&(_, &value)| BigInt::from(value.clone())),
            );
            let expected = extrapolate(&earlier, order as u64);
            let (&k, &value) = window[order];
            // One wrong value spoils the next few as well, which are not to blame.
            if wrong.is_none_or(|wrong| wrong < *window[0].0) {
                wrong = (expected != BigInt::from(value.clone())).then_some(k);
                let source = if order == 3 {
                    "the three values before it give"
                } else {
                    "the values before it give"
                };
                check.compare(claims, cell(n, k), expected, source);
            }
            window.iter().for_each(|&(&k, _)| check.cover(cell(n, k)));
        }
    }
    check.scope = if from_boxes {
        "true by construction for a row from bounding boxes"
    } else {
        "shows consistency only"
    }
    .into();
    check
}

pub(super) fn polynomials(claims: &Claims, results: &ResultsFolder) -> Check {
    let name = match claims.problem.dimensions() {
        2 => "the table matches the quadratics of the boxes",
        _ => "the table matches the polynomials of the boxes",
    };
    let mut check = Check::new(name, Strength::Intact);
    for (&n, boxes) in results.ledger.known().rows() {
        let polynomial = Polynomial::new(&claims.problem.piece, n, boxes);
        for &(_, k) in results
            .cells
            .range((n, polynomial.from_k)..(n + 1, 0))
            .map(|(cell, _)| cell)
        {
            check.compare(
                claims,
                Quantity::in_table(&claims.problem.piece, n, k),
                polynomial.at(k),
                "the boxes give",
            );
        }
    }
    check
}

/// A spare prime comes from the same code and the same states, so it is not a second count.
pub(super) fn spare_primes(claims: &Claims, folder: &ResultsFolder) -> Check {
    let mut check = Check::new(
        "a spare prime agreed, which checks the arithmetic only",
        Strength::Intact,
    );
    let checked: Vec<_> = folder
        .ledger
        .findings()
        .iter()
        .filter(|finding| finding.job.own_check().is_some())
        .collect();
    check.cover_all(claims, |quantity| {
        checked
            .iter()
            .any(|finding| finding.job.question.settles(quantity))
    });
    check
}

pub(super) fn double_checks(claims: &Claims, folder: &ResultsFolder) -> Check {
    let mut check = Check::new(
        "the ledger has two independent counts that agree",
        Strength::Independent,
    );
    let is_counted = |quantity| {
        folder
            .found(quantity)
            .or_else(|| folder.over_column(quantity))
            .is_some()
    };
    check.cover_all(claims, |quantity| {
        folder.ledger.is_double_checked(quantity) && is_counted(quantity)
    });
    folder
        .ledger
        .disputes()
        .iter()
        .for_each(|dispute| check.fail(format!("MISMATCH: {}", dispute.description)));
    check
}

pub(super) fn spot_checks(claims: &Claims, folder: &ResultsFolder) -> Check {
    let mut check = Check::new(
        "the ledger has passes at random points that agree with the column, which are not a second count",
        Strength::Intact,
    );
    check.cover_all(claims, |quantity| folder.ledger.is_spot_checked(quantity));
    check
}
