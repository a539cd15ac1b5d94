//! `manifest.json`: the folder's format version and its piece.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{FORMAT, disk};
use crate::board::Piece;
use crate::error::{Error, Result};

pub(super) const FILE: &str = "manifest.json";

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// For people; the moves decide.
    piece: Option<String>,
    moves: String,
    slides: bool,
}

/// The piece as the checksums of the ledger and the journals take it in.
pub(super) fn context(piece: &Piece) -> String {
    format!("format={FORMAT} moves={} slides={}", piece.moves_text().replace(' ', ";"), piece.slides())
}

/// The folder's piece, if it has a manifest.
pub(super) fn read(dir: &Path) -> Result<Option<Piece>> {
    let path = dir.join(FILE);
    let Some(bytes) = disk::read_if_present(&path)? else { return Ok(None) };
    let damaged =
        |cause: &dyn std::fmt::Display| Error::failed(format!("{} is damaged: {cause}", path.display()));
    let value: serde_json::Value = serde_json::from_slice(&bytes).map_err(|cause| damaged(&cause))?;
    if let Some(format) = value["format"].as_u64().filter(|&format| format != u64::from(FORMAT)) {
        return Err(Error::input(format!(
            "{} has format version {format}, and this chesswalk reads version {FORMAT}",
            dir.display()
        )));
    }
    let manifest: Manifest = serde_json::from_value(value).map_err(|cause| damaged(&cause))?;
    Piece::parse_moves(&manifest.moves, manifest.slides).map(Some).map_err(|cause| damaged(&cause))
}

pub(super) fn write(dir: &Path, piece: &Piece) -> Result<()> {
    let manifest = Manifest {
        format: FORMAT,
        piece: piece.name().map(Into::into),
        moves: piece.moves_text(),
        slides: piece.slides(),
    };
    let text = serde_json::to_string_pretty(&manifest).expect("a manifest is plain data") + "\n";
    disk::replace(&dir.join(FILE), text.as_bytes())
}
