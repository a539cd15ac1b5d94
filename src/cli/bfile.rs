//! `chesswalk bfile`

use crate::words::{plural, ranges};
use chesswalk::oeis::{Sequence, Shape};
use chesswalk::{BigUint, Error, Knowledge, Result, ResultsFolder, Statistic};
use clap::ArgGroup;

use super::console::{Output, inform, tell};
use super::parsers::{MAX_TERMS, Size, positive, size, up_to};
use super::problem::{ProblemArgs, every_board};
use super::source::SourceArgs;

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
    #[arg(long, value_name = "K", value_parser = size, group = "what", allow_negative_numbers = true)]
    column: Option<Size>,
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

/// A catalogued entry, unless the options contradict it.
pub(super) fn entry(id: &str, options: &ProblemArgs) -> Result<Sequence> {
    let entry = Sequence::find(id)?;
    options.piece.require(entry.problem().piece(), entry.name())?;
    if options.has_kind() {
        return Err(Error::input(format!(
            "{} is {}, so it takes no options about the kind of walk",
            entry.name(),
            entry.description()
        )));
    }
    Ok(entry.clone())
}

/// The boards that a sequence is counted on, in words.
pub(super) fn boards_of(sequence: &Sequence) -> String {
    match sequence.shape() {
        Shape::Boards(_, family) => family.to_string(),
        Shape::Graphs(_) => "graphs".into(),
        Shape::Column(k) => sequence.problem().piece().board(k).to_string(),
        Shape::Plane | Shape::Distances | Shape::Polygons => "the endless board".into(),
        Shape::Array | Shape::Row(_) => every_board(sequence.problem()),
        _ => "n x n".into(),
    }
}

/// The line that a count of a sequence opens with.
pub(super) fn say_what_is_in(sequence: &Sequence) {
    let piece = sequence.problem().piece();
    let place = piece.lattice_name().map_or_else(
        || format!("the {piece}'s endless board"),
        |name| format!("the {name} lattice"),
    );
    let what = match sequence.shape().statistic() {
        None => return inform(&sequence.problem().describe_on(&boards_of(sequence))),
        Some(Statistic::Walks) => "walks from one site",
        Some(Statistic::Distances) => "squared end-to-end distances, summed over the walks from one site",
        Some(Statistic::Polygons) => "polygons, up to translation and direction",
    };
    inform(&format!("{what}, on {place}; n counts steps"));
}

/// The terms with commas between them: all, or those that fit an entry's DATA field.
pub(super) fn data_field<'a>(terms: impl Iterator<Item = &'a BigUint>, must_fit: bool) -> String {
    let mut data = String::new();
    for term in terms {
        let term = if data.is_empty() {
            term.to_string()
        } else {
            format!(", {term}")
        };
        if must_fit && !data.is_empty() && data.len() + term.len() > DATA_CHARACTERS {
            break;
        }
        data += &term;
    }
    data
}

/// Says which of the first so many terms go beyond a catalogued entry's.
pub(super) fn note_new_terms(sequence: &Sequence, terms: u64) {
    let Some(entry) = sequence
        .catalogued()
        .filter(|entry| terms > entry.published_terms())
    else {
        return;
    };
    let new: Vec<u64> = (entry.offset() + entry.published_terms()..entry.offset() + terms).collect();
    let subject = if let [one] = new[..] {
        format!("term {one} goes")
    } else {
        format!("terms {} go", ranges(&new))
    };
    inform(&format!(
        "note: {subject} beyond the {} of {} that are known to be published",
        entry.published_terms(),
        entry.name()
    ));
}

impl Bfile {
    fn sequence(&self) -> Result<Sequence> {
        if let Some(id) = &self.id {
            return entry(id, &self.problem);
        }
        let problem = self
            .source
            .problem(&self.problem, self.column.and_then(Size::sides))?;
        let shape = match (self.row, self.column) {
            (Some(_), _) if !problem.has_plane() && self.terms.is_none() && self.source.from.is_none() => {
                return Err(Error::input(format!(
                    "the rows of the {problem} have no quadratic to end in; give --terms"
                )));
            }
            (Some(n), _) => Shape::Row(n),
            (None, column) => Shape::Column(
                column
                    .expect("one of the three is required")
                    .column(problem.piece())?,
            ),
        };
        Ok(Sequence::new(&problem, shape))
    }

    /// The stored values of the first so many terms. Those that have only one count are named.
    fn stored(
        &self,
        folder: &ResultsFolder,
        dir: &std::path::Path,
        sequence: &Sequence,
        terms: u64,
    ) -> Result<Knowledge> {
        folder.problem().require(sequence.problem(), dir.display())?;
        let wanted: Vec<_> = sequence.quantities(terms).collect();
        let given = sequence.terms_within(folder, terms) as usize;
        if let Some(gap) = wanted.get(given) {
            return Err(Error::input(format!(
                "{} gives {} of {}: it lacks {}",
                dir.display(),
                plural(given, "term"),
                sequence.name(),
                gap.name(sequence.problem().piece())
            )));
        }
        let values = folder.values(sequence.problem(), &wanted, self.source.counting.double_check)?;
        let unconfirmed: Vec<u64> = (sequence.offset()..)
            .zip(wanted)
            .filter(|&(_, term)| !folder.is_confirmed(term))
            .map(|(index, _)| index)
            .collect();
        if !unconfirmed.is_empty() {
            tell(&format!(
                "warning: only one count and no published value, so not confirmed: {} ({}); `run --resume --double-check` confirms them",
                plural(unconfirmed.len(), "term"),
                ranges(&unconfirmed)
            ));
        }
        Ok(values)
    }

    pub fn run(self, out: &mut Output) -> Result<()> {
        let sequence = self.sequence()?;
        let folder = self.source.dir().map(ResultsFolder::open).transpose()?;
        let terms = self.terms.unwrap_or_else(|| {
            folder
                .as_ref()
                .map_or(sequence.usual_terms(), |folder| folder.terms_of(&sequence).max(1))
        });
        sequence.check_terms(terms)?;
        let values = match folder.as_ref().zip(self.source.dir()) {
            Some((folder, dir)) => self.stored(folder, dir, &sequence, terms)?,
            None => {
                say_what_is_in(&sequence);
                self.source.values(
                    sequence.problem(),
                    &sequence.quantities(terms).collect::<Vec<_>>(),
                )?
            }
        };
        let indices = sequence.offset()..sequence.offset() + terms;
        let found = indices
            .clone()
            .map(|index| sequence.term(&values, index))
            .collect::<Result<Vec<_>>>()?;
        match self.format {
            Format::Bfile => indices
                .zip(&found)
                .try_for_each(|(index, term)| out.line(format_args!("{index} {term}")))?,
            Format::Data => out.line(data_field(found.iter(), self.terms.is_none()))?,
        }
        note_new_terms(&sequence, terms);
        Ok(())
    }
}
