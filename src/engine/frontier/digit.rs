//! Weights in 1, 2, 4 or 8 bytes, whichever is the least that holds them.

use std::ops::BitOr;

use bytemuck::Pod;
use num_traits::WrappingAdd;

#[inline(always)]
pub(super) fn digit_bytes(bits: u32) -> usize {
    bits.div_ceil(8).next_power_of_two() as usize
}

/// Does something with the type of digit that has so many bytes.
macro_rules! with_digit {
    ($bytes:expr, $digit:ident => $body:expr) => {
        match $bytes {
            1 => {
                type $digit = u8;
                $body
            }
            2 => {
                type $digit = u16;
                $body
            }
            4 => {
                type $digit = u32;
                $body
            }
            _ => {
                type $digit = u64;
                $body
            }
        }
    };
}

pub(super) use with_digit;

pub(super) trait Digit: Pod + Default + BitOr<Output = Self> + Into<u64> + WrappingAdd {
    /// For a value that fits.
    #[inline(always)]
    fn narrow(value: u64) -> Self {
        bytemuck::pod_read_unaligned(&value.to_le_bytes()[..size_of::<Self>()])
    }
}

impl<T: Pod + Default + BitOr<Output = T> + Into<u64> + WrappingAdd> Digit for T {}
