//! Reading what a folder, a CSV file or a b-file claims.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry as Slot;

use num_bigint::BigUint;

use crate::board::{Board, Piece};
use crate::error::{Error, Result};
use crate::input::{self, Sheet};
use crate::oeis::{BFile, Entry};
use crate::store::Results;
use crate::table::{Quadratic, Quantity};

pub(super) struct Claim {
    pub value: BigUint,
    /// Where a file makes it.
    pub line: Option<usize>,
    /// What the file shows is the value over this.
    pub divisor: u8,
}

pub(crate) struct Claims {
    pub piece: Piece,
    pub(super) values: BTreeMap<Quantity, Claim>,
}

/// The CSV files that chesswalk writes.
#[derive(Clone, Copy)]
enum Form {
    Table,
    Rectangles,
    Boxes,
    Polynomials,
    Totals,
}

const FORMS: [(Form, &[&str]); 5] = [
    (Form::Table, &["n", "k", "count"]),
    (Form::Rectangles, &["n", "width", "height", "count"]),
    (Form::Boxes, &["n", "width", "height", "walks"]),
    (Form::Polynomials, &["n", "a", "b", "c", "from_k"]),
    (Form::Totals, &["k", "total"]),
];

impl Claims {
    fn new(piece: &Piece) -> Self {
        Self { piece: piece.clone(), values: BTreeMap::new() }
    }

    /// A folder's cells, its rows on the endless board, and its totals.
    pub(super) fn of_folder(results: &Results) -> Self {
        let (piece, known) = (results.piece(), results.ledger.known());
        let cells = results
            .cells
            .iter()
            .map(|(&(n, k), count)| (Quantity::Cell { n, board: piece.board(k) }, count.clone()));
        let planes = known.rows().keys().map(|&n| Quantity::Plane { n });
        let totals =
            results.ledger.selection.totals.iter().map(|&k| Quantity::Total { board: piece.board(k) });
        let others = planes.chain(totals).filter_map(|quantity| Some((quantity, known.get(quantity)?)));
        let values =
            cells.chain(others).map(|(quantity, value)| (quantity, Claim { value, line: None, divisor: 1 }));
        Self { piece: piece.clone(), values: values.collect() }
    }

    /// A CSV file is about `piece`. A b-file is about its entry's.
    pub(super) fn of_text(
        text: &str,
        name: &str,
        piece: &Piece,
        entry: Option<&'static Entry>,
    ) -> Result<Self> {
        let sheet =
            FORMS.iter().find_map(|&(form, columns)| Some((form, Sheet::find(text, columns).transpose()?)));
        let claims = match sheet {
            Some((form, sheet)) => Self::of_sheet(form, &sheet?, piece)?,
            None => Self::of_bfile(text, name, entry)?,
        };
        if claims.values.is_empty() { Err(Error::input("the file holds no data")) } else { Ok(claims) }
    }

    fn of_bfile(text: &str, name: &str, entry: Option<&'static Entry>) -> Result<Self> {
        let first = input::content_lines(text).next().filter(|(_, line)| {
            line.split_whitespace().next().is_none_or(|word| word.parse::<i64>().is_err())
        });
        if let Some((line, content)) = first {
            let cause = format!(
                "{} is neither a b-file's 'index value' nor followed by a CSV header such as n,k,count",
                input::excerpt(content)
            );
            return Err(Error::input(cause).at_line(line));
        }
        let terms = BFile::parse(text)?.terms;
        let Some(&(line, first, _)) = terms.first() else { return Ok(Self::new(&Piece::default())) };
        let entry = entry.map_or_else(|| BFile::entry(name, text), Ok)?;
        if first != entry.offset {
            return Err(Error::input(format!(
                "the indices start at {first}, but those of {} start at {}",
                entry.id, entry.offset
            ))
            .at_line(line));
        }
        let claim = |(line, index, value): (_, _, BigUint)| {
            (
                entry.quantity(index),
                Claim { value: value * entry.divisor, line: Some(line), divisor: entry.divisor },
            )
        };
        Ok(Self { piece: entry.piece.clone(), values: terms.into_iter().map(claim).collect() })
    }

    fn of_sheet(form: Form, sheet: &Sheet<'_>, piece: &Piece) -> Result<Self> {
        let (mut claims, mut counts) = (Self::new(piece), Vec::new());
        sheet.for_each_row(|line, fields| {
            let positive = |at: usize| match input::index(fields[at])? {
                0 => Err(Error::input("an index is 0, but they start at 1")),
                index => Ok(index),
            };
            let rectangle = || Board::new(positive(1)?, positive(2)?);
            let quantity = match form {
                Form::Table => Quantity::Cell { n: positive(0)?, board: piece.board(positive(1)?) },
                Form::Rectangles => Quantity::Cell { n: positive(0)?, board: rectangle()? },
                Form::Boxes => Quantity::Boxed { n: positive(0)?, span: rectangle()? },
                Form::Totals => Quantity::Total { board: piece.board(positive(0)?) },
                Form::Polynomials => {
                    let (a, b, c) =
                        (input::integer(fields[1])?, input::integer(fields[2])?, input::integer(fields[3])?);
                    return claims.add_quadratic(
                        line,
                        positive(0)?,
                        &Quadratic { a, b, c, from_k: positive(4)? },
                    );
                }
            };
            let count = fields[fields.len() - 1];
            counts.push((line, count.to_owned()));
            claims.add(line, quantity, input::count(count)?)
        })?;
        input::reject_three_decimals(counts.iter().map(|(line, count)| (*line, count.as_str())))?;
        Ok(claims)
    }

    /// A quadratic is three claims, which determine it.
    fn add_quadratic(&mut self, line: usize, n: u64, quadratic: &Quadratic) -> Result<()> {
        (quadratic.from_k..quadratic.from_k + 3).try_for_each(|k| {
            let value = quadratic
                .at(k)
                .try_into()
                .map_err(|_| Error::failed(format!("the quadratic makes T({n},{k}) negative")))?;
            self.add(line, Quantity::Cell { n, board: self.piece.board(k) }, value)
        })
    }

    fn add(&mut self, line: usize, quantity: Quantity, value: BigUint) -> Result<()> {
        match self.values.entry(quantity) {
            Slot::Vacant(slot) => drop(slot.insert(Claim { value, line: Some(line), divisor: 1 })),
            Slot::Occupied(slot) if slot.get().value == value => {}
            Slot::Occupied(slot) => {
                let (name, Claim { value: earlier, line, .. }) = (quantity.name(&self.piece), slot.get());
                return Err(Error::input(format!(
                    "two values for {name}: {value} here, and {earlier} on line {}",
                    line.unwrap_or(0)
                )));
            }
        }
        Ok(())
    }

    /// The claims about the square boards of each row, by n and k.
    pub(super) fn rows(&self) -> BTreeMap<u64, BTreeMap<u64, &BigUint>> {
        let mut rows: BTreeMap<u64, BTreeMap<u64, &BigUint>> = BTreeMap::new();
        for (quantity, claim) in &self.values {
            if let Quantity::Cell { n, board } = *quantity {
                rows.entry(n).or_default().extend(self.piece.column_of(board).map(|k| (k, &claim.value)));
            }
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SCRAPS: &str = "(n|k|count|width|height|a|b|c|from_k|walks|A186851|A165134|[0-9]{1,21}|1\\.2E\\+17|[-,;\t \"#.'=\r\n\u{A0}é]|\n)";

    proptest! {
        #![proptest_config(crate::naive::seeded(3000))]

        #[test]
        fn no_text_makes_the_readers_panic(start in 0..7_usize, scraps in proptest::collection::vec(SCRAPS, 0..30)) {
            let header = FORMS.get(start).map_or("# A186851\n1 9".into(), |(_, columns)| columns.join(","));
            let text = input::decode(format!("{header}\n{}", scraps.concat()).as_bytes()).unwrap();
            if let Ok(claims) = Claims::of_text(&text, "file", &Piece::default(), None) {
                prop_assert!(!claims.values.is_empty());
            }
        }

        #[test]
        fn no_bytes_make_the_readers_panic(bytes in proptest::collection::vec(any::<u8>(), 0..200)) {
            let read = input::decode(&bytes).and_then(|text| Claims::of_text(&text, "b186851.txt", &Piece::default(), None));
            if let Err(error) = read {
                prop_assert_eq!(error.to_string().lines().count(), 1);
            }
        }
    }
}
