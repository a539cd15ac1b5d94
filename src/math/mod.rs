//! Mathematics that knows nothing of walks: residues, polynomials, recurrences and random numbers.

pub(crate) mod modular;
pub(crate) mod polynomial;
pub(crate) mod proved;
mod random;
mod recurrence;

pub(crate) use random::Random;
pub use recurrence::Recurrence;

/// `base` to the power `exponent`, the same on every machine.
pub(crate) fn power(base: f64, exponent: usize) -> f64 {
    std::iter::repeat_n(base, exponent).product()
}
