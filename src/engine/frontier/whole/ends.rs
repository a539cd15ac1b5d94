//! How the sweep places the two ends of a path.
//!
//! Either end may be placed whenever a square is removed, and the hub then has degree 0, 1 or 2. Or the
//! start is placed before the sweep, on one square of each symmetry class, so the hub never has degree 0.
//! That suits a fixed start, and any board whose classes all meet the first few frontiers.
//!
//! If every move changes the colour and all those starts have one colour, the colour of the other end
//! tells odd lengths from even ones. The states that the hub no longer needs can keep the two apart.

use crate::graph::{Instance, Square};

#[derive(Clone, Debug, Default)]
pub(super) struct Ends {
    /// Each with the number of squares that it stands for. None, if the sweep places both ends.
    pub starts: Vec<(Square, u32)>,
    /// The other end, if it is fixed.
    pub end: Option<Square>,
    /// If lengths are told apart by parity: whether a walk that ends on each square has an odd one.
    pub is_odd: Option<Vec<bool>>,
    /// Whether there are no ends, and so no hub.
    pub closed: bool,
}

impl Ends {
    /// The problem's own, unless they are free. A walk read backwards is a walk, so one fixed end is a start.
    pub fn fixed(instance: &Instance) -> Option<Self> {
        if instance.closed {
            return Some(Self {
                closed: true,
                ..Self::default()
            });
        }
        let mut ends = instance.fixed_ends();
        Some(Self {
            starts: vec![(ends.next()?, 1)],
            end: ends.next(),
            ..Self::default()
        })
    }

    /// Whether the sweep finds each path once for each end that may be its start.
    pub fn are_directed(&self) -> bool {
        !self.starts.is_empty()
    }

    pub fn may_end(&self, square: Square) -> bool {
        !self.closed && self.end.is_none_or(|end| end == square)
    }

    /// Whether the hub can have two states besides degree one.
    pub fn has_deep_hub(&self) -> bool {
        self.starts.is_empty() && !self.closed || self.is_odd.is_some()
    }
}
