//! `chesswalk bfile`

use clap::ArgGroup;
use num_integer::Integer;
use num_traits::Zero;

use super::args::{MAX_TERMS, SourceArgs, positive, up_to};
use super::console::{Output, plural, tell};
use super::problem::ProblemArgs;
use crate::error::{Error, Result};
use crate::oeis::{Entry, Shape, entries_of, format_term};
use crate::store::Folder;
use crate::table::antidiagonal_cell;

/// The OEIS asks for about this much in an entry's DATA field.
const DATA_CHARACTERS: usize = 260;

/// Write a b-file for an OEIS entry, a row or a column, counted afresh or from a folder
#[derive(clap::Args)]
#[command(group = ArgGroup::new("what").required(true), after_help = "\
Examples:
  chesswalk bfile A186851
  chesswalk bfile A323559 --terms 14
  chesswalk bfile A186851 --from results
  chesswalk bfile A186852 --format data
  chesswalk bfile --row 5 --piece zebra")]
pub(super) struct Bfile {
    /// The entry, such as A186851; `chesswalk pieces` lists them
    #[arg(group = "what")]
    id: Option<String>,
    /// A row of any piece's table instead, from k = 1
    #[arg(long, value_name = "N", value_parser = positive, group = "what", allow_negative_numbers = true)]
    row: Option<u64>,
    /// A column instead, from n = 1
    #[arg(long, value_name = "K", value_parser = positive, group = "what", allow_negative_numbers = true)]
    column: Option<u64>,
    /// How many terms [default: the published length, or all that DIR gives without a gap]
    #[arg(long, value_name = "T", value_parser = up_to::<MAX_TERMS>, allow_negative_numbers = true)]
    terms: Option<u64>,
    /// `data` gives the terms for an entry's DATA field: without --terms, those that fit 260 characters
    #[arg(long, value_enum, default_value_t = Format::Bfile)]
    format: Format,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Bfile,
    Data,
}

impl Bfile {
    fn entry(&self, quiet: bool) -> Result<Entry> {
        let Some(id) = &self.id else {
            let problem = self.problem.problem(quiet, self.source.dir())?;
            if self.row.is_some()
                && !problem.has_plane()
                && self.terms.is_none()
                && self.source.from.is_none()
            {
                return Err(Error::input(format!(
                    "the rows of the {problem} have no quadratic to end in; give --terms"
                )));
            }
            let line = self.row.map(Shape::Row).or(self.column.map(Shape::Column));
            return Ok(Entry::line_of(&problem, line.expect("one of the three is required")));
        };
        let entry = Entry::find(id)?;
        self.problem.piece.require(&entry.problem.piece, &entry.id)?;
        if self.problem.has_kind() {
            return Err(Error::input(format!(
                "{} is {}, so it takes no options about the kind of walk",
                entry.id,
                entry.description()
            )));
        }
        Ok(entry.clone())
    }

    pub fn run(self, quiet: bool, out: &mut Output) -> Result<()> {
        let entry = self.entry(quiet)?;
        let folder = self.source.dir().map(Folder::read_sound).transpose()?;
        let terms = self
            .terms
            .unwrap_or_else(|| folder.as_ref().map_or(entry.terms, |folder| terms_in(folder, &entry).max(1)));
        if terms > MAX_TERMS {
            return Err(Error::input(format!(
                "{} has {terms} terms, and the limit is {MAX_TERMS}; give --terms",
                entry.name()
            )));
        }
        let wanted: Vec<_> = entry.quantities(terms).collect();
        let known = match &folder {
            None => self.source.values(quiet, &entry.problem, &wanted)?,
            Some(folder) => {
                folder.problem().require(&entry.problem, folder.dir.display())?;
                if let Some(given) = wanted.iter().position(|&term| !folder.ledger.known().has(term)) {
                    let (dir, gap) = (folder.dir.display(), wanted[given].name(&entry.problem.piece));
                    return Err(Error::input(format!(
                        "{dir} gives {} of {}: it lacks {gap}",
                        plural(given, "term"),
                        entry.name()
                    )));
                }
                self.source.stored(folder, &entry.problem, &wanted)?
            }
        };
        let mut data = String::new();
        for (index, &quantity) in (entry.offset..).zip(&wanted) {
            let (term, rest) = known.counted(quantity).div_rem(&entry.divisor_of(quantity).into());
            if !rest.is_zero() {
                let (name, divisor) = (quantity.name(&entry.problem.piece), entry.divisor_of(quantity));
                return Err(Error::failed(format!("{name} is not a multiple of {divisor}, as it must be")));
            }
            match self.format {
                Format::Bfile => out.bytes(format_term(index, &term).as_bytes())?,
                Format::Data if data.is_empty() => data = term.to_string(),
                Format::Data
                    if self.terms.is_none() && data.len() + 2 + term.to_string().len() > DATA_CHARACTERS =>
                {
                    break;
                }
                Format::Data => data += &format!(", {term}"),
            }
        }
        if self.format == Format::Data {
            return out.line(data);
        }
        let same = entries_of(&entry.problem)
            .find(|other| (other.shape, other.offset) == (entry.shape, entry.offset));
        if let Some(listed) = same.filter(|listed| !quiet && terms > listed.published_terms()) {
            let (new, last) = (entry.offset + listed.published_terms(), entry.offset + terms - 1);
            let terms =
                if new == last { format!("term {new} goes") } else { format!("terms {new} to {last} go") };
            tell(&format!(
                "note: {terms} beyond the {} of {} that are known to be published",
                listed.published_terms(),
                listed.id
            ));
        }
        Ok(())
    }
}

/// How many terms a folder gives without a gap. A whole row gives terms without end, so those past
/// what `table.csv` lists of it are left for `--terms` to ask for.
fn terms_in(folder: &Folder, entry: &Entry) -> u64 {
    let given = |limit: u64| {
        entry.quantities(limit.min(MAX_TERMS)).take_while(|&term| folder.ledger.known().has(term)).count()
            as u64
    };
    match entry.shape {
        Shape::Array => {
            let given = given(MAX_TERMS);
            let (n, k) = antidiagonal_cell(given + 1);
            if folder.cells.contains_key(&(1, n + k - 1)) { given } else { given + 1 - n }
        }
        Shape::Row(n) => {
            let listed = folder.ledger.selection.rows.get(&n).map_or(0, |last| last + 1 - entry.offset);
            given(entry.terms.max(listed))
        }
        Shape::Column(k) => given(entry.problem.piece.board(k).squares().min(MAX_TERMS.into()) as u64),
        _ => given(MAX_TERMS),
    }
}
