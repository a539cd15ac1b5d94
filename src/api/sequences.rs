//! Counting a sequence term by term, and finding its recurrence.

use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::Counter;
use crate::engine::{Job, Look, Method, Stopped};
use crate::error::{Error, ErrorKind, Result};
use crate::math::Recurrence;
use crate::oeis::Sequence;
use crate::plan::Request;
use crate::run::{Session, Start};
use crate::store::ResultsFolder;

/// With no number of terms given, a sequence ends after this many.
const MOST_TERMS: u64 = 10_000;
/// Terms that one job gives together come in batches of so many, each this many times the last.
const FIRST_BATCH: u64 = 16;
const BATCH_GROWTH: u64 = 4;
const QUICK_TERM: Duration = Duration::from_millis(100);
/// A proof is tried if the bound on the order is at most this.
const MOST_PROVABLE_ORDER: usize = 3000;
/// A recurrence is first looked for in this many terms, and without a proof in at most this many.
const FIRST_FITTED_TERMS: usize = 32;
const MOST_FITTED_TERMS: usize = 512;
/// Until its proof, a recurrence must match this many spare terms to be worth pursuing.
const CONVINCING_SPARE_TERMS: usize = 10;

/// Which terms of a sequence to count, and where to keep them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms<'a> {
    /// How many. With none, it goes on until the time limit, or until a term is past another limit.
    pub count: Option<u64>,
    /// A folder to save the work in, and to take the terms from that it has.
    pub dir: Option<&'a Path>,
}

/// A sequence that is being counted. What has been found is kept from one batch of terms to the next.
struct Counting<'a> {
    session: Session,
    start: Start,
    sequence: &'a Sequence,
    dir: Option<&'a Path>,
}

impl<'a> Counting<'a> {
    fn new(counter: &Counter, sequence: &'a Sequence, dir: Option<&'a Path>) -> Result<Self> {
        let session = Session::in_folder(&sequence.problem, &counter.options, dir)?;
        let start = Start::new(&session, &Request::default(), None)?;
        Ok(Self {
            session,
            start,
            sequence,
            dir,
        })
    }

    fn terms(&mut self, indices: Range<u64>) -> Result<Vec<BigUint>> {
        let sequence = self.sequence;
        let wanted = Vec::from_iter(indices.clone().map(|index| sequence.quantity(index)));
        match self.dir {
            None => self.session.count_more(&mut self.start, &wanted)?,
            Some(dir) => {
                self.start.ledger = self
                    .session
                    .fill(&Request::for_quantities(&sequence.problem, wanted), dir)?
                    .folder
                    .ledger
            }
        }
        indices
            .map(|index| sequence.term(self.start.ledger.known(), index))
            .collect()
    }

    /// Whether one job gives many terms: one along a strip, or a row.
    fn comes_in_batches(&self) -> bool {
        let counts_it = |strip, method: &Method| {
            let question = method.engine().restate(self.session.problem(), strip);
            question.is_some_and(|question| {
                self.session
                    .context
                    .quote(Job::new(question, *method), u64::MAX, Look::FIRST)
                    .is_ok()
            })
        };
        self.sequence
            .strip()
            .is_some_and(|strip| Method::ALL.iter().any(|method| counts_it(strip, method)))
            || self.sequence.bound_on_order_of_one_length().is_some()
    }

    /// An order that some linear recurrence of the sequence is known not to exceed, if one is in reach.
    fn bound_on_order(&self) -> Result<Option<usize>> {
        let Some(strip) = self.sequence.strip() else {
            return Ok(self.sequence.bound_on_order_of_one_length());
        };
        let Session {
            pool, context, stop, ..
        } = &self.session;
        let bound = pool.install(|| {
            Method::ALL
                .iter()
                .find_map(|method| method.engine().bound_on_order(context, strip).transpose())
        });
        bound.transpose().map_err(|Stopped| stop.error(false))
    }
}

impl Counter {
    /// Counts a sequence, whose problem is its own, and gives `visit` each index and term as it is found.
    /// Returns the limit that ended it, if no number of terms was given and it was not stopped. `visit` may give
    /// such a limit.
    pub fn sequence(
        &self,
        sequence: &Sequence,
        terms: Terms<'_>,
        mut visit: impl FnMut(u64, BigUint) -> Result<()>,
    ) -> Result<Option<Error>> {
        let mut counting = Counting::new(self, sequence, terms.dir)?;
        let count = terms.count.or(sequence.finite_length());
        sequence.check_terms(count.unwrap_or(1))?;
        let end = sequence.offset + count.unwrap_or(MOST_TERMS);
        let mut is_in_batches = counting.comes_in_batches();
        let mut next = sequence.offset;
        // Graphs have a job each, but each batch opens the folder. So quick ones are taken in growing batches.
        let mut graphs_at_once = 1;
        let mut most_graphs = sequence
            .finite_length()
            .filter(|_| terms.dir.is_some())
            .unwrap_or(1);
        while next < end {
            let started = Instant::now();
            let batch_end = match count {
                _ if !is_in_batches => end.min(next + graphs_at_once),
                Some(_) if self.options.time_limit.is_none() => end,
                _ => end.min(sequence.offset + FIRST_BATCH.max(BATCH_GROWTH * (next - sequence.offset))),
            };
            // A row serves every later batch, so those can be short enough to take little memory.
            let batch_end = if sequence.strip().is_none() && terms.dir.is_none() {
                batch_end.min(next + MOST_TERMS)
            } else {
                batch_end
            };
            match counting.terms(next..batch_end) {
                Ok(values) => {
                    match (next..)
                        .zip(values)
                        .try_for_each(|(index, value)| visit(index, value))
                    {
                        Err(limit) if limit.kind == ErrorKind::Limit => return Ok(Some(limit)),
                        outcome => outcome?,
                    }
                    let is_quick = started.elapsed() < QUICK_TERM * (batch_end - next).min(MOST_TERMS) as u32;
                    graphs_at_once = if is_quick {
                        most_graphs.min(BATCH_GROWTH * graphs_at_once)
                    } else {
                        1
                    };
                    next = batch_end;
                }
                Err(limit) if limit.kind == ErrorKind::Limit && graphs_at_once > 1 => {
                    (graphs_at_once, most_graphs) = (1, 1)
                }
                Err(stopped) if stopped.kind == ErrorKind::Stopped && graphs_at_once > 1 => {
                    let folder = terms.dir.map(ResultsFolder::open).transpose()?;
                    let mut saved = (next..batch_end)
                        .map_while(|index| Some((index, sequence.term(folder.as_ref()?, index).ok()?)));
                    return saved
                        .try_for_each(|(index, value)| visit(index, value))
                        .and(Err(stopped));
                }
                // The first few of a batch may be within the limit.
                Err(limit) if limit.kind == ErrorKind::Limit && is_in_batches && count.is_none() => {
                    is_in_batches = false
                }
                Err(limit)
                    if limit.kind == ErrorKind::Limit && terms.count.is_none() && next > sequence.offset =>
                {
                    return Ok(Some(limit));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(count
            .is_none()
            .then(|| Error::limit(format!("with no number of terms, the limit is {MOST_TERMS}"))))
    }

    /// The shortest linear recurrence of a sequence, from the given number of terms or from as many as it takes.
    ///
    /// Suppose that the sequence is known to have some recurrence of order at most N, as it does if a
    /// transfer matrix has N states. Then so has the error of any other, and one that holds for N terms in
    /// a row holds for ever. Only then is it called proved.
    pub fn recurrence(&self, sequence: &Sequence, terms: Terms<'_>) -> Result<Recurrence> {
        let mut counting = Counting::new(self, sequence, terms.dir)?;
        let given = terms.count.or(sequence.finite_length());
        sequence.check_terms(given.unwrap_or(1))?;
        if given.is_none() && !counting.comes_in_batches() {
            return Err(Error::input(
                "the terms of this sequence are counted one by one, so give `terms` for its recurrence",
            ));
        }
        let bound = counting
            .bound_on_order()?
            .filter(|&bound| bound <= MOST_PROVABLE_ORDER);
        let most = bound.map_or(given.map_or(MOST_FITTED_TERMS, |given| given as usize), |bound| {
            2 * bound + 1
        });
        let mut count = given.map_or(FIRST_FITTED_TERMS, |given| given as usize);
        loop {
            let values = counting.terms(sequence.offset..sequence.offset + count as u64)?;
            let fitted = Recurrence::fit(&values, sequence.offset);
            let is_convincing = fitted
                .as_ref()
                .is_some_and(|fitted| fitted.spare_terms >= CONVINCING_SPARE_TERMS);
            let proof = fitted
                .as_ref()
                .zip(bound)
                .map(|(fitted, bound)| (fitted.first - sequence.offset) as usize + bound);
            count = match (fitted, proof) {
                (Some(fitted), Some(needed)) if count >= needed => {
                    return Ok(Recurrence {
                        proved: true,
                        ..fitted
                    });
                }
                (Some(_), Some(needed)) if is_convincing => needed,
                (Some(fitted), None) if is_convincing || count >= most => return Ok(fitted),
                (None, _) if count >= most => {
                    return Err(Error::failed(format!(
                        "no linear recurrence fits the first {count} terms with a term to spare; give more with `terms`"
                    )));
                }
                _ => most.min(2 * count).max(count + 1),
            };
        }
    }
}
