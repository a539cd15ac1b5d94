//! The kernels in AVX2, eight 32-bit lanes at a time.

use std::arch::x86_64::*;
use std::ops::Range;

use bytemuck::cast;

use super::avx512::Avx512;
use super::layout::PADDING;
pub(super) use super::nibbles::colliding_weight;
use super::{Bins, Grouped, Groups, Lanes};
use crate::engine::doubling::list::{Entry, Sides};
use crate::engine::doubling::set::Mask;

#[target_feature(enable = "avx2,bmi2")]
pub(super) fn load<R>(list: &[Entry<Mask, R>], shared: u64, lanes: &mut Lanes) {
    lanes.fill(list, shared, |mask| _pext_u64(mask, shared));
}

/// `N` vectors of a column, from lane `at`.
#[inline(always)]
fn vectors<const N: usize>(column: &[u32], at: usize) -> [__m256i; N] {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&column[at..at + 8 * N]))
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat(value: u32) -> __m256i {
    _mm256_set1_epi32(value as i32)
}

/// In each lane, the weight of the entries of `first` in `range` that meet that
/// lane's entry of `second`, counted from entry `at`.
#[inline]
#[target_feature(enable = "avx2")]
fn meeting_weight<const WIDE: bool, const N: usize>(
    first: &Lanes,
    range: Range<usize>,
    second: &Lanes,
    at: usize,
) -> [__m256i; N] {
    let mut sums = [_mm256_setzero_si256(); N];
    let lows = vectors::<N>(&second.low, at);
    let highs = if WIDE { vectors::<N>(&second.high, at) } else { lows };
    let entries = first.low[range.clone()].iter().zip(&first.high[range.clone()]).zip(&first.weights[range]);
    for ((&low, &high), &weight) in entries {
        for i in 0..N {
            let mut common = _mm256_and_si256(lows[i], splat(low));
            if WIDE {
                common = _mm256_or_si256(common, _mm256_and_si256(highs[i], splat(high)));
            }
            sums[i] = _mm256_add_epi32(sums[i], _mm256_sign_epi32(splat(weight), common));
        }
    }
    sums
}

/// Adds to the bin of `reach` joined to each group from `from` on. `values(at)` is for the eight from `at`.
/// Groups past the last must have the value 0.
///
/// The eight places are worked out before any is added to, because a load may have to wait for the
/// addresses of all earlier stores.
#[inline]
#[target_feature(enable = "avx2")]
fn scatter(
    reach: Sides,
    groups: &Groups,
    from: usize,
    span: usize,
    counts: &mut [i64],
    mut values: impl FnMut(usize) -> [i64; 8],
) {
    let copies = Bins::COPIES as u32;
    let (strides, last) = (splat(copies << 16 | (span as u32 * copies)), splat(counts.len() as u32 - 1));
    let turns = _mm256_and_si256(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), splat(copies - 1));
    for (i, &reaches) in groups.reaches[from..groups.len() + 7].as_chunks::<8>().0.iter().enumerate() {
        let joined = _mm256_max_epu8(cast(reaches), splat(reach.0));
        let width_and_height = _mm256_maddubs_epi16(joined, _mm256_set1_epi8(1));
        let slots = _mm256_add_epi32(_mm256_madd_epi16(width_and_height, strides), turns);
        let slots: [u32; 8] = cast(_mm256_min_epu32(slots, last));
        for (&slot, &value) in slots.iter().zip(&values(from + 8 * i)) {
            #[allow(unsafe_code)]
            // SAFETY: each slot was just capped at the last index of `counts`, which is not empty.
            let count = unsafe { counts.get_unchecked_mut(slot as usize) };
            *count += value;
        }
    }
}

#[target_feature(enable = "avx2,bmi2")]
pub(super) fn bin_all_pairs(first: &Groups, second: Option<&Groups>, factor: i32, bins: &mut Bins) {
    let (other, orders) = second.map_or((first, 2), |second| (second, 1));
    for (g, (reach, weight)) in first.iter().enumerate() {
        let weight = i64::from(factor) * weight as i64;
        let from = if second.is_some() { 0 } else { g + 1 };
        if second.is_none() {
            bins.add_at(reach, weight * first.weights[g] as i64);
        }
        let values = |at: usize| {
            let mut values: [i64; 8] = cast(eight(&other.weights, at));
            for value in &mut values {
                *value *= orders * weight;
            }
            values
        };
        scatter(reach, other, from, bins.span, &mut bins.counts, values);
    }
}

#[inline(always)]
fn eight<T: Copy>(column: &[T], at: usize) -> [T; 8] {
    *column[at..].first_chunk().expect("columns are padded")
}

#[target_feature(enable = "avx2,bmi2")]
pub(super) fn bin_disjoint_pairs(
    first: Grouped<'_>,
    second: Option<Grouped<'_>>,
    factor: i32,
    bins: &mut Bins,
    avx512: Option<Avx512>,
) {
    if first.0.wide {
        bin_disjoint::<true>(first, second, factor, bins, avx512)
    } else {
        bin_disjoint::<false>(first, second, factor, bins, avx512)
    }
}

/// For each group of the first half, a running sum over the second half's entries gives the
/// disjoint weight of every group there as a difference. The running sum may wrap; the differences
/// are right all the same, because each is below 2^31 in magnitude.
#[target_feature(enable = "avx2")]
fn bin_disjoint<const WIDE: bool>(
    first: Grouped<'_>,
    second: Option<Grouped<'_>>,
    factor: i32,
    bins: &mut Bins,
    avx512: Option<Avx512>,
) {
    let ((a_lanes, a_groups), (b_lanes, b_groups)) = (first, second.unwrap_or(first));
    let scale = factor * if second.is_some() { 1 } else { 2 };
    bins.sums.resize(bins.sums.len().max(b_lanes.len + PADDING + 1), 0);
    for (g, (reach, weight)) in a_groups.iter().enumerate() {
        let from = if second.is_some() { 0 } else { g };
        let (group, rest) = ((a_lanes, a_groups.entries(g)), (b_lanes, b_groups.starts[from] as usize));
        match avx512 {
            Some(avx512) => avx512.disjoint_sums::<WIDE>(group, rest, scale, &mut bins.sums),
            None => disjoint_sums::<WIDE>(group, weight as u32, rest, scale, &mut bins.sums),
        }
        let (sums, mut previous) = (&bins.sums[..], 0);
        let values = |at: usize| {
            let (ends, mut values) = (eight(&b_groups.starts, at + 1), [0; 8]);
            for i in 0..8 {
                let sum = sums[ends[i] as usize];
                (values[i], previous) = (i64::from(sum.wrapping_sub(previous) as i32), sum);
            }
            values
        };
        scatter(reach, b_groups, from, bins.span, &mut bins.counts, values);
        if second.is_none() {
            // A group paired with itself has only one order.
            bins.add_at(reach, -i64::from(bins.sums[b_groups.entries(g).end] as i32) / 2);
        }
    }
}

/// Sets `sums[i + 1]` to `scale` times the weight of the disjoint pairs between a group, of weight
/// `weight`, and the entries of `second` from `start` to i.
#[inline]
#[target_feature(enable = "avx2")]
fn disjoint_sums<const WIDE: bool>(
    (first, group): (&Lanes, Range<usize>),
    weight: u32,
    (second, start): (&Lanes, usize),
    scale: i32,
    sums: &mut [u32],
) {
    let (mut carry, scale) = (_mm256_setzero_si256(), splat(scale as u32));
    for at in (start..second.len).step_by(32) {
        let meeting = meeting_weight::<WIDE, 4>(first, group.clone(), second, at);
        let mut lanes = vectors::<4>(&second.weights, at);
        for (lanes, meeting) in lanes.iter_mut().zip(meeting) {
            let free = _mm256_sub_epi32(splat(weight), meeting);
            let running = running_sums(_mm256_mullo_epi32(free, _mm256_mullo_epi32(*lanes, scale)));
            *lanes = _mm256_add_epi32(running, carry);
            carry = _mm256_add_epi32(carry, _mm256_permutevar8x32_epi32(running, splat(7)));
        }
        sums[at + 1..at + 33].copy_from_slice(bytemuck::cast_slice(&lanes));
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn running_sums(lanes: __m256i) -> __m256i {
    let pairs = _mm256_add_epi32(lanes, _mm256_slli_si256::<4>(lanes));
    let halves = _mm256_add_epi32(pairs, _mm256_slli_si256::<8>(pairs));
    let totals = _mm256_shuffle_epi32::<0xFF>(halves);
    _mm256_add_epi32(halves, _mm256_permute2x128_si256::<0x08>(totals, totals))
}
