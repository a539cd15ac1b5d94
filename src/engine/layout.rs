//! What each unit of a job stands for: every choice that a cost model made in splitting it.

use serde::{Deserialize, Serialize};

use super::Unsupported;
use super::doubling::Division;
use super::frontier::Cut;

/// A variant is one revision of one algorithm. If the meaning of its units changes, it needs a new
/// variant, and the old one stays for the journals that have it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Layout {
    /// All that a journal of format 1 says. The engine makes the units by the rules of release
    /// 1.0.0, and checks that they have this checksum.
    Checksum(u32),
    /// Unit i is the i-th class of prefixes of this many moves.
    Prefixes {
        moves: usize,
    },
    Doubling(Division),
    /// Unit 0 is the whole sweep.
    Sweep,
    /// Unit 2^16 p + y is the pass at y modulo p. The spare prime has every point.
    Passes,
    /// The same, but the spare prime has one point. If `paired`, a unit has the pass at -y as well.
    ColumnPasses {
        paired: bool,
    },
    /// Bit i of a unit says whether the degree at place i of the separator is odd.
    Slices {
        cut: Cut,
        places: usize,
    },
}

impl Layout {
    pub(super) fn unusable() -> Unsupported {
        Unsupported::new("the saved units are not ones that this chesswalk can make")
    }

    /// An error if this is a checksum, and not that of the lines of `description`.
    pub(super) fn confirm(
        saved: Option<&Self>,
        description: impl IntoIterator<Item = String>,
    ) -> Result<(), Unsupported> {
        let Some(&Self::Checksum(expected)) = saved else { return Ok(()) };
        let text: String = description.into_iter().map(|line| line + "\n").collect();
        if crc32fast::hash(text.as_bytes()) == expected { Ok(()) } else { Err(Self::unusable()) }
    }
}
