//! The checks that need no counting.

use num_bigint::BigInt;

use super::Claims;
use super::report::{Check, Strength};
use crate::oeis::entries;
use crate::store::Results;
use crate::table::{Knowledge, Quadratic, Quantity};

pub(super) fn published(claims: &Claims) -> Check {
    let mut check = Check::new("equal to the published values", Strength::Independent);
    let mut used = Vec::new();
    for entry in entries().iter().filter(|entry| entry.piece == claims.piece) {
        let source = format!("{} has", entry.id);
        for (quantity, value) in
            entry.published().filter(|(quantity, _)| claims.values.contains_key(quantity))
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
    let mut check = Check::new("zero where the board has no room for the walk", Strength::Independent);
    let nothing = Knowledge::new(&claims.piece);
    for &quantity in claims.values.keys() {
        nothing
            .get(quantity)
            .inspect(|zero| check.compare(claims, quantity, zero.clone(), "the board has room for"));
    }
    check
}

/// a(k) = 3a(k-1) - 3a(k-2) + a(k-3), wherever four consecutive values are on the quadratic.
pub(super) fn recurrence(claims: &Claims, from_boxes: bool) -> Check {
    let mut check = Check::new("the recurrence holds between the stored values", Strength::Intact);
    let cell = |n, k| Quantity::Cell { n, board: claims.piece.board(k) };
    for (&n, row) in claims.rows().iter().filter(|_| !claims.piece.slides()) {
        let values: Vec<_> = row.range(Quadratic::first_k(&claims.piece, n)..).collect();
        for window in values.windows(4).filter(|window| window[0].0 + 3 == *window[3].0) {
            let [a, b, c] = [0, 1, 2].map(|at| BigInt::from((*window[at].1).clone()));
            check.compare(claims, cell(n, *window[3].0), (c - b) * 3 + a, "the three values before it give");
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

pub(super) fn quadratics(claims: &Claims, results: &Results) -> Check {
    let mut check = Check::new("the table matches the quadratics of the boxes", Strength::Intact);
    for (&n, boxes) in results.ledger.known().rows() {
        let quadratic = Quadratic::new(&claims.piece, n, boxes);
        for &(_, k) in results.cells.range((n, quadratic.from_k)..(n + 1, 0)).map(|(cell, _)| cell) {
            check.compare(
                claims,
                Quantity::Cell { n, board: claims.piece.board(k) },
                quadratic.at(k),
                "the quadratic gives",
            );
        }
    }
    check
}

pub(super) fn double_checks(claims: &Claims, results: &Results) -> Check {
    let mut check = Check::new(
        "the ledger has two independent counts that agree, or a spare prime",
        Strength::Independent,
    );
    let ledger = &results.ledger;
    let confirmed = |quantity| {
        ledger.is_double_checked(quantity)
            || ledger
                .findings()
                .iter()
                .any(|finding| finding.own_check.is_some() && finding.question.settles(quantity))
    };
    for &quantity in claims.values.keys() {
        let by_column = |board| {
            (2..=crate::table::longest_walk(&claims.piece, board))
                .all(|n| confirmed(Quantity::Cell { n, board }))
        };
        if confirmed(quantity) || matches!(quantity, Quantity::Total { board } if by_column(board)) {
            check.cover(quantity);
        }
    }
    check
        .failures
        .extend(ledger.disputes().iter().map(|dispute| format!("MISMATCH: {}", dispute.description)));
    check
}
