//! Times in words.

pub(super) const YEAR: f64 = 365.25 * 86_400.0;

/// A time in the largest unit that suits it.
pub(crate) fn describe_seconds(seconds: f64) -> String {
    match seconds {
        ..9.95 => format!("{seconds:.1} s"),
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        ..6e7 => format!("{:.0} days", seconds / 86_400.0),
        ..3e12 => format!("{:.0} years", seconds / YEAR),
        _ => format!("{:.0e} years", seconds.min(1e300) / YEAR),
    }
}
