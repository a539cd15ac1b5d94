//! Which sequence a file of terms is, and how that is known.

use super::bfile::first_id;
use super::{Sequence, Shape};
use crate::board::Problem;
use crate::error::{Error, Result};
use crate::input::content_lines;

/// What the person says of a file.
#[derive(Default)]
pub struct Given {
    /// If any option names the piece or the kind of walk.
    pub problem: Option<Problem>,
    /// The entry that it is of.
    pub entry: Option<&'static Sequence>,
    /// A row or a column.
    pub line: Option<Shape>,
}

/// The row or column that a comment speaks of, as in "third row" or "column 6". It is none if the
/// comment speaks of one but gives no number.
fn line_in(comment: &str) -> Option<Option<Shape>> {
    const ORDINALS: [&str; 10] = [
        "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    ];
    let comment = comment.to_lowercase();
    let words: Vec<_> = comment
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !["", "n", "k"].contains(word))
        .collect();
    let at = words.iter().position(|word| ["row", "column"].contains(word))?;
    let ordinal = |word: &&str| {
        let digits = word
            .strip_suffix(char::is_alphabetic)
            .and_then(|rest| rest.strip_suffix(char::is_alphabetic));
        (1..)
            .zip(ORDINALS)
            .find(|(_, name)| name == word)
            .map(|(number, _)| number)
            .or_else(|| digits?.parse().ok())
    };
    let number = words[..at]
        .last()
        .and_then(ordinal)
        .or_else(|| words.get(at + 1)?.parse().ok());
    Some(
        number
            .filter(|number| (1..1 << 32).contains(number))
            .map(if words[at] == "row" {
                Shape::Row
            } else {
                Shape::Column
            }),
    )
}

impl Given {
    /// The sequence of a file with this name and text, and where that came from.
    pub(crate) fn sequence(&self, name: &str, text: &str) -> Result<(Sequence, String)> {
        let comments = || text.lines().filter_map(|line| Some(line.split_once('#')?.1));
        let mentions = [
            (self.entry.map(|entry| entry.id.as_str()), "`entry`"),
            (
                content_lines(text).find_map(|(_, line)| first_id(line)),
                "the file's own lines",
            ),
            (first_id(name), "the file's name"),
            (comments().find_map(first_id), "a comment"),
        ];
        let mut mentions = mentions
            .into_iter()
            .filter_map(|(id, source)| Some((Sequence::find(id?), source)));
        let known = mentions
            .clone()
            .find_map(|(entry, source)| Some((entry.ok()?, source)));
        if let Some(shape) = self.line {
            let option = if matches!(shape, Shape::Row(_)) {
                "`row`"
            } else {
                "`column`"
            };
            let (problem, source) = match (&self.problem, known) {
                (Some(problem), _) => (problem.clone(), "the options"),
                (None, Some((entry, source))) => (entry.problem.clone(), source),
                (None, None) => (Problem::default(), "the default"),
            };
            return Ok((
                Sequence::new(&problem, shape),
                format!("{option}, and the piece from {source}"),
            ));
        }
        let Some((first, _)) = mentions.next() else {
            return Err(Error::input(
                "neither the file's name nor a comment says which entry it is; give `entry`, `row` or `column`",
            ));
        };
        let line = comments().find_map(line_in);
        match (known, line) {
            (Some((entry, "a comment")), Some(line)) if entry.shape == Shape::Array => {
                let unclear = || {
                    Error::input(format!(
                        "a comment speaks of a row or column of {}; give `row` N or `column` K",
                        entry.id
                    ))
                };
                Ok((
                    Sequence::new(&entry.problem, line.ok_or_else(unclear)?),
                    format!("a comment about {}", entry.id),
                ))
            }
            // A comment may name any related entry, so it does not outrank one that is merely unknown here.
            (Some((entry, source)), _) if first.is_ok() => Ok((entry.clone(), source.into())),
            _ => Err(first
                .err()
                .unwrap_or_else(|| Error::input("the entry is unknown"))),
        }
    }
}
