//! `chesswalk sequence`

use std::ffi::OsString;
use std::path::PathBuf;

use crate::words::plural;
use chesswalk::oeis::{self, Family, KnownTerms, Measure, Shape};
use chesswalk::{BigUint, Counter, Error, Recurrence, Request, Result, Shard, Statistic, Stop, Terms};
use clap::ArgGroup;
use parking_lot::Mutex;
use serde_json::json;

use super::bfile::{data_field, note_new_terms};
use super::console::{Output, tell};
use super::json::about;
use super::machine::{CountingArgs, out_of_time, with_counter};
use super::parsers::{MAX_TERMS, up_to};
use super::problem::ProblemArgs;
use super::stopping::{stop_on_signals, stopped_with_work_saved};

/// The OEIS wants no longer lines in a b-file.
const BFILE_LINE_CHARACTERS: usize = 1000;

/// Count a family of boards or graphs, or a lattice's series, term by term
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chesswalk sequence tours --boards 3x2n --closed --undirected --terms 100
  chesswalk sequence total --boards nxn --piece king --undirected --time-limit 1h --out king
  chesswalk sequence 5 --boards 4xn --recurrence
  chesswalk sequence tours --graphs cubes.g6 --closed
  chesswalk sequence walks --lattice cubic --terms 20
  chesswalk sequence A006864 --recurrence")]
#[command(group = ArgGroup::new("family").conflicts_with_all(["map", "graph"]))]
pub(super) struct Sequence {
    /// On a family: `tours`; `total`, for all walks with a move; or a number of squares. On the endless board: `walks`,
    /// `distances` or `polygons`. Or a catalogued entry, such as A070030
    what: String,
    /// The boards, such as nxn, 6xn, 3x2n or 4x2n+1; mxn goes by antidiagonals
    #[arg(long, value_name = "FAMILY", group = "family")]
    boards: Option<Family>,
    /// The graphs in a graph6 file, one a line
    #[arg(long, value_name = "FILE", group = "family", conflicts_with_all = ["piece", "moves", "dimensions", "lattice", "colour", "wrap"])]
    graphs: Option<PathBuf>,
    /// The first n [default: 1; for walks and distances 0, and for polygons 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_TERMS), allow_negative_numbers = true)]
    first: Option<u64>,
    /// How many terms [default: until the time limit, or a term that is out of reach or too long for a b-file]
    #[arg(long, value_name = "T", value_parser = up_to::<MAX_TERMS>, allow_negative_numbers = true)]
    pub terms: Option<u64>,
    /// `data` gives the terms for an entry's DATA field
    #[arg(long, value_enum, default_value_t = Format::Bfile)]
    format: Format,
    /// Compare with the known terms in this file: a b-file, %S lines or a list
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Print the shortest linear recurrence and the generating function; with the terms if --terms is given
    #[arg(long)]
    recurrence: bool,
    /// Save the work in this results folder, so that the same command resumes
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Do only share I of N, counting from 0; `merge` puts the shares together
    #[arg(long, value_name = "I/N", requires = "out", conflicts_with_all = ["compare", "recurrence"], allow_hyphen_values = true)]
    shard: Option<Shard>,
    #[command(flatten)]
    pub problem: ProblemArgs,
    #[command(flatten)]
    pub counting: CountingArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Bfile,
    Data,
    Json,
}

/// A sequence that is being counted.
struct Counting<'a> {
    options: &'a Sequence,
    sequence: oeis::Sequence,
    known: Option<KnownTerms>,
    /// The terms that are still needed, each after its index.
    found: Mutex<Vec<(u64, BigUint)>>,
}

impl Sequence {
    pub fn sequence(&self) -> Result<oeis::Sequence> {
        let problem = |sides| {
            self.problem
                .problem(self.out.as_deref(), sides, &self.counting.machine)
        };
        let series = Shape::of_series(&self.what);
        let sequence = match (self.boards, &self.graphs) {
            (None, None) if series.is_some() => {
                oeis::Sequence::new(&problem(None)?, series.expect("it is a series"))
            }
            _ if series.is_some() => {
                return Err(Error::input(format!(
                    "the {} of a series are on the endless board, so it takes no `boards` or `graphs`",
                    self.what
                )));
            }
            (Some(family), _) => oeis::Sequence::new(
                &problem(Some(family.dimensions()))?,
                Shape::Boards(self.what.parse()?, family),
            ),
            (_, Some(path)) => oeis::Sequence::new(
                &self.problem.on_graphs(path, &self.counting.machine)?,
                Shape::Graphs(self.what.parse()?),
            ),
            _ if self.what.parse::<Measure>().is_ok() => {
                return Err(Error::input(
                    "a family is required: give `boards`, such as 3xn, or `graphs` FILE",
                ));
            }
            _ if self.first.is_some() => {
                return Err(Error::input(
                    "an entry has its own first n, so it takes no `first`",
                ));
            }
            _ => return super::bfile::entry(&self.what, &self.problem),
        };
        let first = sequence.shape().statistic().map_or(1, Statistic::first);
        Ok(sequence.first(self.first.unwrap_or(first)))
    }

    pub fn run(mut self, arguments: &[OsString], out: &mut Output) -> Result<()> {
        self.counting.machine.is_saved = self.out.is_some();
        let sequence = self.sequence()?;
        let read = |path: &PathBuf| {
            KnownTerms::parse(&crate::input::read(path)?, sequence.offset())
                .map_err(|error| error.at(path.display()))
        };
        let known = self.compare.as_ref().map(read).transpose()?;
        super::bfile::say_what_is_in(&sequence);
        let counting = Counting {
            options: &self,
            sequence,
            known,
            found: Mutex::default(),
        };
        let stopped = |stop: &Stop| {
            let is_done = self.terms.is_none() && !self.recurrence && !counting.found.lock().is_empty();
            if !counting.found.lock().is_empty() {
                counting.conclude(None, &mut Output::new())?;
            }
            match &self.out {
                Some(_) => Err(stopped_with_work_saved(stop, arguments)),
                None if is_done => Ok(()),
                None => Err(out_of_time(stop)),
            }
        };
        let counter = self.counting.counter(counting.sequence.problem());
        with_counter(counter, stopped, |counter, stop| {
            if self.out.is_some() {
                stop_on_signals(stop)?;
            }
            counting.count(&counter, out)
        })
    }
}

impl Counting<'_> {
    fn count(&self, counter: &Counter, out: &mut Output) -> Result<()> {
        let options = self.options;
        let sequence = &self.sequence;
        // With nothing else to end it, a comparison ends with the file.
        let compared = self
            .known
            .as_ref()
            .filter(|_| options.counting.machine.time_limit.is_none() && sequence.finite_length().is_none());
        let count = options
            .terms
            .or(compared.map(|known| (known.last() + 1).saturating_sub(sequence.offset()).max(1)));
        let terms = Terms {
            count,
            dir: options.out.as_deref(),
        };
        if let Some((shard, dir)) = options.shard.zip(terms.dir) {
            let count = count
                .or(sequence.finite_length())
                .ok_or_else(|| Error::input("shards must agree on the terms; give `terms`"))?;
            sequence.check_terms(count)?;
            let mut request = Request::for_quantities(sequence.problem(), sequence.quantities(count));
            request.shard = Some(shard);
            return out.line(format_args!(
                "shard {shard} of {} is done, in {}",
                plural(counter.run(&request, dir)?.jobs, "job"),
                dir.display()
            ));
        }
        if !options.recurrence || count.is_some() {
            let limit = counter.sequence(sequence, terms, |index, term| {
                if options.format == Format::Bfile {
                    let line = format!("{index} {term}");
                    if line.len() > BFILE_LINE_CHARACTERS && count.is_none() {
                        return Err(Error::limit(format!(
                            "the OEIS takes lines of about {BFILE_LINE_CHARACTERS} characters, and term {index} is longer; `terms` goes on"
                        )));
                    }
                    out.line(line)?;
                    out.flush()?;
                }
                let mut found = self.found.lock();
                // A b-file's terms are out already, and there may be a million.
                if options.format == Format::Bfile && self.known.is_none() {
                    found.clear();
                }
                found.push((index, term));
                Ok(())
            })?;
            if let Some(limit) = limit {
                tell(&format!("it goes no further: {limit}"));
            }
        }
        let recurrence = options
            .recurrence
            .then(|| {
                counter.recurrence(
                    sequence,
                    Terms {
                        count: options.terms,
                        ..terms
                    },
                )
            })
            .transpose()?;
        self.conclude(recurrence.as_ref(), out)
    }

    /// Prints what comes after the last term, and compares.
    fn conclude(&self, recurrence: Option<&Recurrence>, out: &mut Output) -> Result<()> {
        let found = self.found.lock();
        if self.options.format == Format::Json {
            let terms: Vec<_> = found
                .iter()
                .map(|(n, count)| json!({"n": n, "count": count.to_string()}))
                .collect();
            let mut fields = json!(recurrence);
            recurrence.inspect(|recurrence| fields["order"] = recurrence.order().into());
            fields["board"] = super::bfile::boards_of(&self.sequence).into();
            fields["terms"] = terms.into();
            out.json(&about(self.sequence.problem(), None, fields))?;
        } else {
            if self.options.format == Format::Data && !found.is_empty() {
                out.line(data_field(
                    found.iter().map(|(_, term)| term),
                    self.options.terms.is_none(),
                ))?;
            }
            // After terms, these lines are a b-file's comments.
            let mark = if found.is_empty() { "" } else { "# " };
            recurrence
                .iter()
                .flat_map(|recurrence| describe(recurrence))
                .try_for_each(|line| out.line(format_args!("{mark}{line}")))?;
        }
        out.flush()?;
        match &self.known {
            Some(known) => tell(&known.compare(&found)?),
            None => note_new_terms(
                &self.sequence,
                found
                    .last()
                    .map_or(0, |(index, _)| index + 1 - self.sequence.offset()),
            ),
        }
        Ok(())
    }
}

fn describe(recurrence: &Recurrence) -> [String; 3] {
    let standing = match recurrence.proved {
        true => "proved".into(),
        false => format!("fitted, with {} to spare", plural(recurrence.spare_terms, "term")),
    };
    [
        format!("{recurrence}."),
        format!("G.f.: {}.", recurrence.generating_function),
        format!("Order {}, {standing}.", recurrence.order()),
    ]
}
