//! A results folder, opened to read or, under its lock, to write.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::views::{self, Cells, PROVENANCE};
use super::{Finding, Ledger, View, disk, journal, ledger, manifest};
use crate::board::Piece;
use crate::error::{Error, Kind, Result};
use crate::input;
use crate::table::{Quantity, Selection};

const LOCK: &str = ".lock";
const AGENDA: &str = "agenda.json";

/// What a folder holds. Every file is replaced at once, so it can be read while a run writes to it.
pub(crate) struct Results {
    pub dir: PathBuf,
    pub ledger: Ledger,
    /// The cells of `table.csv`, by (n, k).
    pub cells: Cells,
}

impl Results {
    /// The piece of the folder, if there is a results folder there.
    pub fn piece_in(dir: &Path) -> Result<Option<Piece>> {
        if dir.is_dir() { manifest::read(dir) } else { Ok(None) }
    }

    pub fn read(dir: &Path) -> Result<Self> {
        fs::read_dir(dir).map_err(Error::reading(dir))?;
        let not_ours = || {
            Error::input(format!("{} is not a results folder: it has no {}", dir.display(), manifest::FILE))
        };
        let ledger = Ledger::read(dir, &manifest::read(dir)?.ok_or_else(not_ours)?)?;
        let mut results = Self { dir: dir.into(), ledger, cells: Cells::new() };
        results.update_cells();
        Ok(results)
    }

    /// Reads a folder whose values are to be used: no two findings may disagree, and no CSV file
    /// may contradict them.
    pub fn read_sound(dir: &Path) -> Result<Self> {
        let results = Self::read(dir)?;
        results.require_agreement()?;
        // A run may be writing, and its files be ahead of the ledger that was read.
        if !results.is_in_use() {
            results.resaved_views()?;
        }
        Ok(results)
    }

    pub fn piece(&self) -> &Piece {
        self.ledger.piece()
    }

    fn require_agreement(&self) -> Result<()> {
        self.ledger.require_agreement().map_err(|mismatch| {
            let ledger = self.dir.join(ledger::FILE);
            Error::failed(format!("{mismatch}; both are kept in {}, and neither is used", ledger.display()))
        })
    }

    fn update_cells(&mut self) {
        if !self.ledger.disputes().is_empty() {
            self.cells.clear();
        }
        for (n, k) in self.ledger.selection.cells() {
            if !self.cells.contains_key(&(n, k)) {
                let count = self.ledger.known().get(Quantity::Cell { n, board: self.piece().board(k) });
                self.cells.extend(count.map(|count| ((n, k), count)));
            }
        }
    }

    pub fn views(&self) -> Vec<View> {
        views::all(&self.ledger, &self.cells)
    }

    /// The CSV files that something else has saved with the right values. A wrong value is an error.
    fn resaved_views(&self) -> Result<Vec<PathBuf>> {
        let mut resaved = Vec::new();
        for view in self.views().iter().filter(|view| view.file != PROVENANCE) {
            let path = self.dir.join(view.file);
            let (found, expected) = (disk::read_if_present(&path)?.unwrap_or_default(), view.render());
            let own_lines: HashSet<_> = disk::lines(&expected).collect();
            if disk::lines(&found).all(|line| own_lines.contains(line)) {
                continue;
            }
            let wrong = match input::read(&path).and_then(|text| view.compare(&text)) {
                Ok(differences) => differences.wrong.into_iter().next(),
                Err(error) => Some(error.to_string()),
            };
            if let Some(wrong) = wrong {
                let cure = "move the file away, and `chesswalk run` writes it again from the ledger";
                return Err(Error::new(Kind::Failed, format!("{}: {wrong}; {cure}", path.display())));
            }
            resaved.push(path);
        }
        Ok(resaved)
    }

    /// Whether a process holds the folder's lock.
    pub fn is_in_use(&self) -> bool {
        File::open(self.dir.join(LOCK))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// The list of jobs that the last run left unfinished. A damaged one is as good as none,
    /// because the journals stand on their own.
    pub fn agenda<A: DeserializeOwned>(&self) -> Result<Option<A>> {
        let bytes = disk::read_if_present(&self.dir.join(journal::DIR).join(AGENDA))?;
        Ok(bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()))
    }
}

/// A folder that this process alone may write to.
pub(crate) struct Folder {
    pub results: Results,
    /// The system lets go of the lock when the process ends, however it ends.
    _lock: File,
}

impl Folder {
    /// Opens or creates the folder. `note` is told of files that are set aside.
    pub fn open(dir: &Path, piece: &Piece, note: &dyn Fn(&str)) -> Result<Self> {
        fs::create_dir_all(dir).and_then(|()| disk::sync_parent(dir)).map_err(Error::writing(dir))?;
        let lock = lock(dir)?;
        if manifest::read(dir)?.is_none() {
            let views = views::all(&Ledger::new(piece), &Cells::new());
            if let Some(file) =
                views.iter().map(|view| view.file).chain([ledger::FILE]).find(|file| dir.join(file).exists())
            {
                return Err(Error::input(format!(
                    "{} has a {file} but no {}; choose another folder",
                    dir.display(),
                    manifest::FILE
                )));
            }
            manifest::write(dir, piece)?;
        }
        let results = Results::read(dir)?;
        results.piece().require(piece, dir.display())?;
        results.require_agreement()?;
        for path in results.resaved_views()? {
            // It may hold a person's own columns.
            let names = (1..).map(|copy| path.with_extension(format!("resaved-{copy}.csv")));
            let kept = names.into_iter().find(|name| !name.exists()).expect("some name is free");
            fs::copy(&path, &kept).map_err(Error::writing(&kept))?;
            note(&format!(
                "{} was saved by another program, with the right values; it is kept as {}",
                path.display(),
                kept.display()
            ));
        }
        Ok(Self { results, _lock: lock })
    }

    /// Widens the table and saves, which also shows before any counting that the folder can be written.
    pub fn select(&mut self, selection: &Selection) -> Result<()> {
        self.results.ledger.selection.widen(selection);
        self.save()
    }

    /// Saves findings. If one contradicts another, both are saved and the mismatch is the error.
    pub fn record(&mut self, findings: impl IntoIterator<Item = Finding>) -> Result<()> {
        findings.into_iter().for_each(|finding| self.results.ledger.add(finding));
        self.save()?;
        self.results.require_agreement()
    }

    /// The ledger goes first: after a crash the views can only be behind it, and are written again.
    fn save(&mut self) -> Result<()> {
        self.results.update_cells();
        self.results.ledger.write(&self.results.dir)?;
        for view in self.results.views() {
            let (path, contents) = (self.results.dir.join(view.file), view.render());
            if disk::read_if_present(&path)?.as_ref() != Some(&contents) {
                disk::replace_unsynced(&path, &contents)?;
            }
        }
        let dir = &self.results.dir;
        disk::sync_parent(&dir.join(ledger::FILE)).map_err(Error::writing(dir))
    }

    pub fn set_agenda(&self, agenda: &impl Serialize) -> Result<()> {
        let dir = self.results.dir.join(journal::DIR);
        fs::create_dir_all(&dir).and_then(|()| disk::sync_parent(&dir)).map_err(Error::writing(&dir))?;
        disk::replace(&dir.join(AGENDA), &serde_json::to_vec(agenda).expect("an agenda is plain data"))
    }

    /// Journals of other unfinished jobs stay, and with them their folder.
    pub fn clear_agenda(&self) {
        let dir = self.results.dir.join(journal::DIR);
        // Both are tidying only, so a failure loses nothing.
        let _ = fs::remove_file(dir.join(AGENDA));
        let _ = fs::remove_dir(dir);
    }
}

fn lock(dir: &Path) -> Result<File> {
    let path = dir.join(LOCK);
    let file = File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(&path)
        .map_err(Error::writing(&path))?;
    // A reader holds the lock for a moment, to see whether anyone else does.
    for _ in 0..10 {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            Err(TryLockError::Error(cause)) => {
                return Err(Error::failed(format!("cannot lock {}: {cause}", path.display())));
            }
        }
    }
    Err(Error::failed(format!("{} is in use by another chesswalk process", dir.display())))
}
