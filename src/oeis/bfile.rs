//! Reading b-files, in all their loose forms.

use num_bigint::BigUint;

use crate::error::{Error, Result};
use crate::input;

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
                let malformed = || {
                    Error::input(format!(
                        "expected 'index value', found {}",
                        input::excerpt(content)
                    ))
                };
                let index = input::index(index)
                    .ok()
                    .filter(|_| !value.is_empty())
                    .ok_or_else(malformed)?;
                match terms.last() {
                    Some(&(_, last, _)) if index > last + 1 => Err(Error::input(format!(
                        "a gap in the indices: {index} follows {last}"
                    ))),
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

    /// Terms without indices, as the OEIS lists them: `%S A186852 16,104,328` with its `%T` and `%U`
    /// lines, or `A186852 ,16,104,328,`, or the bare DATA. They get the indices from 0.
    pub fn parse_data(text: &str) -> Option<Result<Self>> {
        let mut lines: Vec<_> = input::content_lines(text).collect();
        let is_internal = lines.iter().any(|(_, line)| line.starts_with('%'));
        if is_internal {
            lines.retain(|(_, line)| ["%S", "%T", "%U"].iter().any(|tag| line.starts_with(tag)));
        }
        fn listed(line: &str) -> (Option<&str>, &str) {
            let line = if line.starts_with('%') {
                line[2..].trim_start()
            } else {
                line
            };
            line.split_at_checked(7)
                .filter(|(id, _)| first_id(id).is_some())
                .map_or((None, line), |(id, rest)| (Some(id), rest))
        }
        let (id, first) = listed(lines.first()?.1);
        let runs_on = lines[..lines.len() - 1]
            .iter()
            .all(|(_, line)| line.ends_with(','));
        let is_bare = runs_on
            && first
                .split(',')
                .filter(|term| term.trim().parse::<BigUint>().is_ok())
                .count()
                > 2;
        if !is_internal && id.is_none() && !is_bare {
            return None;
        }
        let mut terms = Vec::new();
        let mut read = |line: usize, content: &str| {
            let (own, list) = listed(content);
            if own.is_some_and(|own| Some(own) != id) {
                return Err(Error::input("this is another entry; give one at a time"));
            }
            for term in list.trim().trim_matches(',').split(',') {
                terms.push((line, terms.len() as u64, input::count(term)?));
            }
            Ok(())
        };
        let outcome = lines
            .iter()
            .try_for_each(|&(line, content)| read(line, content).map_err(|error| error.at_line(line)));
        Some(outcome.map(|()| Self { terms }))
    }
}

/// The first word like `A186851` or `b186851`.
pub(super) fn first_id(text: &str) -> Option<&str> {
    let is_id = |word: &&str| {
        word.len() == 7
            && word.starts_with(['A', 'a', 'B', 'b'])
            && word[1..].bytes().all(|byte| byte.is_ascii_digit())
    };
    text.split(|c: char| !c.is_ascii_alphanumeric()).find(is_id)
}
