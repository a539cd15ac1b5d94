//! The terms of doubling on a GPU. This code shares with the processor's only the statement of each term.
//!
//! A stem's half-walks are listed breadth first into a hash table, and the distinct sets are sorted. Then all the
//! nodes of a level are dealt at once, and the pairs of each short child are tested directly. A stem whose list
//! would not fit keeps its commonest squares, and each other square makes a stem of its own.
//!
//! An entry has two weights, for the first half and the second, and the kernels sum first times second and second
//! times second. Where the halves are alike, the first weight is free for half-walks of one move less, so one
//! recursion gives two consecutive lengths.
//!
//! Counts are exact. A weight never wraps 32 bits, since heavy entries are not merged. A list has under 2^27
//! entries, so a node weighs under 2^59. A pair is in at most 2^31 nodes, one for each set of its common squares,
//! so a sum is under 2^149, and has 160 bits.

mod dealing;
mod listing;
mod stem;

use num_bigint::{BigInt, BigUint};

use super::middle::Middle;
use super::terms::Term;
use crate::engine::Control;
use crate::engine::device::{Buffer, Card, Failure, Gpu, Kernel, Work};
use stem::Stem;

/// The most squares of a board, and the most moves of a half. A word of a key must not be all ones.
pub(super) const MOST_SQUARES: usize = 256;
pub(super) const MOST_MOVES: usize = 31;

/// The most terms of one call.
pub(super) const MOST_TERMS: usize = 256;

const GROUP: u32 = 256;
const COUNTERS: Buffer = ("counters", 0);
/// The places of the counters, as in `common.wgsl`.
const NEW_TILES: usize = 0;
const TILED_ENTRIES: usize = 2;
const DEALT_ENTRIES: usize = 3;
const LISTED_ENTRIES: usize = 4;
const OVERFLOWED: usize = 5;
const STATES_BY_DEPTH: usize = 8;

const SUMS: Buffer = ("sums", 0);
/// A term has a sum for each sign, once and twice over. Each has two parts in stripes, as in `dealing.wgsl`.
const SUMS_PER_TERM: usize = 4;
const STRIPES: usize = 8;
const SUM_WORDS: usize = 5;
const WORDS_PER_TERM: usize = SUMS_PER_TERM * 2 * STRIPES * SUM_WORDS;

/// Which of the sums some pairs go to.
#[derive(Clone, Copy)]
struct Sum(u32);

impl Sum {
    fn of_term(term: usize) -> Self {
        Self((SUMS_PER_TERM * term) as u32)
    }

    fn negated(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// The child of a leader has no mirror, so no sum is doubled twice.
    fn doubled(self) -> Self {
        Self(self.0 | 2)
    }

    /// The role of a node that adds all its pairs to it.
    fn role(self) -> u32 {
        self.0 << 10
    }
}

/// The words of the narrowest mask that holds so many squares.
fn words_for(squares: usize) -> u32 {
    (squares.div_ceil(32).next_power_of_two() as u32).max(2)
}

/// A count in progress on the card.
struct Counting<'a> {
    card: &'a mut dyn Card,
    work: &'a mut Work,
    control: &'a Control<'a>,
    /// Whether alike halves are also listed with one move less.
    is_pair: bool,
    /// The most entries in a list, and in a child whose pairs are tested directly.
    most_entries: u32,
    leaf: u32,
    /// Each square cut from a half-walk divides the number of distinct sets by about e to this power.
    merging: f64,
    /// The words of the masks that the next kernels take.
    words: u32,
}

impl Counting<'_> {
    fn run(
        &mut self,
        name: &'static str,
        groups: u32,
        arguments: &[u32],
        buffers: &[Buffer],
    ) -> Result<(), Failure> {
        let words = self.words;
        let kernel = Kernel {
            name,
            variant: words,
            source: &|| source(name, words),
        };
        self.card
            .run(kernel, groups, &[&[groups], arguments].concat(), buffers)
    }

    fn read(&mut self, buffer: Buffer, words: usize) -> Result<Vec<u32>, Failure> {
        self.control.check()?;
        self.work.round_trips += 1;
        self.card.read(buffer, words)
    }

    /// Makes sure that a buffer holds so many items of so many words.
    fn reserve(&mut self, buffer: Buffer, items: u32, words: u32) -> Result<Buffer, Failure> {
        self.card
            .reserve(buffer, 4 * u64::from(items) * u64::from(words))
            .map(|()| buffer)
    }

    /// The masks and the weights of a level.
    fn reserve_list(&mut self, level: usize, entries: u32) -> Result<[Buffer; 2], Failure> {
        Ok([
            self.reserve(("masks", level), entries, self.words)?,
            self.reserve(("weights", level), entries, 2)?,
        ])
    }

    /// Replaces the first so many numbers by the sums of those before them.
    fn scan(&mut self, numbers: Buffer, len: u32, level: usize) -> Result<(), Failure> {
        let groups = len.div_ceil(SCAN_BLOCK);
        let sums = self.reserve(("block sums", level), groups + SCAN_BLOCK, 1)?;
        if groups > 1 {
            self.run("block_sums", groups, &[len], &[numbers, sums])?;
            self.scan(sums, groups, level + 1)?;
        }
        self.run("block_scan", groups, &[], &[numbers, sums])
    }

    fn count(&mut self, middle: &Middle, mut stem: Stem) -> Result<(), Failure> {
        let (cut, entries) = self.list(middle, &mut stem)?;
        if entries > 0 {
            self.sort(entries, cut)?;
            self.deal_root(&stem, entries, middle.moves[0].max(middle.moves[1]))?;
        }
        (cut.max(stem.first_rank)..stem.order.len()).try_for_each(|rank| self.count(middle, stem.child(rank)))
    }

    fn count_terms(&mut self, middles: &[Middle], terms: &[&Term]) -> Result<Vec<[BigInt; 2]>, Failure> {
        self.card.zero(COUNTERS, 0..STATES_BY_DEPTH + MOST_MOVES + 1)?;
        self.card.zero(SUMS, 0..WORDS_PER_TERM * terms.len())?;
        let mut first = 0;
        for run in terms.chunk_by(|a, b| a.runs_on_to(b)) {
            self.count(&middles[run[0].middle], Stem::of_terms(run, first))?;
            first += run.len();
        }
        let words = self.read(SUMS, WORDS_PER_TERM * terms.len())?;
        let value = |words: &[u32]| {
            let mut parts = [BigInt::ZERO, BigInt::ZERO];
            for (at, sum) in words.chunks(SUM_WORDS).enumerate() {
                let factor = [1, -1, 2, -2][at / STRIPES / 2];
                parts[at / STRIPES % 2] += BigInt::from(BigUint::from_slice(sum)) * factor;
            }
            parts
        };
        Ok(words.chunks(WORDS_PER_TERM).map(value).collect())
    }
}

/// A scan takes whole blocks of so many numbers.
const SCAN_BLOCK: u32 = 2048;
const FIRST_MERGING: f64 = 0.5;

/// For each term, without its coefficient: its pairs of a first and a second half, and those of two second halves.
/// If the card runs out of memory, it starts again with shorter lists.
pub(super) fn count(
    gpu: &mut Gpu,
    middles: &[Middle],
    terms: &[&Term],
    is_pair: bool,
    control: &Control<'_>,
) -> Result<Vec<[BigInt; 2]>, Failure> {
    loop {
        let mut counting = Counting {
            card: &mut *gpu.card,
            work: &mut gpu.work,
            control,
            is_pair,
            most_entries: gpu.most_entries,
            leaf: gpu.leaf,
            merging: FIRST_MERGING,
            words: 2,
        };
        let outcome = counting.count_terms(middles, terms);
        if outcome.is_err() {
            // The hash table may be left with entries.
            gpu.card.release();
        }
        if !matches!(outcome, Err(Failure::OutOfMemory)) || !gpu.shorten_lists() {
            return outcome;
        }
    }
}

/// The WGSL of a kernel, for masks of so many words. A file's kernels each follow a line `//# name:`, and share
/// what comes before the first.
fn source(name: &str, words: u32) -> String {
    let lanes = words.min(4);
    let starts = Vec::from_iter((0..lanes).map(|lane| format!("{}u", 32 * lane))).join(", ");
    let files = [
        include_str!("listing.wgsl"),
        include_str!("sorting.wgsl"),
        include_str!("dealing.wgsl"),
    ];
    let kernel = files.iter().find_map(|file| {
        let shared = file.split("//# ").next()?;
        let own = file
            .split("//# ")
            .find(|section| section.starts_with(&format!("{name}:")))?;
        Some(format!("{shared}// {own}"))
    });
    format!(
        "alias Part = vec{lanes}<u32>; const LANES = {lanes}u; const PARTS = {}u; const LANE_STARTS = Part({starts});\n{}{}",
        words / lanes,
        include_str!("common.wgsl"),
        kernel.expect("each kernel is in a file")
    )
}
