//! The last stage of a join that tells lengths apart: each lane of a block times each lane of a transformed one.
//!
//! Vectors can multiply only 32 bits by 32, so the factors are taken in limbs. Most have just one.

use bytemuck::cast_slice;
use multiversion::multiversion;

use super::super::digit::{Digit, digit_bytes, with_digit};
use super::block::Overflow;
use super::lengths::View;
use super::rows;
use super::transform::{Lanes, TRANSFORM_LANES};
use crate::math::proved;

/// Some bits of a factor.
#[derive(Clone, Copy)]
struct Limb {
    shift: u32,
    mask: u32,
}

impl Limb {
    /// Those of `limb_bits` each, at most 32, that make up a number of `bits`.
    fn all(bits: u32, limb_bits: u32) -> impl Iterator<Item = Self> {
        let mask = u32::MAX >> (u32::BITS - limb_bits);
        let shifts = (0..bits).step_by(limb_bits as usize);
        shifts.map(move |shift| Self { shift, mask })
    }

    #[inline(always)]
    fn of(self, factor: u64) -> u64 {
        (factor >> self.shift) & u64::from(self.mask)
    }
}

/// Adds the inner products so many times to `sums`. The first lane of `transformed` stands for no edges, and all
/// its numbers fit `transformed_bits`.
pub(super) fn add_products(
    w: View<'_>,
    transformed: &[Lanes],
    transformed_bits: u32,
    times: u8,
    sums: &mut [u128],
) -> Result<(), Overflow> {
    let transformed_limb_bits = transformed_bits.div_ceil(transformed_bits.div_ceil(u32::BITS));
    // So the products of two limbs, one for each state, add up within a word.
    let weight_limb_bits = (u64::BITS - transformed_limb_bits - w.bits_of_states()).min(u32::BITS);
    let wanted_lanes = w.window.min(sums.len().saturating_sub(w.first));
    for first_lane in (0..wanted_lanes).step_by(rows::LANES) {
        // Each lane's weights add up to less than 2^64, so these fit.
        let mut products = [[0_u128; TRANSFORM_LANES]; rows::LANES];
        for weight_limb in Limb::all(w.bits, weight_limb_bits) {
            for transformed_limb in Limb::all(transformed_bits, transformed_limb_bits) {
                let of_limbs = with_digit!(digit_bytes(w.bits), D => {
                    let digits = &cast_slice::<_, D>(w.digits)[first_lane..];
                    limb_products(w.ranks, digits, w.window, transformed, [weight_limb, transformed_limb])
                });
                let shift = weight_limb.shift + transformed_limb.shift;
                for (product, &of_limbs) in products
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(of_limbs.as_flattened())
                {
                    *product += u128::from(of_limbs) << shift;
                }
            }
        }
        for (edges, products) in (w.first + first_lane..).zip(products) {
            for (sum, product) in sums.iter_mut().skip(edges).zip(products) {
                let cycles = product.checked_mul(times.into()).ok_or(Overflow)?;
                *sum = sum.checked_add(cycles).ok_or(Overflow)?;
            }
        }
    }
    Ok(())
}

/// For the first four of each state's digits, which lie `window` apart, and for one limb of either factor.
#[multiversion(targets(
    "x86_64+avx512f+avx2+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn limb_products<D: Digit>(
    ranks: &[u32],
    digits: &[D],
    window: usize,
    transformed: &[Lanes],
    limbs: [Limb; 2],
) -> [Lanes; rows::LANES] {
    let [weight_limb, transformed_limb] = limbs;
    // The compiler keeps these in vectors only if each has its own name.
    let [mut a, mut b, mut c, mut d] = [[0; TRANSFORM_LANES]; rows::LANES];
    for (at, &rank) in ranks.iter().enumerate() {
        let weights = &digits[at * window..][..rows::LANES];
        let mut others = transformed[rank as usize];
        for other in &mut others {
            *other = transformed_limb.of(*other);
        }
        a = plus_multiple(a, weight_limb.of(weights[0].into()), others);
        b = plus_multiple(b, weight_limb.of(weights[1].into()), others);
        c = plus_multiple(c, weight_limb.of(weights[2].into()), others);
        d = plus_multiple(d, weight_limb.of(weights[3].into()), others);
    }
    [a, b, c, d]
}

#[inline(always)]
fn plus_multiple(mut sums: Lanes, weight: u64, others: Lanes) -> Lanes {
    for lane in 0..TRANSFORM_LANES {
        sums[lane] = proved::sum(sums[lane], proved::product(weight, others[lane]));
    }
    sums
}
