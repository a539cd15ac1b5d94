//! A results folder, opened to read or, under its lock, to write.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::views::{self, Cells, PROVENANCE};
use super::{FORMAT, View, disk, journal, ledger, lock, manifest, resume_command};
use crate::board::Problem;
use crate::error::{Error, Result, warn};
use crate::input;
use crate::table::{Finding, Ledger, Quantity, Selection};

const AGENDA: &str = "agenda.json";

/// What a folder holds. Every file is replaced at once, so it can be read while a run writes to it.
pub(crate) struct Folder {
    pub dir: PathBuf,
    pub ledger: Ledger,
    /// The cells of `table.csv`, by (n, k).
    pub cells: Cells,
}

impl Folder {
    /// The problem of the folder, if there is a results folder there.
    pub fn problem_in(dir: &Path) -> Result<Option<Problem>> {
        Ok(if dir.is_dir() { manifest::read(dir)?.map(|(problem, _)| problem) } else { None })
    }

    pub fn read(dir: &Path) -> Result<Self> {
        fs::read_dir(dir).map_err(Error::reading(dir))?;
        let not_ours = || {
            Error::input(format!("{} is not a results folder: it has no {}", dir.display(), manifest::FILE))
        };
        let ledger = ledger::read(dir, &Self::problem_in(dir)?.ok_or_else(not_ours)?)?;
        let mut folder = Self { dir: dir.into(), ledger, cells: Cells::new() };
        folder.update_cells();
        Ok(folder)
    }

    /// Reads a folder whose values are to be used: no two findings may disagree, and no CSV file
    /// may contradict them.
    pub fn read_sound(dir: &Path) -> Result<Self> {
        let folder = Self::read(dir)?;
        folder.require_agreement()?;
        folder.altered_views()?;
        Ok(folder)
    }

    pub fn problem(&self) -> &Problem {
        self.ledger.problem()
    }

    fn require_agreement(&self) -> Result<()> {
        self.ledger.require_agreement().map_err(|mismatch| {
            let (ledger, resume) = (self.dir.join(ledger::FILE), resume_command(&self.dir));
            Error::failed(format!("{mismatch}; both are kept in {}, and neither is used; delete the wrong line, then run {resume}", ledger.display()))
        })
    }

    fn update_cells(&mut self) {
        if !self.ledger.disputes().is_empty() {
            self.cells.clear();
        }
        let known = self.ledger.known();
        for (n, k) in self.ledger.selection.cells() {
            let cell = Quantity::Cell { n, board: known.piece().board(k) };
            if !self.cells.contains_key(&(n, k)) && known.has(cell) {
                self.cells.insert((n, k), known.shown(cell));
            }
        }
    }

    pub fn views(&self) -> Vec<View> {
        views::all(&self.ledger, &self.cells).into_iter().filter(|view| view.is_listed).collect()
    }

    /// The CSV files that hold more than the ledger would write, each with the reason. A value that
    /// contradicts the ledger is an error. One that it lacks is not: a line may have been deleted
    /// from it, or a run may have written both since it was read.
    fn altered_views(&self) -> Result<Vec<(PathBuf, &'static str)>> {
        let mut altered = Vec::new();
        for view in self.views().iter().filter(|view| view.file != PROVENANCE) {
            let path = self.dir.join(view.file);
            let (found, expected) = (disk::read_if_present(&path)?.unwrap_or_default(), view.render());
            let own_lines: HashSet<_> = expected.split_inclusive(|&byte| byte == b'\n').collect();
            if found.split_inclusive(|&byte| byte == b'\n').all(|line| own_lines.contains(line)) {
                continue;
            }
            let differences = input::read(&path).and_then(|text| view.compare(&text));
            if let Some(wrong) = differences
                .as_ref()
                .map_or_else(|error| Some(error.to_string()), |found| found.wrong.first().cloned())
            {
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
    pub fn is_in_use(&self) -> bool {
        lock::is_held(&self.dir)
    }

    /// The list of jobs that the last run left unfinished. A damaged one is as good as none,
    /// because the journals stand on their own.
    pub fn agenda<A: DeserializeOwned>(&self) -> Result<Option<A>> {
        let text = disk::text_if_present(&self.dir.join(journal::DIR).join(AGENDA))?;
        Ok(text.and_then(|text| serde_json::from_str(&text).ok()))
    }

    pub fn journals(&self) -> Result<Vec<journal::Saved>> {
        journal::read_all(&self.dir, self.problem())
    }
}

/// A folder that this process alone may write to.
pub(crate) struct LockedFolder {
    pub folder: Folder,
    _lock: File,
}

impl LockedFolder {
    /// Opens or creates the folder, in the present format. Nothing is read before it is locked.
    pub fn open(dir: &Path, problem: &Problem) -> Result<Self> {
        fs::create_dir_all(dir).and_then(|()| disk::sync_parent(dir)).map_err(Error::writing(dir))?;
        let lock = lock::take(dir)?;
        let format = manifest::read(dir)?.map(|(_, format)| format);
        if format.is_none() {
            let views = views::all(&Ledger::new(problem), &Cells::new());
            if let Some(file) =
                views.iter().map(|view| view.file).chain([ledger::FILE]).find(|file| dir.join(file).exists())
            {
                return Err(Error::input(format!(
                    "{} has a {file} but no {}; choose another folder",
                    dir.display(),
                    manifest::FILE
                )));
            }
            manifest::write(dir, problem)?;
        }
        let folder = Folder::read(dir)?;
        if folder.problem() != problem {
            return Err(Error::input(format!(
                "{} belongs to the {}, not the {problem}",
                dir.display(),
                folder.problem()
            )));
        }
        folder.require_agreement()?;
        for (path, reason) in folder.altered_views()? {
            // It may hold a person's own columns, or the only copy of a value.
            let mut names = (1..).map(|copy| path.with_extension(format!("resaved-{copy}.csv")));
            let kept = names.find(|name| !name.exists()).expect("some name is free");
            fs::rename(&path, &kept).map_err(Error::writing(&kept))?;
            warn(&format!("{} {reason}; it is kept as {}", path.display(), kept.display()));
        }
        if format.is_some_and(|format| format < FORMAT) {
            // An earlier release must refuse the folder before anything in it changes.
            manifest::write(dir, problem)?;
        }
        let mut locked = Self { folder, _lock: lock };
        // This also shows, before any counting, that the folder can be written.
        locked.save().map(|()| locked)
    }

    /// Widens what is asked for.
    pub fn select(&mut self, selection: &Selection) -> Result<()> {
        self.folder.ledger.selection.widen(selection);
        self.save()
    }

    /// Saves findings. If one contradicts another, both are saved and the mismatch is the error.
    pub fn record(&mut self, findings: impl IntoIterator<Item = Finding>) -> Result<()> {
        findings.into_iter().for_each(|finding| self.folder.ledger.add(finding));
        self.save()?;
        self.folder.require_agreement()
    }

    /// The ledger goes first: after a crash the views can only be behind it, and are written again.
    fn save(&mut self) -> Result<()> {
        self.folder.update_cells();
        let dir = &self.folder.dir;
        ledger::write(dir, &self.folder.ledger)?;
        for view in self.folder.views() {
            let (path, contents) = (dir.join(view.file), view.render());
            if disk::read_if_present(&path)?.as_ref() != Some(&contents) {
                disk::replace_unsynced(&path, &contents)?;
            }
        }
        disk::sync_parent(&dir.join(ledger::FILE)).map_err(Error::writing(dir))
    }

    pub fn set_agenda(&self, agenda: &impl Serialize) -> Result<()> {
        let path = journal::create_dir(&self.folder.dir)?.join(AGENDA);
        disk::replace(&path, &serde_json::to_vec(agenda).expect("an agenda is plain data"))
    }

    /// Journals of other unfinished jobs stay, and with them their folder.
    pub fn clear_agenda(&self) {
        let dir = self.folder.dir.join(journal::DIR);
        // Both are tidying only, so a failure loses nothing.
        let _ = fs::remove_file(dir.join(AGENDA));
        let _ = fs::remove_dir(dir);
    }
}
