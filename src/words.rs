//! Numbers, times and commands as messages show them.

pub(crate) const DAY: f64 = 86_400.0;
pub(crate) const YEAR: f64 = 365.25 * DAY;

/// A time in the largest unit that suits it.
pub fn describe_seconds(seconds: f64) -> String {
    match seconds {
        ..9.95 => format!("{seconds:.1} s"),
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        ..6e7 => format!("{:.0} days", seconds / DAY),
        ..3e12 => format!("{:.0} years", seconds / YEAR),
        _ => format!("{:.0e} years", seconds.min(1e300) / YEAR),
    }
}

/// "1 row", "2 rows".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Rising numbers as "1 to 4, 7".
pub fn ranges(numbers: &[u64]) -> String {
    let range = |run: &[u64]| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    };
    numbers
        .chunk_by(|a, b| a + 1 == *b)
        .map(range)
        .collect::<Vec<_>>()
        .join(", ")
}

/// A word as a shell must be given it, for a command that a message suggests.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./=,:+".contains(c));
    if is_plain {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
