//! The state of a frontier, a byte for each of its squares, and what one more edge does to it. The
//! edges chosen so far form fragments of a path; a square that ends one knows where its other end is.

/// A square with no edge yet.
pub(super) const UNUSED: u8 = 0;
/// A square that takes no more edges.
pub(super) const FULL: u8 = 1;
/// The end of a fragment whose other end is an end of the whole path.
pub(super) const ANCHORED: u8 = 2;
/// From this code on, the end of a fragment whose other end is in slot 0, 1, 2 and so on.
pub(super) const FIRST_MATE: u8 = 3;

/// What a change has made of the fragments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Unfinished,
    Cycle,
    Path,
}

/// Whether a square ends a fragment, and so needs another edge.
pub(super) fn is_open(code: u8) -> bool {
    code >= ANCHORED
}

/// How many of the path's two ends are not placed yet.
pub(super) fn free_ends(slots: &[u8]) -> usize {
    2 - slots.iter().filter(|&&code| code == ANCHORED).count()
}

/// The slot of the far end of a square's fragment, which is its own if it has no edge.
pub(super) fn far_end(slots: &[u8], slot: usize) -> Option<usize> {
    match slots[slot] {
        UNUSED => Some(slot),
        code => code.checked_sub(FIRST_MATE).map(usize::from),
    }
}

/// Adds the edge between two squares, neither of which is full.
#[inline]
pub(super) fn link(slots: &mut [u8], a: usize, b: usize) -> Outcome {
    let far_ends = [far_end(slots, a), far_end(slots, b)];
    slots[a] = FULL;
    slots[b] = FULL;
    match far_ends {
        [Some(far), _] if far == b => return Outcome::Cycle,
        [None, None] => return Outcome::Path,
        [Some(far), None] | [None, Some(far)] => slots[far] = ANCHORED,
        [Some(first), Some(second)] => {
            slots[first] = FIRST_MATE + second as u8;
            slots[second] = FIRST_MATE + first as u8;
        }
    }
    Outcome::Unfinished
}

/// Makes an open square an end of the path.
#[inline]
pub(super) fn end_at(slots: &mut [u8], slot: usize) -> Outcome {
    let far = far_end(slots, slot);
    slots[slot] = FULL;
    let Some(far) = far else { return Outcome::Path };
    slots[far] = ANCHORED;
    Outcome::Unfinished
}
