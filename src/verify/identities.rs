//! The checks that need no counting.

use num_bigint::BigInt;

use super::Claims;
use super::report::{Check, Strength};
use crate::oeis::entries_of;
use crate::store::ResultsFolder;
use crate::table::{Knowledge, Quadratic, Quantity};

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

/// a(k) = 3a(k-1) - 3a(k-2) + a(k-3), wherever four consecutive values are on the quadratic.
pub(super) fn recurrence(claims: &Claims, from_boxes: bool) -> Check {
    let mut check = Check::new("the recurrence holds between the stored values", Strength::Intact);
    let cell = |n, k| Quantity::Cell {
        n,
        board: claims.problem.piece.board(k),
    };
    for (&n, row) in claims.rows().iter().filter(|_| claims.problem.has_plane()) {
        let values: Vec<_> = row
            .range(Quadratic::first_k(&claims.problem.piece, n)..)
            .collect();
        let mut wrong = None;
        for window in values.windows(4).filter(|window| window[0].0 + 3 == *window[3].0) {
            let [a, b, c] = [0, 1, 2].map(|at| BigInt::from((*window[at].1).clone()));
            // One wrong value spoils the three after it as well, which are not to blame.
            let expected: BigInt = (c - b) * 3 + a;
            if wrong.is_none_or(|wrong| wrong < *window[0].0) {
                wrong = (expected != BigInt::from((*window[3].1).clone())).then_some(*window[3].0);
                check.compare(
                    claims,
                    cell(n, *window[3].0),
                    expected,
                    "the three values before it give",
                );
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

pub(super) fn quadratics(claims: &Claims, results: &ResultsFolder) -> Check {
    let mut check = Check::new("the table matches the quadratics of the boxes", Strength::Intact);
    for (&n, boxes) in results.ledger.known().rows() {
        let quadratic = Quadratic::new(&claims.problem.piece, n, boxes);
        for &(_, k) in results
            .cells
            .range((n, quadratic.from_k)..(n + 1, 0))
            .map(|(cell, _)| cell)
        {
            check.compare(
                claims,
                Quantity::Cell {
                    n,
                    board: claims.problem.piece.board(k),
                },
                quadratic.at(k),
                "the quadratic gives",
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
    let covered = claims.values.keys().filter(|&&quantity| {
        checked
            .iter()
            .any(|finding| finding.job.question.settles(quantity))
    });
    covered.for_each(|&quantity| check.cover(quantity));
    check
}

pub(super) fn double_checks(claims: &Claims, folder: &ResultsFolder) -> Check {
    let mut check = Check::new(
        "the ledger has two independent counts that agree",
        Strength::Independent,
    );
    claims
        .values
        .keys()
        .filter(|&&quantity| {
            folder.ledger.is_double_checked(quantity)
                && folder
                    .found(quantity)
                    .or_else(|| folder.over_column(quantity))
                    .is_some()
        })
        .for_each(|&quantity| check.cover(quantity));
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
    claims
        .values
        .keys()
        .filter(|&&quantity| folder.ledger.is_spot_checked(quantity))
        .for_each(|&quantity| check.cover(quantity));
    check
}
