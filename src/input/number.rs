//! Whole numbers, plain or grouped in thousands, and the marks that spreadsheets leave on them.

use num_bigint::{BigInt, BigUint};

use super::excerpt;
use crate::error::{Error, Result};

const MAX_DIGITS: usize = 10_000;
/// A spreadsheet keeps this many digits of a number, and writes zeros for the rest.
const SPREADSHEET_DIGITS: usize = 15;
const SEPARATORS: [char; 9] = [',', '.', ' ', '\u{A0}', '\u{202F}', '\u{2009}', '\'', '’', '_'];

pub(crate) fn integer(field: &str) -> Result<BigInt> {
    // `'123` and `="123"` are how people keep a spreadsheet from rounding.
    let text = field
        .trim()
        .trim_start_matches(['\'', '='])
        .trim_matches('"')
        .trim();
    let (negative, text) = match text.strip_prefix(['-', '−']) {
        Some(magnitude) => (true, magnitude),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    };
    let Some(digits) = digits(text) else {
        let scientific = text.contains(['e', 'E']) && text.replace(',', ".").parse::<f64>().is_ok();
        return Err(Error::input(match text {
            "" => "a number is missing".into(),
            _ if scientific => format!(
                "{} is in scientific notation, so a spreadsheet has dropped its digits; import the column as text",
                excerpt(field.trim())
            ),
            _ => format!("{} is not a whole number", excerpt(field.trim())),
        }));
    };
    if digits.len() > MAX_DIGITS {
        return Err(Error::input(format!(
            "a number is longer than the limit of {MAX_DIGITS} digits"
        )));
    }
    let magnitude: BigInt = digits.parse().expect("only digits are left");
    Ok(if negative { -magnitude } else { magnitude })
}

/// The digits of `1234`, `1,234`, `1 234` or `1234.00`. Three digits after a point are a group.
fn digits(text: &str) -> Option<String> {
    let whole = match text.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => text,
    };
    let separator = whole.chars().find(|c| SEPARATORS.contains(c)).unwrap_or(',');
    let groups: Vec<&str> = whole.split(separator).collect();
    let grouped = groups[0].len() <= 3
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let numeric = groups
        .iter()
        .all(|group| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit()));
    (numeric && (groups.len() == 1 || grouped)).then(|| groups.concat())
}

pub(crate) fn count(field: &str) -> Result<BigUint> {
    integer(field)?
        .try_into()
        .map_err(|_| Error::input(format!("{} is negative", excerpt(field.trim()))))
}

pub(crate) fn index(field: &str) -> Result<u64> {
    let small = u64::try_from(count(field)?)
        .ok()
        .filter(|&index| index <= 10_u64.pow(18));
    small.ok_or_else(|| Error::input(format!("{} is too large for an index", excerpt(field.trim()))))
}

/// `16.000` is 16000 among grouped numbers and 16 among numbers with three decimals. A column in
/// which every number ends so does not tell which.
pub(crate) fn reject_three_decimals<'a>(
    mut column: impl Iterator<Item = (usize, &'a str)> + Clone,
) -> Result<()> {
    let ambiguous =
        |(_, field): (usize, &str)| [".000", ",000"].iter().any(|end| field.trim().ends_with(end));
    match (column.clone().all(ambiguous), column.next()) {
        (true, Some((line, field))) => {
            let cause = format!(
                "{} could be thousands or three decimals; save the counts as plain digits",
                excerpt(field)
            );
            Err(Error::input(cause).at_line(line))
        }
        _ => Ok(()),
    }
}

/// How many digits a spreadsheet would have lost, if all of them are zeros.
pub(crate) fn looks_rounded(value: &BigUint) -> Option<usize> {
    let digits = value.to_string();
    let lost = digits.get(SPREADSHEET_DIGITS..).filter(|lost| !lost.is_empty())?;
    lost.bytes().all(|digit| digit == b'0').then_some(lost.len())
}

/// What a message about a wrong value ends with, if a spreadsheet may be to blame.
pub(crate) fn rounding_note(value: &BigUint) -> &'static str {
    looks_rounded(value).map_or("", |_| "; it looks rounded to 15 digits, as a spreadsheet does")
}
