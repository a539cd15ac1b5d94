//! Comparing counted terms with the known terms of an entry, in whatever form a person has them.

use num_bigint::BigUint;

use super::BFile;
use crate::error::{Error, Result};
use crate::input::{self, content_lines};
use crate::words::{plural, ranges};

/// A difference is explained by a shift of at most this many places, with at least so many terms to show it.
const MOST_SHIFT: i64 = 3;
const LEAST_EVIDENCE: usize = 2;

/// Terms to compare with.
#[derive(Clone, Debug)]
pub struct KnownTerms {
    first: u64,
    values: Vec<BigUint>,
}

/// A bare list, such as `[1, 0, 16]`, `{1, 0}`, `1, 0, 16, ...` or one term a line.
fn listed(text: &str) -> Result<Vec<BigUint>> {
    let mut values = Vec::new();
    let is_one_a_line = content_lines(text).count() > 1
        && content_lines(text).all(|(_, line)| input::count(line.trim_matches('"')).is_ok());
    for (line, content) in content_lines(text) {
        let fields: Vec<&str> = if is_one_a_line {
            vec![content]
        } else {
            content.split([',', ';', ' ', '\t']).collect()
        };
        let terms = fields
            .into_iter()
            .map(|field| field.trim_matches(|c| "[]{}()\"'….".contains(c)))
            .filter(|term| !term.is_empty());
        for term in terms {
            values.push(input::count(term).map_err(|error| error.at_line(line))?);
        }
    }
    Ok(values)
}

impl KnownTerms {
    /// Reads a b-file, the OEIS's `%S` lines, a list or one term a line. Terms without indices start at `first`.
    pub fn parse(text: &str, mut first: u64) -> Result<Self> {
        let values_of = |file: BFile| file.terms.into_iter().map(|(_, _, value)| value).collect();
        // Two columns under a header, or with commas between them, are a b-file from a spreadsheet.
        let is_pair = |line: &str| {
            line.split([',', ';', ' ', '\t'])
                .filter(|field| !field.is_empty())
                .count()
                == 2
                && !line.ends_with(',')
                && !line.contains(['[', '{', '%'])
        };
        let values = if content_lines(text).next().is_some_and(|(_, line)| {
            is_pair(line) && (!line.contains(',') || content_lines(text).count() > 1)
        }) {
            let is_header = |line: &str| line.trim_start_matches('"').starts_with(char::is_alphabetic);
            let spaced = |line: &str| {
                if is_header(line) {
                    "\n".into()
                } else {
                    line.replacen([',', ';'], " ", usize::from(is_pair(line)))
                        .replace('"', "")
                        + "\n"
                }
            };
            let file = BFile::parse(&text.lines().map(spaced).collect::<String>())?;
            first = file.terms.first().map_or(first, |term| term.1);
            values_of(file)
        } else if text.contains("%S")
            || content_lines(text)
                .next()
                .is_some_and(|(_, line)| line.starts_with('A'))
        {
            BFile::parse_data(text)
                .transpose()?
                .map_or_else(Vec::new, values_of)
        } else {
            listed(text)?
        };
        if values.is_empty() {
            Err(Error::input("the file holds no terms"))
        } else {
            Ok(Self { first, values })
        }
    }

    /// The last index that has a term.
    pub fn last(&self) -> u64 {
        self.first + self.values.len() as u64 - 1
    }

    fn get(&self, index: u64, shift: i64) -> Option<&BigUint> {
        self.values
            .get(index.checked_add_signed(shift)?.checked_sub(self.first)? as usize)
    }

    /// Which of the counted terms, each after its index, agree and which are new.
    ///
    /// # Errors
    /// If one differs, or none can be compared.
    pub fn compare(&self, counted: &[(u64, BigUint)]) -> Result<String> {
        let differs =
            |(index, value): &&(u64, BigUint)| self.get(*index, 0).is_some_and(|known| known != value);
        if let Some((index, value)) = counted.iter().find(differs) {
            let known = self.get(*index, 0).expect("it differs");
            let explained = self.explanation(counted).map(|cause| format!("; {cause}"));
            let cause = explained.unwrap_or_else(|| input::rounding_note(known).into());
            return Err(Error::failed(format!(
                "a({index}) is {value} here, and {known} in the file{cause}"
            )));
        }
        let (agreeing, new): (Vec<u64>, Vec<u64>) = counted
            .iter()
            .map(|&(index, _)| index)
            .partition(|&index| self.get(index, 0).is_some());
        if agreeing.is_empty() {
            return Err(Error::failed(format!(
                "nothing was compared: the file has n = {} to {}",
                self.first,
                self.last()
            )));
        }
        let new = if new.is_empty() {
            "none is new".into()
        } else {
            format!("new: n = {}", ranges(&new))
        };
        Ok(format!(
            "agreement on {}, n = {}; {new}",
            plural(agreeing.len(), "term"),
            ranges(&agreeing)
        ))
    }

    /// A shift or a factor of 2 that makes all the terms agree.
    fn explanation(&self, counted: &[(u64, BigUint)]) -> Option<String> {
        let factors = [
            (1_u8, 1_u8, None),
            (
                2,
                1,
                Some("the file's terms are half of these, as with `undirected`"),
            ),
            (
                1,
                2,
                Some("the file's terms are twice these, as without `undirected`"),
            ),
        ];
        let shifts = (0..=MOST_SHIFT).flat_map(|shift| [shift, -shift]);
        for (shift, (known_times, own_times, factor)) in
            shifts.flat_map(|shift| factors.map(|factor| (shift, factor)))
        {
            // A walk of one square has no reverse, so a term of 1 may escape the factor.
            let pairs = counted
                .iter()
                .filter_map(|(index, value)| Some((self.get(*index, shift)?, value)))
                .filter(|&(known, value)| known != value || *value != 1_u8.into());
            let pairs: Vec<_> = pairs.collect();
            let evidence = pairs.iter().filter(|(known, _)| **known != BigUint::ZERO).count();
            if evidence >= LEAST_EVIDENCE
                && pairs
                    .iter()
                    .all(|&(known, value)| known * known_times == value * own_times)
            {
                let shifted = (shift != 0).then(|| format!("a shift: a(n) here is the file's a(n{shift:+})"));
                let factor = factor.map(|words| format!("a factor of 2: {words}"));
                return Some(format!(
                    "they differ only by {}",
                    shifted
                        .into_iter()
                        .chain(factor)
                        .collect::<Vec<_>>()
                        .join(", and ")
                ));
            }
        }
        None
    }
}
