//! `chesswalk bfile`

use std::path::PathBuf;

use num_integer::Integer;
use num_traits::Zero;

use super::args::{CountingArgs, MAX_TERMS, up_to};
use super::console::{Output, plural};
use crate::error::{Error, Result};
use crate::oeis::{Entry, Shape, format_term};
use crate::store::Results;
use crate::table::antidiagonal_cell;

/// Write an OEIS entry's b-file, counted afresh or from a folder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk bfile A186851
  chesswalk bfile A323559 --terms 14
  chesswalk bfile A186851 --from results")]
pub(super) struct Bfile {
    /// The entry, such as A186851; `chesswalk pieces` lists them
    id: String,
    /// How many terms [default: the published length, or all that DIR gives without a gap]
    #[arg(long, value_name = "T", value_parser = up_to::<MAX_TERMS>, allow_negative_numbers = true)]
    terms: Option<u64>,
    /// Take the values from this results folder, and count nothing
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    #[command(flatten)]
    counting: CountingArgs,
}

impl Bfile {
    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let entry = Entry::find(&self.id)?;
        self.counting.piece.require(&entry.piece, &entry.id)?;
        let first = |terms: u64| (entry.offset..entry.offset + terms).map(|index| entry.quantity(index));
        let (known, terms) = match &self.from {
            None => {
                let terms = self.terms.unwrap_or(entry.terms);
                (self.counting.count(quiet, &entry.piece, &first(terms).collect::<Vec<_>>())?, terms)
            }
            Some(dir) => {
                let results = Results::read_sound(dir)?;
                results.piece().require(&entry.piece, dir.display())?;
                let terms = self.terms.unwrap_or_else(|| terms_in(&results, entry)).max(1);
                if let Some((given, gap)) =
                    first(terms).enumerate().find(|&(_, term)| results.ledger.known().get(term).is_none())
                {
                    let (given, gap) = (plural(given, "term"), gap.name(&entry.piece));
                    return Err(Error::input(format!(
                        "{} gives {given} of {}: it lacks {gap}",
                        dir.display(),
                        entry.id
                    )));
                }
                (results.ledger.known().clone(), terms)
            }
        };
        for (index, quantity) in (entry.offset..).zip(first(terms)) {
            let (term, rest) = known.counted(quantity).div_rem(&entry.divisor.into());
            if !rest.is_zero() {
                return Err(Error::failed(format!(
                    "{} is not a multiple of {}, as it must be",
                    quantity.name(&entry.piece),
                    entry.divisor
                )));
            }
            out.bytes(format_term(index, &term).as_bytes())?;
        }
        Ok(())
    }
}

/// How many terms a folder gives without a gap. A whole row gives terms without end, so those past
/// what `table.csv` lists of it are left for `--terms` to ask for.
fn terms_in(results: &Results, entry: &Entry) -> u64 {
    let known = |index: &u64| results.ledger.known().get(entry.quantity(*index)).is_some();
    let given = |limit: u64| (entry.offset..entry.offset + limit).take_while(known).count() as u64;
    match entry.shape {
        Shape::Array => {
            let given = given(MAX_TERMS);
            let (n, k) = antidiagonal_cell(given + 1);
            if results.cells.contains_key(&(1, n + k - 1)) { given } else { given + 1 - n }
        }
        Shape::Row(n) => {
            let listed = results.ledger.selection.rows.get(&n).map_or(0, |last| last + 1 - entry.offset);
            given(entry.terms.max(listed))
        }
        Shape::Column(k) => given(entry.piece.board(k).squares() as u64),
        Shape::Plane | Shape::Total | Shape::Tours(_) => given(MAX_TERMS),
    }
}
