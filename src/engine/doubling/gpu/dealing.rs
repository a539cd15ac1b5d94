//! The recursion, a level at a time. A level's children are dealt in rounds that fit a list.

use super::stem::Stem;
use super::{COUNTERS, Counting, DEALT_ENTRIES, GROUP, NEW_TILES, SCAN_BLOCK, SUMS, TILED_ENTRIES};
use crate::engine::device::{Buffer, Failure};

/// Two masks, of no ranks and of those that follow their mirror images. Then a role with the sum of each rank's term.
const ROOT: Buffer = ("root", 0);
const TILE_WORDS: u32 = 5;
/// Parts of a role, as in `dealing.wgsl`.
const PARTIAL: u32 = 256;
const MIRRORED: u32 = 512;
/// A workgroup tests the pairs of about so many entries.
const ENTRIES_PER_PAIR_GROUP: u32 = 2048;

/// Where a round of children starts or ends: its place among the counts, its offset, and the tiles of its node.
type Cut = [u32; 4];

/// The nodes of one level.
#[derive(Clone, Copy)]
struct Level {
    depth: usize,
    tiles: u32,
    entries: u32,
    /// The most squares of an entry.
    squares: usize,
}

impl Counting<'_> {
    /// Adds the part of a stem that its list at level 0 holds. A half-walk has at most so many moves.
    pub(super) fn deal_root(&mut self, stem: &Stem, entries: u32, moves: usize) -> Result<(), Failure> {
        let words = self.words as usize;
        let mut root = [vec![0; words], stem.followers(words)].concat();
        root.extend((0..super::MOST_SQUARES).map(|rank| stem.sum_of(rank).role()));
        self.card.write(ROOT, 0, &root)?;
        let tiles = entries.div_ceil(GROUP);
        let partial = if stem.first_rank > 0 { PARTIAL } else { 0 };
        let role = stem.sum.role() | MIRRORED | partial | stem.first_rank as u32;
        let buffer = self.reserve(("tiles", 0), tiles, TILE_WORDS)?;
        self.run("root", tiles.div_ceil(GROUP), &[entries, tiles, role], &[buffer])?;
        self.deal(Level {
            depth: 0,
            tiles,
            entries,
            squares: moves.saturating_sub(stem.required.len()),
        })
    }

    fn deal(&mut self, level: Level) -> Result<(), Failure> {
        let places = level.tiles * 32 * self.words;
        let tiles = ("tiles", level.depth);
        let offsets = self.reserve(("offsets", level.depth), places + 1 + SCAN_BLOCK, 1)?;
        let node_weights = ("node weights", level.depth);
        self.card.zero(node_weights, 0..4 * level.tiles as usize)?;
        self.run(
            "count",
            level.tiles,
            &[],
            &[
                ("masks", level.depth),
                ("weights", level.depth),
                tiles,
                offsets,
                node_weights,
                ROOT,
            ],
        )?;
        self.scan(offsets, places + 1, 0)?;
        // An entry is in a child for each of its squares. If even that many fit, there is no need to ask.
        let most_dealt = level.entries * level.squares as u32;
        if most_dealt <= self.most_entries {
            return self.deal_round(level, [0; 4], [places, most_dealt, level.tiles, level.tiles]);
        }
        let cuts = self.reserve(("cuts", 0), GROUP, 4)?;
        self.run(
            "rounds",
            1,
            &[level.tiles, self.most_entries / 2],
            &[tiles, offsets, cuts],
        )?;
        let words = self.read(cuts, 4 * GROUP as usize)?;
        let (cuts, _) = words.as_chunks();
        if cuts[cuts.len() - 1][0] != places {
            return Err(Failure::OutOfMemory);
        }
        let mut rounds = cuts.windows(2).filter(|pair| pair[0][0] < pair[1][0]);
        rounds.try_for_each(|pair| self.deal_round(level, pair[0], pair[1]))
    }

    fn deal_round(&mut self, level: Level, from: Cut, to: Cut) -> Result<(), Failure> {
        let ([first_place, first_offset, first_tile, _], [end_place, end_offset, _, end_tile]) = (from, to);
        let Level { depth, .. } = level;
        let entries = end_offset - first_offset;
        let ranks = 32 * self.words;
        let most_children = entries.min((end_tile - first_tile) * ranks);
        let (tiles, offsets) = (("tiles", depth), ("offsets", depth));
        let [new_masks, new_weights] = self.reserve_list(depth + 1, entries)?;
        let new_tiles = self.reserve(
            ("tiles", depth + 1),
            entries / GROUP + entries / self.leaf + ranks,
            TILE_WORDS,
        )?;
        let leaves = self.reserve(("leaves", 0), most_children + 1, 4)?;

        let round = [
            first_place,
            end_place,
            first_offset,
            first_tile,
            end_tile,
            self.leaf,
            u32::from(depth == 0),
        ];
        let buffers = [
            ("masks", depth),
            ("weights", depth),
            tiles,
            offsets,
            new_masks,
            new_weights,
            ROOT,
        ];
        let arguments = [first_place, end_place, first_offset, first_tile];
        self.run("deal", end_tile - first_tile, &arguments, &buffers)?;
        self.card.zero(COUNTERS, NEW_TILES..DEALT_ENTRIES + 1)?;
        let buffers = [
            tiles,
            offsets,
            ("node weights", depth),
            ROOT,
            new_tiles,
            leaves,
            COUNTERS,
            SUMS,
        ];
        self.run(
            "classify",
            ((end_tile - first_tile) * ranks).div_ceil(GROUP),
            &round,
            &buffers,
        )?;
        self.run(
            "pairs",
            entries / ENTRIES_PER_PAIR_GROUP + 1,
            &[],
            &[new_masks, new_weights, leaves, COUNTERS, SUMS],
        )?;

        let counters = self.read(COUNTERS, DEALT_ENTRIES + 1)?;
        self.work.entries_dealt += u64::from(counters[DEALT_ENTRIES]);
        let next = Level {
            depth: depth + 1,
            tiles: counters[NEW_TILES],
            entries: counters[TILED_ENTRIES],
            squares: level.squares.saturating_sub(1),
        };
        // Only a card that has gone wrong has more than it dealt.
        if next.entries > entries || next.tiles > next.entries || next.tiles > 0 && level.squares == 0 {
            return Err(Failure::Wrong);
        }
        if next.tiles > 0 { self.deal(next) } else { Ok(()) }
    }
}
