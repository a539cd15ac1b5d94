//! A results folder, opened to read.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use num_bigint::BigUint;

use super::views::{self, Cells, PROVENANCE};
use super::{View, disk, journal, ledger, lock, manifest, migration, provenance, resume_command, saved_plan};
use crate::board::Problem;
use crate::error::{Error, Result};
use crate::input;
use crate::ledger::Ledger;
use crate::oeis::{Sequence, published_values};
use crate::plan::Plan;
use crate::table::{Knowledge, Quantity};
use crate::words::plural;

/// The stored values of a folder that a run wrote. It has all the methods of [`Knowledge`].
///
/// Every file is replaced at once, so a folder can be read while a run writes to it.
pub struct ResultsFolder {
    pub(crate) dir: PathBuf,
    pub(crate) ledger: Ledger,
    /// The cells of `table.csv`, by (n, k).
    pub(crate) cells: Cells,
    pub(super) format: u32,
    published: HashMap<Quantity, (BigUint, &'static str)>,
}

impl std::ops::Deref for ResultsFolder {
    type Target = Knowledge;

    fn deref(&self) -> &Knowledge {
        self.ledger.known()
    }
}

impl ResultsFolder {
    /// The problem of the folder, if there is a results folder there.
    pub fn problem_in(dir: &Path) -> Result<Option<Problem>> {
        Ok(if dir.is_dir() {
            manifest::read(dir)?.map(|(problem, _)| problem)
        } else {
            None
        })
    }

    /// The problem with its graphs' vertices in the order that the folder has them, if it is the folder's.
    /// Saved units depend on that order.
    pub(crate) fn numbered_as_in(dir: &Path, problem: &Problem) -> Result<Problem> {
        let own = Self::problem_in(dir)?.filter(|own| own.require_exactly(problem, "").is_ok());
        Ok(own.unwrap_or_else(|| problem.clone()))
    }

    /// Reads a folder, even one whose values disagree.
    pub(crate) fn read(dir: &Path) -> Result<Self> {
        fs::read_dir(dir).map_err(Error::reading(dir))?;
        let not_ours = || {
            Error::input(format!(
                "{} is not a results folder: it has no {}",
                dir.display(),
                manifest::FILE
            ))
        };
        let (problem, format) = manifest::read(dir)?.ok_or_else(not_ours)?;
        let mut folder = Self {
            dir: dir.into(),
            ledger: ledger::read(dir, &problem)?,
            cells: Cells::new(),
            format,
            published: published_values(&problem),
        };
        folder.update_cells();
        Ok(folder)
    }

    /// Reads a folder from any release so far. It is not changed.
    ///
    /// # Errors
    /// If it is not one, or is damaged, or holds values that disagree.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        let folder = Self::read(dir.as_ref())?;
        folder.require_agreement()?;
        folder.altered_views()?;
        Ok(folder)
    }

    /// The cells of `table.csv`, by (n, k).
    pub fn cells(&self) -> &BTreeMap<(u64, u64), BigUint> {
        &self.cells
    }

    /// The one meaning of "confirmed": two counts that share no partial sum agree on a quantity, or its count is
    /// a published one, or its board has no room for its walks.
    pub fn is_confirmed(&self, quantity: Quantity) -> bool {
        self.ledger.is_double_checked(quantity) || self.entry_that_agrees(quantity).is_some()
    }

    /// The entry whose published value a quantity's count is equal to.
    pub(super) fn entry_that_agrees(&self, quantity: Quantity) -> Option<&'static str> {
        let (value, entry) = self.published.get(&quantity)?;
        (self.get(quantity)? == *value).then_some(entry)
    }

    /// How many terms of a sequence it gives without a gap.
    pub fn terms_of(&self, sequence: &Sequence) -> u64 {
        sequence.terms_within(self, sequence.most_terms(&self.ledger.selection))
    }

    /// The stored values, shown as `problem` asks.
    ///
    /// # Errors
    /// If the folder is for other walks or lacks a wanted value, or if one is not confirmed and `must_be_confirmed`.
    pub fn values(
        &self,
        problem: &Problem,
        wanted: &[Quantity],
        must_be_confirmed: bool,
    ) -> Result<Knowledge> {
        let dir = self.dir.display();
        self.problem().piece.require(&problem.piece, &dir)?;
        wanted
            .iter()
            .filter_map(|quantity| quantity.board())
            .try_for_each(|board| problem.check_on(board))?;
        if self.problem().require(problem, &dir).is_err() {
            return Err(Error::failed(format!(
                "{dir} lacks the counts for the {problem}: it holds those for the {}",
                self.problem()
            )));
        }
        if let Some(names) = self.names(wanted, |quantity| !self.has(quantity)) {
            return Err(Error::failed(format!("{dir} lacks {names}")));
        }
        if let Some(names) = self.names(wanted, |quantity| {
            must_be_confirmed && !self.is_confirmed(quantity)
        }) {
            return Err(Error::failed(format!(
                "{dir} cannot meet `double_check`: it has no second count of {names}"
            )));
        }
        Ok(self.shown_as(problem))
    }

    /// The first few quantities that pass a test, if any do.
    fn names(&self, quantities: &[Quantity], test: impl Fn(Quantity) -> bool) -> Option<String> {
        let mut passing = quantities.iter().filter(|&&quantity| test(quantity));
        let names: Vec<_> = passing
            .by_ref()
            .take(4)
            .map(|quantity| quantity.name(&self.problem().piece))
            .collect();
        let more = match passing.count() {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        (!names.is_empty()).then(|| names.join(", ") + &more)
    }

    /// What it holds, in one line.
    pub fn summary(&self) -> String {
        let selected = self.ledger.selection.parts(self.problem());
        let held =
            |quantities: &[Quantity]| quantities.iter().filter(|&&quantity| self.has(quantity)).count();
        let totals = [selected.totals, selected.board_totals, selected.limited_totals].concat();
        let counts = [
            (self.cells.len() + held(&selected.lengths), "cell"),
            (held(&selected.tours), "tour count"),
            (held(&totals), "total"),
            (self.rows().len(), "whole row"),
            (held(&selected.series), "series term"),
        ];
        let mut parts: Vec<String> = counts
            .into_iter()
            .filter(|&(count, _)| count > 0)
            .map(|(count, noun)| plural(count, noun))
            .collect();
        let last = parts.pop().unwrap_or_else(|| "nothing yet".into());
        let holds = if parts.is_empty() {
            last
        } else {
            format!("{} and {last}", parts.join(", "))
        };
        format!("{} holds {holds} for the {}", self.dir.display(), self.problem())
    }

    pub(super) fn require_agreement(&self) -> Result<()> {
        self.ledger.require_agreement().map_err(|mismatch| {
            let ledger = self.dir.join(ledger::FILE);
            let resume = resume_command(&self.dir);
            Error::failed(format!("{mismatch}; both are kept in {}, and neither is used; delete the wrong line, then run {resume}", ledger.display()))
        })
    }

    pub(super) fn update_cells(&mut self) {
        if !self.ledger.disputes().is_empty() {
            self.cells.clear();
        }
        let known = self.ledger.known();
        for (n, k) in self.ledger.selection.cells() {
            let cell = Quantity::in_table(&known.problem().piece, n, k);
            if !self.cells.contains_key(&(n, k))
                && let Some(count) = known.value(cell)
            {
                self.cells.insert((n, k), count);
            }
        }
    }

    /// What each of its CSV files should hold.
    pub fn views(&self) -> Vec<View> {
        let mut views = views::all(&self.ledger, &self.cells, provenance::rows(self));
        views.retain(|view| view.is_listed);
        for view in &mut views {
            view.may_lack_zeros = migration::may_lack_zeros(self.format);
            if view.file == PROVENANCE {
                view.compared = migration::provenance_columns(self.format);
            }
        }
        views
    }

    /// The CSV files that hold more than the ledger would write, each with the reason. A value that
    /// contradicts the ledger is an error. One that it lacks is not: a line may have been deleted
    /// from it, or a run may have written both since it was read.
    pub(super) fn altered_views(&self) -> Result<Vec<(PathBuf, &'static str)>> {
        let mut altered = Vec::new();
        for view in self.views().iter().filter(|view| view.file != PROVENANCE) {
            let path = self.dir.join(view.file);
            let found = disk::read_if_present(&path)?.unwrap_or_default();
            let expected = view.render();
            let own_lines: HashSet<_> = expected.split_inclusive(|&byte| byte == b'\n').collect();
            if found
                .split_inclusive(|&byte| byte == b'\n')
                .all(|line| own_lines.contains(line))
            {
                continue;
            }
            let differences = input::read(&path).and_then(|text| view.compare(&text));
            if let Some(wrong) = differences.as_ref().map_or_else(
                |error| Some(error.to_string()),
                |found| found.wrong.first().cloned(),
            ) {
                let cure = format!(
                    "move the file away, and {} writes it again from the ledger",
                    resume_command(&self.dir)
                );
                return Err(Error::failed(format!("{}: {wrong}; {cure}", path.display())));
            }
            let has_more = !differences?.uncounted.is_empty();
            altered.push((
                path,
                if has_more {
                    "has rows that the ledger lacks"
                } else {
                    "was saved by another program, with the right values"
                },
            ));
        }
        Ok(altered)
    }

    /// Whether a process holds the folder's lock.
    pub(crate) fn is_in_use(&self) -> bool {
        lock::is_held(&self.dir)
    }

    /// The plan that the last run left unfinished.
    pub(crate) fn plan(&self) -> Result<Option<Plan>> {
        saved_plan::read(&self.dir, &self.ledger)
    }

    pub(crate) fn journals(&self) -> Result<Vec<journal::Saved>> {
        journal::read_all(&self.dir, self.problem())
    }
}
