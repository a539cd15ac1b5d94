//! The constants of doubling's cost model, fitted to timings on the reference core, and the sizes at
//! which it changes its ways. They decide how a job is divided, and never what it counts.

use crate::engine::Unsupported;
use crate::engine::fitted::doubling as fitted;

/// Where a field is a pair, it is for the endless board and then for a graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DoublingModel {
    /// A job's time for each half-walk of no moves: on the endless board, on a graph that fits a
    /// word, and on a larger one.
    pub half_walk_seconds: [f64; 3],
    /// What each move of the half-walks multiplies that by.
    pub half_walk_growth: [f64; 2],
    /// What is left of that time if the walks are cut at a move, and not at a square.
    pub share_at_a_move: f64,
    /// The time to set up a middle, and each move of its graph.
    pub middle_seconds: f64,
    pub graph_seconds: f64,
    /// The time to list a half-walk, and to sort an entry.
    pub listing_seconds: f64,
    pub sorting_seconds: f64,
    /// The recursion's time for an entry with one square, and what each further square multiplies it by.
    pub recursion_seconds: [f64; 2],
    pub recursion_growth: f64,
    /// The share of half-walks that have distinct sets of squares.
    pub distinct: f64,
    /// On a graph, the share of those that stay distinct for each square that is dropped.
    pub board_share: f64,
    /// On the endless board, so many squares tell half-walks apart. Longer ones have few choices at each move, and
    /// dropping a square merges that much fewer of them.
    pub telling_squares: f64,
    /// On the endless board, the reaches that the half-walks through some squares have between them: a constant, and a
    /// share of all that lie within the farthest square's distance.
    pub reaches: [f64; 2],
    /// A term's lists are kept to this size where they can be split. On a graph, every split repeats
    /// more of the listing, so the lists may be longer.
    pub list_bytes: [f64; 2],
    /// A term that has grown to take this much memory is ended, even if that repeats its listing.
    pub full_bytes: f64,
    /// The most half-walks that a middle lists at once, and the size of its root's list if it has more.
    pub most_in_one_list: f64,
    pub long_root_bytes: f64,
    /// A job is cut into about this many units, unless they would be outside these times.
    pub units: f64,
    pub unit_seconds: [f64; 2],
    /// A row that takes this long is worth a cluster. Its longest terms are cut to this share of it,
    /// which repeats a little listing but gives some hundreds of cores a like share each.
    pub cluster_seconds: f64,
    pub cluster_share: f64,
    /// A list that is being gathered is first merged at this size.
    pub first_merge_bytes: usize,
    /// The most half-walks that are sampled to divide a job.
    pub most_samples: f64,
    /// Larger lists are dealt out in several rounds, to save memory.
    pub long_list_bytes: usize,
}

/// A unit's memory is this much, this many times its lists for sorting and dealing them, and the
/// buffers that the recursion keeps.
const BASE_BYTES: f64 = 16e6;
const COPIES_OF_LISTS: f64 = 3.6;
const BUFFERS_PER_LIST_BYTE: f64 = 5.0;
const MOST_BUFFER_BYTES: f64 = 60e6;

/// What a job's middles, stems and terms take. All its units share them.
pub(super) struct Tables {
    pub bytes: f64,
    most_bytes: f64,
}

impl Tables {
    pub fn within(memory: u64) -> Self {
        /// For the samples that they are made from.
        const LEAST_BYTES: f64 = 8e6;
        Self {
            bytes: LEAST_BYTES,
            most_bytes: memory as f64 - BASE_BYTES,
        }
    }

    pub fn add(&mut self, bytes: usize) -> Result<(), Unsupported> {
        /// The allocator holds this much for each byte that is in use.
        const SLACK: f64 = 1.25;
        self.bytes += SLACK * bytes as f64;
        if self.bytes > self.most_bytes {
            return Err(Unsupported::new(
                "its tables alone would outgrow the `memory` limit",
            ));
        }
        Ok(())
    }
}

/// The memory that a batch may take if it is there, in a job whose units take `unit_bytes`. Where
/// lists are split to fit, every split that a batch can undo saves a listing.
pub(super) fn batch_bytes(unit_bytes: f64) -> f64 {
    const MOST_USEFUL: f64 = 6e9;
    if unit_bytes < DoublingModel::CURRENT.planned_peak_bytes(true) {
        unit_bytes
    } else {
        unit_bytes.max(MOST_USEFUL)
    }
}

impl DoublingModel {
    pub const CURRENT: Self = Self {
        half_walk_seconds: fitted::HALF_WALK_SECONDS,
        half_walk_growth: [1.35, 1.3],
        share_at_a_move: 0.7,
        middle_seconds: fitted::MIDDLE_SECONDS,
        graph_seconds: fitted::GRAPH_SECONDS,
        listing_seconds: fitted::LISTING_SECONDS,
        sorting_seconds: fitted::SORTING_SECONDS,
        recursion_seconds: fitted::RECURSION_SECONDS,
        recursion_growth: 1.25,
        distinct: 0.7,
        board_share: 0.62,
        telling_squares: 12.0,
        reaches: [0.0, 0.01],
        list_bytes: [220e6, 800e6],
        full_bytes: f64::INFINITY,
        most_in_one_list: 4e8,
        long_root_bytes: 800e6,
        units: 1024.0,
        unit_seconds: [0.02, 30.0],
        cluster_seconds: 500.0,
        cluster_share: 1.0 / 400.0,
        first_merge_bytes: 100 << 20,
        most_samples: 2e5,
        long_list_bytes: 32 << 20,
    };

    pub(super) fn most_list_bytes(&self, endless: bool) -> f64 {
        self.list_bytes[usize::from(!endless)]
    }

    /// A list that is longer than planned is dealt in rounds, and its children's buffers are not kept.
    pub(super) fn peak_bytes(&self, list_bytes: f64) -> f64 {
        let buffer_bytes = BUFFERS_PER_LIST_BYTE * list_bytes.min(self.list_bytes[1]);
        BASE_BYTES + COPIES_OF_LISTS * list_bytes + buffer_bytes.min(MOST_BUFFER_BYTES)
    }

    pub(super) fn planned_peak_bytes(&self, endless: bool) -> f64 {
        self.peak_bytes(self.most_list_bytes(endless))
    }

    /// The same model with shorter lists, if that is what it takes for two units to fit in memory.
    pub(super) fn within(mut self, memory: u64) -> Self {
        const SHORTEST_LIST_BYTES: f64 = 1e6;
        const BYTES_PER_SAMPLE: f64 = 500.0;
        /// The rest is for the tables, and for the mirror image of a term's last square.
        const FULL_SHARE: f64 = 0.75;
        self.full_bytes = FULL_SHARE * memory as f64;
        let spare = memory as f64 / 2.0 - BASE_BYTES;
        let fitting = (spare / (COPIES_OF_LISTS + BUFFERS_PER_LIST_BYTE))
            .max((spare - MOST_BUFFER_BYTES) / COPIES_OF_LISTS)
            .max(SHORTEST_LIST_BYTES);
        self.most_in_one_list *= (fitting / self.list_bytes[1]).min(1.0);
        self.list_bytes = self.list_bytes.map(|bytes| bytes.min(fitting));
        self.most_samples = self
            .most_samples
            .min(spare.max(SHORTEST_LIST_BYTES) / BYTES_PER_SAMPLE);
        self.long_root_bytes = self.long_root_bytes.min(fitting);
        self.first_merge_bytes = self.first_merge_bytes.min(fitting as usize);
        self.long_list_bytes = self.long_list_bytes.min(fitting as usize / 2);
        self
    }

    /// The time that a unit should take, in a job of so many seconds.
    pub(super) fn seconds_per_unit(&self, job_seconds: f64) -> f64 {
        const MOST_UNITS: f64 = 1e5;
        (job_seconds / self.units)
            .clamp(self.unit_seconds[0], self.unit_seconds[1])
            .max(job_seconds / MOST_UNITS)
    }
}
