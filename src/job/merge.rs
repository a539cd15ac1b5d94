//! Combining folders. Their findings are pooled, and so are the units in their journals; every job
//! that then has all its units is finished. The folders that are read are not changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::run::{conclude, resume};
use super::session::split;
use super::shard::Dealer;
use super::{Agenda, Request};
use crate::error::{Error, Result};
use crate::store::journal::{self, Key};
use crate::store::{Folder, Results};
use crate::table::Knowledge;

/// Returns the merged folder. If shards are missing, it keeps all that there was, and the error
/// names them.
pub(crate) fn merge(out: &Path, dirs: &[PathBuf], note: &dyn Fn(&str)) -> Result<Results> {
    // A shard that never started has no folder, which is only one more way of being missing.
    let mut sources = Vec::new();
    for dir in dirs {
        match Results::piece_in(dir)? {
            Some(_) => sources.push(Results::read_sound(dir)?),
            None => note(&format!("{} is not a results folder, and is left out", dir.display())),
        }
    }
    let piece = sources.first().ok_or_else(|| Error::input("there is no results folder to merge"))?.piece();
    sources.iter().try_for_each(|source| source.piece().require(piece, source.dir.display()))?;

    let mut folder = Folder::open(out, piece, note)?;
    let mut agendas: Vec<Agenda> = Vec::new();
    for source in &sources {
        folder.results.ledger.selection.widen(&source.ledger.selection);
        let is_new = |agenda: &Agenda| {
            agendas.iter().all(|seen| !seen.jobs.iter().map(|p| p.job).eq(agenda.jobs.iter().map(|p| p.job)))
        };
        agendas.extend(source.agenda()?.filter(is_new));
    }
    folder.record(sources.iter().flat_map(|source| source.ledger.findings()).cloned())?;

    let mut gaps = Vec::new();
    for agenda in &agendas {
        let missing = pool_units(&mut folder, &sources, agenda, note)?;
        if !missing.is_empty() {
            let names: Vec<_> = missing.iter().map(u32::to_string).collect();
            gaps.push(match agenda.request.shard {
                Some(shard) => {
                    format!("missing or unfinished shards of {}: {}", shard.count, names.join(", "))
                }
                None => "a folder's run is unfinished".into(),
            });
            let request = Request { shard: None, ..agenda.request.clone() };
            folder.set_agenda(&Agenda { request, shard_done: false, ..agenda.clone() })?;
        }
    }
    if !gaps.is_empty() {
        return Err(Error::failed(format!(
            "{}; {} keeps the rest, so run those and merge again",
            gaps.join("; "),
            out.display()
        )));
    }
    folder.clear_agenda();
    Ok(folder.results)
}

/// Copies the sources' units of an agenda's jobs to the folder. Returns the shards that lack some.
fn pool_units(
    folder: &mut Folder,
    sources: &[Results],
    agenda: &Agenda,
    note: &dyn Fn(&str),
) -> Result<BTreeSet<u32>> {
    let piece = &folder.results.piece().clone();
    let (nothing, mut missing) = (Knowledge::new(piece), BTreeSet::new());
    let mut dealer = Dealer::new(agenda.request.shard.map_or(1, |shard| shard.count));
    for job in agenda.jobs.iter().map(|planned| planned.job) {
        let (split, name) = (split(&nothing, job)?, job.file_name());
        let (units, key) = (split.units(), Key { piece, job: &name, layout: split.layout() });
        let (mut journal, mut harvest) = resume(folder, job, &*split, &units, note)?;
        // Nothing is copied until all the sources are seen to agree: of two, either may be wrong.
        let mut new = Vec::new();
        for source in sources {
            let contents = journal::read(&source.dir, key)?;
            contents.problems.iter().for_each(|problem| note(problem));
            if journal::layouts(&source.dir, &name).iter().any(|&layout| layout != key.layout) {
                note(&format!(
                    "{} has a journal of {job} with another layout of units, which is not used",
                    source.dir.display()
                ));
            }
            new.extend(
                harvest
                    .add_saved(job, &units, contents.records)
                    .map_err(|error| error.at(source.dir.display()))?,
            );
        }
        let lacking: Vec<_> = dealer
            .deal(units)
            .into_iter()
            .filter(|(_, unit)| !harvest.has(unit))
            .map(|(shard, _)| shard)
            .collect();
        // A column by passes waits for the shorter lengths, which a missing shard may hold up.
        let waits = !missing.is_empty() && job.own_check().is_some();
        if lacking.is_empty() && !waits {
            conclude(folder, job, &*split, &harvest)?;
        } else if folder.results.ledger.has(job.question, &job.engine_name()) {
            journal::discard(&folder.results.dir, piece, &name);
        } else {
            new.iter().try_for_each(|record| journal.append(record))?;
            journal.sync()?;
            missing.extend(lacking);
        }
    }
    Ok(missing)
}
