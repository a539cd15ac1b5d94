//! Mathematics that knows nothing of walks: residues, polynomials, recurrences and random numbers.

mod bits;
pub(crate) mod modular;
pub(crate) mod polynomial;
pub(crate) mod proved;
mod random;
mod recurrence;

pub(crate) use bits::ones;
pub(crate) use random::Random;
pub use recurrence::Recurrence;

/// `base` to the power `exponent`, the same on every machine.
pub(crate) fn power(base: f64, exponent: usize) -> f64 {
    std::iter::repeat_n(base, exponent).product()
}

/// The least cost of some items, and the first item that has it.
pub(crate) fn least<T>(
    items: impl IntoIterator<Item = T>,
    mut cost: impl FnMut(&T) -> f64,
) -> Option<(f64, T)> {
    let priced = items.into_iter().map(|item| (cost(&item), item));
    priced.min_by(|a, b| a.0.total_cmp(&b.0))
}
