//! A results folder, opened to write under its lock.

use std::fs;
use std::path::Path;

use super::lock::{Claim, Lock};
use super::views::{self, Cells};
use super::{FORMAT, ResultsFolder, disk, ledger, manifest, saved_plan};
use crate::board::Problem;
use crate::error::{Error, Result};
use crate::ledger::{Finding, Ledger};
use crate::plan::Plan;
use crate::table::Selection;

/// A folder that this process alone may write to.
pub(crate) struct LockedFolder {
    pub folder: ResultsFolder,
    lock: Lock,
    /// What its checksums take in of its problem.
    pub(super) context: String,
}

impl LockedFolder {
    /// Opens or creates the folder, in the present format. Nothing is read before it is locked.
    pub fn open(dir: &Path, problem: &Problem, warn: &dyn Fn(&str)) -> Result<Self> {
        disk::create_dir(dir)?;
        let lock = Lock::take(dir)?;
        if manifest::read(dir)?.is_none() {
            let views = views::all(&Ledger::new(problem), &Cells::new(), Vec::new());
            if let Some(file) = views
                .iter()
                .map(|view| view.file)
                .chain([ledger::FILE])
                .find(|file| dir.join(file).exists())
            {
                return Err(Error::input(format!(
                    "{} has a {file} but no {}; choose another folder",
                    dir.display(),
                    manifest::FILE
                )));
            }
            manifest::write(dir, problem)?;
        }
        let mut folder = ResultsFolder::read(dir)?;
        folder.problem().require_exactly(problem, dir.display())?;
        let problem = &folder.problem().clone();
        folder.require_agreement()?;
        for (path, reason) in folder.altered_views()? {
            // It may hold a person's own columns, or the only copy of a value.
            let mut names = (1..).map(|copy| path.with_extension(format!("resaved-{copy}.csv")));
            let kept = names.find(|name| !name.exists()).expect("some name is free");
            fs::rename(&path, &kept).map_err(Error::writing(&kept))?;
            warn(&format!(
                "{} {reason}; it is kept as {}",
                path.display(),
                kept.display()
            ));
        }
        if folder.format < FORMAT {
            // An earlier release must refuse the folder before anything in it changes.
            manifest::write(dir, problem)?;
            folder.format = FORMAT;
        }
        disk::sync_warning(&dir.join(manifest::FILE)).inspect(|warning| warn(warning));
        let mut locked = Self {
            context: manifest::context(problem, FORMAT),
            folder,
            lock,
        };
        // This also shows, before any counting, that the folder can be written.
        locked.save().map(|()| locked)
    }

    pub(super) fn claim(&self) -> &Claim {
        self.lock.claim()
    }

    /// Widens what is asked for.
    pub fn select(&mut self, selection: &Selection) -> Result<()> {
        self.folder.ledger.selection.widen(selection);
        self.save()
    }

    /// Saves findings. If one contradicts another, both are saved and the mismatch is the error.
    pub fn record(&mut self, findings: impl IntoIterator<Item = Finding>) -> Result<()> {
        for finding in findings {
            self.folder.ledger.add(finding);
        }
        self.save()?;
        self.folder.require_agreement()
    }

    /// The ledger goes first: after a crash the views can only be behind it, and are written again.
    fn save(&mut self) -> Result<()> {
        self.folder.update_cells();
        let dir = &self.folder.dir;
        self.claim().confirm()?;
        ledger::write(dir, &self.folder.ledger, &self.context)?;
        for view in self.folder.views() {
            let path = dir.join(view.file);
            let contents = view.render();
            if disk::read_if_present(&path)?.as_ref() != Some(&contents) {
                disk::replace_unsynced(&path, &contents)?;
            }
        }
        disk::sync_parent(&dir.join(ledger::FILE)).map_err(Error::writing(dir))
    }

    pub fn save_plan(&self, plan: &Plan) -> Result<()> {
        self.claim().confirm()?;
        saved_plan::write(&self.folder.dir, self.folder.problem(), plan)
    }

    pub fn remove_plan(&self) {
        saved_plan::remove(&self.folder.dir);
    }
}
