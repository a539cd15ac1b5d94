//! Reading what a folder, a CSV file or a b-file claims.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::board::{Board, Problem};
use crate::error::{Error, Result};
use crate::graph::MAX_DIMENSIONS;
use crate::input::{self, Sheet};
use crate::oeis::{BFile, Given};
use crate::store::ResultsFolder;
use crate::table::{Polynomial, Quantity, Statistic};

pub(super) struct Claim {
    pub value: BigUint,
    /// Where a file makes it.
    pub line: Option<usize>,
    /// What the file shows is the value over this.
    pub divisor: u8,
}

impl Claim {
    fn on_line(line: usize, shown: BigUint, divisor: u8) -> Self {
        Self {
            value: shown * divisor,
            line: Some(line),
            divisor,
        }
    }
}

pub(crate) struct Claims {
    pub problem: Problem,
    /// Which sequence a file of terms was taken to be, and why.
    pub origin: Option<String>,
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
    Tours,
    BoardTotals,
    LimitedTotals,
    Series(Statistic),
}

/// Each form with its columns, where a board is named by the columns `place`. The first that a file has is its form.
fn forms(place: &[&'static str]) -> Vec<(Form, Vec<&'static str>)> {
    let mut forms = vec![
        (Form::Table, vec!["n", "k", "count"]),
        (Form::Rectangles, [&["n"], place, &["count"]].concat()),
        (Form::Boxes, [&["n"], place, &["walks"]].concat()),
        (
            Form::Polynomials,
            [&["n"], Polynomial::names(place.len().max(2)), &["from_k"]].concat(),
        ),
        (Form::Totals, vec!["k", "total"]),
        (Form::Tours, [place, &["tours"]].concat()),
        (Form::LimitedTotals, [place, &["max_n", "total"]].concat()),
        (Form::BoardTotals, [place, &["total"]].concat()),
    ];
    forms.extend(Statistic::ALL.map(|statistic| (Form::Series(statistic), vec!["steps", statistic.name()])));
    forms
}

impl Claims {
    fn new(problem: &Problem) -> Self {
        Self {
            problem: problem.clone(),
            origin: None,
            values: BTreeMap::new(),
        }
    }

    /// All that was asked of a folder and is known, and its rows on the endless board.
    pub(super) fn of_folder(folder: &ResultsFolder) -> Self {
        let problem = folder.problem();
        let known = folder.ledger.known();
        let planes = known.rows().keys().map(|&n| Quantity::Plane { n });
        let claim = |quantity: Quantity| {
            let value = known.get(quantity)?;
            let divisor = problem.divisor(quantity.length());
            Some((
                quantity,
                Claim {
                    value,
                    line: None,
                    divisor,
                },
            ))
        };
        let quantities = folder
            .ledger
            .selection
            .quantities(problem)
            .into_iter()
            .filter(|quantity| !matches!(quantity, Quantity::Row { .. }))
            .chain(planes);
        Self {
            values: quantities.filter_map(claim).collect(),
            ..Self::new(problem)
        }
    }

    /// A CSV file is about `problem`. A file of terms is about its entry's.
    pub(super) fn of_text(text: &str, name: &str, problem: &Problem, given: &Given) -> Result<Self> {
        // The columns of a board with more sides include those of one with fewer.
        let places = (2..=MAX_DIMENSIONS)
            .rev()
            .map(Board::side_names)
            .chain([&["graph"][..]]);
        let sheet = places
            .flat_map(|place| forms(place).into_iter().map(move |form| (place, form)))
            .find_map(|(place, (form, columns))| {
                Some((form, place.len(), Sheet::find(text, &columns).transpose()?))
            });
        let claims = match sheet {
            Some((form, sides, sheet)) => Self::of_sheet(form, sides, &sheet?, problem)?,
            None => Self::of_terms(text, name, given)?,
        };
        claims
            .values
            .keys()
            .try_for_each(|quantity| quantity.check(&claims.problem))?;
        if claims.values.is_empty() {
            Err(Error::input("the file holds no data"))
        } else {
            Ok(claims)
        }
    }

    fn of_terms(text: &str, name: &str, given: &Given) -> Result<Self> {
        let data = BFile::parse_data(text).transpose()?;
        let first = input::content_lines(text).next();
        let is_foreign = |(_, line): &(usize, &str)| {
            line.split_whitespace()
                .next()
                .is_none_or(|word| word.parse::<i64>().is_err())
        };
        if let Some((line, content)) = first.filter(is_foreign).filter(|_| data.is_none()) {
            let cause = format!(
                "{} is neither a b-file's 'index value' nor followed by a CSV header such as n,k,count",
                input::excerpt(content)
            );
            return Err(Error::input(cause).at_line(line));
        }
        let has_indices = data.is_none();
        let terms = data.map_or_else(|| BFile::parse(text), Ok)?.terms;
        let Some(&(line, first, _)) = terms.first() else {
            return Ok(Self::new(&Problem::default()));
        };
        let (entry, source) = given.sequence(name, text)?;
        if has_indices && first != entry.offset {
            let cause = format!(
                "the indices start at {first}, but those of {} start at {}",
                entry.name(),
                entry.offset
            );
            return Err(Error::input(cause).at_line(line));
        }
        let claim = |((line, _, value), index): ((_, _, BigUint), _)| {
            let quantity = entry.quantity(index);
            let divisor = entry.divisor_of(quantity);
            (quantity, Claim::on_line(line, value, divisor))
        };
        let id = if entry.id.is_empty() {
            String::new()
        } else {
            format!("{}, ", entry.id)
        };
        Ok(Self {
            origin: Some(format!(
                "read as {id}{}; that is from {source}",
                entry.description()
            )),
            values: terms.into_iter().zip(entry.offset..).map(claim).collect(),
            problem: entry.problem,
        })
    }

    /// A board takes so many columns, and a graph one.
    fn of_sheet(form: Form, sides: usize, sheet: &Sheet<'_>, problem: &Problem) -> Result<Self> {
        let mut claims = Self::new(problem);
        let mut counts = Vec::new();
        let piece = &problem.piece;
        sheet.for_each_row(|line, fields| {
            let positive = |at: usize| match input::index(fields[at])? {
                0 => Err(Error::input("an index is 0, but they start at 1")),
                index => Ok(index),
            };
            let board_from = |first: usize| match sides {
                1 => Ok(Board::graph(positive(first)?)),
                _ => Board::with_sides(&(first..first + sides).map(positive).collect::<Result<Vec<_>>>()?),
            };
            let quantity = match form {
                Form::Table => Quantity::in_table(piece, positive(0)?, positive(1)?),
                Form::Rectangles => Quantity::Cell {
                    n: positive(0)?,
                    board: board_from(1)?,
                },
                Form::Boxes => {
                    problem.check_on(board_from(1)?)?;
                    Quantity::Boxed {
                        n: positive(0)?,
                        span: board_from(1)?,
                    }
                }
                Form::Totals => Quantity::Total {
                    board: piece.board(positive(0)?),
                },
                Form::BoardTotals => Quantity::Total {
                    board: board_from(0)?,
                },
                Form::LimitedTotals => Quantity::total(problem, board_from(0)?, Some(positive(sides)?)),
                Form::Tours => {
                    problem.check_on(board_from(0)?)?;
                    Quantity::tours(problem, board_from(0)?)
                }
                Form::Series(statistic) => statistic.quantity(input::index(fields[0])?),
                Form::Polynomials => {
                    let last = fields.len() - 1;
                    let polynomial = Polynomial {
                        coefficients: fields[1..last]
                            .iter()
                            .map(|field| input::integer(field))
                            .collect::<Result<_>>()?,
                        from_k: positive(last)?,
                    };
                    return claims.add_polynomial(line, positive(0)?, &polynomial);
                }
            };
            let count = fields[fields.len() - 1];
            counts.push((line, count.to_owned()));
            claims.add(line, quantity, input::count(count)?)
        })?;
        input::reject_three_decimals(counts.iter().map(|(line, count)| (*line, count.as_str())))?;
        Ok(claims)
    }

    /// A polynomial is a claim for each coefficient, which together determine it.
    fn add_polynomial(&mut self, line: usize, n: u64, polynomial: &Polynomial) -> Result<()> {
        (polynomial.from_k..polynomial.from_k + polynomial.coefficients.len() as u64).try_for_each(|k| {
            let value = polynomial
                .at(k)
                .try_into()
                .map_err(|_| Error::failed(format!("the polynomial makes T({n},{k}) negative")))?;
            self.add(line, Quantity::in_table(&self.problem.piece, n, k), value)
        })
    }

    fn add(&mut self, line: usize, quantity: Quantity, value: BigUint) -> Result<()> {
        let divisor = self.problem.divisor(quantity.length());
        let claim = Claim::on_line(line, value, divisor);
        if let Some(earlier) = self.values.get(&quantity)
            && earlier.value != claim.value
        {
            return Err(Error::input(format!(
                "two values for {}: {} here, and {} on line {}",
                quantity.name(&self.problem.piece),
                claim.value / divisor,
                &earlier.value / divisor,
                earlier.line.unwrap_or(0)
            )));
        }
        self.values.entry(quantity).or_insert(claim);
        Ok(())
    }

    /// The claims about the square boards of each row, by n and k.
    pub(super) fn rows(&self) -> BTreeMap<u64, BTreeMap<u64, &BigUint>> {
        let mut rows: BTreeMap<u64, BTreeMap<u64, &BigUint>> = BTreeMap::new();
        for (quantity, claim) in &self.values {
            if let Some((n, k)) = quantity.place_in_table(&self.problem.piece) {
                rows.entry(n).or_default().insert(k, &claim.value);
            }
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SCRAPS: &str = "(n|k|count|width|height|a|b|c|from_k|walks|A186851|A165134|%S|row|[0-9]{1,21}|1\\.2E\\+17|[-,;\t \"#.'=\r\n\u{A0}é]|\n)";

    proptest! {
        #![proptest_config(crate::naive::seeded(3000))]

        #[test]
        fn no_text_makes_the_readers_panic(start in 0..12_usize, scraps in proptest::collection::vec(SCRAPS, 0..30)) {
            let header = forms(Board::side_names(2)).get(start).map_or("# A186851\n1 9".into(), |(_, columns)| columns.join(","));
            let text = input::decode(format!("{header}\n{}", scraps.concat()).into_bytes()).unwrap();
            match Claims::of_text(&text, "file", &Problem::default(), &Given::default()) {
                // Each claim points to a line that has a number on it.
                Ok(claims) => for claim in claims.values.values() {
                    let line = text.lines().nth(claim.line.unwrap() - 1).unwrap();
                    prop_assert!(line.contains(|c: char| c.is_ascii_digit() || c == '"'), "{:?}", line);
                },
                Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
            }
        }

        #[test]
        fn no_bytes_make_the_readers_panic(bytes in proptest::collection::vec(any::<u8>(), 0..200)) {
            let read = input::decode(bytes.clone()).and_then(|text| Claims::of_text(&text, "b186851.txt", &Problem::default(), &Given::default()));
            if let Err(error) = read {
                prop_assert_eq!(error.to_string().lines().count(), 1);
            }
        }
    }
}
