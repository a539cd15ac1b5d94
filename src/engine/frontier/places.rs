//! Small sets as the bits of a word.

/// A set of the places of a step, or of the bits of an index.
pub(super) type Places = u32;

/// The bits of a set, one at a time, from the lowest.
#[inline(always)]
pub(super) fn members(mut set: Places) -> impl Iterator<Item = Places> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// The next larger subset of `set`; after the last, the empty one.
#[inline(always)]
pub(super) fn next_subset(subset: Places, set: Places) -> Places {
    subset.wrapping_sub(set) & set
}

/// The subsets of a set, in rising order.
pub(super) fn subsets(set: Places) -> impl Iterator<Item = Places> {
    std::iter::successors(Some(0), move |&subset| {
        Some(next_subset(subset, set)).filter(|&next| next != 0)
    })
}

/// The bits of `value` that lie in `set`, gathered at the low end.
pub(super) fn extract(value: Places, set: Places) -> Places {
    members(value & set).fold(0, |bits, bit| bits | 1 << (set & (bit - 1)).count_ones())
}

/// The low bits of `value`, spread over `set`.
pub(super) fn deposit(value: Places, set: Places) -> Places {
    members(set).enumerate().fold(
        0,
        |bits, (i, bit)| if value >> i & 1 != 0 { bits | bit } else { bits },
    )
}
