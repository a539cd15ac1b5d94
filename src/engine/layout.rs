//! What each unit of a job stands for: every choice that a cost model made in splitting it.

use serde::{Deserialize, Serialize};

use super::Unsupported;
use super::doubling::{Division, DoublingModel, lattice};
use super::frontier::{Cut, Pin};

/// A variant is one revision of one algorithm. If the meaning of its units changes, it needs a new
/// variant, and the old one stays for the journals that have it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Layout {
    /// The units that have this checksum, which the engine must find again. Doubling does so by the
    /// model that made them. It is never written: a journal gets the layout that was found.
    #[serde(skip)]
    Checksum {
        checksum: u32,
        model: Box<DoublingModel>,
    },
    /// The units of each component in turn.
    Components(Vec<Layout>),
    /// Unit i is the i-th class of prefixes of this many moves.
    Prefixes {
        moves: usize,
    },
    Doubling(Division),
    /// Unit i is the i-th of these runs of blocks.
    Stems(Vec<lattice::Term>),
    /// Unit i has the i-th of so many equal runs of starts.
    Starts {
        units: usize,
    },
    /// Unit 0 is the whole job.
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
    /// Unit i has the i-th of these lists of pins.
    ListedSlices {
        cut: Cut,
        units: Vec<Vec<Pin>>,
    },
}

impl Layout {
    pub(super) fn unusable() -> Unsupported {
        Unsupported::new("the saved units are not ones that this chesswalk can make")
    }

    /// The checksum of units that are described by these lines.
    pub(super) fn checksum(description: impl IntoIterator<Item = String>) -> u32 {
        let text: String = description.into_iter().map(|line| line + "\n").collect();
        crc32fast::hash(text.as_bytes())
    }
}
