//! b-files: written in the strict form, and read in all the loose ones.

use num_bigint::BigUint;

use super::{Entry, entries};
use crate::error::{Error, Result};
use crate::input;

pub(crate) fn format_term(index: u64, value: &BigUint) -> String {
    format!("{index} {value}\n")
}

pub(crate) struct BFile {
    /// The line, index and value of each term. The indices rise by one.
    pub terms: Vec<(usize, u64, BigUint)>,
}

impl BFile {
    pub fn parse(text: &str) -> Result<Self> {
        let fields = input::content_lines(text).map(|(line, content)| {
            let (index, value) = content.split_once(char::is_whitespace).unwrap_or((content, ""));
            (line, content, index, value.trim())
        });
        let mut terms: Vec<(usize, u64, BigUint)> = Vec::new();
        let mut values = Vec::new();
        for (line, content, index, value) in fields {
            let term = || {
                let malformed =
                    || Error::input(format!("expected 'index value', found {}", input::excerpt(content)));
                let index = input::index(index).ok().filter(|_| !value.is_empty()).ok_or_else(malformed)?;
                match terms.last() {
                    Some(&(_, last, _)) if index > last + 1 => {
                        Err(Error::input(format!("a gap in the indices: {index} follows {last}")))
                    }
                    Some(&(_, last, _)) if index <= last => Err(Error::input(format!(
                        "index {index} is repeated or out of order: it follows {last}"
                    ))),
                    _ => Ok((line, index, input::count(value)?)),
                }
            };
            terms.push(term().map_err(|error| error.at_line(line))?);
            values.push((line, value));
        }
        input::reject_three_decimals(values.into_iter())?;
        Ok(Self { terms })
    }

    /// The entry that a file's name gives, or else the first that its comments name.
    pub fn entry(name: &str, text: &str) -> Result<&'static Entry> {
        let comments = text.lines().filter_map(|line| Some(line.split_once('#')?.1));
        let (named, commented) = (first_id(name), comments.filter_map(first_id).next());
        let is_known = |id: &&str| entries().iter().any(|entry| entry.id[1..] == id[1..]);
        let id = named.filter(is_known).or(commented).or(named);
        Entry::find(id.ok_or_else(|| {
            Error::input("neither the file's name nor a comment says which entry it is; give --entry")
        })?)
    }
}

/// The first word like `A186851` or `b186851`.
fn first_id(text: &str) -> Option<&str> {
    let is_id = |word: &&str| {
        word.len() == 7
            && word.starts_with(['A', 'a', 'B', 'b'])
            && word[1..].bytes().all(|byte| byte.is_ascii_digit())
    };
    text.split(|c: char| !c.is_ascii_alphanumeric()).find(is_id)
}
