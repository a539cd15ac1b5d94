//! Arithmetic that is proved to fit, for the few loops where a check was measured to cost time. Tests still check it.

use num_traits::{WrappingAdd, WrappingMul};

#[inline(always)]
pub(crate) fn sum<T: WrappingAdd>(a: T, b: T) -> T {
    if cfg!(debug_assertions) {
        a + b
    } else {
        a.wrapping_add(&b)
    }
}

#[inline(always)]
pub(crate) fn product<T: WrappingMul>(a: T, b: T) -> T {
    if cfg!(debug_assertions) {
        a * b
    } else {
        a.wrapping_mul(&b)
    }
}
